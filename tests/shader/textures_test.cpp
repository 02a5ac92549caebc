// Cubes, samplers' states, comparisons and made-up pictures.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <map>
#include <random>
#include <string>
#include <utility>

#include "reference/pipeline/execute.h"
#include "reference/texture/cube.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

using Textures = ShaderTest;

// All of the sphere, over the picture.
const std::string kEveryWay =
    "float2 a = uv * float2(6.4, 3.1); "
    "float3 way = float3(cos(a.x) * sin(a.y), cos(a.y), sin(a.x) * sin(a.y)) * 3; ";
// A floor that runs off to the horizon, turned a little.
const std::string kFloor =
    "float2 at = float2(uv.x - 0.5, 0.4) / (uv.y + 0.15); at = at * 0.3 + at.yx * float2(0.1, "
    "-0.1); ";

// Of a cube's faces with hard edges and seams, which a smooth picture would hide.
void GiveRoughFaces(JobResource& cube, int side, int faces, int channels) {
  cube.size = {side, side, faces};
  for (Word noise = 7; std::ssize(cube.words) < side * side * faces * channels;) {
    const auto face = static_cast<Word>(cube.words.size() / (side * side * channels));
    noise = noise * 1664525 + 1013904223;
    cube.words.push_back(dxbc::AsWord(0.14f * static_cast<float>(face * 5 % 6) +
                                      static_cast<float>(noise >> 24) / 900));
  }
}

TEST(Cubes, ATexelBeyondAnEdgeIsTheNearestOnTheNextFace) {
  for (const int side : {1, 2, 5, 16}) {
    for (int face = 0; face < 6; ++face) {
      for (int i = 0; i < side; ++i) {
        for (const auto& [x, y] : {std::pair{-1, i}, {side, i}, {i, -1}, {i, side}}) {
          const auto [column, row, other] = reference::TexelBeyond(face, x, y, side);
          const auto centre = [side](int of, int u, int v) {
            const auto [a, b, c] = reference::DirectionAt(of, (u + 0.5) / side, (v + 0.5) / side);
            return Eigen::Vector3d(a, b, c);
          };
          const auto edge = centre(face, std::clamp(x, 0, side - 1), std::clamp(y, 0, side - 1));
          EXPECT_NEAR((centre(other, column, row) - edge).norm(), std::sqrt(2.0) / side, 1e-9);
        }
      }
    }
  }
}

TEST_F(Textures, CubesAreSeamless) {
  NEEDS_MICROSOFTS_COMPILER();
  for (const auto& [call, width] :
       {std::pair{"Sample(s, way)", 4},
        {"SampleBias(s, way, 1.3)", 12},
        {"SampleLevel(s, way, uv.y * 3.5)", 4},
        {"SampleLevel(s, float3(round(way.xy / 2), uv.x > 0.5 ? 1 : -1), 0)", 30},
        {"SampleGrad(s, way, float3(0.9, 0, 0.2), float3(0, 0.5, 0.7))", 20},
        {"GatherGreen(s, way)", 1},
        {"CalculateLevelOfDetail(s, way * float3(1, 7, 1)) / 4", 30}}) {
    for (const bool linear : {true, false}) {
      Job job = JobOfSize(64, 48);
      GiveRoughFaces(job.resources["sky"], 8, 6, 4);
      job.resources["sky"].format = FormatNamed(linear ? "rgba8" : "rgba16f");
      job.resources["sky"].mips = true;
      job.passes[0].samplers["s"].linear = job.passes[0].samplers["s"].linear_min = linear;
      EXPECT_TRUE(Proved(
          Checked(PixelShader(kEveryWay + "return sky." + call + ";", "TextureCube sky;"), job),
          0.01, linear ? width : 3 * width))
          << call << linear;
    }
  }
}

