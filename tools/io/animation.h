// The frames of an animated PNG. libpng decodes each, as a PNG of its own. Failures throw
// InputError.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/color_profile.h"

namespace glassproof {

class Animation {
 public:
  // Any other image has no frames, and nor has an animation of nothing but the still picture.
  explicit Animation(std::string_view bytes);

  std::size_t Count() const { return frames_.size(); }
  unsigned Plays() const { return plays_; }  // 0 is for ever
  double Seconds(std::size_t frame) const { return frames_[frame].seconds; }

  // All that shows during the next frame.
  DeepImage Next();

 private:
  enum Disposal { kKeep, kClear, kRestore };
  struct Frame {
    Region place;
    double seconds;
    unsigned disposal;
    bool blends;
    std::string data;  // compressed
  };

  std::string PngOf(const Frame& frame) const;

  std::string header_, palette_;
  std::vector<Frame> frames_;
  unsigned plays_ = 0, orientation_ = 1;
  std::size_t next_ = 0;
  DeepImage canvas_;
};

}  // namespace glassproof
