// The library in a host's renderer: the textures that it takes and those that it refuses.
#include <array>
#include <cstdint>
#include <string>
#include "glass/d3d11/gpu.h"
#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

constexpr DXGI_FORMAT kRgba = DXGI_FORMAT_R8G8B8A8_UNORM, kBgra = DXGI_FORMAT_B8G8R8A8_UNORM;
const Image8 kPoison(kWidth, kHeight, {255, 0, 255, 7});

Image8 DrawInto(Renderer& renderer, const HostFrame& frame) {
  renderer.BeginFrame(frame);
  RenderPanel(renderer);
  return Finish(renderer);
}

TEST_F(HostTest, DrawsBetweenEitherFormatOnEveryPath) {
  for (const Path path : {Path::Auto, Path::Direct, Path::Pixel, Path::Compute}) {
    for (const DXGI_FORMAT from : {kRgba, kBgra}) {
      for (const DXGI_FORMAT to : {kRgba, kBgra}) {
        SCOPED_TRACE(testing::Message()
                     << "path " << static_cast<int>(path) << ", " << from << " to " << to);
        const HostTexture backdrop(device.Get(), Pattern(), from);
        const HostTexture target(device.Get(), kPoison, to,
                                 to == kRgba ? D3D11_BIND_UNORDERED_ACCESS : 0);
        glass.UsePath(path);
        EXPECT_TRUE(Conforms(
            PanelOver(Pattern()),
            DrawInto(glass, {backdrop.srv.Get(), target.rtv.Get(), target.uav.Get()}), path));
        EXPECT_TRUE(backdrop.Read() == Pattern());
      }
    }
  }
  EXPECT_EQ(glass.Width(), kWidth);
  EXPECT_EQ(glass.Height(), kHeight);
}

TEST_F(HostTest, DrawsInPlace) {
  for (const Path path : {Path::Direct, Path::Pixel, Path::Compute}) {
    for (const DXGI_FORMAT format : {kRgba, kBgra}) {
      SCOPED_TRACE(testing::Message()
                   << "path " << static_cast<int>(path) << ", format " << format);
      const HostTexture target(device.Get(), Pattern(), format,
                               format == kRgba ? D3D11_BIND_UNORDERED_ACCESS : 0);
      const Image8 frame =
          DrawInto(glass.UsePath(path), {nullptr, target.rtv.Get(), target.uav.Get()});
      EXPECT_TRUE(Conforms(PanelOver(Pattern()), frame, path));
      target.Write(Pattern());
      EXPECT_TRUE(DrawInto(glass, {target.srv.Get(), target.rtv.Get(), target.uav.Get()}) == frame);
    }
  }
}

TEST_F(HostTest, TakesTypelessMipmappedAndWriteOnlyTextures) {
  D3D11_TEXTURE2D_DESC write_only = TextureDesc(kRgba), mipmapped = TextureDesc(kRgba);
  write_only.BindFlags = D3D11_BIND_RENDER_TARGET;
  mipmapped.MipLevels = 4;
  for (const D3D11_TEXTURE2D_DESC& desc :
       {write_only, mipmapped, TextureDesc(DXGI_FORMAT_R8G8B8A8_TYPELESS)}) {
    SCOPED_TRACE(testing::Message() << "format " << desc.Format << ", mips " << desc.MipLevels);
    const HostTexture backdrop(device.Get(), desc, kRgba), target(device.Get(), desc, kRgba);
    backdrop.Write(Pattern());
    target.Write(Pattern());
    EXPECT_TRUE(Conforms(PanelOver(Pattern()), DrawInto(glass, {nullptr, target.rtv.Get()})));
    if (!backdrop.srv) continue;
    EXPECT_TRUE(
        Conforms(PanelOver(Pattern()), DrawInto(glass, {backdrop.srv.Get(), target.rtv.Get()})));
  }
}

TEST_F(HostTest, SeesNewContentInTheSameBackdrop) {
  const HostTexture backdrop(device.Get(), Pattern()), target(device.Get(), kPoison);
  int seed = 0;
  for (const std::uint64_t version : {0, 0, 1, 2, 0}) {
    const Image8 content = Pattern(kWidth, kHeight, ++seed);
    backdrop.Write(content);
    const HostFrame views{backdrop.srv.Get(), target.rtv.Get(), nullptr, version};
    const Image8 frame = DrawInto(glass, views);
    EXPECT_TRUE(Conforms(PanelOver(content), frame)) << "frame " << seed;
    target.Write(kPoison);
    EXPECT_TRUE(DrawInto(glass, views) == frame) << "frame " << seed;
  }
}

