#include "check/expected.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <istream>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "check/job_draw.h"
#include "io/text.h"

namespace glassproof {
namespace {

// All that rounds to these digits. A whole number that has no point is exact.
std::optional<ValueRange> Typed(const std::string& typed) {
  const std::string text = Lowercase(typed);
  if (text == "true" || text == "false") return AsExact(text == "true");
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  const auto length = static_cast<std::size_t>(end - text.c_str());
  if (length == 0 || std::isnan(number) || text.find_first_not_of("fu ", length) != text.npos)
    return {};
  const std::size_t point = text.find('.'), exponent = std::min(text.find('e'), length);
  if (point > exponent) return AsExact(number);
  const double place = (exponent < length ? std::atof(&text[exponent + 1]) : 0) -
                       static_cast<double>(exponent - point - 1);
  const double half = std::pow(10, place) / 2;
  return ValueRange{std::min(number - half, AsExact(number).lo),
                    std::max(number + half, AsExact(number).hi)};
}

void TakeNumbers(const std::vector<std::string>& words, Expected& to) {
  constexpr std::ptrdiff_t kMostShown = 16;
  for (const std::string& word : words) to.numbers.push_back(Typed(word));
  const auto end = words.begin() + std::min(std::ssize(words), kMostShown);
  to.text =
      fmt::format("{}{}", fmt::join(words.begin(), end, ", "), end == words.end() ? "" : ", ...");
}

void ReadNumbers(const JsonValue& value, Expected::Kind kind, Expected& to) {
  std::vector<std::string> words;
  for (const JsonValue& one : Flattened(value)) {
    if (one.Is(JsonType::String)) one.FailExpecting("a number, or null for any");
    words.push_back(one.Is(JsonType::Null) ? "any" : MacroText(one));
  }
  to.kind = kind;
  TakeNumbers(words, to);
  if (std::ranges::none_of(to.numbers, [](const auto& number) { return number.has_value(); }))
    value.FailExpecting("at least one number");
}

Region ReadPixels(const JsonValue& value, bool has_size) {
  std::vector<int> numbers;
  for (const JsonValue& one : OneOrMore(value)) numbers.push_back(WholeNumber(one, 0, kMaxTexels));
  if (has_size ? numbers.size() != 4 || std::min(numbers[2], numbers[3]) < 1
               : numbers.empty() || numbers.size() > 2)
    value.FailExpecting(has_size ? "[x, y, width, height]" : "[x, y], or a buffer's element");
  numbers.resize(std::max<std::size_t>(numbers.size(), 2), 0);
  numbers.resize(4, 1);
  return Region::OfSize(numbers[2], numbers[3]).Moved(numbers[0], numbers[1]);
}

Expected ReadOne(const JsonValue& value, const fs::path& folder) {
  value.AllowKeys({"value", "values", "range", "image", "output", "at", "rect"});
  Expected expected;
  int kinds = 0;
  if (const auto numbers = value.Find("value"))
    ReadNumbers(*numbers, Expected::Kind::Value, expected), ++kinds;
  if (const auto numbers = value.Find("values"))
    ReadNumbers(*numbers, Expected::Kind::Values, expected), ++kinds;
  if (const auto range = value.Find("range")) {
    const auto [lo, hi] = ReadRange(*range);
    expected = {.kind = Expected::Kind::Range,
                .numbers = {ValueRange{AsExact(lo).lo, AsExact(hi).hi}},
                .text = fmt::format("from {} to {}", lo, hi)};
    ++kinds;
  }
  if (const auto image = value.Find("image")) {
    expected = {.kind = Expected::Kind::Image,
                .image = ResolveName(folder, image->String()),
                .text = "as in " + image->String()};
    ++kinds;
  }
  if (kinds != 1) value.Fail("takes one of value, values, range and image");

  if (const auto output = value.Find("output")) expected.output = output->String();
  const auto at = value.Find("at"), rect = value.Find("rect");
  if (at && rect) value.Fail("takes only one of at and rect");
  if (at || rect) expected.pixels = ReadPixels(at ? *at : *rect, !at);
  if (rect && expected.kind == Expected::Kind::Values) rect->Fail("values start \"at\" one place");
  return expected;
}

Expected::Kind KindOfBareNumbers(bool of_function) {
  return of_function ? Expected::Kind::Values : Expected::Kind::Value;
}

}  // namespace

ValueRange AsExact(double number) {
  const bool is_integer = number == std::floor(number) && std::abs(number) <= 0x1p32;
  if (is_integer || std::abs(number) > 3.4e38) return {number, number};
  const double rounded = static_cast<float>(number);
  return {std::min(number, rounded), std::max(number, rounded)};
}

void ReadExpected(const JsonValue& value, const fs::path& folder, JobPass& pass) {
  const std::vector<JsonValue> items = OneOrMore(value);
  if (items.empty() || !items[0].Is(JsonType::Object))
    return ReadNumbers(value, KindOfBareNumbers(!pass.function.empty()),
                       pass.expected.emplace_back());
  for (const JsonValue& item : items) pass.expected.push_back(ReadOne(item, folder));
}

Expected ExpectedOf(const std::string& list, bool of_function) {
  std::vector<std::string> words;
  std::istringstream items(list);
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    if (!Typed(words.emplace_back(item)))
      throw InputError("--expect: {} is not a number", Quoted(item));
  }
  if (words.empty()) throw InputError("--expect: has no number");
  Expected expected{KindOfBareNumbers(of_function)};
  TakeNumbers(words, expected);
  return expected;
}

}  // namespace glassproof
