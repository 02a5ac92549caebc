// The standard patterns of a pixel's samples (19.2.4).
#pragma once

#include <array>

namespace reference {

// In sixteenths of a pixel from its centre, to the right and down. `samples` is 1, 2, 4, 8 or 16.
inline std::array<int, 2> SamplePosition(int samples, int index) {
  static constexpr std::array<int, 2> kPatterns[] = {
      {0, 0},                                                                       // 1
      {4, 4},   {-4, -4},                                                           // 2
      {-2, -6}, {6, -2},  {-6, 2},  {2, 6},                                         // 4
      {1, -3},  {-1, 3},  {5, 1},   {-3, -5}, {-5, 5},  {-7, -1}, {3, 7}, {7, -7},  // 8
      {1, 1},   {-1, -3}, {-3, 2},  {4, -1},  {-5, -2}, {2, 5},   {5, 3}, {3, -5},  // 16
      {-2, 6},  {0, -7},  {-4, -6}, {-6, 4},  {-8, 0},  {7, -4},  {6, 7}, {-7, -8}};
  return kPatterns[samples - 1 + index];
}

}  // namespace reference
