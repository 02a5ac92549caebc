#include "reference/refinement/affine.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace reference::dxbc {
namespace {

// The share of its operands that a few steps of our own arithmetic may lose, in doubles.
constexpr double kOwnError = 0x1p-50;

float RoundedUp(double size) { return static_cast<float>(size * (1 + 0x1p-22) + 0x1p-126); }

// Calls `visit` with each symbol of either, and its weight in p a + q b. Returns the sum of the
// sizes of all that went into those.
double ForEachTerm(double p, const Affine& a, double q, const Affine& b, const auto& visit) {
  constexpr Symbol kEnd = ~Symbol{0};
  double sizes = 0;
  for (int i = 0, j = 0; i < a.count || j < b.count;) {
    const Symbol of_a = i < a.count ? a.terms[i].symbol : kEnd,
                 of_b = j < b.count ? b.terms[j].symbol : kEnd;
    const double x = of_a <= of_b ? p * a.terms[i++].weight : 0,
                 y = of_b <= of_a ? q * b.terms[j++].weight : 0;
    sizes += std::abs(x) + std::abs(y);
    visit(std::min(of_a, of_b), x + y);
  }
  return sizes;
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

void Affine::SetSlack(Symbol symbol, double all, double multiplied) {
  if (all == 0) return;
  slack_symbol = symbol, slack = RoundedUp(all), aged = static_cast<float>(multiplied);
  known = known && std::isfinite(slack);
}

Affine Combined(double p, const Affine& a, double q, const Affine& b, double offset, double error,
                Symbol fresh) {
  std::array<Affine::Term, 2 * Affine::kRoom> all;
  int count = 0;
  double radius = 0;
  const double sizes = ForEachTerm(p, a, q, b, [&](Symbol symbol, double weight) {
    const auto rounded = static_cast<float>(weight);
    error += std::abs(weight - rounded), radius += std::abs(rounded);
    all[count] = {symbol, rounded};
    count += rounded != 0 ? 1 : 0;
  });
  error += kOwnError * (sizes + std::abs(p * a.centre) + std::abs(q * b.centre) + std::abs(offset));
  if (!a.known || !b.known || !(radius + error < 0x1p126)) return {};

  // One place is for `fresh`, and one for the slack.
  for (; count > Affine::kRoom - 2; --count) {
    int least = 0;
    for (int i = 1; i < count; ++i)
      least = std::abs(all[i].weight) < std::abs(all[least].weight) ? i : least;
    error += std::abs(all[least].weight);
    for (int i = least + 1; i < count; ++i) all[i - 1] = all[i];
  }
  Affine form = Affine::Exactly(p * a.centre + q * b.centre + offset);
  for (; form.count < count; ++form.count) form.terms[form.count] = all[form.count];
  form.terms[form.count++] = {fresh, RoundedUp(error)};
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
