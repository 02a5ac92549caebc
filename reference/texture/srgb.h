// The sRGB curve, and its 256 levels (3.2.3.7, 3.2.3.8).
#pragma once

#include <array>

namespace reference {

double LinearFromSrgb(double encoded);
double SrgbFromLinear(double linear);

// What each level stands for.
const std::array<float, 256>& SrgbLevels();

int NearestSrgbLevel(double linear);
// The lowest and the highest that a device may store.
int LeastSrgbLevel(double linear);
int MostSrgbLevel(double linear);

}  // namespace reference
