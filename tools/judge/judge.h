// The comparator: holds what a GPU drew to the reference's intervals, pixel by pixel.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "judge/oracle.h"
#include "judge/widths.h"

namespace glassproof {

struct Judgement {
  // Of more pixels of the same output. It leaves out a failure's pictures.
  void Add(Judgement more);

  PassResult result;  // without its names
  Widths widths;
  double worst_excess = 0;  // by how much a pixel lies outside its interval
  Image<float> excess;      // the same for each, if a failure has pictures
};

// What a GPU drew, and the pixels of it to judge.
struct Drawing {
  Islands Judged() const { return islands.Empty() ? region : islands & region; }

  Texture texture;
  Region region;
  Encoding encoding = Encoding::Unorm8;
  int channels = 4;
  Islands islands;  // if there are any, the rest of the region is not judged
};

// Pictures of what is expected of an output, which must hold all the pixels that are judged.
struct Sketch {
  static constexpr std::uint8_t kWidest = 254, kUnconstrained = 255;

  Image8 expected;
  Image<std::uint8_t>
      widths;  // from 0 for one value alone to kWidest for as many as may count as proved
};

struct Criteria {
  const Expectation& expected;
  Quantity quantity = Quantity::Color;
  Region measured;           // the pixels whose widths count
  bool pictures = true;      // of a failure
  Sketch* sketch = nullptr;  // is drawn as the first drawing is judged
  bool readings = true;      // go with a failure's pictures
};

// How far a number lies outside an interval. A drawing holds floats, so the bounds are compared as
// floats. NaN is outside every interval but that between the two infinities, and nothing is inside
// one that is NaN.
double Excess(float actual, const Interval& allowed);

// Whether a channel has no bound, or the pixel may be any colour or point in any direction. Of
// Quantity::Channels, whether any one channel may be anything.
bool Unconstrained(const reference::Vec4<Interval>& expected, const Drawing& drawing,
                   Quantity quantity);

// One judgement for each drawing. One channel of one pixel outside its interval is a failure.
std::vector<Judgement> Judge(const Criteria& criteria, std::span<const Drawing> drawings);

// Gives a failure its pictures, and a name for how they differ.
void Illustrate(PassFailure& failure, Image8 expected, Image8 drawn, const Image<float>& excess);

// The picture of an sRGB texture has its bytes.
Eigen::Array4d AsSrgbShows(Eigen::Array4d linear);

// A pixel of any pass as a colour that a person can read. `size` is that of the pass's target.
Rgba8 Depict(Quantity quantity, const Eigen::Array4d& value, const Region& size);
Image8 Depict(Quantity quantity, const Texture& texture);

}  // namespace glassproof
