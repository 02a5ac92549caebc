#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <vector>

#include "io/image_file.h"
#include "report/formats.h"
#include "tests/report/samples.h"

namespace glassproof {
namespace {

using nlohmann::json;

class RunReportTest : public InFolder {
 protected:
  json Finish(const std::string& error = {}) {
    report.Finish({{"blur_h", "direct", "rgba8", "levels", 0.5, 0.625, 0.75}}, error);
    return json::parse(Read("results.json"));
  }

  RunReport report{Out(), SampleDevice()};
};

TEST_F(RunReportTest, PassesWhenEverySceneDoes) {
  report.Add(PassingScene("plain"));
  const json results = Finish();
  EXPECT_EQ(results["passed"], true);
  EXPECT_EQ(results["scenes"][0]["name"], "plain");
  EXPECT_TRUE(results["scenes"][0].at("first_failing_pass").is_null());
  EXPECT_EQ(results["summary"][0]["median_width"], 0.625);
  EXPECT_EQ(results["device"]["shader_hash"], "c0ffee");
  EXPECT_TRUE(Contains(Read("junit.xml"), R"(tests="1" failures="0" errors="0")"));
  EXPECT_FALSE(fs::exists(folder / "failures"));
}

TEST_F(RunReportTest, DoesNotPassWithoutScenes) {
  EXPECT_EQ(Finish()["passed"], false);
  EXPECT_TRUE(Contains(Read("junit.xml"), R"(<error message="no scene was checked"/>)"));
}

TEST_F(RunReportTest, KeepsTheResultsSoFarAfterAnError) {
  report.Add(PassingScene("plain"));
  const json results = Finish("device lost");
  EXPECT_EQ(results["passed"], false);
  EXPECT_EQ(results["error"], "device lost");
  EXPECT_EQ(results["scenes"][0]["passed"], true);
  EXPECT_TRUE(Contains(Read("junit.xml"), R"(tests="2" failures="0" errors="1")"));
}

TEST_F(RunReportTest, NamesTheFirstFailureAndWritesItsPictures) {
  report.Add(FailingScene("broken"));
  const json results = Finish();
  const json& scene = results["scenes"][0];
  EXPECT_EQ(results["passed"], false);
  EXPECT_EQ(scene["first_failing_pass"], "blur_v");
  EXPECT_EQ(scene["failures"][0]["bounds"], json({30, 40, 1, 1}));
  EXPECT_EQ(scene["failures"][0]["worst"]["actual"], 169);
  EXPECT_FALSE(scene["failures"][1].contains("files"));

  const auto pixel = [&](const char* picture) {
    return ReadImage(folder / scene["failures"][0]["files"][picture].get<std::string>())(20, 20);
  };
  EXPECT_EQ(pixel("reference"), (Rgba8{120, 160, 99, 255}));
  EXPECT_EQ(pixel("gpu"), (Rgba8{120, 169, 0, 255}));
  EXPECT_EQ(pixel("diff"), (Rgba8{255, 0, 0, 255}));
  EXPECT_TRUE(Contains(Read("junit.xml"), "Reproduce with: glassproof verify broken"));
}

TEST_F(RunReportTest, CountsUnconstrainedPixelsForEachSceneAndPass) {
  report.Add(PassingScene("plain"));
  report.Add(UnconstrainedScene("open"));
  const json scenes = Finish()["scenes"];
  EXPECT_EQ(scenes[0].at("unconstrained"), 0);
  EXPECT_EQ(scenes[1].at("unconstrained"), 70);
  EXPECT_EQ(scenes[1]["passes"][0].at("unconstrained"), 0);
  EXPECT_EQ(scenes[1]["passes"][1].at("unconstrained"), 12);
}

TEST_F(RunReportTest, ASceneThatProvesLittleIsInconclusive) {
  report.Add(PassingScene("plain"));
  EXPECT_EQ(Finish()["proved"], 1);
  report.Add(WideScene("wide"));
  const json results = Finish();
  EXPECT_EQ(results["passed"], false);
  EXPECT_EQ(results["outcome"], "inconclusive");
  EXPECT_EQ(results["proved"], 0.25);
  EXPECT_TRUE(Contains(results["reason"], "wide: 25% of blur_v"));
  EXPECT_TRUE(Contains(Read("junit.xml"), R"(<failure message="Inconclusive: )"));
  EXPECT_TRUE(
      Contains(Read("junit.xml"), "<system-out>Proved: 25% of the pixels of the worst pass"));
}

TEST_F(RunReportTest, RandomScenesMayProveLittleUnlessMostDo) {
  SceneResult wild = WideScene("seed-1");
  wild.random = true;
  report.Add(wild);
  EXPECT_FALSE(report.Passed());
  report.Add(PassingScene("seed-2"));
  EXPECT_TRUE(report.Passed());
}

TEST_F(RunReportTest, AnEditThatDidNotRunIsInconclusiveUnlessSomethingFails) {
  report.Add(PassingScene("plain"));
  report.Add(UnrunEdit(1));
  EXPECT_TRUE(Contains(report.Verdict(), "blur.hlsl:7: no pixel took it"));
  EXPECT_EQ(Finish()["outcome"], "inconclusive");
  report.Add(FailingScene("red"));
  EXPECT_EQ(Finish()["outcome"], "failed");
}

TEST_F(RunReportTest, AnAcceptedEditNeedNotRunIfAnotherDoes) {
  ShaderEdit accepted = UnrunEdit(1), ran = UnrunEdit(2);
  accepted.accepted = ran.ran = true;
  report.Add(PassingScene("plain"));
  report.Add(accepted);
  EXPECT_FALSE(report.Passed());
  report.Add(ran);
  EXPECT_TRUE(report.Passed());
  EXPECT_TRUE(Contains(report.Verdict(), "Accepted, but not run: blur.hlsl:7"));
}

TEST_F(RunReportTest, SaysWhichInputWasWrong) {
  report.Add(MisboundScene("misbound"));
  const json failure = Finish()["scenes"][0]["failures"][0];
  EXPECT_EQ(failure.at("cause"), "input is the wrong one");
  EXPECT_EQ(failure.at("setup"), "in place");
  EXPECT_TRUE(Contains(Read("junit.xml"), "input is the wrong one"));
}

TEST_F(RunReportTest, MergesResultsByPassAndPath) {
  report.Add(
      {"merged",
       "",
       {Passing("body", "direct", 0.25), Passing("body", "direct", 0.75),
        Passing("body", "direct", 0.5), Passing("body", "pixel"), Failing("body", "pixel")}});
  const json passes = Finish()["scenes"][0]["passes"];
  ASSERT_EQ(passes.size(), 2U);
  EXPECT_EQ(passes[0]["worst_error"], 0.75);
  EXPECT_EQ(passes[0]["passed"], true);
  EXPECT_EQ(passes[1]["passed"], false);
}

TEST_F(RunReportTest, SpellsOutWhatJsonHasNoNumberFor) {
  report.Add({"nan", "", {Passing("body", "direct", NAN), Passing("body", "direct", 1)}});
  EXPECT_EQ(Finish()["scenes"][0]["passes"][0]["worst_error"], "NaN");
}

TEST_F(RunReportTest, GivesEverySceneItsOwnFilesInsideTheFolder) {
  const std::vector<std::string> names{"same", "same", "SAME",  "../../up", "C:\\con",
                                       "",     "玻璃", kMarkup, "bad \xFF", std::string(999, 'x')};
  for (const std::string& name : names) report.Add(FailingScene(name));
  const json results = Finish();
  std::set<fs::path> files;
  for (const json& scene : results["scenes"]) {
    const fs::path file = folder / scene["failures"][0]["files"]["diff"].get<std::string>();
    EXPECT_EQ(file.parent_path(), folder / "failures");
    EXPECT_TRUE(fs::exists(file));
    files.insert(file);
  }
  EXPECT_EQ(files.size(), names.size());
  EXPECT_EQ(results["scenes"][6]["name"], "玻璃");
  EXPECT_FALSE(Contains(Read("index.html"), "<img"));
  EXPECT_FALSE(Contains(Read("junit.xml"), "<img"));
}

TEST_F(RunReportTest, KeepsOnlyTheWorstPixelsTileOnceReadingsAreMany) {
  SceneResult large = FailingScene("s");
  large.passes[1].failure.value().readings.tiles[0].packed.resize(13 << 20);
  for (int i = 0; i < 3; ++i) report.Add(large);
  EXPECT_GT(Read("failures/002-s-blur_v-direct-readings.js").size(), 13U << 20);
  const std::string late = Read("failures/003-s-blur_v-direct-readings.js");
  EXPECT_TRUE(Contains(late, "[26, 36, 16, 14]"));
  EXPECT_EQ(late.find("rect"), late.rfind("rect"));
}

TEST_F(RunReportTest, ACausesExampleIsOfThePassThatItIsNamedFor) {
  report.Add(FailingScene("first"));
  SceneResult other{"second", "", {Failing("blur_h", "direct")}};
  other.passes[0].failure.value().bad_pixels = 99;
  report.Add(other);
  const json cause = Finish()["causes"][0];
  EXPECT_EQ(cause["scene_count"], 2);
  EXPECT_EQ(cause["examples"][0]["pass"], cause["pass"]);
}

TEST_F(RunReportTest, ThePageStaysSmallOverALongSweep) {
  for (int i = 0; i < 3000; ++i) report.Add(PassingScene("scene " + std::to_string(i)));
  report.Add(FailingScene("the last"));
  EXPECT_EQ(Finish()["scenes"].size(), 3001U);
  EXPECT_LT(Read("index.html").size(), 300'000U);
  EXPECT_TRUE(Contains(Read("index.html"), "the last"));
}

TEST(Describe, GivesPlaceCountAndInterval) {
  EXPECT_EQ(Describe(Failing("blur_v", "pixel")),
            "blur_v fails on the pixel path (rgba8 target, element 0)\n"
            "  bad pixels   1 of 1200, bounding box x 30..30, y 40..40\n"
            "  worst pixel  (30, 40), channel G\n"
            "  expected     160 levels, interval [159, 161]\n"
            "  actual       169 levels\n"
            "  shader       blur.hlsl (changed: gaussian.hlsli)");
}

TEST(JUnit, APassingCaseMayHaveOutput) {
  const std::string xml = JUnitXml({{.name = "a", .output = "x < 1"}}, OrderedJson::object(), "");
  EXPECT_TRUE(Contains(xml, R"(failures="0")"));
  EXPECT_TRUE(Contains(xml, "<system-out>x &lt; 1</system-out></testcase>"));
}

TEST_F(RunReportTest, JUnitKeepsTextAndReplacesWhatXmlForbids) {
  // A control character, an overlong zero, a surrogate, and a character cut short.
  report.Add(PassingScene("<é\"&玻🙂 \x01 \xC0\x80 \xED\xA0\x80 \xE7\x8E"));
  Finish();
  EXPECT_TRUE(
      Contains(Read("junit.xml"), "name=\"&lt;é&quot;&amp;玻🙂 � �� ��� ��\""));
}

}  // namespace
}  // namespace glassproof
