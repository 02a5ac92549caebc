// The vector code against the scalar rules, in each instruction set that this processor has.
#include "reference/machine/vector/kernels.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <ios>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "reference/machine/float_ops.h"

namespace reference::dxbc {
namespace {

constexpr int kPacks = 8, kLanes = kPacks * kPackLanes;

std::string InWords(const Value& value) {
  return (testing::Message() << std::hexfloat << value.Nominal() << " in [" << AsFloat(value.low)
                             << ", " << AsFloat(value.high) << "], kind "
                             << static_cast<int>(value.kind) << ", " << int{value.terms}
                             << " terms of " << value.mass << ", grain " << int{value.grain})
      .GetString();
}

// `slack` is how much wider it may be at each end, and how far its nominal value may be off.
testing::AssertionResult Holds(const Value& vector, const Value& scalar, double slack) {
  bool holds = vector.taint == scalar.taint;
  if (holds && !vector.SameAs(scalar)) {
    const Floats ours = vector.AsFloats(), wanted = scalar.AsFloats();
    const auto at_most = [](float a, float b) {
      return a < b || (a == b && (std::signbit(a) || !std::signbit(b)));
    };
    holds = vector.kind == Value::Kind::Floats && !ours.nan && !wanted.nan &&
            at_most(ours.lo, wanted.lo) && at_most(wanted.hi, ours.hi) &&
            wanted.lo - ours.lo <= slack && ours.hi - wanted.hi <= slack &&
            std::abs(vector.Nominal() - scalar.Nominal()) <= slack;
  }
  // What later sums and products go by.
  if (scalar.terms > 1 || vector.terms > 1) {
    holds = holds && vector.terms == scalar.terms &&
            std::abs(vector.mass - scalar.mass) <= 2 * kUlp * scalar.mass &&
            (vector.grain == scalar.grain || vector.kind != scalar.kind);
  }
  return holds ? testing::AssertionSuccess()
               : testing::AssertionFailure()
                     << "vector " << InWords(vector) << "\nscalar " << InWords(scalar);
}

double SizeOf(const Value& value) {
  return std::max<double>(value.AsFloats().Magnitude(), value.terms > 1 ? value.mass : 0);
}

class Vectors : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

  Word Below(Word limit) { return random_() % limit; }
  float Between(float lo, float hi) {
    return lo + (hi - lo) * static_cast<float>(Below(1 << 24)) * 0x1p-24f;
  }

  float AnyNumber() {
    constexpr float kSpecial[] = {0,        -0.0f,     1,          -1,     0.5f,  2,
                                  255,      1e-40f,    -1e-42f,    1e-37f, 3e38f, 0x1p50f,
                                  0x1p-50f, kInfinity, -kInfinity, NAN};
    switch (Below(6)) {
      case 0: return kSpecial[Below(16)];
      case 1: return static_cast<float>(Below(4000)) / 4 - 300;
      case 2: return std::ldexp(Between(-1, 1), static_cast<int>(Below(120)) - 60);
      default: return Between(-4, 4);
    }
  }

  static Value Around(float nominal, float below, float above) {
    return Value::Of(nominal, Floats{nominal - below, nominal + above});
  }

  // Of every kind, and made as the rules make them.
  Value AnyValue(int depth = 2) {
    const float number = AnyNumber();
    const Word kind = Below(16);
    if (kind < 3 && depth > 0) return Add(AnyValue(depth - 1), AnyValue(depth - 1));
    if (kind < 5)
      return Value::Exactly(Below(2) ? Below(40) : Below(2) ? kTrue : static_cast<Word>(random_()));
    if (kind == 5 && depth == 2) {
      const Value odd[] = {Value::Truth(true, true, true),
                           Value::Of(7u, Integers{3, 20}),
                           Value::Of(1.0f, kAnyFloat),
                           {0, 0, 0, {Effect::Absorbed, HazardKind::Nan, 3}}};
      return odd[Below(4)];
    }
    if (kind < 10 || !std::isnormal(number)) return Value::Exactly(number);
    if (kind == 10) return Saturate(Around(number, 1, 1));
    const float width = std::abs(number) * std::ldexp(1.0f, -static_cast<int>(Below(22)));
    return Around(number, Between(0, width), Between(0, width));
  }

  static Column Filled(Component& component, const auto& value) {
    for (int lane = 0; lane < kLanes; ++lane) component.Set(lane, value(lane));
    return component.View();
  }

