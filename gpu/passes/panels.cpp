#include "gpu/passes/panels.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "gpu/passes/blur.h"
#include "gpu/passes/geometry.h"
#include "gpu/passes/panel_regions.h"
#include "gpu/passes/tiles.h"

namespace LiquidGlass::detail {
namespace {

constexpr DebugView kGlassViews[] = {
    DebugView::Sdf,        DebugView::Lens,       DebugView::Direction, DebugView::Refraction,
    DebugView::Dispersion, DebugView::Saturation, DebugView::Tint,      DebugView::Highlight};

// The direct path draws a panel in these passes. The tuned paths fuse them.
constexpr PassSpec kShadowPass{"shadow", "shadow.hlsl", {}, kRgba8};
constexpr PassSpec kGlassPass{"glass", "glass.hlsl", {"", "blurred"}, kRgba8, {}, kGlassViews};
constexpr PassSpec kTransparencyPass{"transparency", "glass.hlsl", {"", "blurred"}, kRgba8};
constexpr PassSpec kCompositePass{
    "composite", "composite.hlsl", {"below", "shadow", "glass", "transparency"}};
constexpr PassSpec kLonePanelPass{
    "composite", "lone_panel.hlsl", {"below", "blurred"}, {}, kShadeAndCopy};
constexpr PassSpec kPanelBatchPass{
    "composite", "panels.hlsl", {"below", "blurred"}, {}, kShadeAndCopy};

// `call` holds all that the passes have in common. `glass_region` holds the glass.
void DrawPassByPass(PassEncoder& encoder, Canvas& canvas, PassCall call, const Region& glass_region,
                    const Region& clip, bool last) {
  const auto render = [&](const PassSpec& pass, DebugView view) {
    PassCall one = call;
    one.spec = &pass;
    one.debug_view = view;
    if (view == DebugView::Shadow) one.inputs = {};
    return encoder.Render(canvas.Bounds(), one);
  };
  const SharedSurface shadow = render(kShadowPass, DebugView::Shadow);
  const SharedSurface glass = render(kGlassPass, DebugView::Glass);
  call.region = glass_region;
  const SharedSurface transparency = render(kTransparencyPass, DebugView::Transparency);
  canvas.Composite(
      {.spec = &kCompositePass,
       .inputs = {{{"shadow", shadow.get()},
                   {"glass", glass.get()},
                   {"transparency", transparency.get()}}},
       .constants = CompositeConstants{call.constants.As<PanelConstants>().lone_panel.opacity}},
      clip, last);
}

}  // namespace

// The union of `region_of(rect, material, swell)` over the shapes that the panel at `index` draws.
Islands PanelBatcher::OverMembers(std::span<const Element> elements, std::size_t index,
                                  const auto& region_of) {
  const auto& [rect, config] = std::get<Panel>(elements[index]);
  if (config.group == 0) return region_of(rect, config, 0);
  GatherGroup(elements, index);
  const double swell = MergeOf(panels_);
  Islands all;
  for (const Panel* member : panels_) all.Add(region_of(member->rect, config, swell));
  return all;
}

Islands PanelBatcher::Footprint(std::span<const Element> elements, std::size_t index,
                                const Region& frame) {
  return OverMembers(elements, index,
                     [&](const Rect& rect, const GlassConfig& material, double swell) {
                       return FootprintOf(rect, material, swell, frame);
                     });
}

Islands PanelBatcher::Sources(std::span<const Element> elements, std::size_t index,
                              const Region& frame) {
  return OverMembers(
      elements, index, [&](const Rect& rect, const GlassConfig& material, double swell) {
        return BlurSource(BlurOf(material), Reach(rect, material, swell, frame)) & frame;
      });
}

// Leaves no member if the panel at `index` is not its group's first.
void PanelBatcher::GatherGroup(std::span<const Element> elements, std::size_t index) {
  const int group = std::get<Panel>(elements[index]).config.group;
  panels_.clear();
  indices_.clear();
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Panel* panel = std::get_if<Panel>(&elements[i]);
    if (!panel || panel->config.group != group) continue;
    if (i < index) return;
    if (!HasArea(panel->rect)) continue;
    panels_.push_back(panel);
    indices_.push_back(static_cast<int>(i));
  }
}

// Returns how many elements the batch spans. Those of them without a footprint are left out.
std::size_t PanelBatcher::GatherBatch(std::span<const Element> elements, std::size_t index,
                                      std::size_t end, bool alone, const Region& frame) {
  constexpr std::size_t kMostTileEntries = 1 << 20;
  const GlassConfig& first = std::get<Panel>(elements[index]).config;
  const auto fits = [&](const Panel* panel) {
    return panel && !panel->config.stacked && panel->config.group == 0 &&
           panel->config.clip == first.clip && BlurOf(panel->config) == BlurOf(first);
  };
  panels_.clear();
  indices_.clear();
  footprints_.clear();
  std::size_t i = index;
  for (std::size_t covered = 0; i < end; ++i) {
    const Panel* panel = std::get_if<Panel>(&elements[i]);
    if (i > index && (alone || !fits(panel) || covered / kTileSide / kTileSide > kMostTileEntries))
      break;
    const Region footprint = FootprintOf(panel->rect, panel->config, 0, frame);
    if (footprint.Empty()) continue;
    panels_.push_back(panel);
    indices_.push_back(static_cast<int>(i));
    footprints_.push_back(footprint);
    covered += footprint.Area();
  }
  return i - index;
}

