// The ways in which an application may draw a frame.
#pragma once

#include <string>
#include <vector>

#include "glass/d3d11/gpu.h"

namespace glassproof {

enum class BackdropPlace {
  Own,      // the library draws the scene's background
  Texture,  // the host has it in a texture
  InPlace,  // the host has it in the target, which shaders cannot read
  InPlaceReadable,
};

struct Setup {
  std::string name;
  BackdropPlace backdrop = BackdropPlace::Own;
  DXGI_FORMAT format = detail::kRgba8;
  bool uav = true;
  bool animated = false;
  bool as_compute_card = false;  // see Pipeline::avoids_pixel_shaders
};

// They are drawn in this order, each on the caches that the others left.
std::vector<Setup> SetupsFor(Path path, const Scene& scene);

}  // namespace glassproof
