#include <algorithm>
#include <cmath>
#include <filesystem>
#include <string>

#include "io/diff.h"
#include "io/image_difference.h"
#include "io/image_file.h"
#include "scratch.h"

namespace glassproof {
namespace {

constexpr Rgba8 kGrey{100, 100, 100, 200}, kRed{255, 0, 0, 255}, kCyan{0, 255, 255, 255};

class DiffCommand : public ScratchTest {
 protected:
  DiffCommand() {
    Image8 image(150, 20, kGrey);
    WritePng(In("a/x.png"), image);
    WritePng(In("same/x.png"), image);
    image(3, 4)[0] += 1;
    image(140, 9)[3] -= 3;
    WritePng(In("b/x.png"), image);
  }

  Status Run(const char* a, const char* b, const char* output = nullptr, double tolerance = 0) {
    testing::internal::CaptureStdout();
    const Status status = Diff({In(a), In(b), output ? In(output) : "", tolerance});
    printed = testing::internal::GetCapturedStdout();
    return status;
  }

  std::string Refused(const char* a, const char* b, const char* output = "out") const {
    return Refusal([&] { Diff({In(a), In(b), In(output)}); });
  }

  std::string printed;
};

TEST_F(DiffCommand, IsExactAlphaIncluded) {
  EXPECT_EQ(Run("a/x.png", "same/x.png"), Status::Passed);
  EXPECT_EQ(Run("a/x.png", "b/x.png", "diff.png"), Status::Differs);
  EXPECT_TRUE(Contains(printed, "2 of 3000 pixels differ"));
  EXPECT_TRUE(Contains(printed, "138x6 at (3, 4)"));
  EXPECT_TRUE(
      Contains(printed, "(140, 9), off by 3: (100, 100, 100, 200) against (100, 100, 100, 197)"));
  EXPECT_EQ(ReadImage(In("diff.png"))(140, 9), kRed);
}

TEST_F(DiffCommand, ToleranceIsInclusive) {
  EXPECT_EQ(Run("a/x.png", "b/x.png", nullptr, 2.9), Status::Differs);
  EXPECT_TRUE(Contains(printed, "1 of 3000"));
  EXPECT_EQ(Run("a/x.png", "b/x.png", nullptr, 3), Status::Passed);
  EXPECT_THROW(Diff({In("a"), In("b"), "", NAN}), InputError);
}

TEST_F(DiffCommand, DifferentSizesDiffer) {
  WritePng(In("tall.png"), Image8(150, 21, kGrey));
  EXPECT_EQ(Run("a/x.png", "tall.png", "diff.png", 255), Status::Differs);
  EXPECT_TRUE(Contains(printed, "150x20 against 150x21"));
  EXPECT_EQ(ReadImage(In("diff.png"))(70, 20), kRed);
}

TEST_F(DiffCommand, ComparesFolders) {
  Write("a/notes.txt", "");
  EXPECT_EQ(Run("a", "same"), Status::Passed);
  EXPECT_TRUE(Contains(printed, "notes.txt: not an image"));
  EXPECT_EQ(Run("a", "b", "out"), Status::Differs);
  EXPECT_TRUE(fs::exists(In("out/x.png.diff.png")));
  WritePng(In("same/deep/Y.PNG"), Noise(1, 1));
  EXPECT_EQ(Run("a", "same"), Status::Differs);
  EXPECT_TRUE(Contains(printed, "deep/Y.PNG: only in"));
}

TEST_F(DiffCommand, RefusesWhatItCannotCompare) {
  fs::create_directory(In("empty"));
  EXPECT_TRUE(Contains(Refused("empty", "empty"), "nothing to compare"));
  EXPECT_TRUE(Contains(Refused("a", "b/x.png"), "a folder with a file"));
  EXPECT_TRUE(Contains(Refused("a/x.png", "none.png"), "none.png: no such file"));
  EXPECT_TRUE(Contains(Refused("a/x.png", "b/x.png", "b/x.png"), "would overwrite an input"));
}

TEST(HeatMap, BoxesASinglePixelWhereverThePictureLies) {
  Image8 picture(Region{-50, 100, 1870, 400});
  std::ranges::fill(picture.Pixels(), Rgba8{255, 0, 0, 255});
  Image<float> error(Region{700, 250, 702, 251});
  error(700, 250) = NAN;
  error(701, 250) = 0;
  const Image8 map = HeatMap(picture, error).Colors();
  ASSERT_EQ(map.Bounds(), picture.Bounds());
  EXPECT_EQ(map(700, 250), kRed);
  EXPECT_EQ(std::ranges::count(map.Pixels(), kRed), 1);
  Region outline;
  for (int y = 100; y < 400; ++y) {
    for (int x = -50; x < 1870; ++x) {
      if (map(x, y) == kCyan) outline = outline | Region{x, y, x + 1, y + 1};
    }
  }
  EXPECT_TRUE(outline.Contains(700, 250));
  EXPECT_EQ(outline.Width(), 60);
}

}  // namespace
}  // namespace glassproof
