// Each format, read and written on the CPU and on the device.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <tuple>
#include <utility>

#include "reference/texture/srgb.h"
#include "tests/io/scratch.h"
#include "tests/shader/support.h"

namespace glassproof {
namespace {

using Formats = ShaderTest;
using reference::Compression;

bool IsPlainColor(const Format& format) {
  return !format.IsInteger() && !format.IsCompressed() && !format.IsDepth();
}

// The levels that it may lose in a filter, and as many in a store.
double LevelsOf(const Format& format) {
  return format.IsNormalized() ? std::max(255 / reference::StepsOf(format.encoding), 1.0) : 1;
}

std::array<Word, 37> DdsHeaderOf(const dxbc::Resource& shape) {
  std::array<Word, 37> words{0x20534444, 124, 0x21007};
  words[3] = shape.size[1], words[4] = shape.size[0], words[7] = shape.mips;
  words[19] = 32, words[20] = 4, words[21] = 0x30315844, words[27] = 0x401008;  // "DX10"
  words[32] = shape.format.dxgi, words[33] = 3, words[35] = 1;
  return words;
}

TEST(FormatTable, KnowsTheBitsOfEachLayout) {
  const Eigen::Array4d color(1, 0.5, 0, 1);
  for (const auto& [name, bits] : {std::pair<const char*, std::uint64_t>{"bgra8", 0xffff8000},
                                   {"bgrx8", 0x00ff8000},
                                   {"rgba8-srgb", 0xff00bcff},
                                   {"a8", 0xff},
                                   {"rg16s", 0x40007fff},
                                   {"b5g6r5", 0xfc00},
                                   {"bgr5a1", 0xfe00},
                                   {"bgra4", 0xff80},
                                   {"rgb10a2", 0xc00803ff},
                                   {"r11g11b10f", 0x001c03c0},
                                   {"rgb9e5", 0x80010100},
                                   {"d24s8", 0x00ffffff}}) {
    std::uint64_t texel = 0;
    FormatNamed(name).Encode(color, reinterpret_cast<std::uint8_t*>(&texel));
    EXPECT_EQ(texel, bits) << name;
  }
  EXPECT_EQ(reference::FindFormat(0), nullptr);
}

TEST(FormatTable, ReadsBackWhatItWrote) {
  for (const Format& format : reference::ShaderFormats()) {
    EXPECT_EQ(reference::FindFormat(format.dxgi), &format);
    EXPECT_EQ(&FormatNamed(format.name), &format);
    const Eigen::Array4d numbers =
        format.IsInteger() ? Eigen::Array4d(100, 7, 55, 2) : Eigen::Array4d(0.8, 0.3, 0.55, 1);
    std::uint8_t texel[16] = {};
    format.Encode(numbers, texel);
    for (int c = 0; c < 4; ++c) {
      const Word bits = format.Channel(texel, c);
      if (!format.Has(c)) {
        EXPECT_EQ(bits, format.Absent(c)) << format.name;
      } else {
        EXPECT_NEAR(format.IsInteger() ? 1.0 * bits : dxbc::AsFloat(bits), numbers[c],
                    std::max(LevelsOf(format) / 500, 0.008))
            << format.name << ", channel " << c;
      }
    }
  }
}

TEST(FormatTable, AllowsSrgbHalfALevelInAndSevenTenthsOut) {
  using reference::LinearFromSrgb;
  dxbc::Resource texture{.format = FormatNamed("rgba8-srgb"), .size = {256, 1, 1}};
  texture.Allocate();
  for (int level = 1; level < 255; ++level) {
    *texture.BytesOf(level) = static_cast<std::uint8_t>(level);
    const dxbc::Floats range = texture.Load(std::size_t{4} * level).AsFloats();
    const double below = level - 255 * reference::SrgbFromLinear(range.lo),
                 above = 255 * reference::SrgbFromLinear(range.hi) - level;
    EXPECT_TRUE(above >= 0.5 && below >= 0.5 && below < 0.66)
        << level << ": " << below << ", " << above;
    EXPECT_EQ(reference::MostSrgbLevel(LinearFromSrgb((level + 0.31) / 255)), level + 1);
    EXPECT_EQ(reference::MostSrgbLevel(LinearFromSrgb((level + 0.29) / 255)), level);
    EXPECT_EQ(reference::LeastSrgbLevel(LinearFromSrgb((level + 0.69) / 255)), level);
    EXPECT_EQ(reference::LeastSrgbLevel(LinearFromSrgb((level + 0.71) / 255)), level + 1);
  }
}

TEST(FormatTable, AllowsTheSnormThatAnH100Filters) {
  dxbc::Resource texture{.format = FormatNamed("r8s"), .size = {1, 1, 1}, .words = {14}};
  const dxbc::Sampler sampler;
  EXPECT_TRUE(dxbc::Sample({texture, sampler, false}, {})[0].AsFloats().Holds(3612.0f / 32767));
}

TEST_F(Formats, EachIsSampledLoadedAndGathered) {
  NEEDS_MICROSOFTS_COMPILER();
  Job job = JobOfSize(37, 29, "rgba32f");
  job.resources["picture"].mips = true;
  const CompiledShader shader = CompileShader(compiler(), job.passes[0], PixelShader(R"(
    if (position.y < 6) return picture.Load(int3(position.x, position.y * 5, 0));
    if (position.y < 9) return picture.GatherGreen(s, uv + 0.007);
    return picture.SampleLevel(s, uv * 0.77, uv.x * 3 - 1);)"));
  for (const Format& format : reference::ShaderFormats()) {
    if (format.IsInteger() || format.IsCompressed() || format.Bytes() == 12 || format.channels == 2)
      continue;
    job.resources["picture"].format = format;
    const double mixing = format.IsSrgb() ? 255 * reference::kSrgbMixingLoss / 4 : 0;
    EXPECT_TRUE(Proved(Checked(shader, job), 0, 3 * LevelsOf(format) + mixing)) << format.name;
  }
}

TEST_F(Formats, EachLevelOfSrgbIsReadAsOnTheDevice) {
  NEEDS_MICROSOFTS_COMPILER();
  Job job = JobOfSize(256, 2, "rgba32f");
  JobResource& ramp =
      job.resources["picture"] = {.format = FormatNamed("rgba8-srgb"), .size = {{256, 1, 1}}};
  for (int level = 0; level < 256; ++level)
    ramp.words.insert(ramp.words.end(), 4,
                      dxbc::AsWord(static_cast<float>(reference::LinearFromSrgb(level / 255.0))));
  EXPECT_TRUE(Proved(Checked(
      PixelShader(
          "return position.y < 1 ? picture.Load(int3(position.x, 0, 0)) : picture.Sample(s, uv);"),
      job)));
}

TEST_F(Formats, SrgbTexelsAreMixedAsOnTheDevice) {
  NEEDS_MICROSOFTS_COMPILER();
  Job job = JobOfSize(1024, 16, "rgba32f");
  JobResource& pairs =
      job.resources["picture"] = {.format = FormatNamed("rgba8-srgb"), .size = {{256, 2, 1}}};
  for (const int row : {0, 1}) {
    for (int level = 0; level < 256; ++level) {
      for (const int shown : {level, level + 8 * row, row ? 200 : level, 255})
        pairs.words.push_back(dxbc::AsWord(
            static_cast<float>(reference::LinearFromSrgb(std::min(shown, 255) / 255.0))));
    }
  }
  EXPECT_TRUE(Proved(
      Checked(PixelShader("return picture.Sample(s, float2(uv.x, 0.25 + position.y / 512));"), job),
      0, 4));
}

// Any bits are a block, so random ones try every mode, with ends both far apart and close.
TEST_F(Formats, RandomBlocksAreDecodedAsOnTheDevice) {
  NEEDS_MICROSOFTS_COMPILER();
  Scratch scratch;
  Job job = JobOfSize(32, 48, "rgba32f");
  const CompiledShader shader = CompileShader(compiler(), job.passes[0], PixelShader(R"(
    if (position.y < 32) return picture.Load(int3(position.xy, 0));
    return picture.SampleLevel(s, uv * float2(1, 3) - float2(0, 2), uv.x * 5);)"));
  std::mt19937 random(Seeds(1).first);
  for (const Format& format : reference::ShaderFormats()) {
    if (!format.IsCompressed()) continue;
    const dxbc::Resource shape{.format = format, .size = {32, 32, 1}, .mips = 6};
    std::string blocks(shape.BlocksBefore(shape.mips), 0);
    for (char& byte : blocks) byte = static_cast<char>(random());
    for (std::size_t at = 0; at < blocks.size() && format.compression < Compression::Bc6h;
         at += 24) {
      blocks[at + 1] = static_cast<char>(blocks[at] + 2);
      blocks[at + 2] = static_cast<char>(blocks[at] + 1), blocks[at + 3] = blocks[at + 1];
    }
    const std::array<Word, 37> header = DdsHeaderOf(shape);

    job.resources["picture"].image = scratch.Write(
        "blocks.dds",
        std::string(reinterpret_cast<const char*>(header.data()), sizeof header) + blocks);
    // Between random floats of all sizes, a weight's last bit outweighs the smaller texels.
    EXPECT_TRUE(format.IsNormalized() ? Proved(Checked(shader, job), 0.05, 14)
                                      : Proved(Checked(shader, job), 0.1, 0))
        << format.name;
  }
}

TEST_F(Formats, EachIsDrawnTo) {
  NEEDS_MICROSOFTS_COMPILER();
  Job job = JobOfSize(64, 48);
  const CompiledShader shader = CompileShader(
      compiler(), job.passes[0],
      PixelShader(
          "float t = uv.y + uv.x / 48; return float4(t, t * t * t, t * 2.2 - 1.1, uv.x * 9 - 4);"));
  for (const Format& format : reference::ShaderFormats()) {
    if (!IsPlainColor(format) || format.Bytes() == 12 || format.name == "rgb9e5") continue;
    job.resources["out"].format = format;
    try {
      // An alpha of one bit may be either, where it lies between 0 and 1.
      const double width = format.encoding == Encoding::Float11 ? 2.1 : LevelsOf(format);
      EXPECT_TRUE(Proved(Checked(shader, job), format.name == "bgr5a1" ? 0.15 : 0, width))
          << format.name;
    } catch (const InputError& error) {
      EXPECT_TRUE(format.name == "bgr5a1" || format.name == "bgra4") << error.what();  // optional
    }
  }
}

TEST_F(Formats, IntegersAreLoadedExactlyAndClampedAsTheyAreStored) {
  NEEDS_MICROSOFTS_COMPILER();
  for (const Encoding encoding : {Encoding::Uint, Encoding::Int}) {
    Job job = JobOfSize(24, 16);
    const std::string type = encoding == Encoding::Int ? "int4" : "uint4";
    const CompiledShader shader =
        CompileShader(compiler(), job.passes[0],
                      "Texture2D<" + type + "> picture; " + type +
                          " main(float4 at : SV_Position) : SV_Target { return picture[at.xy] * "
                          "(int)(at.x * at.y * 3) - 20; }");
    for (const Format& format : reference::ShaderFormats()) {
      if (format.encoding != encoding || format.Bytes() == 12) continue;
      job.resources["picture"].format = job.resources["out"].format = format;
      EXPECT_TRUE(Proved(Checked(shader, job), 0, 0)) << format.name;
    }
  }
}

TEST_F(Formats, OneThatCannotBeUsedSoIsRefused) {
  for (const auto& [resource, name, says] : {std::tuple{"out", "rgb9e5", "can only be read"},
                                             {"out", "bc1", "can only be read"},
                                             {"picture", "bc7", "DDS"}}) {
    Job job = JobOfSize(16, 16);
    job.resources[resource].format = FormatNamed(name);
    std::string message = "not refused";
    try {
      Checked(PixelShader("return picture.Sample(s, uv);"), job);
    } catch (const InputError& error) {
      message = error.what();
    }
    EXPECT_NE(message.find(says), message.npos) << name << ": " << message;
  }
}

}  // namespace
}  // namespace glassproof
