#include "io/file_lock.h"

#include <cerrno>
#include <cstdint>
#include <filesystem>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace glassproof {
namespace {

// Far past the file's end, since Windows bars others from the bytes that are locked.
constexpr int kLockedByte = 1 << 30;

}  // namespace

#ifdef _WIN32

// A sharing mode would not do: Wine holds to one only within a session, but passes a lock on bytes
// to the kernel.
FileLock::FileLock(const fs::path& file) {
  const HANDLE handle = CreateFileW(file.c_str(), GENERIC_READ | GENERIC_WRITE,
                                    FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                                    OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  if (handle == INVALID_HANDLE_VALUE) {
    const auto error = static_cast<int>(GetLastError());
    throw InputError("{}: cannot write: {}", file, std::system_category().message(error));
  }
  handle_ = reinterpret_cast<std::intptr_t>(handle);
  OVERLAPPED place{};
  place.Offset = kLockedByte;
  held_elsewhere_ =
      !LockFileEx(handle, LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place) &&
      GetLastError() == ERROR_LOCK_VIOLATION;
}

FileLock::~FileLock() {
  const auto handle = reinterpret_cast<HANDLE>(handle_);
  if (!held_elsewhere_) UnlockFile(handle, kLockedByte, 0, 1, 0);  // closing alone may take a while
  CloseHandle(handle);
}

#else

// This kind of lock meets Wine's, and outlasts the closing of the file's other descriptors.
FileLock::FileLock(const fs::path& file)
    : handle_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (handle_ < 0) {
    const int error = errno;
    throw InputError("{}: cannot write: {}", file, std::generic_category().message(error));
  }
  struct flock range {};
  range.l_type = F_WRLCK, range.l_start = kLockedByte, range.l_len = 1;
  held_elsewhere_ = fcntl(static_cast<int>(handle_), F_OFD_SETLK, &range) != 0 &&
                    (errno == EAGAIN || errno == EACCES);
}

FileLock::~FileLock() { close(static_cast<int>(handle_)); }

#endif

}  // namespace glassproof
