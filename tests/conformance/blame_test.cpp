// A failure is laid at the shader's door or the driver's, by running the bytecode on the CPU.
#include <string>
#include <vector>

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
        FailOnHazard(pass, drawing.Judged(), result);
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
TEST_F(Bytecode, OfAnEditFailsForAHazardThatThisDeviceHides) {
  const auto failure_with = [](const std::string& stride) {
    ShaderSources sources = ReadShaders({});
    std::string& text = sources.at("background.hlsl");
    text.insert(text.find("#include \"entry"),
                "static const float kTable[4] = {0, 1, 0, 1};\n"
                "float4 Plus(int2 p) { return Shade(p) + kTable[(p.x & 1) * " +
                    stride + "]; }\n#define Shade Plus\n");
    gpu().SetShaders(sources);
    const SceneResult result =
        SceneVerifier(gpu()).Verify({.width = 8, .height = 8}, {.cold_only = true});
    gpu().SetShaders(ReadShaders({}));
    return result.FirstFailure() ? Describe(*result.FirstFailure()) : "";
  };
  EXPECT_EQ(failure_with("2"), "");
  EXPECT_NE(failure_with("6").find("out-of-bounds"), std::string::npos) << failure_with("6");
}

}  // namespace
}  // namespace glassproof
