#include "judge/judge.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "io/image_difference.h"
#include "judge/pattern.h"
#include "judge/pixel_readings.h"
#include "reference/numeric/parallel.h"
#include "reference/texture/srgb.h"

namespace glassproof {
namespace {

using Pixel = reference::Vec4<Interval>;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double UnitsOf(Quantity quantity) {
  return quantity == Quantity::Color || quantity == Quantity::Channels ? 255 : 1;
}

// What is known of some pixels of one drawing.
class Findings {
 public:
  // Returns how far the pixel lies outside its intervals.
  EIGEN_ALWAYS_INLINE double Look(const Pixel& expected, Quantity quantity, const Drawing& drawing,
                                  int x, int y) {
    Eigen::Array4f actual = drawing.texture.Texel(x, y);
    reference::Allowed allowed = Stored(expected, drawing.encoding);
    for (int c = drawing.channels; c < 4; ++c)
      actual[c] = 0, allowed.value[c] = allowed.lo[c] = allowed.hi[c] = 0;

    half_widths_ = (allowed.hi - allowed.lo) * 0.5, values_ = allowed.value;
    const Eigen::Array4d drawn = actual.cast<double>();
    worst_errors_ = worst_errors_.max((drawn - allowed.value).abs());
    // Nearly always it is narrow, and inside.
    open_ = !(half_widths_.sum() < 0.5) && Unconstrained(expected, drawing, quantity);
    unconstrained += open_ ? 1 : 0;
    if (!open_) least_ = least_.min(allowed.value), most_ = most_.max(allowed.value);
    if ((allowed.lo.abs() + allowed.hi.abs()).sum() < 3e38) {
      const Eigen::Array4f inside =
          actual.max(allowed.lo.cast<float>()).min(allowed.hi.cast<float>());
      if ((actual - inside).abs().sum() == 0) return 0;
    }
    return NoteExcess(actual, allowed, x, y);
  }

  // These are of the last pixel.
  bool Open() const { return open_; }
  double Width() const { return half_widths_.maxCoeff(); }
  std::uint8_t ShadeOfWidth() const {
    return open_ ? Sketch::kUnconstrained
                 : static_cast<std::uint8_t>(Sketch::kWidest *
                                             std::min(1.0, Width() * (255 / kProvedLevels)));
  }
  // A channel's range has zero in it, so it is no less than any of its values.
  void Measure(Quantity quantity) {
    proof_.Add(half_widths_, values_.abs().min(quantity == Quantity::Position ? 1 : 1e30).max(1));
  }

  void Merge(const Findings& other) {
    worst_errors_ = worst_errors_.max(other.worst_errors_);
    unconstrained += other.unconstrained;
    least_ = least_.min(other.least_), most_ = most_.max(other.most_);
    proof_.Add(other.proof_);
    MergeFailure(other.bad, other.worst_excess);
  }

  double WorstError() const { return worst_errors_.maxCoeff(); }

  double ProvedShare(Quantity quantity, const Region& size) const {
    // Some positions are far off, only to say that there is none.
    const double range = quantity == Quantity::Position ? std::max(size.Width(), size.Height())
                         : quantity == Quantity::Vector ? 2
                                                        : (most_ - least_).maxCoeff();
    return proof_.Pixels() == 0 ? 1 : 1.0 * proof_.Proved(range) / proof_.Pixels();
  }

  struct Bad {
    std::size_t pixels = 0;
    Region bounds;
    int x = 0, y = 0, channel = 0;  // of the worst
  };
  Bad bad;
  double worst_excess = 0;
  std::size_t unconstrained = 0;

 private:
  double NoteExcess(const Eigen::Array4f& actual, const reference::Allowed& allowed, int x, int y) {
    double excess = 0;
    int channel = 0;
    for (int c = 0; c < 4; ++c) {
      const double by = Excess(actual[c], {allowed.value[c], allowed.lo[c], allowed.hi[c]});
      if (by > excess) excess = by, channel = c;
    }
    if (excess > 0) MergeFailure({1, {x, y, x + 1, y + 1}, x, y, channel}, excess);
    return excess;
  }

  // Ties go to the first row, so that the verdict does not depend on the threads' timing.
  void MergeFailure(const Bad& other, double excess) {
    const Bad known = bad;
    if (std::pair(excess, -other.y) > std::pair(worst_excess, -bad.y))
      bad = other, worst_excess = excess;
    bad.pixels = known.pixels + other.pixels, bad.bounds = known.bounds | other.bounds;
  }