  // Checks each lane that `run` does, and counts them.
  void Try(const auto& run, const auto& check) {
    std::array<LaneMask, kPacks> lanes{};
    lanes.fill(0xffff);
    run(std::span<LaneMask>(lanes));
    for (LaneMask& mask : lanes) mask = static_cast<LaneMask>(~mask);
    ForEachLane(lanes, [&](int lane) {
      if (!HasFailure()) check(lane);
      ++done_;
    });
    tried_ += kLanes;
  }

  void ExpectShareDone(double share, const std::string& of) {
    if (BestKernels().instruction_set != "none") {
      EXPECT_GE(done_, share * tried_) << of;
    }
    done_ = tried_ = 0;
  }

  Resource AnyTexture(const Format& format, int layers = 1) {
    Resource texture{
        .dimension = layers > 1 ? Dimension::Texture2DArray : Dimension::Texture2D,
        .format = format,
        .size = {1 + static_cast<int>(Below(70)), 1 + static_cast<int>(Below(40)), layers}};
    texture.Allocate();
    for (std::size_t texel = 0; texel < texture.Elements(); ++texel) {
      texture.SetTexel(
          texel, Eigen::Array4d::NullaryExpr([&] {
            if (format.IsInteger()) return 1.0 * Below(1000) - 300;
            return double{Below(200) ? Below(4) ? Between(-0.2f, 1.2f) : 1 : AnyNumber()};
          }));
    }
    if (Below(3) != 0) GenerateMips(texture);
    if (format.IsCompressed() && format.IsNormalized()) {
      texture.doubts.resize(texture.Elements());
      for (Word& doubts : texture.doubts)
        doubts = Below(1 << 30) & 0x03030303 >> 8 * (4 - format.channels);
    }
    return texture;
  }

  std::vector<Component> in_{10, Component(kPacks)}, out_{4, Component(kPacks)};
  const Channels channels_{out_[0].Overwrite(), out_[1].Overwrite(), out_[2].Overwrite(),
                           out_[3].Overwrite()};

