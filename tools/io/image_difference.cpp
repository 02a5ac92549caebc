#include "io/image_difference.h"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <type_traits>

namespace glassproof {
namespace {

int Apart(const Rgba8& a, const Rgba8& b) {
  return std::max(std::max(std::abs(a[0] - b[0]), std::abs(a[1] - b[1])),
                  std::max(std::abs(a[2] - b[2]), std::abs(a[3] - b[3])));
}

// NaN is equal to NaN, and infinitely far from all else.
float Apart(const Levels& a, const Levels& b) {
  float most = 0;
  for (int c = 0; c < 4; ++c) {
    if (a[c] == b[c] || (std::isnan(a[c]) && std::isnan(b[c]))) continue;
    most = std::isnan(a[c] - b[c]) ? HUGE_VALF : std::max(most, std::abs(a[c] - b[c]));
  }
  return most;
}

// Calls `visit` with the place and the distance in levels of every pixel that is not the same.
template <class Pixel, class Visit>
void ForEachChange(const Image<Pixel>& a, const Image<Pixel>& b, const Region& region,
                   Visit visit) {
  constexpr int kRun = 64;  // equal runs are skipped whole
  for (int y = region.top; y < region.bottom; ++y) {
    for (int x = region.left; x < region.right; x += kRun) {
      const int run = std::min(kRun, region.right - x);
      const Pixel *run_a = &a(x, y), *run_b = &b(x, y);
      if (std::memcmp(run_a, run_b, run * sizeof(Pixel)) == 0) continue;
      for (int i = 0; i < run; ++i) {
        if (const double levels = Apart(run_a[i], run_b[i]); levels > 0) visit(x + i, y, levels);
      }
    }
  }
}

}  // namespace

template <class Pixel>
ImageDifference CompareImages(const Image<Pixel>& a, const Image<Pixel>& b, double tolerance) {
  ImageDifference difference;
  ForEachChange(a, b, a.Bounds() & b.Bounds(), [&](int x, int y, double levels) {
    if (levels > difference.worst) {
      difference.worst = levels;
      difference.worst_x = x;
      difference.worst_y = y;
    }
    if (levels <= tolerance) return;
    ++difference.count;
    if (a(x, y)[3] == 0 && b(x, y)[3] == 0) ++difference.hidden;
    difference.box = difference.box | Region{x, y, x + 1, y + 1};
  });
  return difference;
}

template <class Pixel>
IndexedImage DrawDifference(const Image<Pixel>& a, const Image<Pixel>& b,
                            const ImageDifference& difference, double tolerance, float least_red) {
  const Region both = a.Bounds() & b.Bounds();
  Image<float> error(both == a.Bounds() ? difference.box : a.Bounds());
  if (both != a.Bounds()) std::ranges::fill(error.Pixels(), 255.0f);
  const Region compared = error.Bounds() & both;
  for (int y = compared.top; y < compared.bottom; ++y) {
    std::fill_n(&error(compared.left, y), compared.Width(), 0.0f);
  }
  ForEachChange(a, b, difference.box, [&](int x, int y, double levels) {
    if (levels > tolerance) error(x, y) = static_cast<float>(std::min(levels, 1e30));
  });
  if constexpr (std::is_same_v<Pixel, Rgba8>) {
    return HeatMap(a, error, least_red);
  } else {
    return HeatMap(Rounded(a), error, least_red);
  }
}

template ImageDifference CompareImages(const Image8&, const Image8&, double);
template ImageDifference CompareImages(const DeepImage&, const DeepImage&, double);
template IndexedImage DrawDifference(const Image8&, const Image8&, const ImageDifference&, double,
                                     float);
template IndexedImage DrawDifference(const DeepImage&, const DeepImage&, const ImageDifference&,
                                     double, float);

}  // namespace glassproof
