// Holds what a device wrote to what a shader's bytecode allows.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "judge/check_result.h"
#include "judge/judge.h"
#include "judge/pixel_readings.h"
#include "reference/machine/resource.h"

namespace glassproof {

namespace dxbc = reference::dxbc;

// What a channel may be before a format that is not an integer one has rounded it.
Interval AllowedFor(const dxbc::Value& value, const Format& format, int channel = 0);

// Of an executed output, which must outlive it, in a format that may not be its own. Slices lie
// below one another. Where a hazard reaches it, anything is allowed.
Expectation ExpectationOf(const dxbc::Resource& output, const Format& format);

// Whether an element of an executed output allows the one `at` that place of known contents.
bool Allows(const dxbc::Resource& allowed, std::size_t element, const dxbc::Resource& actual,
            std::size_t at);

// One render target or UAV, which may come in bands.
class OutputJudge {
 public:
  explicit OutputJudge(const dxbc::Resource& whole);

  // `allowed` is a part of an executed output, and the other has known contents of the same part.
  void Look(const dxbc::Resource& allowed, const dxbc::Resource& actual);
  // The same drawn into float32, where 8 bits cannot hide a fault.
  void LookUnrounded(const dxbc::Resource& allowed, const dxbc::Resource& redrawn);

  // A fault of the second drawing is told if the first has none.
  CheckedOutput Conclude() &&;

 private:
  struct Drawn {
    void Add(Judgement part, const Region& whole);

    Judgement judgement;
    Image<float> excess;                      // of the whole, once a part has failed
    std::vector<PackedReadings::Tile> tiles;  // of the second drawing, only where it fails
  };

  void ReadFloats(const Drawing& drawing, const Expectation& expected, Drawn& to);
  void ReadElements(const dxbc::Resource& allowed, const dxbc::Resource& actual);
  // A failure of the second drawing is read from that.
  PackedReadings TakeReadings(bool of_unrounded);

  Drawn stored_, unrounded_;
  Sketch sketch_;
  Image8 actual_;
  std::string target_;
  PackedReadings readings_;  // without its tiles
  ReadingsPacker packer_;
};

}  // namespace glassproof
