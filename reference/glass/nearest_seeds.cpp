// An exact Euclidean distance transform, for seeds that lie anywhere within their pixels.
#include <algorithm>
#include <iterator>
#include <vector>
#include "reference/glass/flood.h"
#include "reference/numeric/parallel.h"

namespace reference {
namespace {

using Seeds = std::vector<Eigen::Vector2d>;

const Eigen::Vector2d& Nearest(const Seeds& seeds, const Eigen::Vector2d& point) {
  return *std::ranges::min_element(seeds, {},
                                   [&](auto& seed) { return (seed - point).squaredNorm(); });
}

// Halves the region, keeping only the seeds that can be nearest to some pixel of it, until it is
// small enough to try them all.
void Fill(Texture& nearest, const Region& region, const Seeds& seeds) {
  const Eigen::Vector2d size(region.Width(), region.Height());
  const Eigen::Vector2d centre = Eigen::Vector2d(region.left, region.top) + size / 2;
  const double reach = (Nearest(seeds, centre) - centre).norm() + size.norm();
  Seeds nearby;
  std::ranges::copy_if(seeds, std::back_inserter(nearby),
                       [&](auto& seed) { return (seed - centre).squaredNorm() <= reach * reach; });

  if (region.Area() <= 32 || nearby.size() == 1) {
    region.ForEach([&](int x, int y) {
      const Eigen::Vector2f seed = Nearest(nearby, {x + 0.5, y + 0.5}).cast<float>();
      nearest.low(x, y) = {seed.x(), seed.y(), 0, 1};
    });
    return;
  }
  Region first = region, second = region;
  if (region.Width() > region.Height()) {
    first.right = second.left = region.left + region.Width() / 2;
  } else {
    first.bottom = second.top = region.top + region.Height() / 2;
  }
  Fill(nearest, first, nearby);
  Fill(nearest, second, nearby);
}

}  // namespace

Texture NearestSeeds(const Texture& seeds, const Region& region) {
  Seeds all;
  seeds.Bounds().ForEach([&](int x, int y) {
    if (const Eigen::Array4f seed = seeds.Texel(x, y); seed.x() != kNoSeed)
      all.emplace_back(seed.x(), seed.y());
  });
  if (all.empty()) all.emplace_back(kNoSeed, kNoSeed);
  Texture nearest{Texture::Texels(region), {}};
  constexpr int kBand = 32;
  ForEachRow(region, [&](int y) {
    if ((y - region.top) % kBand == 0)
      Fill(nearest, region & Region{region.left, y, region.right, y + kBand}, all);
  });
  return nearest;
}

}  // namespace reference
