// Whatever a device may compute from numbers within two values must lie within their result.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "reference/machine/float_ops.h"
#include "reference/machine/integer_ops.h"
#include "reference/pipeline/blend.h"

namespace reference::dxbc {
namespace {

// A value, and one number in it.
struct Drawn {
  Value value;
  Word member;
};

class Values : public testing::Test {
 protected:
  Word Below(Word limit) { return random_() % limit; }

  float AnyNumber() {
    constexpr float kSpecial[] = {0, 1, -1, 0.5f, 2, kInfinity, -kInfinity, 3e38f, 1e-37f, 255};
    if (Below(4) == 0) return kSpecial[Below(10)];
    return std::ldexp(static_cast<float>(Below(1 << 24)) - 0x1p23f,
                      static_cast<int>(Below(40)) - 45);
  }

  Drawn FloatsAround() {
    std::array three{AnyNumber(), AnyNumber(), AnyNumber()};
    if (Below(3) == 0) return {Value::Exactly(three[0]), AsWord(three[0])};
    if (Below(2) == 0) three = {three[0], three[0] * 1.0001f, three[0] * 1.0002f};
    std::ranges::sort(three);
    return {Value::Of(three[Below(3)], Floats{three[0], three[2]}), AsWord(three[Below(3)])};
  }

  Drawn IntegersAround() {
    constexpr Word kStarts[] = {0, 3, 250, kSignBit - 4, kTrue - 4, 1 << 20};
    const Word start = Below(3) ? kStarts[Below(6)] : static_cast<Word>(random_());
    if (Below(4) == 0) return {Value::Exactly(start), start};
    if (Below(4) == 0) return {Value::Truth(true, true, true), Below(2) ? kTrue : 0};
    const Word count = 1 + Below(Below(2) ? 6 : 100000);
    return {Value::Of(start, Integers{start, std::int64_t{start} + count}),
            start + Below(count + 1)};
  }

