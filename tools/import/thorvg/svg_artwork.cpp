// SVG, by ThorVG.
#include <thorvg.h>

#include <cstdint>
#include <cstring>
#include <memory>
#include <pugixml.hpp>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "import/thorvg/plain_svg.h"

namespace glassproof {
namespace {

void Expect(tvg::Result result) {
  if (result != tvg::Result::Success) throw InputError("invalid SVG: it cannot be drawn");
}

std::unique_ptr<tvg::Picture> Load(const std::string& svg) {
  static const tvg::Result started = tvg::Initializer::init(tvg::CanvasEngine::Sw, 0);
  Expect(started);
  auto picture = tvg::Picture::gen();
  Expect(picture->load(svg.data(), static_cast<std::uint32_t>(svg.size()), "svg", true));
  return picture;
}

// ThorVG counts 96 pixels to the inch.
double UnitScale(const pugi::xml_document& document, double dpi) {
  const std::string width = document.document_element().attribute("width").value();
  for (const char* unit : {"in", "cm", "mm", "pt", "pc"}) {
    if (width.ends_with(unit)) return dpi / 96;
  }
  return 1;
}

Image8 Draw(const std::string& svg, const Rect& box, const Region& region) {
  std::unique_ptr<tvg::Picture> picture = Load(svg);
  float width = 0, height = 0;
  Expect(picture->size(&width, &height));
  Expect(
      picture->transform({box.width / width, 0, box.x - static_cast<float>(region.left), 0,
                          box.height / height, box.y - static_cast<float>(region.top), 0, 0, 1}));

  std::vector<std::uint32_t> pixels(region.Area());
  const std::unique_ptr<tvg::SwCanvas> canvas = tvg::SwCanvas::gen();
  Expect(canvas->target(pixels.data(), region.Width(), region.Width(), region.Height(),
                        tvg::SwCanvas::ABGR8888S));
  Expect(canvas->push(std::move(picture)));
  if (canvas->draw() == tvg::Result::Success)
    Expect(canvas->sync());  // it fails if nothing is painted
  Image8 image(region);
  std::memcpy(image.Pixels().data(), pixels.data(), image.Pixels().size_bytes());
  return image;
}

}  // namespace

Artwork SvgArtwork(const std::string& svg, double dpi, const Warn& warn) {
  pugi::xml_document document;
  document.load_buffer(svg.data(), svg.size(), pugi::parse_default, pugi::encoding_utf8);
  MakePlain(document, warn);
  std::ostringstream saved;
  document.save(saved, "", pugi::format_raw | pugi::format_no_declaration);
  const std::string plain = saved.str();

  float width = 0, height = 0;
  Expect(Load(plain)->size(&width, &height));
  const double unit = UnitScale(document, dpi);
  return {width * unit, height * unit,
          [plain](const Rect& box, const Region& region) { return Draw(plain, box, region); }};
}

std::span<const SvgFeature> RenderersGaps() {
  static constexpr SvgFeature kGaps[] = {
      {"text", "<text> is not drawn; convert it to outlines"},
      {"filter", "<filter> is not drawn; export the layer as PNG"},
      {"pattern", "<pattern> is not drawn; export the layer as PNG"},
      {"marker", "<marker> is not drawn; convert it to outlines"}};
  return kGaps;
}

}  // namespace glassproof
