// The flags of fxc that change what it compiles to.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "reference/dxbc/program.h"

namespace glassproof {

struct CompilerFlags {
  // Throws InputError for one that is unknown.
  explicit CompilerFlags(std::span<const std::string> flags = {});

  // Such as "ps_5_0".
  std::string ProfileFor(reference::dxbc::Stage of) const;

  unsigned bits;  // for D3DCompile
  // The two parts of a profile that is given.
  std::optional<reference::dxbc::Stage> stage;
  std::string model = "5_0";
};

}  // namespace glassproof
