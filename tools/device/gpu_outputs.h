#pragma once

#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "device/gpu_surface.h"

namespace glassproof {

// The targets and UAVs of a pixel or compute shader on a device. Parts go by a BoundPass's outputs.
class GpuOutputs {
 public:
  GpuOutputs(TestDevice& device, SharedCompiler compiler, const dxbc::Program& program,
             const BoundPass& bound);

  // A target whose part is in another format than its own is made again in that one.
  void Write(std::span<const dxbc::Resource> parts);
  void Bind();
  // Once nothing is bound.
  void Resolve();
  void Read(std::span<dxbc::Resource> parts);

 private:
  using Key = std::pair<Word, int>;  // a slot, and a format

  void AddUav(Word slot, const dxbc::Resource& from, const dxbc::Binding& binding);
  Key MakeTarget(Word slot, const Format& format);

  TestDevice& device_;
  SharedCompiler compiler_;
  bool computes_;
  std::vector<BoundPass::Output> outputs_;
  std::map<Word, dxbc::Resource> shapes_;  // of the targets
  std::map<Word, Word> counters_;
  std::map<Word, GpuResource> uavs_;
  std::map<Key, GpuResource> targets_;
  std::map<Key, GpuSurface> multisampled_;
  std::optional<GpuSurface> depth_;
  std::map<Word, Key> drawn_;  // the targets that are in use
  std::map<Word, ComPtr<ID3D11UnorderedAccessView>> uav_views_;
};

}  // namespace glassproof
