// Each part of the instruction set, executed on the CPU and run on the device.
#include <string>
#include <utility>
#include <vector>

#include "tests/shader/support.h"

namespace glassproof {
namespace {

using Features = ShaderTest;

TEST_F(Features, FlowControl) {
  NEEDS_MICROSOFTS_COMPILER();
  EXPECT_TRUE(Proved(Checked(PixelShader(R"(
    float sum = 0;
    [loop] for (int i = 0; i < 40; ++i) {
      if (i % 3 == 1) continue;
      if (i > position.x) break;
      [loop] for (int j = 0; j < position.y; j += 4) sum += 0.004;
      [branch] if (sum > 0.6) return float4(sum, 0, 1, 1);
    }
    [call] switch ((uint)position.x % 5) {
      case 0: return 0.25;
      case 1: case 3: sum *= 0.5; break;
      default: sum = 1 - sum; break;
    }
    if (uv.x + uv.y > 1.6) discard;
    return sum;)")),
                     0.01));
}

TEST_F(Features, AnUndecidedBranchAllowsBothSidesAndNoMore) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult unsure = Checked(PixelShader(R"(
    float grey = 0.2;
    [branch] if (position.x / three * 3 > position.x) grey = 0.4 + picture.Load(int3(-1, 0, 0)).r;
    return grey;)",
                                                 "float three = 3;"));
  EXPECT_TRUE(Proved(unsure, 0, 26));
  EXPECT_GE(unsure.outputs[0].median_width, 25);
}

TEST_F(Features, ALoopThatBoundsCannotEndIsUnconstrainedAndNotEndless) {
  const CheckResult result = Checked(PixelShader(R"(
    float x = frac(sin(position.x * position.y) * 43758.5453), turns = 0;
    [loop] while (x < 0.5 && x > 0) { x *= 2; turns += 0.1; }
    return turns;)"),
                                     JobOfSize(8, 8));
  EXPECT_FALSE(result.outputs[0].result.failure);
  EXPECT_EQ(result.outputs[0].result.unconstrained, 64u);
  EXPECT_TRUE(Is(Outcome::Inconclusive, result));
}

TEST_F(Features, IndexableTemporariesAndConstants) {
  NEEDS_MICROSOFTS_COMPILER();
  Job job = JobOfSize(37, 29);
  job.passes[0].constants = {
      {"turn", {0, 1, -0.5, 0}}, {"lights[1].color", {0.25, 0.5}}, {"steps", {3, 4, 5}}};
  const CheckResult result = Checked(
      PixelShader(
          R"(
    static const float table[4] = {0.1, 0.7, 0.3, 0.9};
    float history[6] = {0, 0, 0, 0, 0, 0};
    for (int i = 0; i < steps[(uint)position.y % 3]; ++i) history[((uint)position.x + i) % 6] = table[i & 3];
    return float4(history[(uint)(uv.y * 6)], mul(turn, float2(0.2, 0.6)).x, lights[1].color);)",
          "float2x2 turn; int steps[3]; struct Light { float power; float2 color; } lights[2];"),
      job);
  EXPECT_TRUE(Proved(result));
  const Rgba8 pixel = result.outputs[0].actual(0, 0);
  EXPECT_EQ(pixel[1], 153);
  EXPECT_EQ(pixel[2], 64);
}

