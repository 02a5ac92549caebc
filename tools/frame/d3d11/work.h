#pragma once

#include <string>

#include "frame/d3d11/bindings.h"

namespace glassproof::frame {

// A call on live objects.
struct Work : Arguments {
  // On a context that has its bindings. A verb that is no method does nothing, and nor does Map.
  void Issue(Context* context) const;

  ComPtr<ID3D11Resource> to, from;
  ComPtr<ID3D11View> view;
  std::string data;  // as in Call
};

}  // namespace glassproof::frame
