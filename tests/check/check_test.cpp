// `check` as a library call, on simulated devices. It needs neither Direct3D nor a compiler.
#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <vector>

#include "check/examination.h"
#include "judge/output.h"
#include "reference/numeric/parallel.h"
#include "tests/check/simulated.h"

namespace simulated {
namespace {

using glassproof::CheckResult, glassproof::CompiledShader, glassproof::Job, glassproof::Outcome;
using reference::Interval;

Job JobOfSize(int width, int height) {
  return {.size = {{width, height, 1}},
          .unset = glassproof::Unset::Zero,
          .passes = {{.name = "test", .shader = "test.hlsl"}}};
}

CheckResult Checked(const CompiledShader& shader, const glassproof::Device& on,
                    const Job& job = JobOfSize(24, 20)) {
  return CheckOnDevice(job, {shader}, on);
}

// How many of some random shaders it draws out of bounds.
int AlarmsOf(const Device& one, unsigned shaders) {
  int alarms = 0;
  for (unsigned seed = 1; seed <= shaders; ++seed) {
    const CheckResult result = Checked(RandomShader(seed, true), DeviceFor(one));
    EXPECT_TRUE(result.hazards.empty()) << Describe(result);
    alarms += result.outputs.at(0).result.failure ? 1 : 0;
  }
  return alarms;
}

TEST(Bytecode, AllowsWhatConformingDevicesDraw) {
  for (const Device& one : {Device{}, kLikeAmd, kLikeWarp})
    EXPECT_EQ(AlarmsOf(one, 40), 0) << one.name;
}

TEST(Bytecode, RefusesWhatDevicesBeyondTheModelDraw) {
  for (const Device& one : kBeyondTheModel) EXPECT_GT(AlarmsOf(one, 10), 0) << one.name;
}

// Both bound the same devices, so each holds the other's exact value, and they are about as wide.
TEST(TheTwoArithmetics, AgreeOnRandomShaders) {
  std::vector<double> ratios;
  const Job job = JobOfSize(12, 10);
  for (unsigned seed = 1; seed <= 60; ++seed) {
    const CompiledShader shader = RandomShader(seed, seed % 2 == 0);
    glassproof::Workspace workspace(job);
    auto bound = workspace.Bind(job.passes[0], shader, {{}, {}}, glassproof::Scale::Full);
    bound.invocation.refines = false;  // as the formulas do not
    glassproof::Prediction prediction =
        Predict({job.passes[0], shader, workspace}, bound, glassproof::Scale::Full);
    const dxbc::Resource& output = prediction.Output(0);
    output.Bounds().ForEach([&](int x, int y) {
      const auto formula = Evaluate<Interval>(shader.program, PictureIn(prediction.bound), x, y);
      const Interval code =
          glassproof::AllowedFor(output.values[4 * output.ElementAt(x, y)], output.format);
      const auto exact = static_cast<float>(formula.value);
      EXPECT_TRUE(code.lo <= exact && exact <= code.hi && formula.lo <= code.value &&
                  code.value <= formula.hi)
          << "seed " << seed;
      ratios.push_back((code.hi - code.lo) / (formula.hi - formula.lo));
    });
  }
  std::ranges::sort(ratios);
  EXPECT_NEAR(ratios[ratios.size() / 2], 1, 0.3);
  EXPECT_GT(ratios.front(), 0.1);
  EXPECT_LT(ratios.back(), 10);
}

CompiledShader Ramp(float slope) {
  Assembler code;
  return code.Finish(code(Op::Div, {code.Position(0), Assembler::Literal(1 / slope)}));
}

TEST(Check, PoisonsItsTargets) {
  Assembler code;
  const CompiledShader black = code.Finish(Assembler::Literal(0));
  EXPECT_FALSE(Checked(black, DeviceFor({})).outputs[0].result.failure);
  const CheckResult result =
      Checked(black, DeviceFor({}, [](int x, int y) { return x == 5 && y == 7; }));
  EXPECT_EQ(result.outputs[0].result.failure.value().bounds, (LiquidGlass::Region{5, 7, 6, 8}));
}

TEST(Check, DrawsAgainIntoFloat32) {
  const CheckResult result = Checked(Ramp(0.037f), DeviceFor({.reciprocal_error = 1e-5}));
  EXPECT_EQ(result.Verdict(), Outcome::Failed);
  EXPECT_EQ(result.outputs[0].result.target, "float32");
}

TEST(Check, JoinsTheBandsOfALargeFrame) {
  std::vector<double> shares;
  const CheckResult result = CheckOnDevice(
      JobOfSize(64, 1100 * std::max(2, reference::Cores() / 2)), {Ramp(0.01f)},
      DeviceFor({}, [](int x, int y) { return x == 9 && (y == 3 || y == 2190); }),
      {.progress = [&](const std::string&, double share) { shares.push_back(share); }});
  const glassproof::PassResult& judged = result.outputs[0].result;
  const glassproof::PassFailure& failure = judged.failure.value();
  EXPECT_EQ(judged.pixels, failure.diff.Bounds().Area());
  EXPECT_EQ(failure.bad_pixels, 2u);
  EXPECT_EQ(failure.bounds, (LiquidGlass::Region{9, 3, 10, 2191}));
  EXPECT_NE(failure.diff(9, 2190), failure.diff(9, 1000));
  EXPECT_EQ(result.outputs[0].expected(50, 2190), result.outputs[0].actual(50, 0));
  EXPECT_TRUE(std::ranges::is_sorted(shares));
}

TEST(Check, ReturnsADevicesErrorAndPrintsNothing) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const CheckResult passed = Checked(Ramp(0.037f), DeviceFor({}));
  const CheckResult lost = Checked(Ramp(0.037f), {[](auto&, auto&) -> glassproof::DevicePass {
                                     throw glassproof::DeviceError("the device was lost");
                                   }});
  EXPECT_EQ(testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr(), "");
  EXPECT_TRUE(passed.Passed()) << Describe(passed);
  EXPECT_FALSE(lost.Passed());
  EXPECT_EQ(lost.error, "the device was lost");
}

}  // namespace
}  // namespace simulated
