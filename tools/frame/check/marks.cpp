#include "frame/check/marks.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "frame/layout.h"

namespace glassproof::frame {
namespace {

bool HasMarks(const Window& window) {
  return !window.is_stencil && !(window.shape.Typed() && window.shape.format.IsCompressed());
}

// A buffer has a mark for each word, whatever its view.
std::size_t UnitOf(const Window& window, const Capture& capture) {
  return capture[window.resource].kind == Kind::Buffer ? sizeof(Word) : window.stored;
}

}  // namespace

std::span<const Mark> Marks::Of(const Subresource& subresource) const {
  const auto sheet = sheets_.find(subresource);
  return sheet == sheets_.end() ? std::span<const Mark>() : sheet->second.marks;
}

std::vector<Mark> Marks::Of(const Window& window) const {
  std::vector<Mark> marks;
  if (!HasMarks(window)) return marks;
  const std::size_t unit = UnitOf(window, capture_);
  for (const Window::Span& span : window.spans) {
    const std::span<const Mark> all = Of(span.of);
    if (all.empty()) continue;
    marks.resize(window.shape.Elements());
    if (unit == window.stored) {
      std::ranges::copy(all.subspan(span.offset / unit, span.count), &marks[span.first]);
      continue;
    }
    for (std::size_t i = 0; i < span.count; ++i)
      marks[span.first + i] = all[(span.offset + i * window.stored) / unit];
  }
  if (std::ranges::count(marks, kClean) == std::ssize(marks)) return {};
  return marks;
}

void Marks::Write(const Subresource& subresource, std::size_t first, std::size_t count,
                  const auto& at) {
  Sheet& sheet = sheets_[subresource];
  for (std::size_t i = 0; i < count; ++i) {
    const Mark mark = at(i);
    if (sheet.marks.empty()) {
      if (mark == kClean) continue;
      sheet.marks.resize(Layout(capture_[subresource.resource], subresource.index).Elements());
    }
    sheet.marked += static_cast<std::size_t>((mark != kClean) - (sheet.marks[first + i] != kClean));
    sheet.marks[first + i] = mark;
  }
  if (!sheet.marks.empty()) ++versions_[subresource.resource];
  if (sheet.marked == 0) sheets_.erase(subresource);
}

void Marks::Set(const Subresource& subresource, std::size_t first, std::span<const Mark> marks) {
  Write(subresource, first, marks.size(), [marks](std::size_t i) { return marks[i]; });
}

void Marks::Set(const Window& window, std::span<const Mark> marks) {
  if (!HasMarks(window) || marks.empty()) return;
  const std::size_t unit = UnitOf(window, capture_);
  for (const Window::Span& span : window.spans) {
    if (unit == window.stored) {
      Set(span.of, span.offset / unit, marks.subspan(span.first, span.count));
      continue;
    }
    const std::size_t first = span.offset / unit,
                      end = (span.offset + span.count * window.stored + unit - 1) / unit;
    Write(span.of, first, end - first, [&](std::size_t i) {
      return marks[span.first + std::min(i * unit / window.stored, span.count - 1)];
    });
  }
}

void Marks::Fill(const Subresource& subresource, std::size_t offset, std::size_t bytes, Mark mark) {
  if (mark == kClean && !sheets_.contains(subresource)) return;
  const std::size_t unit = Layout(capture_[subresource.resource], subresource.index).element,
                    first = offset / unit;
  Write(subresource, first, (offset + bytes + unit - 1) / unit - first,
        [mark](std::size_t) { return mark; });
}

void Marks::Release(Id<Resource> resource) {
  sheets_.erase(sheets_.lower_bound({resource}), sheets_.lower_bound({{resource.number + 1}}));
}

}  // namespace glassproof::frame
