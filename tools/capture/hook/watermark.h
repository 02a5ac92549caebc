// WRITE_DISCARD leaves a buffer undefined, though most drivers hand back old contents that look
// right. To see which words a program leaves out, they hold a pattern while it has them mapped.
// Those that still do at the end get back what they held, so the device reads what it would have.
#pragma once

#include <string>

#include "frame/d3d11/bindings.h"

namespace glassproof::capture {

// After a Map that succeeded. It passes over textures, and over all once it has cost too much.
void Watermark(ID3D11DeviceContext* context, ID3D11Resource* resource, D3D11_MAP how, void* memory);

// Since the last WRITE_DISCARD, as a Map of a capture has them.
struct Omissions {
  std::string spans;
  bool discards = false;
};

// Before any Unmap.
Omissions LiftWatermark(ID3D11DeviceContext* context, ID3D11Resource* resource);

}  // namespace glassproof::capture
