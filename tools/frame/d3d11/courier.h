#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "device/gpu_surface.h"
#include "frame/d3d11/bindings.h"

namespace glassproof::frame {

// Carries subresources between a device and bytes that lie as layout.h says. It leaves the
// context's bindings as they were. `shape` describes the resource, whose format must be known.
class Courier {
 public:
  explicit Courier(TestDevice& device) : device_(device), context_(As<Context>(device.Context())) {}

  // Both throw InputError for a multisampled texture that cannot be carried.
  void Read(ID3D11Resource* resource, const Resource& shape, Word subresource, std::string& to);
  void Write(ID3D11Resource* resource, const Resource& shape, Word subresource,
             std::string_view bytes);

  Word CountOf(ID3D11View* uav);

 private:
  using Key = std::array<Word, 7>;

  ID3D11Resource* StagingFor(Resource shape);
  // Calls `use` with one layer's worth of room, while nothing is bound.
  void WithSurface(const Resource& shape, const auto& use);
  void ReadSamples(ID3D11Resource* resource, const Resource& shape, Word layer, std::string& to);
  void WriteSamples(ID3D11Resource* resource, const Resource& shape, Word layer,
                    std::string_view bytes);

  TestDevice& device_;
  ComPtr<Context> context_;
  SharedCompiler compiler_;
  std::map<Key, ComPtr<ID3D11Resource>> staging_;
  std::map<Key, GpuSurface> surfaces_;
  std::uint64_t kept_bytes_ = 0;
};

}  // namespace glassproof::frame
