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

#include <algorithm>
#include <deque>
#include <vector>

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
    if (frame_ != ImGui::GetFrameCount()) sheets_.clear();
    frame_ = ImGui::GetFrameCount();
    const ImGuiWindow& window = *ImGui::GetCurrentWindowRead();
    config.corners = CornerStyle::Round;
    config.opacity *= ImGui::GetStyle().Alpha;
#ifdef IMGUI_HAS_DOCK
    if (window.DockIsActive) return DockedBackground(window, config);
    if (window.ViewportOwned) return;  // a window of the desktop, with nothing of ours behind it
#endif

    ImRect rect = window.Rect();
    if (IsEmbedded(window)) {
      config.clip = Place(window, window.ParentWindow->ClipRect);
      // ImGui may have drawn its scroll bars already, with its parent.
      rect.Max = {rect.Max.x - window.ScrollbarSizes.x, rect.Max.y - window.ScrollbarSizes.y};
    }
    config.radius = window.WindowRounding / scale;
    if (AddPane(*window.DrawList, window, rect, config) && drew_) HideBackground(window);
  }

  // Init it on ImGui's device. Error, LightAngle, ReduceTransparency and TextToneOf work as usual.
  // While it cannot draw, windows keep their own backgrounds.
  Renderer renderer;
  float scale = 1;        // of the style: pass the DPI / 96
  float white_level = 1;  // see HostFrame

 private:
  struct Pane {
    const ImGuiWindow* window;
    Rect rect;
    GlassConfig config;
  };

  // The glass that is drawn ahead of one draw list: a window's, or that of all which share a dock.
  struct Sheet {
    ImGuiGlass* owner;
    const ImDrawList* list;
    float viewport_width;
    std::vector<Pane> panes;
  };

  static bool IsEmbedded(const ImGuiWindow& window) {
    return (window.Flags & ImGuiWindowFlags_ChildWindow) &&
           !(window.Flags & ImGuiWindowFlags_Popup);
  }

  // From ImGui's coordinates to the glass's, in the window's viewport.
  Rect Place(const ImGuiWindow& window, const ImRect& r) const {
    const ImVec2 origin = window.Viewport->Pos;
    return {(r.Min.x - origin.x) / scale, (r.Min.y - origin.y) / scale, r.GetWidth() / scale,
            r.GetHeight() / scale};
  }

  // False if the window has its glass already, because Begin was called again to append.
  bool AddPane(ImDrawList& list, const ImGuiWindow& window, const ImRect& rect,
               const GlassConfig& config) {
    auto sheet = std::ranges::find(sheets_, &list, &Sheet::list);
    if (sheet == sheets_.end()) {
      ImDrawCmd command;
      command.UserCallback = Draw;
      command.UserCallbackData =
          &sheets_.emplace_back(Sheet{this, &list, window.Viewport->Size.x / scale, {}});
      list.CmdBuffer.push_front(command);
      sheet = sheets_.end() - 1;
    }
    std::vector<Pane>& panes = sheet->panes;
    if (std::ranges::find(panes, &window, &Pane::window) != panes.end()) return false;
    panes.push_back({&window, Place(window, rect), config});
    return true;
  }

