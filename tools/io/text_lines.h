// Text whose lines are words, as OBJ and .cube files have it.
#pragma once

#include <fmt/core.h>

#include <cstddef>
#include <string_view>
#include <vector>

#include "io/errors.h"

namespace glassproof {

// `#` starts a comment, and a backslash at the end of a line joins the next to it.
class TextLines {
 public:
  explicit TextLines(std::string_view text) : rest_(text) {}

  // Moves to the next line that has words, if there is one.
  bool Next();
  const std::vector<std::string_view>& Words() const { return words_; }
  // Refuses a word that is no finite float.
  float Number(std::size_t word) const;

  template <class... Args>
  [[noreturn]] void Fail(fmt::format_string<const Args&...> cause, const Args&... args) const {
    throw InputError("line {}: {}", line_, fmt::format(cause, args...));
  }

 private:
  std::string_view rest_;
  std::vector<std::string_view> words_;
  std::size_t line_ = 0;
};

}  // namespace glassproof
