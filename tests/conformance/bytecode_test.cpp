// The bytecode that the library ships, and when it compiles instead.
#include <set>
#include <string>
#include <vector>

#include "tests/conformance/shared_gpu.h"

namespace glassproof {
namespace {

using Bytecode = GpuTest;
using Names = std::vector<std::string>;

TEST_F(Bytecode, IsShippedForEveryShaderOfEveryFixtureAndNoOther) {
  ASSERT_EQ(ShadersToCompile(detail::EmbeddedShaders()), Names{}) << "run tools/compile-shaders";
  Gpu fresh({});
  for (const SceneFile& fixture : FindScenes({}, "smoke-*"))
    SceneVerifier(fresh).Verify(ReadScene(fixture.file));
  SceneVerifier(fresh).Verify({.width = 8, .height = 8});
  for (const SceneFile& fixture : FindScenes({})) {
    for (const Path path : kPaths) {
      fresh.ListPasses(ReadScene(fixture.file), path, [&](const PassCall& call, const PassLabel&) {
        if (!call.spec->shader.empty())
          fresh.Executor().Shaders().Get(detail::Executor::VariantOf(call));
      });
    }
  }
  std::set<std::string> used, shipped;
  for (const auto& [variant, shader] : fresh.Executor().Shaders().Created()) {
    used.insert(detail::BytecodeName(variant, shader.files));
    EXPECT_TRUE(shader.shipped) << variant.file;
    EXPECT_NE(shader.code.find("Microsoft (R) HLSL Shader Compiler"), std::string::npos);
  }
  for (const detail::ShippedShader& shader : detail::ShippedShaders()) shipped.emplace(shader.name);
  EXPECT_EQ(used, shipped);
}

TEST_F(Bytecode, GoesStaleWithAnEditOfAnIncludedFileButNotWithLineEndings) {
  ShaderSources sources = detail::EmbeddedShaders();
  std::string& text = sources.at("sobel.hlsli");
  text.insert(text.find('\n'), "\r");
  EXPECT_EQ(ShadersToCompile(sources), Names{});
  text += "// edited\n";
  EXPECT_EQ(ShadersToCompile(sources), (Names{"normal.hlsl", "seed.hlsl"}));

  detail::ShaderLibrary library(gpu().Device());
  EXPECT_TRUE(library.Get({"seed.hlsl"}).shipped);
  library.SetSources(sources);
  EXPECT_FALSE(library.Get({"seed.hlsl"}).shipped);
  EXPECT_TRUE(library.Get({"mask.hlsl"}).shipped);
}

}  // namespace
}  // namespace glassproof
