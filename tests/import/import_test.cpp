#include "import/import.h"
#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>
#include "glass/scene_file.h"
#include "import/artwork.h"
#include "import/import_icon.h"
#include "io/image_file.h"
#include "reference/glass/render.h"
#include "tests/io/scratch.h"

namespace glassproof {
namespace {

constexpr Rgba8 kGreen{0, 255, 0, 255};

class Importing : public ScratchTest {
 protected:
  Importing() {
    WritePng(In("my.icon/Assets/green square.png"), Image8(100, 100, kGreen));
    WritePng(In("outside.png"), Image8(4, 4, kGreen));
  }

  fs::path Bundle(const std::string& image, const std::string& keys = "") const {
    Write("my.icon/icon.json",
          R"({"groups": [{"layers": [{"image-name": ")" + image + '"' + keys + "}]}]}");
    return In("my.icon");
  }

  static std::string Refused(const fs::path& icon) {
    return Refusal([&] { ImportIcon(icon, 64, false); });
  }

  // The only layer of `icon`, but for the two of a bundle's mask.
  LayerElement Layer(const fs::path& icon, int size = 1024) {
    const ImportedIcon imported = ImportIcon(icon, size, false);
    for (const std::string& warning : imported.warnings) warnings += warning + "\n";
    EXPECT_EQ(imported.scene.elements.size(), fs::is_directory(icon) ? 3u : 1u);
    return std::get<LayerElement>(imported.scene.elements.at(0));
  }

  std::string warnings;
};

TEST_F(Importing, PlacesAnAssetAndScalesItsLengths) {
  const LayerElement layer =
      Layer(Bundle("green square.png",
                   R"(, "position": {"scale": 2, "translation-in-points": [100, -200]})"),
            512);
  EXPECT_EQ(layer.rect, (Rect{256, 106, 100, 100}));
  EXPECT_EQ(*layer.image, Image8(100, 100, kGreen));
  EXPECT_EQ(layer.config.band.width, 13.5f);
  EXPECT_EQ(layer.config.shadow.offset, (Point{8, 8}));
}

TEST_F(Importing, CutsALargeLayerBeyondTheCanvas) {
  EXPECT_EQ(Layer(Bundle("green square.png", R"(, "position": {"scale": 900})"), 128).rect,
            (Rect{-12, -12, 152, 152}));
}

TEST_F(Importing, TheRampRunsDownAllOfALayerThatIsCut) {
  WritePng(In("my.icon/Assets/white.png"), Image8(512, 512, {255, 255, 255, 255}));
  const LayerElement layer = Layer(Bundle("white.png", R"(, "position": {"scale": 4})"), 128);
  EXPECT_NEAR(layer.rect.y + layer.config.translucency_ramp.x, -64 + 0.04 * 256, 0.01);
  EXPECT_NEAR(layer.rect.y + layer.config.translucency_ramp.y, -64 + 1.26 * 256, 0.01);
}

TEST_F(Importing, AFillKeepsTheShapeAndAFlatLayerHasNoGlass) {
  const LayerElement layer =
      Layer(Bundle("green square.png", R"(, "glass": false, "fill": {"solid": "srgb:1,0,0,0.5"})"));
  EXPECT_EQ((*layer.image)(0, 0), (Rgba8{255, 0, 0, 255}));
  EXPECT_EQ(layer.config, (LayerConfig{0, 0, 0, 0, 0, 0.5f, {}, {ShadowKind::None}}));
}

TEST_F(Importing, AGroupIsOneBodyAndARimForEachLayer) {
  WritePng(In("my.icon/Assets/white.png"), Image8(768, 768, {255, 255, 255, 255}));
  const auto count = [&](const std::string& lighting) {
    Write("my.icon/icon.json", R"({"groups": [{"lighting": ")" + lighting + R"(", "layers": [
      {"image-name": "green square.png"}, {"image-name": "white.png"}]}]})");
    return ImportIcon(In("my.icon"), 32, false).scene.elements.size() - 2;  // without the mask
  };
  EXPECT_EQ(count("individual"), 3u);
  EXPECT_EQ(count("combined"), 1u);
}

