// One frame's work, as the pipeline takes it. Parameters are within reference/types/limits.h.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "gpu/d3d11/surface.h"
#include "reference/types/scene.h"

namespace LiquidGlass::detail {

// An image on the GPU, with straight alpha.
struct Picture {
  Surface surface;       // has no views if there is no image
  std::uint64_t id = 0;  // names the content: caches take equal ids for equal pixels
  Region painted;        // alpha is zero outside it
};

using Panel = PanelElement;

struct Layer {
  Rect rect;
  LayerConfig config;
  Picture shape;
};

using Element = std::variant<Panel, Layer>;

// A backdrop that the pipeline draws itself: a colour, under an image if there is one.
struct Background {
  Color color{1, 1, 1, 1};
  Picture image;
};

// A backdrop of the host's, the size of the target.
struct HostBackdrop {
  ID3D11ShaderResourceView* view = nullptr;  // null, or a view of the target: what the target holds
  std::uint64_t version = 0;  // equal versions promise equal pixels; 0 promises nothing
};

// Views are of mip 0 of a single-sample 2D texture, in the formats that host_views.h allows.
// A Background needs an 8-bit target.
// The pipeline keeps no reference to them once it has drawn.
struct Frame {
  std::variant<Background, HostBackdrop> backdrop;
  ID3D11RenderTargetView* target = nullptr;
  ID3D11UnorderedAccessView* target_uav = nullptr;  // of the same texture
  Path path = Path::Auto;
  float light_angle = 315;
  std::vector<Element> elements;
  float white_level = 1;  // of an scRGB target
  // It follows a Flush, and draws in place. What is kept of the first part's backdrop stays.
  bool continues = false;
};

}  // namespace LiquidGlass::detail
