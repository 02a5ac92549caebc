// How much the bounds of an executed output say.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

#include "check/job.h"
#include "judge/widths.h"

namespace glassproof {

// One number of an output, as its format may hold it.
struct Held {
  double nominal = 0;  // before the format has rounded it
  double lo = 0, hi = 0;
  bool is_float = true;
};

// A raw or structured buffer has no types, so each word is taken for what it looks like, unless it
// is known to be a float.
Held HeldIn(const dxbc::Resource& output, std::size_t word, bool known_float = false);

// Numbers of an output that may come in bands: all of a small one's, and an even spread of a large
// one's.
class Specimens {
 public:
  explicit Specimens(const dxbc::Resource& whole) : elements_(whole.StartOf(1)) {}
  void Add(const dxbc::Resource& part);

  // What counts as white: 1 in a normalized format, and else the span of the output's own numbers
  // and zero. The furthest hundredth at each end is left out, so that one spike cannot excuse all
  // else.
  double Range(bool of_floats) const;
  // Of a channel, or of a word of a structure. Those that are not finite count as zero.
  std::vector<double> Of(std::size_t part) const;
  double MeanWidth(std::size_t part) const;

 private:
  struct Number {
    double nominal, width;
    bool is_float;
    std::size_t part;
  };

  std::size_t elements_;
  bool normalized_ = false;
  std::vector<Number> numbers_;
};

struct OutputProof {
  double Proved() const { return written == 0 ? 0 : 1.0 * proved / written; }

  std::size_t written = 0, proved = 0;  // pixels, or a buffer's elements
  bool flat = false;                    // though it has varying channels
  double variety = 1;  // in those, the share of the pixels that are unlike the commonest
};

class OutputMeter {
 public:
  // `truncated` says that its integers are made from floats.
  OutputMeter(const dxbc::Resource& whole, bool truncated)
      : specimens_(whole), truncated_(truncated) {}
  void Add(const dxbc::Resource& part);

  // `varying` says which channels the shader computes from something that differs between pixels.
  OutputProof Result(const std::array<bool, 4>& varying) const;

 private:
  // Each channel, or each word of a structure, is a picture of its own.
  struct Picture {
    std::size_t seen = 0;
    double first = 0;
    bool lively = false;  // some number is unlike that one
  };

  void NoteLife(const dxbc::Resource& part);

  Specimens specimens_;
  bool truncated_;
  std::array<ProofCount, 2> proofs_;  // of integers, and of floats
  std::vector<Picture> pictures_;
  bool typed_ = true, normalized_ = false;
};

}  // namespace glassproof
