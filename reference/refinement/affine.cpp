#include "reference/refinement/affine.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <utility>

namespace reference::dxbc {
namespace {

// The share of its operands that a few steps of our own arithmetic may lose, in doubles.
constexpr double kOwnError = 0x1p-50;

// Smaller weights would soon be denormal, which is slow.
constexpr double kLeastWeight = 0x1p-100;

float RoundedUp(double size) { return static_cast<float>(size * (1 + 0x1p-22) + kLeastWeight); }

// Calls `visit` with each symbol of either, and its weight in p a + q b. Returns the sum of the
// sizes of all that went into those.
double ForEachTerm(double p, const Affine& a, double q, const Affine& b, const auto& visit) {
  // No processor could predict a branch on the symbols.
  const double ps[] = {0, p}, qs[] = {0, q};
  double sizes = 0;
  for (const Affine::Term *i = a.terms.data(), *j = b.terms.data();;) {
    const Symbol symbol = std::min(i->symbol, j->symbol);
    if (symbol == Affine::Term().symbol) return sizes;
    const bool of_a = i->symbol == symbol, of_b = j->symbol == symbol;
    const double x = ps[of_a] * i->weight, y = qs[of_b] * j->weight;
    i += of_a, j += of_b;
    sizes += std::abs(x) + std::abs(y);
    visit(symbol, x + y);
  }
}

}  // namespace

Affine Affine::Within(const Reals& range, Symbol fresh) {
  Affine form = Exactly(range.Middle());
  if (range.lo < range.hi)
    form.terms[form.count++] = {fresh, RoundedUp(range.Half() + kOwnError * std::abs(form.centre))};
  form.known = std::isfinite(form.Radius());
  return form;
}

Affine Affine::operator-() const {
  Affine negated = *this;
  negated.centre = -centre, negated.slack = -slack;
  for (int i = 0; i < count; ++i) negated.terms[i].weight = -terms[i].weight;
  return negated;
}

double Affine::Radius() const {
  double radius = 0;
  for (int i = 0; i < count; ++i) radius += std::abs(terms[i].weight);
  return radius;
}

Reals Affine::Range() const {
  const double radius = Radius() + Slack();
  const double reach = radius + 4 * kOwnError * (radius + std::abs(centre));
  return {centre - reach, centre + reach};
}

Affine Affine::Held() const {
  Affine held = *this;
  if (slack != 0) held.terms[held.count++] = {slack_symbol, slack};
  held.slack_symbol = 0, held.slack = held.aged = 0;
  return held;
}

void Affine::Condense(int most, Symbol own) {
  if (count <= most || terms[count - 1].symbol != own) return;
  double lump = std::abs(terms[count - 1].weight);
  for (; count > most; --count) {
    Term* const least = std::ranges::min_element(terms.data(), &terms[count - 1], {},
                                                 [](Term term) { return std::abs(term.weight); });
    lump += std::abs(least->weight);
    for (Term* term = least; term < &terms[count]; ++term) term[0] = term[1];
  }
  terms[count - 1].weight = RoundedUp(lump);
}

void Affine::SetSlack(Symbol symbol, double all, double multiplied) {
  if (all == 0) return;
  slack_symbol = symbol, slack = RoundedUp(all), aged = static_cast<float>(multiplied);
  known = known && std::isfinite(slack);
}

Affine Combined(double p, const Affine& a, double q, const Affine& b, double offset, double error,
                Symbol fresh) {
  Affine form;
  if (!a.known || !b.known) return form;
  // A rank is a weight's size, with its place in the lowest bits.
  constexpr int kMost = 2 * Affine::kRoom, kPlace = 31, kGone = 0x7fffffff;
  static_assert(kMost <= kPlace + 1);
  Symbol symbols[kMost];
  float weights[kMost];
  std::array<std::int32_t, kMost> ranks;
  ranks.fill(kGone);
  int count = 0;
  const double sizes = ForEachTerm(p, a, q, b, [&](Symbol symbol, double weight) {
    symbols[count] = symbol;
    weights[count] = static_cast<float>(std::abs(weight) < 2 * kLeastWeight ? 0 : weight);
    error += std::abs(weight - weights[count]);
    ranks[count] = (std::bit_cast<std::int32_t>(std::abs(weights[count])) & ~kPlace) | count;
    count += weights[count] != 0 ? 1 : 0;
  });
  if (count < kMost) ranks[count] = kGone;
  error += kOwnError * (sizes + std::abs(p * a.centre) + std::abs(q * b.centre) + std::abs(offset));
  if (!(sizes + error < 0x1p126)) return form;

  // One place is for `fresh`, and one for the slack.
  for (int left = count; left > Affine::kRoom - 2; --left) {
    std::int32_t least = kGone;
    for (const std::int32_t rank : ranks) least = std::min(least, rank);
    for (std::int32_t& rank : ranks) rank = rank == least ? kGone : rank;
    error += std::abs(std::exchange(weights[least & kPlace], 0.0f));
  }
  int kept = 0;
  for (int i = 0; i < count; ++i) {
    form.terms[kept] = {symbols[i], weights[i]};
    kept += weights[i] != 0 ? 1 : 0;
  }
  form.terms[kept] = {fresh, RoundedUp(error)};
  form.centre = p * a.centre + q * b.centre + offset, form.count = kept + 1, form.known = true;
  return form;
}

Reals RangeOfDifference(const Affine& a, const Affine& b, double q) {
  if (!a.known || !b.known) return {-HUGE_VAL, HUGE_VAL};
  double radius = a.Slack() + std::abs(q) * b.Slack();
  const double sizes =
      ForEachTerm(1, a, -q, b, [&](Symbol, double weight) { radius += std::abs(weight); });
  radius += 4 * kOwnError * (radius + sizes + std::abs(a.centre) + std::abs(q * b.centre));
  const double centre = a.centre - q * b.centre;
  return {centre - radius, centre + radius};
}

}  // namespace reference::dxbc
