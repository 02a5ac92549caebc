#include <algorithm>
#include <cstddef>
#include <nlohmann/json.hpp>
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

using nlohmann::json;

std::string Describe(const json& node) {
  if (node.is_number()) return fmt::format("the number {:.7g}", node.get<double>());
  if (node.is_string()) return "the string " + Quoted(node.get<std::string>());
  if (node.is_array()) return "a list of " + std::to_string(node.size());
  return node.is_object() ? "an object" : node.dump();
}

std::string Suggestion(std::string_view word, std::span<const std::string_view> words) {
  const std::string_view nearest = Nearest(word, words);
  if (!nearest.empty()) return "did you mean " + Quoted(nearest) + "?";
  std::string list;
  for (const std::string_view known : words) list += (list.empty() ? "" : ", ") + Quoted(known);
  return "expected one of " + list;
}

}  // namespace

bool JsonValue::Is(JsonType type) const {
  constexpr std::string_view kNames[] = {"null", "boolean", "number", "string", "array", "object"};
  return node_->type_name() == kNames[static_cast<int>(type)];
}

const json& JsonValue::As(JsonType type, const char* expected) const {
  if (!Is(type)) FailExpecting(expected);
  return *node_;
}

bool JsonValue::Boolean() const { return As(JsonType::Boolean, "true or false").get<bool>(); }
double JsonValue::Number() const { return As(JsonType::Number, "a number").get<double>(); }
std::string JsonValue::Literal() const { return As(JsonType::Number, "a number").dump(); }
const std::string& JsonValue::String() const {
  return As(JsonType::String, "a string").get_ref<const std::string&>();
}

std::vector<JsonValue> JsonValue::Items() const {
  if (!Is(JsonType::Array)) FailExpecting("a list");
  std::vector<JsonValue> items;
  for (const json& item : *node_) items.push_back(Child(item, std::to_string(items.size())));
  return items;
}

std::vector<JsonValue> JsonValue::Members() const {
  if (!Is(JsonType::Object)) FailExpecting("an object");
  std::vector<JsonValue> members;
  for (const auto& member : node_->items()) members.push_back(Child(member.value(), member.key()));
  std::ranges::sort(members, {}, [](const JsonValue& member) { return member.place_->second; });
  return members;
}

std::optional<JsonValue> JsonValue::Find(std::string_view key) const {
  const auto member = As(JsonType::Object, "an object").find(key);
  if (member == node_->end()) return std::nullopt;
  return Child(*member, member.key());
}

JsonValue JsonValue::Require(std::string_view key) const {
  std::optional<JsonValue> member = Find(key);
  if (!member) Fail("the key {} is missing", Quoted(key));
  return *std::move(member);
}

JsonValue JsonValue::Section(std::string_view key) const {
  static const json kEmpty = json::object();
  if (std::optional<JsonValue> member = Find(key)) return *std::move(member);
  return {file_, &kEmpty, place_, path_ + (path_.empty() ? "" : ".") + std::string(key)};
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
  return file_->Place(place_->second) + (path_.empty() ? "" : ": " + path_);
}

void JsonValue::FailExpecting(const std::string& expected) const {
  Fail("expected {}, found {}", expected, Describe(*node_));
}

JsonValue JsonValue::Child(const json& node, const std::string& key) const {
  const std::string step = node_->is_array() ? "[" + key + "]" : path_.empty() ? key : "." + key;
  return {file_, &node, file_->offsets_.find({place_->second, key}), path_ + step};
}

}  // namespace glassproof
