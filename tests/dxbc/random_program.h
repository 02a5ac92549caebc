// Random bytecode with branches, loops and lookups, and a device that runs it on single numbers and
// takes each of its liberties at random.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <utility>
#include <vector>

#include "reference/dxbc/reader.h"
#include "reference/machine/resource.h"
#include "reference/numeric/precision.h"

namespace reference::dxbc::random_code {

// Its inputs are a row of texels for each thread. The row after those is a table.
inline constexpr int kThreads = 6, kInputs = 4, kTableSize = 8;

// Each variable is the x of a temporary.
class Writer {
 public:
  explicit Writer(Stage stage) {
    program_.stage = stage;
    program_.first_input = Program::kFixedRegisters;
    program_.first_output = program_.first_input + 1;
    program_.registers = program_.first_temp = program_.first_output + 1;
    program_.resources[0] = {.read = true, .loaded = true};
    if (stage == Stage::Pixel) {
      program_.inputs = {{"SV_POSITION0", Scalar::Float, 0, 15, Interpolation::Linear, 15}};
      program_.outputs = {{"SV_TARGET0", Scalar::Float, 0, 15}};
      thread_ = (*this)(Op::Ftou, {Register(File::Input, program_.first_input)});
    } else {
      program_.group_size = {kThreads, 1, 1};
      program_.uavs[0] = {.stored = true};
      program_.group_memory[0] = {.dimension = Dimension::Raw, .words = kThreads};
      thread_ = Register(File::FlatIdInGroup, Program::kFlatIdInGroup);
    }
  }

  static Operand Bits(Word bits) {
    return {.file = File::Immediate, .swizzle = {}, .literal = {bits}};
  }
  static Operand Literal(float number) { return Bits(AsWord(number)); }
  static Operand Minus(Operand operand) { return operand.negate = !operand.negate, operand; }

  Operand operator()(Op op, std::vector<Operand> sources) {
    return Set(Register(File::Temp, program_.registers++), op, std::move(sources));
  }
  Operand Set(const Operand& variable, Op op, std::vector<Operand> sources, int mask = 1) {
    sources.insert(sources.begin(), variable)->mask = mask;
    if (op == Op::Sincos) sources.insert(sources.begin() + 1, Operand{.mask = 0});
    Do(op, std::move(sources));
    return variable;
  }
  Instruction& Do(Op op, std::vector<Operand> operands = {}) {
    program_.code.push_back({.op = op, .tests_nonzero = true, .operands = std::move(operands)});
    return program_.code.back();
  }
  void Saturate() { program_.code.back().saturates = true; }

  Operand Input(Word number) { return Texel(Bits(number), thread_); }
  Operand Table(const Operand& index) { return Texel(index, Bits(kThreads)); }
  // Each thread offers a number, and gets that of the thread which it names.
  Operand Exchange(const Operand& number, const Operand& from) {
    const Operand memory{.file = File::GroupMemory, .mask = 1, .swizzle = {}};
    Do(Op::StoreRaw, {memory, (*this)(Op::Ishl, {thread_, Bits(2)}), number});
    Do(Op::Sync).orders_group_memory = true;
    return (*this)(Op::LdRaw, {(*this)(Op::Ishl, {from, Bits(2)}), memory});
  }

  Program Finish(const std::array<Operand, 4>& results) {
    Operand color = Register(File::Output, program_.first_output);
    if (program_.stage == Stage::Compute) color = Register(File::Temp, program_.registers++);
    for (int c = 0; c < 4; ++c) Set(color, Op::Mov, {results[c]}, 1 << c);
    color.swizzle = {0, 1, 2, 3};
    if (program_.stage == Stage::Compute)
      Do(Op::StoreUavTyped, {{.file = File::Uav}, Pair(thread_, Bits(0)), color});
    LinkJumps(program_);
    return program_;
  }

 private:
  static Operand Register(File file, Word number) {
    return {.file = file, .swizzle = {}, .first_register = number, .array_size = 1};
  }
  Operand Pair(const Operand& x, const Operand& y) {
    Operand pair = (*this)(Op::Mov, {x});
    Set(pair, Op::Mov, {y}, 2), Set(pair, Op::Mov, {Bits(0)}, 12);
    return pair.swizzle = {0, 1, 2, 3}, pair;
  }
  Operand Texel(const Operand& x, const Operand& y) {
    return (*this)(Op::Ld, {Pair(x, y), {.file = File::Resource, .swizzle = {}}});
  }

