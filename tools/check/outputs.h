// An output as a later pass reads it, or as a picture shows it.
#pragma once

#include <string>

#include "check/job.h"
#include "io/image_file.h"

namespace glassproof {

// An executed output as a later pass reads it from a resource of that format.
dxbc::Resource AsStored(dxbc::Resource output, const Format& format);

// The same as a device would store it that rounds every step to nearest.
dxbc::Resource AsNominal(const dxbc::Resource& output, const Format& format);
// Both in one: what only a device can read gets the nominal contents.
dxbc::Resource AsStoredAndNominal(dxbc::Resource output, const Format& format);

// What a device wrote, of which the channels from `first` on may hold anything on another.
dxbc::Resource WithUndefinedFrom(int first, dxbc::Resource written);

// Makes of `allowed` what such a picture can show of it, and returns the picture's own contents.
// Throws InputError, which names the output as `name`.
dxbc::Resource AsPictured(const std::string& name, dxbc::Resource& allowed,
                          const ImageFile& picture);

}  // namespace glassproof
