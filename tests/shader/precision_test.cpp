// The bounds of minimum precision hold what devices with real halves compute, and are of use.
#include <fmt/format.h>

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "reference/machine/machine.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

using dxbc::Op;
using Float4 = std::array<float, 4>;

// One of the devices that 7.20 allows. It runs code without branches.
struct HalfDevice {
  double Stored(double number, bool truncated) const {
    if (bits == 24 || !std::isfinite(number) || number == 0) return static_cast<float>(number);
    const double step = std::ldexp(1, std::max(std::ilogb(number), -14) + 1 - bits);
    const double rounded = bits == 11 && !truncated
                               ? static_cast<float>(Eigen::half(static_cast<float>(number)))
                           : truncated ? std::trunc(number / step) * step
                                       : std::nearbyint(number / step) * step;
    if (std::abs(rounded) > 65504) return std::copysign(truncated ? 65504 : HUGE_VAL, number);
    return flushes && std::abs(rounded) < 0x1p-14 ? std::copysign(0, number) : rounded;
  }

  double Compute(const dxbc::Instruction& instruction, int c, bool second, bool half) const {
    const int first = InfoOf(instruction.op).destinations;
    const auto step = [&](double x) { return half ? Stored(x, truncates) : static_cast<float>(x); };
    const auto product = [&](double x, double y) { return fuses ? x * y : step(x * y); };
    const auto in = [&](int number, int component) {
      const dxbc::Operand& from = instruction.operands[first + number];
      const int part = from.swizzle[component];
      double x = from.file == dxbc::File::Immediate
                     ? dxbc::AsFloat(from.literal[part])
                     : registers[from.first_register + from.index][part];
      if (half || from.precision != dxbc::Precision::Full) x = Stored(x, true);
      if (from.absolute) x = std::abs(x);
      return from.negate ? -x : x;
    };
    if (const int length = DotLength(instruction.op); length > 0) {
      double sum = 0;
      for (int i = 0; i < length; ++i) {
        const int part = fuses ? length - 1 - i : i;
        sum = step(sum + product(in(0, part), in(1, part)));
      }
      return sum;
    }
    const double a = in(0, c);
    switch (instruction.op) {
      case Op::Mov: return a;
      case Op::Add: return step(a + in(1, c));
      case Op::Mul: return step(a * in(1, c));
      case Op::Mad: return step(product(a, in(1, c)) + in(2, c));
      case Op::Div: return step(fuses ? a / in(1, c) : a * step(1 / in(1, c)));
      case Op::Min: return std::fmin(a, in(1, c));
      case Op::Max: return std::fmax(a, in(1, c));
      case Op::Rsq: return step(1 / std::sqrt(a));
      case Op::Sqrt: return step(std::sqrt(a));
      case Op::Exp: return step(std::exp2(a));
      case Op::Log: return step(std::log2(a));
      case Op::Frc: return step(a - std::floor(a));
      case Op::RoundNi: return std::floor(a);
      case Op::Sincos: return step(second ? std::cos(a) : std::sin(a));
      default: ADD_FAILURE() << Print(instruction); return 0;
    }
  }

  Float4 Run(const dxbc::Program& program, const Float4& input) {
    registers.assign(program.registers, {});
    registers[program.first_input] = input;
    for (const dxbc::Instruction& instruction : program.code) {
      std::vector<Float4> after = registers;
      for (int d = 0; d < InfoOf(instruction.op).destinations; ++d) {
        const dxbc::Operand& to = instruction.operands[d];
        for (int c = 0; c < 4; ++c) {
          if ((to.mask >> c & 1) == 0) continue;
          const double x = Compute(instruction, c, d == 1, to.precision != dxbc::Precision::Full);
          after[to.first_register + to.index][c] =
              static_cast<float>(instruction.saturates ? std::fmin(std::fmax(x, 0), 1) : x);
        }
      }
      registers = after;
    }
    return registers[program.first_output];
  }

  int bits;
  bool truncates, flushes, fuses;
  std::vector<Float4> registers;
};

// Of the min16float4 `v`.
std::string RandomHalfExpression(std::minstd_rand& random, int depth) {
  constexpr const char* kLeaves[] = {"v",      "v.yzwx",         "v.wwxy",
                                     "v.zxxz", "(v.wzyx + 0.3)", "(1 - v)"};
  constexpr const char* kForms[] = {"({} + {})",         "({} - {})",
                                    "({} * {})",         "({} * {} + {})",
                                    "({} + {} + {})",    "({} / (abs({}) + 0.1))",
                                    "(dot({}, {}) * v)", "lerp({}, {}, saturate({}))",
                                    "min({}, {})",       "max({}, {})",
                                    "sqrt(abs({}))",     "rsqrt(abs({}) + 0.01)",
                                    "exp2(-abs({}))",    "log2(abs({}) + 0.5)",
                                    "sin({})",           "cos({})",
                                    "frac({})",          "floor({})"};
  if (depth == 0) return kLeaves[random() % std::size(kLeaves)];
  std::array<std::string, 3> parts;
  for (std::string& part : parts) part = RandomHalfExpression(random, depth - 1);
  return fmt::format(fmt::runtime(kForms[random() % std::size(kForms)]), parts[0], parts[1],
                     parts[2]);
}

