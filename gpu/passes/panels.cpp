#include "gpu/passes/panels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "gpu/passes/blur.h"
#include "gpu/passes/geometry.h"
#include "gpu/passes/panel_regions.h"
#include "gpu/passes/tiles.h"
#include "reference/types/members.h"

namespace LiquidGlass::detail {
namespace {

constexpr DebugView kGlassViews[] = {
    DebugView::Sdf,        DebugView::Lens,       DebugView::Direction, DebugView::Refraction,
    DebugView::Dispersion, DebugView::Saturation, DebugView::Tint,      DebugView::Highlight};

// A mixed group has a blur for each member.
constexpr std::array<std::string_view, kMaxInputs> WithBlurs(std::string_view first) {
  return {first,        "blurred",    "blurred 2",  "blurred 3",  "blurred 4",  "blurred 5",
          "blurred 6",  "blurred 7",  "blurred 8",  "blurred 9",  "blurred 10", "blurred 11",
          "blurred 12", "blurred 13", "blurred 14", "blurred 15", "blurred 16"};
}

// The direct path draws a panel in these passes. The tuned paths fuse them.
constexpr PassSpec kShadowPass{"shadow", "shadow.hlsl", {}, kRgba8};
constexpr PassSpec kGlassPass{"glass", "glass.hlsl", WithBlurs(""), kRgba8, {}, kGlassViews};
constexpr PassSpec kTransparencyPass{"transparency", "glass.hlsl", WithBlurs(""), kRgba8};
constexpr PassSpec kCompositePass{
    "composite", "composite.hlsl", {"below", "shadow", "glass", "transparency"}};
constexpr PassSpec kLonePanelPass{
    "composite", "lone_panel.hlsl", WithBlurs("below"), {}, kShadeAndCopy};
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
  const bool faded = call.features == Features::Mixed;  // by each member's own opacity
  canvas.Composite(
      {.spec = &kCompositePass,
       .inputs = {{{"shadow", shadow.get()},
                   {"glass", glass.get()},
                   {"transparency", transparency.get()}}},
       .constants =
           CompositeConstants{faded ? 1 : call.constants.As<PanelConstants>().lone_panel.opacity}},
      clip, last);
}

}  // namespace

Islands PanelBatcher::Footprint(std::span<const Element> elements, std::size_t index,
                                const Region& frame) {
  Gather(elements, index);
  Islands all;
  for (const Panel* panel : panels_)
    all.Add(FootprintOf(panel->rect, panel->config, swell_, frame));
  return all;
}

Islands PanelBatcher::Sources(std::span<const Element> elements, std::size_t index,
                              const Region& frame) {
  Gather(elements, index);
  Islands all;
  for (const Panel* panel : panels_)
    all.Add(BlurSource(BlurOf(*panel, frame), ReachOf(*panel, frame)) & frame);
  return all;
}

void PanelBatcher::PlanBlurs(std::span<const Element> elements, const Region& frame) {
  planned_.clear();
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (!std::holds_alternative<Panel>(elements[i])) continue;
    Gather(elements, i);
    for (const Panel* panel : panels_) {
      if (panel->config.stacked) continue;
      const BlurKey blur = BlurOf(mixed_ ? *panel : *panels_.front(), frame);
      auto same = std::ranges::find(planned_, blur, &std::pair<BlurKey, Islands>::first);
      if (same == planned_.end()) same = planned_.insert(same, {blur, {}});
      same->second.Add(ReachOf(*panel, frame));
    }
  }
}

Region PanelBatcher::ReachOf(const Panel& panel, const Region& frame) const {
  return Reach(panel, mixed_ ? panels_ : std::span<const Panel* const>(), swell_, frame);
}

