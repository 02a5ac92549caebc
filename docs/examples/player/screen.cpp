#include "screen.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <initializer_list>
#include <string>

namespace player {
namespace {

std::string TitleOf(int song) {
  constexpr const char* kFirst[] = {"Low",   "Paper",  "Northern", "Slow",
                                    "Amber", "Hollow", "Glass",    "Late"};
  constexpr const char* kSecond[] = {"Tide",    "Lanterns", "Lights", "Orbit",
                                     "Harbour", "Hills",    "Garden"};
  return std::string(kFirst[song % 8]) + ' ' + kSecond[song % 7];
}

ImU32 Hue(int song, float turn, float saturation, float value) {
  return ImColor::HSV(std::fmod(0.59f + 0.382f * static_cast<float>(song) + turn, 1.0f), saturation,
                      value);
}

// Draws at 96 DPI.
class Painter {
 public:
  Painter(const Player& player, float scale)
      : player_(player), layout_(player.layout), scale_(scale), dark_(player.options[kDark]) {}

  // All that lies under the glass.
  void Content() {
    Box(layout_.list, dark_ ? IM_COL32(16, 16, 20, 255) : IM_COL32_WHITE);
    for (int song = 0; song < kSongs; ++song) {
      const float top = kListTop + kRowHeight * static_cast<float>(song) - player_.scroll.Value();
      if (top > -kRowHeight && top < layout_.list.height) Row(song, top);
    }
    // The list pales toward the title.
    const Rect& edge = layout_.top_edge;
    const ImU32 paper = dark_ ? IM_COL32(16, 16, 20, 0) : IM_COL32(255, 255, 255, 0);
    Gradient(edge, paper | IM_COL32(0, 0, 0, 215), paper);

    Landscape(layout_.artwork, player_.song);
    const Rect& slider = layout_.slider;
    Text({slider.x, slider.y - 74}, TitleOf(player_.song), IM_COL32_WHITE, Screen::kTitleSize);
    Text({slider.x, slider.y - 42}, "Field Recordings", IM_COL32(255, 255, 255, 190));
    Box(slider, IM_COL32(255, 255, 255, 90), 3);
    Box({slider.x, slider.y, slider.width * player_.position, slider.height}, IM_COL32_WHITE, 3);
  }

  // All that lies on it.
  void Labels() {
    constexpr const char* kTabNames[] = {"Home", "Library", "Radio", "Search"};
    Text({layout_.list.x + 28, 24}, kTabNames[player_.tab], Ink(), Screen::kTitleSize);
    for (int tab = 0; tab < kTabs; ++tab) {
      const Point middle = Middle(layout_.Tab(tab));
      const ImU32 color = tab == player_.tab ? Accent() : Ink();
      TabIcon(tab, {middle.x, middle.y - 8}, color);
      Text({middle.x, middle.y + 3}, kTabNames[tab], color, 14, 0.5f);
    }

    for (const float way : {-1.0f, 1.0f}) {
      const Point middle = Middle(layout_.buttons[way < 0 ? kPrevious : kNext]);
      for (const float x : {-9.0f, 1.0f})
        Arrow({middle.x + way * x, middle.y}, way * 10, 6.5f, Ink());
    }
    const Point play = Middle(layout_.buttons[kPlay]), more = Middle(layout_.buttons[kMore]);
    if (player_.playing) {
      for (const float x : {-8.0f, 2.0f})
        Box({play.x + x, play.y - 10, 6, 20}, IM_COL32_WHITE, 1.5f);
    } else {
      Arrow({play.x - 7, play.y}, 19, 11, IM_COL32_WHITE);
    }
    for (const float x : {-7.0f, 0.0f, 7.0f}) Disc({more.x + x, more.y}, 2, Ink());
    Options();
  }

 private:
  static Point Middle(const Rect& r) { return {r.x + r.width / 2, r.y + r.height / 2}; }
  ImVec2 At(float x, float y) const { return {x * scale_, y * scale_}; }
  ImVec2 End(const Rect& r) const { return At(r.x + r.width, r.y + r.height); }
  ImU32 Ink(float alpha = 1) const {
    return dark_ ? ImColor(1.0f, 1.0f, 1.0f, alpha) : ImColor(0.05f, 0.05f, 0.08f, alpha);
  }
  ImU32 Accent() const { return dark_ ? ImColor(0.35f, 0.68f, 1.0f) : ImColor(0.0f, 0.38f, 0.9f); }

  void Box(const Rect& r, ImU32 color, float radius = 0) {
    list_.AddRectFilled(At(r.x, r.y), End(r), color, radius * scale_);
  }
  void Gradient(const Rect& r, ImU32 top, ImU32 bottom) {
    list_.AddRectFilledMultiColor(At(r.x, r.y), End(r), top, top, bottom, bottom);
  }
  void Disc(const Point& p, float radius, ImU32 color) {
    list_.AddCircleFilled(At(p.x, p.y), radius * scale_, color, radius > 100 ? 256 : 0);
  }
  void Ring(const Point& p, float radius, ImU32 color) {
    list_.AddCircle(At(p.x, p.y), radius * scale_, color, 0, 2 * scale_);
  }
  void Stroke(const Point& origin, std::initializer_list<Point> points, ImU32 color) {
    for (const Point& p : points) list_.PathLineTo(At(origin.x + p.x, origin.y + p.y));
    list_.PathStroke(color, 0, 2 * scale_);
  }
  void Arrow(const Point& base, float length, float half, ImU32 color) {
    const float turn = std::copysign(half, length);  // ImGui smooths only what runs clockwise
    list_.AddTriangleFilled(At(base.x, base.y - turn), At(base.x + length, base.y),
                            At(base.x, base.y + turn), color);
  }
  // `align` is from 0, which begins at p, to 1, which ends there.
  void Text(const Point& p, const std::string& text, ImU32 color, float size = Screen::kTextSize,
            float align = 0) {
    const auto& fonts = ImGui::GetIO().Fonts->Fonts;
    ImFont* font = size > Screen::kTextSize ? fonts.back() : fonts.front();
    const float width = font->CalcTextSizeA(size, 1e9f, 0, text.c_str()).x;
    list_.AddText(font, size * scale_, At(p.x - align * width, p.y), color, text.c_str());
  }