  Program program_;
  Operand thread_;
};

class Generator {
 public:
  Generator(unsigned seed, Stage stage) : random_(seed), stage_(stage), code_(stage) {}

  Program Make() {
    for (Word i = 0; i < kInputs; ++i) known_.push_back(code_.Input(i));
    Block(2 + Below(5), 2);
    if (stage_ == Stage::Compute)
      known_.push_back(code_.Exchange(known_.back(), Index(kThreads))), Block(1 + Below(3), 1);
    // A large factor makes even rounding wide.
    const auto large = [&](const Operand& x) {
      return code_(Op::Mul, {x, Writer::Literal(Below(2) ? 1e7f : 300)});
    };
    return code_.Finish({known_.back(), large(Any()), large(known_.back()),
                         large(code_(Op::Add, {known_.back(), Writer::Minus(Any())}))});
  }

 private:
  Word Below(std::size_t limit) { return static_cast<Word>(random_() % limit); }

  Operand Number() {
    constexpr float kNumbers[] = {0, 0, 1, 0.5f, 2, -1, 0.3f, 0.7f, 1e-3f, 1.7f};
    return Writer::Literal(kNumbers[Below(10)]);
  }
  Operand Variable() {
    return known_[known_.size() - 1 - Below(Below(2) ? known_.size() : std::size_t{3})];
  }
  Operand Any() {
    if (Below(6) == 0) return Number();
    Operand operand = Variable();
    operand.negate = Below(4) == 0, operand.absolute = Below(6) == 0;
    return operand;
  }
  Operand Positive() { return code_(Op::Max, {Any(), Writer::Literal(0)}); }
  Operand Index(Word count) {
    const Operand place = code_(Op::Mul, {Any(), Writer::Literal(Below(2) ? 2.0f : 3.0f)});
    return code_(Op::Umin, {code_(Op::Ftou, {place}), Writer::Bits(count - 1)});
  }

  Operand Condition(int depth = 1) {
    const Word kind = Below(depth > 0 ? 10 : 7);
    if (kind == 6) {
      constexpr Op kTests[] = {Op::Ilt, Op::Ige, Op::Ieq, Op::Ine, Op::Ult, Op::Uge};
      const Operand whole = code_(Op::Ftoi, {code_(Op::Mul, {Any(), Writer::Literal(3)})});
      const Operand truth =
          code_(kTests[Below(6)], {whole, Below(2) ? Writer::Bits(Below(3)) : Index(4)});
      return known_.push_back(code_(Op::Itof, {whole})), truth;
    }
    if (kind > 6) return code_(Below(2) ? Op::And : Op::Or, {Condition(0), Condition(0)});
    constexpr Op kTests[] = {Op::Lt, Op::Lt, Op::Ge, Op::Ge, Op::Eq, Op::Ne};
    return code_(kTests[kind], {Any(), Below(2) ? Number() : Any()});
  }

  Operand Step() {
    constexpr Op kCurves[] = {Op::Sqrt, Op::Rsq, Op::Log, Op::Rcp, Op::Exp, Op::Sincos};
    constexpr Op kJumps[] = {Op::Frc, Op::RoundNi, Op::RoundPi, Op::RoundZ, Op::RoundNe};
    switch (Below(16)) {
      case 0:
      case 1: return code_(Op::Add, {known_.back(), Any()});
      case 2: return code_(Op::Mul, {Any(), Any()});
      case 3: return code_(Op::Mad, {Any(), Any(), Any()});
      case 4: return code_(Op::Div, {Any(), Any()});
      case 5: return code_(kCurves[Below(6)], {Any()});
      case 6:
        return code_(kCurves[Below(4)], {code_(Op::Add, {Positive(), Writer::Literal(0.2f)})});
      case 7: return code_(Below(2) ? Op::Min : Op::Max, {Any(), Any()});
      case 8: return code_(kJumps[Below(5)], {Variable()});
      case 9: return code_(Op::Movc, {Condition(), Any(), Any()});
      case 10: return code_(Op::And, {Condition(), Variable()});
      case 11: return code_.Table(Index(kTableSize));
      case 12: {
        const Operand clamped = code_(Op::Add, {Any(), Any()});
        return code_.Saturate(), clamped;
      }
      case 13: {  // a guard
        const Operand x = Variable(), result = code_(kCurves[Below(4)], {x});
        return code_(Op::Movc, {code_(Below(2) ? Op::Lt : Op::Ge, {x, Number()}), Any(), result});
      }
      default: {  // a weighted mean
        const Operand a = Positive(), b = Positive();
        Operand sum = code_(Op::Add, {a, b});
        if (Below(2)) sum = code_(Op::Add, {sum, Below(2) ? Positive() : Writer::Literal(1e-3f)});
        const Operand first = code_(Op::Mul, {code_(Op::Div, {a, sum}), Any()});
        const Operand mean = code_(Op::Mad, {code_(Op::Div, {b, sum}), Any(), first});
        return code_(Op::Movc, {code_(Op::Lt, {sum, Writer::Literal(1e-4f)}), Any(), mean});
      }
    }
  }

