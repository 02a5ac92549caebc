#include "glass/scene_file.h"
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "glass/test_scenes.h"
#include "io/image_file.h"
#include "reference/types/presets.h"
#include "scratch.h"

namespace glassproof {
namespace {

class SceneFile : public ScratchTest {
 protected:
  SceneFile() { WritePng(In("art/лого 1.PNG"), Noise(3, 2)); }

  Scene Parse(std::string_view text) const { return ParseScene(text, In("scene.json")); }
  std::string Refused(std::string_view text) const {
    return Refusal([&] { Parse(text); });
  }

  static std::string WithPanel(const std::string& keys, const std::string& top = "") {
    return R"({"size": [40, 30], )" + top +
           R"("elements": [{"type": "panel", "rect": [1, 2, 3, 4])" + keys + "}]}";
  }
  static std::string WithLayer(const std::string& keys, const std::string& top = "") {
    return R"({"size": [40, 30], )" + top +
           R"("elements": [{"type": "layer", "image": "art/лого 1.PNG", "rect": [1, 2, 3, 4])" +
           keys + "}]}";
  }
};

const PanelElement& Panel(const Scene& scene) {
  return std::get<PanelElement>(scene.elements.at(0));
}
const LayerElement& Layer(const Scene& scene, std::size_t index = 0) {
  return std::get<LayerElement>(scene.elements.at(index));
}

TEST_F(SceneFile, DefaultsAreThoseOfTheStructs) {
  const Scene scene = Parse(WithPanel(""));
  EXPECT_EQ(scene.background, Scene{}.background);
  EXPECT_EQ(Panel(scene).rect, (Rect{1, 2, 3, 4}));
  EXPECT_EQ(Panel(scene).config, GlassConfig{});
  EXPECT_EQ(Layer(Parse(WithLayer(""))).config, LayerConfig{});
  EXPECT_EQ(Panel(Parse(WithPanel(R"(, "spotlight": {})"))).config.spotlight.intensity, 0.35f);
}

TEST_F(SceneFile, APresetFollowsTheUnscaledSizeAndGivesWayToOtherKeys) {
  GlassConfig expected = PresetConfig(GlassPreset::Clear, 3, 4);
  expected.highlight = 0;
  expected.shadow.opacity = 1;
  const std::string keys = R"(, "highlight": 0, "preset": "Clear", "shadow": {"opacity": 1})";
  EXPECT_EQ(Panel(Parse(WithPanel(keys))).config, expected);
  EXPECT_EQ(Panel(Parse(WithPanel(keys, R"("scale": 2,)"))).config.blur, 2 * expected.blur);
}

TEST_F(SceneFile, AGroupIsKnownByItsNameAndTakesSixteenPanels) {
  const auto with = [&](int count) {
    std::string text =
        R"({"size": [9, 9], "elements": [{"type": "panel", "rect": [0, 0, 1, 1], "group": "b"},)";
    for (int i = 0; i < count; ++i)
      text += R"({"type": "panel", "rect": [0, 0, 1, 1], "group": "a"},)";
    return Parse(text + "]}");
  };
  const Scene scene = with(16);
  EXPECT_EQ(GroupOf(scene.elements[1]), GroupOf(scene.elements[16]));
  EXPECT_NE(GroupOf(scene.elements[0]), GroupOf(scene.elements[1]));
  EXPECT_THROW(with(17), InputError);
}

TEST_F(SceneFile, OnlyAHostsTargetMayBeTranslucentAndOnlyScRgbBright) {
  const std::string translucent = R"("background": {"color": "#00000000"},)";
  EXPECT_THROW(Parse(WithPanel("", translucent)), InputError);
  EXPECT_EQ(Parse(WithPanel("", translucent + R"("target": {},)")).background.a, 0);
  EXPECT_THROW(Parse(WithPanel("", R"("target": {"format": "srgb", "range": [0, 4]},)")),
               InputError);
  EXPECT_THROW(Parse(WithPanel(R"(, "clip": [0, 0, -1, 4])")), InputError);
}

TEST_F(SceneFile, ScaleMultipliesEveryLengthDefaultsIncluded) {
  const Scene scene =
      Parse(WithPanel(R"(, "spotlight": {"position": [5, 6]})", R"("scale": 1.25,)"));
  EXPECT_EQ(scene.width, 50);
  EXPECT_EQ(scene.height, 38);
  EXPECT_EQ(Panel(scene).rect, (Rect{1.25, 2.5, 3.75, 5}));
  const GlassConfig panel{.blur = 15,
                          .radius = 50.0f,
                          .refraction_amount = 62.5,
                          .refraction_height = 37.5,
                          .shadow = {{0, 7.5}, 25},
                          .spotlight = {{6.25, 7.5}, 100, 0.35f}};
  EXPECT_EQ(Panel(scene).config, panel);
  const LayerConfig layer{.blur = 8,
                          .refraction_amount = 24,
                          .refraction_height = 32,
                          .shadow = {ShadowKind::Neutral, {0, 12}, 16},
                          .glint = {0, 4, 12}};
  EXPECT_EQ(Layer(Parse(WithLayer("", R"("scale": 2,)"))).config, layer);
}

TEST_F(SceneFile, TakesTextAsPeopleSaveIt) {
  const Scene scene = Parse(
      "\xef\xbb\xbf// a comment, with a \"quote\r\n{\"size\": [40.0, 3e1,], /* ] */\r\n"
      R"("background": {"color": "#FF0000", "image": ".\\art//лого 1.png"},
         "elements": [{"type": "Layer", "image": "art/лого 1.PNG", "rect": [0, 0, 1, 1],
                       "tint": "#00f", "shadow": {"kind": "LAYER_COLOR"}, }, // last
       ],} // end)");
  EXPECT_EQ(scene.height, 30);
  EXPECT_EQ(scene.background, (Color{1, 0, 0, 1}));
  EXPECT_EQ(*scene.background_image, Noise(3, 2));
  EXPECT_EQ(Layer(scene).config.shadow.kind, ShadowKind::LayerColor);
  EXPECT_EQ(Layer(scene).config.tint.to, (Color{0, 0, 1, 1}));
}

TEST_F(SceneFile, TakesUtf16OfEitherOrderMarkedOrNot) {
  WritePng(In("é🪟.png"), Noise(5, 1));
  const std::u16string text =
      u"\ufeff{\"size\": [4, 3], \"background\": {\"image\": \"é🪟.png\"}}";
  for (const int first_shift : {0, 8}) {
    std::string bytes;
    for (const char16_t unit : text) {
      bytes +=
          {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
    }
    EXPECT_EQ(Parse(bytes).background_image->Width(), 5);
    EXPECT_EQ(Parse(bytes.substr(2)).background_image->Width(), 5);
  }
}

TEST_F(SceneFile, RefusalsNameFilePlaceAndCause) {
  EXPECT_EQ(Refused("{\"size\": [4, 3],\r\n \"elements\": [{\"type\": \"panel\", \"blurr\": 1}]}"),
            ToUtf8(In("scene.json")) +
                R"(:2:33: elements[0]: unknown key "blurr"; did you mean "blur"?)");
  const std::pair<std::string, std::string> cases[] = {
      {"", "the file is empty"},
      {"[]", "1:1: expected an object"},
      {"{}", R"("size" is missing)"},
      {R"({"size": [4, 3])", "invalid JSON: unexpected end of input"},
      {R"({"size": [4, 3]} x)", "1:18: invalid JSON"},
      {R"({"size": [4, NaN]})", R"(1:14: invalid JSON: "NaN" is not a number)"},
      {R"({"size": [,]})", "1:11: invalid JSON"},
      {R"({"size": [4, 3]} /*)", "never closed"},
      {R"({"size": [4, 3], "size": [4, 3]})", R"(1:18: duplicate key "size")"},
      {R"({"version": 2, "future": 1})", "version 2 is newer"},
      {R"({"size": [4, -3]})", "1:14: size[1]: must not be negative"},
      {R"({"size": [4.5, 3]})", "a whole number"},
      {R"({"size": [0, 3]})", "from 1 to 16384"},
      {R"({"size": [9000, 3], "scale": 2})", "18000 after scaling"},
      {R"({"size": [4, 3], "scale": 0})", "above 0"},
      {R"({"size": [4, 3], "background": {"image": "no.png"}})", "no.png: no such file"},
      {R"({"size": [4, 3], "background": {"color": "#11223344"}})", "an opaque colour"},
      {R"({"size": [4, 3], "elements": [{"tpye": "panel"}]})", R"(did you mean "type")"},
      {R"({"size": [4, 3], "elements": [{"type": "pannel"}]})", R"(did you mean "panel")"},
      {WithPanel(R"(, "blur": "12")"), R"(blur: expected a number, found the string "12")"},
      {WithPanel(R"(, "blur": 1e999)"), "overflow"},
      {WithPanel(R"(, "depth": 1)"), "expected true or false"},
      {WithPanel(R"(, "radius": [1, 2])"), "found a list of 2"},
      {WithPanel(R"(, "tint": "red")"), "expected a colour"},
      {WithPanel(R"(, "shadow": {"opacity": 30})"), "shadow.opacity: must be from 0 to 1"},
      {WithPanel(R"(, "blur": 201, "blur_kernel": "full")"), "from 0 to 200"},
      {WithLayer("", R"("scale": 30,)"), "the default softness must be from 0 to 200"},
      {WithLayer(R"(, "radius": 3)"), R"(unknown key "radius")"},
      {std::string(65, '['), "more than 64 levels"},
  };
  for (const auto& [text, cause] : cases) EXPECT_TRUE(Contains(Refused(text), cause)) << text;
}

TEST_F(SceneFile, LimitsElementsAndBytes) {
  std::string text = R"({"size": [4, 3], "elements": [)";
  const std::string panel = R"({"type": "panel", "rect": [0, 0, 1, 1]},)";
  for (int i = 0; i < 4096; ++i) text += panel;
  EXPECT_EQ(Parse(text + "]}").elements.size(), 4096u);
  EXPECT_TRUE(Contains(Refused(text + panel + "]}"), "over the limit of 4096"));
  const fs::path large = Write("large.json", std::string((16 << 20) + 1, ' '));
  EXPECT_TRUE(Contains(Refusal([&] { ReadScene(large); }), "16 MiB"));
}

TEST_F(SceneFile, WritesWhatReadsBackTheSame) {
  const Color color{51.0f / 255, 0, 1, 128.0f / 255};
  const PanelElement panel{{-1.0f / 3, 7.038531e-26f, 1e9f, 0},
                           {0.1f,
                            {1, 2, 3, 4},
                            2,
                            -5,
                            6,
                            -0.7f,
                            false,
                            0.8f,
                            color,
                            {{9, -10}, 11, 0.12f},
                            BlurKernel::Full,
                            true,
                            0.13f,
                            0.14f,
                            {{15, 16}, 17, 0}}};
  const LayerElement layer{
      {1, 2, 3, 4},
      {1, -2, 3, 0.4f, 0.5f, 0.6f, {color, {}, -7}, {ShadowKind::None, {8, 9}, 10, 0.11f}},
      std::make_shared<const Image8>(Noise(4, 5))};
  const Scene scene{33,        44,
                    {0, 1, 0}, std::make_shared<const Image8>(Noise(2, 2)),
                    -12.5f,    {panel, layer, layer}};
  WriteScene(In("out/ü.json"), scene);

  std::vector<fs::path> read;
  const Scene back = ReadScene(In("out/ü.json"), &read);
  EXPECT_EQ(read, SceneFiles(In("out/ü.json"), scene));
  EXPECT_EQ(read.back().filename(), PathFromUtf8("ü-2.png"));
  EXPECT_EQ(std::tie(back.width, back.height, back.background, back.light_angle),
            std::tie(scene.width, scene.height, scene.background, scene.light_angle));
  EXPECT_EQ(*back.background_image, *scene.background_image);
  EXPECT_EQ(Panel(back).rect, panel.rect);
  EXPECT_EQ(Panel(back).config, panel.config);
  EXPECT_EQ(Layer(back, 1).config, layer.config);
  EXPECT_EQ(*Layer(back, 1).image, *layer.image);
  EXPECT_EQ(Layer(back, 1).image, Layer(back, 2).image);
}

TEST_F(SceneFile, LeavesDefaultsOut) {
  WriteScene(In("plain.json"), Parse(WithPanel("")));
  std::string text = ReadFile(In("plain.json"), 1000);
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  EXPECT_EQ(text, R"({"version":1,"size":[40,30],"elements":[{"type":"panel","rect":[1,2,3,4]}]})");
}

TEST_F(SceneFile, HoldsRandomScenesExactly) {
  for (std::uint64_t seed = 1; seed <= 40; ++seed) {
    const Scene scene = RandomScene(seed);
    WriteScene(In("random.json"), scene);
    const Scene back = ReadScene(In("random.json"));
    ASSERT_EQ(back.elements.size(), scene.elements.size());
    EXPECT_TRUE(back.target == scene.target && back.background == scene.background) << seed;
    for (std::size_t i = 0; i < back.elements.size(); ++i) {
      const auto same = [&]<class Element>(const Element& read) {
        const auto& written = std::get<Element>(scene.elements[i]);
        return read.rect == written.rect && read.config == written.config;
      };
      EXPECT_TRUE(std::visit(same, back.elements[i])) << seed;
    }
  }
}

}  // namespace
}  // namespace glassproof
