#include "check/contents.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/image_file.h"
#include "reference/numeric/precision.h"

namespace glassproof {
namespace {

using dxbc::Dimension, dxbc::Int3, dxbc::Resource, dxbc::Scalar;

double TexelsIn(const Int3& size) { return 1.0 * size[0] * size[1] * size[2]; }

// A table of colours comes as a strip of its slices, across or down.
Int3 SizeFromImage(const std::string& name, const Resource& resource, int width, int height,
                   std::vector<std::string>& notes) {
  if (resource.IsBuffer()) return {width * height, 1, 1};
  if (resource.dimension == Dimension::Texture1D) return {width, 1, 1};
  if (resource.dimension != Dimension::Texture3D) return {width, height, 1};
  const int side = static_cast<int>(std::lround(std::cbrt(1.0 * width * height)));
  if (side * side * side != width * height) {
    notes.push_back(
        fmt::format("{} is a 3D texture of one slice, since its image is no strip of a "
                    "cube's. A job can give it another size.",
                    name));
    return {width, height, 1};
  }
  if (std::min(width, height) == side) return {side, side, side};
  throw InputError(
      "{0}: its image is {1}x{2}, which may be a table of {3}x{3}x{3} in Hald order or in tiles. "
      "Give its slices in a strip, of {4}x{3} or {3}x{4}",
      name, width, height, side, side * side);
}

Int3 UsualSize(const Resource& resource, const Int3& of_job, bool written) {
  const auto [width, height, depth] = of_job;
  switch (resource.dimension) {
    case Dimension::Texture1D: return {width, 1, 1};
    case Dimension::Texture1DArray: return {width, written ? std::min(height, 2048) : 4, 1};
    case Dimension::Texture2D: return of_job;
    case Dimension::Texture2DArray: return {width, height, written ? 1 : 4};
    case Dimension::Texture3D: return written ? of_job : Int3{16, 16, 16};
    default:
      return {
          std::min(width * height, kMaxTexels / static_cast<int>(std::max(resource.stride, 1u))), 1,
          1};
  }
}

void CheckSize(const std::string& name, const Resource& resource) {
  const int axes = resource.Axes() + (resource.Layered() ? 1 : 0);
  const int most_side = resource.IsBuffer() ? kMaxTexels : resource.Axes() == 3 ? 2048 : 16384;
  for (int axis = 0; axis < 3; ++axis) {
    const int most = axis >= axes ? 1 : axis == resource.Axes() ? 2048 : most_side;
    if (resource.size[axis] > most)
      throw InputError("{}: its size along axis {} is {}, and may be at most {}", name, axis + 1,
                       resource.size[axis], most);
  }
  if (TexelsIn(resource.size) * std::max(resource.stride, 1u) > kMaxTexels)
    throw InputError("{}: is larger than {} texels, or words of a buffer", name, kMaxTexels);
}

// `white` is what the file calls its highest level.
void FillFromImage(const std::string& name, Resource& resource, const DeepImage& image,
                   double white) {
  const auto [width, height, depth] = resource.size;
  const bool across = depth > 1 && image.Width() == width * depth && image.Height() == height;
  const bool fits = resource.IsBuffer() ? image.Bounds().Area() == static_cast<std::size_t>(width)
                    : resource.dimension == Dimension::Texture1D
                        ? image.Width() == width
                        : across || image.Bounds() == resource.Bounds();
  if (!fits)
    throw InputError("{}: its image is {}x{}, which is not its size", name, image.Width(),
                     image.Height());
  resource.Allocate();
  for (int texel = 0; texel < width * height * depth; ++texel) {
    const Levels& pixel =
        across ? image(texel / width / height * width + texel % width, texel / width % height)
               : image.Pixels()[texel];
    const Eigen::Array4d levels(pixel[0], pixel[1], pixel[2], pixel[3]);
    resource.SetTexel(texel,
                      (levels * white / 255).round() / (resource.format.IsInteger() ? 1 : white));
  }
}

bool CanHold(const Format& format, double number) {
  if (format.IsInteger())
    return WordOf(number, format.encoding == Encoding::Int ? Scalar::Int : Scalar::Uint)
        .has_value();
  if (format.IsNormalized()) return number <= 1 && number >= (format.IsUnorm() ? 0 : -1);
  return format.encoding != Encoding::Half || std::abs(number) <= reference::kLargestHalf;
}

void FillFromNumbers(const std::string& name, Resource& resource, const JobResource& given,
                     std::vector<std::string>& notes) {
  const std::size_t each = resource.Typed() ? resource.format.channels : 1;
  if (given.words.size() != each * resource.Elements())
    throw InputError("{}: has {} numbers, but its size and type need {}", name, given.words.size(),
                     each * resource.Elements());
  if (!resource.Typed()) return void(resource.words = given.words);
  resource.Allocate();
  std::optional<double> lost;
  for (std::size_t first = 0; first < given.words.size(); first += each) {
    Eigen::Array4d texel = Eigen::Array4d::Zero();
    for (std::size_t c = 0; c < each; ++c) {
      const Word bits = given.words[first + c];
      texel[static_cast<int>(c)] = given.scalar == Scalar::Float ? 1.0 * dxbc::AsFloat(bits)
                                   : given.scalar == Scalar::Int
                                       ? 1.0 * static_cast<std::int32_t>(bits)
                                       : 1.0 * bits;
      if (!CanHold(resource.format, texel[static_cast<int>(c)])) lost = texel[static_cast<int>(c)];
    }
    resource.SetTexel(first / each, texel);
  }
  if (lost) {
    notes.push_back(fmt::format("{} is given {:g}, which its format, {}, cannot hold.", name, *lost,
                                resource.format.name));
  }
}

// `bits` are those of a channel of its contents. A UAV must have its declared type (22.3.42).
Format UsualFormat(const dxbc::Binding& binding, bool written, int bits) {
  const std::string channels = binding.channels == 1 ? "r" : binding.channels == 2 ? "rg" : "rgba";
  if (binding.scalar != Scalar::Float)
    return FormatNamed(channels + (binding.scalar == Scalar::Int ? "32i" : "32u"));
  if (binding.compared) return FormatNamed("d32f");
  if (binding.normalized == dxbc::Normalized::Signed) return FormatNamed("rgba8s");
  const bool unorm = binding.normalized == dxbc::Normalized::Unsigned;
  if (!unorm && (written || binding.dimension == Dimension::Buffer))
    return FormatNamed(channels + "32f");
  if (written && binding.channels < 3 && bits != 16) return FormatNamed(channels + "8");
  if (written && binding.channels == 1) return FormatNamed("r16");
  return FormatNamed(bits == 16 ? "rgba16" : bits == 32 && !written ? "rgba32f" : "rgba8");
}

Resource ShapeOf(const JobResource& given, const Slot& slot, int bits) {
  return {.dimension = slot.binding.dimension,
          .format = given.format.value_or(
              slot.format.value_or(UsualFormat(slot.binding, slot.written, bits))),
          .stride = slot.binding.stride};
}

void SetSize(const std::string& name, Resource& resource, const Int3& elements) {
  resource.size = elements;
  CheckSize(name, resource);
  if (!resource.Typed()) resource.size[0] *= static_cast<int>(std::max(resource.stride, 1u));
}

}  // namespace

bool Suits(const Format& format, const dxbc::Binding& binding) {
  return binding.scalar == (!format.IsInteger()                ? Scalar::Float
                            : format.encoding == Encoding::Int ? Scalar::Int
                                                               : Scalar::Uint);
}

Resource LoadResource(const std::string& name, const JobResource& given, const Slot& slot,
                      std::vector<std::string>& notes) {
  if (given.image.empty()) {
    Resource resource = ShapeOf(given, slot, 32);
    const auto each = static_cast<int>(resource.Typed() ? resource.format.channels
                                                        : std::max(resource.stride, 1u));
    SetSize(
        name, resource,
        given.size.value_or(Int3{(static_cast<int>(given.words.size()) + each - 1) / each, 1, 1}));
    FillFromNumbers(name, resource, given, notes);
    return resource;
  }

  if (!Resource{slot.binding.dimension}.Typed())
    throw InputError("{}: a raw or structured buffer takes numbers in a job, and no image", name);
  const auto [image, bits, has_alpha] = ReadDeepImage(given.image, kMaxTexels);
  Resource resource = ShapeOf(given, slot, bits);
  SetSize(name, resource,
          given.size ? *given.size
                     : SizeFromImage(name, resource, image.Width(), image.Height(), notes));
  FillFromImage(name, resource, image, (1 << bits) - 1);
  return resource;
}

Resource MakeResource(const std::string& name, const JobResource& given, const Slot& slot,
                      const std::optional<TestData>& data) {
  Resource resource = ShapeOf(given, slot, 8);
  if (data && data->range == TestData::Range::Bright && !given.format && !slot.written &&
      resource.format.IsUnorm() && slot.binding.normalized == dxbc::Normalized::No)
    resource.format = FormatNamed("rgba16f");
  const bool only_read = slot.binding.loaded && !slot.binding.stored;
  SetSize(name, resource,
          given.size.value_or(UsualSize(resource, slot.size, slot.written && !only_read)));
  if (data) FillWithTestData(resource, *data);
  return resource;
}

}  // namespace glassproof
