#include "gpu/passes/pipeline.h"
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <variant>

#include "gpu/passes/background.h"
#include "gpu/passes/geometry.h"
#include "gpu/passes/handover.h"
#include "gpu/passes/panel_regions.h"
#include "reference/types/members.h"

namespace LiquidGlass::detail {
namespace {

// Glass that blurs nothing reads what lies below it as it is, even while it draws.
bool Blurs(const Element& element) {
  const Panel* panel = std::get_if<Panel>(&element);
  if (!panel) return std::get<Layer>(element).config.blur > 0;
  return !HasArea(panel->rect) || (panel->config.blur > 0 && !panel->config.opaque);
}

}  // namespace

Pipeline::Pipeline(ID3D11Device* device)
    : avoids_pixel_shaders(IsComputeCard(device)),
      encoder_(device),
      panels_(device),
      software_(IsSoftware(device)) {}

void Pipeline::SetShaders(const ShaderSources& sources) {
  encoder_.executor.Shaders().SetSources(sources);
  ForgetResults();
}

void Pipeline::ForgetResults() {
  cache_.Clear();
  backdrop_key_.reset();
}

void Pipeline::Draw(const Frame& frame) {
  const Surface target = Surface::Viewing(frame.target, frame.target_uav);
  const DXGI_FORMAT format = FrameFormatFor(target.format);
  const Path path = Resolve(frame.path);
  // Paths and formats round differently, and a cached frame must equal a fresh one.
  if (path != encoder_.path || format != encoder_.frame_format) ForgetResults();
  encoder_.path = path;
  encoder_.frame_format = format;
  encoder_.area = target.Bounds();
  encoder_.label = {};
  if (!frame.continues) encoder_.executor.BeginFrame();

  TakeElements(frame.elements);
  footprints_.clear();
  std::size_t end = 0;  // of the elements that are visible
  for (std::size_t i = 0; i < elements_.size(); ++i) {
    const Layer* layer = std::get_if<Layer>(&elements_[i]);
    footprints_.push_back(layer ? Footprint(*layer, target.Bounds())
                                : panels_.Footprint(elements_, i, target.Bounds()));
    if (!footprints_.back().Empty()) end = i + 1;
  }

  const bool steady = !frame.continues && NoteBackdrop(frame, target);
  Surface given = target;
  if (const auto* background = std::get_if<Background>(&frame.backdrop)) {
    if (!background_) background_ = DrawBackground(encoder_, *background, target.Bounds());
    given = *background_;
  } else if (ID3D11ShaderResourceView* view = std::get<HostBackdrop>(frame.backdrop).view) {
    given = Surface::Viewing(view);
  }
  const bool in_place = given.texture.Get() == target.texture.Get();
  // Only the last element writes the target, so until then it can be read like any backdrop.
  const bool read_in_place = in_place && given.srv && path != Path::Direct && format == kRgba8 &&
                             given.format == WithoutSrgb(given.format) &&
                             std::ranges::all_of(elements_, Blurs);

  // In place, only the pixels near the glass matter. Nor are the others converted for a target that
  // can take them as they are. But the copy of a backdrop that may be kept is needed whole.
  const bool converted = format != kRgba8 || target.format != WithoutSrgb(target.format);
  const bool may_be_kept = backdrop_key_ && !frame.continues;
  const bool near_glass_only =
      path != Path::Direct &&
      (read_in_place ||
       (!may_be_kept && (in_place || (converted && end > 0 && given.format == target.format))));
  if (near_glass_only) encoder_.area = Touched(elements_, target.Bounds(), read_in_place);

  if (end > 0 || !in_place) {
    Handover handover(encoder_, target, frame.white_level,
                      avoids_pixel_shaders && path == Path::Compute && end > 0);
    const Surface& backdrop = handover.Take(given, read_in_place);
    Prepare(elements_, target.Bounds());
    panels_.PlanBlurs(elements_, target.Bounds());
    later_blurs_.Clear();  // a frame that failed may have left some
    Canvas canvas(encoder_, frame.continues ? later_blurs_ : cache_, backdrop,
                  handover.Destination(), steady, in_place && !handover.HasStandIn());
    const double light = Radians(frame.light_angle);
    Compose(elements_, end, canvas, Rounded(std::sin(light), -std::cos(light)));
    if (near_glass_only && !in_place) handover.PassOn(given);
    handover.Deliver(in_place || near_glass_only ? canvas.Changed() : Islands(target.Bounds()));
  }
  prepared_.clear();
  elements_.clear();
  later_blurs_.Clear();
  if (frame.continues) return;
  cache_.EndFrame();
  encoder_.pool.EndFrame();
}

void Pipeline::TakeElements(std::span<const Element> given) {
  elements_.assign(given.begin(), given.end());
  for (Element& element : elements_) {
    Panel* panel = std::get_if<Panel>(&element);
    if (!panel) continue;
    const auto in_group = [&](const Element& other) {
      return std::holds_alternative<Panel>(other) &&
             std::get<Panel>(other).config.group == panel->config.group;
    };
    const Element& first =
        panel->config.group != 0 ? *std::ranges::find_if(given, in_group) : element;
    *panel = AsDrawn(*panel, std::get<Panel>(first).config);
  }
}

// Outside this, no element writes, or reads anything but the target itself.
Islands Pipeline::Touched(std::span<const Element> elements, const Region& frame,
                          bool read_in_place) {
  Islands all;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (footprints_[i].Empty()) continue;
    all.Add(footprints_[i]);
    const Layer* layer = std::get_if<Layer>(&elements[i]);
    const bool reads_backdrop = i == 0 || (!layer && !std::get<Panel>(elements[i]).config.stacked);
    if (read_in_place && reads_backdrop) continue;
    all.Add(layer ? Sources(*layer, frame) : panels_.Sources(elements, i, frame));
  }
  return all;
}