#ifdef IMGUI_HAS_DOCK
  // The dock's host draws the fills of its windows, and then their tabs, bars and borders. The
  // glass goes ahead of all that.
  void DockedBackground(const ImGuiWindow& window, GlassConfig config) {
    const ImGuiWindow& host = *window.DockNode->HostWindow;
    if (!window.DockTabIsVisible || host.ViewportOwned) return;

    // Only on the dock's outline is a corner round, and only there does a shadow reach out.
    const ImRect rect = window.DockNode->Rect(), dock = host.Rect();
    const bool left = rect.Min.x <= dock.Min.x, top = rect.Min.y <= dock.Min.y,
               right = rect.Max.x >= dock.Max.x, bottom = rect.Max.y >= dock.Max.y;
    const auto radius = [&](bool outer) { return outer ? host.WindowRounding / scale : 0; };
    config.radius = {radius(top && left), radius(top && right), radius(bottom && right),
                     radius(bottom && left)};
    const ImRect room = IsEmbedded(host) ? host.OuterRectClipped : host.Viewport->GetMainRect();
    ImRect clip(left ? room.Min.x : rect.Min.x, top ? room.Min.y : rect.Min.y,
                right ? room.Max.x : rect.Max.x, bottom ? room.Max.y : rect.Max.y);
    clip.ClipWithFull(room);
    config.clip = Place(window, clip);
    config.edge = EdgeStyle::Crisp;

    ImDrawList& list = *host.DrawList;
    list.ChannelsSetCurrent(DOCKING_HOST_DRAW_CHANNEL_BG);
    if (AddPane(list, window, rect, config) && drew_) CutOut(list, rect);
    list.ChannelsSetCurrent(DOCKING_HOST_DRAW_CHANNEL_FG);
  }

  // Keeps what the list holds so far out of `hole`, by drawing it on each side of the hole. One
  // fill can lie under many windows, as that of a dockspace with a pass-through centre does.
  static void CutOut(ImDrawList& list, const ImRect& hole) {
    list.AddDrawCmd();  // for what comes later
    ImVector<ImDrawCmd> commands;
    commands.swap(list.CmdBuffer);
    for (ImDrawCmd command : commands) {
      const ImRect all(command.ClipRect);
      ImRect cut = hole;
      cut.ClipWithFull(all);
      if (command.ElemCount > 0 && cut.GetArea() > 0) {
        for (const ImRect& side : {ImRect(all.Min.x, cut.Min.y, cut.Min.x, cut.Max.y),
                                   ImRect(cut.Max.x, cut.Min.y, all.Max.x, cut.Max.y),
                                   ImRect(all.Min.x, cut.Max.y, all.Max.x, all.Max.y)}) {
          command.ClipRect = side.ToVec4();
          if (side.GetArea() > 0) list.CmdBuffer.push_back(command);
        }
        // Kept even if it is empty: ImGui finds the next channel's indices from the last command.
        command.ClipRect = {all.Min.x, all.Min.y, all.Max.x, cut.Min.y};
      }
      list.CmdBuffer.push_back(command);
    }
  }
#endif

  // Begin has already filled the window, and that fill comes first in its list.
  static void HideBackground(const ImGuiWindow& window) {
    if (window.Flags & ImGuiWindowFlags_NoBackground) return;
    const ImGuiCol role = window.Flags & (ImGuiWindowFlags_Popup | ImGuiWindowFlags_Tooltip)
                              ? ImGuiCol_PopupBg
                          : window.Flags & ImGuiWindowFlags_ChildWindow ? ImGuiCol_ChildBg
                                                                        : ImGuiCol_WindowBg;
    const ImU32 clear = ImGui::GetColorU32(role) & ~IM_COL32_A_MASK;
    for (ImDrawVert& vertex : window.DrawList->VtxBuffer) {
      if ((vertex.col & ~IM_COL32_A_MASK) != clear) return;
      vertex.col = clear;
    }
  }

  static void Draw(const ImDrawList*, const ImDrawCmd* command) {
    const Sheet& sheet = *static_cast<const Sheet*>(command->UserCallbackData);
    ImGuiGlass* owner = sheet.owner;
    Renderer& glass = owner->renderer;
    owner->drew_ = false;
    if (!glass) return;
    ID3D11RenderTargetView* target = nullptr;
    D3D11_VIEWPORT viewport{};
    UINT count = 1;
    glass.GetContext()->OMGetRenderTargets(1, &target, nullptr);
    glass.GetContext()->RSGetViewports(&count, &viewport);

    glass.Scale(viewport.Width / sheet.viewport_width);
    glass.BeginFrame({.target = target, .white_level = owner->white_level});
    for (const auto& [window, rect, config] : sheet.panes)
      glass.RenderGlass(rect.x, rect.y, rect.width, rect.height, config);
    owner->drew_ = glass.EndFrame();
    if (target) target->Release();
  }

  std::deque<Sheet> sheets_;  // of this frame
  int frame_ = -1;
  bool drew_ = true;
};

}  // namespace LiquidGlass
