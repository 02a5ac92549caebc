#pragma once

#include <map>
#include <memory>
#include <string>

#include "reference/pipeline/input_assembler.h"
#include "reference/pipeline/state.h"

namespace reference::dxbc {

// Author::shader of a position that every shader must compute alike.
inline constexpr Word kPrecisePosition = 1;

// A mesh as its vertex shader left it.
struct ShadedMesh {
  std::shared_ptr<const Mesh> mesh;
  std::map<std::string, Resource> varyings;  // by semantic: an element for each shaded vertex
  Word shader = kPrecisePosition;            // as in Author
};

// What is rasterised, and how.
struct Geometry {
  std::shared_ptr<const ShadedMesh> vertices;
  PipelineState state;
};

}  // namespace reference::dxbc
