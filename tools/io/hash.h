#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <span>
#include <string_view>

namespace glassproof {

// A 64-bit fingerprint that is the same on every platform. Not for secrets.
class Hash {
 public:
  Hash& Add(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9E3779B97F4A7C15;
    state_ ^= state_ >> 29;
    return *this;
  }

  Hash& Add(std::span<const std::byte> bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[at], bytes.size() - at < 8 ? bytes.size() - at : 8);
      Add(word);
    }
    return Add(bytes.size());
  }

  Hash& Add(std::string_view text) { return Add(std::as_bytes(std::span(text))); }

  // 0 and -0 count as one number.
  Hash& Add(std::initializer_list<double> numbers) {
    for (const double number : numbers) Add(std::bit_cast<std::uint64_t>(number + 0.0));
    return *this;
  }

  std::uint64_t Value() const { return state_; }

 private:
  std::uint64_t state_ = 1;
};

std::uint64_t HashOf(const auto&... parts) {
  Hash hash;
  return (hash.Add(parts), ...).Value();
}

}  // namespace glassproof
