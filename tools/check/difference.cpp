#include "check/difference.h"

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "check/proof.h"
#include "judge/picture.h"

namespace glassproof {

Difference::Difference(const dxbc::Resource& before, const dxbc::Resource& after, bool blank)
    : errors(PictureBounds(before)) {
  Specimens specimens(before);
  specimens.Add(before);
  const double ranges[] = {specimens.Range(false), specimens.Range(true)};
  for (std::size_t element = 0; element < before.written.size(); ++element) {
    if (!before.Wrote(element) && !after.Wrote(element)) continue;
    bool differs = false, parts = blank && before.Wrote(element) != after.Wrote(element);
    bool shows = false, open = false;
    float& error = errors.Pixels()[element];
    for (std::size_t c = 0; c < before.Channels(); ++c) {
      const std::size_t word = element * before.WordsPerElement() + c;
      Held a = HeldIn(before, word), b = HeldIn(after, word);
      if (a.is_float != b.is_float) a = HeldIn(before, word, true), b = HeldIn(after, word, true);
      if (std::isnan(a.nominal) || std::isnan(b.nominal)) {
        const bool both = std::isnan(a.nominal) && std::isnan(b.nominal);
        (both ? open : parts) = true;
        continue;
      }
      if (a.nominal == b.nominal) continue;
      const double size = std::abs(a.nominal - b.nominal), levels = size * (a.is_float ? 255 : 1);
      differs = true;
      parts |= a.lo > b.hi || b.lo > a.hi;
      shows |=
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
    if (parts && error == 0) error = NAN;
    ++written, differing += differs || parts, apart += parts, visible += shows && !parts,
        hazardous += open;
  }
}

}  // namespace glassproof
