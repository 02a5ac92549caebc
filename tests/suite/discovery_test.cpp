#include <string>
#include <utility>
#include <vector>

#include "io/text.h"
#include "tests/suite/support.h"

namespace glassproof {
namespace {

using Discovered = SuiteTest;
using NameList = std::vector<std::string>;

const std::string kDraw = R"(struct V { float4 p : SV_Position; float2 uv : TEXCOORD0; };
V Place(float3 p) { V v; v.p = float4(p, 1); v.uv = p.xy; return v; }
V VS(float3 p : POSITION) { return Place(p); }
float4 PS(V v) : SV_Target { return v.uv.x; })";

TEST_F(Discovered, EachEntryPointOfEachFileIsACase) {
  Write("shaders/a.hlsl", Filtering("c"));
  Write("shaders/deep/draw.fx", kDraw);
  Write("shaders/maths.hlsl", "float Half(float x) { return x / 2; }");
  Write("shaders/header.hlsli", Filtering("c"));
  Write("shaders/.hidden/b.hlsl", Filtering("c"));
  Write("shaders/package.json", "{}");
  Write("shaders/chain.json", R"({"passes": [{"shader": "a.hlsl"}]})");
  EXPECT_EQ(Names(), (NameList{"a.hlsl", "chain.json", "deep/draw.fx:PS", "deep/draw.fx:VS"}));
  EXPECT_EQ(Found().skipped.size(), 2u);  // maths.hlsl, and Place
}

TEST_F(Discovered, AHeadersEntryPointIsCheckedOnceUnlessItIsAllThatAFileHas) {
  Write("shaders/screen.hlsli", "float4 Screen(uint i : SV_VertexID) : SV_Position { return i; }");
  Write("shaders/body.hlsli", Filtering("c * GAIN"));
  for (const std::string name : {"a", "b"}) {
    Write("shaders/" + name + ".hlsl", "#include \"screen.hlsli\"\n" + Filtering("c"));
    Write("shaders/gain/" + name + ".hlsl", "#define GAIN 2\n#include \"body.hlsli\"\n");
  }
  EXPECT_EQ(Names(), (NameList{"a.hlsl", "a.hlsl:Screen", "b.hlsl", "gain/a.hlsl", "gain/b.hlsl"}));
}

TEST_F(Discovered, ASlipThatHidesTheEntryPointIsARefusal) {
  Write("shaders/open.hlsl", "float f() {\n" + Filtering("c"));
  Write("shaders/lost.hlsl", "#include \"nowhere.hlsli\"\n");
  Write("shaders/cut.json", R"({"passes": [{"shader": "open.hlsl")");
  Write("shaders/sound.hlsl", Filtering("c"));
  const auto results = Run();
  ASSERT_EQ(results.size(), 4u);
  for (const auto& [name, result] : results)
    EXPECT_TRUE(Is(name == "sound.hlsl" ? CaseOutcome::Passed : CaseOutcome::Refused, result))
        << name;
}

TEST_F(Discovered, AnErrorIsAtItsLineInAnInclude) {
  Write("shaders/lib/bad.hlsli", "\n\nfloat Bad() { return oops; }");
  Write("shaders/a.hlsl", "#include \"lib/bad.hlsli\"\n" + Filtering("c"));
  const Place place = RunOne().causes.at(0).place;
  EXPECT_TRUE(place.file.ends_with("shaders/lib/bad.hlsli")) << place.file;
  EXPECT_EQ(place.line, 3);
}

TEST_F(Discovered, AMatrixMakesEachPermutationThatIsNotSkipped) {
  Write("shaders/m.hlsl", Filtering("c"));
  Write("shaders/old/x.hlsl", "broken");
  Write("shaders/glassproof.json", R"({"exclude": "old", "cases": [{"shader": "m.hlsl",
    "matrix": {"FOG": [null, 1], "N": [1, 2]}, "skip": {"FOG": 1, "N": 2}}]})");
  EXPECT_EQ(Names(), (NameList{"m.hlsl[FOG=1,N=1]", "m.hlsl[N=1]", "m.hlsl[N=2]"}));
}

TEST_F(Discovered, CasesShareWhatStandsAboveThemAndTheirOwnKeysWin) {
  Write("shaders/post/a.hlsl", Filtering("c * gain", "float gain;"));
  Write("shaders/post/b.hlsl", Filtering("c"));
  Write("shaders/post/c.hlsl", Filtering("c * gain", "float gain;"));
  Write("shaders/glassproof.json", R"({"set": {"gain": 0.5}, "ranges": {"bias": [0, 1]},
    "resources": {"mask": "absent.png"},
    "cases": [{"allow": "nan", "cases": [{"shader": "post/a.hlsl", "set": {"gain": 0.25}}]}]})");
  const CaseList list = Found("shaders/post");
  ASSERT_EQ(list.cases.size(), 3u);
  EXPECT_FALSE(list.is_whole);
  const JobPass &a = list.cases[0].job.passes[0], &c = list.cases[2].job.passes[0];
  EXPECT_EQ(list.cases[0].name, "post/a.hlsl");
  EXPECT_EQ(a.constants.at("gain"), std::vector{0.25});
  EXPECT_EQ(c.constants.at("gain"), std::vector{0.5});
  EXPECT_EQ(a.allowed.size(), 1 + c.allowed.size());
  for (const auto& [name, result] : Run()) EXPECT_TRUE(Is(CaseOutcome::Passed, result)) << name;
}

TEST_F(Discovered, ANameThatIsGivenToOneCaseAloneMustBeItsOwn) {
  Write("shaders/a.hlsl", Filtering("c * gain", "float gain;"));
  Write("shaders/glassproof.json", R"({"cases": [{"shader": "a.hlsl", "set": {"gian": 2}}]})");
  EXPECT_TRUE(Is(CaseOutcome::Refused, RunOne(), "It has: gain"));
}

TEST_F(Discovered, ABadSuiteFileIsRefusedByItsPlace) {
  Write("shaders/a.hlsl", Filtering("c"));
  const std::string ten = "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9]";
  for (const auto& [text, says] : std::vector<std::pair<std::string, std::string>>{
           {R"({"case": []})", "did you mean \"cases\""},
           {R"({"version": 2})", "suites of version 1"},
           {R"({"cases": [{"set": {}}]})", "cases[0]: needs a \"shader\""},
           {R"({"cases": [{"shader": "*.fx"}]})", "no file matches"},
           {R"({"cases": [{"shader": "a.hlsl"}, {"shader": "a.hlsl"}]})", "two cases are named"},
           {R"({"matrix": {"A": [1]}, "skip": {"B": 1}})", "is in no matrix"},
           {fmt::format(R"({{"matrix": {{"A": {0}, "B": {0}, "C": {0}, "D": {0}, "E": {0}}}}})",
                        ten),
            "more than 10000 cases"}}) {
    Write("shaders/glassproof.json", text);
    EXPECT_TRUE(Contains(Refusal([&] { Found(); }), says));
  }
}

TEST(CaseNames, AFilterTakesTheWholeNameOrItsFile) {
  for (const char* glob :
       {"post/blur.hlsl:PS[N=1]", "blur*", "blur", "blur.hlsl", "post/*", "*N=1*"})
    EXPECT_TRUE(MatchesName(glob, "post/blur.hlsl:PS[N=1]")) << glob;
  EXPECT_FALSE(MatchesName("blu", "post/blur.hlsl"));
  EXPECT_NE(Lowercase(StemOf("a/b.hlsl")), Lowercase(StemOf("A-b.hlsl")));
}

}  // namespace
}  // namespace glassproof
