// Files into resources, in the shape that a shader declares.
#include "check/contents.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/floats.h"
#include "io/image_file.h"
#include "tests/io/scratch.h"
#include "tests/io/texture_samples.h"

namespace glassproof {
namespace {

using dxbc::Dimension, dxbc::Int3, dxbc::Resource;

class Contents : public ScratchTest {
 protected:
  Resource Loaded(const std::string& file, Dimension dimension = Dimension::Texture2D,
                  JobResource given = {}, const char* name = "file") {
    given.image = Write(name, file);
    binding.dimension = dimension;
    return LoadResource("t", given, {binding, false, {8, 8, 1}}, notes);
  }
  std::string Refused(const std::string& file, Dimension dimension = Dimension::Texture2D,
                      const JobResource& given = {}, const char* name = "file") {
    return Refusal([&] { Loaded(file, dimension, given, name); });
  }
  Resource Made(Dimension dimension, const JobResource& given = {}, bool written = false) {
    binding.dimension = dimension;
    return MakeResource("t", given, {binding, written, {300, 200, 1}}, TestData{.mips = true});
  }

  static std::vector<int> Held(const Resource& resource) {
    return {resource.BytesOf(0), resource.BytesOf(resource.Elements())};
  }
  static Levels Texel(const Resource& resource, std::size_t texel) {
    const Eigen::Array4f numbers = resource.format.Decode(resource.BytesOf(texel));
    return {numbers[0], numbers[1], numbers[2], numbers[3]};
  }

