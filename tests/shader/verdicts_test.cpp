// A check passes only what it proved, and blames only who is at fault.
#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tests/shader/support.h"

namespace glassproof {
namespace {

class Verdicts : public ShaderTest {
 protected:
  void SetUp() override { NEEDS_MICROSOFTS_COMPILER(); }

  const std::string hash_ = "frac(sin(dot(position.xy, float2(12.9, 78.2))) * 43758.5)";
};

TEST_F(Verdicts, AFlattenedPictureIsInconclusive) {
  const std::string shader = PixelShader(
      "float4 c = picture.Sample(s, uv); return float4(c.rgb * gain / (1 + c.rgb), c.a);",
      "float gain;");
  EXPECT_TRUE(Is(Outcome::Passed, Checked(shader, GenericJob())));
  EXPECT_TRUE(Is(Outcome::Inconclusive, Checked(shader), "--set gain=V"));
  for (const double gain : {0.0, 1e6}) {
    Job given = GenericJob();
    given.passes[0].constants["gain"] = {gain};
    const std::string offset =
        PixelShader("return (picture.Sample(s, uv) + 1) * gain;", "float gain;");
    EXPECT_TRUE(Is(Outcome::Inconclusive, Checked(offset, given), "is flat")) << gain;
  }
  // It is flat by its nature.
  EXPECT_TRUE(
      Is(Outcome::Passed, Checked(PixelShader("return tint;", "float4 tint;"), GenericJob())));
}

TEST_F(Verdicts, AnEffectThatZeroTurnsOffIsInconclusive) {
  const std::string shader = PixelShader(
      "float4 c = picture.Sample(s, uv);\nfloat4 effect = sqrt(c * c.gbar + 0.1) / (1 + exp(c.r * "
      "uv.x));\n"
      "return lerp(c, effect, amount);",
      "float amount;");
  const CheckResult off = Checked(shader);
  EXPECT_TRUE(Is(Outcome::Inconclusive, off, "reach an output"));
  ASSERT_FALSE(off.unreached.empty());
  EXPECT_EQ(off.unreached[0].line, 4);
  EXPECT_EQ(Checked(shader, GenericJob()).Coverage(), 1);
}

TEST_F(Verdicts, NineTenthsOfWhatIsWrittenMustBeProved) {
  const auto noisy_from = [&](const char* column) {
    return Checked(PixelShader("if (position.y > 5) discard; return position.x < " +
                               std::string(column) + " ? uv.x : " + hash_ + ";"),
                   JobOfSize(20, 10));
  };
  EXPECT_TRUE(Is(Outcome::Passed, noisy_from("18")));
  const CheckResult result = noisy_from("17");
  EXPECT_TRUE(Is(Outcome::Inconclusive, result, "The bounds open most often at test.hlsl:3"));
  EXPECT_DOUBLE_EQ(result.proved, 0.85);
  EXPECT_EQ(result.outputs[0].written, 100u);
  EXPECT_TRUE(
      Is(Outcome::Inconclusive, Checked(PixelShader("discard; return 1;")), "Nothing was written"));
}

TEST_F(Verdicts, EightLevelsAreProvedAndNineAreNot) {
  const auto within = [&](const char* levels, const char* format, const char* scale) {
    return Checked(PixelShader(std::string("return ") + scale + " * (floor(uv.x * 2) * 235 + " +
                               levels + " * 2 * " + hash_ + ") / 255;"),
                   JobOfSize(32, 16, format))
        .Passed();
  };
  EXPECT_TRUE(within("8", "rgba8", "1"));
  EXPECT_FALSE(within("9", "rgba8", "1"));
  for (const char* scale : {"1e-4", "1e4"}) {
    EXPECT_TRUE(within("7", "r32f", scale)) << scale;
    EXPECT_FALSE(within("9", "r32f", scale)) << scale;
  }
}

TEST_F(Verdicts, OneSpikeDoesNotWidenAFloatOutputsRange) {
  const std::string shader = PixelShader("return all(position.xy < 1) ? 1e9 : " + hash_ + ";");
  EXPECT_TRUE(Is(Outcome::Inconclusive, Checked(shader, JobOfSize(37, 29, "r32f"))));
}

TEST_F(Verdicts, EveryOutputCounts) {
  const std::string two =
      "void main(float4 position : SV_Position, out float4 a : SV_Target0, out float4 b : "
      "SV_Target1) {";
  EXPECT_TRUE(
      Is(Outcome::Inconclusive, Checked(two + "a = 0.5; b = " + hash_ + "; }"), "SV_Target1"));
  EXPECT_TRUE(
      Is(Outcome::Inconclusive, Checked(two + "b = 0.5; a = " + hash_ + "; }"), "written to out"));
  EXPECT_TRUE(Is(Outcome::Inconclusive, CheckedAndCopied(PixelShader("return " + hash_ + ";")),
                 "out of test"));
}

TEST_F(Verdicts, AnOverflowAtFullSizeThatAnotherMagnitudeAvoidsIsNoFailure) {
  const auto checked = [](const std::string& exponent) {
    return Checked(
        PixelShader("float e = exp2(" + exponent + "); return uv.y * e / (e + 1);", "float k;"),
        GenericJob(1024, 8));
  };
  const CheckResult by_constant = checked("position.x / (k + 2)");
  EXPECT_NE(by_constant.Verdict(), Outcome::Failed) << Describe(by_constant);
  EXPECT_TRUE(Is(Outcome::Failed, checked("position.x / 3 + 1 / (k + 1)")));
}

TEST_F(Verdicts, BoundsThatAPossibleHazardOpensAreLaidToIt) {
  EXPECT_TRUE(Is(Outcome::Inconclusive,
                 Checked(PixelShader(
                     "float s = sin(uv.x * 0.02 + 1.535); return uv.y + sqrt(0.9999 - s * s);")),
                 "rounding decides"));
}

TEST_F(Verdicts, AFaintRippleIsFlatUnlessItsBoundsAreFarNarrower) {
  const Job job = GenericJob(48, 40, "rgba32f");
  EXPECT_TRUE(
      Is(Outcome::Inconclusive,
         Checked(PixelShader("return 0.9 + picture.Sample(s, uv * 0.9) / 4000 + sin(uv.x / 50);"),
                 job),
         "flat"));
  EXPECT_TRUE(
      Is(Outcome::Passed, Checked(PixelShader("return 0.9 + picture[position.xy] / 4000;"), job)));
}

TEST_F(Verdicts, ATruncatedFloatGetsAGainThatShowsIt) {
  const CheckResult result = Checked(
      "float gain; uint main(float2 uv : TEXCOORD0) : SV_Target { return 1.5 * gain * uv.x; }",
      GenericJob());
  EXPECT_TRUE(Is(Outcome::Passed, result));
  EXPECT_GE(result.outputs[0].actual(47, 0)[0], 8);
}

TEST_F(Verdicts, MadeUpPlacesAreNotBlamedForRacesOrGaps) {
  EXPECT_TRUE(Is(
      Outcome::Inconclusive,
      Checked(
          "StructuredBuffer<uint> starts; RWBuffer<uint> target; [numthreads(8, 1, 1)]"
          "void main(uint g : SV_GroupID, uint i : SV_GroupIndex) { target[starts[g] + i] = g; }",
          GenericJob()),
      "starts has numbers"));
  Job whole = GenericJob();
  whole.passes[0].groups = {6, 5, 1};
  EXPECT_TRUE(Is(
      Outcome::Inconclusive,
      Checked(ComputeShader("target[id.xy + uint2(0, 1 + shift)] = picture[id.xy];", "uint shift;"),
              whole),
      "shift = "));
}

TEST_F(Verdicts, MipsThatTheShaderNeverAsksForWidenNoBounds) {
  const CheckResult copy =
      Checked(PixelShader("return picture.Sample(s, uv);"), GenericJob(96, 64));
  EXPECT_TRUE(Is(Outcome::Passed, copy, "also judged at 64x32, where picture has mips"));
  EXPECT_LE(copy.outputs.back().p99_width, 0.5);
  EXPECT_TRUE(Is(Outcome::Passed,
                 Checked(PixelShader("return picture.SampleBias(s, uv, 2);"), GenericJob()),
                 "picture with mips"));
}

TEST_F(Verdicts, AUavThatIsOnlyReadIsNoOutput) {
  const CheckResult result = Checked(
      "RWTexture2D<float> from; RWStructuredBuffer<float> target; [numthreads(8, 1, 1)]"
      "void main(uint i : SV_DispatchThreadID) { target[i] = from[uint2(i % 48, i / 48)]; }",
      GenericJob());
  EXPECT_TRUE(Is(Outcome::Passed, result));
  EXPECT_EQ(result.outputs.size(), 1u);
}

TEST_F(Verdicts, ATargetIsJudgedOnTheChannelsThatAreDeclared) {
  const CheckResult result =
      Checked("float3 main(float2 uv : TEXCOORD0) : SV_Target { return uv.xyx; }");
  EXPECT_TRUE(Is(Outcome::Passed, result, "on RGB alone"));
  EXPECT_EQ(result.proved, 1);
  EXPECT_TRUE(Is(Outcome::Passed,
                 Checked("float main(float2 uv : TEXCOORD0) : SV_Target { return uv.x; }")));

  // What a later pass makes of the other channel is not proved.
  const CheckResult chain =
      CheckedAndCopied("float3 main(float2 uv : TEXCOORD0) : SV_Target { return uv.xyx; }");
  EXPECT_TRUE(Is(Outcome::Inconclusive, chain, "of second"));
}

TEST_F(Verdicts, ADispatchIsGuessedFromWhatAGroupWrites) {
  const std::string tiled =
      "RWTexture2D<float4> target; [numthreads(32, 1, 1)] void main(uint t : SV_GroupIndex, uint2 "
      "g : SV_GroupID) {"
      "uint2 p = g * uint2(16, 4) + uint2(t % 8, t / 8); target[p] = p.x; target[p + uint2(8, 0)] "
      "= p.y; }";
  EXPECT_TRUE(Is(Outcome::Passed, Checked(tiled, GenericJob(48, 40)),
                 "guessed from what a group writes: --groups 3,10,1"));
  const std::string linear =
      "RWTexture2D<float4> target; uint width; [numthreads(16, 1, 1)] void main(uint i : "
      "SV_DispatchThreadID) {"
      "target[uint2(i % width, i / width)] = i; }";
  EXPECT_TRUE(Is(Outcome::Passed, Checked(linear, GenericJob(48, 40)), "--groups 120,1,1"));
  const std::string halved =
      ComputeShader("if (all(id.xy % 2 == 0)) target[id.xy / 2] = picture[id.xy];");
  EXPECT_TRUE(Is(Outcome::Passed, Checked(halved, GenericJob(48, 40)), "of the 480 written"));
}

TEST_F(Verdicts, AGuessedDispatchThatLeavesGapsIsNotTheShadersFault) {
  const CheckResult result =
      Checked(ComputeShader("target[id.xy * uint2(3, 1)] = picture[id.xy];"), GenericJob());
  EXPECT_TRUE(Is(Outcome::Inconclusive, result, "a dispatch that was guessed"));
  EXPECT_TRUE(result.hazards.empty());
}

TEST_F(Verdicts, AHandfulOfWritesByManyThreadsIsInconclusive) {
  const auto checked = [](const char* body) {
    return Checked(ComputeShader(body, "", "RWStructuredBuffer<uint>"), GenericJob());
  };
  EXPECT_TRUE(Is(Outcome::Inconclusive,
                 checked("InterlockedAdd(target[picture[id.xy].r > 0.5], 1);"),
                 "only 2 of its places"));
  EXPECT_TRUE(Is(Outcome::Passed, checked("InterlockedAdd(target[0], id.x);")));
}

TEST_F(Verdicts, ARaceAtPlacesThatMadeUpNumbersChoseIsNotTheShadersFault) {
  const std::string shader = ComputeShader("target[id.xy * k % 3] = id.x / 64.0;", "float2 k;");
  EXPECT_TRUE(Is(Outcome::Inconclusive, Checked(shader, GenericJob()),
                 "when the dispatch is guessed, and k.x ="));
  const std::string lone =
      "RWStructuredBuffer<uint> target; [numthreads(1, 1, 1)]"
      "void main(uint2 g : SV_GroupID) { if (g.x == 1 || g.y == 1) target[0] += 1; }";
  EXPECT_TRUE(Is(Outcome::Inconclusive, Checked(lone, GenericJob()), "--groups X,Y,Z"));
  const std::string whole = ComputeShader("target[(id.xy ^ k) % 3] = id.x / 64.0;", "uint k;");
  EXPECT_TRUE(Is(Outcome::Inconclusive, Checked(whole, GenericJob()), "the dispatch is guessed"));
}

TEST_F(Verdicts, TheOrderOfAppendsIsNamed) {
  const std::string shader =
      ComputeShader("uint at; InterlockedAdd(counter[0], 1, at); target[at] = id.x;",
                    "RWStructuredBuffer<uint> counter;", "RWStructuredBuffer<uint>");
  EXPECT_TRUE(Is(Outcome::Inconclusive, Checked(shader, GenericJob()),
                 "depends on the order of the threads"));
}

TEST_F(Verdicts, ADispatchIsNeverCutShort) {
  const std::string shader =
      "RWStructuredBuffer<float> target; [numthreads(1, 1, 1)] void main(uint i : "
      "SV_DispatchThreadID) {"
      "target[i] = sqrt(65600.0 - i); }";
  EXPECT_THROW(Checked(shader, GenericJob(257, 256)), InputError);
}

TEST_F(Verdicts, DifferentAtomicsComeInAnyOrder) {
  const auto checked = [](const std::string& body) {
    return Checked(ComputeShader(body, "groupshared uint cell;", "RWTexture2D<uint>"),
                   JobOfSize(16, 16));
  };
  const std::string wait = "GroupMemoryBarrierWithGroupSync();",
                    start = "if (index == 0) cell = 0;" + wait;
  const std::string add = "InterlockedAdd(cell, 1);",
                    most = "InterlockedMax(cell, 40 + index / 2);",
                    end = wait + "target[id.xy] = cell;";
  EXPECT_TRUE(Is(Outcome::Inconclusive, checked(start + add + most + end), "order of the threads"));
  EXPECT_TRUE(Is(Outcome::Passed, checked(start + add + wait + most + end)));
  EXPECT_TRUE(
      Is(Outcome::Inconclusive,
         checked("InterlockedAdd(target[id.xy / 8], 1); InterlockedMin(target[id.xy / 8], 40u);")));
}

TEST_F(Verdicts, AUavHasItsDeclaredType) {
  for (const auto& [type, format] : {std::pair{"float4", "rgba32f"},
                                     {"unorm float4", "rgba8"},
                                     {"snorm float4", "rgba8s"},
                                     {"unorm float", "r8"},
                                     {"float2", "rg32f"}}) {
    const CheckResult result = Checked(ComputeShader("target[id.xy] = id.x / 9.0 - id.y / 11.0;",
                                                     "", std::string("RWTexture2D<") + type + ">"));
    EXPECT_TRUE(Is(Outcome::Passed, result));
    EXPECT_EQ(result.outputs[0].result.target, format);
  }
}

TEST_F(Verdicts, WhatTheSpecificationAllowsIsNoFailure) {
  EXPECT_TRUE(
      Is(Outcome::Passed,
         Checked(
             PixelShader("float d = -min(uv.x - 0.5156251, 0); return d > 0 ? rsqrt(d) * 0.1 : 0;"),
             JobOfSize(32, 32))));
}

// A device that is wrong, under each name.
TEST_F(Verdicts, LavapipesCeilingOnLoopsIsNamed) {
  const Job job = JobOfSize(2, 2);
  const auto checked = [&](const char* adapter, const char* turns) {
    const std::string shader =
        PixelShader("uint x = position.x; [loop] for (uint i = 0; i < " + std::string(turns) +
                    "; ++i) x = x * 3 + i; return (x & 127) / 255.0;");
    const Device white{[](auto&, auto&) {
                         return [](std::span<dxbc::Resource> drawn) {
                           std::ranges::fill(drawn[0].words, dxbc::kTrue);
                         };
                       },
                       [adapter] { return DeviceInfo{adapter}; }};
    return CheckOnDevice(job, {CompileShader(compiler(), job.passes[0], shader)}, white);
  };
  EXPECT_TRUE(Is(Outcome::Inconclusive, checked("llvmpipe (LLVM 15)", "66000"), "65,535"));
  EXPECT_TRUE(Is(Outcome::Failed, checked("llvmpipe (LLVM 15)", "6600"), "driver"));
  EXPECT_TRUE(Is(Outcome::Failed, checked("Another", "66000"), "driver"));
}

// It draws black for the one value of the switch that the full-size run does not have.
TEST_F(Verdicts, EachSetThatCountsForCoverageIsJudgedOnTheDevice) {
  const Job job = GenericJob(80, 80);
  const CompiledShader shader = CompileShader(
      compiler(), job.passes[0],
      PixelShader("[branch] if (flag) return picture.SampleLevel(s, uv, 0); return uv.xyxy;",
                  "bool flag;"));
  Device wrong_when_small = Direct3D();
  wrong_when_small.prepare = [](const CompiledShader& one, const BoundPass& bound) {
    return [pass = Direct3D().prepare(one, bound)](std::span<dxbc::Resource> drawn) {
      pass(drawn);
      if (drawn[0].size[0] < 80) std::ranges::fill(drawn[0].words, 0);
    };
  };
  const CheckResult result = CheckOnDevice(job, {shader}, wrong_when_small);
  EXPECT_TRUE(Is(Outcome::Failed, result, "where flag = 0"));
}

}  // namespace
}  // namespace glassproof
