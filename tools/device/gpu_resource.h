#pragma once

#include "check/job.h"
#include "device/test_device.h"

namespace glassproof {

// A job's texture or buffer on a device, with the one view that a pass needs.
class GpuResource {
 public:
  // `bind` is a D3D11_BIND_FLAG. One without contents starts at zero. Throws InputError if the
  // device cannot use the format so.
  GpuResource(ID3D11Device* device, const dxbc::Resource& from, UINT bind, bool read);

  template <class View>
  View* As() const {
    return static_cast<View*>(view_.Get());
  }

  // Of one that has a single mip.
  dxbc::Resource Read(TestDevice& device) const;

 private:
  ComPtr<ID3D11Resource> Create(ID3D11Device* device, UINT bind,
                                const D3D11_SUBRESOURCE_DATA* data) const;
  void CreateView(ID3D11Device* device, UINT bind);
  DXGI_FORMAT Dxgi() const;
  int Layers() const { return shape_.Layered() ? shape_.size[shape_.Axes()] : 1; }

  dxbc::Resource shape_;
  ComPtr<ID3D11Resource> resource_;
  ComPtr<ID3D11View> view_;
};

}  // namespace glassproof
