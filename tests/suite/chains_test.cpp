#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <fmt/ranges.h>

#include "check/chain.h"
#include "check/compare.h"
#include "io/image_file.h"
#include "tests/suite/support.h"

namespace glassproof {
namespace {

class Chains : public SuiteTest {
 protected:
  // Each pass filters what the one before it drew.
  LoadedJob Chained(const std::vector<std::string>& colors) const {
    std::vector<std::string> passes;
    for (const std::string& color : colors) {
      const std::size_t i = passes.size();
      Write(fmt::format("{}.hlsl", i),
            PixelShader("float4 c = picture[position.xy];\nreturn " + color + ";", "float gain;"));
      passes.push_back(
          fmt::format(R"({{"shader": "{0}.hlsl", "target": "t{0}"{1}}})", i,
                      i == 0 ? "" : fmt::format(R"(, "bind": {{"picture": "t{}"}})", i - 1)));
    }
    return LoadedJobOf(fmt::format(R"("size": [32, 24], "passes": [{}])", fmt::join(passes, ",")));
  }
  testing::AssertionResult Are(Likeness verdict, const std::vector<std::string>& before,
                               const std::vector<std::string>& after, const std::string& says = "",
                               double tolerance = 0) const {
    ShaderComparison comparison{{}, tolerance};
    const LoadedJob old_one = Chained(before);
    CompareJobs(old_one, Chained(after), Direct3D(), comparison);
    if (comparison.verdict == verdict) return Contains(comparison.reason, says);
    return testing::AssertionFailure() << NameOf(comparison.verdict) << ": " << comparison.reason;
  }
};

TEST_F(Chains, AlignedJobsAreComparedPassByPass) {
  EXPECT_TRUE(Are(Likeness::Identical, {"c * gain", "sqrt(c)"}, {"c * gain", "sqrt(c)"}));
  EXPECT_TRUE(Are(Likeness::Equivalent, {"(c + 0.1) * gain", "c * c"},
                  {"c * gain + 0.1 * gain", "c * c"}, "In pass 1"));
  EXPECT_TRUE(Are(Likeness::Changed, {"c * gain", "c * c"}, {"c * gain * 0.99", "c * c"},
                  "first pass to differ is pass 1"));
  EXPECT_TRUE(Are(Likeness::Changed, {"c * gain", "c * c"}, {"c * gain", "c"}, "In pass 2"));
}

TEST_F(Chains, WorkMayMoveBetweenPassesAndPassesMayMerge) {
  EXPECT_TRUE(
      Are(Likeness::Equivalent, {"c * 0.3", "c + 0.1"}, {"c", "c * 0.3 + 0.1"}, "at the end"));
  EXPECT_TRUE(
      Are(Likeness::Equivalent, {"c * gain", "c / (1 + c)"}, {"c * gain / (1 + c * gain)"}));
  EXPECT_TRUE(Are(Likeness::Changed, {"c * gain", "c / (1 + c)"}, {"c * gain / (1 + c)"}));
}

TEST_F(Chains, WhatNeverShowsIsNoProof) {
  EXPECT_TRUE(Are(Likeness::Inconclusive, {"min(c, 5000)", "c * c"}, {"c * c"}, "never exercise"));
  EXPECT_TRUE(Are(Likeness::Inconclusive, {"c", "c.rgbr"}, {"float4(c.rgb, 1)", "c.rgbr"},
                  "never shows at the end"));
  EXPECT_TRUE(Are(Likeness::Changed, {"sqrt(c - 0.5)", "1 - c"}, {"1 - sqrt(max(c - 0.5, 0))"}));
}

TEST_F(Chains, AToleranceAdmitsASmallErrorAndTellsIt) {
  EXPECT_TRUE(Are(Likeness::Equivalent, {"c"}, {"c + 1.5 / 255"}, "by at most 1.5", 2));
  EXPECT_TRUE(Are(Likeness::Changed, {"c"}, {"c + 2.5 / 255"}, "largest error is 2.5", 2));
  EXPECT_TRUE(Are(Likeness::Changed, {"c"}, {"c + 0.001 * sqrt(uv.x - 0.1)"}, "hazard", 2));
  // The second pass magnifies the first one's error.
  EXPECT_TRUE(Are(Likeness::Changed, {"c", "c * 4"}, {"c + 1.0 / 255", "c * 4"}, "", 2));
  EXPECT_TRUE(
      Are(Likeness::Equivalent, {"c", "c * 4"}, {"c + 1.0 / 255", "c * 4"}, "by at most 4", 5));
}

TEST_F(Chains, AllThatFollowsTheResolutionIsResizedWithIt) {
  WritePng(In("photo.png"), Noise(32, 16));
  WritePng(In("table.png"), Noise(8, 1));
  Write("s.hlsl",
        ComputeShader(
            "if (all(id.xy < size)) target[id.xy] = picture[id.xy * 2] * table[uint2(taps, 0)];",
            "Texture2D table; uint2 size; uint taps;"));
  const LoadedJob job = LoadedJobOf(
      R"("resources": {"picture": "photo.png", "table": "table.png", "half": {"size": [16, 8]}},
    "passes": [{"shader": "s.hlsl", "target": "half", "groups": [2, 1], "set": {"size": [32, 16], "taps": 3}}])");
  std::vector<std::string> notes;
  const LoadedJob large = Resized(job, {128, 96, 1}, Direct3D(), notes);
  const BoundPass bound = BindOnDevice({&large}, Direct3D())[0][0];
  EXPECT_EQ(bound.resources.at("picture")->size, (dxbc::Int3{128, 96, 1}));
  EXPECT_EQ(bound.resources.at("half")->size, (dxbc::Int3{64, 48, 1}));
  EXPECT_EQ(bound.resources.at("table")->size, (dxbc::Int3{8, 1, 1}));
  EXPECT_EQ(bound.invocation.groups, (std::array<Word, 3>{8, 6, 1}));
  EXPECT_EQ(large.job.passes[0].constants.at("size"), (std::vector<double>{128, 96}));
  EXPECT_EQ(large.job.passes[0].constants.at("taps"), std::vector<double>{3});
  EXPECT_EQ(notes.size(), 4u);
}

}  // namespace
}  // namespace glassproof
