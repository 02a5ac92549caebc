#include <imgui.h>
#include <imgui_impl_dx11.h>
#include <imgui_impl_win32.h>

#include "demo/window.h"
#include "docs/examples/player/screen.h"

namespace glassproof::demo {
namespace {

void SetStyle(float scale) {
  ImGuiStyle& style = ImGui::GetStyle();
  style.WindowPadding = {14, 12};
  style.ItemSpacing = {8, 5};
  style.WindowRounding = 18;
  style.FrameRounding = style.GrabRounding = style.PopupRounding = 5;
  style.WindowBorderSize = 0;
  style.ScrollbarSize = 10;
  style.Colors[ImGuiCol_WindowBg] = {0.05f, 0.06f, 0.13f, 0.88f};
  style.Colors[ImGuiCol_TextDisabled] = {0.8f, 0.82f, 0.9f, 1};
  style.Colors[ImGuiCol_ScrollbarBg] = {0, 0, 0, 0};
  style.ScaleAllSizes(scale);
}

}  // namespace

Overlay::Overlay(HWND window, ID3D11Device* device, ID3D11DeviceContext* context, float scale)
    : context_(context) {
  glass_.renderer.Init(device, context);
  glass_.scale = scale;
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  player::Screen::LoadFonts(scale);
  SetStyle(scale);
  ImGui_ImplWin32_Init(window);
  ImGui_ImplDX11_Init(device, context);
}

Overlay::~Overlay() {
  ImGui_ImplDX11_Shutdown();
  ImGui_ImplWin32_Shutdown();
  ImGui::DestroyContext();
}

void Overlay::NewFrame() {
  ImGui_ImplDX11_NewFrame();
  ImGui_ImplWin32_NewFrame();
  ImGui::NewFrame();
}

void Overlay::Draw(ID3D11RenderTargetView* target) {
  ImGui::Render();
  if (!target) return;
  context_->OMSetRenderTargets(1, &target, nullptr);
  ImGui_ImplDX11_RenderDrawData(ImGui::GetDrawData());
  context_->OMSetRenderTargets(0, nullptr, nullptr);
}

}  // namespace glassproof::demo
