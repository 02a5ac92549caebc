// What makes a shader draw differently from one GPU to the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace reference::dxbc {

enum class HazardKind : std::uint8_t {
  Nan,
  Infinity,
  PowOfNegative,
  RootOfNegative,
  NormalizeZero,
  Overflow,
  DivergentDerivative,
  UnwrittenOutput,
  UnwrittenRegister,
  UnwrittenGroupMemory,
  MissingBarrier,
  Race,
  OutOfBounds,
  VariantPosition,
  Unstable,  // which no value is tainted with: it shows between two devices
};

struct HazardText {
  std::string_view id;  // for scripts
  std::string_view description;
};

constexpr HazardText TextOf(HazardKind kind) {
  constexpr HazardText kTexts[] = {
      {"nan", "a NaN"},
      {"infinity", "an infinity"},
      {"pow-of-negative", "pow or log of a negative number gives NaN"},
      {"sqrt-of-negative", "the square root of a negative number is NaN"},
      {"normalize-zero", "normalising a zero vector gives NaN"},
      {"overflow", "a number is too large for its precision or its format"},
      {"divergent-derivative", "a derivative in divergent flow is undefined"},
      {"unwritten-output", "an unwritten output is undefined"},
      {"unwritten-register", "a read of an unwritten variable is undefined"},
      {"unwritten-group-memory", "a read of unwritten group memory is undefined"},
      {"missing-barrier", "a missing barrier: another thread of the group writes this memory"},
      {"race", "a race: another thread writes this element"},
      {"out-of-bounds", "an index is out of bounds"},
      {"variant-position",
       "the depth test needs two vertex shaders to give the same position, which they need not"},
      {"unstable", "two conforming devices draw visibly different pictures"},
  };
  return kTexts[static_cast<int>(kind)];
}

// What a hazard has made of a value, from the least to the most serious.
enum class Effect : std::uint8_t {
  None,
  Possible,  // it occurs only if rounding goes one way
  Absorbed,  // it occurred, but a later instruction made a number of it
  Infinite,
  Nan,
  Undefined,
};

// Goes with a value from the instruction where a hazard arose. The more serious is the greater.
class Taint {
 public:
  Taint() = default;
  Taint(Effect effect, HazardKind kind, std::uint32_t instruction)
      : bits_(static_cast<std::uint32_t>(effect) << 28 | static_cast<std::uint32_t>(kind) << 20 |
              (kLast - instruction)) {}

  explicit operator bool() const { return bits_ != 0; }
  Effect Level() const { return static_cast<Effect>(bits_ >> 28); }
  HazardKind Kind() const { return static_cast<HazardKind>(bits_ >> 20 & 0xff); }
  std::uint32_t Origin() const { return kLast - (bits_ & kLast); }
  bool OfArithmetic() const { return Kind() <= HazardKind::Overflow; }
  Taint As(Effect effect) const { return *this ? Taint(effect, Kind(), Origin()) : Taint(); }

  // Of a result that cannot be NaN or infinite, such as a comparison's.
  Taint Absorbed() const {
    if (Level() == Effect::Nan) return As(Effect::Absorbed);
    return Level() == Effect::Infinite || (Level() == Effect::Possible && OfArithmetic()) ? Taint()
                                                                                          : *this;
  }

  bool operator<(const Taint& other) const { return bits_ < other.bits_; }
  bool operator==(const Taint&) const = default;

 private:
  static constexpr std::uint32_t kLast = (1 << 20) - 1;
  std::uint32_t bits_ = 0;
};

// A taint that was found in an output.
struct Hazard {
  bool ReachesOutput() const { return taint.Level() > Effect::Absorbed; }

  Taint taint;
  std::size_t count = 0;  // of pixels, or of a buffer's elements
  int x = 0, y = 0;       // the first of them
  bool clamped = false;   // it is NaN or infinity there, of which the format makes a number
};

}  // namespace reference::dxbc
