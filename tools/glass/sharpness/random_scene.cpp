#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "glass/test_scenes.h"
#include "reference/types/members.h"
#include "reference/types/parameters.h"

namespace glassproof {
namespace {

// Braced lists are evaluated left to right, so they may hold several draws.
class Maker {
 public:
  explicit Maker(std::uint64_t seed) : dice_(seed), large_(seed % kSeedsForEachLargeScene == 0) {}

  Scene Make() {
    scene_ = {.width = Side(), .height = Side(), .background = AnyColor(false)};
    if (large_) {
      std::tie(scene_.width, scene_.height) =
          dice_.Pick<std::pair<int, int>>({{1920, 1080},
                                           {1280, 720},
                                           {1366, 768},
                                           {dice_.Between(320, 1920), dice_.Between(200, 1080)}});
    }
    if (!dice_.OneIn(6)) scene_.background_image = Backdrop();
    scene_.light_angle = Number(-360, 720, {0, 90, 315});
    for (int count = dice_.Pick({1, 1, 1, 2, 2, 3}) + (large_ ? 1 : 0); count > 0; --count) {
      scene_.elements.push_back(dice_.OneIn(3) ? SceneElement(Layer()) : SceneElement(Panel()));
    }
    if (dice_.OneIn(4)) AddGroup();
    if (dice_.OneIn(4)) AddTarget();
    return scene_;
  }

 private:
  int Side() {
    if (large_) return dice_.OneIn(4) ? dice_.Pick({128, 256, 512, 1024}) : dice_.Between(32, 800);
    return dice_.OneIn(8) ? dice_.Pick({1, 2, 3, 16, 17, 32, 33}) : dice_.Between(4, 48);
  }
  std::uint8_t Byte() { return static_cast<std::uint8_t>(dice_.Between(0, 255)); }

  // An edge case, a whole or half number, or anything in the range.
  float Number(float least, float most, std::initializer_list<float> edges) {
    if (dice_.OneIn(4)) return dice_.Pick(edges);
    const float any = dice_.Uniform(least, most);
    return most > 4 && dice_.OneIn(2) ? std::round(any * 2) / 2 : any;
  }

  Color AnyColor(bool with_alpha) {
    const auto channel = [this] { return static_cast<float>(Byte()) / 255; };
    return {channel(), channel(), channel(), with_alpha ? channel() : 1};
  }

  Rect AnyRect(float most) {
    const auto width = static_cast<float>(scene_.width), height = static_cast<float>(scene_.height);
    return {Number(-8, width / 2, {0, 0.5f, -1, width, -100}),
            Number(-8, height / 2, {0, 0.5f, -1, height - 1}),
            Number(1, width + 8, {0, 0.01f, 0.5f, 1, 2, width, most}),
            Number(1, height + 8, {0.25f, 1, 3, height, most})};
  }

  Point AnyPoint() {
    const auto within = [&](int side) { return Number(0, static_cast<float>(side), {0}); };
    return {within(scene_.width), within(scene_.height)};
  }

  std::shared_ptr<Image8> Backdrop() {
    const bool fits = dice_.OneIn(2);
    const int width = fits ? scene_.width : Side(), height = fits ? scene_.height : Side();
    const int kind = dice_.Between(0, 3), cell = dice_.Between(1, 6);
    return std::make_shared<Image8>(
        Image8::Of(Region::OfSize(width, height), [&](int x, int y) -> Rgba8 {
          const std::uint8_t check = (x / cell + y / cell) % 2 ? 255 : 0;
          if (kind == 0) return {check, check, check, 255};
          if (kind == 1) return {static_cast<std::uint8_t>(5 * x + cell * y), check, 128, 255};
          return {Byte(), Byte(), Byte(), kind == 2 ? Byte() : std::uint8_t{255}};
        }));
  }

  std::shared_ptr<Image8> Shape() {
    const int width = Side(), height = Side(), kind = dice_.Between(0, 7);
    const float cx = dice_.Uniform(0, static_cast<float>(width)),
                cy = dice_.Uniform(0, static_cast<float>(height));
    const float radius = dice_.Uniform(0.5f, large_ ? 400 : 20);
    auto image = std::make_shared<Image8>(width, height, Rgba8{Byte(), Byte(), Byte(), 0});
    image->Bounds().ForEach([&](int x, int y) {
      const float dx = static_cast<float>(x) - cx, dy = static_cast<float>(y) - cy;
      const float disc = radius - std::sqrt(dx * dx + dy * dy);
      const float alphas[] = {
          disc + 0.5f,                                      // a disc
          2 - std::abs(disc),                               // a ring
          0.5f - disc,                                      // a hole
          disc / 8,                                         // a soft edge
          std::abs(dx) + std::abs(dy) < radius ? 1.0f : 0,  // sharp corners
          x % 7 == 0 || x == y ? 1.0f : 0,                  // strokes of one pixel
          dice_.Uniform(-1, 1.5f),                          // noise
          radius < (large_ ? 320 : 16) ? 1.0f : 0,          // full or empty
      };
      (*image)(x, y)[3] = static_cast<std::uint8_t>(std::clamp(alphas[kind], 0.0f, 1.0f) * 255);
      if (kind % 2) (*image)(x, y)[0] = Byte();
    });
    return image;
  }

