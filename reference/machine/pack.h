// Values in planes, as vector code reads them.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "reference/machine/value.h"

namespace reference::dxbc {

inline constexpr int kPackLanes = 16;
using LaneMask = std::uint16_t;  // a bit for each lane of a pack

// Calls `visit` with the number of each lane in the masks of some packs.
void ForEachLane(std::span<const LaneMask> masks, const auto& visit) {
  for (int first = 0; const LaneMask mask : masks) {
    for (unsigned rest = mask; rest != 0; rest &= rest - 1) visit(first + std::countr_zero(rest));
    first += kPackLanes;
  }
}

// A value is plain if it is untainted floats whose bounds and nominal value are each zero or from
// 2^-50 to 2^50 in size. A product of two, and what rounding takes from it, then fit a float.
inline constexpr Word kLeastPlain = (127 - 50) << 23, kMostPlain = (127 + 50) << 23;

struct alignas(64) Pack {
  // The fields of a tag. Its lowest two bits are the kind, and its highest byte the grain.
  enum : Word { kKind = 3, kNan = 4, kTainted = 8, kNotPlain = 16, kTermsAt = 8, kGrainAt = 24 };
  static constexpr Word kOneTerm = 1 << kTermsAt;

  // Whether a lane holds one known pattern of bits, and no hazard.
  bool IsCertain(int i) const { return (tag[i] & (kKind | kTainted)) == 0; }

  Value Get(int i) const {
    const Word bits = tag[i];
    return {nominal[i],
            low[i],
            high[i],
            (bits & kTainted) != 0 ? std::bit_cast<Taint>(taint[i]) : Taint(),
            static_cast<Value::Kind>(bits & kKind),
            (bits & kNan) != 0,
            static_cast<std::uint8_t>(bits >> kTermsAt),
            static_cast<std::int8_t>(bits >> kGrainAt),
            AsFloat(mass[i])};
  }

  void Set(int i, const Value& value) {
    const Word a = value.nominal & ~kSignBit, b = value.low & ~kSignBit, c = value.high & ~kSignBit;
    const bool has_mass = value.terms > 1 || value.kind == Value::Kind::Integers;
    const Word size = has_mass ? AsWord(value.mass) : std::max(b, c);
    const auto kind = static_cast<Word>(value.kind);
    const Word least = std::min(std::min(a - 1, b - 1), c - 1);  // zero wraps around
    const bool plain = (kind & 1) == 0 && !value.nan && !value.taint && least >= kLeastPlain - 1 &&
                       std::max(std::max(b, c), size) <= kMostPlain &&
                       AsFloat(value.low) <= value.Nominal() &&
                       value.Nominal() <= AsFloat(value.high);
    nominal[i] = value.nominal, low[i] = value.low, high[i] = value.high, mass[i] = size;
    tag[i] = kind | (value.nan ? Word{kNan} : 0) | (value.taint ? Word{kTainted} : 0) |
             (plain ? 0 : Word{kNotPlain}) | Word{value.terms} << kTermsAt |
             static_cast<Word>(value.grain) << kGrainAt;
    if (value.taint) taint[i] = std::bit_cast<Word>(value.taint);
  }

  void Fill(const Value& value) {
    Set(0, value);
    for (Word* plane : {nominal, low, high, tag, mass, taint}) {
      const Word first = plane[0];
      std::fill_n(plane, kPackLanes, first);
    }
  }

  Word nominal[kPackLanes], low[kPackLanes], high[kPackLanes], tag[kPackLanes];
  Word mass[kPackLanes];   // of a single term, its magnitude
  Word taint[kPackLanes];  // only where the tag says so
};

// One component of an operand in every lane. A uniform one has one pack for all.
struct Column {
  bool IsUniform() const { return step == 0; }
  const Pack& PackAt(int pack) const { return first[pack * step]; }
  const Pack& PackOf(int lane) const { return PackAt(lane >> 4); }
  Value operator[](int lane) const { return PackOf(lane).Get(lane & 15); }
  Word Nominal(int lane) const { return PackOf(lane).nominal[lane & 15]; }
  bool IsCertain(int lane) const { return PackOf(lane).IsCertain(lane & 15); }
  bool operator==(const Column&) const = default;

  const Pack* first = nullptr;
  std::ptrdiff_t step = 0;
};

using Columns = std::array<Column, 4>;

// Owns a column: one component of a register, or of a result on its way there.
class Component {
 public:
  explicit Component(int packs) : packs_(packs) {}

  Column View() const { return {packs_.data(), uniform_ ? 0 : 1}; }

  void Fill(const Value& value) { packs_[0].Fill(value), uniform_ = true; }
  void Copy(const Column& from) {
    uniform_ = from.IsUniform();
    std::copy_n(from.first, uniform_ ? 1 : packs_.size(), packs_.data());
  }
  // For one who will set every lane that matters.
  Pack* Overwrite() { return uniform_ = false, packs_.data(); }
  // For one who will leave some lanes as they are.
  Pack* Edit() {
    if (uniform_) std::fill(packs_.begin() + 1, packs_.end(), packs_[0]);
    return Overwrite();
  }
  void Set(int lane, const Value& value) { Edit()[lane >> 4].Set(lane & 15, value); }

 private:
  std::vector<Pack> packs_;
  bool uniform_ = false;
};

}  // namespace reference::dxbc
