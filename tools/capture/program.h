#pragma once

#include <windows.h>

#include <chrono>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/session.h"
#include "io/files.h"

namespace glassproof::capture {

// The user's program, with the hook inside it. It does not outlive this.
class Program {
 public:
  // It records into `folder`. Throws InputError.
  Program(const std::vector<std::wstring>& command, const Orders& orders, const fs::path& folder);

  const Session& News() const { return *session_; }

  // Its exit code, if it ends within that time.
  std::optional<DWORD> Await(std::chrono::milliseconds patience) const;
  // Asks its windows to close, as their buttons would.
  void AskToClose() const;
  void Kill() const;

 private:
  using Handle = std::shared_ptr<void>;

  Handle job_, process_, memory_;
  std::shared_ptr<Session> session_;
};

// "exited with status 3", or "crashed with an access violation (0xC0000005)"
std::string EndInWords(DWORD code);
bool IsCrash(DWORD code);

}  // namespace glassproof::capture