  // A parameter keeps its default, or is an edge case, or lies in its typical range. A small scene
  // narrows that range, so that a length is still a part of the frame, and has the extreme values.
  template <class Config>
  Config AnyConfig(Config config = {}, bool sparingly = false) {
    detail::ForEachParameter(
        config, [&]<class T>(const detail::Parameter& parameter, T& value, const T&) {
          // These would hide much of the rest, or leave the plain shaders few scenes.
          const bool rare = parameter.name == "opaque" || parameter.name == "legible_for" ||
                            parameter.name == "highlight_width" || parameter.name == "clip" ||
                            parameter.name == "edge" || parameter.name == "translucency_ramp" ||
                            parameter.name == "outline" || parameter.name == "shadow.multiply" ||
                            parameter.name == "shadow.subtract" || parameter.name == "band.width" ||
                            parameter.name == "glint.strength" || parameter.name == "blend" ||
                            parameter.name == "magnification" || parameter.name == "presence" ||
                            parameter.name == "blur_inside" || parameter.name == "appearance" ||
                            parameter.name.starts_with("blur_ramp") || std::is_same_v<T, int>;
          if (rare || sparingly ? !dice_.OneIn(6) : dice_.OneIn(3)) return;
          const detail::Range range = parameter.range;
          const float shrink = range.is_length && !large_ ? 3 : 1;
          const float low = parameter.typical.low / shrink, high = parameter.typical.high / shrink;
          const auto number = [&] {
            const float any = large_ ? Number(low, high, {0, 0.5f, 1, high})
                                     : Number(low, high,
                                              {0, 0, 0.001f, 0.01f, 0.5f, 1, 8, high, 500, -500,
                                               range.low, range.high});
            return std::clamp(any, range.low, range.high);
          };
          if constexpr (std::is_enum_v<T>) {
            value = static_cast<T>(
                dice_.Between(1, static_cast<int>(detail::ValueNames(value).size())) - 1);
          } else if constexpr (std::is_same_v<T, bool>) {
            value = dice_.OneIn(2);
          } else if constexpr (std::is_same_v<T, int>) {
            value = 1;
          } else if constexpr (std::is_same_v<T, std::optional<Rect>>) {
            value = AnyRect(5000);
          } else if constexpr (std::is_same_v<T, Color>) {
            value = AnyColor(true);
          } else if constexpr (std::is_same_v<T, Gradient>) {
            value = {AnyColor(true), AnyColor(true), number()};
          } else {
            for (float* one : detail::NumbersOf(value)) *one = number();
          }
        });
    return config;
  }

  PanelElement Panel() {
    const Rect rect = AnyRect(5000);
    GlassConfig config;
    const bool preset = dice_.OneIn(6);
    if (preset) {
      const auto appearance = static_cast<GlassAppearance>(dice_.Between(0, 1));
      config = PresetConfig(static_cast<GlassPreset>(dice_.Between(0, 3)), rect, appearance);
      for (float* channel : detail::NumbersOf(config.tint))
        *channel = std::round(*channel * 255) / 255;
    }
    config = AnyConfig(config, preset);
    if (config.blur_ramp != BlurRamp{}) {
      if (!dice_.OneIn(4)) config.blur_ramp = {AnyPoint(), AnyPoint()};
      // The reference weighs each tap of each pixel anew.
      if (large_) config.blur = std::min(config.blur, 12.0f);
    }
    return {rect, config};
  }

  // Each member lies beside the one before it, and often in line with it.
  void AddGroup() {
    const float unit = large_ ? 8 : 1;
    const auto side = [&] { return unit * Number(4, 20, {0.5f, 1, 8, 16}); };
    const auto shift = [&] { return dice_.OneIn(2) ? 0 : unit * Number(-6, 6, {0.5f, -20}); };
    PanelElement member = Panel();
    member.rect = {shift(), shift(), side(), side()};
    member.config.group = 1;
    const bool mixed = dice_.OneIn(2);
    for (int count = dice_.Pick({2, 2, 2, 3, 4, kMaxGroupMembers - 4}); count > 0; --count) {
      scene_.elements.emplace_back(member);
      const bool across = dice_.OneIn(2);
      Rect& rect = member.rect;
      (across ? rect.x : rect.y) += (across ? rect.width : rect.height) + shift();
      (across ? rect.y : rect.x) += shift();
      if (dice_.OneIn(2)) rect = {rect.x, rect.y, side(), side()};
      if (dice_.OneIn(3)) member.config.radius = unit * Number(0, 8, {0, 100});
      if (mixed && dice_.OneIn(2)) member.config = WithMaterialOf(Panel().config, member.config);
    }
  }

  void AddTarget() {
    HostTarget& target =
        scene_.target.emplace(HostTarget{static_cast<TargetFormat>(dice_.Between(0, 3))});
    if (target.format == TargetFormat::ScRgb) {
      target.white_level = Number(1, 6, {1, 2.5f, 0.5f});
      target.range = {Number(-0.2f, 0.1f, {0}), Number(1, 12, {1, 100})};
    }
    if (dice_.OneIn(2)) scene_.background = AnyColor(true);
  }

  LayerElement Layer() {
    LayerElement layer{AnyRect(70), AnyConfig<LayerConfig>(), Shape()};
    if (dice_.OneIn(2)) {
      layer.rect.width = static_cast<float>(layer.image->Width());
      layer.rect.height = static_cast<float>(layer.image->Height());
    }
    // The reference's time for a shadow grows with the cube of its softness.
    layer.config.shadow.softness = std::min(layer.config.shadow.softness, large_ ? 24.0f : 8.0f);
    return layer;
  }

  Dice dice_;
  bool large_;
  Scene scene_;
};

}  // namespace

Scene RandomScene(std::uint64_t seed) { return Maker(seed).Make(); }

}  // namespace glassproof
