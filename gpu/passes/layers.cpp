#include "gpu/passes/layers.h"
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <utility>

#include "gpu/passes/blur.h"
#include "gpu/passes/field.h"
#include "gpu/passes/geometry.h"
#include "reference/types/limits.h"

namespace LiquidGlass::detail {
namespace {

constexpr DebugView kLayerViews[] = {DebugView::Shadow, DebugView::Backdrop, DebugView::Tint,
                                     DebugView::Highlight};

constexpr PassSpec kSilhouettePass{"silhouette", "silhouette.hlsl", {"", "mask"}, kRgba8};
constexpr PassSpec kLayerPass{.name = "composite",
                              .shader = "layer.hlsl",
                              .inputs = {"below", "mask", "field", "frosted", "shadow"},
                              .threads = kShadeAndCopy,
                              .debug_views = kLayerViews};

bool CastsShadow(const LayerShadow& shadow) {
  return shadow.kind != ShadowKind::None && shadow.opacity > 0;
}

int ShadowMargin(const LayerShadow& shadow) {
  return static_cast<int>(std::ceil(4.0 * shadow.softness));
}

// The pixels within `margin` of the painted part of a layer, moved by `shift`.
Region NearPaint(const Layer& layer, Point shift, double margin, const Region& frame) {
  const auto& [rect, config, shape] = layer;
  if (rect.width < kHairline || rect.height < kHairline || shape.painted.Empty()) return {};
  // Filtering spreads the paint by half a texel or by a pixel.
  const Region painted = shape.painted.Grown(1, 1) & shape.surface.Bounds();
  const auto x = [&, &r = rect, texels = shape.surface.width](double texel) {
    return double{r.x} + shift.x + texel * r.width / texels;
  };
  const auto y = [&, &r = rect, texels = shape.surface.height](double texel) {
    return double{r.y} + shift.y + texel * r.height / texels;
  };
  return Touching(frame, x(painted.left), y(painted.top), x(painted.right), y(painted.bottom),
                  margin + 2);
}

BlurKey FrostOf(const LayerConfig& config) { return BlurKey::Of(config, 16, BlurKey::kFull); }

// The pixels of the frosted backdrop that a layer can read.
Region Reach(const Layer& layer, const Region& frame) {
  // A half-precision normal may be a little longer than 1.
  const double offset = 1.001 * std::abs(layer.config.refraction_amount);
  return NearPaint(layer, {}, offset * (1 + std::abs(layer.config.dispersion)) + 1, frame);
}

// What the silhouette pass and the layer pass both need.
LayerConstants PaintConstants(const LayerConfig& config, const Grid& grid, Int2 grid_origin) {
  const Rect& rect = grid.rect_on_grid;
  const double x = std::sin(Radians(config.tint.angle)), y = -std::cos(Radians(config.tint.angle));
  const double length = std::abs(x) * rect.width + std::abs(y) * rect.height;
  return {.tint_from = config.tint.from,
          .tint_to = config.tint.to,
          .tint_centre = Rounded(rect.x + 0.5 * rect.width, rect.y + 0.5 * rect.height),
          .tint_slope = Rounded(x / length, y / length),
          .grid_origin = grid_origin,
          .grid_last = {grid.in_frame.Width() - 1, grid.in_frame.Height() - 1},
          .shadow_shade = config.shadow.kind == ShadowKind::LayerColor ? 0.6f : 0};
}

// Where the first texel of the shadow lies in the frame.
Point ShadowOrigin(const LayerShadow& shadow, const Grid& grid) {
  const double margin = ShadowMargin(shadow);
  return Rounded(grid.in_frame.left - margin + shadow.offset.x,
                 grid.in_frame.top - margin + shadow.offset.y);
}

// The texels of the shadow to blur. That is all of them, so that they serve wherever the layer
// moves, unless they far outnumber the frame's pixels.
Region ShadowTexels(const LayerShadow& shadow, const Grid& grid, const Region& frame) {
  const int margin = ShadowMargin(shadow);
  const Region all =
      Region::OfSize(grid.in_frame.Width() + 2 * margin, grid.in_frame.Height() + 2 * margin);
  if (all.Area() <= (std::max)(4 * frame.Area(), std::size_t{1} << 16)) return all;
  const Point origin = ShadowOrigin(shadow, grid);
  const auto texel = [](float at) { return static_cast<int>(std::clamp(-at, -1e6f, 1e6f)); };
  return frame.Moved(texel(origin.x), texel(origin.y)).Grown(3, 3).ClampedTo(all);
}

// Whether the layer needs none of what only an EXTENDED shader has.
bool IsPlain(const LayerConfig& config) {
  return config.saturation == 1 && config.dispersion == 0 && config.highlight_width == 0 &&
         config.blend == BlendMode::Normal && config.outline == LayerOutline::HalfAlpha &&
         config.translucency_ramp == Point{} && !config.shadow.multiply &&
         !config.shadow.subtract && config.band.width == 0 && config.glint.strength == 0;
}

SharedSurface MakeShadow(PassEncoder& encoder, const LayerConfig& config, const Grid& grid,
                         const Surface& mask, const Region& texels) {
  // In 8 bits whatever the frame's format, so that its tail is zero within the margin.
  const DXGI_FORMAT frame_format = std::exchange(encoder.frame_format, kRgba8);
  const int margin = ShadowMargin(config.shadow);
  const SharedSurface silhouette = encoder.Render(
      mask.Bounds().Grown(margin, margin),
      {&kSilhouettePass, {{{"mask", &mask}}}, PaintConstants(config, grid, {margin, margin})});
  encoder.label.of_shadow = true;
  SharedSurface shadow =
      Blur(encoder, *silhouette, {config.shadow.softness, BlurKey::kFull}, texels);
  encoder.frame_format = frame_format;
  return shadow;
}

}  // namespace

Region Footprint(const Layer& layer, const Region& frame) {
  const LayerShadow& shadow = layer.config.shadow;
  const Region glass = NearPaint(layer, {}, 0, frame);
  const Region cast =
      CastsShadow(shadow) ? NearPaint(layer, shadow.offset, ShadowMargin(shadow), frame) : Region{};
  return (glass | cast) & ClipOf(layer.config.clip, frame);
}

Region Sources(const Layer& layer, const Region& frame) {
  return BlurSource(FrostOf(layer.config), Reach(layer, frame)) & frame;
}

PreparedLayer PrepareLayer(PassEncoder& encoder, Cache& cache, const Layer& layer,
                           const Region& frame) {
  const Grid grid(layer, encoder.CropsFields());
  const FieldKey field_key{layer.shape.id, grid.rect_on_grid, grid.reach, layer.config.outline};
  Cache::Value field = cache.Find(field_key);
  if (!field.surface) cache.Store(field_key, field = MakeField(encoder, layer, grid));

  const LayerShadow& shadow = layer.config.shadow;
  if (!CastsShadow(shadow)) return {field.mask, field.surface};
  const bool borrows = shadow.kind == ShadowKind::LayerColor;
  const ShadowKey key{field_key, shadow.softness, shadow.kind,
                      borrows ? layer.config.tint : Gradient{}};
  const Region texels = ShadowTexels(shadow, grid, frame);
  Cache::Value cast = cache.Find(key);
  if (!cast.valid.Contains(texels)) {
    cast = {.surface = MakeShadow(encoder, layer.config, grid, *field.mask, texels),
            .valid = texels};
    cache.Store(key, cast);
  }
  return {field.mask, field.surface, cast.surface};
}

void DrawLayer(const PassEncoder& encoder, Canvas& canvas, const Layer& layer,
               const PreparedLayer& prepared, Point light, bool last) {
  const LayerConfig& config = layer.config;
  const Region frame = canvas.Bounds();
  const SharedSurface frosted = canvas.Blurred(FrostOf(config), true, Reach(layer, frame));

  const Grid grid(layer, encoder.CropsFields());
  LayerConstants constants = PaintConstants(config, grid, {grid.in_frame.left, grid.in_frame.top});
  constants.texel_size = TexelSize(*frosted);
  constants.light = light;
  constants.amount = config.refraction_amount;
  constants.height = ZeroBelowHairline(config.refraction_height);
  constants.translucency = config.translucency;
  constants.highlight = config.highlight;
  constants.opacity = config.opacity;
  constants.saturation = config.saturation;
  constants.dispersion = config.dispersion;
  constants.rim_width = ZeroBelowHairline(config.highlight_width);
  constants.blend = static_cast<int>(config.blend);
  constants.hard_edges = config.outline == LayerOutline::HardEdges;
  constants.top = grid.rect_on_grid.y;
  if (const Point ramp = config.translucency_ramp; double{ramp.y} - ramp.x >= kHairline)
    constants.ramp = ramp;
  constants.band_width = ZeroBelowHairline(config.band.width);
  constants.band_translucency = config.band.translucency;
  constants.glint = config.glint.width < kHairline ? 0 : config.glint.strength;
  constants.glint_inset = config.glint.inset;
  constants.glint_width = config.glint.width;
  if (const LayerShadow& shadow = config.shadow; prepared.shadow) {
    constants.shadow_origin = ShadowOrigin(shadow, grid);
    constants.shadow_multiplies = shadow.multiply;
    constants.shadow_subtracts = shadow.subtract;
    constants.shadow_texel_size = TexelSize(*prepared.shadow);
    const double strength = shadow.kind == ShadowKind::LayerColor ? 0.9 : 0.6;
    constants.shadow_strength = static_cast<float>(strength * shadow.opacity);
  }
  canvas.Composite(
      {.spec = &kLayerPass,
       .inputs = {{{"mask", prepared.mask.get()},
                   {"field", prepared.field.get()},
                   {"frosted", frosted.get()},
                   {"shadow", prepared.shadow.get()}}},
       .constants = constants,
       .features = IsPlain(config) ? encoder.LeastFeatures() : Features::Extended},
      encoder.path == Path::Direct ? ClipOf(config.clip, frame) : Footprint(layer, frame), last);
}

}  // namespace LiquidGlass::detail
