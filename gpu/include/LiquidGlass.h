// LiquidGlass: frosted, refracting glass for Direct3D 11.
//
//   LiquidGlass::Renderer glass;
//   glass.Init(hwnd, width, height).Preset(LiquidGlass::GlassPreset::Regular);
//
//   glass.BeginFrame();
//   glass.RenderGlass(x, y, w, h);
//   glass.EndFrame();
//
// Nothing here throws or prints. A call that fails says so in its result, and Error() says why.
// Use a Renderer from one thread at a time.
#pragma once

#if __cplusplus <= 201703L && (!defined(_MSVC_LANG) || _MSVC_LANG <= 201703L)
#error "LiquidGlass needs C++20: compile with /std:c++20 or -std=c++20"
#endif

#include <d3d11.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>

#include "reference/types/config.h"
#include "reference/types/presets.h"

namespace LiquidGlass {

namespace detail {
struct Pixels;
class Engine;
}  // namespace detail

// Views of a host's own textures: mip 0 of a single-sample 2D texture, as R8G8B8A8 or B8G8R8A8
// (UNORM or sRGB), R10G10B10A2_UNORM or R16G16B16A16_FLOAT (scRGB). Alpha is premultiplied. The
// renderer lets go of them in EndFrame.
struct HostFrame {
  ID3D11ShaderResourceView* backdrop = nullptr;  // the target's size; null draws in place
  ID3D11RenderTargetView* target = nullptr;
  ID3D11UnorderedAccessView* target_uav = nullptr;  // optional; makes Path::Compute faster
  std::uint64_t backdrop_version = 0;  // repeat it to promise the same pixels; 0 promises nothing
  float white_level = 1;  // what an scRGB target holds for SDR white: its cd/m2, over 80
};

// The image of a layer: alpha is its outline and colour its tint. Copies share the pixels, which
// are freed with the last copy. A shape suits any Renderer and outlives device loss.
class Shape {
 public:
  explicit operator bool() const noexcept { return pixels_ != nullptr; }

 private:
  friend class Renderer;
  std::shared_ptr<const detail::Pixels> pixels_;
};

class Renderer {
 public:
  Renderer() noexcept;
  Renderer(Renderer&&) noexcept;
  Renderer& operator=(Renderer&&) noexcept;
  ~Renderer();

  // Draws to a window, on a device and swap chain of its own. It takes the first that works of
  // `adapter`, the default adapter and WARP, and builds them again after device loss.
  Renderer& Init(HWND window, int width, int height, IDXGIAdapter* adapter = nullptr) noexcept;
  // Draws into a host's textures, and leaves the immediate context's state as it found it.
  Renderer& Init(ID3D11Device* device, ID3D11DeviceContext* context) noexcept;

  // Creates the shaders, buffers and frame-sized textures now, so that the first frame is as quick
  // as the rest. Call it after Init and UsePath. A host passes its target's size and format.
  bool Prepare(int width = 0, int height = 0,
               DXGI_FORMAT format = DXGI_FORMAT_R8G8B8A8_UNORM) noexcept;
  // For live tuning: compiles a folder's edited copies of shaders/, with d3dcompiler_47.dll. If one
  // fails, the old shaders stay. An empty path brings back the library's own.
  bool LoadShaders(const std::filesystem::path& folder) noexcept;

  explicit operator bool() const noexcept;  // whether the last Init succeeded
  const char* Error() const noexcept;       // the latest failure since Init began, in UTF-8, or ""

  // The window's new client size, for the next frame. A side of 0 means minimised.
  bool Resize(int width, int height) noexcept;

  // A window's backdrop: a colour, under an image that is scaled and cropped to cover it.
  Renderer& SetBackgroundColor(float r, float g, float b) noexcept;
  bool LoadBackgroundImage(const std::filesystem::path& file) noexcept;
  // Copies RGBA8 rows with straight alpha, `pitch` bytes apart (0: no gap between them).
  bool SetBackgroundImage(const void* rgba, int width, int height, std::size_t pitch = 0) noexcept;
  Renderer& ClearBackground() noexcept;  // white, with no image

