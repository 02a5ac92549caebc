#include "io/json_file.h"
#include <cstddef>
#include <string>
#include <vector>

#include "scratch.h"

namespace glassproof {
namespace {

TEST(JsonFile, KeepsTheOrderAndPlaceOfEveryValue) {
  const JsonFile file("{\"z\": [1,[],{\"é\": 2}, 3],\n /* c */ \"a\": {\"0\": null}}", "f");
  const std::vector<JsonValue> members = file.Root().Members();
  ASSERT_EQ(members.size(), 2u);
  EXPECT_EQ(members[0].Key(), "z");
  const std::vector<JsonValue> items = members[0].Items();
  EXPECT_EQ(items.at(1).Place(), "f:1:10: z[1]");
  EXPECT_EQ(items.at(2).Require("é").Place(), "f:1:14: z[2].é");
  EXPECT_EQ(items.at(3).Place(), "f:1:23: z[3]");
  EXPECT_EQ(members[1].Require("0").Place(), "f:2:16: a.0");
  EXPECT_EQ(members[1].Section("none").Place(), "f:2:10: a.none");
}

TEST(JsonFile, TakesCommentsWithAnyLineEndingAndTrailingCommas) {
  for (const char* end : {"\n", "\r\n", "\r"}) {
    const JsonFile file(
        fmt::format("// a{0}[true,/***/null, // b{0} \"// c\", 2.0, 2, {{\"d\": 1,}},/**/]// e",
                    end),
        "f");
    const std::vector<JsonValue> items = file.Root().Items();
    ASSERT_EQ(items.size(), 6u);
    EXPECT_EQ(items[0].Place() + items[1].Place() + items[2].Place(),
              "f:2:2: [0]f:2:12: [1]f:3:2: [2]");
    EXPECT_EQ(items[2].String() + items[3].Literal() + items[4].Literal(), "// c2.02");
  }
}

TEST(JsonFile, SyntaxErrorsNameThePlaceAndTheCause) {
  const char* cases[][2] = {
      {" /* */ ", "f:1:1: the file is empty"},
      {"[/* a */ 1,\n /* b ]", "f:2:2: this comment is never closed"},
      {"[1, / 2]", "f:1:6: invalid JSON: a comment begins with"},
      {"[1\n 2]", "f:2:2: invalid JSON: missing a comma"},
      {"[1,,]", "f:1:4: invalid JSON: invalid value"},
      {"[nul1]", R"(f:1:2: invalid JSON: "nul1" is not a number)"},
      {"[-Infinity]", R"(f:1:2: invalid JSON: "-Infinity" is not a number)"},
      {"{size: 1}", R"(f:1:2: invalid JSON: "size" is not a key)"},
      {R"(["C:\images"])", "f:1:5: invalid JSON: invalid escape character in string; in a path"},
      {"[\"a\nb\"]", "f:1:4: invalid JSON: a string holds a line break"},
      {"[\"a", "invalid JSON: unexpected end of input"},
      {"[\"\xdc\"]", "f:1:2: invalid JSON: not UTF-8"},
      {R"(["\udc00"])", "f:1:2: invalid JSON"},
      {"[9e308]", "f:1:2: invalid JSON: the number overflows"}};
  for (const auto& one : cases)
    EXPECT_TRUE(Contains(Refusal([&] { JsonFile(one[0], "f").Root(); }), one[1]));
}

TEST(JsonFile, ReadsAListOfObjectsUpToTheLimit) {
  std::string text = "[";
  for (std::size_t i = 1; i < 1 << 20; ++i) text += "{},";
  EXPECT_TRUE(Contains(Refusal([&] { JsonFile(text + "0]", "f").Root(); }), "more than 1048576"));
  EXPECT_TRUE(JsonFile(text + "]", "f").Root().Is(JsonType::Array));
}

}  // namespace
}  // namespace glassproof