TEST_F(HostTest, KeepsNoReferenceToTheHostsTextures) {
  const HostTexture backdrop(device.Get(), Pattern());
  const HostTexture target(device.Get(), kPoison, kRgba, D3D11_BIND_UNORDERED_ACCESS);
  const auto counts = [&] {
    return std::array{References(backdrop.srv.Get()), References(backdrop.texture.Get()),
                      References(target.rtv.Get()), References(target.uav.Get()),
                      References(target.texture.Get())};
  };
  const auto before = counts();
  for (const Path path : {Path::Direct, Path::Pixel, Path::Compute}) {
    DrawInto(glass.UsePath(path), {backdrop.srv.Get(), target.rtv.Get(), target.uav.Get(), 77});
    EXPECT_EQ(counts(), before);
  }
}

TEST_F(HostTest, RefusesViewsByName) {
  const HostTexture good(device.Get(), Pattern());
  const auto expect_refusal = [&](const HostFrame& frame, const std::string& words) {
    EXPECT_FALSE(glass.BeginFrame(frame)) << words;
    RenderPanel(glass);
    EXPECT_FALSE(glass.EndFrame());
    EXPECT_TRUE(Blames(glass, words.c_str())) << words;
  };
  const auto expect_both_refused = [&](const HostTexture& bad, const std::string& words) {
    expect_refusal({good.srv.Get(), bad.rtv.Get()}, "the target " + words);
    expect_refusal({bad.srv.Get(), good.rtv.Get()}, "the backdrop " + words);
  };
  D3D11_TEXTURE2D_DESC multisampled = TextureDesc(kRgba), array = multisampled, mips = array;
  multisampled.SampleDesc.Count = 4;
  array.ArraySize = mips.MipLevels = 2;
  ID3D11Device* on = device.Get();
  expect_refusal(
      {HostTexture(on, TextureDesc(DXGI_FORMAT_R16G16B16A16_FLOAT)).srv.Get(), good.rtv.Get()},
      "format is not the target's");
  expect_both_refused({on, TextureDesc(DXGI_FORMAT_R8_UNORM)}, "is of an unsupported format");
  expect_both_refused({on, multisampled}, "is multisampled; resolve it first");
  expect_both_refused({on, array}, "is a texture array");
  const ComPtr<ID3D11Device> other_device = CreateDevice({});
  expect_both_refused({other_device.Get(), Pattern()}, "belongs to another device");

  expect_refusal({good.srv.Get(), nullptr}, "the target is null");
  expect_refusal({HostTexture(on, Pattern(8, 9)).srv.Get(), good.rtv.Get()},
                 "8x9, is not the target's, 96x80");
  const HostTexture unordered(on, Pattern(), kRgba, D3D11_BIND_UNORDERED_ACCESS);
  expect_refusal({nullptr, good.rtv.Get(), unordered.uav.Get()}, "another texture");
  D3D11_RENDER_TARGET_VIEW_DESC second_mip{kRgba, D3D11_RTV_DIMENSION_TEXTURE2D};
  second_mip.Texture2D.MipSlice = 1;
  ComPtr<ID3D11RenderTargetView> mip_view;
  ASSERT_HRESULT_SUCCEEDED(
      on->CreateRenderTargetView(HostTexture(on, mips).texture.Get(), &second_mip, &mip_view));
  expect_refusal({nullptr, mip_view.Get()}, "mip 0");

  EXPECT_FALSE(glass.BeginFrame());
  EXPECT_TRUE(Blames(glass, "takes a HostFrame"));

  EXPECT_TRUE(good.Read() == Pattern());
  EXPECT_TRUE(Conforms(PanelOver(Pattern()),
                       DrawInto(glass.UsePath(Path::Auto), {nullptr, good.rtv.Get()})));
}

TEST_F(HostTest, RefusesDevicesAndContextsByName) {
  Renderer other;
  EXPECT_TRUE(Blames(other.Init(nullptr, context.Get()), "device is null"));
  EXPECT_TRUE(Blames(other.Init(device.Get(), nullptr), "context is null"));
  ComPtr<ID3D11DeviceContext> deferred;
  ASSERT_HRESULT_SUCCEEDED(device->CreateDeferredContext(0, &deferred));
  EXPECT_TRUE(Blames(other.Init(device.Get(), deferred.Get()), "deferred"));

  const D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_10_1;
  ComPtr<ID3D11Device> old;
  ComPtr<ID3D11DeviceContext> old_context;
  ASSERT_HRESULT_SUCCEEDED(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_WARP, nullptr, 0, &level, 1,
                                             D3D11_SDK_VERSION, &old, nullptr, &old_context));
  EXPECT_TRUE(Blames(other.Init(old.Get(), old_context.Get()), "feature level"));
  EXPECT_TRUE(Blames(other.Init(device.Get(), old_context.Get()), "another device"));
  EXPECT_FALSE(other);
}

}  // namespace
}  // namespace glassproof::embedding
