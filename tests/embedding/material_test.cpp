// Presets, groups, clips and legibility, through the C++ and the C interface.
#include <functional>
#include <limits>
#include <memory>

#include "LiquidGlassC.h"
#include "gpu/passes/text_probes.h"
#include "reference/types/limits.h"
#include "tests/embedding/patch.h"
#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

class Materials : public HostTest {
 protected:
  void TearDown() override { glass.ReduceTransparency(false); }

  Image8 Draw(const std::function<void()>& elements, const Image8& backdrop = Pattern()) {
    const HostTexture target(device.Get(), backdrop);
    glass.BeginFrame({.target = target.rtv.Get()});
    elements();
    return Finish(glass);
  }
  Image8 Draw() {
    return Draw([] { RenderPanel(glass); });
  }
  Image8 Draw(const GlassConfig& config) {
    return Draw(
        [&] { glass.RenderGlass(kPanel.x, kPanel.y, kPanel.width, kPanel.height, config); });
  }
};

TEST_F(Materials, APresetGivesWayToTheSettersThatFollowIt) {
  GlassConfig expected = PresetConfig(GlassPreset::Regular, kPanel.width, kPanel.height);
  glass.Blur(20).Opacity(0.5f).Preset(GlassPreset::Regular).Highlight(0).Radius(7);
  expected.opacity = 0.5f;
  expected.highlight = 0;
  expected.radius = 7.0f;
  EXPECT_TRUE(Conforms(PanelOver(Pattern(), expected), Draw()));
  glass.Config({});
  EXPECT_TRUE(Conforms(PanelOver(Pattern()), Draw()));
}

TEST_F(Materials, ConfigIsTheWholeMaterialWithThePresetAndItsAppearance) {
  glass.Preset(GlassPreset::Regular).Appearance(GlassAppearance::Dark).Highlight(0);
  GlassConfig expected = PresetConfig(GlassPreset::Regular, kPanel, GlassAppearance::Dark);
  expected.highlight = 0;
  const Image8 drawn = Draw();
  EXPECT_TRUE(glass.Config() == expected);
  EXPECT_GT(glass.ConfigFor({0, 0, 400, 400}).blur, expected.blur);
  glass.Config(glass.Config()).Appearance(GlassAppearance::Light);
  EXPECT_TRUE(Draw() == drawn);
}

TEST_F(Materials, TheEffectsReachTheFrameFromSettersAndFromC) {
  glass.Scale(2)
      .Blur(2)
      .Magnification(1.5f)
      .Presence(0.75f)
      .BlurRamp({0, 5}, {3, 30})
      .BlurInside(true);
  const Image8 drawn = Draw([] { glass.RenderGlass(9, 7, 30, 24); });
  const GlassConfig scaled{.blur = 4,
                           .radius = 80.0f,
                           .refraction_amount = 100,
                           .refraction_height = 60,
                           .shadow = {{0, 12}, 40},
                           .magnification = 1.5f,
                           .presence = 0.75f,
                           .blur_ramp = {{0, 10}, {6, 60}},
                           .blur_inside = true};
  EXPECT_TRUE(Conforms(PanelOver(Pattern(), scaled), drawn));

  const std::unique_ptr<lg_renderer, void (*)(lg_renderer*)> c(lg_create(), lg_destroy);
  const lg_settings settings{sizeof settings, 2, 315};
  ASSERT_TRUE(lg_init_host(c.get(), device.Get(), context.Get()) &&
              lg_configure(c.get(), &settings));
  const auto from_c = [&](const lg_panel& panel) {
    const HostTexture target(device.Get(), Pattern());
    const lg_host_frame frame{.size = sizeof frame, .target = target.rtv.Get()};
    lg_begin_frame(c.get(), &frame);
    lg_draw_panel(c.get(), &panel);
    EXPECT_TRUE(lg_end_frame(c.get())) << lg_error(c.get());
    return target.Read();
  };
  lg_panel panel{sizeof panel};
  lg_panel_defaults(&panel, LG_PRESET_NONE, {9, 7, 30, 24});
  panel.blur = 2, panel.magnification = 1.5f, panel.absence = 0.25f, panel.blur_inside = 1;
  panel.blur_from_y = 5, panel.blur_to_x = 3, panel.blur_to_y = 30;
  EXPECT_TRUE(from_c(panel) == drawn);

  // A struct of the first release's size is neither read nor written beyond its end.
  panel.size = 192;
  ASSERT_TRUE(lg_panel_preset(&panel, LG_PRESET_CLEAR, LG_APPEARANCE_DARK, {9, 7, 30, 24}));
  EXPECT_EQ(panel.absence, 0.25f);
  EXPECT_TRUE(from_c(panel) == Draw([] {
                glass.RenderGlass(9, 7, 30, 24,
                                  PresetConfig(GlassPreset::Clear, 30, 24, GlassAppearance::Dark));
              }));
}

