// Layers through the public calls. The conformance tests hold Pipeline to the reference, so here
// the frame must equal Pipeline's own, byte for byte.
#include <algorithm>
#include <cstddef>

#include "gpu/passes/pipeline.h"
#include "gpu/pixels.h"
#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

constexpr Rect kPlace{20, 12, 56, 56};
const LayerConfig kConfig{.blur = 2, .translucency = 0.3f, .shadow = {ShadowKind::LayerColor}};

class Shapes : public HostTest {
 protected:
  static Image8 Draw(const Shape& shape) {
    const HostTexture target(device.Get(), Pattern());
    glass.LightAngle(40).BeginFrame({.target = target.rtv.Get()});
    glass.RenderLayer(shape, kPlace, kConfig);
    return Finish(glass);
  }
};

TEST_F(Shapes, DrawAsTheVerifiedPipelineDoes) {
  const Image8 ring = Ring();
  const HostTexture target(device.Get(), Pattern());
  const detail::Picture picture{detail::Surface::Upload(device.Get(), "ring", ring), 1,
                                PaintedRegion(ring)};
  detail::Pipeline(device.Get())
      .Draw({.backdrop = detail::HostBackdrop{},
             .target = target.rtv.Get(),
             .light_angle = 40,
             .elements = {detail::Layer{kPlace, kConfig, picture}}});
  context->ClearState();
  EXPECT_FALSE(target.Read() == Pattern());
  EXPECT_TRUE(Draw(ShapeOf(glass, ring)) == target.Read());
}

TEST_F(Shapes, AreTheSameFromPixelsPaddedRowsAndTextures) {
  const Image8 ring = Ring();
  const Image8 expected = Draw(ShapeOf(glass, ring));
  Image8 padded(53, 48, {9, 9, 9, 255});
  for (int y = 0; y < 48; ++y) std::copy_n(&ring(0, y), 48, &padded(0, y));
  EXPECT_TRUE(Draw(glass.CreateShape(padded.Pixels().data(), 48, 48, 53 * 4)) == expected);

  for (const DXGI_FORMAT format :
       {DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB}) {
    const HostTexture texture(device.Get(), ring, format);
    const Shape shape = glass.CreateShape(texture.texture.Get());
    texture.Write(Pattern(48, 48));  // the shape is a copy
    EXPECT_TRUE(Draw(shape) == expected) << format;
  }
}

TEST_F(Shapes, SuitAnyRendererAndAreNeverConfused) {
  Renderer uninitialised;
  const Shape ring = ShapeOf(uninitialised, Ring());
  const Image8 expected = Draw(ring);
  // Each of these is freed before the next is made, likely at the same address.
  for (int i = 0; i < 3; ++i) {
    EXPECT_FALSE(Draw(ShapeOf(glass, Pattern(48, 48, i))) == expected);
    EXPECT_TRUE(Draw(ShapeOf(glass, Ring())) == expected);
  }
}

TEST_F(Shapes, RefuseBadInputByName) {
  const Image8 ring = Ring();
  const void* pixels = ring.Pixels().data();
  const auto refused = [](const Shape& shape, const char* words) {
    return shape ? testing::AssertionFailure() << "it was accepted" : Blames(glass, words);
  };
  EXPECT_TRUE(refused(glass.CreateShape(nullptr, 4, 4), "null"));
  EXPECT_TRUE(refused(glass.CreateShape(pixels, 0, 4), "0x4"));
  EXPECT_TRUE(refused(glass.CreateShape(pixels, 4, 1 << 30), "16384"));
  EXPECT_TRUE(refused(glass.CreateShape(pixels, 48, 48, 48), "pitch"));
  EXPECT_TRUE(
      refused(glass.CreateShape(pixels, 48, 48, static_cast<std::size_t>(-192)), "negative"));
  EXPECT_TRUE(refused(glass.CreateShape(nullptr), "texture is null"));
  const HostTexture hdr(device.Get(), TextureDesc(DXGI_FORMAT_R16G16B16A16_FLOAT));
  EXPECT_TRUE(refused(glass.CreateShape(hdr.texture.Get()), "must be R8G8B8A8"));

  const HostTexture target(device.Get(), Pattern());
  glass.BeginFrame({.target = target.rtv.Get()});
  glass.RenderLayer({}, kPlace);
  EXPECT_FALSE(glass.EndFrame());
  EXPECT_TRUE(Blames(glass, "empty Shape"));
}

}  // namespace
}  // namespace glassproof::embedding
