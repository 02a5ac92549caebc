#include "check/compare.h"

#include <string>
#include <utility>

#include "tests/shader/support.h"

namespace glassproof {
namespace {

class Compare : public ShaderTest {
 protected:
  void SetUp() override { NEEDS_MICROSOFTS_COMPILER(); }

  static ShaderComparison Compared(const std::string& before, const std::string& after,
                                   const Job& job = GenericJob()) {
    ShaderComparison comparison;
    CompareVersions({job, CompileShader(compiler(), job.passes[0], before)},
                    {job, CompileShader(compiler(), job.passes[0], after)}, Direct3D(), comparison);
    return comparison;
  }

  // In either order.
  static testing::AssertionResult Are(Likeness verdict, const std::string& a, const std::string& b,
                                      const std::string& says = "", const Job& job = GenericJob()) {
    for (const ShaderComparison& found : {Compared(a, b, job), Compared(b, a, job)}) {
      if (found.verdict != verdict || found.reason.find(says) == std::string::npos)
        return testing::AssertionFailure() << found.reason << ' ' << found.largest << '\n'
                                           << a << b;
    }
    return testing::AssertionSuccess();
  }

  static std::string Of(const std::string& body) {
    return PixelShader("float4 c = picture.Sample(s, uv);\n" + body,
                       "float gain, bias; int mode; bool debug = false;");
  }
};

TEST_F(Compare, ARefactoringIsEquivalent) {
  for (const auto& [a, b] :
       {std::pair{"return (c - 0.5) * 1.2 + 0.5;", "return c * 1.2 - 0.1;"},
        {"return (c + bias) * gain;", "return c * gain + bias * gain;"},
        {"return saturate(c / (1 + c) * gain + 0.1);",
         "return saturate(gain - gain / (1 + c) + 0.1);"},
        {"return 0.5 + sin(c) * cos(c);", "return 0.5 + 0.5 * sin(2 * c);"},
        {"return c.r > 0.51 ? c * 0.3 / 7 : c;",
         "[branch] if (c.r <= 0.51) return c; return c / 7 / (1 / 0.3 + bias - bias);"}}) {
    const ShaderComparison found = Compared(Of(a), Of(b));
    EXPECT_LE(found.verdict, Likeness::Equivalent) << a << found.reason << found.largest;
    EXPECT_LT(found.largest_difference, 1e-5);
  }
  EXPECT_TRUE(Are(Likeness::Equivalent, Of("return (c + bias) * gain;"),
                  Of("return c * gain + bias * gain;")));
}

TEST_F(Compare, APixelThatIsSpoiltInBothIsNoChangeForItsOtherChannels) {
  EXPECT_TRUE(Are(Likeness::Inconclusive, Of("return float4(sqrt(-1 - uv.x), c.gba);"),
                  Of("return float4(sqrt(-1 - uv), c.ba);"), "would hide a change"));
}

TEST_F(Compare, TheSameInstructionsAreIdenticalUnderOtherNames) {
  EXPECT_TRUE(Are(Likeness::Identical,
                  PixelShader("return a.Sample(s, uv) * k + j;", "Texture2D a; float k, j;"),
                  PixelShader("return b.Sample(s, uv) * m + j;", "Texture2D b; float m, j;")));
  EXPECT_TRUE(Are(Likeness::Identical, PixelShader("return uv.x * k + j;", "float k, j;"),
                  PixelShader("return uv.x * k + j;", "float j, k;")));
}

TEST_F(Compare, WideBoundsHideNoChange) {
  const std::string noise = "frac(sin(dot(position.xy, float2(0.129, 0.782))) * 43758.5453)";
  EXPECT_TRUE(Are(Likeness::Changed, Of("return 0.98 * " + noise + ";"), Of("return 0.9;")));
  EXPECT_TRUE(Are(Likeness::Changed, Of("return 0.5 + 0.2 * cos(position.x + 4000);"),
                  Of("return 0.5 - 0.2 * cos(position.x + 4000);")));
  EXPECT_TRUE(Are(Likeness::Changed, Of("return sin(uv.x);"), Of("return sin(uv.x) + 0.0002;")));
  EXPECT_TRUE(Are(Likeness::Changed, Of("return fwidth(c);"), Of("return fwidth(c) * 1.01;")));
  // These round differently, and too little of them is proved to say that this is all.
  EXPECT_TRUE(Are(Likeness::Inconclusive, Of("return (cos(position.x + 4000) + bias) * gain;"),
                  Of("return cos(position.x + 4000) * gain + bias * gain;"), "too wide"));
}

TEST_F(Compare, InputsExerciseWhatDiffers) {
  for (const auto& [a, b] :
       {std::pair{"c *= gain; return c / (1 + c);", "return c.bgra * gain * 40;"},
        {"return c * gain + bias;", "return c * bias + gain;"},
        {"return mode == 7 ? c * 2 : c;", "return mode == 7 ? c * 3 : c;"},
        {"return c / max(gain, 0.001);", "return c / gain;"},
        {"return float4(c.rgb * c.a, 1);", "return float4(c.rgb, 1);"},
        {"return picture.SampleLevel(s, uv, 1);", "return picture.SampleLevel(s, uv, 2);"},
        {"return c < 0.003 ? 12.92 * c : sqrt(c);", "return c < 0.003 ? -12.92 * c : sqrt(c);"},
        {"clip(c.r - 0.01); return c.r;", "return c.r < 0.01 ? 0 : c.r;"}})
    EXPECT_TRUE(Are(Likeness::Changed, Of(a), Of(b)));
}

TEST_F(Compare, WhatTheInputsNeverExerciseIsInconclusive) {
  for (const auto& [a, b] :
       {std::pair{"[branch] if (debug) c = c * c + 1; return c;",
                  "[branch] if (debug) c = c * c + 2; return c;"},
        {"return debug ? c * 2 : c;", "return debug ? c * 3 : c;"},
        {"return c.r * c.g > 900 ? 0 : c;", "return c.r + c.g > 900 ? 0 : c;"},
        {"return position.x > 900 ? 0 : c;", "return position.x > 901 ? 0 : c;"},
        {"return min(c, 65504);", "return c;"},
        {"return saturate(uv.x * uv.y) * c;", "return uv.x * uv.y * c;"},
        {"static const float t[5] = {1, 2, 3, 4, 5}; return c * t[(uint)position.x / 16];",
         "static const float t[5] = {1, 2, 3, 4, 6}; return c * t[(uint)position.x / 16];"}})
    EXPECT_TRUE(Are(Likeness::Inconclusive, Of(a), Of(b), "never"));
  EXPECT_TRUE(Are(Likeness::Inconclusive, Of("return c * gain;"), Of("return c.bgra * gain;"),
                  "flat", JobOfSize(16, 16)));
  // Code that never runs is no obstacle if both have it.
  EXPECT_TRUE(Are(Likeness::Equivalent,
                  Of("[branch] if (debug) return uv.xyxy * 3; return (c + bias) * gain;"),
                  Of("[branch] if (debug) return uv.xyxy * 3; return c * gain + bias * gain;")));
}

TEST_F(Compare, AThresholdThatMovedIsTriedOrInconclusive) {
  for (const auto& [a, b] : {std::pair{"gain < 720", "gain <= 720"},
                             {"gain < 720", "gain < 600"},
                             {"mode < 9", "mode <= 9"}})
    EXPECT_TRUE(Are(Likeness::Changed, Of(std::string("return ") + a + " ? c : 1 - c;"),
                    Of(std::string("return ") + b + " ? c : 1 - c;")));
  for (const auto& [a, b] : {std::pair{"position.x < 20.1", "position.x < 20.2"},
                             {"c.a < 0.4321", "c.a <= 0.4321"},
                             {"(int)position.x * 2 < 21", "(int)position.x * 2 <= 21"}})
    EXPECT_TRUE(Are(Likeness::Inconclusive, Of(std::string("return ") + a + " ? c : 1 - c;"),
                    Of(std::string("return ") + b + " ? c : 1 - c;")));
  // The same threshold in other words.
  for (const auto& [a, b] : {std::pair{"length(uv) < 0.75", "dot(uv, uv) < 0.5625"},
                             {"uv.x > 0.5", "step(0.5, uv.x)"},
                             {"(int)position.x < 20", "(int)position.x <= 19"}})
    EXPECT_TRUE(Are(Likeness::Identical, Of(std::string("return ") + a + " ? c : 1 - c;"),
                    Of(std::string("return ") + b + " ? c : 1 - c;")));
}

TEST_F(Compare, OneSizeInThePlaceOfAnotherIsAChangeEvenOnASquare) {
  EXPECT_TRUE(Are(Likeness::Changed, Of("return picture.Sample(s, uv + float2(0, gain));"),
                  Of("return picture.Sample(s, uv + float2(0, bias));"), "", GenericJob(32, 32)));
}

TEST_F(Compare, AnIntegerOutputGetsValuesAboveOneToo) {
  const auto shader = [](const char* weights) {
    return ComputeShader(
        std::string("InterlockedAdd(target[(uint)dot(picture[id.xy].rgb, float3(") + weights +
            "))], 1);",
        "", "RWStructuredBuffer<uint>");
  };
  EXPECT_TRUE(Are(Likeness::Changed, shader("0.2, 0.7, 0.09"), shader("0.09, 0.7, 0.2")));
}

TEST_F(Compare, AFlagThatAnyThreadRaisesHidesAChange) {
  for (const std::string write : {"if (c > 0.5) target[0] = 1;",
                                  "InterlockedMax(target[0], uint(saturate(c * 2 - 0.5) * 9));"}) {
    const auto shader = [&](const std::string& channel) {
      return ComputeShader("float c = picture[id.xy]." + channel + ";" + write, "",
                           "RWStructuredBuffer<uint>");
    };
    EXPECT_TRUE(Are(Likeness::Inconclusive, shader("r"), shader("g"), "a flag"));
  }
}

TEST_F(Compare, AHazardInOneIsAChange) {
  EXPECT_TRUE(Are(Likeness::Changed, Of("return sqrt(abs(uv.x - 0.3));"),
                  Of("return sqrt(uv.x - 0.3);"), "sqrt-of-negative"));
  const auto mirrored = [](const char* barrier) {
    return ComputeShader(std::string("tile[index] = picture[id.xy];") + barrier +
                             "target[id.xy] = index == 1 ? tile[63 - index] : tile[index];",
                         "groupshared float4 tile[64];");
  };
  EXPECT_TRUE(Are(Likeness::Changed, mirrored("GroupMemoryBarrierWithGroupSync();"), mirrored(""),
                  "missing-barrier"));
  EXPECT_TRUE(Are(Likeness::Inconclusive, Of("return sqrt(uv.x - 0.5) * (uv.x < 0.5 ? 2 : 1);"),
                  Of("return sqrt(uv.x - 0.5) * (uv.x < 0.5 ? 3 : 1);"), "Both have a hazard"));
}

TEST_F(Compare, ValuesBeyondOneCountUnlessTheTargetHasEightBits) {
  EXPECT_TRUE(Are(Likeness::Changed, Of("return c;"), Of("return min(c, 1);")));
  EXPECT_TRUE(Are(Likeness::Changed, Of("return c - 0.5;"), Of("return max(c - 0.5, 0);")));
  EXPECT_TRUE(Are(Likeness::Identical, Of("return c * 2;"), Of("return min(c * 2, 1);"), "",
                  GenericJob(48, 40, "rgba8")));
  const ShaderComparison found = Compared(Of("return 1 + 4 * uv.x;"), Of("return 1 + 3 * uv.x;"));
  EXPECT_NEAR(found.largest_difference, 47.5 / 48, 1e-6);
  EXPECT_NE(found.before(40, 0), found.after(40, 0));
}

TEST_F(Compare, TheOutputThatDiffersIsPictured) {
  const auto shader = [](const char* second) {
    return std::string(
               "void main(out float4 a : SV_Target0, out float4 b : SV_Target1, out float4 c : "
               "SV_Target2) {") +
           "a = 0.25; c = 0.75; b = " + second + "; }";
  };
  const ShaderComparison found = Compared(shader("0.2"), shader("1"));
  EXPECT_EQ(found.pictured, "SV_Target1");
  EXPECT_EQ(found.before(0, 0)[0], 51);
  EXPECT_EQ(found.after(0, 0)[0], 255);
}

TEST_F(Compare, AnotherSamplerIsNeverTakenForTheSame) {
  const auto shader = [](const std::string& sampler) {
    return PixelShader(
        "return picture.Sample(" + sampler + ", uv) + other.Sample(s, uv) + third.Sample(t, uv);",
        "Texture2D other, third; SamplerState t;");
  };
  EXPECT_TRUE(Are(Likeness::Inconclusive, shader("s"), shader("t"), "picture is sampled through"));
  Job job = GenericJob();
  job.passes[0].samplers = {{"s", {}}, {"t", {}}};
  EXPECT_TRUE(Are(Likeness::Identical, shader("s"), shader("t"), "", job));
  job.passes[0].samplers["t"].address.fill(dxbc::AddressMode::Mirror);
  EXPECT_NE(Compared(shader("s"), shader("t"), job).verdict, Likeness::Identical);
}

TEST_F(Compare, IntegersAreTriedWithHighBits) {
  const auto shader = [](const std::string& value) {
    return ComputeShader("target[id.xy] = " + value + ";",
                         "StructuredBuffer<uint> keys; uint mask;", "RWTexture2D<uint>");
  };
  EXPECT_TRUE(
      Are(Likeness::Changed, shader("keys[index] + 1"), shader("(keys[index] + 1) & 0xffff")));
  EXPECT_TRUE(
      Are(Likeness::Changed, shader("mask & (index + 512 * id.x)"), shader("mask & index")));
  EXPECT_TRUE(Are(Likeness::Changed, shader("keys[index] / 2"), shader("int(keys[index]) >> 1")));
  EXPECT_TRUE(Are(Likeness::Identical, shader("keys[index] * 3"),
                  shader("(keys[index] << 2) - keys[index]")));
}

TEST_F(Compare, WhatMadeUpInputsCannotShowIsNeverIdentical) {
  const std::string plain = PixelShader("return picture.Sample(s, uv);");
  std::string linear = plain;
  EXPECT_TRUE(Are(Likeness::Inconclusive, plain,
                  linear.insert(linear.find("float2 uv"), "noperspective "),
                  "TEXCOORD0 is interpolated otherwise"));
  EXPECT_TRUE(Are(Likeness::Inconclusive, plain,
                  PixelShader("return picture.SampleLevel(s, uv, 0);"), "mips of picture"));
  EXPECT_TRUE(Are(Likeness::Inconclusive, ComputeShader("target[id.xy] = picture[id.xy];"),
                  ComputeShader("target[id.xy] = picture[id.xy & 0xfff];"), "never exercise"));
  EXPECT_NE(Compared(Of("float4 h = c * gain; return h * h + h;"),
                     Of("min16float4 h = c * gain; return h * h + h;"))
                .verdict,
            Likeness::Identical);
}

TEST_F(Compare, ASamplersStateInTheSourceCounts) {
  const auto shader = [](const char* filter) {
    return PixelShader("return picture.Sample(own, uv * 0.3);",
                       std::string("SamplerState own { Filter = ") + filter + "; };");
  };
  EXPECT_TRUE(Are(Likeness::Changed, shader("MIN_MAG_MIP_POINT"), shader("MIN_MAG_MIP_LINEAR")));
}

}  // namespace
}  // namespace glassproof
