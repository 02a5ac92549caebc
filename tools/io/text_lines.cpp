#include "io/text_lines.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>

#include "io/text.h"

namespace glassproof {

bool TextLines::Next() {
  constexpr std::size_t kMaxWords = 1 << 16;
  const auto is_blank = [](char c) { return c >= 0 && c <= ' '; };
  words_.clear();
  while (!rest_.empty()) {
    ++line_;
    const auto end = std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(rest_.begin(), end);
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
    for (auto at = line.begin();;) {
      const auto start = std::find_if_not(at, line.end(), is_blank);
      if (start == line.end() || *start == '#') break;
      at = std::find_if(start, line.end(), is_blank);
      words_.emplace_back(start, at);
      if (words_.size() > kMaxWords) Fail("it has more than {} words", kMaxWords);
    }
    if (words_.empty()) continue;
    if (!words_.back().ends_with('\\')) return true;
    words_.back().remove_suffix(1);
    if (words_.back().empty()) words_.pop_back();
  }
  return !words_.empty();
}

float TextLines::Number(std::size_t word) const {
  const std::string text(words_[word]);
  char* end = nullptr;
  const double number = std::strtod(text.c_str(), &end);
  if (*end == ',')
    Fail("{} is not a number: write a point for decimals, and spaces between", Quoted(text));
  if (*end != 0 || text.find_first_of("xX") != std::string::npos ||
      !(std::abs(number) <= std::numeric_limits<float>::max()))
    Fail("{} is not a finite number", Quoted(text));
  return static_cast<float>(number);
}

}  // namespace glassproof
