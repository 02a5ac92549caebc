#include "demo/window.h"

#include <imgui.h>
#include <imgui_impl_win32.h>
#include <shellapi.h>

#include <algorithm>
#include <exception>
#include <filesystem>
#include <functional>
#include <string>
#include <utility>
#include <vector>

// The back end leaves this out of its header, to keep windows.h out of it.
extern IMGUI_IMPL_API LRESULT ImGui_ImplWin32_WndProcHandler(HWND, UINT, WPARAM, LPARAM);

namespace glassproof::demo {
namespace {

constexpr UINT_PTR kSizingTimer = 1;
constexpr int kFramesAfterInput = 8;  // ImGui spreads a burst of input over several frames
constexpr DWORD kIdleMilliseconds = 400;

}  // namespace

Window::Window(int width, int height) {
  ImGui_ImplWin32_EnableDpiAwareness();
  const WNDCLASSW window_class{.lpfnWndProc = Procedure,
                               .hInstance = GetModuleHandleW(nullptr),
                               .hCursor = LoadCursorW(nullptr, IDC_ARROW),
                               .lpszClassName = L"GlassproofDemo"};
  RegisterClassW(&window_class);
  handle_ = CreateWindowExW(WS_EX_ACCEPTFILES, window_class.lpszClassName, L"LiquidGlass demo",
                            WS_OVERLAPPEDWINDOW, CW_USEDEFAULT, CW_USEDEFAULT, width, height,
                            nullptr, nullptr, window_class.hInstance, nullptr);
  if (!handle_) throw DeviceError("could not open a window");
  SetWindowLongPtrW(handle_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));

  // Only now are its monitor and DPI known. Centre it there, no larger than the work area.
  MONITORINFO monitor{sizeof monitor};
  GetMonitorInfoW(MonitorFromWindow(handle_, MONITOR_DEFAULTTOPRIMARY), &monitor);
  const RECT& area = monitor.rcWork;
  RECT frame{0, 0, static_cast<LONG>(width * Scale()), static_cast<LONG>(height * Scale())};
  AdjustWindowRect(&frame, WS_OVERLAPPEDWINDOW, FALSE);
  const LONG outer_width = std::min(frame.right - frame.left, area.right - area.left);
  const LONG outer_height = std::min(frame.bottom - frame.top, area.bottom - area.top);
  SetWindowPos(handle_, nullptr, (area.left + area.right - outer_width) / 2,
               (area.top + area.bottom - outer_height) / 2, outer_width, outer_height,
               SWP_NOZORDER);
}

Window::~Window() { DestroyWindow(handle_); }

void Window::Run(const std::function<bool()>& draw) {
  draw_ = draw;
  ShowWindow(handle_, SW_SHOWNORMAL);
  for (int frames_owed = kFramesAfterInput; !closed_;) {
    const bool busy = draw();
    frames_owed = std::max(frames_owed - 1, 0);
    if (frames_owed == 0) {
      MsgWaitForMultipleObjects(0, nullptr, FALSE, busy ? 1 : kIdleMilliseconds, QS_ALLINPUT);
    }
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) {
      TranslateMessage(&message);
      DispatchMessageW(&message);
      frames_owed = kFramesAfterInput;
    }
    if (failure_) std::rethrow_exception(failure_);
  }
}

SIZE Window::ClientSize() const {
  RECT client{};
  GetClientRect(handle_, &client);
  return {client.right, client.bottom};
}

float Window::Scale() const { return ImGui_ImplWin32_GetDpiScaleForHwnd(handle_); }

std::vector<fs::path> Window::TakeDroppedFiles() { return std::exchange(dropped_, {}); }

LRESULT CALLBACK Window::Procedure(HWND handle, UINT message, WPARAM wparam, LPARAM lparam) {
  if (ImGui_ImplWin32_WndProcHandler(handle, message, wparam, lparam)) return TRUE;
  auto* window = reinterpret_cast<Window*>(GetWindowLongPtrW(handle, GWLP_USERDATA));
  if (window && window->OnMessage(message, wparam, lparam)) return 0;
  return DefWindowProcW(handle, message, wparam, lparam);
}

bool Window::OnMessage(UINT message, WPARAM wparam, LPARAM lparam) {
  switch (message) {
    case WM_CLOSE: closed_ = true; return true;
    case WM_ENTERSIZEMOVE: SetTimer(handle_, kSizingTimer, 16, nullptr); return true;
    case WM_EXITSIZEMOVE: KillTimer(handle_, kSizingTimer); return true;
    case WM_TIMER:
      if (wparam != kSizingTimer) return false;
      // Windows runs a loop of its own while a border is dragged. No exception may cross that loop.
      try {
        if (!failure_) draw_();
      } catch (...) {
        failure_ = std::current_exception();
      }
      return true;
    case WM_DPICHANGED: {
      const RECT& place = *reinterpret_cast<const RECT*>(lparam);
      SetWindowPos(handle_, nullptr, place.left, place.top, place.right - place.left,
                   place.bottom - place.top, SWP_NOZORDER | SWP_NOACTIVATE);
      return true;
    }
    case WM_DROPFILES: {
      const auto drop = reinterpret_cast<HDROP>(wparam);
      const UINT count = DragQueryFileW(drop, 0xFFFFFFFF, nullptr, 0);
      for (UINT i = 0; i < count; ++i) {
        const UINT length = DragQueryFileW(drop, i, nullptr, 0);
        std::wstring name(length, L'\0');
        DragQueryFileW(drop, i, name.data(), length + 1);
        dropped_.emplace_back(name);
      }
      DragFinish(drop);
      return true;
    }
    default: return false;
  }
}

}  // namespace glassproof::demo
