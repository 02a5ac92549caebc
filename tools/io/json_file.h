// JSON as people save it, with the place of every value kept for messages.
// Failures throw InputError, as "file:line:column: key.path: cause".
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/errors.h"

namespace glassproof {

inline constexpr std::size_t kMaxJsonBytes = std::size_t{16} << 20;

enum class JsonType { Null, Boolean, Number, String, Array, Object };

struct JsonNode {
  JsonType type = JsonType::Null;
  std::size_t offset = 0;  // in the file's text; of a member, that of its key
  std::string text;        // a string's contents, or else a number or a word as it was written
  std::string key;         // if it is a member
  double number = 0;
  std::vector<JsonNode> children;
};

class JsonFile;

// A value in a JsonFile, which must outlive it. Asking for the wrong type is an error.
class JsonValue {
 public:
  bool Is(JsonType type) const { return node_->type == type; }
  const std::string& Key() const { return node_->key; }

  bool Boolean() const;
  double Number() const;
  // A number as a literal of its own type: 2.0 keeps its point, and 2 gets none.
  std::string Literal() const;
  const std::string& String() const;
  std::vector<JsonValue> Items() const;
  std::vector<JsonValue> Members() const;
  std::optional<JsonValue> Find(std::string_view key) const;
  JsonValue Require(std::string_view key) const;

  // The member `key`, or an empty object if there is none.
  JsonValue Section(std::string_view key) const;

  // Refuses any other key, and suggests the nearest.
  void AllowKeys(const std::vector<std::string_view>& keys) const;

  // The index of this string among `names`, in either letter case and with '_' for '-'.
  std::size_t OneOf(const std::vector<std::string_view>& names) const;

  std::string Place() const;
  template <class... Args>
  [[noreturn]] void Fail(fmt::format_string<const Args&...> cause, const Args&... args) const {
    throw InputError("{}: {}", Place(), fmt::format(cause, args...));
  }
  [[noreturn]] void FailExpecting(const std::string& expected) const;

 private:
  friend class JsonFile;
  JsonValue(const JsonFile* file, const JsonNode* node, std::size_t offset, std::string path)
      : file_(file), node_(node), offset_(offset), path_(std::move(path)) {}
  const JsonNode& As(JsonType type, const char* expected) const;
  std::string PathTo(std::string_view key) const;
  JsonValue Member(const JsonNode& node) const;

  const JsonFile* file_;
  const JsonNode* node_;
  std::size_t offset_;
  std::string path_;
};

// Takes a byte-order mark, UTF-16, comments and trailing commas. Refuses a duplicate key.
class JsonFile {
 public:
  JsonFile(std::string_view bytes, std::string name);
  JsonFile(const JsonFile&) = delete;
  JsonFile& operator=(const JsonFile&) = delete;

  JsonValue Root() const;
  std::string Place(std::size_t offset) const;
  [[noreturn]] void Fail(std::size_t offset, const std::string& cause) const;

 private:
  std::string name_, text_;
  JsonNode root_;
};

}  // namespace glassproof
