// Whole draws: what each stage must give, and that a device which strays is caught.
#include "tests/shader/draws.h"

#include <algorithm>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

using Draws = DrawTest;

const std::string kLit = R"(
  cbuffer Object { float4x4 world, viewProjection; float3 toLight, eye; float shine; };
  struct V { float4 at : SV_Position; float3 world : TEXCOORD0; float3 normal : TEXCOORD1; };
  V VS(float3 at : POSITION, float3 normal : NORMAL) {
    V v;
    v.world = mul(float4(at, 1), world).xyz;
    v.at = mul(float4(v.world, 1), viewProjection);
    v.normal = mul(normal, (float3x3)world);
    return v;
  }
  float4 PS(V v) : SV_Target {
    float3 n = normalize(v.normal), h = normalize(normalize(eye - v.world) + toLight);
    return 0.5 * saturate(dot(n, toLight)) + 0.4 * pow(saturate(dot(n, h)), shine);
  })";

const std::string kPassedOn = R"(
  struct V { float4 at : SV_Position; float4 color : COLOR; };
  V VS(float4 at : POSITION, float4 color : COLOR) { V v; v.at = at; v.color = color; return v; }
  float4 PS(V v) : SV_Target { return v.color; })";

std::string With(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string OnePass(const std::string& keys) {
  return R"("size": [64, 48], "passes": [{"shader": "s.hlsl", )" + keys + "}]";
}

// Vertices of kPassedOn, each a position and a colour, on 16 x 16 pixels.
std::string Triangles(const std::string& numbers, const std::string& keys = "") {
  return R"("size": [16, 16], "resources": {"v": {"floats": [)" + numbers + R"(]}},
    "passes": [{"shader": "s.hlsl", "entry": "PS", "vertex": "VS", "target": "out", "layout": [
      {"semantic": "POSITION", "buffer": "v", "format": "rgba32f"}, {"semantic": "COLOR", "buffer": "v", "format": "rgba32f"}])" +
         keys + "}]";
}

const std::string kCrossing =
    "-2,-2,1,2, 1,0,0,0.5,  -0.9,0.9,0.2,1, 0,1,0,0.7,  3,0,2.4,3, 0,0,1,0.9,"
    "0.9,0.9,0.1,1, 1,1,0,0.3,  -0.8,0.1,0.9,1, 0,1,1,0.6,  0.7,-0.9,0.3,1, 1,0,1,0.8";

std::string MadeUp(const CheckResult& result, const std::string& name) {
  const auto found = std::ranges::find(result.made_up, name, &MadeUpInput::name);
  return found == result.made_up.end() ? "(not made up)" : found->note;
}

TEST_F(Draws, AMaterialNeedsNothingButItsEntryPoint) {
  const CheckResult result = Drawn(OnePass(R"("entry": "PS")"), kLit);
  EXPECT_TRUE(Is(Outcome::Passed, result, "Coverage: 100%"));
  EXPECT_TRUE(Contains(MadeUp(result, "mesh"), "sphere"));
  EXPECT_TRUE(Contains(MadeUp(result, "TEXCOORD0"), "a position"));
  EXPECT_TRUE(Contains(MadeUp(result, "TEXCOORD1"), "normal"));
}

TEST_F(Draws, AnInputOfAnyNameOrTypeIsMadeUpOrGiven) {
  const std::string hlsl =
      R"(float4 main(float2 uv : TEX, nointerpolation uint kind : KIND, float3 tint : Tint) : SV_Target {
    return float4(uv * kind / 8, tint.b, 1); })";
  EXPECT_TRUE(Is(Outcome::Passed, Drawn(OnePass(R"("entry": "main")"), hlsl)));
  const CheckResult given = Drawn(OnePass(R"("inputs": {"kind": 8, "tint0": [0, 0, 0.2]})"), hlsl);
  EXPECT_EQ(given.outputs.back().actual(63, 0), (Rgba8{253, 3, 51, 255}));
  EXPECT_TRUE(
      Contains(ErrorOf(OnePass(R"("inputs": {"NORMAL": 1})"), hlsl), "It has: TEX0, KIND0, TINT0"));
  EXPECT_TRUE(Contains(ErrorOf(OnePass(R"("inputs": {"TINT": 1})"), hlsl), "has 3 numbers"));
}

