// What is known of one expression, and what each operation makes of that.
#pragma once

#include <span>
#include "reference/refinement/affine.h"
#include "reference/refinement/graph.h"

namespace reference::dxbc {

// An expression's own unknowns are its error, its slack, and the shares of its terms.
inline constexpr int kMostShares = 6;
constexpr Symbol ErrorSymbol(Ref ref) { return ref * (2 + kMostShares); }
constexpr Symbol SlackSymbol(Ref ref) { return ErrorSymbol(ref) + 1; }
constexpr Symbol ShareSymbol(Ref sum, int term) { return ErrorSymbol(sum) + 2 + term; }

// Ours: 22.3.2 lets a compiler regroup arithmetic, and sets no bound. A register holds one number,
// and a comparison, a choice or a function gets that one. A sum or a product need not, since the
// last steps that made the number may be done again for it, fused or regrouped. Those reach back
// through one product, and this many additions.
inline constexpr int kRedoneSums = 3;

struct Known {
  static Known Of(const Value& value) { return {value, value}; }

  // Takes in that its register holds one of these.
  void Narrow(const Value& narrower);
  // Makes the form and the bounds of the expression `ref` each as narrow as the other allows.
  void BoundByForm();
  void FormByBounds(Ref ref);

  Value value;
  Value regrouped;  // as a sum or a product may get it
  Affine form;      // holds both
  // How far those two may each be from the exact result, as a share of it. Where terms may cancel
  // it is infinite, and only the form's slack says.
  float play = 0;
  Ref same = 0;   // the first expression that is equal to it on every device
  Ref cause = 0;  // an expression behind it whose cases, taken one by one, may be much narrower
};

// Of the expression `ref`, which has that rule and those operands. For any rule but Op::Movc.
Known Deduced(Ref ref, Rule rule, std::span<const Known* const> operands);

// Of a choice that may go either way.
Known EitherOf(Ref ref, const Known& yes, const Known& no);
// A product that reads it may still take apart a side whose terms cancel.
void KeepTerms(Known& either, const Known& yes, const Known& no);

// These improve on the product of a numerator and the reciprocal of a wide divisor. The second is
// for a numerator that is among the `terms` which the divisor, the expression `sum`, adds up.
void RefineQuotient(Known& quotient, const Known& numerator, const Known& divisor);
void RefineShare(Known& quotient, Ref ref, const Known& numerator, const Known& sum,
                 std::span<const Known* const> terms);

}  // namespace reference::dxbc
