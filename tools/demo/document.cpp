#include "demo/document.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <variant>

#include "glass/scene_file.h"
#include "gpu/sanitize.h"
#include "io/image_file.h"
#include "reference/types/limits.h"
#include "reference/types/presets.h"

namespace glassproof::demo {
namespace {

// Multiplies every length, exactly as Renderer::Scale does.
void ScaleElements(Scene& scene, float scale) {
  for (SceneElement& element : scene.elements) {
    const bool is_layer = std::holds_alternative<LayerElement>(element);
    std::visit(
        [&](auto& glass) {
          glass.rect = detail::Sanitized(glass.rect, scale, is_layer ? kMaxLayerSide : kMaxLength);
          glass.config = detail::Sanitized(glass.config, scale);
        },
        element);
  }
}

void FitTo(const Rect& area, Scene& scene) {
  const auto width = static_cast<float>(scene.width), height = static_cast<float>(scene.height);
  const float scale = std::min({1.0f, area.width / width, area.height / height});
  ScaleElements(scene, scale);
  const float x = std::round(area.x + (area.width - width * scale) / 2);
  const float y = std::round(area.y + (area.height - height * scale) / 2);
  for (SceneElement& element : scene.elements) {
    RectOf(element).x += x;
    RectOf(element).y += y;
    if (auto& clip = std::visit(
            [](auto& one) -> auto& { return one.config.clip; }, element)) {
      clip->x += x;
      clip->y += y;
    }
    if (auto* panel = std::get_if<PanelElement>(&element)) {
      GlassConfig& config = panel->config;
      for (Point* place :
           {&config.spotlight.position, &config.blur_ramp.from, &config.blur_ramp.to})
        *place = {place->x + x, place->y + y};
    }
  }
}

}  // namespace

Scene StartingScene(const Rect& area) {
  Scene scene;
  scene.background_image = std::make_shared<const Image8>(PaintBackdrop());
  const float x = std::round(area.x + area.width / 2), y = std::round(area.y + area.height / 2);
  scene.elements.emplace_back(
      PanelElement{{x - 230, y - 70, 420, 300}, PresetConfig(GlassPreset::Regular, 420, 300)});
  GlassConfig drop = PresetConfig(GlassPreset::Clear, 96, 96);
  drop.radius = 48;
  drop.group = 1;
  drop.merge = 30;
  for (const float left : {x - 130, x - 22})
    scene.elements.emplace_back(PanelElement{{left, y - 230, 96, 96}, drop});
  return scene;
}

void Open(Document& document, const fs::path& file, const Rect& area) {
  std::error_code ignored;
  if (fs::is_directory(file, ignored) && fs::is_regular_file(file / "scene.json", ignored)) {
    Open(document, file / "scene.json", area);
  } else if (_wcsicmp(file.extension().c_str(), L".json") == 0) {
    document.scene = ReadScene(file);
    document.scene.target.reset();  // the window has its own
    document.scene.background.a = 1;
    FitTo(area, document.scene);
    document.selected = std::max(0, static_cast<int>(document.scene.elements.size()) - 1);
    document.spotlight_follows_pointer = false;
  } else {
    document.scene.background_image = std::make_shared<const Image8>(ReadImage(file, DecodeAsSrgb));
  }
}

Scene OnScreen(Scene scene, int width, int height, float scale) {
  scene.width = width;
  scene.height = height;
  ScaleElements(scene, scale);
  return scene;
}

fs::path SaveInNewFolder(const Scene& on_screen) {
  std::error_code ignored;
  for (int number = 1;; ++number) {
    const fs::path folder = fs::path("glassproof-out") / ("demo-" + std::to_string(number));
    if (fs::exists(folder, ignored)) continue;
    WriteScene(folder / "scene.json", on_screen);
    return folder / "scene.json";
  }
}

}  // namespace glassproof::demo
