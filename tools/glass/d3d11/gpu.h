#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include "device/test_device.h"
#include "glass/d3d11/shaders.h"
#include "gpu/passes/pipeline.h"
#include "gpu/pixels.h"
#include "reference/glass/render.h"

namespace glassproof {

using detail::PassCall;

DXGI_FORMAT TargetFormatOf(const Scene& scene);

// A device with the library's pipeline on it.
class Gpu : public TestDevice {
 public:
  explicit Gpu(const GpuOptions& options);

  detail::Pipeline& Pipeline() { return pipeline_; }
  detail::Executor& Executor() { return pipeline_.Encoder().executor; }
  void SetShaders(const ShaderSources& sources);
  bool CompilesShaders() const { return compiler_ != nullptr; }
  // Has another library of shaders get its bytecode as this device's does.
  void Configure(detail::ShaderLibrary& shaders) const;

  // The edited files among a shader's own and those that it includes.
  const std::vector<std::string>& EditsIn(std::string_view shader) const {
    return edits_.find(shader)->second;
  }

  // The oracles of the passes that are not held to the formulas.
  Bytecodes accepted;

  // An image is uploaded once for as long as it lives.
  detail::Picture PictureOf(const std::shared_ptr<const Image8>& image);
  // In the scene's own format, unless one is given.
  Surface CreateTarget(const Scene& scene, DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN) const;
  // Writes texels that the surface's format holds exactly.
  void Fill(const Surface& surface, const Texture& texels) const;
  // The target must outlive the frame, which is good until the next call.
  detail::Frame FrameOf(const Scene& scene, Path path, const Surface& target);

  // An inspector takes each call in place of the executor.
  void Draw(const detail::Frame& frame, detail::Inspector inspector = {});
  // Hands `visit` the calls of a frame with empty caches. Only those that it runs are run.
  void ListPasses(const Scene& scene, Path path, const detail::Inspector& visit);
  Image8 Render(const Scene& scene, Path path);

 private:
  detail::Pipeline pipeline_;
  detail::Uploads pictures_;
  Scene backdrop_of_;  // without its elements
  Surface backdrop_;   // of the last scene that had a host's target
  std::map<std::string, std::vector<std::string>, std::less<>> edits_;
  bool compile_all_;
  std::shared_ptr<const detail::ShaderCompiler> compiler_;  // null until one is needed
};

// While this lives, each pass leaves all of its result in a texture: see PassEncoder::shows_work.
class ShowingWork {
 public:
  explicit ShowingWork(Gpu& gpu) : pipeline_(gpu.Pipeline()) { Show(true); }
  ShowingWork(const ShowingWork&) = delete;
  ShowingWork& operator=(const ShowingWork&) = delete;
  ~ShowingWork() { Show(false); }

 private:
  void Show(bool on) {
    pipeline_.Encoder().shows_work = on;
    pipeline_.ForgetResults();
  }

  detail::Pipeline& pipeline_;
};

// Draws a scene on one path, showing the observer every pass as the reference would.
void Observe(Gpu& gpu, const Scene& scene, Path path, const reference::Observer& observer);

}  // namespace glassproof
