#include <string>
#include <utility>
#include <vector>

#include "io/image_file.h"
#include "tests/suite/support.h"

namespace glassproof {
namespace {

class Assertions : public SuiteTest {
 protected:
  CheckResult Called(const std::string& function, const std::string& arguments,
                     const std::string& expected = "") const {
    Write("f.hlsl", R"(struct Ray { float3 from; half length; };
      float exposure = 2;
      float Third(float x) { return x / 3; }
      float Hash(float x) { return frac(sin(x) * 43758.5453); }
      float Root(float x) { return sqrt(x); }
      float Twice(float x) { return 2 * x; }
      int Twice(int x) { return x + x; }
      float2 Twice(float2 x, float more = 1) { return 2 * x + more; }
      half3 End(Ray ray, out bool far, inout uint count) { far = ray.length > 1; count *= 2; return ray.from * ray.length; }
      float2x2 Turned(float2x2 m, float w[2]) { return transpose(m) * w[1]; }
      namespace tone { float Exposed(float x) { return x * exposure; } }
      float Fetch(Texture2D t, SamplerState s, float2 uv) { return t.Sample(s, uv).a; }
      float One(float ignored) { return 1; }
      void Nothing(float x) {})");
    return Checked(
        Loaded("f.hlsl", {.function = function, .arguments = arguments, .expected = expected}));
  }
  std::vector<double> Values(const std::string& function, const std::string& arguments) const {
    std::vector<double> values;
    for (const ReturnedNumber& number : Called(function, arguments).returned)
      values.push_back(number.on_device == number.value ? number.value : -999);
    return values;
  }
  CheckResult Drawn(const std::string& color, const std::string& expect,
                    const std::string& more = "") const {
    Write("s.hlsl", PixelShader("return " + color + ";"));
    return Checked(LoadedJobOf(R"("size": [8, 4], )" + more +
                               R"("passes": [{"shader": "s.hlsl", "expect": )" + expect + "}]"));
  }
};

TEST_F(Assertions, AnyFunctionCanBeCalled) {
  EXPECT_EQ(Values("End", "1,2,3,2,2000000001"), (std::vector<double>{2, 4, 6, 1, 4000000002}));
  EXPECT_EQ(Values("Turned", "1,2,3,4,0,2"), (std::vector<double>{2, 6, 4, 8}));
  EXPECT_EQ(Values("tone::Exposed", "4"), std::vector<double>{8});
  EXPECT_EQ(Values("Twice(int)", "-4"), std::vector<double>{-8});
  EXPECT_EQ(Values("Twice", "1,2"), (std::vector<double>{3, 5}));
  EXPECT_EQ(Values("Twice", "1,2,0"), (std::vector<double>{2, 4}));
  EXPECT_EQ(Values("One", "7"), std::vector<double>{1});
  EXPECT_TRUE(Is(Outcome::Passed, Called("Fetch", "0.5,0.5"), "t is not given"));
  EXPECT_EQ(Called("End", "1,2,3,2,1").returned.at(3).name, "far");
}

TEST_F(Assertions, ACallThatCannotBeMadeSaysWhy) {
  EXPECT_TRUE(Contains(Refusal([&] { Called("Thrid", "1"); }), "did you mean \"Third\""));
  EXPECT_TRUE(Contains(Refusal([&] { Called("Third", "1,2"); }), "Third(float) takes 1"));
  EXPECT_TRUE(Contains(Refusal([&] { Called("Twice", "1"); }), "as in \"Twice(float)\""));
  EXPECT_TRUE(Contains(Refusal([&] { Called("Nothing", "1"); }), "returns nothing"));
  EXPECT_TRUE(Contains(Refusal([&] { Called("Third", "", "1"); }), "is given no arguments"));
  EXPECT_TRUE(Contains(Refusal([&] { Called("Twice", "1,2", "3,4,5"); }), "it has 2 numbers"));
}

TEST_F(Assertions, OnlyTheTypedDigitsAreATolerance) {
  for (const char* met : {"0.3", "0.333", "0.33333333333333333", "3.33e-1", "0.3333f"})
    EXPECT_TRUE(Is(Outcome::Passed, Called("Third", "1", met), ": met")) << met;
  for (const char* unmet : {"0", "0.30", "0.334", "0.33333400", "3.34e-1"})
    EXPECT_TRUE(Is(Outcome::Failed, Called("Third", "1", unmet), "NOT MET")) << unmet;
  EXPECT_TRUE(Is(Outcome::Failed, Called("End", "1,2,3,2,2000000001", "2,4,6,true,4000000003")));
}

TEST_F(Assertions, AWideIntervalOrANanMeetsNothing) {
  EXPECT_TRUE(Is(Outcome::Inconclusive, Called("Hash", "12.9898", "0.5"), "too wide"));
  EXPECT_TRUE(Is(Outcome::Failed, Called("Root", "-1", "0"), "f.hlsl:5: hazard"));
}

TEST_F(Assertions, APassMayExpectValuesARangeOrAnImage) {
  const std::string ramp = "float4(uv, 0.25, 1)";
  EXPECT_TRUE(Is(Outcome::Passed, Drawn(ramp, R"([{"at": [1, 2], "value": [0.1875, 0.625, 0.25, 1]},
    {"value": [null, null, 0.250]}, {"rect": [0, 0, 4, 2], "range": [0.0625, 1]},
    {"at": [7, 0], "values": [0.9375, 0.125, 0.25, 1, 0.0625, 0.375]}])")));
  EXPECT_TRUE(Is(Outcome::Failed, Drawn(ramp, R"({"at": [1, 2], "value": [0.1875, 0.630]})"),
                 "G of pixel (1, 2)"));
  EXPECT_TRUE(Is(Outcome::Failed,
                 Drawn(ramp + " * 1.01", R"({"range": [0, 1]})", R"("format": "rgba16f", )"),
                 "32 of 32"));

  const Image8 drawn = Drawn(ramp, R"({"range": [0, 1]})").outputs[0].actual;
  WritePng(In("ramp.png"), drawn);
  EXPECT_TRUE(Is(Outcome::Passed, Drawn(ramp, R"({"image": "ramp.png"})")));
  EXPECT_TRUE(Is(Outcome::Failed, Drawn(ramp + " - 2.0 / 255", R"({"image": "ramp.png"})")));
  const CheckResult flipped = Drawn("float4(uv.x, 1 - uv.y, 0.25, 1)", R"({"image": "ramp.png"})");
  EXPECT_EQ(flipped.assertions.at(0).pictures.reference, drawn);
}

TEST_F(Assertions, ABuffersWordsAreTheKindOfNumberThatIsTyped) {
  Write("s.hlsl",
        ComputeShader(
            "if (index < 2) { S s = {index * 0.5, 0x3f800000 + index}; target[index] = s; }", "",
            "struct S { float f; uint u; }; RWStructuredBuffer<S>"));
  const auto with = [&](const std::string& values) {
    return Checked(LoadedJobOf(
        R"("resources": {"target": {"count": 2}}, "passes": [{"shader": "s.hlsl", "groups": [1], "expect": {"values": )" +
        values + "}}]"));
  };
  EXPECT_TRUE(Is(Outcome::Passed, with("[0, 1065353216, 0.5, 1065353217]")));
  EXPECT_TRUE(
      Is(Outcome::Failed, with("[0, 1065353216, 0.5, 1065353218]"), "number 1 of element 1"));
}

TEST_F(Assertions, OneThatDoesNotFitIsRefused) {
  for (const auto& [expect, says] : {std::pair{R"({"at": [8, 0], "value": 1})", "lies beyond"},
                                     {R"([1, 1, 1, 1, 1])", "it has 4 channels"},
                                     {R"({"output": "dst", "value": 1})", "It has: SV_Target0"},
                                     {R"({"value": 1, "range": [0, 1]})", "takes one of"},
                                     {R"({"value": [null]})", "at least one number"}})
    EXPECT_TRUE(Contains(Refusal([&, text = expect] { Drawn("1", text); }), says));
}

}  // namespace
}  // namespace glassproof
