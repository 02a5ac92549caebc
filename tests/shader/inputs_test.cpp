// What the user gives reaches the shader as it was given.
#include <filesystem>
#include <string>
#include <vector>

#include "tests/io/image_samples.h"
#include "tests/io/scratch.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

// Of one pixel, with or without alpha.
std::string PngOf(int bits, const std::vector<int>& channels) {
  std::string row(1, 0);
  for (const int channel : channels) row += BigEndian(channel, bits / 8);
  return MakePng({1, 1, bits, channels.size() == 4 ? 6 : 2}, row);
}

class GivenInputs : public ShaderTest, public Scratch {
 protected:
  Job JobIn(const std::string& json) { return ReadJob(Write("job.json", json)); }
  fs::path Picture(const char* name, int width, int height) {
    return Write(name, EncodePng(Image8(width, height, {9, 99, 199, 255})));
  }
  static Rgba8 FirstPixel(const CheckResult& result) { return result.outputs.back().actual(0, 0); }
};

TEST_F(GivenInputs, ADefineKeepsItsType) {
  const Job job = JobIn(R"({"size": [2, 1], "passes": [{"shader": "a.hlsl",
      "defines": {"A": 5.0, "B": 5, "C": 4e0, "D": true}}]})");
  EXPECT_EQ(FirstPixel(Checked(
                "float4 main() : SV_Target { return float4(1 / A, 1 / B, 1 / C, D); }", job)),
            (Rgba8{51, 0, 64, 255}));
}

TEST_F(GivenInputs, FloatsAreNotClampedOrRounded) {
  const std::string shader =
      "Texture2D t; float4 main() : SV_Target { return t.Load(0) * float4(0.1, -1, 400, 1); }";
  const auto job = [&](const std::string& more) {
    return JobIn(R"({"resources": {"t": {"floats": [2.5, -1, 0.001, 1])" + more +
                 R"(}}, "passes": [{"shader": "a.hlsl"}], "size": [1, 1]})");
  };
  EXPECT_EQ(FirstPixel(Checked(shader, job(""))), (Rgba8{64, 255, 102, 255}));
  EXPECT_TRUE(Is(Outcome::Passed, Checked(shader, job(R"(, "format": "rgba8")")),
                 "which its format, rgba8, cannot hold"));
}

TEST_F(GivenInputs, AMatrixsInitialiserIsAsInTheSource) {
  for (const char* type : {"float2x3", "row_major float2x3", "int2x3"}) {
    const std::string shader =
        std::string(type) +
        " m[2] = {0, 0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6};"
        "float4 main() : SV_Target { return float4(m[1][0], m[1][1].x) / 255; }";
    EXPECT_EQ(FirstPixel(Checked(shader)), (Rgba8{1, 2, 3, 4})) << type;
  }
}

TEST_F(GivenInputs, SixteenBitsStaySixteen) {
  Job job = JobOfSize(1, 1);
  job.resources["t"].image = Write("deep.png", PngOf(16, {0x1234, 0x5678, 0x9abc, 0xdef1}));
  const std::string low_bytes =
      "Texture2D t; float4 main() : SV_Target { return (uint4(t.Load(0) * 65535 + 0.5) & 255) / "
      "255.0; }";
  const Rgba8 wanted{0x34, 0x78, 0xbc, 0xf1};
  EXPECT_EQ(FirstPixel(Checked(low_bytes, job)), wanted);
  EXPECT_EQ(
      FirstPixel(Checked(
          "Texture2D<uint4> t; float4 main() : SV_Target { return (t.Load(0) & 255) / 255.0; }",
          job)),
      wanted);
  job.resources["t"].format = FormatNamed("rgba16");
  EXPECT_EQ(FirstPixel(Checked(low_bytes, job)), wanted);

  job.resources["out"].format = FormatNamed("rgba16");
  const CompiledShader copy = CompileShader(
      compiler(), job.passes[0], "Texture2D t; float4 main() : SV_Target { return t.Load(0); }");
  for (const int red : {0x1234, 0x1238}) {
    const CheckResult result = CheckCandidate(
        job, {copy},
        ReadDeepImage(Write("drawn.png", PngOf(16, {red, 0x5678, 0x9abc, 0xdef1})), 1));
    EXPECT_EQ(result.Passed(), red == 0x1234);
  }
}

