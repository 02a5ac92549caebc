// How Icon Composer's settings become layers of glass. docs/import.md says what the numbers fit.
#pragma once

#include <span>
#include <vector>

#include "import/icon_document.h"
#include "reference/types/scene.h"

namespace glassproof {

struct DrawnLayer {
  IconLayer settings;
  Image8 image;       // addressed by its place in the frame, and not blank
  float top, bottom;  // of its extent, with what is cut off beyond the canvas
};

// The elements that draw a bundle's layers, which are given from back to front.
std::vector<LayerElement> GlassOfBundle(std::span<const DrawnLayer> layers, int size);

// The lit rim of the platform's rounded square, and then a layer that erases what is outside it.
std::vector<LayerElement> PlatformMask(int size);

// Artwork that comes without settings.
LayerElement GlassOfArtwork(const Image8& image, int size);

}  // namespace glassproof
