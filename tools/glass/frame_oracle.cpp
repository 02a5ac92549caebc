// The oracles for a finished frame.
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include "glass/oracles.h"
#include "io/hash.h"
#include "judge/judge.h"
#include "reference/glass/coarse_blur.h"
#include "reference/glass/formats.h"
#include "reference/glass/outline.h"
#include "reference/glass/render.h"
#include "reference/glass/sdf.h"

namespace glassproof {
namespace {

namespace ref = reference;

// Whether the tuned paths may blur anything on a coarse grid, which widens the bounds.
bool BlursCoarsely(const Scene& scene) {
  for (int i = 0; i < std::ssize(scene.elements); ++i) {
    if (std::holds_alternative<LayerElement>(scene.elements[i]) ||
        ref::CoarseFactor(ref::BlurOf(ref::PanelAsDrawn(scene, i), scene.Bounds())) > 1)
      return true;
  }
  return false;
}

// `id` stands for the scene.
Expectation WholeFrame(const Scene& scene, Path path, const Inputs& in, ReferenceFrames& known,
                       std::uint64_t id) {
  ref::FrameAssumptions assumptions{.coarse_blur = path != Path::Direct && BlursCoarsely(scene)};
  for (int i = 0; i < std::ssize(scene.elements); ++i) {
    const auto mask = in.find("mask " + std::to_string(i)),
               field = in.find("normal " + std::to_string(i));
    if (mask != in.end() && field != in.end())
      assumptions.fields[i] = {&mask->second, &field->second, path != Path::Direct};
  }
  // Away from the glass, a frame must be its background, to the bit.
  const auto background = in.find("background");
  const Texture* rest = background == in.end() ? nullptr : &background->second;
  const Region part = rest ? ref::TouchedRegion(scene) : scene.Bounds();
  assumptions.part = part;
  ReferenceFrames unshared;  // a layer's frame depends on what this path made of it
  auto& frame =
      (assumptions.fields.empty() ? known
                                  : unshared)[HashOf(id, assumptions.coarse_blur, rest != nullptr)];
  if (!frame) {
    Texture bounds = ref::AcceptableFrames(scene, assumptions);  // first, as it takes most memory
    frame = std::make_shared<const ReferenceFrame>(
        ReferenceFrame{ref::ExactFrame(scene, assumptions), std::move(bounds)});
  }
  return [frame, rest, part, target = scene.target.value_or(HostTarget{})](int x, int y) {
    if (!part.Contains(x, y)) return ref::Load<Interval>(*rest, x, y);
    const auto& [exact, bounds] = *frame;
    return ref::Packed(
        ref::Between(exact.Low(x, y), bounds.Low(x, y), bounds.High(x, y), Eigen::Array4d::Zero()),
        target);
  };
}

}  // namespace

Oracle FrameOracle(const SceneImages& images, Path path, ReferenceFrames& known) {
  const Scene& scene = images.scene;
  const auto count = static_cast<int>(scene.elements.size());
  const std::uint64_t id =
      HashOf(std::as_bytes(std::span(images.elements)), images.frames.back().hash);
  Oracle oracle{.inputs = {{"target", images.frames.back()}},
                .parameters = HashOf(id, path == Path::Direct),
                .expect = [&scene, path, &known,
                           id](const Inputs& in) { return WholeFrame(scene, path, in, known, id); },
                .measured = NearGlass(scene, 0, count),
                .pass = "frame"};
  if (!scene.target) {
    oracle.also_reads.push_back({"background", images.Background()});
    oracle.unchanged = {"background", ref::TouchedRegion(scene)};
  }
  for (int i = 0; i < count; ++i) {
    const auto* layer = std::get_if<LayerElement>(&scene.elements[i]);
    if (!layer || ref::IsEmpty(layer->rect)) continue;
    for (const std::string pass : {"mask", "normal"}) {
      oracle.also_reads.push_back(
          {pass + ' ' + std::to_string(i), OutputOf({images, path, pass, {i}})});
    }
  }
  return oracle;
}

Oracle SameFrameOracle(const SharedReadback& verified) {
  const auto expect = [verified](const Inputs&) -> Expectation {
    return
        [texture = verified->View()](int x, int y) { return ref::Load<Interval>(texture, x, y); };
  };
  return {.parameters = verified->hash,
          .expect = expect,
          .measured = Region{},
          .pass = "frame",
          .unchanged = {{verified}}};
}

PassResult JudgeFrame(const Scene& scene, const Image8& frame, Path path) {
  if (frame.Bounds() != scene.Bounds()) {
    throw std::invalid_argument("the frame is not the size of the scene");
  }
  const Drawing drawing{ref::ToTexture(frame), frame.Bounds()};
  ReferenceFrames none;
  PassResult result = Judge({WholeFrame(scene, path, {}, none, 0)}, {&drawing, 1})[0].result;
  result.pass = "frame";
  result.path = NameOf(path);
  result.target = "rgba8";
  return result;
}

}  // namespace glassproof
