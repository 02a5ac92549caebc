// The terms of a draw's fixed stages, in the manner of numeric/precision.h.
#pragma once

namespace reference {

// Specified: a vertex is snapped to 8 fractional bits (3.4.1), within 0.6 of the last (3.2.4.1). In
// pixels.
inline constexpr double kSubpixel = 1.0 / 256;
inline constexpr double kSnapError = 0.6 * kSubpixel;

// Ours. A plane's equation is rounded by kInterpolationError at the size of its coordinates, which
// for a clipped triangle we take as no more than this many times the target's.
inline constexpr double kGuardBand = 2;

// Ours, from Vulkan, which DXVK draws with: the unit of a depth bias is up to this many steps of a
// UNORM format. Direct3D's is one (15.10).
inline constexpr double kWidestBiasUnit = 2;

// Specified: the width of a line in a multisampled target (3.4.5). Ours, from Vulkan: a device
// rounds it to its own steps, which we take as an eighth of a pixel at most.
inline constexpr double kQuadrilateralWidth = 1.4;
inline constexpr double kLineWidthStep = 1.0 / 8;

}  // namespace reference
