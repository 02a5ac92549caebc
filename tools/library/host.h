// What the C++ library gets from the system that it runs on: windows.cpp, or posix.cpp.
#pragma once

#include <optional>
#include <string>

#include "check/device.h"
#include "check/stages.h"

namespace glassproof {

// These are one for the whole process. The loader throws InputError.
ShaderLoader HostLoader();
std::string HostCompiler();
// With none, `why` gets the reason.
std::optional<Device> HostDevice(std::string& why);

}  // namespace glassproof