TEST_F(Textures, CubeArraysAreChosenAmongAndMeasured) {
  NEEDS_MICROSOFTS_COMPILER();
  Job job = JobOfSize(64, 48);
  job.resources["skies"] = {.size = {{16, 16, 18}}, .mips = true};
  EXPECT_TRUE(Proved(Checked(PixelShader(kEveryWay + R"(
    uint width, height, cubes, mips;
    skies.GetDimensions(1, width, height, cubes, mips);
    return float4(skies.Sample(s, float4(way, uv.x * 5 - 1)).rgb, (width + 10 * cubes + 20 * mips) / 255.0);)",
                                         "TextureCubeArray skies;"),
                             job),
                     0, 3));
}

TEST_F(Textures, EachDepthFormatAndEachShapeIsCompared) {
  NEEDS_MICROSOFTS_COMPILER();
  for (const auto& [type, place] : {std::pair{"Texture2D", "uv * 1.3 - 0.15"},
                                    {"Texture2DArray", "float3(uv * 0.9, uv.x * 6)"},
                                    {"TextureCube", "way"},
                                    {"TextureCubeArray", "float4(way, uv.x)"}}) {
    Job job = JobOfSize(48, 40);
    const CompiledShader shader = CompileShader(
        compiler(), job.passes[0],
        PixelShader(kEveryWay +
                        "float z = uv.y * 1.4 - 0.2; return float4(depths.SampleCmpLevelZero(c, " +
                        place + ", z), depths.SampleCmp(c, " + place +
                        ", z), depths.GatherCmp(c, " + place + ", z).xz);",
                    std::string(type) + "<float> depths; SamplerComparisonState c;"));
    GiveRoughFaces(job.resources["depths"], 8,
                   std::string(type) == "Texture2D"          ? 1
                   : std::string(type) == "TextureCubeArray" ? 12
                                                             : 6,
                   1);
    const dxbc::AddressMode border = dxbc::AddressMode::Border;
    job.passes[0].samplers["c"] = {.address = {border, border, border}, .border = {1, 1, 1, 1}};
    for (int i = 0; const char* format : {"d16", "d24s8", "d32f", "d32fs8", "r32f", "r16"}) {
      if (i > 1 && std::string(type) != "Texture2D") break;
      job.resources["depths"].format = FormatNamed(format);
      job.passes[0].samplers["c"].comparison =
          i++ % 2 ? dxbc::Comparison::Greater : dxbc::Comparison::LessEqual;
      EXPECT_TRUE(Proved(Checked(shader, job), 0.04)) << type << ", " << format;
    }
  }
}

TEST_F(Textures, ASamplerBiasesAndClampsItsLevelAndChoosesItsFilterByIt) {
  NEEDS_MICROSOFTS_COMPILER();
  for (const char* call : {"Sample(s, at)", "SampleLevel(s, uv * 0.3, uv.x * 4 - 1)"}) {
    Job job = JobOfSize(64, 48);
    const CompiledShader shader = CompileShader(
        compiler(), job.passes[0], PixelShader(kFloor + "return picture." + call + ";"));
    for (int i = 0; const dxbc::Sampler& sampler :
                    {dxbc::Sampler{.lod_bias = 1.3f},
                     {.lod_bias = -0.7f},
                     {.min_lod = 1.6f},
                     {.max_lod = 0.4f},
                     {.min_lod = 2, .max_lod = 1},
                     {.linear = false},
                     {.linear_min = false},
                     {.linear_mips = false, .linear_min = false, .max_lod = 0}}) {
      for (const bool mips : {true, false}) {
        job.resources["picture"].mips = mips;
        job.passes[0].samplers["s"] = sampler;
        EXPECT_TRUE(Proved(Checked(shader, job), 0.02, 6))
            << call << ", sampler " << i << ", " << mips;
      }
      ++i;
    }
  }
}

