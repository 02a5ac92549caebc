#include "glass/d3d11/setups.h"

#include <vector>

namespace glassproof {
namespace {

using detail::kBgra8, detail::kRgba8;

// For a scene that names a host's target.
std::vector<Setup> HostSetupsFor(Path path, DXGI_FORMAT format) {
  std::vector<Setup> setups{{"cold", BackdropPlace::Texture, format},
                            {"in place, no UAV", BackdropPlace::InPlace, format, false}};
  if (path == Path::Compute)
    setups.push_back({"in place", BackdropPlace::InPlaceReadable, format, true, true});
  if (format == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB) {
    setups.push_back({"in place, BGRA8", BackdropPlace::InPlace, DXGI_FORMAT_B8G8R8A8_UNORM_SRGB});
    setups.push_back(
        {"host backdrop, BGRA8", BackdropPlace::Texture, DXGI_FORMAT_B8G8R8A8_UNORM_SRGB});
  }
  return setups;
}

}  // namespace

std::vector<Setup> SetupsFor(Path path, const Scene& scene) {
  if (scene.target) return HostSetupsFor(path, TargetFormatOf(scene));
  const Setup cold{"cold"}, warm{.name = "warm", .animated = true};
  const Setup bgra{"in place, BGRA8", BackdropPlace::InPlace, kBgra8, false};
  if (path == Path::Direct) return {cold, bgra};
  const Setup no_uav{"in place, no UAV", BackdropPlace::InPlaceReadable, kRgba8, false};
  if (path == Path::Pixel)
    return {
        cold, warm, {"host backdrop, BGRA8", BackdropPlace::Texture, kBgra8, false}, no_uav, bgra};

  const auto on_compute_card = [](Setup setup) {
    setup.name += ", through a stand-in";
    setup.as_compute_card = true;
    return setup;
  };
  return {cold,
          warm,
          {"host backdrop", BackdropPlace::Texture},
          {"in place", BackdropPlace::InPlaceReadable},
          bgra,
          on_compute_card(no_uav),
          on_compute_card(bgra)};
}

}  // namespace glassproof
