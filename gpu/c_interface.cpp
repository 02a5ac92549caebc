// LiquidGlassC.h, over the public C++ interface.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <filesystem>
#include <new>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "LiquidGlass.h"
#include "gpu/include/LiquidGlassC.h"

struct lg_renderer {
  LiquidGlass::Renderer renderer;
  const char* refusal = nullptr;  // the latest failure, if it was this interface's own
  bool frame_refused = false;
};

struct lg_shape {
  LiquidGlass::Shape shape;
};

namespace LiquidGlass::detail {
namespace {

// The size that each struct was first released with. One that has grown goes on taking that.
constexpr std::size_t FirstSize(const lg_settings*) { return 24; }
constexpr std::size_t FirstSize(const lg_host_frame*) { return sizeof(void*) == 8 ? 40 : 32; }
constexpr std::size_t FirstSize(const lg_panel*) { return 192; }
constexpr std::size_t FirstSize(const lg_layer*) { return 156; }
// These two are read in place.
static_assert(sizeof(lg_settings) == 24 && sizeof(lg_host_frame) == (sizeof(void*) == 8 ? 40 : 32));

bool HasASize(const auto* given) {
  constexpr std::size_t kMostBytes = 4096;  // more is a size that was never set
  return given && given->size >= FirstSize(given) && given->size <= kMostBytes;
}

// How much of it both the caller and this version know.
std::size_t KnownBytes(const auto* given) {
  return std::min<std::size_t>(given->size, sizeof *given);
}

// Zeroes all of a struct but its size.
bool Zeroed(auto* given) {
  if (!HasASize(given)) return false;
  const std::uint32_t size = given->size;
  std::memset(given, 0, size);
  given->size = size;
  return true;
}

bool Refuse(lg_renderer* glass, const char* why) {
  glass->refusal = why;
  glass->frame_refused = true;
  return false;
}

// Whether there is a renderer, and this version knows all that is set in a struct.
bool Takes(lg_renderer* glass, const auto* given) {
  if (!glass) return false;
  if (!given) return Refuse(glass, "a pointer to a struct is null");
  if (!HasASize(given)) return Refuse(glass, "a struct's size is not set to its sizeof");
  const std::span bytes(reinterpret_cast<const char*>(given), given->size);
  return std::ranges::all_of(bytes.subspan(KnownBytes(given)), [](char one) { return one == 0; }) ||
         Refuse(glass, "a struct sets a field of a later version than this library's");
}

// Runs `call` on the C++ renderer, which keeps the reason if it fails.
bool OnRenderer(lg_renderer* glass, const auto& call) noexcept {
  if (!glass) return false;
  try {
    if (call(glass->renderer)) return true;
    glass->refusal = nullptr;
    return false;
  } catch (const std::exception&) {  // only making a path can throw
    return Refuse(glass, "a path is not UTF-8, or memory has run out");
  }
}

std::filesystem::path PathOf(const char* utf8) {
  const std::string_view text = utf8 ? utf8 : "";
  return std::u8string(text.begin(), text.end());
}

// These carry one value between a C struct and a config: to C if `out`, and else from it.
template <class C, class Cpp>
void Carry(bool out, C& c, Cpp& cpp) {
  if (out) {
    c = static_cast<C>(cpp);
  } else {
    cpp = static_cast<Cpp>(c);
  }
}
void Carry(bool out, lg_color& c, Color& cpp) {
  if (out) {
    c = {cpp.r, cpp.g, cpp.b, cpp.a};
  } else {
    cpp = {c.r, c.g, c.b, c.a};
  }
}

Rect RectFrom(const lg_rect& r) { return {r.x, r.y, r.width, r.height}; }

void CarryCommon(bool out, auto& c, auto& config) {
  Carry(out, c.blur, config.blur);
  Carry(out, c.saturation, config.saturation);
  Carry(out, c.opacity, config.opacity);
  Carry(out, c.refraction_amount, config.refraction_amount);
  Carry(out, c.refraction_height, config.refraction_height);
  Carry(out, c.dispersion, config.dispersion);
  Carry(out, c.highlight, config.highlight);
  Carry(out, c.highlight_width, config.highlight_width);
  Carry(out, c.shadow_x, config.shadow.offset.x);
  Carry(out, c.shadow_y, config.shadow.offset.y);
  Carry(out, c.shadow_softness, config.shadow.softness);
  Carry(out, c.shadow_opacity, config.shadow.opacity);
  if (!out && c.has_clip) config.clip = RectFrom(c.clip);
}

void CarryAll(bool out, lg_panel& c, GlassConfig& config) {
  CarryCommon(out, c, config);
  Carry(out, c.radius_top_left, config.radius.top_left);
  Carry(out, c.radius_top_right, config.radius.top_right);
  Carry(out, c.radius_bottom_right, config.radius.bottom_right);
  Carry(out, c.radius_bottom_left, config.radius.bottom_left);
  Carry(out, c.darkening, config.darkening);
  Carry(out, c.merge, config.merge);
  Carry(out, c.spotlight_x, config.spotlight.position.x);
  Carry(out, c.spotlight_y, config.spotlight.position.y);
  Carry(out, c.spotlight_radius, config.spotlight.radius);
  Carry(out, c.spotlight_intensity, config.spotlight.intensity);
  Carry(out, c.tint, config.tint);
  Carry(out, c.legible_for, config.legible_for);
  Carry(out, c.full_kernel, config.blur_kernel);
  Carry(out, c.continuous_corners, config.corners);
  Carry(out, c.depth, config.depth);
  Carry(out, c.stacked, config.stacked);
  Carry(out, c.opaque, config.opaque);
  Carry(out, c.group, config.group);
  Carry(out, c.text_probe, config.text_probe);
  Carry(out, c.crisp_edge, config.edge);
  if (out || c.magnification != 0) Carry(out, c.magnification, config.magnification);
  float absence = 1 - config.presence;
  Carry(out, c.absence, absence);
  config.presence = 1 - absence;
  Carry(out, c.blur_from_x, config.blur_ramp.from.x);
  Carry(out, c.blur_from_y, config.blur_ramp.from.y);
  Carry(out, c.blur_to_x, config.blur_ramp.to.x);
  Carry(out, c.blur_to_y, config.blur_ramp.to.y);
  Carry(out, c.blur_inside, config.blur_inside);
  Carry(out, c.appearance, config.appearance);
}

void CarryAll(bool out, lg_layer& c, LayerConfig& config) {
  CarryCommon(out, c, config);
  Carry(out, c.translucency, config.translucency);
  Carry(out, c.tint_from, config.tint.from);
  Carry(out, c.tint_to, config.tint.to);
  Carry(out, c.tint_angle, config.tint.angle);
  Carry(out, c.shadow_kind, config.shadow.kind);
  Carry(out, c.kernel, config.blur_kernel);
  Carry(out, c.blend, config.blend);
  Carry(out, c.hard_edges, config.outline);
  Carry(out, c.shadow_multiply, config.shadow.multiply);
  Carry(out, c.translucency_ramp_from, config.translucency_ramp.x);
  Carry(out, c.translucency_ramp_to, config.translucency_ramp.y);
  Carry(out, c.shadow_subtract, config.shadow.subtract);
  Carry(out, c.band_width, config.band.width);
  Carry(out, c.band_translucency, config.band.translucency);
  Carry(out, c.glint_strength, config.glint.strength);
  Carry(out, c.glint_inset, config.glint.inset);
  Carry(out, c.glint_width, config.glint.width);
}

template <class Struct>
bool Fill(Struct* c, auto config, const lg_rect& rect) {
  if (!Zeroed(c)) return false;
  Struct whole{c->size, rect};
  CarryAll(true, whole, config);
  std::memcpy(c, &whole, KnownBytes(c));
  return true;
}

template <class Config, class Struct>
Config ConfigFrom(const Struct* c) {
  Struct copy{};
  std::memcpy(&copy, c, KnownBytes(c));
  Config config;
  CarryAll(false, copy, config);
  return config;
}

}  // namespace
}  // namespace LiquidGlass::detail

