// The setup of a primitive: clipping, culling, snapping and depth bias.
#include "reference/pipeline/primitive.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "reference/pipeline/raster_precision.h"

namespace reference::dxbc {
namespace {

using Eigen::Array3d;

Array3d Next(const Array3d& a) { return {a[1], a[2], a[0]}; }
Array3d Last(const Array3d& a) { return {a[2], a[0], a[1]}; }

Region PixelsOf(const Viewport& viewport, bool whole) {
  const auto first = [whole](float at) {
    return static_cast<int>(whole ? std::ceil(at) : std::floor(at));
  };
  const auto end = [whole](float at) {
    return static_cast<int>(whole ? std::floor(at) : std::ceil(at));
  };
  return {first(viewport.left), first(viewport.top), end(viewport.left + viewport.width),
          end(viewport.top + viewport.height)};
}

}  // namespace

Frame::Frame(const Invocation& invocation)
    : vertices(*invocation.geometry->vertices),
      mesh(*vertices.mesh),
      state(invocation.geometry->state),
      viewport(
          state.viewport.value_or(Viewport{0, 0, static_cast<float>(invocation.viewport.Width()),
                                           static_cast<float>(invocation.viewport.Height())})),
      reached(PixelsOf(viewport, false) & invocation.viewport &
              state.scissor.value_or(invocation.viewport)),
      inner(PixelsOf(viewport, true)),
      positions(&vertices.varyings.at("SV_POSITION0")),
      depth_buffer(invocation.targets.contains(kDepthSlot) ? invocation.targets.at(kDepthSlot)
                                                           : nullptr),
      samples(invocation.samples),
      snaps(!invocation.only_rounding) {
  for (const auto& [semantic, varying] : vertices.varyings) {
    if (semantic.starts_with("SV_CLIPDISTANCE")) clip_distances.push_back(&varying);
    if (semantic.starts_with("SV_CULLDISTANCE")) cull_distances.push_back(&varying);
  }
}

Primitive::Primitive(const Frame& frame, std::size_t number)
    : frame_(&frame),
      corners_(CornersOf(frame.mesh.topology)),
      id_(static_cast<Word>(number % frame.mesh.primitives.size())) {
  const std::size_t first = number / frame.mesh.primitives.size() * frame.mesh.ids.size();
  const auto [a, b, c] = frame.mesh.primitives[id_];
  vertices_ = {first + a, first + b, first + c};
  if (corners_ == 3 && (a == b || b == c || c == a)) return;
  if (!ReadPositions() || !Survives()) return;
  Project();
  if (lost_) return;
  corners_ == 3 ? SetUpTriangle() : corners_ == 2 ? SetUpLine() : SetUpPoint();
  if (!bounds_.Empty()) SetBias();
}

AtVertices Primitive::Gather(const Resource& varying, int channel) const {
  AtVertices numbers;
  for (int i = 0; i < 3; ++i) {
    const Value& value = varying.values[4 * vertices_[i] + channel];
    const Floats range = value.AsFloats();
    const bool finite = range.Finite() && value.taint.Level() < Effect::Infinite;
    numbers.nominal[i] = finite ? value.Nominal() : 0;
    numbers.radius[i] =
        finite ? std::max(range.hi - numbers.nominal[i], numbers.nominal[i] - range.lo) : HUGE_VAL;
  }
  return numbers;
}

Author Primitive::Signature() const {
  Word hash = 2166136261;
  const auto add = [&hash](double number) {
    hash = (hash ^ AsWord(static_cast<float>(number))) * 16777619;
    hash ^= hash >> 15;
  };
  for (const AtVertices& axis : clip_)
    add(axis.nominal[0]), add(axis.nominal[1]), add(axis.nominal[2]);
  const auto [left, top, width, height, min_depth, max_depth] = frame_->viewport;
  for (const double number : {left, top, width, height, min_depth, max_depth}) add(number);
  add(bias_.value);
  return {frame_->vertices.shader, id_, hash | 1};
}

// A primitive with a NaN in a position is dropped (15.4.1).
bool Primitive::ReadPositions() {
  for (int axis = 0; axis < 4; ++axis) {
    for (const std::size_t vertex : vertices_) {
      if (frame_->positions->values[4 * vertex + axis].AsFloats().OnlyNan()) return false;
    }
    clip_[axis] = Gather(*frame_->positions, axis);
  }
  lost_ = std::ranges::any_of(clip_,
                              [](const AtVertices& axis) { return !axis.radius.isFinite().all(); });
  return !lost_;
}

// Whether any of it may lie within every plane that clips or culls.
bool Primitive::Survives() {
  const auto& [x, y, z, w] = clip_;
  bool outside = (w.nominal + w.radius <= 0).all();
  const auto cuts = [&outside](const Array3d& distance, const Array3d& radius) {
    outside |= (distance + radius < 0).all();
    return (distance - radius < 0).any();
  };
  behind_ = (w.nominal - w.radius <= 0).any();
  // A point or a line is wider than its vertices, and a device need not drop it by those.
  const Viewport& viewport = frame_->viewport;
  const Array3d margin = corners_ == 3
                             ? Array3d(0, 0, 0)
                             : w.nominal.abs() * 2 / std::min(viewport.width, viewport.height);
  for (const AtVertices* axis : {&x, &y}) {
    for (const double sign : {-1, 1}) {
      const Array3d distance = w.nominal + sign * axis->nominal, radius = w.radius + axis->radius;
      clipped_ |= (distance - radius < 0).any();
      cuts(distance + margin, radius);
    }
  }
  if (frame_->state.raster.depth_clip) {
    // A sky is drawn with z and w the same, which is on the far plane however they were rounded.
    const bool on_far_plane = (z.nominal == w.nominal).all() && (z.radius == w.radius).all();
    clips_depth_ = cuts(z.nominal, z.radius);
    if (!on_far_plane) clips_depth_ |= cuts(w.nominal - z.nominal, w.radius + z.radius);
  }
  for (const Resource* distances : frame_->clip_distances) {
    for (int c = 0; c < distances->format.channels; ++c) {
      const AtVertices distance = Gather(*distances, c);
      if (cuts(distance.nominal, distance.radius)) clip_distances_.push_back(distance);
    }
  }
  for (const Resource* distances : frame_->cull_distances) {
    for (int c = 0; c < distances->format.channels; ++c) {
      const auto [nominal, radius] = Gather(*distances, c);
      drawn_ = drawn_ & Maybe::NotNegative(nominal.maxCoeff(), (nominal - radius).maxCoeff(),
                                           (nominal + radius).maxCoeff());
    }
  }
  clipped_ |= behind_ || clips_depth_ || !clip_distances_.empty();
  return !outside && drawn_.can;
}

void Primitive::Project() {
  const auto& [x, y, z, w] = clip_;
  const Viewport& viewport = frame_->viewport;
  const double half_width = viewport.width / 2.0, half_height = viewport.height / 2.0;
  x_ = x.nominal * half_width + w.nominal * (viewport.left + half_width);
  y_ = -y.nominal * half_height + w.nominal * (viewport.top + half_height);

  // Dividing by a w of 1 is exact. Clipping rounds like a division.
  const Array3d rounding =
      (w.nominal == 1 && w.radius == 0)
          .select(Array3d::Constant(clipped_ ? kReciprocalError : 0), kReciprocalError);
  const Array3d moves_x = (x.radius + w.radius + rounding * x.nominal.abs()) * half_width,
                moves_y = (y.radius + w.radius + rounding * y.nominal.abs()) * half_height;
  moves_ = moves_x.max(moves_y);
  const double side = std::max(frame_->reached.right, frame_->reached.bottom);
  extent_ = kGuardBand * side;
  snap_ = kSnapError;
  if (!behind_) {
    x_ /= w.nominal, y_ /= w.nominal;
    extent_ = std::min(extent_, std::max(x_.abs().maxCoeff(), y_.abs().maxCoeff()));
  }
  if (!clipped_) {
    snap_ = 0;
    const auto snap = [&](const Array3d& at, const Array3d& moves, double centre) -> Snapped {
      const Array3d radius = moves / w.nominal + kUlp * at.abs().max(centre) + kSnapError;
      const Array3d lo = ((at - radius) / kSubpixel).ceil(),
                    hi = ((at + radius) / kSubpixel).floor();
      snap_ = std::max(snap_,
                       ((hi * kSubpixel - at).max(at - lo * kSubpixel).min(kSnapError)).maxCoeff());
      return {(lo + hi) / 2, (hi - lo) / 2, (at / kSubpixel).round()};
    };
    snapped_x_ = snap(x_, moves_x, viewport.left + half_width);
    snapped_y_ = snap(y_, moves_y, viewport.top + half_height);
  }
  snap_ = (frame_->snaps ? snap_ : 0) +
          kInterpolationError * std::max(extent_, std::max(half_width, half_height));

  const double nearest = behind_ ? w.nominal.maxCoeff() : 0;
  slack_ = snap_ + (behind_ ? moves_.maxCoeff() / nearest : (moves_ / w.nominal).maxCoeff());
  constexpr double kFurthest = 8;  // pixels
  lost_ = !(slack_ < kFurthest) &&
          (!clipped_ || !(moves_.maxCoeff() / w.nominal.maxCoeff() < kFurthest));
}

void Primitive::SetBounds(const Array3d& x, const Array3d& y, double margin) {
  const auto pixel = [](double at) {
    return static_cast<int>(std::floor(std::clamp(at, -1e6, 1e6)));
  };
  // A pixel with one sample counts only if its centre is reached.
  const double to_sample = frame_->samples > 1 ? 0 : 0.5;
  bounds_ = frame_->reached & Region{pixel(x.minCoeff() - margin + to_sample - 1e-9),
                                     pixel(y.minCoeff() - margin + to_sample - 1e-9),
                                     pixel(x.maxCoeff() + margin - to_sample) + 1,
                                     pixel(y.maxCoeff() + margin - to_sample) + 1};
}

void Primitive::SetUpTriangle() {
  const Array3d& w = clip_[3].nominal;
  behind_ ? void(bounds_ = frame_->reached) : SetBounds(x_, y_, slack_ + kSnapError);
  if (bounds_.Empty()) return;

  // The rows of the adjugate. Its determinant is positive if the triangle turns clockwise.
  const Array3d x = behind_ ? x_ : x_ * w, y = behind_ ? y_ : y_ * w;
  across_ = Next(y) * Last(w) - Last(y) * Next(w);
  down_ = Next(w) * Last(x) - Last(w) * Next(x);
  origin_ = Next(x) * Last(y) - Last(x) * Next(y);
  const double determinant = (across_ * (x - w * (behind_ ? 0 : x_[0]))).sum();
  const double deformation =
      ((snap_ * w.abs() + moves_) * (across_.abs() + down_.abs())).sum() / std::abs(determinant);
  sliver_ = !(deformation < 0.5);
  if (!sliver_)
    across_ /= determinant, down_ /= determinant, origin_ /= determinant,
        growth_ = 1 / (1 - deformation);

  const RasterState& raster = frame_->state.raster;
  const bool front = (determinant < 0) == raster.front_counter_clockwise;
  front_ = sliver_ ? Maybe::Either(front) : Maybe::Surely(front);
  if (raster.cull != Cull::None) drawn_ = drawn_ & (raster.cull == Cull::Back ? front_ : !front_);
  if (!drawn_.can) bounds_ = {};
  if (drawn_.can && clipped_ && !sliver_ && frame_->snaps) FindPieces();
}

// It is cut to a little more than the viewport, so that its ends are on the screen.
void Primitive::SetUpLine() {
  const auto& [x, y, z, w] = clip_;
  const double wider = 1 + 8 / std::min(frame_->viewport.width, frame_->viewport.height);
  double first = 0, last = 1;
  for (const Array3d& distance :
       {Array3d(wider * w.nominal - x.nominal), Array3d(wider * w.nominal + x.nominal),
        Array3d(wider * w.nominal - y.nominal), Array3d(wider * w.nominal + y.nominal)}) {
    const double crossing = distance[0] / (distance[0] - distance[1]);
    if (distance[0] < 0) first = std::max(first, distance[1] < 0 ? 2 : crossing);
    if (distance[1] < 0) last = std::min(last, crossing);
  }
  if (first > last) return;

  // The vertices' weights over w at each end.
  const auto end = [&](double share) {
    const Array3d weights(1 - share, share, 0);
    return Array3d(weights / (weights * w.nominal).sum());
  };
  const Array3d start = end(first), stop = end(last),
                scale = behind_ ? Array3d(1, 1, 1) : w.nominal;
  from_ = {(start * x_ * scale).sum(), (start * y_ * scale).sum()};
  to_ = {(stop * x_ * scale).sum(), (stop * y_ * scale).sum()};
  slack_ =
      snap_ + std::max((start * moves_).sum(), (stop * moves_).sum()) + (clipped_ ? 0 : kSnapError);
  lost_ = !(slack_ < 8);
  if (lost_) return;
  SetBounds({from_.x(), to_.x(), to_.x()}, {from_.y(), to_.y(), to_.y()}, 1.5 + slack_);

  const Eigen::Vector2d along = (to_ - from_) / (to_ - from_).squaredNorm();
  sliver_ = !(along.cwiseAbs().sum() < 0.5);
  if (sliver_) return;
  across_ = (stop - start) * along.x(), down_ = (stop - start) * along.y();
  origin_ = start - (stop - start) * along.dot(from_);
}

void Primitive::SetUpPoint() {
  lost_ = behind_;
  if (lost_) return;
  origin_ = {1 / clip_[3].nominal[0], 0, 0};
  SetBounds(x_, y_, 0.5 + slack_ + kSnapError);
}

// A device may cut at the viewport's sides or leave those to its guard band.
void Primitive::FindPieces() {
  const auto& [x, y, z, w] = clip_;
  std::vector<Array3d> polygon{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};  // by the vertices' weights
  const auto cut = [&polygon](const Array3d& distances) {
    std::vector<Array3d> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Array3d &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
      const double a = (from * distances).sum(), b = (to * distances).sum();
      if (a >= 0) kept.push_back(from);
      if (a * b < 0) kept.emplace_back(from + (to - from) * a / (a - b));
    }
    polygon = std::move(kept);
  };
  const auto add = [&] {
    std::vector<Eigen::Vector2d> corners;
    for (const Array3d& weights : polygon) {
      const Array3d shares =
          (behind_ ? weights : weights * w.nominal) / (weights * w.nominal).sum();
      if ((weights * w.nominal).sum() > 0)
        corners.emplace_back((shares * x_).sum(), (shares * y_).sum());
    }
    pieces_.Add(corners, snap_);
  };
  if (clips_depth_) cut(z.nominal), cut(w.nominal - z.nominal);
  for (const AtVertices& distances : clip_distances_) cut(distances.nominal);
  add();
  for (const double sign : {-1, 1})
    cut(w.nominal + sign * x.nominal), cut(w.nominal + sign * y.nominal);
  add();
}

