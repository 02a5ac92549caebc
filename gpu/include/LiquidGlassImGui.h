// Glass backgrounds for Dear ImGui windows, with ImGui's Direct3D 11 back end. This header is all
// there is to it, and the library does not need it.
//
//   LiquidGlass::ImGuiGlass glass;
//   glass.renderer.Init(device, context);
//
//   ImGui::Begin("Tools");
//   glass.Background();
//   ...
//   ImGui::End();
//
// The glass is drawn within ImGui_ImplDX11_RenderDrawData, into the target that is bound then, so
// it refracts the scene and every window below its own. Keep the object alive until that call.
#pragma once

#include <imgui.h>
#include <imgui_internal.h>

#include <deque>

#include "LiquidGlass.h"

namespace LiquidGlass {

class ImGuiGlass {
 public:
  ImGuiGlass() = default;
  ImGuiGlass(const ImGuiGlass&) = delete;  // draw lists point into it
  ImGuiGlass& operator=(const ImGuiGlass&) = delete;

  // Call one of these straight after Begin, BeginChild or BeginPopup. This one takes a tint from
  // the style's background colour, and keeps the style's text legible.
  void Background(GlassPreset preset = GlassPreset::Regular) {
    const ImVec2 size = ImGui::GetWindowSize();
    GlassConfig config = PresetConfig(preset, size.x / scale, size.y / scale);
    const ImVec4 ground = ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
    const ImVec4 text = ImGui::GetStyleColorVec4(ImGuiCol_Text);
    config.tint = {ground.x, ground.y, ground.z, 2 * config.tint.a};
    config.legible_for = {text.x, text.y, text.z};
    Background(config);
  }

  // The window gives the corners and the clip, and the style's alpha fades the glass.
  void Background(GlassConfig config) {
    if (frame_ != ImGui::GetFrameCount()) panes_.clear();
    frame_ = ImGui::GetFrameCount();
    const ImGuiWindow& window = *ImGui::GetCurrentWindowRead();
    ImDrawList& list = *window.DrawList;
    if (list.CmdBuffer[0].UserCallback == Draw) return;  // Begin was called again, to append

    const ImGuiViewport& viewport = *window.Viewport;
    const auto place = [&](const ImRect& r) {
      return Rect{(r.Min.x - viewport.Pos.x) / scale, (r.Min.y - viewport.Pos.y) / scale,
                  r.GetWidth() / scale, r.GetHeight() / scale};
    };
    ImRect rect = window.Rect();
    const bool embedded =
        (window.Flags & ImGuiWindowFlags_ChildWindow) && !(window.Flags & ImGuiWindowFlags_Popup);
    if (embedded) {
      config.clip = place(window.ParentWindow->ClipRect);
      // ImGui may have drawn its scroll bars already, with its parent.
      rect.Max = {rect.Max.x - window.ScrollbarSizes.x, rect.Max.y - window.ScrollbarSizes.y};
    }
    config.radius = window.WindowRounding / scale;
    config.corners = CornerStyle::Round;
    config.opacity *= ImGui::GetStyle().Alpha;

    ImDrawCmd command;
    command.UserCallback = Draw;
    command.UserCallbackData =
        &panes_.emplace_back(Pane{this, place(rect), config, viewport.Size.x / scale});
    list.CmdBuffer.push_front(command);
    if (drew_) HideBackground(window, list);
  }

  // Init it on ImGui's device. Error, LightAngle, ReduceTransparency and TextToneOf work as usual.
  // While it cannot draw, windows keep their own backgrounds.
  Renderer renderer;
  float scale = 1;        // of the style: pass the DPI / 96
  float white_level = 1;  // see HostFrame

 private:
  struct Pane {
    ImGuiGlass* owner;
    Rect rect;
    GlassConfig config;
    float viewport_width;
  };

  // Begin has already filled the window, and that fill comes first in its list.
  static void HideBackground(const ImGuiWindow& window, ImDrawList& list) {
    if (window.Flags & ImGuiWindowFlags_NoBackground) return;
    const ImGuiCol role = window.Flags & (ImGuiWindowFlags_Popup | ImGuiWindowFlags_Tooltip)
                              ? ImGuiCol_PopupBg
                          : window.Flags & ImGuiWindowFlags_ChildWindow ? ImGuiCol_ChildBg
                                                                        : ImGuiCol_WindowBg;
    const ImU32 clear = ImGui::GetColorU32(role) & ~IM_COL32_A_MASK;
    for (ImDrawVert& vertex : list.VtxBuffer) {
      if ((vertex.col & ~IM_COL32_A_MASK) != clear) return;
      vertex.col = clear;
    }
  }

  static void Draw(const ImDrawList*, const ImDrawCmd* command) {
    const auto& [owner, rect, config, viewport_width] =
        *static_cast<const Pane*>(command->UserCallbackData);
    Renderer& glass = owner->renderer;
    owner->drew_ = false;
    if (!glass) return;
    ID3D11RenderTargetView* target = nullptr;
    D3D11_VIEWPORT viewport{};
    UINT count = 1;
    glass.GetContext()->OMGetRenderTargets(1, &target, nullptr);
    glass.GetContext()->RSGetViewports(&count, &viewport);

    glass.Scale(viewport.Width / viewport_width);
    glass.BeginFrame({.target = target, .white_level = owner->white_level});
    glass.RenderGlass(rect.x, rect.y, rect.width, rect.height, config);
    owner->drew_ = glass.EndFrame();
    if (target) target->Release();
  }

  std::deque<Pane> panes_;  // of this frame
  int frame_ = -1;
  bool drew_ = true;
};

}  // namespace LiquidGlass
