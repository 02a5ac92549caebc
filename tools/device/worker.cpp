#include "device/worker.h"

#include <fmt/format.h>

#include <chrono>
#include <cstddef>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "io/files.h"

namespace glassproof {
namespace {

// The number of the pipe's handle, a space, and the orders.
constexpr const char* kWorkerVariable = "GLASSPROOF_WORKER";

struct Employment {
  Employment() {
    const char* given = std::getenv(kWorkerVariable);
    if (!given) return;
    char* rest = nullptr;
    pipe = ULongToHandle(std::strtoul(given, &rest, 10));
    orders = rest + (*rest ? 1 : 0);
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
  }

  HANDLE pipe = nullptr;
  std::optional<std::string> orders;
};

const Employment& OwnEmployment() {
  static const Employment employment;
  return employment;
}

}  // namespace

Worker::Worker(const std::string& orders) : job_(CreateJobObjectW(nullptr, nullptr)) {
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job_, JobObjectExtendedLimitInformation, &limits, sizeof limits);

  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE far_end = nullptr;
  CreatePipe(&pipe_, &far_end, &inherited, 1 << 16);
  SetHandleInformation(pipe_, HANDLE_FLAG_INHERIT, 0);
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};

  std::wstring command = GetCommandLineW();
  PROCESS_INFORMATION started{};
  SetEnvironmentVariableA(kWorkerVariable,
                          fmt::format("{} {}", HandleToULong(far_end), orders).c_str());
  const BOOL running = CreateProcessW(ProgramPath().c_str(), command.data(), nullptr, nullptr, TRUE,
                                      0, nullptr, nullptr, &startup, &started);
  SetEnvironmentVariableA(kWorkerVariable, nullptr);
  CloseHandle(far_end);
  if (!running) {
    CloseHandle(pipe_);
    CloseHandle(job_);
    throw DeviceError("could not start a worker process");
  }
  CloseHandle(started.hThread);
  process_ = started.hProcess;
  AssignProcessToJobObject(job_, process_);
}

// The next worker may need the files that this one holds.
Worker::~Worker() {
  constexpr DWORD kMostMilliseconds = 5000;
  TerminateProcess(process_, 1);
  WaitForSingleObject(process_, kMostMilliseconds);
  for (HANDLE handle : {process_, pipe_, job_}) CloseHandle(handle);
}

std::vector<std::string> Worker::Lines(std::chrono::milliseconds patience) {
  DWORD code = 0, size = 0;
  if (WaitForSingleObject(process_, static_cast<DWORD>(patience.count())) == WAIT_OBJECT_0 &&
      GetExitCodeProcess(process_, &code))
    ending_ = static_cast<Status>(code);
  char buffer[4096];
  while (PeekNamedPipe(pipe_, nullptr, 0, nullptr, &size, nullptr) && size > 0 &&
         ::ReadFile(pipe_, buffer, sizeof buffer, &size, nullptr))
    pending_.append(buffer, size);
  std::vector<std::string> lines;
  for (std::size_t end; (end = pending_.find('\n')) != pending_.npos; pending_.erase(0, end + 1))
    lines.push_back(pending_.substr(0, end));
  return lines;
}

const std::optional<std::string>& OrdersOfWorker() { return OwnEmployment().orders; }

void TellSupervisor(const std::string& line) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  const std::string text = line + '\n';
  DWORD written = 0;
  ::WriteFile(OwnEmployment().pipe, text.data(), static_cast<DWORD>(text.size()), &written,
              nullptr);
}

}  // namespace glassproof