TEST_F(Materials, ReducedTransparencyLeavesALabelUnderALensToBeRead) {
  const Shape label = ShapeOf(glass, Image8(2, 2, {0, 0, 0, 255}));
  const auto under = [&](GlassPreset preset, float x) {
    glass.ReduceTransparency(true);
    return Draw([&] {
      glass.RenderGlass(0, 0, 48, 80, PresetConfig(GlassPreset::Regular, 48, 80));
      glass.RenderLayer(label, {x - 6, 34, 12, 12}, {.highlight = 0});
      GlassConfig lens = PresetConfig(preset, 36, 36);
      lens.stacked = true;
      glass.RenderGlass(x - 18, 22, 36, 36, lens);
    })(static_cast<int>(x), 40)[0];
  };
  EXPECT_LT(under(GlassPreset::Lens, 24), 30);
  EXPECT_LT(under(GlassPreset::Clear, 24), 30);
  EXPECT_GT(under(GlassPreset::Regular, 24), 230);  // a popover
  EXPECT_GT(under(GlassPreset::Clear, 74), 230);    // a control over the backdrop
  EXPECT_GT(under(GlassPreset::Clear, 44), 230);    // one that hangs over the panel's edge
}

TEST_F(Materials, APresetEndsEarlierSettersOfTheLookAndKeepsTheState) {
  const Rect rect{0, 0, 60, 30};
  for (const GlassPreset preset : {GlassPreset::Regular, GlassPreset::SoftEdge}) {
    glass.Tint(0, 0, 1, 1)
        .Highlight(1)
        .Magnification(2)
        .BlurInside(true)
        .Opacity(0.5f)
        .Preset(preset);
    GlassConfig wanted = PresetConfig(preset, rect);
    wanted.opacity = 0.5f;
    EXPECT_TRUE(glass.ConfigFor(rect) == wanted);
  }
}

TEST_F(Materials, ADarkSoftEdgeIsDarkWithReducedTransparency) {
  glass.ReduceTransparency(true).Appearance(GlassAppearance::Dark).Preset(GlassPreset::SoftEdge);
  EXPECT_LT(Draw([] { glass.RenderGlass(0, 0, 60, 30); })(30, 15)[0], 50);
}

TEST_F(Materials, ALensThatOverhangsItsBarStaysOneAtRest) {
  const Shape label = ShapeOf(glass, Image8(2, 2, {0, 0, 0, 255}));
  glass.ReduceTransparency(true);
  const Image8 drawn = Draw([&] {
    glass.RenderGlass(0, 20, 80, 30, PresetConfig(GlassPreset::Regular, 80, 30));
    glass.RenderLayer(label, {36, 31, 8, 8}, {.highlight = 0});
    glass.Preset(GlassPreset::Lens).Magnification(1).RenderGlass(20, 14, 40, 42);
  });
  EXPECT_LT(drawn(40, 35)[0], 30);
  EXPECT_GT(drawn(28, 35)[0], 200);
}

TEST_F(Materials, ASoftEdgeLeavesTheRowThatItGrazesAlone) {
  const Image8 lined = Image8::Of(Region::OfSize(kWidth, kHeight), [](int, int y) {
    return y == 40 ? Rgba8{0, 0, 0, 255} : Rgba8{255, 255, 255, 255};
  });
  glass.Preset(GlassPreset::SoftEdge);
  for (const float height : {40.25f, 40.49f, 40.51f})
    EXPECT_LT(Draw([&] { glass.RenderGlass(0, 0, 60, height); }, lined)(30, 40)[0], 3) << height;
}

TEST_F(Materials, EachNewSetterReachesTheFrameAtAnyScale) {
  glass.Scale(2).Blur(1).Radius(5).Highlight(1).RefractionAmount(4).RefractionHeight(3).Shadow(
      0, 1, 2, 0.5f);
  glass.Corners(CornerStyle::Continuous)
      .HighlightWidth(1)
      .LegibleFor({1, 1, 1})
      .Group(3, 8)
      .Clip(Rect{0, 5, 40, 99});
  const GlassConfig scaled{.blur = 2,
                           .radius = 10.0f,
                           .refraction_amount = 8,
                           .refraction_height = 6,
                           .shadow = {{0, 2}, 4, 0.5f},
                           .highlight = 1,
                           .corners = CornerStyle::Continuous,
                           .highlight_width = 2,
                           .legible_for = {1, 1, 1},
                           .clip = Rect{0, 10, 80, 198},
                           .group = 3,
                           .merge = 16};
  Scene scene = PanelOver(Pattern(), scaled, {4, 4, 40, 50});
  scene.elements.emplace_back(PanelElement{{50, 20, 40, 40}, scaled});
  EXPECT_TRUE(Conforms(scene, Draw([] {
                         glass.RenderGlass(2, 2, 20, 25);
                         glass.RenderGlass(25, 10, 20, 20);
                       })));
}