  // Only what it assigns to `variable` is seen after it.
  void Scope(const Operand& variable, Op op, int depth) {
    const std::size_t outer = known_.size();
    Block(1 + Below(2), depth - 1);
    code_.Set(variable, op,
              op == Op::Mov ? std::vector{known_.back()} : std::vector{variable, known_.back()});
    known_.resize(outer);
  }

  void Block(Word steps, int depth) {
    for (; steps > 0; --steps) {
      const Word kind = depth > 0 ? Below(8) : 2;
      if (kind > 1) {
        known_.push_back(Step());
        continue;
      }
      const Operand variable = code_(Op::Mov, {Any()});
      known_.push_back(variable);
      if (kind == 0) {
        const bool nonzero = Below(2) == 0;
        code_.Do(Op::If, {Condition()}).tests_nonzero = nonzero;
        Scope(variable, Op::Mov, depth);
        if (Below(2)) code_.Do(Op::Else), Scope(variable, Op::Mov, depth);
        code_.Do(Op::EndIf);
      } else {
        Loop(variable, depth);
      }
      known_.push_back(variable);
    }
  }

  void Loop(const Operand& variable, int depth) {
    const std::size_t outer = known_.size();
    const Operand turns = code_(Op::Mov, {Writer::Bits(2 + Below(12))});
    code_.Do(Op::Loop);
    code_.Do(Op::Breakc, {turns}).tests_nonzero = false;
    code_.Set(turns, Op::Iadd, {turns, Writer::Bits(kTrue)});
    if (Below(2)) code_.Do(Below(3) ? Op::Breakc : Op::Continuec, {Condition()});
    Scope(variable, Below(2) ? Op::Add : Op::Mov, depth);
    code_.Do(Op::EndLoop);
    known_.resize(outer);
  }

  std::mt19937 random_;
  Stage stage_;
  Writer code_;
  std::vector<Operand> known_;
};

class Device {
 public:
  using Colors = std::array<std::array<Word, 4>, kThreads>;

  Device(const Program& program, const Resource& texture, unsigned seed)
      : program_(program), texture_(texture), random_(seed) {}

  // In its last run. The rules go by the nominal zero's sign, which only this can tell.
  bool DividedByZero() const { return divided_by_zero_; }

  Colors Run() {
    divided_by_zero_ = false;
    std::array<Word, kThreads> next{};
    for (thread_ = 0; thread_ < kThreads; ++thread_) {
      registers_[thread_].assign(std::size_t{4} * program_.registers, {});
      registers_[thread_][4 * Program::kFlatIdInGroup] = {static_cast<Word>(thread_)};
      registers_[thread_][4 * program_.first_input] = {AsWord(static_cast<float>(thread_) + 0.5f)};
    }
    for (int phase = 0; phase < 2; ++phase) {
      for (thread_ = 0; thread_ < kThreads; ++thread_) {
        for (Word& at = next[thread_]; at < program_.code.size();) {
          const bool waits = program_.code[at].op == Op::Sync;
          at = Step(at);
          if (waits) break;
        }
      }
    }
    for (int i = 0; i < 4 * kThreads && program_.stage == Stage::Pixel; ++i)
      colors_[i / 4][i % 4] = registers_[i / 4][4 * program_.first_output + i % 4].bits;
    return colors_;
  }

 private:
  // With the terms that it was made of, for a sum or a product that reads it to start from.
  struct Number {
    Word bits = 0;
    std::vector<double> terms;
  };

