// The comparator: holds what a GPU drew to the reference's intervals, pixel by pixel.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>
#include "judge/verdict.h"
#include "judge/oracle.h"

namespace glassproof {

// The half widths of many intervals, kept in bins that are 2% wide.
class Widths {
 public:
  void Add(double width);
  void Add(const Widths& other);
  // The upper edge of the bin below which this share of the widths lies.
  double Quantile(double share) const;

 private:
  static constexpr int kBinsAnOctave = 32, kOctaves = 48, kSmallestExponent = -24;
  std::vector<std::uint64_t> bins_ = std::vector<std::uint64_t>(kBinsAnOctave * kOctaves + 1);
};

struct Judgement {
  PassResult result;  // without its names
  Widths widths;
};

// What a GPU drew, and the pixels of it to judge.
struct Drawing {
  Islands Judged() const { return islands.Empty() ? region : islands & region; }

  Texture texture;
  Region region;
  Encoding encoding = Encoding::Unorm8;
  int channels = 4;
  Islands islands;  // if there are any, the rest of the region is not judged
};

struct Criteria {
  const Expectation& expected;
  Quantity quantity = Quantity::Color;
  Region measured;  // the pixels whose widths count
  bool pictures = true;
};

// Whether a channel has no bound, or the pixel may be any colour or point in any direction. Of
// Quantity::Channels, whether any one channel may be anything.
bool Unconstrained(const reference::Vec4<Interval>& expected, const Drawing& drawing,
                   Quantity quantity);

// One judgement for each drawing. One channel of one pixel outside its interval is a failure.
std::vector<Judgement> Judge(const Criteria& criteria, std::span<const Drawing> drawings);

// Gathers the judgements of a run by pass, path and target.
class Tally {
 public:
  void Add(const Judgement& judgement);
  void Add(const Tally& other);
  // In the order of `passes`, with any others last.
  std::vector<PassSummary> Summary(std::span<const std::string_view> passes) const;

 private:
  struct Row {
    PassSummary summary;
    Widths widths;
  };
  void Add(const PassSummary& summary, const Widths& widths);

  std::vector<Row> rows_;
};

// A pixel of any pass as a colour that a person can read. `size` is that of the pass's target.
Rgba8 Depict(Quantity quantity, const Eigen::Array4d& value, const Region& size);
Image8 Depict(Quantity quantity, const Texture& texture);

}  // namespace glassproof