// By 15.10. Points and lines have none.
void Primitive::SetBias() {
  const RasterState& raster = frame_->state.raster;
  if (corners_ < 3 || (raster.depth_bias == 0 && raster.slope_bias == 0)) return;
  const auto& [x, y, z, w] = clip_;
  const Viewport& viewport = frame_->viewport;
  const double range = viewport.max_depth - viewport.min_depth;

  Interval unit{0};
  if (!frame_->depth_buffer) {  // the shader may still see it, and it has no unit
    unit = {0, 0, kUnbounded};
  } else if (const Format& format = frame_->depth_buffer->format; format.IsUnorm()) {
    unit = {1 / format.Steps(), 1 / (format.Steps() + 1), kWidestBiasUnit / format.Steps()};
  } else {
    const double most = viewport.min_depth + range * (z.nominal / w.nominal).abs().maxCoeff();
    const auto ulp = [](double depth) {
      return depth > 0 ? std::ldexp(kUlp, std::ilogb(depth)) : 0;
    };
    // It goes by the largest depth, before or after clipping. Through the eye there is none.
    unit = behind_    ? Interval(ulp(1), 0, kUnbounded)
           : clipped_ ? Interval(ulp(most), 0, ulp(std::max(most * 1.001, 1.0)))
                      : Interval(ulp(most), ulp(most * 0.999), ulp(most * 1.001));
  }

  Interval slope{0, 0, kUnbounded};
  if (!sliver_) {
    const double across = std::abs((across_ * z.nominal).sum()),
                 down = std::abs((down_ * z.nominal).sum());
    const double error = ((z.radius + w.radius + kInterpolationError * z.nominal.abs()) *
                          (across_.abs() + down_.abs()))
                             .sum() +
                         (growth_ - 1 + pieces_.Tilt()) * (across + down);
    slope = Interval(std::max(across, down), std::max(across, down), std::hypot(across, down))
                .Widened(2 * error) *
            range;
  }
  bias_ = unit * raster.depth_bias + slope * raster.slope_bias;
  for (double* end : {&bias_.value, &bias_.lo, &bias_.hi}) {
    if (raster.bias_clamp != 0)
      *end = raster.bias_clamp > 0 ? std::min<double>(*end, raster.bias_clamp)
                                   : std::max<double>(*end, raster.bias_clamp);
  }
}

}  // namespace reference::dxbc
