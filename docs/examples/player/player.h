// A media player's controls: where they lie, how they move, and their glass. Lengths are at 96 DPI.
#pragma once

#include <array>

#include "LiquidGlass.h"
#include "LiquidGlassMotion.h"

namespace player {

using LiquidGlass::Point, LiquidGlass::Rect;

inline constexpr int kTabs = 4, kSongs = 40;
inline constexpr float kRowHeight = 64, kListTop = 84;
inline constexpr LiquidGlass::Color kAccent{0, 0.48f, 1};

enum Button { kPrevious, kPlay, kNext, kMore, kButtons };
enum Option { kDark, kReduceTransparency, kReduceMotion, kOptions };

struct Layout {
  explicit Layout(const Point& size = {1280, 720});

  Rect Tab(int tab) const;
  Rect OptionRow(int option) const;

  Rect artwork, list, top_edge, tab_bar, slider, popover;
  std::array<Rect, kButtons> buttons;
};

struct Mouse {
  Point at;
  bool down = false;
  float wheel = 0;  // in notches, upward
};

struct Player {
  void Update(const Point& size, const Mouse& mouse, float seconds);
  bool IsMoving() const;

  // The glass that carries labels, and then the lenses that lie over those.
  void DrawGlass(LiquidGlass::Renderer& glass) const;
  void DrawLenses(LiquidGlass::Renderer& glass) const;

  Rect Popover() const;

  Layout layout;
  std::array<bool, kOptions> options{};
  int tab = 1, song = 2;
  bool playing = false, open = false;
  float position = 0.38f;  // in the song
  float scrolled_to = 150;

  LiquidGlass::Spring scroll{scrolled_to, {0.4f, 1}}, opening{0, {0.45f, 0.72f}};
  LiquidGlass::RectSpring selection, thumb{{0.2f, 0.8f}};
  std::array<LiquidGlass::Press, kButtons> presses;

 private:
  enum class Grip { None, Button, Tabs, Slider };

  void Click(const Point& at);

  Grip grip_ = Grip::None;
  int held_button_ = 0;
  bool was_down_ = false;
};

}  // namespace player
