#include "io/outputs.h"

#include <chrono>
#include <filesystem>
#include <string>
#include <thread>
#include <vector>

#include "glass/scene_file.h"
#include "io/progress.h"
#include "scratch.h"

namespace glassproof {
namespace {

using Outputs = ScratchTest;

TEST_F(Outputs, MayNotBeAnInputByAnyName) {
  const fs::path input = Write("d/0-glass.png", "mine");
  EXPECT_TRUE(Contains(Refusal([&] { ClaimFiles({In("d/../d/0-glass.png")}, {input}); }),
                       "would overwrite an input"));
  EXPECT_TRUE(Contains(Refusal([&] { ClaimFolder(In("d"), {"*.png"}, {input}); }),
                       "would overwrite an input"));
  EXPECT_NO_THROW(ClaimFiles({Write("d/other.png", "same")}, {input}));
}

TEST_F(Outputs, MustBeWritableAndAClaimLeavesNoTrace) {
  Write("file", "x");
  EXPECT_TRUE(Contains(Refusal([&] { ClaimFolder(In("file/out"), {}, {}); }), "is a file"));
  ClaimFolder(In("new/deep"), {}, {});
  EXPECT_EQ(Matching(folder, {"*"}).size(), 1u);
}

TEST_F(Outputs, AreReplacedTogetherOrNotAtAll) {
  Write("a", "old");
  fs::create_directory(In("b"));
  EXPECT_THROW(WriteTogether(folder, {{"a", "new"}, {"b", "new"}}), InputError);
  EXPECT_EQ(ReadFile(In("a"), 9), "old");
  EXPECT_EQ(Matching(folder, {"*"}).size(), 2u);
}

TEST(Warnings, ACappedBlurNamesTheOptionThatLiftsIt) {
  const auto warning = [](const std::string& scale, const std::string& keys) {
    std::vector<std::string> warnings;
    ParseScene(R"({"size": [9, 9], "scale": )" + scale +
                   R"(, "elements": [{"type": "panel", "rect": [0, 0, 9, 9])" + keys + "}]}",
               "a.json", nullptr, &warnings);
    return warnings.empty() ? "" : warnings[0];
  };
  EXPECT_TRUE(Contains(
      warning("2", ""),
      R"(blur 24 (after scaling) is capped at a sigma of 8.7 by the fixed kernel; "blur_kernel": "full")"));
  EXPECT_TRUE(Contains(warning("1", R"(, "blur": 30)"), "elements[0].blur: blur 30 is capped"));
  EXPECT_EQ(warning("1", ""), "");
  EXPECT_EQ(warning("2", R"(, "blur": 3)"), "");
  EXPECT_EQ(warning("2", R"(, "blur_kernel": "full")"), "");
}

TEST(Warnings, ALongTaskSaysHowFarItHasCome) {
  testing::internal::CaptureStderr();
  {
    const Progress quick("quick");
    Progress slow("slow", std::chrono::milliseconds(5));
    slow.Reach("the blur", 0.1);
    slow.Reach("the blur", 0.5);
    std::this_thread::sleep_for(std::chrono::milliseconds(500));
  }
  const std::string said = testing::internal::GetCapturedStderr();
  EXPECT_TRUE(Contains(said, "slow: the blur"));
  EXPECT_TRUE(Contains(said, " s left"));
  EXPECT_FALSE(Contains(said, "quick"));
}

}  // namespace
}  // namespace glassproof
