#include "reference/glass/render.h"
#include <algorithm>
#include <deque>
#include <initializer_list>
#include <iterator>
#include <ranges>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "reference/glass/background.h"
#include "reference/glass/coarse_blur.h"
#include "reference/glass/formats.h"
#include "reference/glass/frost.h"
#include "reference/glass/layer.h"
#include "reference/glass/panel.h"
#include "reference/glass/shading.h"

namespace reference {
namespace {

// True of a screenshot, say: then only the part of the frame near the glass needs drawing.
bool BackgroundIsItsPicture(const Scene& scene) {
  const Image8* picture = scene.background_image.get();
  return picture && picture->Bounds() == scene.Bounds() &&
         std::ranges::all_of(picture->Pixels(), [](const Rgba8& pixel) { return pixel[3] == 255; });
}

// What a layer's glass may show of the frame's blur.
Region FrostedRegion(const LayerElement& layer, const Region& frame) {
  // A half-precision normal may be a little longer than 1.
  const double reach =
      1.001 * Abs(layer.config.refraction_amount) * (1 + Abs(layer.config.dispersion));
  return Around(layer.rect, reach + 3, frame);
}

// How far apart a texture's values may be, taking in 0 and 1.
double RangeOf(const Texture& texture) {
  float least = 0, most = 1;
  for (const Eigen::Array4f& texel : texture.low.Pixels())
    least = std::min(least, texel.minCoeff());
  for (const Eigen::Array4f& texel : (texture.Known() ? texture.low : texture.high).Pixels())
    most = std::max(most, texel.maxCoeff());
  return most - least;
}

template <class Real>
class SceneRenderer {
 public:
  SceneRenderer(const Scene& scene, const FrameAssumptions& assumptions, const Observer& observer)
      : scene_(scene),
        assumptions_(assumptions),
        observer_(observer),
        bounds_(scene.Bounds()),
        storage_(FrameStorage(scene)) {}

  Texture Render() && {
    frame_ = Run("background", assumptions_.part.value_or(bounds_), Backdrop(), storage_);
    const auto blurs_background = [](const SceneElement& element) {
      const auto* panel = std::get_if<PanelElement>(&element);
      return panel && !panel->config.stacked;
    };
    if (std::ranges::any_of(scene_.elements | std::views::drop(1), blurs_background))
      background_ = frame_;
    for (const SceneElement& element : scene_.elements) {
      std::visit([this](const auto& one) { this->Add(one); }, element);
      if (observer_) observer_(index_, "composite", frame_);
      ++index_;
    }
    return std::move(frame_);
  }

 private:
  struct Behind {
    BlurSpec spec;
    Texture texture;
  };

  Shader<Real> Backdrop() const {
    if (!scene_.target) {
      return Background<Real>(scene_.width, scene_.height, scene_.background,
                              scene_.background_image.get());
    }
    return [this, held = HostBackdrop(scene_)](int x, int y) {
      return Unpacked(Load<Real>(held, x, y), *scene_.target);
    };
  }

  Texture Run(std::string_view pass, const Region& region, const Shader<Real>& shader,
              Encoding encoding = Encoding::Unorm8) const {
    Texture drawn = Drawn<Real>(region, shader, encoding);
    if (observer_) observer_(index_, pass, drawn);
    return drawn;
  }

  Texture Blurred(const Texture& source, const BlurSpec& spec, Region region) const {
    if (observer_) region = source.Bounds();
    if (region.Empty())
      region = Region::OfSize(1, 1).Moved(source.Bounds().left, source.Bounds().top);
    return Frosted(
        source, spec, region,
        [&](std::string_view pass, const Region& pixels, const auto& shader_of) {
          Shader<Real> shader = shader_of(Real());
          if constexpr (kBounded<Real>) {
            if (pass == "blur_v" && assumptions_.coarse_blur && CoarseFactor(spec) > 1) {
              const double error = CoarseBlurError(spec, source.encoding) * RangeOf(source);
              shader = [exact = shader, error](int x, int y) -> Vec4<Real> {
                return exact(x, y).unaryExpr([&](const Interval& c) { return c.Widened(error); });
              };
            }
          }
          return Run(pass, pixels, shader, source.encoding);
        });
  }

  // One blur of the background serves this panel and the like ones that follow it.
  const Texture& BlurBehind(const PanelElement& panel) {
    const BlurSpec spec = BlurOf(panel, bounds_);
    const auto known = std::ranges::find(blurs_, spec, &Behind::spec);
    if (known != blurs_.end()) return known->texture;
    Region region = ReadRegion(scene_, index_);
    const bool shared = !panel.config.stacked && panel.config.group == 0 && !observer_;
    for (blurred_until_ = index_ + 1; shared && blurred_until_ < std::ssize(scene_.elements);
         ++blurred_until_) {
      const auto* next = std::get_if<PanelElement>(&scene_.elements[blurred_until_]);
      if (!next || next->config.stacked || next->config.group != 0 ||
          BlurOf(PanelAsDrawn(scene_, blurred_until_), bounds_) != spec)
        break;
      region = region | ReadRegion(scene_, blurred_until_);
    }
    const Texture& source = panel.config.stacked || index_ == 0 ? frame_ : background_;
    return blurs_.emplace_back(Behind{spec, Blurred(source, spec, region)}).texture;
  }

