#include "check/outputs.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "check/ranges.h"
#include "reference/texture/srgb.h"

namespace glassproof {

using dxbc::Resource, dxbc::Value;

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

Resource AsNominal(const Resource& output, const Format& format) {
  Resource known = output.Shape();
  known.format = format;
  known.Allocate();
  const dxbc::Scalar scalar = !format.IsInteger()                ? dxbc::Scalar::Float
                              : format.encoding == Encoding::Int ? dxbc::Scalar::Int
                                                                 : dxbc::Scalar::Uint;
  for (std::size_t i = 0; i < output.values.size() / output.WordsPerElement(); ++i) {
    if (!output.Typed()) {
      known.words[i] = output.values[i].nominal;
      continue;
    }
    Eigen::Array4d texel;
    for (int c = 0; c < 4; ++c) texel[c] = NumberOf(output.values[4 * i + c].nominal, scalar);
    known.SetTexel(i, format.IsNormalized() ? texel.isNaN().select(0, texel).eval() : texel);
  }
  return known;
}

Resource AsStoredAndNominal(Resource output, const Format& format) {
  output.words = AsNominal(output, format).words;
  return AsStored(std::move(output), format);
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
  const Encoding encoding = format.IsSrgb() || picture.bits == 32 ? format.encoding
                            : deep                                ? Encoding::Unorm16
                                                                  : Encoding::Unorm8;
  for (std::size_t word = 0; word < allowed.values.size() && format.encoding != encoding; ++word)
    allowed.values[word] = dxbc::StoredAs(format, static_cast<int>(word % 4), allowed.values[word]);
  if (picture.bits != 32) format.encoding = encoding, format.order = reference::Order::Rgba;
  if (!picture.has_alpha) format.channels = std::min(format.channels, 3);

  Resource actual{allowed.dimension, format, allowed.size};
  actual.Allocate();
  for (std::size_t texel = 0; const Levels& pixel : image.Pixels()) {
    Eigen::Array4d numbers =
        Eigen::Array4d(pixel[0], pixel[1], pixel[2], pixel[3]) / (picture.bits == 32 ? 1 : 255);
    for (int c = 0; c < 3 && format.IsSrgb() && picture.bits != 32; ++c)
      numbers[c] = reference::LinearFromSrgb(numbers[c]);
    actual.SetTexel(texel++, numbers);
  }
  return actual;
}

}  // namespace glassproof
