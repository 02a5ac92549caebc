#include "io/files.h"

#include <utf8.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <ios>
#include <iterator>
#include <list>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "io/text.h"

#ifdef _WIN32
#include <windows.h>
#endif

#include "io/reading.h"

namespace glassproof {
namespace {

std::error_code LastError() { return {errno != 0 ? errno : EIO, std::generic_category()}; }

std::error_code Store(const fs::path& file, std::string_view bytes, bool append = false) {
  errno = 0;
  std::ofstream stream(file, std::ios::binary | (append ? std::ios::app : std::ios::trunc));
  stream.write(bytes.data(), std::ssize(bytes));
  stream.close();
  return stream ? std::error_code{} : LastError();
}

// A file that is removed again, unless it has been given its real name.
struct Temporary {
  explicit Temporary(const fs::path& folder)
      : file(folder / fmt::format(".glassproof-{}.tmp", std::random_device{}())) {}
  Temporary(const Temporary&) = delete;
  ~Temporary() {
    std::error_code ignored;
    fs::remove(file, ignored);
  }

  DeferInterrupt defer;
  fs::path file;
};

void CheckWritten(const fs::path& file, const std::error_code& error) {
  if (error) throw InputError("{}: cannot write: {}", file, error.message());
}

void MakeRoomFor(const fs::path& file) {
  std::error_code error;
  if (fs::is_directory(file, error)) throw InputError("{}: is a folder, not a file", file);
  MakeFolder(file.parent_path());
}

void Rename(const Temporary& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from.file, to, error);
  CheckWritten(to, error);
}

// The only entry of `folder` that is `name` but for letter case, or else `name` itself.
fs::path MatchCase(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return name;
  const std::string wanted = Lowercase(ToUtf8(name));
  fs::path match;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    if (Lowercase(ToUtf8(entry->path().filename())) != wanted) continue;
    if (!match.empty()) return name;
    match = entry->path().filename();
  }
  return match.empty() ? name : match;
}

}  // namespace

#ifdef _WIN32

fs::path PathFromUtf8(std::string_view text) { return utf8::utf8to16(utf8::replace_invalid(text)); }

std::string WideToUtf8(std::wstring_view wide) {
  const int size = static_cast<int>(wide.size());
  std::string text(3 * wide.size(), '\0');
  text.resize(
      WideCharToMultiByte(CP_UTF8, 0, wide.data(), size, text.data(), 3 * size, nullptr, nullptr));
  return text;
}

std::string ToUtf8(const fs::path& path) {
  std::string text = WideToUtf8(path.native());
  std::ranges::replace(text, '\\', '/');
  return text;
}

fs::path ProgramPath() {
  std::wstring name(32768, L'\0');
  name.resize(GetModuleFileNameW(nullptr, name.data(), static_cast<DWORD>(name.size())));
  return name;
}

#else

fs::path PathFromUtf8(std::string_view text) { return text; }
std::string ToUtf8(const fs::path& path) { return path.native(); }
fs::path ProgramPath() { return fs::read_symlink("/proc/self/exe"); }

#endif

fs::path ResolveName(const fs::path& folder, std::string_view name) {
  if (name.size() > 4096) throw InputError("the file name " + Quoted(name) + " is too long");
  std::string slashed(name);
  std::ranges::replace(slashed, '\\', '/');
  const fs::path path = PathFromUtf8(slashed);
  fs::path file = path.has_root_path() ? path.root_path() : folder;
  for (const fs::path& part : path.relative_path()) {
    if (part != ".") file /= MatchCase(file, part);
  }
  return file;
}

bool SameFile(const fs::path& a, const fs::path& b) {
  std::error_code error;
  return fs::equivalent(a, b, error);
}

void FileSet::Add(const std::vector<fs::path>& files) {
  std::error_code ignored;
  for (const fs::path& file : files) by_size_.emplace(fs::file_size(file, ignored), file);
}

bool FileSet::Contains(const fs::path& file) const {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) return false;
  for (auto at = by_size_.lower_bound({size, {}}); at != by_size_.end() && at->first == size;
       ++at) {
    if (SameFile(at->second, file)) return true;
  }
  return false;
}