class Look : public Importing {
 protected:
  // At 256 pixels, with a white square whose sides run from 32 to 224.
  Image8 Draw(const std::string& group, const std::string& more_layers = "") {
    WritePng(In("my.icon/Assets/white.png"), Image8(768, 768, {255, 255, 255, 255}));
    Write("my.icon/icon.json", R"({"groups": [{)" + group + R"(, "layers": [)" + more_layers +
                                   R"({"image-name": "white.png"}]}]})");
    return reference::Render(ImportIcon(In("my.icon"), 256, true).scene);
  }
};

// The levels are those of exports by Icon Composer. The last lies just within the band.
TEST_F(Look, TranslucencyIsARampDownTheLayer) {
  const Image8 icon = Draw(R"("translucency": {"enabled": true, "value": 0.5})");
  const int exported[] = {255, 246, 232, 215, 194, 173, 153};
  for (int i = 0; i < 7; ++i)
    EXPECT_NEAR(icon(128, std::clamp(32 + 32 * i, 40, 215))[0], exported[i], 6) << i;
}

// Where it faces the light, an export is 0.3 translucent at the edge and 85 levels up on the line.
TEST_F(Look, ARimIsADarkerBandAndThenABrightLine) {
  WritePng(In("my.icon/Assets/grey.png"), Image8(200, 200, {160, 160, 160, 255}));
  Write("my.icon/icon.json", R"({"fill": {"solid": "gray:0,1"}, "groups": [
    {"translucency": {"value": 0.5}, "layers": [{"image-name": "grey.png"}]}]})");
  Scene scene = ImportIcon(In("my.icon"), 512, false).scene;
  scene.light_angle = 0;
  scene.elements.resize(1);
  const Image8 icon = reference::Render(scene);
  const auto at_depth = [&](int points) { return icon(256, 206 + points / 2)[0]; };
  EXPECT_NEAR(at_depth(1), 0.7 * 160, 6);
  EXPECT_NEAR(at_depth(9) - at_depth(5), 85, 15);
  EXPECT_NEAR(at_depth(35), 160, 6);
}

TEST_F(Look, TheGroundIsAGradientInARoundedMaskWithALitRim) {
  const Image8 icon = Draw(R"("shadow": {"kind": "none"})");
  EXPECT_EQ(icon(4, 4)[3], 0);
  EXPECT_EQ(icon(251, 251)[3], 0);
  EXPECT_EQ(icon(128, 24), (Rgba8{49, 49, 49, 255}));
  EXPECT_EQ(icon(128, 232), (Rgba8{20, 20, 20, 255}));
  EXPECT_NEAR(icon(128, 1)[0], 121, 12);  // three exports have 116 to 123
}

TEST_F(Look, ALayerColourShadowOnlyDarkens) {
  const auto beside_green = [&](const std::string& kind) {
    return Draw(R"("shadow": {"opacity": 1, "kind": ")" + kind + "\"}",
                R"({"image-name": "white.png", "fill": {"solid": "srgb:0,1,0,1"}},)")(226, 128);
  };
  const Rgba8 shaded = beside_green("layer-color"), plain = beside_green("none");
  EXPECT_LT(shaded[0], plain[0]);
  EXPECT_NEAR(shaded[1], plain[1], 1);
}

TEST_F(Look, TheLayersOfAGroupHideEachOther) {
  const Image8 icon =
      Draw(R"("translucency": {"value": 1})", R"({"image-name": "green square.png"},)");
  EXPECT_LT(icon(128, 128)[0], 20);
  EXPECT_NEAR(icon(128, 128)[1], icon(80, 128)[1], 1);
}

TEST_F(Look, BlendModesAreDrawn) {
  EXPECT_EQ(Draw(R"("blend-mode": "multiply", "shadow": {"kind": "none"})")(128, 128),
            Draw(R"("shadow": {"kind": "none"})")(16, 128));
}

