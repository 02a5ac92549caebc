// Whole scenes, from the start.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string_view>

#include "reference/glass/blur_spec.h"
#include "reference/types/scene.h"

namespace reference {

// Receives what a pass drew for an element. A layer's "sdf" is its distance over the whole frame.
using Observer = std::function<void(int element, std::string_view pass, const Texture& drawn)>;

// Frames are display-encoded and premultiplied, whatever the scene's target.
Texture RenderExact(const Scene& scene, const Observer& observer = {});
Image8 Render(const Scene& scene, const Observer& observer = {});

// Outside this part of the frame, no element reads or writes.
Region TouchedRegion(const Scene& scene);

// A layer's mask and its "normal" pass, as a GPU made them.
struct LayerField {
  const Texture *mask, *field;
  bool cropped = false;  // see Placement
};

// What the bounds of a frame take as given.
struct FrameAssumptions {
  bool coarse_blur = false;  // see coarse_blur.h
  // By element. Which pixels are seeds jumps with a mask's rounding, so no useful interval reaches
  // across that step: the fields are verified apart, and the frame is held to what follows them.
  std::map<int, LayerField> fields;
  std::optional<Region> part;  // all that is wanted of the frame; it must hold the TouchedRegion
};

// The finished frame, and the bounds within which a conforming GPU's lies.
Texture ExactFrame(const Scene& scene, const FrameAssumptions& assumptions);
Texture AcceptableFrames(const Scene& scene, const FrameAssumptions& assumptions);

// A layer's signed distance in channel 0, over any region of the frame, from its mask.
Texture SignedDistance(const LayerElement& layer, const Texture& mask, const Region& region);

}  // namespace reference
