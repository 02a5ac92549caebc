// Devices that never ran here, simulated on the CPU. Each draws the fixtures by the reference's
// formulas in its own arithmetic, and is judged as a GPU is: pass by pass, and by its frame.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "glass/scene_file.h"
#include "judge/judge.h"
#include "reference/glass/formats.h"
#include "reference/glass/frost.h"
#include "reference/glass/render.h"
#include "reference/numeric/parallel.h"
#include "tests/devices/units.h"

// The formulas, for one more number type.
#include "reference/glass/background.cpp"
#include "reference/glass/field.cpp"
#include "reference/glass/layer.cpp"
#include "reference/glass/outline.cpp"
#include "reference/glass/panel.cpp"

namespace simulated {

void PrintTo(const Device& one, std::ostream* out) { *out << one.name; }

namespace {

using namespace reference;  // NOLINT(google-build-using-namespace)
using glassproof::Encoding;

// A shader, from an expression in the number type `Real`; and one from an expression in x and y.
#define SHADER(...) [&]<class Real>(Real) -> Shader<Real> { return __VA_ARGS__; }
#define FORMULA(shape, ...) \
  SHADER([&, it = (shape)](int x, int y) -> Vec4<Real> { return __VA_ARGS__; })

class Trial {
 public:
  explicit Trial(const Scene& scene) : scene_(scene), bounds_(scene.Bounds()) {
    const Texture held = scene.target ? HostBackdrop(scene) : Texture{};
    frame_ = background_ =
        scene.target
            ? Pass("unpack", bounds_, FORMULA(*scene.target, Unpacked(Load<Real>(held, x, y), it)))
            : Pass("background", bounds_,
                   SHADER(reference::Background<Real>(scene.width, scene.height, scene.background,
                                                      scene.background_image.get())));
    FrameAssumptions assumptions;
    for (const SceneElement& element : scene.elements) {
      std::visit([this](const auto& one) { this->Add(one); }, element);
      ++index_;
    }
    for (const auto& [index, made] : fields_)
      assumptions.fields[index] = {&made.first, &made.second};
    const Texture frames = AcceptableFrames(scene, assumptions);
    Judge("frame", {frame_, bounds_, FrameStorage(scene)}, [&](int x, int y) {
      return Between(frame_.Low(x, y), frames.Low(x, y), frames.High(x, y), Eigen::Array4d::Zero());
    });
  }

  std::string alarms;
  double worst_store = 0;  // in levels, of a blur

 private:
  void Judge(std::string_view pass, const glassproof::Drawing& drawing,
             const Shader<Interval>& expected) {
    auto result =
        glassproof::Judge({.expected = expected, .pictures = false}, {&drawing, 1})[0].result;
    result.pass = pass;
    if (result.failure) alarms += Describe(result) + '\n';
    if (pass == "blur") worst_store = std::max(worst_store, result.worst_error);
  }

  // Like the verifier, it judges an 8-bit pass both before and after the store.
  Texture Pass(std::string_view pass, const Region& region, const auto& shader,
               std::optional<Encoding> own = {}) {
    const Encoding encoding = own.value_or(FrameStorage(scene_));
    const Shader<Number> run = shader(Number());
    const Shader<Interval> expected = shader(Interval());
    Texture unstored{Texture::Texels(region)}, stored = unstored;
    stored.encoding = encoding;
    ForEachPixel(region, [&](int x, int y) {
      const Vec4<Number> pixel = run(x, y);
      for (int c = 0; c < 4; ++c) {
        unstored.low(x, y)[c] = static_cast<float>(Value(pixel[c]));
        stored.low(x, y)[c] = static_cast<float>(Stored(Value(pixel[c]), encoding));
      }
    });
    if (encoding != Encoding::Float) Judge(pass, {unstored, region, Encoding::Float}, expected);
    Judge(pass, {stored, region, encoding}, expected);
    return stored;
  }

  // Far from the pixels that are `read`, it is left clear.
  Texture Blurred(const Texture& source, const BlurSpec& spec, const Region& read) {
    const Region part = read.Grown(2, 2).ClampedTo(source.Bounds());
    const Texture down =
        Frosted(source, spec, part, [&](const char*, const Region& pixels, const auto& shader) {
          return Pass("blur", pixels, shader, source.encoding);
        });
    const auto texel = [&](int x, int y) -> Eigen::Array4f {
      return part.Contains(x, y) ? down.low(x, y) : Eigen::Array4f::Zero().eval();
    };
    return {Texture::Texels::Of(source.Bounds(), texel), {}, source.encoding};
  }

  void Place(const Texture& part) {
    part.Bounds().ForEach([&](int x, int y) { frame_.low(x, y) = part.low(x, y); });
  }

  const Texture& BlurBehind(const PanelElement& panel) {
    const BlurSpec spec = BlurOf(panel, bounds_);
    const bool shared = !panel.config.stacked && spec.extent == BlurSpec::Extent::Fixed;
    for (const auto& [known, texture] : blurs_) {
      if (shared && known == spec) return texture;
    }
    const Texture& source = panel.config.stacked ? frame_ : background_;
    return blurs_
        .emplace_back(shared ? std::optional(spec) : std::nullopt,
                      Blurred(source, spec, shared ? bounds_ : ReadRegion(scene_, index_)))
        .second;
  }

