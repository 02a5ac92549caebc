#include "report/annotations.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

#include "io/hash.h"
#include "report/formats.h"

namespace glassproof {
namespace {

std::string NameInRepository(const std::string& name) {
  std::error_code ignored;
  const fs::path file = fs::absolute(PathFromUtf8(name), ignored).lexically_normal();
  fs::path root = file.parent_path();
  while (root.has_relative_path() && !fs::exists(root / ".git", ignored)) root = root.parent_path();
  if (!root.has_relative_path()) root = fs::current_path(ignored);
  const fs::path relative = file.lexically_relative(root);
  return relative.empty() ? name : ToUtf8(relative);
}

std::string PercentEncoded(std::string_view text, const auto& is_special) {
  std::string encoded;
  for (const unsigned char c : text)
    is_special(c) ? encoded += fmt::format("%{:02X}", c) : encoded += static_cast<char>(c);
  return encoded;
}

std::string UriOf(const std::string& name) {
  return PercentEncoded(name, [](unsigned char c) {
    return c > 127 || (!std::isalnum(c) && std::string_view("/-._~").find(c) == std::string::npos);
  });
}

// In a message, square brackets would make a link, and braces a placeholder.
std::string AsPlainMessage(const std::string& text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    plain += text[i];
    if (text[i] == ']' && text[i + 1] == '(') plain += ' ';
    if (text[i] == '{' && std::isdigit(static_cast<unsigned char>(text[i + 1]))) plain += ' ';
  }
  return plain;
}

}  // namespace

std::string SarifOf(std::span<const Annotation> annotations, bool finished) {
  OrderedJson rules = OrderedJson::array(), results = OrderedJson::array();
  for (std::set<std::string> known; const Annotation& one : annotations) {
    if (known.insert(one.rule).second)
      rules.push_back({{"id", one.rule}, {"shortDescription", {{"text", one.title}}}});
    const std::string file = NameInRepository(one.place.file);
    OrderedJson result{{"ruleId", one.rule},
                       {"level", one.fails ? "error" : "warning"},
                       {"message", {{"text", AsPlainMessage(one.message)}}}};
    result["locations"][0]["physicalLocation"] = {
        {"artifactLocation", {{"uri", UriOf(file)}, {"uriBaseId", "%SRCROOT%"}}},
        {"region", {{"startLine", std::max(one.place.line, 1)}}}};
    result["partialFingerprints"]["glassproof/v1"] =
        fmt::format("{:016x}", HashOf(one.rule, file, one.identity));
    results.push_back(result);
  }
  OrderedJson sarif{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                    {"version", "2.1.0"}};
  OrderedJson& run = sarif["runs"][0];
  run["tool"]["driver"] = {
      {"name", "glassproof"}, {"version", GLASSPROOF_VERSION}, {"rules", rules}};
  run["invocations"][0]["executionSuccessful"] = finished;
  run["results"] = results;
  return JsonLines(sarif);
}

std::string WorkflowCommandsOf(std::span<const Annotation> annotations,
                               std::span<const std::string> warnings) {
  const auto in_text = [](unsigned char c) { return c == '%' || c == '\r' || c == '\n'; };
  const auto in_property = [&](unsigned char c) { return in_text(c) || c == ':' || c == ','; };
  std::string lines;
  for (const Annotation& one : annotations) {
    lines += fmt::format("::{} file={},line={},title={}::{}\n", one.fails ? "error" : "warning",
                         PercentEncoded(NameInRepository(one.place.file), in_property),
                         std::max(one.place.line, 1), PercentEncoded(one.title, in_property),
                         PercentEncoded(one.message, in_text));
  }
  for (const std::string& warning : warnings)
    lines += fmt::format("::warning title=glassproof::{}\n", PercentEncoded(warning, in_text));
  return lines;
}

}  // namespace glassproof