TEST_F(GivenInputs, ATableOfColoursIsAStripOrIsRefused) {
  const std::string shader =
      "Texture3D lut; float4 main() : SV_Target { uint3 d; lut.GetDimensions(d.x, d.y, d.z); "
      "return d.xyzz / 255.0; }";
  Job job = JobOfSize(1, 1);
  job.resources["lut"].image = Picture("strip.png", 256, 16);
  EXPECT_EQ(FirstPixel(Checked(shader, job)), (Rgba8{16, 16, 16, 16}));
  job.resources["lut"].image = Picture("square.png", 64, 64);
  EXPECT_THROW(Checked(shader, job), InputError);
}

TEST_F(GivenInputs, TheSizeIsOfTheFirstTextureGivenAndInAJobOfTheLargest) {
  const std::string shader =
      "Texture2D lut, scene; float4 main(float4 p : SV_Position) : SV_Target { return lut.Load(0) "
      "+ scene[p.xy]; }";
  Job job = GenericJob();
  job.size = {};
  job.resources["lut"].image = Picture("lut.png", 4, 1);
  job.resources["scene"].image = Picture("scene.png", 20, 10);
  EXPECT_EQ(Checked(shader, job).outputs[0].result.pixels, 200u);
  job.resources["scene"].rank = 1;
  EXPECT_EQ(Checked(shader, job).outputs[0].result.pixels, 4u);
}

TEST_F(GivenInputs, ASamplersStateInTheSourceIsUsedOrNamed) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result =
      Checked(PixelShader("return picture.Sample(own, uv + 2);",
                          "SamplerState own : register(s3) { Filter = TEXT_1BIT; AddressU = "
                          "Border; BorderColor = float4(1, .2, 0.4f, 0); };"));
  EXPECT_EQ(FirstPixel(result), (Rgba8{255, 51, 102, 0}));
  EXPECT_NE(Describe(result).find("ignored: Filter = TEXT_1BIT."), std::string::npos);
}

TEST_F(GivenInputs, ACandidateWithoutAlphaIsJudgedOnItsColours) {
  const Job job = JobOfSize(1, 1);
  const CompiledShader shader =
      CompileShader(compiler(), job.passes[0],
                    "float4 main() : SV_Target { return float4(9, 99, 199, 0) / 255; }");
  const auto judged = [&](const std::string& png) {
    return CheckCandidate(job, {shader}, ReadDeepImage(Write("drawn.png", png), 1));
  };
  EXPECT_TRUE(Is(Outcome::Passed, judged(PngOf(8, {9, 99, 199})), "alpha is not judged"));
  EXPECT_TRUE(Is(Outcome::Failed, judged(PngOf(8, {9, 99, 190}))));
  EXPECT_TRUE(Is(Outcome::Failed, judged(PngOf(8, {9, 99, 199, 255}))));
}

TEST(SourceText, EntryPointsAreTheFunctionsWithSemantics) {
  std::string found;
  for (const EntryPoint& entry : EntryPointsOf(R"hlsl(
      #line 1 "a{b.hlsl"
      struct Out { float4 color : SV_Target; };
      cbuffer Block : register(b0) { float k; }
      static const float table[2] = {max(1, 2), 2};
      SamplerState s : register(s0) { Filter = ANISOTROPIC; };
      float Helper(float x) { return x > 0 ? 1 : 0; }
      [RootSignature("x(y)")] [NumThreads(8, 8, 1)] void Compute() { if (k) { } }
      Out Structured() { return (Out)0; }
      float4 Plain() : SV_Target { return 0; }
      technique11 T { pass P { SetPixelShader(0); } })hlsl"))
    found += entry.name + (entry.stage == dxbc::Stage::Compute ? "! " : " ");
  EXPECT_EQ(found, "Compute! Structured Plain ");
}

}  // namespace
}  // namespace glassproof
