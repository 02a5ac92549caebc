// Source as engines hold it: with flags, for other stages and profiles, and in other languages.
#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "device/glsl.h"
#include "tests/io/scratch.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

class Sources : public ShaderTest, public Scratch {
 protected:
  void SetUp() override { NEEDS_MICROSOFTS_COMPILER(); }

  Job JobWith(const char* name, const std::string& text, int width = 4, int height = 4) {
    Job job = JobOfSize(width, height);
    job.passes[0].shader = Write(name, text);
    return job;
  }
  static CheckResult Result(const Job& job) {
    return Checked(LoadShader(compiler(), job.passes[0]), job);
  }
  static Rgba8 PixelOf(const Job& job, int x = 0, int y = 0) {
    const CheckResult result = Result(job);
    EXPECT_NE(result.Verdict(), Outcome::Failed) << Describe(result);
    return result.outputs.back().actual(x, y);
  }

  static testing::AssertionResult Refuses(const JobPass& pass, const std::string& says,
                                          const CompiledShader* pixel_shader = nullptr) {
    std::string said = "it was accepted";
    try {
      LoadShader(compiler(), pass, pixel_shader);
    } catch (const std::exception& error) {
      said = error.what();
    }
    return said.find(says) != said.npos ? testing::AssertionSuccess()
                                        : testing::AssertionFailure() << said;
  }

  static std::string FirstHazard(const Job& job) {
    const CheckResult result = Result(job);
    if (result.hazards.empty()) return Describe(result);
    const FoundHazard& hazard = result.hazards[0];
    return fmt::format("{} {}:{}", hazard.kind, PathFromUtf8(hazard.place.file).filename(),
                       hazard.place.line);
  }
};

TEST(SourceText, AnEntryPointsStageIsFoundFromItsOutputs) {
  std::string found;
  for (const EntryPoint& entry : EntryPointsOf(R"hlsl(
      struct Base { float4 at : SV_POSITION; }; struct Lit : Base { float3 n : NORMAL; };
      struct Nested { Lit lit; };
      Nested A(float3 p : POSITION) {}
      void B(float4 p : POSITION, out float4 q : POSITION0, out float4 c : COLOR) {}
      float4 C(Lit lit) : COLOR {}
      void D(float4 p : SV_Position) {}
      [maxvertexcount(3)] void E(triangle Lit v[3], inout TriangleStream<Lit> to) {}
      [domain("tri")] [patchconstantfunc("F")] Lit G(InputPatch<Lit, 3> patch) {}
      [domain("tri")] Lit H(const OutputPatch<Lit, 3> patch) {})hlsl")) {
    found += entry.name + (entry.stage == dxbc::Stage::Vertex ? "v" : "") +
             std::string(entry.other_stage) + ' ';
  }
  EXPECT_EQ(found, "Av Bv C D Egeometry Ghull Hdomain ");
}

TEST(SourceText, ASamplersWholeStateIsRead) {
  const auto states = SamplerStatesOf(R"hlsl(
      SamplerState a { MaxAnisotropy = 4; Filter = ANISOTROPIC; MipLODBias = -0.5f; MinLOD = 1; MaxLOD = 2.5e+0; };
      SamplerState b { Filter = MIN_POINT_MAG_LINEAR_MIP_POINT; MaxAnisotropy = 8; MipLODBias = 99; };
      sampler c = sampler_state { MagFilter = Point; };)hlsl");
  EXPECT_EQ(states.at("a").sampler,
            (dxbc::Sampler{.anisotropy = 4, .lod_bias = -0.5f, .min_lod = 1, .max_lod = 2.5f}));
  EXPECT_EQ(states.at("b").sampler, (dxbc::Sampler{.linear_mips = false, .linear_min = false}));
  EXPECT_EQ(states.at("b").ignored, std::vector<std::string>{"MipLODBias = 99"});
  EXPECT_EQ(states.at("c").sampler, dxbc::Sampler{.linear = false});
}

