#include "gpu/engine.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>

#include "gpu/capture.h"
#include "gpu/d3d11/context_state.h"
#include "gpu/d3d11/host_views.h"
#include "gpu/d3d11/swap_chain.h"
#include "gpu/passes/pipeline.h"
#include "gpu/rehearsal.h"
#include "gpu/sanitize.h"
#include "reference/types/limits.h"

namespace LiquidGlass::detail {
namespace {

// A pixel that a panel only grazes would show the mirror image of its neighbour within.
Rect OnWholePixels(const Rect& rect) {
  const auto edge = [](float at) { return std::ceil(at - 0.5f); };
  const float left = edge(rect.x), top = edge(rect.y);
  const Rect whole{left, top, edge(rect.x + rect.width) - left, edge(rect.y + rect.height) - top};
  return whole.width > 0 && whole.height > 0 ? whole : rect;
}

}  // namespace

struct Engine::OnDevice {
  OnDevice(ID3D11Device* on, const ShaderSources& shaders)
      : device(on), context_state(on), pipeline(on) {
    pipeline.SetShaders(shaders);
  }

  ComPtr<ID3D11Device> device;
  ContextState context_state;
  Pipeline pipeline;
  Uploads uploads;
  std::optional<SwapChain> swap_chain;
};

Engine::Engine() = default;
Engine::~Engine() { Shutdown(); }

ID3D11Device* Engine::Device() const { return gpu_ ? gpu_->device.Get() : nullptr; }
ID3D11DeviceContext* Engine::Context() const {
  return gpu_ ? gpu_->context_state.Context() : nullptr;
}

void Engine::Shutdown() {
  CloseFrame();
  gpu_.reset();
  adapter_.Reset();
  mode_ = Mode::None;
  window_ = nullptr;
  bounds_ = {};
  minimised_ = device_lost_ = false;
  error[0] = '\0';
}

void Engine::InitWindow(HWND window, int width, int height, IDXGIAdapter* adapter) {
  const ComPtr<IDXGIAdapter> preferred = adapter;
  Shutdown();
  if (!IsWindow(window)) throw Failure("the window handle is not that of a window");
  window_ = window;
  adapter_ = preferred;
  bounds_ = Region::OfSize(1, 1);  // stands while a window that starts minimised has no size
  SetWindowSize(width, height);
  CreateWindowResources();
  mode_ = Mode::Window;
}

void Engine::InitHost(ID3D11Device* device, ID3D11DeviceContext* context) {
  // They may be this engine's own, which Shutdown releases.
  const ComPtr<ID3D11Device> held_device = device;
  const ComPtr<ID3D11DeviceContext> held_context = context;
  Shutdown();
  CheckHostDevice(device, context);
  gpu_ = std::make_unique<OnDevice>(device, settings.shaders);
  mode_ = Mode::Host;
}

void Engine::CreateWindowResources() {
  gpu_.reset();  // the window's old swap chain must go first
  auto gpu = std::make_unique<OnDevice>(CreateWindowDevice(adapter_.Get()).Get(), settings.shaders);
  gpu->swap_chain.emplace(gpu->device.Get(), window_, bounds_);
  gpu_ = std::move(gpu);
  device_lost_ = false;
}

void Engine::Resize(int width, int height) {
  if (mode_ != Mode::Window) throw Failure("Resize needs a successful Init with a window");
  SetWindowSize(width, height);
}

void Engine::SetWindowSize(int width, int height) {
  if (std::min(width, height) != 0) {
    CheckImageSize(width, height);
    bounds_ = Region::OfSize(width, height);
  }
  minimised_ = width == 0 || height == 0;
}

Image8 Engine::Download(ID3D11Texture2D* texture, const char* role) {
  if (!gpu_) throw Failure("a shape from a texture needs Init first");
  CheckPicture(Device(), texture, role);
  // A host's predicate could skip the copy.
  return gpu_->context_state.Within([&] { return DownloadPixels(Context(), texture); });
}

void Engine::Prepare(int width, int height, DXGI_FORMAT format) {
  if (!gpu_) throw Failure("Prepare needs Init first");
  Region size = Region::OfSize(width, height);
  if (width == 0 && height == 0) size = bounds_.Empty() ? Region::OfSize(1, 1) : bounds_;
  CheckImageSize(size.right, size.bottom);
  gpu_->context_state.Within(
      [&] { Rehearse(Device(), gpu_->pipeline, settings.path, size, format); });
}

void Engine::UseShaders(const ShaderSources& sources) {
  if (!gpu_) throw Failure("LoadShaders needs Init first");
  if (sources == settings.shaders) return;
  gpu_->pipeline.SetShaders(sources);
  try {
    Prepare(0, 0, kRgba8);  // compiles them now, and not in a frame
  } catch (...) {
    gpu_->pipeline.SetShaders(settings.shaders);
    throw;
  }
  settings.shaders = sources;
}

// Runs a part of a frame. If it fails, the rest of the frame does nothing.
template <class Work>
void Engine::InFrame(const Work& work) {
  const auto abandon = [&] {
    state_ = FrameState::Skipped;
    frame_failed_ = true;
  };
  try {
    work();
  } catch (const Failure& failure) {
    abandon();
    const HRESULT result = failure.result;
    if (result != DXGI_ERROR_DEVICE_REMOVED && result != DXGI_ERROR_DEVICE_RESET &&
        result != DXGI_ERROR_DEVICE_HUNG && result != DXGI_ERROR_DRIVER_INTERNAL_ERROR) {
      throw;
    }
    device_lost_ = true;
    throw Failure(std::string("the device was lost: ") + failure.what(), result);
  } catch (...) {
    abandon();
    throw;
  }
}

void Engine::OpenFrame(Mode mode) {
  CloseFrame();
  if (mode_ == mode) return;
  if (mode_ == Mode::Window) throw Failure("with a window, BeginFrame takes no HostFrame");
  if (mode_ == Mode::Host) throw Failure("in a host, BeginFrame takes a HostFrame");
  throw Failure(error[0] ? error : "Init has not been called");  // a failed Init's reason stays
}

void Engine::CloseFrame() {
  state_ = FrameState::Idle;
  frame_failed_ = false;
  ClearElements();
  elements_ = 0;
  opaque_.clear();
  captured_.clear();
  frame_.continues = false;
  frame_.backdrop = Background{};
  frame_.target = nullptr;
  frame_.target_uav = nullptr;
  held_views_ = {};
  if (gpu_) gpu_->uploads.DropUnused();
}

void Engine::ClearElements() {
  frame_.elements.clear();
  shapes_.clear();
  groups_.clear();
}

// What follows a Flush is drawn in place, over all that the target then holds.
void Engine::ContinueFrame() {
  ClearElements();
  const ComPtr<ID3D11ShaderResourceView> target = ReadingViewOf(Device(), frame_.target);
  held_views_[0] = target.Get();
  frame_.backdrop = HostBackdrop{target.Get()};
  frame_.continues = true;
  state_ = FrameState::Recording;
}

void Engine::BeginWindowFrame() {
  InFrame([&] {
    OpenFrame(Mode::Window);
    if (!IsWindow(window_)) throw Failure("the window has been destroyed");
    if (!gpu_ || device_lost_ || FAILED(Device()->GetDeviceRemovedReason())) {
      CreateWindowResources();
    }
    if (minimised_ || IsIconic(GetAncestor(window_, GA_ROOT))) {
      state_ = FrameState::Skipped;
      return;
    }
    gpu_->swap_chain->Resize(bounds_);
    frame_.target = gpu_->swap_chain->BackBuffer().rtv.Get();
    frame_.target_uav = gpu_->swap_chain->BackBuffer().uav.Get();
    state_ = FrameState::Recording;
  });
}

void Engine::BeginHostFrame(const HostFrame& views) {
  InFrame([&] {
    OpenFrame(Mode::Host);
    Check(Device()->GetDeviceRemovedReason(), "using the host's device");
    bounds_ = CheckHostFrame(Device(), views);
    ComPtr<ID3D11ShaderResourceView> backdrop = views.backdrop;
    if (!backdrop) backdrop = ReadingViewOf(Device(), views.target);
    held_views_ = {backdrop.Get(), views.target, views.target_uav};
    frame_.backdrop = HostBackdrop{backdrop.Get(), views.backdrop_version};
    frame_.target = views.target;
    frame_.target_uav = views.target_uav;
    frame_.white_level = SanitizedWhiteLevel(views.white_level);
    state_ = FrameState::Recording;
  });
}

bool Engine::TakesElement() {
  if (state_ == FrameState::Skipped) return false;
  if (state_ == FrameState::Drawn) InFrame([&] { ContinueFrame(); });
  if (state_ == FrameState::Recording && elements_ < kMaxElements) return true;
  frame_failed_ = true;
  if (state_ == FrameState::Idle) throw Failure("an element came before BeginFrame");
  throw Failure("a frame takes at most " + std::to_string(kMaxElements) + " elements");
}

// Whether a panel is there to show what is under it: it magnifies, or is clear glass on other
// glass. With no frost at all, it may hang over that one's edge.
bool Engine::IsLens(const Panel& panel) const {
  const auto& [rect, config] = panel;
  const float slack = 2 * settings.scale;
  const auto lies_on = [&, own = rect, is_clear = config.blur == 0](const Rect& r) {
    if (is_clear)
      return own.x < r.x + r.width && r.x < own.x + own.width && own.y < r.y + r.height &&
             r.y < own.y + own.height;
    return own.x >= r.x - slack && own.x + own.width <= r.x + r.width + slack &&
           own.y >= r.y - slack && own.y + own.height <= r.y + r.height + slack;
  };
  const bool shows_below = config.stacked || frame_.continues;
  return config.blur <= 2 * settings.scale &&
         (config.magnification != 1 || (shows_below && std::ranges::any_of(opaque_, lies_on)));
}

void Engine::ReduceTransparency(Panel& panel) {
  if (IsLens(panel)) {
    panel.config.blur = panel.config.refraction_amount = 0;
  } else {
    panel.config.opaque = true;
    opaque_.push_back(panel.rect);
  }
}

void Engine::AddPanel(const Rect& rect, const GlassConfig& config) {
  const Rect place = Sanitized(rect, settings.scale, kMaxLength);
  if (!TakesElement() || place == Rect{}) return;
  Panel panel{place, Sanitized(config, settings.scale)};
  if (panel.config.blur_inside && panel.config.radius == Radii(0))
    panel.rect = OnWholePixels(place);
  const bool too_many =
      config.group != 0 && std::ranges::count(groups_, config.group) == kMaxGroupMembers;
  if (too_many) panel.config.group = 0;
  InFrame([&] {
    if (settings.reduce_transparency) ReduceTransparency(panel);
    frame_.elements.emplace_back(panel);
    ++elements_;
    if (panel.config.group != 0) groups_.push_back(config.group);
  });
  if (!too_many) return;
  frame_failed_ = true;
  throw Failure("a group takes at most " + std::to_string(kMaxGroupMembers) +
                " panels; the others are drawn by themselves");
}

void Engine::AddLayer(const SharedPixels& shape, const Rect& rect, const LayerConfig& config) {
  const Rect place = Sanitized(rect, settings.scale, float{kMaxLayerSide});
  if (!TakesElement() || place == Rect{}) return;
  if (!shape) {
    frame_failed_ = true;
    throw Failure("RenderLayer was given an empty Shape");
  }
  LayerConfig material = Sanitized(config, settings.scale);
  if (settings.reduce_transparency) material.translucency = material.blur = 0;
  InFrame([&] {
    frame_.elements.emplace_back(Layer{place, material, gpu_->uploads.Get(Device(), shape)});
    shapes_.push_back(shape);
    ++elements_;
  });
}

void Engine::Draw() {
  if (mode_ == Mode::Window && !frame_.continues) {
    Background background{settings.background};
    if (settings.picture) {
      background.image = gpu_->uploads.Get(Device(), settings.picture);
    }
    frame_.backdrop = std::move(background);
  }
  frame_.path = settings.path;
  frame_.light_angle = settings.light_angle;
  if (settings.cache_budget) gpu_->pipeline.SetCacheBudget(*settings.cache_budget);
  gpu_->context_state.Within([&] { gpu_->pipeline.Draw(frame_); });
}

TextTone Engine::ToneOf(int probe) {
  return gpu_ ? gpu_->pipeline.ToneOf(probe) : TextTone::Unknown;
}

void Engine::Capture(const std::filesystem::path& folder) {
  if (!gpu_) throw Failure("Capture needs Init first");
  CreateCaptureFolder(folder);
  capture_folder_ = std::filesystem::absolute(folder);
}

// Before the frame is drawn, since its backdrop may be its target.
Scene Engine::SceneOfFrame() {
  Scene scene{bounds_.Width(), bounds_.Height(), settings.background, settings.picture,
              settings.light_angle};
  if (mode_ == Mode::Host || frame_.continues) {
    const Surface backdrop = Surface::Viewing(frame_.target, nullptr);
    ID3D11ShaderResourceView* view = std::get<HostBackdrop>(frame_.backdrop).view;
    Image8 pixels =
        Download((view ? Surface::Viewing(view) : backdrop).texture.Get(), "the backdrop");
    for (Rgba8& pixel : pixels.Pixels()) pixel[3] = 255;  // a scene's background is opaque
    scene.background_image = std::make_shared<const Image8>(std::move(pixels));
  }
  for (auto shape = shapes_.begin(); const Element& element : frame_.elements) {
    if (const auto* layer = std::get_if<Layer>(&element)) {
      scene.elements.emplace_back(LayerElement{layer->rect, layer->config, *shape++});
    } else {
      scene.elements.emplace_back(std::get<Panel>(element));
    }
  }
  return scene;
}

// If it fails, the frame is drawn all the same.
void Engine::Capturing(const auto& step) {
  try {
    step();
  } catch (const std::exception& failure) {
    capture_folder_.clear();
    captured_.clear();
    std::snprintf(error, sizeof error, "Capture: %s", failure.what());
    frame_failed_ = true;
  }
}

ID3D11RenderTargetView* Engine::Flush() {
  if (state_ == FrameState::Idle) throw Failure("BeginFrame has not been called");
  if (state_ == FrameState::Recording) {
    if (frame_.continues ? !captured_.empty() : !capture_folder_.empty())
      Capturing([&] { captured_.push_back(SceneOfFrame()); });
    InFrame([&] { Draw(); });
    state_ = FrameState::Drawn;
  }
  return state_ == FrameState::Drawn ? frame_.target : nullptr;
}

bool Engine::EndFrame() {
  const struct Closer {
    ~Closer() { engine->CloseFrame(); }
    Engine* engine;
  } closer{this};

  const bool drawn = Flush() != nullptr;
  if (!captured_.empty())
    Capturing([&] { SaveScenes(std::exchange(capture_folder_, {}), captured_); });
  bool shown = false;
  if (mode_ == Mode::Window && drawn) {
    InFrame([&] { shown = gpu_->swap_chain->Present(settings.vsync); });
  }
  // A loop that counts on presenting for its pace would otherwise spin while minimised or occluded.
  if (mode_ == Mode::Window && !shown && settings.vsync) Sleep(16);
  return !frame_failed_;
}

}  // namespace LiquidGlass::detail
