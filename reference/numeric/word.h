// The 32 bits of a shader's number, which has no type of its own.
#pragma once

#include <bit>
#include <cstdint>

namespace reference {

using Word = std::uint32_t;

inline float AsFloat(Word bits) { return std::bit_cast<float>(bits); }
inline Word AsWord(float number) { return std::bit_cast<Word>(number); }

}  // namespace reference
