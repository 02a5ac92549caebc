// What a run made of each instruction: whether it ran, and whether its operands mattered.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "reference/dxbc/program.h"

namespace reference::dxbc {

// Things that some thread was seen to do, with its nominal values, in one component.
using Signs = std::uint16_t;
// That operand got through: it was chosen, or was not multiplied by zero, where it was not zero.
constexpr Signs Mattered(int operand) { return static_cast<Signs>(1 << operand); }
inline constexpr Signs kWasTrue = 1 << 8, kWasFalse = 1 << 9;  // a comparison or a condition
inline constexpr Signs kWasClamped = 1 << 10, kWasUnclamped = 1 << 11;  // by a saturation
inline constexpr Signs kWasNegative = 1 << 12;  // an operand whose magnitude is taken

// Those that an instruction has shown once it has done all that it can. A dot product's operands go
// by the components that it reads.
Signs PossibleSigns(const Instruction& instruction, int component);

struct Activity {
  struct Step {
    bool ran = false;
    std::array<Signs, 4> signs{};
    std::size_t widened =
        0;  // how often it made wide bounds of narrow ones, in a sample of threads
  };

  Activity() = default;
  explicit Activity(const Program& program) : steps(program.code.size()) {}

  // Of another run of the same program.
  void Add(const Activity& other);

  std::vector<Step> steps;     // one for each instruction
  std::uint64_t work = 0;      // instructions executed, over all threads
  std::uint64_t refining = 0;  // the steps that narrowing their bounds took, beside those
  Word most_turns = 0;         // of all its loops together, in one batch of threads
};

}  // namespace reference::dxbc
