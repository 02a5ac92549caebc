// TGA, the files of floats, and colour tables.
#include <gtest/gtest.h>

#include <cstddef>
#include <limits>
#include <string>
#include <vector>

#include "io/image_file.h"
#include "io/lut.h"
#include "tests/io/image_samples.h"
#include "tests/io/scratch.h"
#include "tests/io/texture_samples.h"

namespace glassproof {
namespace {

std::vector<Levels> PixelsOfFile(const std::string& bytes) {
  const DeepImage image = DecodeDeep(bytes);
  EXPECT_EQ(SizeOfImage(bytes), image.Bounds());
  return {image.Pixels().begin(), image.Pixels().end()};
}

TEST(TextureFiles, ATgaStartsInTheCornerThatItNames) {
  const auto order = [](int descriptor) {
    std::string levels;
    for (const Levels& pixel : PixelsOfFile(TgaOf(3, 2, 2, 8, descriptor, "abcd")))
      levels += static_cast<char>(pixel[0]);
    return levels;
  };
  EXPECT_EQ(order(0), "cdab");
  EXPECT_EQ(order(0x10), "dcba");
  EXPECT_EQ(order(0x20), "abcd");
}

TEST(TextureFiles, ATgaIsTransparentOnlyIfItSaysSo) {
  const std::string run = FromHex("8101020300");
  EXPECT_EQ(PixelsOfFile(TgaOf(10, 2, 1, 32, 8, run)), std::vector(2, Levels{3, 2, 1, 0}));
  EXPECT_EQ(PixelsOfFile(TgaOf(10, 2, 1, 32, 0, run)), std::vector(2, Levels{3, 2, 1, 255}));
}

TEST(TextureFiles, AnHdrHasItsFloats) {
  EXPECT_EQ(PixelsOfFile(RunLengthHdr()), std::vector(8, Levels{4, 2, 1, 1}));
  EXPECT_EQ(PixelsOfFile("#?RGBE\n\n-Y 1 +X 1\n" + FromHex("80400081")),
            std::vector(1, Levels{1, 0.5, 0, 1}));
  EXPECT_TRUE(
      Contains(Refusal([] { DecodeDeep("#?RGBE\n\n+Y 1 +X 1\nabcd"); }), "must be laid out"));
}

TEST(TextureFiles, AnExrKeepsEveryBit) {
  constexpr float kInfinite = std::numeric_limits<float>::infinity();
  EXPECT_EQ(PixelsOfFile(ExrOf(1, "RGBA", {1e-40f, -2, 3e30f, 0.1f, 5, 6, kInfinite, 8})),
            (std::vector<Levels>{{1e-40f, -2, 3e30f, 0.1f}, {5, 6, kInfinite, 8}}));
  EXPECT_EQ(PixelsOfFile(ExrOf(2, "RG", {1, 2, 3, 4})),
            (std::vector<Levels>{{1, 2, 0, 1}, {3, 4, 0, 1}}));
  EXPECT_EQ(PixelsOfFile(ExrOf(1, "Z", {0.5})), std::vector(1, Levels{0.5, 0.5, 0.5, 1}));
  EXPECT_EQ(PixelsOfFile(EncodeExr({1, 1, "RGB", true, {0, 0x3c, 0, 0xc0, 0xff, 0x7b}})),
            std::vector(1, Levels{1, -2, 65504, 1}));
}

TEST(TextureFiles, ASizeIsFoundAsTheImageIsTurned) {
  EXPECT_EQ(SizeOfImage(EncodePng(Noise(3, 2))), Region::OfSize(3, 2));
  EXPECT_EQ(SizeOfImage(MakeBmp(Noise(3, 2))), Region::OfSize(3, 2));
  const std::string turned = WithOrientation(BaselineJpeg(), 6, true);
  EXPECT_EQ(SizeOfImage(turned), DecodeImage(turned).Bounds());
}

TEST(TextureFiles, EveryTruncationIsRefused) {
  for (const std::string& whole :
       {TgaOf(2, 2, 2, 24, 0, Counting(12)), TgaOf(10, 3, 1, 8, 0, FromHex("81050006")),
        RunLengthHdr(), "#?RGBE\n\n-Y 2 +X 1\n" + Counting(8), ExrOf(1, "RG", {1, 2, 3, 4})}) {
    EXPECT_EQ(Refusal([&] { DecodeDeep(whole); }), "(not refused)");
    for (std::size_t size = 18; size < whole.size(); ++size)
      EXPECT_TRUE(Contains(Refusal([&] { DecodeDeep(whole.substr(0, size)); }), "truncated"))
          << size;
  }
}

TEST(TextureFiles, ATooLargeImageIsRefusedByItsHeader) {
  const Scratch scratch;
  for (const std::string& start :
       {TgaOf(10, 9000, 9000, 32, 8, ""), std::string("#?RGBE\n\n-Y 9000 +X 9000\n"),
        std::string("PF\n9000 9000\n-1\n")}) {
    EXPECT_TRUE(Contains(Refusal([&] { ReadDeepImage(scratch.Write("a", start), 1 << 24); }),
                         "is 9000x9000, and may have at most"));
  }
}

TEST(TextureFiles, ALutHasItsEntriesAndItsDomain) {
  const Lut cube = DecodeLut(kSmallLut);
  EXPECT_EQ(cube.side, 2);
  EXPECT_EQ(cube.entries.at(6), (Lut::Color{0, 10, 10}));
  const Lut curve = DecodeLut(
      "\xef\xbb\xbf# a\r\nLUT_1D_SIZE\t2\r\nDOMAIN_MAX 1 2 3\r\n\r\n-.5 +1 1e-1\r\n4 5 6");
  EXPECT_EQ(curve.axes, 1);
  EXPECT_EQ(curve.most, (Lut::Color{1, 2, 3}));
  EXPECT_EQ(curve.entries, (std::vector<Lut::Color>{{-0.5, 1, 0.1f}, {4, 5, 6}}));
}

TEST(TextureFiles, ABadLutIsRefusedAtItsLine) {
  const auto refusal = [](const std::string& text) { return Refusal([&] { DecodeLut(text); }); };
  EXPECT_TRUE(Contains(refusal("LUT_3D_SIZE 2\n0 0 0\n"), "it has 1 entries of 8"));
  EXPECT_TRUE(Contains(refusal(kSmallLut + std::string("0 0 0")), "line 11: the table has more"));
  EXPECT_TRUE(Contains(refusal("LUT_3D_SIZE 257"), "from 2 to 256"));
  EXPECT_TRUE(Contains(refusal("LUT_1D_SIZE 2\nLUT_3D_SIZE 2"), "line 2: a second table"));
  EXPECT_TRUE(Contains(refusal("LUT_1D_SIZE 2\n0 0"), "it has 2 numbers"));
  EXPECT_TRUE(Contains(refusal("LUT_1D_SIZE 2\n0,5 0 0"), "write a point"));
  EXPECT_TRUE(Contains(refusal("0 0 0"), "must come before"));
}

}  // namespace
}  // namespace glassproof
