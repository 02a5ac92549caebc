// The two ends of a frame in a host's target. Glass is drawn on display-encoded values, so an
// RGB10A2 or scRGB backdrop is first unpacked into 16 bits of them, and the result packed again.
#pragma once

#include "reference/glass/color.h"
#include "reference/texture/texture.h"
#include "reference/types/scene.h"

namespace reference {

inline bool IsWide(const Scene& scene) {
  return scene.target && scene.target->format >= TargetFormat::Rgb10A2;
}

// Of the textures that the passes between those two ends write.
inline Encoding FrameStorage(const Scene& scene) {
  if (!IsWide(scene)) return Encoding::Unorm8;
  return scene.target->format == TargetFormat::ScRgb ? Encoding::Half : Encoding::Unorm16;
}

// The scene's background as its target holds it, exactly. For sRGB these are the bytes.
Texture HostBackdrop(const Scene& scene);

template <class Real>
Vec4<Real> Unpacked(Vec4<Real> texel, const HostTarget& target) {
  for (int c = 0; c < 3 && target.format == TargetFormat::ScRgb; ++c) {
    texel[c] = ToEncoded(texel[c] / Real(target.white_level));
  }
  return texel;
}

Vec4<Interval> Packed(Vec4<Interval> color, const HostTarget& target);

// A frame as a picture: clamped, and with straight alpha.
Image8 PictureOf(const Texture& frame);

bool MayBeTransparent(const Scene& scene);

}  // namespace reference
