// Motion for glass controls. It only computes numbers and rectangles, and is all in this header.
//
//   const LiquidGlass::Tick tick{seconds_since_the_last_frame};
//   selection.Advance(tabs[chosen], tick);
//   const LiquidGlass::Rect r = selection.Stretched();
//   glass.RenderGlass(r.x, r.y, r.width, r.height);
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "LiquidGlass.h"

namespace LiquidGlass {

// Whether Windows' "Animation effects" are turned off.
inline bool PrefersReducedMotion() noexcept {
  BOOL animates = TRUE;
  SystemParametersInfoW(SPI_GETCLIENTAREAANIMATION, 0, &animates, 0);
  return !animates;
}

// The time from one frame to the next.
struct Tick {
  float seconds = 0;
  bool reduced_motion = PrefersReducedMotion();  // all then is at once where it is going
};

struct SpringStyle {
  float response = 0.35f;  // the seconds of one swing, were it not damped
  float damping = 0.8f;    // up to 1, which never overshoots
};

// A number that follows a target. Each step is the exact solution, so the frame rate has no say.
class Spring {
 public:
  Spring() = default;
  explicit Spring(float start, const SpringStyle& style = {}) noexcept
      : style_(style), value_(start), target_(start) {}

  // A target that is not finite is ignored.
  void Advance(float target, const Tick& tick) noexcept {
    if (std::isfinite(target)) target_ = target;
    if (tick.reduced_motion || !(style_.response > 0) || std::isinf(tick.seconds))
      return Jump(target_);
    if (!(tick.seconds > 0)) return;

    const double t = tick.seconds, rate = 2 * std::numbers::pi / style_.response;
    const double damping = style_.damping < 1 ? (std::max)(style_.damping, 0.01f) : 1;
    const double decay = damping * rate, swing = rate * std::sqrt(1 - damping * damping);
    const double left = std::exp(-decay * t), cosine = std::cos(swing * t);
    const double sine = swing > 0 ? std::sin(swing * t) / swing : t;
    const double away = value_ - target_;
    value_ = target_ + left * (away * cosine + (velocity_ + decay * away) * sine);
    velocity_ = left * (velocity_ * cosine - (rate * rate * away + decay * velocity_) * sine);
    if (std::abs(value_ - target_) + std::abs(velocity_) / rate < 1e-4) Jump(target_);
  }

  void Jump(float value) noexcept {
    value_ = target_ = value;
    velocity_ = 0;
  }

  float Value() const noexcept { return static_cast<float>(value_); }
  float Velocity() const noexcept { return static_cast<float>(velocity_); }  // in a second
  bool AtRest() const noexcept { return value_ == target_ && velocity_ == 0; }

 private:
  SpringStyle style_;
  double value_ = 0, velocity_ = 0;
  float target_ = 0;
};

// About its centre.
inline Rect Scaled(const Rect& rect, float across, float down) noexcept {
  return {rect.x + rect.width * (1 - across) / 2, rect.y + rect.height * (1 - down) / 2,
          rect.width * across, rect.height * down};
}

// Longer in the way that it moves and thinner across it, with the same area. The velocity is in
// pixels a second, and no side grows by more than the share `most`.
inline Rect Stretched(const Rect& rect, const Point& velocity, float most = 0.3f) noexcept {
  constexpr float kFast = 1500;
  const float lean = std::tanh((std::abs(velocity.x) - std::abs(velocity.y)) / kFast);
  const float gain = std::pow(1 + most, lean);
  return Scaled(rect, gain, 1 / gain);
}

// The rectangle that is `progress` of the way, which a spring may take beyond 0..1.
inline Rect Morph(const Rect& from, const Rect& to, float progress) noexcept {
  const auto at = [progress](float a, float b) { return std::lerp(a, b, progress); };
  return {at(from.x, to.x), at(from.y, to.y), (std::max)(at(from.width, to.width), 0.0f),
          (std::max)(at(from.height, to.height), 0.0f)};
}

// A rectangle that follows a target. It starts at the first one that it is given.
class RectSpring {
 public:
  RectSpring() = default;
  explicit RectSpring(const SpringStyle& style) noexcept { springs_.fill(Spring(0, style)); }

  void Advance(const Rect& target, Tick tick) noexcept {
    if (!started_) tick.reduced_motion = started_ = true;
    springs_[0].Advance(target.x + target.width / 2, tick);
    springs_[1].Advance(target.y + target.height / 2, tick);
    springs_[2].Advance(target.width, tick);
    springs_[3].Advance(target.height, tick);
  }

  Rect Value() const noexcept {
    const float width = (std::max)(springs_[2].Value(), 0.0f);
    const float height = (std::max)(springs_[3].Value(), 0.0f);
    return {springs_[0].Value() - width / 2, springs_[1].Value() - height / 2, width, height};
  }
  Point Velocity() const noexcept { return {springs_[0].Velocity(), springs_[1].Velocity()}; }
  Rect Stretched() const noexcept { return LiquidGlass::Stretched(Value(), Velocity()); }
  bool AtRest() const noexcept { return std::ranges::all_of(springs_, &Spring::AtRest); }

 private:
  std::array<Spring, 4> springs_;  // the centre and the size
  bool started_ = false;
};

// A control that swells and lights up while it is held.
class Press {
 public:
  void Advance(bool held, const Point& pointer, const Tick& tick) noexcept {
    if (held) pointer_ = pointer;
    swells_ = !tick.reduced_motion;
    depth_.Advance(held ? 1.0f : 0.0f, tick);
  }

  // By up to `pixels` at each end of its longer side. With reduced motion it only lights up.
  Rect Swollen(const Rect& rect, float pixels = 5) const noexcept {
    const float longer = (std::max)({rect.width, rect.height, 1.0f});
    const float gain = swells_ ? 1 + 2 * pixels * depth_.Value() / longer : 1;
    return Scaled(rect, gain, gain);
  }

  // For GlassConfig::spotlight.
  Spotlight Light(float radius = 60) const noexcept {
    if (depth_.Value() <= 0) return {};
    return {pointer_, radius, 0.35f * (std::min)(depth_.Value(), 1.0f)};
  }

  bool AtRest() const noexcept { return depth_.AtRest(); }

 private:
  Spring depth_{0, {0.25f, 0.6f}};
  Point pointer_;
  bool swells_ = true;
};

}  // namespace LiquidGlass
