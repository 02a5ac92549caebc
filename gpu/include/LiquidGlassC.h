// LiquidGlass for C, and for any language that can call it. LiquidGlassC.dll exports these
// functions, and the static library holds them too. LiquidGlass.h says what each value means.
//
//   lg_renderer* glass = lg_create();
//   lg_init_window(glass, hwnd, width, height);
//
//   lg_panel panel = {sizeof panel};
//   lg_panel_defaults(&panel, LG_PRESET_REGULAR, (lg_rect){x, y, w, h});
//   lg_begin_frame(glass, NULL);
//   lg_draw_panel(glass, &panel);
//   lg_end_frame(glass);
//
// A function that returns int32_t gives 1 for success, and after 0 lg_error says why. No exception
// comes out of any of them. A null renderer makes a call fail.
//
// Set a struct's `size` to its sizeof first. Later versions only add fields at the end, and go on
// taking every earlier size. A larger struct is taken if all that this version does not know is 0.
#ifndef LIQUIDGLASS_C_H
#define LIQUIDGLASS_C_H

#include <stdint.h>

#ifdef __cplusplus
#define LG_NOEXCEPT noexcept
extern "C" {
#else
#define LG_NOEXCEPT
#endif

#define LG_VERSION 1  // new fields are told by a struct's size, and leave this as it is

enum { LG_PRESET_NONE, LG_PRESET_REGULAR, LG_PRESET_CLEAR, LG_PRESET_LENS, LG_PRESET_SOFT_EDGE };
enum { LG_APPEARANCE_LIGHT, LG_APPEARANCE_DARK };
enum { LG_PATH_AUTO, LG_PATH_DIRECT, LG_PATH_PIXEL, LG_PATH_COMPUTE };
enum { LG_SHADOW_NEUTRAL, LG_SHADOW_LAYER_COLOR, LG_SHADOW_NONE };
enum { LG_KERNEL_AUTO, LG_KERNEL_FULL, LG_KERNEL_MIRRORED, LG_KERNEL_FIXED };
enum {
  LG_BLEND_NORMAL,
  LG_BLEND_MULTIPLY,
  LG_BLEND_SCREEN,
  LG_BLEND_OVERLAY,
  LG_BLEND_DARKEN,
  LG_BLEND_LIGHTEN,
  LG_BLEND_HARD_LIGHT,
  LG_BLEND_SOFT_LIGHT,
  LG_BLEND_PLUS_LIGHTER,
  LG_BLEND_PLUS_DARKER,
  LG_BLEND_DESTINATION_OUT
};
enum { LG_TONE_UNKNOWN, LG_TONE_LIGHT, LG_TONE_DARK };

typedef struct lg_renderer lg_renderer;
typedef struct lg_shape lg_shape;

typedef struct lg_rect {
  float x, y, width, height;
} lg_rect;

typedef struct lg_color {
  float r, g, b, a;
} lg_color;

typedef struct lg_settings {
  uint32_t size;
  float scale, light_angle;
  int32_t path, vsync, reduce_transparency;
} lg_settings;

typedef struct lg_host_frame {
  uint32_t size;
  float white_level;  // 0 stands for 1
  uint64_t backdrop_version;
  void* backdrop;    // ID3D11ShaderResourceView*, or null to draw in place
  void* target;      // ID3D11RenderTargetView*
  void* target_uav;  // ID3D11UnorderedAccessView*, or null
} lg_host_frame;

typedef struct lg_panel {
  uint32_t size;
  lg_rect rect;
  float radius_top_left, radius_top_right, radius_bottom_right, radius_bottom_left;
  float blur, saturation, darkening, opacity;
  float refraction_amount, refraction_height, dispersion;
  float highlight, highlight_width, merge;
  float shadow_x, shadow_y, shadow_softness, shadow_opacity;
  float spotlight_x, spotlight_y, spotlight_radius, spotlight_intensity;
  lg_color tint, legible_for;
  int32_t full_kernel;                                 // an LG_KERNEL_
  int32_t continuous_corners, depth, stacked, opaque;  // each 0 or 1
  int32_t group, text_probe;
  int32_t has_clip;
  lg_rect clip;
  int32_t crisp_edge;
  float magnification;  // 0 stands for 1
  float absence;        // 1 - presence, so that a struct of zeros is there
  float blur_from_x, blur_from_y, blur_to_x, blur_to_y;
  int32_t blur_inside;
  int32_t appearance;  // an LG_APPEARANCE_
} lg_panel;

typedef struct lg_layer {
  uint32_t size;
  lg_rect rect;
  float blur, saturation, translucency, opacity;
  float refraction_amount, refraction_height, dispersion, highlight;
  lg_color tint_from, tint_to;
  float tint_angle;
  int32_t shadow_kind;
  float shadow_x, shadow_y, shadow_softness, shadow_opacity;
  int32_t has_clip;
  lg_rect clip;
  int32_t kernel, blend, hard_edges, shadow_multiply;
  float highlight_width, translucency_ramp_from, translucency_ramp_to;
  int32_t shadow_subtract;
  float band_width, band_translucency;
  float glint_strength, glint_inset, glint_width;
} lg_layer;

int32_t lg_version(void) LG_NOEXCEPT;  // the library's LG_VERSION

// These fill a struct whose `size` is set. They fail only if that, or an enumerator, is wrong.
int32_t lg_settings_defaults(lg_settings* settings) LG_NOEXCEPT;
int32_t lg_panel_defaults(lg_panel* panel, int32_t preset, lg_rect rect) LG_NOEXCEPT;
int32_t lg_panel_preset(lg_panel* panel, int32_t preset, int32_t appearance,
                        lg_rect rect) LG_NOEXCEPT;
int32_t lg_layer_defaults(lg_layer* layer, lg_rect rect) LG_NOEXCEPT;

lg_renderer* lg_create(void) LG_NOEXCEPT;  // null if memory has run out
void lg_destroy(lg_renderer* glass) LG_NOEXCEPT;
const char* lg_error(const lg_renderer* glass) LG_NOEXCEPT;  // UTF-8; good until the next call

int32_t lg_init_window(lg_renderer* glass, void* hwnd, int32_t width, int32_t height) LG_NOEXCEPT;
int32_t lg_init_host(lg_renderer* glass, void* device, void* context) LG_NOEXCEPT;
int32_t lg_configure(lg_renderer* glass, const lg_settings* settings) LG_NOEXCEPT;
int32_t lg_prepare(lg_renderer* glass, int32_t width, int32_t height,
                   int32_t dxgi_format) LG_NOEXCEPT;
int32_t lg_resize(lg_renderer* glass, int32_t width, int32_t height) LG_NOEXCEPT;
void* lg_device(const lg_renderer* glass) LG_NOEXCEPT;   // ID3D11Device*, not AddRef'ed
void* lg_context(const lg_renderer* glass) LG_NOEXCEPT;  // ID3D11DeviceContext*, likewise

// A window's backdrop. Pixels are RGBA8 with straight alpha, and paths are UTF-8.
int32_t lg_clear_background(lg_renderer* glass, lg_color color) LG_NOEXCEPT;  // drops the image
int32_t lg_set_background_image(lg_renderer* glass, const void* rgba, int32_t width, int32_t height,
                                int32_t pitch) LG_NOEXCEPT;
int32_t lg_load_background_image(lg_renderer* glass, const char* file) LG_NOEXCEPT;

lg_shape* lg_create_shape(lg_renderer* glass, const void* rgba, int32_t width, int32_t height,
                          int32_t pitch) LG_NOEXCEPT;
void lg_destroy_shape(lg_shape* shape) LG_NOEXCEPT;

int32_t lg_begin_frame(lg_renderer* glass, const lg_host_frame* frame) LG_NOEXCEPT;  // null: window
void lg_draw_panel(lg_renderer* glass, const lg_panel* panel) LG_NOEXCEPT;
void lg_draw_layer(lg_renderer* glass, const lg_shape* shape, const lg_layer* layer) LG_NOEXCEPT;
void* lg_flush(lg_renderer* glass) LG_NOEXCEPT;        // ID3D11RenderTargetView*, or null
int32_t lg_end_frame(lg_renderer* glass) LG_NOEXCEPT;  // fails if any call in the frame did

int32_t lg_text_tone(lg_renderer* glass, int32_t probe) LG_NOEXCEPT;  // an LG_TONE_
int32_t lg_capture(lg_renderer* glass, const char* folder) LG_NOEXCEPT;

#ifdef __cplusplus
}
#endif

#endif
