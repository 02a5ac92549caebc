// The passes that shade a panel or a layer, and lay it over the frame.
#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <vector>
#include "glass/oracles/table.h"
#include "reference/glass/shading.h"

namespace glassproof::oracles {
namespace {

const Texture* InputOrNone(const Inputs& in, const char* name) {
  static const Texture kUnread;
  return in.contains(name) ? &in.at(name) : &kUnread;
}

std::string BlurName(int member) {
  return member == 0 ? "blurred" : fmt::format("blurred {}", member + 1);
}

// Those of a panel or a group. One that is not drawn has a blur all the same, to share with a
// batch.
std::vector<NamedImage> BlurInputs(const Subject& s) {
  const std::vector<int> members = ref::MemberIndices(s.images.scene, s.label.element);
  if (members.empty()) return {{BlurName(0), s.Blurred()}};
  std::vector<NamedImage> inputs;
  for (int i = 0, count = s.PanelFormulas().BlurCount(); i < count; ++i)
    inputs.push_back({BlurName(i), s.With({.element = members[i]}).Blurred()});
  return inputs;
}

ref::Blurs BlursIn(const Inputs& in) {
  ref::Blurs blurs;
  for (int i = 0; in.contains(BlurName(i)); ++i) blurs.push_back(&in.at(BlurName(i)));
  return blurs;
}

// An element's shadow, or its body as far as a debug view.
Expectation ViewOf(const Subject& s, const Inputs& in, DebugView view) {
  const auto image = [&](const char* name) { return InputOrNone(in, name); };
  if (s.Panel()) {
    const bool blank_far_off = view == DebugView::Shadow || view >= DebugView::Refraction;
    const Region near_by =
        blank_far_off ? ref::ShadedRegion(s.images.scene, s.label.element) : s.images.Bounds();
    return [view, near_by, panel = s.PanelFormulas(), blurs = BlursIn(in)](int x, int y) {
      if (!near_by.Contains(x, y)) return Pixel(0, 0, 0, 0);
      const ref::Vec2<Interval> p = ref::PixelCentre<Interval>(x, y);
      return view == DebugView::Shadow ? panel.Shadow(p) : panel.Body(blurs, p, view);
    };
  }
  return
      [view, layer = s.LayerFormulas(), mask = image("mask"), field = image("field"),
       frosted = image("frosted"), shadow = image("shadow"), below = image("below")](int x, int y) {
        return view == DebugView::Shadow
                   ? layer.Shadow(*shadow, *below, x, y)
                   : layer.Shade(*mask, *field, *frosted, *shadow, x, y, view).color;
      };
}

using GlassExpectation = std::function<ref::Glass<Interval>(int x, int y)>;

// An element's body: as earlier passes drew it, or else by its formulas.
GlassExpectation GlassOf(const Subject& s, const Inputs& in) {
  if (in.contains("glass")) {
    return [&glass = in.at("glass"), &transparency = in.at("transparency")](int x, int y) {
      const Pixel color = ref::Load<Interval>(glass, x, y);
      if (ref::IsZero(color[3])) return ref::Glass<Interval>{color};
      const Pixel clear = ref::Load<Interval>(transparency, x, y);
      return ref::Glass<Interval>{color, clear[3], clear[0]};
    };
  }
  if (s.Panel()) {
    return [panel = s.PanelFormulas(), blurs = BlursIn(in)](int x, int y) {
      return panel.Shade(blurs, ref::PixelCentre<Interval>(x, y));
    };
  }
  return [layer = s.LayerFormulas(), &mask = in.at("mask"), &field = in.at("field"),
          &frosted = in.at("frosted"), shadow = InputOrNone(in, "shadow")](int x, int y) {
    return layer.Shade(mask, field, frosted, *shadow, x, y);
  };
}

Oracle Vote(const Subject& s) {
  const PanelElement drawn = s.AsDrawn();
  const Region area = ref::Clipped(drawn.rect, ref::Clipped(drawn.config.clip, s.images.Bounds()));
  const auto expect = [drawn, area](const Inputs& in) -> Expectation {
    return [panel = ref::Panel<Interval>(drawn, 0), area, &blurred = in.at("blurred")](
               int x, int y) { return panel.Vote(blurred, area, x, y); };
  };
  const int first = ref::FirstMemberOf(s.images.scene, s.label.element);
  return {{{"blurred", s.Blurred()}},
          HashOf(s.images.elements.at(first), s.images.elements.at(s.label.element)),
          expect,
          Region::OfSize(ref::kVoteCells, ref::kVoteCells)};
}

std::vector<NamedImage> LayerInputs(const Subject& s) {
  std::vector<NamedImage> inputs{{"below", s.Below()},
                                 {"mask", s.Output("mask")},
                                 {"field", s.Output("normal")},
                                 {"frosted", s.Blurred()}};
  if (const LayerShadow& shadow = s.Layer().config.shadow;
      shadow.kind != ShadowKind::None && shadow.opacity > 0) {
    inputs.push_back({"shadow", s.With({.element = s.label.element, .of_shadow = true}).Blurred()});
  }
  return inputs;
}

template <DebugView kView>
Oracle View(const Subject& s) {
  Oracle oracle{.parameters = s.images.elements.at(s.label.element),
                .expect = [s](const Inputs& in) { return ViewOf(s, in, kView); },
                .covers = kView == DebugView::Transparency ? Region{} : s.images.Bounds(),
                .measured = NearGlass(s.images.scene, s.label.element, 1)};
  if (!s.Panel()) {
    oracle.inputs = LayerInputs(s);
  } else if (kView != DebugView::Shadow) {
    oracle.inputs = BlurInputs(s);
  }
  return oracle;
}

Region DrawnBy(const Subject& s) {
  return s.Panel() ? ref::DrawnRegion(s.images.scene, s.label.element)
                   : ref::Layer<double>(s.Layer(), 0).DrawnRegion(s.images.Bounds());
}

// Each of the pass's elements in turn over what is below, and that alone everywhere else.
Expectation Composited(const Subject& s, const Inputs& in) {
  struct Part {
    Expectation shadow;
    GlassExpectation glass;
    Region region;
    double opacity;
  };
  const Region frame = s.images.Bounds();
  std::vector<Part> parts;
  for (int i = 0; i < s.label.element_count; ++i) {
    const Subject one = s.With({.element = s.label.element + i});
    if (one.Panel() && one.Members().empty()) continue;
    const double opacity = one.Panel() ? one.PanelFormulas().Opacity() : one.Layer().config.opacity;
    if (in.contains("glass")) {
      parts.push_back({Unchanged(in.at("shadow")), GlassOf(one, in),
                       ref::Clipped(one.Panel()->config.clip, frame), opacity});
    } else {
      parts.push_back(
          {ViewOf(one, in, DebugView::Shadow), GlassOf(one, in), DrawnBy(one), opacity});
    }
  }
  return [parts, &below = in.at("below")](int x, int y) {
    Pixel pixel = ref::Load<Interval>(below, x, y);
    for (const auto& [shadow, glass, region, opacity] : parts) {
      if (region.Contains(x, y)) pixel = ref::Composite(pixel, shadow(x, y), glass(x, y), opacity);
    }
    return pixel;
  };
}

Oracle Composite(const Subject& s) {
  const int first = s.label.element, count = s.label.element_count;
  Oracle oracle{
      .inputs = {{"below", s.Below()}},
      .parameters = HashOf(std::as_bytes(std::span(s.images.elements).subspan(first, count))),
      .expect = [s](const Inputs& in) { return Composited(s, in); },
      .covers = s.Area(),
      .measured = NearGlass(s.images.scene, first, count),
      .output = s.images.frames.at(first + count)};
  Region drawn;
  for (int i = first; i < first + count; ++i) drawn = drawn | DrawnBy(s.With({.element = i}));
  if (!s.Panel() || s.path != Path::Direct) oracle.unchanged = {"below", drawn};
  if (!s.Panel()) {
    oracle.inputs = LayerInputs(s);
  } else if (s.path == Path::Direct) {
    oracle.inputs.insert(oracle.inputs.end(), {{"shadow", s.Output("shadow")},
                                               {"glass", s.Output("glass")},
                                               {"transparency", s.Output("transparency")}});
  } else {
    // One texture must be the blur of every panel of the batch.
    for (int i = first; i < first + count; ++i)
      std::ranges::copy(BlurInputs(s.With({.element = i})), std::back_inserter(oracle.inputs));
  }
  return oracle;
}

template <DebugView kView>
constexpr Row ViewRow(Quantity quantity = Quantity::Color) {
  return {NameOf(kView), View<kView>, quantity};
}

}  // namespace

std::vector<Row> ElementRows() {
  return {
      ViewRow<DebugView::Shadow>(),
      ViewRow<DebugView::Sdf>(Quantity::Distance),
      ViewRow<DebugView::Lens>(Quantity::Distance),
      ViewRow<DebugView::Direction>(Quantity::Vector),
      ViewRow<DebugView::Refraction>(),
      ViewRow<DebugView::Dispersion>(),
      ViewRow<DebugView::Saturation>(),
      ViewRow<DebugView::Backdrop>(),
      ViewRow<DebugView::Tint>(),
      ViewRow<DebugView::Highlight>(),
      ViewRow<DebugView::Glass>(),
      ViewRow<DebugView::Transparency>(),
      {"vote", Vote},
      {"composite", Composite},
  };
}

}  // namespace glassproof::oracles