  void Add(const PanelElement&) {
    const std::vector<PanelElement> members = MembersOf(scene_, index_);
    if (members.empty()) return;
    const Panel<Real> panel(members, scene_.light_angle);
    if (index_ >= blurred_until_) blurs_.clear();
    Blurs blurs;
    for (int i = 0; i < panel.BlurCount(); ++i) blurs.push_back(&BlurBehind(members[i]));
    const auto shadow = [&](int x, int y) { return panel.Shadow(PixelCentre<Real>(x, y)); };
    const auto body = [&](int x, int y, DebugView view) {
      return panel.Body(blurs, PixelCentre<Real>(x, y), view);
    };
    const auto glass = [&](int x, int y) { return panel.Shade(blurs, PixelCentre<Real>(x, y)); };
    Show(shadow, body,
         {DebugView::Sdf, DebugView::Lens, DebugView::Direction, DebugView::Refraction,
          DebugView::Dispersion, DebugView::Saturation, DebugView::Tint, DebugView::Highlight,
          DebugView::Glass, DebugView::Transparency});
    Blend(DrawnRegion(scene_, index_), shadow, glass, panel.Opacity());
  }

  void Add(const LayerElement& element) {
    if (IsEmpty(element.rect)) return;
    blurs_.clear();
    const LayerConfig& config = element.config;
    const auto given = assumptions_.fields.find(index_);
    const bool is_given = given != assumptions_.fields.end();
    const Layer<Real> layer(element, scene_.light_angle,
                            is_given && given->second.cropped
                                ? Placement(element, PaintedRegion(*element.image))
                                : Placement(element.rect));
    const bool casts = config.shadow.kind != ShadowKind::None;
    const Region region = layer.DrawnRegion(bounds_);
    if (region.Empty() && !observer_) return;

    // Only what shows in the region is worked out: a layer or its shadow may dwarf the frame.
    const int margin = layer.ShadowMargin();
    const Region grid = layer.Place().Grid(),
                 shadow_grid = grid.Grown(margin, margin).Moved(margin, margin);
    const Region cast_part =
        observer_ ? shadow_grid : layer.ShadowTexels(region).ClampedTo(shadow_grid);
    const Region silhouette_part = cast_part.Grown(margin, margin) & shadow_grid;
    const Region& origin = layer.Place().in_frame;
    const int depth = static_cast<int>(SeenDepth(config)) + 3;
    const Region field_part =
        observer_
            ? grid
            : region.Moved(-origin.left, -origin.top).ClampedTo(grid).Grown(depth, depth) & grid;
    const Region mask_part =
        casts ? field_part | silhouette_part.Moved(-margin, -margin).ClampedTo(grid) : field_part;

    const auto made =
        is_given ? std::pair<Texture, Texture>{} : MakeField(element, mask_part, field_part);
    const Texture& mask = is_given ? *given->second.mask : made.first;
    const Texture& field = is_given ? *given->second.field : made.second;

    Texture cast;
    if (casts) {
      cast = Blurred(Run("silhouette", silhouette_part,
                         [&](int x, int y) { return layer.Silhouette(mask, x, y); }),
                     BlurOf(config.shadow), cast_part);
    }
    const Texture frosted = Blurred(frame_, BlurOf(config), FrostedRegion(element, bounds_));

    const auto shadow = [&](int x, int y) { return layer.Shadow(cast, frame_, x, y); };
    const auto glass = [&](int x, int y, DebugView last = DebugView::Highlight) {
      return layer.Shade(mask, field, frosted, cast, x, y, last);
    };
    const auto body = [&](int x, int y, DebugView last) { return glass(x, y, last).color; };
    Show(shadow, body, {DebugView::Backdrop, DebugView::Tint, DebugView::Highlight});
    Blend(region, shadow, glass, config.opacity, config.shadow.subtract);
  }