TEST_F(Draws, MatricesThatNobodyGaveSeeTheMeshInEitherConvention) {
  const std::string by_columns =
      With(With(kLit, "mul(float4(at, 1), world)", "mul(world, float4(at * 300 + 900, 1))"),
           "mul(float4(v.world, 1), viewProjection)", "mul(viewProjection, float4(v.world, 1))");
  for (const std::string& hlsl :
       {kLit, by_columns, With(kLit, "float4x4 world", "row_major float4x4 world")}) {
    for (const std::string mesh : {"sphere", "cube", "quad"}) {
      const CheckResult result = Drawn(
          OnePass(R"("entry": "PS", "vertex": "VS", "depth": "z", "mesh": ")" + mesh + '"'), hlsl);
      EXPECT_NE(result.Verdict(), Outcome::Failed) << Describe(result);
      EXPECT_GT(result.outputs.back().written, 64u * 48 / 6) << mesh << hlsl;
      EXPECT_TRUE(Contains(MadeUp(result, "viewProjection"), "camera"));
    }
  }
}

TEST_F(Draws, AVertexShaderIsJudgedAloneWithItsHazards) {
  EXPECT_TRUE(Is(Outcome::Passed, Drawn(OnePass(R"("entry": "VS")"), kLit), "SV_POSITION0"));
  const std::string bad = With(kLit, "float4(at, 1)", "float4(at * sqrt(normal.x), 1)");
  EXPECT_TRUE(Is(Outcome::Failed, Drawn(OnePass(R"("entry": "VS")"), bad), "sqrt-of-negative"));
  EXPECT_TRUE(Is(Outcome::Failed, Drawn(OnePass(R"("entry": "PS", "vertex": "VS")"), bad),
                 "sqrt-of-negative"));
}

TEST_F(Draws, StagesThatDoNotLinkAreRefused) {
  const std::string other =
      "float4 Other(float4 at : SV_Position, float3 n : TEXCOORD1) : SV_Target { return n.x; }";
  const std::string job = OnePass(R"("entry": "Other", "vertex": "VS")");
  EXPECT_TRUE(Contains(ErrorOf(job, kLit + other), "in the same order"));
  EXPECT_TRUE(Contains(ErrorOf(job, kLit + With(other, "TEXCOORD1", "NORMAL")),
                       "which its vertex shader does not write"));
}

// A square from the centre of pixel 2 to that of pixel 10, whose edges and diagonal all cross
// centres.
TEST_F(Draws, TheFillRuleGivesEachPixelToOneTriangle) {
  const CheckResult result =
      Drawn(Triangles("-0.6875,0.6875,0,1, 0.2,0,0,1,  0.3125,0.6875,0,1, 0.2,0,0,1,  "
                      "-0.6875,-0.3125,0,1, 0.2,0,0,1,  0.3125,-0.3125,0,1, 0.2,0,0,1",
                      R"(, "topology": "triangle-strip", "blend": {"color": ["one", "one"]})"),
            kPassedOn);
  ASSERT_TRUE(Proved(result, 0, 0.5));
  const CheckedOutput& output = result.outputs.back();
  EXPECT_EQ(output.proved, 1);
  Region::OfSize(16, 16).ForEach([&](int x, int y) {
    EXPECT_EQ(output.expected(x, y)[0], (Region{2, 2, 10, 10}.Contains(x, y)) ? 51 : 0);
  });
}

TEST_F(Draws, ADeviceThatStraysInAnyStageFails) {
  using Fault = std::function<void(dxbc::PipelineState&)>;
  const std::string job = Triangles(
      kCrossing,
      R"(, "depth": "z", "stencil": {"pass": "increment"}, "blend": {"color": ["src-alpha", "inv-src-alpha"]})");
  const std::vector<Fault> faults{
      [](auto& state) {
        state.viewport = {0.03f, 0, 16, 16};
      },
      [](auto& state) { state.viewport = {0, 0, 16, 16, 0, 0.999f}; },
      [](auto& state) {
        state.scissor = {0, 0, 14, 16};
      },
      [](auto& state) { state.raster.cull = dxbc::Cull::Back; },
      [](auto& state) { state.raster.slope_bias = 0.1f; },
      [](auto& state) { state.depth_test = dxbc::Comparison::Always; },
      [](auto& state) { state.stencil->back.pass = dxbc::StencilOp::Keep; },
      [](auto& state) { state.blends[0].alpha.target = dxbc::BlendFactor::One; },
      [](auto& state) { state.blends[0].write_mask = 7; },
  };
  EXPECT_TRUE(Is(Outcome::Passed, Drawn(job, kPassedOn)));
  for (const Fault& fault : faults) {
    const auto prepare = [&](const CompiledShader& shader, BoundPass bound) {
      if (auto& geometry = bound.invocation.geometry) {
        auto faulty = std::make_shared<dxbc::Geometry>(*geometry);
        fault(faulty->state), geometry = faulty;
      }
      return Direct3D().prepare(shader, bound);
    };
    EXPECT_TRUE(Is(Outcome::Failed, Drawn(job, kPassedOn, {prepare, Direct3D().info})))
        << &fault - faults.data();
  }
}

TEST_F(Draws, AShaderThatIsNotTheOneCheckedFailsAtItsOwnStage) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string job = Triangles(kCrossing);
  for (const auto& [stage, from, to] :
       {std::tuple{0, "v.color = color;", "v.color = color * 1.001;"},
        {1, "float4 color : COLOR; }", "noperspective float4 color : COLOR; }"}}) {
    const CompiledShader other = Loaded(job, With(kPassedOn, from, to)).shaders[stage];
    const auto prepare = [&](const CompiledShader& shader, const BoundPass& bound) {
      return Direct3D().prepare(shader.program.stage == other.program.stage ? other : shader,
                                bound);
    };
    const CheckResult result = Drawn(job, kPassedOn, {prepare, Direct3D().info});
    const auto failed = std::ranges::find_if(result.outputs, [](const CheckedOutput& output) {
      return output.result.failure.has_value();
    });
    ASSERT_NE(failed, result.outputs.end());
    EXPECT_EQ(failed->name, stage == 0 ? "COLOR0" : "out");
  }
}

