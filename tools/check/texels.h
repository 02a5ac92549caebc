// Fills a resource with texels that are in a device's own formats. Errors give the cause alone.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "check/job.h"
#include "io/dds.h"

namespace glassproof {

// What a file has of a resource of this shape: each layer in turn, with all its mips.
std::size_t StoredBytes(const dxbc::Resource& shape);
void FillFromBytes(dxbc::Resource& resource, std::string_view bytes);

// The texture of a DDS, without contents, as a shader declares it. `view` is another format of the
// same texels, such as their sRGB kind.
dxbc::Resource ShapeOfDds(const DdsHeader& header, dxbc::Dimension declared,
                          const std::optional<Format>& view);
// Of the whole file.
std::size_t BytesOfDds(const DdsHeader& header, const dxbc::Resource& shape);
void FillFromDds(dxbc::Resource& resource, const DdsHeader& header, std::string_view file);

}  // namespace glassproof