TEST_F(Sources, FlagsChangeTheCodeAndKeepItsLines) {
  Job job = JobWith(
      "a.hlsl",
      "float2x2 m;\nfloat4 main(float4 p : SV_Position, float2 uv : TEXCOORD) : SV_Target {\n"
      "  float a = uv.x - 0.5;\n  a = sqrt(a);\n  return a * 2 + m[0][1];\n}");
  JobPass& pass = job.passes[0];
  for (const char* flags :
       {"/Gis", "-od", "/O0 /Gfp", "/Gec /Zi", "/T ps_4_0", "/Tps_4_0_level_9_3"}) {
    pass.flags = {flags};
    EXPECT_EQ(FirstHazard(job), "sqrt-of-negative a.hlsl:4") << flags;
  }
  const auto second_number = [&](const std::vector<std::string>& flags) {
    pass.flags = flags;
    return LoadShader(compiler(), pass).program.constant_buffers.at(0).constants.at(1).offset;
  };
  EXPECT_EQ(second_number({"/Zpr"}), 1u);
  EXPECT_EQ(second_number({"/Zpr", "/Zpc"}), 4u);
  pass.flags = {"/Gis"};
  EXPECT_NE(LoadShader(compiler(), pass).program.code.at(0).precise, 0);
  pass.flags = {"/T", "ps_4_0_level_9_1"};
  EXPECT_NE(LoadShader(compiler(), pass).notes.at(0).find("shader model 4 is judged"),
            std::string::npos);
  pass.flags = {"/Gix"};
  EXPECT_TRUE(Refuses(pass, "/Gfp /Gis"));
  pass.flags = {"/T"};
  EXPECT_TRUE(Refuses(pass, "4_0_level_9_3"));
}

TEST_F(Sources, CodeThatMayNotBeRefactoredIsWithinItsBounds) {
  Job job = JobOfSize(37, 29, "rgba32f");
  for (const char* flags : {"/Gis", "/Gis /Od", "/Tps_4_0"}) {
    job.passes[0].flags = {flags};
    EXPECT_TRUE(Proved(Checked(PixelShader("float3 n = normalize(picture.Sample(s, uv).xyz + 0.1);"
                                           "return float4(pow(n, 2.2) / (1 + uv.x) + 100 - uv.y - "
                                           "100, dot(n, position.xyx) * 0.3);"),
                               job),
                       0, 8))
        << flags;
  }
}

TEST_F(Sources, WhatOnlyDxcCompilesIsNamed) {
  const auto refuses = [&](const char* body, const char* declarations, const std::string& need) {
    return Refuses({.shader = Write("a.hlsl", PixelShader(body, declarations))},
                   need + ", which only DXC compiles");
  };
  EXPECT_TRUE(refuses("return WaveActiveSum(uv.x);", "", "WaveActiveSum"));
  EXPECT_TRUE(refuses("return F(1);", "template <typename T> T F(T x) { return x; }", "template"));
  EXPECT_TRUE(refuses("return (float16_t)1;", "", "float16_t"));
  EXPECT_TRUE(refuses("return t[uv];", "Texture2D t : register(t1, space1);", "register spaces"));
  EXPECT_TRUE(refuses("return t[uv];", "[[vk::binding(0)]] Texture2D t;", "[[ ]]"));
  EXPECT_EQ(NeedOfDxc("float select(float a) { return a; } float4 main() { return select(oops); }"),
            "");
}

TEST_F(Sources, GlslOfEveryAgeKeepsItsNames) {
  const fs::path picture = Write("p.png", EncodePng(Image8(1, 1, {10, 20, 30, 255})));
  for (const char* text :
       {"precision mediump float; uniform sampler2D texture; uniform float point;\n"
        "#ifdef GL_ES\nvoid main() { vec4 sample = texture2D(texture, vec2(0)); gl_FragColor = "
        "sample * point; }\n#endif",
        "// old\n#version 120\nuniform sampler2D texture; uniform float point; varying vec2 uv;\n"
        "void main() { gl_FragData[0] = texture2D(texture, uv) * point; }",
        "#version 300 es\nuniform sampler2D line; uniform B { highp float point; }; out lowp vec4 "
        "o;\n"
        "void main() { o = texture(line, vec2(0)) * point; }",
        "#version 450\nlayout(set = 1, binding = 40) uniform texture2D line; layout(set = 2, "
        "binding = 40) uniform sampler s;\n"
        "layout(push_constant) uniform B { float point; } the_push; layout(location = 0) out vec4 "
        "o;\n"
        "void main() { o = texture(sampler2D(line, s), vec2(0)) * the_push.point; }"}) {
    Job job = JobWith("a.frag", text);
    job.resources["p"].image = picture;
    job.passes[0].bindings[Mentions(text, "line") ? "line" : "texture"] = "p";
    job.passes[0].constants[Mentions(text, "the_push") ? "the_push.point" : "point"] = {2};
    job.passes[0].samplers[Mentions(text, "s") ? "s" : job.passes[0].bindings.begin()->first] = {};
    EXPECT_EQ(PixelOf(job), (Rgba8{20, 40, 60, 255})) << text;
  }
}

