#include <array>
#include <cstddef>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frame/layout.h"
#include "frame/runs.h"
#include "frame/writer.h"
#include "tests/frame/stored.h"

namespace glassproof::frame {
namespace {

TEST(Runs, TurnOneIntoTheOtherAndBack) {
  std::minstd_rand random(1);
  for (int round = 0; round < 200; ++round) {
    const std::string before(random() % 5000, 'a');
    std::string after = before, bytes = before;
    for (auto changes = random() % 6; changes > 0 && !after.empty(); --changes)
      after[random() % after.size()] = 'b';
    const std::string runs = RunsBetween(before, after), undo = ApplyRuns(runs, bytes);
    EXPECT_LE(runs.size(), 5u * 40);
    EXPECT_EQ(bytes, after);
    ApplyRuns(undo, bytes);
    EXPECT_EQ(bytes, before);
  }
}

TEST(Spans, RiseAndStayInsideTheirBuffer) {
  const std::vector<Span> read = SpansIn(BytesOf(std::vector<Span>{{4, 8}, {16, 4}}), 20);
  ASSERT_EQ(read.size(), 2u);
  EXPECT_EQ(std::pair(read[1].offset, read[1].length), std::pair(16u, 4u));
  for (const std::vector<Span>& bad : {std::vector<Span>{{16, 8}}, {{8, 4}, {4, 4}}, {{8, ~3u}}})
    EXPECT_TRUE(Contains(Refusal([&] { SpansIn(BytesOf(bad), 20); }), "does not fit"));
}

TEST(Runs, StayInsideTheirBytes) {
  std::string runs, bytes(8, 'a');
  AddRun(runs, 6, "xyz");
  EXPECT_TRUE(Contains(Refusal([&] { ApplyRuns(runs, bytes); }), "does not fit"));
}

TEST(Layouts, CountBlocksSamplesAndStencils) {
  const Resource blocks{"", Kind::Texture2D, 20, 12, 1, 3, 2, 71, 1};
  EXPECT_EQ(Layout(blocks, 0).bytes, 5u * 3 * 8);
  EXPECT_EQ(Layout(blocks, 5).bytes, 2u * 1 * 8);
  EXPECT_EQ(Rows(blocks, 0, {4, 8, 0, 12, 12, 1}).Start(0), (2u * 5 + 1) * 8);
  EXPECT_EQ(Rows(blocks, 0, {2, 0, 0, 8, 4, 1}).Count(), 0u);
  EXPECT_EQ(Layout({"", Kind::Texture2D, 3, 2, 1, 1, 1, 19, 4}, 0).row, 3u * 4 * 8);
}

TEST_F(ScratchTest, AWrittenCaptureOpensAsItWasUpToACrash) {
  NamedFiles files;
  CaptureWriter writer(
      [&](const std::string& name, std::string_view bytes) { files[name] += bytes; });
  const std::string bytes(4000, 'x');
  const Blob contents = writer.Store(bytes);
  EXPECT_EQ(writer.Store(bytes).at, contents.at);
  EXPECT_EQ(files[kContentsFile].size(), contents.packed);
  const Id<Resource> buffer = writer.Add(Resource{
      "\"\xff\n", Kind::Buffer, 4000, 1, 1, 1, 1, 0, 1, 0, 0, 0, 0, Past::Written, {contents}});
  const Id<View> view =
      writer.Intern(View{buffer, Use::Unordered, dxbc::Dimension::Buffer, 41, 0, 1, 0, 1000});
  const std::array<float, 4> color{reference::AsFloat(0x7fc01234), -0.0f, 1e-40f, 0.1f};
  writer.Add(Call{{Verb::ClearUnorderedAccessViewFloat, {}, color}, {}, {}, {}, view});
  files[kJobFile] = JobText({"game.exe"}, files[kJournalFile] + "calls {\"call\":\"Dr");
  WriteTogether(folder, files);

  ASSERT_TRUE(IsCapture(In(kJobFile)));
  const CaptureFile capture(In(kJobFile));
  ASSERT_EQ(capture.All<Call>().size(), 1u);
  for (std::size_t i = 0; i < color.size(); ++i)
    EXPECT_EQ(reference::AsWord(capture.All<Call>()[0].color[i]), reference::AsWord(color[i]));
  EXPECT_EQ(Label(capture, buffer), "\"\xef\xbf\xbd ");
  EXPECT_EQ(capture.Read(capture[buffer].contents[0]), bytes);
}

struct Damage {
  const char *text, *replacement, *message;
};
class DamagedFrame : public StoredFrame, public testing::WithParamInterface<Damage> {};

TEST_P(DamagedFrame, IsRefusedWithItsCause) {
  Edit(GetParam().text, GetParam().replacement);
  EXPECT_TRUE(Contains(Refusal([this] { Check(); }), GetParam().message));
}

INSTANTIATE_TEST_SUITE_P(
    Jobs, DamagedFrame,
    testing::Values(Damage{"\"capture\":1", "\"capture\":2", "reads captures of version 1"},
                    Damage{"contents.bin", "../contents.bin", "no plain path inside its folder"},
                    Damage{"contents.bin", "/etc/passwd", "no plain path inside its folder"},
                    Damage{"shaders/", "c:/shaders/", "no plain path inside its folder"},
                    Damage{"shaders/", "\\\\\\\\host\\\\", "no plain path inside its folder"},
                    Damage{"contents.bin", "other.bin", "needs its whole folder"},
                    Damage{"\"width\":96", "\"width\":99999", "beyond what Direct3D 11 allows"},
                    Damage{"\"width\":96", "\"width\":97", "not of its size"},
                    Damage{"\"width\":96", "\"widht\":96", "did you mean \"width\""},
                    Damage{"\"at\":", "\"at\":9999999", "are not in contents.bin"},
                    Damage{"\"stages\":[1,2]", "\"stages\":[1,200]", "there is no entry 200"},
                    Damage{"\"stages\":[1,2]", "\"stages\":[2,1]", "not those of such a call"},
                    Damage{"[36,0,0]", "[36,0]", "not those of such a call"},
                    Damage{"\"DrawIndexed\"", "\"Paint\"", "unknown value \"Paint\""},
                    Damage{"\"parent\":2", "\"parent\":3", "there is no entry 3"}));

TEST_F(StoredFrame, DamagedContentsAreNotTakenForTheDriversFault) {
  std::string contents = ReadFile(In(kContentsFile), 1 << 20);
  contents[contents.size() - 10] ^= 1;
  Write(kContentsFile, contents);
  EXPECT_TRUE(Contains(Refusal([this] { Check(); }), "is damaged at byte"));
}

TEST_F(StoredFrame, NorIsAShaderThatWasSwapped) {
  Write("shaders/ps-2.cso", ReadFile(In("shaders/ps-3.cso"), 1 << 20));
  EXPECT_TRUE(Contains(Refusal([this] { Check(); }), "is not the shader that was captured"));
}

TEST_F(StoredFrame, BytecodeHoldsItsSource) {
  const auto sources = EmbeddedSources(ReadFile(In("shaders/ps-2.cso"), 1 << 20));
  ASSERT_EQ(sources.size(), 1u);
  EXPECT_TRUE(sources.begin()->first.ends_with("sample.hlsl"));
  EXPECT_TRUE(Contains(sources.begin()->second, "float4 Matte(Surface surface)"));
}

TEST_F(StoredFrame, NoFileThatItsLinesNameIsOpened) {
  const std::string secret = ToUtf8(Write("secret.txt", "password"));
  const CaptureFile capture(In(kJobFile));
  Shaders shaders(capture, [&](const std::string&) {
    return std::map<Word, SourceLine>{{0, {secret, 1}}};
  });
  const SourceLine& line = shaders[Id<Shader>{2}].source_lines().at(0);
  EXPECT_EQ(shaders.sources.TextAt({line.file, line.line}), "");
  EXPECT_TRUE(shaders.sources.All().empty());
}

}  // namespace
}  // namespace glassproof::frame
