#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/json_file.h"
#include "io/text.h"

namespace glassproof {
namespace {

std::string Describe(const JsonNode& node) {
  if (node.type == JsonType::Number) return fmt::format("the number {:.7g}", node.number);
  if (node.type == JsonType::String) return "the string " + Quoted(node.text);
  if (node.type == JsonType::Array) return "a list of " + std::to_string(node.children.size());
  return node.type == JsonType::Object ? "an object" : node.text;
}

std::string Suggestion(std::string_view word, std::span<const std::string_view> words) {
  const std::string_view nearest = Nearest(word, words);
  if (!nearest.empty()) return "did you mean " + Quoted(nearest) + "?";
  std::string list;
  for (const std::string_view known : words) list += (list.empty() ? "" : ", ") + Quoted(known);
  return "expected one of " + list;
}

}  // namespace

const JsonNode& JsonValue::As(JsonType type, const char* expected) const {
  if (!Is(type)) FailExpecting(expected);
  return *node_;
}

bool JsonValue::Boolean() const { return As(JsonType::Boolean, "true or false").text == "true"; }
double JsonValue::Number() const { return As(JsonType::Number, "a number").number; }
std::string JsonValue::Literal() const { return As(JsonType::Number, "a number").text; }
const std::string& JsonValue::String() const { return As(JsonType::String, "a string").text; }

std::vector<JsonValue> JsonValue::Items() const {
  std::vector<JsonValue> items;
  for (const JsonNode& item : As(JsonType::Array, "a list").children)
    items.push_back({file_, &item, item.offset, fmt::format("{}[{}]", path_, items.size())});
  return items;
}

std::vector<JsonValue> JsonValue::Members() const {
  std::vector<JsonValue> members;
  for (const JsonNode& member : As(JsonType::Object, "an object").children)
    members.push_back(Member(member));
  return members;
}

std::optional<JsonValue> JsonValue::Find(std::string_view key) const {
  for (const JsonNode& member : As(JsonType::Object, "an object").children) {
    if (member.key == key) return Member(member);
  }
  return std::nullopt;
}

JsonValue JsonValue::Require(std::string_view key) const {
  std::optional<JsonValue> member = Find(key);
  if (!member) Fail("the key {} is missing", Quoted(key));
  return *std::move(member);
}

JsonValue JsonValue::Section(std::string_view key) const {
  static const JsonNode kEmpty{JsonType::Object};
  if (std::optional<JsonValue> member = Find(key)) return *std::move(member);
  return {file_, &kEmpty, offset_, PathTo(key)};
}

void JsonValue::AllowKeys(const std::vector<std::string_view>& keys) const {
  for (JsonValue& member : Members()) {
    if (std::ranges::find(keys, member.Key()) != keys.end()) continue;
    member.path_ = path_;
    member.Fail("unknown key {}; {}", Quoted(member.Key()), Suggestion(member.Key(), keys));
  }
}

std::size_t JsonValue::OneOf(const std::vector<std::string_view>& names) const {
  std::string name = Lowercase(String());
  std::ranges::replace(name, '_', '-');
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) Fail("unknown value {}; {}", Quoted(String()), Suggestion(name, names));
  return static_cast<std::size_t>(found - names.begin());
}

std::string JsonValue::Place() const {
  return file_->Place(offset_) + (path_.empty() ? "" : ": " + path_);
}

void JsonValue::FailExpecting(const std::string& expected) const {
  Fail("expected {}, found {}", expected, Describe(*node_));
}

std::string JsonValue::PathTo(std::string_view key) const {
  return path_ + (path_.empty() ? "" : ".") + std::string(key);
}

JsonValue JsonValue::Member(const JsonNode& node) const {
  return {file_, &node, node.offset, PathTo(node.key)};
}

}  // namespace glassproof
