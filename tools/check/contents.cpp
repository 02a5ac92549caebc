#include "check/contents.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/texels.h"
#include "io/image_file.h"
#include "io/lut.h"
#include "io/reading.h"
#include "io/text.h"

namespace glassproof {
namespace {

using dxbc::Dimension, dxbc::Int3, dxbc::Resource, dxbc::Scalar;

double TexelsIn(const Int3& size) { return 1.0 * size[0] * size[1] * size[2]; }

bool IsMultisampled(Dimension dimension) { return dimension >= Dimension::Texture2DMS; }

// A table of colours comes as a strip of its slices, across or down, and a cube as one of its
// faces.
Int3 SizeFromImage(const std::string& name, const Resource& resource, int width, int height,
                   std::vector<std::string>& notes) {
  if (resource.IsBuffer()) return {width * height, 1, 1};
  if (resource.dimension == Dimension::Texture1D) return {width, 1, 1};
  if (resource.IsCube()) {
    const int face = std::min(width, height), length = std::max(width, height);
    if (length % (6 * face) == 0) return {face, face, length / face};
    throw InputError(
        "{}: its image is {}x{}, but a cube is a DDS, or a strip of six square faces in the order "
        "+X, -X, +Y, -Y, +Z, -Z",
        name, width, height);
  }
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
  const int face = std::min({width, height, 128});
  switch (resource.dimension) {
    case Dimension::Texture1D: return {width, 1, 1};
    case Dimension::Texture1DArray: return {width, written ? std::min(height, 2048) : 4, 1};
    case Dimension::Texture2D: return of_job;
    case Dimension::Texture2DArray: return {width, height, written ? 1 : 4};
    case Dimension::Texture3D: return written ? of_job : Int3{16, 16, 16};
    case Dimension::TextureCube: return {face, face, 6};
    case Dimension::TextureCubeArray: return {face, face, 12};
    case Dimension::Texture2DMS: return {width, height, 1};
    case Dimension::Texture2DMSArray: return {width, height, 2};
    default:
      return {
          std::min(width * height, kMaxTexels / static_cast<int>(std::max(resource.stride, 1u))), 1,
          1};
  }
}

// Its size is still in pixels, or in elements.
void CheckSize(const std::string& name, const Resource& resource) {
  const int axes = resource.Axes() + (resource.Layered() ? 1 : 0);
  const int most_side = resource.IsBuffer() ? kMaxTexels : resource.Axes() == 3 ? 2048 : 16384;
  for (int axis = 0; axis < 3; ++axis) {
    const int most = axis >= axes ? 1 : axis == resource.Axes() ? 2048 : most_side;
    if (resource.size[axis] > most)
      throw InputError("{}: its size along axis {} is {}, and may be at most {}", name, axis + 1,
                       resource.size[axis], most);
  }
  if (TexelsIn(resource.size) * std::max(resource.stride, 1u) * resource.samples > kMaxTexels)
    throw InputError("{}: is larger than {} texels, samples or words of a buffer", name,
                     kMaxTexels);
  const auto [width, height, faces] = resource.size;
  if (resource.IsCube() && (width != height || faces % 6 != 0 ||
                            (resource.dimension == Dimension::TextureCube && faces != 6))) {
    throw InputError("{}: its size is {}x{}x{}, but a cube has six square faces", name, width,
                     height, faces);
  }
}

bool CanHold(const Format& format, int channel, double number) {
  if (format.IsInteger() && number != std::floor(number)) return false;
  if (!std::isfinite(number) && !format.IsInteger() && !format.IsNormalized()) return true;
  return number >= format.Least(channel) && number <= format.Largest(channel);
}

// Stores numbers as near as the format allows, and notes one that is beyond it.
class TexelWriter {
 public:
  TexelWriter(const std::string& name, Resource& resource, std::vector<std::string>& notes)
      : name_(name), resource_(resource), notes_(notes) {
    if (resource.format.IsCompressed())
      throw InputError("{}: {} takes its blocks from a DDS or from raw bytes", name,
                       resource.format.name);
    resource.Allocate();
  }

