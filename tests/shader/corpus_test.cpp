// Shaders that nobody here wrote. tools/test puts vkd3d's in GLASSPROOF_CORPUS.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <ios>
#include <iterator>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

class Corpus : public ShaderTest {
 protected:
  void SetUp() override {
    if (!std::getenv("GLASSPROOF_CORPUS")) GTEST_SKIP() << "vkd3d's tests were never fetched";
  }

  static std::map<std::string, std::vector<Word>> LinesOf(const char* file) {
    std::map<std::string, std::vector<Word>> lines;
    std::istringstream text(
        ReadFile(PathFromUtf8(std::getenv("GLASSPROOF_CORPUS")) / file, 1 << 24));
    for (std::string line, name; std::getline(text, line);) {
      std::istringstream words(line);
      words >> name >> std::hex;
      lines[name].assign(std::istream_iterator<Word>(words), {});
    }
    return lines;
  }

  static std::string BytesOf(std::span<const Word> words) {
    return {reinterpret_cast<const char*>(words.data()), words.size_bytes()};
  }
};

TEST_F(Corpus, ExpectedValuesLieInOurIntervals) {
  const auto cases = LinesOf("cases.txt");
  std::size_t agreed = 0, exact = 0;
  for (const auto& [name, line] : cases) {
    const bool floats = line[0] != 0;
    const std::span words = std::span(line).subspan(1), expected = words.subspan(12, 4);
    const dxbc::Resource target{.format = FormatNamed(floats ? "rgba32f" : "rgba32u"),
                                .size = {1, 1, 1}};
    const dxbc::Invocation invocation{.constants = {{0, {words.begin(), words.begin() + 12}}},
                                      .targets = {{0, &target}},
                                      .viewport = target.Bounds()};
    const std::vector<dxbc::Value> values =
        dxbc::Execute(dxbc::ReadProgram(BytesOf(words.subspan(16))), invocation)
            .targets.at(0)
            .values;
    bool agrees = true;
    for (int c = 0; c < 4; ++c) {
      const float number = dxbc::AsFloat(expected[c]);
      const dxbc::Floats range = values[c].AsFloats();
      agrees &= values[c].Admits(expected[c]) ||
                (floats && (std::isnan(number) ? range.nan : range.Holds(number)));
    }
    EXPECT_TRUE(agrees) << name;
    agreed += agrees ? 1 : 0;
    exact += std::ranges::all_of(values, &dxbc::Value::IsExact) ? 1 : 0;
  }
  Print("{} cases run and {} agree; for {} we allow one result alone", cases.size(), agreed, exact);
  EXPECT_GE(cases.size(), 400u);
  EXPECT_GT(10 * exact, 9 * cases.size());
}

// Each with the inputs that `check` makes up.
TEST_F(Corpus, TheDeviceStaysWithinOurIntervals) {
  std::size_t vertex_shaders = 0, others = 0, ran = 0, ran_vertices = 0, agreed = 0;
  std::map<std::string, int> refusals;
  for (const auto& [name, words] : LinesOf("shaders.txt")) try {
      const std::string bytecode = BytesOf(words);
      if (bytecode.find("RTS0") != bytecode.npos && bytecode.find("SHEX") == bytecode.npos)
        continue;  // a root signature
      const std::string_view code = dxbc::CodeOf(bytecode);
      const bool of_vertices = code[2] == 1, model_4_or_5 = code[0] <= 0x50;
      if ((code[2] > 1 && code[2] != 5) || !model_4_or_5) continue;
      ++(of_vertices ? vertex_shaders : others);
      const Job job{.size = {{12, 10, 1}}, .passes = {{.name = name, .shader = "corpus"}}};
      const CheckResult result = Checked({bytecode, dxbc::ReadProgram(bytecode)}, job);
      const bool agrees = std::ranges::none_of(result.outputs, [](const CheckedOutput& output) {
        return output.result.failure.has_value();
      });
      EXPECT_TRUE(agrees) << Describe(result);
      ++ran, ran_vertices += of_vertices ? 1 : 0, agreed += agrees ? 1 : 0;
    } catch (const InputError& error) {
      ++refusals[error.what()];
    } catch (const dxbc::Refusal& refusal) {
      ++refusals[refusal.what()];
    }
  for (const auto& [reason, count] : refusals) Print("refused {}: {}", count, reason);
  Print("{} of {} pixel and compute shaders run, and {} of {} vertex shaders; {} agree",
        ran - ran_vertices, others, ran_vertices, vertex_shaders, agreed);
  EXPECT_GE(ran - ran_vertices, 195u);
  EXPECT_EQ(ran_vertices + 1, vertex_shaders);  // one has no output
}

using DearImGui = ShaderTest;

TEST_F(DearImGui, PixelShaderIsProved) {
  const std::map<std::string, std::string> files{
#include "imgui_backend.inc"
  };
  const std::string& backend = files.begin()->second;
  const std::size_t start = backend.find('"', backend.find("pixelShader =")) + 1;
  std::string hlsl = backend.substr(start, backend.find('"', start) - start);
  std::erase(hlsl, '\\');
  EXPECT_TRUE(Proved(Checked(hlsl, JobOfSize(200, 120)), 0, 0.5));
}

}  // namespace
}  // namespace glassproof
