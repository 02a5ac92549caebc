// The schema for editors must know what the reader knows.
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "check/job_draw.h"
#include "tests/io/scratch.h"

namespace glassproof {
namespace {

class JobSchema : public ScratchTest {
 protected:
  JsonValue Definition(std::string_view name) const {
    return schema_.Root().Require("definitions").Require(name);
  }

 private:
  const std::map<std::string, std::string> files_{
#include "job_schema.inc"
  };
  const JsonFile schema_{files_.begin()->second, "schema"};
};

TEST_F(JobSchema, HasEveryFormatAndEveryKeyOfADraw) {
  std::vector<std::string_view> formats;
  for (const JsonValue& name : Definition("format").Require("enum").Items())
    formats.push_back(name.String());
  EXPECT_EQ(formats, FormatNames());
  std::vector<std::string_view> kinds;
  for (const JsonValue& name : Definition("hazard").Require("enum").Items())
    kinds.push_back(name.String());
  EXPECT_EQ(kinds, HazardNames());
  for (const std::string_view key : DrawKeys())
    EXPECT_TRUE(Definition("pass").Require("properties").Find(key)) << key;
}

// A value of the wrong type is refused as that, where a wrong key is refused as unknown.
TEST_F(JobSchema, HasNoKeyThatTheReaderLacks) {
  const std::map<std::string, std::string> places{
      {"resource", R"({"resources": {"r": {@}}, "passes": [{"shader": "s"}]})"},
      {"pass", R"({"passes": [{@}]})"},
      {"sampler", R"({"passes": [{"shader": "s", "samplers": {"s": {@}}}]})"},
      {"element", R"({"passes": [{"shader": "s", "layout": [{@}]}]})"},
      {"expectation", R"({"passes": [{"shader": "s", "expect": {@}}]})"},
      {"blend", R"({"passes": [{"shader": "s", "blend": {@}}]})"}};
  for (const auto& [name, form] : places) {
    const auto is_unknown = [&, &text = form](const std::string& key) {
      const std::string job = std::string(text).replace(text.find('@'), 1, '"' + key + "\": null");
      return Refusal([&] { ReadJob(Write("job.json", job)); }).find("unknown key") !=
             std::string::npos;
    };
    EXPECT_TRUE(is_unknown("nonsense")) << name;
    for (const JsonValue& property : Definition(name).Require("properties").Members())
      EXPECT_FALSE(is_unknown(property.Key())) << property.Key();
  }
}

}  // namespace
}  // namespace glassproof
