// Small faults, made from shader source.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace glassproof {

struct Mutant {
  std::string file;
  int line = 0, column = 0;  // from 1
  std::string kind;  // "constant", "operator", "comparison", "swap", "clamp", "tap", "shift"
  std::string before, after;
  std::size_t offset = 0;  // of `before` in the file

  std::string ApplyTo(std::string text) const { return text.replace(offset, before.size(), after); }
};

// Every mutant of one file, in order. Comments, declarations of resources and directives have none,
// except for macros of one line that take arguments.
std::vector<Mutant> MutantsOf(const std::string& file, const std::string& text);

}  // namespace glassproof
