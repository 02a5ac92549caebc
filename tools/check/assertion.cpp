#include "check/assertion.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/ranges.h"
#include "judge/describe.h"
#include "judge/output.h"
#include "judge/picture.h"
#include "reference/texture/srgb.h"

namespace glassproof {
namespace {

// As a pixel is proved. The range is the number's own size, or 1 if that is more.
bool IsNarrow(const Held& held) {
  const double range = std::max(std::abs(held.nominal), held.is_float ? 1.0 : 0.0);
  return held.lo == held.hi || (held.hi - held.lo) / 2 <= kProvedLevels / 255 * range;
}

std::string Shown(double number, bool is_float = true) {
  return Significant(number, is_float ? 7 : 10);
}

std::string Shown(const ValueRange& range) {
  const int digits = range.lo == range.hi ? 10 : 7;
  const std::string lo = Significant(range.lo, digits), hi = Significant(range.hi, digits);
  return lo == hi ? lo : fmt::format("from {} to {}", lo, hi);
}

std::string Shown(const Held& held) {
  if (held.lo == held.hi) return Shown(held.nominal, held.is_float);
  return fmt::format("{} in [{}, {}]", Shown(held.nominal, held.is_float), Significant(held.lo, 9),
                     Significant(held.hi, 9));
}

// Few digits ask for little, which is easily overlooked.
std::string SlackOf(const Expected& expected) {
  double slack = 0;
  for (const std::optional<ValueRange>& range : expected.numbers) {
    if (range && expected.kind != Expected::Kind::Range)
      slack = std::max(slack, (range->hi - range->lo) / 2);
  }
  return slack < 0.01 ? "" : fmt::format(" (to +-{:.1g})", slack);
}

// What was wanted where that is missed, and else what the shader gives.
Image8 PictureOfWanted(const Numbers& numbers, const Region& pixels, const Wanted& wanted) {
  const Format& format = numbers.Output().format;
  Image8 picture = PictureOf(numbers.Output());
  pixels.ForEach([&](int x, int y) {
    Eigen::Array4d color(0, 0, 0, 1);
    for (int c = 0; c < numbers.Channels(); ++c) {
      const double own = numbers.At(x, y, c).nominal;
      const std::optional<ValueRange> range = wanted(x, y, c);
      color[c] = !range || range->Holds(own) ? own
                 : range->hi - range->lo > 0.2 && !std::isnan(own)
                     ? std::clamp(own, range->lo, range->hi)
                     : (range->lo + range->hi) / 2;
    }
    if (format.IsInteger()) color.head<3>() /= 255, color[3] = 1;
    picture(x, y) =
        Depict(Quantity::Channels, format.IsSrgb() ? AsSrgbShows(color) : color, picture.Bounds());
  });
  return picture;
}

// A level of a picture stands for all that rounds to it.
Wanted WantedOf(const ImageFile& file, const Format& format) {
  return [&file, format](int x, int y, int c) -> std::optional<ValueRange> {
    if (c == 3 && !file.has_alpha) return {};
    const double level = file.image(x, y)[c];
    if (file.bits == 32) return ValueRange{level, level};
    const double white = file.bits == 16 ? 65535 : 255, step = std::round(level * white / 255);
    if (format.IsInteger()) return ValueRange{step, step};
    const auto linear = [&](double number) {
      return format.IsSrgb() && c < 3 ? reference::LinearFromSrgb(std::max(number, 0.0)) : number;
    };
    return ValueRange{linear((step - 0.5) / white), linear((step + 0.5) / white)};
  };
}

class Asserter {
 public:
  Asserter(const JobPass& pass, const Numbers& numbers, std::string name, double min_proved)
      : pass_(pass), numbers_(numbers), name_(std::move(name)), min_proved_(min_proved) {}

