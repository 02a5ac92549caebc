// A failure is laid at the shader's door or the driver's, by running the bytecode on the CPU.
#include <string>
#include <utility>
#include <vector>

#include "device/compiler.h"
#include "glass/d3d11/recorder.h"
#include "judge/bytecode.h"
#include "tests/conformance/shared_gpu.h"

namespace glassproof {
namespace {

using Bytecode = GpuTest;

// Which also holds the executor to the device on every shader that the library ships.
TEST_F(Bytecode, AgreesWithTheDeviceOnEveryPassAndHasNoHazard) {
  int passes = 0;
  for (const char* name : {"smoke-panel", "smoke-layer"}) {
    for (const Path path : kPaths) {
      Recorder recorder(gpu(), gpu().Executor(), {});
      gpu().ListPasses(Fixture(name), path, [&](const PassCall& call, const PassLabel&) {
        const RecordedPass pass = recorder.Run(call, false);
        if (!pass.invoker) return;
        const Execution execution(pass.bytecode, pass.invoker, pass.region);
        const Drawing drawing{pass.stored->Decode(), pass.region, pass.stored->format.encoding,
                              pass.stored->format.channels, pass.islands};
        PassResult result =
            Judge({execution.Expected(), Quantity::Color, {}, false}, {&drawing, 1})[0].result;
        FailOnHazard(pass, pass.stored->bounds, result);
        EXPECT_FALSE(result.failure)
            << call.spec->name << " of " << name << ": " << Describe(result);
        EXPECT_LT(2 * result.unconstrained, result.pixels) << call.spec->name << " of " << name;
        ++passes;
      });
    }
  }
  EXPECT_GT(passes, 60);
}

TEST_F(Bytecode, TellsAWrongDriverFromAWrongShader) {
  int passes = 0;
  Recorder recorder(gpu(), gpu().Executor(), {});
  gpu().ListPasses(
      Fixture("smoke-panel"), Path::Compute, [&](const PassCall& call, const PassLabel&) {
        const RecordedPass pass = recorder.Run(call, false);
        if (call.spec->name != "blur") return;
        const auto blame = [&](const Expectation& expected, const Drawing& drawing) {
          const Criteria criteria{expected};
          std::vector<Judgement> judgements = Judge(criteria, {&drawing, 1});
          ConsultBytecode(pass, criteria, {&drawing, 1}, judgements);
          return judgements[0].result.failure.value_or(PassFailure{}).blame;
        };
        Drawing drawing{pass.stored->Decode(), pass.region};
        EXPECT_EQ(
            blame([](int, int) { return reference::Vec4<Interval>::Constant(0).eval(); }, drawing),
            Blame::Shader);
        drawing.texture.low(pass.region.left + 3, pass.region.top + 2)[3] = 0.5f;
        EXPECT_EQ(blame(Execution(pass.bytecode, pass.invoker, pass.region).Expected(), drawing),
                  Blame::Driver);
        ++passes;
      });
  EXPECT_GT(passes, 0);
}

// A device reads zero there, and so draws the right picture.
TEST_F(Bytecode, OfAMutantThatOverrunsGroupMemoryFailsAndCrashesNothing) {
  if (LoadCompiler(Compiler::Auto)->IsWines()) GTEST_SKIP() << "barriers need Microsoft's compiler";
  for (const auto& [before, after] : {std::pair{"kRunDown = 6", "kRunDown = 7"},
                                      {"blue_alpha[kRows + 2", "blue_alpha[kRows - 2"},
                                      {"blue_alpha[kRows + 2 *", "blue_alpha[kRows + 2 /"}}) {
    ShaderSources sources = ReadShaders({});
    std::string& text = sources.at("blur_fused.hlsl");
    text.replace(text.find(before), std::string(before).size(), after);
    gpu().SetShaders(sources);
    const SceneResult result =
        SceneVerifier(gpu()).Verify(Fixture("size-220"), {.cold_only = true});
    gpu().SetShaders(ReadShaders({}));
    const std::string failure = result.FirstFailure() ? Describe(*result.FirstFailure()) : "";
    EXPECT_NE(failure.find("out-of-bounds"), std::string::npos) << after << ": " << failure;
  }
}

}  // namespace
}  // namespace glassproof
