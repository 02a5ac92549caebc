// A user's C program, on the DLL. It exits with 0 only if a panel over a flat grey looks like that,
// and if bad calls fail with a reason.
#define COBJMACROS
#include <d3d11.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "LiquidGlassC.h"

static lg_renderer* glass;

static void expect(int holds, const char* what) {
  if (holds) return;
  printf("FAILED: %s. %s\n", what, lg_error(glass));
  exit(EXIT_FAILURE);
}

static int red_at(ID3D11RenderTargetView* target, UINT x, UINT y) {
  const D3D11_TEXTURE2D_DESC desc = {
      1, 1, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0}, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ,
      0};
  const D3D11_BOX pixel = {x, y, 0, x + 1, y + 1, 1};
  ID3D11DeviceContext* context = lg_context(glass);
  ID3D11Resource *frame, *staging;
  D3D11_MAPPED_SUBRESOURCE mapped;
  expect(target != NULL, "a target");
  ID3D11RenderTargetView_GetResource(target, &frame);
  ID3D11Device_CreateTexture2D((ID3D11Device*)lg_device(glass), &desc, NULL,
                               (ID3D11Texture2D**)&staging);
  ID3D11DeviceContext_CopySubresourceRegion(context, staging, 0, 0, 0, 0, frame, 0, &pixel);
  expect(SUCCEEDED(ID3D11DeviceContext_Map(context, staging, 0, D3D11_MAP_READ, 0, &mapped)),
         "map");
  const int red = *(const unsigned char*)mapped.pData;
  ID3D11DeviceContext_Unmap(context, staging, 0);
  ID3D11Resource_Release(frame);
  ID3D11Resource_Release(staging);
  return red;
}

int main(void) {
  const HWND window =
      CreateWindowA("STATIC", "", WS_POPUP | WS_VISIBLE, 0, 0, 200, 160, 0, 0, 0, 0);
  expect(lg_version() == LG_VERSION && !lg_end_frame(NULL), "the version, and no renderer");
  glass = lg_create();
  expect(lg_init_window(glass, window, 200, 160), "init");
  expect(!lg_load_background_image(glass, "\xff\xfe.png") && *lg_error(glass), "a bad path");
  lg_clear_background(glass, (lg_color){200 / 255.0f, 200 / 255.0f, 200 / 255.0f, 1});

  // As a later version's header might declare it.
  struct {
    lg_panel known;
    int later;
  } panel = {.known.size = sizeof panel};
  expect(lg_panel_defaults(&panel.known, LG_PRESET_NONE, (lg_rect){40, 30, 120, 100}), "defaults");
  lg_begin_frame(glass, NULL);
  lg_draw_panel(glass, &panel.known);
  expect(red_at(lg_flush(glass), 0, 0) == 200, "the background");
  expect(red_at(lg_flush(glass), 100, 80) == 184, "the glass");  // 200 x 0.92
  expect(lg_end_frame(glass), "a frame");

  panel.later = 1;
  lg_begin_frame(glass, NULL);
  lg_draw_panel(glass, &panel.known);
  expect(!lg_end_frame(glass) && strstr(lg_error(glass), "later version"), "an unknown field");
  panel.known.size = 0;
  lg_begin_frame(glass, NULL);
  lg_draw_panel(glass, &panel.known);
  expect(!lg_end_frame(glass) && strstr(lg_error(glass), "sizeof"), "no size");

  lg_panel cut = {.size = offsetof(lg_panel, crisp_edge)};
  expect(!lg_panel_defaults(&cut, LG_PRESET_CLEAR, (lg_rect){0, 0, 9, 9}), "a struct that is cut short");

  lg_layer layer = {.size = sizeof layer};
  expect(lg_layer_defaults(&layer, (lg_rect){40, 30, 120, 100}), "a layer");
  layer.translucency = 0;
  lg_shape* white = lg_create_shape(glass, "\xff\xff\xff\xff", 1, 1, 4);
  for (int erases = 0; erases <= 1; ++erases) {
    lg_begin_frame(glass, NULL);
    lg_draw_layer(glass, white, &layer);
    expect(red_at(lg_flush(glass), 100, 80) == (erases ? 0 : 255), "a layer's blend");
    expect(lg_end_frame(glass), "a frame with a layer");
    layer.blend = LG_BLEND_DESTINATION_OUT;
  }

  lg_destroy_shape(white);
  lg_destroy(glass);
  return EXIT_SUCCESS;
}
