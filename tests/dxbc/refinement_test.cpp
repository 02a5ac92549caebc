// Refined bounds must still hold all that a device may draw, and be narrow where devices agree.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <iostream>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "reference/machine/memory.h"
#include "reference/pipeline/execute.h"
#include "reference/refinement/bounds.h"
#include "tests/dxbc/random_program.h"

namespace reference::dxbc::random_code {
namespace {

Resource FloatTexture(int width, int height) {
  return {.format = FormatNamed("rgba32f"), .size = {width, height, 1}};
}

// `texel(x, y)` gives the bounds of each.
Resource TextureOf(const auto& texel) {
  Resource texture = FloatTexture(kTableSize, kThreads + 1);
  texture.Bounds().ForEach([&](int x, int y) {
    const Floats range = texel(x, y);
    texture.values.insert(texture.values.end(), 4,
                          Value::Of(range.lo + (range.hi - range.lo) / 2, range));
  });
  return texture;
}

Resource RandomTexture(unsigned seed) {
  std::mt19937 random(seed);
  const auto share = [&] { return static_cast<float>(random() % 1000) / 997; };
  return TextureOf([&](int, int) {
    constexpr float kPlaces[] = {0, 0, 1, 0.5f, 0.3f, -1};
    const float middle = random() % 2 ? kPlaces[random() % 6] : 3 * share() - 1;
    constexpr float kWidths[] = {0, 0, 2e-7f, 1e-5f, 2e-3f, 0.05f, 0.3f, 2};
    const float width = kWidths[random() % 8];
    return Floats{middle - (random() % 3 ? width * share() : 0), middle + width * share()};
  });
}

struct Drawing {
  const Value& At(int thread, int c) const {
    return (outcome.uavs.empty() ? outcome.targets : outcome.uavs).at(0).values[4 * thread + c];
  }

  Outcome outcome;
};

Drawing Drawn(const Program& program, const Resource& texture, bool refines = true) {
  const Resource target = FloatTexture(kThreads, 1);
  Invocation invocation{.resources = {{0, &texture}}, .refines = refines};
  if (program.stage == Stage::Pixel) invocation.viewport = target.Bounds();
  (program.stage == Stage::Pixel ? invocation.targets : invocation.uavs)[0] = &target;
  return {Execute(program, invocation)};
}

bool Allows(const Value& value, float number) {
  if (value.taint.Level() >= Effect::Nan) return true;
  return std::isnan(number) ? value.AsFloats().nan : value.AsFloats().Holds(number);
}

std::string Listing(const Program& program) {
  std::string text;
  for (Instruction instruction : program.code) {
    for (Operand& operand : instruction.operands) operand.number = operand.first_register;
    text += Print(instruction) + '\n';
  }
  return text;
}

// From GLASSPROOF_SEEDS=FIRST:COUNT, if that is set.
std::pair<unsigned, unsigned> Seeds(unsigned usual_count) {
  const char* text = std::getenv("GLASSPROOF_SEEDS");
  if (!text) return {1, usual_count};
  char* colon = nullptr;
  const auto first = static_cast<unsigned>(std::strtoul(text, &colon, 10));
  return {first, *colon ? static_cast<unsigned>(std::strtoul(colon + 1, nullptr, 10)) : 1};
}

TEST(Refinement, HoldsWhatRandomDevicesDrawWithRandomPrograms) {
  const auto [first, count] = Seeds(120);
  int narrowed = 0, failures = 0;
  // The first few have a zero of the other sign, or a sum that cancels at one end of its range.
  std::vector<unsigned> seeds{1774, 3650, 12492};
  for (unsigned i = 0; i < count; ++i) seeds.push_back(first + i);
  for (const unsigned seed : seeds) {
    if (failures == 3) break;
    const Program program = Generator(seed, seed % 3 ? Stage::Pixel : Stage::Compute).Make();
    const Resource texture = RandomTexture(seed);
    const Drawing plain = Drawn(program, texture, false), refined = Drawn(program, texture);
    const auto width = [](const Value& value) {
      const Floats range = value.AsFloats();
      return range.Finite() ? double{range.hi} - range.lo : HUGE_VAL;
    };
    for (int i = 0; i < 4 * kThreads; ++i) {
      const Value &before = plain.At(i / 4, i % 4), &after = refined.At(i / 4, i % 4);
      narrowed += width(after) < 0.9 * width(before) ? 1 : 0;
    }
    Device device(program, texture, seed);
    for (int run = 0, failed = 0; run < 24 && failed == 0; ++run) {
      const Device::Colors colors = device.Run();
      for (int i = 0; i < 4 * kThreads && failed == 0; ++i) {
        const float drawn = AsFloat(colors[i / 4][i % 4]);
        const Value& value = refined.At(i / 4, i % 4);
        const bool warns = value.taint || !plain.At(i / 4, i % 4).taint || !std::isnan(drawn);
        if (Allows(value, drawn) && warns) continue;
        if (const Value& first_run = plain.At(i / 4, i % 4); !Allows(first_run, drawn)) {
          // Its bounds go by the nominal zero's sign. At the smaller end of a wide product, they
          // may also lack the last rounding of terms that cancel.
          const Floats range = first_run.AsFloats();
          const double beyond = std::max(range.lo - drawn, drawn - range.hi);
          if (device.DividedByZero() || beyond < kUlp * range.Magnitude()) continue;
        }
        ++failures, failed = 1;
        ADD_FAILURE() << "seed " << seed << ", thread " << i / 4 << ", channel " << i % 4 << ": "
                      << drawn << " is not from " << value.AsFloats().lo << " to "
                      << value.AsFloats().hi << '\n'
                      << Listing(program);
      }
    }
  }
  std::cout << narrowed << " of " << 4 * kThreads * seeds.size() << " results were narrowed\n";
  EXPECT_GE(narrowed, static_cast<int>(count / 20 * 40));
}

class Idioms : public testing::Test {
 protected:
  static Operand Literal(float number) { return Writer::Literal(number); }

