#include "reference/machine/fields.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

namespace reference::dxbc {
namespace {

Word LowestBit(Word bits) { return bits & (0 - bits); }
// Its highest bit, and all below that.
Word Smeared(Word bits) { return bits == 0 ? 0 : kTrue >> std::countl_zero(bits); }
// Where a run of ones or of zeros starts.
Word EdgesOf(Word bits) { return bits ^ bits << 1; }

// Calls `visit` with the mask of each.
void ForEachField(Word cuts, const auto& visit) {
  for (Word rest = cuts | 1; rest != 0;) {
    const Word first = LowestBit(rest);
    rest ^= first;
    visit(LowestBit(rest) - first);
  }
}

Word UnknownBits(const Fields& a) {
  Word unknown = 0;
  ForEachField(a.cuts, [&](Word field) { unknown |= field & Smeared((a.low ^ a.high) & field); });
  return unknown;
}

// A field that is known needs no cut: it is the top of the one below.
Fields Tidied(Fields a) {
  a.cuts &= UnknownBits(a) & ~Word{1};
  return a;
}

// Below a cut through a field's unknown bits, the rest of that field may be anything.
Fields CutAt(const Fields& a, Word cuts) {
  const Word through = cuts & UnknownBits(a);
  Word lost = 0;
  ForEachField(a.cuts, [&](Word field) { lost |= field & Smeared(through & field) >> 1; });
  return {a.low & ~lost, a.high | lost, a.cuts | cuts};
}

Fields MovedUp(const Fields& a, Word by) {
  const Fields kept = a.Only(kTrue >> by);
  return Tidied({kept.low << by, kept.high << by, (kept.cuts | 1) << by});
}

Fields MovedDown(const Fields& a, Word by) {
  const Fields kept = a.Only(kTrue << by);
  return Tidied({kept.low >> by, kept.high >> by, kept.cuts >> by});
}

Fields Flipped(const Fields& a, Word bits) {
  const Fields cut = CutAt(a, EdgesOf(bits));
  return Tidied(
      {(cut.low & ~bits) | (~cut.high & bits), (cut.high & ~bits) | (~cut.low & bits), cut.cuts});
}

// Where no bit can be set in both, `or`, `xor` and a sum are all this.
std::optional<Fields> SideBySide(const Fields& a, const Fields& b) {
  if (((a.high | UnknownBits(a)) & (b.high | UnknownBits(b))) != 0) return {};
  return Fields{a.low | b.low, a.high | b.high, a.cuts | b.cuts};
}

std::optional<Fields> TakenOut(const Fields& from, Word width, Word offset, bool is_signed) {
  if (width == 0) return Fields{};
  const Word room = kTrue >> (32 - std::min(width, 32 - offset)), sign = room ^ room >> 1;
  const Fields field = MovedDown(from, offset).Only(room);
  if (!is_signed || (field.high & sign) == 0) return field;
  return (field.low & sign) != 0 ? SideBySide(field, {~room, ~room}) : std::nullopt;
}

std::optional<Fields> Scaled(const Value& a, const Value& b) {
  if (b.IsExact() && std::has_single_bit(b.low))
    return MovedUp(Fields::Of(a), std::countr_zero(b.low));
  return a.IsExact() && !b.IsExact() ? Scaled(b, a) : std::nullopt;
}

std::optional<Fields> Bitwise(Op op, const Value& a, const Value& b) {
  if (a.IsExact() && !b.IsExact()) return Bitwise(op, b, a);
  const Fields x = Fields::Of(a), y = Fields::Of(b);
  if (op == Op::And) return b.IsExact() ? std::optional(x.Only(b.low)) : std::nullopt;
  if (op == Op::Xor && b.IsExact()) return Flipped(x, b.low);
  return SideBySide(op == Op::Or && b.IsExact() ? x.Only(~b.low) : x, y);
}

}  // namespace

Fields Fields::Of(const Value& value) {
  const Integers range = value.AsUnsigned();
  const Word cuts =
      value.kind == Value::Kind::Either ? LowestBit(value.low ^ value.high) : value.Cuts();
  return {static_cast<Word>(range.lo), static_cast<Word>(range.hi), cuts & ~Word{1}};
}

Value Fields::AsValue(Word nominal) const {
  Value value = Value::Of(nominal, Integers{low, high});
  if (!value.IsExact()) value.mass = AsFloat(cuts);
  return value;
}

bool Fields::Admits(Word bits) const {
  bool all = true;
  ForEachField(cuts, [&](Word field) {
    all &= (low & field) <= (bits & field) && (bits & field) <= (high & field);
  });
  return all;
}

std::int64_t Fields::Count() const {
  std::int64_t count = 1;
  ForEachField(cuts, [&](Word field) {
    count *= std::int64_t{((high & field) - (low & field)) >> std::countr_zero(field)} + 1;
  });
  return count;
}

Fields Fields::Only(Word bits) const {
  const Fields cut = CutAt(*this, EdgesOf(bits));
  return Tidied({cut.low & bits, cut.high & bits, cut.cuts});
}

Fields Fields::operator|(const Fields& other) const {
  const auto through = [](const Fields& a) { return UnknownBits(a) & ~a.cuts; };
  Fields hull{0, 0, (cuts | other.cuts) & ~through(*this) & ~through(other)};
  ForEachField(hull.cuts, [&](Word field) {
    hull.low |= std::min(low & field, other.low & field);
    hull.high |= std::max(high & field, other.high & field);
  });
  return Tidied(hull);
}

std::optional<Fields> Repacked(Op op, std::span<const Value* const> operands, bool second) {
  if (operands.size() < 2) return {};
  const Value &a = *operands[0], &b = *operands[1];
  const Word width = a.low & 31, shift = b.low & 31;
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::Xor:
    case Op::Iadd: return Bitwise(op, a, b);
    case Op::Imul:
    case Op::Umul: return second ? Scaled(a, b) : std::nullopt;
    case Op::Imad:
    case Op::Umad: {
      const auto product = Scaled(a, b);
      return product ? SideBySide(*product, Fields::Of(*operands[2])) : std::nullopt;
    }
    case Op::Ishl: return b.IsExact() ? std::optional(MovedUp(Fields::Of(a), shift)) : std::nullopt;
    case Op::Ushr:
    case Op::Ishr:
      return b.IsExact() ? TakenOut(Fields::Of(a), 32, shift, op == Op::Ishr) : std::nullopt;
    case Op::Ubfe:
    case Op::Ibfe:
      if (!a.IsExact() || !b.IsExact()) return {};
      return TakenOut(Fields::Of(*operands[2]), width, shift, op == Op::Ibfe);
    case Op::Bfi: {
      if (!a.IsExact() || !b.IsExact()) return {};
      const Word place = ((Word{1} << width) - 1) << shift;
      return SideBySide(MovedUp(Fields::Of(*operands[2]), shift).Only(place),
                        Fields::Of(*operands[3]).Only(~place));
    }
    default: return {};
  }
}

}  // namespace reference::dxbc