  Assertion Of(const Expected& expected) const {
    const Region pixels = expected.pixels.value_or(numbers_.Bounds());
    if (!numbers_.Bounds().Contains(pixels))
      Refuse(fmt::format("it has {}x{} places, and ({}, {}) lies beyond them",
                         numbers_.Bounds().Width(), numbers_.Bounds().Height(), pixels.right - 1,
                         pixels.bottom - 1));
    Assertion assertion = expected.kind == Expected::Kind::Image    ? OfImage(expected, pixels)
                          : expected.kind == Expected::Kind::Values ? OfValues(expected, pixels)
                                                                    : OfValue(expected, pixels);
    const std::string place = !expected.pixels ? ""
                              : pixels.Area() == 1
                                  ? fmt::format(" at ({}, {})", pixels.left, pixels.top)
                                  : fmt::format(" in {}x{} from ({}, {})", pixels.Width(),
                                                pixels.Height(), pixels.left, pixels.top);
    assertion.pass = pass_.name;
    assertion.claim = fmt::format("{}{} is {}{}", name_, place, expected.text, SlackOf(expected));
    return assertion;
  }

 private:
  [[noreturn]] void Refuse(const std::string& why) const {
    throw InputError("{}: what is expected of {} does not fit: {}", pass_.shader, name_, why);
  }

  Assertion OfValue(const Expected& expected, const Region& pixels) const {
    const auto& wanted = expected.numbers;
    if (std::ssize(wanted) > numbers_.Channels())
      Refuse(fmt::format("it has {} channels, and {} numbers are given", numbers_.Channels(),
                         wanted.size()));
    const auto at = [&](int, int, int c) {
      return wanted.size() == 1 ? wanted[0] : c < std::ssize(wanted) ? wanted[c] : std::nullopt;
    };
    return Assess(numbers_, pixels, at, min_proved_);
  }

  Assertion OfValues(const Expected& expected, const Region& from) const {
    const Region bounds = numbers_.Bounds();
    const auto index = [&](int x, int y) {
      return (std::ptrdiff_t{y - from.top} * bounds.Width() + x - from.left) * numbers_.Channels();
    };
    const std::ptrdiff_t room = index(0, bounds.bottom), count = std::ssize(expected.numbers);
    const bool of_call = numbers_.OfFunction() && !expected.pixels;
    if (of_call && count == 1)
      return Assess(
          numbers_, bounds, [&](int, int, int) { return expected.numbers[0]; }, 1);
    if (of_call ? count != room : count > room)
      Refuse(fmt::format("it has {} number{}, and is given {}", room, room == 1 ? "" : "s", count));
    const auto at = [&](int x, int y, int c) {
      const std::ptrdiff_t i = index(x, y) + c;
      return i >= 0 && i < count ? expected.numbers[i] : std::nullopt;
    };
    return Assess(numbers_, bounds, at, 1);
  }

  Assertion OfImage(const Expected& expected, const Region& pixels) const {
    if (numbers_.Output().IsBuffer()) Refuse("it is no picture");
    const ImageFile file = ReadDeepImage(expected.image, kMaxTexels);
    if (file.image.Bounds() != numbers_.Bounds())
      Refuse(fmt::format("it is {}x{}, and {} is {}x{}", numbers_.Bounds().Width(),
                         numbers_.Bounds().Height(), expected.image, file.image.Width(),
                         file.image.Height()));
    return Assess(numbers_, pixels, WantedOf(file, numbers_.Output().format), min_proved_);
  }

