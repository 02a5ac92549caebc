// The names of a shader's constants, such as "lights[2].color".
#pragma once

#include <string>
#include <string_view>

#include "check/uses.h"

namespace glassproof {

// "lights"
std::string VariableOf(std::string_view name);
// "lights[].color"
std::string WithoutIndices(std::string_view name);
// A member of a structure is named by itself, and an array as a whole: "lights".
std::string UpToAnIndex(std::string_view name);
// Whether it is the variable `whole`, or an element or a member of it.
bool IsPartOf(std::string_view name, std::string_view whole);

// Use::Texel or Use::Extent where it is named like one, and else Use::Any. Only what the bytecode
// leaves open is decided by this.
Use SuggestedUse(std::string_view name);
// Whether it is named like the upper end of a range.
bool SuggestsUpperEnd(std::string_view name);

// The same for a colour, and for the time since a start.
bool SuggestsColor(std::string_view name);
bool SuggestsClock(std::string_view name);

// The semantic, without an index, that an input of GLSL is named like; or nothing.
std::string_view SuggestedSemantic(std::string_view name);

}  // namespace glassproof
