// What the oracles of the passes are made from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <variant>
#include <vector>
#include "glass/oracles.h"
#include "io/hash.h"
#include "reference/glass/coarse_blur.h"
#include "reference/glass/formats.h"
#include "reference/glass/layer.h"
#include "reference/glass/panel.h"
#include "reference/glass/render.h"

namespace glassproof::oracles {

namespace ref = reference;
using ref::Axis;
using Pixel = ref::Vec4<Interval>;

// A claim, with what the scene says about it.
struct Subject : PassClaim {
  const SceneElement& Element() const { return images.scene.elements.at(label.element); }
  const LayerElement& Layer() const { return std::get<LayerElement>(Element()); }
  const PanelElement* Panel() const { return std::get_if<PanelElement>(&Element()); }
  PanelElement AsDrawn() const { return ref::PanelAsDrawn(images.scene, label.element); }
  std::vector<PanelElement> Members() const { return ref::MembersOf(images.scene, label.element); }
  ref::Panel<Interval> PanelFormulas() const { return {Members(), images.scene.light_angle}; }
  ref::Placement Place() const {
    return path == Path::Direct ? ref::Placement(Layer().rect)
                                : ref::Placement(Layer(), images.pictures.Painted(Layer().image));
  }
  ref::Layer<Interval> LayerFormulas() const {
    return {Layer(), images.scene.light_angle, Place()};
  }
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
    return Panel() ? ref::BlurOf(AsDrawn(), images.Bounds()) : ref::BlurOf(Layer().config);
  }
  ref::CoarseGrid Cells() const { return ref::CoarseGrid(Blur()); }
  ImageId Behind() const {
    if (label.of_shadow) return Output("silhouette");
    if (Panel() && !AsDrawn().config.stacked) return images.Background();
    return images.frames.at(ref::FirstMemberOf(images.scene, label.element));
  }
  ImageId BlurSource() const { return Blur().inside ? Output("inside") : Behind(); }
  ImageId Blurred() const {
    const ref::BlurSpec blur = Blur();
    if (blur.Ramps()) return Output(blur.FirstAxis() == Axis::Horizontal ? "ramp_v" : "ramp_h");
    if (path != Path::Direct && ref::CoarseFactor(blur) > 1) return Output("expand");
    return Output(path == Path::Compute ? "blur" : "blur_v");
  }
  ImageId Flooded(std::size_t rounds) const {
    if (rounds == 0) return Output("seed");
    return With({.element = label.element, .round = static_cast<int>(rounds) - 1}).Output("flood");
  }
};

inline std::uint64_t HashOfNumbers(std::initializer_list<double> numbers) {
  return HashOf(numbers);
}

inline Expectation Unchanged(const Texture& texture) {
  return [&texture](int x, int y) { return ref::Load<Interval>(texture, x, y); };
}

enum class Scope {
  Frame,
  Element,
  Kept,  // of an element, and a later oracle reads it again
};

struct Row {
  std::string_view pass;
  Oracle (*make)(const Subject& subject);
  Quantity quantity = Quantity::Color;
  Scope scope = Scope::Element;
  Oracle (*further_check)(const Subject& subject, Oracle own) = nullptr;
};

std::vector<Row> FieldRows();
std::vector<Row> BlurRows();
std::vector<Row> ElementRows();

}  // namespace glassproof::oracles
