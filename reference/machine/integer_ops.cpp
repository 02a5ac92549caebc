#include "reference/machine/integer_ops.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <span>

#include "reference/machine/fields.h"
#include "reference/machine/float_ops.h"

namespace reference::dxbc {
namespace {

using Words = std::array<Word, 4>;
using Operands = std::span<const Value* const>;

std::int32_t Signed(Word bits) { return static_cast<std::int32_t>(bits); }
Word MaskOf(bool truth) { return truth ? kTrue : 0; }
Word FirstBitFromTop(Word bits) { return bits == 0 ? kTrue : std::countl_zero(bits); }

Word Reversed(Word bits) {
  Word result = 0;
  for (int i = 0; i < 32; ++i) result |= (bits >> i & 1) << (31 - i);
  return result;
}

template <class Integer>
Word Extracted(Word width, Word offset, Integer from) {
  if (width == 0) return 0;
  if (width + offset >= 32) return from >> offset;
  return static_cast<Integer>(static_cast<Word>(from) << (32 - width - offset)) >> (32 - width);
}

Word MaskedDifferences(Word reference, Word source, Word sum) {
  for (int shift = 0; shift < 32; shift += 8) {
    const int wanted = Signed(reference >> shift & 0xff), found = Signed(source >> shift & 0xff);
    if (wanted != 0) sum += std::abs(wanted - found);
  }
  return sum;
}

Word Evaluate(Op op, const Words& operands, bool second) {
  const auto [a, b, c, d] = operands;
  switch (op) {
    case Op::And: return a & b;
    case Op::Or: return a | b;
    case Op::Xor: return a ^ b;
    case Op::Not: return ~a;
    case Op::Iadd: return a + b;
    case Op::Ineg: return 0 - a;
    case Op::Imad:
    case Op::Umad: return a * b + c;
    case Op::Imul:
      return second ? a * b : static_cast<Word>(std::int64_t{Signed(a)} * Signed(b) >> 32);
    case Op::Umul: return second ? a * b : static_cast<Word>(std::uint64_t{a} * b >> 32);
    case Op::Udiv: return b == 0 ? kTrue : second ? a % b : a / b;
    case Op::Uaddc: return second ? Word{a + b < a} : a + b;
    case Op::Usubb: return second ? Word{a < b} : a - b;
    case Op::Imax: return std::max(Signed(a), Signed(b));
    case Op::Imin: return std::min(Signed(a), Signed(b));
    case Op::Umax: return std::max(a, b);
    case Op::Umin: return std::min(a, b);
    case Op::Ieq: return MaskOf(a == b);
    case Op::Ine: return MaskOf(a != b);
    case Op::Ige: return MaskOf(Signed(a) >= Signed(b));
    case Op::Ilt: return MaskOf(Signed(a) < Signed(b));
    case Op::Uge: return MaskOf(a >= b);
    case Op::Ult: return MaskOf(a < b);
    case Op::Ishl: return a << (b & 31);
    case Op::Ishr: return Signed(a) >> (b & 31);
    case Op::Ushr: return a >> (b & 31);
    case Op::Countbits: return std::popcount(a);
    case Op::FirstbitHi: return FirstBitFromTop(a);
    case Op::FirstbitShi: return FirstBitFromTop(Signed(a) < 0 ? ~a : a);
    case Op::FirstbitLo: return a == 0 ? kTrue : std::countr_zero(a);
    case Op::Bfrev: return Reversed(a);
    case Op::Ubfe: return Extracted(a & 31, b & 31, c);
    case Op::Ibfe: return Extracted(a & 31, b & 31, Signed(c));
    case Op::Bfi: {
      const Word mask = ((Word{1} << (a & 31)) - 1) << (b & 31);
      return (c << (b & 31) & mask) | (d & ~mask);
    }
    case Op::Msad: return MaskedDifferences(a, b, c);
    default: return a;
  }
}

std::int64_t CountOf(const Value& value) {
  if (value.kind == Value::Kind::Integers) return std::int64_t{value.high - value.low} + 1;
  return value.kind == Value::Kind::Either ? 2 : value.AsUnsigned().Count();
}

// Tries every combination of the operands, if there are few.
std::optional<Value> Enumerate(Op op, Operands operands, bool second, Word nominal) {
  constexpr std::int64_t kMost = 16;
  std::int64_t combinations = 1;
  for (const Value* operand : operands) combinations *= std::min(CountOf(*operand), kMost + 1);
  if (combinations > kMost) return {};

  Value result = Value::Exactly(nominal);
  for (std::int64_t i = 0; i < combinations; ++i) {
    Words words{};
    for (std::int64_t rest = i, n = 0; const Value* operand : operands) {
      const auto pick = static_cast<Word>(rest % CountOf(*operand));
      rest /= CountOf(*operand);
      words[n++] = operand->kind == Value::Kind::Either ? (pick ? operand->high : operand->low)
                   : operand->kind == Value::Kind::Floats
                       ? std::min(operand->low, operand->high) + pick
                       : operand->low + pick;
    }
    result = Join(result, Value::Exactly(Evaluate(op, words, second)));
  }
  return result;
}

// Wrapping arithmetic is the same for both views, so it takes the narrower.
Integers Narrower(const Value& value) {
  const Integers as_signed = value.AsSigned(), as_unsigned = value.AsUnsigned();
  return as_signed.Count() <= as_unsigned.Count() ? as_signed : as_unsigned;
}

constexpr Integers kAnyInteger{0, kTrue};

Integers Times(const Integers& a, const Integers& b) {
  const auto size = [](const Integers& x) { return static_cast<double>(std::max(-x.lo, x.hi)); };
  if (size(a) * size(b) > 0x1p61) return kAnyInteger;
  const auto [lo, hi] = std::minmax({a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi});
  return {lo, hi};
}

Integers Plus(const Integers& a, const Integers& b) { return {a.lo + b.lo, a.hi + b.hi}; }

// As -1 for true and 0 for false.
Integers Verdict(bool may_hold, bool may_fail) { return {may_hold ? -1 : 0, may_fail ? 0 : -1}; }

Integers Bound(Op op, Operands operands, bool second) {
  const Value &first = *operands[0], &other = *operands[operands.size() > 1 ? 1 : 0];
  const bool is_signed =
      op == Op::Imax || op == Op::Imin || op == Op::Ige || op == Op::Ilt || op == Op::Ishr;
  const Integers a = is_signed ? first.AsSigned() : first.AsUnsigned();
  const Integers b = is_signed ? other.AsSigned() : other.AsUnsigned();
  const Integers x = Narrower(first), y = Narrower(other);
  const bool may_equal = a.lo <= b.hi && b.lo <= a.hi;
  const auto all_bits = static_cast<std::int64_t>(
      std::bit_ceil(static_cast<std::uint64_t>(std::max({a.hi, b.hi, std::int64_t{0}})) + 1) - 1);
  const Word shift = other.low & 31;
  switch (op) {
    case Op::Iadd: return Plus(x, y);
    case Op::Ineg: return {-x.hi, -x.lo};
    case Op::Not: return {-x.hi - 1, -x.lo - 1};
    case Op::Imad:
    case Op::Umad: return Plus(Times(x, y), Narrower(*operands[2]));
    case Op::Imul:
    case Op::Umul: return second ? Times(x, y) : kAnyInteger;
    case Op::Udiv:
      if (b.lo == 0) return kAnyInteger;
      return second ? Integers{0, std::min(a.hi, b.hi - 1)} : Integers{a.lo / b.hi, a.hi / b.lo};
    case Op::Imax:
    case Op::Umax: return {std::max(a.lo, b.lo), std::max(a.hi, b.hi)};
    case Op::Imin:
    case Op::Umin: return {std::min(a.lo, b.lo), std::min(a.hi, b.hi)};
    case Op::Ieq: return Verdict(may_equal, true);
    case Op::Ine: return Verdict(true, may_equal);
    case Op::Ige:
    case Op::Uge: return Verdict(a.hi >= b.lo, a.lo < b.hi);
    case Op::Ilt:
    case Op::Ult: return Verdict(a.lo < b.hi, a.hi >= b.lo);
    case Op::Ishl:
      return other.IsExact() ? Times(x, {std::int64_t{1} << shift, std::int64_t{1} << shift})
                             : kAnyInteger;
    case Op::Ishr:
    case Op::Ushr: return other.IsExact() ? Integers{a.lo >> shift, a.hi >> shift} : kAnyInteger;
    case Op::And: return {0, std::min(a.hi, b.hi)};
    case Op::Or: return {std::max(a.lo, b.lo), std::min(all_bits, a.hi + b.hi)};
    case Op::Xor: return {0, all_bits};
    case Op::Ubfe:
      return first.IsExact() ? Integers{0, (std::int64_t{1} << (first.low & 31)) - 1} : kAnyInteger;
    case Op::Ibfe: {
      const std::int64_t half = std::int64_t{1} << (first.low & 31) >> 1;
      return first.IsExact() ? Integers{-half, std::max<std::int64_t>(half - 1, 0)} : kAnyInteger;
    }
    case Op::Countbits: return {0, 32};
    default: return kAnyInteger;
  }
}

// Compilers choose between floats, and change their signs, with bit operations.
std::optional<Value> OnFloats(Op op, const Value& mask, const Value& other) {
  const auto whole = [](Word bits) { return bits == 0 || bits == kTrue; };
  if (op != Op::Xor && mask.kind <= Value::Kind::Either && whole(mask.low) && whole(mask.high)) {
    Value chosen = op == Op::And ? Select(mask, other, Value::Exactly(Word{0}))
                                 : Select(mask, Value::Exactly(kTrue), other);
    if (mask.taint.Level() == Effect::Absorbed) chosen.taint = std::max(chosen.taint, mask.taint);
    return chosen;
  }
  if (!mask.IsExact() || other.kind != Value::Kind::Floats) return {};
  if (op == Op::And && mask.low == ~kSignBit) return Absolute(other);
  if (op == Op::Xor && mask.low == kSignBit) return Negate(other);
  if (op == Op::Or && mask.low == kSignBit) return Negate(Absolute(other));
  if (op != Op::And && mask.low == 0) return other;
  return {};
}

}  // namespace

Value Compute(Op op, Operands operands, int result) {
  Words nominals{};
  Taint taint;
  bool exact = true;
  for (std::size_t i = 0; i < operands.size(); ++i) {
    nominals[i] = operands[i]->nominal;
    taint = std::max(taint, operands[i]->taint);
    exact &= operands[i]->IsExact();
  }
  const Word nominal = Evaluate(op, nominals, result == 1);
  if (exact && !taint) return Value::Exactly(nominal);

  if (op == Op::And || op == Op::Or || op == Op::Xor) {
    if (const auto value = OnFloats(op, *operands[0], *operands[1])) return *value;
    if (const auto value = OnFloats(op, *operands[1], *operands[0])) return *value;
  }
  std::optional<Value> value = Enumerate(op, operands, result == 1, nominal);
  if (!value) value = Value::Of(nominal, Bound(op, operands, result == 1));
  if (value->kind > Value::Kind::Either) {
    const std::optional<Fields> fields = Repacked(op, operands, result == 1);
    if (fields && fields->Count() < CountOf(*value)) value = fields->AsValue(nominal);
  }
  if (value->kind == Value::Kind::Integers && value->low == kTrue && value->high == 0)
    value = Value::Truth(nominal != 0, true, true);
  value->taint = value->IsExact() && !taint.OfArithmetic() ? Taint() : taint.Absorbed();
  return *value;
}

}  // namespace reference::dxbc
