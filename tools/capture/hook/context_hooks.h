#pragma once

#include <d3d11.h>

namespace glassproof::capture {

// An immediate context or a deferred one, with all its interfaces.
void HookContext(ID3D11DeviceContext* context);

}  // namespace glassproof::capture
