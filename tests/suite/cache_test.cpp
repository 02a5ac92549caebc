#include <string>

#include "io/image_file.h"
#include "tests/suite/support.h"

namespace glassproof {
namespace {

using Cache = SuiteTest;

const std::string kRoot = "float Root(float x) { return sqrt(x - 0.5); }";

TEST_F(Cache, OnlyTheCasesWhoseBytecodeChangesAreComputed) {
  const auto write = [&](const std::string& gain, const std::string& unused) {
    Write("shaders/m.hlsl",
          Filtering("N == 2 ? c * " + gain + " : c", "float F() { return " + unused + "; }"));
  };
  Write("shaders/glassproof.json", R"({"matrix": {"N": [1, 2]}})");
  write("0.5", "1");
  EXPECT_FALSE(Run().at("m.hlsl[N=1]").cached);
  write("0.6", "2");
  const auto results = Run();
  EXPECT_TRUE(results.at("m.hlsl[N=1]").cached);
  EXPECT_FALSE(results.at("m.hlsl[N=2]").cached);
  write("0.6", "oops");
  EXPECT_TRUE(Is(CaseOutcome::Refused, RunOne()));
}

TEST_F(Cache, AnyInputCounts) {
  Write("shaders/a.hlsl", Filtering("c * gain", "float gain;"));
  const auto is_cached = [&](const std::string& keys) {
    Write("shaders/glassproof.json",
          R"({"cases": [{"shader": "a.hlsl", "resources": {"picture": "p.png"}, )" + keys + "}]}");
    return RunOne().cached;
  };
  WritePng(In("shaders/p.png"), Noise(24, 24));
  EXPECT_FALSE(is_cached(R"("set": {"gain": 1})"));
  EXPECT_TRUE(is_cached(R"("set": {"gain": 1})"));
  WritePng(In("shaders/p.png"), Noise(24, 25));
  EXPECT_FALSE(is_cached(R"("set": {"gain": 1})"));
  for (const char* keys : {R"("set": {"gain": 2})", R"("strict": true)", R"("min_proved": 1)",
                           R"("expect": {"range": [0, 1]})", R"("expect": {"range": [0, 0.5]})"})
    EXPECT_FALSE(is_cached(keys)) << keys;
}

TEST_F(Cache, AHazardMovesWithItsLineAndACommentStillAllowsIt) {
  Write("shaders/root.hlsli", kRoot);
  Write("shaders/a.hlsl", "#include \"root.hlsli\"\n" + Filtering("Root(uv.x)"));
  EXPECT_TRUE(Is(CaseOutcome::Failed, RunOne(), "root.hlsli:1 "));

  Write("shaders/root.hlsli", "// A comment\n\n" + kRoot);
  const CaseResult moved = RunOne();
  EXPECT_TRUE(moved.cached);
  EXPECT_TRUE(Is(CaseOutcome::Failed, moved, "root.hlsli:3 "));
  EXPECT_EQ(moved.hazards.at(0).place.line, 3);
  EXPECT_TRUE(moved.hazards[0].Counts());

  Write("shaders/root.hlsli", "\n// glassproof: allow sqrt-of-negative\n" + kRoot);
  EXPECT_TRUE(Is(CaseOutcome::Passed, RunOne()));
  Write("shaders/root.hlsli", "\n\n" + kRoot);
  EXPECT_TRUE(Is(CaseOutcome::Failed, RunOne()));
}

TEST_F(Cache, ADamagedEntryIsComputedAgain) {
  Write("shaders/a.hlsl", Filtering("c"));
  RunOne();
  Write("out/cache/" + StemOf("a.hlsl") + ".json", "{\"outcome\": \"pas");
  const CaseResult again = RunOne();
  EXPECT_TRUE(Is(CaseOutcome::Passed, again));
  EXPECT_FALSE(again.cached);
}

}  // namespace
}  // namespace glassproof
