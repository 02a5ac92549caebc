// Text as people save and type it.
#pragma once

#include <fmt/core.h>

#include <cstdio>
#include <span>
#include <string>
#include <string_view>

namespace glassproof {

// UTF-8 without a byte-order mark, from UTF-8 or from UTF-16 of either order, marked or not.
// Throws InputError with the cause alone.
std::string DecodeText(std::string_view bytes);

// "line:column" of a byte of UTF-8 text, both counted from 1.
std::string LineAndColumn(std::string_view text, std::size_t offset);

std::string Base64(std::string_view bytes);

// Changes ASCII letters only.
std::string Lowercase(std::string_view text);

// In double quotes, shortened and without control characters: fit for a one-line message.
std::string Quoted(std::string_view text);

// The word that takes the fewest edits to reach from `word`; empty if none is close.
std::string_view Nearest(std::string_view word, std::span<const std::string_view> words);

// `*` is any text and `?` any one character.
bool MatchesGlob(std::string_view pattern, std::string_view text);

// Writes a line to standard output, or to `stream`, at once.
template <class... Args>
void Print(std::FILE* stream, fmt::format_string<const Args&...> format, const Args&... args) {
  const std::string line = fmt::format(format, args...) + '\n';
  std::fwrite(line.data(), 1, line.size(), stream);
  std::fflush(stream);
}
template <class... Args>
void Print(fmt::format_string<const Args&...> format, const Args&... args) {
  Print(stdout, format, args...);
}

}  // namespace glassproof
