#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <string>
#include <thread>

#include "io/files.h"
#include "io/interrupt.h"

#ifdef _WIN32
#include <windows.h>
#endif

namespace glassproof {
namespace {

std::atomic<int> deferring;
std::atomic<int> pending_signal;
thread_local int own_deferrals;

#ifdef _WIN32
std::atomic<UINT> old_code_page;  // 0 if there is no console, or it was left alone

void RestoreCodePage() {
  if (old_code_page != 0) SetConsoleOutputCP(old_code_page);
}
#endif

void ExitIfDue() {
  if (pending_signal == 0 || deferring != 0) return;
#ifdef _WIN32
  RestoreCodePage();
  // An ordinary exit would unload the graphics driver under its own running threads.
  TerminateProcess(GetCurrentProcess(), 128 + pending_signal);
#endif
  std::_Exit(128 + pending_signal);
}

void OnSignal(int number) {
  pending_signal = number;
  ExitIfDue();
}

#ifdef _WIN32
BOOL WINAPI OnConsoleEvent(DWORD /*event*/) {
  OnSignal(SIGINT);
  Sleep(INFINITE);  // returning from a close event would end the process at once
  return TRUE;
}

// Under Wine, the launcher passes Ctrl-C on as a byte in a pipe: see tools/runtime/session.sh.
void ListenToLauncher() {
  const wchar_t* const name = _wgetenv(L"GLASSPROOF_INTERRUPT");
  if (!name) return;
  // Held open for writing too, or a read would find its end at once.
  const HANDLE pipe =
      CreateFileW((L"Z:" + std::wstring(name)).c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr,
                  OPEN_EXISTING, 0, nullptr);
  std::thread([pipe] {
    char byte = 0;
    DWORD size = 0;
    if (!::ReadFile(pipe, &byte, 1, &size, nullptr) || size != 1) return;
    const DeferInterrupt defer;
    OnSignal(SIGINT);
    ::WriteFile(pipe, &byte, 1, &size, nullptr);  // for a worker, or the process that started it
  }).detach();
}
#endif

}  // namespace

bool InterruptIsWaiting() { return pending_signal != 0; }

DeferInterrupt::DeferInterrupt() {
  ++deferring;
  if (++own_deferrals > 1 || pending_signal == 0) return;
  // Too late to begin: the last thread that was already at work ends the process.
  --deferring;
  ExitIfDue();
  for (;;) std::this_thread::sleep_for(std::chrono::seconds(1));
}

DeferInterrupt::~DeferInterrupt() {
  --own_deferrals;
  --deferring;
  ExitIfDue();
}

#ifdef _WIN32
Utf8Console::Utf8Console() {
  // A worker process finds UTF-8 set, and must not set it again after its parent has ended.
  if (const UINT old = GetConsoleOutputCP(); old != CP_UTF8) old_code_page = old;
  SetConsoleOutputCP(CP_UTF8);
}

Utf8Console::~Utf8Console() { RestoreCodePage(); }
#endif

void ExitCleanlyOnInterrupt() {
#ifdef _WIN32
  SetConsoleCtrlHandler(OnConsoleEvent, TRUE);
  ListenToLauncher();
#else
  std::signal(SIGINT, OnSignal);
  std::signal(SIGTERM, OnSignal);
  std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, as a full disk does
#endif
}

}  // namespace glassproof
