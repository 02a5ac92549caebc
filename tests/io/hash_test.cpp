#include "io/hash.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>

namespace glassproof {
namespace {

using namespace std::string_view_literals;

TEST(Hash, OfOnePartIsXxh3) { EXPECT_EQ(HashOf(""sv), 0x2d06800538d394c2u); }

TEST(Hash, TellsOrderAndBoundariesButNotTheSignOfZero) {
  const std::set<std::uint64_t> values{
      HashOf("ab"sv, "c"sv), HashOf("a"sv, "bc"sv), HashOf("abc"sv), HashOf("abc"sv, ""sv),
      HashOf(1, 2),          HashOf(2, 1),          HashOf(0),       HashOf(0, 0)};
  EXPECT_EQ(values.size(), 8u);
  EXPECT_EQ(Hash().Add({0.0, 1.0}).Value(), Hash().Add({-0.0, 1.0}).Value());
}

TEST(Hash, SeesEveryByte) {
  std::string text(3000, '\0');
  std::set<std::uint64_t> values{HashOf(text)};
  for (std::size_t at = 0; at < text.size(); text[at++] = 0) {
    text[at] = 1;
    values.insert(HashOf(text));
  }
  EXPECT_EQ(values.size(), text.size() + 1);
}

}  // namespace
}  // namespace glassproof