void PanelBatcher::Append(const auto& record, std::size_t bytes) {
  const auto from = std::as_bytes(std::span(&record, 1));
  table_.insert(table_.end(), from.begin(), from.end());
  table_.resize(table_.size() + bytes - from.size());
}

// Fills the table. Returns the least features that draw it.
Features PanelBatcher::ListBatch() {
  Features features = Features::Plain;
  for (const Panel* panel : panels_) Append(RecordOf(*panel), sizeof(PanelRecord));
  for (const Panel* panel : panels_) {
    const PanelExtras extras = ExtrasOf(*panel);
    if (extras != PanelExtras{}) features = Features::Extended;
    Append(extras, sizeof extras);
  }
  return features;
}

// Fills the table, and finds where each of its entries matters. Returns the group's cohesion.
float PanelBatcher::ListGroup(const GlassConfig& material, const Region& frame) {
  // A neck lies within merge / 2 of a member, and its slope is taken a quarter of the lens's height
  // further out. A joint also shapes the lens and the rim light on both sides of its seam.
  const double merge = MergeOf(panels_);
  double height = 0;
  for (const Panel* member : panels_)
    height = (std::max<double>)(height, (std::min)(member->rect.width, member->rect.height) / 2);
  height = (std::min<double>)(height, material.refraction_height);
  const double near_member = merge + height + 6;
  const double near_joint = 4 * merge + 4 * height + material.highlight_width + 8;

  footprints_.clear();
  for (const Panel* member : panels_) {
    Append(BoxOf(*member), sizeof(JointRecord));
    footprints_.push_back(FootprintOf(member->rect, material, near_member, frame));
  }
  float cohesion = 0;
  FindJoints(panels_, joints_);
  for (const JointRecord& joint : joints_) {
    const auto around = [&](float member) {
      return FootprintOf(panels_[static_cast<int>(member)]->rect, material, near_joint, frame);
    };
    Append(joint, sizeof joint);
    footprints_.push_back(around(joint.a) & around(joint.b));
    cohesion = (std::max)(cohesion, joint.strength);
  }
  return cohesion;
}

std::size_t PanelBatcher::Draw(PassEncoder& encoder, Canvas& canvas,
                               std::span<const Element> elements, std::size_t index,
                               std::size_t end, Point light) {
  const Region frame = canvas.Bounds();
  const Panel& first = std::get<Panel>(elements[index]);
  const GlassConfig& config = first.config;
  const bool direct = encoder.path == Path::Direct, group = config.group != 0;
  const auto material_of = [&](const Panel* panel) -> const GlassConfig& {
    return group ? config : panel->config;
  };

  PanelConstants constants{.lone_panel = RecordOf(first),
                           .light = light,
                           .lone_extras = ExtrasOf(first),
                           .shadow_offset = config.shadow.offset};
  PassCall call{.spec = &kLonePanelPass, .features = Features::Group};
  std::size_t taken = 1;
  table_.clear();
  if (group) {
    GatherGroup(elements, index);
    constants.cohesion = ListGroup(config, frame);
  } else {
    taken = GatherBatch(elements, index, end, config.stacked || direct, frame);
    call.features = (std::max)(ListBatch(), encoder.LeastFeatures());
    if (panels_.size() > 1) call.spec = &kPanelBatchPass;
  }

  const double swell = group ? MergeOf(panels_) : 0;
  Islands footprint, reach;
  Region glass;
  for (const Panel* panel : panels_) {
    footprint.Add(FootprintOf(panel->rect, material_of(panel), swell, frame));
    glass = glass | NearPanel(panel->rect, {}, swell + 1, frame);
    reach.Add(Reach(panel->rect, material_of(panel), swell, frame));
  }
  const SharedSurface blurred = canvas.Blurred(BlurOf(config), config.stacked, reach);

  for (std::size_t i = 0; i < panels_.size(); ++i) {
    const int id = panels_[i]->config.text_probe;
    if (id == 0) continue;
    const Region area = ClipOf(panels_[i]->rect, ClipOf(config.clip, frame));
    encoder.label.element = indices_[i];
    if (!area.Empty())
      probes.Measure(encoder, id, *blurred, area, RecordOf(group ? first : *panels_[i]));
  }

  encoder.label = {.element = static_cast<int>(index), .element_count = static_cast<int>(taken)};
  constants.texel_size = TexelSize(*blurred);
  constants.tiled = direct ? frame : footprint.Bounds();
  constants.members = static_cast<std::uint32_t>(panels_.size());
  call.constants = constants;
  call.inputs = {{{"blurred", blurred.get()}}};
  if (group || panels_.size() > 1) {
    if (direct) std::ranges::fill(footprints_, frame);  // every pixel visits all
    call.taps *= (std::max)(SortIntoTiles(footprints_, constants.tiled, tiles_), 1);
    call.table = table_;
    call.tiles = tiles_;
  }
  if (direct) {
    DrawPassByPass(encoder, canvas, call, glass, ClipOf(config.clip, frame), index + taken == end);
  } else {
    canvas.Composite(call, footprint, index + taken == end);
  }
  return taken;
}

}  // namespace LiquidGlass::detail