  static float Rounded(double number) {
    const auto rounded = static_cast<float>(number);
    return std::abs(rounded) < kLeastNormal ? std::copysign(0.0f, rounded) : rounded;
  }
  static Number Of(double number) { return {AsWord(Rounded(number))}; }
  static Number Truth(bool truth) { return {truth ? kTrue : 0}; }
  static double Real(const Number& a) { return Rounded(AsFloat(a.bits)); }

  bool Toss() { return random_() % 2 == 0; }
  // From -1 to 1, and most often one of those.
  double Stray() {
    return random_() % 3 == 0 ? static_cast<double>(random_() % 2001) / 1000 - 1 : Toss() ? 1 : -1;
  }
  // What the rounding to a float leaves of the allowance.
  double Off(double number, double share) { return number * (1 + Stray() * (share - 0.51 * kUlp)); }

  std::vector<double> TermsOf(const Number& a) {
    const auto usual = [](double term) { return std::abs(term) < 1e30 && std::abs(term) > 1e-30; };
    return !a.terms.empty() && std::ranges::all_of(a.terms, usual) && Toss() ? a.terms
                                                                             : std::vector{Real(a)};
  }
  Number Sum(const Number& a, const Number& b) {
    std::vector<double> terms = TermsOf(a);
    for (const double term : TermsOf(b)) terms.push_back(term);
    std::ranges::shuffle(terms, random_);
    double sum = Rounded(terms[0]);
    for (std::size_t i = 1; i < terms.size(); ++i) sum = Rounded(sum + terms[i]);
    if (terms.size() > 3) terms.clear();
    return {Of(sum).bits, terms};
  }
  Number Product(const Number& a, const Number& b) {
    const std::vector<double> terms = TermsOf(a);
    const double factor = Real(b);
    if (terms.size() == 2 && std::abs(factor) < 1e6 && std::abs(factor) > 1e-6)
      return Of(Rounded(terms[0]) * factor + Rounded(Rounded(terms[1]) * factor));
    return {Of(Real(a) * factor).bits, {Real(a) * factor}};
  }
  Number Reciprocal(double x) {
    divided_by_zero_ |= x == 0;
    const bool exact = (AsWord(static_cast<float>(x)) & 0x7fffff) == 0;
    return Of(exact ? 1 / x : Off(1 / x, kReciprocalError));
  }

  Number Read(const Operand& from, int c) const {
    if (from.file == File::Immediate) return {from.literal[0] ^ (from.negate ? kSignBit : 0)};
    if (from.array_size == 0) return {};
    Number number = registers_[thread_][4 * from.first_register + from.swizzle[c]];
    if (from.absolute) number = {number.bits & ~kSignBit};
    if (from.negate) number.bits ^= kSignBit;
    for (double& term : number.terms) term = from.negate ? -term : term;
    return number;
  }

  Number Texel(Word x, Word y) {
    const Floats range =
        texture_.values[4 * texture_.ElementAt(static_cast<int>(x), static_cast<int>(y))]
            .AsFloats();
    // The numbers that conditions test are where they go wrong.
    constexpr float kEdges[] = {0, 1, 0.5f, 1e-3f, 2e-4f, 0.3f};
    if (const float edge = kEdges[random_() % 6]; range.Holds(edge) && Toss()) return Of(edge);
    const double number = range.lo + (double{range.hi} - range.lo) * (Stray() + 1) / 2;
    return Of(std::clamp<double>(number, range.lo, range.hi));
  }