TEST_F(Sources, ASamplerMayBeInAStructure) {
  Job job = JobWith("a.fs", R"(#version 330 core
      struct Material { sampler2D specular, diffuse; float gain; }; uniform Material material;
      in vec2 unused; out vec4 o; void main() { o = texture(material.diffuse, vec2(0)) * material.gain; })");
  job.resources["p"].image = Write("p.png", EncodePng(Image8(1, 1, {10, 20, 30, 255})));
  job.passes[0].bindings["material.diffuse"] = "p";
  job.passes[0].samplers["material.diffuse"] = {};
  job.passes[0].constants["material.gain"] = {2};
  EXPECT_EQ(PixelOf(job), (Rgba8{20, 40, 60, 255}));
}

TEST_F(Sources, ShadertoyCountsRowsFromTheBottom) {
  Image8 picture(1, 2, {0, 0, 0, 255});
  picture(0, 0) = {200, 0, 0, 255};
  Job job = JobWith("toy.glsl", R"(void mainImage(out vec4 o, vec2 p) {
      o.rgb = vec3(texture(iChannel0, p / iResolution.xy).r, texelFetch(iChannel0, ivec2(p), 0).r,
                   p.y * dFdy(p.y) * iChannelResolution[0].y / 255.); })",
                    1, 2);
  job.resources["p"].image = Write("p.png", EncodePng(picture));
  job.passes[0].bindings["iChannel0"] = "p";
  job.passes[0].constants["iResolution"] = {1, 2, 1};
  EXPECT_EQ(PixelOf(job, 0, 0), (Rgba8{200, 200, 3, 255}));

  const JobPass sky{
      .shader = Write("sky.glsl",
                      "void mainImage(out vec4 o, vec2 p) { o = texture(iChannel2, p.xyx); }")};
  EXPECT_EQ(LoadShader(compiler(), sky).program.resources.at(0).dimension,
            dxbc::Dimension::TextureCube);
}

TEST_F(Sources, HazardsAndErrorsAreAtTheUsersLines) {
  // Nothing in a name or a macro means anything to a shell.
  Write("it's $(a) `b`; 玻璃/root.h", "\nfloat Root(float x) {\n  return sqrt(x);\n}\n");
  for (const char* version : {"120", "330 core"}) {
    Job job = JobWith(
        "a.fs",
        fmt::format(
            "/* a\n b */\n#version {}\n#include \"root.h\"\nvoid main() {{\n"
            "  float a = gl_FragCoord.x - 1.25;\n  a = F;\n  gl_FragColor = vec4(a * 3.0);\n}}",
            version));
    JobPass& pass = job.passes[0];
    pass.include_folders = {pass.shader.parent_path() / PathFromUtf8("it's $(a) `b`; 玻璃")};
    pass.defines = {{"F", "Root(a)"}};
    EXPECT_EQ(FirstHazard(job), "sqrt-of-negative root.h:3") << version;
    pass.defines = {{"F", "mod(a, floor(a))"}};
    EXPECT_EQ(FirstHazard(job), "nan a.fs:7") << version;
    pass.defines = {{"F", "oops"}};
    EXPECT_TRUE(Refuses(pass, "a.fs(7): error: 'oops'")) << version;
    pass.include_folders = {};
    EXPECT_TRUE(Refuses(pass, "a.fs(4): error: '#include'")) << version;
  }
}

