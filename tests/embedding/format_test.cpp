// Real back buffers, through the public calls. `verify` holds their pixels to the reference.
#include <cmath>
#include <cstring>
#include <utility>

#include "glass/d3d11/gpu.h"
#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

using detail::kHalf4, detail::kRgb10A2, detail::kRgba8;
using Color4 = Eigen::Array4d;
constexpr Path kEveryPath[] = {Path::Direct, Path::Pixel, Path::Compute};

class Formats : public testing::Test {
 protected:
  // Draws a panel in place over those texels.
  Texture Draw(DXGI_FORMAT format, const reference::Shader<double>& texels, float white_level = 1) {
    const Surface target = gpu.CreateTarget({kWidth, kHeight}, format);
    gpu.Fill(target, reference::Drawn<double>(target.Bounds(), texels));
    before = gpu.Read(target)->Decode();
    glass.BeginFrame({.target = target.rtv.Get(), .white_level = white_level});
    RenderPanel(glass);
    EXPECT_TRUE(glass.EndFrame()) << glass.Error();
    return gpu.Read(target)->Decode();
  }

  Gpu gpu{{}};
  Renderer glass = std::move(Renderer().Init(gpu.Device(), gpu.Context()));
  Texture before;
};

TEST_F(Formats, AnSrgbViewGetsTheBytesOfAUnormOne) {
  const Texture pattern = reference::ToTexture(Pattern());
  const auto texels = [&](int x, int y) { return pattern.Low(x, y); };
  for (const Path path : kEveryPath) {
    glass.UsePath(path);
    const Image8 plain = reference::ToImage8(Draw(detail::kBgra8, texels));
    EXPECT_TRUE(reference::ToImage8(Draw(DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, texels)) == plain);
    EXPECT_TRUE(Conforms(PanelOver(Pattern()),
                         reference::ToImage8(Draw(DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, texels)), path));
  }
}

TEST_F(Formats, WidePixelsThatNoGlassTouchesKeepTheirBits) {
  glass.Shadow(0, 0, 0, 0).Radius(24);
  for (const DXGI_FORMAT format : {kRgb10A2, kHalf4}) {
    for (const Path path : kEveryPath) {
      glass.UsePath(path);
      const Texture after = Draw(
          format, [](int x, int y) { return Color4(x / 97.0, y / 81.0, 0.3, 1); }, 2.5f);
      const Region corner{18, 14, 22, 18};  // within the panel's rectangle
      for (const Region& region : {corner, Region::OfSize(kWidth, 12)}) {
        region.ForEach(
            [&](int x, int y) { ASSERT_TRUE((after.low(x, y) == before.low(x, y)).all()); });
      }
    }
  }
}

TEST_F(Formats, ScRgbKeepsItsBrightnessAndTakesItsWhite) {
  glass.Darkening(1).Saturation(1);
  EXPECT_NEAR(Draw(kHalf4, [](int, int) { return Color4(9, 4, -0.05, 1); }).Low(48, 38)[0], 9,
              0.08);
  glass.Tint(1, 1, 1, 1);
  EXPECT_NEAR(Draw(
                  kHalf4, [](int, int) { return Color4(0, 0, 0, 1); }, 2.5f)
                  .Low(48, 38)[0],
              2.5, 0.01);
}

TEST_F(Formats, ANanInScRgbDoesNotSpread) {
  const Texture after = Draw(kHalf4, [](int x, int y) {
    return y != 38 || x / 2 != 24 ? Color4(0.2, 0.2, 0.2, 1)
                                  : Color4::Constant(x == 48 ? NAN : HUGE_VAL).eval();
  });
  Region{30, 20, 47, 50}.ForEach(
      [&](int x, int y) { ASSERT_TRUE(after.low(x, y).isFinite().all()); });
}

// Many games leave anything in the alpha of a back buffer that is shown opaque.
TEST_F(Formats, AlphaIsKeptAndDoesNotChangeTheColour) {
  for (const Path path : kEveryPath) {
    glass.UsePath(path).Highlight(1);
    const auto with_alpha = [&](double alpha) {
      return Draw(kRgba8, [=](int x, int y) { return Color4(x / 500.0, y / 500.0, 0.1, alpha); });
    };
    const Texture opaque = with_alpha(1), clear = with_alpha(0), half = with_alpha(0.4);
    EXPECT_NEAR(half.Low(48, 38)[3], 0.4, 1.1 / 255);
    opaque.Bounds().ForEach([&](int x, int y) {
      ASSERT_EQ(opaque.low(x, y)[3], 1);
      ASSERT_TRUE((opaque.low(x, y) == clear.low(x, y)).head<3>().all());
    });
  }
}

}  // namespace
}  // namespace glassproof::embedding