  // The material of the panels that follow. GlassConfig describes each value.
  Renderer& Config(const GlassConfig& config) noexcept { return Set(config_, config); }
  // The whole material that RenderGlass would draw there with, a preset's values included.
  GlassConfig ConfigFor(const Rect& rect) const noexcept;
  // The same for the latest panel, or before any for a button.
  GlassConfig Config() const noexcept { return ConfigFor(latest_); }
  // Fits the look to each panel's size. A setter that follows wins, and Config ends the preset.
  Renderer& Preset(GlassPreset preset) noexcept {
    preset_ = preset;
    set_since_preset_ = 0;
    return *this;
  }
  // Whether presets and opaque panels are light or dark.
  Renderer& Appearance(GlassAppearance appearance) noexcept {
    appearance_ = config_.appearance = appearance;
    return *this;
  }
  Renderer& Blur(float sigma) noexcept { return Set(config_.blur, sigma); }
  Renderer& BlurRamp(const Point& from, const Point& to) noexcept {
    return Set(config_.blur_ramp, LiquidGlass::BlurRamp{from, to});
  }
  Renderer& BlurInside(bool on) noexcept { return Set(config_.blur_inside, on); }
  Renderer& Magnification(float factor) noexcept { return Set(config_.magnification, factor); }
  Renderer& Presence(float presence) noexcept { return Set(config_.presence, presence); }
  Renderer& Kernel(BlurKernel kernel) noexcept { return Set(config_.blur_kernel, kernel); }
  Renderer& Radius(float all) noexcept { return Set(config_.radius, Radii(all)); }
  Renderer& Radius(float top_left, float top_right, float bottom_right,
                   float bottom_left) noexcept {
    return Set(config_.radius, Radii(top_left, top_right, bottom_right, bottom_left));
  }
  Renderer& Saturation(float gain) noexcept { return Set(config_.saturation, gain); }
  Renderer& RefractionAmount(float px) noexcept { return Set(config_.refraction_amount, px); }
  Renderer& RefractionHeight(float px) noexcept { return Set(config_.refraction_height, px); }
  Renderer& Dispersion(float amount) noexcept { return Set(config_.dispersion, amount); }
  Renderer& Depth(bool on) noexcept { return Set(config_.depth, on); }
  Renderer& Darkening(float gain) noexcept { return Set(config_.darkening, gain); }
  Renderer& Tint(float r, float g, float b, float strength) noexcept {
    return Set(config_.tint, Color{r, g, b, strength});
  }
  Renderer& Shadow(float x, float y, float softness, float opacity) noexcept {
    return Set(config_.shadow, PanelShadow{{x, y}, softness, opacity});
  }
  Renderer& Stacked(bool on) noexcept { return Set(config_.stacked, on); }
  Renderer& Opacity(float opacity) noexcept { return Set(config_.opacity, opacity); }
  Renderer& Highlight(float strength) noexcept { return Set(config_.highlight, strength); }
  Renderer& Spotlight(float x, float y, float radius, float intensity) noexcept {
    return Set(config_.spotlight, LiquidGlass::Spotlight{{x, y}, radius, intensity});
  }
  Renderer& Corners(CornerStyle style) noexcept { return Set(config_.corners, style); }
  Renderer& HighlightWidth(float px) noexcept { return Set(config_.highlight_width, px); }
  Renderer& LegibleFor(const Color& text) noexcept { return Set(config_.legible_for, text); }
  Renderer& Clip(const std::optional<Rect>& clip) noexcept { return Set(config_.clip, clip); }
  Renderer& Group(int group, float merge = 0) noexcept {
    return Set(config_.group, group).Set(config_.merge, merge);
  }
  Renderer& TextProbe(int probe) noexcept { return Set(config_.text_probe, probe); }

  // Multiplies every position and length of the elements that follow: pass the DPI / 96.
  Renderer& Scale(float scale) noexcept;
  // Where the light comes from, in degrees clockwise from the top. It holds for a whole frame.
  Renderer& LightAngle(float degrees) noexcept;
  Renderer& UsePath(Path path) noexcept;
  // The most that cached fields, shadows and blurs may hold between frames.
  Renderer& CacheBudget(std::size_t bytes) noexcept;
  // Whether EndFrame waits for the window's display. It does by default.
  Renderer& VSync(bool on) noexcept;
  // Makes the elements that follow opaque, for people who have turned transparency off. A lens
  // still shows what is under it.
  Renderer& ReduceTransparency(bool on) noexcept;

  // Copies RGBA8 rows with straight alpha, `pitch` bytes apart (0: no gap between them).
  Shape CreateShape(const void* rgba, int width, int height, std::size_t pitch = 0) noexcept;
  // Copies what an RGBA8 or BGRA8 texture on this device holds now, waiting for the GPU.
  Shape CreateShape(ID3D11Texture2D* texture) noexcept;

  bool BeginFrame() noexcept;                        // with a window
  bool BeginFrame(const HostFrame& frame) noexcept;  // in a host

  // Elements are drawn in the order given. Values out of range are clamped, NaN stands for the
  // default, and a rectangle that is not finite or has no area draws nothing.
  void RenderGlass(float x, float y, float width, float height) noexcept;
  void RenderGlass(float x, float y, float width, float height, const GlassConfig& config) noexcept;
  void RenderLayer(const Shape& shape, const Rect& rect, const LayerConfig& config = {}) noexcept;

  // Draws the elements so far and returns the target, for drawing over the glass. The elements that
  // follow have all that it then holds behind them.
  // Null if the window is minimised or drawing failed. Keep no reference beyond EndFrame.
  ID3D11RenderTargetView* Flush() noexcept;
  // Draws the elements that no Flush has, and presents a window. False if any call in it failed.
  bool EndFrame() noexcept;

  // Which text suits the panel that has this `text_probe`. It never waits for the GPU, so it is
  // Unknown for the panel's first frames. A change must last for several frames before it shows.
  TextTone TextToneOf(int probe) noexcept;

  // Saves the frame being recorded, or the next if any of it is drawn, as scenes and their images
  // in `folder`, for `glassproof verify`. That frame waits for the GPU, and EndFrame writes them.
  bool Capture(const std::filesystem::path& folder) noexcept;

  // Not AddRef'ed. With a window, the BeginFrame after a device loss replaces both.
  ID3D11Device* GetDevice() const noexcept;
  ID3D11DeviceContext* GetContext() const noexcept;
  // The size in pixels of the window, or of the host's latest target.
  int Width() const noexcept;
  int Height() const noexcept;

 private:
  // A bit for each four bytes of `config` that `field` takes.
  template <class T>
  static std::uint64_t WordsOf(const GlassConfig& config, const T& field) noexcept {
    static_assert(sizeof config / 4 < 64);
    const auto at = reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&config);
    return ((std::uint64_t{1} << (sizeof field + 3) / 4) - 1) << at / 4;
  }

  template <class T>
  Renderer& Set(T& field, const T& value) noexcept {
    field = value;
    set_since_preset_ |= WordsOf(config_, field);
    return *this;
  }

  GlassConfig config_;
  std::optional<GlassPreset> preset_;
  std::uint64_t set_since_preset_ = 0;
  GlassAppearance appearance_ = GlassAppearance::Light;
  Rect latest_{0, 0, 44, 44};
  std::unique_ptr<detail::Engine> engine_;
};

}  // namespace LiquidGlass
