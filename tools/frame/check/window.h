#pragma once

#include <cstddef>
#include <vector>

#include "frame/store.h"
#include "reference/machine/resource.h"

namespace glassproof::frame {

enum class Plane { Own, Stencil };

// The texels of a view, or some of them: their shape to a shader, and where the store has them.
struct Window {
  // Elements that follow each other in both.
  struct Span {
    Subresource of;
    std::size_t offset;  // in the store, in bytes
    std::size_t first, count;
  };

  // It has a span for each slice of each mip. Throws Unjudged.
  Window(const Capture& capture, const View& view, Plane plane = Plane::Own);

  // Of one slice of a view that has one mip.
  Region Pixels() const;
  // Some of those, as a 2D target has them.
  Window Cropped(const Region& pixels, std::size_t slice = 0) const;

  dxbc::Resource Read(Store& store) const;

  Id<Resource> resource;
  dxbc::Resource shape;
  std::vector<Span> spans;
  std::size_t stored = 0;  // the bytes of an element in the store
  // Which of those are its own, and where the shape has them.
  std::size_t skipped = 0, kept = 0, placed = 0;
  bool is_stencil = false;
};

}  // namespace glassproof::frame
