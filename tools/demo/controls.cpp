#include "demo/controls.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <numbers>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/types/limits.h"

namespace glassproof::demo {
namespace {

constexpr float kViewWidth = 270;

// Starts a window in a top corner, as tall as its content or as the display allows.
void BeginBox(const char* name, bool at_right, float width, ImGuiGlass& glass) {
  const float scale = glass.scale;
  const ImVec2 display = ImGui::GetIO().DisplaySize;
  const float margin = kControlsMargin * scale;
  const float leftmost = kControlsWidth * scale + 2 * margin;
  width *= scale;
  ImGui::SetNextWindowPos(
      {at_right ? std::max(display.x - margin - width, leftmost) : margin, margin});
  ImGui::SetNextWindowSizeConstraints({width, 0},
                                      {width, std::max(display.y - 2 * margin, margin)});
  ImGui::Begin(
      name, nullptr,
      ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_AlwaysAutoResize);
  glass.Background();
  ImGui::PushItemWidth(width * 0.48f);  // until End
}

void Paragraph(const Message& message) {
  if (message.text.empty()) return;
  constexpr ImU32 kRed = IM_COL32(255, 140, 130, 255), kGreen = IM_COL32(170, 230, 190, 255);
  ImGui::PushStyleColor(ImGuiCol_Text, message.is_error ? kRed : kGreen);
  ImGui::TextWrapped("%s", message.text.c_str());
  ImGui::PopStyleColor();
}

// A widget for a direction, in whole degrees clockwise from the top.
void Dial(const char* label, float& degrees) {
  constexpr float kRadiansPerDegree = std::numbers::pi_v<float> / 180;
  const float radius = ImGui::GetFrameHeight() * 1.1f;
  const ImVec2 corner = ImGui::GetCursorScreenPos();
  const ImVec2 centre{corner.x + radius, corner.y + radius};

  ImGui::InvisibleButton(label, {2 * radius, 2 * radius});
  const bool lit = ImGui::IsItemActive() || ImGui::IsItemHovered();
  if (ImGui::IsItemActive() && ImGui::IsMousePosValid()) {
    const ImVec2 mouse = ImGui::GetMousePos();
    const float radians = std::atan2(mouse.x - centre.x, centre.y - mouse.y);
    degrees = std::fmod(std::round(radians / kRadiansPerDegree) + 360, 360.0f);
  }

  const ImVec2 lamp{centre.x + 0.7f * radius * std::sin(degrees * kRadiansPerDegree),
                    centre.y - 0.7f * radius * std::cos(degrees * kRadiansPerDegree)};
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddCircleFilled(centre, radius,
                         ImGui::GetColorU32(lit ? ImGuiCol_FrameBgHovered : ImGuiCol_FrameBg));
  canvas.AddLine(centre, lamp, ImGui::GetColorU32(ImGuiCol_SliderGrab), radius * 0.08f);
  canvas.AddCircleFilled(lamp, radius * 0.2f, IM_COL32(255, 232, 150, 255));

  ImGui::SameLine();
  ImGui::BeginGroup();
  ImGui::Text("%s: %.0f degrees", label, degrees);
  ImGui::TextDisabled("Drag the dial. It turns\nthe highlights.");
  ImGui::EndGroup();
}

void ViewControls(Document& document, const Readings& readings) {
  if (readings.gpu_milliseconds) {
    ImGui::Text("GPU time: %.3f ms", *readings.gpu_milliseconds);
  } else {
    ImGui::TextUnformatted("GPU time: not known");
  }
  ImGui::TextDisabled("%s", readings.adapter.c_str());
  for (int view = 0; const char* name : {"GPU", "Reference", "Diff"}) {
    if (view > 0) ImGui::SameLine();
    if (ImGui::RadioButton(name, document.view == View{view})) document.view = View{view};
    ++view;
  }
  int path = static_cast<int>(document.path);
  if (ImGui::Combo("Path", &path, "Auto\0Direct\0Pixel\0Compute\0")) {
    document.path = static_cast<Path>(path);
  }
  if (document.view != View::Gpu) Paragraph(readings.comparison);
}

void ListControls(Document& document) {
  std::vector<SceneElement>& elements = document.scene.elements;
  const int count = static_cast<int>(elements.size());
  int number = document.selected + 1;
  if (count > 1 && ImGui::SliderInt("Element", &number, 1, count)) {
    document.selected = std::clamp(number, 1, count) - 1;
  }
  if (ImGui::Button("Add panel") && count < kMaxElements) {
    const float step = 24.0f * static_cast<float>(count % 12);
    elements.emplace_back(PanelElement{{kControlsWidth + 60 + step, 60 + step, 240, 160}, {}});
    document.selected = count;
  }
  ImGui::SameLine();
  if (ImGui::Button("Remove") && count > 0) {
    elements.erase(elements.begin() + document.selected);
    document.selected = std::max(document.selected - 1, 0);
  }
}

// Explorer's "Copy as path" puts quotes around it.
fs::path TypedPath(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \"");
  if (first == std::string_view::npos) return {};
  return PathFromUtf8(text.substr(first, text.find_last_not_of(" \"") - first + 1));
}

}  // namespace

void Controls::FileControls(const Document& document, Requests& requests) {
  ImGui::SameLine();
  requests.reset = ImGui::Button("Reset");
  ImGui::SameLine();
  requests.save = ImGui::Button("Save scene");
  ImGui::SetNextItemWidth(-ImGui::GetFontSize() * 3.6f);
  const bool entered = ImGui::InputTextWithHint(
      "##file", "Path of an image or a scene", typed_path_, sizeof typed_path_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  ImGui::SameLine();
  if (ImGui::Button("Open", {-1, 0}) || entered) {
    if (fs::path file = TypedPath(typed_path_); !file.empty()) requests.open = std::move(file);
  }
  Paragraph(document.notice);
}

bool EditButton(ImGuiGlass& glass) {
  BeginBox("Edit", false, 128, glass);
  const bool pressed = ImGui::Button("Edit scenes", {-1, 0});
  ImGui::End();
  return pressed;
}

Requests Controls::Show(Document& document, const Readings& readings, ImGuiGlass& glass) {
  Requests requests;
  BeginBox("Scene", false, kControlsWidth, glass);
  ImGui::TextWrapped(
      "Drag the glass. Scroll to resize it. Drop an image or a scene on the window.");
  ImGui::SeparatorText("Scene");
  Dial("Light", document.scene.light_angle);
  ListControls(document);
  FileControls(document, requests);
  if (!document.scene.elements.empty()) MaterialControls(document);
  ImGui::End();

  BeginBox("View", true, kViewWidth, glass);
  ViewControls(document, readings);
  requests.play = ImGui::Button("Back to the player");
  ImGui::End();
  return requests;
}

}  // namespace glassproof::demo
