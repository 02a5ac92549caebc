#include "io/image_file.h"
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "image_samples.h"
#include "scratch.h"

namespace glassproof {
namespace {

using ImageFile = ScratchTest;

std::vector<Rgba8> Decode(const std::string& bytes) {
  const Image8 image = DecodeImage(bytes);
  return {image.Pixels().begin(), image.Pixels().end()};
}

std::string Refused(const std::string& bytes) {
  return Refusal([&] { DecodeImage(bytes); });
}

// The filters, written forwards from the PNG specification.
std::string Filtered(const Image8& image, int channels, int filter) {
  std::string rows;
  for (int y = 0; y < image.Height(); ++y) {
    rows += static_cast<char>(filter);
    for (int i = 0; i < image.Width() * channels; ++i) {
      const auto at = [&](int dx, int dy) {
        const int x = i / channels - dx;
        return x < 0 || y < dy ? 0 : image(x, y - dy)[i % channels];
      };
      const int left = at(1, 0), up = at(0, 1), corner = at(1, 1), estimate = left + up - corner;
      const int paeth =
          std::ranges::min({left, up, corner}, {}, [&](int v) { return std::abs(v - estimate); });
      const int predictions[] = {0, left, up, (left + up) / 2, paeth};
      rows += static_cast<char>(at(0, 0) - predictions[filter]);
    }
  }
  return rows;
}

TEST_F(ImageFile, PngRoundTripsWhateverItIsCalled) {
  WritePng(In("noise.JPG"), Noise(37, 11));
  EXPECT_EQ(ReadImage(In("noise.JPG")), Noise(37, 11));
}

TEST(Png, LargeImagesRoundTripFlatOrNot) {
  const Image8 noise = Noise(2048, 1100);
  EXPECT_TRUE(DecodeImage(EncodePng(noise)) == noise);
  // Specks at every spacing, in every channel, give runs of every length.
  Image8 flat(2048, 1100, {9, 200, 77, 255});
  for (int y = 0; y < 1100; ++y) {
    flat(100, y)[0] = noise(0, y)[0];
    flat(101 + y / 4 % 80, y)[y % 4] = noise(1, y)[0];
  }
  EXPECT_TRUE(DecodeImage(EncodePng(flat)) == flat);

  EXPECT_TRUE(DecodeImage(EncodePngQuickly(noise)) == noise);
  const std::string packed = EncodePngQuickly(flat);
  EXPECT_TRUE(DecodeImage(packed) == flat);
  EXPECT_LT(packed.size(), 100000u);
}

TEST(Png, UndoesEveryFilter) {
  const Image8 noise = Noise(41, 23);
  for (const auto& [channels, color_type] : {std::pair{1, 0}, {2, 4}, {3, 2}, {4, 6}}) {
    Image8 expected = noise;
    for (Rgba8& p : expected.Pixels()) {
      const std::uint8_t alpha = channels % 2 == 0 ? p[channels - 1] : 255;
      p = channels < 3 ? Rgba8{p[0], p[0], p[0], alpha} : Rgba8{p[0], p[1], p[2], alpha};
    }
    for (int filter = 0; filter < 5; ++filter) {
      EXPECT_TRUE(DecodeImage(MakePng({41, 23, 8, color_type},
                                      Filtered(noise, channels, filter))) == expected)
          << channels << " channels, filter " << filter;
    }
  }
}

TEST(Png, TakesEveryDepthAndTransparency) {
  using Pixels = std::vector<Rgba8>;
  EXPECT_EQ(Decode(MakePng({2, 1, 1, 0}, FromHex("0040"))),
            (Pixels{{0, 0, 0, 255}, {255, 255, 255, 255}}));
  EXPECT_EQ(Decode(MakePng({2, 1, 2, 0}, FromHex("0060"), PngChunk("tRNS", FromHex("0002")))),
            (Pixels{{85, 85, 85, 255}, {170, 170, 170, 0}}));
  const std::string palette = PngChunk("PLTE", FromHex("010203040506")) + PngChunk("tRNS", "\x07");
  EXPECT_EQ(Decode(MakePng({2, 1, 4, 3}, FromHex("0010"), palette)),
            (Pixels{{4, 5, 6, 255}, {1, 2, 3, 7}}));
  EXPECT_EQ(Decode(MakePng({1, 1, 16, 6}, FromHex("00ffff00ff80800000"))),
            (Pixels{{255, 1, 128, 0}}));
  EXPECT_EQ(Decode(MakePng({2, 1, 16, 2}, FromHex("00000100020003000100020004"),
                           PngChunk("tRNS", FromHex("000100020003")))),
            (Pixels{{0, 0, 0, 0}, {0, 0, 0, 255}}));
}

TEST(Png, IgnoresATransparentColourBeyondTheDepth) {
  EXPECT_EQ(Decode(MakePng({1, 1, 1, 0}, FromHex("0080"), PngChunk("tRNS", FromHex("00ff")))),
            (std::vector<Rgba8>{{255, 255, 255, 255}}));
}

TEST(Png, SkipsMetadataButChecksItsChecksum) {
  std::string chunks = PngChunk("iCCP", "not a profile");
  for (int i = 0; i < 2000; ++i) chunks += PngChunk("tEXt", "x");
  chunks += PngChunk("iTXt", std::string(9 << 20, 'x'));
  EXPECT_EQ(Decode(MakePng({1, 1, 8, 0}, FromHex("0007"), chunks)).at(0)[0], 7);
  chunks[10] ^= 1;
  EXPECT_TRUE(Contains(Refused(MakePng({1, 1, 8, 0}, FromHex("0007"), chunks)), "iCCP: CRC error"));
}

TEST(Png, TakesInterlacing) {
  // The seven passes of a 3x3 image whose pixels count from 1; the second and third are empty.
  const std::string passes = FromHex(
      "0001"
      "0003"
      "000709"
      "00020008"
      "00040506");
  const std::vector<Rgba8> pixels = Decode(MakePng({3, 3, 8, 0, true}, passes));
  for (std::size_t i = 0; i < 9; ++i) EXPECT_EQ(pixels.at(i)[0], i + 1);
}

TEST(Png, RefusesDamage) {
  const std::string png = EncodePng(Noise(4, 4));
  for (std::size_t at = 0; at < png.size(); ++at) {
    std::string damaged = png;
    damaged[at] ^= 4;
    EXPECT_THROW(DecodeImage(damaged), InputError) << "byte " << at;
  }
  EXPECT_TRUE(Contains(Refused(MakePng({16385, 1, 8, 6}, "x")), "from 1 to 16384"));
  EXPECT_TRUE(Contains(Refused(MakePng({16384, 16384, 16, 6}, "x")), "Not enough image data"));
  EXPECT_TRUE(Contains(Refused(MakePng({1, 2, 8, 0}, FromHex("0000"))), "Not enough image data"));
  EXPECT_TRUE(Contains(Refused(MakePng({1, 1, 8, 0}, FromHex("0500"))), "bad adaptive filter"));
  EXPECT_TRUE(Contains(Refused(MakePng({1, 1, 8, 3}, FromHex("0000"))), "Missing PLTE"));
  EXPECT_TRUE(Contains(Refused(MakePng({1, 1, 8, 3}, FromHex("0001"), PngChunk("PLTE", "rgb"))),
                       "not in the palette"));
  EXPECT_TRUE(Contains(Refused(MakePng({1, 1, 4, 6}, FromHex("0000"))), "color type/bit depth"));
}

TEST(Png, RefusesDamageThatCouldBeSkipped) {
  EXPECT_TRUE(Contains(Refused(MakePng({1, 1, 8, 0}, FromHex("00000000"))), "Too much image data"));
  EXPECT_TRUE(Contains(Refused(MakePng({1, 1, 8, 0}, FromHex("0000"), PngChunk("tRNS", "x"))),
                       "tRNS: invalid"));
}

TEST(Jpeg, TakesProgressive) {
  const Rgba8 pixel = DecodeImage(ProgressiveJpeg())(3, 3);
  EXPECT_NEAR(pixel[0], 0xc8, 2);
  EXPECT_NEAR(pixel[1], 0x40, 2);
  EXPECT_NEAR(pixel[2], 0x20, 2);
}

TEST(Jpeg, TurnsAsExifSays) {
  // Where the stored top right corner, the only black one, belongs: right or not, bottom or not.
  constexpr int kCorner[][2] = {{1, 0}, {0, 0}, {0, 1}, {1, 1}, {0, 1}, {1, 1}, {1, 0}, {0, 0}};
  for (int orientation = 1; orientation <= 8; ++orientation) {
    for (const bool big_endian : {false, true}) {
      const Image8 image = DecodeImage(WithOrientation(BaselineJpeg(), orientation, big_endian));
      ASSERT_EQ(image.Width(), orientation < 5 ? 16 : 8);
      const auto [right, bottom] = kCorner[orientation - 1];
      EXPECT_LT(image.Clamped(right * 99, bottom * 99)[0], 20) << orientation;
    }
  }
}

TEST(Bmp, KeepsEveryPixel) { EXPECT_EQ(DecodeImage(MakeBmp(Noise(5, 3))), Noise(5, 3)); }

TEST(Bmp, TakesRunLengths) {
  std::string pixels;
  for (const Rgba8& pixel : Decode(RunLengthBmp())) pixels += pixel[0] == 255 ? '1' : '0';
  EXPECT_EQ(pixels, "11111010");
}

TEST(Jpeg, RefusesAShortScanBeforeAnEndMarker) {
  std::string jpeg = BaselineJpeg();
  EXPECT_THROW(DecodeImage(jpeg.erase(jpeg.size() - 8, 6)), InputError);
}

TEST(Images, AreRefusedHoweverTheyAreTruncated) {
  for (const std::string& file : {EncodePng(Noise(4, 4)), BaselineJpeg(), ProgressiveJpeg(),
                                  MakeBmp(Noise(5, 3)), RunLengthBmp()}) {
    for (std::size_t size = 0; size < file.size(); ++size) {
      EXPECT_THROW(DecodeImage(file.substr(0, size)), InputError) << file[1] << " cut to " << size;
    }
  }
}

TEST_F(ImageFile, RefusalNamesTheFile) {
  const fs::path file = Write("picture.png", "GIF89a");
  EXPECT_EQ(Refusal([&] { ReadImage(file); }),
            ToUtf8(file) + ": not a PNG, JPEG, BMP, TGA, EXR, HDR or PFM image");
}

TEST_F(ImageFile, PfmHasTheBottomRowFirst) {
  Image<float> image(Region{5, 5, 6, 7});
  image(5, 5) = 1;
  image(5, 6) = -2;
  WritePfm(In("d.pfm"), image);
  EXPECT_EQ(ReadFile(In("d.pfm"), 100), "Pf\n1 2\n-1.0\n" + FromHex("000000c00000803f"));
}

}  // namespace
}  // namespace glassproof
