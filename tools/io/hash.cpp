#include "io/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace glassproof {

Hash& Hash::Add(std::span<const std::byte> bytes) {
  state_ = XXH3_64bits_withSeed(bytes.data(), bytes.size(), state_);
  return *this;
}

Hash& Hash::Add(std::uint64_t word) {
  state_ = XXH3_64bits_withSeed(&word, sizeof word, state_);
  return *this;
}

}  // namespace glassproof
