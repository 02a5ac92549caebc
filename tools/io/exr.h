// Writes OpenEXR. DecodeDeep reads it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace glassproof {

struct FloatImage {
  int width = 0, height = 0;
  std::string_view channels;          // a letter for each, such as "RGB" or "Z"
  bool halves = false;                // or else floats
  std::vector<std::uint8_t> numbers;  // pixel after pixel, from the top
};

// Without compression, which takes longer than the rest of a check.
std::string EncodeExr(const FloatImage& image);

}  // namespace glassproof
