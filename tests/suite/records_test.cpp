#include <filesystem>
#include <iterator>
#include <string>

#include "io/image_file.h"
#include "suite/record.h"
#include "tests/suite/support.h"

namespace glassproof {
namespace {

class Records : public SuiteTest {
 protected:
  NamedFiles Stored() const {
    NamedFiles files;
    for (const auto& entry : fs::recursive_directory_iterator(In("shaders/accepted"))) {
      if (entry.is_regular_file()) files[ToUtf8(entry.path())] = ReadFile(entry.path(), 1 << 20);
    }
    return files;
  }
  CaseResult After(const std::string& color, bool accept = false,
                   const std::string& more = "") const {
    Write("shaders/a.hlsl", Filtering(color, "float gain, bias;" + more));
    return Run(accept, "a.hlsl").at("a.hlsl");
  }
};

TEST_F(Records, AChangeFailsWithPicturesAndARefactoringPasses) {
  EXPECT_EQ(After("(c + bias) * gain", true).record, "accepted");
  const NamedFiles accepted = Stored();
  EXPECT_EQ(After("c * gain + bias * gain").record, "equivalent");
  EXPECT_EQ(After("(c * 0.5 + bias * 0.5) * (gain + gain)", true).record, "kept");
  EXPECT_EQ(Stored(), accepted);

  const CaseResult changed = After("(c + bias) * gain * 0.99");
  EXPECT_TRUE(Is(CaseOutcome::Failed, changed, "no longer draws what was accepted"));
  for (const char* name : {"before.png", "after.png", "diff.png"})
    EXPECT_TRUE(fs::exists(In("out") / changed.pictures / name)) << name;
  EXPECT_EQ(After("(c + bias) * gain * 0.99", true).record, "accepted");
  EXPECT_TRUE(Is(CaseOutcome::Passed, RunOne()));
  EXPECT_FALSE(fs::exists(In("out") / changed.pictures));
}

TEST_F(Records, AnInputThatMovesDoesNotPassUnasked) {
  const auto with = [&](const std::string& declarations, bool accept = false) {
    Write("shaders/a.hlsl",
          PixelShader("return a.Sample(s, uv) * gain + b.Sample(s, uv) * bias;", declarations));
    return RunOne(accept);
  };
  const std::string textures = "Texture2D a : register(t1), b : register(t2);";
  with(textures + "float gain, bias;", true);
  EXPECT_TRUE(Is(CaseOutcome::Inconclusive, with(textures + "float bias, gain;"),
                 "gain from cb0[0].x to cb0[0].y"));
  const std::string swapped = "Texture2D a : register(t2), b : register(t1); float gain, bias;";
  EXPECT_TRUE(Is(CaseOutcome::Inconclusive, with(swapped), "a from t1 to t2, b from t2 to t1"));
  EXPECT_EQ(with(swapped, true).record, "accepted");
}

TEST_F(Records, NorDoesAnInterfaceThatMoves) {
  const auto edited = [&](std::string text, const std::string& from, const std::string& to) {
    Write("shaders/a.hlsl", text);
    RunOne(true);
    Write("shaders/a.hlsl", text.replace(text.find(from), from.size(), to));
    return RunOne();
  };
  const auto is_open = [](const CaseResult& result, const std::string& says) {
    return Is(CaseOutcome::Inconclusive, result, says);
  };
  EXPECT_TRUE(
      is_open(edited(Filtering("c"), "SV_Target", "SV_Target1"), "SV_TARGET0 to SV_TARGET1"));
  EXPECT_TRUE(is_open(edited(Filtering("c"), "float2 uv :", "float4 unused : COLOR, float2 uv :"),
                      "TEXCOORD0 from v1.x to v2.x"));
  EXPECT_TRUE(is_open(edited(ComputeShader("target[id.xy] = picture[id.xy];"), "8, 8", "4, 4"),
                      "numthreads from 8,8,1 to 4,4,1"));
  EXPECT_TRUE(
      is_open(edited("float4 main(float3 at : POSITION, out float2 uv : TEXCOORD0) : SV_Position {"
                     "uv = at.xy; return float4(at, 1); }",
                     "TEXCOORD0", "TEXCOORD3"),
              "TEXCOORD0 to TEXCOORD3"));
}

TEST_F(Records, FollowAFileOrAnEntryPointThatIsRenamed) {
  const std::string hazardous = Filtering("c * gain + sqrt(uv.x - 0.05)", "float gain;");
  Write("shaders/blur.hlsl", hazardous), Write("shaders/tone.hlsl", Filtering("c / (1 + c)"));
  Run(true);
  fs::remove(In("shaders/blur.hlsl")), fs::remove(In("shaders/tone.hlsl"));
  Write("shaders/post/blur_2.hlsl", hazardous),
      Write("shaders/a_tone.hlsl", Filtering("c / (2 + c)"));
  auto results = Run();
  EXPECT_TRUE(Is(CaseOutcome::Passed, results.at("post/blur_2.hlsl")));
  EXPECT_TRUE(
      Is(CaseOutcome::Failed, results.at("a_tone.hlsl"), "that of tone.hlsl, which is gone"));

  results = Run(true);
  EXPECT_EQ(results.at("post/blur_2.hlsl").record, "accepted");
  std::string text = Filtering("c / (3 + c)");
  Write("shaders/a_tone.hlsl", text.replace(text.find("main"), 4, "Tone"));
  EXPECT_TRUE(Is(CaseOutcome::Failed, Run().at("a_tone.hlsl:Tone"), "that of a_tone.hlsl,"));
  fs::rename(In("shaders/a_tone.hlsl"), In("shaders/curve.hlsl"));
  EXPECT_TRUE(Is(CaseOutcome::Failed, Run().at("curve.hlsl:Tone"), "which is gone"));
}

TEST_F(Records, OfWhatCannotBeCheckedStandOnlyWhileItIsNotEdited) {
  const auto known = [&](const std::string& chosen, bool accept = false) {
    Write("shaders/a.hlsl", Filtering("select(c > 0.5, c, " + chosen + ")"));
    return RunOne(accept).known;
  };
  EXPECT_FALSE(known("0"));
  EXPECT_TRUE(known("0", true) && known("0 /* black */"));
  EXPECT_FALSE(known("1"));
  EXPECT_TRUE(known("1", true) && known("1"));
}

TEST_F(Records, ThePicturesOfAChangeShowItAndNothingElse) {
  After("float4(c.rgb, 0)", true);
  const CaseResult changed = After("float4(uv.x < 0.25 ? 1 - c.rgb : c.rgb, 0)");
  const Image8 after = ReadImage(In("out") / changed.pictures / "after.png"),
               diff = ReadImage(In("out") / changed.pictures / "diff.png");
  EXPECT_EQ(after(5, 5)[3], 255);
  int hot = 0;
  diff.Bounds().ForEach([&](int x, int y) { hot += 2 * x > diff.Width() && diff(x, y)[0] == 255; });
  EXPECT_EQ(hot, 0);
}

TEST_F(Records, AnotherCompilerPasses) {
  After("saturate(c * gain) + sqrt(c) * bias", true);
  const CaseResult result = Run(false, "*", LoadCompiler(Compiler::Wine)).at("a.hlsl");
  EXPECT_TRUE(Is(CaseOutcome::Passed, result));
  EXPECT_NE(result.record, "");
}

TEST_F(Records, ASourceIsTheSameToEitherCompilerWhateverItsWarnings) {
  const auto source_by = [&](Compiler compiler) {
    fs::remove_all(In("shaders/accepted"));
    Write("shaders/a.hlsl", Filtering("c", "\n#pragma warning(disable: 3571)\n"));
    Run(true, "*", LoadCompiler(compiler));
    for (const auto& [name, text] : Stored()) {
      if (name.ends_with(".json")) return text.substr(text.find("\"source\""), 28);
    }
    return std::string();
  };
  const std::string wines = source_by(Compiler::Wine);
  EXPECT_NE(wines, "");
  EXPECT_EQ(source_by(Compiler::Auto), wines);
}

TEST_F(Records, WhatTheBytecodeDoesNotSayIsRecordedToo) {
  const auto with = [&](const std::string& filter, bool accept) {
    Write("shaders/a.hlsl", PixelShader("return picture.Sample(t, uv * 0.3);",
                                        "SamplerState t { Filter = " + filter + "; };"));
    return RunOne(accept);
  };
  with("MIN_MAG_MIP_LINEAR", true);
  EXPECT_TRUE(Is(CaseOutcome::Failed, with("MIN_MAG_MIP_POINT", false), "no longer draws"));
}

TEST_F(Records, AcceptingOneCaseTouchesNoOther) {
  Write("shaders/b.hlsl", Filtering("c.gbra"));
  After("c");
  Run(true);
  const NamedFiles before = Stored();
  Write("shaders/b.hlsl", Filtering("c.bgra"));
  After("c * 0.5", true);
  for (const auto& [name, bytes] : Stored())
    EXPECT_EQ(bytes == before.at(name), name.find("/a-hlsl-") == name.npos) << name;
  EXPECT_TRUE(Is(CaseOutcome::Failed, Run().at("b.hlsl")));
}

TEST_F(Records, TheInputsAreThoseThatWereAccepted) {
  WritePng(In("shaders/p.png"), Noise(24, 24));
  Write("shaders/glassproof.json", R"({"resources": {"picture": "p.png"}, "set": {"gain": 3}})");
  After("c * gain", true);
  // These would hide the change.
  WritePng(In("shaders/p.png"), Image8(24, 24, {10, 20, 30, 40}));
  EXPECT_TRUE(Is(CaseOutcome::Failed, After("min(c * gain, 2)"), "on the record's inputs"));

  After("c * gain", true);
  RemoveUnusedData(In("shaders/accepted"));
  EXPECT_EQ(std::distance(fs::directory_iterator(In("shaders/accepted/data")), {}), 1);
}

TEST_F(Records, AnEditToAJobCounts) {
  Write("shaders/lib/a.hlsli", Filtering("c * gain", "float gain;"));
  const auto with = [&](const std::string& gain, bool accept) {
    Write("shaders/job.json", R"({"version": 2, "size": [24, 24], "passes": [
      {"shader": "lib/a.hlsli", "set": {"gain": )" +
                                  gain + R"(}, "target": "t"},
      {"shader": "lib/a.hlsli", "set": {"gain": 1}, "bind": {"picture": "t"}}]})");
    return RunOne(accept);
  };
  with("0.5", true);
  EXPECT_TRUE(Is(CaseOutcome::Passed, with("0.50", false)));
  EXPECT_TRUE(Is(CaseOutcome::Failed, with("0.6", false), "first pass to differ is pass 1"));
}

TEST_F(Records, OnlyNewHazardsFail) {
  const std::string root = "\nfloat Root(float x) { return sqrt(x - 0.05); }\n",
                    other = "float Other(float y) { return sqrt(y - 0.05); }\n";
  EXPECT_TRUE(Is(CaseOutcome::Failed, After("c * Root(uv.x)", false, root)));
  const CaseResult accepted = After("c * Root(uv.x)", true, root);
  EXPECT_TRUE(Is(CaseOutcome::Passed, accepted));
  EXPECT_TRUE(accepted.hazards.at(0).known);

  // Moved, and then reworded.
  EXPECT_TRUE(Is(CaseOutcome::Passed, After("c * Root(uv.x)", false, "\n\n" + root)));
  EXPECT_TRUE(Is(CaseOutcome::Passed, After("c * Other(uv.x)", false, "\n" + other)));
  const CaseResult worse = After("c * Root(uv.x) * Log(uv.y)", false,
                                 root + "float Log(float y) { return log(y - 0.05); }\n");
  EXPECT_TRUE(Is(CaseOutcome::Failed, worse));
  ASSERT_GE(worse.hazards.size(), 2u);
  for (const FoundHazard& hazard : worse.hazards) EXPECT_EQ(hazard.known, hazard.place.line == 2);
}

TEST_F(Records, WhatProvesTooLittleIsKnownUntilItChanges) {
  const std::string wide = "sin(picture.SampleLevel(s, uv + 0.004, 0) * 200)";
  EXPECT_FALSE(After(wide).IsGood());
  const CaseResult known = After(wide, true);
  EXPECT_TRUE(Is(CaseOutcome::Inconclusive, known));
  EXPECT_TRUE(known.IsGood());
  EXPECT_TRUE(RunOne().IsGood());
  EXPECT_FALSE(After(wide + " * 0.5").IsGood());
}

TEST_F(Records, NoErrorAndNoUnmetExpectationIsAccepted) {
  After("c", true);
  const NamedFiles accepted = Stored();
  EXPECT_FALSE(After("oops", true).IsGood());
  Write("shaders/glassproof.json", R"({"cases": [{"shader": "a.hlsl", "expect": 2}]})");
  EXPECT_EQ(After("c * 0.5", true).record, "not accepted");
  EXPECT_EQ(Stored(), accepted);
}

TEST_F(Records, AStageBeyondTheLimitsCanBeKnown) {
  Write("shaders/g.hlsl", R"(struct V { float4 p : SV_Position; };
    [maxvertexcount(1)] void main(point V v[1], inout PointStream<V> o) { o.Append(v[0]); })");
  EXPECT_FALSE(RunOne().IsGood());
  RunOne(true);
  EXPECT_TRUE(Is(CaseOutcome::Refused, RunOne(), "geometry"));
  EXPECT_TRUE(RunOne().IsGood());
}

TEST_F(Records, ADamagedOneIsNamedAndALaterOneIsLeftAlone) {
  After("c", true);
  const std::string stem = "shaders/accepted/" + StemOf("a.hlsl");
  Write(stem + ".1.cso", "DXBC");
  EXPECT_TRUE(Is(CaseOutcome::Refused, After("c * 0.5"), "its record is damaged"));
  EXPECT_EQ(After("c * 0.5", true).record, "accepted");

  Write(stem + ".json", R"({"record": 2})");
  EXPECT_TRUE(Is(CaseOutcome::Refused, After("c", true), "a later version"));
  EXPECT_EQ(ReadFile(In(stem + ".json"), 100), R"({"record": 2})");
}

TEST_F(Records, OneThatGitGaveWindowsLineEndsStillHolds) {
  After("c * gain", true);
  const std::string name = "shaders/accepted/" + StemOf("a.hlsl") + ".json";
  std::string text;
  for (const char c : ReadFile(In(name), 1 << 20)) text += c == '\n' ? "\r\n" : std::string(1, c);
  Write(name, text);
  EXPECT_EQ(RunOne().record, "identical");
}

// As version 1 wrote them. These files never change: a later version must still read them.
TEST_F(Records, ThoseOfVersionOneOpen) {
  fs::copy(PathFromUtf8(GLASSPROOF_STORED) / "records-1", In("shaders"),
           fs::copy_options::recursive);
  for (const auto& [name, result] : Run()) {
    EXPECT_TRUE(result.IsGood()) << name << result.reason;
    EXPECT_NE(result.record, "") << name;
  }
  Write("shaders/tint.hlsl", Filtering("c"));
  EXPECT_TRUE(Is(CaseOutcome::Failed, Run().at("tint.hlsl"), "no longer draws"));
}

}  // namespace
}  // namespace glassproof
