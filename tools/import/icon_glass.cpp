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

#include "reference/types/limits.h"

namespace glassproof {
namespace {

constexpr LayerConfig kFlat{.blur = 0,
                            .refraction_amount = 0,
                            .refraction_height = 0,
                            .translucency = 0,
                            .highlight = 0,
                            .shadow = {ShadowKind::None}};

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

Glint GlintOf(const IconLayer& layer, int size) {
  const float point = PixelsPerPoint(size);
  return {layer.specular ? 0.35f : 0, 6.3f * point, 16.7f * point};
}

// Glass that shows nothing but the light on its rim.
LayerConfig RimLight(const Glint& glint) {
  LayerConfig config = kFlat;
  config.translucency = 1;
  config.outline = LayerOutline::HardEdges;
  config.glint = glint;
  return config;
}

LayerShadow ShadowOf(const IconLayer& layer, int size) {
  const float point = PixelsPerPoint(size);
  const float strength = layer.shadow == ShadowKind::LayerColor ? 0.55f : 0.155f;
  return {.kind = layer.shadow,
          .offset = {16 * point, 16 * point},
          .softness = 22 * point,
          .opacity = strength * layer.shadow_opacity,
          .subtract = true};
}

// Of layers that are drawn as one `body`. The ramp runs down all of them, on the canvas or not.
LayerConfig Material(std::span<const DrawnLayer> layers, const Image8& body, int size) {
  const IconLayer& group = layers[0].settings;
  const float point = PixelsPerPoint(size);
  const float top = std::ranges::min_element(layers, {}, &DrawnLayer::top)->top,
              height = std::ranges::max_element(layers, {}, &DrawnLayer::bottom)->bottom - top;
  const auto depth = [&, first = static_cast<float>(PaintedRegion(body).top)](float share) {
    return std::clamp(top + share * height - first, -kMaxLength, kMaxLength);
  };
  return {.blur = std::min(64 * group.frost * point, kMaxFullSigma),
          .refraction_amount = 0,
          .refraction_height = 0,
          .translucency = group.translucency,
          .highlight = 0,
          .shadow = ShadowOf(group, size),
          .blur_kernel = BlurKernel::Mirrored,
          .blend = group.blend,
          .outline = LayerOutline::HardEdges,
          .translucency_ramp = {depth(0.04f), depth(1.26f)},
          .band = {27 * point, 0.66f * group.translucency},
          .glint = GlintOf(group, size)};
}

void AddAlone(std::vector<LayerElement>& elements, const DrawnLayer& layer, int size) {
  LayerConfig config = layer.settings.glass ? Material({&layer, 1}, layer.image, size) : kFlat;
  config.opacity = layer.settings.opacity;
  config.blend = layer.settings.blend;
  Add(elements, layer.image, config);
}

Image8 Flattened(std::span<const DrawnLayer> layers) {
  Region all;
  for (const DrawnLayer& layer : layers) all = all | layer.image.Bounds();
  return Image8::Of(all, [&](int x, int y) -> Rgba8 {
    std::array<double, 4> sum{};  // premultiplied
    for (const auto& [settings, image, top, bottom] : layers) {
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
    for (const auto& [settings, image, top, bottom] : layers.subspan(1)) {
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
  LayerConfig config = Material(layers, body, size);
  if (!group.combined_lighting) config.glint.strength = 0;
  Add(elements, body, config);
  if (group.combined_lighting || !group.specular) return;
  for (std::size_t i = 0; i < layers.size(); ++i) {
    Glint glint = GlintOf(group, size);
    glint.strength *= layers[i].settings.opacity;
    Add(elements, Uncovered(layers.subspan(i)), RimLight(glint));
  }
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

  const float width = 24.5f * PixelsPerPoint(size);
  LayerConfig rim = RimLight({0.07f, 0, width});
  rim.highlight = 0.38f;
  rim.highlight_width = width;
  LayerConfig eraser = kFlat;
  eraser.blend = BlendMode::DestinationOut;
  std::vector<LayerElement> elements;
  Add(elements, inside, rim);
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
