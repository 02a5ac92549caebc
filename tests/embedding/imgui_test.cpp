// LiquidGlassImGui.h, on the draw data of the real Dear ImGui and through its own back end.
#include <imgui.h>
#include <imgui_impl_dx11.h>

#include <functional>

#include "LiquidGlassImGui.h"
#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

constexpr int kSide = 128;
constexpr Rect kBack{10, 12, 70, 60}, kFront{46, 40, 70, 70};
constexpr ImGuiWindowFlags kBare = ImGuiWindowFlags_NoDecoration;
const GlassConfig kMaterial{.blur = 2,
                            .radius = 12.0f,
                            .refraction_amount = -8,
                            .refraction_height = 9,
                            .shadow = {{0, 2}, 5}};

class DearImGui : public HostTest {
 protected:
  void SetUp() override {
    ImGui::CreateContext();
    ImGui::GetIO().IniFilename = nullptr;
    ImGui::GetIO().DisplaySize = {kSide, kSide};
    ImGui::GetStyle().WindowRounding = ImGui::GetStyle().ChildRounding = 12;
    ImGui::GetStyle().WindowBorderSize = 0;
    ImGui_ImplDX11_Init(device.Get(), context.Get());
    ASSERT_TRUE(adapter.renderer.Init(device.Get(), context.Get()));
  }
  void TearDown() override {
    ImGui_ImplDX11_Shutdown();
    ImGui::DestroyContext();
    context->ClearState();
  }

  static void Begin(const char* name, const Rect& rect, ImGuiWindowFlags flags = kBare) {
    ImGui::SetNextWindowPos({rect.x, rect.y});
    ImGui::SetNextWindowSize({rect.width, rect.height});
    ImGui::Begin(name, nullptr, flags);
  }

  // A window of glass that holds a red box.
  void Window(const char* name, const Rect& rect, bool with_box = true) {
    Begin(name, rect);
    adapter.Background(kMaterial);
    const ImVec2 corner{rect.x + 40, rect.y + 34};
    if (with_box)
      ImGui::GetWindowDrawList()->AddRectFilled(corner, {corner.x + 12, corner.y + 12},
                                                IM_COL32(255, 0, 0, 255));
    ImGui::End();
  }

  Image8 Frame(const std::function<void()>& windows) {
    const HostTexture target(device.Get(), backdrop);
    ImGui_ImplDX11_NewFrame();
    ImGui::NewFrame();
    windows();
    ImGui::Render();
    context->OMSetRenderTargets(1, target.rtv.GetAddressOf(), nullptr);
    ImGui_ImplDX11_RenderDrawData(ImGui::GetDrawData());
    return target.Read();
  }

  const Image8 backdrop = Pattern(kSide, kSide);
  ImGuiGlass adapter;
};

TEST_F(DearImGui, AWindowRefractsTheWindowBelowItAndAllThatItHolds) {
  EXPECT_TRUE(Conforms(PanelOver(backdrop, kMaterial, kBack),
                       Frame([&] { Window("back", kBack, false); })));
  const Image8 below = Frame([&] { Window("back", kBack); });
  EXPECT_EQ(below(56, 52), (Rgba8{255, 0, 0, 255}));
  const auto both = [&] {
    Window("back", kBack);
    Window("front", kFront, false);
  };
  EXPECT_TRUE(Conforms(PanelOver(below, kMaterial, kFront), Frame(both)));

  ImGui::SetWindowFocus("back");
  EXPECT_EQ(Frame(both)(56, 52), (Rgba8{255, 0, 0, 255}))
      << "ImGui's order counts, not that of the calls";
}

TEST_F(DearImGui, AChildIsClippedByItsParent) {
  GlassConfig clipped = kMaterial;
  const Image8 frame = Frame([&] {
    Begin("list", kFront, kBare | ImGuiWindowFlags_NoBackground);
    const ImVec2 low = ImGui::GetWindowDrawList()->GetClipRectMin(),
                 high = ImGui::GetWindowDrawList()->GetClipRectMax();
    clipped.clip = Rect{low.x, low.y, high.x - low.x, high.y - low.y};
    ImGui::SetCursorScreenPos({54, 20});
    ImGui::BeginChild("row", {50, 50});
    adapter.Background(kMaterial);
    ImGui::EndChild();
    ImGui::End();
  });
  EXPECT_EQ(clipped.clip->y, kFront.y);
  EXPECT_TRUE(Conforms(PanelOver(backdrop, clipped, {54, 20, 50, 50}), frame));
}

TEST_F(DearImGui, AWindowThatIsBegunTwiceHasOneGlassAtAnyScale) {
  adapter.scale = 2;
  const Image8 frame = Frame([&] {
    for (int i = 0; i < 2; ++i) {
      Begin("window", kBack);
      adapter.Background({.blur = 1,
                          .refraction_amount = -4,
                          .refraction_height = 4.5f,
                          .shadow = {{0, 1}, 2.5f}});
      ImGui::End();
    }
  });
  EXPECT_TRUE(Conforms(PanelOver(backdrop, kMaterial, kBack), frame));
}

TEST_F(DearImGui, KeepsItsOwnBackgroundsWhileGlassCannotBeDrawn) {
  adapter.renderer = {};
  const Image8 plain = Frame([] {
    Begin("window", kBack);
    ImGui::End();
  });
  Frame([&] { Window("window", kBack, false); });
  EXPECT_TRUE(Frame([&] { Window("window", kBack, false); }) == plain);
  EXPECT_FALSE(plain == backdrop);
}

}  // namespace
}  // namespace glassproof::embedding
