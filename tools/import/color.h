// An icon's colours and fills, as sRGB. They reach beyond 0..1 until they are painted.
#pragma once

#include <optional>
#include <string_view>

#include "io/errors.h"
#include "reference/types/config.h"
#include "reference/types/image.h"

namespace glassproof {

// A linear gradient across a box. A solid colour has both ends alike.
struct Fill {
  Color from, to;
  Point start{0.5f, 0}, stop{0.5f, 1};  // as shares of the box
};

Color Clipped(const Color& color);

// Icon Composer's "automatic-gradient": lighter at the top, or for a bright colour darker below.
Fill AutomaticGradient(const Color& color);

// The plain backdrop of an icon in either appearance.
Fill SystemFill(bool dark);

// Replaces the colour of every pixel, and multiplies its alpha by the fill's.
void Paint(const Fill& fill, const Rect& box, Image8& image);

// Icon Composer's "display-p3:1,0.5,0,1" or "gray:0.5,1".
std::optional<Color> ParseIconColor(std::string_view text);

// What stands between the brackets of CSS's "color(display-p3 1 50% 0 / 0.5)".
std::optional<Color> ParseCssColorFunction(std::string_view arguments);

}  // namespace glassproof
