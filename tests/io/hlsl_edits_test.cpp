#include "glass/hlsl_edits.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "scratch.h"

namespace glassproof {
namespace {

const std::string kShader = R"(cbuffer Pass : register(b1) { float gain; };
static const float2 kAxis = {1, 0};
float Shade(float x) {  // a comment; with { marks
  float y = x * gain;
  if (x > 9) y = 0;
  [unroll] for (int i = 0; i < 2; ++i) {
#ifdef EXTENDED
    y += 1;
#endif
  }
  return y;
}
)";

std::string Edited(std::string_view from, std::string_view to, std::string text = kShader) {
  return text.replace(text.find(from), from.size(), to);
}

std::vector<int> LinesOf(const std::string& after) {
  std::vector<int> lines;
  for (const HlslEdit& edit : EditsBetween(kShader, after))
    lines.push_back(edit.removed ? -edit.line : edit.line);
  return lines;
}

TEST(HlslEdits, CommentsAndLayoutAreNone) {
  EXPECT_EQ(LinesOf("/* new\n */" + Edited("x * gain;", "x*\r\n  gain ; // why")),
            std::vector<int>{});
  EXPECT_EQ(LinesOf(Edited("++i", "+ +i")), std::vector{6});
}

TEST(HlslEdits, EachBranchIsOne) {
  EXPECT_EQ(LinesOf(Edited("x > 9", "x > 8", Edited("x * gain", "x / gain"))), std::vector{4});
  EXPECT_EQ(LinesOf(Edited("+= 1", "+= 2", Edited("y = 0", "y = 1"))), (std::vector{5, 8}));
  EXPECT_EQ(LinesOf(Edited("  return", "  if (y < 0)\n    return 0;\n  return")),
            (std::vector{11, 12}));
  EXPECT_EQ(LinesOf(Edited("  if (x > 9) y = 0;\n", "")), (std::vector{-5, -5}));
}

TEST(HlslEdits, ATrapStandsWhereAStatementCan) {
  const auto trapped = [](std::string_view from, std::string_view to) {
    return EditsBetween(kShader, Edited(from, to)).at(0).trapped;
  };
  EXPECT_TRUE(Contains(trapped("i < 2", "i < 3"), "GlassproofTrap(); [unroll] for"));
  EXPECT_TRUE(Contains(trapped("y = 0", "y = 1"), "(x > 9) { GlassproofTrap(); y = 1; }"));
  EXPECT_EQ(trapped("{1, 0}", "{0, 1}"), "");
  EXPECT_EQ(trapped("float gain", "float bias, gain"), "");
}

TEST(HlslEdits, OneIsUndoneAndTheOthersStay) {
  const std::string one = Edited("y = 0", "y = 1");
  const std::vector<HlslEdit> edits = EditsBetween(kShader, Edited("+= 1", "+= 2", one));
  EXPECT_TRUE(EditsBetween(one, edits.at(1).undone).empty());
}

TEST(HlslEdits, TextThatIsCutShortIsStillRead) {
  for (std::size_t size = 0; size + 1 < kShader.size(); ++size)
    EXPECT_FALSE(LinesOf(kShader.substr(0, size)).empty()) << size;
}

}  // namespace
}  // namespace glassproof
