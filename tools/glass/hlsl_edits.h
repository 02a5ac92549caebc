// The places where two texts of an HLSL file differ in more than comments and layout.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace glassproof {

// A trap discards a pixel, or in a compute shader stores to the texture in this UAV slot.
inline constexpr unsigned kTrapSlot = 7;

// The edited statements of one branch, or other edited lines that stand together.
struct HlslEdit {
  int line = 0;
  bool removed = false;  // it is of the old text, and so are `line` and `trapped`
  std::string undone;    // the new text without this edit, which may not compile
  std::string trapped;   // the text with a trap for each thread that comes here; empty if none can
};

std::vector<HlslEdit> EditsBetween(std::string_view before, std::string_view after);

}  // namespace glassproof
