// Where elements lie, and which pixels they draw and read.
#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <vector>
#include "reference/glass/field.h"
#include "reference/glass/panel.h"
#include "reference/glass/shading.h"
#include "reference/types/members.h"

namespace reference {
namespace {

// The same as Around, for the box that holds all of a group.
Region AroundAll(std::span<const PanelElement> members, double margin, const Region& frame,
                 Point shift = {}) {
  constexpr Region kEverywhere{-2'000'000, -2'000'000, 2'000'000, 2'000'000};
  Region all;
  for (const PanelElement& member : members)
    all = all | Around(member.rect, margin, kEverywhere, shift);
  return all & frame;
}

}  // namespace

Placement::Placement(const Rect& rect) : size(rect.width, rect.height) {
  using Eigen::Array2d, Eigen::Array2i;
  constexpr int kBorder = 2;
  const Array2d position = (Array2d(rect.x, rect.y) * 256 + 0.5).floor() / 256;
  const Array2i first = position.floor().cast<int>() - kBorder;
  corner = position - first.cast<double>();
  const Array2i end = first + (corner + size).ceil().cast<int>() + kBorder;
  in_frame = {first.x(), first.y(), end.x(), end.y()};
}

Placement::Placement(const LayerElement& layer, const Region& painted) : Placement(layer.rect) {
  using Eigen::Array2d, Eigen::Array2i;
  constexpr int kSpreadAndBorder = 3, kAlignment = 32;
  const auto on_grid = [&](int x, int y) -> Array2d {
    return corner + Array2d(x, y) * size / Array2d(layer.image->Width(), layer.image->Height());
  };
  const Array2i first = on_grid(painted.left - 1, painted.top - 1).cast<int>() - kSpreadAndBorder;
  const Array2i cut = first.max(0) / kAlignment * kAlignment;
  const Array2i end =
      on_grid(painted.right + 1, painted.bottom + 1).ceil().cast<int>() + kSpreadAndBorder;
  in_frame =
      in_frame & Region{cut.x(), cut.y(), end.x(), end.y()}.Moved(in_frame.left, in_frame.top);
  corner -= cut.cast<double>();

  int depth = 64;
  while (depth < kMaxDistance && depth < SeenDepth(layer.config)) depth *= 2;
  if (depth < std::max(in_frame.Width(), in_frame.Height())) reach = depth;
}

// The rim light's glow, the band or the glint, and the 8 pixels each way that a normal is taken
// from.
double SeenDepth(const LayerConfig& config) {
  constexpr double kNormalsReach = 12;
  const double height = config.refraction_height;
  const auto [strength, inset, width] = config.glint;
  const double glint = HasGlint(config) ? Max(double{inset} + width, 2.5 * width) : 0;
  const double deepest = std::max(
      {height + RimWidth(config.highlight_width, height), double{config.band.width}, glint});
  return Min(deepest + kNormalsReach, kMaxDistance);
}

Region Around(const Rect& rect, double margin, const Region& frame, Point shift) {
  const double x = double{rect.x} + shift.x, y = double{rect.y} + shift.y;
  // Far out, a GPU's floats cannot place an edge to within a pixel.
  margin += 1 + 16 * kUlp * (Abs(x) + Abs(y) + rect.width + rect.height + margin);
  const auto pixel = [](double at) { return static_cast<int>(std::clamp(at, -1e6, 1e6)); };
  return frame & Region{pixel(x - margin), pixel(y - margin), pixel(x + rect.width + margin),
                        pixel(y + rect.height + margin)};
}

Region PixelsOf(const Rect& rect) {
  const auto pixel = [](double at) {
    return static_cast<int>(std::ceil(std::clamp(at - 0.5, -1e6, 1e6)));
  };
  return {pixel(rect.x), pixel(rect.y), pixel(double{rect.x} + rect.width),
          pixel(double{rect.y} + rect.height)};
}

Region Clipped(const std::optional<Rect>& rect, const Region& frame) {
  return rect ? frame & PixelsOf(*rect) : frame;
}

int FirstMemberOf(const Scene& scene, int index) {
  const int group = GroupOf(scene.elements[index]);
  if (group == 0) return index;
  return static_cast<int>(std::ranges::find(scene.elements, group, GroupOf) -
                          scene.elements.begin());
}

PanelElement PanelAsDrawn(const Scene& scene, int index) {
  const auto& first = std::get<PanelElement>(scene.elements[FirstMemberOf(scene, index)]);
  return AsDrawn(std::get<PanelElement>(scene.elements[index]), first.config);
}

std::vector<int> MemberIndices(const Scene& scene, int index) {
  std::vector<int> indices;
  if (FirstMemberOf(scene, index) != index) return indices;
  const int group = GroupOf(scene.elements[index]);
  for (int i = index; i < (group == 0 ? index + 1 : std::ssize(scene.elements)); ++i) {
    if (GroupOf(scene.elements[i]) == group && !IsEmpty(PanelAsDrawn(scene, i).rect))
      indices.push_back(i);
  }
  return indices;
}

std::vector<PanelElement> MembersOf(const Scene& scene, int index) {
  std::vector<PanelElement> members;
  for (const int i : MemberIndices(scene, index)) members.push_back(PanelAsDrawn(scene, i));
  return members;
}

Region DrawnRegion(const Scene& scene, int index) {
  return Clipped(std::get<PanelElement>(scene.elements[index]).config.clip,
                 ShadedRegion(scene, index));
}

Region ShadedRegion(const Scene& scene, int index) {
  const std::vector<PanelElement> members = MembersOf(scene, index);
  Region region = AroundAll(members, 1, scene.Bounds());
  for (const auto& [rect, config] : members)
    region =
        region | AroundAll(members, config.shadow.softness, scene.Bounds(), config.shadow.offset);
  return region;
}

Region ReadRegion(const Scene& scene, int index) {
  const std::vector<PanelElement> members = MembersOf(scene, index);
  double amount = 0, spread = 0, shift = 0, merge = 0;
  for (const PanelElement& member : members) merge = Max(merge, member.config.merge);
  for (const auto& [rect, config] : members) {
    amount = Max(amount, Abs(config.refraction_amount));
    // Coverage ends one pixel outside the box, which bounds the spread.
    spread = Max(spread, Abs(config.dispersion) * (1 + 2.0 / rect.width) * (1 + 2.0 / rect.height));
    // A member has a share in no pixel further from it than 1.5 times `merge`.
    const double furthest = Max(rect.width, rect.height) / 2 + 1.5 * merge + 3;
    shift = Max(shift, Abs(1.0 / config.magnification - 1) * furthest);
  }
  return AroundAll(members, 3 + shift + amount * (1 + spread), scene.Bounds());
}

}  // namespace reference