// Drops what was made from another backdrop. Returns whether this one is the last frame's.
bool Pipeline::NoteBackdrop(const Frame& frame, const Surface& target) {
  std::optional<BackdropKey> key;
  if (const auto* background = std::get_if<Background>(&frame.backdrop)) {
    key = {target.Bounds(), background->color, background->image.id};
  } else if (const auto version = std::get<HostBackdrop>(frame.backdrop).version; version != 0) {
    key = {.bounds = target.Bounds(), .host_version = version, .white_level = frame.white_level};
  }
  if (key && key == backdrop_key_) return true;
  backdrop_key_ = key;
  background_.reset();
  cache_.ForgetBlurs();
  return false;
}

// Submits the missing fields and shadows of all layers together, before anything waits on them.
void Pipeline::Prepare(std::span<const Element> elements, const Region& frame) {
  prepared_.assign(elements.size(), {});
  for (std::size_t i = 0; i < elements.size(); ++i) {
    const Layer* layer = std::get_if<Layer>(&elements[i]);
    if (!layer || footprints_[i].Empty()) continue;
    encoder_.label = {.element = static_cast<int>(i)};
    prepared_[i] = PrepareLayer(encoder_, cache_, *layer, frame);
  }
}

// Bottom to top, since glass shows what lies below it.
void Pipeline::Compose(std::span<const Element> elements, std::size_t end, Canvas& canvas,
                       Point light) {
  for (std::size_t i = 0; i < end;) {
    encoder_.label = {.element = static_cast<int>(i)};
    if (footprints_[i].Empty()) {
      ++i;
    } else if (const Layer* layer = std::get_if<Layer>(&elements[i])) {
      DrawLayer(encoder_, canvas, *layer, prepared_[i], light, i + 1 == end);
      ++i;
    } else {
      i += panels_.Draw(encoder_, canvas, elements, i, end, light);
    }
  }
  encoder_.label = {.element = static_cast<int>(elements.size())};
  canvas.Finish();
}

}  // namespace LiquidGlass::detail
