// Colour lookup tables in the .cube format of Adobe and Resolve. Errors give the cause alone.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace glassproof {

struct Lut {
  using Color = std::array<float, 3>;

  int axes = 3;                  // or 1, for a curve of each channel
  int side = 0;                  // the entries along each
  Color least{}, most{1, 1, 1};  // the colours that the first and the last entries are for
  std::vector<Color> entries;    // red changes fastest, and then green
};

Lut DecodeLut(std::string_view bytes);

}  // namespace glassproof
