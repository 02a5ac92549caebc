#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "device/gpu_resource.h"
#include "device/hlsl.h"

namespace glassproof {

// Catches the outputs of a vertex shader in a buffer. Parts go by a BoundPass's outputs.
class StreamOutput {
 public:
  StreamOutput(TestDevice& device, const CompiledShader& shader, const BoundPass& bound);

  void Write(std::span<const dxbc::Resource> parts);
  void Bind() const;
  void Read(std::span<dxbc::Resource> parts);

 private:
  // Calls `visit(part, its first word, the buffer's first word, words)` for each output of each
  // vertex.
  void ForEachField(const auto& visit) const;

  TestDevice& device_;
  std::vector<std::size_t> channels_;
  std::size_t vertices_, stride_ = 0;  // in words
  ComPtr<ID3D11GeometryShader> shader_;
  ComPtr<ID3D11Buffer> buffer_;
  // Nothing is drawn to it. With no target, lavapipe spends a timestamp on each tile of the largest
  // frame there is, and Mesa 25 may crash in that.
  Surface target_;
};

}  // namespace glassproof
