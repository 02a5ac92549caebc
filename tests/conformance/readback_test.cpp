#include <gtest/gtest.h>

#include <vector>

#include "tests/conformance/shared_gpu.h"

namespace glassproof {
namespace {

using Reading = GpuTest;

TEST_F(Reading, ATextureLargerThanTheStagingOneComesBackWhole) {
  const Surface surface =
      Surface::Create(gpu().Device(), "large", 2048, 1100, DXGI_FORMAT_R32G32B32A32_FLOAT);
  const auto texel_at = [](int x, int y) -> Eigen::Array4f {
    return Eigen::Array4i(x, y, x + y, 1).cast<float>();
  };
  std::vector<Eigen::Array4f> texels;
  surface.Bounds().ForEach([&](int x, int y) { texels.push_back(texel_at(x, y)); });
  gpu().Context()->UpdateSubresource(surface.texture.Get(), 0, nullptr, texels.data(),
                                     surface.width * sizeof texels[0], 0);

  const Region part{3, 5, 2047, 1099};
  const SharedReadback readback = gpu().Read(surface, part);
  gpu().ReleaseStaging();
  const Texture view = readback->View();
  int wrong = 0;
  part.ForEach([&](int x, int y) { wrong += (view.Texel(x, y) != texel_at(x, y)).any(); });
  EXPECT_EQ(wrong, 0);
}

}  // namespace
}  // namespace glassproof