// The panel at `index`, or its group. That has no member unless the panel is its first.
void PanelBatcher::Gather(std::span<const Element> elements, std::size_t index) {
  const int group = std::get<Panel>(elements[index]).config.group;
  panels_.clear();
  indices_.clear();
  mixed_ = false;
  swell_ = 0;
  double shadows_apart = 0;
  for (std::size_t i = group ? 0 : index; i < (group ? elements.size() : index + 1); ++i) {
    const Panel* panel = std::get_if<Panel>(&elements[i]);
    if (!panel || panel->config.group != group) continue;
    if (i < index) return;
    if (!HasArea(panel->rect)) continue;
    panels_.push_back(panel);
    indices_.push_back(static_cast<int>(i));
    const GlassConfig& first = panels_.front()->config;
    const Point &own = panel->config.shadow.offset, &firsts = first.shadow.offset;
    mixed_ |= Mixes(first, panel->config);
    shadows_apart =
        (std::max)(shadows_apart, std::hypot(double{own.x} - firsts.x, double{own.y} - firsts.y));
  }
  // A material shows across the neck, and a joint's shadow wherever both its ends would cast one.
  if (group) swell_ = mixed_ ? 1.5 * MergeOf(panels_) + 4 * shadows_apart + 3 : MergeOf(panels_);
}

