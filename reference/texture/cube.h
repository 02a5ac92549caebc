// The faces of a cube map, in the order +x, -x, +y, -y, +z, -z (5.3.8, 7.18.7).
#pragma once

#include <array>

#include "reference/numeric/interval.h"

namespace reference {

using Direction = std::array<Interval, 3>;

// The one that the exact direction points at.
int FaceOf(const Direction& direction);
// Whether a device may choose it.
bool MayChooseFace(const Direction& direction, int face);

// A vector as a face sees it: across, down and outward.
Direction OnFace(const Direction& vector, int face);
// Where a direction that leads to that face meets it, from 0 to 1.
std::array<Interval, 2> PlaceOnFace(const Direction& direction, int face);
// Its inverse, which goes on beyond the face's edges.
std::array<double, 3> DirectionAt(int face, double u, double v);

// Column, row and face of the texel that stands beyond one edge of a face (7.18.12).
std::array<int, 3> TexelBeyond(int face, int x, int y, int side);

}  // namespace reference
