#include "import/color.h"

#include <Eigen/Core>
#include <Eigen/LU>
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
  const double v = std::abs(linear);
  return std::copysign(v <= 0.0031308 ? 12.92 * v : 1.055 * std::pow(v, 1 / 2.4) - 0.055, linear);
}

using Rgb = Eigen::Array3d;

// In linear light.
const Eigen::Matrix3d kP3ToSrgb{
    {1.2249402, -0.2249402, 0}, {-0.0420570, 1.0420570, 0}, {-0.0196376, -0.0786360, 1.0982736}};

Rgb Converted(const Eigen::Matrix3d& matrix, const Rgb& encoded) {
  return (matrix * encoded.unaryExpr(&ToLinear).matrix()).unaryExpr(&ToEncoded);
}

Color ColorOf(const Rgb& rgb, double alpha) {
  const Eigen::Array3f c = rgb.cast<float>();
  return {c[0], c[1], c[2], static_cast<float>(std::clamp(alpha, 0.0, 1.0))};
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
  if (gray) return ColorOf(Rgb::Constant(c[0]), c[1]);
  const Rgb rgb(c[0], c[1], c[2]);
  if (space == "srgb" || space == "extended-srgb") return ColorOf(rgb, c[3]);
  if (space == "srgb-linear") return ColorOf(rgb.unaryExpr(&ToEncoded), c[3]);
  if (space == "display-p3") return ColorOf(Converted(kP3ToSrgb, rgb), c[3]);
  return {};
}

}  // namespace

std::optional<Color> ParseIconColor(std::string_view text) { return Parse(text, ":, "); }

std::optional<Color> ParseCssColorFunction(std::string_view arguments) {
  return Parse(arguments, " \t\r\n/");
}

Color Clipped(const Color& color) {
  return ColorOf(Rgb(color.r, color.g, color.b).max(0).min(1), color.a);
}

Fill AutomaticGradient(const Color& color) {
  const Rgb p3 = Converted(kP3ToSrgb.inverse(), {color.r, color.g, color.b});
  // Less a little, so that rounding keeps a grey of 0.25 in the lower quarter.
  const double luma = (p3 * Rgb(0.2126, 0.7152, 0.0722)).sum(), tone = luma - 1e-5;
  const Rgb vivid = p3 + 0.2 * (p3 - luma);
  const auto end = [&](const Rgb& shifted) {
    return ColorOf(Converted(kP3ToSrgb, shifted.max(0).min(1)), color.a);
  };
  if (tone > 0.75) return {color, end(0.9 * vivid), {0.5f, 0.3f}, {0.5f, 1}};
  const double lightening = tone > 0.5 ? 0.3 : tone > 0.25 ? 0.25 : 0.2;
  return {end(vivid + lightening * (1 - vivid)), color, {0.5f, 0}, {0.5f, 0.7f}};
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
      return static_cast<std::uint8_t>(
          std::lround(std::clamp(from + (to - from) * t, 0.0, 1.0) * full));
    };
    Rgba8& pixel = image(x, y);
    pixel = {mix(fill.from.r, fill.to.r, 255), mix(fill.from.g, fill.to.g, 255),
             mix(fill.from.b, fill.to.b, 255), mix(fill.from.a, fill.to.a, pixel[3])};
  });
}

}  // namespace glassproof
