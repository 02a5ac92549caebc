#pragma once

#include <algorithm>
#include <cstddef>
#include <list>
#include <string>
#include <utility>
#include <vector>

namespace LiquidGlass::detail {

// The files that one compilation includes, and by whom. A compiler follows a cycle until its memory
// runs out. One that a guard ends is fine, so only a file that is nested in itself many times is
// refused.
class IncludeTrail {
 public:
  struct File {
    std::string name, text;
    const File* parent;
  };

  // The file whose text ID3DInclude::Open names as the parent. Null for the shader itself.
  const File* Including(const void* text) const {
    const auto found = std::ranges::find(
        files_, text, [](const File& one) -> const void* { return one.text.data(); });
    return found == files_.end() ? nullptr : &*found;
  }

  // Null once there is a cycle.
  const File* Open(File file) {
    constexpr int kMostNestings = 8;
    std::vector<const File*> repeats;
    for (const File* above = file.parent; above; above = above->parent) {
      if (above->name == file.name) repeats.push_back(above);
    }
    if (cycle_.empty() && std::ssize(repeats) >= kMostNestings) {
      cycle_ = file.name;
      for (const File* above = file.parent; above != repeats[0]->parent; above = above->parent)
        cycle_.insert(0, above->name + " -> ");
      cycle_.insert(0, "the includes form a cycle that no guard ends: ");
    }
    return cycle_.empty() ? &files_.emplace_back(std::move(file)) : nullptr;
  }

  std::size_t Count() const { return files_.size(); }
  const std::string& Cycle() const { return cycle_; }  // in words; empty if there is none

 private:
  std::list<File> files_;
  std::string cycle_;
};

}  // namespace LiquidGlass::detail
