#include "import/icon_glass.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

constexpr LayerConfig kFlat{.blur = 0,
                            .refraction_amount = 0,
                            .refraction_height = 0,
                            .translucency = 0,
                            .highlight = 0,
                            .shadow = {ShadowKind::None}};
constexpr float kHighlight = 0.2f, kHighlightWidth = 16;

float PixelsPerPoint(int size) { return static_cast<float>(size) / kIconCanvas; }

std::uint8_t Level(double value) {
  return static_cast<std::uint8_t>(std::lround(std::clamp(value, 0.0, 255.0)));
}

// The painted part of an image, where it lies.
LayerElement ElementOf(const Image8& image, const LayerConfig& config) {
  const Region painted = PaintedRegion(image);
  auto cropped = std::make_shared<const Image8>(
      Image8::Of(Region::OfSize(painted.Width(), painted.Height()),
                 [&](int x, int y) { return image(painted.left + x, painted.top + y); }));
  return {{static_cast<float>(painted.left), static_cast<float>(painted.top),
           static_cast<float>(painted.Width()), static_cast<float>(painted.Height())},
          config,
          std::move(cropped)};
}

void Add(std::vector<LayerElement>& elements, const Image8& image, const LayerConfig& config) {
  if (!PaintedRegion(image).Empty()) elements.push_back(ElementOf(image, config));
}

// Glass that shows nothing but the light on its rim.
LayerConfig RimLight(float highlight, float width) {
  LayerConfig config = kFlat;
  config.translucency = 1;
  config.highlight = highlight;
  config.highlight_width = width;
  config.outline = LayerOutline::HardEdges;
  return config;
}

// The ramp runs down the part of the `body` that is on the canvas.
LayerConfig Material(const IconLayer& layer, const Image8& body, int size) {
  const float point = PixelsPerPoint(size);
  const Region painted = PaintedRegion(body), shown = painted & Region::OfSize(size, size);
  const auto top = static_cast<float>(shown.top - painted.top),
             height = static_cast<float>(shown.Height());
  return {.blur = 16 * layer.frost * point,
          .refraction_amount = 22 * point,
          .refraction_height = 28 * point,
          .translucency = 0.82f * layer.translucency,
          .highlight = layer.specular ? kHighlight : 0,
          .shadow = {layer.shadow,
                     {16 * point, 16 * point},
                     18 * point,
                     0.55f * layer.shadow_opacity,
                     true},
          .blur_kernel = BlurKernel::Mirrored,
          .highlight_width = kHighlightWidth * point,
          .blend = layer.blend,
          .outline = LayerOutline::HardEdges,
          .translucency_ramp = {top - 0.03f * height, top + 1.1f * height}};
}

void AddAlone(std::vector<LayerElement>& elements, const DrawnLayer& layer, int size) {
  LayerConfig config = layer.settings.glass ? Material(layer.settings, layer.image, size) : kFlat;
  config.opacity = layer.settings.opacity;
  config.blend = layer.settings.blend;
  Add(elements, layer.image, config);
}

Image8 Flattened(std::span<const DrawnLayer> layers) {
  Region all;
  for (const DrawnLayer& layer : layers) all = all | layer.image.Bounds();
  return Image8::Of(all, [&](int x, int y) -> Rgba8 {
    std::array<double, 4> sum{};  // premultiplied
    for (const auto& [settings, image] : layers) {
      if (!image.Bounds().Contains(x, y)) continue;
      const double alpha = settings.opacity * image(x, y)[3] / 255.0;
      for (int c = 0; c < 4; ++c) sum[c] = std::lerp(sum[c], c < 3 ? image(x, y)[c] : 1.0, alpha);
    }
    if (sum[3] == 0) return {};
    return {Level(sum[0] / sum[3]), Level(sum[1] / sum[3]), Level(sum[2] / sum[3]),
            Level(255 * sum[3])};
  });
}

// The shape of the first layer, as far as the others leave it in sight.
Image8 Uncovered(std::span<const DrawnLayer> layers) {
  return Image8::Of(layers[0].image.Bounds(), [&](int x, int y) -> Rgba8 {
    double alpha = layers[0].image(x, y)[3];
    for (const auto& [settings, image] : layers.subspan(1)) {
      if (image.Bounds().Contains(x, y)) alpha *= 1 - settings.opacity * image(x, y)[3] / 255.0;
    }
    return {255, 255, 255, Level(alpha)};
  });
}

// The layers of a group hide each other, and have one shadow and one translucency between them.
void AddTogether(std::vector<LayerElement>& elements, std::span<const DrawnLayer> layers,
                 int size) {
  const IconLayer& group = layers[0].settings;
  const Image8 body = Flattened(layers);
  LayerConfig config = Material(group, body, size);
  if (!group.combined_lighting) config.highlight = 0;
  Add(elements, body, config);
  if (group.combined_lighting || !group.specular) return;
  for (std::size_t i = 0; i < layers.size(); ++i)
    Add(elements, Uncovered(layers.subspan(i)),
        RimLight(kHighlight * layers[i].settings.opacity, config.highlight_width));
}

}  // namespace

std::vector<LayerElement> GlassOfBundle(std::span<const DrawnLayer> layers, int size) {
  std::vector<LayerElement> elements;
  while (!layers.empty()) {
    const IconLayer& first = layers[0].settings;
    const auto joins = [&](const DrawnLayer& other) {
      return other.settings.glass && other.settings.group == first.group &&
             other.settings.blend == first.blend;
    };
    const auto count =
        static_cast<std::size_t>(std::ranges::find_if_not(layers, joins) - layers.begin());
    count > 1 ? AddTogether(elements, layers.first(count), size)
              : AddAlone(elements, layers[0], size);
    layers = layers.subspan(std::max<std::size_t>(count, 1));
  }
  return elements;
}

std::vector<LayerElement> PlatformMask(int size) {
  // Its corners are superellipses.
  constexpr double kExponent = 2.555;
  const double radius = 323.0 * PixelsPerPoint(size), straight = size / 2.0 - radius;
  Image8 inside(size, size), outside(size, size);
  inside.Bounds().ForEach([&](int x, int y) {
    const double u = std::abs(x + 0.5 - size / 2.0) - straight,
                 v = std::abs(y + 0.5 - size / 2.0) - straight;
    const double distance =
        u > 0 && v > 0
            ? std::pow(std::pow(u, kExponent) + std::pow(v, kExponent), 1 / kExponent) - radius
            : -1;
    inside(x, y) = {255, 255, 255, Level(255 * (0.5 - distance))};
    outside(x, y) = {0, 0, 0, Level(255 - inside(x, y)[3])};
  });

  LayerConfig eraser = kFlat;
  eraser.blend = BlendMode::DestinationOut;
  std::vector<LayerElement> elements;
  Add(elements, inside, RimLight(0.4f, 24 * PixelsPerPoint(size)));
  Add(elements, outside, eraser);
  return elements;
}

LayerElement GlassOfArtwork(const Image8& image, int size) {
  const float point = PixelsPerPoint(size);
  return ElementOf(image, {.blur = 4 * point,
                           .refraction_amount = 22 * point,
                           .refraction_height = 28 * point,
                           .shadow = {ShadowKind::Neutral, {0, 14 * point}, 16 * point},
                           .blur_kernel = BlurKernel::Mirrored,
                           .highlight_width = 4.86f * point});
}

}  // namespace glassproof