 private:
  std::mt19937 random_{23};
  double done_ = 0, tried_ = 0;
};

TEST_P(Vectors, HoldWhatEachRuleGivesAndAnUlpMoreAtMost) {
  ASSERT_GT(Rules().size(), 60u);
  int with_kernels = 0;
  for (const Rule rule : Rules()) {
    const std::string name = "rule " + std::to_string(static_cast<int>(rule.op));
    bool any = false;
    for (int round = 0; round < 60; ++round) {
      Columns operands;
      for (int i = 0; i < rule.Operands(); ++i)
        operands[i] = Filled(in_[i], [this](int) { return AnyValue(); });
      Try([&](auto lanes) { BestKernels().apply(rule, operands, channels_[0], lanes); },
          [&](int lane) {
            std::vector<Value> values;
            for (int i = 0; i < rule.Operands(); ++i) values.push_back(operands[i][lane]);
            const Value scalar = Apply(rule, values);
            double slack = 2 * kUlp * scalar.AsFloats().Magnitude();
            // A sum that cancels is rounded by its terms.
            const double a = SizeOf(values.front()), b = SizeOf(values.back());
            if (rule.op == Op::Add) slack += 0x1p-38 * (a + b);
            if (rule.op == Op::Mul) slack += 0x1p-38 * a * b;
            if (rule.op == Op::Mad || rule.op == Op::SquareAndAdd)
              slack += 2 * kUlp * a * SizeOf(values[rule.op == Op::Mad ? 1 : 0]) + 0x1p-38 * b;
            if (rule.op == Op::Div)
              slack += 2 * kUlp * (scalar.AsFloats().Magnitude() + kUlp * a / b);
            if (rule.op == Op::Sincos || rule.op == Op::RoundedSincos) slack += 0x1p-44;
            EXPECT_TRUE(Holds(out_[0].View()[lane], scalar, slack))
                << name << " of " << InWords(values.front()) << " and " << InWords(values.back());
            EXPECT_TRUE(rule.op == Op::Movc ||
                        std::ranges::none_of(values, [](auto& v) { return bool(v.taint); }));
            any = true;
          });
    }
    with_kernels += any ? 1 : 0;
    ExpectShareDone(any ? 0.05 : 0, name);
  }
  EXPECT_GE(with_kernels, BestKernels().instruction_set == "none" ? 0 : 55);
}

TEST_P(Vectors, HoldEachDerivative) {
  for (int round = 0; round < 300; ++round) {
    const bool across = round % 2 == 0;
    const auto row = static_cast<QuadRow>(round % 3);
    const Column of = Filled(in_[0], [this](int) { return AnyValue(); });
    Try([&](auto lanes) { BestKernels().differentiate(of, across, row, channels_[0], lanes); },
        [&](int lane) {
          const int step = across ? 1 : 2, quad = lane & ~3;
          const auto from = [&](int first) { return Slope(of[first + step], of[first]); };
          Value scalar = from(row == QuadRow::Own ? lane & ~step : quad);
          if (row == QuadRow::Either) scalar = Join(scalar, from(quad + 3 - step));
          EXPECT_TRUE(
              Holds(out_[0].View()[lane], scalar, 2 * kUlp * scalar.AsFloats().Magnitude()));
        });
  }
  ExpectShareDone(0.2, "derivatives");
}

TEST_P(Vectors, HoldEachLoad) {
  for (const Format& format : ShaderFormats()) {
    const Resource texture = AnyTexture(format);
    Columns address;
    for (int axis = 0; axis < 4; ++axis) {
      address[axis] = Filled(in_[axis], [&](int) {
        if (Below(30) == 0) return AnyValue();
        return Value::Exactly(axis < 2 ? Below(texture.size[axis] + 2) - 1 : Word{0});
      });
    }
    const Int3 offset{static_cast<int>(Below(3)) - 1, 0, 0};
    Try([&](auto lanes) { BestKernels().load(texture, address, offset, channels_, lanes); },
        [&](int lane) {
          const Value4 scalar = Load(
              texture, {address[0][lane], address[1][lane], address[2][lane], address[3][lane]},
              offset);
          for (int c = 0; c < 4; ++c)
            EXPECT_TRUE(Holds(out_[c].View()[lane], scalar[c], format.IsNormalized() ? 0x1p-20 : 0))
                << format.name << ", channel " << c;
        });
  }
  ExpectShareDone(0.6, "loads");
}

TEST_P(Vectors, GatherEachWordThatIsInItsBuffer) {
  for (const Word stride : {0, 1, 3, 7}) {
    Resource buffer{.dimension = stride > 0 ? Dimension::Structured : Dimension::Raw,
                    .size = {84, 1, 1},
                    .stride = stride};
    const Column cells = Filled(in_[2], [this](int) { return AnyValue(); });
    for (int word = 0; word < 84; ++word) buffer.words.push_back(cells.Nominal(word));
    const Columns address{
        Filled(in_[0],
               [&](int) {
                 return Below(9) ? Value::Exactly(Below(stride > 0 ? 90 / stride : 360))
                                 : AnyValue();
               }),
        Filled(in_[1], [&](int) { return Value::Exactly(stride > 0 ? 4 * Below(stride) : 0); })};
    const Word last = stride == 1 ? 0 : 1;
    for (const Pack* from : {cells.first, static_cast<const Pack*>(nullptr)}) {
      std::array<Word, kLanes> starts{};
      Try(
          [&](auto lanes) {
            BestKernels().gather(buffer, from, address,
                                 {channels_[0], last ? channels_[1] : nullptr}, starts.data(),
                                 lanes);
          },
          [&](int lane) {
            const Word first = address[0].Nominal(lane), within = address[1].Nominal(lane) / 4;
            const auto word = static_cast<int>(stride > 0 ? first * stride + within : first / 4);
            ASSERT_TRUE(word + last < 84 && (stride == 0 || within + last < stride));
            EXPECT_EQ(starts[lane], static_cast<Word>(word));
            for (int c = 0; c <= static_cast<int>(last); ++c)
              EXPECT_TRUE(
                  Holds(out_[c].View()[lane], from ? cells[word + c] : buffer.Load(word + c), 0));
          });
    }
  }
  ExpectShareDone(0.5, "words");
}

TEST_P(Vectors, HoldEachSample) {
  for (int round = 0; round < 900; ++round) {
    const Format& format = ShaderFormats()[Below(static_cast<Word>(ShaderFormats().size()))];
    if (format.IsInteger()) continue;
    const Resource texture = AnyTexture(format, Below(4) == 0 ? 3 : 1);
    Sampler sampler{.linear = Below(4) != 0,
                    .linear_mips = Below(4) != 0,
                    .border = {static_cast<float>(Below(3)) / 2},
                    .comparison = static_cast<Comparison>(Below(8))};
    sampler.linear_min = sampler.linear;
    if (Below(4) == 0)
      sampler.lod_bias = Between(-2, 2), sampler.min_lod = Between(-1, 2),
      sampler.max_lod = Between(0, 4);
    for (AddressMode& mode : sampler.address) mode = static_cast<AddressMode>(Below(5));
    Samples samples{texture, sampler, Below(4) == 0, {static_cast<int>(Below(3)) - 1, 0, 0}};
    const auto close_to = [this](float number, float doubt) {
      return Below(100) ? Around(number, Between(0, doubt), Between(0, doubt)) : AnyValue();
    };
    const Word levels = texture.mips > 1 ? Below(4) : 0;
    for (int axis = 0; axis < 2; ++axis) {
      const auto size = static_cast<float>(texture.size[axis]);
      samples.position[axis] = Filled(in_[axis], [&](int) {
        const float texel = Between(-0.5f, 1.5f) * size;  // often at a centre, or on a border
        return close_to((Below(2) ? texel : std::round(2 * texel) / 2) / size,
                        std::ldexp(1.0f, -8 - static_cast<int>(Below(16))));
      });
      if (levels < 2) continue;
      const auto slope = [&](int) { return close_to(Between(-3, 3) / size, 1e-5f); };
      samples.across[axis] = Filled(in_[2 + axis], slope),
      samples.down[axis] = Filled(in_[4 + axis], slope);
    }
    if (levels % 2 == 1) {
      samples.level = Filled(in_[6], [&](int) {
        return Below(2) ? Value::Exactly(static_cast<float>(Below(4)))
                        : close_to(Between(-1, 3), 1e-3f);
      });
    }
    samples.position[2] = Filled(in_[7], [&](int) { return close_to(Between(-1, 4), 1e-3f); });
    if (format.channels == 1 && Below(3) != 0)
      samples.reference =
          Filled(in_[8], [&](int) { return close_to(Between(-0.2f, 1.2f), 0.01f); });
    // A kernel allows all its texels the doubt of the most doubtful.
    const double doubt = !texture.IsDoubtful()                        ? 0
                         : texture.doubts.empty() && !format.IsSrgb() ? kLevel * 1.1
                                                                      : 0.007;
    // The level of detail is worked out in floats, whose error the contrast between mips magnifies.
    std::array<double, 4> largest{1, 1, 1, 1};
    for (std::size_t word = 0; word < 4 * texture.Elements(); ++word)
      largest[word % 4] =
          std::max<double>(largest[word % 4], std::abs(AsFloat(texture.Bits(word))));
    Try([&](auto lanes) { BestKernels().sample(samples, channels_, lanes); },
        [&](int lane) {
          const Value given = samples.reference.first ? samples.reference[lane] : Value();
          const Lookup lookup{
              texture,
              sampler,
              samples.exact_filter,
              {samples.position[0][lane], samples.position[1][lane], samples.position[2][lane]},
              samples.offset,
              samples.reference.first ? &given : nullptr};
          Taint taint;
          const Value4 scalar = Sample(lookup, DetailOf(samples, lane, taint));
          for (int c = 0; c < 4; ++c) {
            EXPECT_TRUE(Holds(out_[c].View()[lane], scalar[c], 0x1p-17 * largest[c] + doubt))
                << "round " << round << ", lane " << lane << ", " << format.name << ", channel "
                << c;
          }
        });
  }
  ExpectShareDone(0.6, "samples");
}

TEST_P(Vectors, HoldEachSampleOfACube) {
  for (int round = 0; round < 60; ++round) {
    Resource cubes{.dimension = round % 2 ? Dimension::TextureCube : Dimension::TextureCubeArray,
                   .format = FormatNamed("r16"),
                   .size = {32, 32, round % 2 ? 6 : 12}};
    cubes.Allocate();
    for (Word& word : cubes.words) word = Below(1 << 16) << 16 | Below(1 << 16);
    GenerateMips(cubes);
    const Sampler sampler;
    Samples samples{cubes, sampler, false};
    const auto up_to = [this](float size) {
      return [=, this](int) { return Around(Between(-size, size), 1e-6f, 1e-6f); };
    };
    for (int axis = 0; axis < 4; ++axis) samples.position[axis] = Filled(in_[axis], up_to(2));
    for (int axis = 0; axis < 3 && round % 3 != 0; ++axis) {
      samples.across[axis] = Filled(in_[4 + axis], up_to(0.1f));
      samples.down[axis] = Filled(in_[7 + axis], up_to(0.1f));
    }
    Try([&](auto lanes) { BestKernels().sample(samples, channels_, lanes); },
        [&](int lane) {
          Lookup lookup{cubes, sampler, false};
          for (int axis = 0; axis < 4; ++axis)
            lookup.coordinate[axis] = samples.position[axis][lane];
          Taint taint;
          EXPECT_TRUE(
              Holds(out_[0].View()[lane], Sample(lookup, DetailOf(samples, lane, taint))[0], 0.005))
              << "round " << round << ", lane " << lane;
        });
  }
  ExpectShareDone(0.5, "samples");
}

INSTANTIATE_TEST_SUITE_P(Sets, Vectors, testing::ValuesIn(InstructionSets()),
                         [](const auto& set) { return std::string(hwy::TargetName(set.param)); });

}  // namespace
}  // namespace reference::dxbc
