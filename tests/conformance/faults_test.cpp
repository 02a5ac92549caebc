// Proof that verification can fail: known faults are planted, and each must be put on its pass.
#include <cstring>
#include <ostream>
#include <string>
#include "tests/conformance/shared_gpu.h"

namespace glassproof {
namespace {

struct Fault {
  const char* name;
  const char* file;
  const char* good;
  const char* bad;
  const char* fixture;
  const char* pass;
};

void PrintTo(const Fault& fault, std::ostream* out) { *out << fault.name; }

constexpr Fault kFaults[] = {
    // Traps of Direct3D.
    {"WeightsNotPacked", "gaussian.hlsli", "weights[abs(tap) >> 2][abs(tap) & 3]",
     "weights[min(abs(tap), 4)].x", "background-blocks", "blur_h"},
    {"SignOfZero", "sdf.hlsli", "SignOrPlus(c) * gradient", "normalize(sign(c) * gradient)",
     "size-235", "direction"},
    {"NormalisedZero", "panel.hlsli", " && dot(c, c) > 0", "", "size-235", "direction"},
    // Faults of WindowsLiquidGlass 0.0.2 and of its article.
    {"WeightsThatSumToThree", "refraction.hlsli", "float3(0, 0, 1 / 3.0)", "float3(0, 0, 3 / 3.0)",
     "size-220", "dispersion"},
    {"DepthTowardTheCentre", "panel.hlsli", "direction + normalize(c)", "direction - normalize(c)",
     "size-220", "direction"},
    {"ShadowUpward", "panel.hlsli", "{panel.shadow_centre",
     "{2 * panel.centre - panel.shadow_centre", "size-220", "shadow"},
    {"EdgeAlphaTwice", "composite.hlsli", "glass.color + shaded",
     "glass.color * float4(glass.color.aaa, 1) + shaded", "size-220", "composite"},
    {"TearAlongTheDiagonals", "panel.hlsli", "1.5 * radius, edge.box_height", "1.5 * radius, 0",
     "shape-square-corners", "direction"},
    {"TearAlongTheMiddle", "panel.hlsli", "sd / edge.height", "sd / 600", "refraction-height-most",
     "lens"},
    // One for each of the other kinds of check.
    {"PixelNotWritten", "entry.hlsli", "all(pixel < tile.zw)",
     "all(pixel < tile.zw) && any(pixel != 9)", "background-alone", "background"},
    {"FloodSkipsANeighbour", "flood.hlsl",
     "int k = 0; k < 9; ++k) {\n    best = Nearer(best, Source",
     "int k = 1; k < 9; ++k) {\n    best = Nearer(best, Source", "layer-ring", "flood"},
    {"NormalInward", "normal.hlsl", "float4(slope", "float4(-slope", "layer-disc", "normal"},
};

class Faults : public GpuTest, public testing::WithParamInterface<Fault> {
 protected:
  void TearDown() override { gpu().SetShaders(ReadShaders({})); }

  static void Plant(const Fault& fault) {
    ShaderSources sources = ReadShaders({});
    std::string& text = sources.at(fault.file);
    text.replace(text.find(fault.good), std::strlen(fault.good), fault.bad);  // throws if not found
    gpu().SetShaders(sources);
  }

  static std::string FirstFailingPass(const char* fixture) {
    const SceneResult result =
        SceneVerifier(gpu()).Verify(Fixture(fixture), {.stop_at_failure = true, .cold_only = true});
    return result.FirstFailure() ? result.FirstFailure()->pass : "none";
  }
};

TEST_P(Faults, AreCaughtOnTheRightPass) {
  Plant(GetParam());
  EXPECT_EQ(FirstFailingPass(GetParam().fixture), GetParam().pass);
}

INSTANTIATE_TEST_SUITE_P(Planted, Faults, testing::ValuesIn(kFaults),
                         testing::PrintToStringParamName());

using Traps = Faults;

TEST_F(Traps, SignOfZeroShowsOnlyAtAnOddSize) {
  Plant(kFaults[1]);
  EXPECT_EQ(FirstFailingPass("size-220"), "none");
}

// The runtime silently unbinds an input that is still a target. Here the blur's input is left bound
// for writing, as a draw helper that forgets to unbind would leave it.
TEST_F(Traps, InputStillBoundAsTargetIsCaughtOnItsPass) {
  ID3D11DeviceContext* context = gpu().Context();
  const HostFault fault{.pass = "blur", .alter_call = [&](FaultSite& site) {
                          context->CSSetUnorderedAccessViews(
                              1, 1, site.call.Input("source")->uav.GetAddressOf(), nullptr);
                        }};
  const SceneResult result = SceneVerifier(gpu()).Verify(
      Fixture("background-blocks"),
      {.paths = {Path::Compute}, .stop_at_failure = true, .fault = &fault});
  context->ClearState();
  ASSERT_TRUE(result.FirstFailure());
  EXPECT_EQ(result.FirstFailure()->pass, "blur");
  EXPECT_EQ(result.FirstFailure()->failure.value().worst.actual, (Float4{0, 0, 0, 0}));
}

// Each pass is right on its inputs here, so only the poison and the check from the start see it.
TEST_F(Traps, ReadingOutsideTheBlurredRegionIsCaught) {
  const HostFault fault{.pass = "blur_h",
                        .alter_call = [](FaultSite& site) { site.call.region.top += 20; }};
  const SceneResult result = SceneVerifier(gpu()).Verify(
      Fixture("background-blocks"),
      {.paths = {Path::Pixel}, .stop_at_failure = true, .fault = &fault});
  ASSERT_TRUE(result.FirstFailure());
  EXPECT_EQ(result.FirstFailure()->pass, "frame");
}

TEST_F(Traps, CompileErrorGivesFileAndLine) {
  // In an included file, after a use of smoothstep: each puts Wine's own count of lines out.
  Plant({"", "composite.hlsli", "float4 shaded =", "float4 shaded = missing +"});
  try {
    FirstFailingPass("background-flat");
    FAIL() << "it compiled";
  } catch (const detail::ShaderFailure& failure) {
    const std::string message = failure.what();
    EXPECT_TRUE(message.find("composite.hlsli:5") != message.npos ||
                message.find("composite.hlsli(5") != message.npos)
        << message;
    EXPECT_NE(message.find("missing"), message.npos);
  }
}

}  // namespace
}  // namespace glassproof
