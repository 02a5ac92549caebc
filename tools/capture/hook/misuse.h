// A program's slips that leave no trace in the bindings of its call.
#pragma once

#include <vector>

#include "frame/d3d11/bindings.h"

namespace glassproof::capture {

// After the program has asked for these. Direct3D ignores targets that do not go together.
void NoteTargetsAskedFor(ID3D11DeviceContext* context, UINT count,
                         ID3D11RenderTargetView* const* targets, ID3D11DepthStencilView* depth);
bool TargetsWereRefused();

// On an immediate context, while it records.
void NoteMapped(ID3D11Resource* resource, bool is_mapped);
bool IsMapped(ID3D11Resource* resource);

// The slots of the views that are outputs of the other pipeline, of graphics or of compute. Windows
// unbinds those, and DXVK does not.
std::vector<frame::Word> ClashingSlots(frame::Context* context, const frame::StageBindings& stage,
                                       bool computes);

}  // namespace glassproof::capture
