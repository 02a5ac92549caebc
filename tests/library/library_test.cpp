// Uses the C++ library as its users do, by its one header. Without Direct3D, the shaders are the
// bytecode that is stored beside their sources.
#include <glassproof.h>

#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using glassproof::Color, glassproof::Conforms, glassproof::Matches, glassproof::Picture,
    glassproof::Shader;
using testing::HasSubstr, testing::Not;

#ifdef _WIN32
constexpr bool kHasDevice = true;
const std::string kExtension = ".hlsl";
#else
constexpr bool kHasDevice = false;
const std::string kExtension = ".cso";
#endif

const Picture kPhoto(24, 16, [](int x, int y) { return Color(x / 7.0, y / 16.0, 0.1, 0.3); });

Shader Graded() {
  return Shader("grade" + kExtension).Texture("scene", kPhoto).Set("lift", 0.1).Set("power", 2);
}
Color Grade(int x, int y) {
  return (kPhoto(x, y) - 0.1).Map([](double c) { return std::pow(std::abs(c) + 0.01, 2) * 0.7; });
}

std::string WhyNot(const testing::Matcher<const glassproof::ShaderRun&>& matcher,
                   const glassproof::ShaderRun& run) {
  testing::StringMatchResultListener listener;
  EXPECT_FALSE(matcher.MatchAndExplain(run, &listener));
  return listener.str();
}

TEST(Library, HoldsAShaderToItsFormula) {
  const auto run = Graded().Run();
  EXPECT_EQ(run.OnDevice(), kHasDevice);
  EXPECT_THAT(run, Conforms());
  EXPECT_THAT(run, Matches(Grade));
  EXPECT_THAT(run, Matches([](int x, int y) { return std::array{Grade(x, y).r}; }));
  EXPECT_NEAR(run.Output()(5, 3).g, Grade(5, 3).g, 1e-6);
  EXPECT_THAT(run, Not(Matches([](int x, int y) { return Grade(x, y) * 1.0001; })));
  EXPECT_THAT(run, Not(Matches([](int, int) { return NAN; })));
}

TEST(Library, AFailureNamesTheWorstPixelAndWritesPictures) {
  std::filesystem::remove_all("glassproof-out");
  const std::string why =
      WhyNot(Matches([](int x, int y) { return Grade(x, y) + (x == 3 && y == 9 ? 0.25 : 0); }),
             Graded().Run());
  EXPECT_THAT(why, HasSubstr("1 of 384 miss it"));
  EXPECT_THAT(why, HasSubstr("pixel (3, 9)"));
  for (const std::string name : {"wanted", "shader", "diff"}) {
    EXPECT_TRUE(std::filesystem::exists(
        "glassproof-out/Library.AFailureNamesTheWorstPixelAndWritesPictures/expectation-1-" + name +
        ".png"));
  }
}

TEST(Library, AHazardDoesNotConformAndWideBoundsMatchNothing) {
  const auto run = Graded().Set("power", -500).Run();
  EXPECT_THAT(WhyNot(Conforms(), run), HasSubstr("[infinity]"));
  EXPECT_THAT(run, Not(Matches([&](int x, int y) {
                return std::pow(std::abs(kPhoto(x, y).b - 0.1) + 0.01, -500);
              })));
}

TEST(Library, BadInputThrows) {
  const auto throws = [](const char* says) {
    return testing::ThrowsMessage<std::runtime_error>(HasSubstr(says));
  };
  EXPECT_THAT([] { Graded().Set("lfit", 1).Run(); }, throws("It has: lift, power"));
  EXPECT_THAT([] { Graded().Option("--colour", "red").Run(); }, throws("no such option"));
  EXPECT_THAT([] { Shader("absent.hlsl").Run(); }, throws("no such file"));
  EXPECT_THAT([] { Picture("absent.png"); }, throws("no such file"));
}

#ifdef _WIN32
TEST(Library, CallsFunctionsAndTakesBuffersAndSamplers) {
  EXPECT_THAT(Shader("grade.hlsl").Call("Power", {-3, 0.5}),
              glassproof::Returns({std::sqrt(3.01)}));
  EXPECT_THAT(Shader("grade.hlsl").Call("Power", {-3, 0.5}),
              Not(glassproof::Returns({std::sqrt(3.0)})));
  EXPECT_THAT(Shader("grade.hlsl")
                  .Entry("Squares")
                  .Buffer("numbers", std::vector{-2, 3, 5, 7})
                  .Size(4, 1)
                  .Run(),
              Matches([](int x, int) {
                return std::array{4, 9, 25, 49}[x];
              }));
  const auto zoomed = Shader("grade.hlsl")
                          .Entry("Zoom")
                          .Texture("scene", kPhoto)
                          .Size(48, 32)
                          .Sampler("s", R"({"filter": "point"})");
  EXPECT_THAT(zoomed.Run(), Matches([](int x, int y) { return kPhoto(x / 2, y / 2); }));
}
#else
TEST(Library, SourceNeedsTheProgramToCompileIt) {
  setenv("GLASSPROOF_PROGRAM", "/no/such/program", 1);
  EXPECT_THAT([] { Shader("grade.hlsl").Run(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("or give bytecode")));
}
#endif

}  // namespace
