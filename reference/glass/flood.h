// Jump flooding, and the exact search for the nearest seed that it approximates.
#pragma once

#include <vector>

#include "reference/texture/texture.h"

namespace reference {

inline constexpr double kNoSeed = -65536;  // both coordinates of a pixel that knows no seed

// The jump of each round on a grid, in pixels.
std::vector<int> FloodJumps(const Region& grid);

// One round: the nearest of the seeds that nine pixels, `jump` apart, know.
Shader<Interval> Flood(const Texture& seeds, int jump);

// Each pixel's nearest seed, exactly, over any region.
Texture NearestSeeds(const Texture& seeds, const Region& region);

// The farthest seed that each pixel can hold after all the rounds, however their ties are broken.
Texture WorstFloodedSeeds(const Texture& seeds, const std::vector<int>& jumps);

}  // namespace reference
