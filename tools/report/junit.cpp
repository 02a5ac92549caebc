#include <utf8.h>

#include <algorithm>
#include <cstddef>
#include <pugixml.hpp>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "report/formats.h"

namespace glassproof {
namespace {

using Attributes = std::vector<std::pair<const char*, std::string>>;

// What XML 1.0 cannot hold, even escaped, becomes U+FFFD.
std::string XmlCharacters(std::string bytes) {
  for (auto at = bytes.begin(); (at = utf8::find_invalid(at, bytes.end())) != bytes.end();) *at = 0;
  std::u32string codes = utf8::utf8to32(bytes);
  const auto forbidden = [](char32_t c) {
    return (c < ' ' && c != '\t' && c != '\n' && c != '\r') || c == 0xFFFE || c == 0xFFFF;
  };
  std::ranges::replace_if(codes, forbidden, U'\uFFFD');
  return utf8::utf32to8(codes);
}

pugi::xml_node Append(pugi::xml_node parent, const char* name, const Attributes& attributes = {}) {
  pugi::xml_node element = parent.append_child(name);
  for (const auto& [key, value] : attributes) {
    element.append_attribute(key) = XmlCharacters(value).c_str();
  }
  return element;
}

}  // namespace

std::string JUnitXml(const std::vector<TestCase>& cases, const OrderedJson& device,
                     const std::string& error) {
  double seconds = 0;
  for (const TestCase& one : cases) seconds += one.seconds;
  const std::size_t errors = !error.empty() || cases.empty() ? 1 : 0;
  const auto unrun = std::ranges::count_if(cases, &TestCase::is_error);
  const Attributes totals{
      {"name", "glassproof"},
      {"tests", std::to_string(cases.size() + errors)},
      {"failures", std::to_string(std::ranges::count_if(cases, &TestCase::Failed) - unrun)},
      {"errors", std::to_string(errors + unrun)},
      {"time", fmt::format("{:.3f}", seconds)}};

  pugi::xml_document document;
  const pugi::xml_node suite = Append(Append(document, "testsuites", totals), "testsuite", totals);
  const pugi::xml_node properties = Append(suite, "properties");
  for (const auto& [name, value] : device.items()) {
    if (value.is_string()) Append(properties, "property", {{"name", name}, {"value", value}});
  }
  for (const TestCase& one : cases) {
    const std::string time = fmt::format("{:.3f}", one.seconds);
    const pugi::xml_node test =
        Append(suite, "testcase", {{"classname", one.suite}, {"name", one.name}, {"time", time}});
    if (one.Failed()) {
      const std::string message = one.failures.substr(0, one.failures.find('\n'));
      Append(test, one.is_error ? "error" : "failure", {{"message", message}}).text() =
          XmlCharacters(one.failures).c_str();
    }
    if (!one.skipped.empty()) Append(test, "skipped", {{"message", one.skipped}});
    if (!one.output.empty()) Append(test, "system-out").text() = XmlCharacters(one.output).c_str();
  }
  if (errors > 0) {
    Append(Append(suite, "testcase", {{"classname", "run"}, {"name", "finishes"}}), "error",
           {{"message", error.empty() ? "no scene was checked" : error}});
  }
  std::ostringstream xml;
  document.save(xml, "", pugi::format_raw);
  return xml.str();
}

TestCase OnlyCase(const char* suite, const std::string& name, double seconds,
                  const std::string& reason, const std::string& whole) {
  if (reason.empty()) return {suite, name, seconds, "", whole};
  return {suite, name, seconds, reason + '\n' + whole};
}

}  // namespace glassproof
