#include "tests/embedding/support.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "glass/d3d11/gpu.h"
#include "glass/oracles.h"
#include "judge/verdict.h"

namespace glassproof::embedding {
namespace {

using detail::Check;

void PumpMessages() {
  for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
}

ComPtr<ID3D11DeviceContext> ContextOf(ID3D11DeviceChild* child) {
  ComPtr<ID3D11Device> device;
  child->GetDevice(&device);
  ComPtr<ID3D11DeviceContext> context;
  device->GetImmediateContext(&context);
  return context;
}

// Between RGBA and the texture's own order, either way.
Image8 Reordered(Image8 image, ID3D11Texture2D* texture) {
  D3D11_TEXTURE2D_DESC desc;
  texture->GetDesc(&desc);
  if (desc.Format != DXGI_FORMAT_B8G8R8A8_UNORM) return image;
  for (Rgba8& pixel : image.Pixels()) pixel = {pixel[2], pixel[1], pixel[0], pixel[3]};
  return image;
}

// Apart from the library's own readback, which is under test.
Image8 ReadTexture(ID3D11Texture2D* texture) {
  D3D11_TEXTURE2D_DESC desc;
  texture->GetDesc(&desc);
  const D3D11_TEXTURE2D_DESC staging_desc{
      desc.Width, desc.Height,          1, 1, desc.Format, {1, 0}, D3D11_USAGE_STAGING,
      0,          D3D11_CPU_ACCESS_READ};
  ComPtr<ID3D11Device> device;
  texture->GetDevice(&device);
  ComPtr<ID3D11Texture2D> staging;
  Check(device->CreateTexture2D(&staging_desc, nullptr, &staging), "creating a staging texture");
  const ComPtr<ID3D11DeviceContext> context = ContextOf(texture);
  context->CopySubresourceRegion(staging.Get(), 0, 0, 0, 0, texture, 0, nullptr);
  D3D11_MAPPED_SUBRESOURCE mapped;
  Check(context->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped), "mapping");
  Image8 image(static_cast<int>(desc.Width), static_cast<int>(desc.Height));
  for (int y = 0; y < image.Height(); ++y) {
    std::copy_n(static_cast<const Rgba8*>(mapped.pData) + y * mapped.RowPitch / 4, desc.Width,
                &image(0, y));
  }
  context->Unmap(staging.Get(), 0);
  return Reordered(std::move(image), texture);
}

D3D11_TEXTURE2D_DESC WithBinds(D3D11_TEXTURE2D_DESC desc, UINT binds) {
  desc.BindFlags |= binds;
  return desc;
}

}  // namespace

TestWindow::TestWindow(int width, int height)
    : handle_(CreateWindowW(L"STATIC", L"embedding test", WS_POPUP | WS_VISIBLE, 0, 0, width,
                            height, nullptr, nullptr, nullptr, nullptr)) {
  if (!handle_) throw std::runtime_error("could not open a window");
  PumpMessages();
}

TestWindow::~TestWindow() { DestroyWindow(handle_); }

void TestWindow::Resize(int width, int height) {
  SetWindowPos(handle_, nullptr, 0, 0, width, height, SWP_NOMOVE | SWP_NOZORDER);
  PumpMessages();
}

void TestWindow::Show(int command) { ShowWindow(handle_, command); }

D3D11_TEXTURE2D_DESC TextureDesc(DXGI_FORMAT format, int width, int height) {
  return {static_cast<UINT>(width),
          static_cast<UINT>(height),
          1,
          1,
          format,
          {1, 0},
          D3D11_USAGE_DEFAULT,
          D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE};
}

HostTexture::HostTexture(ID3D11Device* device, const D3D11_TEXTURE2D_DESC& desc,
                         DXGI_FORMAT view_format) {
  Check(device->CreateTexture2D(&desc, nullptr, &texture), "creating a texture");
  const bool typed = view_format == DXGI_FORMAT_UNKNOWN;
  if (desc.BindFlags & D3D11_BIND_SHADER_RESOURCE) {
    D3D11_SHADER_RESOURCE_VIEW_DESC view{view_format, D3D11_SRV_DIMENSION_TEXTURE2D};
    view.Texture2D.MipLevels = desc.MipLevels;
    Check(device->CreateShaderResourceView(texture.Get(), typed ? nullptr : &view, &srv),
          "creating a view");
  }
  if (desc.BindFlags & D3D11_BIND_RENDER_TARGET) {
    const D3D11_RENDER_TARGET_VIEW_DESC view{view_format, D3D11_RTV_DIMENSION_TEXTURE2D};
    Check(device->CreateRenderTargetView(texture.Get(), typed ? nullptr : &view, &rtv),
          "creating a view");
  }
  if (desc.BindFlags & D3D11_BIND_UNORDERED_ACCESS) {
    Check(device->CreateUnorderedAccessView(texture.Get(), nullptr, &uav), "creating a view");
  }
}

