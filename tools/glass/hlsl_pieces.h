// HLSL cut into statements and the like, by its punctuation alone and with no macro expanded.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace glassproof {

// A statement, the head of a branch or a loop, a brace, a label, a directive or a declaration.
struct Piece {
  enum class Place {
    Other,      // no statement can stand before it
    Statement,  // one of a list of statements
    Body,       // all that a branch or a loop has, with no braces
  };

  std::string words;  // without comments, and with only the spaces that matter
  std::size_t begin = 0, end = 0;
  int line = 1;
  Place place = Place::Other;
  int block = 0;  // a thread that runs one piece of a block runs them all
};

std::vector<Piece> PiecesOf(std::string_view source);

}  // namespace glassproof
