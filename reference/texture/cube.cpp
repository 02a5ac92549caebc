#include "reference/texture/cube.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace reference {
namespace {

// For across, down and outward, the axis counted from 1, with its sign.
constexpr int kFaceAxes[6][3] = {{-3, -2, 1}, {3, -2, -1}, {1, 3, 2},
                                 {1, -3, -2}, {1, -2, 3},  {-1, -2, -3}};

}  // namespace

int FaceOf(const Direction& direction) {
  int major = 2;
  for (const int axis : {1, 0}) {
    if (std::abs(direction[axis].value) > std::abs(direction[major].value)) major = axis;
  }
  return 2 * major + (direction[major].value < 0 ? 1 : 0);
}

// At a tie we allow either, as Vulkan does.
bool MayChooseFace(const Direction& direction, int face) {
  const auto [across, down, outward] = OnFace(direction, face);
  const double least = std::max({across.lo, -across.hi, down.lo, -down.hi, 0.0});
  return outward.hi * (1 + kReciprocalError) >= least;
}

Direction OnFace(const Direction& vector, int face) {
  const auto part = [&](int i) {
    const int axis = kFaceAxes[face][i];
    return axis > 0 ? vector[axis - 1] : -vector[-axis - 1];
  };
  return {part(0), part(1), part(2)};
}

std::array<Interval, 2> PlaceOnFace(const Direction& direction, int face) {
  const Direction seen = OnFace(direction, face);
  const auto place = [&](const Interval& minor) {
    const Interval ratio = minor / seen[2];
    const auto unit = [](double x) { return std::clamp(x, -1.0, 1.0) / 2 + 0.5; };
    return Interval(unit(ratio.value), unit(ratio.lo), unit(ratio.hi)).Widened(kFaceError);
  };
  return {place(seen[0]), place(seen[1])};
}

std::array<double, 3> DirectionAt(int face, double u, double v) {
  const double seen[] = {2 * u - 1, 2 * v - 1, 1};
  std::array<double, 3> direction{};
  for (int i = 0; i < 3; ++i) {
    const int axis = kFaceAxes[face][i];
    direction[std::abs(axis) - 1] = axis > 0 ? seen[i] : -seen[i];
  }
  return direction;
}

std::array<int, 3> TexelBeyond(int face, int x, int y, int side) {
  const auto [a, b, c] = DirectionAt(face, (x + 0.5) / side, (y + 0.5) / side);
  const Direction direction{Interval(a, a, a), Interval(b, b, b), Interval(c, c, c)};
  const int other = FaceOf(direction);
  const Direction seen = OnFace(direction, other);
  const auto texel = [&](const Interval& minor) {
    return std::min(static_cast<int>((minor.value / seen[2].value + 1) / 2 * side), side - 1);
  };
  return {texel(seen[0]), texel(seen[1]), other};
}

}  // namespace reference
