// The ranges within which the effect is defined. A scene beyond them is refused; the library
// clamps.
#pragma once

namespace LiquidGlass {

inline constexpr int kMaxSide = 16384;                 // of a frame or an image
inline constexpr int kMaxLayerSide = kMaxSide - 2048;  // leaves room for the widest shadow
inline constexpr int kMaxElements = 4096;
inline constexpr int kMaxGroupMembers = 16;
inline constexpr float kMaxMerge = 4096;
inline constexpr float kMaxLength = 1e9f;  // the magnitude of any position or length
inline constexpr float kMaxFullSigma =
    200;                                // a full or mirrored kernel, and a layer's shadow softness
inline constexpr float kMaxGain = 100;  // saturation, darkening, magnification, dispersion
inline constexpr float kLeastMagnification = 0.1f;
inline constexpr float kHairline = 1.0f / 256;  // a size or height under this counts as zero

}  // namespace LiquidGlass
