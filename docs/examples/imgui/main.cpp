// Two Dear ImGui windows of glass over moving discs. A number as its argument ends it after that
// many frames.
#include <imgui.h>
#include <imgui_impl_dx11.h>
#include <imgui_impl_win32.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "LiquidGlassImGui.h"

extern IMGUI_IMPL_API LRESULT ImGui_ImplWin32_WndProcHandler(HWND, UINT, WPARAM, LPARAM);

namespace {

LRESULT CALLBACK OnMessage(HWND window, UINT message, WPARAM wparam, LPARAM lparam) {
  if (ImGui_ImplWin32_WndProcHandler(window, message, wparam, lparam)) return TRUE;
  return DefWindowProcA(window, message, wparam, lparam);
}

void DrawScene() {
  for (int i = 0; i < 24; ++i) {
    const float n = static_cast<float>(i),
                angle = n * 2.4f + static_cast<float>(ImGui::GetTime()) / 9;
    const ImVec2 centre{400 + 17 * n * std::cos(angle), 250 + 11 * n * std::sin(angle)};
    ImGui::GetBackgroundDrawList()->AddCircleFilled(centre, 22 + 2 * n,
                                                    ImColor::HSV(n / 24, 0.7f, 1));
  }
}

void DrawWindows(LiquidGlass::ImGuiGlass& glass) {
  static float light = 315;
  static bool opaque = false;
  ImGui::SetNextWindowPos({110, 80}, ImGuiCond_Once);
  ImGui::SetNextWindowSize({340, 240}, ImGuiCond_Once);
  ImGui::Begin("Notes");
  glass.Background();
  for (int line = 1; line <= 10; ++line)
    ImGui::Text("Line %d runs on beneath the other window", line);
  ImGui::End();

  ImGui::SetNextWindowPos({330, 190}, ImGuiCond_Once);
  ImGui::SetNextWindowSize({340, 210}, ImGuiCond_Once);
  ImGui::Begin("Settings");
  glass.Background();
  ImGui::SliderFloat("Light", &light, 0, 360);
  ImGui::Checkbox("Reduce transparency", &opaque);
  ImGui::End();
  glass.renderer.LightAngle(light).ReduceTransparency(opaque);
}

}  // namespace

int main(int count, char** arguments) {
  WNDCLASSA kind{};
  kind.lpfnWndProc = OnMessage;
  kind.lpszClassName = "GlassWindows";
  RegisterClassA(&kind);
  const HWND window =
      CreateWindowA(kind.lpszClassName, "Glass windows", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 0, 0,
                    808, 534, nullptr, nullptr, nullptr, nullptr);

  // A Renderer stands in for your own device and swap chain, to keep this short.
  LiquidGlass::Renderer host;
  if (!host.Init(window, 800, 500)) return std::puts(host.Error()), EXIT_FAILURE;
  host.SetBackgroundColor(0.1f, 0.16f, 0.36f);

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowRounding = 16;
  style.WindowBorderSize = 0;
  style.WindowTitleAlign.x = 0.5f;
  style.Colors[ImGuiCol_TitleBg].w = style.Colors[ImGuiCol_TitleBgActive].w = 0.2f;
  ImGui_ImplWin32_Init(window);
  ImGui_ImplDX11_Init(host.GetDevice(), host.GetContext());

  LiquidGlass::ImGuiGlass glass;
  glass.renderer.Init(host.GetDevice(), host.GetContext());

  const int last = count > 1 ? std::atoi(arguments[1]) : -1;
  for (int frame = 0; frame != last && IsWindow(window); ++frame) {
    RECT client;
    GetClientRect(window, &client);
    host.Resize(client.right, client.bottom);
    ImGui_ImplDX11_NewFrame();
    ImGui_ImplWin32_NewFrame();
    ImGui::NewFrame();
    DrawScene();
    DrawWindows(glass);
    ImGui::Render();

    host.BeginFrame();
    if (ID3D11RenderTargetView* target = host.Flush()) {
      host.GetContext()->OMSetRenderTargets(1, &target, nullptr);
      ImGui_ImplDX11_RenderDrawData(ImGui::GetDrawData());
    }
    host.EndFrame();
    for (MSG message; PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE);) {
      TranslateMessage(&message);
      DispatchMessageA(&message);
    }
  }

  ImGui_ImplDX11_Shutdown();
  ImGui_ImplWin32_Shutdown();
  ImGui::DestroyContext();
  std::printf("glass was drawn at %dx%d %s\n", glass.renderer.Width(), glass.renderer.Height(),
              glass.renderer.Error());
  return glass.renderer.Width() > 0 && !*glass.renderer.Error() ? EXIT_SUCCESS : EXIT_FAILURE;
}
