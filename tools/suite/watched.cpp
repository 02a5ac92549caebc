#include "suite/watched.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <vector>

#include "io/hash.h"
#include "suite/tree.h"

namespace glassproof {
namespace {

// A file's time has whole seconds under MinGW, so a small one goes by its contents.
std::uint64_t StampOf(const fs::path& path) try {
  constexpr std::uintmax_t kMostRead = 1 << 20;
  Hash hash;
  if (fs::is_directory(path)) {
    for (const fs::path& child : ChildrenOf(path)) hash.Add(ToUtf8(child));
  } else if (const std::uintmax_t size = fs::file_size(path); size <= kMostRead) {
    hash.Add(ReadFile(path, kMostRead));
  } else {
    hash.Add(size).Add(fs::last_write_time(path).time_since_epoch().count());
  }
  return hash.Value();
} catch (const std::runtime_error&) {
  return 1;  // an editor may have it away for a moment
}

}  // namespace

void Watched::Renew() {
  for (auto& [path, stamp] : stamps_) stamp = StampOf(path);
}

void Watched::Add(const std::vector<fs::path>& paths) {
  for (const fs::path& path : paths) {
    if (!path.empty() && !stamps_.contains(path)) stamps_[path] = StampOf(path);
  }
}

bool Watched::HasChanged() const {
  return std::ranges::any_of(stamps_, [](auto& one) { return StampOf(one.first) != one.second; });
}

}  // namespace glassproof
