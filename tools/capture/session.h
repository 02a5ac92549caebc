// What `capture` and its hook share, in memory that is named after the program's process.
#pragma once

#include <atomic>
#include <cstdint>
#include <limits>
#include <string>

namespace glassproof::capture {

inline constexpr std::uint64_t kNever = std::numeric_limits<std::uint64_t>::max();

// What to record. Frames and draws count from 0, and a dispatch counts as a draw.
struct Orders {
  bool OfDraws() const { return first_draw != kNever; }

  std::uint64_t frame = kNever;
  std::uint64_t first_draw = kNever, end_draw = kNever;
  int key = 0;  // a virtual key
};

enum class Phase { Starting, Waiting, Recording, Recorded, Stopped };

struct Session {
  static std::wstring NameFor(unsigned long process) {
    return L"glassproof-capture-" + std::to_wstring(process);
  }

  Orders orders;
  wchar_t folder[1 << 15];

  std::atomic<Phase> phase;
  std::atomic<std::uint64_t> devices, frames, draws;
  std::atomic<std::uint64_t> frame;  // that is recorded
  char error[1024];                  // why it stopped
};

}  // namespace glassproof::capture
