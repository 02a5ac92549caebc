#include "glass/oracles.h"
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "reference/glass/background.h"
#include "reference/glass/coarse_blur.h"
#include "reference/glass/formats.h"
#include "reference/glass/layer.h"
#include "reference/glass/panel.h"
#include "reference/glass/render.h"
#include "reference/glass/shading.h"
#include "verify/hash.h"

namespace glassproof {
namespace {

namespace ref = reference;
using ref::Axis;
using Pixel = ref::Vec4<Interval>;

// A claim, with what the scene says about it.
struct Subject : PassClaim {
  const SceneElement& Element() const { return images.scene.elements.at(label.element); }
  const LayerElement& Layer() const { return std::get<LayerElement>(Element()); }
  const PanelElement* Panel() const { return std::get_if<PanelElement>(&Element()); }
  std::vector<PanelElement> Members() const { return ref::MembersOf(images.scene, label.element); }
  ref::Panel<Interval> PanelFormulas() const {
    return {Panel()->config, Members(), images.scene.light_angle};
  }
  ref::Placement Place() const {
    return path == Path::Direct ? ref::Placement(Layer().rect)
                                : ref::Placement(Layer(), images.pictures.Painted(Layer().image));
  }
  ref::Layer<Interval> LayerFormulas() const { return {Layer(), images.scene.light_angle, Place()}; }
  Region Grid() const { return Place().Grid(); }
  const ImageId& Below() const { return images.frames.at(label.element); }
  // What a pass that writes the frame answers for. The rest is poison, or the target's own pixels,
  // and the check of the finished frame sees to both.
  Islands Area() const { return label.area.Empty() ? images.Bounds() : label.area; }
  Axis Direction() const { return pass.ends_with("_h") ? Axis::Horizontal : Axis::Vertical; }

  ImageId Output(std::string_view of) const { return OutputOf({images, path, of, label}); }
  Subject With(const PassLabel& other) const { return {{images, path, pass, other, written}}; }

