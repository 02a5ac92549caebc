#include "capture/hook/tap.h"

#include <d3d11_4.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <mutex>
#include <string>
#include <utility>

namespace glassproof::capture {
namespace {

// A list may be made this many frames before it runs.
constexpr std::uint64_t kFramesAhead = 3;

// A program that shares a context between threads may hold its lock, so that comes before ours.
class ContextLock {
 public:
  explicit ContextLock(ID3D11DeviceContext* context)
      : lock_(frame::As<ID3D11Multithread>(context)) {
    if (lock_) lock_->Enter();
  }
  ContextLock(const ContextLock&) = delete;
  ~ContextLock() {
    if (lock_) lock_->Leave();
  }

 private:
  ComPtr<ID3D11Multithread> lock_;
};

}  // namespace

Tap::Tap(Session& shared) : session(shared), frame_(shared.orders.frame) {
  session.phase = Phase::Waiting;
  if (frame_ == 0 || session.orders.first_draw == 0) Begin();
}

void Tap::Begin() {
  const std::lock_guard lock(mutex_);
  if (!IsWaiting()) return;
  session.frame = session.frames.load();
  session.phase = Phase::Recording;
}

void Tap::End(const char* error) {
  const std::lock_guard lock(mutex_);
  if (!IsRecording()) return;
  recorder_.reset();
  spell_ = 0;
  if (error) std::snprintf(session.error, sizeof session.error, "%s", error);
  session.phase = error ? Phase::Stopped : Phase::Recorded;
}

// Whatever goes wrong with the recording, the program's call is made, and only once.
void Tap::Record(ID3D11DeviceContext* context, const Work& work,
                 const std::function<void()>& issue) {
  const ContextLock first(context);
  const std::lock_guard second(mutex_);
  bool issued = false;
  try {
    const ComPtr<Context> newer = frame::As<Context>(context);
    if (!newer) throw InputError("this system lacks Direct3D 11.1");
    if (IsRecording()) {
      if (!recorder_) recorder_.emplace(session.folder, !session.orders.OfDraws());
      recorder_->Record(newer.Get(), work, events_, [&] { issued = true, issue(); });
    }
  } catch (const std::exception& error) {
    End(InWords(error).c_str());
  }
  if (!issued) issue();
}

void Tap::CountDraws(std::uint64_t count) {
  const std::uint64_t draws = session.draws += count;
  if (draws >= session.orders.first_draw && IsWaiting()) Begin();
  if (draws >= session.orders.end_draw && IsRecording()) End();
}

bool Tap::Awaits(std::uint64_t draws) const {
  return IsWaiting() && session.draws + draws > session.orders.first_draw;
}

void Tap::BeforePresent(IDXGISwapChain* chain) {
  Work work{{frame::Verb::Present}};
  if (!IsRecording() || FAILED(chain->GetBuffer(0, IID_PPV_ARGS(&work.from)))) return;
  ComPtr<ID3D11Device> device;
  ComPtr<ID3D11DeviceContext> context;
  work.from->GetDevice(&device);
  device->GetImmediateContext(&context);
  Record(context.Get(), work, [] {});
  if (!session.orders.OfDraws()) End();
}

void Tap::AfterPresent() {
  const std::uint64_t next = ++session.frames;
  if (!IsWaiting() || session.orders.OfDraws()) return;
  const std::lock_guard lock(mutex_);
  // The lowest bit tells of a press that has ended since the last frame, or before the first.
  if (GetAsyncKeyState(session.orders.key) & (next > 1 ? 0x8001 : 0x8000))
    frame_ = std::min(frame_.load(), next + (spell_ == 0 ? kFramesAhead : 0));
  if (spell_ == 0 && next + kFramesAhead >= frame_) spell_ = 2;
  if (next >= frame_) Begin();
}

void Tap::NoteKept(std::size_t bytes) {
  constexpr std::uint64_t kOfACommand = 1 << 11, kMostBytes = 64 << 20;
  if ((kept_bytes_ += kOfACommand + bytes) < kMostBytes || !IsWaiting()) return;
  const std::lock_guard lock(mutex_);
  if (spell_ == 1 && !session.orders.OfDraws() && session.frames + kFramesAhead < frame_)
    spell_ = 0;
}

void Tap::BeginEvent(std::wstring name) {
  constexpr std::size_t kMostOpen = 1 << 12;  // of a program that never ends them
  const std::lock_guard lock(mutex_);
  if (events_.size() == kMostOpen) events_.clear();
  events_.push_back({std::move(name)});
}

void Tap::EndEvent() {
  const std::lock_guard lock(mutex_);
  if (!events_.empty()) events_.pop_back();
}

void Tap::SetMarker(ID3D11DeviceContext* context, std::wstring name) {
  if (!IsRecording()) return;
  BeginEvent(std::move(name));
  Record(context, {{frame::Verb::SetMarker}}, [] {});
  EndEvent();
}

}  // namespace glassproof::capture
