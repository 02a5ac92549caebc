// SVG, by librsvg.
#include <librsvg/rsvg.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <string>

#include "import/artwork.h"

namespace glassproof {
namespace {

[[noreturn]] void Fail(GError* error) {
  std::string cause = error ? error->message : "unknown error";
  g_clear_error(&error);
  std::ranges::replace(cause, '\n', ' ');
  throw InputError("invalid SVG: " + cause.substr(0, cause.find_last_not_of(' ') + 1));
}

// The part of the drawing that counts as the picture, in a viewport that is `viewport`.
struct Artboard {
  RsvgRectangle viewport, picture;
};

// Its width and height; failing that its viewBox; failing that whatever it paints.
Artboard FindArtboard(RsvgHandle* handle) {
  RsvgRectangle size{};
  if (rsvg_handle_get_intrinsic_size_in_pixels(handle, &size.width, &size.height)) {
    return {size, size};
  }
  gboolean has_view_box = FALSE;
  rsvg_handle_get_intrinsic_dimensions(handle, nullptr, nullptr, nullptr, nullptr, &has_view_box,
                                       &size);
  size.x = size.y = 0;
  if (has_view_box) return {size, size};

  Artboard artboard{{0, 0, 1024, 1024}, {}};
  GError* error = nullptr;
  if (!rsvg_handle_get_geometry_for_layer(handle, nullptr, &artboard.viewport, &artboard.picture,
                                          nullptr, &error)) {
    Fail(error);
  }
  return artboard;
}

// From cairo's premultiplied 0xAARRGGBB, in place.
void Straighten(Rgba8& pixel) {
  std::uint32_t argb = 0;
  std::memcpy(&argb, pixel.data(), sizeof argb);
  const std::uint32_t alpha = argb >> 24;
  if (alpha == 0) return;
  const auto channel = [&](int shift) {
    return static_cast<std::uint8_t>(
        std::min(((argb >> shift & 255) * 255 + alpha / 2) / alpha, 255u));
  };
  pixel = {channel(16), channel(8), channel(0), static_cast<std::uint8_t>(alpha)};
}

Image8 Draw(RsvgHandle* handle, const Artboard& artboard, const Rect& box, const Region& region) {
  Image8 image = Image8::Of(region, [](int, int) { return Rgba8{}; });
  cairo_surface_t* surface =
      cairo_image_surface_create_for_data(image.Pixels().data()->data(), CAIRO_FORMAT_ARGB32,
                                          image.Width(), image.Height(), 4 * image.Width());
  cairo_t* cairo = cairo_create(surface);
  cairo_translate(cairo, double{box.x} - region.left, double{box.y} - region.top);
  cairo_scale(cairo, box.width / artboard.picture.width, box.height / artboard.picture.height);
  cairo_translate(cairo, -artboard.picture.x, -artboard.picture.y);
  GError* error = nullptr;
  const bool drawn = cairo_status(cairo) == CAIRO_STATUS_SUCCESS &&
                     rsvg_handle_render_document(handle, cairo, &artboard.viewport, &error);
  cairo_destroy(cairo);
  cairo_surface_finish(surface);
  cairo_surface_destroy(surface);
  if (!drawn) Fail(error);
  std::ranges::for_each(image.Pixels(), Straighten);
  return image;
}

}  // namespace

Artwork SvgArtwork(const std::string& svg, double dpi, const Warn& /*warn*/) {
  // With no base address, librsvg follows no reference but to "data:" and to the document itself.
  GError* error = nullptr;
  RsvgHandle* loaded =
      rsvg_handle_new_from_data(reinterpret_cast<const guint8*>(svg.data()), svg.size(), &error);
  if (!loaded) Fail(error);
  const std::shared_ptr<RsvgHandle> handle(loaded, g_object_unref);
  rsvg_handle_set_dpi(loaded, dpi);
  const Artboard artboard = FindArtboard(loaded);
  return {artboard.picture.width, artboard.picture.height,
          [handle, artboard](const Rect& box, const Region& region) {
            return Draw(handle.get(), artboard, box, region);
          }};
}

std::span<const SvgFeature> RenderersGaps() {
  static constexpr SvgFeature kGaps[] = {
      {"text", "<text> is drawn with this machine's fonts; convert it to outlines"}};
  return kGaps;
}

}  // namespace glassproof
