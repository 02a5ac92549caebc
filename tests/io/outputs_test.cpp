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
