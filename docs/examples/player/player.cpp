#include "player.h"

#include <algorithm>
#include <cmath>

namespace player {
namespace {

using LiquidGlass::GlassAppearance, LiquidGlass::GlassConfig, LiquidGlass::GlassPreset;

Rect Around(float x, float y, float width, float height) {
  return {x - width / 2, y - height / 2, width, height};
}

bool Holds(const Rect& rect, const Point& p) {
  return p.x >= rect.x && p.x < rect.x + rect.width && p.y >= rect.y && p.y < rect.y + rect.height;
}

GlassConfig Material(const Player& player, GlassPreset preset, const Rect& rect) {
  return PresetConfig(preset, rect,
                      player.options[kDark] ? GlassAppearance::Dark : GlassAppearance::Light);
}

void Render(LiquidGlass::Renderer& glass, const Rect& rect, const GlassConfig& material) {
  glass.RenderGlass(rect.x, rect.y, rect.width, rect.height, material);
}

}  // namespace

Layout::Layout(const Point& size) {
  artwork = {0, 0, std::round(size.x * 0.42f / 2) * 2, size.y};
  list = {artwork.width, 0, size.x - artwork.width, size.y};
  top_edge = {list.x, 0, list.width, kListTop};
  tab_bar = Around(std::round(list.x + list.width * 0.36f), size.y - 54, 380, 60);
  slider = {48, size.y - 142, artwork.width - 96, 6};
  buttons[kPrevious] = Around(artwork.width / 2 - 68, size.y - 68, 52, 52);
  buttons[kPlay] = Around(artwork.width / 2, size.y - 68, 64, 64);
  buttons[kNext] = Around(artwork.width / 2 + 68, size.y - 68, 52, 52);
  buttons[kMore] = Around(size.x - 42, 38, 44, 44);
  popover = {size.x - 280, 80, 260, 20 + 44 * kOptions};
}

Rect Layout::Tab(int tab) const {
  const float width = (tab_bar.width - 8) / kTabs;
  return {tab_bar.x + 4 + width * static_cast<float>(tab), tab_bar.y + 4, width,
          tab_bar.height - 8};
}

Rect Layout::OptionRow(int option) const {
  return {popover.x, popover.y + 10 + 44 * static_cast<float>(option), popover.width, 44};
}

void Player::Click(const Point& at) {
  for (int option = 0; open && option < kOptions; ++option) {
    if (!Holds(layout.OptionRow(option), at)) continue;
    options[option] = !options[option];
    return;
  }
  const auto button =
      std::ranges::find_if(layout.buttons, [&](const Rect& r) { return Holds(r, at); });
  held_button_ = static_cast<int>(button - layout.buttons.begin());
  const Rect& slider = layout.slider;
  if (button != layout.buttons.end()) {
    grip_ = Grip::Button;
    playing = playing != (held_button_ == kPlay);
    song = (song + kSongs + (held_button_ == kNext) - (held_button_ == kPrevious)) % kSongs;
  } else if (Holds(layout.tab_bar, at)) {
    grip_ = Grip::Tabs;
  } else if (Holds({slider.x - 20, slider.y - 16, slider.width + 40, 38}, at)) {
    grip_ = Grip::Slider;
  } else if (!open && Holds(layout.list, at) && at.y > kListTop) {
    song = std::min(static_cast<int>((at.y - kListTop + scroll.Value()) / kRowHeight), kSongs - 1);
  }
  open = !open && held_button_ == kMore;
}

void Player::Update(const Point& size, const Mouse& mouse, float seconds) {
  layout = Layout(size);
  if (mouse.down && !was_down_) Click(mouse.at);
  if (!mouse.down) grip_ = Grip::None;
  was_down_ = mouse.down;

  const Rect &bar = layout.tab_bar, &slider = layout.slider;
  if (grip_ == Grip::Tabs)
    tab =
        static_cast<int>(std::clamp((mouse.at.x - bar.x) / bar.width * kTabs, 0.0f, kTabs - 1.0f));
  if (grip_ == Grip::Slider) {
    position = std::clamp((mouse.at.x - slider.x) / slider.width, 0.0f, 1.0f);
  } else if (playing) {
    position = std::fmod(position + seconds / 200, 1.0f);
  }
  const float longest = std::max(kSongs * kRowHeight + kListTop + 100 - size.y, 0.0f);
  scrolled_to = std::clamp(scrolled_to - 90 * mouse.wheel, 0.0f, longest);

  LiquidGlass::Tick tick{seconds};
  tick.reduced_motion |= options[kReduceMotion];
  const auto lifted = [&](Grip grip, const Rect& rect, float gain) {
    return grip_ == grip && !tick.reduced_motion ? Scaled(rect, gain, gain) : rect;
  };
  scroll.Advance(scrolled_to, tick);
  opening.Advance(open ? 1.0f : 0.0f, tick);
  selection.Advance(lifted(Grip::Tabs, layout.Tab(tab), 1.3f), tick);
  thumb.Advance(
      lifted(Grip::Slider, Around(slider.x + position * slider.width, slider.y + 3, 38, 24), 1.5f),
      tick);
  for (int i = 0; i < kButtons; ++i)
    presses[i].Advance(grip_ == Grip::Button && held_button_ == i, mouse.at, tick);
}

bool Player::IsMoving() const {
  return playing || !scroll.AtRest() || !opening.AtRest() || !selection.AtRest() ||
         !thumb.AtRest() || !std::ranges::all_of(presses, &LiquidGlass::Press::AtRest);
}

Rect Player::Popover() const {
  return Morph(layout.buttons[kMore], layout.popover, opening.Value());
}

void Player::DrawGlass(LiquidGlass::Renderer& glass) const {
  glass.ReduceTransparency(options[kReduceTransparency]);
  Render(glass, layout.top_edge, Material(*this, GlassPreset::SoftEdge, layout.top_edge));

  // Controls that have one blur share its pass, so all take the material of the tab bar.
  GlassConfig control = Material(*this, GlassPreset::Regular, layout.tab_bar);
  control.radius = 99.0f;
  Render(glass, layout.tab_bar, control);

  const auto button = [&](int index, int group) {
    GlassConfig material = control;
    material.group = group;
    material.merge = 18;
    material.spotlight = presses[index].Light();
    if (index == kPlay) material.tint = {kAccent.r, kAccent.g, kAccent.b, 0.85f};
    Render(glass, presses[index].Swollen(layout.buttons[index]), material);
  };
  const bool shown = opening.Value() > 0;
  button(kMore, shown ? 2 : 0);
  if (shown) {
    GlassConfig popover = Material(*this, GlassPreset::Regular, Popover());
    popover.group = 2;
    popover.presence = std::min(4 * opening.Value(), 1.0f);
    Render(glass, Popover(), popover);
  }
  for (const int index : {kPrevious, kPlay, kNext}) button(index, 1);
}

void Player::DrawLenses(LiquidGlass::Renderer& glass) const {
  for (const Rect& rect : {selection.Stretched(), thumb.Stretched()}) {
    GlassConfig lens = Material(*this, GlassPreset::Lens, rect);
    lens.radius = 99.0f;
    lens.stacked = false;  // after a Flush it sees all the same, and the two can share a pass
    Render(glass, rect, lens);
  }
}

}  // namespace player
