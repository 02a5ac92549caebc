#include <cstddef>
#include <string>

#include "image_samples.h"
#include "io/image_file.h"
#include "scratch.h"

namespace glassproof {
namespace {

struct BmpForm {
  int width, height, bits, compression = 0, header = 40;
};

// `table` is the masks or the palette. A header of over 40 bytes has the masks within it.
std::string BmpOf(const BmpForm& form, const std::string& table, const std::string& pixels) {
  const auto field = [](std::size_t value, int size) {
    const std::string bytes = BigEndian(value, size);
    return std::string(bytes.rbegin(), bytes.rend());
  };
  const int side = form.header == 12 ? 2 : 4;
  std::string head = field(form.header, 4) + field(form.width, side) + field(form.height, side) +
                     field(1, 2) + field(form.bits, 2);
  if (form.header > 12) head += field(form.compression, 4) + std::string(20, '\0');
  head += FromHex(table);
  if (std::ssize(head) < form.header) head.resize(form.header);
  return "BM" + field(0, 8) + field(14 + head.size(), 4) + head + FromHex(pixels);
}

// Four colours, whose red is the digit of their index.
constexpr const char* kDigitPalette = "00003000000031000000320000003300";

// The reds of the rows from the top, or why the file is refused.
std::string BmpDigits(const std::string& file) try {
  const Image8 image = DecodeImage(file);
  std::string digits;
  image.Bounds().ForEach([&](int x, int y) {
    if (x == 0 && y > 0) digits += ' ';
    digits += image(x, y)[3] == 255 ? static_cast<char>(image(x, y)[0]) : '?';
  });
  return digits;
} catch (const InputError& error) {
  return error.what();
}

TEST(Bmp, TakesEveryDepthOfPalette) {
  EXPECT_EQ(BmpDigits(BmpOf({3, 2, 1}, kDigitPalette, "a000000040000000")), "010 101");
  EXPECT_EQ(BmpDigits(BmpOf({5, 1, 2}, kDigitPalette, "1b400000")), "01231");
  EXPECT_EQ(BmpDigits(BmpOf({3, -2, 4}, kDigitPalette, "1230000032100000")), "123 321");
  EXPECT_EQ(BmpDigits(BmpOf({2, 1, 8}, kDigitPalette, "03010000")), "31");
  EXPECT_EQ(BmpDigits(BmpOf({2, 1, 8, 0, 12}, "000030000031", "01000000")), "10");
}

TEST(Bmp, ScalesBitFields) {
  const auto pixel = [](const BmpForm& form, const char* masks, const char* word) {
    return DecodeImage(BmpOf(form, masks, word))(0, 0);
  };
  EXPECT_EQ(pixel({1, 1, 16}, "", "607c0000"), (Rgba8{255, 25, 0, 255}));
  for (const int header : {40, 52, 56, 108, 124}) {
    EXPECT_EQ(pixel({1, 1, 16, 3, header}, "00f80000e00700001f000000", "e3070000"),
              (Rgba8{0, 255, 25, 255}));
  }
  EXPECT_EQ(pixel({1, 1, 16, 3, 56}, "00f80000c00700003e00000001000000", "01f80000"),
            (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(pixel({1, 1, 32, 6}, "ff03000000fc0f000000f03f000000c0", "ff0f0040"),
            (Rgba8{255, 1, 0, 85}));
  EXPECT_EQ(pixel({1, 1, 24}, "", "01020300"), (Rgba8{3, 2, 1, 255}));
  EXPECT_EQ(pixel({1, 1, 32}, "", "01020300"), (Rgba8{3, 2, 1, 255}));
  EXPECT_EQ(pixel({1, 1, 32}, "", "01020304"), (Rgba8{3, 2, 1, 4}));
}

TEST(Bmp, TakesRunsAsWritersLeaveThem) {
  const auto rle8 = [](const char* runs) {
    return BmpDigits(BmpOf({3, 3, 8, 1}, kDigitPalette, runs));
  };
  EXPECT_EQ(rle8("0301000003020000030300000001"), "333 222 111") << "an end after the last row";
  EXPECT_EQ(rle8("0401000004020000000403020100"
                 "0001"),
            "321 222 111")
      << "padded rows";
  EXPECT_EQ(rle8("010100020101010200000303"
                 "0001"),
            "333 002 100")
      << "a move";
  EXPECT_EQ(rle8("0003010203ff0001"), "000 000 123") << "padding that is not zero";
  EXPECT_EQ(BmpDigits(BmpOf({4, 2, 4, 2}, kDigitPalette,
                            "0312013f"
                            "0000"
                            "00033210"
                            "0001")),
            "3210 1213");
}

TEST(Bmp, RefusalsNameTheCause) {
  const std::string files[] = {BmpOf({1, 1, 8}, kDigitPalette, "04000000"),
                               BmpOf({1, 1, 8, 1}, kDigitPalette, "01040001"),
                               BmpOf({1, 1, 8, 1}, kDigitPalette, "000001010001"),
                               BmpOf({1, 1, 8, 1}, kDigitPalette, "ff01ff010001"),
                               BmpOf({1, 1, 24, 4}, "", "00000000"),
                               BmpOf({16385, 1, 24}, "", ""),
                               BmpOf({16384, 16384, 32}, "", "00000000")};
  const char* causes[] = {"not in the palette", "not in the palette", "more rows", "far longer",
                          "compression 4",      "from 1 to 16384",    "truncated"};
  for (std::size_t i = 0; const std::string& file : files)
    EXPECT_TRUE(Contains(BmpDigits(file), causes[i++]));
}

}  // namespace
}  // namespace glassproof
