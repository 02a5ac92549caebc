#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

namespace glassproof {

// A 64-bit fingerprint that is the same on every platform. Not for secrets. Each part is hashed by
// XXH3 with the value so far as its seed, so it matters where one part ends and the next begins.
class Hash {
 public:
  Hash& Add(std::span<const std::byte> bytes);
  Hash& Add(std::uint64_t word);
  Hash& Add(std::string_view text) { return Add(std::as_bytes(std::span(text))); }

  // 0 and -0 count as one number.
  Hash& Add(std::initializer_list<double> numbers) {
    for (const double number : numbers) Add(std::bit_cast<std::uint64_t>(number + 0.0));
    return *this;
  }

  std::uint64_t Value() const { return state_; }

 private:
  std::uint64_t state_ = 0;
};

std::uint64_t HashOf(const auto&... parts) {
  Hash hash;
  return (hash.Add(parts), ...).Value();
}

}  // namespace glassproof
