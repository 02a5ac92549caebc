// The icon.json of an Icon Composer bundle, resolved for one appearance.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>
#include "import/color.h"
#include "import/icon_folder.h"

namespace glassproof {

inline constexpr float kIconCanvas = 1024;  // in points

// A layer, with its group's settings folded in.
struct IconLayer {
  std::string image_name;
  std::string place;  // of the name in icon.json, for messages
  double scale = 1;
  double x = 0, y = 0;       // of its centre from the canvas's, in points
  std::optional<Fill> fill;  // replaces the artwork's own colours
  float opacity = 1;
  bool glass = true;
  bool specular = true;
  float frost = 0;  // 0..1
  float translucency = 0;
  ShadowKind shadow = ShadowKind::Neutral;
  float shadow_opacity = 0.5f;
  BlendMode blend = BlendMode::Normal;
  bool combined_lighting = false;  // lights the outline of the group, and not of each layer
  int group = 0;
};

struct IconDocument {
  Fill background;
  std::vector<IconLayer> layers;  // the visible ones, back to front
};

// `name` is the file's, for messages. Failures throw InputError.
IconDocument ParseIconDocument(std::string_view bytes, const std::string& name, bool dark,
                               Warnings& warnings);

}  // namespace glassproof