std::uintmax_t BytesInFile(const fs::path& file) {
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (fs::is_directory(status)) throw InputError("{}: is a folder, not a file", file);
  if (status.type() == fs::file_type::not_found || (!error && !fs::is_regular_file(status)))
    throw InputError(
        "{}: {}", file,
        WhyMissing(file, fs::exists(status) ? "is not a regular file" : "no such file"));
  const std::uintmax_t size = fs::file_size(file, error);
  if (error) throw InputError("{}: cannot read: {}", file, error.message());
  return size;
}

std::string ReadFile(const fs::path& file, std::size_t max_bytes) {
  const std::uintmax_t size = BytesInFile(file);
  if (size > max_bytes) {
    throw InputError("{}: is {} bytes, over the limit of {:.0f} MiB", file, size,
                     max_bytes / 0x1p20);
  }
  return ReadStart(file, max_bytes);
}

std::string ReadStart(const fs::path& file, std::size_t bytes) {
  std::string start(std::min<std::uintmax_t>(BytesInFile(file), bytes), '\0');
  std::ifstream stream(file, std::ios::binary);
  if (stream.read(start.data(), std::ssize(start))) return start;
  throw InputError("{}: cannot read: {}", file, LastError().message());
}

void RefuseStandIn(std::string_view bytes) {
  if (bytes.empty()) throw InputError("the file is empty");
  if (bytes.starts_with("version https://git-lfs"))
    throw InputError("this is a Git LFS pointer, not the file itself; run `git lfs pull`");
}

bool IsDevice(const fs::path& file) {
#ifdef _WIN32
  const HANDLE handle = CreateFileW(file.c_str(), GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                    nullptr, OPEN_EXISTING, 0, nullptr);
  if (handle == INVALID_HANDLE_VALUE) return false;
  const bool device = GetFileType(handle) != FILE_TYPE_DISK;
  CloseHandle(handle);
  return device;
#else
  std::error_code error;
  return fs::is_other(file, error);
#endif
}

std::string WhyMissing([[maybe_unused]] const fs::path& file, const char* usual) {
#ifdef _WIN32
  // In "a:b.json", Windows takes "a:" for a drive.
  const bool drive_in_name = file.has_root_name() && !file.has_root_directory();
  for (const fs::path& part : drive_in_name ? file : file.relative_path()) {
    const std::string name = ToUtf8(part), stem = Lowercase(name.substr(0, name.find('.')));
    const bool port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                      stem[3] > '0' && stem[3] <= '9';
    std::string cause;
    if (port || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul")
      cause = Quoted(stem) + " names a device";
    if (const std::size_t at = name.find_first_of("<>:\"|?*"); at != name.npos)
      cause = fmt::format("no name may hold '{}'", name[at]);
    if (!cause.empty())
      return fmt::format("cannot be opened: on Windows, and so under Wine, {}; rename it", cause);
  }
#endif
  return usual;
}

void WriteFile(const fs::path& file, std::string_view bytes) {
  MakeRoomFor(file);
  if (IsDevice(file)) return CheckWritten(file, Store(file, bytes));  // a rename would delete it
  const Temporary temporary(file.parent_path());
  CheckWritten(file, Store(temporary.file, bytes));
  Rename(temporary, file);
}

void WriteTogether(const fs::path& folder, const NamedFiles& files) {
  const DeferInterrupt defer;
  std::list<Temporary> temporaries;
  for (const auto& [name, bytes] : files) {
    const fs::path file = folder / PathFromUtf8(name);
    MakeRoomFor(file);
    CheckWritten(file, Store(temporaries.emplace_back(file.parent_path()).file, bytes));
  }
  for (auto temporary = temporaries.begin(); const auto& [name, bytes] : files) {
    const fs::path file = folder / PathFromUtf8(name);
    std::error_code ignored;
    bytes.empty() ? void(fs::remove(file, ignored)) : Rename(*temporary, file);
    ++temporary;
  }
}

void WriteInPlace(const fs::path& file, std::string_view bytes, bool append) {
  CheckWritten(file, Store(file, bytes, append));
}

void MakeFolder(const fs::path& folder) {
  std::error_code error;
  if (folder.empty() || fs::is_directory(folder, error)) return;
  fs::create_directories(folder, error);
  if (error) throw InputError("{}: cannot make the folder: {}", folder, error.message());
}

std::error_code TryTemporaryFile(const fs::path& folder) {
  return Store(Temporary(folder).file, "x");
}

}  // namespace glassproof
