#pragma once

#include <cmath>
#include <optional>

#include "device/test_device.h"

namespace glassproof {

// The queries that time one stretch of a GPU's work.
class Timestamps {
 public:
  explicit Timestamps(ID3D11Device* device)
      : disjoint_(CreateQuery(device, D3D11_QUERY_TIMESTAMP_DISJOINT, "clock")),
        start_(CreateQuery(device, D3D11_QUERY_TIMESTAMP, "start time")),
        stop_(CreateQuery(device, D3D11_QUERY_TIMESTAMP, "stop time")) {
    device->GetImmediateContext(&context_);
  }

  void Begin() {
    context_->Begin(disjoint_.Get());
    context_->End(start_.Get());
  }
  void End() {
    context_->End(stop_.Get());
    context_->End(disjoint_.Get());
  }

  // Nothing if `read(query, data, size)` has no answer yet, and NaN if the clock was disjoint.
  std::optional<double> Seconds(const auto& read) const {
    D3D11_QUERY_DATA_TIMESTAMP_DISJOINT clock{};
    UINT64 start = 0, stop = 0;
    if (!read(disjoint_.Get(), &clock, sizeof clock) || !read(start_.Get(), &start, sizeof start) ||
        !read(stop_.Get(), &stop, sizeof stop)) {
      return {};
    }
    if (clock.Disjoint || clock.Frequency == 0 || stop < start) return NAN;
    return static_cast<double>(stop - start) / static_cast<double>(clock.Frequency);
  }

 private:
  ComPtr<ID3D11DeviceContext> context_;
  ComPtr<ID3D11Query> disjoint_, start_, stop_;
};

}  // namespace glassproof
