// A number for each element of each subresource. Only those that have any take memory.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <vector>

#include "frame/check/window.h"

namespace glassproof::frame {

// Of a texel that cannot be trusted: the number of the call that first spoilt it, or one of these.
using Mark = Word;
inline constexpr Mark kClean = 0, kUnwritten = ~Mark{0}, kMaybeUnwritten = kUnwritten - 1;
constexpr bool IsCall(Mark mark) { return mark != kClean && mark < kMaybeUnwritten; }

class Marks {
 public:
  explicit Marks(const Capture& capture) : capture_(capture) {}

  // These are empty if all are clean. A stencil and compressed texels have none.
  std::span<const Mark> Of(const Subresource& subresource) const;
  std::vector<Mark> Of(const Window& window) const;
  // It rises with each change.
  Word VersionOf(Id<Resource> resource) { return versions_[resource]; }

  void Set(const Window& window, std::span<const Mark> marks);
  void Set(const Subresource& subresource, std::size_t first, std::span<const Mark> marks);
  // Of the elements that hold any of those bytes.
  void Fill(const Subresource& subresource, std::size_t offset, std::size_t bytes, Mark mark);
  void Release(Id<Resource> resource);

 private:
  struct Sheet {
    std::vector<Mark> marks;
    std::size_t marked = 0;
  };

  // `at` gives the mark of each of `count` elements.
  void Write(const Subresource& subresource, std::size_t first, std::size_t count, const auto& at);

  const Capture& capture_;
  std::map<Subresource, Sheet> sheets_;
  std::map<Id<Resource>, Word> versions_;
};

}  // namespace glassproof::frame
