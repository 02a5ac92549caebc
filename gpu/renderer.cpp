// The public face of Engine: no exception gets past here.
#include <cstdio>
#include <exception>
#include <filesystem>
#include <memory>
#include <new>
#include <utility>

#include "LiquidGlass.h"
#include "gpu/engine.h"
#include "gpu/sanitize.h"
#include "reference/types/parameters.h"

namespace LiquidGlass {
namespace {

using detail::CopyPixels, detail::DecodeWithWic;

// Runs `work` on the engine, which is made on first use. A failure becomes the engine's error.
template <class Work>
bool Guarded(std::unique_ptr<detail::Engine>& engine, const Work& work) noexcept {
  const auto report = [&](const char* message) {
    if (engine) std::snprintf(engine->error, sizeof engine->error, "%s", message);
    return false;
  };
  try {
    if (!engine) engine = std::make_unique<detail::Engine>();
    work();
    return true;
  } catch (const std::bad_alloc&) {
    return report("out of memory");
  } catch (const std::exception& error) {
    return report(error.what());
  }
}

std::shared_ptr<const detail::Pixels> SharePixels(Image8 image) {
  return std::make_shared<const detail::Pixels>(detail::Pixels{std::move(image)});
}

}  // namespace

Renderer::Renderer() noexcept = default;
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Renderer& Renderer::Init(HWND window, int width, int height, IDXGIAdapter* adapter) noexcept {
  Guarded(engine_, [&] { engine_->InitWindow(window, width, height, adapter); });
  return *this;
}

Renderer& Renderer::Init(ID3D11Device* device, ID3D11DeviceContext* context) noexcept {
  Guarded(engine_, [&] { engine_->InitHost(device, context); });
  return *this;
}

bool Renderer::Prepare(int width, int height, DXGI_FORMAT format) noexcept {
  return Guarded(engine_, [&] { engine_->Prepare(width, height, format); });
}

bool Renderer::LoadShaders(const std::filesystem::path& folder) noexcept {
  return Guarded(engine_, [&] {
    engine_->UseShaders(folder.empty() ? detail::EmbeddedShaders()
                                       : detail::LoadShaderFolder(folder));
  });
}

Renderer::operator bool() const noexcept { return engine_ && engine_->Ready(); }
const char* Renderer::Error() const noexcept { return engine_ ? engine_->error : ""; }

bool Renderer::Resize(int width, int height) noexcept {
  return Guarded(engine_, [&] { engine_->Resize(width, height); });
}

Renderer& Renderer::SetBackgroundColor(float r, float g, float b) noexcept {
  const Color color = detail::Sanitized(Color{r, g, b, 1}, Color{1, 1, 1, 1});
  Guarded(engine_, [&] { engine_->settings.background = color; });
  return *this;
}

bool Renderer::LoadBackgroundImage(const std::filesystem::path& file) noexcept {
  return Guarded(engine_, [&] { engine_->settings.picture = SharePixels(DecodeWithWic(file)); });
}

bool Renderer::SetBackgroundImage(const void* rgba, int width, int height,
                                  std::size_t pitch) noexcept {
  return Guarded(engine_, [&] {
    engine_->settings.picture = SharePixels(CopyPixels(rgba, width, height, pitch));
  });
}

Renderer& Renderer::ClearBackground() noexcept {
  Guarded(engine_, [&] { engine_->settings.picture.reset(); });
  return SetBackgroundColor(1, 1, 1);
}

Renderer& Renderer::Scale(float scale) noexcept {
  Guarded(engine_, [&] { engine_->settings.scale = detail::SanitizedScale(scale); });
  return *this;
}

Renderer& Renderer::LightAngle(float degrees) noexcept {
  const float angle = detail::SanitizedAngle(degrees, detail::Engine::Settings{}.light_angle);
  Guarded(engine_, [&] { engine_->settings.light_angle = angle; });
  return *this;
}

Renderer& Renderer::UsePath(Path path) noexcept {
  const bool known = path == Path::Direct || path == Path::Pixel || path == Path::Compute;
  Guarded(engine_, [&] { engine_->settings.path = known ? path : Path::Auto; });
  return *this;
}

Renderer& Renderer::CacheBudget(std::size_t bytes) noexcept {
  Guarded(engine_, [&] { engine_->settings.cache_budget = bytes; });
  return *this;
}

Renderer& Renderer::VSync(bool on) noexcept {
  Guarded(engine_, [&] { engine_->settings.vsync = on; });
  return *this;
}

Renderer& Renderer::ReduceTransparency(bool on) noexcept {
  Guarded(engine_, [&] { engine_->settings.reduce_transparency = on; });
  return *this;
}

TextTone Renderer::TextToneOf(int probe) noexcept {
  TextTone tone = TextTone::Unknown;
  Guarded(engine_, [&] { tone = engine_->ToneOf(probe); });
  return tone;
}

Shape Renderer::CreateShape(const void* rgba, int width, int height, std::size_t pitch) noexcept {
  Shape shape;
  Guarded(engine_, [&] { shape.pixels_ = SharePixels(CopyPixels(rgba, width, height, pitch)); });
  return shape;
}

Shape Renderer::CreateShape(ID3D11Texture2D* texture) noexcept {
  Shape shape;
  Guarded(engine_, [&] { shape.pixels_ = SharePixels(engine_->Download(texture, "the shape")); });
  return shape;
}

bool Renderer::BeginFrame() noexcept {
  return Guarded(engine_, [&] { engine_->BeginWindowFrame(); });
}

bool Renderer::BeginFrame(const HostFrame& frame) noexcept {
  return Guarded(engine_, [&] { engine_->BeginHostFrame(frame); });
}

GlassConfig Renderer::ConfigFor(const Rect& rect) const noexcept {
  GlassConfig config = config_;
  if (preset_) {
    // A preset gives the whole look, but for what has been set since. The rest is the panel's
    // state.
    GlassConfig preset = PresetConfig(*preset_, rect, appearance_);
    preset.stacked |= config.stacked, preset.opaque = config.opaque, preset.clip = config.clip;
    preset.opacity = config.opacity, preset.presence = config.presence;
    preset.spotlight = config.spotlight, preset.legible_for = config.legible_for;
    preset.group = config.group, preset.merge = config.merge, preset.text_probe = config.text_probe;
    const auto rows = detail::Parameters(preset);
    std::size_t row = 0;
    detail::ForEachParameter(config, [&]<class T>(const detail::Parameter&, T& value, const T&) {
      const T& own = *std::get<T*>(rows[row++].field);
      if (!(set_since_preset_ & WordsOf(config, value))) value = own;
    });
  }
  return config;
}

void Renderer::RenderGlass(float x, float y, float width, float height) noexcept {
  RenderGlass(x, y, width, height, ConfigFor({x, y, width, height}));
}

void Renderer::RenderGlass(float x, float y, float width, float height,
                           const GlassConfig& config) noexcept {
  latest_ = {x, y, width, height};
  Guarded(engine_, [&] { engine_->AddPanel(latest_, config); });
}

void Renderer::RenderLayer(const Shape& shape, const Rect& rect,
                           const LayerConfig& config) noexcept {
  Guarded(engine_, [&] { engine_->AddLayer(shape.pixels_, rect, config); });
}

ID3D11RenderTargetView* Renderer::Flush() noexcept {
  ID3D11RenderTargetView* target = nullptr;
  Guarded(engine_, [&] { target = engine_->Flush(); });
  return target;
}

bool Renderer::EndFrame() noexcept {
  bool whole = false;
  return Guarded(engine_, [&] { whole = engine_->EndFrame(); }) && whole;
}

bool Renderer::Capture(const std::filesystem::path& folder) noexcept {
  return Guarded(engine_, [&] { engine_->Capture(folder); });
}

ID3D11Device* Renderer::GetDevice() const noexcept { return engine_ ? engine_->Device() : nullptr; }

ID3D11DeviceContext* Renderer::GetContext() const noexcept {
  return engine_ ? engine_->Context() : nullptr;
}

int Renderer::Width() const noexcept { return *this ? engine_->Bounds().Width() : 0; }
int Renderer::Height() const noexcept { return *this ? engine_->Bounds().Height() : 0; }

}  // namespace LiquidGlass