  // A song's cover: a sun behind round hills.
  void Landscape(const Rect& r, int song) {
    list_.PushClipRect(At(r.x, r.y), End(r));
    Gradient({r.x, r.y, r.width, r.height * 0.7f}, Hue(song, 0.3f, 0.75f, 0.6f),
             Hue(song, 0.7f, 0.6f, 1));
    Disc({r.x + r.width * 0.62f, r.y + r.height * 0.42f}, r.width * 0.2f,
         IM_COL32(255, 238, 170, 255));
    for (int hill = 0; hill < 5; ++hill) {
      const auto n = static_cast<float>(hill);
      const float radius = r.width * (0.9f - 0.1f * n);
      Disc({r.x + r.width * (hill % 2 ? 0.85f : 0.15f),
            r.y + r.height * (0.47f + 0.1f * n) + radius},
           radius, Hue(song, 0.52f - 0.085f * n, 0.62f + 0.07f * n, 0.85f - 0.06f * n));
    }
    list_.PopClipRect();
  }

  void Row(int song, float top) {
    const float left = layout_.list.x + 28, right = layout_.list.x + layout_.list.width - 28;
    Landscape({left, top + 6, 104, 52}, song);
    Text({left + 120, top + 13}, TitleOf(song), song == player_.song ? Accent() : Ink());
    Text({left + 120, top + 33}, "Field Recordings, volume " + std::to_string(1 + song / 8),
         Ink(0.6f), 14);
    char length[16];
    std::snprintf(length, sizeof length, "%d:%02d", 2 + song * 7 % 4, song * 37 % 60);
    Text({right, top + 24}, length, Ink(0.6f), 14, 1);
    Box({left + 120, top + kRowHeight - 1, right - left - 120, 1}, Ink(0.1f));
  }

  void TabIcon(int tab, const Point& p, ImU32 color) {
    if (tab == 0) {
      Stroke(p, {{0, 7}, {-7, 7}, {-7, -1}, {0, -8}, {7, -1}, {7, 7}, {0, 7}}, color);
    } else if (tab == 1) {
      for (const float y : {-6.0f, 0.0f, 6.0f})
        Stroke(p, {{-8, y}, {y > 0 ? 2.0f : 8.0f, y}}, color);
    } else if (tab == 2) {
      Disc(p, 2.5f, color);
      Ring(p, 8, color);
    } else {
      Ring({p.x - 1.5f, p.y - 1.5f}, 6, color);
      Stroke(p, {{3, 3}, {8, 8}}, color);
    }
  }

  // They ride on the popover, and show once it has nearly its size.
  void Options() {
    constexpr const char* kNames[] = {"Dark", "Reduce transparency", "Reduce motion"};
    const Rect popover = player_.Popover();
    const ImU32 ink = Ink(std::clamp(4 * player_.opening.Value() - 3, 0.0f, 1.0f));
    for (int option = 0; option < kOptions; ++option) {
      const float y = popover.y + layout_.OptionRow(option).y - layout_.popover.y;
      Text({popover.x + 50, y + 14}, kNames[option], ink);
      if (player_.options[option])
        Stroke({popover.x + 30, y + 22}, {{-6, 0}, {-2, 5}, {6, -6}}, ink);
    }
  }

  const Player& player_;
  const Layout& layout_;
  float scale_;
  bool dark_;
  ImDrawList& list_ = *ImGui::GetBackgroundDrawList();
};

}  // namespace

// A Flush leaves ImGui's state on the context as it was.
template <auto kDraw>
void Screen::DrawAndFlush(const ImDrawList*, const ImDrawCmd* command) {
  const auto& screen = *static_cast<const Screen*>(command->UserCallbackData);
  (screen.player.*kDraw)(*screen.glass_);
  screen.glass_->Flush();
}

void Screen::Show(LiquidGlass::Renderer& glass, float scale) {
  const ImGuiIO& io = ImGui::GetIO();
  const bool ours = !io.WantCaptureMouse;
  player.Update({io.DisplaySize.x / scale, io.DisplaySize.y / scale},
                {{io.MousePos.x / scale, io.MousePos.y / scale},
                 ours && io.MouseDown[0],
                 ours ? io.MouseWheel : 0},
                io.DeltaTime);
  glass_ = &glass.Scale(scale);

  Painter painter(player, scale);
  painter.Content();
  ImGui::GetBackgroundDrawList()->AddCallback(DrawAndFlush<&Player::DrawGlass>, this);
  painter.Labels();
  ImGui::GetBackgroundDrawList()->AddCallback(DrawAndFlush<&Player::DrawLenses>, this);
}

}  // namespace player
