// Any bytes are either refused or a texture: a DDS, a .cube, a TGA, or a file of floats.
#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>

#include "check/texels.h"
#include "io/image_file.h"
#include "io/lut.h"
#include "tests/io/texture_samples.h"

using namespace glassproof;

namespace {

void Try(const auto& decode) try { decode(); } catch (const InputError&) {
  return;
}

void DecodeDds(std::string_view bytes, dxbc::Dimension declared) {
  const DdsHeader header = ParseDdsHeader(bytes);
  dxbc::Resource texture = ShapeOfDds(header, declared, {});
  FillFromDds(texture, header, bytes);
}

void DecodeSmallImage(std::string_view bytes) {
  const Region size = SizeOfImage(bytes);
  if (size.Area() <= 1 << 20 && DecodeDeep(bytes).Bounds() != size) std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const std::string texels = Counting(255);
  WriteFile("corpus/array.dds",
            DdsSample{.dxgi = 98, .width = 5, .height = 4, .mips = 3, .count = 2}.With(texels));
  WriteFile("corpus/volume.dds",
            DdsSample{.dxgi = 95, .width = 4, .height = 4, .depth = 3, .mips = 2}.With(texels));
  WriteFile("corpus/cube.dds", DdsSample{.faces = kAllFaces, .four_cc = "BC5S"}.With(texels));
  WriteFile("corpus/masks.dds",
            DdsSample{.width = 2, .bits = 24, .masks = {0xff0000, 0xff00, 0xff}}.With(texels));
  WriteFile("corpus/runs.tga", TgaOf(10, 2, 2, 32, 8, texels));
  WriteFile("corpus/runs.hdr", RunLengthHdr());
  WriteFile("corpus/plain.exr", ExrOf(1, "RGB", {1, 2, 3, 4, 5, 6}));
  WriteFile("corpus/plain.pfm", "PF\n1 2\n-1\n" + texels);
  WriteFile("corpus/small.cube", kSmallLut);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  using enum dxbc::Dimension;
  if (IsDds(bytes)) {
    for (const auto declared : {Texture1DArray, Texture2DArray, Texture3D, TextureCube})
      Try([&] { DecodeDds(bytes, declared); });
  } else {
    Try([&] { DecodeLut(bytes); });
    Try([&] { DecodeSmallImage(bytes); });
  }
  return 0;
}
