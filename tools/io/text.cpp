#include "io/text.h"

#include <utf8.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/errors.h"

namespace glassproof {
namespace {

std::string DecodeUtf16(std::string_view bytes, bool big_endian) {
  if (bytes.size() % 2 != 0) throw InputError("UTF-16 text ends in the middle of a character");
  std::u16string units(bytes.size() / 2, 0);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    units[at / 2] |= static_cast<unsigned char>(bytes[at]) << ((at % 2 == 0) == big_endian ? 8 : 0);
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::invalid_utf16&) {
    throw InputError("UTF-16 text has half a surrogate pair");
  }
}

std::size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string DecodeText(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xff\xfe\0\0"sv) || bytes.starts_with("\0\0\xfe\xff"sv)) {
    throw InputError("the text is UTF-32; save it as UTF-8");
  }
  if (bytes.starts_with("\xff\xfe")) return DecodeUtf16(bytes.substr(2), false);
  if (bytes.starts_with("\xfe\xff")) return DecodeUtf16(bytes.substr(2), true);
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) {
    return DecodeUtf16(bytes, bytes[0] == 0);
  }
  while (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  return std::string(bytes);
}

std::string LineAndColumn(std::string_view text, std::size_t offset) {
  int line = 1, column = 1;
  for (std::size_t at = 0; at < std::min(offset, text.size()); ++at) {
    if (text[at] == '\n' || (text[at] == '\r' && text.substr(at + 1, 1) != "\n")) {
      ++line;
      column = 1;
    } else if ((text[at] & 0xc0) != 0x80) {
      ++column;
    }
  }
  return std::to_string(line) + ":" + std::to_string(column);
}

std::string Base64(std::string_view bytes) {
  constexpr char kDigits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const auto byte = [&](std::size_t at) { return at < bytes.size() ? bytes[at] & 255 : 0; };
  std::string text((bytes.size() + 2) / 3 * 4, 0);
  char* to = text.data();
  for (std::size_t at = 0; at < bytes.size(); at += 3) {
    const int group = byte(at) << 16 | byte(at + 1) << 8 | byte(at + 2);
    for (const int shift : {18, 12, 6, 0}) *to++ = kDigits[group >> shift & 63];
  }
  std::fill(to - (3 - bytes.size() % 3) % 3, to, '=');
  return text;
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::string Quoted(std::string_view text) {
  std::size_t size = std::min<std::size_t>(text.size(), 80);
  while (size > 0 && size < text.size() && (text[size] & 0xc0) == 0x80) --size;
  std::string shown(text.substr(0, size));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return '"' + shown + (size < text.size() ? "...\"" : "\"");
}

std::string_view Nearest(std::string_view word, std::span<const std::string_view> words) {
  const std::string typed = Lowercase(word.substr(0, 64));
  std::string_view nearest;
  std::size_t least = std::string::npos;
  for (const std::string_view one : words) {
    const std::string candidate = Lowercase(one);
    const std::size_t edits = EditDistance(typed, candidate);
    const bool close = edits <= std::max(typed.size(), candidate.size()) / 2 ||
                       typed.find(candidate) != std::string::npos ||
                       (typed.size() >= 3 && candidate.find(typed) != std::string::npos);
    if (close && edits < least) {
      least = edits;
      nearest = one;
    }
  }
  return nearest;
}

bool MatchesGlob(std::string_view pattern, std::string_view text) {
  const auto skip_character = [&](std::size_t at) {
    while (++at < text.size() && (text[at] & 0xC0) == 0x80) continue;
    return at;
  };
  std::size_t p = 0, t = 0, star = pattern.npos, resume = 0;
  while (t < text.size()) {
    if (p < pattern.size() && pattern[p] == '*') {
      star = p++;
      resume = t;
    } else if (p < pattern.size() && (pattern[p] == '?' || pattern[p] == text[t])) {
      t = pattern[p++] == '?' ? skip_character(t) : t + 1;
    } else if (star != pattern.npos) {
      p = star + 1;
      t = resume = skip_character(resume);
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == pattern.npos;
}

}  // namespace glassproof
