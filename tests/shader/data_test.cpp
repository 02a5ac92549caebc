// Files of textures and buffers reach a shader on the device.
#include <cstdint>
#include <random>
#include <string>

#include "tests/io/scratch.h"
#include "tests/io/texture_samples.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

class DataFiles : public ShaderTest, public Scratch {
 protected:
  CheckResult CheckedWith(const char* name, const std::string& bytes, const std::string& type,
                          const std::string& color, int side = 1) {
    Job job = JobOfSize(side, side);
    job.resources["t"].image = Write(name, bytes);
    return Checked(type + " t; SamplerState s; float4 main(float4 at : SV_Position) : SV_Target {" +
                       "return " + color + "; }",
                   job);
  }

  Rgba8 Drawn(const char* name, const std::string& bytes, const std::string& type,
              const std::string& color) {
    const CheckResult result = CheckedWith(name, bytes, type, color);
    EXPECT_TRUE(Proved(result));
    return result.outputs.back().actual(0, 0);
  }
};

TEST_F(DataFiles, EachMipAndLayerOfADdsIsWhereTheFileHasIt) {
  const DdsSample array{.dxgi = 28, .width = 2, .mips = 2, .count = 2};
  EXPECT_EQ(Drawn("a.dds", array.With(Counting(24)), "Texture2DArray", "t.Load(int4(0, 0, 1, 1))"),
            (Rgba8{20, 21, 22, 23}));
  const DdsSample volume{.dxgi = 87, .width = 2, .depth = 2};
  EXPECT_EQ(Drawn("a.dds", volume.With(Counting(16)), "Texture3D", "t.Load(int4(0, 0, 1, 0))"),
            (Rgba8{10, 9, 8, 11}));
}

TEST_F(DataFiles, TheFacesOfACompressedCubeKeepTheirOrder) {
  std::string faces;  // each mip of each is one level
  for (char level = 0; level < 120; level += 10) faces += level + std::string(7, 0);
  const DdsSample cube{.width = 4, .height = 4, .mips = 2, .faces = kAllFaces, .four_cc = "ATI1"};
  EXPECT_EQ(Drawn("a.dds", cube.With(faces), "TextureCube",
                  "float4(t.SampleLevel(s, float3(-1, 0, 0), 0).r, "
                  "t.SampleLevel(s, float3(0, 1, 0), 1).r, "
                  "t.SampleLevel(s, float3(0, 0, -1), 1).r, 1)"),
            (Rgba8{20, 50, 110, 255}));
}

TEST_F(DataFiles, TheDeviceDecodesRandomBlocksAlike) {
  std::mt19937 random(1);
  for (const std::uint32_t dxgi : {71, 75, 77, 81, 83, 95, 96, 98}) {
    std::string blocks(1024, 0);
    for (char& byte : blocks) byte = static_cast<char>(random());
    const DdsSample dds{.dxgi = dxgi, .width = 32, .height = 32};
    EXPECT_TRUE(Proved(CheckedWith("a.dds", dds.With(blocks), "Texture2D", "t[at.xy]", 32), 0, 16))
        << dxgi;
  }
}

TEST_F(DataFiles, FloatsTablesAndBytesArrive) {
  EXPECT_EQ(Drawn("a.exr", ExrOf(1, "RGB", {100, 200, -50}), "Texture2D", "abs(t.Load(0)) / 255"),
            (Rgba8{100, 200, 50, 1}));
  EXPECT_EQ(Drawn("a.hdr", RunLengthHdr(), "Texture2D", "t.Load(0) / 255"), (Rgba8{4, 2, 1, 1}));
  EXPECT_EQ(Drawn("a.cube", kSmallLut, "Texture3D", "t.Load(int4(0, 1, 1, 0)) / 255"),
            (Rgba8{0, 10, 10, 1}));
  EXPECT_EQ(Drawn("a.bin", RawNumbers<float>({1, 2, 3, 4, 5, 6, 7, 8}), "Buffer<float4>",
                  "t.Load(1) / 255"),
            (Rgba8{5, 6, 7, 8}));
}

}  // namespace
}  // namespace glassproof