TEST_F(Importing, AnImageIsCroppedToWhatIsPaintedWithoutAFringe) {
  Image8 image(20, 20, {255, 0, 0, 0});
  image(10, 10) = kGreen;
  WritePng(In("dot.png"), image);
  const LayerElement layer = Layer(In("dot.png"), 100);
  EXPECT_EQ(layer.rect, (Rect{48, 48, 8, 8}));
  for (const Rgba8& pixel : layer.image->Pixels()) EXPECT_EQ(pixel[0], 0);
}

TEST_F(Importing, ReadsNothingOutsideTheBundle) {
  EXPECT_TRUE(Contains(Refused(Bundle("../../outside.png")), "outside the icon's folder"));
  EXPECT_TRUE(Contains(Refused(Bundle(R"(..\\..\\outside.png)")), "outside the icon's folder"));
  EXPECT_TRUE(Contains(Refused(Bundle(ToUtf8(In("outside.png")))), "outside the icon's folder"));
#ifndef _WIN32
  fs::create_symlink(In("outside.png"), In("my.icon/Assets/link.png"));
  EXPECT_TRUE(Contains(Refused(Bundle("link.png")), "outside the icon's folder"));
#endif
}

TEST_F(Importing, RefusesWhatIsMissingOrBlank) {
  EXPECT_TRUE(Contains(Refused(Bundle("none.png")), "none.png: no such file"));
  EXPECT_TRUE(Contains(Refused(Bundle("none.png")), "groups[0].layers[0].image-name"));
  WritePng(In("blank.png"), Image8(4, 4, {}));
  EXPECT_TRUE(Contains(Refused(In("blank.png")), "nothing is painted"));
  EXPECT_THROW(ImportIcon(In("outside.png"), 0, false), InputError);
}

TEST_F(Importing, TheCommandWritesASceneButNotOverItsInput) {
  EXPECT_EQ(Import({Bundle("green square.png"), In("out"), 64, true}), Status::Passed);
  const Scene scene = ReadScene(In("out/scene.json"));
  EXPECT_EQ(scene.width, 64);
  EXPECT_LT((*scene.background_image)(0, 0)[0], 64);
  EXPECT_TRUE(Contains(Refusal([&] {
                         Import({In("out/scene-2.png"), In("out"), 32});
                       }),
                       "would overwrite an input"));
  EXPECT_EQ(ReadScene(In("out/scene.json")).background_image->Width(), 64);
}

TEST_F(Importing, AnSvgIsRewrittenOnlyWhereItMustBe) {
  const auto svg = [](const std::string& green) {
    return "<!DOCTYPE svg [<!ENTITY paint 'fill:" + green + "'>]>\r\n<svg><!-- <text> @import -->" +
           "<rect\n style='font-family:\"A\";&paint;' stroke = '" + green + "'/></svg>";
  };
  IconFolder inside(folder);
  Warnings found;
  EXPECT_EQ(PrepareSvg(svg("color(srgb 0 1 0)"), In("a.svg"), inside, found),
            svg("rgba(0,255,0,1)"));
  EXPECT_EQ(found.Messages(), std::vector<std::string>{});
}

// At size 125, one unit of an artboard of 100 is one pixel, and the artboard begins at 12.5.
std::string Svg(const std::string& body, const std::string& size = R"(viewBox="0 0 100 100")") {
  return R"(<svg xmlns="http://www.w3.org/2000/svg" )" + size + ">" + body + "</svg>";
}