  dxbc::Binding binding;
  std::vector<std::string> notes;
};

TEST_F(Contents, ADdsOfEveryFormatKeepsIt) {
  for (const Format& format : reference::ShaderFormats()) {
    SCOPED_TRACE(format.name);
    const auto bytes = static_cast<int>(format.IsCompressed()     ? format.BlockBytes()
                                        : format.name == "d32fs8" ? 128
                                                                  : 16 * format.Bytes());
    const DdsSample dds{.dxgi = static_cast<std::uint32_t>(format.dxgi), .width = 4, .height = 4};
    const std::string texels = Counting(bytes);
    const Resource texture = Loaded(dds.With(texels));
    EXPECT_EQ(texture.format.name, format.name);
    if (format.IsCompressed()) {
      EXPECT_EQ(std::string(texture.blocks.begin(), texture.blocks.end()), texels);
    } else {
      EXPECT_EQ(std::memcmp(texture.BytesOf(15), &texels[bytes / 16 * 15], format.Bytes()), 0);
    }
    EXPECT_TRUE(Contains(Refused(dds.With(texels.substr(1))), "is truncated"));
  }
}

TEST_F(Contents, TheLayersOfADdsAreSortedByMip) {
  const std::string array =
      DdsSample{.dxgi = 61, .width = 2, .mips = 2, .count = 2}.With(Counting(6));
  EXPECT_EQ(Held(Loaded(array, Dimension::Texture2DArray)), (std::vector{0, 1, 3, 4, 2, 5}));
  EXPECT_EQ(Loaded(array, Dimension::Texture1DArray).size, (Int3{2, 2, 1}));
  EXPECT_EQ(SizeOfFile(In("file")), (Int3{2, 1, 2}));

  const Resource volume =
      Loaded(DdsSample{.dxgi = 61, .width = 2, .depth = 2, .mips = 2}.With(Counting(5)),
             Dimension::Texture3D);
  EXPECT_EQ(Held(volume), (std::vector{0, 1, 2, 3, 4}));

  std::string faces;  // each mip of each is one level
  for (char level = 0; level < 12; ++level) faces += level + std::string(7, 0);
  const Resource cube = Loaded(
      DdsSample{.width = 4, .height = 4, .mips = 2, .faces = kAllFaces, .four_cc = "ATI1"}.With(
          faces),
      Dimension::TextureCube);
  ASSERT_EQ(cube.size, (Int3{4, 4, 6}));
  for (int face = 0; face < 6; ++face) {
    EXPECT_EQ(cube.blocks[cube.BlocksBefore(1) + 8 * face], 2 * face + 1);
    EXPECT_FLOAT_EQ(Texel(cube, cube.StartOf(1) + 4 * face + 3)[0], (2 * face + 1) / 255.0f);
  }
}

TEST_F(Contents, ALegacyDdsIsReadByItsMasks) {
  const Resource bgra =
      Loaded(DdsSample{.bits = 32, .masks = {0xff0000, 0xff00, 0xff, 0xff000000}}.With("abcd"));
  EXPECT_EQ(bgra.format.name, "bgra8");
  const std::string bgr =
      DdsSample{.width = 2, .bits = 24, .masks = {0xff0000, 0xff00, 0xff}}.With(Counting(6));
  EXPECT_EQ(Held(Loaded(bgr)), (std::vector{2, 1, 0, 255, 5, 4, 3, 255}));
  EXPECT_EQ(Held(Loaded(bgr, Dimension::Texture2D, {.format = FormatNamed("rgba8-srgb")})),
            Held(Loaded(bgr)));
  EXPECT_EQ(Held(Loaded(DdsSample{.bits = 8, .masks = {0xe0, 0x1c, 3}}.With("\xe1"))),
            (std::vector{255, 0, 85, 255}));
}

TEST_F(Contents, ADdsIsViewedOnlyAsDirect3DCould) {
  const std::string bc1 = DdsSample{.width = 4, .height = 4, .four_cc = "DXT1"}.With(Counting(8));
  EXPECT_EQ(Held(Loaded(bc1, Dimension::Texture2D, {.format = FormatNamed("bc1-srgb")})),
            Held(Loaded(bc1)));
  EXPECT_TRUE(Contains(Refused(bc1, Dimension::Texture2D, {.format = FormatNamed("rgba8")}),
                       "one of: bc1, bc1-srgb"));
  EXPECT_TRUE(Contains(Refused(bc1, Dimension::TextureCube),
                       "holds a Texture2D, but the shader declares a TextureCube"));
  EXPECT_TRUE(
      Contains(Refused(bc1, Dimension::Texture2D, {.size = {{8, 4, 1}}}), "not its given size"));
  EXPECT_TRUE(Contains(Refused(DdsSample{.dxgi = 28, .count = 2, .faces = kAllFaces}.With("")),
                       "a TextureCubeArray of 2"));
}

TEST_F(Contents, ABadDdsIsRefusedByItsHeader) {
  EXPECT_TRUE(Contains(Refused(DdsSample{.dxgi = 2, .width = 8192, .height = 8192}.With("")),
                       "is larger than 16777216"));
  EXPECT_TRUE(Contains(Refused(DdsSample{.dxgi = 2, .width = 4096, .height = 4096}.With("")),
                       "148 bytes of 268435604"));
  EXPECT_TRUE(Contains(Refused(DdsSample{.dxgi = 28, .width = 4, .mips = 4}.With("")),
                       "4 mips, and may have from 1 to 3"));
  EXPECT_TRUE(Contains(Refused(DdsSample{.dxgi = 103}.With("")), "DXGI format 103"));
  EXPECT_TRUE(
      Contains(Refused(DdsSample{.four_cc = "YUY2"}.With("")), "\"YUY2\" is not supported"));
  EXPECT_TRUE(
      Contains(Refused(DdsSample{.faces = 0x600, .four_cc = "DXT1"}.With("")), "only some faces"));
}

TEST_F(Contents, LevelsAreTheBytesOfAnSrgbTexture) {
  const Image8 image = Noise(16, 16);
  const Resource texture =
      Loaded(EncodePng(image), Dimension::Texture2D, {.format = FormatNamed("rgba8-srgb")});
  EXPECT_TRUE(texture.format.IsSrgb());
  EXPECT_EQ(std::memcmp(texture.BytesOf(0), image.Pixels().data(), 1024), 0);
}

TEST_F(Contents, FloatsStayAsTheyAreOrAreNoted) {
  const std::string exr = ExrOf(1, "RGB", {-1.5, 1e6, 0.001f});
  EXPECT_EQ(Texel(Loaded(exr), 0), (Levels{-1.5, 1e6, 0.001f, 1}));
  EXPECT_EQ(Texel(Loaded("Pf\n# a\n1 1\n-1\n" + RawNumbers({7.5f})), 0),
            (Levels{7.5, 7.5, 7.5, 1}));
  EXPECT_TRUE(notes.empty());
  Loaded(exr, Dimension::Texture2D, {.format = FormatNamed("rgba16f")});
  EXPECT_EQ(notes,
            std::vector<std::string>{"t is given 1e+06, which its format, rgba16f, cannot hold."});
}

TEST_F(Contents, ACubeComesFromAStripOfItsFaces) {
  const JobResource red{.format = FormatNamed("r8")};
  const std::vector<int> across =
      Held(Loaded(TgaOf(3, 12, 2, 8, 0x20, Counting(24)), Dimension::TextureCube, red));
  EXPECT_EQ(std::vector(across.begin() + 4, across.begin() + 8), (std::vector{2, 3, 14, 15}));
  EXPECT_EQ(Loaded(TgaOf(3, 1, 12, 8, 0, Counting(12)), Dimension::TextureCubeArray).size,
            (Int3{1, 1, 12}));
  EXPECT_TRUE(Contains(Refused(TgaOf(3, 4, 3, 8, 0, Counting(12)), Dimension::TextureCube),
                       "strip of six"));
}

TEST_F(Contents, ALutIsAVolumeOrAStripOfItsSlices) {
  const Resource volume = Loaded(kSmallLut, Dimension::Texture3D, {}, "a.CUBE");
  EXPECT_EQ(volume.size, (Int3{2, 2, 2}));
  EXPECT_EQ(Texel(volume, 3), (Levels{10, 10, 0, 1}));
  const Resource strip = Loaded(kSmallLut, Dimension::Texture2D, {}, "a.cube");
  EXPECT_EQ(strip.size, (Int3{4, 2, 1}));
  EXPECT_EQ(Texel(strip, 3), (Levels{10, 0, 10, 1}));
  EXPECT_EQ(SizeOfFile(In("a.cube")), std::nullopt);
  EXPECT_TRUE(Contains(Refused(kSmallLut, Dimension::Texture1D, {}, "a.cube"), "holds a 3D table"));
  EXPECT_TRUE(notes.empty());
  EXPECT_EQ(Texel(Loaded("LUT_1D_SIZE 2\nDOMAIN_MAX 4 4 4\n0 0 0\n1 2 3", Dimension::Texture1D, {},
                         "a.cube"),
                  1),
            (Levels{1, 2, 3, 1}));
  EXPECT_TRUE(Contains(notes.at(0), "from (0, 0, 0) to (4, 4, 4)"));
}

TEST_F(Contents, RawBytesFillWhatTheShaderDeclares) {
  const std::string bytes = RawNumbers<float>({1, 2, 3, 4, 5, 6, 7, 8});
  EXPECT_EQ(Loaded(bytes, Dimension::Raw, {}, "a.bin").words.at(7), dxbc::AsWord(8.0f));
  EXPECT_EQ(Texel(Loaded(bytes, Dimension::Buffer, {}, "a.raw"), 1), (Levels{5, 6, 7, 8}));
  const JobResource given{.format = FormatNamed("rg32f"), .size = {{2, 2, 1}}};
  EXPECT_EQ(Texel(Loaded(bytes, Dimension::Texture2D, given, "a.bin"), 2), (Levels{5, 6, 0, 1}));
  EXPECT_TRUE(Contains(Refused(bytes + "x", Dimension::Texture2D, given, "a.bin"),
                       "33 bytes, but its size and type need 32"));
  EXPECT_TRUE(
      Contains(Refused(bytes, Dimension::Texture2D, {}, "a.bin"), "needs its size and its format"));
  binding.stride = 4;
  EXPECT_EQ(Loaded(bytes, Dimension::Structured, {}, "a.bin").size[0], 8);
  binding.stride = 3;
  EXPECT_TRUE(
      Contains(Refused(bytes, Dimension::Structured, {}, "a.bin"), "but an element has 12"));
}

TEST_F(Contents, CubesAreSquare) {
  EXPECT_EQ(Made(Dimension::TextureCube).size, (Int3{128, 128, 6}));
  EXPECT_EQ(Made(Dimension::TextureCubeArray).size, (Int3{128, 128, 12}));
  EXPECT_EQ(Made(Dimension::TextureCube, {.size = {{4, 4, 1}}}).size, (Int3{4, 4, 6}));
  EXPECT_TRUE(Contains(Refusal([&] {
                         Made(Dimension::TextureCube, {.size = {{4, 2, 1}}});
                       }),
                       "six square faces"));
}

TEST_F(Contents, SamplesLieSideBySide) {
  const Resource usual = Made(Dimension::Texture2DMS);
  EXPECT_EQ(std::pair(usual.size, usual.mips), std::pair(Int3{1200, 200, 1}, 1));
  const Resource target = Made(Dimension::Texture2D, {.size = {{3, 2, 1}}, .samples = 8}, true);
  EXPECT_EQ(std::pair(target.size, target.dimension),
            std::pair(Int3{24, 2, 1}, Dimension::Texture2DMS));
  EXPECT_TRUE(Contains(Refusal([&] { Made(Dimension::Texture2D, {.samples = 2}); }),
                       "declares no Texture2DMS"));

  binding.samples = 2;
  const std::string picture = TgaOf(3, 2, 1, 8, 0, Counting(2));
  EXPECT_EQ(Held(Loaded(picture, Dimension::Texture2DMS, {.format = FormatNamed("r8")})),
            (std::vector{0, 0, 1, 1}));
  EXPECT_EQ(Held(Loaded(picture, Dimension::Texture2DMS,
                        {.format = FormatNamed("r8"), .size = {{1, 1, 1}}})),
            (std::vector{0, 1}));
  EXPECT_TRUE(
      Contains(Refusal([&] { Made(Dimension::Texture2DMS, {.samples = 4}); }), "declares 2"));
}

TEST_F(Contents, FloatOutputsAreKeptBandByBand) {
  for (const char* name : {"rgba16f", "rg32f", "r11g11b10f", "d24s8", "d16", "rgba8", "r32u"}) {
    const Resource whole{.format = FormatNamed(name), .size = {1, 2, 1}};
    Resource band{.format = whole.format, .size = {1, 1, 1}, .top = 1};
    band.Allocate();
    band.SetTexel(0, Eigen::Array4d(0.25, 0.5, 2, 4));
    FloatImage floats;
    KeepFloats(whole, band, floats);
    ASSERT_EQ(floats.channels.empty(), whole.format.IsRgba8() || whole.format.IsInteger()) << name;
    if (floats.channels.empty()) continue;
    const DeepImage saved = DecodeDeep(EncodeExr(floats));
    for (int c = 0; c < whole.format.channels; ++c)
      EXPECT_EQ(saved(0, 1)[c], Texel(band, 0)[c]) << name;
  }
}

}  // namespace
}  // namespace glassproof