namespace lg = LiquidGlass;
using lg::detail::OnRenderer, lg::detail::Takes;

std::int32_t lg_version() noexcept { return LG_VERSION; }

std::int32_t lg_settings_defaults(lg_settings* settings) noexcept {
  if (!lg::detail::Zeroed(settings)) return 0;
  *settings = {settings->size, 1, 315, LG_PATH_AUTO, 1, 0};
  return 1;
}

std::int32_t lg_panel_defaults(lg_panel* panel, std::int32_t preset, lg_rect rect) noexcept {
  return lg_panel_preset(panel, preset, LG_APPEARANCE_LIGHT, rect);
}

std::int32_t lg_panel_preset(lg_panel* panel, std::int32_t preset, std::int32_t appearance,
                             lg_rect rect) noexcept {
  if (preset < LG_PRESET_NONE || preset > LG_PRESET_SOFT_EDGE ||
      (appearance != LG_APPEARANCE_LIGHT && appearance != LG_APPEARANCE_DARK))
    return 0;
  lg::GlassConfig config;
  if (preset != LG_PRESET_NONE) {
    config =
        lg::PresetConfig(static_cast<lg::GlassPreset>(preset - LG_PRESET_REGULAR),
                         lg::detail::RectFrom(rect), static_cast<lg::GlassAppearance>(appearance));
  }
  return lg::detail::Fill(panel, config, rect);
}

