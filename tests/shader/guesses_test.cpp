// The values that are made up for what nobody gave. No name here hints at a use.
#include <algorithm>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "tests/shader/support.h"

namespace glassproof {
namespace {

class MadeUp : public ShaderTest {
 protected:
  void SetUp() override { NEEDS_MICROSOFTS_COMPILER(); }

  // The numbers of the constant k, in a check at 48x40 that must pass.
  static std::vector<float> ValuesOfK(const std::string& hlsl) {
    const CheckResult result = Checked(hlsl, GenericJob());
    EXPECT_TRUE(Is(Outcome::Passed, result));
    std::vector<float> values;
    for (const MadeUpInput& input : result.made_up) {
      std::istringstream list(input.name == "k" ? input.value : "");
      for (std::string item; std::getline(list, item, ',');) values.push_back(std::stof(item));
    }
    return values;
  }

  using Values = std::vector<float>;
  const Values size_{48, 40}, texel_{1 / 48.0f, 1 / 40.0f};
};

TEST_F(MadeUp, ConstantsAreSeededNotZeroAndUnlikeEachOther) {
  const std::string shader =
      PixelShader("return lerp(k[0], k[1] * k[2], picture.Sample(s, uv));", "float4 k[3];");
  const Values values = ValuesOfK(shader);
  EXPECT_EQ(std::set(values.begin(), values.end()).size(), 12u);
  EXPECT_EQ(std::ranges::count(values, 0), 0);
  EXPECT_EQ(ValuesOfK(shader), values);
}

TEST_F(MadeUp, ATexelsSizeIsOne) {
  for (const char* body :
       {"return picture.Sample(s, uv + k) - picture.Sample(s, uv - 2 * k) / 2;",
        "return picture.Sample(s, position.xy * k);", "return picture.Sample(s, uv + k * radius);",
        "return picture.Sample(s, (floor(uv * other) + 0.5) * k);"})
    EXPECT_EQ(ValuesOfK(PixelShader(body, "float2 k, other; float radius;")), texel_) << body;
  EXPECT_EQ(ValuesOfK(ComputeShader("target[id.xy] = picture.SampleLevel(s, (id.xy + 0.5) * k, 0);",
                                    "float2 k; SamplerState s;")),
            texel_);
}

TEST_F(MadeUp, ASizeIsTheTargets) {
  for (const char* body : {"return picture.Sample(s, position.xy / k);",
                           "return picture.Sample(s, uv + 1 / k);", "return picture[uv * k];"})
    EXPECT_EQ(ValuesOfK(PixelShader(body, "float2 k;")), size_) << body;
}

TEST_F(MadeUp, ABoundOnTheThreadCoversTheTarget) {
  EXPECT_EQ(ValuesOfK(ComputeShader("if (any(id.xy >= k)) return; target[id.xy] = picture[id.xy];",
                                    "uint2 k;")),
            size_);
  EXPECT_EQ(ValuesOfK("RWStructuredBuffer<float> target; uint k; [numthreads(64, 1, 1)] "
                      "void main(uint i : SV_DispatchThreadID) { if (i < k) target[i] = i; }"),
            Values{48 * 40});
  EXPECT_EQ(ValuesOfK(ComputeShader("target[id.y * k + id.x] = id.x;", "uint k;",
                                    "RWStructuredBuffer<float>")),
            Values{48});
}

TEST_F(MadeUp, ACountIsSmallAndAnIndexIsInRange) {
  const Values count =
      ValuesOfK(PixelShader("float4 sum = 0; for (int i = 0; i < k; ++i) sum += "
                            "picture[position.xy + i]; return sum / k;",
                            "int k;"));
  EXPECT_TRUE(count.at(0) >= 2 && count[0] <= 8) << count[0];
  EXPECT_EQ(
      ValuesOfK(PixelShader("float4 both[2] = {uv.xyxy, uv.yxyx}; return both[k];", "uint k;")),
      Values{1});
  const CheckResult table = Checked(
      PixelShader("float sum = 0; for (uint i = 0; i < k; ++i) sum += table[i] * uv.x; return sum;",
                  "uint k; static const float table[3] = {0.2, 0.3, 0.4};"),
      GenericJob());
  EXPECT_TRUE(table.Passed() && table.hazards.empty()) << Describe(table);
}

TEST_F(MadeUp, AnIntegerInputTakesEachCaseOfItsSwitch) {
  const CheckResult result = Checked(R"(
      float4 main(float4 p : SV_Position, float2 uv : TEXCOORD0, nointerpolation uint k : KIND)
          : SV_Target {
        switch (k) {
          case 7: return uv.xyxy;
          case 12: return uv.yxyx * 0.5;
          default: return 0;
        }
      })",
                                     GenericJob());
  EXPECT_TRUE(Is(Outcome::Passed, result));
  EXPECT_EQ(result.Coverage(), 1);
}

TEST_F(MadeUp, AMatrixIsATransformThatKeepsThePictureInView) {
  const Values m = ValuesOfK(PixelShader(
      "float4 p = mul(k, float4(uv, 0, 1)); return picture.SampleLevel(s, p.xy / p.w, 0);",
      "float4x4 k;"));
  ASSERT_EQ(m.size(), 16u);
  const Eigen::Matrix4f matrix = Eigen::Map<const Eigen::Matrix4f>(m.data());
  EXPECT_LT((matrix - Eigen::Matrix4f::Identity()).cwiseAbs().maxCoeff(), 0.3f);
  EXPECT_GT((matrix - matrix.transpose()).cwiseAbs().maxCoeff(), 0.1f);
}

TEST_F(MadeUp, BitsAreOfTheTypeThatTheShaderReads) {
  const Values bits =
      ValuesOfK(PixelShader("return picture.Sample(s, uv) * asfloat(k);", "uint k;"));
  EXPECT_NEAR(dxbc::AsFloat(static_cast<Word>(bits.at(0))), 0.6, 0.3);
  const std::string indexed =
      PixelShader("return colors[items[(uint)position.x].index] * items[(uint)position.y].gain;",
                  "struct Item { float gain; uint index; }; StructuredBuffer<Item> items; "
                  "Buffer<float4> colors;");
  EXPECT_TRUE(Is(Outcome::Passed, Checked(indexed, GenericJob()), "whose integers are"));
}

TEST_F(MadeUp, SetsRunEachSideOfEachBranch) {
  const CheckResult result = Checked(PixelShader(R"(
    float4 c = picture.Sample(s, uv);
    [branch] if (invert) { c = 1 - c; [branch] if (flags & 8) c *= c; }
    [branch] if (level > 50) c = c.gbra;
    [forcecase] switch (mode) { case 3: return sqrt(c); case 17: return c * uv.x; default: return c * uv.y; })",
                                                 "bool invert; uint flags; float level; int mode;"),
                                     GenericJob());
  EXPECT_TRUE(Is(Outcome::Passed, result, "is also judged"));
  EXPECT_EQ(result.Coverage(), 1) << Describe(result);
}

