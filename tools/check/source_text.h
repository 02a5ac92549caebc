// What HLSL says and its bytecode does not. `code` has been through the preprocessor.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/job.h"

namespace glassproof {

inline constexpr std::size_t kMostShaderBytes = std::size_t{16} << 20;  // of one file

std::vector<std::string> LinesOf(std::string_view text);

// Words, numbers and single marks, without strings and directives. They point into `code`.
std::vector<std::string_view> TokensOf(std::string_view code);

// The definition of a function. Its tokens are some of those that it was found in.
struct FunctionText {
  std::string name;                                      // with its namespace
  std::span<const std::string_view> result, rest, body;  // before its name; after that; in braces
};
std::vector<FunctionText> FunctionsIn(std::span<const std::string_view> tokens);

struct EntryPoint {
  std::string name;
  dxbc::Stage stage = dxbc::Stage::Pixel;
  std::string_view other_stage;  // "geometry", "hull" or "domain", if it is of one of those
  bool is_called = false;        // by another function, so it may be only a part of that
};
// The functions that have semantics, or the attribute of a stage.
std::vector<EntryPoint> EntryPointsOf(std::string_view code);

// A block of state, as the Effects framework reads it and the compiler does not.
struct SamplerState {
  dxbc::Sampler sampler;
  std::vector<std::string> ignored;  // its settings that cannot be checked
};
std::map<std::string, SamplerState> SamplerStatesOf(std::string_view code);

// The first thing in it that Direct3D 11's compiler lacks and DXC has, in words; or nothing.
std::string NeedOfDxc(std::string_view code);

// A local variable with no initialiser, whose first use adds to it or the like.
struct UnsetVariable {
  std::string name;
  std::string file;  // as the last #line directive has it
  int line = 0;      // of that use
};
std::vector<UnsetVariable> UnsetVariablesOf(std::string_view code);

// Whether a line has a comment such as `// glassproof: allow nan, unstable`.
bool AllowsInComment(std::string_view line, std::string_view kind);

// As a whole word, in source that has not been through the preprocessor.
bool Mentions(std::string_view source, std::string_view name);

}  // namespace glassproof