TEST_F(Features, Derivatives) {
  NEEDS_MICROSOFTS_COMPILER();
  EXPECT_TRUE(Proved(Checked(PixelShader(R"(
    float h = uv.x * uv.y * uv.y * 9;
    return float4(ddx(h), ddy_fine(h), ddx_fine(h) + ddy_coarse(h), fwidth(uv.x) * 9);)")),
                     0, 3));
}

TEST_F(Features, SamplesInEveryAddressModeAndFilter) {
  for (int mode = 0; mode < 5; ++mode) {
    for (const bool linear : {true, false}) {
      Job job = JobOfSize(37, 29);
      const auto address = static_cast<dxbc::AddressMode>(mode);
      job.passes[0].samplers["s"] = {
          linear, linear, {address, address, address}, {1, 0.5f, 0.25f, 1}};
      job.passes[0].samplers["s"].linear_min = linear;
      EXPECT_TRUE(Proved(
          Checked(PixelShader("return picture.Sample(s, uv * 3.31 - 1.17, int2(2, -1));"), job),
          0.01, 3))
          << "mode " << mode << (linear ? ", linear" : ", point");
    }
  }
}

TEST_F(Features, Mips) {
  NEEDS_MICROSOFTS_COMPILER();
  for (const char* call :
       {"Sample(s, uv * uv * 3)", "SampleBias(s, uv, 1.4)", "SampleLevel(s, uv, uv.x * 6)",
        "SampleGrad(s, uv, float2(0.1, 0.01), float2(0, 0.07))", "Load(int3(position.xy / 4, 2))",
        "CalculateLevelOfDetail(s, uv * uv * 5) / 8"}) {
    for (const bool blends : {true, false}) {
      Job job = JobOfSize(64, 48);
      job.resources["picture"].mips = true;
      if (call[0] != 'L') job.passes[0].samplers["s"].linear_mips = blends;
      EXPECT_TRUE(
          Proved(Checked(PixelShader(std::string("return picture.") + call + ";"), job), 0.01, 5))
          << call << blends;
    }
  }
}

TEST_F(Features, GathersAndComparisons) {
  NEEDS_MICROSOFTS_COMPILER();
  for (const char* call :
       {"picture.Gather(s, at)", "picture.GatherBlue(s, at, int2(1, -2))",
        "picture.GatherGreen(s, at, (int2)position.yx % 7 - 3)", "depth.SampleCmp(c, at, 0.4)",
        "depth.SampleCmpLevelZero(c, at, uv.y)", "depth.GatherCmp(c, at, 0.5)",
        "depth.GatherCmpRed(c, at, 0.5, (int2)position.yx % 3)"}) {
    EXPECT_TRUE(
        Proved(Checked(PixelShader(std::string("float2 at = uv + 0.007; return ") + call + ";",
                                   "Texture2D<float> depth; SamplerComparisonState c;")),
               0.01))
        << call;
  }
}

TEST_F(Features, EveryShapeOfTexture) {
  NEEDS_MICROSOFTS_COMPILER();
  EXPECT_TRUE(Proved(
      Checked(PixelShader(
          R"(
    uint width, height, layers;
    array.GetDimensions(width, height, layers);
    return float4(line1d.Sample(s, uv.x * 0.9).r + lines.Sample(s, float2(uv.y, 1)).b / 4, volume.Sample(s, uv.xyx * 0.93).g,
                  array.Sample(s, float3(uv, uv.x * 5 - 1)).b + volume.Load(int4(position.xyx, 0)).r / 2, (width + height + layers) / 255.0);)",
          "Texture1D line1d; Texture1DArray lines; Texture3D volume; Texture2DArray array;")),
      0, 8));
}

TEST_F(Features, IntegersAndBitsAreExact) {
  NEEDS_MICROSOFTS_COMPILER();
  EXPECT_TRUE(Proved(Checked(ComputeShader(R"(
    uint h = id.x * 747796405u + id.y * 2891336453u;
    h = ((h >> ((h >> 28) + 4)) ^ h) * 277803737u;
    target[id.xy] = uint4(h % (id.x + 1) + h / (id.y + 1), reversebits(h) ^ countbits(h) ^ firstbithigh(h) ^ firstbitlow(h),
                          ((int)h >> id.x) + firstbithigh((int)h) + ((h >> 3) & 63), f32tof16(id.x * 0.25) + max((int)h, -5));)",
                                           "", "RWTexture2D<uint4>")),
                     0, 0));
}

