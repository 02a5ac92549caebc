#pragma once

#include "device/test_device.h"
#include "reference/machine/sampler.h"

namespace glassproof {

namespace dxbc = reference::dxbc;

D3D11_SAMPLER_DESC DescriptionOf(const dxbc::Sampler& sampler, bool compares);

// A job's texture or buffer on a device, with the one view that a pass needs.
class GpuResource {
 public:
  // `bind` is a D3D11_BIND_FLAG. Throws InputError if the
  // device cannot use the format so.
  GpuResource(TestDevice& device, const dxbc::Resource& from, UINT bind, bool read);

  template <class View>
  View* As() const {
    return static_cast<View*>(view_.Get());
  }

  // `part` is all of it, or some rows of a 2D texture. Only one with a single mip is read.
  void Write(TestDevice& device, const dxbc::Resource& part) const;
  void Read(TestDevice& device, dxbc::Resource& part);

 private:
  void CreateView(ID3D11Device* device, UINT bind);

  dxbc::Resource shape_;
  ComPtr<ID3D11Resource> resource_, staging_;
  int staging_rows_ = 0;
  ComPtr<ID3D11View> view_;
};

}  // namespace glassproof