TEST_F(Draws, EqualDepthNeedsOnePositionOrTwoPreciseOnes) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string hlsl = kLit + R"(
    float4 Depth(float3 at : POSITION) : SV_Position {
      float4 only = mul(float4(mul(float4(at, 1), world).xyz, 1), viewProjection);
      return only;
    })";
  const auto job = [](const std::string& first, const std::string& format) {
    return R"("size": [64, 48], "resources": {"z": {"format": ")" + format +
           R"("}}, "passes": [{"vertex": "s.hlsl:)" + first + R"(", "depth": "z"},
      {"shader": "s.hlsl", "entry": "PS", "vertex": "VS", "depth": {"target": "z", "test": "equal", "write": false}}])";
  };
  for (const char* format : {"d32f", "d24s8", "d16"})
    EXPECT_TRUE(Is(Outcome::Passed, Drawn(job("VS", format), hlsl))) << format;
  const CheckResult variant = Drawn(job("Depth", "d32f"), hlsl);
  ASSERT_TRUE(Is(Outcome::Failed, variant, "variant-position"));
  EXPECT_EQ(variant.hazards[0].place.line, 7);
  const std::string one_precise = With(hlsl, "float4 only", "precise float4 only");
  EXPECT_TRUE(Is(Outcome::Failed, Drawn(job("Depth", "d32f"), one_precise), "variant-position"));
  EXPECT_TRUE(Is(Outcome::Passed, Drawn(job("Depth", "d32f"), With(one_precise, "float4 at : SV",
                                                                   "precise float4 at : SV"))));
}

TEST_F(Draws, SamplesAreDrawnResolvedAndReadBack) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string job =
      With(Triangles(kCrossing, R"(, "samples": 4, "depth": "z", "resolve": "smooth")"),
           R"("smooth"}])", R"("smooth"},
      {"shader": "s.hlsl", "entry": "Read", "bind": {"colors": "out", "depths": "z"}}])");
  const CheckResult result =
      Drawn(job, kPassedOn + R"(Texture2DMS<float4> colors; Texture2DMS<float, 4> depths;
      float4 Read(float4 at : SV_Position) : SV_Target { return float4(colors.Load(at.xy, 1).rg, depths.Load(at.xy, 2), colors.Load(at.xy, 3).b); })");
  EXPECT_TRUE(Is(Outcome::Passed, result, "smooth"));
}

TEST_F(Draws, ACallBeyondItsBuffersIsRefused) {
  EXPECT_TRUE(Contains(ErrorOf(Triangles(kCrossing, R"(, "draw": {"count": 9})"), kPassedOn),
                       "of vertex 8, but its buffer holds 6"));
  EXPECT_TRUE(Contains(ErrorOf(Triangles(kCrossing, R"(, "draw": {"count": 2})"), kPassedOn),
                       "no whole primitive"));
  EXPECT_TRUE(
      Contains(ErrorOf(Triangles(kCrossing, R"(, "draw": {"instances": 16000000})"), kPassedOn),
               "draws more than"));
  EXPECT_TRUE(Contains(ErrorOf(Triangles(kCrossing, R"(, "stencil": {})"), kPassedOn),
                       "needs a depth buffer"));
}