  // The first run's bounds, and the refined ones. The second input is always from 0 to 0.002.
  std::array<Value, 2> BoundsOf(const Operand& result, const Floats& first_input) {
    program_ = code.Finish({result, Literal(0), Literal(0), Literal(0)});
    const Resource texture = TextureOf([&](int column, int row) {
      const float entry = 0.1f * static_cast<float>(column * column);
      return row == kThreads ? Floats{entry, entry} : column == 0 ? first_input : Floats{0, 0.002f};
    });
    refined_ = Drawn(program_, texture);
    return {Drawn(program_, texture, false).At(0, 0), refined_.At(0, 0)};
  }

  void ExpectNarrowed(const Operand& result, const Floats& first_input, float truth) {
    const auto [plain, refined] = BoundsOf(result, first_input);
    EXPECT_GT(SpreadOf(plain), kWide);
    EXPECT_LT(SpreadOf(refined), kWide);
    EXPECT_TRUE(refined.AsFloats().Holds(truth));
    EXPECT_TRUE(refined_.outcome.hazards.empty());
  }

  Op MostBlamed() const {
    const auto& steps = refined_.outcome.activity.steps;
    return program_
        .code[std::ranges::max_element(steps, {}, &Activity::Step::widened) - steps.begin()]
        .op;
  }

  Writer code{Stage::Pixel};
  const Operand x = code.Input(0), y = code.Input(1);

