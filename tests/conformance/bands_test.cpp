// Work that is split up, so that no submission outlasts Windows' GPU timeout.
#include <cstdint>

#include "tests/conformance/shared_gpu.h"
#include "tests/embedding/patch.h"

namespace glassproof {
namespace {

constexpr int kFlush = 111;  // its place in ID3D11DeviceContext's table
int flushes;
void(STDMETHODCALLTYPE* real_flush)(ID3D11DeviceContext*);
void STDMETHODCALLTYPE CountedFlush(ID3D11DeviceContext* context) {
  ++flushes;
  real_flush(context);
}

class Bands : public GpuTest {
 protected:
  void TearDown() override { gpu().Executor().work_limit = usual_limit; }

  static int FlushesIn(const Scene& scene, Path path) {
    const Surface target = gpu().CreateTarget(scene);
    const detail::Frame frame = gpu().FrameOf(scene, path, target);
    gpu().Pipeline().ForgetResults();
    const embedding::Patch patch(embedding::MethodSlot(gpu().Context(), kFlush), CountedFlush,
                                 real_flush);
    flushes = 0;
    gpu().Draw(frame);
    return flushes;
  }

  const std::uint64_t usual_limit = gpu().Executor().work_limit;
};

TEST_F(Bands, PassVerificationInEverySetup) {
  gpu().Executor().work_limit = 20'000;
  for (const char* fixture : {"smoke-panel", "smoke-layer", "smoke-group"})
    ExpectVerified(Fixture(fixture));
}

TEST_F(Bands, AreSubmittedApartAndOnlyWhenThereIsMuchWork) {
  const Scene scene = Fixture("size-235");
  EXPECT_EQ(FlushesIn(scene, Path::Direct), 0);
  // The two blur passes alone read 62 texels a pixel, so no fewer submissions can hold them.
  gpu().Executor().work_limit = scene.Bounds().Area();
  EXPECT_GE(FlushesIn(scene, Path::Direct), 62);
}

}  // namespace
}  // namespace glassproof
