#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "import/icon_folder.h"
#include "reference/types/config.h"
#include "reference/types/image.h"

namespace glassproof {

// A picture that can be drawn at any size. Failures throw InputError with the cause alone.
struct Artwork {
  double width = 0, height = 0;  // its own size

  // The pixels of `region`, with the picture stretched over `box`.
  std::function<Image8(const Rect& box, const Region& region)> draw;
};

Artwork BitmapArtwork(Image8 image);

using Warn = std::function<void(const std::string& message)>;

// Loads nothing that the text refers to. `dpi` gives inches and millimetres their size.
Artwork SvgArtwork(const std::string& svg, double dpi, const Warn& warn);

struct SvgFeature {
  std::string_view start, warning;
};

// The elements that this program's SVG library does not draw faithfully.
std::span<const SvgFeature> RenderersGaps();

bool LooksLikeSvg(std::string_view bytes);

// Rewrites the bytes of the SVG `file` for a renderer that loads nothing and knows only sRGB: they
// become UTF-8, color() becomes rgba(), and images inside `folder` are embedded. Warns of the rest.
std::string PrepareSvg(std::string_view bytes, const fs::path& file, IconFolder& folder,
                       Warnings& warnings);

}  // namespace glassproof
