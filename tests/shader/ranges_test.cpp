// Declared ranges: a failing input, a proof, or the line that blocks one.
#include <fmt/format.h>

#include <random>
#include <string>
#include <vector>

#include "io/text.h"
#include "tests/shader/hunts.h"

namespace glassproof {
namespace {

class Ranges : public HuntTest {
 protected:
  CheckResult Over(const std::string& ranges, const std::string& line,
                   const std::string& declarations = "float a, b;",
                   const std::string& inputs = "") {
    return Hunted(Around(line, declarations, inputs), JobFor(R"("ranges": {)" + ranges + '}'));
  }

  static testing::AssertionResult IsFree(const CheckResult& result) {
    return result.hazard_free == true ? testing::AssertionSuccess()
                                      : testing::AssertionFailure() << Describe(result);
  }
};

TEST_F(Ranges, AnInputInThemFails) {
  NEEDS_MICROSOFTS_COMPILER();
  for (const auto& [line, when] : {std::pair{"float x = t.r / (a - 0.37);", "a = 0.37"},
                                   {"float x = sqrt(abs(a * a - 0.5) - 0.001) * t.r;", "a = 0.707"},
                                   {"float x = sqrt(1.99 - a - b) * t.r;", "a = 1 and b = 1"}}) {
    const CheckResult result = Over(R"("a": [0, 1], "b": [0, 1])", line);
    EXPECT_TRUE(Is(Outcome::Failed, result, std::string("within the ranges: when ") + when));
    EXPECT_EQ(result.hazard_free, false);
  }
  EXPECT_TRUE(Is(Outcome::Failed, Over(R"("picture": [-0.01, 1])", "float x = sqrt(t.r);")));
  EXPECT_TRUE(Is(Outcome::Failed,
                 Over(R"("WET": [0, 4])", "float x = t.r / (4 - wet);", "", ", float wet : WET"),
                 "WET0 = 4"));
  EXPECT_TRUE(Is(Outcome::Failed,
                 Over(R"("i": [0, 4])", "float x = t.r * w[i];", "float w[4]; int i;"), "i = 4"));
}

TEST_F(Ranges, NoInputInThemCanFail) {
  NEEDS_MICROSOFTS_COMPILER();
  EXPECT_TRUE(IsFree(Over(R"("a": [0.1, 8])", "float x = pow(t.r, a) / a;")));
  EXPECT_TRUE(
      IsFree(Over(R"("a": [0, 1])", "float x = t.r * sqrt(a * a - a + 0.26);")));  // only in halves
  EXPECT_TRUE(IsFree(
      Over(R"("a": [0, 8])", "float m = saturate(t.r * 2 - 1), x = m > 0 ? pow(m, a) : 0;")));
  EXPECT_TRUE(IsFree(Over(R"("i": [0, 3])", "float x = t.r * w[i];", "float w[4]; int i;")));
  EXPECT_TRUE(IsFree(Over(R"("picture": [0.5, 100])", "float x = 1 / t.r;")));
  EXPECT_TRUE(IsFree(Hunted(ComputeShader("target[id.xy] = picture[id.xy] / a;", "float a;"),
                            JobFor(R"("ranges": {"a": [1, 2]})"))));
}

TEST_F(Ranges, WhatIsNotDecidedNamesItsLine) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result = Over(R"("a": [1, 2])", "float x = t.r * a / b;");
  EXPECT_TRUE(Is(Outcome::Passed, result, "It depends on b, for which no range is given"));
  EXPECT_EQ(result.hazard_free, false);
  EXPECT_EQ(result.blocker.value_or(Place{}).line, 3);
  EXPECT_FALSE(Hunted(Around("float x = t.r;")).hazard_free.has_value());
}

// Each of these fails only where two threads, or two lookups, differ.
TEST_F(Ranges, NoProofTakesTwoValuesForOne) {
  NEEDS_MICROSOFTS_COMPILER();
  EXPECT_FALSE(IsFree(Over(R"("picture": [0, 1])",
                           "float x = sqrt(0.999 + t.r - picture.Sample(s, 1 - uv * 0.01).r);")));
  EXPECT_FALSE(IsFree(Over(R"("picture": [0, 1])", "float x = sqrt(0.999 + ddx(t.r));")));
}

TEST_F(Ranges, ALaterPassMayReadAllThatAnEarlierMayWrite) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto job = [](int most) {
    return fmt::format(
        R"("size": [32, 32], "ranges": {{"a": [0, {}]}}, "resources": {{"mid": {{"format": "r32f"}}}}, "passes": [
      {{"shader": "s.hlsl", "entry": "First", "target": "mid"}}, {{"shader": "s.hlsl", "bind": {{"picture": "mid"}}}}])",
        most);
  };
  const std::string hlsl =
      Around("float x = sqrt(2.1 - t.r);", "float a;") +
      "float First(float4 p : SV_Position) : SV_Target { return a * p.x / 33; }";
  EXPECT_TRUE(IsFree(Hunted(hlsl, job(2))));
  EXPECT_FALSE(IsFree(Hunted(hlsl, job(3))));
}

