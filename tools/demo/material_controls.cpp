#include <imgui.h>

#include <cctype>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "demo/controls.h"
#include "reference/types/parameters.h"

namespace glassproof::demo {
namespace {

using detail::Range;

// A slider for each number of a value.
bool Sliders(const std::string& label, auto& value, const Range& range) {
  const int count = static_cast<int>(detail::NumbersOf(value).size());
  const char* format = range.high <= 4 ? "%.2f" : count == 1 ? "%.1f" : "%.0f";
  return ImGui::SliderScalarN(label.c_str(), ImGuiDataType_Float, &value, count, &range.low,
                              &range.high, format);
}

void Control(const std::string& label, float& v, const Range& range) { Sliders(label, v, range); }
void Control(const std::string& label, Point& v, const Range& range) { Sliders(label, v, range); }

void Control(const std::string& label, bool& value, const Range&) {
  ImGui::Checkbox(label.c_str(), &value);
}

// Names are numbers here, and 0 is none.
void Control(const std::string& label, int& name, const Range&) {
  ImGui::SliderInt(label.c_str(), &name, 0, 4);
}

void Control(const std::string& label, std::optional<Rect>& rect, const Range& range) {
  bool given = rect.has_value();
  if (ImGui::Checkbox(label.c_str(), &given))
    rect = given ? std::optional(Rect{0, 0, range.high, range.high / 2}) : std::nullopt;
  if (rect) Sliders("Rectangle", *rect, range);
}

void Control(const std::string& label, Radii& radii, const Range& range) {
  if (Sliders(label, radii.top_left, range)) radii = radii.top_left;
  Sliders("Radii", radii, range);
}

// A swatch for the colour, beside a slider for its strength.
void Control(const std::string& label, Color& color, const Range&) {
  float rgb[] = {color.r, color.g, color.b};
  const float width = ImGui::CalcItemWidth();
  if (ImGui::ColorEdit3(("##" + label).c_str(), rgb, ImGuiColorEditFlags_NoInputs)) {
    color = {rgb[0], rgb[1], rgb[2], color.a > 0 ? color.a : 0.3f};
  }
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  ImGui::SetNextItemWidth(width - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemInnerSpacing.x);
  Control(label, color.a, detail::kUnit);
}

void Control(const std::string& label, Gradient& gradient, const Range& range) {
  Control(label + " from", gradient.from, range);
  Control(label + " to", gradient.to, range);
  Control(label + " angle", gradient.angle, range);
}

template <class Enum>
requires std::is_enum_v<Enum>
void Control(const std::string& label, Enum& value, const Range&) {
  std::string items;
  for (const std::string_view name : detail::ValueNames(value)) items.append(name) += '\0';
  int index = static_cast<int>(value);
  if (ImGui::Combo(label.c_str(), &index, items.c_str())) value = static_cast<Enum>(index);
}

void ParameterControls(auto& config) {
  const auto show = [](const detail::Parameter& parameter, auto& value, const auto&) {
    std::string label(parameter.name);
    for (char& c : label) c = c == '_' || c == '.' ? ' ' : c;
    label[0] = static_cast<char>(std::toupper(label[0]));
    Control(label, value, parameter.typical);
  };
  detail::ForEachParameter(config, show);
}

}  // namespace

void MaterialControls(Document& document) {
  SceneElement& element = document.scene.elements[document.selected];
  auto* panel = std::get_if<PanelElement>(&element);
  ImGui::SeparatorText(panel ? "Panel" : "Layer");
  if (!panel) return ParameterControls(std::get<LayerElement>(element).config);

  for (const GlassPreset preset : {GlassPreset::Regular, GlassPreset::Clear}) {
    if (preset == GlassPreset::Clear) ImGui::SameLine();
    if (ImGui::Button(preset == GlassPreset::Clear ? "Clear preset" : "Regular preset")) {
      panel->config = PresetConfig(preset, panel->rect.width, panel->rect.height);
    }
  }
  Spotlight& spotlight = panel->config.spotlight;
  const bool was_off = spotlight.intensity == 0;
  ParameterControls(panel->config);
  if (spotlight.intensity == 0) return;
  const auto [x, y, width, height] = panel->rect;
  if (was_off) spotlight.position = {x + width / 2, y + height / 2};
  ImGui::Checkbox("It follows the pointer", &document.spotlight_follows_pointer);
}

}  // namespace glassproof::demo
