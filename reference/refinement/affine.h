// A number as a linear function of unknowns, each of which is from -1 to 1. Two numbers that have
// an unknown in common err together, so that it cancels in their difference.
#pragma once

#include <array>
#include <cstdint>

namespace reference::dxbc {

using Symbol = std::uint32_t;  // of an unknown

struct Reals {
  double Middle() const { return (lo + hi) / 2; }
  double Half() const { return (hi - lo) / 2; }

  double lo, hi;
};

struct Affine {
  struct Term {
    bool operator==(const Term&) const = default;

    Symbol symbol = ~Symbol{0};
    float weight = 0;
  };
  static constexpr int kRoom = 16;

  static Affine Exactly(double number) { return {.centre = number, .known = true}; }
  static Affine Within(const Reals& range, Symbol fresh);

  bool operator==(const Affine&) const = default;
  Affine operator-() const;

  double Radius() const;  // of its terms
  double Slack() const { return slack < 0 ? -slack : slack; }
  Reals Range() const;
  // The number as its register holds it, with the slack as one more term.
  Affine Held() const;
  // If its last term is `own`, that takes in the smallest others, until so many are left in all.
  void Condense(int most, Symbol own);
  // `symbol` must be above those of its terms.
  void SetSlack(Symbol symbol, double all, double multiplied = 0);

  double centre = 0;
  std::array<Term, kRoom + 1> terms;  // by symbol, and then blank ones
  int count = 0;
  bool known = false;  // if not, the number may not be finite

  // The rounding that arithmetic may do anew, each time that it reads this number.
  Symbol slack_symbol = 0;
  float slack = 0;
  float aged = 0;  // the part of it that has been through a product
};

// p a + q b + offset, give or take `error`, and without their slack. That error becomes the unknown
// `fresh`, which must be above theirs, and takes in the smallest terms where room is short.
Affine Combined(double p, const Affine& a, double q, const Affine& b, double offset, double error,
                Symbol fresh);

// The range of a - q b, with their slack taken as unrelated.
Reals RangeOfDifference(const Affine& a, const Affine& b, double q = 1);

}  // namespace reference::dxbc
