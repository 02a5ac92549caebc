#include "judge/judge.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <limits>
#include <mutex>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "io/image_difference.h"
#include "reference/numeric/parallel.h"
#include "judge/pattern.h"

namespace glassproof {
namespace {

using Pixel = reference::Vec4<Interval>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kProvedWidth = (kProvedLevels + 1e-4) / 255;  // bounds of 8 bits are floats

double UnitsOf(Quantity quantity) {
  return quantity == Quantity::Color || quantity == Quantity::Channels ? 255 : 1;
}

// How far a number lies outside an interval. A drawing holds floats, so the bounds are compared as
// floats. NaN is outside every interval but that between the two infinities, and nothing is inside
// one that is NaN.
EIGEN_ALWAYS_INLINE double Excess(float actual, const Interval& allowed) {
  if (std::abs(allowed.lo) + std::abs(allowed.hi) < 3e38 &&
      actual >= static_cast<float>(allowed.lo) && actual <= static_cast<float>(allowed.hi))
    return 0;  // nearly always
  const auto as_float = [](double bound) {
    return static_cast<float>(std::isinf(bound) ? bound : std::clamp(bound, -3e38, 3e38));
  };
  if (allowed.lo == -kInfinity && allowed.hi == kInfinity) return 0;
  const float low = as_float(allowed.lo), high = as_float(allowed.hi);
  if (actual >= low && actual <= high) return 0;
  return actual < low ? double{low} - actual : actual > high ? double{actual} - high : kInfinity;
}

bool Same(const Interval& a, const Interval& b) {
  return a.value == b.value && a.lo == b.lo && a.hi == b.hi;
}

// What is known of some pixels of one drawing.
struct Findings {
  void Look(const Pixel& expected, Quantity quantity, const Drawing& drawing, int x, int y) {
    const Eigen::Array4f actual = drawing.texture.Texel(x, y);
    // In a flat area, a pixel repeats both the question and the answer of the last good one.
    if (last_was_good && (actual == last_actual).all() &&
        std::equal(expected.begin(), expected.end(), last_expected.begin(), Same))
      return;

    double excess = 0;
    int channel = 0;
    width = 0;
    for (int c = 0; c < drawing.channels; ++c) {
      const Interval allowed = Stored(expected[c], drawing.encoding, c);
      widths[c] = (allowed.hi - allowed.lo) / 2;
      width = std::max(width, widths[c]);
      if (std::abs(allowed.value) < std::sqrt(reference::kUnbounded))
        least[c] = std::min(least[c], allowed.value), most[c] = std::max(most[c], allowed.value);
      worst_error = std::max(worst_error, std::abs(actual[c] - allowed.value));
      if (const double by = Excess(actual[c], allowed); by > excess) excess = by, channel = c;
    }
    const bool open = !(width < 0.5) && Unconstrained(expected, drawing, quantity);
    if (open) ++unconstrained;
    if (excess > 0) Merge({{1, {x, y, x + 1, y + 1}, x, y, channel}, excess});
    last_was_good = !open && excess == 0;
    last_actual = actual;
    last_expected = expected;
  }

  // Counts the last pixel toward the share that is proved.
  void Measure() {
    ++measured;
    if (!(widths <= kProvedWidth).all()) wide.emplace_back(widths.min(1e30).cast<float>());
  }

  void Merge(const Findings& other) {
    worst_error = std::max(worst_error, other.worst_error);
    unconstrained += other.unconstrained;
    least = least.min(other.least), most = most.max(other.most);
    measured += other.measured;
    wide.insert(wide.end(), other.wide.begin(), other.wide.end());
    const std::size_t count = bad.bad_pixels + other.bad.bad_pixels;
    const Region bounds = bad.bounds | other.bad.bounds;
    // Ties go to the first row, so that the verdict does not depend on the threads' timing.
    if (std::pair(other.worst_excess, -other.bad.worst_y) > std::pair(worst_excess, -bad.worst_y)) {
      bad = other.bad;
      worst_excess = other.worst_excess;
    }
    bad.bad_pixels = count;
    bad.bounds = bounds;
  }

