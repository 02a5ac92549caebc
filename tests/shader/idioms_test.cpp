// Common idioms on which plain intervals come out wide, as a compiler gives them and on a device.
#include <string>

#include "tests/shader/support.h"

namespace glassproof {
namespace {

class Idioms : public ShaderTest {
 protected:
  static testing::AssertionResult Passes(const std::string& hlsl, const char* format = "rgba8") {
    const CheckResult result = Checked(hlsl, JobOfSize(32, 24, format));
    if (!result.hazards.empty()) return testing::AssertionFailure() << Describe(result);
    return Is(Outcome::Passed, result);
  }
};

TEST_F(Idioms, ARayMarcherIsProved) {
  const std::string scene = R"(
      float Distance(float3 at) {
        float2 ring = float2(length(at.xy) - 0.6, at.z - 2);
        return min(length(ring) - 0.3, 3 - at.z - 0.3 * at.y);
      })";
  const std::string body = R"(
      float3 ray = normalize(float3(uv - 0.5, 0.9));
      float far = 0;
      [loop] for (int i = 0; i < 64; ++i) {
        float gap = Distance(ray * far);
        if (gap < 0.002) break;
        far += gap;
      }
      float3 at = ray * far;
      float3 slope = float3(Distance(at + float3(0.002, 0, 0)), Distance(at + float3(0, 0.002, 0)),
                            Distance(at + float3(0, 0, 0.002))) - Distance(at);
      return float4(0.5 + 0.5 * normalize(slope), 1);)";
  EXPECT_TRUE(Passes(PixelShader(body, scene)));
  EXPECT_TRUE(Passes(PixelShader(body, scene), "rgba32f"));
}

TEST_F(Idioms, PackedNumbersGoThroughGroupMemory) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto through = [](const std::string& pack, const std::string& unpack) {
    return ComputeShader(
        "float3 c = picture.SampleLevel(s, (id.xy + 0.8) / 32, 0).rgb;"
        "words[index] = " +
            pack +
            "; GroupMemoryBarrierWithGroupSync();"
            "uint w = words[index ^ 9]; target[id.xy] = float4(" +
            unpack + ", 1);",
        "SamplerState s; groupshared uint words[64];");
  };
  EXPECT_TRUE(Passes(through("f32tof16(c.r - 0.5) | f32tof16(c.g) << 16",
                             "f16tof32(w) + 0.5, f16tof32(w >> 16), 0")));
  EXPECT_TRUE(Passes(through("uint(c.r * 255) | uint(c.g * 255) << 8 | uint(c.b * 255) << 16",
                             "(uint3(w, w >> 8, w >> 16) & 255) / 255.0")));
  EXPECT_TRUE(
      Passes(through("uint(c.r * 1023) + uint(c.g * 1023) * 1024 + (uint(c.b * 1023) << 20)",
                     "(uint3(w, w >> 10, w >> 20) & 1023) / 1023.0")));
}

TEST_F(Idioms, AGuardTakesAwayAWarning) {
  // A sine of nearly zero may have either sign.
  const std::string start = "float x = sin(3.14159 * floor(position.x)); ";
  const std::string color = "float4(uv + sqrt(x) / 4, 0, 1)";
  EXPECT_TRUE(Passes(PixelShader(start + "return x > 0 ? " + color + " : float4(uv, 0, 1);")));
  EXPECT_TRUE(Passes(
      PixelShader(start + "[branch] if (x < 0) return float4(uv, 0, 1); return " + color + ";")));
  EXPECT_FALSE(Passes(PixelShader(start + "return x > -1e-4 ? " + color + " : float4(uv, 0, 1);")));
}

TEST_F(Idioms, AFilterByHandIsProvedOnItsTexels) {
  EXPECT_TRUE(Passes(PixelShader(R"(
      float2 at = uv * float2(32, 24) - 0.5, share = frac(at);
      int3 first = int3(floor(at), 0);
      return lerp(lerp(picture.Load(first), picture.Load(first, int2(1, 0)), share.x),
                  lerp(picture.Load(first, int2(0, 1)), picture.Load(first, 1), share.x), share.y);)")));
}

}  // namespace
}  // namespace glassproof