TEST_F(MadeUp, AHazardOfSomeValueIsAFindingThatNamesIt) {
  const auto finding = [](const std::string& hlsl, const char* when) {
    CheckResult result = Checked(hlsl, GenericJob());
    EXPECT_TRUE(Is(Outcome::Passed, result));
    ASSERT_FALSE(result.hazards.empty()) << Describe(result);
    EXPECT_EQ(result.hazards[0].reach, FoundHazard::Reach::MadeUp);
    EXPECT_TRUE(result.hazards[0].when.starts_with(when)) << result.hazards[0].when;
    EXPECT_EQ(result.hazards[0].when.find(" and "), result.hazards[0].when.find(" and 1"))
        << result.hazards[0].when;
    result.strict = true;
    EXPECT_TRUE(Is(Outcome::Failed, result));
  };
  finding(PixelShader("return a * b * uv.x * sqrt(1 - k);", "float a, k, b;"), "k = ");
  finding(PixelShader("[branch] if (k == 5) return sqrt(-1 - uv.x); return uv.x * a;",
                      "int k; float a;"),
          "k = 5");
  finding(PixelShader("return pow(saturate(2 * uv.x - 1), k);", "float k;"), "k = 0");
  finding(PixelShader("return normalize(picture[position.xy].rgb).xyzx;"),
          "picture has values at or near 0");
}

