// Any bytes are either refused or an image.
#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>
#include "io/animation.h"
#include "io/image_file.h"
#include "tests/io/image_samples.h"

using namespace glassproof;

namespace {

void TryDecode(std::string_view bytes) {
  try {
    if (DecodeDeep(bytes).Empty() || DecodeAsSrgb(bytes).Empty()) std::abort();
    Animation animation(bytes);
    for (std::size_t i = 0; i < animation.Count(); ++i) animation.Next();
  } catch (const InputError&) {
    return;
  }
}

// Mutation seldom gets past a checksum, so this makes a sound PNG around the bytes. The first
// four choose the format; the rest are its filtered rows, after a tRNS chunk if there is one.
std::string WrapAsPng(std::string_view bytes) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
  const PngFormat format{byte(0) % 16, byte(1) % 16, 1 << byte(2) % 5, byte(2) / 5 % 7,
                         byte(2) >= 128};
  const std::string transparency(bytes.substr(4, byte(3) % 8));
  return MakePng(format, std::string(bytes.substr(4 + transparency.size())),
                 PngChunk("PLTE", std::string(30, 'x')) +
                     (transparency.empty() ? "" : PngChunk("tRNS", transparency)));
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const Image8 image(3, 2, {1, 2, 3, 4});
  WritePng("corpus/seed.png", image);
  WriteFile("corpus/seed.bmp", MakeBmp(image));
  WriteFile("corpus/runs.bmp", RunLengthBmp());
  WriteFile("corpus/baseline.jpg", WithOrientation(BaselineJpeg(), 6, true));
  WriteFile("corpus/progressive.jpg", ProgressiveJpeg());
  WriteFile("corpus/rows", FromHex("010121000401020304"));
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  TryDecode({data, size});
  if (size > 4) TryDecode(WrapAsPng({data, size}));
  return 0;
}
