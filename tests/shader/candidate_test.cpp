// How sharp `check --candidate` is: each candidate is what the device draws with a mutant of one of
// the shaders of docs/examples/check.
#include <algorithm>
#include <cstddef>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "check/examination.h"
#include "check/prediction.h"
#include "glass/sharpness/mutants.h"
#include "io/image_difference.h"
#include "io/text.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

class Candidates : public ShaderTest {
 protected:
  Image8 PictureBy(const std::string& hlsl) {
    const CompiledShader shader = CompileShader(compiler(), job_.passes[0], hlsl);
    Workspace workspace(job_);
    const BoundPass bound = workspace.Bind(job_.passes[0], shader, {{}, {}}, Scale::Full);
    return Examine({job_.passes[0], shader, workspace}, bound, Scale::Full, Direct3D())
        .judged.back()
        .actual;
  }

  CheckResult Judged(const std::string& hlsl, const Image8& candidate) {
    return CheckCandidate(job_, {CompileShader(compiler(), job_.passes[0], hlsl)},
                          {DecodeDeep(EncodePng(candidate))});
  }

  const std::map<std::string, std::string> examples_{
#include "check_examples.inc"
  };
  const Job job_ = JobOfSize(96, 96);
};

TEST_F(Candidates, OfMutantsAreCaught) {
  std::size_t caught = 0, same = 0, within_a_level = 0, escaped = 0;
  const auto [seed, count] = Seeds(6);
  for (const char* file : {"blur.hlsl", "blur_paired.hlsl", "grade.hlsl", "tone_map.hlsl"}) {
    const std::string& hlsl = examples_.at(file);
    const Image8 good = PictureBy(hlsl);
    EXPECT_TRUE(Proved(Judged(hlsl, good), 0, 1)) << file;
    std::vector<Mutant> mutants = MutantsOf(file, hlsl);
    std::ranges::shuffle(mutants, std::mt19937(seed));
    mutants.resize(std::min<std::size_t>(mutants.size(), count));
    for (const Mutant& mutant : mutants) try {
        const Image8 picture = PictureBy(mutant.ApplyTo(hlsl));
        const int apart = CompareImages(good, picture, 0).worst;
        const bool passed = Judged(hlsl, picture).Verdict() != Outcome::Failed;
        ++(!passed ? caught : apart == 0 ? same : apart == 1 ? within_a_level : escaped);
        if (passed && apart > 1)
          Print("{}:{}: `{}` to `{}` passes, {} levels apart", file, mutant.line, mutant.before,
                mutant.after, apart);
      } catch (const detail::ShaderFailure&) {
      } catch (const InputError&) {
      }
  }
  Print("{} caught, {} draw the same, {} stay within a level, {} escape", caught, same,
        within_a_level, escaped);
  EXPECT_GE(caught, 15u);
  EXPECT_LE(20 * escaped, caught);
}

TEST_F(Candidates, OfAKnownFaultAreNamed) {
  const std::map<std::string, std::string> faults{
      {"picture.Sample(s, float2(uv.x, 1 - uv.y))", "flipped top to bottom"},
      {"picture.Sample(s, uv - float2(2, 0) / 96)", "shifted 2 px right"},
      {"picture.Sample(s, uv + 0.5 / 96)", "shifted 0.5 px left and 0.5 px up"},
      {"picture.Sample(s, uv).bgra", "like swapped channels: RGBA holds BGRA"},
      {"pow(picture.Sample(s, uv), 2.2)", "like a gamma error: raised to the power 2.2"},
      {"picture.Sample(s, uv) * float4(0.5, 1, 1, 1)", ""}};
  for (const auto& [color, pattern] : faults) {
    const CheckResult result = Judged(PixelShader("return picture.Sample(s, uv);"),
                                      PictureBy(PixelShader("return " + color + ";")));
    EXPECT_EQ(result.outputs[0].result.failure.value_or(PassFailure{.pattern = "passes"}).pattern,
              pattern);
  }
}

}  // namespace
}  // namespace glassproof
