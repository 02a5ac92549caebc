// The oracles for a finished frame.
#include <iterator>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <variant>
#include "glass/oracles.h"
#include "reference/glass/formats.h"
#include "reference/glass/render.h"
#include "reference/glass/sdf.h"
#include "io/hash.h"
#include "judge/judge.h"

namespace glassproof {
namespace {

namespace ref = reference;

Expectation WholeFrame(const Scene& scene, Path path, const Inputs& in) {
  ref::FrameAssumptions assumptions{.coarse_blur = path != Path::Direct};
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
  Texture bounds = ref::AcceptableFrames(scene, assumptions);  // first, as it takes most memory
  return [bounds = std::move(bounds), exact = ref::ExactFrame(scene, assumptions), rest, part,
          target = scene.target.value_or(HostTarget{})](int x, int y) {
    if (!part.Contains(x, y)) return ref::Load<Interval>(*rest, x, y);
    return ref::Packed(
        ref::Between(exact.Low(x, y), bounds.Low(x, y), bounds.High(x, y), Eigen::Array4d::Zero()),
        target);
  };
}

}  // namespace

Oracle FrameOracle(const SceneImages& images, Path path) {
  const Scene& scene = images.scene;
  const auto count = static_cast<int>(scene.elements.size());
  Oracle oracle{
      .inputs = {{"target", images.frames.back()}},
      .parameters = HashOf(std::as_bytes(std::span(images.elements)), path == Path::Direct),
      .expect = [&scene, path](const Inputs& in) { return WholeFrame(scene, path, in); },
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
  PassResult result = Judge({WholeFrame(scene, path, {})}, {&drawing, 1})[0].result;
  result.pass = "frame";
  result.path = NameOf(path);
  result.target = "rgba8";
  return result;
}

}  // namespace glassproof
