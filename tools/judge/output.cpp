#include "judge/output.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>
#include <vector>

#include "judge/picture.h"
#include "reference/texture/tolerance.h"

namespace glassproof {
namespace {

using dxbc::Resource, dxbc::Value, reference::Word;

bool IsUndefined(const Value& value) { return value.taint.Level() >= dxbc::Effect::Nan; }

Interval AllowedForOdd(const Value& value, const Format& format) {
  const dxbc::Floats range = value.AsFloats();
  if (IsUndefined(value)) return {NAN, -HUGE_VAL, HUGE_VAL};
  if (range.nan && !format.IsNormalized()) return {value.Nominal(), -HUGE_VAL, HUGE_VAL};
  const auto [lo, hi, nan] = range.nan ? range | dxbc::Floats{0, 0} : range;  // NaN is stored as 0
  // A store clamps it, so no bound is too wide. These still suit the same pass drawn into float32.
  constexpr float kFar = 1e9f;
  if (format.IsNormalized())
    return {value.Nominal(), std::clamp(lo, -kFar, kFar), std::clamp(hi, -kFar, kFar)};

  if (format.encoding == Encoding::Float && value.IsExact() && std::isinf(lo)) return {lo, lo, hi};
  // What is too large for the format is stored as its largest number, or as infinity.
  const double largest = format.Largest(2);
  return {value.Nominal(), lo < -largest ? -HUGE_VAL : std::min<double>(lo, largest),
          hi > largest ? HUGE_VAL : std::max<double>(hi, -largest)};
}

EIGEN_ALWAYS_INLINE Interval AllowedInline(const Value& value, const Format& format) {
  const float lo = dxbc::AsFloat(value.low), hi = dxbc::AsFloat(value.high);
  const bool usual = !value.taint && !value.nan && -lo < 60000 && hi < 60000 &&
                     (value.kind == Value::Kind::Floats ||
                      (value.IsExact() && (value.low == 0 || std::abs(lo) >= dxbc::kLeastNormal)));
  return usual ? Interval(value.Nominal(), lo, hi) : AllowedForOdd(value, format);
}

std::vector<Rgba8> PaletteOfWidths() {
  std::vector<Rgba8> palette(256, {255, 0, 255, 255});
  for (int shade = 0; shade <= Sketch::kWidest; ++shade) {
    const auto grey = static_cast<std::uint8_t>(shade * 255 / Sketch::kWidest);
    palette[shade] = {grey, grey, grey, 255};
  }
  return palette;
}

// The rest are words, whose bits a float could not hold.
bool HoldsFloats(const Resource& resource) {
  return resource.Typed() && !resource.format.IsInteger();
}

// An integer's white is that of a byte.
bool IsFree(const Value& word) {
  if (IsUndefined(word)) return true;
  if (word.kind == Value::Kind::Integers) {
    const double size = std::min(word.nominal, 0 - word.nominal);
    return MayBeAnything({size, 0, 1.0 * (word.high - word.low)}, 255);
  }
  const dxbc::Floats range = word.AsFloats();
  return word.kind == Value::Kind::Floats &&
         (range.nan || MayBeAnything({word.Nominal(), range.lo, range.hi}));
}

bool Allows(const Value& word, Word bits) {
  const bool both_zero = word.IsExact() && ((word.low | bits) << 1) == 0;
  return IsUndefined(word) || both_zero || word.Admits(bits);
}

std::string WordInWords(Word bits, bool as_float) {
  return as_float ? fmt::format("{}", dxbc::AsFloat(bits)) : fmt::format("{:#x}", bits);
}

// As the target holds it.
Value WordAt(const Resource& allowed, std::size_t at) {
  return allowed.Typed() && allowed.format.IsInteger()
             ? dxbc::StoredAs(allowed.format, static_cast<int>(at % 4), allowed.values[at])
             : allowed.values[at];
}

// A buffer without types has each word taken for what it looks like.
PixelReading ReadingOfWords(const Resource& allowed, const Resource& actual, std::size_t element,
                            bool shorten) {
  PixelReading reading;
  for (int c = 0; c < static_cast<int>(allowed.Channels()); ++c) {
    const std::size_t at = element * allowed.WordsPerElement() + c;
    const Value word = WordAt(allowed, at);
    Word& flags = reading.flags[c];
    reading.actual[c] = actual.Bits(at), reading.expected[c] = word.nominal;
    if (!allowed.Typed() && word.kind != Value::Kind::Integers &&
        (word.kind == Value::Kind::Floats || std::isnormal(word.Nominal()))) {
      const dxbc::Floats range = word.AsFloats();
      flags = PixelReading::kFloats;
      reading.low[c] = reference::AsWord(range.lo), reading.high[c] = reference::AsWord(range.hi);
    } else {
      const bool is_signed = !allowed.Typed() || allowed.format.encoding == Encoding::Int;
      const dxbc::Integers range = is_signed ? word.AsSigned() : word.AsUnsigned();
      flags = is_signed ? PixelReading::kSigned : PixelReading::kUnsigned;
      reading.low[c] = static_cast<Word>(range.lo), reading.high[c] = static_cast<Word>(range.hi);
    }
    if (IsUndefined(word)) flags |= PixelReading::kUndefined;
    if (!Allows(word, actual.Bits(at))) flags |= PixelReading::kOutside;
    if (shorten && flags == PixelReading::kFloats && word.kind == Value::Kind::Floats)
      flags |= PixelReading::kShortened;
  }
  return reading;
}

// Also draws their widths, from the element `first` on.
Judgement JudgeWords(const Resource& allowed, const Resource& actual, std::size_t first,
                     Image<std::uint8_t>& widths) {
  Judgement judgement{{.pixels = allowed.Elements()}};
  auto& failure = judgement.result.failure;
  for (std::size_t element = 0; element < judgement.result.pixels; ++element) {
    bool free = false, bad = false;
    double width = 0;
    for (std::size_t c = 0; c < allowed.Channels(); ++c) {
      const std::size_t at = element * allowed.WordsPerElement() + c;
      const Value word = WordAt(allowed, at);
      const bool floats = word.kind == Value::Kind::Floats;
      free |= IsFree(word);
      width = std::max(width, floats ? (1.0 * word.AsFloats().hi - word.AsFloats().lo) / 2
                                     : (word.high - word.low) / 2.0);
      if (bad || Allows(word, actual.Bits(at))) continue;
      bad = true;
      if (++(failure ? *failure : failure.emplace()).bad_pixels > 1) continue;
      failure->worst_x = static_cast<int>((first + element) % widths.Width());
      failure->worst_y = static_cast<int>((first + element) / widths.Width());
      failure->cause = fmt::format("the first is element {}, which is {} and not from {} to {}",
                                   first + element, WordInWords(actual.Bits(at), floats),
                                   WordInWords(word.low, floats), WordInWords(word.high, floats));
    }
    judgement.widths.Add(width);
    judgement.result.unconstrained += free ? 1 : 0;
    widths.Pixels()[first + element] = free ? Sketch::kUnconstrained : 0;
  }
  return judgement;
}

Drawing DrawingOf(const Resource& allowed, const Resource& actual) {
  const Encoding encoding = actual.format.encoding;
  return {{.encoding = encoding, .raw = actual.Texels()},
          actual.Bounds(),
          encoding,
          allowed.format.channels};
}

bool HoldsLevels(Encoding encoding) {
  return encoding == Encoding::Unorm8 || encoding == Encoding::Srgb8;
}

PixelReading ReadingOfTexel(const Expectation& expected, const Drawing& drawing, int x, int y,
                            bool shorten) {
  return HoldsLevels(drawing.encoding) ? ReadingOfLevels(expected(x, y), drawing, x, y)
                                       : ReadingOfFloats(expected(x, y), drawing, x, y, 1, shorten);
}

Judgement JudgeFloats(const Resource& allowed, const Resource& actual, const Expectation& expected,
                      const Region& measured, Sketch* sketch) {
  const Drawing drawing = DrawingOf(allowed, actual);
  const Criteria criteria{expected, Quantity::Channels, measured, !allowed.IsBuffer(), sketch,
                          false};
  return std::move(Judge(criteria, {&drawing, 1})[0]);
}

}  // namespace

Interval AllowedFor(const Value& value, const Format& format, int channel) {
  return AllowedInline(value, format).Widened(reference::PackingError(format.encoding, channel));
}

Expectation ExpectationOf(const Resource& output, const Format& format) {
  std::array<double, 4> packing{};
  for (int c = 0; c < 4; ++c) packing[c] = reference::PackingError(format.encoding, c);
  return [&output, format, packing](int x, int y) -> reference::Vec4<Interval> {
    const Value* values = &output.values[4 * output.ElementAt(x, y)];
    reference::Vec4<Interval> pixel;
    for (int c = 0; c < 4; ++c)
      pixel[c] = c < output.format.channels && format.Has(c)
                     ? AllowedInline(values[c], format).Widened(packing[c])
                     : Interval(c == 3 ? 1 : 0);
    return pixel;
  };
}

bool Allows(const Resource& allowed, std::size_t element, const Resource& actual, std::size_t at) {
  const Format& format = allowed.format;
  const std::size_t words = allowed.WordsPerElement();
  if (!HoldsFloats(allowed)) {
    for (std::size_t c = 0; c < allowed.Channels(); ++c) {
      if (!Allows(WordAt(allowed, element * words + c), actual.Bits(at * words + c))) return false;
    }
    return true;
  }
  const Eigen::Array4f texel = actual.format.Decode(actual.BytesOf(at));
  for (int c = 0; c < format.channels; ++c) {
    const Interval before_storing = AllowedFor(allowed.values[element * words + c], format, c);
    if (format.Has(c) && Excess(texel[c], Stored(before_storing, format.encoding, c)) > 0)
      return false;
  }
  return true;
}

OutputJudge::OutputJudge(const Resource& whole)
    : sketch_{Image8(PictureBounds(whole)), Image<std::uint8_t>(PictureBounds(whole))},
      actual_(PictureBounds(whole)),
      target_(whole.Typed() ? whole.format.name : "words") {
  if (whole.IsBuffer()) std::ranges::fill(sketch_.widths.Pixels(), 0);
  if (whole.Typed() && HoldsLevels(whole.format.encoding))
    readings_.unit = whole.format.IsSrgb() ? "sRGB levels" : "levels";
  if (whole.IsBuffer()) readings_.element = whole.Typed() ? "Element" : "Word";
}

void OutputJudge::ReadFloats(const Drawing& drawing, const Expectation& expected, Drawn& to) {
  const bool shorten = actual_.Bounds().Area() > kMostExactReadings;
  const auto at = [&](int x, int y) { return ReadingOfTexel(expected, drawing, x, y, shorten); };
  std::ranges::move(packer_.Pack(drawing.region, at), std::back_inserter(to.tiles));
}

void OutputJudge::ReadElements(const Resource& allowed, const Resource& actual) {
  const Region region = PictureBounds(allowed);
  const std::size_t elements = allowed.StartOf(1);
  const bool shorten = actual_.Bounds().Area() > kMostExactReadings;
  const Drawing drawing = HoldsFloats(allowed) ? DrawingOf(allowed, actual) : Drawing();
  const Expectation expected = ExpectationOf(allowed, allowed.format);
  const auto at = [&](int x, int y) -> PixelReading {
    const int element = (y - region.top) * region.Width() + x;
    if (static_cast<std::size_t>(element) >= elements) return {.flags = {PixelReading::kAbsent}};
    return HoldsFloats(allowed) ? ReadingOfTexel(expected, drawing, element, 0, shorten)
                                : ReadingOfWords(allowed, actual, element, shorten);
  };
  std::ranges::move(packer_.Pack(region, at), std::back_inserter(stored_.tiles));
}

PackedReadings OutputJudge::TakeReadings(bool of_unrounded) {
  readings_.tiles = std::move(stored_.tiles);
  if (!of_unrounded) return std::move(readings_);
  auto replaced = readings_.tiles.begin();  // both are of the same bands, in the same order
  for (PackedReadings::Tile& tile : unrounded_.tiles) {
    replaced = std::ranges::find(replaced, readings_.tiles.end(), tile.region,
                                 &PackedReadings::Tile::region);
    *replaced = {tile.region, std::move(tile.packed), true};
  }
  return std::move(readings_);
}

void OutputJudge::Drawn::Add(Judgement part, const Region& whole) {
  if (!part.excess.Empty()) {
    if (excess.Empty()) excess = Image<float>(whole.Width(), whole.Height(), 0);
    part.excess.Bounds().ForEach([&](int x, int y) { excess(x, y) = part.excess(x, y); });
  }
  judgement.Add(std::move(part));
}

void OutputJudge::Look(const Resource& allowed, const Resource& actual) {
  const Region& whole = sketch_.expected.Bounds();
  const std::size_t first = static_cast<std::size_t>(allowed.top) * whole.Width();
  std::ranges::copy(PictureOf(actual, allowed.format.channels).Pixels(), &actual_.Pixels()[first]);
  const bool is_picture = HoldsFloats(allowed) && !allowed.IsBuffer();
  if (HoldsFloats(allowed)) {
    stored_.Add(JudgeFloats(allowed, actual, ExpectationOf(allowed, allowed.format),
                            actual.Bounds(), is_picture ? &sketch_ : nullptr),
                whole);
  }
  readings_.channels = static_cast<int>(allowed.Channels());
  if (is_picture)
    return ReadFloats(DrawingOf(allowed, actual), ExpectationOf(allowed, allowed.format), stored_);
  ReadElements(allowed, actual);
  Judgement of_words = JudgeWords(allowed, actual, first, sketch_.widths);
  if (!HoldsFloats(allowed)) stored_.Add(std::move(of_words), whole);
  std::ranges::copy(PictureOf(allowed).Pixels(), &sketch_.expected.Pixels()[first]);
}

void OutputJudge::LookUnrounded(const Resource& allowed, const Resource& redrawn) {
  const auto where_written = [&allowed, expected = ExpectationOf(allowed, redrawn.format)](int x,
                                                                                           int y) {
    if (allowed.written[allowed.ElementAt(x, y)] == dxbc::Written::Surely) return expected(x, y);
    return reference::Vec4<Interval>::Constant({0, -HUGE_VAL, HUGE_VAL}).eval();
  };
  Judgement part = JudgeFloats(allowed, redrawn, where_written, {}, nullptr);
  if (part.result.failure && !stored_.judgement.result.failure)
    ReadFloats(DrawingOf(allowed, redrawn), where_written, unrounded_);
  unrounded_.Add(std::move(part), sketch_.expected.Bounds());
}

CheckedOutput OutputJudge::Conclude() && {
  const Judgement& judgement = stored_.judgement;
  CheckedOutput output{.result = judgement.result,
                       .median_width = judgement.widths.Quantile(0.5),
                       .p99_width = judgement.widths.Quantile(0.99),
                       .pictured = sketch_.expected.Bounds(),
                       .expected = std::move(sketch_.expected),
                       .actual = std::move(actual_),
                       .widths = {std::move(sketch_.widths), PaletteOfWidths()}};
  PassResult& result = output.result;
  result.target = target_;
  const bool only_unrounded = !result.failure && unrounded_.judgement.result.failure;
  if (only_unrounded)
    result.failure = unrounded_.judgement.result.failure, result.target = "float32";
  if (const Image<float>& excess = (only_unrounded ? unrounded_ : stored_).excess; !excess.Empty())
    Illustrate(*result.failure, output.expected, output.actual, excess);
  output.readings = TakeReadings(only_unrounded);
  return output;
}

}  // namespace glassproof
