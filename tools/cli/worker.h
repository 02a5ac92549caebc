#pragma once

#include <windows.h>

#include <cstddef>
#include <string>
#include <vector>

#include "io/files.h"

namespace glassproof {

// This program again, with the same arguments and some more, whose output is read line by line.
// It ends when this object or this process does.
class Worker {
 public:
  explicit Worker(const std::wstring& more_arguments) : job_(CreateJobObjectW(nullptr, nullptr)) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    SetInformationJobObject(job_, JobObjectExtendedLimitInformation, &limits, sizeof limits);

    SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
    STARTUPINFOW startup{.cb = sizeof startup, .dwFlags = STARTF_USESTDHANDLES};
    CreatePipe(&output_, &startup.hStdOutput, &inherited, 1 << 16);
    SetHandleInformation(output_, HANDLE_FLAG_INHERIT, 0);
    startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);

    std::wstring command = GetCommandLineW() + (L' ' + more_arguments);
    PROCESS_INFORMATION started{};
    const BOOL running = CreateProcessW(ProgramPath().c_str(), command.data(), nullptr, nullptr,
                                        TRUE, 0, nullptr, nullptr, &startup, &started);
    CloseHandle(startup.hStdOutput);
    if (!running) {
      CloseHandle(output_);
      CloseHandle(job_);
      throw DeviceError("could not start a worker process");
    }
    CloseHandle(started.hThread);
    process_ = started.hProcess;
    AssignProcessToJobObject(job_, process_);
  }

  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    TerminateProcess(process_, 1);
    for (HANDLE handle : {process_, output_, job_}) CloseHandle(handle);
  }

  // The whole lines that have come since the last call. Never waits.
  std::vector<std::string> Lines() {
    ended_ = WaitForSingleObject(process_, 0) == WAIT_OBJECT_0;
    char buffer[4096];
    DWORD size = 0;
    while (PeekNamedPipe(output_, nullptr, 0, nullptr, &size, nullptr) && size > 0 &&
           ::ReadFile(output_, buffer, sizeof buffer, &size, nullptr)) {
      pending_.append(buffer, size);
    }
    std::vector<std::string> lines;
    for (std::size_t end; (end = pending_.find('\n')) != pending_.npos;
         pending_.erase(0, end + 1)) {
      lines.push_back(pending_.substr(0, end));
    }
    return lines;
  }

  // Whether it has ended and all that it wrote has been read.
  bool Ended() const { return ended_; }
  bool EndedWith(Status status) const {
    DWORD code = 0;
    return ended_ && GetExitCodeProcess(process_, &code) && code == static_cast<DWORD>(status);
  }

 private:
  HANDLE job_ = nullptr, process_ = nullptr, output_ = nullptr;
  std::string pending_;
  bool ended_ = false;
};

}  // namespace glassproof