TEST_F(Importing, TheShapeOfAnSvgIsWhatItPaints) {
  const std::string body = R"(<style>.a { fill: color(display-p3 0.9175 0.2003 0.1386) }</style>
    <rect width="100" height="100" fill="none"/><rect class="a" x="9.5" y="19.5" width="30" height="40"/>)";
  for (const char* size : {R"(viewBox="0 0 100 100")", R"(width="100" height="100")",
                           R"(width="100%" height="100%" viewBox="0 0 100 100")"}) {
    const LayerElement layer = Layer(Write("a.SVG", "\xef\xbb\xbf" + Svg(body, size)), 125);
    EXPECT_EQ(layer.rect, (Rect{22, 32, 30, 40})) << size;
    EXPECT_EQ((*layer.image)(5, 5), (Rgba8{255, 0, 0, 255}));
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Importing, AFillAndTheRampRunAcrossAllOfABitmapAndWhatAnSvgPaints) {
  Image8 lower_half(512, 512, {});
  Region{0, 256, 512, 512}.ForEach([&](int x, int y) { lower_half(x, y) = kGreen; });
  WritePng(In("my.icon/Assets/half.png"), lower_half);
  Write("my.icon/Assets/half.svg",
        Svg(R"(<rect y="256" width="512" height="256"/>)", R"(width="512" height="512")"));
  const std::string fill = R"(, "fill": {"linear-gradient": ["gray:0,1", "gray:1,1"]})";
  const LayerElement bitmap = Layer(Bundle("half.png", fill), 1024),
                     svg = Layer(Bundle("half.svg", fill), 1024);
  EXPECT_NEAR((*bitmap.image)(9, 0)[0], 128, 1);
  EXPECT_NEAR((*svg.image)(9, 0)[0], 0, 1);
  EXPECT_NEAR(bitmap.config.translucency_ramp.x, 0.04 * 512 - 256, 0.01);
  EXPECT_NEAR(svg.config.translucency_ramp.x, 0.04 * 256, 0.01);
}

TEST_F(Importing, AnSvgIsClipped) {
  const std::string body = R"svg(<style>.a, .b { fill: #00f; clip-path: url(#c) }</style>
    <clipPath id="c"><rect x="9.5" y="19.5" width="30" height="40"/></clipPath><rect class="b" width="100" height="100"/>)svg";
  const LayerElement layer = Layer(Write("a.svg", Svg(body)), 125);
  EXPECT_EQ(layer.rect, (Rect{22, 32, 30, 40}));
  EXPECT_EQ((*layer.image)(5, 5), (Rgba8{0, 0, 255, 255}));
}

TEST_F(Importing, AnSvgWithoutASizeIsAsLargeAsItsPaint) {
  const fs::path file = Write("a.svg", Svg(R"(<rect x="5" width="20" height="10"/>)", ""));
  EXPECT_EQ(Layer(file, 100).rect, (Rect{10, 30, 80, 40}));
}

TEST_F(Importing, AnSvgGetsImagesFromItsFolderOnly) {
  const auto with_image = [&](const std::string& address) {
    return Write("my.icon/a.svg", Svg(R"(<rect x="0.5" y="0.5" width="5" height="5"/>
      <image x="50" y="50" width="40" height="40" href=")" +
                                      address + R"("/>)"));
  };
  EXPECT_GT(Layer(with_image("Assets/green%20square.png"), 125).rect.width, 80);
  EXPECT_EQ(warnings, "");
  const std::string outside = ToUtf8(In("outside.png"));
  for (const std::string& address : {std::string("../outside.png"), outside, "file://" + outside}) {
    warnings.clear();
    EXPECT_EQ(Layer(with_image(address), 125).rect.width, 5) << address;
    EXPECT_TRUE(Contains(warnings, "is not loaded"));
  }
}

TEST_F(Importing, AnSvgGetsNoStylesFromOtherFiles) {
  const std::string styles = ToUtf8(Write("styles.css", "rect { fill: red }"));
  const std::string svg =
      R"(<!DOCTYPE svg [<!ENTITY css SYSTEM "../styles.css">]>)" +
      Svg("<style>@import 'file://" + styles + R"(';</style><rect width="100" height="100"/>)");
  EXPECT_EQ((*Layer(Write("my.icon/a.svg", svg), 125).image)(50, 50), (Rgba8{0, 0, 0, 255}));
  EXPECT_TRUE(Contains(warnings, "@import"));
  EXPECT_TRUE(Contains(warnings, "external entities"));
}

TEST_F(Importing, RefusesABrokenSvg) {
  EXPECT_TRUE(Contains(Refused(Write("a.svg", "<svg><rect")), "a.svg: invalid SVG"));
  EXPECT_TRUE(Contains(Refused(Write("a.svg", "<svg>\n<g></a></svg>")), "invalid SVG at 2:6"));
}

}  // namespace
}  // namespace glassproof
