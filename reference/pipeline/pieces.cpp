#include "reference/pipeline/pieces.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

#include "reference/pipeline/raster_precision.h"

namespace reference::dxbc {

void Pieces::Add(std::span<const Eigen::Vector2d> polygon, double snap) {
  constexpr double kThin = 16;  // pixels high. It only decides which are worth a search.
  const auto add = [&](const std::array<Eigen::Vector2d, 3>& corners) {
    const std::array<Eigen::Vector2d, 3> sides{corners[1] - corners[0], corners[2] - corners[1],
                                               corners[0] - corners[2]};
    const double area = std::abs(sides[0].x() * sides[1].y() - sides[0].y() * sides[1].x());
    if (area <= kSubpixel) return;
    const double tilt =
        snap * (sides[0].lpNorm<1>() + sides[1].lpNorm<1>() + sides[2].lpNorm<1>()) / area;
    const auto longest =
        std::ranges::max_element(sides, {}, [](const auto& side) { return side.norm(); });
    worst_ = std::max(worst_, tilt);
    if (const double height = area / longest->norm(); height < kThin) {
      thin_.push_back({corners[longest - sides.begin()], *longest, height, tilt});
    } else {
      of_others_ = std::max(of_others_, tilt);
    }
  };
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k < j; ++k) add({polygon[i], polygon[j], polygon[k]});
    }
  }
}

double Pieces::DisplacementOfHelper(const Eigen::Vector2d& at) const {
  constexpr double kAcrossQuad = 2;  // from any sample of a quad to any of its centres
  double tilt = of_others_;
  for (const Thin& piece : thin_) {
    if (piece.tilt <= tilt) continue;
    const double share =
        std::clamp((at - piece.from).dot(piece.along) / piece.along.squaredNorm(), 0.0, 1.0);
    if ((at - piece.from - share * piece.along).norm() <= piece.height + kAcrossQuad)
      tilt = piece.tilt;
  }
  return tilt * kAcrossQuad;
}

}  // namespace reference::dxbc
