// One conforming device, in place of all: it uses up each allowance in the same direction. Where
// the intervals are an upper bound on how far devices differ, two of these give a lower one.
#pragma once

#include <vector>

#include "reference/machine/invocation.h"

namespace reference::dxbc {

enum class Lean { Nearest, Down, Up };

class Leaning final : public Observer {
 public:
  // With `only`, the instructions that it does not mark keep their bounds, and so do the inputs.
  Leaning(const Program& program, const Invocation& invocation, Lean lean,
          std::vector<bool> only = {});

  bool NeedsOrder() const override { return false; }
  void Begin(Machine& machine) override;
  void See(Machine& machine) override;

 private:
  const Program& program_;
  Lean lean_;
  std::vector<bool> only_;
  std::vector<float> reaches_;  // by instruction: the most that a result moves, as a share of it
};

}  // namespace reference::dxbc
