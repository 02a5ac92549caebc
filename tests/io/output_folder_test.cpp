#include "io/output_folder.h"

#include <filesystem>
#include <optional>
#include <string>

#include "io/outputs.h"
#include "scratch.h"

namespace glassproof {
namespace {

class OutputFolders : public ScratchTest {
 protected:
  std::string Text(const char* name) const { return ReadFile(In(name), 1 << 20); }
};

TEST_F(OutputFolders, ARunClearsOnlyItsOwnSetAsItWasLeft) {
  Write("failures/theirs.png", "theirs");
  OutputFolder(folder).Write(
      "a", {{"failures/1.png", "1"}, {"玻 璃/deep/2.png", "2"}, {"replaced.png", "3"}});
  OutputFolder(folder).Write("b", {{"other.json", "4"}});
  Write("replaced.png", "5");

  OutputFolder(folder).Clear("a");
  EXPECT_FALSE(fs::exists(In("failures/1.png")));
  EXPECT_FALSE(fs::exists(In("玻 璃")));
  EXPECT_EQ(Text("failures/theirs.png") + Text("other.json") + Text("replaced.png"), "theirs45");
}

TEST_F(OutputFolders, TheUsersFileIsNeitherReplacedNorRemoved) {
  Write("diff.png", "theirs");
  OutputFolder out(folder);
  EXPECT_TRUE(Contains(Refusal([&] {
                         out.Write("a", {{"a.png", "new"}, {"diff.png", "new"}});
                       }),
                       "diff.png: glassproof did not write this file"));
  EXPECT_EQ(Matching(folder, {"*"}).size(), 1u);
  out.Write("a", {{"a.png", "new"}, {"diff.png", ""}});
  EXPECT_EQ(Text("diff.png"), "theirs");

  out.Write("a", {{"a.png", "newer"}});
  Write("a.png", "their");
  EXPECT_THROW(out.Write("a", {{"a.png", "newest"}}), NameIsTaken);
}

TEST_F(OutputFolders, AnInputStaysAndIsStillOursAfterwards) {
  OutputFolder(folder).Write("a", {{"job.json", "job"}});
  {
    OutputFolder out(folder);
    out.Protect({In("job.json")});
    out.Clear("a");
    out.Write("a", {{"job.json", "job"}});
    EXPECT_TRUE(Contains(Refusal([&] {
                           out.Write("a", {{"job.json", "another"}});
                         }),
                         "would overwrite an input"));
    EXPECT_EQ(Text("job.json"), "job");
  }
  EXPECT_TRUE(OutputFolder(folder).Owns("job.json"));
}

TEST_F(OutputFolders, OneRunAtATime) {
  std::optional<OutputFolder> first(folder);
  OutputFolder second(folder);
  second.Claim({"a"});
  first->Write("a", {{"a", "first"}});
  EXPECT_TRUE(Contains(Refusal([&] { second.Write("a", {{"a", "second"}}); }), "another run"));
  first.reset();
  second.Write("a", {{"a", "second"}});
  EXPECT_EQ(Text("a"), "second");
}

TEST_F(OutputFolders, ADamagedRecordLosesNothing) {
  OutputFolder(In("out")).Write("a", {{"x", "same"}});
  const std::string line = Text("out/.glassproof-files");
  Write("x", "same");
  Write("out/.glassproof-files", line.substr(0, line.rfind('x')) + "../x\n" + line + "a 4:");
  OutputFolder(In("out")).Write("a", {{"y", "later"}});
  OutputFolder(In("out")).Clear("a");
  EXPECT_EQ(Text("x"), "same");
  EXPECT_EQ(Matching(In("out"), {"?"}).size(), 0u);
}

}  // namespace
}  // namespace glassproof