TEST_F(Draws, CompareSeesAChangeInEitherStage) {
  const std::string alone = OnePass(R"("entry": "PS")"),
                    whole = OnePass(R"("entry": "PS", "vertex": "VS", "depth": "z")");
  const std::string dull = With(kLit, "0.4 * pow", "0.3 * pow"),
                    unturned = With(kLit, "mul(normal, (float3x3)world)", "normal");
  EXPECT_EQ(Compared(alone, kLit, dull).verdict, Likeness::Changed);
  EXPECT_EQ(Compared(whole, kLit, dull).verdict, Likeness::Changed);
  EXPECT_EQ(Compared(whole, kLit, unturned).verdict, Likeness::Changed);
  EXPECT_EQ(Compared(OnePass(R"("entry": "VS")"), kLit, unturned).verdict, Likeness::Changed);
  EXPECT_EQ(Compared(whole, kLit, kLit).verdict, Likeness::Identical);
  const ShaderComparison regrouped = Compared(
      whole, kLit,
      With(kLit, "mul(float4(at, 1), world).xyz", "mul(at, (float3x3)world) + world[3].xyz"));
  EXPECT_TRUE(regrouped.verdict == Likeness::Equivalent || regrouped.verdict == Likeness::Identical)
      << regrouped.reason;

  const std::string of_one =
      "float4 PS(float3 a : TEXCOORD0, float3 b : TEXCOORD1) : SV_Target { return 0.5 + 0.5 * "
      "normalize(a).xyzx; }";
  EXPECT_EQ(Compared(alone, of_one, With(of_one, "(a)", "(b)")).verdict, Likeness::Changed);
}

using Counters = DrawTest;

const std::string kParticles = R"(
  struct Particle { float2 at; float life; };
  ConsumeStructuredBuffer<Particle> before; AppendStructuredBuffer<Particle> after; float step;
  [numthreads(64, 1, 1)] void main() {
    Particle one = before.Consume();
    one.at = sin(one.at) * step, one.life -= 0.3;
    if (one.life > 0) after.Append(one);
  })";

TEST_F(Counters, WhatIsAppendedMayComeInAnyOrderButMustAllComeOnce) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto after =
      [&](const std::function<void(std::vector<Word> & words, Word & count)>& meddle) {
        const auto prepare = [&](const CompiledShader& shader,
                                 const BoundPass& bound) -> DevicePass {
          const auto index = [&](const char* name) {
            return std::ranges::find(bound.outputs, name, &BoundPass::Output::resource) -
                   bound.outputs.begin();
          };
          return [&meddle, pass = Direct3D().prepare(shader, bound), buffer = index("after"),
                  count = index("after.counter")](std::span<dxbc::Resource> outputs) {
            pass(outputs);
            meddle(outputs[buffer].words, outputs[count].words[0]);
          };
        };
        return Drawn(OnePass(R"("entry": "main")"), kParticles, {prepare, Direct3D().info});
      };
  EXPECT_TRUE(Is(Outcome::Passed, after([](auto&, Word&) {})));
  EXPECT_TRUE(Is(Outcome::Passed, after([](auto& words, Word& count) {
                   std::rotate(words.begin(), words.begin() + 21, words.begin() + 3 * count);
                 })));
  EXPECT_TRUE(Is(Outcome::Failed, after([](auto& words, Word&) {
                   std::copy_n(words.begin(), 3, words.begin() + 3);
                 })));
  EXPECT_TRUE(
      Is(Outcome::Failed, after([](auto& words, Word&) { std::swap(words[2], words[5]); })));
  EXPECT_TRUE(Is(Outcome::Failed, after([](auto&, Word& count) { --count; })));
}

TEST_F(Counters, APlaceThatIsComputedWithProvesNothingAndFailsNothing) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string job = OnePass(R"("entry": "main")");
  const std::string listed = R"(RWStructuredBuffer<uint2> list;
    [numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) { uint place = list.IncrementCounter(); list[place] = uint2(id, id * id); })";
  EXPECT_TRUE(Is(Outcome::Passed, Drawn(job, listed)));
  EXPECT_TRUE(Is(Outcome::Inconclusive, Drawn(job, With(listed, "id * id", "place"))));
  EXPECT_TRUE(Is(Outcome::Inconclusive,
                 Drawn(job, With(With(kParticles, "main()", "main(uint id : SV_DispatchThreadID)"),
                                 "0.3", "1e-4 * id"))));
}

