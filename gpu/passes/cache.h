#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <variant>
#include <vector>

#include "gpu/d3d11/surface.h"
#include "reference/types/config.h"
#include "reference/types/islands.h"
#include "reference/types/parameters.h"

namespace LiquidGlass::detail {

// A key holds all that its surfaces depend on.

struct FieldKey {
  std::uint64_t shape;
  Rect on_grid;  // the same after a move by whole pixels
  int reach;     // of its flood
  LayerOutline outline;
  bool operator==(const FieldKey&) const = default;
};

struct ShadowKey {
  FieldKey field;
  float softness;
  ShadowKind kind;
  Gradient tint;  // left at its default unless the shadow borrows the colour
  bool operator==(const ShadowKey&) const = default;
};

// A blur of the backdrop. These are dropped when the backdrop changes.
struct BlurKey {
  static constexpr int kFull = 0, kGrown = -1;

  // Up to the default blur, the `auto` kernel is the fixed one.
  template <class Config>
  static BlurKey Of(const Config& config, int fixed_radius, int above_default) {
    const BlurKernel kernel = config.blur_kernel;
    if (IsFull(kernel)) return {config.blur, kFull, kernel == BlurKernel::Mirrored};
    if (kernel == BlurKernel::Fixed || config.blur <= Config{}.blur)
      return {config.blur, fixed_radius};
    return {(std::min)(config.blur, kMaxFullSigma), above_default};
  }

  // Whether it leaves its source as it is.
  bool IsNone() const { return sigma == 0 && inside.Empty(); }

  float sigma;
  int radius;  // 15, 16, kFull, or kGrown: the default panel's kernel, enlarged with sigma
  bool mirrored = false;
  BlurRamp ramp;
  Region inside;  // unless it is empty, it reads only these pixels
  bool operator==(const BlurKey&) const = default;
};

// Results that outlive a frame. Beyond its budget it forgets the least recently used, unless that
// is still in use: a frame that does not fit would then push out each result just before its turn.
class Cache {
 public:
  using Key = std::variant<FieldKey, ShadowKey, BlurKey>;
  struct Value {
    SharedSurface surface;
    SharedSurface mask;  // a field's
    Islands valid;       // a blur's or a shadow's
  };

  // A harness swaps this, to show that verification notices a key that leaves something out.
  std::function<bool(const Key&, const Key&)> same_key = std::equal_to<>{};

  // Empty if it is not there.
  Value Find(const Key& key) {
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return same_key(entry.key, key); });
    if (found == entries_.end()) return {};
    found->used = frame_;
    std::rotate(found, found + 1, entries_.end());
    return entries_.back().value;
  }

  void Store(const Key& key, Value value) {
    Forget(key);
    entries_.push_back({key, std::move(value), frame_});
    SetBudget(budget_);
  }

  void Forget(const Key& key) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.key == key; });
  }
  void ForgetBlurs() {
    std::erase_if(entries_, [](const Entry& e) { return std::holds_alternative<BlurKey>(e.key); });
  }
  void Clear() { entries_.clear(); }
  void EndFrame() { ++frame_; }

  void SetBudget(std::size_t bytes) {
    budget_ = bytes;
    while (Bytes() > budget_) {
      const bool all_in_use = entries_.front().used + 1 >= frame_;
      entries_.erase(all_in_use ? entries_.end() - 1 : entries_.begin());
    }
  }

  std::size_t Bytes() const {
    std::size_t bytes = 0;
    for (const auto& [key, value, used] : entries_) {
      bytes += value.surface->Bytes() + (value.mask ? value.mask->Bytes() : 0);
    }
    return bytes;
  }

 private:
  struct Entry {
    Key key;
    Value value;
    std::uint64_t used;  // in which frame, last
  };

  std::vector<Entry> entries_;  // the most recently used last
  std::uint64_t frame_ = 0;
  std::size_t budget_ = std::size_t{256} << 20;
};

}  // namespace LiquidGlass::detail
