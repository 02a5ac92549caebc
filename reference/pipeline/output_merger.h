// From a pixel shader's outputs to the render targets.
#pragma once

#include <map>

#include "reference/pipeline/rasteriser.h"

namespace reference::dxbc {

// The channels of a target up to the last that the shader declares. The rest are undefined.
int DeclaredChannels(const Program& program, Word slot);

class OutputMerger {
 public:
  // Makes each of `targets` the part of a bound one that lies in `scissor`.
  OutputMerger(const Program& program, const Invocation& invocation, const Region& scissor,
               std::map<Word, Resource>& targets);

  void Write(const Tile& tile, const Lanes& lanes) const;

 private:
  const Program& program_;
  const Invocation& invocation_;
  std::map<Word, Resource>& targets_;
};

}  // namespace reference::dxbc
