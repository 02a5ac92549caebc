// What was done to each target before the recording began. Only its binding is seen, which is cheap
// to watch, and not what was drawn.
#pragma once

#include "capture/session.h"
#include "frame/d3d11/bindings.h"

namespace glassproof::capture {

// Of a texture that was made with no contents.
void NoteBlank(ID3D11Resource* texture);

// These take null too.
void NoteFilled(ID3D11Resource* resource);
void NoteFilled(ID3D11View* view);
void NoteBound(ID3D11View* view, const Session& session);

frame::Past PastOf(ID3D11Resource* resource);

}  // namespace glassproof::capture
