#include "import/import_icon.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "import/artwork.h"
#include "import/icon_document.h"
#include "import/icon_folder.h"
#include "import/icon_glass.h"
#include "io/image_file.h"
#include "io/json_file.h"
#include "io/text.h"
#include "reference/types/limits.h"

namespace glassproof {
namespace {

constexpr std::size_t kMaxArtworkBytes = std::size_t{256} << 20;
constexpr std::size_t kMaxScenePixels = std::size_t{1} << 29;
constexpr double kBundleDpi = 72, kCssDpi = 96;  // a bundle is measured in points
constexpr double kLoneArtworkShare = 0.8;        // of the canvas; the rest is room for the shadow

// In points. A shape that runs off the canvas is cut this far out, where no rim or shadow shows.
constexpr float kMargin = 96;

// A layer's alpha is its shape, so as much as possible of a fill's alpha goes into its opacity.
void MoveAlphaToOpacity(IconLayer& layer) {
  const float alpha = std::max(layer.fill->from.a, layer.fill->to.a);
  if (alpha == 0) return;
  layer.opacity *= alpha;
  layer.fill->from.a /= alpha;
  layer.fill->to.a /= alpha;
}

// Of the `box` that the image shows a part of. Paint that reaches a cut is taken to fill the box.
Rect PaintedPart(const Rect& box, const Image8& image) {
  const Region painted = PaintedRegion(image), cut = image.Bounds();
  if (painted.Empty()) return box;
  const auto side = [](int paint, int end, float whole) {
    return paint == end ? whole : static_cast<float>(paint);
  };
  const float left = side(painted.left, cut.left, box.x), top = side(painted.top, cut.top, box.y);
  return {left, top, side(painted.right, cut.right, box.x + box.width) - left,
          side(painted.bottom, cut.bottom, box.y + box.height) - top};
}

class Importer {
 public:
  Importer(const fs::path& folder, int size, bool dark)
      : folder_(folder), pixels_per_point_(static_cast<float>(size) / kIconCanvas), dark_(dark) {
    scene_.width = scene_.height = size;
  }

  void AddBundle(const fs::path& bundle) {
    const fs::path file = ResolveName(bundle, "icon.json");
    const IconDocument document =
        ParseIconDocument(folder_.Read(file, kMaxJsonBytes), ToUtf8(file), dark_, warnings_);
    SetBackground(document.background, 0.1f);
    const fs::path assets = ResolveName(bundle, "Assets");
    for (const IconLayer& layer : document.layers) {
      try {
        if (layer.image_name[0] == '/' || layer.image_name[0] == '\\') {
          throw InputError(Quoted(layer.image_name) + " leads outside the icon's folder");
        }
        AddLayer(layer, ResolveName(assets, layer.image_name), false);
      } catch (const InputError& error) {
        throw InputError(layer.place + ": " + error.what());
      }
    }
    if (drawn_.empty()) return;
    for (const auto& elements : {GlassOfBundle(drawn_, scene_.width), PlatformMask(scene_.width)})
      scene_.elements.insert(scene_.elements.end(), elements.begin(), elements.end());
    if (scene_.elements.size() > kMaxElements)
      throw InputError("{}: takes more than {} layers of glass", file, kMaxElements);
  }

  void AddLoneArtwork(const fs::path& file) {
    SetBackground(dark_ ? Fill{{0.17f, 0.21f, 0.33f}, {0.05f, 0.06f, 0.11f}}
                        : Fill{{0.85f, 0.92f, 1}, {0.55f, 0.68f, 0.92f}},
                  0);
    AddLayer({}, file, true);
    for (const DrawnLayer& layer : drawn_)
      scene_.elements.emplace_back(GlassOfArtwork(layer.image, scene_.width));
  }

  ImportedIcon Finish(const fs::path& icon) {
    if (scene_.elements.empty()) {
      std::string message = ToUtf8(icon) + ": nothing is painted, so there is no shape to import";
      for (const std::string& warning : warnings_.Messages()) message += "\n  " + warning;
      throw InputError(message);
    }
    return {std::move(scene_), warnings_.Messages(), folder_.FilesRead()};
  }

 private:
  // A gradient leaves out the share `inset` of each side.
  void SetBackground(const Fill& fill, float inset) {
    if (fill.from == fill.to) {
      scene_.background = Clipped(fill.from);
      return;
    }
    Image8 image(scene_.width, scene_.height, {0, 0, 0, 255});
    const auto side = static_cast<float>(scene_.width);
    Paint(fill, {inset * side, inset * side, (1 - 2 * inset) * side, (1 - 2 * inset) * side},
          image);
    scene_.background_image = std::make_shared<const Image8>(std::move(image));
  }

