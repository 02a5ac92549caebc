#pragma once

#include "reference/machine/value.h"

namespace reference::dxbc {

// Something on which conforming devices may differ, such as whether a sample is covered. It has a
// bit for each sample of a pixel, or the lowest bit alone.
struct Maybe {
  static Maybe Surely(Word bits) { return {bits, bits, bits}; }
  static Maybe Either(bool nominal) { return {nominal, 1, 0}; }
  // Whether a number from `lo` to `hi` is zero or more.
  static Maybe NotNegative(double nominal, double lo, double hi) {
    return {nominal >= 0, hi >= 0, lo >= 0};
  }

  Maybe operator&(const Maybe& b) const {
    return {nominal & b.nominal, can & b.can, must & b.must};
  }
  Maybe operator|(const Maybe& b) const {
    return {nominal | b.nominal, can | b.can, must | b.must};
  }
  Maybe operator!() const { return {nominal == 0, must == 0, can == 0}; }
  Maybe operator<<(int sample) const { return {nominal << sample, can << sample, must << sample}; }
  Maybe At(int sample) const {
    return {nominal >> sample & 1, can >> sample & 1, must >> sample & 1};
  }
  Maybe InAll() const { return {0 - nominal, 0 - can, 0 - must}; }
  Value Truth() const { return Value::Truth(nominal != 0, can != 0, must == 0); }

  Word nominal = 0, can = 0, must = 0;
};

// `yes` where it holds, and else `no`.
inline Value Select(const Maybe& condition, const Value& yes, const Value& no) {
  if (condition.must || !condition.can) return condition.must ? yes : no;
  return condition.nominal ? Join(yes, no) : Join(no, yes);
}

}  // namespace reference::dxbc
