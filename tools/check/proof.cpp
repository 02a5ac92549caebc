#include "check/proof.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "judge/bytecode.h"

namespace glassproof {
namespace {

using dxbc::Resource, dxbc::Value;

// Visits the words of up to about this many written elements, evenly spread.
void ForSomeWords(const Resource& output, const auto& visit) {
  constexpr std::size_t kMost = 1 << 14;
  const auto written = static_cast<std::size_t>(std::ranges::count(output.written, 1));
  const std::size_t step = written / kMost * 6 + 1;  // which no usual width or stride shares
  for (std::size_t element = 0, seen = 0; element < output.written.size(); ++element) {
    if (!output.written[element] || seen++ % step != 0) continue;
    for (std::size_t c = 0; c < output.Channels(); ++c)
      visit(element * output.WordsPerElement() + c);
  }
}

// The lowest and highest of some numbers, without that share at each end.
std::pair<double, double> Ends(std::vector<double>& numbers, double share) {
  if (numbers.empty()) return {};
  std::ranges::sort(numbers);
  const auto left_out = static_cast<std::size_t>(share * static_cast<double>(numbers.size()));
  return {numbers[left_out], numbers[numbers.size() - 1 - left_out]};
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
  const Value& value = output.values[word];
  if (output.Typed() && !output.format.IsInteger()) {
    if (value.taint.Level() >= dxbc::Effect::Nan) return {NAN, -HUGE_VAL, HUGE_VAL};
    if (const float number = value.Nominal();
        value.IsExact() && std::isinf(number) && !output.format.IsNormalized())
      return {number, number, number};
    const Interval stored = Stored(AllowedFor(value, output.format), output.format.encoding);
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

OutputRange::OutputRange(const Resource& output) {
  if (output.Typed() && output.format.IsNormalized()) {
    floats = 1;
    return;
  }
  std::array<std::vector<double>, 2> numbers;
  ForSomeWords(output, [&](std::size_t word) {
    const Held held = HeldIn(output, word);
    if (std::isfinite(held.nominal) && held.nominal != 0)
      numbers[held.is_float].push_back(held.nominal);
  });
  for (const bool is_float : {false, true}) {
    const auto [lowest, highest] = Ends(numbers[is_float], 0.01);
    (is_float ? floats : integers) = std::max(highest, 0.0) - std::min(lowest, 0.0);
  }
}

double OutputRange::Of(const Held& held) const {
  const double own = std::isfinite(held.nominal) ? std::abs(held.nominal) : 0;
  return std::max({held.is_float ? floats : integers, own, 0x1p-100});
}

OutputProof::OutputProof(const Resource& output, const std::array<bool, 4>& varying) {
  const OutputRange range(output);
  // Each channel, or each word of a structure, is a picture of its own.
  const std::size_t parts = output.Typed() ? output.Channels() : std::max(output.stride, 1u);
  std::vector<Held> first(parts);
  std::vector<std::size_t> seen(parts), unlike(parts);
  const bool normalized = output.Typed() && output.format.IsNormalized();
  for (std::size_t element = 0; element < output.written.size(); ++element) {
    if (!output.written[element]) continue;
    bool narrow = true;
    for (std::size_t c = 0; c < output.Channels(); ++c) {
      const Held held = HeldIn(output, element * output.WordsPerElement() + c);
      narrow &= held.lo == held.hi ||
                255 * (held.hi - held.lo) <= 2.000001 * kProvedLevels * range.Of(held);
      const std::size_t part = output.Typed() ? c : element % parts;
      if (seen[part]++ == 0) first[part] = held;
      const double step = normalized      ? 1.5 / output.format.Steps()
                          : held.is_float ? std::abs(held.nominal) * reference::kHalfUlp
                                          : 0;
      unlike[part] += !(std::abs(held.nominal - first[part].nominal) <= step);
    }
    ++written, proved += narrow;
  }

  // Alpha that passes through says nothing for the colours.
  const bool has_color = output.Typed() && (varying[0] || varying[1] || varying[2]);
  std::vector<std::vector<double>> numbers(parts);
  ForSomeWords(output, [&](std::size_t word) {
    const double nominal = HeldIn(output, word).nominal;
    numbers[word % (output.Typed() ? 4 : parts)].push_back(std::isfinite(nominal) ? nominal : 0);
  });
  std::size_t counted = 0, lively = 0;
  double sum = 0;
  for (std::size_t part = 0; part < parts; ++part) {
    if (!varying[output.Typed() ? part : 0] || (has_color && part == 3) || seen[part] < 2 ||
        numbers[part].empty())
      continue;
    const auto [low, high] = Ends(numbers[part], 0.25);
    sum += VarietyOf(numbers[part], (normalized ? 1 : std::max(high, -low)) / 32);
    ++counted, lively += unlike[part] > 0;
  }
  flat = counted > 0 && lively == 0;
  if (counted > 0) variety = sum / static_cast<double>(counted);
}

}  // namespace glassproof
