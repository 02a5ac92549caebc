// The oracles for glass: for each pass, the images that it must read and the reference's formula.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>
#include "glass/scene_images.h"
#include "judge/verdict.h"
#include "reference/types/pass_label.h"

namespace glassproof {

inline constexpr Path kPaths[] = {Path::Direct, Path::Pixel, Path::Compute};
std::string NameOf(Path path);

// A pass, as the renderer announces it. A false claim gains nothing: the pass then fails its
// oracle, or a later pass finds the wrong image in an input.
struct PassClaim {
  const SceneImages& images;
  Path path;
  std::string_view pass;
  PassLabel label;
  Islands written;
};

// The pass's own oracle, and then any further check of its output.
std::vector<Oracle> OraclesFor(const PassClaim& claim);

// The image that a pass makes.
ImageId OutputOf(const PassClaim& claim);

// The pixels near the glass of some elements.
Region NearGlass(const Scene& scene, int first, int count);

// Every pass and debug view, in the order in which they run.
std::vector<std::string_view> PassNames();
Quantity QuantityOf(std::string_view pass);

struct ReferenceFrame {
  Texture exact, bounds;
};
// Those of one scene that have been worked out, which its paths share.
using ReferenceFrames = std::map<std::uint64_t, std::shared_ptr<const ReferenceFrame>>;

// Holds the input "target" to the reference, run from the start of the scene. It begins a layer
// from the mask and field that were verified, if the GPU made them.
Oracle FrameOracle(const SceneImages& images, Path path, ReferenceFrames& known);

// Holds a frame to the very pixels of one that was verified.
Oracle SameFrameOracle(const SharedReadback& verified);

// Judges a finished frame of panels, however it was drawn.
PassResult JudgeFrame(const Scene& scene, const Image8& frame, Path path);

}  // namespace glassproof
