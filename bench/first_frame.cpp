#include "bench/first_frame.h"

#include <chrono>
#include <variant>
#include <vector>

#include "LiquidGlass.h"
#include "device/test_device.h"

namespace glassproof {

double TimeFirstFrame(const GpuOptions& options, const Scene& scene, bool prepared) {
  TestDevice fresh(options);
  const Surface backdrop = Surface::Upload(fresh.Device(), "backdrop", *scene.background_image);
  const Surface target =
      Surface::Create(fresh.Device(), "target", scene.width, scene.height, detail::kRgba8);
  Renderer glass;
  glass.Init(fresh.Device(), fresh.Context());
  std::vector<Shape> shapes;
  for (const SceneElement& element : scene.elements) {
    if (const auto* layer = std::get_if<LayerElement>(&element)) {
      const Image8& image = *layer->image;
      shapes.push_back(glass.CreateShape(image.Pixels().data(), image.Width(), image.Height()));
    }
  }
  fresh.Read(backdrop);  // waits for the device to have started
  if (prepared && !glass.Prepare(scene.width, scene.height)) throw DeviceError(glass.Error());

  const auto start = std::chrono::steady_clock::now();
  glass.BeginFrame(
      {.backdrop = backdrop.srv.Get(), .target = target.rtv.Get(), .target_uav = target.uav.Get()});
  for (auto shape = shapes.begin(); const SceneElement& element : scene.elements) {
    const Rect& rect = RectOf(element);
    if (std::holds_alternative<LayerElement>(element)) {
      glass.RenderLayer(*shape++, rect);
    } else {
      glass.RenderGlass(rect.x, rect.y, rect.width, rect.height);
    }
  }
  if (!glass.EndFrame()) throw DeviceError(glass.Error());
  fresh.Context()->Flush();
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  fresh.Read(target);
  return taken.count();
}

}  // namespace glassproof
