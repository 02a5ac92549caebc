// The terms of every tolerance, each with its source. Section numbers are those of the Direct3D
// 11.3 functional specification. A term marked "specified" stands there as a figure. One marked
// "ours" does not: it follows from that text, widens it, or is our reading of it.
// docs/verification.md discusses them, and tests/devices simulates devices that use them up.
#pragma once

namespace reference {

inline constexpr double kLevel = 1.0 / 255;

// One unit in the last place (ULP) of a float32, as a share of the value. Specified for a square
// root and for each step of a fused operation (3.1.3). Ours for an add or a multiply, which 3.1.3
// holds to half of it: a driver may fuse them, and without IEEE strictness a compiler may regroup
// them (22.3.2, which sets no bound of its own).
inline constexpr double kUlp = 0x1p-23;

// Specified for the rcp and rsq instructions, relative (22.10.18, 22.10.19). Ours for a division,
// which 3.1.3 holds to a reciprocal within 1 ULP and a multiply within half of one: a compiler may
// turn it into one of those instructions and a multiply. Ours too, and narrower than 22.10.18: the
// reciprocal of a power of two is exact, since it only changes the exponent.
inline constexpr double kReciprocalError = 0x1p-21;

// Ours. A compiler may add the n terms of a sum in any order. Each of the n - 1 additions rounds a
// partial sum by half an ULP at most (3.1.3), and no partial sum is larger than the sum of the
// terms' sizes. The errors of earlier additions enlarge the later sums, but Jeannerod and Rump show
// that the total stays within this ("Improved error bounds for inner products in floating-point
// arithmetic").
constexpr double ReorderingError(int terms, double sum_of_sizes) {
  return (terms - 1) * (kUlp / 2) * sum_of_sizes;
}
// Ours. A longer sum is a loop's, which no compiler unrolls, and is reordered in pieces this long.
inline constexpr int kMostTerms = 255;

// Specified: denormals flush to zero (3.1.3).
inline constexpr double kDenormal = 0x1p-126;

// Specified: a float stored as UNORM, in steps of the format (3.2.3.6).
inline constexpr double kStoreError = 0.6;

// Ours, from Mesa's AMD drivers: colours for an 8-bit target leave the shader as float16, rounded
// toward zero, and are then rounded to the nearest level. From 0.5 up, float16 has steps of this
// size, so a store may fall 0.5 + 255 / 2048 = 0.6245 of a level short. Below, kStoreError is more.
inline constexpr double kExportStep = 0x1p-11;

// A float stored as float16. Specified: it is rounded toward zero (3.2.2), and so loses less than
// one unit in its last place, or one denormal. Allowing as much away from zero is ours, for devices
// that round to nearest.
inline constexpr double kHalfUlp = 0x1p-10;
inline constexpr double kHalfDenormal = 0x1p-24;
inline constexpr double kLargestHalf = 65504;
inline constexpr double kHalfOverflow = 65520;  // the least that rounds to infinity

// Specified: a filter's coordinate has at least 8 fractional bits, converted within 0.6 of the last
// (7.18.16.1, 3.2.4.1). In texels. Ours: it may also be truncated to them, since 7.18.8 lets the
// weights that are taken from it be less precise.
inline constexpr double kCoordinateStep = 1.0 / 256;
inline constexpr double kCoordinateError = 0.6 * kCoordinateStep;

// Specified: the range of that coordinate, either way (7.18.16.1).
inline constexpr double kFurthestTexel = 0x1p15;

// Ours. Filtering UNORM texels needs only the format's own precision (7.18.16.2), and the text
// gives no figure. We let each axis's interpolation round like a store, and the four weights be
// truncated like a coordinate.
inline constexpr double kFilterError = kStoreError * kLevel;
inline constexpr double kWeightError = kCoordinateStep;
// Ours. The weights of two mips' texels may be rounded together, as an NVIDIA H100's are. Three of
// a mip's may then lose to the fourth, however small that mip's share.
inline constexpr double kTrilinearWeightError = 3 * kWeightError;

// Follows from kCoordinateError: a coordinate this near a texel's centre is converted to that
// centre, or with more bits. It is not truncated to the step below, or the copy that 19.1.2 makes
// exact would be a level off at an edge. In texels.
inline constexpr double kSnapDistance = kCoordinateStep - kCoordinateError;

// Ours: such a sample is exact only between equal formats, so it may pass through float16.
// Relative.
inline constexpr double kCentreError = 0x1p-11;

// Specified: exp, relative (22.10.6); and log, relative or, from 0.5 to 2, absolute (22.10.8).
inline constexpr double kExpLogError = 0x1p-21;

// The rest are terms of bytecode alone, for instructions and states that glass does not use.

// Specified: sincos, absolute, for angles up to 100 pi. Beyond that it is only from -1 to 1
// (22.10.20).
inline constexpr double kSineError = 0.0008;
inline constexpr double kSineRange = 100 * 3.14159265358979;

// Ours. An interpolated input, absolute. The text gives no figure, so this is a plane's two
// products and two sums, and a division by w, in float32 on vertex values of up to 2.
inline constexpr double kInterpolationError = 0x1p-21;

// Ours. 7.18.11 allows approximations to the level of detail, and bounds none. We take the bounds
// that OpenGL sets on the footprint's length, and a logarithm that is a straight line between
// powers of two, which is this many levels low at worst.
inline constexpr double kLodLogError = 0.0861;
// Ours. The level has 8 fractional bits (7.18.16.1), and so may the length that it is the logarithm
// of: one step, and log2(1 + 1/256). An NVIDIA H100 gives 649/256 for a level of 648.03/256.
inline constexpr double kLodError = kCoordinateStep + 0.00563;
// Ours. A device may also measure the footprint along its diagonals, and take a length as its
// larger part and up to this share of the rest. An NVIDIA H100's share is 11/32.
inline constexpr double kLodMinorShare = 0.375;
// Follows from 7.18.11: a level may be clamped where no bias brings it back among the mips.
inline constexpr double kLowestLod = -16;

// Ours. A device takes a whole number of anisotropic samples, perhaps a power of two, so its ratio,
// and the length that picks its mips, may be this many times off either way.
inline constexpr double kAnisotropyError = 2;
// Ours. 7.18.11 lays those samples along one pixel's footprint, and leaves their places and weights
// open. We take them to lie evenly about the centre, and at most this many pixels from it.
inline constexpr double kAnisotropicReach = 1;

// Ours. The weights of up to 16 such samples, or of a cube's texels, which a corner makes uneven,
// need not add up to 1 exactly. Relative, and half an ULP for each.
inline constexpr double kWeightSumError = 8 * kUlp;

// Ours. A place on a cube's face, from 0 to 1, beyond the error of its division: a product and a
// sum in float32, which AMD's devices form between 1 and 2.
inline constexpr double kFaceError = 2 * kUlp;

// Specified: sRGB becomes a float within half a level, measured on the sRGB side (3.2.3.7).
inline constexpr double kSrgbError = 0.5 * kLevel;
// Ours, beyond the 0.6 of 3.2.3.8: Mesa's software drivers approximate the curve within 0.17 of a
// level, by their own account, and with a reciprocal root that differs between processors. They
// then round. In levels.
inline constexpr double kSrgbStoreError = 0.7;
// Ours. sRGB is filtered as float16, or in a fixed point that has its darkest step (7.18.16.2).
inline constexpr double kSrgbFilterError = kFilterError / 12.92;
// Ours. Before an NVIDIA H100 mixes sRGB texels or samples, it may cut them to 8 bits under the
// exponent of the brightest. Each then loses this share of the brightest, and half of it at most.
inline constexpr float kSrgbMixingLoss = 0x1p-7f;

// Ours, beyond kStoreError. Vulkan lets a store round to either neighbour, and Mesa's software
// drivers make the channels of packed formats by dropping bits of wider ones. In steps.
inline constexpr double kPackedStoreError = 0.999;

// Ours. A filter may promote a texel to a wider format by repeating its bits, as 19.5.4 does. An
// NVIDIA H100 reads the SNORM byte 14 as 3612/32767. Likewise 5 and 6 bits may become 8, and 10
// bits a float16.
inline constexpr double kSnormPromotionError = 1.0 / 32767;

// Specified: a colour of BC1 to BC3 is within a level, and a share of the distance between its
// block's two ends (19.5.2, 19.5.6). That share holds for the ramps of BC3 to BC5 too.
inline constexpr double kBlockError = kLevel, kBlockSpanError = 0.03;
// Ours: the decoder that we use rounds those colours to a level of its own.
inline constexpr double kBlockDecoderError = kLevel;
// Ours. 19.5.9 asks for 16 bits in a ramp, but Mesa decodes and filters one in 8 and truncates, and
// our decoder rounds that of BC3. In steps of 8 bits.
inline constexpr double kRampSteps = 1.5;

}  // namespace reference