TEST_F(Textures, AnAnisotropicSampleStaysInItsFootprint) {
  NEEDS_MICROSOFTS_COMPILER();
  for (const auto& [call, width] : {std::pair{"picture.Sample(s, at)", 20},
                                    {"picture.SampleLevel(s, at, 1.5)", 3},
                                    {"picture.CalculateLevelOfDetail(s, at) / 8", 40},
                                    {"sky.Sample(s, float3(at.x, 0.3, at.y))", 10}}) {
    for (const int anisotropy : {2, 16}) {
      Job job = JobOfSize(96, 64);
      const std::string name = call[0] == 's' ? "sky" : "picture";
      job.resources[name] = {.size = {{128, 128, call[0] == 's' ? 6 : 1}}, .mips = true};
      job.passes[0].samplers["s"] = {.address = {}, .anisotropy = anisotropy};
      EXPECT_TRUE(
          Proved(Checked(PixelShader(kFloor + "return " + call + ";", "TextureCube sky;"), job),
                 0.1, width))
          << call << anisotropy;
    }
  }
}

TEST_F(Textures, RandomSamplersRaiseNoFalseAlarm) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto [first, count] = Seeds(8);
  for (unsigned seed = first; seed < first + count; ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
    const auto about = [&](float size) {
      return size * static_cast<float>(below(2001) - 1000) / 1000;
    };
    const bool cube = below(3) == 0;
    Job job = GenericJob(48, 40, "rgba32f");
    const int width = 1 + below(100);
    JobResource& texture = job.resources["texture_"];
    texture = {.size = {{width, cube ? width : 1 + below(100), cube ? 6 : 1}},
               .mips = below(4) > 0};
    if (cube) GiveRoughFaces(texture, 1 + below(16), 6, 4);
    constexpr const char* kNames[] = {"rgba8",   "rgba8-srgb", "rgba16f",
                                      "rgb10a2", "rgba8s",     "rgba32f"};
    texture.format = FormatNamed(kNames[below(6)]);
    dxbc::Sampler& sampler = job.passes[0].samplers["s"];
    sampler = {.linear = below(4) > 0,
               .linear_mips = below(4) > 0,
               .border = {1, 0, 1, 0.5f},
               .linear_min = below(4) > 0,
               .anisotropy = below(2) ? 1 : 2 << below(4)};
    for (dxbc::AddressMode& mode : sampler.address) mode = static_cast<dxbc::AddressMode>(below(5));
    if (below(3) == 0)
      sampler.lod_bias = about(2), sampler.min_lod = about(2), sampler.max_lod = 3 + about(2);
    for (int i = 0; i < 9; ++i) job.passes[0].constants["turn"].push_back(about(2));
    // lavapipe misplaces the anisotropic samples of given gradients.
    const bool graded = below(4) == 0 && sampler.anisotropy == 1;
    const std::string call = graded ? "SampleGrad(s, at, ddy(at), ddx(at) * 2)" : "Sample(s, at)";
    const CheckResult result = Checked(
        PixelShader(
            std::string("float3 way = mul(turn, float3(uv - 0.5, 0.3)) / (uv.y + 0.4); ") +
                (cube ? "float3 at = way;" : "float2 at = way.xy;") + "return texture_." + call +
                ";",
            std::string("float3x3 turn; ") + (cube ? "TextureCube" : "Texture2D") + " texture_;"),
        job);
    EXPECT_TRUE(Proved(result, 1, HUGE_VAL))
        << "seed " << seed << ": " << call << (cube ? " of a cube of " : " of ")
        << texture.format->name << ", mips " << texture.mips << ", anisotropy "
        << sampler.anisotropy << ", linear " << sampler.linear << sampler.linear_min
        << sampler.linear_mips << ", bias " << sampler.lod_bias
        << fmt::format(", size {}, modes {} {}, turn {}", fmt::join(*texture.size, "x"),
                       static_cast<int>(sampler.address[0]), static_cast<int>(sampler.address[1]),
                       fmt::join(job.passes[0].constants["turn"], " "));
  }
}

