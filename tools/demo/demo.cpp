// The `demo` command: one frame of it, and what ties its parts together.
#include <imgui.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include "LiquidGlass.h"
#include "demo/comparison.h"
#include "demo/controls.h"
#include "demo/demo.h"
#include "demo/document.h"
#include "demo/frame_timer.h"
#include "demo/scene_painter.h"
#include "demo/window.h"
#include "docs/examples/player/screen.h"
#include "glass/d3d11/gpu.h"

namespace glassproof {
namespace demo {
namespace {

// What has to be made again when the device or the DPI changes.
struct Instruments {
  Instruments(const Window& window, const Renderer& glass)
      : device(glass.GetDevice()),
        timer(device.Get()),
        overlay(window.Handle(), device.Get(), glass.GetContext(), window.Scale()) {}

  detail::ComPtr<ID3D11Device> device;
  FrameTimer timer;
  Overlay overlay;
  Comparison comparison;
};

class App {
 public:
  explicit App(const DemoOptions& options) {
    document_.scene = StartingScene(FreeArea());
    editing_ = !options.scene.empty();
    if (editing_) Open(document_, options.scene, FreeArea());
    const SIZE size = window_.ClientSize();
    const auto adapter = detail::AdapterOf(CreateDevice(options.gpu).Get());
    if (!glass_.Init(window_.Handle(), size.cx, size.cy, adapter.Get())) {
      throw DeviceError(glass_.Error());
    }
  }

  void Run() { window_.Run(std::bind_front(&App::Frame, this)); }

 private:
  // The part of the window that the controls leave free, at 96 DPI.
  Rect FreeArea() const {
    const SIZE size = window_.ClientSize();
    const float left = kControlsWidth + 2 * kControlsMargin, scale = window_.Scale();
    return {left, kControlsMargin, std::max(size.cx / scale - left - kControlsMargin, 64.0f),
            std::max(size.cy / scale - 2 * kControlsMargin, 64.0f)};
  }

  Scene SceneOnScreen() const {
    return OnScreen(document_.scene, glass_.Width(), glass_.Height(), window_.Scale());
  }

  void Serve(const Requests& requests) try {
    std::vector<fs::path> files = window_.TakeDroppedFiles();
    if (requests.open) files.push_back(*requests.open);
    for (const fs::path& file : files) {
      editing_ = true;
      Open(document_, file, FreeArea());
      document_.notice = {"Opened " + ToUtf8(file.filename())};
    }
    if (requests.save) document_.notice = {"Saved " + ToUtf8(SaveInNewFolder(SceneOnScreen()))};
    if (requests.play) editing_ = false;
    if (requests.reset) document_ = Document{StartingScene(FreeArea())};
  } catch (const InputError& error) {
    document_.notice = {error.what(), true};
  }

  ID3D11RenderTargetView* DrawGlass() {
    painter_.Paint(glass_.Scale(window_.Scale()).UsePath(document_.path), document_.scene);
    readings_.gpu_milliseconds =
        instruments_->timer.Time(glass_.GetContext(), [&] { glass_.Flush(); });
    return glass_.Flush();
  }

  void ShowComparison(ID3D11RenderTargetView* target) {
    Comparison& comparison = instruments_->comparison;
    comparison.Update(SceneOnScreen(), document_.path, glass_, target);
    readings_.comparison =
        comparison.Busy() ? Message{"Running the reference..."} : comparison.Summary();
    const Surface& picture = comparison.PictureFor(document_.view);
    if (!picture.srv) return;
    ImGui::GetBackgroundDrawList()->AddImage(
        picture.srv.Get(), {0, 0},
        {static_cast<float>(picture.width), static_cast<float>(picture.height)});
  }

  // Returns whether work is under way that needs more frames.
  bool Frame() {
    const SIZE size = window_.ClientSize();
    glass_.Resize(size.cx, size.cy);
    if (!glass_.BeginFrame()) throw DeviceError(glass_.Error());
    const float scale = window_.Scale();
    if (!instruments_ || instruments_->device.Get() != glass_.GetDevice() ||
        instruments_->overlay.Scale() != scale) {
      instruments_.emplace(window_, glass_);
      readings_.adapter = DescribeDevice(glass_.GetDevice()).adapter;
    }

    instruments_->overlay.NewFrame();
    const bool busy = editing_ ? ShowEditor(scale) : ShowPlayer(scale);
    if (!glass_.EndFrame()) Recover();
    return busy;
  }

  bool ShowPlayer(float scale) {
    editing_ = EditButton(instruments_->overlay.Glass());
    Serve({});
    player_.Show(glass_, scale);
    instruments_->overlay.Draw(glass_.Flush());
    glass_.ReduceTransparency(false);
    return player_.player.IsMoving();
  }

  bool ShowEditor(float scale) {
    Serve(controls_.Show(document_, readings_, instruments_->overlay.Glass()));
    pointer_.Update(document_, scale);
    ID3D11RenderTargetView* target = DrawGlass();
    const bool comparing = target && document_.view != View::Gpu;
    if (comparing) ShowComparison(target);
    instruments_->overlay.Draw(target);
    return comparing && instruments_->comparison.Busy();
  }

  // A failed frame shows nothing, not even the controls, so give up whatever may have caused it.
  void Recover() {
    if (FAILED(glass_.GetDevice()->GetDeviceRemovedReason())) return;  // BeginFrame rebuilds it
    if (document_.path != Path::Auto) {
      document_.path = Path::Auto;
    } else if (!document_.scene.elements.empty()) {
      document_ = Document{};
    } else {
      throw DeviceError(glass_.Error());
    }
    document_.notice = {glass_.Error(), true};
  }

  Window window_{1280, 800};
  Renderer glass_;
  std::optional<Instruments> instruments_;
  bool editing_ = false;
  player::Screen player_;
  Document document_;
  Readings readings_;
  Controls controls_;
  Pointer pointer_;
  ScenePainter painter_;
};

}  // namespace
}  // namespace demo

Status Demo(const DemoOptions& options) {
  demo::App(options).Run();
  return Status::Passed;
}

}  // namespace glassproof
