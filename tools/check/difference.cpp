#include "check/difference.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "check/proof.h"
#include "judge/picture.h"
#include "judge/pixel_readings.h"

namespace glassproof {
namespace {

// A word is a float in both if it is one in either.
std::pair<Held, Held> HeldInBoth(const dxbc::Resource& before, const dxbc::Resource& after,
                                 std::size_t word) {
  const Held a = HeldIn(before, word), b = HeldIn(after, word);
  if (a.is_float == b.is_float) return {a, b};
  return {HeldIn(before, word, true), HeldIn(after, word, true)};
}

// With `shorten`, only a small change that rounding does not explain keeps all its digits.
void ReadChange(const Held& a, const Held& b, bool shorten, int channel, PixelReading& to) {
  const bool floats = a.is_float || std::isnan(a.nominal) || std::isnan(b.nominal);
  const auto word = [floats](double number) {
    return floats ? NearestFloat(number)
                  : static_cast<std::uint32_t>(static_cast<std::int64_t>(number));
  };
  to.expected[channel] = word(a.nominal);
  to.actual[channel] = to.low[channel] = to.high[channel] = word(b.nominal);
  const bool apart = a.lo > b.hi || b.lo > a.hi || std::isnan(a.nominal) != std::isnan(b.nominal);
  to.flags[channel] = (floats                               ? PixelReading::kFloats
                       : std::min(a.nominal, b.nominal) < 0 ? PixelReading::kSigned
                                                            : PixelReading::kUnsigned) |
                      (apart ? PixelReading::kOutside : 0);
  if (floats && shorten && (!apart || 256 * std::abs(a.nominal - b.nominal) > std::abs(a.nominal)))
    to.flags[channel] |= PixelReading::kShortened;
}

}  // namespace

bool SameShape(const dxbc::Resource& a, const dxbc::Resource& b) {
  return a.size == b.size && a.Typed() == b.Typed() &&
         (!a.Typed() || (a.format.name == b.format.name && a.format.channels == b.format.channels));
}

PackedReadings ReadingsOfChange(const dxbc::Resource& before, const dxbc::Resource& after) {
  const Region region = PictureBounds(before);
  const int channels = static_cast<int>(before.Channels());
  const std::size_t elements = before.StartOf(1);
  const auto at = [&](int x, int y) -> PixelReading {
    const std::size_t element = static_cast<std::size_t>(y) * region.Width() + x;
    if (element >= elements) return {.flags = {PixelReading::kAbsent}};
    PixelReading reading;
    for (int c = 0; c < channels; ++c) {
      const auto [a, b] = HeldInBoth(before, after, element * before.WordsPerElement() + c);
      ReadChange(a, b, region.Area() > kMostExactReadings, c, reading);
    }
    return reading;
  };
  const char* element = !before.IsBuffer() ? "" : before.Typed() ? "Element" : "Word";
  return {channels, "", element, ReadingsPacker().Pack(region, at)};
}

Difference::Difference(const dxbc::Resource& before, const dxbc::Resource& after, bool blank,
                       double tolerance)
    : errors(PictureBounds(before)) {
  std::ranges::fill(errors.Pixels(), 0.0f);
  Specimens specimens(before);
  specimens.Add(before);
  const double ranges[] = {specimens.Range(false), specimens.Range(true)};
  for (std::size_t element = 0; element < before.written.size(); ++element) {
    if (!before.Wrote(element) && !after.Wrote(element)) continue;
    bool differs = false, parts = blank && before.Wrote(element) != after.Wrote(element);
    bool shows = false, open = false, lossy = false, one_nan = false;
    float& error = errors.Pixels()[element];
    for (std::size_t c = 0; c < before.Channels(); ++c) {
      const std::size_t word = element * before.WordsPerElement() + c;
      const auto [a, b] = HeldInBoth(before, after, word);
      if (std::isnan(a.nominal) || std::isnan(b.nominal)) {
        const bool both = std::isnan(a.nominal) && std::isnan(b.nominal);
        (both ? open : one_nan) = true;
        continue;
      }
      if (a.nominal == b.nominal) continue;
      const double size = std::abs(a.nominal - b.nominal), levels = size * (a.is_float ? 255 : 1);
      differs = true;
      const bool is_within = levels <= tolerance;
      (is_within ? lossy : parts) |= a.lo > b.hi || b.lo > a.hi;
      (is_within ? lossy : shows) |=
          !(size <=
            std::max(ranges[a.is_float], std::isfinite(a.nominal) ? std::abs(a.nominal) : 0) / 510);
      error = std::max(error, static_cast<float>(std::clamp(levels, 1e-30, 1e30)));
      if (levels > largest.levels) {
        const auto columns = static_cast<std::size_t>(errors.Width());
        largest = {a.nominal,
                   b.nominal,
                   levels,
                   static_cast<int>(element % columns),
                   static_cast<int>(element / columns),
                   static_cast<int>(c)};
      }
    }
    parts |= one_nan && !open;  // a pixel that has NaN in both is spoilt, in whichever channels
    if (parts && error == 0) error = NAN;
    ++written, differing += differs || parts, apart += parts, visible += shows && !parts,
        hazardous += open, tolerated += lossy;
  }
}

}  // namespace glassproof
