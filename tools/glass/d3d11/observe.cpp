#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>
#include <variant>
#include "glass/d3d11/gpu.h"
#include "glass/d3d11/recorder.h"
#include "reference/glass/field.h"

namespace glassproof {
namespace {

// The GPU's signed distance on the layer's grid. Beyond it, where the GPU has none, the
// reference's.
Texture DistanceInFrame(const LayerElement& layer, const Texture& mask, const Texture& distance,
                        const Region& frame) {
  const Region grid = reference::Placement(layer.rect).in_frame;
  Texture result = reference::SignedDistance(layer, mask, frame);
  reference::Draw(result, grid & frame, reference::Shader<double>([&](int x, int y) {
                    return distance.Low(x - grid.left, y - grid.top);
                  }));
  return result;
}

}  // namespace

void Observe(Gpu& gpu, const Scene& scene, Path path, const reference::Observer& observer) {
  const Surface target = gpu.CreateTarget(scene);
  detail::Frame frame = gpu.FrameOf(scene, path, target);
  // Layers that look alike would share their fields, and only the first would be seen to make them.
  for (detail::Element& element : frame.elements) {
    if (auto* layer = std::get_if<detail::Layer>(&element)) {
      layer->shape.id += static_cast<std::uint64_t>(&element - frame.elements.data()) << 32;
    }
  }
  Recorder recorder(gpu, gpu.Executor(), target);
  const ShowingWork showing(gpu);
  gpu.Draw(frame, [&](const PassCall& call, const PassLabel& label) {
    const std::string_view pass = call.spec->name;
    const int element =
        std::min(label.element, std::max<int>(0, static_cast<int>(scene.elements.size()) - 1));
    for (const DebugView view :
         path == Path::Direct ? call.spec->debug_views : std::span<const DebugView>{}) {
      PassCall partial = call;
      partial.debug_view = view;
      observer(element, NameOf(view), recorder.Probe(partial).probe->Decode());
    }
    const Texture drawn = recorder.Run(call, false).stored->Decode();
    observer(pass == "composite" ? element + label.element_count - 1 : element, pass, drawn);
    if (pass == "distance") {
      observer(element, "sdf",
               DistanceInFrame(std::get<LayerElement>(scene.elements[element]),
                               gpu.Read(*call.Input("mask"))->Decode(), drawn, target.Bounds()));
    }
  });
}

}  // namespace glassproof