TEST_F(Ranges, AWrongOneIsAnError) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string hlsl = Around("float x = t.r * a * n;", "float a; uint n;");
  EXPECT_NE(
      ErrorOf(JobFor(R"("ranges": {"q": [0, 1]})"), hlsl).find("It has: a, n, TEXCOORD0, picture"),
      std::string::npos);
  EXPECT_NE(ErrorOf(JobFor(R"("ranges": {"n": [-1, 1]})"), hlsl).find("cannot hold the range"),
            std::string::npos);
  EXPECT_NE(ErrorOf(JobFor(R"("ranges": {"a": [1, 0]})"), hlsl).find("ranges.a"),
            std::string::npos);
}

TEST_F(Ranges, CompareFindsWhereTwoShadersPart) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string before = Around("float x = t.r * min(a, 40);", "float a;"),
                    after = Around("float x = t.r * min(a, 40) * (abs(a - 31) < 0.01 ? 0.5 : 1);",
                                   "float a;");
  const ShaderComparison within = Compared(JobFor(R"("ranges": {"a": [0, 50]})"), before, after);
  EXPECT_EQ(within.verdict, Likeness::Changed) << within.reason;
  EXPECT_NE(within.reason.find("a = 31"), std::string::npos) << within.reason;
  EXPECT_NE(Compared(JobFor(R"("ranges": {"a": [0, 30]})"), before, after).verdict,
            Likeness::Changed);
}

std::string RandomExpression(std::mt19937& random, int depth) {
  constexpr const char* kLeaves[] = {"a", "b", "a", "b", "uv.x", "0.5", "1.0", "0.3"};
  constexpr const char* kForms[] = {"({0} + {1})",
                                    "({0} - {1})",
                                    "({0} * {1})",
                                    "({0} / ({1} + 0.75))",
                                    "sqrt({0} + 0.5)",
                                    "log(abs({0}) + {1})",
                                    "pow(saturate({0}), {1})",
                                    "max({0}, {1})",
                                    "({0} > 0.25 ? rsqrt({0}) : {1})",
                                    "w[(int)({0} + 1)]",
                                    "saturate({0} / {1})"};
  if (depth == 0) return kLeaves[random() % std::size(kLeaves)];
  const char* form = kForms[random() % std::size(kForms)];
  const std::string first = RandomExpression(random, depth - 1),
                    second = RandomExpression(random, static_cast<int>(random() % depth));
  return fmt::format(fmt::runtime(form), first, second);
}

TEST_F(Ranges, NoProofIsContradictedByBruteForce) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto [first, count] = Seeds(24);
  int proofs = 0, failures = 0, missed = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    std::mt19937 random(seed);
    const double ends[] = {random() % 8 / 4.0 - 2, random() % 8 / 4.0 - 1.5};
    const std::string hlsl =
        "float a, b, w[4]; float4 main(float4 p : SV_Position, float2 uv : TEXCOORD0) : SV_Target "
        "{ return " +
        RandomExpression(random, 3) + " + 1e-3 * (a + b + w[0] + uv.y); }";
    const std::string job = fmt::format(
        R"("size": [8, 2], "passes": [{{"shader": "s.hlsl", "set": {{"w": [1, 2, 0.5, 0]}}, "ranges": {{"a": [{}, {}], "b": [{}, {}]}}}}])",
        ends[0], ends[0] + 2, ends[1], ends[1] + 2);
    CheckResult result;
    try {
      result = Hunted(hlsl, job);
    } catch (const detail::ShaderFailure&) {
      continue;  // the compiler has folded it into a literal NaN or index
    }

    const LoadedJob loaded = Loaded(job, hlsl);
    BoundPass bound =
        Workspace(loaded.job).Bind(loaded.job.passes[0], loaded.shaders[0], {{}, {}}, Scale::Full);
    bool raised = false;
    for (int i = 0; i < 21 * 21 && !raised; ++i) {
      bound.invocation.constants[0][0] = dxbc::AsWord(static_cast<float>(ends[0] + i % 21 / 10.0));
      bound.invocation.constants[0][1] =
          dxbc::AsWord(static_cast<float>(ends[1] + (i - i % 21) / 210.0));
      raised =
          std::ranges::any_of(dxbc::Execute(loaded.shaders[0].program, bound.invocation).hazards,
                              &dxbc::Hazard::ReachesOutput);
    }
    const bool failed = std::ranges::any_of(result.hazards, &FoundHazard::Counts);
    EXPECT_FALSE(raised && result.hazard_free == true) << "seed " << seed << ": " << hlsl << '\n'
                                                       << job;
    proofs += result.hazard_free == true, failures += failed, missed += raised && !failed;
  }
  Print("Of {} shaders, {} are proved free of hazards and {} fail. Brute force finds {} more.",
        count, proofs, failures, missed);
  EXPECT_GT(5 * proofs, static_cast<int>(count));
  EXPECT_GT(5 * failures, static_cast<int>(count));
}

}  // namespace
}  // namespace glassproof
