// Whether light or dark text suits a panel. Cells of the panel vote on the GPU, and the votes are
// read back once they have arrived, so nothing waits.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "gpu/passes/encoder.h"
#include "gpu/passes/panel_data.h"

namespace LiquidGlass::detail {

struct alignas(16) VoteConstants {
  Region area;
  Color tint;
  float saturation, darkening;
};

// Turns dark text's share of the vote into an answer that does not flicker. The first reading
// decides. After that, the other side must lead by a margin in several readings in a row.
class ToneFilter {
 public:
  void Add(double dark_share) {
    constexpr double kMargin = 0.08;
    constexpr int kReadings = 8;
    const double against = tone_ == TextTone::Dark ? 0.5 - dark_share : dark_share - 0.5;
    streak_ = against > kMargin ? streak_ + 1 : 0;
    if (tone_ != TextTone::Unknown && streak_ < kReadings) return;
    tone_ = dark_share > 0.5 ? TextTone::Dark : TextTone::Light;
    streak_ = 0;
  }
  TextTone Tone() const { return tone_; }

 private:
  TextTone tone_ = TextTone::Unknown;
  int streak_ = 0;
};

class TextProbes {
 public:
  explicit TextProbes(ID3D11Device* device) { device->GetImmediateContext(&context_); }

  // Has the cells of `area` vote on glass of that material over `blurred`.
  void Measure(PassEncoder& encoder, int id, const Surface& blurred, const Region& area,
               const PanelRecord& material);

  TextTone ToneOf(int id);

 private:
  struct Probe {
    std::vector<Surface> pending, idle;  // staging textures; the oldest pending one comes first
    ToneFilter filter;
    std::uint64_t measured = 0;  // when, last
  };

  void Collect(Probe& probe);

  ComPtr<ID3D11DeviceContext> context_;
  std::map<int, Probe> probes_;
  std::uint64_t clock_ = 0;
};

}  // namespace LiquidGlass::detail
