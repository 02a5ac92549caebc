// A user's program. It includes windows.h first and defines neither NOMINMAX nor UNICODE.
// It draws a panel over a flat grey, and exits with 0 only if the frame looks like that.
#include <windows.h>

#include <cstdio>
#include <cstdlib>

#include "LiquidGlass.h"
#include "red_at.h"
using namespace LiquidGlass;

int main() {
  const int width = 200, height = 160;
  const HWND hwnd = CreateWindowA("STATIC", "consumer", WS_POPUP | WS_VISIBLE, 0, 0, width, height,
                                  nullptr, nullptr, nullptr, nullptr);
  Renderer glass;
  // clang-format off
  glass.Init(hwnd, width, height).Blur(12).Radius(40).Saturation(1.5f)
       .RefractionAmount(50).RefractionHeight(30).Dispersion(1.0f);
  // clang-format on
  glass.SetBackgroundColor(200 / 255.0f, 200 / 255.0f, 200 / 255.0f);

  glass.BeginFrame();
  glass.RenderGlass(40, 30, 120, 100);
  const int outside = RedAt(glass, glass.Flush(), 0, 0);
  const int inside = RedAt(glass, glass.Flush(), 100, 80);
  const bool presented = glass.EndFrame();

  std::printf("outside %d, inside %d %s\n", outside, inside, glass.Error());
  if (GetModuleHandleA("d3dcompiler_47.dll"))
    return std::puts("a compiler was loaded"), EXIT_FAILURE;
  return presented && outside == 200 && inside == 184 ? EXIT_SUCCESS : EXIT_FAILURE;  // 200 x 0.92
}