TEST_F(Features, Buffers) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result =
      Checked(ComputeShader(R"(
    uint i = id.y * 16 + id.x, count, stride;
    items.GetDimensions(count, stride);
    Item item = items[count - 1 - i];
    item.place += typed[i + 100].xyz + asfloat(raw.Load2(i * 8).y);
    item.tag = count + stride;
    target[i] = item;
    copy.Store(i * 4, raw.Load(i * 4));
    colors[i] = typed[i] * 2;)",
                            "StructuredBuffer<Item> items; Buffer<float4> typed; ByteAddressBuffer "
                            "raw; RWByteAddressBuffer copy; RWBuffer<float4> colors;",
                            "struct Item { float3 place; uint tag; }; RWStructuredBuffer<Item>"),
              JobOfSize(16, 16));
  EXPECT_TRUE(Proved(result, 0, 1e-5));
  EXPECT_EQ(result.outputs.size(), 3u);
}

TEST_F(Features, GroupMemoryAndBarriers) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result = Checked(ComputeShader(R"(
    tile[index] = picture[id.xy];
    GroupMemoryBarrierWithGroupSync();
    for (uint reach = 32; reach > 0; reach >>= 1) {
      if (index < reach) tile[index] += tile[index + reach];
      GroupMemoryBarrierWithGroupSync();
    }
    target[id.xy] = tile[0] / 64;)",
                                                   "groupshared float4 tile[64];"));
  EXPECT_TRUE(Proved(result));
  EXPECT_TRUE(result.hazards.empty());
}

TEST_F(Features, AtomicsInAnyOrder) {
  NEEDS_MICROSOFTS_COMPILER();
  Job job = JobOfSize(32, 32);
  job.resources["out"].size = {17, 1, 1};
  const CheckResult result =
      Checked(ComputeShader(R"(
    if (index == 0) most = 0;
    GroupMemoryBarrierWithGroupSync();
    uint bin = picture[id.xy].r * 15.99, ticket;
    InterlockedMax(most, bin);
    InterlockedAdd(target[bin], 1);
    InterlockedAdd(counter[0], 1, ticket);
    tickets[id.xy] = ticket;
    GroupMemoryBarrierWithGroupSync();
    if (index == 0) InterlockedAdd(target[16], most);)",
                            "groupshared uint most; RWStructuredBuffer<uint> counter : "
                            "register(u1); RWTexture2D<uint> tickets : register(u2);",
                            "RWStructuredBuffer<uint>"),
              job);
  EXPECT_TRUE(Proved(result, 0, 0));
  EXPECT_TRUE(result.hazards.empty());
  EXPECT_EQ(result.outputs[0].result.unconstrained, 32u * 32);
}

TEST_F(Features, SeveralTargetsAndAUavInAPixelShader) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result = Checked(R"(RWTexture2D<float> side : register(u2);
    void main(float4 color : COLOR0, float2 uv : TEXCOORD0, float4 position : SV_Position, bool front : SV_IsFrontFace,
              out float4 a : SV_Target0, out int2 b : SV_Target1) {
      side[position.xy] = uv.x;
      a = color * float4(uv, front, position.w);
      b = position.xy - 9;
    })");
  EXPECT_TRUE(Proved(result));
  EXPECT_EQ(result.outputs.size(), 3u);
}

TEST_F(Features, TheRestIsRefusedByName) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::vector<std::pair<std::string, std::string>> cases{
      {PixelShader("return (float)((double)uv.x * big);", "double big;"), "double precision"},
      {PixelShader(
           "float x = uv.x; [loop] while (x >= 0) x = frac(x) + picture.Load(0).a; return x;"),
       "budget"}};
  for (const auto& [hlsl, name] : cases) {
    std::string message = "not refused";
    try {
      const Job job = JobOfSize(2, 2);
      CheckOnDevice(job, {CompileShader(compiler(), job.passes[0], hlsl)},
                    {[](auto&, auto&) -> DevicePass { throw InputError("it reached the GPU"); }});
    } catch (const InputError& error) {
      message = error.what();
    }
    EXPECT_NE(message.find(name), message.npos) << name << ": " << message;
  }
}

}  // namespace
}  // namespace glassproof
