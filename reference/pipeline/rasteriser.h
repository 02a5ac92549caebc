// From a draw's primitives to batches of quads. The screen is drawn in bins, each of which takes
// its primitives in their order, so that bins may be drawn at the same time.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "reference/machine/machine.h"
#include "reference/pipeline/output_merger.h"

namespace reference::dxbc {

class Rasteriser {
 public:
  // Throws Refusal for a draw that would take too long.
  Rasteriser(const Program& program, const Invocation& invocation);

  const Frame& Shared() const { return frame_; }
  // Whether some primitive may be anywhere, so that nothing is known of the picture.
  bool IsLost() const { return lost_; }
  int Lanes() const { return program_.registers > 256 ? 64 : 256; }

  // Sorts the primitives into the bins of some rows, and says how many bins there are.
  std::size_t Bin(const Region& rows);
  // `start` readies the machine for a batch.
  void Draw(std::size_t bin, const OutputMerger& merger, Machine& machine,
            const std::function<void()>& start) const;

 private:
  const Program& program_;
  Frame frame_;
  std::vector<Region> bounds_;  // of each primitive
  bool lost_ = false;

  struct OfBin {
    Region pixels;
    std::vector<Word> primitives;
  };
  std::vector<OfBin> bins_;
};

}  // namespace reference::dxbc
