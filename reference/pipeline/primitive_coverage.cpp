// Which samples a primitive covers (3.4), and what is interpolated there.
#include <algorithm>
#include <cmath>

#include "reference/pipeline/primitive.h"
#include "reference/pipeline/raster_precision.h"
#include "reference/texture/sample_pattern.h"

namespace reference::dxbc {
namespace {

using Eigen::Array3d, Eigen::Vector2d;

constexpr double kFarOutside = 1e9;

double Cross(const Vector2d& a, const Vector2d& b) { return a.x() * b.y() - a.y() * b.x(); }

// Whether a segment meets the diamond of that radius around the origin.
bool MeetsDiamond(const Vector2d& from, const Vector2d& to, double radius) {
  double first = 0, last = 1;
  for (const double sign : {1, -1}) {
    const double a = from.x() + sign * from.y(), b = to.x() + sign * to.y();
    if (std::min(a, b) > radius || std::max(a, b) < -radius) return false;
    if (a == b) continue;
    const double enters = (-radius - a) / (b - a), leaves = (radius - a) / (b - a);
    first = std::max(first, std::min(enters, leaves)),
    last = std::min(last, std::max(enters, leaves));
  }
  return first <= last && radius > 0;
}

}  // namespace

Vector2d PlaceOfSample(int x, int y, int samples, int sample) {
  if (samples == 1) return {x + 0.5, y + 0.5};
  const auto [right, down] = SamplePosition(samples, sample);
  return {x + 0.5 + right / 16.0, y + 0.5 + down / 16.0};
}

Maybe Primitive::Covers(int x, int y) const {
  Maybe covered;
  for (int sample = 0; sample < frame_->samples; ++sample) {
    const Vector2d at = PlaceOfSample(x, y, frame_->samples, sample);
    Maybe one = corners_ == 1   ? InPoint(at)
                : corners_ == 2 ? OnLine(at)
                : clipped_      ? InClippedTriangle(at)
                                : InSnappedTriangle(at);
    if (!one.can) continue;
    if (clipped_) one = one & InClipVolume(at);
    covered = covered | (one & drawn_) << sample;
  }
  if (covered.must && !frame_->inner.Contains(x, y)) covered.must = 0;
  return covered;
}

// All these products are exact. A sample on an edge belongs to a top or a left one (3.4.2.1).
Maybe Primitive::InSnappedTriangle(const Vector2d& at) const {
  const Array3d x = snapped_x_.middle - at.x() / kSubpixel,
                y = snapped_y_.middle - at.y() / kSubpixel;
  const Array3d &rx = snapped_x_.radius, &ry = snapped_y_.radius;
  Maybe clockwise = Maybe::Surely(1), counter = clockwise;
  for (int a = 0, b = 1; a < 3; ++a, b = (b + 1) % 3) {
    const double edge = x[a] * y[b] - y[a] * x[b];
    const double error = rx[a] * (std::abs(y[b]) + ry[b]) + ry[a] * (std::abs(x[b]) + rx[b]) +
                         rx[b] * std::abs(y[a]) + ry[b] * std::abs(x[a]);
    Maybe inside = Maybe::Surely(edge > 0);
    if (std::abs(edge) <= error) {
      const Array3d nx = snapped_x_.nearest - at.x() / kSubpixel,
                    ny = snapped_y_.nearest - at.y() / kSubpixel;
      const double nominal = nx[a] * ny[b] - ny[a] * nx[b];
      const bool top_left = ny[b] < ny[a] || (ny[b] == ny[a] && nx[b] > nx[a]);
      const bool holds = nominal > 0 || (nominal == 0 && top_left);
      const bool known = rx[a] + ry[a] + rx[b] + ry[b] == 0;
      inside = known ? Maybe::Surely(holds) : Maybe::Either(holds);
    }
    clockwise = clockwise & inside, counter = counter & !inside;
    if (!clockwise.can && !counter.can) return {};
  }
  return clockwise | counter;
}

Maybe Primitive::InClippedTriangle(const Vector2d& at) const {
  const Array3d planes = PlanesAt(at), slopes = across_.abs() + down_.abs();
  if (sliver_) {
    const Array3d reach = (behind_ ? std::max(slack_, 1.0) : slack_) * slopes;
    return {0, (planes >= -reach).all() || (planes <= reach).all(), 0};
  }
  if ((planes < -(slack_ + 8) * slopes).any()) return {};
  const Array3d reach = (snap_ + (planes.abs() * moves_).sum()) * growth_ * slopes;
  return {(planes > 0).all(), (planes >= -reach).all(), (planes > reach).all()};
}

// A pixel is drawn if the line leaves its diamond (3.4.3), and a multisampled line is a rectangle.
// That a line may also be a rectangle or a parallelogram of one pixel is ours: Vulkan draws those,
// and DXVK asks it for nothing else.
Maybe Primitive::OnLine(const Vector2d& at) const {
  const Vector2d from = from_ - at, to = to_ - at, along = (to - from).normalized();
  const double error = sliver_ ? 1 : 3 * slack_;
  const auto inside = [error](double depth) {
    return Maybe::NotNegative(depth, depth - error, depth + error);
  };
  const auto rectangle = [&](double width) {
    Maybe in = inside(
        std::min({width / 2 - std::abs(Cross(from, along)), -from.dot(along), to.dot(along)}));
    // What clipping leaves may be so short that snapping turns it any way.
    if (clipped_) in.can |= std::min(from.norm(), to.norm()) <= width / 2 + error;
    return in;
  };
  if (frame_->samples > 1) {
    return {rectangle(kQuadrilateralWidth).nominal,
            rectangle(kQuadrilateralWidth + kLineWidthStep / 2).can,
            rectangle(kQuadrilateralWidth - kLineWidthStep / 2).must};
  }

  const int major = std::abs(along.x()) < std::abs(along.y());
  const Maybe strict = rectangle(1);
  const Maybe slanted =
      inside(std::min({0.5 * std::abs(along[major]) - std::abs(Cross(from, along)),
                       -std::min(from[major], to[major]), std::max(from[major], to[major])}));
  const auto leaves = [&](double margin) {
    return MeetsDiamond(from, to, 0.5 + margin) && to.cwiseAbs().sum() > 0.5 - margin;
  };
  return {leaves(0), leaves(2 * slack_) || strict.can || slanted.can,
          leaves(-2 * slack_) && strict.must && slanted.must};
}

// A square of one pixel, under the rule of triangles (3.4.6).
Maybe Primitive::InPoint(const Vector2d& at) const {
  if (clipped_) {
    const double distance = std::max(std::abs(x_[0] - at.x()), std::abs(y_[0] - at.y()));
    return {0, distance <= 0.5 + slack_, 0};
  }
  const auto within = [](const Snapped& centre, double sample) -> Maybe {
    const auto holds = [&](double snapped) {
      return snapped * kSubpixel - 0.5 <= sample && sample < snapped * kSubpixel + 0.5;
    };
    const double lo = centre.middle[0] - centre.radius[0], hi = centre.middle[0] + centre.radius[0];
    return {holds(centre.nearest[0]), holds(std::clamp(sample / kSubpixel, lo, hi)),
            holds(lo) && holds(hi)};
  };
  return within(snapped_x_, at.x()) & within(snapped_y_, at.y());
}

// A device cuts a line, and then draws it to its new end, which may be a pixel off.
Maybe Primitive::InClipVolume(const Vector2d& at) const {
  const double spread = corners_ == 2 ? 1 : 0;
  Maybe inside = Maybe::Surely(1);
  if (clips_depth_) {
    const Interval z = UnclampedDepthAt(at, true, spread);
    inside = Maybe::NotNegative(z.value, z.lo, z.hi) &
             Maybe::NotNegative(1 - z.value, 1 - z.hi, 1 - z.lo);
  }
  for (const AtVertices& distances : clip_distances_) {
    const Interval distance = WeightsAt(at, true, true, spread).Of(distances);
    inside = inside & Maybe::NotNegative(distance.value, distance.lo, distance.hi);
  }
  if (corners_ == 2 &&
      !frame_->inner.Grown(-1, -1).Contains(static_cast<int>(at.x()), static_cast<int>(at.y())))
    inside.must = 0;
  return inside;
}

// Outside a triangle, moving a vertex counts for more. Along a line, a device may take the sample's
// place by its column or its row, which is no further from the nearest point than the sample is.
double Primitive::Displacement(const Vector2d& at, const Array3d& planes, bool inside) const {
  const Array3d on_screen = behind_ ? Array3d(planes / planes.sum()) : planes * clip_[3].nominal;
  return (snap_ * on_screen.abs().sum() + (planes.abs() * moves_).sum()) * growth_ +
         (inside || !clipped_ ? 0 : pieces_.DisplacementOfHelper(at)) +
         (corners_ == 2 ? std::abs(Cross(from_ - at, (to_ - from_).normalized())) + slack_ : 0);
}

Weights Primitive::WeightsAt(const Vector2d& at, bool perspective, bool inside,
                             double spread) const {
  const Weights unknown{inside ? Weights::Reach::Within : Weights::Reach::Anywhere};
  if (sliver_ || (behind_ && !perspective)) return behind_ && !perspective ? Weights{} : unknown;
  const Array3d planes = PlanesAt(at);
  const double displacement = Displacement(at, planes, inside) + spread;
  if (!perspective) {
    const Array3d& w = clip_[3].nominal;
    const Array3d of_vertex = planes * w;
    return {Weights::Reach::Known, of_vertex, across_ * w * displacement, down_ * w * displacement,
            kInterpolationError * of_vertex.abs().sum()};
  }
  const double sum = planes.sum(), across = across_.sum(), down = down_.sum();
  const double slope = std::abs(across) + std::abs(down), least = sum - slope * displacement;
  if (!(least > sum / 2) || !(sum > 0)) return unknown;
  const Array3d of_vertex = planes / sum;
  const double scale = displacement / least;
  return {Weights::Reach::Known, of_vertex, (across_ - of_vertex * across) * scale,
          (down_ - of_vertex * down) * scale,
          kInterpolationError * (of_vertex.abs().sum() + 2 * slope * extent_ / sum)};
}

Interval Weights::Of(const AtVertices& numbers) const {
  const auto& [nominal, radius] = numbers;
  const double size = nominal.abs().maxCoeff(), value = (of_vertex * nominal).sum();
  if (reach == Reach::Known) {
    const double changes = std::abs((across * nominal).sum()) + std::abs((down * nominal).sum());
    return Interval(value, value, value)
        .Widened(changes + ((of_vertex.abs() + across.abs() + down.abs()) * radius).sum() +
                 rounding * size);
  }
  // A sliver's plane is rounded coarsely, so even its own samples may be a little beyond.
  const double lo = (nominal - radius).minCoeff(), hi = (nominal + radius).maxCoeff();
  const double beyond = reach == Reach::Within ? hi - lo : kFarOutside * (hi - lo);
  return Interval(value, lo, hi).Widened(beyond + 2 * kInterpolationError * size);
}

// z over w, which is linear on the screen.
Interval Primitive::UnclampedDepthAt(const Vector2d& at, bool inside, double spread) const {
  const auto& [x, y, z, w] = clip_;
  if (sliver_) {
    if (behind_ || !inside) return {0, -kFarOutside, kFarOutside};
    const Array3d depths = z.nominal / w.nominal;
    return Weights{Weights::Reach::Within}.Of(
        {depths, (z.radius + depths.abs() * w.radius) / (w.nominal - w.radius)});
  }
  const Array3d planes = PlanesAt(at);
  const double depth = (planes * z.nominal).sum();
  const double slope = std::abs((across_ * z.nominal).sum()) + std::abs((down_ * z.nominal).sum());
  const Array3d radius =
      z.radius + std::abs(depth) * w.radius + 2 * kInterpolationError * z.nominal.abs();
  return Interval(depth, depth, depth)
      .Widened(slope * (Displacement(at, planes, inside) + spread) +
               (planes.abs() * radius).sum() * growth_);
}

Interval Primitive::DepthAt(const Vector2d& at, bool inside, double spread, bool biased) const {
  const Viewport& viewport = frame_->viewport;
  const double least = viewport.min_depth, most = viewport.max_depth;
  Interval depth = UnclampedDepthAt(at, inside, spread);
  if (least != 0 || most != 1) depth = depth * (most - least) + least;
  if (biased && (bias_.lo != 0 || bias_.hi != 0)) depth += bias_;
  return depth;
}

}  // namespace reference::dxbc
