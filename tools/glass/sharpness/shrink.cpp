#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>
#include <string_view>
#include <utility>
#include <variant>

#include "glass/test_scenes.h"
#include "reference/types/parameters.h"

namespace glassproof {

Scene Shrink(Scene scene, const std::function<bool(const Scene&)>& fails) {
  // Keeps a change if it is one, and the scene still fails.
  const auto attempt = [&](const auto& change) {
    Scene simpler = scene;
    change(simpler);
    const bool keep = simpler != scene && fails(simpler);
    if (keep) scene = std::move(simpler);
    return keep;
  };
  const auto reset = [](SceneElement& element, std::string_view name) {
    const auto visit = [&](const detail::Parameter& parameter, auto& value, const auto& usual) {
      if (parameter.name == name) value = usual;
    };
    std::visit([&](auto& one) { detail::ForEachParameter(one.config, visit); }, element);
  };

  for (Scene before; before != scene;) {
    before = scene;
    for (auto i = std::ssize(scene.elements); i-- > 0;) {
      attempt([&](Scene& s) { s.elements.erase(s.elements.begin() + i); });
    }
    attempt([](Scene& s) { s.background_image = nullptr; });
    attempt([](Scene& s) { s.background = Scene{}.background; });
    if (scene.background.a == 1) attempt([](Scene& s) { s.target.reset(); });
    attempt([](Scene& s) { s.light_angle = Scene{}.light_angle; });
    for (int Scene::*side : {&Scene::width, &Scene::height}) {
      while (attempt([&](Scene& s) { s.*side = (s.*side + 1) / 2; })) continue;
      while (attempt([&](Scene& s) { s.*side = std::max(s.*side - 1, 1); })) continue;
    }
    for (std::size_t i = 0; i < scene.elements.size(); ++i) {
      const auto reset_each = [&](auto element) {
        for (const detail::Parameter& parameter : detail::Parameters(element.config)) {
          attempt([&](Scene& s) { reset(s.elements[i], parameter.name); });
        }
      };
      std::visit(reset_each, scene.elements[i]);
      for (float Rect::*edge : {&Rect::x, &Rect::y, &Rect::width, &Rect::height}) {
        attempt([&](Scene& s) {
          RectOf(s.elements[i]).*edge = std::round(RectOf(s.elements[i]).*edge);
        });
      }
    }
  }
  return scene;
}

}  // namespace glassproof
