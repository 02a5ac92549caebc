#include "frame/real_path.h"

#include <filesystem>

#ifdef _WIN32
#include <windows.h>

#include <string>
#include <vector>
#endif

namespace glassproof::frame {

#ifdef _WIN32
// Under Wine only this query sees through the host's links, and MinGW's canonical() sees none.
fs::path RealPath(const fs::path& path) {
  std::vector<DWORD> room(1 << 15);
  auto* name = reinterpret_cast<FILE_NAME_INFO*>(room.data());
  BY_HANDLE_FILE_INFORMATION file{};
  HANDLE handle = CreateFileW(path.c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE, nullptr,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr);
  const bool found =
      GetFileInformationByHandle(handle, &file) &&
      GetFileInformationByHandleEx(handle, FileNameInfo, name, static_cast<DWORD>(4 * room.size()));
  CloseHandle(handle);
  if (!found) throw InputError("{}: cannot be read", path);
  std::wstring real(name->FileName, name->FileNameLength / sizeof(wchar_t));
  if (real.ends_with(L'\\')) real.pop_back();
  return std::to_wstring(file.dwVolumeSerialNumber) + real;
}
#else
fs::path RealPath(const fs::path& path) { return fs::canonical(path); }
#endif

}  // namespace glassproof::frame