 private:
  Program program_;
  Drawing refined_;
};

TEST_F(Idioms, AFeedbackThatSettlesStaysNarrow) {
  Operand t = Literal(0);
  for (int i = 0; i < 60; ++i)
    t = code(Op::Add, {t, code(Op::Mad, {Writer::Minus(t), x, Literal(1)})});
  ExpectNarrowed(t, {0.5f, 0.50001f}, 2);
}

TEST_F(Idioms, AFiniteDifferenceCancels) {
  const Operand ahead = code(Op::Sqrt, {code(Op::Add, {x, Literal(0.001f)})});
  const Operand rise = code(Op::Add, {ahead, Writer::Minus(code(Op::Sqrt, {x}))});
  ExpectNarrowed(code(Op::Mul, {rise, Literal(1000)}), {1, 1.001f}, 0.4998f);
}

TEST_F(Idioms, ABranchGuardsADivision) {
  const Operand result = code(Op::Mov, {Literal(1)});
  code.Do(Op::If, {code(Op::Ge, {x, Literal(1e-5f)})});
  code.Set(result, Op::Div, {x, code(Op::Mad, {x, x, x})});
  code.Do(Op::EndIf);
  ExpectNarrowed(result, {0, 0.002f}, 0.999f);
}

TEST_F(Idioms, AChoiceGuardsARootThatCameBeforeIt) {
  const Operand root = code(Op::Sqrt, {x});
  ExpectNarrowed(code(Op::Movc, {code(Op::Lt, {x, Literal(0)}), Literal(0), root}), {-1, 1e-3f},
                 0.03f);
}

TEST_F(Idioms, AGuardThatLetsZeroThroughLeavesTheHazard) {
  const Operand quotient = code(Op::Div, {x, x});
  const Operand result = code(Op::Movc, {code(Op::Lt, {x, Literal(0)}), Literal(1), quotient});
  const Value refined = BoundsOf(result, {-1, 2})[1];
  EXPECT_TRUE(refined.nan);
  EXPECT_EQ(refined.taint.Level(), Effect::Possible);
}

TEST_F(Idioms, AnInfinityThatMayBeChosenStaysAHazard) {
  const Operand infinity = code(Op::Rcp, {Literal(0)});
  const Operand result = code(Op::Movc, {code(Op::Lt, {x, Literal(0)}), infinity, Literal(1)});
  EXPECT_EQ(BoundsOf(result, {-1, 2})[1].taint.Kind(), HazardKind::Infinity);
}

TEST_F(Idioms, NormalisedWeightsAddUpToOne) {
  const Operand sum = code(Op::Add, {x, y});
  const Operand first = code(Op::Mul, {code(Op::Div, {x, sum}), Literal(0.7f)});
  const Operand mean = code(Op::Mad, {code(Op::Div, {y, sum}), Literal(0.71f), first});
  ExpectNarrowed(code(Op::Movc, {code(Op::Lt, {sum, Literal(1e-5f)}), Literal(0.7f), mean}),
                 {0, 0.002f}, 0.705f);
}

TEST_F(Idioms, AMaximumEqualsItsGreaterOperand) {
  const Operand is_first = code(Op::Eq, {code(Op::Max, {x, y}), x});
  ExpectNarrowed(code(Op::And, {is_first, Literal(1)}), {0.5f, 0.6f}, 1);
}

TEST_F(Idioms, AnInterpolationIsSmoothAcrossItsKnots) {
  const Operand index = code(Op::Ftou, {x}), left = code.Table(index);
  const Operand right = code.Table(code(Op::Iadd, {index, Writer::Bits(1)}));
  const Operand rise = code(Op::Add, {right, Writer::Minus(left)});
  ExpectNarrowed(code(Op::Mad, {code(Op::Frc, {x}), rise, left}), {2.9999f, 3.0001f}, 0.9f);
}

TEST_F(Idioms, ASineHashStaysWideAndIsBlamed) {
  const Operand hash = code(Op::Frc, {code(Op::Mul, {code(Op::Sincos, {x}), Literal(43758.5f)})});
  const Floats range = BoundsOf(hash, {1, 1})[1].AsFloats();
  EXPECT_TRUE(range.lo == 0 && range.hi == 1);
  EXPECT_EQ(MostBlamed(), Op::Frc);
}

TEST_F(Idioms, TheBlameGoesToWhatStaysWide) {
  const Operand none = code(Op::Mul, {code(Op::Add, {x, Writer::Minus(x)}), Literal(1000)});
  const Operand step = code(Op::RoundNi, {code(Op::Add, {none, Literal(1)})});
  EXPECT_GT(SpreadOf(BoundsOf(step, {1, 1.001f})[1]), kWide);
  EXPECT_EQ(MostBlamed(), Op::RoundNi);
}

// Each store is of a number, by a group of its own, and is sure or not.
Value AfterStores(const std::vector<std::pair<Word, bool>>& stores) {
  const Resource flag{.dimension = Dimension::Raw, .size = {1, 1, 1}};
  Memory memory(flag, false, false, {});
  for (Word group = 0; const auto& [number, sure] : stores) {
    const Value value = Value::Exactly(number);
    memory.Store(0, &value, {++group}, sure, true);
  }
  return std::move(memory).Finish(0, false).values[0];
}

TEST(Stores, OfOneValueDoNotRace) {
  const Value unsure = AfterStores({{1, false}, {1, false}, {1, false}});
  EXPECT_TRUE(!unsure.taint && unsure.Admits(0) && unsure.Admits(1));
  const Value sure = AfterStores({{1, false}, {1, true}, {1, false}, {1, true}});
  EXPECT_TRUE(!sure.taint && sure.SameAs(Value::Exactly(Word{1})));
}

TEST(Stores, OfTwoValuesDo) {
  for (const auto& [first, second] : {std::pair<Word, Word>{1, 2}, {1, 0}, {0, 1}}) {
    const Value value = AfterStores({{first, false}, {second, true}});
    EXPECT_TRUE(value.taint && value.Admits(first) && value.Admits(second));
  }
}

}  // namespace
}  // namespace reference::dxbc::random_code
