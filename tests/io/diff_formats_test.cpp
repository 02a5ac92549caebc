// Files whose pixels differ, or do not, for a reason other than their 8-bit numbers.
#include <lcms2.h>

#include <cmath>
#include <string>
#include <vector>

#include "glass/scene_file.h"
#include "image_samples.h"
#include "io/decoders.h"
#include "io/diff.h"
#include "io/image_file.h"
#include "scratch.h"

namespace glassproof {
namespace {

std::string Dot(const char* rgba, const std::string& chunks = "") {
  return MakePng({1, 1, 8, 6}, FromHex("00" + std::string(rgba)), chunks);
}

std::string Deflated(const std::string& bytes) {
  const std::string png = MakePng({}, bytes);
  std::string data;
  for (const PngChunkView& chunk : ChunksOfPng(png)) data += chunk.type == "IDAT" ? chunk.data : "";
  return data;
}

std::string IccOf(cmsHPROFILE profile) {
  cmsUInt32Number size = 0;
  cmsSaveProfileToMem(profile, nullptr, &size);
  std::string bytes(size, 0);
  cmsSaveProfileToMem(profile, bytes.data(), &size);
  cmsCloseProfile(profile);
  return bytes;
}

std::string P3Icc() {
  cmsHPROFILE srgb = cmsCreate_sRGBProfile();
  auto* curve = static_cast<cmsToneCurve*>(cmsReadTag(srgb, cmsSigRedTRCTag));
  cmsToneCurve* const curves[] = {curve, curve, curve};
  const cmsCIExyY white{0.3127, 0.329, 1};
  const cmsCIExyYTRIPLE primaries{{0.68, 0.32, 1}, {0.265, 0.69, 1}, {0.15, 0.06, 1}};
  std::string icc = IccOf(cmsCreateRGBProfile(&white, &primaries, curves));
  cmsCloseProfile(srgb);
  return icc;
}

std::string IccChunk(const std::string& icc) {
  return PngChunk("iCCP", "name" + BigEndian(0, 2) + Deflated(icc));
}

class DiffFormats : public ScratchTest {
 protected:
  bool Match(const std::string& a, const std::string& b, double tolerance = 0,
             bool ignore_hidden = false) {
    testing::internal::CaptureStdout();
    const Status status =
        Diff({Write("a", a), Write("b", b), In("diff.png"), tolerance, ignore_hidden});
    printed = testing::internal::GetCapturedStdout();
    return status == Status::Passed;
  }

