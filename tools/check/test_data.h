// The contents of a texture or a buffer that nobody gave.
#pragma once

#include <set>
#include <string>

#include "check/job.h"

namespace glassproof {

struct TestData {
  enum class Range {
    Plain,    // that of --unset zero: opaque, and the same for every resource
    Full,     // every level from 0 to 1, in alpha too; integers up to 255
    Mild,     // no level is near 0 or 1; integers from 1 to 4
    Bright,   // from far below a level up to kBrightest; integers have high bits
    Cleared,  // all zero
  };
  // What a texture is a picture of.
  enum class Kind { Color, Normals, Depth };
  static constexpr double kBrightest = 8;

  auto operator<=>(const TestData&) const = default;

  Range range = Range::Plain;
  bool mips = false;
  int seed = 0;
  std::set<Word> integers;  // the words of a structure that are not floats
  Kind kind = Kind::Color;
};

// A picture has ramps, fine grain, hard edges and flat steps, so that most faults change it.
void FillWithTestData(dxbc::Resource& resource, const TestData& data);

// "a built-in test picture with mips"
std::string Describe(const TestData& data, bool typed);

}  // namespace glassproof
