#include "import/thorvg/plain_svg.h"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

// The trimmed parts that are not empty.
std::vector<std::string> Split(const std::string& text, char separator) {
  constexpr const char* kSpace = " \t\r\n";
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    part.erase(part.find_last_not_of(kSpace) + 1).erase(0, part.find_first_not_of(kSpace));
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

// A selector of one element: its name, classes and id.
struct Rule {
  auto Specificity() const {
    return std::pair(std::ranges::count(selector, '#'),
                     2 * std::ranges::count(selector, '.') + (selector.find_first_of(".#*") != 0));
  }

  bool Matches(pugi::xml_node element) const {
    const std::vector<std::string> classes = Split(element.attribute("class").value(), ' ');
    for (std::size_t at = 0, end = 0; at < selector.size(); at = end) {
      end = selector.find_first_of(".#", at + 1);
      const std::string part = selector.substr(at, end - at), name = part.substr(1);
      const bool met = part[0] == '.'   ? std::ranges::count(classes, name) > 0
                       : part[0] == '#' ? name == element.attribute("id").value()
                                        : part == "*" || part == element.name();
      if (!met) return false;
    }
    return true;
  }

  std::string selector, declarations;
};

void AddRules(std::vector<Rule>& rules, std::string css, const Warn& warn) {
  for (std::size_t at = 0; (at = css.find("/*", at)) != css.npos;)
    css.erase(at, std::min(css.find("*/", at + 2), css.size()) + 2 - at);
  for (const std::string& block : Split(css, '}')) {
    const std::size_t brace = block.find('{');
    const std::string head = block.substr(0, brace), selectors = head.substr(head.rfind(';') + 1);
    if (brace == block.npos || selectors.find('@') != selectors.npos) continue;
    for (const std::string& selector : Split(selectors, ',')) {
      if (selector.find_first_of(" >+~[:") == selector.npos) {
        rules.push_back({selector, block.substr(brace + 1)});
      } else {
        warn("the selector " + Quoted(selector) + " is not supported");
      }
    }
  }
}

pugi::xml_attribute Attribute(pugi::xml_node element, const std::string& name) {
  const pugi::xml_attribute found = element.attribute(name.c_str());
  return found ? found : element.append_attribute(name.c_str());
}

void Apply(const std::string& declarations, pugi::xml_node element) {
  for (const std::string& declaration : Split(declarations, ';')) {
    const std::vector<std::string> parts = Split(declaration.substr(0, declaration.find('!')), ':');
    if (parts.size() == 2 && parts[0] != "href" && parts[0] != "style")
      Attribute(element, parts[0]) = parts[1].c_str();
  }
}

// Moves the alpha of rgba() or #rrggbbaa into the opacity that goes with the colour.
void MoveAlpha(pugi::xml_node element, const char* color, const char* opacity) {
  const std::string value = element.attribute(color).value();
  std::string opaque;
  double alpha = 1;
  if (const std::size_t comma = value.rfind(',');
      value.starts_with("rgba(") && comma != value.npos) {
    opaque = "rgb" + value.substr(4, comma - 4) + ')';
    alpha = std::strtod(&value[comma + 1], nullptr);
  } else if (value.starts_with('#') && value.size() == 9) {
    opaque = value.substr(0, 7);
    alpha = static_cast<double>(std::strtol(&value[7], nullptr, 16)) / 255;
  }
  if (opaque.empty()) return;
  element.attribute(color) = opaque.c_str();
  if (const double given = element.attribute(opacity).as_double(1); alpha < 1)
    Attribute(element, opacity) = given * alpha;
}

struct Elements : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& node) override {
    if (node.type() == pugi::node_element) all.push_back(node);
    return true;
  }
  std::vector<pugi::xml_node> all;
};

}  // namespace

void MakePlain(pugi::xml_document& svg, const Warn& warn) {
  Elements elements;
  svg.traverse(elements);
  std::vector<Rule> rules;
  for (pugi::xml_node element : elements.all) {
    if (std::string(element.name()) != "style") continue;
    AddRules(rules, element.text().get(), warn);
    element.text() = "";
  }
  std::ranges::stable_sort(rules, {}, &Rule::Specificity);

  for (pugi::xml_node element : elements.all) {
    for (const Rule& rule : rules) {
      if (rule.Matches(element)) Apply(rule.declarations, element);
    }
    Apply(element.attribute("style").value(), element);
    element.remove_attribute("style");
    element.remove_attribute("class");
    MoveAlpha(element, "fill", "fill-opacity");
    MoveAlpha(element, "stroke", "stroke-opacity");
    MoveAlpha(element, "stop-color", "stop-opacity");
    if (element.attribute("mix-blend-mode")) warn("mix-blend-mode is not drawn");
    for (const pugi::xml_attribute attribute : element.attributes()) {
      if (std::string(attribute.value()).starts_with("data:image/jp"))
        warn("an embedded JPEG is not drawn");
    }
  }
}

}  // namespace glassproof
