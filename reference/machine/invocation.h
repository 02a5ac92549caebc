// What a draw or a dispatch is given.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "reference/machine/sampler.h"

namespace reference::dxbc {

// A component of a pixel input: its value at the top left, and what it gains over the viewport's
// width and height. At the triangle's corners, twice as far away, it must be from -2 to 2.
struct Plane {
  bool operator==(const Plane&) const = default;
  float corner = 0, across = 0, down = 0;
};
using Planes = std::array<Plane, 4>;

// One draw of a full-screen triangle, or one dispatch. What is not bound reads as zero.
struct Invocation {
  // Unless it is among `inputs`, a TEXCOORD is (u, v, 0, 1) and a COLOR is white.
  Planes PlanesOf(const Varying& input) const;

  std::map<std::string, Planes> inputs;  // by semantic
  std::map<Word, std::vector<Word>> constants;
  std::map<Word, const Resource*> resources;
  std::map<Word, Sampler> samplers;
  // As they are beforehand. One without contents starts at zero.
  std::map<Word, const Resource*> targets, uavs;
  // Whether it is a hazard to leave a texel of such a UAV unwritten.
  bool fills_uavs = true;

  LiquidGlass::Region viewport;
  int samples = 1;  // of each pixel of the targets
  std::array<Word, 3> groups{1, 1, 1};

  // As a device whose texture filter has no error of its own.
  bool exact_filter = false;
  // For telling two shaders apart: sines are only rounded, coarse derivatives are the nominal ones,
  // and a literal such as 0.1 stands for any number that a compiler may have rounded to it.
  bool only_rounding = false;
  // The most instructions that one batch of threads may run.
  Word budget = 1 << 20;
  // Is told the share that is done, from any thread, but from one at a time.
  std::function<void(double share)> progress;
};

}  // namespace reference::dxbc
