#include "io/json_file.h"

#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

constexpr std::size_t kMaxDepth = 64, kMaxValues = 1 << 20;
constexpr const char* kTooLarge = "the number overflows a double";

// Takes RapidJSON's events. It parses in place, so a string or a number comes as a pointer into
// the text, which gives its offset.
class TreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, TreeBuilder> {
 public:
  TreeBuilder(const JsonFile& file, rapidjson::InsituStringStream& input)
      : file_(file), input_(input), open_(1) {}

  bool Null() { return Add(Word(JsonType::Null, "null")); }
  bool Bool(bool value) { return Add(Word(JsonType::Boolean, value ? "true" : "false")); }
  bool RawNumber(const char* text, std::size_t size, bool /*copy*/) {
    JsonNode node{JsonType::Number, OffsetOf(text), {text, size}};
    node.number = std::strtod(node.text.c_str(), nullptr);
    if (std::isinf(node.number)) file_.Fail(node.offset, std::string("invalid JSON: ") + kTooLarge);
    return Add(std::move(node));
  }
  bool String(const char* text, std::size_t size, bool /*copy*/) { return Add(Text(text, size)); }
  bool Key(const char* text, std::size_t size, bool /*copy*/) {
    const JsonNode& key = open_.back().key = Text(text, size);
    if (!open_.back().keys.emplace(text, size).second)
      file_.Fail(key.offset, "duplicate key " + Quoted(key.text));
    return true;
  }
  bool StartObject() { return Open(JsonType::Object); }
  bool StartArray() { return Open(JsonType::Array); }
  bool EndObject(std::size_t /*count*/) { return Close(); }
  bool EndArray(std::size_t /*count*/) { return Close(); }

  JsonNode Root() && { return std::move(open_.front().node.children.front()); }

 private:
  struct Container {
    JsonNode node, key;  // the key is that of the member being read
    std::set<std::string_view> keys;
  };

  std::size_t OffsetOf(const char* text) const { return text - input_.head_; }

  JsonNode Word(JsonType type, std::string_view word) const {
    return {type, input_.Tell() - word.size(), std::string(word)};
  }

  JsonNode Text(const char* text, std::size_t size) const {
    const std::size_t quote = OffsetOf(text) - 1;
    if (!utf8::is_valid(text, text + size))
      file_.Fail(quote, "invalid JSON: not UTF-8; save the file as UTF-8");
    return {JsonType::String, quote, {text, size}};
  }

  bool Add(JsonNode node) {
    Container& parent = open_.back();
    if (parent.node.type == JsonType::Object)
      node.key = std::move(parent.key.text), node.offset = parent.key.offset;
    if (++values_ > kMaxValues)
      file_.Fail(node.offset, fmt::format("more than {} values", kMaxValues));
    parent.node.children.push_back(std::move(node));
    return true;
  }

  bool Open(JsonType type) {
    const std::size_t bracket = input_.Tell() - 1;
    if (open_.size() > kMaxDepth)
      file_.Fail(bracket, fmt::format("nested more than {} levels deep", kMaxDepth));
    open_.push_back({{type, bracket}});
    return true;
  }

  bool Close() {
    JsonNode node = std::move(open_.back().node);
    open_.pop_back();
    return Add(std::move(node));
  }

  const JsonFile& file_;
  rapidjson::InsituStringStream& input_;
  std::vector<Container> open_;  // the first holds the root
  std::size_t values_ = 0;
};

// Where a syntax error is, and its cause in words.
std::pair<std::size_t, std::string> Diagnose(std::string_view text, rapidjson::ParseResult error) {
  constexpr std::string_view kBreaks = " \t\r\n,:[]{}";
  const rapidjson::ParseErrorCode code = error.Code();
  std::size_t at = std::min(error.Offset(), text.size());
  if (code == rapidjson::kParseErrorDocumentEmpty) return {0, "the file is empty"};
  if (code == rapidjson::kParseErrorUnspecificSyntaxError && !text.substr(0, at).ends_with('/')) {
    const std::size_t closed = text.rfind("*/");
    return {text.find("/*", closed == text.npos ? 0 : closed), "this comment is never closed"};
  }

  std::string cause = Lowercase(rapidjson::GetParseError_En(code));
  cause.pop_back();  // its full stop
  if (code == rapidjson::kParseErrorNumberTooBig) {
    cause = kTooLarge;
  } else if (code == rapidjson::kParseErrorUnspecificSyntaxError) {
    cause = "a comment begins with // or /*";
  } else if (at == text.size()) {
    cause = "unexpected end of input; " + cause;
  } else if (code == rapidjson::kParseErrorStringEscapeInvalid) {
    cause = text[at] == '\\' ? cause + "; in a path, write / or \\\\"
                             : "a string holds a line break or another control character";
  } else if ((code == rapidjson::kParseErrorValueInvalid ||
              code == rapidjson::kParseErrorObjectMissName) &&
             kBreaks.find(text[at]) == kBreaks.npos) {
    // NaN, True, 'single quotes', a bare key and the like.
    at = text.find_last_of(kBreaks, at) + 1;
    cause = Quoted(text.substr(at, text.find_first_of(kBreaks, at) - at)) +
            (code == rapidjson::kParseErrorValueInvalid
                 ? " is not a number, true, false, null or text in straight double quotes"
                 : " is not a key in straight double quotes");
  }
  return {at, "invalid JSON: " + cause};
}

}  // namespace

JsonFile::JsonFile(std::string_view bytes, std::string name) : name_(std::move(name)) {
  try {
    text_ = DecodeText(bytes);
  } catch (const InputError& error) {
    throw InputError(name_ + ": " + error.what());
  }
  // The parser would take a NUL for the end of the text, and skip the rest.
  if (const auto nul = text_.find('\0'); nul != std::string::npos) {
    Fail(nul, "invalid JSON: the file is not text");
  }
  std::string scratch = text_;
  std::ranges::replace(scratch, '\r', '\n');  // which alone ends a // comment
  rapidjson::InsituStringStream input(scratch.data());
  TreeBuilder builder(*this, input);
  constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNumbersAsStringsFlag |
                              rapidjson::kParseCommentsFlag | rapidjson::kParseTrailingCommasFlag;
  if (const auto result = rapidjson::Reader().Parse<kFlags>(input, builder); result.IsError()) {
    const auto [offset, cause] = Diagnose(text_, result);
    Fail(offset, cause);
  }
  root_ = std::move(builder).Root();
}

JsonValue JsonFile::Root() const { return {this, &root_, root_.offset, ""}; }

std::string JsonFile::Place(std::size_t offset) const {
  return name_ + ":" + LineAndColumn(text_, offset);
}

void JsonFile::Fail(std::size_t offset, const std::string& cause) const {
  throw InputError(Place(offset) + ": " + cause);
}

}  // namespace glassproof
