// Opens the pages from disk in headless Chromium, where the scripts beside this use them.
#ifndef _WIN32

#include <unistd.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>

#include "report/check_report.h"
#include "report/comparison.h"
#include "tests/report/check_samples.h"
#include "tests/report/suite_samples.h"

namespace glassproof {
namespace {

class BrowserTest : public InFolder {
 protected:
  void SetUp() override {
    if (std::system("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "no chromium on PATH";
  }

  // What the function `checks` of those scripts says of the page: "ok", or what is wrong.
  std::string Check(const std::string& page, const std::string& checks,
                    const std::string& address = "", int width = 1280) {
    const std::map<std::string, std::string> scripts{
#include "browser_checks.inc"
    };
    std::string code;
    for (const auto& [name, script] : scripts) code += script;
    WriteFile(folder / "checked.html",
              Read(page) + "<script>" + code + "runChecks(" + checks + ");</script>");
    const std::string command =
        "cd '" + folder.string() +
        "' && timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync "
        "--user-data-dir=profile --virtual-time-budget=100000 --window-size=" +
        std::to_string(width) + ",900 " + (geteuid() == 0 ? "--no-sandbox " : "") +
        "--dump-dom \"file://$PWD/checked.html" + address + "\" >dom 2>log";
    if (std::system(command.c_str()) != 0) return Read("log");

    const std::string dom = Read("dom"), tag = "<output>";
    const std::size_t start = dom.rfind(tag);
    if (start == std::string::npos) return "the checks did not finish";
    return dom.substr(start + tag.size(), dom.rfind("</output>") - start - tag.size());
  }
};

TEST_F(BrowserTest, ShowsFailuresDownToThePixel) {
  RunReport report(Out(), SampleDevice());
  report.Add(PassingScene("plain"));
  report.Add(FailingScene(kMarkup));
  for (int i = 0; i < 120; ++i) report.Add(FailingScene("scene " + std::to_string(i)));
  report.Finish({{"blur_h", "direct", "rgba8", "levels", 0.5, 0.625, 0.75}});
  EXPECT_EQ(Check("index.html", "checkFailures"), "ok");
}

TEST_F(BrowserTest, LeadsWithTheCausesOfASuite) {
  SampleSuite().Finish(Out());
  EXPECT_EQ(Check("index.html", "checkSuitePage"), "ok");
}

TEST_F(BrowserTest, ShowsWhyARunStopped) {
  RunReport report(Out(), SampleDevice());
  report.Add(PassingScene("plain"));
  report.Finish({}, kMarkup);
  EXPECT_EQ(Check("index.html", "checkStoppedRun"), "ok");
}

TEST_F(BrowserTest, ShowsWhyARunNeverBegan) {
  EXPECT_THROW(Out().Run([]() -> Status { throw InputError(kMarkup); }), InputError);
  EXPECT_EQ(Check("index.html", "checkRunThatNeverBegan"), "ok");
}

TEST_F(BrowserTest, ShowsWhatWasNotProved) {
  RunReport report(Out(), SampleDevice());
  report.Add(WideScene("wide"));
  report.Add(UnrunEdit(1));
  report.Finish({});
  EXPECT_EQ(Check("index.html", "checkInconclusive"), "ok");
}

TEST_F(BrowserTest, ShowsAWrongInputAndUnconstrainedPixels) {
  RunReport report(Out(), SampleDevice());
  report.Add(MisboundScene("misbound"));
  report.Add(UnconstrainedScene("open"));
  report.Finish({});
  EXPECT_EQ(Check("index.html", "checkCauseAndUnconstrained"), "ok");
}

TEST_F(BrowserTest, OpensTheFailureInItsAddress) {
  RunReport report(Out(), SampleDevice());
  for (const char* name : {"first", "second"}) report.Add(FailingScene(name));
  report.Finish({});
  EXPECT_EQ(Check("index.html", "checkAddress", "#scene=second&failure=1"), "ok");
}

TEST_F(BrowserTest, ShowsAnEmptyRun) {
  RunReport(Out(), SampleDevice()).Finish({});
  EXPECT_EQ(Check("index.html", "checkEmptyRun"), "ok");
}

TEST_F(BrowserTest, ShowsScenesAgainstDevices) {
  MergeReports({WriteShard(folder / "1", "A", 1, 2, PassingScene("a")),
                WriteShard(folder / "2", "A", 2, 2, FailingScene("b")),
                WriteShard(folder / "3", "B", 1, 2, PassingScene("a")),
                WriteShard(folder / "4", "B", 2, 2, PassingScene("b"))},
               Out());
  EXPECT_EQ(Check("index.html", "checkMerged"), "ok");
}

TEST_F(BrowserTest, PinsPixelsAndKeepsStillInANarrowWindow) {
  RunReport report(Out(), SampleDevice());
  report.Add(FailingScene("first"));
  report.Finish({});
  EXPECT_EQ(Check("index.html", "checkNarrowWindow", "", 640), "ok");
}

TEST_F(BrowserTest, TheKeyboardReachesWhatASearchFinds) {
  RunReport report(Out(), SampleDevice());
  for (const char* name : {"first", "second"}) report.Add(FailingScene(name));
  for (const char* name : {"third", "plain"}) report.Add(PassingScene(name));
  report.Finish({});
  EXPECT_EQ(Check("index.html", "checkSearchByKeyboard"), "ok");
}

TEST_F(BrowserTest, LinksLeadToTheRightPassAndFailingPassesComeFirst) {
  SceneResult scene{
      "many",
      "",
      {Failing("mask", "direct"), Failing("blur_h", "direct"),
       FailingWithoutPictures("blur_v", "direct"), FailingWithoutPictures("blur_h", "direct")}};
  scene.passes[0].shader = "mask.hlsl", scene.passes[3].target = "float32";
  RunReport report(Out(), SampleDevice());
  report.Add(scene);
  report.Finish({{"copy", "direct", "rgba8"}, {"blur_v", "direct", "rgba8"}});
  EXPECT_EQ(Check("index.html", "checkSeeLinks"), "ok");
}

TEST_F(BrowserTest, ShowsEachOutputOfACheckInOneViewer) {
  CheckResult result;
  result.subject = kMarkup;
  result.outputs = {SampleOutput("main", "a", true), SampleOutput("main", "b", false)};
  result.outputs[0].result.failure.value().pattern = "shifted 1 px right";
  WriteCheckReport(Out(), result, {});
  EXPECT_EQ(Check("index.html", "checkShaderPage"), "ok");
}

TEST_F(BrowserTest, ShowsWhyACheckIsInconclusive) {
  CheckResult result;
  result.outputs = {SampleOutput("main", "a", false)};
  result.hazards = {UnstableHazard()};
  result.doubts = {"It is flat."}, result.advice = {"Give k."}, result.notes = {kMarkup};
  result.noted_in[kMarkup] = {"main"};
  result.proved = 0.9999, result.instructions = 4, result.reached = 3;
  result.unreached = {{"a.hlsl", 3, 1, "mov"}};
  WriteCheckReport(Out(), result, {});
  EXPECT_EQ(Check("index.html", "checkInconclusiveShader"), "ok");
}

TEST_F(BrowserTest, ShowsHazardsTracesAndTheSource) {
  WriteCheckReport(Out(), HazardousCheck(), {});
  EXPECT_EQ(Check("index.html", "checkHazards"), "ok");
  EXPECT_EQ(Check("index.html", "checkSource"), "ok");
}

TEST_F(BrowserTest, ReadsEveryKindOfNumber) {
  const auto bits = [](double number) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(number));
  };
  const auto at = [&](std::uint32_t x, std::uint32_t y) -> PixelReading {
    if (x == 199 && y == 149) return {.flags = {PixelReading::kAbsent}};
    return {{PixelReading::kLevels, PixelReading::kFloats | PixelReading::kOutside,
             PixelReading::kSigned | PixelReading::kUndefined,
             PixelReading::kFloats | PixelReading::kShortened},
            {(7 * x + 13 * y) % 256, bits((x - 100.0) / 8), 0 - x * y, bits(1.0 / 3)},
            {x, bits(NAN), 0, bits(1.0 / 3)},
            {0, bits(-1.0 * y), 0, bits(1.0 / 3)},
            {y, bits(HUGE_VAL), 0, bits(2.0 / 3)}};
  };
  CheckResult result;
  CheckedOutput& output = result.outputs.emplace_back(SampleOutput("main", "a", false));
  output.pictured = Region::OfSize(200, 150);
  output.expected = output.actual = Image8(200, 150, {});
  output.readings = SampleReadings(output.pictured, at);
  output.readings.element = "Element";
  WriteCheckReport(Out(), result, {});
  EXPECT_EQ(Check("index.html", "checkEveryKindOfNumber"), "ok");
}

TEST_F(BrowserTest, ShowsTheValuesAndTheTimesOfAComparison) {
  WriteComparison(Out(), SampleComparison());
  EXPECT_EQ(Check("index.html", "checkComparison"), "ok");
}

TEST_F(BrowserTest, PlotsTimeAgainstResolution) {
  Timings timings = SampleTimings();
  timings.entries.push_back({"pass/<img src=x>/pixel/64x64", {0}});
  WriteFile(folder / "timings.html", TimingPage(timings, SampleDevice()));
  EXPECT_EQ(Check("timings.html", "checkTimings"), "ok");
}

}  // namespace
}  // namespace glassproof

#endif
