#pragma once

#include <string_view>

#include "frame/check/result.h"
#include "frame/layout.h"

namespace glassproof::frame {

// The first slice of a texture's subresource, scaled to that size and opaque. A depth is stretched
// from black to white. Compressed texels are not shown.
Image8 PictureOf(const Resource& texture, Word subresource, std::string_view bytes, int width,
                 int height);

// Fills the sheets of Thumbnails in turn.
class ContactSheet {
 public:
  explicit ContactSheet(Thumbnails& to) : to_(to) {}

  // It keeps its shape, in the middle of its cell. Returns the cell's number.
  int Add(const Resource& texture, Word subresource, std::string_view bytes);
  void Finish();

 private:
  Thumbnails& to_;
  Image8 sheet_;
  int count_ = 0;
};

}  // namespace glassproof::frame