  // Where the artwork lies in the frame; empty if it has no size or none that can be drawn.
  Rect Place(const IconLayer& layer, const Artwork& artwork) const {
    const double width = artwork.width * layer.scale, height = artwork.height * layer.scale;
    if (!(width > 1e-3 && height > 1e-3 && width < kMaxLength && height < kMaxLength)) return {};
    const auto pixels = [&](double at) { return static_cast<float>(at * pixels_per_point_); };
    return {pixels(layer.x + (kIconCanvas - width) / 2),
            pixels(layer.y + (kIconCanvas - height) / 2), pixels(width), pixels(height)};
  }

  // The pixels of `box` that are on the canvas or in its margin.
  Region Visible(const Rect& box) const {
    if (box.width == 0) return {};
    const float margin = std::ceil(kMargin * pixels_per_point_);
    const auto clamp = [&](float edge) {
      return static_cast<int>(std::clamp(edge, -margin, static_cast<float>(scene_.width) + margin));
    };
    return {clamp(std::floor(box.x)), clamp(std::floor(box.y)), clamp(std::ceil(box.x + box.width)),
            clamp(std::ceil(box.y + box.height))};
  }

  // The picture and its extent, which a fill and the translucency run across: all of a bitmap, and
  // what an SVG paints. A `lone` artwork is fitted to the canvas; one in a bundle has its own size.
  std::pair<Image8, Rect> Draw(IconLayer layer, std::string_view bytes, const fs::path& file,
                               bool lone) {
    const Artwork artwork =
        LooksLikeSvg(bytes)
            ? SvgArtwork(PrepareSvg(bytes, file, folder_, warnings_), lone ? kCssDpi : kBundleDpi,
                         [&](const std::string& message) {
                           warnings_.Add(fmt::format("{}: {}", file, message));
                         })
            : BitmapArtwork(DecodeAsSrgb(bytes));
    if (const double side = std::max(artwork.width, artwork.height); lone && side > 0) {
      layer.scale = kLoneArtworkShare * kIconCanvas / side;
    }
    const Rect box = Place(layer, artwork);
    if (Visible(box).Empty()) return {};
    Image8 image = artwork.draw(box, Visible(box));
    const Rect extent = LooksLikeSvg(bytes) ? PaintedPart(box, image) : box;
    if (layer.fill) Paint(*layer.fill, extent, image);
    return {std::move(image), extent};
  }

  void AddLayer(IconLayer layer, const fs::path& file, bool lone) {
    if (layer.fill) MoveAlphaToOpacity(layer);
    const std::string bytes = folder_.Read(file, kMaxArtworkBytes);
    Image8 image;
    Rect extent;
    try {
      std::tie(image, extent) = Draw(layer, bytes, file, lone);
    } catch (const InputError& error) {
      throw InputError("{}: {}", file, error.what());
    }
    const Region painted = PaintedRegion(image);
    if (painted.Empty()) {
      if (!lone) warnings_.Add(layer.place + ": paints nothing on the canvas, and is left out");
      return;
    }
    pixels_ += painted.Area();
    if (pixels_ > kMaxScenePixels) throw InputError("the layers take over 2 GiB; lower --size");
    drawn_.push_back({std::move(layer),
                      Image8::Of(painted, [&](int x, int y) { return image(x, y); }), extent.y,
                      extent.y + extent.height});
  }

  IconFolder folder_;
  float pixels_per_point_;
  bool dark_;
  Warnings warnings_;
  Scene scene_;
  std::vector<DrawnLayer> drawn_;
  std::size_t pixels_ = 0;
};

}  // namespace

ImportedIcon ImportIcon(const fs::path& icon, int size, bool dark) {
  if (size < 1 || size > kMaxIconSize) {
    throw InputError("--size must be from 1 to {} pixels", kMaxIconSize);
  }
  std::error_code error;
  if (!fs::exists(icon, error)) throw InputError("{}: no such file or folder", icon);
  const bool is_folder = fs::is_directory(icon, error);
  // A link that the user names is followed; only those that an icon names are confined.
  const fs::path file =
      !is_folder && fs::is_symlink(icon, error) ? fs::canonical(icon, error) : icon;
  const fs::path folder = is_folder ? icon : file.parent_path();

  Importer importer(folder, size, dark);
  if (is_folder || Lowercase(ToUtf8(file.filename())) == "icon.json") {
    importer.AddBundle(folder);
  } else {
    importer.AddLoneArtwork(file);
  }
  return importer.Finish(icon);
}

}  // namespace glassproof
