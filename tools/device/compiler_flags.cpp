#include "device/compiler_flags.h"

#include <d3dcompiler.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "io/errors.h"
#include "io/text.h"

namespace glassproof {
namespace {

struct Flag {
  std::string_view name;
  unsigned sets, clears = 0;  // of two that contradict each other, the later counts
};

constexpr unsigned kAnyLevel = D3DCOMPILE_OPTIMIZATION_LEVEL2 | D3DCOMPILE_SKIP_OPTIMIZATION;
constexpr Flag kFxcFlags[] = {
    {"/Gec", D3DCOMPILE_ENABLE_BACKWARDS_COMPATIBILITY, D3DCOMPILE_ENABLE_STRICTNESS},
    {"/Ges", D3DCOMPILE_ENABLE_STRICTNESS, D3DCOMPILE_ENABLE_BACKWARDS_COMPATIBILITY},
    {"/Gfa", D3DCOMPILE_AVOID_FLOW_CONTROL, D3DCOMPILE_PREFER_FLOW_CONTROL},
    {"/Gfp", D3DCOMPILE_PREFER_FLOW_CONTROL, D3DCOMPILE_AVOID_FLOW_CONTROL},
    {"/Gis", D3DCOMPILE_IEEE_STRICTNESS},
    {"/Gpp", D3DCOMPILE_PARTIAL_PRECISION},
    {"/O0", D3DCOMPILE_OPTIMIZATION_LEVEL0, kAnyLevel},
    {"/O1", D3DCOMPILE_OPTIMIZATION_LEVEL1, kAnyLevel},
    {"/O2", D3DCOMPILE_OPTIMIZATION_LEVEL2, kAnyLevel},
    {"/O3", D3DCOMPILE_OPTIMIZATION_LEVEL3, kAnyLevel},
    {"/Od", D3DCOMPILE_SKIP_OPTIMIZATION, kAnyLevel},
    {"/Vd", D3DCOMPILE_SKIP_VALIDATION},
    {"/WX", D3DCOMPILE_WARNINGS_ARE_ERRORS},
    {"/Zi", D3DCOMPILE_DEBUG},
    {"/Zpc", D3DCOMPILE_PACK_MATRIX_COLUMN_MAJOR, D3DCOMPILE_PACK_MATRIX_ROW_MAJOR},
    {"/Zpr", D3DCOMPILE_PACK_MATRIX_ROW_MAJOR, D3DCOMPILE_PACK_MATRIX_COLUMN_MAJOR},
};

// In the order of dxbc::Stage.
constexpr std::string_view kStagePrefixes[] = {"ps_", "vs_", "cs_"};
constexpr std::string_view kModels[] = {"4_0_level_9_1", "4_0_level_9_3", "4_0", "4_1", "5_0"};

void ReadProfile(const std::string& profile, CompilerFlags& to) {
  const auto stage = std::ranges::find(kStagePrefixes, profile.substr(0, 3)) - kStagePrefixes;
  if (stage == std::ssize(kStagePrefixes) || std::ranges::count(kModels, profile.substr(3)) == 0) {
    throw InputError("/T: {} is not ps_, vs_ or cs_ with one of {}", Quoted(profile),
                     fmt::to_string(fmt::join(kModels, ", ")));
  }
  to.stage = static_cast<reference::dxbc::Stage>(stage);
  to.model = profile.substr(3);
}

}  // namespace

CompilerFlags::CompilerFlags(std::span<const std::string> flags)
    : bits(D3DCOMPILE_OPTIMIZATION_LEVEL3) {
  std::istringstream words(fmt::to_string(fmt::join(flags, " ")));
  for (std::string given; words >> given;) {
    std::string word = Lowercase(given);
    if (word[0] == '-') word[0] = '/';
    if (word.starts_with("/t")) {
      word.erase(0, 2);
      if (word.empty()) words >> word;
      ReadProfile(Lowercase(word), *this);
      continue;
    }
    std::string known;
    for (const Flag& flag : kFxcFlags) {
      known += fmt::format("{} ", flag.name);
      if (Lowercase(flag.name) == word) bits = (bits & ~flag.clears) | flag.sets, word.clear();
    }
    if (!word.empty())
      throw InputError("{} is not a flag of the compiler. These are: {}/T PROFILE", Quoted(given),
                       known);
  }
}

std::string CompilerFlags::ProfileFor(reference::dxbc::Stage of) const {
  return std::string(kStagePrefixes[static_cast<std::size_t>(of)]) + model;
}

}  // namespace glassproof
