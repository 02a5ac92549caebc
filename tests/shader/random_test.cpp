// Seeded random shaders, drawn into float32. The device must stay within the executor's bounds,
// and the reader must see the instructions that Microsoft's disassembler sees.
#include <cctype>
#include <cstddef>
#include <random>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "io/text.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

// In these, F stands for a float expression, U for an unsigned one, and S for a statement.
const std::vector<std::string> kFloatLeaves{
    "uv.x", "uv.y", "position.x * 0.125", "a", "b", "c", "d", "k.x", "k.y", "0.3", "2.0"};
const std::vector<std::string> kFloatForms{"(F + F)",
                                           "(F - F)",
                                           "(F * F)",
                                           "(F * F + F)",
                                           "(F / (abs(F) + 0.25))",
                                           "(F + F + F - F)",
                                           "min(F, F)",
                                           "max(F, F)",
                                           "saturate(F)",
                                           "lerp(F, F, F)",
                                           "sqrt(abs(F))",
                                           "rsqrt(abs(F) + 0.1)",
                                           "exp2(clamp(F, -8, 3))",
                                           "log2(abs(F) + 0.01)",
                                           "pow(saturate(F) + 0.01, 2.2)",
                                           "sin(F)",
                                           "cos(F)",
                                           "frac(F)",
                                           "floor(F)",
                                           "ceil(F)",
                                           "round(F)",
                                           "trunc(F)",
                                           "-abs(F)",
                                           "sign(F)",
                                           "step(F, F)",
                                           "smoothstep(-0.5, 1.5, F)",
                                           "(F < F ? F : F)",
                                           "dot(float3(F, F, F), float3(F, 0.5, F))",
                                           "length(float2(F, F))",
                                           "normalize(float3(F, F, 0.5)).x",
                                           "fmod(F, 0.7)",
                                           "(float)(U % 7)",
                                           "(float)((int)(U & 15) - 8)",
                                           "picture.SampleLevel(s, float2(F, F), 0).g",
                                           "picture.Load(int3(U % 40, U % 20, 0)).r"};
const std::vector<std::string> kWholeLeaves{"(uint)position.x", "(uint)position.y", "n", "3u",
                                            "2654435761u"};
const std::vector<std::string> kWholeForms{
    "(U + U)",        "(U * U)",  "(U ^ U)",           "(U & U)",   "(U | U)",
    "(U >> (U & 7))", "(U << 3)", "(U / (U % 5 + 1))", "min(U, U)", "(uint)clamp(F * 9, 0, 99)",
    "(F > F ? U : U)"};
const std::vector<std::string> kStatementLeaves{"a = F;", "b = F;", "c += F;", "d = F;", "n = U;"};
const std::vector<std::string> kStatementForms{
    "if (F > F) { S } else { S }", "if (U % 3 == 0) { S S }", "S S",
    "{ [loop] for (uint i = 0; i < (uint)position.y % 4; ++i) { S if (F > 1.5) break; } }"};

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string Expand(const std::string& form, int depth) {
    std::string text;
    for (std::size_t i = 0; i < form.size(); ++i) {
      const bool alone = i + 1 == form.size() || !std::isalpha(form[i + 1]);
      if (!alone || (form[i] != 'F' && form[i] != 'U' && form[i] != 'S')) {
        text += form[i];
        continue;
      }
      const bool leaf = depth <= 0 || random_() % 4 == 0;
      const auto& choices = form[i] == 'F'   ? (leaf ? kFloatLeaves : kFloatForms)
                            : form[i] == 'U' ? (leaf ? kWholeLeaves : kWholeForms)
                                             : (leaf ? kStatementLeaves : kStatementForms);
      text += Expand(choices[random_() % choices.size()], form[i] == 'S' && leaf ? 2 : depth - 1);
    }
    return text;
  }

 private:
  std::mt19937 random_;
};

std::string RandomShader(unsigned seed) {
  const std::string body =
      "float a = uv.x, b = uv.y * 3, c = 0.5, d = uv.x - uv.y; uint n = position.x;\n" +
      Generator(seed).Expand("a = F; S\nb = F; S\nd += F;\n", 2);
  const std::string constants = "float2 k = float2(0.37, -1.9);",
                    color = "float4(a, b, c, d + n % 8)";
  if (seed % 4 != 0) return PixelShader(body + "return " + color + ";", constants);
  return ComputeShader("float2 position = id.xy + 0.5, uv = position / 32;" + body +
                           "target[id.xy] = " + color + ";",
                       "SamplerState s;" + constants, "RWTexture2D<float4>");
}

using RandomShaders = ShaderTest;

TEST_F(RandomShaders, StayWithinTheirBounds) {
  const auto [first, count] = Seeds(40);
  std::size_t pixels = 0, open = 0, outside = 0, compiled = 0;
  for (unsigned seed = first; seed < first + count; ++seed) try {
      const CheckResult result = Checked(RandomShader(seed), JobOfSize(32, 32, "rgba32f"));
      const PassResult& output = result.outputs[0].result;
      ++compiled, pixels += output.pixels, open += output.unconstrained,
          outside += output.failure ? 1 : 0;
      EXPECT_FALSE(output.failure) << "seed " << seed << '\n'
                                   << RandomShader(seed) << Describe(result);
    } catch (const detail::ShaderFailure&) {
      // Such as a division by a constant that is zero.
    }
  Print(
      "{} of {} shaders compile, {} leave their bounds, and {:.1f}% of the pixels are "
      "unconstrained",
      compiled, count, outside, 100.0 * static_cast<double>(open) / static_cast<double>(pixels));
  EXPECT_GE(10 * compiled, 9 * count);
  EXPECT_LT(50 * open, pixels);
}

// The mnemonic and the registers, without what the two spell in their own ways.
std::string Essence(const std::string& line) {
  static const std::regex spelling(
      R"(_aoffimmi|_indexable|_uint|\[precise[^\]]*\]|l?\([^)]*\)|\s)");
  static const std::regex repeated(R"(\.([xyzw])\1\1\1)");
  return std::regex_replace(std::regex_replace(line, spelling, ""), repeated, ".$1");
}

TEST_F(RandomShaders, AreReadAsTheDisassemblerReadsThem) {
  NEEDS_MICROSOFTS_COMPILER();
  for (unsigned seed = 1; seed <= 20; ++seed) {
    const CompiledShader shader =
        CompileShader(compiler(), JobOfSize(1, 1).passes[0], RandomShader(seed));
    std::vector<std::string> ours, theirs;
    for (const dxbc::Instruction& instruction : shader.program.code)
      ours.push_back(Essence(dxbc::Print(instruction)));
    std::istringstream listing(Disassemble(compiler(), shader.bytecode));
    for (std::string line; std::getline(listing, line);) {
      const std::size_t colon = line.find_first_not_of(" 0123456789");
      if (colon != line.npos && line[colon] == ':')
        theirs.push_back(Essence(line.substr(colon + 1)));
    }
    ASSERT_EQ(ours, theirs) << "seed " << seed;
  }
}

}  // namespace
}  // namespace glassproof