TEST_F(MadeUp, AHazardOfEverySetFails) {
  EXPECT_TRUE(Is(Outcome::Failed,
                 Checked(PixelShader("return k * sqrt(uv.x - 0.3);", "float k;"), GenericJob())));
  // Nor does a loop that never turns clear it.
  const std::string loop =
      "float sum = 0; for (uint i = 0; i < k; ++i) sum += sqrt(uv.x - 0.3 - i) / 8; return sum;";
  EXPECT_TRUE(Is(Outcome::Failed, Checked(PixelShader(loop, "uint k;"), GenericJob())));
  // A trial is too small to show this one.
  EXPECT_TRUE(Is(Outcome::Failed,
                 Checked(PixelShader("return k * uv.y * sqrt(99 - position.x);", "float k;"),
                         GenericJob(100, 8))));
}

TEST_F(MadeUp, NoValueIsChosenToHideWhatCannotBeProved) {
  const std::string grain = PixelShader(
      "return picture.Sample(s, uv) * 0.8 + k * frac(sin(position.x * position.y) * 43758.5);",
      "float k;");
  EXPECT_TRUE(Is(Outcome::Inconclusive, Checked(grain, GenericJob()), "--set k=V"));
}

TEST_F(MadeUp, PicturesHaveMipsAndForAFloatTargetValuesAboveOne) {
  const auto first_pixel = [](const std::string& body, const char* format) {
    return Checked(PixelShader(body), GenericJob(64, 32, format)).outputs.back().actual(0, 0)[0];
  };
  EXPECT_EQ(
      first_pixel("uint w, h, mips; picture.GetDimensions(0, w, h, mips); return mips / 255.0;",
                  nullptr),
      7);
  const std::string white = "return picture[uint2(44, 5)].r / 255;";
  EXPECT_EQ(first_pixel(white, "rgba16f"), 8);
  EXPECT_EQ(first_pixel(white, "rgba8"), 1);
}

TEST_F(MadeUp, ACoordinateThatIsSampledAtIsANeighbours) {
  const CheckResult result = Checked(
      "Texture2D picture; SamplerState s; float4 main(float2 uv : TEXCOORD0, float4 beside : "
      "TEXCOORD1) : SV_Target {"
      "return 0.5 + picture.Sample(s, uv) - picture.Sample(s, beside.xy) / 2 - picture.Sample(s, "
      "beside.zw) / 4; }",
      GenericJob(64, 32));
  EXPECT_TRUE(Is(Outcome::Passed, result,
                 "TEXCOORD1 is not given, so it is (-0.0312 + u, v, u, -0.0312 + v)"));
}

TEST_F(MadeUp, AUavThatHoldsAFlagMayStartCleared) {
  const std::string shader =
      ComputeShader("if (done[0] + done[1] != 0) return; target[id.xy] = picture[id.xy];",
                    "RWStructuredBuffer<uint> done;");
  EXPECT_TRUE(Is(Outcome::Passed, Checked(shader, GenericJob()), "it has zeros"));
}

TEST_F(MadeUp, NoTwoTexturesOrPixelInputsAreAlike) {
  for (const std::string& shader :
       {PixelShader("return abs(picture.Sample(s, uv) - other.Sample(s, uv));", "Texture2D other;"),
        std::string("float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1, float4 c : TEXCOORD2, "
                    "float4 d : COLOR) : "
                    "SV_Target { return 999 * abs((a - b) * (b - c) * (c - d)); }")}) {
    EXPECT_TRUE(Is(Outcome::Passed, Checked(shader, GenericJob())));
    EXPECT_NE(Checked(shader, GenericJob()).outputs[0].actual(9, 9), Rgba8{});
  }
}

}  // namespace
}  // namespace glassproof
