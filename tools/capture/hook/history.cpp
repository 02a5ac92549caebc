#include "capture/hook/history.h"

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>

#include "capture/hook/notes.h"
#include "frame/d3d11/descriptions.h"

namespace glassproof::capture {
namespace {

std::atomic<int> unfilled_targets = 0;

// Of one that was never cleared or filled.
struct History {
  static constexpr unsigned char kTag = 3;

  History() { ++unfilled_targets; }
  History(const History&) = delete;
  ~History() { --unfilled_targets; }

  std::mutex mutex;
  std::uint64_t last_frame = 0;
  int frames = 0;                 // in which it was bound
  int in_first = 0, in_last = 0;  // how often

  // A program that never presents has no frames, so the draws between bindings are counted.
  std::uint64_t last_draw = 0, first_gap = 0;
  bool keeps_time = false;  // it was bound in the recording, as late as the second time
};

}  // namespace

void NoteBlank(ID3D11Resource* texture) {
  constexpr UINT kTargets =
      D3D11_BIND_RENDER_TARGET | D3D11_BIND_DEPTH_STENCIL | D3D11_BIND_UNORDERED_ACCESS;
  if (frame::Describe(texture).bind & kTargets)
    Attached<History>::To(texture, std::make_shared<History>());
}

void NoteFilled(ID3D11Resource* resource) {
  if (unfilled_targets > 0 && resource && Attached<History>::Of(resource))
    Attached<History>::To(resource, nullptr);
}

void NoteFilled(ID3D11View* view) {
  if (unfilled_targets > 0 && view) NoteFilled(frame::ResourceOf(view).Get());
}

void NoteBound(ID3D11View* view, const Session& session) {
  if (unfilled_targets == 0 || !view) return;
  const auto history = Attached<History>::Of(frame::ResourceOf(view).Get());
  if (!history) return;
  const std::lock_guard lock(history->mutex);
  const std::uint64_t frame = session.frames, draw = session.draws;
  const std::uint64_t gap = history->frames > 0 ? draw - history->last_draw : 0;
  history->last_draw = draw;
  if (session.phase == Phase::Recording) {
    history->keeps_time |= frame == 0 && gap > 0 && gap == history->first_gap;
    return;
  }
  if (history->first_gap == 0) history->first_gap = gap;
  if (history->frames == 0 || history->last_frame != frame)
    ++history->frames, history->last_frame = frame, history->in_last = 0;
  ++history->in_last;
  if (history->frames == 1) history->in_first = history->in_last;
}

frame::Past PastOf(ID3D11Resource* resource) {
  using frame::Past;
  const auto history = Attached<History>::Of(resource);
  if (!history) return Past::Written;
  const std::lock_guard lock(history->mutex);
  if (history->frames == 0) return Past::Blank;
  const bool is_regular =
      history->frames > 1 ? history->in_first == history->in_last : history->keeps_time;
  return is_regular ? Past::Redrawn : Past::Drawn;
}

}  // namespace glassproof::capture
