// Pictures of a shader's textures and buffers.
#pragma once

#include "io/errors.h"
#include "reference/machine/resource.h"

namespace glassproof {

namespace dxbc = reference::dxbc;

// A buffer is folded into rows.
Region PictureBounds(const dxbc::Resource& resource);

// Of known contents, or else of the nominal ones. An integer shows its lowest byte. It shows at
// most `channels`.
Image8 PictureOf(const dxbc::Resource& resource, int channels = 4, double white = 1);

}  // namespace glassproof