std::int32_t lg_layer_defaults(lg_layer* layer, lg_rect rect) noexcept {
  return lg::detail::Fill(layer, lg::LayerConfig{}, rect);
}

lg_renderer* lg_create() noexcept { return new (std::nothrow) lg_renderer; }
void lg_destroy(lg_renderer* glass) noexcept { delete glass; }

const char* lg_error(const lg_renderer* glass) noexcept {
  if (!glass) return "the renderer is null";
  return glass->refusal ? glass->refusal : glass->renderer.Error();
}

std::int32_t lg_init_window(lg_renderer* glass, void* hwnd, std::int32_t width,
                            std::int32_t height) noexcept {
  return OnRenderer(
      glass, [&](lg::Renderer& r) { return bool(r.Init(static_cast<HWND>(hwnd), width, height)); });
}

std::int32_t lg_init_host(lg_renderer* glass, void* device, void* context) noexcept {
  return OnRenderer(glass, [&](lg::Renderer& r) {
    return bool(
        r.Init(static_cast<ID3D11Device*>(device), static_cast<ID3D11DeviceContext*>(context)));
  });
}

std::int32_t lg_configure(lg_renderer* glass, const lg_settings* settings) noexcept {
  if (!Takes(glass, settings)) return 0;
  glass->renderer.Scale(settings->scale)
      .LightAngle(settings->light_angle)
      .UsePath(static_cast<lg::Path>(settings->path))
      .VSync(settings->vsync != 0)
      .ReduceTransparency(settings->reduce_transparency != 0);
  return 1;
}

std::int32_t lg_prepare(lg_renderer* glass, std::int32_t width, std::int32_t height,
                        std::int32_t dxgi_format) noexcept {
  const auto format = static_cast<DXGI_FORMAT>(std::clamp(dxgi_format, 0, 255));
  return OnRenderer(glass, [&](lg::Renderer& r) { return r.Prepare(width, height, format); });
}

std::int32_t lg_resize(lg_renderer* glass, std::int32_t width, std::int32_t height) noexcept {
  return OnRenderer(glass, [&](lg::Renderer& r) { return r.Resize(width, height); });
}