class MinimumPrecision : public ShaderTest {
 protected:
  void SetUp() override { NEEDS_MICROSOFTS_COMPILER(); }

  static CompiledShader Compiled(const std::string& body, const std::string& type = "float4") {
    return CompileShader(
        compiler(), {.shader = "test.hlsl"},
        fmt::format("{0} main(nointerpolation {0} given : TEXCOORD0) : SV_Target {{ {1} }}", type,
                    body));
  }

  // For each input, the bounds of the output.
  static std::vector<dxbc::Value4> Bounds(const dxbc::Program& program,
                                          const std::vector<Float4>& inputs) {
    const dxbc::Invocation invocation;
    const std::map<Word, dxbc::Races> races;
    dxbc::Shared shared{program, invocation, races};
    const auto count = static_cast<int>(inputs.size());
    dxbc::Machine machine(shared, count);
    machine.Start(0);
    for (int i = 0; i < 4 * count; ++i)
      machine.Threads()
          .At(program.first_input, i % 4)
          .Set(i / 4, dxbc::Value::Exactly(inputs[i / 4][i % 4]));
    machine.Run();
    std::vector<dxbc::Value4> bounds(count);
    for (int i = 0; i < 4 * count; ++i)
      bounds[i / 4][i % 4] = machine.Threads().Read(program.first_output, i % 4)[i / 4];
    return bounds;
  }

  static dxbc::Value BoundsOf(const std::string& body, float x, float y = 0,
                              const std::string& type = "float4") {
    return Bounds(Compiled(body, type).program, std::vector(16, Float4{x, y}))[0][0];
  }

  static bool Overflows(const dxbc::Value& value) {
    return value.taint.Kind() == dxbc::HazardKind::Overflow &&
           dxbc::Hazard{value.taint}.ReachesOutput();
  }
};

TEST_F(MinimumPrecision, TheBoundsHoldEveryKindOfHalf) {
  const auto [first, count] = Seeds(40);
  std::size_t values = 0, narrow = 0, unlike_floats = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    std::minstd_rand random(seed * 7919);
    const std::string expression = RandomHalfExpression(random, 3);
    const CompiledShader shader =
        Compiled("min16float4 v = (min16float4)given; return " + expression + ";");
    std::vector<Float4> inputs(64);
    for (std::size_t lane = 0; lane < inputs.size(); ++lane) {
      const float scale = lane < 48 ? 1 : lane < 56 ? 300 : 3e-4f;
      for (float& x : inputs[lane]) x = scale * (static_cast<float>(random() % 30001) / 15000 - 1);
    }
    const std::vector<dxbc::Value4> bounds = Bounds(shader.program, inputs);
    for (int kind = 0; kind < 24; ++kind) {
      HalfDevice half{std::array{11, 17, 24}[kind / 8], (kind & 1) != 0, (kind & 2) != 0,
                      (kind & 4) != 0};
      for (std::size_t lane = 0; lane < inputs.size(); ++lane) {
        const Float4 result = half.Run(shader.program, inputs[lane]);
        for (int c = 0; c < 4; ++c) {
          const dxbc::Value& bound = bounds[lane][c];
          const dxbc::Floats range = bound.AsFloats();
          ASSERT_TRUE(std::isnan(result[c]) ? range.nan : range.Holds(result[c])) << fmt::format(
              "seed {}, device {}: {} of {} is {}, outside {}..{}", seed, kind, expression,
              fmt::join(inputs[lane], ","), result[c], range.lo, range.hi);
          if (kind > 0 || lane >= 48) continue;
          ++values;
          narrow += range.hi - range.lo < std::max(range.Magnitude(), 1.0f) / 16;
          unlike_floats += result[c] != bound.Nominal();
        }
      }
    }
  }
  EXPECT_GT(10 * narrow, 9 * values);
  EXPECT_GT(2 * unlike_floats, values);
}

TEST_F(MinimumPrecision, TheDeviceStaysWithinTheBounds) {
  const auto [first, count] = Seeds(6);
  unsigned passed = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    std::minstd_rand random(seed * 104729);
    const std::string body =
        "min16float4 v = (min16float4)(picture.Sample(s, uv) - uv.xyyx); return " +
        RandomHalfExpression(random, 2) + ";";
    const CheckResult result = Checked(PixelShader(body));
    EXPECT_NE(result.Verdict(), Outcome::Failed) << body << '\n' << Describe(result);
    passed += result.Passed();
  }
  EXPECT_GE(2 * passed, count);
}

