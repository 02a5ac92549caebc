#include "check/outputs.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "reference/numeric/parallel.h"
#include "check/picture.h"
#include "judge/bytecode.h"

namespace glassproof {
namespace {

using dxbc::Resource, dxbc::Value;

constexpr Rgba8 kUnconstrainedColor{255, 0, 255, 255};

// The verifier judges these. The rest are words, whose bits a float could not hold.
bool HoldsFloats(const Resource& resource) {
  return resource.Typed() && !resource.format.IsInteger();
}

bool IsFree(const Value& word) {
  if (word.taint.Level() >= dxbc::Effect::Nan) return true;
  if (word.kind != Value::Kind::Floats)
    return word.kind == Value::Kind::Integers &&
           word.high - word.low >= std::max(255u, std::min(word.nominal, 0 - word.nominal));
  const dxbc::Floats range = word.AsFloats();
  return !range.Finite() || range.hi - range.lo >= std::max(1.0f, std::abs(word.Nominal()));
}

bool Allows(const Value& word, Word bits) {
  const bool both_zero = word.IsExact() && ((word.low | bits) << 1) == 0;
  return word.taint.Level() >= dxbc::Effect::Nan || both_zero || word.Admits(bits);
}

std::string WordInWords(Word bits, bool as_float) {
  return as_float ? fmt::format("{}", dxbc::AsFloat(bits)) : fmt::format("{:#x}", bits);
}

CheckedOutput JudgeWords(const Resource& allowed, const Resource& actual) {
  CheckedOutput output{.result = {.pixels = allowed.Elements()}};
  const Region bounds = PictureBounds(allowed);
  output.widths = Image8(bounds.Width(), bounds.Height(), {0, 0, 0, 255});
  Widths widths;
  for (std::size_t element = 0; element < allowed.Elements(); ++element) {
    bool free = false, bad = false;
    double width = 0;
    for (std::size_t c = 0; c < allowed.Channels(); ++c) {
      const std::size_t at = element * allowed.WordsPerElement() + c;
      const Value& word = allowed.values[at];
      const bool floats = word.kind == Value::Kind::Floats;
      free |= IsFree(word);
      width = std::max(width, floats ? (1.0 * word.AsFloats().hi - word.AsFloats().lo) / 2
                                     : (word.high - word.low) / 2.0);
      if (bad || Allows(word, actual.Bits(at))) continue;
      bad = true;
      PassFailure& failure =
          output.result.failure ? *output.result.failure : output.result.failure.emplace();
      if (++failure.bad_pixels > 1) continue;
      failure.cause = fmt::format("the first is element {}, which is {} and not from {} to {}",
                                  element, WordInWords(actual.Bits(at), floats),
                                  WordInWords(word.low, floats), WordInWords(word.high, floats));
    }
    widths.Add(width);
    output.result.unconstrained += free ? 1 : 0;
    if (free) output.widths.Pixels()[element] = kUnconstrainedColor;
  }
  output.median_width = widths.Quantile(0.5);
  output.p99_width = widths.Quantile(0.99);
  return output;
}

Drawing DrawingOf(const Resource& actual, int channels) {
  const Encoding encoding = actual.format.encoding;
  return {{.encoding = encoding, .raw = actual.Texels()}, actual.Bounds(), encoding, channels};
}

// From black for one level alone to white for as many as may count as proved.
Image8 WidthsPicture(const Expectation& expected, const Drawing& drawing) {
  Image8 picture(drawing.region);
  reference::ForEachPixel(drawing.region, [&](int x, int y) {
    const reference::Vec4<Interval> pixel = expected(x, y);
    double width = 0;
    for (int c = 0; c < drawing.channels; ++c) {
      const Interval allowed = Stored(pixel[c], drawing.encoding);
      width = std::max(width, (allowed.hi - allowed.lo) / 2 * 255);
    }
    const auto grey = static_cast<std::uint8_t>(255 * std::min(width / kProvedLevels, 1.0));
    const bool free = !(width < 127) && Unconstrained(pixel, drawing, Quantity::Channels);
    picture(x, y) = free ? kUnconstrainedColor : Rgba8{grey, grey, grey, 255};
  });
  return picture;
}

CheckedOutput JudgeFloats(const Resource& allowed, const Resource& actual) {
  const Expectation expected = ExpectationOf(allowed);
  const Drawing drawing = DrawingOf(actual, allowed.format.channels);
  const auto [result, widths] =
      Judge({expected, Quantity::Channels, drawing.region, !allowed.IsBuffer()}, {&drawing, 1})[0];
  return {.result = result,
          .median_width = widths.Quantile(0.5),
          .p99_width = widths.Quantile(0.99),
          .widths = allowed.IsBuffer() ? JudgeWords(allowed, actual).widths
                                       : WidthsPicture(expected, drawing)};
}

}  // namespace

CheckedOutput JudgeOutput(const Resource& allowed, const Resource& actual) {
  CheckedOutput output =
      HoldsFloats(allowed) ? JudgeFloats(allowed, actual) : JudgeWords(allowed, actual);
  output.result.target = allowed.Typed() ? allowed.format.name : "words";
  output.expected = PictureOf(allowed);
  output.actual = PictureOf(actual, allowed.format.channels);
  return output;
}

Resource AsStored(Resource output, const Format& format) {
  for (std::size_t word = 0; word < output.values.size(); ++word) {
    Value& value = output.values[word];
    const auto channel = static_cast<int>(word % output.WordsPerElement());
    if (value.taint.Level() >= dxbc::Effect::Nan || channel >= output.format.channels)
      value = Value::Anything();
    if (output.Typed()) value = dxbc::StoredAs(format, channel, value);
    value.taint = {};  // it names an instruction of this pass
  }
  output.format = format;
  return output;
}

Resource WithUndefinedFrom(int first, Resource written) {
  if (!written.Typed() || first >= written.format.channels) return written;
  std::vector<Value> values(4 * written.Elements());
  for (std::size_t word = 0; word < values.size(); ++word) {
    const auto channel = static_cast<int>(word % 4);
    values[word] = channel < first ? written.Load(word) : written.AnyValue(channel);
  }
  written.values = std::move(values);
  return written;
}

Resource AsPictured(const std::string& name, Resource& allowed, const ImageFile& picture) {
  if (allowed.IsBuffer() || allowed.format.IsInteger())
    throw InputError("--candidate: {} holds no colours, so no picture can stand for it", name);
  const DeepImage& image = picture.image;
  if (image.Bounds() != allowed.Bounds()) {
    throw InputError("--candidate: the picture is {}x{}, but the shader draws {}x{}; give --size",
                     image.Width(), image.Height(), allowed.Bounds().Width(),
                     allowed.Bounds().Height());
  }
  Format& format = allowed.format;
  const bool deep = picture.bits == 16 && format.encoding != Encoding::Unorm8;
  const Encoding encoding = deep ? Encoding::Unorm16 : Encoding::Unorm8;
  for (std::size_t word = 0; word < allowed.values.size() && format.encoding != encoding; ++word)
    allowed.values[word] = dxbc::StoredAs(format, static_cast<int>(word % 4), allowed.values[word]);
  format.encoding = encoding;
  if (!picture.has_alpha) format.channels = std::min(format.channels, 3);

  Resource actual{allowed.dimension, format, allowed.size};
  actual.Allocate();
  for (std::size_t texel = 0; const Levels& pixel : image.Pixels())
    actual.SetTexel(texel++, Eigen::Array4d(pixel[0], pixel[1], pixel[2], pixel[3]) / 255);
  return actual;
}

}  // namespace glassproof
