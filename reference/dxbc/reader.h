// The steps of ReadProgram.
#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>

#include "reference/dxbc/program.h"

namespace reference::dxbc {

[[noreturn]] inline void Damaged(const std::string& how) {
  throw Refusal("the bytecode is damaged: " + how);
}

[[noreturn]] inline void Unsupported(std::string_view what) {
  throw NotModelled("the shader uses " + std::string(what) + ", which cannot be checked");
}

// Bytes that refuse a read beyond their end.
struct Chunk {
  Chunk Part(std::size_t offset, std::size_t size) const {
    if (offset > bytes.size() || size > bytes.size() - offset) Damaged("it is cut short");
    return {bytes.substr(offset, size)};
  }

  Word At(std::size_t offset) const {
    Word word = 0;
    std::memcpy(&word, Part(offset, 4).bytes.data(), 4);
    return word;
  }

  // The string whose offset stands at `offset`.
  std::string NameAt(std::size_t offset) const {
    constexpr std::size_t kLongest = 256;
    const Word start = At(offset);
    Part(start, 1);
    const std::string_view rest = bytes.substr(start, kLongest);
    return std::string(rest.substr(0, rest.find('\0')));
  }

  std::string_view bytes;
};

constexpr Word Field(Word word, int first, int count) {
  return word >> first & ((1u << count) - 1);
}

// Fills in the declarations and the code, as they stand.
void ReadTokens(Chunk tokens, Program& program);
// Gives the declared bindings their names, and the constant buffers their contents.
void ReadReflection(Chunk chunk, Program& program);
// Puts subroutines in place of their calls, and gives each jump its target.
void LinkJumps(Program& program);

}  // namespace reference::dxbc
