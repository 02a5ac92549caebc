#include "glass/hlsl_pieces.h"

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

bool InWord(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }
bool IsBlank(char c) { return std::isspace(static_cast<unsigned char>(c)) != 0; }

// Every other character keeps its place.
std::string BlankComments(std::string text) {
  for (std::size_t at = 0; (at = text.find('/', at)) != text.npos; ++at) {
    const bool to_line_end = text[at + 1] == '/';
    if (!to_line_end && text[at + 1] != '*') continue;
    const std::size_t close = text.find(to_line_end ? "\n" : "*/", at + 2);
    const std::size_t end = close == text.npos ? text.size() : close + (to_line_end ? 0 : 2);
    for (std::size_t i = at; i < end; ++i) text[i] = text[i] == '\n' ? '\n' : ' ';
  }
  return text;
}

// A space matters between two words, between two signs, and before the bracket of a macro.
std::string WordsOf(std::string_view text) {
  const auto is_sign = [](char c) {
    return std::string_view("+-&|<>=").find(c) != std::string::npos;
  };
  std::string words;
  for (bool gap = false; const char c : text) {
    if (std::exchange(gap, IsBlank(c)) && !IsBlank(c) && !words.empty()) {
      const char last = words.back();
      if ((InWord(last) && (InWord(c) || words[0] == '#')) || (is_sign(last) && is_sign(c)))
        words += ' ';
    }
    if (!gap) words += c;
  }
  return words;
}

class Cutter {
 public:
  explicit Cutter(std::string_view source) : text_(BlankComments(std::string(source))) {}

  std::vector<Piece> Cut() && {
    for (std::size_t at = 0; (at = PastBlanks(at)) < text_.size(); at = pieces_.back().end) {
      if (text_[at] == '#') {
        Add(at, EndOfDirective(at), Piece::Place::Other, true);
      } else {
        depth_ == 0 ? CutDeclaration(at) : CutStatement(at);
      }
    }
    return std::move(pieces_);
  }

 private:
  std::size_t PastBlanks(std::size_t at) const {
    while (at < text_.size() && IsBlank(text_[at])) ++at;
    return at;
  }

  // Past the first of `marks` that no bracket encloses, or that closes the outermost.
  std::size_t Past(std::size_t at, std::string_view marks) const {
    for (int open = 0; at < text_.size(); ++at) {
      const char c = text_[at];
      open += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
      if (open <= 0 && marks.find(c) != marks.npos) return at + 1;
    }
    return at;
  }

  std::string_view WordAt(std::size_t at) const {
    std::size_t end = at;
    while (end < text_.size() && InWord(text_[end])) ++end;
    return std::string_view(text_).substr(at, end - at);
  }

  std::size_t EndOfDirective(std::size_t at) const {
    for (; (at = text_.find('\n', at)) != text_.npos; ++at) {
      if (text_[text_.find_last_not_of('\r', at - 1)] != '\\') return at;
    }
    return text_.size();
  }

  void CutDeclaration(std::size_t at) {
    std::size_t end = Past(at, ";{}#");
    if (text_[end - 1] == '#') --end;
    const std::string_view head = std::string_view(text_).substr(at, end - at);
    const bool initialises = Past(at, "=;{") < end;
    if (head.ends_with('{') && head.find(')') != head.npos && !initialises &&
        !WordAt(at).ends_with("buffer"))
      depth_ = 1;
    Add(at, end, Piece::Place::Other, true);
  }

  void CutStatement(std::size_t at) {
    const bool is_body = std::exchange(body_follows_, false);
    const Piece::Place place = is_body ? Piece::Place::Body : Piece::Place::Statement;
    std::size_t start = at;  // past any attributes
    while (text_[start] == '[') start = PastBlanks(Past(start, "]"));
    const std::string_view word = WordAt(start);

    if (text_[at] == '{' || text_[at] == '}') {
      depth_ += text_[at] == '{' ? 1 : -1;
      Add(at, at + 1, Piece::Place::Other, true);
    } else if (word == "case" || word == "default") {
      Add(at, Past(start, ":"), Piece::Place::Other, true);
    } else if (word == "else" || word == "do") {
      Add(at, start + word.size(), word == "do" ? place : Piece::Place::Other, true);
      body_follows_ = true;
    } else if (word == "if" || word == "for" || word == "while" || word == "switch") {
      Add(at, Past(start, ")"), place, true);
      body_follows_ = true;
    } else {
      Add(at, Past(at, ";"), place, is_body);
    }
  }

  void Add(std::size_t begin, std::size_t end, Piece::Place place, bool ends_block) {
    const std::size_t counted = pieces_.empty() ? 0 : pieces_.back().begin;
    const std::string_view text = text_;
    line_ += static_cast<int>(std::ranges::count(text.substr(counted, begin - counted), '\n'));
    pieces_.push_back({WordsOf(text.substr(begin, end - begin)), begin, end, line_, place, block_});
    if (ends_block) ++block_;
  }

  std::string text_;
  std::vector<Piece> pieces_;
  int depth_ = 0;  // of braces, within a function
  int line_ = 1, block_ = 0;
  bool body_follows_ = false;
};

}  // namespace

std::vector<Piece> PiecesOf(std::string_view source) { return Cutter(source).Cut(); }

}  // namespace glassproof