TEST_F(Counters, APassDrawsWhatAnEarlierOneMade) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result = Drawn(
      R"("size": [32, 32], "resources": {"v": {"count": 24}, "call": {"count": 4}}, "passes": [
      {"shader": "s.hlsl", "entry": "Make", "bind": {"vertices": "v", "arguments": "call"}, "groups": [1]},
      {"shader": "s.hlsl", "entry": "PS", "vertex": "VS", "indirect": "call", "layout": [
        {"semantic": "POSITION", "buffer": "v", "format": "rgba32f"}, {"semantic": "COLOR", "buffer": "v", "format": "rgba32f"}]}])",
      kPassedOn + R"(RWByteAddressBuffer vertices : register(u0), arguments : register(u40);
      [numthreads(3, 1, 1)] void Make(uint id : SV_DispatchThreadID) {
        vertices.Store4(32 * id, asuint(float4(id == 1 ? 1 : -1, id == 2 ? 1 : -1, 0, 1)));
        vertices.Store4(32 * id + 16, asuint(float4(id == uint3(0, 1, 2), 1)));
        if (id == 0) arguments.Store4(0, uint4(3, 1, 0, 0));
      })");
  EXPECT_TRUE(Is(Outcome::Passed, result));
  EXPECT_EQ(result.outputs.back().written, 32u * 31 / 2);
}

TEST_F(Counters, AUavIsAsLargeAsWhatIsWritten) {
  const CheckResult result = Drawn(R"("passes": [{"shader": "s.hlsl"}])", R"(
      Texture2D<float> from; RWTexture2D<float> halved;
      [numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) { if (all(id % 2 == 0)) halved[id / 2] = from[id] + from[id + 1]; })");
  EXPECT_TRUE(Is(Outcome::Passed, result, "that of what is written, 256x256"));
  EXPECT_EQ(result.outputs.back().result.pixels, 256u * 256);
}

TEST_F(Draws, WhatAPassWritesAsLayersIsReadAsACube) {
  NEEDS_MICROSOFTS_COMPILER();
  const CheckResult result = Drawn(
      R"("size": [32, 32], "resources": {"sky": {"format": "rgba16f", "size": [16, 16, 6]}},
         "passes": [{"shader": "s.hlsl", "entry": "CS", "target": "sky", "groups": [2, 2, 6]}, {"shader": "s.hlsl"}])",
      R"(RWTexture2DArray<float4> faces; TextureCube sky; SamplerState s;
         [numthreads(8, 8, 1)] void CS(uint3 id : SV_DispatchThreadID) { faces[id] = id.xyzx / 16.0; }
         float4 main(float2 uv : TEXCOORD0) : SV_Target { return sky.SampleLevel(s, float3(uv * 4 - 2, 1), 0); })");
  EXPECT_TRUE(Is(Outcome::Passed, result));
  EXPECT_EQ(std::ranges::count(result.made_up, "sky", &MadeUpInput::name), 0);
}

TEST_F(Draws, ASlipInANameOrATypeIsNoPassOnMadeUpData) {
  NEEDS_MICROSOFTS_COMPILER();
  const std::string hlsl = R"(Texture2D albedo;
    float4 VS(float2 at : POSITION, float2 by : INSTPOS) : SV_Position { return float4(at + by, 0, 1); }
    float4 main(float4 at : SV_Position) : SV_Target { return albedo[at.xy]; })";
  const auto error = [&](const std::string& resource, const std::string& semantic,
                         const std::string& format) {
    return ErrorOf(
        R"("size": [8, 8], "resources": {"v": {"floats": [0, 0, 0, 1, 1, 0]}, ")" + resource +
            R"(": {"clear": 1}}, "passes": [{"shader": "s.hlsl", "vertex": "VS", "layout": [{"semantic": "POSITION", "buffer": "v", "format": "rg32f"},
                       {"buffer": "v", "offset": 0, "semantic": ")" +
            semantic + R"(", "format": ")" + format + "\"}]}]",
        hlsl);
  };
  EXPECT_TRUE(Contains(error("albdo", "INSTPOS", "rg32f"), "are they meant to be one?"));
  EXPECT_TRUE(
      Contains(error("wood", "INSTPOS", "rg32f"), "warning: no pass uses the resource wood"));
  EXPECT_TRUE(Contains(error("albedo", "INST_POS", "rg32f"), "did you mean INSTPOS0?"));
  EXPECT_TRUE(Contains(error("albedo", "INSTPOS", "rg32u"), "takes INSTPOS0 as floats"));
}

}  // namespace
}  // namespace glassproof