void* lg_device(const lg_renderer* glass) noexcept {
  return glass ? glass->renderer.GetDevice() : nullptr;
}
void* lg_context(const lg_renderer* glass) noexcept {
  return glass ? glass->renderer.GetContext() : nullptr;
}

std::int32_t lg_clear_background(lg_renderer* glass, lg_color color) noexcept {
  if (glass) glass->renderer.ClearBackground().SetBackgroundColor(color.r, color.g, color.b);
  return glass != nullptr;
}

std::int32_t lg_set_background_image(lg_renderer* glass, const void* rgba, std::int32_t width,
                                     std::int32_t height, std::int32_t pitch) noexcept {
  return OnRenderer(
      glass, [&](lg::Renderer& r) { return r.SetBackgroundImage(rgba, width, height, pitch); });
}

std::int32_t lg_load_background_image(lg_renderer* glass, const char* file) noexcept {
  return OnRenderer(
      glass, [&](lg::Renderer& r) { return r.LoadBackgroundImage(lg::detail::PathOf(file)); });
}

lg_shape* lg_create_shape(lg_renderer* glass, const void* rgba, std::int32_t width,
                          std::int32_t height, std::int32_t pitch) noexcept {
  lg::Shape shape;
  const bool made = OnRenderer(glass, [&](lg::Renderer& r) {
    return bool(shape = r.CreateShape(rgba, width, height, pitch));
  });
  return made ? new (std::nothrow) lg_shape{std::move(shape)} : nullptr;
}

void lg_destroy_shape(lg_shape* shape) noexcept { delete shape; }

std::int32_t lg_begin_frame(lg_renderer* glass, const lg_host_frame* frame) noexcept {
  if (!glass) return 0;
  glass->frame_refused = false;
  if (frame && !Takes(glass, frame)) return 0;
  return OnRenderer(glass, [&](lg::Renderer& r) {
    if (!frame) return r.BeginFrame();
    return r.BeginFrame({static_cast<ID3D11ShaderResourceView*>(frame->backdrop),
                         static_cast<ID3D11RenderTargetView*>(frame->target),
                         static_cast<ID3D11UnorderedAccessView*>(frame->target_uav),
                         frame->backdrop_version, frame->white_level});
  });
}

void lg_draw_panel(lg_renderer* glass, const lg_panel* panel) noexcept {
  if (!Takes(glass, panel)) return;
  const auto [x, y, width, height] = panel->rect;
  glass->renderer.RenderGlass(x, y, width, height, lg::detail::ConfigFrom<lg::GlassConfig>(panel));
}

void lg_draw_layer(lg_renderer* glass, const lg_shape* shape, const lg_layer* layer) noexcept {
  if (!Takes(glass, layer)) return;
  glass->renderer.RenderLayer(shape ? shape->shape : lg::Shape{}, lg::detail::RectFrom(layer->rect),
                              lg::detail::ConfigFrom<lg::LayerConfig>(layer));
}

void* lg_flush(lg_renderer* glass) noexcept {
  void* target = nullptr;
  OnRenderer(glass, [&](lg::Renderer& r) { return (target = r.Flush()) != nullptr; });
  return target;
}

std::int32_t lg_end_frame(lg_renderer* glass) noexcept {
  if (!glass) return 0;
  const bool whole = glass->renderer.EndFrame();
  if (glass->frame_refused) return 0;
  if (!whole) glass->refusal = nullptr;
  return whole;
}

std::int32_t lg_text_tone(lg_renderer* glass, std::int32_t probe) noexcept {
  return glass ? static_cast<std::int32_t>(glass->renderer.TextToneOf(probe)) : LG_TONE_UNKNOWN;
}

std::int32_t lg_capture(lg_renderer* glass, const char* folder) noexcept {
  return OnRenderer(glass, [&](lg::Renderer& r) { return r.Capture(lg::detail::PathOf(folder)); });
}