  Number Compute(const Instruction& instruction) {
    const auto source = [&](std::size_t i) {
      i += InfoOf(instruction.op).destinations;
      return i < instruction.operands.size() ? Read(instruction.operands[i], 0) : Number();
    };
    const Number a = source(0), b = source(1);
    const double x = Real(a), y = Real(b);
    const auto i = static_cast<std::int32_t>(a.bits), j = static_cast<std::int32_t>(b.bits);
    const auto whole = [&](double least, double most) -> Number {
      return {static_cast<Word>(
          std::isnan(x) ? 0 : static_cast<std::int64_t>(std::clamp(x, least, most)))};
    };
    const Operand &first = instruction.operands[1], &second = instruction.operands.back();
    const auto product = [&] {
      const Operand& other = instruction.op == Op::Mul ? second : instruction.operands[2];
      const bool square = first.first_register == other.first_register || (a.bits == b.bits);
      return square ? Product({a.bits}, b) : Toss() ? Product(a, b) : Product(b, a);
    };
    switch (instruction.op) {
      case Op::Add: return Sum(a, b);
      case Op::Mul: return product();
      case Op::Mad: return Sum(product(), source(2));
      case Op::Div: return Product(a, Reciprocal(y));
      case Op::Rcp: return Reciprocal(x);
      case Op::Sqrt: return Of(Off(std::sqrt(x), kUlp));
      case Op::Rsq: return divided_by_zero_ |= x == 0, Of(Off(1 / std::sqrt(x), kReciprocalError));
      case Op::Log: return Of(Off(std::log2(x), kExpLogError));
      case Op::Exp: return Of(x == 0 ? 1 : Off(std::exp2(x), kExpLogError));
      case Op::Sincos:
        return Of(x == 0 ? x : std::clamp(std::sin(x) + Stray() * (kSineError - kUlp), -1.0, 1.0));
      case Op::Min: return Of(std::isnan(x) || y < x ? y : x);
      case Op::Max: return Of(std::isnan(x) || y > x ? y : x);
      case Op::Frc: return Of(x - std::floor(x));
      case Op::RoundNi: return Of(std::floor(x));
      case Op::RoundPi: return Of(std::ceil(x));
      case Op::RoundZ: return Of(std::trunc(x));
      case Op::RoundNe: return Of(std::nearbyint(x));
      case Op::Lt: return Truth(x < y);
      case Op::Ge: return Truth(x >= y);
      case Op::Eq: return Truth(x == y);
      case Op::Ne: return Truth(x != y);
      case Op::Ilt: return Truth(i < j);
      case Op::Ige: return Truth(i >= j);
      case Op::Ieq: return Truth(i == j);
      case Op::Ine: return Truth(i != j);
      case Op::Ult: return Truth(a.bits < b.bits);
      case Op::Uge: return Truth(a.bits >= b.bits);
      case Op::And: return {a.bits & b.bits};
      case Op::Or: return {a.bits | b.bits};
      case Op::Iadd: return {a.bits + b.bits};
      case Op::Ishl: return {a.bits << b.bits};
      case Op::Umin: return {std::min(a.bits, b.bits)};
      case Op::Ftoi: return whole(-0x1p31, 0x1p31 - 1);
      case Op::Ftou: return whole(0, 0x1p32 - 1);
      case Op::Itof: return Of(i);
      case Op::Movc: return {a.bits != 0 ? b.bits : source(2).bits};
      case Op::Ld: return Texel(a.bits, Read(first, 1).bits);
      case Op::LdRaw: return {shared_[a.bits / 4]};
      default: return a;
    }
  }

  // Returns the next instruction.
  Word Step(Word at) {
    const Instruction& instruction = program_.code[at];
    const auto& operands = instruction.operands;
    const auto holds = [&] {
      return (Read(operands[0], 0).bits != 0) == instruction.tests_nonzero;
    };
    switch (instruction.op) {
      case Op::If: return holds() ? at + 1 : instruction.target;
      case Op::Breakc:
      case Op::Continuec: return holds() ? instruction.target : at + 1;
      case Op::Else:
      case Op::EndLoop: return instruction.target;
      case Op::StoreRaw: shared_[thread_] = Read(operands[2], 0).bits; break;
      case Op::StoreUavTyped:
        for (int c = 0; c < 4; ++c) colors_[thread_][c] = Read(operands[2], c).bits;
        break;
      default: {
        if (InfoOf(instruction.op).destinations == 0) break;
        Number result = Compute(instruction);
        if (instruction.saturates) result = Of(Real(result) > 0 ? std::min(Real(result), 1.0) : 0);
        for (int c = 0; c < 4; ++c) {
          if (operands[0].mask >> c & 1)
            registers_[thread_][4 * operands[0].first_register + c] = result;
        }
      }
    }
    return at + 1;
  }

  const Program& program_;
  const Resource& texture_;
  std::mt19937 random_;
  int thread_ = 0;
  bool divided_by_zero_ = false;
  std::array<std::vector<Number>, kThreads> registers_;
  std::array<Word, kThreads> shared_{};
  Colors colors_{};
};

}  // namespace reference::dxbc::random_code