  // The mask and the field, each over a part of the grid.
  std::pair<Texture, Texture> MakeField(const LayerElement& element, const Region& mask_part,
                                        const Region& grid) const {
    const auto show = [&](std::string_view pass, Texture texture) {
      if (observer_) observer_(index_, pass, texture);
      return texture;
    };
    const auto run = [&](std::string_view pass, const Shader<double>& shader) {
      return show(pass, Drawn<double>(grid, shader));
    };
    // Seeds are defined on the mask's 8-bit levels.
    Texture mask = ToTexture(ToImage8(show(
        "mask", Drawn<double>(mask_part, Mask<double>(*element.image, Placement(element.rect))))));
    const Texture nearest =
        show("flood", NearestSeeds(run("seed", Seed<double>(mask, element.config.outline)), grid));
    const Texture distance = run("distance", Distance<double>(nearest, mask));
    const Texture across = run("smooth_h", Smooth<double>(distance, Axis::Horizontal));
    const Texture smooth = run("smooth_v", Smooth<double>(across, Axis::Vertical));
    if (observer_) show("sdf", SignedDistance(element, mask, bounds_));
    return {std::move(mask), run("normal", Normal<double>(smooth, distance))};
  }

  // Draws an element's shadow and debug views for the observer alone.
  void Show(const auto& shadow, const auto& body, std::initializer_list<DebugView> views) const {
    if (!observer_) return;
    Run("shadow", bounds_, shadow);
    for (const DebugView view : views) {
      Run(NameOf(view), bounds_, [&](int x, int y) { return body(x, y, view); });
    }
  }

  void Blend(const Region& region, const auto& shadow, const auto& glass, double opacity,
             bool shadow_subtracts = false) {
    Draw(frame_, region, Shader<Real>([&](int x, int y) {
           Vec4<Real> shade = shadow(x, y);
           Glass<Real> body = glass(x, y);
           for (int c = 0; c < 4; ++c) {
             if (!shadow_subtracts) MayBeStored(shade[c]);  // no path stores a negative one
             MayBeStored(body.color[c]);
           }
           MayBeStored(body.transparency);
           if (!IsZero(body.through)) MayBeStored(body.through);
           return Composite(Load<Real>(frame_, x, y), shade, body, opacity);
         }));
  }

  // The direct path keeps shadow and glass in textures before it composites them.
  void MayBeStored([[maybe_unused]] Real& value) const {
    if constexpr (kBounded<Real>) value = KeptOrStored(value, storage_);
  }

  const Scene& scene_;
  const FrameAssumptions& assumptions_;
  const Observer& observer_;
  Region bounds_;
  Encoding storage_;
  Texture frame_, background_;
  std::deque<Behind> blurs_;
  int index_ = 0;          // of the element in hand
  int blurred_until_ = 0;  // the first element that blurs_ were not made for
};

}  // namespace

Region TouchedRegion(const Scene& scene) {
  const Region frame = scene.Bounds();
  Region touched;
  const auto add = [&](const Region& drawn, const Region& read, const BlurSpec& blur) {
    const int taps = Radius(blur.Weights());
    touched = touched | drawn | (read.Empty() ? read : read.Grown(taps, taps));
  };
  for (int i = 0; i < std::ssize(scene.elements); ++i) {
    if (std::holds_alternative<PanelElement>(scene.elements[i])) {
      for (const PanelElement& member : MembersOf(scene, i))
        add(DrawnRegion(scene, i), ReadRegion(scene, i), BlurOf(member, frame));
    } else if (const auto& layer = std::get<LayerElement>(scene.elements[i]);
               !IsEmpty(layer.rect)) {
      add(Layer<double>(layer, 0).DrawnRegion(frame), FrostedRegion(layer, frame),
          BlurOf(layer.config));
    }
  }
  return touched.Empty() ? frame : touched & frame;
}

Texture RenderExact(const Scene& scene, const Observer& observer) {
  return SceneRenderer<double>(scene, {}, observer).Render();
}

Image8 Render(const Scene& scene, const Observer& observer) {
  if (MayBeTransparent(scene)) return PictureOf(RenderExact(scene, observer));
  if (observer || !BackgroundIsItsPicture(scene)) return ToImage8(RenderExact(scene, observer));

  const Image8 part = ToImage8(ExactFrame(scene, {.part = TouchedRegion(scene)}));
  const Region& region = part.Bounds();
  Image8 frame = *scene.background_image;
  for (int y = region.top; y < region.bottom; ++y) {
    std::copy_n(&part(region.left, y), region.Width(), &frame(region.left, y));
  }
  return frame;
}

Texture ExactFrame(const Scene& scene, const FrameAssumptions& assumptions) {
  return SceneRenderer<double>(scene, assumptions, {}).Render();
}

Texture AcceptableFrames(const Scene& scene, const FrameAssumptions& assumptions) {
  return SceneRenderer<Interval>(scene, assumptions, {}).Render();
}

Texture SignedDistance(const LayerElement& layer, const Texture& mask, const Region& region) {
  const Region grid = Placement(layer.rect).in_frame;
  const Texture nearest =
      NearestSeeds(Drawn<double>(mask.Bounds(), Seed<double>(mask, layer.config.outline)),
                   region.Moved(-grid.left, -grid.top));
  const Shader<double> distance = Distance<double>(nearest, mask);
  return Drawn<double>(region, [&](int x, int y) { return distance(x - grid.left, y - grid.top); });
}

}  // namespace reference