  void Set(std::size_t texel, const Eigen::Array4d& numbers) {
    const Format& format = resource_.format;
    for (int c = 0; c < 4 && !noted_; ++c) {
      noted_ = format.Has(c) && !CanHold(format, c, numbers[c]);
      if (noted_) {
        notes_.push_back(fmt::format("{} is given {:g}, which its format, {}, cannot hold.", name_,
                                     numbers[c], format.name));
      }
    }
    resource_.SetTexel(texel, numbers);
  }

 private:
  const std::string& name_;
  Resource& resource_;
  std::vector<std::string>& notes_;
  bool noted_ = false;
};

// An image with a pixel for each of a multisampled texture's gives all its samples that pixel.
void FillFromImage(const std::string& name, Resource& resource, const ImageFile& file,
                   std::vector<std::string>& notes) {
  const DeepImage& image = file.image;
  const int copies = image.Bounds().Area() < resource.Elements() ? resource.samples : 1;
  const int width = resource.size[0] / copies, height = resource.size[1], depth = resource.size[2];
  const bool across = depth > 1 && image.Width() == width * depth && image.Height() == height;
  const bool fits = resource.IsBuffer() ? image.Bounds().Area() == static_cast<std::size_t>(width)
                    : resource.dimension == Dimension::Texture1D
                        ? image.Width() == width
                        : across || image.Bounds() == Region::OfSize(width, height * depth);
  if (!fits)
    throw InputError("{}: its image is {}x{}, which is not its size", name, image.Width(),
                     image.Height());
  TexelWriter writer(name, resource, notes);
  // Levels are the bytes of an sRGB texture, and the numbers of an integer one.
  const Format format = resource.format;
  const bool floats = file.bits == 32;
  if (format.IsSrgb() && !floats) resource.format.encoding = Encoding::Unorm8;
  const double white = file.bits == 16 ? 65535 : 255, unit = format.IsInteger() ? 1 : white;
  for (int texel = 0; texel < width * height * depth; ++texel) {
    const Levels& pixel =
        across ? image(texel / width / height * width + texel % width, texel / width % height)
               : image.Pixels()[texel];
    Eigen::Array4d numbers(pixel[0], pixel[1], pixel[2], pixel[3]);
    if (!floats) numbers = (numbers * white / 255).round() / unit;
    for (int copy = 0; copy < copies; ++copy) writer.Set(texel * copies + copy, numbers);
  }
  resource.format = format;
}

void FillFromNumbers(const std::string& name, Resource& resource, const JobResource& given,
                     std::vector<std::string>& notes) {
  const std::size_t each = resource.Typed() ? resource.format.channels : 1;
  if (given.words.size() != each * resource.Elements())
    throw InputError("{}: has {} numbers, but its size and type need {}", name, given.words.size(),
                     each * resource.Elements());
  if (!resource.Typed()) return void(resource.words = given.words);
  TexelWriter writer(name, resource, notes);
  for (std::size_t first = 0; first < given.words.size(); first += each) {
    Eigen::Array4d texel = Eigen::Array4d::Zero();
    for (std::size_t c = 0; c < each; ++c) {
      const Word bits = given.words[first + c];
      texel[static_cast<int>(c)] = given.scalar == Scalar::Float ? 1.0 * dxbc::AsFloat(bits)
                                   : given.scalar == Scalar::Int
                                       ? 1.0 * static_cast<std::int32_t>(bits)
                                       : 1.0 * bits;
    }
    writer.Set(first / each, texel);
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

int SamplesOf(const std::string& name, const JobResource& given, const Slot& slot) {
  const dxbc::Binding& binding = slot.binding;
  if (!IsMultisampled(binding.dimension) && given.samples <= 1) return 1;
  if (!IsMultisampled(binding.dimension) &&
      !(slot.written && binding.dimension == Dimension::Texture2D))
    throw InputError("{}: is given {} samples, but the shader declares no Texture2DMS", name,
                     given.samples);
  const int samples = given.samples > 0 ? given.samples : binding.samples > 0 ? binding.samples : 4;
  if (binding.samples > 0 && samples != binding.samples)
    throw InputError("{}: is given {} samples, but the shader declares {}", name, samples,
                     binding.samples);
  if (samples > 16 || !std::has_single_bit(static_cast<unsigned>(samples)))
    throw InputError("{}: has {} samples, and may have 1, 2, 4, 8 or 16", name, samples);
  return samples;
}

Resource ShapeOf(const std::string& name, const JobResource& given, const Slot& slot, int bits) {
  Resource shape{.dimension = slot.binding.dimension,
                 .format = given.format.value_or(
                     slot.format.value_or(UsualFormat(slot.binding, slot.written, bits))),
                 .stride = slot.binding.stride,
                 .samples = SamplesOf(name, given, slot)};
  if (shape.samples > 1 && !IsMultisampled(shape.dimension))
    shape.dimension = Dimension::Texture2DMS;
  return shape;
}

// A cube's size need not count its faces.
Int3 WithFaces(const Resource& resource, Int3 size) {
  if (resource.IsCube() && size[2] == 1) size[2] = 6;
  return size;
}

void SetSize(const std::string& name, Resource& resource, const Int3& elements) {
  resource.size = WithFaces(resource, elements);
  CheckSize(name, resource);
  resource.size[0] *=
      resource.Typed() ? resource.samples : static_cast<int>(std::max(resource.stride, 1u));
}

Resource FromNumbers(const std::string& name, const JobResource& given, const Slot& slot,
                     std::vector<std::string>& notes) {
  Resource resource = ShapeOf(name, given, slot, 32);
  const int each = resource.Typed() ? resource.format.channels * resource.samples
                                    : static_cast<int>(std::max(resource.stride, 1u));
  SetSize(
      name, resource,
      given.size.value_or(Int3{(static_cast<int>(given.words.size()) + each - 1) / each, 1, 1}));
  FillFromNumbers(name, resource, given, notes);
  return resource;
}

Resource FromImage(const std::string& name, const JobResource& given, const Slot& slot,
                   const ImageFile& file, std::vector<std::string>& notes) {
  Resource resource = ShapeOf(name, given, slot, file.bits);
  SetSize(name, resource,
          given.size
              ? *given.size
              : SizeFromImage(name, resource, file.image.Width(), file.image.Height(), notes));
  FillFromImage(name, resource, file, notes);
  return resource;
}

// A table of three axes is a strip of its slices, with blue across it.
ImageFile ImageOfLut(const std::string& name, const fs::path& file, Dimension declared,
                     std::vector<std::string>& notes) {
  const std::string bytes = ReadFile(file, std::size_t{1} << 30);
  const Lut lut = Naming(file, [&] { return RefuseStandIn(bytes), DecodeLut(bytes); });
  const bool volume = lut.axes == 3;
  if (declared != Dimension::Texture2D && declared != Dimension::Buffer &&
      declared != (volume ? Dimension::Texture3D : Dimension::Texture1D)) {
    throw InputError(
        "{0}: {1} holds a {2}D table, which is for a Texture{2}D, a Texture2D or a Buffer", name,
        file, lut.axes);
  }
  if (lut.least != Lut().least || lut.most != Lut().most) {
    notes.push_back(
        fmt::format("{} is a table of the colours from ({}) to ({}). Its entries are as they are "
                    "in the file, so the shader must scale its coordinates.",
                    name, fmt::join(lut.least, ", "), fmt::join(lut.most, ", ")));
  }
  const int side = lut.side;
  const bool strip = volume && declared != Dimension::Buffer;
  const auto entry = [&](int x, int y) {
    const Lut::Color& color = lut.entries[strip ? (x / side * side + y) * side + x % side : x];
    return Levels{color[0], color[1], color[2], 1};
  };
  const int height = strip ? side : 1;
  return {
      DeepImage::Of(Region::OfSize(static_cast<int>(lut.entries.size()) / height, height), entry),
      32};
}

Resource FromBytes(const std::string& name, const JobResource& given, const Slot& slot) {
  Resource resource = ShapeOf(name, given, slot, 32);
  if (!resource.IsBuffer() && !(given.size && given.format))
    throw InputError("{}: a texture of raw bytes needs its size and its format, which a job gives",
                     name);
  const std::uintmax_t bytes = BytesInFile(given.image);
  const std::size_t each = resource.ElementBytes() * std::max(resource.stride, 1u);
  if (!given.size && (bytes == 0 || bytes % each != 0))
    throw InputError("{}: {} has {} bytes, but an element has {}", name, given.image, bytes, each);
  const auto elements =
      static_cast<int>(std::min<std::uintmax_t>(bytes / each, std::numeric_limits<int>::max()));
  SetSize(name, resource, given.size.value_or(Int3{elements, 1, 1}));
  if (resource.format.IsCompressed() &&
      (resource.Axes() == 1 || IsMultisampled(resource.dimension)))
    throw InputError("{}: {} is for 2D and 3D textures and cubes", name, resource.format.name);
  if (bytes != StoredBytes(resource)) {
    throw InputError("{}: {} has {} bytes, but its size and type need {}", name, given.image, bytes,
                     StoredBytes(resource));
  }
  FillFromBytes(resource, ReadStart(given.image, bytes));
  return resource;
}

std::optional<DdsHeader> HeaderIfDds(const fs::path& file) {
  const std::string start = ReadStart(file, kMostDdsHeaderBytes);
  if (!IsDds(start)) return {};
  return Naming(file, [&] { return ParseDdsHeader(start); });
}

Resource FromDds(const std::string& name, const JobResource& given, const Slot& slot,
                 const DdsHeader& header) {
  const std::string both = fmt::format("{}: {}", name, given.image);
  const Dimension declared = ShapeOf(name, given, slot, 8).dimension;
  Resource resource = Naming(both, [&] { return ShapeOfDds(header, declared, given.format); });
  if (given.size && WithFaces(resource, *given.size) != resource.size)
    throw InputError("{}: it is {}, which is not its given size", both,
                     fmt::to_string(fmt::join(resource.size, "x")));
  CheckSize(both, resource);
  const std::string bytes = ReadStart(given.image, BytesOfDds(header, resource));
  Naming(both, [&] { FillFromDds(resource, header, bytes); });
  return resource;
}

// The others are known by their contents.
enum class FileKind { Bytes, Lut, Other };
FileKind KindOfFile(const fs::path& file) {
  const std::string extension = Lowercase(ToUtf8(file.extension()));
  if (extension == ".bin" || extension == ".raw") return FileKind::Bytes;
  return extension == ".cube" ? FileKind::Lut : FileKind::Other;
}

}  // namespace

bool Suits(const Format& format, const dxbc::Binding& binding) {
  return binding.scalar == (!format.IsInteger()                ? Scalar::Float
                            : format.encoding == Encoding::Int ? Scalar::Int
                                                               : Scalar::Uint);
}

Resource LoadResource(const std::string& name, const JobResource& given, const Slot& slot,
                      std::vector<std::string>& notes) {
  if (given.image.empty()) return FromNumbers(name, given, slot, notes);
  const FileKind kind = KindOfFile(given.image);
  if (kind == FileKind::Bytes) return FromBytes(name, given, slot);
  const Dimension declared = slot.binding.dimension;
  if (!Resource{declared}.Typed()) {
    throw InputError(
        "{}: a raw or structured buffer takes numbers in a job, or a .bin or .raw file, and no "
        "image",
        name);
  }
  if (kind == FileKind::Lut)
    return FromImage(name, given, slot, ImageOfLut(name, given.image, declared, notes), notes);
  if (const auto header = HeaderIfDds(given.image)) return FromDds(name, given, slot, *header);
  return FromImage(name, given, slot, ReadDeepImage(given.image, kMaxTexels), notes);
}

Resource MakeResource(const std::string& name, const JobResource& given, const Slot& slot,
                      const std::optional<TestData>& data) {
  Resource resource = ShapeOf(name, given, slot, 8);
  if (data && data->range == TestData::Range::Bright && !given.format && !slot.written &&
      resource.format.IsUnorm() && slot.binding.normalized == dxbc::Normalized::No)
    resource.format = FormatNamed("rgba16f");
  const bool only_read = slot.binding.loaded && !slot.binding.stored;
  SetSize(name, resource,
          given.size.value_or(UsualSize(resource, slot.size, slot.written && !only_read)));
  if (!data) return resource;
  TestData made = *data;
  made.mips = made.mips && !IsMultisampled(resource.dimension);
  FillWithTestData(resource, made);
  return resource;
}

std::optional<Int3> SizeOfFile(const fs::path& file) {
  if (KindOfFile(file) != FileKind::Other) return {};
  if (const auto header = HeaderIfDds(file))
    return Int3{header->width, header->height, header->depth * header->layers};
  const std::string bytes = ReadFile(file, std::numeric_limits<int>::max());
  const Region size = Naming(file, [&] { return SizeOfImage(bytes); });
  return Int3{size.Width(), size.Height(), 1};
}

}  // namespace glassproof