TEST_F(Materials, AClipMayBeOpenOrEmpty) {
  constexpr float kFar = std::numeric_limits<float>::infinity();
  EXPECT_TRUE(Draw({.clip = Rect{-kFar, 30, kFar, kFar}}) ==
              Draw({.clip = Rect{0, 30, kWidth, kHeight}}));
  EXPECT_TRUE(Draw({.clip = Rect{20, 20, 40, 0}}) == Pattern());
  EXPECT_TRUE(Draw({.clip = Rect{60, 20, -40, 40}}) == Pattern());
}

TEST_F(Materials, AGroupsSeventeenthPanelIsReportedAndStillDrawn) {
  const HostTexture target(device.Get(), Pattern());
  glass.Group(1).BeginFrame({.target = target.rtv.Get()});
  for (int i = 0; i < kMaxGroupMembers; ++i) glass.RenderGlass(-900, -900, 10, 10);
  RenderPanel(glass);
  EXPECT_FALSE(glass.EndFrame());
  EXPECT_TRUE(Blames(glass, "at most 16 panels"));
  EXPECT_TRUE(Conforms(PanelOver(Pattern()), target.Read()));
}

TEST_F(Materials, ReducedTransparencyHidesTheBackdropBehindPanelsAndLayers) {
  const Shape square = ShapeOf(glass, Image8(2, 2, {200, 30, 30, 255}));
  const auto both = [&] {
    glass.RenderGlass(2, 2, 40, 60);
    glass.RenderLayer(square, {50, 2, 40, 60});
  };
  for (const bool reduced : {true, false}) {
    glass.ReduceTransparency(reduced);
    const Image8 a = Draw(both), b = Draw(both, Image8(kWidth, kHeight, {0, 0, 0, 255}));
    EXPECT_EQ(a(20, 30) == b(20, 30), reduced);
    EXPECT_EQ(a(70, 30) == b(70, 30), reduced);
  }
}

// White where `x + shift` lies in the first `white` of each 20 columns.
Image8 Stripes(int white, int shift = 0) {
  return Image8::Of(Region::OfSize(kWidth, kHeight), [=](int x, int) {
    return (x + shift) % 20 < white ? Rgba8{255, 255, 255, 255} : Rgba8{0, 0, 0, 255};
  });
}

TEST_F(Materials, TheTextToneFollowsTheBackdropWithoutFlicker) {
  glass.Blur(0).TextProbe(5).LegibleFor({1, 1, 1});  // which must not sway the vote
  const auto tone_over = [&](const Image8& backdrop) {
    Draw([] { RenderPanel(glass); }, backdrop);
    return glass.TextToneOf(5);
  };
  EXPECT_EQ(glass.TextToneOf(5), TextTone::Unknown);
  EXPECT_EQ(tone_over(Stripes(16)), TextTone::Dark);
  for (int frame = 0; frame < 20; ++frame) ASSERT_EQ(tone_over(Stripes(10, frame)), TextTone::Dark);
  for (int frame = 0; frame < 20; ++frame)
    ASSERT_EQ(tone_over(Stripes(frame % 5 == 4 ? 20 : 0)), TextTone::Dark);
  // The mean luminance here is 0.3, which would call for dark text.
  for (int frame = 0; frame < 7; ++frame) ASSERT_EQ(tone_over(Stripes(6)), TextTone::Dark);
  EXPECT_EQ(tone_over(Stripes(6)), TextTone::Light);
  EXPECT_EQ(glass.TextToneOf(6), TextTone::Unknown);
}

using MapMethod = HRESULT STDMETHODCALLTYPE(void*, void*, UINT, D3D11_MAP, UINT, void*);
MapMethod* real_map;
int waiting_reads;

// As a GPU that is far behind would answer.
HRESULT STDMETHODCALLTYPE MapOfABusyGpu(void* self, void* resource, UINT part, D3D11_MAP type,
                                        UINT flags, void* mapped) {
  if (type == D3D11_MAP_READ && flags == D3D11_MAP_FLAG_DO_NOT_WAIT)
    return DXGI_ERROR_WAS_STILL_DRAWING;
  waiting_reads += type == D3D11_MAP_READ;
  return real_map(self, resource, part, type, flags, mapped);
}

TEST_F(Materials, TheTextToneNeverWaitsForTheGpu) {
  const HostTexture target(device.Get(), Stripes(0));
  {
    const Patch<MapMethod> busy(MethodSlot(context.Get(), 14), MapOfABusyGpu, real_map);
    for (int frame = 0; frame < 10; ++frame) {
      glass.TextProbe(9).BeginFrame({.target = target.rtv.Get()});
      RenderPanel(glass);
      ASSERT_TRUE(glass.EndFrame());
      ASSERT_EQ(glass.TextToneOf(9), TextTone::Unknown);
    }
  }
  EXPECT_EQ(waiting_reads, 0);
  target.Read();
  EXPECT_EQ(glass.TextToneOf(9), TextTone::Light);
}

