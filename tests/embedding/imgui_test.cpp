// LiquidGlassImGui.h, on the draw data of the real Dear ImGui and through its own back end.
// It is built once for each version of Dear ImGui; see tests/CMakeLists.txt.
#include <imgui.h>
#include <imgui_impl_dx11.h>

#include <functional>
#ifdef IMGUI_HAS_DOCK
#include <string>
#include <variant>
#endif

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
    Submit(windows);
    return Drawn(ImGui::GetDrawData(), backdrop);
  }

  static void Submit(const std::function<void()>& windows) {
    ImGui_ImplDX11_NewFrame();
    ImGui::NewFrame();
    windows();
    ImGui::Render();
#ifdef IMGUI_HAS_VIEWPORT
    ImGui::UpdatePlatformWindows();
#endif
  }

  static Image8 Drawn(ImDrawData* data, const Image8& over) {
    const HostTexture target(device.Get(), over);
    context->OMSetRenderTargets(1, target.rtv.GetAddressOf(), nullptr);
    ImGui_ImplDX11_RenderDrawData(data);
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

#ifdef IMGUI_HAS_DOCK

// Each frame is held to one that is made without the adapter: the reference's glass, and over it
// the same windows with clear fills.
class Docking : public DearImGui {
 protected:
  static constexpr ImGuiID kDock = 7;
  static constexpr Rect kFloating{8, 10, 112, 100};
  static constexpr Rgba8 kTab{0, 200, 0, 255};

  void SetUp() override {
    DearImGui::SetUp();
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_DockingEnable;
    ImGuiStyle& style = ImGui::GetStyle();
    style.WindowMinSize = {8, 8};
    style.WindowMenuButtonPosition = ImGuiDir_None;
    style.Colors[ImGuiCol_TitleBg].w = style.Colors[ImGuiCol_TitleBgActive].w = 0.5f;
    for (int role = ImGuiCol_ResizeGripActive + 1; role < ImGuiCol_DockingPreview; ++role)
      style.Colors[role] = ImColor(kTab[0], kTab[1], kTab[2]);  // their names differ by version
  }

  // Docks "a", with "hidden" as a second tab, at the left, and "b" at the right.
  void Arrange(const Rect& rect, ImGuiDockNodeFlags flags) {
    Submit([&] {
      ImGuiID rest = ImGui::DockBuilderAddNode(kDock, flags);
      ImGui::DockBuilderSetNodePos(kDock, {origin.x + rect.x, origin.y + rect.y});
      ImGui::DockBuilderSetNodeSize(kDock, {rect.width, rect.height});
      const ImGuiID left = ImGui::DockBuilderSplitNode(rest, ImGuiDir_Left, 0.4f, nullptr, &rest);
      ImGui::DockBuilderDockWindow("a", left);
      ImGui::DockBuilderDockWindow("hidden", left);
      if (flags & ImGuiDockNodeFlags_DockSpace)  // which leaves its centre empty
        rest = ImGui::DockBuilderSplitNode(rest, ImGuiDir_Right, 0.6f, nullptr, nullptr);
      ImGui::DockBuilderDockWindow("b", rest);
      ImGui::DockBuilderFinish(kDock);
    });
    dockspace = flags & ImGuiDockNodeFlags_DockSpace;
    for (int frame = 0; frame < 6; ++frame) {  // until the layout has settled
      if (frame == 3) ImGui::SetWindowFocus("a");
      Submit([&] { Windows(""); });
    }
  }

  // Those whose initials are in `glazed` ask for glass, whether they are in sight or not.
  void Windows(const std::string& glazed) {
    if (dockspace) {
      Begin("space", {0, 0, kSide, kSide}, kBare | ImGuiWindowFlags_NoBackground);
      ImGui::SetCursorScreenPos({4, 4});
      ImGui::DockSpace(kDock, {kSide - 8, kSide - 8}, ImGuiDockNodeFlags_PassthruCentralNode);
      ImGui::End();
    }
    for (const char* name : {"a", "hidden", "b", "a"}) {
      ImGui::Begin(name, nullptr,
                   ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_AlwaysVerticalScrollbar);
      if (glazed.find(name[0]) != std::string::npos) adapter.Background(kMaterial);
      ImGui::TextUnformatted(name);
      ImGui::End();
    }
  }

  Rect RectOf(const char* name) const {
    const ImGuiWindow& window = *ImGui::FindWindowByName(name);
    return {window.Pos.x - origin.x, window.Pos.y - origin.y, window.Size.x, window.Size.y};
  }

  // The backdrop under the glass of "a" and, if asked, of "b". It may reach as far as `room`.
  Image8 Glass(const Rect& room, bool both) {
    const Rect a = RectOf("a"), b = RectOf("b");
    GlassConfig config = kMaterial;
    config.edge = EdgeStyle::Crisp;
    config.radius = {12, 0, 0, 12};
    config.clip = Rect{room.x, room.y, a.x + a.width - room.x, room.height};
    Scene scene = PanelOver(backdrop, config, a);
    config.radius = {0, 12, 12, 0};
    config.clip = Rect{b.x, room.y, room.x + room.width - b.x, room.height};
    if (both) scene.elements.push_back(PanelOver(backdrop, config, b).elements[0]);

    const HostTexture target(device.Get(), backdrop);
    glass.BeginFrame({.target = target.rtv.Get()});
    for (const SceneElement& element : scene.elements) {
      const auto& [rect, material] = std::get<PanelElement>(element);
      glass.RenderGlass(rect.x, rect.y, rect.width, rect.height, material);
    }
    EXPECT_TRUE(glass.EndFrame());
    EXPECT_TRUE(Conforms(scene, target.Read()));
    return target.Read();
  }

  // Within the glazed windows no fill shows. Everywhere else ImGui draws as it always does.
  void ExpectGlassUnderTheDock(const Rect& room, bool both) {
    const Image8 below = Glass(room, both);
    Submit([&] { Windows(""); });
    Image8 expected = Drawn(ImGui::GetDrawData(), below);
    ImGui::PushStyleColor(ImGuiCol_WindowBg, 0);
    Submit([&] { Windows(""); });
    ImGui::PopStyleColor();
    const Image8 unfilled = Drawn(ImGui::GetDrawData(), below);
    for (const char* name : {"a", both ? "b" : "a"}) {
      const Rect r = RectOf(name);
      Region::OfSize(int(r.width), int(r.height))
          .Moved(int(r.x), int(r.y))
          .ForEach([&](int x, int y) { expected(x, y) = unfilled(x, y); });
    }

    const Image8 frame = Frame([&] { Windows(both ? "ahb" : "ah"); });
    EXPECT_TRUE(frame == expected);
    EXPECT_EQ(frame(int(RectOf("a").x) + 8, int(RectOf("a").y) + 17), kTab);
    EXPECT_FALSE(frame == Frame([&] { Windows(""); }));
  }

  // A desktop on which the program's window lies at `origin`, and others open without a trace.
  void EnableViewports() {
    origin = {300, 200};
    ImGui::GetIO().ConfigFlags |= ImGuiConfigFlags_ViewportsEnable;
    ImGui::GetIO().BackendFlags |= ImGuiBackendFlags_PlatformHasViewports;
    ImGui::GetMainViewport()->PlatformHandle = this;
    ImGuiPlatformIO& platform = ImGui::GetPlatformIO();
    ImGuiPlatformMonitor monitor;
    monitor.MainSize = monitor.WorkSize = {1000, 1000};
    platform.Monitors.push_back(monitor);
    platform.Platform_CreateWindow = platform.Platform_DestroyWindow =
        platform.Platform_ShowWindow = [](ImGuiViewport*) {};
    platform.Platform_SetWindowPos = platform.Platform_SetWindowSize =
        platform.Renderer_SetWindowSize = [](ImGuiViewport*, ImVec2) {};
    platform.Platform_SetWindowTitle = [](ImGuiViewport*, const char*) {};
    platform.Platform_GetWindowPos = [](ImGuiViewport*) { return ImVec2{300, 200}; };
    platform.Platform_GetWindowSize = [](ImGuiViewport* viewport) { return viewport->Size; };
    platform.Renderer_CreateWindow = nullptr;
  }

  ImVec2 origin;
  bool dockspace = false;
};

TEST_F(Docking, AFloatingDockHasItsGlassUnderItsTabsAndBars) {
  Arrange(kFloating, 0);
  for (const bool both : {true, false}) ExpectGlassUnderTheDock({0, 0, kSide, kSide}, both);
}

TEST_F(Docking, ADockspaceKeepsItsCentreClearAndItsFillUnderOtherWindows) {
  const Rect space{4, 4, kSide - 8, kSide - 8};
  Arrange(space, ImGuiDockNodeFlags_DockSpace);
  for (const bool both : {true, false}) ExpectGlassUnderTheDock(space, both);
  const int centre = int(RectOf("b").x) - 12;
  EXPECT_EQ(Frame([&] { Windows("ab"); })(centre, 64), backdrop(centre, 64));
}

TEST_F(Docking, ATabThatIsOutOfSightHasNoGlass) {
  Arrange(kFloating, 0);
  EXPECT_TRUE(Frame([&] { Windows("h"); }) == Frame([&] { Windows(""); }));
}

TEST_F(Docking, KeepsItsFillsWhileGlassCannotBeDrawn) {
  Arrange(kFloating, 0);
  adapter.renderer = {};
  Frame([&] { Windows("ab"); });
  EXPECT_TRUE(Frame([&] { Windows("ab"); }) == Frame([&] { Windows(""); }));
}

TEST_F(Docking, GlassIsPlacedFromItsViewportsCorner) {
  EnableViewports();
  Arrange(kFloating, 0);
  ASSERT_EQ(ImGui::GetMainViewport()->Pos.x, origin.x);
  ExpectGlassUnderTheDock({0, 0, kSide, kSide}, true);
}

TEST_F(Docking, AWindowOfTheDesktopKeepsItsFillAndItsChildGetsGlass) {
  EnableViewports();
  const auto window = [&](bool glazed, bool with_child) {
    ImGuiViewport* viewport = nullptr;
    for (int frame = 0; frame < 2; ++frame) {
      Submit([&] {
        Begin("outside", {600, 500, kSide, kSide});
        if (glazed) adapter.Background(kMaterial);
        viewport = ImGui::GetWindowViewport();
        ImGui::GetWindowDrawList()->AddRectFilled({630, 530}, {650, 550}, IM_COL32(255, 0, 0, 255));
        ImGui::SetCursorScreenPos({600 + kBack.x + 20, 500 + kBack.y + 20});
        ImGui::BeginChild("child", {kBack.width, kBack.height});
        if (with_child) adapter.Background(kMaterial);
        ImGui::EndChild();
        ImGui::End();
      });
    }
    EXPECT_NE(viewport, ImGui::GetMainViewport());
    return Drawn(viewport->DrawData, backdrop);
  };
  const Image8 plain = window(false, false);
  EXPECT_TRUE(window(true, false) == plain);
  const Rect child{kBack.x + 20, kBack.y + 20, kBack.width, kBack.height};
  EXPECT_TRUE(Conforms(PanelOver(plain, kMaterial, child), window(true, true)));
}

TEST_F(Docking, ADockThatIsAWindowOfTheDesktopKeepsItsFills) {
  EnableViewports();
  Arrange({300, 300, kSide, kSide}, 0);
  const ImGuiViewport& viewport = *ImGui::FindWindowByName("a")->Viewport;
  ASSERT_NE(&viewport, ImGui::GetMainViewport());
  Submit([&] { Windows(""); });
  const Image8 plain = Drawn(viewport.DrawData, backdrop);
  Submit([&] { Windows("ab"); });
  EXPECT_TRUE(Drawn(viewport.DrawData, backdrop) == plain);
  EXPECT_FALSE(plain == backdrop);
}

#endif

}  // namespace
}  // namespace glassproof::embedding