HostTexture::HostTexture(ID3D11Device* device, const Image8& image, DXGI_FORMAT format,
                         UINT more_binds)
    : HostTexture(device,
                  WithBinds(TextureDesc(format, image.Width(), image.Height()), more_binds)) {
  Write(image);
}

void HostTexture::Write(const Image8& image) const {
  const Image8 stored = Reordered(image, texture.Get());
  ContextOf(texture.Get())
      ->UpdateSubresource(texture.Get(), 0, nullptr, stored.Pixels().data(), 4 * image.Width(), 0);
}

Image8 HostTexture::Read() const { return ReadTexture(texture.Get()); }

void HostTest::SetUpTestSuite() {
  device = CreateDevice({});
  device->GetImmediateContext(&context);
  glass.Init(device.Get(), context.Get());
}

void HostTest::TearDownTestSuite() {
  glass = Renderer();
  context.Reset();
  device.Reset();
}

void HostTest::SetUp() {
  ASSERT_TRUE(glass) << glass.Error();
  glass.Config({}).Scale(1).LightAngle(315).UsePath(Path::Auto);
}

Image8 Pattern(int width, int height, int seed) {
  Image8 image(width, height);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool odd = (x / 12 + y / 12 + seed) % 2 != 0;
      image(x, y) = {static_cast<std::uint8_t>(odd ? 230 : 40),
                     static_cast<std::uint8_t>(x * 255 / width),
                     static_cast<std::uint8_t>(y * 5 + seed * 70), 255};
    }
  }
  return image;
}

Image8 Ring(int side) {
  Image8 image(side, side);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double radius = std::hypot(x + 0.5 - side / 2.0, y + 0.5 - side / 2.0);
      const double inside = side * 0.15 - std::abs(radius - side * 0.3);
      image(x, y) = {240, 120, 20,
                     static_cast<std::uint8_t>(255 * std::clamp(inside + 0.5, 0.0, 1.0))};
    }
  }
  return image;
}

Scene PanelOver(const Image8& backdrop, const GlassConfig& config, Rect rect) {
  Scene scene{backdrop.Width(), backdrop.Height()};
  scene.background_image = std::make_shared<const Image8>(backdrop);
  scene.elements.emplace_back(PanelElement{rect, config});
  return scene;
}

void RenderPanel(Renderer& renderer, const Rect& rect) {
  renderer.RenderGlass(rect.x, rect.y, rect.width, rect.height);
}

void SetBackground(Renderer& renderer, const Image8& image) {
  if (!renderer.SetBackgroundImage(image.Pixels().data(), image.Width(), image.Height())) {
    throw std::runtime_error(renderer.Error());
  }
}

Shape ShapeOf(Renderer& renderer, const Image8& image) {
  return renderer.CreateShape(image.Pixels().data(), image.Width(), image.Height());
}

Image8 Finish(Renderer& renderer) {
  Image8 frame;
  if (ID3D11RenderTargetView* target = renderer.Flush()) {
    ComPtr<ID3D11Resource> resource;
    target->GetResource(&resource);
    ComPtr<ID3D11Texture2D> texture;
    Check(resource.As(&texture), "asking for the target's texture");
    frame = ReadTexture(texture.Get());
  }
  if (!renderer.EndFrame() || frame.Empty()) {
    throw std::runtime_error(std::string("no frame was drawn: ") + renderer.Error());
  }
  return frame;
}

Image8 DrawPanel(Renderer& renderer, const Rect& rect) {
  renderer.BeginFrame();
  RenderPanel(renderer, rect);
  return Finish(renderer);
}

testing::AssertionResult Conforms(const Scene& scene, const Image8& frame, Path path) {
  if (frame.Bounds() != scene.Bounds()) {
    return testing::AssertionFailure() << "the frame is " << frame.Width() << "x" << frame.Height();
  }
  const PassResult result = JudgeFrame(scene, frame, path);
  if (!result.failure) return testing::AssertionSuccess();
  return testing::AssertionFailure() << Describe(result);
}

testing::AssertionResult Blames(const Renderer& renderer, const char* words) {
  if (std::string_view(renderer.Error()).find(words) != std::string_view::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "the error is \"" << renderer.Error() << '"';
}

ULONG References(IUnknown* object) {
  object->AddRef();
  return object->Release();
}

}  // namespace glassproof::embedding
