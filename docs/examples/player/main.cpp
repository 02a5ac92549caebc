// The player in a window. A number as its argument ends it after that many frames.
#include <imgui.h>
#include <imgui_impl_dx11.h>
#include <imgui_impl_win32.h>

#include <cstdio>
#include <cstdlib>

#include "screen.h"

extern IMGUI_IMPL_API LRESULT ImGui_ImplWin32_WndProcHandler(HWND, UINT, WPARAM, LPARAM);

namespace {

HWND OpenWindow(float scale) {
  WNDCLASSA kind{};
  kind.lpfnWndProc = [](HWND window, UINT message, WPARAM wparam, LPARAM lparam) -> LRESULT {
    if (ImGui_ImplWin32_WndProcHandler(window, message, wparam, lparam)) return TRUE;
    return DefWindowProcA(window, message, wparam, lparam);
  };
  kind.lpszClassName = "GlassPlayer";
  RegisterClassA(&kind);
  return CreateWindowA(kind.lpszClassName, "Player", WS_OVERLAPPEDWINDOW | WS_VISIBLE, 0, 0,
                       static_cast<int>(1100 * scale), static_cast<int>(660 * scale), nullptr,
                       nullptr, nullptr, nullptr);
}

// Returns whether all of it was drawn.
bool DrawFrame(HWND window, LiquidGlass::Renderer& glass, player::Screen& screen, float scale) {
  ImGui_ImplDX11_NewFrame();
  ImGui_ImplWin32_NewFrame();
  ImGui::NewFrame();
  screen.Show(glass, scale);
  ImGui::Render();

  RECT client;
  GetClientRect(window, &client);
  glass.Resize(client.right, client.bottom);
  glass.BeginFrame();
  if (ID3D11RenderTargetView* target = glass.Flush()) {
    glass.GetContext()->OMSetRenderTargets(1, &target, nullptr);
    ImGui_ImplDX11_RenderDrawData(ImGui::GetDrawData());
  }
  return glass.EndFrame();
}

}  // namespace

int main(int count, char** arguments) {
  ImGui_ImplWin32_EnableDpiAwareness();
  const float scale = ImGui_ImplWin32_GetDpiScaleForHwnd(GetDesktopWindow());
  const HWND window = OpenWindow(scale);
  LiquidGlass::Renderer glass;
  bool whole = bool(glass.Init(window, 1, 1));
  if (!whole) return std::puts(glass.Error()), EXIT_FAILURE;

  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  player::Screen::LoadFonts(scale);
  ImGui_ImplWin32_Init(window);
  ImGui_ImplDX11_Init(glass.GetDevice(), glass.GetContext());

  player::Screen screen;
  for (int left = count > 1 ? std::atoi(arguments[1]) : -1; left != 0 && whole && IsWindow(window);
       --left) {
    whole = DrawFrame(window, glass, screen, scale);
    for (MSG message; PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageA(&message);
  }

  ImGui_ImplDX11_Shutdown();
  ImGui_ImplWin32_Shutdown();
  ImGui::DestroyContext();
  std::printf("the player was drawn at %dx%d %s\n", glass.Width(), glass.Height(), glass.Error());
  return whole ? EXIT_SUCCESS : EXIT_FAILURE;
}
