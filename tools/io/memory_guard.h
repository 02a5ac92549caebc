#pragma once

#include <string>

namespace glassproof {

// Throws InputError if `bytes` are more than is free, or than GLASSPROOF_MEMORY gives in MiB. The
// message starts with `work`.
void RequireMemory(double bytes, const std::string& work);

}  // namespace glassproof
