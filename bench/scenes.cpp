#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <regex>
#include <span>
#include <string>

#include "bench/benchmarks.h"
#include "io/text.h"
#include "reference/types/limits.h"
#include "reference/types/presets.h"

namespace glassproof {
namespace {

// Hard edges, ramps and noise, so that no texture compression or early exit has an easy time.
Scene OverBackdrop(int width, int height) {
  auto image = std::make_shared<Image8>(width, height);
  std::uint32_t noise = 1;
  image->Bounds().ForEach([&](int x, int y) {
    noise = noise * 1664525 + 1013904223;
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    (*image)(x, y) = {byte((x / 24 + y / 24) % 2 * 190 + static_cast<int>(noise >> 26)),
                      byte(x * 255 / width), byte(y + static_cast<int>(noise >> 28)), 255};
  });
  return {.width = width, .height = height, .background_image = image};
}

// Panels of one size at 1080p, each in the middle of a cell of a grid.
Scene Panels(const Resolution& resolution, int columns, int rows, float width, float height,
             const GlassConfig& config = {}) {
  Scene scene = OverBackdrop(resolution.width, resolution.height);
  const auto frame_width = static_cast<float>(scene.width),
             frame_height = static_cast<float>(scene.height);
  width *= frame_width / 1920;
  height *= frame_height / 1080;
  for (int i = 0; i < columns * rows; ++i) {
    const auto [row, column] = std::div(i, columns);
    const float x = (static_cast<float>(column) + 0.5f) * frame_width / static_cast<float>(columns);
    const float y = (static_cast<float>(row) + 0.5f) * frame_height / static_cast<float>(rows);
    scene.elements.emplace_back(
        PanelElement{{x - width / 2, y - height / 2, width, height}, config});
  }
  return scene;
}

Scene SmallPanel(const Resolution& resolution) { return Panels(resolution, 1, 1, 220, 220); }

template <int kSigma>
Scene FullKernel(const Resolution& resolution) {
  return Panels(resolution, 1, 1, 220, 220, {.blur = kSigma, .blur_kernel = BlurKernel::Full});
}

// A layer over the whole frame, from a signed distance on a canvas of -512 to 512.
LayerElement ShapedLayer(const Scene& scene, Rgba8 color,
                         const std::function<float(float, float)>& distance) {
  const auto width = static_cast<float>(scene.width), height = static_cast<float>(scene.height);
  const float unit = std::min(width, height) / 1024;
  auto image = std::make_shared<Image8>(scene.width, scene.height, color);
  image->Bounds().ForEach([&](int x, int y) {
    const float away = unit * distance((static_cast<float>(x) + 0.5f - width / 2) / unit,
                                       (static_cast<float>(y) + 0.5f - height / 2) / unit);
    (*image)(x, y)[3] =
        static_cast<std::uint8_t>(std::lround(255 * std::clamp(0.5f - away, 0.0f, 1.0f)));
  });
  return {{0, 0, width, height}, {}, image};
}

float RoundedBox(float x, float y, float half_width, float half_height, float radius) {
  const float qx = std::abs(x) - half_width + radius, qy = std::abs(y) - half_height + radius;
  return std::hypot(std::max(qx, 0.0f), std::max(qy, 0.0f)) + std::min(std::max(qx, qy), 0.0f) -
         radius;
}

// A plate, a ring, a bar and a disc, each on a mask of the whole canvas: 1024 x 1024 at 1080p.
Scene Icon(const Resolution& resolution) {
  const int side = std::max(resolution.height * 1024 / 1080, 1);
  Scene scene = OverBackdrop(side, side);
  scene.elements = {
      ShapedLayer(scene, {40, 110, 240},
                  [](float x, float y) { return RoundedBox(x, y, 412, 412, 185); }),
      ShapedLayer(scene, {255, 255, 255},
                  [](float x, float y) { return std::abs(std::hypot(x, y) - 260) - 55; }),
      ShapedLayer(scene, {255, 190, 40},
                  [](float x, float y) { return RoundedBox(x, y - 60, 340, 70, 70); }),
      ShapedLayer(scene, {250, 70, 110},
                  [](float x, float y) { return std::hypot(x - 110, y + 110) - 170; })};
  return scene;
}

Scene WholeFrameLayer(const Resolution& resolution) {
  Scene scene = OverBackdrop(resolution.width, resolution.height);
  scene.elements = {ShapedLayer(scene, {40, 110, 240},
                                [](float x, float y) { return RoundedBox(x, y, 900, 500, 185); })};
  return scene;
}

// A ring in the place of the small panel.
Scene SmallLayer(const Resolution& resolution) {
  Scene scene = SmallPanel(resolution);
  LayerElement ring =
      ShapedLayer({.width = 256, .height = 256}, {40, 110, 240},
                  [](float x, float y) { return std::abs(std::hypot(x, y) - 380) - 110; });
  ring.rect = RectOf(scene.elements[0]);
  scene.elements = {ring};
  return scene;
}

// The small panel, with one thing changed.
template <void (*kChange)(Scene& scene, GlassConfig& config)>
Scene SmallPanelWith(const Resolution& resolution) {
  Scene scene = SmallPanel(resolution);
  kChange(scene, std::get<PanelElement>(scene.elements[0]).config);
  return scene;
}
void Regular(Scene&, GlassConfig& config) { config = PresetConfig(GlassPreset::Regular, 220, 220); }
void Clear(Scene&, GlassConfig& config) { config = PresetConfig(GlassPreset::Clear, 220, 220); }
void Continuous(Scene&, GlassConfig& config) { config.corners = CornerStyle::Continuous; }
void Legible(Scene&, GlassConfig& config) { config.legible_for = {1, 1, 1}; }
void Probed(Scene&, GlassConfig& config) { config.text_probe = 1; }
void Opaque(Scene&, GlassConfig& config) { config.opaque = true; }
void Magnifying(Scene&, GlassConfig& config) { config.magnification = 1.5f; }
void HalfPresent(Scene&, GlassConfig& config) { config.presence = 0.5f; }
void Inside(Scene&, GlassConfig& config) { config.blur_inside = true; }
void Grown(Scene&, GlassConfig& config) { config.blur = 36; }
void Ramped(Scene& scene, GlassConfig& config) {
  const Rect& rect = RectOf(scene.elements[0]);
  config.blur_ramp = {{0, rect.y}, {0, rect.y + rect.height}};
}
void HalfClipped(Scene& scene, GlassConfig& config) {
  config.clip = Rect{0, 0, static_cast<float>(scene.width), static_cast<float>(scene.height) / 2};
}
template <TargetFormat kFormat>
void InFormat(Scene& scene, GlassConfig&) {
  scene.target = HostTarget{kFormat};
}

// Drops of 64 x 64 in a row in the middle, each joined to the next, or spread over the frame.
template <int kCount, bool kSpread = false>
Scene Drops(const Resolution& resolution) {
  Scene scene = Panels(resolution, kCount, 1, 64, 64, {.group = 1, .merge = 24});
  for (int i = 0; i < kCount; ++i) {
    Rect& rect = RectOf(scene.elements[i]);
    if (kSpread) {
      rect.y *= 2 * static_cast<float>(i % 2);
    } else {
      rect.x = static_cast<float>(scene.width) / 2 +
               (static_cast<float>(i) - 0.5f * kCount) * rect.width * 1.1f;
    }
  }
  return scene;
}

Scene MixedDrops(const Resolution& resolution) {
  Scene scene = Drops<2>(resolution);
  GlassConfig& second = std::get<PanelElement>(scene.elements[1]).config;
  second.blur = 6;
  second.tint = {0, 0.5f, 1, 0.5f};
  return scene;
}

Scene Button(const Resolution& resolution) { return Panels(resolution, 1, 1, 44, 44); }

Scene ButtonsInOppositeCorners(const Resolution& resolution) {
  Scene scene = Panels(resolution, 16, 9, 44, 44);
  scene.elements = {scene.elements.front(), scene.elements.back()};
  return scene;
}

Scene Stacked(const Resolution& resolution) {
  Scene scene = Panels(resolution, 1, 1, 400, 300, {.stacked = true});
  scene.elements.resize(5, SceneElement(scene.elements[0]));
  for (float step = -2; SceneElement & element : scene.elements) {
    Rect& rect = RectOf(element);
    rect.x += step * rect.width / 5;
    rect.y += step++ * rect.height / 5;
  }
  return scene;
}

Scene DispersingIcon(const Resolution& resolution) {
  Scene scene = Icon(resolution);
  for (SceneElement& element : scene.elements) {
    std::get<LayerElement>(element).config = {.saturation = 1.5f, .dispersion = 0.5f};
  }
  return scene;
}

// With the material that `import` gives to an Icon Composer bundle's layers.
Scene GlintingIcon(const Resolution& resolution) {
  Scene scene = Icon(resolution);
  const float point = static_cast<float>(scene.width) / 1024;
  for (SceneElement& element : scene.elements) {
    std::get<LayerElement>(element).config = {
        .blur = 0,
        .refraction_amount = 0,
        .refraction_height = 0,
        .highlight = 0,
        .shadow = {.offset = {16 * point, 16 * point}, .softness = 22 * point, .subtract = true},
        .band = {27 * point, 0.33f},
        .glint = {0.35f, 6.3f * point, 16.7f * point}};
  }
  return scene;
}

Scene WholeFrameInScRgb(const Resolution& resolution) {
  Scene scene = Panels(resolution, 1, 1, 1920, 1080, {.text_probe = 1});
  scene.target = HostTarget{TargetFormat::ScRgb};
  return scene;
}

Scene WholeFrameWithRamp(const Resolution& resolution) {
  const Point bottom{0, static_cast<float>(resolution.height)};
  return Panels(resolution, 1, 1, 1920, 1080, {.blur_ramp = {{}, bottom}, .blur_inside = true});
}

Scene WholeFrameWithWideBlur(const Resolution& resolution) {
  Scene scene = Panels(resolution, 1, 1, 1920, 1080, {.blur_kernel = BlurKernel::Full});
  std::get<PanelElement>(scene.elements[0]).config.blur = 24;
  return scene;
}

constexpr Workload kFrames[] = {
    {"copy", Change::Backdrop, [](const Resolution& r) { return OverBackdrop(r.width, r.height); }},
    {"small-panel", Change::Backdrop, SmallPanel},
    {"large-panel", Change::Backdrop,
     [](const Resolution& r) { return Panels(r, 1, 1, 1200, 700); }},
    {"eight-panels", Change::Backdrop,
     [](const Resolution& r) { return Panels(r, 4, 2, 300, 200); }},
    {"static-backdrop", Change::Position, SmallPanel},
    {"many-panels", Change::Backdrop,
     [](const Resolution& r) { return Panels(r, 16, 16, 64, 40); }},
    {"full-blur-12", Change::Backdrop, FullKernel<12>},
    {"full-blur-100", Change::Backdrop, FullKernel<100>},
    {"whole-frame-blur-12", Change::Backdrop,
     [](const Resolution& r) {
       return Panels(r, 1, 1, 1920, 1080, {.blur_kernel = BlurKernel::Full});
     }},
    {"icon-cold", Change::Everything, Icon},
    {"icon-relight", Change::Light, Icon},
    {"in-place", Change::InPlace, SmallPanel},
    {"in-place-no-uav", Change::InPlaceNoUav, SmallPanel},
    {"in-place-target-only", Change::InPlaceTargetOnly, SmallPanel},
    {"button", Change::InPlace, Button},
    {"far-apart", Change::InPlace, ButtonsInOppositeCorners},
    {"stacked", Change::InPlace, Stacked},
    {"icon-dispersion", Change::Light, DispersingIcon},
    {"icon-glint", Change::Light, GlintingIcon},
    {"preset-regular", Change::Backdrop, SmallPanelWith<Regular>},
    {"preset-clear", Change::Backdrop, SmallPanelWith<Clear>},
    {"continuous", Change::Backdrop, SmallPanelWith<Continuous>},
    {"legible", Change::Backdrop, SmallPanelWith<Legible>},
    {"text-probe", Change::Backdrop, SmallPanelWith<Probed>},
    {"opaque", Change::Backdrop, SmallPanelWith<Opaque>},
    {"clipped", Change::Backdrop, SmallPanelWith<HalfClipped>},
    {"magnified", Change::Backdrop, SmallPanelWith<Magnifying>},
    {"half-present", Change::Backdrop, SmallPanelWith<HalfPresent>},
    {"blur-inside", Change::Backdrop, SmallPanelWith<Inside>},
    {"blur-ramp", Change::Backdrop, SmallPanelWith<Ramped>},
    {"blur-36", Change::Backdrop, SmallPanelWith<Grown>},
    {"srgb", Change::Backdrop, SmallPanelWith<InFormat<TargetFormat::Srgb>>},
    {"rgb10a2", Change::Backdrop, SmallPanelWith<InFormat<TargetFormat::Rgb10A2>>},
    {"scrgb", Change::Backdrop, SmallPanelWith<InFormat<TargetFormat::ScRgb>>},
    {"group-2", Change::Backdrop, Drops<2>},
    {"group-2-mixed", Change::Backdrop, MixedDrops},
    {"group-16", Change::Backdrop, Drops<16>},
    {"group-far-apart", Change::Backdrop, Drops<2, true>},
};

constexpr Workload kPasses[] = {
    {"panel", Change::Everything, [](const Resolution& r) { return Panels(r, 1, 1, 1920, 1080); }},
    {"copy", Change::Everything, kFrames[0].make},
    {"layer", Change::Everything, WholeFrameLayer},
    {"scrgb", Change::Everything, WholeFrameInScRgb},
    {"wide-blur", Change::Everything, WholeFrameWithWideBlur},
    {"ramp", Change::Everything, WholeFrameWithRamp},
};

constexpr Workload kStartups[] = {
    {"panel", Change::Everything, SmallPanel},
    {"layer", Change::Everything, SmallLayer},
};

}  // namespace

Resolution ParseResolution(const std::string& text) {
  const std::string name = Lowercase(text);
  for (const Resolution& known : {Resolution{"720p", 1280, 720}, Resolution{"1080p", 1920, 1080},
                                  Resolution{"1440p", 2560, 1440}, Resolution{"4k", 3840, 2160}}) {
    if (known.name == name) return known;
  }
  if (std::smatch size;
      std::regex_match(name, size, std::regex(R"(([1-9]\d{0,4})x([1-9]\d{0,4}))"))) {
    const int width = std::stoi(size[1]), height = std::stoi(size[2]);
    if (std::max(width, height) <= kMaxLayerSide) return {name, width, height};
  }
  throw InputError("--resolutions: {} is not 720p, 1080p, 1440p, 4k or WxH up to {} a side",
                   Quoted(text), kMaxLayerSide);
}

std::span<const Workload> FrameWorkloads() { return kFrames; }
std::span<const Workload> PassWorkloads() { return kPasses; }
std::span<const Workload> StartupWorkloads() { return kStartups; }

}  // namespace glassproof
