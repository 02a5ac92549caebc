#include "glass/sharpness/mutants.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <regex>
#include <string>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

struct Swap {
  const char *kind, *before, *after;
};

// Binary operators are known by the spaces around them.
// clang-format off
constexpr Swap kSwaps[] = {
    {"operator", " + ", " - "}, {"operator", " - ", " + "}, {"operator", " += ", " -= "},
    {"operator", " * ", " / "}, {"operator", " / ", " * "},
    {"operator", " && ", " || "}, {"operator", " || ", " && "},
    {"operator", "min(", "max("}, {"operator", "max(", "min("},
    {"comparison", " < ", " > "}, {"comparison", " <= ", " < "}, {"comparison", " == ", " != "},
    {"comparison", " > ", " < "}, {"comparison", " >= ", " > "}, {"comparison", " != ", " == "},
    {"swap", ".x", ".y"}, {"swap", ".y", ".x"}, {"swap", ".xy", ".yx"}, {"swap", ".yx", ".xy"},
    {"clamp", "saturate(", "("}, {"clamp", "abs(", "("}, {"clamp", "normalize(", "("},
    {"tap", "Behind(", "0 * Behind("}, {"tap", "Source(", "0 * Source("}, {"tap", "Height(", "0 * Height("}};
// clang-format on

// Where the call that opens at `open` has its first comma, and where it closes.
std::pair<std::size_t, std::size_t> Arguments(const std::string& text, std::size_t open) {
  std::size_t comma = text.npos;
  for (std::size_t at = open, depth = 0; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ',' && depth == 1) comma = std::min(comma, at);
    if (text[at] == ')' && --depth == 0) return {comma, at};
  }
  return {text.npos, text.npos};
}

}  // namespace

std::vector<Mutant> MutantsOf(const std::string& file, const std::string& text) {
  static const std::regex token(
      R"(\.[a-z]+\b|[A-Za-z_]\w*\(?|\d+(\.\d+)?(e\d+)?| [-+*/<>=!&|]{1,2}(?= ))");
  static const std::regex no_code(
      R"(^\s*#(?!define \w+\()|register\(|numthreads|^\s*\w+ \w+\[\d+\];)");
  static const std::regex signature(R"(^\w+ \w+\([^)]*\)?)");

  std::vector<Mutant> mutants;
  int number = 0;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find('\n', start), text.size());
    ++number;
    const std::string line = text.substr(start, std::min(text.find("//", start), end) - start);
    const bool continued = start >= 2 && text[start - 2] == '\\';
    if (continued || std::regex_search(line, no_code)) continue;
    std::smatch head;
    const auto body = line.begin() + (std::regex_search(line, head, signature) ? head.length() : 0);

    for (std::sregex_iterator match(body, line.end(), token), none; match != none; ++match) {
      const std::size_t column = (*match)[0].first - line.begin(), at = start + column;
      const std::string word = match->str() + (match->str().front() == ' ' ? " " : "");
      const auto add = [&](const char* kind, const std::string& before, const std::string& after) {
        mutants.push_back({file, number, static_cast<int>(column) + 1, kind, before, after, at});
      };

      if (std::isdigit(static_cast<unsigned char>(word[0]))) {
        // A fraction is off by 4%. A whole number may count something, so it is off by one.
        const bool whole = word.find_first_of(".e") == word.npos;
        add("constant", word,
            whole ? std::to_string(std::stoll(word) + 1) : "(1.04 * " + word + ")");
      }
      for (const Swap& swap : kSwaps) {
        if (word == swap.before) add(swap.kind, word, swap.after);
      }
      if (word == "min(" || word == "max(" || word == "clamp(" || word == "Centre(") {
        const auto [comma, close] = Arguments(text, at + word.size() - 1);
        if (close == text.npos) continue;
        const std::string call = text.substr(at, close + 1 - at);
        if (word == "Centre(") {
          add("shift", call, "(" + call + " + 0.5)");
        } else if (comma != text.npos) {
          add("clamp", call, "(" + call.substr(word.size(), comma - at - word.size()) + ")");
        }
      }
    }
  }
  return mutants;
}

}  // namespace glassproof