  const JobPass& pass_;
  const Numbers& numbers_;
  std::string name_;
  double min_proved_;
};

void AddReturned(const Subject& subject, const Numbers& numbers, const dxbc::Resource* written,
                 CheckResult& result) {
  std::vector<std::string> wide;
  for (int i = 0; i < numbers.Bounds().Width(); ++i) {
    const Held held = numbers.At(i, 0, 0);
    result.returned.push_back(
        {numbers.NameOf(i, 0, 0), held.nominal, held.lo, held.hi,
         written ? std::optional(numbers.In(*written, i, 0, 0)) : std::nullopt, held.is_float});
    if (!IsNarrow(held)) wide.push_back(numbers.NameOf(i, 0, 0));
  }
  result.proved = 1 - 1.0 * wide.size() / result.returned.size();
  if (!wide.empty())
    result.doubts.push_back(fmt::format("Devices may differ widely in {} of {}.",
                                        fmt::join(wide, ", "), subject.pass.function));
}

}  // namespace

Region Numbers::Bounds() const {
  return allowed_.Typed() ? allowed_.Bounds() : Region::OfSize(allowed_.size[0] / Channels(), 1);
}

int Numbers::Channels() const {
  return allowed_.Typed() ? allowed_.format.channels
                          : static_cast<int>(std::max(allowed_.stride, 1u));
}

std::size_t Numbers::WordAt(int x, int y, int channel) const {
  return allowed_.ElementAt(x, y) * (allowed_.Typed() ? 4 : Channels()) + channel;
}

Held Numbers::At(int x, int y, int channel, const ValueRange& wanted) const {
  const std::size_t word = WordAt(x, y, channel);
  const dxbc::Value& value = allowed_.values[word];
  const Format& format = allowed_.format;
  if (allowed_.Typed()) {
    Held held = HeldIn(allowed_, word);
    if (format.IsInteger() || !format.Has(channel) || !std::isfinite(held.nominal)) return held;
    const Interval computed = AllowedFor(value, format, channel);
    held.lo = std::min(held.lo, std::clamp(computed.lo, format.Least(channel), held.hi));
    held.hi = std::max(held.hi, std::min(computed.hi, format.Largest(channel)));
    return held;
  }

  const auto guessed = [&] {
    const dxbc::Scalar whole = wanted.lo < 0 ? dxbc::Scalar::Int : dxbc::Scalar::Uint;
    const std::optional<Word> bits = WordOf(wanted.lo, whole);
    if (value.kind == dxbc::Value::Kind::Floats) return dxbc::Scalar::Float;
    if (wanted.lo == wanted.hi && bits && value.Admits(*bits)) return whole;
    return HeldIn(allowed_, word).is_float ? dxbc::Scalar::Float : dxbc::Scalar::Int;
  };
  const dxbc::Scalar scalar = OfFunction() ? returns_[x].scalar : guessed();
  if (scalar == dxbc::Scalar::Float || value.taint.Level() >= dxbc::Effect::Nan)
    return HeldIn(allowed_, word, true);
  const dxbc::Integers range = scalar == dxbc::Scalar::Int ? value.AsSigned() : value.AsUnsigned();
  return {NumberOf(value.nominal, scalar), static_cast<double>(range.lo),
          static_cast<double>(range.hi), false};
}

double Numbers::In(const dxbc::Resource& written, int x, int y, int channel) const {
  const Format& format = written.format;
  const dxbc::Scalar scalar =
      OfFunction()          ? returns_[x].scalar
      : !written.Typed()    ? (At(x, y, channel).is_float ? dxbc::Scalar::Float : dxbc::Scalar::Int)
      : !format.IsInteger() ? dxbc::Scalar::Float
      : format.encoding == Encoding::Int ? dxbc::Scalar::Int
                                         : dxbc::Scalar::Uint;
  return NumberOf(written.Bits(WordAt(x, y, channel)), scalar);
}

std::string Numbers::NameOf(int x, int y, int channel) const {
  if (OfFunction()) return returns_[x].name;
  if (!allowed_.IsBuffer()) return fmt::format("{} of pixel ({}, {})", "RGBA"[channel], x, y);
  return Channels() == 1 ? fmt::format("element {}", x)
                         : fmt::format("number {} of element {}", channel, x);
}

Assertion Assess(const Numbers& numbers, const Region& pixels, const Wanted& wanted,
                 double min_proved) {
  struct Extreme {
    double size = 0;
    int x = 0, y = 0, channel = 0;
  } worst, widest;
  std::size_t asked = 0, missed = 0, narrow = 0;
  Image<float> misses(numbers.Bounds());
  std::ranges::fill(misses.Pixels(), 0.0f);
  pixels.ForEach([&](int x, int y) {
    bool any = false, all_narrow = true;
    for (int c = 0; c < numbers.Channels(); ++c) {
      const std::optional<ValueRange> range = wanted(x, y, c);
      if (!range) continue;
      const Held held = numbers.At(x, y, c, *range);
      const bool meets = held.lo <= range->hi && range->lo <= held.hi;
      const double gap = std::max(held.lo - range->hi, range->lo - held.hi),
                   miss = meets             ? 0
                          : std::isnan(gap) ? 1e30
                                            : std::clamp(gap, 1e-30, 1e30);
      misses(x, y) = std::max(misses(x, y), static_cast<float>(miss));
      if (miss > worst.size) worst = {miss, x, y, c};
      if (!IsNarrow(held) && held.hi - held.lo > widest.size) widest = {held.hi - held.lo, x, y, c};
      any = true, all_narrow &= IsNarrow(held);
    }
    asked += any, missed += misses(x, y) > 0, narrow += any && all_narrow;
  });

  const auto in_words = [&](const Extreme& one) {
    const ValueRange range = *wanted(one.x, one.y, one.channel);
    return fmt::format("{} is {}, and should be {}", numbers.NameOf(one.x, one.y, one.channel),
                       Shown(numbers.At(one.x, one.y, one.channel, range)), Shown(range));
  };
  Assertion assertion;
  if (missed > 0) {
    assertion.outcome = Outcome::Failed;
    assertion.finding =
        asked == 1 ? in_words(worst)
                   : fmt::format("{} of {} miss it; at worst, {}", missed, asked, in_words(worst));
    if (numbers.Output().IsBuffer()) return assertion;
    Illustrate(assertion.pictures, PictureOfWanted(numbers, pixels, wanted),
               PictureOf(numbers.Output()), misses);
  } else if (static_cast<double>(narrow) < min_proved * static_cast<double>(asked) || narrow == 0) {
    assertion.outcome = Outcome::Inconclusive;
    assertion.finding = asked == 0 ? "it says nothing of any number"
                                   : fmt::format("the bounds are too wide to tell in {} of {}: {}",
                                                 asked - narrow, asked, in_words(widest));
  }
  return assertion;
}

std::size_t OutputNamed(const std::string& name, const JobPass& pass, const BoundPass& bound) {
  if (name.empty()) return bound.outputs.size() - 1;
  std::vector<std::string> names;
  for (const BoundPass::Output& output : bound.outputs) names.push_back(output.resource);
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) UnknownName(pass, "output", name, names);
  return static_cast<std::size_t>(found - names.begin());
}