 private:
  std::mt19937 random_{11};
};

bool Holds(const Value& value, float number) {
  if (std::abs(number) < kLeastNormal) number = 0;
  return std::isnan(number) ? value.AsFloats().nan : value.AsFloats().Holds(number);
}

TEST_F(Values, HoldEveryFloatResult) {
  for (int i = 0; i < 20000; ++i) {
    const auto [a, a_bits] = FloatsAround();
    const auto [b, b_bits] = FloatsAround();
    const float x = AsFloat(a_bits), y = AsFloat(b_bits);
    const std::vector<std::pair<Value, float>> results{
        {Add(a, b), x + y},
        {Multiply(a, b), x * y},
        {Squared(a), x * x},
        {Minimum(a, b), std::min(x, y)},
        {Maximum(a, b), std::max(x, y)},
        {Saturate(a), std::clamp(x, 0.0f, 1.0f)},
        {SquareRoot(a), std::sqrt(x)},
        {ReciprocalRoot(a), 1 / std::sqrt(x)},
        {Exp2(a), std::exp2(x)},
        {Log2(a), std::log2(x)},
        {Sine(a), std::sin(x)},
        {Cosine(a), std::cos(x)},
        {Fraction(a), x - std::floor(x)},
        {Round(a, Op::RoundNe), std::nearbyint(x)},
        {Absolute(a), std::abs(x)},
        {Divide(a, b), y == 0 ? Divide(a, b).Nominal() : x * (std::abs(y) > 1e38f ? 0 : 1 / y)}};
    for (const auto& result : results) {
      const auto& [value, number] = result;
      ASSERT_TRUE(Holds(value, number) && Holds(value, value.Nominal()))
          << "result " << &result - results.data() << " of " << x << " and " << y;
    }
    ASSERT_TRUE(Less(a, b).Admits(x < y ? kTrue : 0) && Equal(a, b).Admits(x == y ? kTrue : 0));
    ASSERT_TRUE(Join(a, b).Admits(a_bits) && Join(a, b).Admits(b_bits));
  }
}

TEST_F(Values, HoldEveryIntegerResult) {
  for (int i = 0; i < 3000; ++i) {
    const std::array drawn{IntegersAround(), IntegersAround(), IntegersAround(), IntegersAround()};
    std::array<Value, 4> members;
    std::array<const Value*, 4> ranges{}, exact{};
    for (int n = 0; n < 4; ++n)
      ranges[n] = &drawn[n].value, exact[n] = &(members[n] = Value::Exactly(drawn[n].member));
    for (int number = 0; number <= static_cast<int>(Op::Msad); ++number) {
      const auto op = static_cast<Op>(number);
      const OpInfo& info = InfoOf(op);
      for (int result = 0; info.unit == Unit::Integer && result < info.destinations; ++result) {
        const std::size_t count = info.operands - info.destinations;
        const Value all = Compute(op, std::span(ranges).first(count), result);
        ASSERT_TRUE(all.Admits(Compute(op, std::span(exact).first(count), result).low) &&
                    all.Admits(all.nominal))
            << info.name << " in round " << i;
      }
    }
    ASSERT_TRUE(Join(drawn[0].value, drawn[1].value).Admits(drawn[1].member));
  }
}

TEST_F(Values, HoldEveryWordThatIsPackedAndUnpacked) {
  constexpr Op kOps[] = {Op::And,  Op::Or,   Op::Xor,  Op::Iadd, Op::Ishl, Op::Ishl, Op::Ushr,
                         Op::Ishr, Op::Ubfe, Op::Ibfe, Op::Bfi,  Op::Bfi,  Op::Imad};
  int with_cuts = 0;
  for (int round = 0; round < 600; ++round) {
    const auto exact = [](Word bits) { return Drawn{Value::Exactly(bits), bits}; };
    const auto small = [&] {
      const Word start = Below(2) ? Below(250) : Below(1 << 15), count = Below(Below(2) ? 3 : 40);
      return Drawn{Value::Of(start, Integers{start, start + count}), start + Below(count + 1)};
    };
    std::vector known{small(), small(), small(), IntegersAround()};
    const auto any = [&] { return known[known.size() - 1 - Below(4)]; };
    const auto place = [&] { return exact(Below(2) ? 8 * Below(4) : Below(32)); };
    for (int step = 0; step < 12; ++step) {
      const Op op = kOps[Below(13)];
      std::vector drawn{any(), Below(2) ? any() : exact(kTrue >> Below(32) << Below(32))};
      if (op == Op::Ishl || op == Op::Ushr || op == Op::Ishr) drawn[1] = place();
      if (op == Op::Imad) drawn = {any(), exact(Word{1} << place().member), small()};
      if (op == Op::Ubfe || op == Op::Ibfe) drawn = {place(), place(), any()};
      if (op == Op::Bfi) drawn = {place(), place(), small(), any()};
      std::array<Value, 4> members;
      std::vector<const Value*> ranges, exacts;
      for (std::size_t n = 0; n < drawn.size(); ++n)
        ranges.push_back(&drawn[n].value),
            exacts.push_back(&(members[n] = Value::Exactly(drawn[n].member)));
      const Drawn made{Compute(op, ranges), Compute(op, exacts).low}, other = any();
      const Value joined = Join(made.value, other.value);
      const Value half = FromHalf(made.value), one_half = FromHalf(Value::Exactly(made.member));
      ASSERT_TRUE(made.value.Admits(made.member) && made.value.Admits(made.value.nominal) &&
                  joined.Admits(made.member) && joined.Admits(other.member) &&
                  Holds(half, one_half.Nominal()))
          << InfoOf(op).name << " in round " << round;
      with_cuts += made.value.Cuts() != 0 ? 1 : 0;
      known.push_back(made);
    }
  }
  EXPECT_GT(with_cuts, 1000);
}

TEST_F(Values, ComeOutOfAPackedWordAsTheyWentIn) {
  const auto bits = [](Word word) { return Value::Exactly(word); };
  const Value red = ToHalf(Value::Of(0.3f, Floats{0.29f, 0.31f}));
  const Value green = ToHalf(Value::Of(0.0f, Floats{-1e-3f, 2e-3f}));
  const Value halves = Compute(Op::Or, red, Compute(Op::Ishl, green, bits(16)));
  EXPECT_TRUE(FromHalf(halves).SameAs(FromHalf(red)));
  const Floats unpacked = FromHalf(Compute(Op::Ushr, halves, bits(16))).AsFloats();
  EXPECT_TRUE(unpacked.Holds(-1e-3f) && unpacked.Holds(2e-3f) && !unpacked.nan);
  EXPECT_LT(unpacked.Magnitude(), 2.01e-3f);

  const Value width = bits(10);
  const auto field = [](Word i) {
    return Value::Of(255 * i + 255, Integers{255 * i + 250, 255 * i + 270});
  };
  Value word;
  for (Word i = 0; i < 3; ++i) {
    const Value offset = bits(10 * i), number = field(i);
    word = Compute(Op::Bfi, std::array<const Value*, 4>{&width, &offset, &number, &word});
  }
  for (Word i = 0; i < 3; ++i) {
    const Value offset = bits(10 * i);
    EXPECT_TRUE(
        Compute(Op::Ubfe, std::array<const Value*, 3>{&width, &offset, &word}).SameAs(field(i)));
  }
}

TEST_F(Values, HoldASumInAnyOrder) {
  for (int i = 0; i < 2000; ++i) {
    std::vector<float> terms;
    for (Word count = 3 + Below(3); terms.size() < count;)
      terms.push_back(std::ldexp(static_cast<float>(Below(1 << 24)) - 0x1p23f,
                                 static_cast<int>(Below(30)) - 40));
    Value sum = Value::Exactly(terms[0]);
    for (std::size_t n = 1; n < terms.size(); ++n) sum = Add(sum, Value::Exactly(terms[n]));
    std::ranges::sort(terms);
    do {
      float total = 0;
      for (const float term : terms) total += term;
      ASSERT_TRUE(Holds(sum, total)) << "round " << i;
    } while (std::ranges::next_permutation(terms).found);
  }
}

TEST_F(Values, HoldASumWhoseTermsAreMultipliedOneByOne) {
  for (int i = 0; i < 20000; ++i) {
    const float x = Below(3) ? static_cast<float>(Below(2000)) / 8 : 1, k = AnyNumber();
    const float c = Below(2) ? x : std::nextafter(x, Below(2) ? 0.0f : 1e9f);
    if (!(std::abs(k) < 1e30f && std::abs(k) > 1e-20f) || x == 0) continue;
    const Value product = Multiply(Add(Value::Exactly(x), Value::Exactly(-c)), Value::Exactly(k));
    const volatile float xk = x * k, ck = c * k;
    for (const float result : {(x - c) * k, std::fma(x, k, -ck), std::fma(-c, k, xk), xk - ck})
      ASSERT_TRUE(Holds(product, result)) << x << ", " << c << " and " << k;
  }
}

TEST_F(Values, HoldTheReciprocalRootOfARangeFromMinusZero) {
  const Value root = ReciprocalRoot(Value::Of(1e-7f, Floats{-0.0f, 1e-6f}));
  for (const float result : {-kInfinity, 1001.0f, 3162.0f, 1e15f}) EXPECT_TRUE(Holds(root, result));
  const Value zeros{0, kSignBit, 0, {}, Value::Kind::Floats};
  EXPECT_TRUE(Holds(ReciprocalRoot(zeros), kInfinity) && Holds(ReciprocalRoot(zeros), -kInfinity));
}

TEST_F(Values, StayExactWhereEveryDeviceIs) {
  const auto exactly = [](float number) { return Value::Exactly(number); };
  EXPECT_TRUE(Add(Add(exactly(100.5f), exactly(3)), exactly(-0.25f)).SameAs(exactly(103.25f)));
  EXPECT_TRUE(Add(exactly(0.1f), exactly(-0.1f)).SameAs(exactly(0)));
  EXPECT_TRUE(Divide(exactly(3), exactly(4)).SameAs(exactly(0.75f)));
  EXPECT_FALSE(Divide(exactly(6), exactly(3)).IsExact());
  EXPECT_FALSE(Add(Add(exactly(1e8f), exactly(-1e8f)), exactly(1)).IsExact());
  // Or pow(1 - saturate(x), n) would be a hazard.
  EXPECT_EQ(Add(exactly(1), Negate(Value::Of(0.5f, Floats{0, 1}))).AsFloats().lo, 0);
  const Value rest = Add(exactly(1), Negate(Value::Of(0.5f, Floats{0, 1})));
  EXPECT_EQ(Multiply(rest, exactly(0.3f)).AsFloats().lo, 0);
  EXPECT_EQ(Squared(Value::Of(0.0f, Floats{-1, 1})).AsFloats().lo, 0);
}

TEST(Blending, WhatOverflowsMayStopAtTheLargestFloat) {
  const Value huge = Value::Exactly(-3e38f);
  const Blend sum{.color = {BlendFactor::One, BlendFactor::One}};
  const Value blended = Blended(sum, {.encoding = Encoding::Float}, {{huge}, {}, {huge}, {}}, 0);
  EXPECT_TRUE(blended.Admits(AsWord(-HUGE_VALF)));
  EXPECT_TRUE(blended.Admits(AsWord(std::numeric_limits<float>::lowest())));
  EXPECT_FALSE(blended.Admits(AsWord(-3e38f)));
}

}  // namespace
}  // namespace reference::dxbc
