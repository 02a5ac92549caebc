#pragma once

#include <numeric>
#include <optional>
#include <utility>

#include "device/timestamps.h"

namespace glassproof::demo {

// Times a GPU's work without ever waiting for it: frames that come while a measurement is under way
// are not timed.
class FrameTimer {
 public:
  explicit FrameTimer(ID3D11Device* device) : timestamps_(device) {}

  // Runs `work`, and returns the smoothed milliseconds of earlier frames.
  std::optional<double> Time(ID3D11DeviceContext* context, const auto& work) {
    const auto poll = [&](ID3D11Query* query, void* data, UINT size) {
      return context->GetData(query, data, size, D3D11_ASYNC_GETDATA_DONOTFLUSH) == S_OK;
    };
    if (const auto seconds = waiting_ ? timestamps_.Seconds(poll) : std::nullopt) {
      waiting_ = false;
      if (*seconds >= 0)
        smoothed_ = std::midpoint(1000 * *seconds, smoothed_.value_or(1000 * *seconds));
    }
    if (!waiting_) timestamps_.Begin();
    work();
    if (!std::exchange(waiting_, true)) timestamps_.End();
    return smoothed_;
  }

 private:
  Timestamps timestamps_;
  bool waiting_ = false;
  std::optional<double> smoothed_;
};

}  // namespace glassproof::demo