TEST_F(Sources, AGlslVertexShaderLinksToItsFragmentShader) {
  const JobPass vertex{.shader = Write("v.glsl", R"(#version 330
      in vec3 p; in vec3 aNormal; in vec2 a_uv;
      out vec4 spare; out vec3 normal; flat out int id; out mat3 frame; out float fog; out vec2 st;
      void main() { gl_Position = spare = vec4(p, 1); normal = aNormal; id = gl_VertexID; frame = mat3(p.x); fog = p.y; st = a_uv; })")};
  const auto fragment = [&](const std::string& inputs, const std::string& color) {
    return LoadShader(
        compiler(),
        {.shader =
             Write("f.glsl", fmt::format("#version 330\n{} out vec4 o; void main() {{ o = {}; }}",
                                         inputs, color))});
  };
  const CompiledShader pixel = fragment(
      "in float fog; in vec2 st; in vec2 unused; in mat3 frame; flat in int id; in vec3 normal;",
      "vec4(frame * normal, fog) + st.xyxy * id + gl_FragCoord");
  const dxbc::Program program = LoadShader(compiler(), vertex, &pixel).program;
  ASSERT_EQ(pixel.program.inputs.size(), 8u);
  for (const dxbc::Varying& input : pixel.program.inputs) {
    const auto output =
        std::ranges::find(program.outputs, input.semantic, &dxbc::Varying::semantic);
    ASSERT_NE(output, program.outputs.end()) << input.semantic;
    EXPECT_TRUE(output->number == input.number && output->mask == input.mask) << input.semantic;
  }
  for (const char* semantic : {"POSITION0", "NORMAL0", "TEXCOORD0"})
    EXPECT_EQ(std::ranges::count(program.inputs, semantic, &dxbc::Varying::semantic), 1)
        << semantic;

  const CompiledShader unfed = fragment("in vec4 other;", "other"),
                       unlike = fragment("in vec4 st;", "st");
  EXPECT_TRUE(Refuses(vertex, "does not write other", &unfed));
  EXPECT_TRUE(Refuses(vertex, "its st is not of the type", &unlike));
}

TEST_F(Sources, SpirvIsKnownByItsContents) {
  const JobPass source{.shader = "a.comp"};
  const Workshop workshop(source.shader);
  CompileGlsl(workshop, source, R"(#version 450
      layout(local_size_x = 4, local_size_y = 4) in; layout(constant_id = 3) const float k = 1;
      layout(set = 0, binding = 0, rgba8) writeonly uniform image2D target;
      layout(set = 0, binding = 1) uniform B { vec4 tint; } block;
      void main() { imageStore(target, ivec2(gl_GlobalInvocationID), block.tint * k * gl_NumWorkGroups.x); })");
  const std::string bytes = ReadFile(workshop.File(kSpirvFile), 1 << 20);
  Job job = JobWith("module.bin", bytes);
  job.passes[0].constants["block.tint"] = {0.1, 0.2, 0, 0.5};
  job.passes[0].constants["gl_NumWorkGroups"] = {1, 1, 1};
  job.passes[0].defines["SPIRV_CROSS_CONSTANT_ID_3"] = "2";
  EXPECT_EQ(PixelOf(job, 3, 3), (Rgba8{51, 102, 0, 255}));
  job.passes[0].entry = "other";
  EXPECT_TRUE(Refuses(job.passes[0], "It has: main (comp)"));
  EXPECT_TRUE(Refuses({.shader = Write("short.spv", bytes.substr(0, 100))}, "SPIRV-Cross cannot"));
  EXPECT_TRUE(
      Refuses({.shader = Write("a.geom", "#version 330\nvoid main() {}")}, "is a geometry shader"));
}

TEST(SourceText, TheLanguageIsToldByNameAndThenByText) {
  EXPECT_TRUE(IsGlsl("a.vs", "void main() { gl_Position = vec4(0); }"));
  EXPECT_FALSE(IsGlsl("a.vs", "float4 main() : SV_Position { return 0; }"));
  EXPECT_TRUE(IsGlsl("a.txt", " # version 330\n"));
  EXPECT_FALSE(IsGlsl("a.hlsl", "void mainImage(out vec4 o, vec2 p) {}"));
}

}  // namespace
}  // namespace glassproof
