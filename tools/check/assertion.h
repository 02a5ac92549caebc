// Holds what an author expects to the intervals of an executed output.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/prediction.h"

namespace glassproof {

// An executed output as rows of pixels, or one row of elements or of a function's numbers.
class Numbers {
 public:
  // It refers to both. `returns` is empty unless the output is a function's.
  Numbers(const dxbc::Resource& allowed, const std::vector<Returned>& returns)
      : allowed_(allowed), returns_(returns) {}

  const dxbc::Resource& Output() const { return allowed_; }
  bool OfFunction() const { return !returns_.empty(); }
  Region Bounds() const;
  int Channels() const;
  // With both what the shader computes and what the format may store of that. A word that has no
  // type is taken as the kind of number that is `wanted`.
  Held At(int x, int y, int channel, const ValueRange& wanted = {0.5, 0.5}) const;
  // The same number in what a device wrote.
  double In(const dxbc::Resource& written, int x, int y, int channel) const;
  std::string NameOf(int x, int y, int channel) const;

 private:
  std::size_t WordAt(int x, int y, int channel) const;

  const dxbc::Resource& allowed_;
  const std::vector<Returned>& returns_;
};

// Nothing stands for any number.
using Wanted = std::function<std::optional<ValueRange>(int x, int y, int channel)>;

// It is met if each wanted number meets its interval, and that share of the pixels is narrow.
Assertion Assess(const Numbers& numbers, const Region& pixels, const Wanted& wanted,
                 double min_proved);

// Which of a pass's outputs has that name. Empty stands for the last. Throws InputError.
std::size_t OutputNamed(const std::string& name, const JobPass& pass, const BoundPass& bound);

// Adds to the result what becomes of the pass's expectations, and what its function returns.
// `written` is the device's, and may be empty. Throws InputError.
void AssessPass(const Subject& subject, const BoundPass& bound,
                const std::vector<dxbc::Resource>& written, CheckResult& result);

}  // namespace glassproof