TEST_F(Materials, EachFieldOfTheCInterfaceReachesTheFrame) {
  const Image8 ring = Ring();
  const Image8 expected = Draw([&] {
    const GlassConfig panel{3,
                            {4, 9, 14, 19},
                            1.2f,
                            -8,
                            11,
                            0.5f,
                            false,
                            0.8f,
                            {0.1f, 0.5f, 0.9f, 0.25f},
                            {{2, -4}, 6, 0.6f},
                            BlurKernel::Full,
                            true,
                            0.9f,
                            0.7f,
                            {{40, 30}, 20, 0.4f},
                            CornerStyle::Continuous,
                            2.5f,
                            {0, 0, 0.1f, 1},
                            false,
                            Rect{7, 8, 70, 60},
                            2,
                            13};
    glass.Scale(1.25f).LightAngle(100).UsePath(Path::Direct).RenderGlass(4, 5, 30, 40, panel);
    glass.RenderGlass(40, 9, 30, 40, panel);
    glass.RenderLayer(ShapeOf(glass, ring), {20, 10, 48, 44},
                      {2,
                       7,
                       9,
                       0.8f,
                       0.3f,
                       0.95f,
                       {{1, 0, 0, 0.5f}, {0, 0, 1, 0.2f}, 30},
                       {ShadowKind::LayerColor, {1, 3}, 2, 0.7f},
                       1.7f,
                       0.6f,
                       Rect{25, 0, 40, 50}});
    glass.RenderLayer(ShapeOf(glass, ring), {2, 20, 40, 40},
                      {.shadow = {.subtract = true}, .band = {5, 0.9f}, .glint = {0.4f, 1, 3}});
  });

  const HostTexture target(device.Get(), Pattern());
  const std::unique_ptr<lg_renderer, void (*)(lg_renderer*)> owner(lg_create(), lg_destroy);
  lg_renderer* c = owner.get();
  ASSERT_TRUE(lg_init_host(c, device.Get(), context.Get()));
  const lg_settings settings{sizeof settings, 1.25f, 100, LG_PATH_DIRECT};
  const lg_host_frame frame{.size = sizeof frame, .target = target.rtv.Get()};
  lg_panel panel{sizeof panel,
                 {4, 5, 30, 40},
                 4,
                 9,
                 14,
                 19,
                 3,
                 1.2f,
                 0.8f,
                 0.9f,
                 -8,
                 11,
                 0.5f,
                 0.7f,
                 2.5f,
                 13,
                 2,
                 -4,
                 6,
                 0.6f,
                 40,
                 30,
                 20,
                 0.4f,
                 {0.1f, 0.5f, 0.9f, 0.25f},
                 {0, 0, 0.1f, 1},
                 1,
                 1,
                 0,
                 1,
                 0,
                 2,
                 0,
                 1,
                 {7, 8, 70, 60}};
  // Of the first release's size, so that what lies beyond it must not be read.
  lg_layer layer{156,
                 {20, 10, 48, 44},
                 2,
                 1.7f,
                 0.8f,
                 0.95f,
                 7,
                 9,
                 0.6f,
                 0.3f,
                 {1, 0, 0, 0.5f},
                 {0, 0, 1, 0.2f},
                 30,
                 LG_SHADOW_LAYER_COLOR,
                 1,
                 3,
                 2,
                 0.7f,
                 1,
                 {25, 0, 40, 50}};
  layer.band_width = 9;
  lg_shape* shape = lg_create_shape(c, ring.Pixels().data(), ring.Width(), ring.Height(), 0);
  ASSERT_TRUE(lg_configure(c, &settings) && lg_begin_frame(c, &frame));
  lg_draw_panel(c, &panel);
  panel.rect = {40, 9, 30, 40};
  lg_draw_panel(c, &panel);
  lg_draw_layer(c, shape, &layer);
  lg_layer rimmed{sizeof rimmed};
  ASSERT_TRUE(lg_layer_defaults(&rimmed, {2, 20, 40, 40}));
  rimmed.shadow_subtract = 1;
  rimmed.band_width = 5;
  rimmed.band_translucency = 0.9f;
  rimmed.glint_strength = 0.4f;
  rimmed.glint_inset = 1;
  rimmed.glint_width = 3;
  lg_draw_layer(c, shape, &rimmed);
  lg_destroy_shape(shape);
  ASSERT_TRUE(lg_end_frame(c)) << lg_error(c);
  EXPECT_TRUE(target.Read() == expected);
}

}  // namespace
}  // namespace glassproof::embedding
