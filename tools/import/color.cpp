#include "import/color.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

// Display P3 has the same transfer curve as sRGB.
double ToLinear(double encoded) {
  const double v = std::abs(encoded);
  return std::copysign(v <= 0.04045 ? v / 12.92 : std::pow((v + 0.055) / 1.055, 2.4), encoded);
}

double ToEncoded(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

Color Clipped(double r, double g, double b, double a) {
  const auto clip = [](double v) { return static_cast<float>(std::clamp(v, 0.0, 1.0)); };
  return {clip(r), clip(g), clip(b), clip(a)};
}

Color FromDisplayP3(const std::vector<double>& p3) {
  const double r = ToLinear(p3[0]), g = ToLinear(p3[1]), b = ToLinear(p3[2]);
  return Clipped(ToEncoded(1.2249402 * r - 0.2249402 * g),
                 ToEncoded(-0.0420570 * r + 1.0420570 * g),
                 ToEncoded(-0.0196376 * r - 0.0786360 * g + 1.0982736 * b), p3[3]);
}

std::optional<double> ParseComponent(std::string_view word) {
  if (word == "none") return 0;
  const bool percent = word.ends_with('%');
  const std::string digits(word.substr(0, word.size() - (percent ? 1 : 0)));
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);  // libc++ 19 has no from_chars for it
  if (digits.empty() || *end != '\0' || !(std::abs(value) < 1e6)) return {};
  return percent ? value / 100 : value;
}

// The name of a space, then its components, then an optional alpha.
std::optional<Color> Parse(std::string_view text, const char* separators) {
  std::string space;
  std::vector<double> c;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
    at += word.size();
    if (space.empty()) {
      space = Lowercase(word);
    } else if (const auto component = ParseComponent(word)) {
      c.push_back(*component);
    } else {
      return {};
    }
  }
  const bool gray = space == "gray" || space == "extended-gray";
  const std::size_t channels = gray ? 1 : 3;
  if (c.size() == channels) c.push_back(1);
  if (c.size() != channels + 1) return {};
  if (gray) return Clipped(c[0], c[0], c[0], c[1]);
  if (space == "srgb" || space == "extended-srgb") return Clipped(c[0], c[1], c[2], c[3]);
  if (space == "srgb-linear")
    return Clipped(ToEncoded(c[0]), ToEncoded(c[1]), ToEncoded(c[2]), c[3]);
  if (space == "display-p3") return FromDisplayP3(c);
  return {};
}

}  // namespace

std::optional<Color> ParseIconColor(std::string_view text) { return Parse(text, ":, "); }

std::optional<Color> ParseCssColorFunction(std::string_view arguments) {
  return Parse(arguments, " \t\r\n/");
}

Fill AutomaticGradient(Color color, float stop) {
  const auto lighter = [](float channel) { return std::lerp(channel, 1.0f, 0.32f); };
  return {{lighter(color.r), lighter(color.g), lighter(color.b), color.a},
          color,
          {0.5f, 0},
          {0.5f, stop}};
}

Fill SystemFill(bool dark) {
  if (dark) return {{0.192f, 0.192f, 0.192f}, {0.078f, 0.078f, 0.078f}};
  return {{1, 1, 1}, {0.92f, 0.92f, 0.93f}};
}

void Paint(const Fill& fill, const Rect& box, Image8& image) {
  const double dx = fill.stop.x - fill.start.x, dy = fill.stop.y - fill.start.y;
  const double length_squared = std::max(dx * dx + dy * dy, 1e-12);
  image.Bounds().ForEach([&](int x, int y) {
    const double u = (x + 0.5 - box.x) / box.width - fill.start.x;
    const double v = (y + 0.5 - box.y) / box.height - fill.start.y;
    const double t = std::clamp((u * dx + v * dy) / length_squared, 0.0, 1.0);
    const auto mix = [t](float from, float to, int full) {
      return static_cast<std::uint8_t>(std::lround((from + (to - from) * t) * full));
    };
    Rgba8& pixel = image(x, y);
    pixel = {mix(fill.from.r, fill.to.r, 255), mix(fill.from.g, fill.to.g, 255),
             mix(fill.from.b, fill.to.b, 255), mix(fill.from.a, fill.to.a, pixel[3])};
  });
}

}  // namespace glassproof