  const std::string p3 = PngChunk("cICP", FromHex("0c0d0001"));
  std::string printed;
};

TEST_F(DiffFormats, ProfilesAreNamedAndComparedInOneSpace) {
  for (const std::string& tag : {p3, IccChunk(P3Icc())}) {
    EXPECT_FALSE(Match(Dot("ff0000ff"), Dot("ff0000ff", tag)));
    EXPECT_TRUE(Contains(printed, "profiles differ: no profile (sRGB) against "));
    EXPECT_TRUE(Contains(printed, "compared in Display P3"));
    EXPECT_TRUE(Match(Dot("ff000080"), Dot("ea332380", tag))) << printed;  // sRGB's red
  }
  EXPECT_TRUE(Match(Dot("ff0000ff", p3), Dot("ff0000ff", IccChunk(P3Icc()))));

  const std::string linear = PngChunk("gAMA", BigEndian(100000, 4));
  EXPECT_FALSE(Match(Dot("808080ff", linear), Dot("808080ff")));
  EXPECT_TRUE(Contains(printed, "gamma 1 (gAMA)"));
  EXPECT_TRUE(Match(Dot("808080ff", linear), Dot("bcbcbcff")));
  EXPECT_FALSE(Match(Dot("808080ff", PngChunk("cICP", FromHex("09100001"))), Dot("808080ff")));
  EXPECT_TRUE(Contains(printed, "cICP 9/16"));
}

TEST_F(DiffFormats, EveryWayOfSayingSrgbIsSrgb) {
  for (const std::string& tag :
       {PngChunk("sRGB", FromHex("00")), PngChunk("gAMA", BigEndian(45455, 4)),
        PngChunk("cICP", FromHex("010d0001")), IccChunk(IccOf(cmsCreate_sRGBProfile())),
        PngChunk("iCCP", "damaged")}) {
    EXPECT_TRUE(Match(Dot("c80a03ff"), Dot("c80a03ff", tag)));
    EXPECT_EQ(DecodeAsSrgb(Dot("c80a03ff", tag))(0, 0), (Rgba8{200, 10, 3, 255}));
  }
}

TEST_F(DiffFormats, AJpegsProfileCountsToo) {
  const std::string segment = "ICC_PROFILE" + FromHex("000101") + P3Icc();
  EXPECT_FALSE(Match(
      ProgressiveJpeg(),
      ProgressiveJpeg().insert(2, "\xff\xe2" + BigEndian(segment.size() + 2, 2) + segment), 8));
}

TEST_F(DiffFormats, ScenesHonourProfiles) {
  Write("p3.png", Dot("c8643280", p3));
  const Scene scene =
      ReadScene(Write("s.json", R"({"size": [1, 1], "background": {"image": "p3.png"}})"));
  EXPECT_EQ((*scene.background_image)(0, 0), (Rgba8{215, 93, 31, 128}));
  EXPECT_EQ(ReadImage(In("p3.png"))(0, 0),
            (Rgba8{200, 100, 50, 128}));  // a shader's texture is data
}

TEST_F(DiffFormats, SixteenBitsAreComparedWhole) {
  const auto grey = [](const char* level) {
    return MakePng({1, 1, 16, 0}, FromHex("00" + std::string(level)));
  };
  EXPECT_FALSE(Match(grey("8080"), grey("8081")));
  EXPECT_TRUE(Contains(printed, "off by 0.00389"));
  EXPECT_TRUE(Match(grey("8080"), grey("8081"), 0.01));
  EXPECT_TRUE(Match(grey("8080"), Dot("808080ff")));
}

TEST_F(DiffFormats, FloatMapsAreComparedInTheirOwnUnits) {
  const auto map = [&](float bottom) {
    Image<float> image(1, 2, NAN);
    image(0, 1) = bottom;
    WritePfm(In("x.pfm"), image);
    return ReadFile(In("x.pfm"), 99);
  };
  EXPECT_TRUE(Match(map(-3), map(-3)));
  EXPECT_FALSE(Match(map(-3), map(-3.25f)));
  EXPECT_TRUE(Contains(printed, "(0, 1), off by 0.25"));
  EXPECT_FALSE(Match(map(-3), map(NAN), 255));
  EXPECT_TRUE(
      Match(map(2), "PF\n1 2\n1\n" + FromHex("4000000040000000400000007fc000007fc000007fc00000")));
  EXPECT_TRUE(Contains(Refusal([&] { DecodeDeep(map(1).substr(0, 15)); }), "truncated"));
}

TEST_F(DiffFormats, APngIsTurnedAsItsExifSays) {
  const std::string exif =
      PngChunk("eXIf", FromHex("4d4d002a00000008000101120003000000010006000000000000"));
  EXPECT_TRUE(Match(MakePng({2, 1, 8, 0}, FromHex("000102"), exif),
                    MakePng({1, 2, 8, 0}, FromHex("00010002"))));
}

TEST_F(DiffFormats, ColourUnderAlphaZeroIsPointedOut) {
  EXPECT_FALSE(Match(Dot("ff000000"), Dot("00000000")));
  EXPECT_TRUE(
      Contains(printed, "all of them differ only in colour under alpha 0, which --ignore-hidden"));
  EXPECT_TRUE(Match(Dot("ff000000"), Dot("00000000"), 0, true));
  EXPECT_FALSE(Match(Dot("ff000001"), Dot("00000001"), 0, true));
}

struct FrameSample {
  int x;
  const char* pixels;
  int delay = 1, disposal = 0, blend = 0;
};

// Two pixels wide. Its first frame is the still picture, which is red.
std::string Animated(const std::vector<FrameSample>& more) {
  int sequence = 0;
  const auto control = [&](const FrameSample& frame) {
    return PngChunk("fcTL", BigEndian(sequence++, 4) +
                                BigEndian(std::string(frame.pixels).size() / 8, 4) +
                                BigEndian(1, 4) + BigEndian(frame.x, 4) + BigEndian(0, 4) +
                                BigEndian(frame.delay, 2) + BigEndian(10, 2) +
                                BigEndian(frame.disposal, 1) + BigEndian(frame.blend, 1));
  };
  std::string png = MakePng({2, 1, 8, 6}, FromHex("00ff0000ffff0000ff"),
                            PngChunk("acTL", BigEndian(1 + more.size(), 4) + BigEndian(0, 4)) +
                                control({0, "ff0000ffff0000ff"}));
  for (const FrameSample& frame : more) {
    png.insert(png.size() - 12, control(frame));
    png.insert(png.size() - 12,
               PngChunk("fdAT", BigEndian(sequence++, 4) +
                                    Deflated(FromHex("00" + std::string(frame.pixels)))));
  }
  return png;
}

TEST_F(DiffFormats, AnimationsAreComparedAsTheyPlay) {
  const std::string green = Animated({{0, "ff0000ff00ff00ff"}});
  EXPECT_FALSE(Match(green, Animated({{0, "ff0000ff0000ffff"}})));
  EXPECT_TRUE(Contains(printed, "frame 2 of 2: 1 of 2 pixels differ"));
  EXPECT_TRUE(Match(green, Animated({{1, "00ff00ff"}})));
  EXPECT_TRUE(Match(green, Animated({{.x = 0, .pixels = "1234560000ff00ff", .blend = 1}})));
  EXPECT_FALSE(Match(green, Animated({{1, "00ff00ff", 5}})));
  EXPECT_TRUE(Contains(printed, "lasts 0.1 s against 0.5 s"));
  EXPECT_FALSE(Match(green, Animated({})));
  EXPECT_TRUE(Contains(printed, "2 frames against a still picture"));

  const auto after = [](int disposal) {
    return Animated({{1, "00ff00ff", 1, disposal}, {0, "0000ffff"}});
  };
  EXPECT_TRUE(Match(after(1), Animated({{1, "00ff00ff"}, {0, "0000ffff00000000"}})));
  EXPECT_TRUE(Match(after(2), Animated({{1, "00ff00ff"}, {0, "0000ffffff0000ff"}})));
  EXPECT_TRUE(Contains(Refusal([&] {
                         Diff({Write("a", green), Write("b", Animated({{2, "00ff00ff"}}))});
                       }),
                       "b: corrupt animated PNG"));
}

}  // namespace
}  // namespace glassproof
