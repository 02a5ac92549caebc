#include <cmath>
#include <memory>
#include <string>

#include "tests/shader/support.h"

namespace glassproof {
namespace {

class Hazards : public ShaderTest {
 protected:
  void SetUp() override { NEEDS_MICROSOFTS_COMPILER(); }

  // The most serious hazard is of this kind, reaches the output, and is on this line if one is
  // given.
  static void ExpectFound(const std::string& hlsl, const char* kind, int line = 0,
                          const Job& job = JobOfSize(37, 29)) {
    const CheckResult result = Checked(hlsl, job);
    SCOPED_TRACE(Describe(result));
    ASSERT_FALSE(result.hazards.empty());
    EXPECT_EQ(result.hazards[0].kind, kind);
    EXPECT_EQ(result.hazards[0].reach, FoundHazard::Reach::Output);
    EXPECT_EQ(line ? result.hazards[0].place.line : 0, line);
    EXPECT_EQ(result.Verdict(), Outcome::Failed);
    EXPECT_FALSE(result.outputs[0].result.failure)
        << "the driver is blamed for the shader's hazard";
  }

  static void ExpectNone(const std::string& hlsl) {
    const CheckResult result = Checked(hlsl);
    EXPECT_TRUE(result.Verdict() != Outcome::Failed && result.hazards.empty()) << Describe(result);
  }
};

TEST_F(Hazards, OfArithmetic) {
  ExpectFound(PixelShader("float x = uv.x - 0.6;\nreturn pow(x, 2.2);"), "pow-of-negative", 4);
  ExpectFound(PixelShader("return sqrt(uv.x - 0.6);"), "sqrt-of-negative", 3);
  ExpectFound(PixelShader("return normalize(position.xy - 9.5).xyxy;"), "normalize-zero", 3);
  ExpectFound(PixelShader("float2 d = position.xy - 9.5;\nreturn (d / length(d)).xyxy;"),
              "normalize-zero", 4);
  ExpectFound(PixelShader("return 1 / (position.x - 9.5);"), "infinity", 3);
  ExpectFound(PixelShader("return (position.x - 9.5) / floor(uv.y / 2);"), "nan", 3);
}

TEST_F(Hazards, OfAListThatAGroupAppendsToAreOnlyPossible) {
  const CheckResult result = Checked(ComputeShader(
      R"(if (index == 0) count = 0;
         GroupMemoryBarrierWithGroupSync();
         if (index % 8 == 1) { uint at; InterlockedAdd(count, 1, at); if (at < 15) list[at] = index; }
         GroupMemoryBarrierWithGroupSync();
         target[id.xy] = index < count ? list[index] / 64.0 : 0.5;)",
      "groupshared uint count, list[15];"));
  EXPECT_NE(result.Verdict(), Outcome::Failed) << Describe(result);
}

TEST_F(Hazards, OfARaceThatOnlyDecidesAWrite) {
  const auto shader = [](const std::string& barrier) {
    return ComputeShader(
        "if (index == 0) least = ~0u, lit = 0; GroupMemoryBarrierWithGroupSync();\n"
        "InterlockedMin(least, 70 - index);" +
            barrier +
            "\n"
            "[branch] if (index < 8 && index > least - 4) InterlockedOr(lit, 1u << index);\n"
            "GroupMemoryBarrierWithGroupSync(); target[id.xy] = lit / 255.0;",
        "groupshared uint least, lit;");
  };
  ExpectFound(shader(""), "missing-barrier", 5);
  ExpectNone(shader("GroupMemoryBarrierWithGroupSync();"));
}

TEST_F(Hazards, OfANanThatIsFiltered) {
  Job job = JobOfSize(16, 16, "rgba32f");
  const auto picture = std::make_shared<dxbc::Resource>(
      dxbc::Resource{dxbc::Dimension::Texture2D, FormatNamed("rgba32f"), {32, 32, 1}});
  picture->Allocate();
  picture->SetTexel(picture->ElementAt(9, 20), Eigen::Array4d::Constant(NAN));
  job.resources["picture"].held = picture;
  ExpectFound(PixelShader("return 0.5 * picture.Sample(s, uv);"), "nan", 0, job);
}

TEST_F(Hazards, ThatAreGuardedAreNone) {
  ExpectNone(PixelShader("float x = uv.x - 0.6; return x > 0 ? pow(x, 2.2) : 0;"));
  ExpectNone(
      PixelShader("return pow(max(uv.x - 0.6, 0), 2.2) + pow(1 - saturate(uv.y * 2), 4.5);"));
  ExpectNone(
      PixelShader("float2 d = position.xy - 9.5; return dot(d, d) > 0 ? normalize(d).xyxy : 0;"));
}

TEST_F(Hazards, ThatAreAbsorbedAreOnlyWarnedOf) {
  const CheckResult result = Checked(PixelShader("return max(sqrt(uv.x - 0.6), 0.25);"));
  EXPECT_TRUE(Proved(result));
  ASSERT_EQ(result.hazards.size(), 1u);
  EXPECT_EQ(result.hazards[0].reach, FoundHazard::Reach::Absorbed);
}

TEST_F(Hazards, OfADerivativeInDivergentFlow) {
  const std::string loop =
      "float x = uv.x * uv.y;\n[loop] for (int i = 0; i < 4; ++i) {\nif (position.x < LIMIT) "
      "return 0;\nx += ddx(x * x);\n}\nreturn x;";
  ExpectFound(PixelShader(loop, "static const float LIMIT = 9;"), "divergent-derivative", 6);
  ExpectNone(PixelShader(loop, "static const float LIMIT = 8;"));  // whole quads leave
}

TEST_F(Hazards, OfWhatIsNeverWritten) {
  ExpectFound(
      "void main(float2 uv : TEXCOORD0, out float4 color : SV_Target) { color.rgb = uv.xyx; }",
      "unwritten-output");
  Job dispatched = JobOfSize(37, 29);
  dispatched.passes[0].groups = {5, 4, 1};
  ExpectFound(ComputeShader("if (id.x > 0) target[id.xy] = 1;"), "unwritten-output", 0, dispatched);
  ExpectFound(
      ComputeShader("if (index < 60) tile[index] = "
                    "1;\nGroupMemoryBarrierWithGroupSync();\ntarget[id.xy] = tile[63 - index];",
                    "groupshared float tile[64];"),
      "unwritten-group-memory", 5);
}

TEST_F(Hazards, OfThreadsInNoOrder) {
  const std::string tile = "groupshared float4 tile[64];", fill = "tile[index] = picture[id.xy];\n";
  const std::string wait = "GroupMemoryBarrierWithGroupSync();\n",
                    read = "target[id.xy] = tile[63 - index];\n";
  ExpectNone(ComputeShader(fill + wait + read, tile));
  ExpectFound(ComputeShader(fill + read, tile), "missing-barrier", 4);
  ExpectFound(ComputeShader(fill + "GroupMemoryBarrier();\n" + read, tile), "missing-barrier", 5);
  ExpectFound(
      ComputeShader(fill + wait + "float4 first = tile[63 - index];\ntile[index] = first / 2;\n" +
                        wait + read,
                    tile),
      "missing-barrier", 5);
  ExpectFound(ComputeShader("target[id.xy] = 0; target[id.xy / 2] = id.x / 64.0;"), "race");
}

TEST_F(Hazards, OfARacingReadAreThoseOfTheThreadsThatUseIt) {
  const auto shader = [](const std::string& users) {
    return "RWStructuredBuffer<float> state; RWStructuredBuffer<float> copy;\n"
           "[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) {\n"
           "float next = state[0] * 0.5 + 1;\n"
           "if (" +
           users + ") copy[i] = next;\nif (i == 9) state[0] = next; }";
  };
  ExpectNone(shader("i == 9"));
  ExpectFound(shader("i == 9 || i == 3"), "race", 3);
  ExpectFound(shader("i == 9 || i == 40"), "race", 3);
}

TEST_F(Hazards, OfAWriteBeyondGroupMemorySpoilAllOfIt) {
  const auto shader = [](const std::string& write) {
    return ComputeShader(
        "if (index < 16) bins[index] = 0; other[index] = index; "
        "GroupMemoryBarrierWithGroupSync();\n" +
            write +
            "\nGroupMemoryBarrierWithGroupSync(); target[id.xy] = other[63 - index] + bins[0];",
        "groupshared uint bins[16], other[64];", "RWTexture2D<uint>");
  };
  ExpectNone(shader("InterlockedAdd(bins[index / 4], 1);"));
  ExpectFound(shader("InterlockedAdd(bins[(index + 1) / 4], 1);"), "out-of-bounds", 4);
  ExpectFound(shader("if (index > 47) bins[index - 47] = 1;"), "out-of-bounds", 4);
}

TEST_F(Hazards, OfAnOffsetBeyondAStructure) {
  const std::string type = "struct S { uint a[4]; };";
  const auto read = [&](const std::string& index) {
    return PixelShader("return items[(uint)position.y].a[" + index + "] % 7 / 7.0;",
                       type + "StructuredBuffer<S> items;");
  };
  ExpectNone(read("(uint)position.x % 4"));
  ExpectFound(read("(uint)position.x % 5"), "out-of-bounds", 3);
  for (const char* write : {"target[id.y * 40 + id.x].a[id.x % 5] = 1;",
                            "InterlockedAdd(target[id.y].a[id.x % 5], 1);"})
    ExpectFound(ComputeShader(write, "", type + "RWStructuredBuffer<S>"), "out-of-bounds", 3);
  // Beyond the buffer, a write is dropped.
  ExpectNone(ComputeShader("target[id.y * 4000 + id.x].a[id.x % 4] = 1;", "",
                           type + "RWStructuredBuffer<S>"));
}

TEST_F(Hazards, ThatDirect3DDefinesAreSaidToBeOurChoice) {
  const std::string table = "static const float table[4] = {0.1, 0.3, 0.6, 0.9};";
  EXPECT_TRUE(Is(Outcome::Failed,
                 Checked(PixelShader("return table[(uint)position.x / 4];", table)), "our choice"));
  const std::string divides = PixelShader("return 1 / (position.x - 9.5);");
  EXPECT_TRUE(Is(Outcome::Failed, Checked(divides), "our choice"));
  EXPECT_EQ(Checked(divides, JobOfSize(37, 29, "rgba32f")).hazards.at(0).remark, "");
}

TEST_F(Hazards, DoNotIncludeAnInfinityThatWasMeant) {
  for (const char* format : {"r32f", "r16f"}) {
    const CheckResult result = Checked(PixelShader("return min(asfloat(0x7f800000) * (position.y + "
                                                   "1), position.x < 9 ? position.y : 1.#INF);"),
                                       JobOfSize(37, 29, format));
    EXPECT_TRUE(result.Passed() && result.hazards.empty()) << Describe(result);
  }
}

}  // namespace
}  // namespace glassproof
