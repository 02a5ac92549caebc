#include "reference/glass/flood.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "reference/glass/field.h"
#include "reference/numeric/parallel.h"

namespace reference {
namespace {

using Eigen::Array2d;
using Eigen::Array2f;

double SquaredDistance(const Array2f& seed, int x, int y) {
  return (seed.cast<double>() - PixelCentre<double>(x, y)).square().sum();
}

// For each pixel of a row, every seed that it may hold.
struct CandidateRow {
  std::span<const Array2f> At(int x) const {
    return std::span(seeds).subspan(starts[x], starts[x + 1] - starts[x]);
  }
  const Array2f& Farthest(int x, int from_x, int from_y) const {
    return *std::ranges::max_element(
        At(x), {}, [&](const Array2f& seed) { return SquaredDistance(seed, from_x, from_y); });
  }

  std::vector<Array2f> seeds;
  std::vector<std::uint32_t> starts{0};
};

CandidateRow FloodRow(const std::vector<CandidateRow>& rows, const Region& grid, int y, int jump) {
  // Two squared distances are compared. Each has a subtraction, squared, a multiply and an add.
  constexpr double kTie = (1 + 4 * kUlp) / (1 - 4 * kUlp);
  CandidateRow next;
  for (int x = 0; x < grid.right; ++x) {
    const auto for_each_neighbour = [&](const auto& visit) {
      for (int i = 0; i < 9; ++i) {
        visit(rows[std::clamp(y + (i / 3 - 1) * jump, 0, grid.bottom - 1)],
              std::clamp(x + (i % 3 - 1) * jump, 0, grid.right - 1));
      }
    };
    // Whatever its neighbours hold, the pixel is offered a seed this near.
    double assured = HUGE_VAL;
    for_each_neighbour([&](const CandidateRow& row, int at) {
      assured = Min(assured, SquaredDistance(row.Farthest(at, x, y), x, y));
    });
    for_each_neighbour([&](const CandidateRow& row, int at) {
      for (const Array2f& seed : row.At(at)) {
        if (SquaredDistance(seed, x, y) > assured * kTie) continue;
        const auto same = [&](const Array2f& known) { return (known == seed).all(); };
        if (std::none_of(next.seeds.begin() + next.starts.back(), next.seeds.end(), same)) {
          next.seeds.push_back(seed);
        }
      }
    });
    next.starts.push_back(static_cast<std::uint32_t>(next.seeds.size()));
  }
  return next;
}

}  // namespace

std::vector<int> FloodJumps(const Region& grid) {
  const int longest = std::max(grid.Width(), grid.Height());
  std::vector<int> jumps{1};
  for (int jump = 1; jump < longest; jump *= 2) jumps.insert(jumps.begin() + 1, jump);
  if (jumps[1] >= 128 && longest <= jumps[1] + 8) jumps[1] = 8;
  return jumps;
}

Shader<Interval> Flood(const Texture& seeds, int jump) {
  return [=, &seeds](int x, int y) -> Vec4<Interval> {
    struct Candidate {
      Array2d seed;
      Interval squared;
    };
    std::array<Candidate, 9> candidates;
    for (int i = 0; i < 9; ++i) {
      const Array2d seed = seeds.Low(x + (i % 3 - 1) * jump, y + (i / 3 - 1) * jump).head<2>();
      candidates[i] = {seed, Square(Difference(Interval(seed.x()), Interval(x + 0.5))) +
                                 Square(Difference(Interval(seed.y()), Interval(y + 0.5)))};
    }
    const Candidate& nearest =
        *std::ranges::min_element(candidates, {}, [](auto& c) { return c.squared.value; });

    // Any seed that rounding could make the nearest is as good.
    Array2d low = nearest.seed, high = nearest.seed;
    for (const Candidate& candidate : candidates) {
      if (candidate.squared.lo > nearest.squared.hi) continue;
      low = low.min(candidate.seed);
      high = high.max(candidate.seed);
    }
    return {{nearest.seed.x(), low.x(), high.x()}, {nearest.seed.y(), low.y(), high.y()}, 0, 1};
  };
}

Texture WorstFloodedSeeds(const Texture& seeds, const std::vector<int>& jumps) {
  const Region& grid = seeds.Bounds();
  std::vector<CandidateRow> rows(grid.bottom), next(grid.bottom);
  ForEachRow(grid, [&](int y) {
    for (int x = 0; x < grid.right; ++x) {
      rows[y].seeds.emplace_back(seeds.Texel(x, y).head<2>());
      rows[y].starts.push_back(x + 1);
    }
  });
  for (const int jump : jumps) {
    ForEachRow(grid, [&](int y) { next[y] = FloodRow(rows, grid, y, jump); });
    rows.swap(next);
  }
  return Drawn<double>(grid, [&](int x, int y) -> Vec4<double> {
    const Array2f& seed = rows[y].Farthest(x, x, y);
    return {seed.x(), seed.y(), 0, 1};
  });
}

Shader<Interval> FloodedDistance(const Texture& seeds, const Texture& mask,
                                 const Placement& placement) {
  const auto ends = std::make_shared<const std::pair<Texture, Texture>>(
      NearestSeeds(seeds, seeds.Bounds()), WorstFloodedSeeds(seeds, placement.Jumps()));
  return [ends, nearest = Distance<Interval>(ends->first, mask, placement.reach),
          worst = Distance<Interval>(ends->second, mask, placement.reach)](
             int x, int y) -> Vec4<Interval> {
    const Interval least = nearest(x, y)[0], most = worst(x, y)[0];
    return {{least.value, Min(least.lo, most.lo), Max(least.hi, most.hi)}, 0, 0, 1};
  };
}

}  // namespace reference