// Returns how many elements the batch spans. Those of them without a footprint are left out.
std::size_t PanelBatcher::GatherBatch(std::span<const Element> elements, std::size_t index,
                                      std::size_t end, bool alone, const Region& frame) {
  constexpr std::size_t kMostTileEntries = 1 << 20;
  const Panel& first = std::get<Panel>(elements[index]);
  const BlurKey blur = BlurOf(first, frame);
  const auto fits = [&](const Panel* panel) {
    return panel && !panel->config.stacked && panel->config.group == 0 &&
           panel->config.clip == first.config.clip && BlurOf(*panel, frame) == blur;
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

// Adds them to the table. Returns the least features that draw them as a batch.
Features PanelBatcher::ListMaterials() {
  Features features = Features::Plain;
  for (const Panel* panel : panels_) Append(RecordOf(*panel), sizeof(PanelRecord));
  for (const Panel* panel : panels_) {
    PanelExtras extras = ExtrasOf(*panel);
    if (extras != PanelExtras{}) features = Features::Extended;
    extras.weight = WeightOf(panel->config);
    Append(extras, sizeof extras);
  }
  return features;
}

// Adds members and joints to the table, and finds where each matters. Returns the group's cohesion.
float PanelBatcher::ListGroup(const Region& frame) {
  // A neck lies within merge / 2 of a member, and its slope is taken a quarter of the lens's height
  // further out. A joint also shapes the lens and the rim light on both sides of its seam.
  double height = 0, rim = 0;
  for (const Panel* member : panels_) {
    const auto& [rect, config] = *member;
    height =
        (std::max<double>)(height,
                           (std::min)({rect.width / 2, rect.height / 2, config.refraction_height}));
    rim = (std::max<double>)(rim, config.highlight_width);
  }
  const double near_member = swell_ + height + 6;
  const double near_joint = 4 * swell_ + 4 * height + rim + 8;

  footprints_.clear();
  for (const Panel* member : panels_) {
    Append(BoxOf(*member), sizeof(JointRecord));
    footprints_.push_back(FootprintOf(member->rect, member->config, near_member, frame));
  }
  float cohesion = 0;
  FindJoints(panels_, joints_);
  for (const JointRecord& joint : joints_) {
    const Panel &a = *panels_[static_cast<int>(joint.a)], &b = *panels_[static_cast<int>(joint.b)];
    const auto near_both = [&](const GlassConfig& material) {
      return FootprintOf(a.rect, material, near_joint, frame) &
             FootprintOf(b.rect, material, near_joint, frame);
    };
    Append(joint, sizeof joint);
    footprints_.push_back(near_both(a.config) | near_both(b.config));
    cohesion = (std::max)(cohesion, joint.strength);
  }
  return cohesion;
}

// Each blur is made once, for all the panels that have it. Then those that ask vote on their text.
void PanelBatcher::BlurBehind(PassEncoder& encoder, Canvas& canvas) {
  const Region frame = canvas.Bounds();
  blurs_.assign(mixed_ ? panels_.size() : 1, nullptr);
  for (std::size_t i = 0; i < blurs_.size(); ++i) {
    if (blurs_[i]) continue;
    const BlurKey blur = BlurOf(*panels_[i], frame);
    const auto shares = [&](std::size_t j) {
      return !mixed_ || BlurOf(*panels_[j], frame) == blur;
    };
    Islands reach;
    if (panels_[i]->config.stacked) {
      for (std::size_t j = i; j < panels_.size(); ++j) {
        if (shares(j)) reach.Add(ReachOf(*panels_[j], frame));
      }
    } else {
      reach = std::ranges::find(planned_, blur, &std::pair<BlurKey, Islands>::first)->second;
    }
    encoder.label.element = indices_[i];
    const SharedSurface blurred = canvas.Blurred(blur, panels_[i]->config.stacked, reach);
    for (std::size_t j = i; j < blurs_.size(); ++j) {
      if (shares(j)) blurs_[j] = blurred;
    }
  }
  for (std::size_t i = 0; i < panels_.size(); ++i) {
    const auto& [rect, config] = *panels_[i];
    const Region area = ClipOf(rect, ClipOf(config.clip, frame));
    if (config.text_probe == 0 || area.Empty()) continue;
    encoder.label.element = indices_[i];
    probes.Measure(encoder, config.text_probe, *blurs_[mixed_ ? i : 0], area,
                   RecordOf(*panels_[i]));
  }
}

std::size_t PanelBatcher::Draw(PassEncoder& encoder, Canvas& canvas,
                               std::span<const Element> elements, std::size_t index,
                               std::size_t end, Point light) {
  const Region frame = canvas.Bounds();
  Gather(elements, index);
  const Panel& first = *panels_.front();
  const bool direct = encoder.path == Path::Direct, group = first.config.group != 0;

  PanelConstants constants{
      .lone_panel = RecordOf(first), .light = light, .lone_extras = ExtrasOf(first)};
  PassCall call{.spec = &kLonePanelPass, .features = mixed_ ? Features::Mixed : Features::Group};
  std::size_t taken = 1;
  table_.clear();
  if (group) {
    if (mixed_) ListMaterials();
    constants.cohesion = ListGroup(frame);
    constants.blending = (std::max)(MergeOf(panels_) - 2, 1.0f);
  } else {
    taken = GatherBatch(elements, index, end, first.config.stacked || direct, frame);
    call.features = (std::max)(ListMaterials(), encoder.LeastFeatures());
    if (panels_.size() > 1) call.spec = &kPanelBatchPass;
  }

  Islands footprint;
  Region glass;
  for (const Panel* panel : panels_) {
    footprint.Add(FootprintOf(panel->rect, panel->config, swell_, frame));
    glass = glass | NearPanel(panel->rect, {}, swell_ + 1, frame);
  }
  BlurBehind(encoder, canvas);
  for (std::size_t i = 0; i < blurs_.size(); ++i)
    call.inputs[i] = {call.spec->inputs[i + 1], blurs_[i].get()};

  encoder.label = {.element = static_cast<int>(index), .element_count = static_cast<int>(taken)};
  constants.texel_size = TexelSize(*blurs_.front());
  constants.tiled = direct ? frame : footprint.Bounds();
  constants.members = static_cast<std::uint32_t>(panels_.size());
  call.constants = constants;
  if (group || panels_.size() > 1) {
    if (direct) std::ranges::fill(footprints_, frame);  // every pixel visits all
    call.taps *= (std::max)(SortIntoTiles(footprints_, constants.tiled, tiles_), 1);
    call.table = table_;
    call.tiles = tiles_;
  }
  const bool last = index + taken == end;
  if (direct) {
    DrawPassByPass(encoder, canvas, call, glass, ClipOf(first.config.clip, frame), last);
  } else {
    canvas.Composite(call, footprint, last);
  }
  blurs_.clear();
  return taken;
}

}  // namespace LiquidGlass::detail
