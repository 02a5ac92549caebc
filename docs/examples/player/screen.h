// The player on Dear ImGui's background, which draws all that is not glass.
#pragma once

#include <imgui.h>

#include "player.h"

namespace player {

class Screen {
 public:
  static constexpr float kTextSize = 16, kTitleSize = 28;

  // Gives ImGui's atlas a font of each of those sizes. `scale` is the DPI / 96.
  static void LoadFonts(float scale);

  // Call it within an ImGui frame. The glass is drawn within ImGui_ImplDX11_RenderDrawData, so that
  // must come between the renderer's first Flush and its EndFrame.
  void Show(LiquidGlass::Renderer& glass, float scale);

  Player player;

 private:
  template <auto kDraw>
  static void DrawAndFlush(const ImDrawList*, const ImDrawCmd* command);

  LiquidGlass::Renderer* glass_ = nullptr;
};

}  // namespace player