  void Add(const PanelElement&) {
    const std::vector<PanelElement> members = MembersOf(scene_, index_);
    if (members.empty()) return;
    const Region region = DrawnRegion(scene_, index_);
    const auto panel = [&]<class Real>(Real) { return Panel<Real>(members, scene_.light_angle); };
    Blurs blurs;
    for (int i = 0; i < panel(0.0).BlurCount(); ++i) blurs.push_back(&BlurBehind(members[i]));
    for (const DebugView view :
         {DebugView::Sdf, DebugView::Lens, DebugView::Direction, DebugView::Refraction}) {
      Pass(NameOf(view), region,
           FORMULA(panel(Real()), it.Body(blurs, PixelCentre<Real>(x, y), view)), Encoding::Float);
    }
    const Texture shadow =
        Pass("shadow", region, FORMULA(panel(Real()), it.Shadow(PixelCentre<Real>(x, y))));
    const Texture glass =
        Pass("glass", region, FORMULA(panel(Real()), it.Body(blurs, PixelCentre<Real>(x, y))));
    const Texture transparency = Pass(
        "transparency", region,
        FORMULA(panel(Real()), it.Body(blurs, PixelCentre<Real>(x, y), DebugView::Transparency)));
    Place(Pass(
        "composite", region,
        FORMULA(panel(0.0).Opacity(),
                Composite(Load<Real>(frame_, x, y), Load<Real>(shadow, x, y),
                          Glass<Real>{Load<Real>(glass, x, y), Load<Real>(transparency, x, y)[3],
                                      Load<Real>(transparency, x, y)[0]},
                          it))));
  }

  void Add(const LayerElement& element) {
    const auto layer = [&]<class Real>(Real) { return Layer<Real>(element, scene_.light_angle); };
    const Region region = layer(0.0).DrawnRegion(bounds_);
    if (region.Empty() || IsEmpty(element.rect)) return;
    const Placement placement(element.rect);
    const Region grid = placement.Grid();
    Texture &mask = fields_[index_].first, &field = fields_[index_].second;
    mask = Pass("mask", grid, SHADER(Mask<Real>(*element.image, placement)), Encoding::Unorm8);
    const Texture seeds = NearestSeeds(
        Pass("seed", grid, SHADER(Seed<Real>(mask, element.config.outline)), Encoding::Float),
        grid);
    const Texture distance =
        Pass("distance", grid, SHADER(Distance<Real>(seeds, mask)), Encoding::Float);
    Texture smooth = distance;
    for (const Axis axis : {Axis::Horizontal, Axis::Vertical}) {
      smooth = Pass("smooth", grid, SHADER(Smooth<Real>(smooth, axis)), Encoding::Float);
    }
    field = Pass("normal", grid, SHADER(Normal<Real>(smooth, distance)), Encoding::Half);

    Texture cast;
    if (element.config.shadow.kind != ShadowKind::None) {
      const int margin = layer(0.0).ShadowMargin();
      cast = Blurred(Pass("silhouette", grid.Grown(margin, margin).Moved(margin, margin),
                          FORMULA(layer(Real()), it.Silhouette(mask, x, y)), Encoding::Unorm8),
                     BlurOf(element.config.shadow), layer(0.0).ShadowTexels(region));
    }
    const Texture frosted = Blurred(frame_, BlurOf(element.config), bounds_);
    Place(Pass(
        "composite", region,
        FORMULA(layer(Real()),
                Composite(Load<Real>(frame_, x, y), it.Shadow(cast, frame_, x, y),
                          it.Shade(mask, field, frosted, cast, x, y), element.config.opacity))));
  }

  const Scene& scene_;
  Region bounds_;
  Texture frame_, background_;
  std::deque<std::pair<std::optional<BlurSpec>, Texture>> blurs_;  // named if of all the background
  std::map<int, std::pair<Texture, Texture>> fields_;              // each layer's mask and normals
  int index_ = 0;
};

Trial TrialOf(const Device& one, const std::string& fixture) {
  device = one;
  return Trial(glassproof::ReadScene(glassproof::BuiltInFixtures() / (fixture + ".json")));
}

class Conforming : public testing::TestWithParam<Device> {};

TEST_P(Conforming, RaisesNoAlarmOnAnyFixture) {
  const auto fixtures = glassproof::FindScenes({});
  ASSERT_GT(fixtures.size(), 100u);
  for (const auto& fixture : fixtures)
    EXPECT_EQ(TrialOf(GetParam(), fixture.name).alarms, "") << fixture.name;
}

INSTANTIATE_TEST_SUITE_P(Devices, Conforming, testing::Values(kLikeAmd, kLikeWarp));

TEST(AnExportThroughFloat16, GoesBeyondTheSpecifiedStoreError) {
  EXPECT_NEAR(TrialOf(kLikeAmd, "smoke-panel").worst_store, 0.62, 0.005);
}

class BeyondTheModel : public testing::TestWithParam<Device> {};

TEST_P(BeyondTheModel, RaisesAnAlarm) { EXPECT_NE(TrialOf(GetParam(), "smoke-panel").alarms, ""); }

INSTANTIATE_TEST_SUITE_P(Devices, BeyondTheModel, testing::ValuesIn(kBeyondTheModel));

}  // namespace
}  // namespace simulated
