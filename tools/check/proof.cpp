#include "check/proof.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "judge/output.h"
#include "reference/numeric/parallel.h"

namespace glassproof {
namespace {

using dxbc::Resource, dxbc::Value;

std::size_t PartsOf(const Resource& output) {
  return output.Typed() ? output.Channels() : std::max(output.stride, 1u);
}

// Counts an element toward those of its type.
void Count(const Resource& output, std::size_t element, std::array<ProofCount, 2>& proofs) {
  Eigen::Array4d widths = Eigen::Array4d::Zero(), sizes = widths;
  const bool normalized = output.Typed() && output.format.IsNormalized();
  if (normalized) {
    // Most are so narrow that the store cannot matter.
    const Value* values = &output.values[4 * element];
    const auto narrow = [](const Value& value) {
      return !value.taint && !value.nan &&
             (value.IsExact() ||
              (value.kind == Value::Kind::Floats &&
               dxbc::AsFloat(value.high) - dxbc::AsFloat(value.low) < kProvedLevels / 255));
    };
    if (std::all_of(values, values + output.format.channels, narrow))
      return proofs[1].Add(widths, sizes);
  }
  bool is_float = true;
  for (int c = 0; c < static_cast<int>(output.Channels()); ++c) {
    const Held held = HeldIn(output, element * output.WordsPerElement() + c);
    widths[c] = held.lo == held.hi ? 0 : (held.hi - held.lo) / 2;
    sizes[c] = normalized ? 1 : std::isfinite(held.nominal) ? std::abs(held.nominal) : 0;
    is_float = held.is_float;
  }
  proofs[is_float].Add(widths, sizes);
}

// The lowest and highest of some numbers, without that share at each end.
std::pair<double, double> Ends(std::vector<double>& numbers, double share) {
  if (numbers.empty()) return {};
  const auto left_out = static_cast<std::size_t>(share * static_cast<double>(numbers.size()));
  const auto nth = [&](std::size_t rank) {
    std::ranges::nth_element(numbers, numbers.begin() + static_cast<std::ptrdiff_t>(rank));
    return numbers[rank];
  };
  return {nth(left_out), nth(numbers.size() - 1 - left_out)};
}

// The share of some sorted numbers that lie outside the fullest window of that width.
double VarietyOf(const std::vector<double>& numbers, double window) {
  std::size_t most = 0;
  for (std::size_t first = 0, last = 0; last < numbers.size(); ++last) {
    while (numbers[last] - numbers[first] > window) ++first;
    most = std::max(most, last - first + 1);
  }
  return 1 - 1.0 * most / numbers.size();
}

}  // namespace

Held HeldIn(const Resource& output, std::size_t word, bool known_float) {
  const auto channel = static_cast<int>(word % 4);
  const Value value = output.Typed() && (output.format.IsInteger() || !output.format.Has(channel))
                          ? dxbc::StoredAs(output.format, channel, output.values[word])
                          : output.values[word];
  if (output.Typed() && !output.format.IsInteger()) {
    if (value.taint.Level() >= dxbc::Effect::Nan) return {NAN, -HUGE_VAL, HUGE_VAL};
    if (const float number = value.Nominal();
        value.IsExact() && std::isinf(number) && !output.format.IsNormalized())
      return {number, number, number};
    const Interval stored =
        Stored(AllowedFor(value, output.format, channel), output.format.encoding, channel);
    return {stored.value, stored.lo, stored.hi};
  }
  const bool is_float =
      !output.Typed() && (known_float || value.kind == Value::Kind::Floats ||
                          (value.kind != Value::Kind::Integers && std::isnormal(value.Nominal())));
  if (value.taint.Level() >= dxbc::Effect::Nan) return {NAN, -HUGE_VAL, HUGE_VAL, is_float};
  if (is_float) {
    const dxbc::Floats range = value.AsFloats().nan ? dxbc::kAnyFloat : value.AsFloats();
    return {value.Nominal(), range.lo, range.hi};
  }
  const bool is_signed = output.format.encoding == Encoding::Int || !output.Typed();
  const dxbc::Integers range = is_signed ? value.AsSigned() : value.AsUnsigned();
  return {is_signed ? 1.0 * static_cast<std::int32_t>(value.nominal) : value.nominal,
          static_cast<double>(range.lo), static_cast<double>(range.hi), false};
}

void Specimens::Add(const Resource& part) {
  constexpr std::size_t kMost = 1 << 14;
  normalized_ = part.Typed() && part.format.IsNormalized();
  const auto written = part.written.size() - std::ranges::count(part.written, dxbc::Written::No);
  const std::size_t bands = elements_ / std::max<std::size_t>(part.written.size(), 1);
  const std::size_t step =
      written * bands / kMost * 6 + 1;  // which no usual width or stride shares
  for (std::size_t element = 0, wait = 0; element < part.written.size(); ++element) {
    if (!part.Wrote(element) || wait-- > 0) continue;
    wait = step - 1;
    for (std::size_t c = 0; c < part.Channels(); ++c) {
      const Held held = HeldIn(part, element * part.WordsPerElement() + c);
      numbers_.push_back({std::isfinite(held.nominal) ? held.nominal : 0, held.hi - held.lo,
                          held.is_float, part.Typed() ? c : element % PartsOf(part)});
    }
  }
}

double Specimens::Range(bool of_floats) const {
  if (normalized_) return 1;
  std::vector<double> numbers;
  for (const Number& number : numbers_) {
    if (number.is_float == of_floats && number.nominal != 0) numbers.push_back(number.nominal);
  }
  const auto [lowest, highest] = Ends(numbers, 0.01);
  return std::max(std::max(highest, 0.0) - std::min(lowest, 0.0), 0x1p-100);
}

double Specimens::MeanWidth(std::size_t part) const {
  double sum = 0, count = 0;
  for (const Number& number : numbers_) {
    if (number.part == part) sum += number.width, ++count;
  }
  return sum / count;
}

std::vector<double> Specimens::Of(std::size_t part) const {
  std::vector<double> numbers;
  for (const Number& number : numbers_) {
    if (number.part == part) numbers.push_back(number.nominal);
  }
  return numbers;
}

void OutputMeter::NoteLife(const Resource& part) {
  pictures_.resize(PartsOf(part));
  for (std::size_t index = 0; Picture & picture : pictures_) {
    const std::size_t step = typed_ ? 1 : pictures_.size(), channel = typed_ ? index : 0;
    std::optional<Word> last;
    for (std::size_t element = typed_ ? 0 : index;
         element < part.written.size() && !(picture.lively && picture.seen > 1); element += step) {
      const std::size_t word = element * part.WordsPerElement() + channel;
      if (!part.Wrote(element)) continue;
      const Value& value = part.values[word];
      if (++picture.seen > 1 && value.nominal == last && !value.taint) continue;
      last = value.nominal;
      const Held held = HeldIn(part, word);
      if (picture.seen == 1) picture.first = held.nominal;
      const double rounding = normalized_     ? 1.5 / part.format.Steps()
                              : held.is_float ? std::abs(held.nominal) * reference::kHalfUlp
                                              : 0;
      picture.lively |= !(std::abs(held.nominal - picture.first) <= rounding);
    }
    ++index;
  }
}

void OutputMeter::Add(const Resource& part) {
  typed_ = part.Typed(), normalized_ = typed_ && part.format.IsNormalized();
  specimens_.Add(part);
  NoteLife(part);
  std::mutex merging;
  reference::ForEachRun(part.written.size(), [&](std::size_t first, std::size_t end) {
    std::array<ProofCount, 2> proofs;
    for (std::size_t element = first; element < end; ++element) {
      if (part.Wrote(element)) Count(part, element, proofs);
    }
    const std::lock_guard lock(merging);
    for (const bool is_float : {false, true}) proofs_[is_float].Add(proofs[is_float]);
  });
}

OutputProof OutputMeter::Result(const std::array<bool, 4>& varying) const {
  OutputProof result;
  const double range = specimens_.Range(true);
  for (const bool is_float : {false, true}) {
    result.written += proofs_[is_float].Pixels();
    result.proved += proofs_[is_float].Proved(is_float ? range : specimens_.Range(false));
  }

  // Alpha that passes through says nothing for the colours.
  const bool has_color = typed_ && (varying[0] || varying[1] || varying[2]);
  std::size_t counted = 0, lively = 0;
  double sum = 0;
  bool coarse = false;
  for (std::size_t part = 0; part < pictures_.size(); ++part) {
    if (!varying[typed_ ? part : 0] || (has_color && part == 3) || pictures_[part].seen < 2)
      continue;
    std::vector<double> numbers = specimens_.Of(part);
    if (numbers.empty()) continue;
    const auto [low, high] = Ends(numbers, 0.25);
    std::ranges::sort(numbers);
    const double span = numbers.back() - numbers.front();
    // A few steps of a truncated float show next to nothing of it. Nor does a faint ripple, unless
    // its bounds are far narrower.
    const bool faint =
        span > 0 && typed_ &&
        (truncated_ ? span < 8
                    : proofs_[0].Pixels() == 0 &&
                          span < std::min(range / 32, 64 * specimens_.MeanWidth(part)));
    sum += faint ? 0 : VarietyOf(numbers, (normalized_ ? 1 : std::max(high, -low)) / 32);
    ++counted, lively += pictures_[part].lively && !faint ? 1 : 0;
    coarse |= faint && truncated_;
  }
  result.flat = counted > 0 && lively == 0;
  if (counted > 0) result.variety = sum / static_cast<double>(counted) * (coarse ? 0.35 : 1);
  return result;
}

}  // namespace glassproof
