#include "frame/runs.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "io/errors.h"

namespace glassproof::frame {

std::string RunsBetween(std::string_view before, std::string_view after) {
  constexpr std::size_t kPage = 1024, kStep = 32;
  const auto same = [&](std::size_t at, std::size_t count) {
    return before.substr(at, count) == after.substr(at, count);
  };
  std::string runs;
  for (std::size_t at = 0; at < after.size();) {
    if (at % kPage == 0 && same(at, kPage)) {
      at += kPage;
    } else if (same(at, kStep)) {
      at += kStep;
    } else {
      const std::size_t first = at;
      while (at < after.size() && !same(at, kStep)) at += kStep;
      AddRun(runs, first, after.substr(first, at - first));
    }
  }
  return runs;
}

void AddRun(std::string& runs, std::size_t offset, std::string_view bytes) {
  const std::uint32_t head[] = {static_cast<std::uint32_t>(offset),
                                static_cast<std::uint32_t>(bytes.size())};
  runs.append(reinterpret_cast<const char*>(head), sizeof head).append(bytes);
}

void ForEachRun(std::string_view runs, std::size_t size,
                const std::function<void(std::size_t offset, std::string_view bytes)>& visit) {
  for (std::size_t end = 0; !runs.empty();) {
    std::uint32_t head[2] = {};
    std::memcpy(head, runs.data(), std::min(runs.size(), sizeof head));
    const std::size_t offset = head[0], length = head[1];
    if (length == 0 || runs.size() < sizeof head + length || offset < end || offset + length > size)
      throw InputError("the capture is damaged: a change does not fit its resource");
    visit(offset, runs.substr(sizeof head, length));
    runs.remove_prefix(sizeof head + length);
    end = offset + length;
  }
}

std::string ApplyRuns(std::string_view runs, std::string& bytes) {
  std::string undo;
  undo.reserve(runs.size());
  ForEachRun(runs, bytes.size(), [&](std::size_t offset, std::string_view run) {
    AddRun(undo, offset, std::string_view(bytes).substr(offset, run.size()));
    std::ranges::copy(run, &bytes[offset]);
  });
  return undo;
}

std::string BytesOf(const std::vector<Span>& spans) {
  return {reinterpret_cast<const char*>(spans.data()), spans.size() * sizeof(Span)};
}

std::vector<Span> SpansIn(std::string_view bytes, std::size_t size) {
  std::vector<Span> spans(bytes.size() / sizeof(Span));
  std::copy_n(bytes.data(), spans.size() * sizeof(Span), reinterpret_cast<char*>(spans.data()));
  for (std::size_t end = 0; const Span& span : spans) {
    if (span.offset < end || (end = std::size_t{span.offset} + span.length) > size)
      throw InputError("the capture is damaged: what a Map left out does not fit its buffer");
  }
  return spans;
}

}  // namespace glassproof::frame
