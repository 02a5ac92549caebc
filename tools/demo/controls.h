// What the user works the demo with, through Dear ImGui.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "LiquidGlassImGui.h"
#include "demo/document.h"

namespace glassproof::demo {

inline constexpr float kControlsMargin = 12, kControlsWidth = 340;  // at 96 DPI

struct Readings {
  std::string adapter;
  std::optional<double> gpu_milliseconds;
  Message comparison;  // shown with the reference and the diff
};

// What the user asked for in a frame, beyond edits to the document.
struct Requests {
  std::optional<fs::path> open;
  bool save = false;
  bool reset = false;
  bool play = false;  // back to the player
};

// The panels: the scene's at the left, and the view's at the right.
class Controls {
 public:
  Requests Show(Document& document, const Readings& readings, ImGuiGlass& glass);

 private:
  void FileControls(const Document& document, Requests& requests);

  char typed_path_[1024] = "";
};

// The way from the player to the editor. Returns whether it was pressed.
bool EditButton(ImGuiGlass& glass);

// The controls for the selected element. The sliders' ranges do not bound the renderer.
void MaterialControls(Document& document);

// What the mouse does outside the controls: it selects, drags and resizes the glass.
class Pointer {
 public:
  // Call it within a Dear ImGui frame.
  void Update(Document& document, float scale);

 private:
  std::optional<Point> grip_;  // where the dragged element is held, from its top left
};

}  // namespace glassproof::demo
