// The search for values that raise a hazard, its witnesses, and what is said of each.
#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>

#include "tests/shader/hunts.h"

namespace glassproof {
namespace {

using Hunts = HuntTest;

TEST_F(Hunts, ASliderAtItsEnd) {
  NEEDS_MICROSOFTS_COMPILER();
  ExpectCaught(Around("float x = pow(saturate(t.r - 0.5), gloss);", "float gloss;"),
               Around("float x = pow(max(t.r - 0.5, 1e-6), gloss);", "float gloss;"), "nan", 3,
               "pow(0, 0)");
}

TEST_F(Hunts, TwoConstantsThatAreEqual) {
  NEEDS_MICROSOFTS_COMPILER();
  ExpectCaught(Around("float x = (t.r - begin) / (end - begin);", "float begin, end;"),
               Around("float x = (t.r - begin) / max(end - begin, 1e-4);", "float begin, end;"),
               "infinity", 3, " / 0");
}

TEST_F(Hunts, ATexelThatNoTestPictureHas) {
  NEEDS_MICROSOFTS_COMPILER();
  ExpectCaught(Around("float x = normalize(t.xyz * 2 - 1).z;"),
               Around("float x = normalize(t.xyz * 2 - 1 + 1e-3).z;"), "normalize-zero", 3,
               "each texel of picture is (0.5, 0.5, 0.5");
}

TEST_F(Hunts, VectorsThatAreParallel) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string normal = ", float3 normal : NORMAL";
  ExpectCaught(Around("float x = normalize(cross(normal, float3(0, 1, 0))).x;", "", normal),
               Around("float x = normalize(cross(normal, float3(0, 1, 0)) + 1e-3).x;", "", normal),
               "normalize-zero", 3, "NORMAL0 = (0, ");
}

TEST_F(Hunts, InEachStage) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto vertices = [](const char* fade) {
    return std::string(R"(float4x4 toClip; float reach;
      struct V { float4 at : SV_Position; float3 world : WORLD; };
      V VS(float3 at : POSITION) { V v = {mul(toClip, float4(at, 1)), at}; return v; }
      float4 main(V v) : SV_Target { return float4(0.5 + 0.3 * v.world / )") +
           fade + ", 1); }";
  };
  ExpectCaught(vertices("reach"), vertices("max(reach, 0.1)"), "infinity", 4, "reach = 0",
               JobFor(R"("vertex": "VS", "depth": "z")"));
  const auto alone = [](const char* length) {
    return std::string(
               "float3 sun;\nfloat4 main(float3 at : POSITION, out float3 way : WAY) : SV_Position "
               "{\nway = (at + sun) * rsqrt(") +
           length + "); return float4(at, 2); }";
  };
  ExpectCaught(alone("dot(sun, sun)"), alone("dot(sun, sun) + 1e-6"), "infinity", 3,
               "sun = (0, 0, 0)");
  const auto threads = [](const char* count) {
    return ComputeShader(std::string("target[id.xy] = picture[id.xy] * 0.2 / ") + count + ';',
                         "float taps;");
  };
  ExpectCaught(threads("taps"), threads("max(taps, 0.2)"), "nan", 3, "taps = 0");
}

TEST_F(Hunts, AHalfThatOverflows) {
  NEEDS_MICROSOFTS_COMPILER();
  ExpectCaught(Around("min16float d = t.r * reach; float x = d * d / (d * d + 1);", "float reach;"),
               Around("float d = t.r * reach; float x = d * d / (d * d + 1);", "float reach;"),
               "overflow", 3, "min16float");
}

TEST_F(Hunts, ATargetThatOverflows) {
  NEEDS_MICROSOFTS_COMPILER();
  ExpectCaught(
      Around("float x = t.r * gain;", "float gain;"),
      Around("float x = min(t.r * gain, 65504);", "float gain;"), "overflow", 4,
      "target of half floats",
      JobFor(R"("set": {"gain": 1e6}, "target": "out")", R"("out": {"format": "rgba16f"})"));
}

TEST_F(Hunts, AnArrayOfConstantsReadPastItsEnd) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto sum = [](const char* test) {
    return Around(std::string("float x = 0; [loop] for (int i = 0; i ") + test +
                      " taps; ++i) x += weights[i] * t.r;",
                  "float weights[8]; int taps;");
  };
  ExpectCaught(sum("<="), sum("<"), "out-of-bounds", 3, "index 8 into an array of 8");
}

TEST_F(Hunts, AVariableThatWasNeverSet) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto sum = [](const char* start) {
    return Around(
        std::string("float x") + start + "; for (int i = 0; i < taps; ++i) x += t.r * 0.2;",
        "int taps;");
  };
  const CheckResult result = Hunted(sum(""));
  const FoundHazard* hazard = Find(result, "unwritten-register", 3);
  ASSERT_TRUE(hazard) << Describe(result);
  EXPECT_EQ(hazard->cause, "x is read before it is set");
  EXPECT_TRUE(Is(Outcome::Failed, Replayed(*hazard, sum(""))));
  EXPECT_TRUE(Is(Outcome::Passed, Replayed(*hazard, sum(" = 0"))));
}