  Eigen::Array4d half_widths_ = Eigen::Array4d::Zero(), worst_errors_ = half_widths_;
  Eigen::Array4d values_ = half_widths_;
  Eigen::Array4d least_ = half_widths_, most_ = half_widths_;  // of the exact values, and zero
  bool open_ = false;
  ProofCount proof_;
};

Rgba8 PictureOf(const Pixel& expected, Quantity quantity, const Drawing& drawing) {
  Eigen::Array4d color(expected[0].value, expected[1].value, expected[2].value, expected[3].value);
  if (drawing.encoding == Encoding::Srgb8) color = AsSrgbShows(color);
  return Depict(quantity, color, drawing.texture.Bounds());
}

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

void AddPictures(Judgement& judgement, const Criteria& criteria, const Drawing& drawing) {
  const Region& region = drawing.region;
  Image8 reference(region), gpu(region);
  judgement.excess = Image<float>(region);
  const Islands judged = drawing.Judged();
  const auto draw = [&](int x, int y) {
    Pixel expected = criteria.expected(x, y);
    const double excess =
        judged.Contains(x, y) ? Findings().Look(expected, criteria.quantity, drawing, x, y) : 0;
    judgement.excess(x, y) = static_cast<float>(std::min(excess, 1e30));
    reference(x, y) = PictureOf(expected, criteria.quantity, drawing);
    const Eigen::Array4d drawn = drawing.texture.Low(x, y);
    gpu(x, y) =
        Depict(criteria.quantity, drawing.encoding == Encoding::Srgb8 ? AsSrgbShows(drawn) : drawn,
               drawing.texture.Bounds());
    return expected;
  };
  const auto read = [&](int x, int y) {
    Pixel expected = draw(x, y);
    if (!judged.Contains(x, y)) {
      for (Interval& channel : expected) channel.lo = -kInfinity, channel.hi = kInfinity;
    }
    const double units = UnitsOf(criteria.quantity);
    return drawing.encoding == Encoding::Unorm8 && units == 255
               ? ReadingOfLevels(expected, drawing, x, y)
               : ReadingOfFloats(expected, drawing, x, y, units,
                                 region.Area() > kMostExactReadings);
  };
  PassFailure& failure = *judgement.result.failure;
  if (criteria.readings) {
    constexpr int kTileSide = 64;  // small, since a run of many failures keeps only one of each
    failure.readings = {drawing.channels, judgement.result.unit, "",
                        ReadingsPacker(kTileSide).Pack(region, read)};
  } else {
    reference::ForEachPixel(region, draw);
  }
  Illustrate(failure, std::move(reference), std::move(gpu), judgement.excess);
}

PassResult Conclude(const Criteria& criteria, const Drawing& drawing, const Findings& findings) {
  constexpr const char* kUnits[] = {"levels", "px", "px", "", "levels"};
  PassResult result{.unit = kUnits[static_cast<int>(criteria.quantity)],
                    .pixels = drawing.Judged().Area(),
                    .worst_error = findings.WorstError() * UnitsOf(criteria.quantity),
                    .unconstrained = findings.unconstrained,
                    .proved = findings.ProvedShare(criteria.quantity, drawing.texture.Bounds())};
  if (const auto& [pixels, bounds, x, y, channel] = findings.bad; pixels > 0)
    result.failure = {pixels, bounds, x, y, channel, ReadingAt(criteria, drawing, x, y)};
  return result;
}

bool Same(const Interval& a, const Interval& b) {
  return a.value == b.value && a.lo == b.lo && a.hi == b.hi;
}

// Of one worker, for each drawing.
struct Share {
  Findings findings;
  Widths widths;
};

// `expected` has the pixels of the row from `left` on.
void JudgeRow(const Criteria& criteria, const Drawing& drawing, Sketch* sketch,
              std::span<const Pixel> expected, int left, const Region& row, Share& share) {
  Findings& findings = share.findings;
  const double units = UnitsOf(criteria.quantity);
  bool good = false;
  for (int x = row.left, y = row.top; x < row.right; ++x) {
    const Pixel& pixel = expected[x - left];
    // In a flat area, a pixel repeats both the question and the answer of a good one before it.
    const auto repeats = [&] {
      const reference::RawTexels& raw = drawing.texture.raw;
      return raw.bytes &&
             std::equal(pixel.begin(), pixel.end(), expected[x - left - 1].begin(), Same) &&
             std::memcmp(raw.BytesAt(x, y), raw.BytesAt(x - 1, y), raw.texel_bytes) == 0;
    };
    if (!good || !repeats())
      good = findings.Look(pixel, criteria.quantity, drawing, x, y) == 0 && !findings.Open();
    if (sketch) {
      sketch->expected(x, y) = PictureOf(pixel, criteria.quantity, drawing);
      sketch->widths(x, y) = findings.ShadeOfWidth();
    }
    if (!criteria.measured.Contains(x, y)) continue;
    share.widths.Add(findings.Width() * units);
    findings.Measure(criteria.quantity);
  }
}

}  // namespace

double Excess(float actual, const Interval& allowed) {
  const auto as_float = [](double bound) {
    constexpr double kLargest = std::numeric_limits<float>::max();
    return static_cast<float>(std::isinf(bound) ? bound : std::clamp(bound, -kLargest, kLargest));
  };
  if (allowed.lo == -kInfinity && allowed.hi == kInfinity) return 0;
  const float low = as_float(allowed.lo), high = as_float(allowed.hi);
  if (actual >= low && actual <= high) return 0;
  return actual < low ? double{low} - actual : actual > high ? double{actual} - high : kInfinity;
}

Eigen::Array4d AsSrgbShows(Eigen::Array4d linear) {
  for (double& channel : linear.head<3>()) {
    if (!std::isnan(channel)) channel = reference::NearestSrgbLevel(channel) / 255.0;
  }
  return linear;
}

bool Unconstrained(const reference::Vec4<Interval>& expected, const Drawing& drawing,
                   Quantity quantity) {
  int whole_range = 0;  // of the first channels
  for (int c = 0; c < drawing.channels; ++c) {
    // A factor below 1 shrinks kUnbounded, but it stays beyond all that has a bound.
    if (expected[c].Magnitude() > std::sqrt(reference::kUnbounded)) return true;
    const Interval allowed = Stored(expected[c], drawing.encoding, c);
    if (quantity == Quantity::Channels && MayBeAnything(allowed)) return true;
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
  std::vector<std::vector<Share>> shares(reference::Cores());  // by worker
  for (const Region& region : all.Regions()) {
    reference::ForEachRow(region, [&](int y, int worker) {
      shares[worker].resize(drawings.size());
      constexpr int kRun = 128;
      std::array<Pixel, kRun> expected;
      for (int left = region.left; left < region.right; left += kRun) {
        const Region run = region & Region{left, y, left + kRun, y + 1};
        for (int x = left; x < run.right; ++x) expected[x - left] = criteria.expected(x, y);
        for (std::size_t i = 0; i < drawings.size(); ++i) {
          for (const Region& island : judged[i].Regions()) {
            if (const Region row = island & run; !row.Empty())
              JudgeRow(criteria, drawings[i], i == 0 ? criteria.sketch : nullptr, expected, left,
                       row, shares[worker][i]);
          }
        }
      }
    });
  }

  std::vector<Judgement> judgements(drawings.size());
  bool pictures = criteria.pictures;
  for (std::size_t i = 0; i < drawings.size(); ++i) {
    Judgement& judgement = judgements[i];
    Findings findings;
    for (const std::vector<Share>& of_worker : shares) {
      if (of_worker.empty()) continue;
      findings.Merge(of_worker[i].findings);
      judgement.widths.Add(of_worker[i].widths);
    }
    judgement.result = Conclude(criteria, drawings[i], findings);
    judgement.worst_excess = findings.worst_excess;
    if (judgement.result.failure && std::exchange(pictures, false))
      AddPictures(judgement, criteria, drawings[i]);
  }
  return judgements;
}

void Judgement::Add(Judgement more) {
  const PassResult& other = more.result;
  result.unit = other.unit;
  result.pixels += other.pixels, result.unconstrained += other.unconstrained;
  result.worst_error = std::max(result.worst_error, other.worst_error);
  widths.Add(more.widths);
  if (!other.failure) return;
  const PassFailure known = result.failure.value_or(PassFailure{});
  if (!result.failure || more.worst_excess > worst_excess)
    result.failure = other.failure, worst_excess = more.worst_excess;
  result.failure->bad_pixels = known.bad_pixels + other.failure->bad_pixels;
  result.failure->bounds = known.bounds | other.failure->bounds;
}

void Illustrate(PassFailure& failure, Image8 expected, Image8 drawn, const Image<float>& excess) {
  failure.reference = std::move(expected), failure.gpu = std::move(drawn);
  failure.diff = HeatMap(failure.reference, excess).Colors();
  failure.pattern = PatternOf(failure.reference, failure.gpu);
}

}  // namespace glassproof
