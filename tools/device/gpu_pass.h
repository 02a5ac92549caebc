#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "device/gpu_mesh.h"
#include "device/gpu_outputs.h"
#include "device/gpu_stage.h"
#include "device/gpu_state.h"
#include "device/stream_output.h"

namespace glassproof {

// One pass of a job on a device, with its own copy of all that it is bound to.
class GpuPass {
 public:
  GpuPass(TestDevice& device, const SharedCompiler& compiler, const CompiledShader& shader,
          const BoundPass& bound);

  // As a DevicePass does. Leaves nothing bound.
  void Run(std::span<dxbc::Resource> outputs);
  // All of it, on outputs that are not read back.
  void Run() { Issue(viewport_); }

 private:
  void Issue(const Region& rows);

  TestDevice& device_;
  Region viewport_;
  bool in_bands_;
  std::array<Word, 3> groups_;
  ComPtr<ID3D11Buffer> arguments_;  // of an indirect dispatch
  std::vector<GpuStage> stages_;
  std::optional<GpuMesh> mesh_;
  std::optional<GpuState> state_;
  std::optional<GpuOutputs> outputs_;
  std::optional<StreamOutput> stream_;  // of a vertex shader by itself
};

// The device that `open` gives, which is not asked for until a pass is to run.
Device DeviceOf(const std::function<TestDevice&()>& open, const SharedCompiler& compiler);

}  // namespace glassproof
