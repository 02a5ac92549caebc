// How a job spells each enumeration, in the order of its values.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "reference/pipeline/state.h"

namespace glassproof {

using Words = std::vector<std::string_view>;

inline const Words kStages{"ps", "vs", "cs"};
inline const Words kBuiltInMeshes{"sphere", "cube", "quad", "screen"};
inline const Words kAddressModes{"wrap", "mirror", "clamp", "border", "mirror-once"};
inline const Words kComparisons{"never",   "less",      "equal",         "less-equal",
                                "greater", "not-equal", "greater-equal", "always"};
inline const Words kTopologies{"points", "lines", "line-strip", "triangles", "triangle-strip"};
inline const Words kCulls{"none", "front", "back"};
inline const Words kWindings{"clockwise", "counter-clockwise"};
inline const Words kStencilOps{"keep",          "zero",   "replace",   "increment-sat",
                               "decrement-sat", "invert", "increment", "decrement"};
inline const Words kBlendOps{"add", "subtract", "rev-subtract", "min", "max"};
inline const Words kBlendFactors{
    "zero",          "one",           "src-color",        "inv-src-color", "src-alpha",
    "inv-src-alpha", "dest-alpha",    "inv-dest-alpha",   "dest-color",    "inv-dest-color",
    "src-alpha-sat", "blend-factor",  "inv-blend-factor", "src1-color",    "inv-src1-color",
    "src1-alpha",    "inv-src1-alpha"};

std::string_view WordFor(auto value, const Words& words) {
  return words[static_cast<std::size_t>(value)];
}

// Direct3D numbers its factors from 1, and leaves out 12 and 13.
inline std::size_t PlaceOf(reference::dxbc::BlendFactor factor) {
  return static_cast<std::size_t>(factor) -
         (factor < reference::dxbc::BlendFactor::Constant ? 1 : 3);
}

}  // namespace glassproof
