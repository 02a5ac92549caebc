// Text that was made from a user's file, and knows where each of its lines came from.
#pragma once

#include <string>
#include <vector>

#include "check/compiled_shader.h"

namespace glassproof {

struct Listing {
  struct Line {
    std::string text;
    SourceLine origin;  // of line 0 if nobody wrote it
  };

  std::string Text() const;
  // Of a line of the text, counted from 1.
  SourceLine OriginOf(int number) const;

  std::vector<Line> lines;
};

// Follows a line such as `#line 7 "file"`, and says whether it is one.
bool ReadLineDirective(const std::string& line, SourceLine& place);

}  // namespace glassproof
