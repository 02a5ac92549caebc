#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include "glass/test_scenes.h"
#include "reference/types/parameters.h"

namespace glassproof {
namespace {

using detail::Parameter;
using detail::Range;

void Nudge(float& number, const Range& range) {
  number += number + 0.25f > range.high ? -0.25f : 0.25f;
}

// Changes the `index`-th value of a config, and names its parameter. Empty if there is none.
std::string_view NudgeValue(auto& config, int index, int fresh_name) {
  std::string_view name;
  detail::ForEachParameter(config, [&]<class T>(const Parameter& parameter, T& value, const T&) {
    const auto chosen = [&] {
      if (index == 0) name = parameter.name;
      return index-- == 0;
    };
    const auto nudge = [&](auto& numbers, const Range& range) {
      for (float* number : detail::NumbersOf(numbers)) {
        if (chosen()) Nudge(*number, range);
        *number = std::min(*number, range.high);  // another value may have narrowed the range
      }
    };
    if constexpr (std::is_enum_v<T>) {
      const std::size_t count = detail::ValueNames(value).size();
      for (std::size_t step = 1; step < count; ++step) {
        if (chosen()) value = static_cast<T>((static_cast<std::size_t>(value) + step) % count);
      }
    } else if constexpr (std::is_same_v<T, bool>) {
      value = value != chosen();
    } else if constexpr (std::is_same_v<T, int>) {
      if (chosen()) value = value == 0 ? fresh_name : 0;
    } else if constexpr (std::is_same_v<T, std::optional<Rect>>) {
      if (chosen()) value = value ? T{} : Rect{1, 1, 9, 9};
    } else if constexpr (std::is_same_v<T, Gradient>) {
      nudge(value.from, detail::kUnit);
      nudge(value.to, detail::kUnit);
      nudge(value.angle, parameter.range);
    } else {
      nudge(value, parameter.range);
    }
  });
  return name;
}

}  // namespace

Scene Animated(Scene scene) {
  scene.light_angle += 40;
  for (SceneElement& element : scene.elements) {
    RectOf(element).x += 3;
    RectOf(element).y -= 2;
  }
  return scene;
}

void ForEachEdit(const Scene& scene,
                 const std::function<void(const std::string& what, const Scene& edited)>& visit) {
  const auto edit = [&](const std::string& what, const auto& change) {
    Scene edited = scene;
    change(edited);
    visit(what, edited);
  };
  const auto other = std::make_shared<const Image8>(2, 2, Rgba8{10, 20, 30, 255});
  edit("the background's colour", [](Scene& s) { Nudge(s.background.g, detail::kUnit); });
  edit("the background's picture", [&](Scene& s) { s.background_image = other; });
  edit("the frame's size", [](Scene& s) { s.width += s.width > 1 ? -1 : 1; });
  if (scene.target && scene.target->format == TargetFormat::ScRgb) {
    edit("the target's white level",
         [](Scene& s) { Nudge(s.target->white_level, detail::kWhiteLevel); });
  }
  edit("light_angle", [](Scene& s) { s.light_angle += 40; });
  edit("the layers' pictures", [&](Scene& s) {
    for (SceneElement& element : s.elements) {
      if (auto* layer = std::get_if<LayerElement>(&element)) layer->image = other;
    }
  });
  for (float Rect::*number : {&Rect::x, &Rect::y, &Rect::width, &Rect::height}) {
    edit("rect", [&](Scene& s) {
      for (SceneElement& element : s.elements) Nudge(RectOf(element).*number, {0, kMaxLayerSide});
    });
  }

  const auto edit_parameters = [&]<class Element>(const Element*) {
    for (int index = 0;; ++index) {
      Scene edited = scene;
      std::string_view name;
      for (int count = 0; SceneElement & element : edited.elements) {
        const int fresh_name = -1 - count++ / kMaxGroupMembers;
        if (auto* one = std::get_if<Element>(&element))
          name = NudgeValue(one->config, index, fresh_name);
      }
      if (name.empty()) return;
      visit(std::string(name), edited);
    }
  };
  edit_parameters(static_cast<PanelElement*>(nullptr));
  edit_parameters(static_cast<LayerElement*>(nullptr));
}

}  // namespace glassproof
