// What a draw or a dispatch is given.
#pragma once

#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "reference/machine/observer.h"
#include "reference/machine/sampler.h"

namespace reference::dxbc {

// A component of a pixel input: its value at the top left, and what it gains over the viewport's
// width and height. Unless it is constant, it must be from -2 to 2 at the triangle's corners, twice
// as far away.
struct Plane {
  bool operator==(const Plane&) const = default;
  // Its value at the top left, as an input of that type holds it.
  Word Bits(Scalar scalar) const {
    return scalar == Scalar::Float ? AsWord(static_cast<float>(corner))
                                   : static_cast<Word>(std::llround(corner));
  }

  double corner = 0, across = 0, down = 0;
};
using Planes = std::array<Plane, 4>;

struct Mesh;
struct Geometry;

// One stage of a draw, or one dispatch. What is not bound reads as zero.
struct Invocation {
  // Unless it is among `inputs`, a COLOR is white, an integer is zero, and all else is (u, v, 0,
  // 1).
  Planes PlanesOf(const Varying& input) const;

  std::shared_ptr<const Mesh> mesh;          // of a vertex shader
  std::shared_ptr<const Geometry> geometry;  // of a pixel shader, unless it covers the screen
  std::map<std::string, Planes> inputs;      // of one that does, by semantic
  std::map<Word, std::vector<Word>> constants;
  // Those that may be any of several numbers, by slot and offset.
  std::map<std::pair<Word, Word>, Value> ranged;
  std::map<Word, const Resource*> resources;
  std::map<Word, Sampler> samplers;
  // As they are beforehand. One without contents starts at zero.
  std::map<Word, const Resource*> targets, uavs;
  std::map<Word, Word> counters;  // of the UAVs that have one
  // Whether the order in which counters give out places only moves whole structures about. If not,
  // a place may be any.
  bool any_order_will_do = false;
  // Whether it is a hazard to leave a texel of such a UAV unwritten.
  bool fills_uavs = true;

  LiquidGlass::Region viewport;
  // If its outputs come in bands: the only ones to draw. None stands for all.
  std::vector<LiquidGlass::Region> bands;
  int samples = 1;  // of each pixel of the targets
  std::array<Word, 3> groups{1, 1, 1};

  // As a device whose texture filter has no error of its own.
  bool exact_filter = false;
  // For telling two shaders apart: sines are only rounded, coarse derivatives are the nominal ones,
  // and a literal such as 0.1 stands for any number that a compiler may have rounded to it.
  bool only_rounding = false;
  // Whether threads whose results come out wide are run again, more slowly, for narrower bounds.
  bool refines = true;
  // The most instructions that one batch of threads may run.
  Word budget = 1 << 20;
  Observer* observer = nullptr;
  // Is told the share that is done, from any thread, but from one at a time.
  std::function<void(double share)> progress;
};

}  // namespace reference::dxbc