TEST_F(Hunts, AFindingFailsOnlyWhenStrictAndIsFoundAlikeEachTime) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string hlsl =
      Around("float x = t.r / a;\nx += t.g / a * 0.1;\nx += log(b + t.b) * 0.01;", "float a, b;");
  const CheckResult result = Hunted(hlsl);
  EXPECT_TRUE(Is(Outcome::Passed, result, "when a = 0"));
  EXPECT_TRUE(Is(Outcome::Failed, Hunted(hlsl, JobFor(), {.strict = true})));
  const CheckResult again = Hunted(hlsl);
  ASSERT_EQ(again.hazards.size(), result.hazards.size());
  for (std::size_t i = 0; i < result.hazards.size(); ++i)
    EXPECT_EQ(again.hazards[i].when, result.hazards[i].when);
  EXPECT_EQ(std::ranges::count(result.hazards, "a = 0", &FoundHazard::when), 1) << Describe(result);
}

TEST_F(Hunts, WhatWasGivenIsLeftAlone) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result =
      Hunted(Around("float x = t.r / a;", "float a;"), JobFor(R"("set": {"a": 2})"));
  EXPECT_TRUE(result.Passed() && result.hazards.empty()) << Describe(result);
}

TEST_F(Hunts, AnAllowedHazardIsListedAndDoesNotCount) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string line = "float x = sqrt(uv.x - 0.3);";
  EXPECT_TRUE(Is(Outcome::Failed, Hunted(Around(line + " // glassproof: allow nan"))));
  EXPECT_TRUE(Is(Outcome::Passed,
                 Hunted(Around(line + " // glassproof: allow nan, sqrt-of-negative")),
                 ": allowed: "));
  EXPECT_TRUE(
      Is(Outcome::Passed, Hunted(Around("// glassproof: allow sqrt-of-negative\n" + line))));
  EXPECT_TRUE(Is(Outcome::Passed, Hunted(Around(line), JobFor(R"("allow": "sqrt-of-negative")"))));
}

TEST_F(Hunts, ATraceHasEachLinesVariables) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result =
      Hunted(Around("float2 place = position.xy * 0.25;\nfloat x = floor(place.x) / place.y;"),
             JobFor(), {.trace = {{10, 3}}});
  ASSERT_EQ(result.traces.size(), 1u);
  const std::string text = Describe(result.traces[0]);
  for (const char* part : {"3 | float2 place", "place.xy = (2.625, 0.875)", "x = 2.285714"})
    EXPECT_NE(text.find(part), std::string::npos) << text;
  EXPECT_TRUE(
      Hunted(Around("float x = 1;"), JobFor(), {.trace = {{96, 0}}}).traces[0].steps.empty());
}

using Instabilities = HuntTest;

TEST_F(Instabilities, EachCauseIsNamed) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string steady = Around("float x = t.r;", "float seconds, big;", ", float kind : KIND");
  for (const auto& [line, cause, keys] :
       {std::tuple{"float x = frac(sin(dot(uv, float2(12.9, 78.2))) * 43758.5);", "sine hash", ""},
        {"float x = sin(seconds + uv.x) + 1;", "an angle that has grown large", ""},
        {"float x = frac(seconds * 2 + uv.x);", "a clock", ""},
        {"float x = kind == 2 ? t.r : 1;", "equality of floats", ""},
        {"float x = picture.Sample(s, uv + 0.5 / float2(96, 80)).r * 2;",
         "border between two texels", R"("samplers": {"s": {"filter": "point"}})"},
        {"float a = big + uv.x; float x = (a * a - big * big) / big;", "cancellation",
         R"("set": {"big": 3e6})"},
        {"min16float a = uv.x + 300; float x = frac(a * 3);", "half precision", ""}}) {
    SCOPED_TRACE(line);
    ExpectCaught(Around(line, "float seconds, big;", ", float kind : KIND"), steady, "unstable", 3,
                 cause, JobFor(keys));
  }
}

TEST_F(Instabilities, CountsOverOnePixelInAHundredAndHasBothPictures) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto noise = [this](const std::string& where, const std::string& comment = "") {
    return Hunted(
        Around("float x = " + where + " ? frac(sin(uv.y * 70 + uv.x) * 43758.5) : t.r;" + comment));
  };
  const CheckResult much = noise("uv.x < 0.05"), little = noise("uv.x < 0.05 && uv.y < 0.1");
  EXPECT_TRUE(Is(Outcome::Failed, much, "hazard: two conforming devices"));
  EXPECT_TRUE(Is(Outcome::Passed, little, "finding: two conforming devices"));
  ASSERT_EQ(much.hazards[0].devices.size(), 2u);
  EXPECT_NE(much.hazards[0].devices[0](much.hazards[0].x, much.hazards[0].y),
            much.hazards[0].devices[1](much.hazards[0].x, much.hazards[0].y));
  EXPECT_TRUE(Is(Outcome::Passed, noise("uv.x < 0.9", " // glassproof: allow unstable"),
                 "but for the hazards that are allowed"));
}

TEST_F(Instabilities, WideBoundsAloneAreNone) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result =
      Hunted(Around("float x = picture.Sample(s, uv * 3.3).r * 2;"),
             JobFor(R"("samplers": {"s": {"address": "wrap", "anisotropy": 8}})"));
  EXPECT_LT(result.proved, 0.99);
  EXPECT_TRUE(result.hazards.empty()) << Describe(result);
}

}  // namespace
}  // namespace glassproof