TEST_F(MinimumPrecision, AHalfIsBetweenItsNeighboursAndExactIfItFits) {
  const std::string twice = "min16float x = (min16float)given.x; return x + x;";
  EXPECT_TRUE(BoundsOf(twice, 0.75f).SameAs(dxbc::Value::Exactly(1.5f)));
  const dxbc::Floats third = BoundsOf(twice, 1.0f / 3).AsFloats();
  EXPECT_EQ(third.lo, 1365.0f / 2048);
  EXPECT_EQ(third.hi, 1366.0f / 2048);
  EXPECT_TRUE(BoundsOf(twice, 1e-5f).Admits(0));
}

TEST_F(MinimumPrecision, ARegroupedSumIsWithinTheBounds) {
  // As written it is exactly 1. In halves, (2048 + 1) - 2048 is 0.
  const dxbc::Program program =
      Compiled("min16float4 v = (min16float4)given; return dot(v.xyz, 1) * (v.w + 1);").program;
  EXPECT_TRUE(Bounds(program, std::vector(16, Float4{2048, -2048, 1}))[0][0].Admits(0));
  // 40000 + 40000 may stop at 65504.
  const dxbc::Value large = Bounds(program, std::vector(16, Float4{40000, -32000, 40000}))[0][0];
  EXPECT_TRUE(large.Admits(dxbc::AsWord(65504.0f - 32000)));
}

TEST_F(MinimumPrecision, AnOverflowCountsWhileDevicesDifferByIt) {
  const auto of = [](const std::string& result, float x) {
    return BoundsOf("min16float3 v = (min16float3)given.xyz; return " + result + ";", x, 1);
  };
  EXPECT_FALSE(of("dot(v, v) + v.y", 255).taint);
  const dxbc::Value large = of("dot(v, v) + v.y", 300);
  EXPECT_TRUE(Overflows(large));
  for (const float result : {65504.0f, 90002.0f, dxbc::kInfinity})
    EXPECT_TRUE(large.Admits(dxbc::AsWord(result))) << result;
  EXPECT_TRUE(Overflows(of("normalize(v).x", 300)));
  EXPECT_FALSE(of("saturate(dot(v, v)) * v.x + v.y", 300).taint);
  EXPECT_FALSE(of("0.5 + 1 / dot(v, v)", 300).taint);
  EXPECT_EQ(of("1 / dot(v, v)", 300).taint.Level(), dxbc::Effect::Absorbed);
}

TEST_F(MinimumPrecision, TenBitsAreFixedPointUpToTwo) {
  const std::string twice = "min10float x = (min10float)given.x; return x + x;";
  const dxbc::Floats small_one = BoundsOf(twice, 0.01f).AsFloats();
  EXPECT_EQ(small_one.lo, 4.0f / 256);
  EXPECT_EQ(small_one.hi, 6.0f / 256);
  EXPECT_TRUE(Overflows(BoundsOf(twice, 1.25f)));
}

TEST_F(MinimumPrecision, IntegersMayWrapOrNot) {
  const auto of = [](const std::string& type, const std::string& result, int x) {
    return BoundsOf(fmt::format("min16{0} x = (min16{0})given.x; return {1};", type, result),
                    dxbc::AsFloat(static_cast<Word>(x)), 0, type + '4');
  };
  EXPECT_TRUE(of("uint", "x * x", 255).SameAs(dxbc::Value::Exactly(Word{65025})));
  EXPECT_TRUE(of("int", "x * x - 9", -2).SameAs(dxbc::Value::Exactly(static_cast<Word>(-5))));
  const dxbc::Value square = of("uint", "x * x", 300);
  EXPECT_TRUE(Overflows(square) && square.Admits(90000) && square.Admits(90000 - 65536));
  EXPECT_TRUE(of("int", "x * x", 200).Admits(static_cast<Word>(40000 - 65536)));
  const dxbc::Value low_byte = of("uint", "x * x & 255", 300);
  EXPECT_TRUE(low_byte.SameAs(dxbc::Value::Exactly(Word{90000 & 255})) && !low_byte.taint);
}

TEST_F(MinimumPrecision, AnOverflowFailsTheCheckAtItsLine) {
  const auto checked = [](const std::string& real) {
    return Checked(
        PixelShader(fmt::format("{0}3 v = {0}3(position.xy * 10, 1);\n"
                                "{0} square = dot(v, v);\n"
                                "return float4(v * rsqrt(square), 1);",
                                real)));
  };
  EXPECT_TRUE(Proved(checked("float")));
  const CheckResult result = checked("min16float");
  ASSERT_TRUE(Is(Outcome::Failed, result));
  EXPECT_EQ(result.hazards.at(0).kind, "overflow");
  EXPECT_EQ(result.hazards.at(0).place.line, 4);
}

}  // namespace
}  // namespace glassproof
