#pragma once

#include <d3d11.h>

#include <exception>
#include <filesystem>
#include <functional>
#include <vector>

#include "LiquidGlassImGui.h"
#include "io/files.h"

namespace glassproof::demo {

// The demo's top-level window. It passes input on to Dear ImGui.
class Window {
 public:
  // The client size is at 96 DPI.
  Window(int width, int height);
  Window(const Window&) = delete;
  Window& operator=(const Window&) = delete;
  ~Window();

  // Calls `draw` for each frame until the window is closed. When there has been no input for a
  // while and `draw` returns false, frames slow to a few a second.
  void Run(const std::function<bool()>& draw);

  HWND Handle() const { return handle_; }
  SIZE ClientSize() const;
  float Scale() const;  // its DPI / 96
  std::vector<fs::path> TakeDroppedFiles();

 private:
  static LRESULT CALLBACK Procedure(HWND handle, UINT message, WPARAM wparam, LPARAM lparam);
  bool OnMessage(UINT message, WPARAM wparam, LPARAM lparam);

  HWND handle_ = nullptr;
  bool closed_ = false;
  std::function<bool()> draw_;
  std::exception_ptr failure_;
  std::vector<fs::path> dropped_;
};

// Dear ImGui on one window and one device, styled for one scale.
class Overlay {
 public:
  Overlay(HWND window, ID3D11Device* device, ID3D11DeviceContext* context, float scale);
  Overlay(const Overlay&) = delete;
  Overlay& operator=(const Overlay&) = delete;
  ~Overlay();

  void NewFrame();
  void Draw(ID3D11RenderTargetView* target);  // null ends the frame without drawing

  float Scale() const { return glass_.scale; }
  LiquidGlass::ImGuiGlass& Glass() { return glass_; }

 private:
  ID3D11DeviceContext* context_;
  LiquidGlass::ImGuiGlass glass_;
};

}  // namespace glassproof::demo
