#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include "demo/document.h"
#include "reference/texture/texture.h"

namespace glassproof::demo {
namespace {

// Positions below are in picture heights, from the top left.
constexpr int kWidth = 1920, kHeight = 1200;

using Rgb = Eigen::Array3f;

Rgb Mix(const Rgb& from, const Rgb& to, float amount) {
  return from + (to - from) * std::clamp(amount, 0.0f, 1.0f);
}

// How much of a pixel is covered, when its centre is `depth` inside an edge.
float Coverage(float depth) { return std::clamp(depth * kHeight + 0.5f, 0.0f, 1.0f); }

Rgb Sky(float x, float y) {
  Rgb color = Mix({24, 28, 96}, {132, 58, 168}, y / 0.3f);
  color = Mix(color, {250, 104, 128}, (y - 0.24f) / 0.26f);
  color = Mix(color, {255, 190, 118}, (y - 0.46f) / 0.2f);

  constexpr float kSunX = 1.2f, kSunY = 0.38f, kSunRadius = 0.19f;
  const float inside =
      kSunRadius - std::sqrt((x - kSunX) * (x - kSunX) + (y - kSunY) * (y - kSunY));
  color = Mix(color, {255, 170, 130}, 0.4f / (1 + 300 * inside * inside));
  // Slits cross the sun, and widen toward its foot.
  const float slit = (y - kSunY + 0.1f) * 0.03f - std::abs(std::fmod(y, 0.036f) - 0.018f);
  const Rgb sun = Mix({255, 240, 130}, {255, 128, 72}, (y - kSunY + kSunRadius) / (2 * kSunRadius));
  return Mix(color, sun, Coverage(std::min(inside, -slit)));
}

struct Ridge {
  float level, swell, frequency, phase;
  Rgb crest, foot;

  float Top(float x) const {
    return level + swell * (std::sin(frequency * x + phase) +
                            0.35f * std::sin(2.3f * frequency * x + 2 * phase));
  }
};

const Ridge kRidges[] = {
    {0.570f, 0.034f, 6.5f, 0.6f, {176, 62, 160}, {240, 120, 150}},
    {0.635f, 0.042f, 5.0f, 2.9f, {84, 48, 170}, {150, 84, 204}},
    {0.720f, 0.046f, 4.2f, 5.3f, {20, 110, 214}, {40, 60, 160}},
    {0.810f, 0.040f, 4.8f, 1.4f, {24, 204, 196}, {16, 104, 160}},
    {0.910f, 0.036f, 3.6f, 3.7f, {14, 44, 100}, {8, 18, 54}},
};

}  // namespace

Image8 PaintBackdrop() {
  const auto tops =
      Image<float>::Of(Region::OfSize(kWidth, std::size(kRidges)),
                       [](int i, int ridge) { return kRidges[ridge].Top((i + 0.5f) / kHeight); });
  return Image8::Of(Region::OfSize(kWidth, kHeight), [&](int i, int j) {
    const float x = (i + 0.5f) / kHeight, y = (j + 0.5f) / kHeight;
    Rgb color = Sky(x, y);
    for (int k = 0; const Ridge& ridge : kRidges) {
      const float depth = y - tops(i, k++);
      color = Mix(color, Mix(ridge.crest, ridge.foot, depth / 0.15f), Coverage(depth));
    }
    return reference::ToRgba8(Eigen::Array4f(color[0], color[1], color[2], 255) / 255);
  });
}

}  // namespace glassproof::demo
