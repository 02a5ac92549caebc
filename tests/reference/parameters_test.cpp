// The table of parameters, against the structs and against the manual.
#include "reference/types/parameters.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <vector>

#include "glass/test_scenes.h"

namespace glassproof {
namespace {

using detail::Parameter;

template <class Config>
void ExpectEveryFieldInTheTable() {
  Config config;
  std::vector<int> rows(sizeof config);  // for each byte of the struct
  detail::ForEachParameter(config, [&](const Parameter&, const auto& field, const auto&) {
    const auto at = reinterpret_cast<const char*>(&field) - reinterpret_cast<const char*>(&config);
    for (std::size_t byte = 0; byte < sizeof field; ++byte) ++rows.at(at + byte);
  });
  // Padding follows a bool, and never begins a word.
  for (std::size_t at = 0; at < rows.size(); ++at)
    EXPECT_TRUE(rows[at] == 1 || (rows[at] == 0 && at % 4 != 0)) << "byte " << at;
}

TEST(Parameters, HaveOneRowForEachField) {
  ExpectEveryFieldInTheTable<GlassConfig>();
  ExpectEveryFieldInTheTable<LayerConfig>();
}

TEST(Parameters, AreEachEditedBetweenFrames) {
  const Scene scene{.width = 9, .height = 9, .elements = {PanelElement{}, LayerElement{}}};
  std::set<std::string> panel_edits, layer_edits;
  ForEachEdit(scene, [&](const std::string& what, const Scene& edited) {
    if (std::get<PanelElement>(edited.elements[0]).config != GlassConfig{})
      panel_edits.insert(what);
    if (std::get<LayerElement>(edited.elements[1]).config != LayerConfig{})
      layer_edits.insert(what);
  });
  GlassConfig panel;
  LayerConfig layer;
  EXPECT_EQ(panel_edits.size(), detail::Parameters(panel).size());
  EXPECT_EQ(layer_edits.size(), detail::Parameters(layer).size());
}

template <class Config>
std::string MarkdownTable() {
  std::ostringstream table;
  table << "| Key | Value | Default | Scaled | Meaning |\n|---|---|---|---|---|\n";
  Config config;
  detail::ForEachParameter(
      config, [&]<class T>(const Parameter& parameter, const T& value, const T&) {
        const auto [low, high, is_length] = parameter.range;
        std::ostringstream range;
        if (high < kMaxLength) range << " from " << low << " to " << high;
        if (high == kMaxLength && low == 0) range << " from 0";

        table << "| `" << parameter.name << "` | ";
        if constexpr (std::is_enum_v<T>) {
          const auto names = detail::ValueNames(value);
          for (const auto& name : names) table << (name == names[0] ? "`" : ", `") << name << '`';
          table << " | `" << names[static_cast<int>(value)] << '`';
        } else if constexpr (std::is_same_v<T, bool>) {
          table << "`true`, `false` | " << (value ? "`true`" : "`false`");
        } else if constexpr (std::is_same_v<T, Color> || std::is_same_v<T, Gradient>) {
          table << (std::is_same_v<T, Color> ? "a colour" : "a colour, or `{from, to, angle}`")
                << " | none";
        } else if constexpr (std::is_same_v<T, int>) {
          table << "a name | none";
        } else if constexpr (std::is_same_v<T, std::optional<Rect>>) {
          table << "`[x, y, width, height]` | none";
        } else if constexpr (std::is_same_v<T, Point>) {
          table << "`[x, y]`" << range.str() << " | `[" << value.x << ", " << value.y << "]`";
        } else if constexpr (std::is_same_v<T, Radii>) {
          table << "numbers" << range.str() << " | " << value.top_left;
        } else {
          table << "a number" << range.str() << " | " << value;
        }
        table << " | " << (is_length ? "yes" : "no") << " | " << parameter.meaning << " |\n";
      });
  return table.str();
}

TEST(Parameters, AreTheTablesOfTheManual) {
  const std::map<std::string, std::string> pages{
#include "scenes_page.inc"
  };
  for (const std::string& table : {MarkdownTable<GlassConfig>(), MarkdownTable<LayerConfig>()}) {
    EXPECT_TRUE(pages.at("scenes.md").find("\n\n" + table + '\n') != std::string::npos)
        << "docs/scenes.md should hold this table:\n\n"
        << table;
  }
}

}  // namespace
}  // namespace glassproof