  ref::BlurSpec Blur() const {
    if (label.of_shadow) return ref::BlurOf(Layer().config.shadow);
    return std::visit([](const auto& element) { return ref::BlurOf(element.config); }, Element());
  }
  ref::CoarseGrid Cells() const { return {Blur().sigma, Blur().border}; }
  ImageId BlurSource() const {
    if (label.of_shadow) return Output("silhouette");
    return Panel() && !Panel()->config.stacked ? images.Background() : Below();
  }
  ImageId Blurred() const {
    const bool coarse =
        path != Path::Direct && !Blur().radius && ref::CoarseFactor(Blur().sigma) > 1;
    const bool fused = path == Path::Compute && Blur().radius && !ref::IsWide(images.scene);
    return Output(coarse ? "expand" : fused ? "blur" : "blur_v");
  }
  ImageId Flooded(std::size_t rounds) const {
    if (rounds == 0) return Output("seed");
    return With({.element = label.element, .round = static_cast<int>(rounds) - 1}).Output("flood");
  }
};

std::uint64_t HashOfNumbers(std::initializer_list<double> numbers) { return HashOf(numbers); }

Expectation Unchanged(const Texture& texture) {
  return [&texture](int x, int y) { return ref::Load<Interval>(texture, x, y); };
}

Oracle Background(const Subject& s) {
  const Scene& scene = s.images.scene;
  // Pictures are taken from the scene, which checks their upload too.
  const auto expect = [&scene](const Inputs&) {
    return ref::Background<Interval>(scene.width, scene.height, scene.background,
                                     scene.background_image.get());
  };
  Oracle oracle{{}, s.images.Background().hash, expect, s.images.Bounds()};
  if (scene.background_image)
    oracle.inputs = {{"picture", s.images.pictures.Of(scene.background_image)}};
  oracle.output = s.images.Background();
  oracle.keep_output = true;
  return oracle;
}

Oracle Copy(const Subject& s) {
  const bool whole = s.label.finishes || s.written.Contains(s.Area());
  return {.inputs = {{"source", s.Below()}},
          .expect = [](const Inputs& in) { return Unchanged(in.at("source")); },
          .covers = whole ? s.Area() : Islands{},
          .output = whole ? s.Below() : ImageId{0, "copy of a part of the frame"},
          .unchanged = {{"source"}}};
}

// An image keeps its identity from one format to another.
Oracle Unpack(const Subject& s) {
  const auto expect = [target = s.images.scene.target.value()](const Inputs& in) -> Expectation {
    return [target, &source = in.at("source")](int x, int y) {
      return ref::Unpacked(ref::Load<Interval>(source, x, y), target);
    };
  };
  const ImageId& backdrop = s.images.Background();
  return {{{"source", backdrop}}, backdrop.hash, expect, s.Area(), {}, backdrop};
}

// A pixel that the frame left as it was unpacked keeps its bits.
Oracle Pack(const Subject& s) {
  const auto expect = [target = s.images.scene.target.value()](const Inputs& in) -> Expectation {
    return [target, &frame = in.at("frame"), &unpacked = in.at("unpacked"),
            &original = in.at("original")](int x, int y) {
      if ((frame.Texel(x, y) == unpacked.Texel(x, y)).all()) return ref::Load<Interval>(original, x, y);
      return ref::Packed(ref::Load<Interval>(frame, x, y), target);
    };
  };
  const ImageId &backdrop = s.images.Background(), &frame = s.images.frames.back();
  return {.inputs = {{"frame", frame}, {"unpacked", backdrop}, {"original", backdrop}},
          .parameters = backdrop.hash,
          .expect = expect,
          .covers = s.Area(),
          .output = frame};
}

// A pass that fills a layer's grid.
Oracle OnGrid(const Subject& s, std::vector<NamedImage> inputs, decltype(Oracle::expect) expect,
              std::uint64_t parameters = 0) {
  return {std::move(inputs), parameters, std::move(expect), s.Grid()};
}

Oracle Mask(const Subject& s) {
  const ref::Placement place = s.Place();
  return OnGrid(
      s, {{"picture", s.images.pictures.Of(s.Layer().image)}},
      [=](auto&) { return ref::Mask<Interval>(*s.Layer().image, place); },
      HashOfNumbers({place.corner.x(), place.corner.y(), place.size.x(), place.size.y(), 1.0 * place.Grid().right, 1.0 * place.Grid().bottom}));
}

Oracle Seed(const Subject& s) {
  const LayerOutline outline = s.Layer().config.outline;
  return OnGrid(s, {{"mask", s.Output("mask")}},
                [outline](auto& in) { return ref::Seed<Interval>(in.at("mask"), outline); }, static_cast<int>(outline));
}

Oracle Flood(const Subject& s) {
  const std::vector<int> jumps = s.Place().Jumps();
  const int jump = s.label.round < std::ssize(jumps) ? jumps[s.label.round] : 1;
  const auto expect = [jump](const Inputs& in) { return ref::Flood(in.at("seeds"), jump); };
  return OnGrid(s, {{"seeds", s.Flooded(s.label.round)}}, expect, jump);
}

Oracle Distance(const Subject& s) {
  const ref::Placement place = s.Place();
  return OnGrid(
      s, {{"seeds", s.Flooded(place.Jumps().size())}, {"mask", s.Output("mask")}},
      [=](auto& in) { return ref::Distance<Interval>(in.at("seeds"), in.at("mask"), place.reach); }, place.reach);
}

// Jump flooding is not exact. This holds the distance that it leads to against the true one.
Oracle FloodAccuracy(const Subject& s, Oracle oracle) {
  oracle.pass = "flood";
  oracle.target = "exact";
  oracle.also_reads = {{"unflooded", s.Output("seed")}};
  oracle.expect = [place = s.Place()](auto& in) { return ref::FloodedDistance(in.at("unflooded"), in.at("mask"), place); };
  return oracle;
}

Oracle Smooth(const Subject& s) {
  const Axis axis = s.Direction();
  return OnGrid(s, {{"source", s.Output(axis == Axis::Horizontal ? "distance" : "smooth_h")}},
                [axis](auto& in) { return ref::Smooth<Interval>(in.at("source"), axis); });
}

Oracle Normal(const Subject& s) {
  return OnGrid(
      s, {{"smoothed", s.Output("smooth_v")}, {"distance", s.Output("distance")}},
      [](auto& in) { return ref::Normal<Interval>(in.at("smoothed"), in.at("distance")); });
}

Oracle Silhouette(const Subject& s) {
  const ref::Layer<Interval> layer = s.LayerFormulas();
  const int margin = layer.ShadowMargin();
  Hash parameters = Hash().Add(margin);
  if (const LayerConfig& config = s.Layer().config; config.shadow.kind == ShadowKind::LayerColor) {
    const auto& [from, to, angle] = config.tint;
    parameters.Add({from.r, from.g, from.b, from.a, to.r, to.g, to.b, to.a, angle});
  }
  const auto expect = [layer](const Inputs& in) -> Expectation {
    return [layer, &mask = in.at("mask")](int x, int y) { return layer.Silhouette(mask, x, y); };
  };
  return {{{"mask", s.Output("mask")}},
          parameters.Value(),
          expect,
          s.Grid().Grown(margin, margin).Moved(margin, margin)};
}

// A pass of a blur covers only what the renderer deems in reach. The rest is poison, which the
// check of the finished frame would show.
Oracle BlurPass(const Subject& s, const ImageId& source,
                const std::function<Expectation(const Texture& source)>& expect) {
  const auto [sigma, radius, border] = s.Blur();
  return {.inputs = {{"source", source}},
          .parameters = HashOfNumbers({sigma, radius.value_or(-1) * 1.0, static_cast<double>(border)}),
          .expect = [expect](const Inputs& in) { return expect(in.at("source")); },
          .output = sigma == 0 ? source : ImageId{}};  // so it may be left out
}

Oracle Blur(const Subject& s) {
  return BlurPass(s, s.pass == "blur_h" ? s.BlurSource() : s.Output("blur_h"),
                  [s](const Texture& source) {
                    return ref::Blur<Interval>(source, s.Blur().Weights(), s.Direction(), s.Blur().border);
                  });
}

Oracle FusedBlur(const Subject& s) {
  return BlurPass(s, s.BlurSource(), [s](const Texture& source) {
    return ref::BlurBothWays(source, s.Blur().Weights(), s.written.Bounds());
  });
}

Oracle Reduce(const Subject& s) {
  return BlurPass(s, s.pass == "reduce_h" ? s.BlurSource() : s.Output("reduce_h"),
                  [s](const Texture& source) {
                    return ref::Reduce(source, s.Cells(), s.Direction());
                  });
}

Oracle Halve(const Subject& s) { return BlurPass(s, s.BlurSource(), [s](const Texture& source) { return ref::Halve(source, s.Cells()); }); }

Oracle Coarse(const Subject& s) {
  const bool halved = s.path == Path::Compute && ref::CoarseFactor(s.Blur().sigma) == 2;
  const char* reduced = halved ? "reduce" : "reduce_v";
  return BlurPass(
      s, s.Output(s.pass == "coarse_h" ? reduced : "coarse_h"), [s](const Texture& source) {
        return ref::Blur<Interval>(source, ref::CoarseKernel(s.Blur().sigma), s.Direction());
      });
}

Oracle Expand(const Subject& s) {
  return BlurPass(s, s.Output("coarse_v"), [s](const Texture& source) {
    return ref::Expand(source, s.Cells());
  });
}

// An element's shadow, or its body as far as a debug view.
Expectation ViewOf(const Subject& s, const Inputs& in, DebugView view) {
  static const Texture kUnread;
  const auto image = [&](const char* name) { return in.contains(name) ? &in.at(name) : &kUnread; };
  if (s.Panel()) {
    const bool blank_far_off = view == DebugView::Shadow || view >= DebugView::Refraction;
    const Region near_by = blank_far_off ? ref::ShadedRegion(s.images.scene, s.label.element) : s.images.Bounds();
    return [view, near_by, panel = s.PanelFormulas(), blurred = image("blurred")](int x, int y) {
      if (!near_by.Contains(x, y)) return Pixel(0, 0, 0, 0);
      const ref::Vec2<Interval> p = ref::PixelCentre<Interval>(x, y);
      return view == DebugView::Shadow ? panel.Shadow(p) : panel.Body(*blurred, p, view);
    };
  }
  return
      [view, layer = s.LayerFormulas(), mask = image("mask"),
       field = image("field"), frosted = image("frosted"), shadow = image("shadow"), below = image("below")](int x, int y) {
        return view == DebugView::Shadow ? layer.Shadow(*shadow, *below, x, y)
                                         : layer.Shade(*mask, *field, *frosted, x, y, view).color;
      };
}

using GlassExpectation = std::function<ref::Glass<Interval>(int x, int y)>;

// An element's body: as earlier passes drew it, or else by its formulas.
GlassExpectation GlassOf(const Subject& s, const Inputs& in) {
  if (in.contains("glass")) {
    return [&glass = in.at("glass"), &transparency = in.at("transparency")](int x, int y) {
      const Pixel color = ref::Load<Interval>(glass, x, y);
      return ref::Glass<Interval>{
          color, ref::IsZero(color[3]) ? 0 : ref::Load<Interval>(transparency, x, y)[3]};
    };
  }
  if (s.Panel()) {
    return [panel = s.PanelFormulas(), &blurred = in.at("blurred")](int x, int y) {
      return panel.Shade(blurred, ref::PixelCentre<Interval>(x, y));
    };
  }
  return [layer = s.LayerFormulas(),
          &mask = in.at("mask"), &field = in.at("field"), &frosted = in.at("frosted")](
             int x, int y) { return layer.Shade(mask, field, frosted, x, y); };
}

// A member of a group is measured with the group's material.
Oracle Vote(const Subject& s) {
  const Subject first = s.With({.element = ref::FirstMemberOf(s.images.scene, s.label.element)});
  const Region area =
      ref::Clipped(s.Panel()->rect, ref::Clipped(first.Panel()->config.clip, s.images.Bounds()));
  const auto expect = [first, area](const Inputs& in) -> Expectation {
    return [panel = first.PanelFormulas(), area, &blurred = in.at("blurred")](int x, int y) {
      return panel.Vote(blurred, area, x, y);
    };
  };
  return {{{"blurred", first.Blurred()}},
          HashOf(s.images.elements.at(first.label.element), s.images.elements.at(s.label.element)),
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
    oracle.inputs = {{"blurred", s.Blurred()}};
  }
  return oracle;
}

Region DrawnBy(const Subject& s) {
  return s.Panel() ? ref::DrawnRegion(s.images.scene, s.label.element) : ref::Layer<double>(s.Layer(), 0).DrawnRegion(s.images.Bounds());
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
    const double opacity = std::visit([](auto& any) { return any.config.opacity; }, one.Element());
    if (in.contains("glass")) {
      parts.push_back({Unchanged(in.at("shadow")), GlassOf(one, in),
                       ref::Clipped(one.Panel()->config.clip, frame), opacity});
    } else {
      parts.push_back({ViewOf(one, in, DebugView::Shadow), GlassOf(one, in),
DrawnBy(one),                       opacity});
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
      oracle.inputs.push_back({"blurred", s.With({.element = i}).Blurred()});
  }
  return oracle;
}

enum class Scope {
  Frame,
  Element,
  Kept
};  // Kept: of an element, and a later oracle reads it again

struct Row {
  std::string_view pass;
  Oracle (*make)(const Subject& subject);
  Quantity quantity = Quantity::Color;
  Scope scope = Scope::Element;
  Oracle (*further_check)(const Subject& subject, Oracle own) = nullptr;
};

template <DebugView kView>
constexpr Row ViewRow(Quantity quantity = Quantity::Color) {
  return {NameOf(kView), View<kView>, quantity};
}

constexpr Row kTable[] = {
    {"background", Background, Quantity::Color, Scope::Frame},
    {"copy", Copy, Quantity::Color, Scope::Frame},
    {"unpack", Unpack, Quantity::Color, Scope::Frame},
    {"mask", Mask, Quantity::Color, Scope::Kept},
    {"seed", Seed, Quantity::Position, Scope::Kept},
    {"flood", Flood, Quantity::Position},
    {"distance", Distance, Quantity::Distance, Scope::Element, FloodAccuracy},
    {"smooth_h", Smooth, Quantity::Distance},
    {"smooth_v", Smooth, Quantity::Distance},
    {"normal", Normal, Quantity::Vector, Scope::Kept},
    {"silhouette", Silhouette},
    {"blur", FusedBlur},
    {"blur_h", Blur},
    {"blur_v", Blur},
    {"reduce", Halve},
    {"reduce_h", Reduce},
    {"reduce_v", Reduce},
    {"coarse_h", Coarse},
    {"coarse_v", Coarse},
    {"expand", Expand},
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
    {"pack", Pack, Quantity::Color, Scope::Frame},
};

const Row& RowOf(std::string_view pass) {
  const Row* row = std::ranges::find(kTable, pass, &Row::pass);
  if (row == std::end(kTable))
    throw std::logic_error("no oracle for the pass " + std::string(pass));
  return *row;
}

Oracle OwnOracle(const PassClaim& claim) {
  const Row& row = RowOf(claim.pass);
  Oracle oracle = row.make({claim});
  oracle.pass = row.pass;
  oracle.quantity = row.quantity;
  oracle.element = row.scope == Scope::Frame ? -1 : claim.label.element;
  oracle.keep_output |= row.scope == Scope::Kept;
  if (oracle.output.name.empty()) {
    Hash hash = Hash().Add(row.pass).Add(oracle.parameters);
    for (const NamedImage& input : oracle.inputs) hash.Add(input.id.hash);
    oracle.output = {hash.Value(), fmt::format("{} of element {}", row.pass, oracle.element)};
  }
  return oracle;
}

}  // namespace

std::vector<Oracle> OraclesFor(const PassClaim& claim) {
  std::vector oracles{OwnOracle(claim)};
  if (const auto further = RowOf(claim.pass).further_check)
    oracles.push_back(further({claim}, oracles[0]));
  return oracles;
}

ImageId OutputOf(const PassClaim& claim) { return OwnOracle(claim).output; }

Region NearGlass(const Scene& scene, int first, int count) {
  Region glass;
  const auto add = [&](const Rect& rect) { glass = glass | ref::Around(rect, 2, scene.Bounds()); };
  for (int i = first; i < first + count; ++i) {
    add(RectOf(scene.elements[i]));
    if (GroupOf(scene.elements[i]) == 0) continue;
    for (const PanelElement& member : ref::MembersOf(scene, i)) add(member.rect);
  }
  return glass;
}

std::vector<std::string_view> PassNames() {
  std::vector<std::string_view> names;
  for (const Row& row : kTable) names.push_back(row.pass);
  return names;
}

Quantity QuantityOf(std::string_view pass) { return RowOf(pass).quantity; }

std::string NameOf(Path path) {
  constexpr const char* kNames[] = {"auto", "direct", "pixel", "compute"};
  return kNames[static_cast<int>(path)];
}

}  // namespace glassproof
