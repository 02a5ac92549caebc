#pragma once

#include <string_view>

namespace reference::dxbc {

// Whether the bytecode has a chunk with that tag, such as "Aon9". Throws Refusal.
bool HasChunk(std::string_view bytecode, std::string_view tag);

}  // namespace reference::dxbc
