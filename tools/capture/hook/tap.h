// Decides when to record, and hands the recorder what happens meanwhile.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "capture/hook/recorder.h"
#include "capture/session.h"

namespace glassproof::capture {

class Tap {
 public:
  explicit Tap(Session& shared);

  bool IsWaiting() const { return session.phase == Phase::Waiting; }
  bool IsRecording() const { return session.phase == Phase::Recording; }
  bool IsOver() const { return session.phase >= Phase::Recorded; }

  // A call on an immediate context, which `issue` makes. `describe` is asked only if it is wanted.
  void Pass(ID3D11DeviceContext* context, frame::Verb verb, const auto& describe,
            const auto& issue) {
    if (IsRecording()) {
      Record(context, describe(), issue);
    } else {
      issue();
    }
    if (RunsShaders(verb)) CountDraws(1);
  }
  void CountDraws(std::uint64_t count);
  // Whether recording begins within so many draws.
  bool Awaits(std::uint64_t draws) const;

  void BeforePresent(IDXGISwapChain* chain);
  void AfterPresent();

  void BeginEvent(std::wstring name);
  void EndEvent();
  void SetMarker(ID3D11DeviceContext* context, std::wstring name);

  // A deferred context's commands must be kept, to be run one by one if their list is recorded.
  // That is slow, so after the first many it stops until the frame is near. This numbers the spells
  // in which it is done, and is 0 between them.
  int SpellOfKeeping() const { return spell_; }
  void NoteKept(std::size_t bytes);

  Session& session;

 private:
  void Record(ID3D11DeviceContext* context, const Work& work, const std::function<void()>& issue);
  void Begin();
  void End(const char* error = nullptr);

  std::recursive_mutex mutex_;
  std::optional<Recorder> recorder_;
  std::vector<Event> events_;
  std::atomic<int> spell_ = 1;
  std::atomic<std::uint64_t> kept_bytes_ = 0, frame_;
};

// The one of this process.
Tap& TheTap();

}  // namespace glassproof::capture
