#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "LiquidGlass.h"
#include "gpu/d3d11/shader_sources.h"
#include "gpu/passes/frame.h"
#include "gpu/pixels.h"

namespace LiquidGlass::detail {

// What stands behind a Renderer: its device, and the frame being recorded. Failures are thrown.
class Engine {
 public:
  // These outlast Init and device loss.
  struct Settings {
    Color background{1, 1, 1, 1};
    SharedPixels picture;  // over the background
    float scale = 1;
    float light_angle = 315;
    Path path = Path::Auto;
    std::optional<std::size_t> cache_budget;
    bool vsync = true;
    bool reduce_transparency = false;
    ShaderSources shaders = EmbeddedShaders();
  } settings;

  char error[1024] = "";  // fixed, so that running out of memory can be reported too

  Engine();
  ~Engine();

  void InitWindow(HWND window, int width, int height, IDXGIAdapter* adapter);
  void InitHost(ID3D11Device* device, ID3D11DeviceContext* context);
  void Resize(int width, int height);
  Image8 Download(ID3D11Texture2D* texture, const char* role);
  void Prepare(int width, int height, DXGI_FORMAT format);
  void UseShaders(const ShaderSources& sources);

  void BeginWindowFrame();
  void BeginHostFrame(const HostFrame& views);
  void AddPanel(const Rect& rect, const GlassConfig& config);
  void AddLayer(const SharedPixels& shape, const Rect& rect, const LayerConfig& config);
  ID3D11RenderTargetView* Flush();
  bool EndFrame();
  void Capture(const std::filesystem::path& folder);

  TextTone ToneOf(int probe);

  bool Ready() const { return mode_ != Mode::None; }
  ID3D11Device* Device() const;
  ID3D11DeviceContext* Context() const;
  Region Bounds() const { return bounds_; }

 private:
  enum class Mode { None, Window, Host };
  enum class FrameState {
    Idle,       // between frames
    Recording,  // after BeginFrame, or after an element that follows a Flush
    Drawn,      // after Flush
    Skipped,    // the window is minimised, or the frame failed: nothing more happens in it
  };
  struct OnDevice;  // everything that is lost with the device

  void Shutdown();
  void SetWindowSize(int width, int height);
  void CreateWindowResources();
  void OpenFrame(Mode mode);
  void CloseFrame();
  void ClearElements();
  void ContinueFrame();
  bool TakesElement();
  void Draw();
  Scene SceneOfFrame();
  void Capturing(const auto& step);
  bool IsLens(const Panel& panel) const;
  void ReduceTransparency(Panel& panel);
  template <class Work>
  void InFrame(const Work& work);

  Mode mode_ = Mode::None;
  HWND window_ = nullptr;
  ComPtr<IDXGIAdapter> adapter_;
  Region bounds_;
  bool minimised_ = false;
  bool device_lost_ = false;
  std::unique_ptr<OnDevice> gpu_;

  FrameState state_ = FrameState::Idle;
  bool frame_failed_ = false;
  Frame frame_;
  int elements_ = 0;                      // in all of the frame
  std::vector<Rect> opaque_;              // its panels that reduced transparency has made so
  std::vector<Scene> captured_;           // one for each Flush so far
  std::vector<int> groups_;               // of each of its panels that is in one
  std::vector<SharedPixels> shapes_;      // of its layers, in order
  std::filesystem::path capture_folder_;  // empty unless the next frame that is drawn is saved
  std::array<ComPtr<ID3D11View>, 3> held_views_;  // keeps the host's views alive until EndFrame
};

}  // namespace LiquidGlass::detail
