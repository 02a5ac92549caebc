// A program written for WindowsLiquidGlass 0.0.3, in which only the include has changed. It exits
// with 0 only if its panels are in the bound target as soon as it has drawn them.
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "WindowsLiquidGlass.h"
#include "red_at.h"

int main() {
  const HWND window = CreateWindowA("STATIC", "", WS_POPUP | WS_VISIBLE, 0, 0, 200, 160, nullptr,
                                    nullptr, nullptr, nullptr);
  LiquidGlass::Renderer first;
  const bool ready = first.Init(window, 200, 160);
  LiquidGlass::Renderer glass = std::move(first);
  glass.SetBackgroundColor(200 / 255.0f, 200 / 255.0f, 200 / 255.0f);
  glass.Blur(16).Radius(10).Saturation(1).Dispersion(0).Depth(false).Darkening(0.5f);
  glass.RefractionHeight(0.5f).RefrAmountCorrect(0).RefrAmountNegative(0.1f).RefrAmountNegative(-1);
  glass.HighlightAlpha(0).ShadowOffset(0, 30).ShadowAlpha(1).GlassTint(1, 0, 0, 0.2f);

  glass.BeginFrame();
  glass.RenderGlass(10, 10, 80, 80);
  LiquidGlass::GlassConfig lit;
  lit.highlightMouseX = 150.5f;
  lit.highlightMouseY = 50.5f;
  glass.RenderGlass(120, 20, 60, 60, lit);
  ID3D11RenderTargetView* bound = nullptr;
  glass.GetContext()->OMGetRenderTargets(1, &bound, nullptr);
  const int tinted = RedAt(glass, bound, 50, 50), shadow = RedAt(glass, bound, 50, 100),
            spot = RedAt(glass, bound, 150, 50);
  if (bound) bound->Release();
  glass.EndFrame();
  glass.Shutdown();

  std::printf("tinted %d, shadow %d, spotlight %d\n", tinted, shadow, spot);
  return ready && tinted == 131 && shadow == 0 && spot == 198 ? EXIT_SUCCESS : EXIT_FAILURE;
}
