#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "device/gpu_options.h"
#include "device/presenter.h"
#include "gpu/d3d11/surface.h"
#include "judge/readback.h"
#include "judge/verdict.h"

namespace glassproof {

using detail::ComPtr, detail::Surface;

// A device of feature level 11.0. Throws DeviceError.
ComPtr<ID3D11Device> CreateDevice(const GpuOptions& options);
DeviceInfo DescribeDevice(ID3D11Device* device);  // all but its shaders
std::string Headline(const DeviceInfo& info);     // one line, which says so when it is no GPU
std::vector<std::string> AdapterNames();
std::string WineVersion();  // empty on Windows

inline const Format& FormatOf(DXGI_FORMAT format) { return reference::FormatNumbered(format); }
ComPtr<ID3D11Query> CreateQuery(ID3D11Device* device, D3D11_QUERY kind, std::string_view name);

// The device under test. Waits have a time limit, and end in DeviceError when the device hangs or
// is lost.
class TestDevice {
 public:
  // A staging resource, once the device has filled it.
  class Mapping {
   public:
    Mapping(TestDevice& device, ID3D11Resource* staging, UINT subresource);
    Mapping(const Mapping&) = delete;
    ~Mapping() { context_->Unmap(staging_, subresource_); }

    std::size_t Pitch() const { return mapped_.RowPitch; }
    const std::uint8_t* Row(std::size_t y, std::size_t z = 0) const {
      return static_cast<const std::uint8_t*>(mapped_.pData) + z * mapped_.DepthPitch + y * Pitch();
    }

   private:
    ID3D11DeviceContext* context_;
    ID3D11Resource* staging_;
    UINT subresource_;
    D3D11_MAPPED_SUBRESOURCE mapped_{};
  };

  explicit TestDevice(const GpuOptions& options);
  // One that another program made, and presents with.
  explicit TestDevice(ComPtr<ID3D11Device> device);
  TestDevice(const TestDevice&) = delete;
  ~TestDevice();

  ID3D11Device* Device() const { return device_.Get(); }
  ID3D11DeviceContext* Context() const { return context_.Get(); }
  const DeviceInfo& Info() const { return info_; }
  void NoteShaders(std::string hash, std::string compiler) {
    info_.shader_hash = std::move(hash);
    info_.compiler = std::move(compiler);
  }

  // Fills a surface with what no pass would write.
  void Poison(const Surface& surface);
  SharedReadback Read(const Surface& surface) { return Read(surface, surface.Bounds()); }
  SharedReadback Read(const Surface& surface, const Region& part);
  // Lets go of the textures that reading back keeps.
  void ReleaseStaging() { staging_.clear(); }

  // Waits until the device has done all its work.
  void Finish();
  // Waits for a query's answer.
  void Await(ID3D11Asynchronous* query, void* data, UINT size);

  // Counts scenes, for GLASSPROOF_SIMULATE.
  void NoteScene() { --scenes_until_fault_; }
  bool SimulatesFault() const { return !simulated_fault_.empty(); }

 private:
  ComPtr<ID3D11Device> device_;
  ComPtr<ID3D11DeviceContext> context_;
  DeviceInfo info_;
  ComPtr<ID3D11Query> finished_;
  std::map<DXGI_FORMAT, Surface> staging_;
  std::unique_ptr<Presenter> presenter_;  // on lavapipe only

  std::chrono::duration<double> patience_{120};
  std::string simulated_fault_;  // "lost", "hang" or "crash"
  long long scenes_until_fault_ = 0;
  bool broken_ = false;
};

}  // namespace glassproof