void AssessPass(const Subject& subject, const BoundPass& bound,
                const std::vector<dxbc::Resource>& written, CheckResult& result) {
  const JobPass& pass = subject.pass;
  const std::vector<Returned>&returns = subject.shader.returns, none;
  if (pass.wanted || (pass.expected.empty() && returns.empty())) return;
  BoundPass refined = bound;
  refined.invocation.refines = true;
  Prediction whole = Predict(subject, std::move(refined), Scale::Full);
  const std::size_t usual = OutputNamed(returns.empty() ? "" : kReturned, pass, bound);
  if (!returns.empty())
    AddReturned(subject, {whole.Output(usual), returns},
                written.empty() ? nullptr : &written[usual], result);

  for (const Expected& expected : pass.expected) {
    const std::size_t index =
        expected.output.empty() ? usual : OutputNamed(expected.output, pass, bound);
    const Numbers numbers(whole.Output(index), index == usual ? returns : none);
    const Asserter asserter(pass, numbers,
                            numbers.OfFunction() ? pass.function : bound.outputs[index].resource,
                            result.min_proved);
    const Assertion& assertion = result.assertions.emplace_back(asserter.Of(expected));
    if (assertion.outcome == Outcome::Inconclusive)
      result.doubts.push_back(
          fmt::format("That {} is not proved: {}.", assertion.claim, assertion.finding));
  }
}

}  // namespace glassproof
