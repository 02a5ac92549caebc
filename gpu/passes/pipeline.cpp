#include "gpu/passes/pipeline.h"
#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <variant>

#include "gpu/passes/background.h"
#include "gpu/passes/geometry.h"
#include "gpu/passes/handover.h"

namespace LiquidGlass::detail {

Pipeline::Pipeline(ID3D11Device* device)
    : encoder_(device), panels_(device), software_(IsSoftware(device)) {}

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
  encoder_.executor.BeginFrame();

  std::size_t end = frame.elements.size();
  while (end > 0 && !Visible(frame.elements, end - 1, target.Bounds())) --end;

  const bool steady = NoteBackdrop(frame, target);
  Surface given = target;
  if (const auto* background = std::get_if<Background>(&frame.backdrop)) {
    if (!background_) background_ = DrawBackground(encoder_, *background, target.Bounds());
    given = *background_;
  } else if (ID3D11ShaderResourceView* view = std::get<HostBackdrop>(frame.backdrop).view) {
    given = Surface::Viewing(view);
  }
  const bool in_place = given.texture.Get() == target.texture.Get();

  // In place, only the pixels near the glass matter. But a backdrop that may be kept is needed
  // whole.
  if (in_place && !backdrop_key_ && path != Path::Direct)
    encoder_.area = Touched(frame.elements, target.Bounds());

  if (end > 0 || !in_place) {
    Handover handover(encoder_, target, frame.white_level);
    const Surface& backdrop = handover.Take(given);
    Prepare(frame.elements, target.Bounds());
    Canvas canvas(encoder_, cache_, backdrop, handover.Destination(), steady,
                  in_place && !handover.HasStandIn());
    const double light = Radians(frame.light_angle);
    Compose(frame.elements, end, canvas, Rounded(std::sin(light), -std::cos(light)));
    handover.Deliver(in_place ? canvas.Changed() : target.Bounds());
  }
  prepared_.clear();
  cache_.EndFrame();
  encoder_.pool.EndFrame();
}

bool Pipeline::Visible(std::span<const Element> elements, std::size_t index, const Region& frame) {
  const Layer* layer = std::get_if<Layer>(&elements[index]);
  return !(layer ? Footprint(*layer, frame) : panels_.Footprint(elements, index, frame)).Empty();
}

// Outside this, no element reads or writes.
Region Pipeline::Touched(std::span<const Element> elements, const Region& frame) {
  Region all;
  for (std::size_t i = 0; i < elements.size(); ++i) {
    if (!Visible(elements, i, frame)) continue;
    const Layer* layer = std::get_if<Layer>(&elements[i]);
    all =
        all | (layer ? Footprint(*layer, frame) | Sources(*layer, frame)
                     : panels_.Footprint(elements, i, frame) | panels_.Sources(elements, i, frame));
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
    if (!layer || Footprint(*layer, frame).Empty()) continue;
    encoder_.label = {.element = static_cast<int>(i)};
    prepared_[i] = PrepareLayer(encoder_, cache_, *layer);
  }
}

// Bottom to top, since glass shows what lies below it.
void Pipeline::Compose(std::span<const Element> elements, std::size_t end, Canvas& canvas,
                       Point light) {
  for (std::size_t i = 0; i < end;) {
    encoder_.label = {.element = static_cast<int>(i)};
    if (!Visible(elements, i, canvas.Bounds())) {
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