TEST_F(Textures, APixelsSamplesAreLoadedCountedAndPlaced) {
  NEEDS_MICROSOFTS_COMPILER();
  dxbc::Resource many{.dimension = dxbc::Dimension::Texture2DMS,
                      .format = FormatNamed("r32u"),
                      .size = {12, 2, 1},
                      .samples = 4};
  for (Word sample = 0; sample < 24; ++sample) many.words.push_back(100 + sample);
  const dxbc::Resource target{.format = FormatNamed("rgba32i"), .size = {5, 1, 1}};
  const CompiledShader shader = CompileShader(compiler(), JobOfSize(5, 1).passes[0], R"(
    Texture2DMS<uint> many;
    int4 main(float4 at : SV_Position) : SV_Target {
      uint i = at.x, width, height, samples;
      many.GetDimensions(width, height, samples);
      return int4(many.Load(int2(i, 0), i & 3, int2(-1, 1)), 100 * width + 10 * height + samples,
                  many.GetSamplePosition(i) * 16);
    })");
  const dxbc::Outcome outputs = dxbc::Execute(
      shader.program,
      {.resources = {{0, &many}}, .targets = {{0, &target}}, .viewport = target.Bounds()});
  const int expected[] = {0,  324, -2,  -6,  113, 324, 6, -2,  118, 324,
                          -6, 2,   123, 324, 2,   6,   0, 324, 0,   0};
  for (std::size_t word = 0; word < std::size(expected); ++word) {
    const dxbc::Value& value = outputs.targets.at(0).values[word];
    EXPECT_TRUE(value.IsExact() && value.nominal == static_cast<Word>(expected[word])) << word;
  }
}

TEST_F(Textures, AMadeUpPictureIsOfTheKindThatTheShaderTakesItFor) {
  NEEDS_MICROSOFTS_COMPILER();
  using Kind = TestData::Kind;
  for (const auto& [body, kind] :
       {std::pair{"return normalize(t.xyz * 2 - 1).xyzz;", Kind::Normals},
        {"return normalize(mul(t.xyz - 0.5, (float3x3)m)).xyzz;", Kind::Normals},
        {"float2 n = t.wy * 2 - 1; return sqrt(saturate(1 - dot(n, n)));", Kind::Normals},
        {"return k.x / (t.x - k.y);", Kind::Depth},
        {"float4 p = mul(float4(uv, t.x, 1), m); return p / p.w;", Kind::Depth},
        {"return t.x < position.z / position.w - k.x;", Kind::Depth},
        {"return picture.SampleCmp(c, uv, 0.5);", Kind::Depth},
        {"return t / (t + k);", Kind::Color},
        {"return t * 2 - 1;", Kind::Color},
        {"return length(t.xyz) * (t.x > k.x);", Kind::Color}}) {
    const CompiledShader shader =
        CompileShader(compiler(), JobOfSize(8, 8).passes[0],
                      PixelShader(std::string("float4 t = picture.Sample(s, uv);") + body,
                                  "float4x4 m; float4 k; SamplerComparisonState c;"));
    EXPECT_EQ(std::map(shader.uses.pictures)[0], kind) << body;
  }
}

TEST(MadeUpPictures, NormalsHaveUnitLengthAndACubeHasNoSeam) {
  dxbc::Resource normals{.size = {64, 64, 1}};
  FillWithTestData(normals, {.kind = TestData::Kind::Normals});
  for (std::size_t texel = 0; texel < normals.Elements(); ++texel) {
    const Eigen::Array3f normal = normals.format.Decode(normals.BytesOf(texel)).head<3>() * 2 - 1;
    ASSERT_TRUE(std::abs(normal.matrix().norm() - 1) < 0.01 && normal[2] > 0.6) << normal;
  }
  dxbc::Resource cube{.dimension = dxbc::Dimension::TextureCube, .size = {64, 64, 6}};
  FillWithTestData(cube, {.range = TestData::Range::Full});
  const auto at = [&](int x, int y, int face) {
    return cube.format.Decode(cube.BytesOf(cube.ElementAt(x, 64 * face + y)));
  };
  for (int row = 0; row < 6 * 64; ++row) {
    const auto [x, y, face] = reference::TexelBeyond(row / 64, 64, row % 64, 64);
    ASSERT_LT((at(x, y, face) - at(63, row % 64, row / 64)).abs().maxCoeff(), 0.08);
  }
}

}  // namespace
}  // namespace glassproof