  PassFailure bad;
  double worst_excess = 0, worst_error = 0;
  double width = 0;                                // of the last pixel
  Eigen::Array4d widths = Eigen::Array4d::Zero();  // the same by channel
  Eigen::Array4d least = widths, most = widths;    // of the exact values, and zero
  std::size_t measured = 0;
  std::vector<Eigen::Array4f> wide;  // the widths of those that only a range above 1 would excuse
  std::size_t unconstrained = 0;
  bool last_was_good = false;
  Eigen::Array4f last_actual = Eigen::Array4f::Zero();
  Pixel last_expected{0, 0, 0, 0};
};

Reading ReadingAt(const Criteria& criteria, const Drawing& drawing, int x, int y) {
  const Pixel expected = criteria.expected(x, y);
  const auto scaled = [&](double value) {
    const double in_units = value * UnitsOf(criteria.quantity);
    return std::abs(in_units) > 3e38 ? std::copysign(HUGE_VALF, value > 0 ? 1.0f : -1.0f)
                                     : static_cast<float>(in_units);
  };
  Reading reading{};
  for (int c = 0; c < drawing.channels; ++c) {
    const Interval allowed = Stored(expected[c], drawing.encoding, c);
    reading.expected[c] = scaled(allowed.value);
    reading.low[c] = scaled(allowed.lo);
    reading.high[c] = scaled(allowed.hi);
    const float actual = scaled(drawing.texture.Texel(x, y)[c]);
    reading.actual[c] = drawing.encoding == Encoding::Unorm8 ? std::round(actual) : actual;
  }
  return reading;
}

void AddPictures(PassFailure& failure, const Criteria& criteria, const Drawing& drawing) {
  const Region& region = drawing.region;
  failure.reference = failure.gpu = Image8(region);
  Image<float> excess(region);
  reference::ForEachPixel(region, [&, judged = drawing.Judged()](int x, int y) {
    const Pixel expected = criteria.expected(x, y);
    Findings pixel;
    if (judged.Contains(x, y)) pixel.Look(expected, criteria.quantity, drawing, x, y);
    excess(x, y) = static_cast<float>(std::min(pixel.worst_excess, 1e30));
    const Eigen::Array4d value = expected.unaryExpr([](const Interval& c) { return c.value; });
    failure.reference(x, y) = Depict(criteria.quantity, value, drawing.texture.Bounds());
    failure.gpu(x, y) =
        Depict(criteria.quantity, drawing.texture.Low(x, y), drawing.texture.Bounds());
  });
  failure.diff = HeatMap(failure.reference, excess).Colors();
  failure.pattern = PatternOf(failure.reference, failure.gpu);

  const Region worst{failure.worst_x, failure.worst_y, failure.worst_x, failure.worst_y};
  failure.readings = Image<Reading>::Of(worst.Grown(64, 64) & region, [&](int x, int y) {
    return ReadingAt(criteria, drawing, x, y);
  });
}

double ProvedShare(Quantity quantity, const Drawing& drawing, const Findings& findings) {
  Eigen::Array4d range = (findings.most - findings.least).max(quantity == Quantity::Vector ? 2 : 1);
  // Some positions are far off, only to say that there is none.
  if (const Region size = drawing.texture.Bounds(); quantity == Quantity::Position)
    range = std::max(size.Width(), size.Height());
  const auto unproved = std::ranges::count_if(findings.wide, [&](const Eigen::Array4f& widths) {
    return !(widths.cast<double>() <= kProvedWidth * range).all();
  });
  return 1 - static_cast<double>(unproved) /
                 static_cast<double>(std::max<std::size_t>(findings.measured, 1));
}

PassResult Conclude(const Criteria& criteria, const Drawing& drawing, const Findings& findings) {
  constexpr const char* kUnits[] = {"levels", "px", "px", "", "levels"};
  PassResult result{.unit = kUnits[static_cast<int>(criteria.quantity)],
                    .pixels = drawing.Judged().Area(),
                    .worst_error = findings.worst_error * UnitsOf(criteria.quantity),
                    .unconstrained = findings.unconstrained,
                    .proved = ProvedShare(criteria.quantity, drawing, findings)};
  if (const PassFailure& bad = findings.bad; bad.bad_pixels > 0) {
    result.failure.emplace(bad).worst = ReadingAt(criteria, drawing, bad.worst_x, bad.worst_y);
  }
  return result;
}

}  // namespace

bool Unconstrained(const reference::Vec4<Interval>& expected, const Drawing& drawing,
                   Quantity quantity) {
  int whole_range = 0;  // of the first channels
  for (int c = 0; c < drawing.channels; ++c) {
    // A factor below 1 shrinks kUnbounded, but it stays beyond all that has a bound.
    if (expected[c].Magnitude() > std::sqrt(reference::kUnbounded)) return true;
    const Interval allowed = Stored(expected[c], drawing.encoding, c);
    if (quantity == Quantity::Channels &&
        allowed.hi - allowed.lo >= std::max(1.0, std::abs(allowed.value)))
      return true;
    if (whole_range < c) continue;
    if (allowed.hi >= 1 && allowed.lo <= (quantity == Quantity::Vector ? -1 : 0)) ++whole_range;
  }
  if (quantity == Quantity::Color) return whole_range >= std::min(drawing.channels, 3);
  return quantity == Quantity::Vector && whole_range >= 2;
}

std::vector<Judgement> Judge(const Criteria& criteria, std::span<const Drawing> drawings) {
  Islands all;
  std::vector<Islands> judged;
  for (const Drawing& drawing : drawings) all.Add(judged.emplace_back(drawing.Judged()));
  std::vector<Judgement> judgements(drawings.size());
  std::vector<Findings> findings(drawings.size());
  std::mutex merging;
  for (const Region& region : all.Regions())
    reference::ForEachRow(region, [&](int y) {
      std::vector<Findings> row(drawings.size());
      std::vector<std::vector<double>> widths(drawings.size());
      for (int x = region.left; x < region.right; ++x) {
        const Pixel expected = criteria.expected(x, y);
        for (std::size_t i = 0; i < drawings.size(); ++i) {
          if (!judged[i].Contains(x, y)) continue;
          row[i].Look(expected, criteria.quantity, drawings[i], x, y);
          if (!criteria.measured.Contains(x, y)) continue;
          widths[i].push_back(row[i].width);
          row[i].Measure();
        }
      }
      const std::lock_guard lock(merging);
      for (std::size_t i = 0; i < drawings.size(); ++i) {
        findings[i].Merge(row[i]);
        for (const double width : widths[i])
          judgements[i].widths.Add(width * UnitsOf(criteria.quantity));
      }
    });

  bool pictures = criteria.pictures;
  for (std::size_t i = 0; i < drawings.size(); ++i) {
    PassResult& result = judgements[i].result = Conclude(criteria, drawings[i], findings[i]);
    if (result.failure && std::exchange(pictures, false)) {
      AddPictures(*result.failure, criteria, drawings[i]);
    }
  }
  return judgements;
}

// A float's exponent and the first five bits of its fraction number its bin.
void Widths::Add(double width) {
  const auto bits =
      std::bit_cast<std::int32_t>(static_cast<float>(std::min(width, 1e30) * 0.99999));
  const int bin = (bits >> 18) - (127 + kSmallestExponent) * kBinsAnOctave + 1;
  ++bins_[std::clamp(bin, 0, kBinsAnOctave * kOctaves)];
}

void Widths::Add(const Widths& other) {
  std::ranges::transform(bins_, other.bins_, bins_.begin(), std::plus{});
}

double Widths::Quantile(double share) const {
  const auto total =
      static_cast<double>(std::accumulate(bins_.begin(), bins_.end(), std::uint64_t{0}));
  int bin = 0;
  for (std::uint64_t below = bins_[0]; static_cast<double>(below) < share * total;)
    below += bins_[++bin];
  return bin == 0 ? 0
                  : std::bit_cast<float>((bin + (127 + kSmallestExponent) * kBinsAnOctave) << 18);
}

void Tally::Add(const Judgement& judgement) {
  const PassResult& result = judgement.result;
  Add({result.pass, result.path, result.target, result.unit, result.worst_error}, judgement.widths);
}

void Tally::Add(const Tally& other) {
  for (const Row& row : other.rows_) Add(row.summary, row.widths);
}

void Tally::Add(const PassSummary& summary, const Widths& widths) {
  auto row = std::ranges::find_if(rows_, [&](const Row& known) {
    const PassSummary& s = known.summary;
    return s.pass == summary.pass && s.path == summary.path && s.target == summary.target;
  });
  if (row == rows_.end()) row = rows_.insert(row, {summary});
  row->summary.worst_error = std::max(row->summary.worst_error, summary.worst_error);
  row->widths.Add(widths);
}

std::vector<PassSummary> Tally::Summary(std::span<const std::string_view> passes) const {
  std::vector<PassSummary> summaries;
  for (const Row& row : rows_) {
    summaries.push_back(row.summary);
    summaries.back().median_width = row.widths.Quantile(0.5);
    summaries.back().p99_width = row.widths.Quantile(0.99);
  }
  std::ranges::stable_sort(summaries, {}, [&](const PassSummary& summary) {
    return std::ranges::find(passes, summary.pass) - passes.begin();
  });
  return summaries;
}

}  // namespace glassproof
