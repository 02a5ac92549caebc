#include "glass/sharpness/d3d11/mutant_trial.h"
#include "tests/conformance/shared_gpu.h"

namespace glassproof {
namespace {

class Survivors : public GpuTest {
 protected:
  void TearDown() override { gpu().SetShaders(ReadShaders({})); }
};

// This mutant writes right pixels below the region that it was asked for.
TEST_F(Survivors, AreComparedOnlyWhereTheirOutputIsRead) {
  const ShaderSources good = ReadShaders({});
  const Mutant mutant{.file = "expand.hlsl",
                      .before = "min",
                      .after = "max",
                      .offset = good.at("expand.hlsl").find("min(tile.w")};
  MutantTrial trial(gpu(), good, "mirrored-corners", [] {});
  EXPECT_EQ(trial.Try(mutant, 0).outcome, "no output changed");
}

}  // namespace
}  // namespace glassproof
