#include "glass/d3d11/edit_coverage.h"

#include <string>
#include <string_view>

#include "tests/conformance/shared_gpu.h"

namespace glassproof {
namespace {

class Edits : public GpuTest {
 protected:
  void TearDown() override { gpu().SetShaders(ReadShaders({})); }

  static void Edit(ShaderSources& sources, const char* file, std::string_view from,
                   std::string_view to) {
    std::string& text = sources.at(file);
    text.replace(text.find(from), from.size(), to);
  }

  // What becomes of each edit on one plain panel.
  std::string Fates(Path path) const {
    gpu().SetShaders(after);
    EditCoverage coverage(before, after, Compiler::Auto);
    SceneVerifier(gpu()).Verify(Fixture("blur-least"),
                                {.paths = {path}, .cold_only = true, .coverage = &coverage});
    std::string fates;
    for (const ShaderEdit& edit : coverage.Conclude())
      fates += edit.ran ? "ran;" : edit.why_not.ends_with("branch") ? "not taken;" : "not run;";
    return fates;
  }

  ShaderSources before = ReadShaders({}), after = before;
};

TEST_F(Edits, ThatLeaveTheBytecodeAloneAreNone) {
  Edit(after, "blur.hlsl", "float4 Shade", "float Unused(float x) { return x; }\nfloat4 Shade");
  Edit(after, "composite.hlsl", "#include", "// a comment\n#include");
  EXPECT_EQ(Fates(Path::Direct), "");
}

TEST_F(Edits, CountOneByOneAcrossFilesAndVariants) {
  Edit(after, "color.hlsli", "return lerp(color, max(color, white), share);", "return share;");
  Edit(after, "color.hlsli", "* darkening;", "* darkening * 0.5;");
  Edit(after, "seed.hlsl", "#include \"entry.hlsli\"",
       "#define Shade(p) 0\n#include \"entry.hlsli\"");
  EXPECT_EQ(Fates(Path::Direct), "ran;not run;not run;");
}

TEST_F(Edits, ABranchMustBeTakenInAPixelShader) {
  Edit(after, "blur.hlsl", "return sum;",
       "if (pixel.x > 5000) sum = 0; else if (pixel.x > 9) { sum *= 2; } return sum;");
  EXPECT_EQ(Fates(Path::Direct), "ran;not taken;ran;ran;");
}

TEST_F(Edits, ABranchMustBeTakenInAComputeShader) {
  Edit(after, "entry.hlsli", "  if (all(pixel <",
       "  if (pixel.x > 5000) return;\n  if (pixel.x == 3) pixel.y = 0;\n  if (all(pixel <");
  EXPECT_EQ(Fates(Path::Compute), "ran;not taken;ran;ran;");
}

TEST_F(Edits, ABranchThatIsGoneMustHaveBeenTaken) {
  Edit(before, "blur.hlsl", "return sum;", "if (pixel.x > 5000) sum = 0; return sum;");
  EXPECT_EQ(Fates(Path::Direct), "ran;not taken;");
}

}  // namespace
}  // namespace glassproof
