// What changed in some bytes, as runs in rising order: each is its offset, its length and its
// bytes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace glassproof::frame {

// Both have one size. A run may hold some bytes that are the same in both.
std::string RunsBetween(std::string_view before, std::string_view after);

void AddRun(std::string& runs, std::size_t offset, std::string_view bytes);

// Throws InputError if they are damaged, or reach beyond `size` bytes.
void ForEachRun(std::string_view runs, std::size_t size,
                const std::function<void(std::size_t offset, std::string_view bytes)>& visit);

// Returns the runs that undo them.
std::string ApplyRuns(std::string_view runs, std::string& bytes);

// Where some bytes are, without them.
struct Span {
  std::uint32_t offset = 0, length = 0;
};

// They rise, as runs do. SpansIn throws as ForEachRun does.
std::string BytesOf(const std::vector<Span>& spans);
std::vector<Span> SpansIn(std::string_view bytes, std::size_t size);

}  // namespace glassproof::frame
