// glslang makes SPIR-V only of recent GLSL. This rewords any version, or a Shadertoy shader,
// as 4.60.
#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "device/listing.h"

namespace glassproof {

using GlslWords = std::span<const std::string_view>;
bool Says(GlslWords words, std::initializer_list<std::string_view> phrase);
bool SaysAny(GlslWords words, std::initializer_list<std::string_view> any);

enum class Dialect { OpenGl, Vulkan, Shadertoy };
using Cubes = std::array<bool, 4>;  // which of Shadertoy's channels are cube maps

// `source` has been through the preprocessor.
Listing Reworded(const Listing& source, dxbc::Stage stage, Dialect dialect, const Cubes& cubes);

// With the names that the user wrote, where rewording had to change them.
std::string BeforeRewording(std::string text);

}  // namespace glassproof
