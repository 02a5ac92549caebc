// Files and their names. Every std::string here is UTF-8. Failures throw InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "io/errors.h"

namespace glassproof {

namespace fs = std::filesystem;

fs::path PathFromUtf8(std::string_view text);
std::string ToUtf8(const fs::path& path);        // with forward slashes
std::string WideToUtf8(std::wstring_view wide);  // on Windows only

// The file that `name`, as written in a document, means in `folder`. Either slash will do, and so
// will another letter case if no file has the exact name. The file need not exist.
fs::path ResolveName(const fs::path& folder, std::string_view name);

// Whether both paths lead to one existing file or folder.
bool SameFile(const fs::path& a, const fs::path& b);

// Existing files, which are found by any of their names.
class FileSet {
 public:
  void Add(const std::vector<fs::path>& files);
  bool Contains(const fs::path& file) const;

 private:
  std::set<std::pair<std::uintmax_t, fs::path>> by_size_;  // which spares most comparisons
};

// Refuses a file of more than `max_bytes` before reading it.
std::string ReadFile(const fs::path& file, std::size_t max_bytes);

// Writes under a temporary name and renames, making the folder if need be.
void WriteFile(const fs::path& file, std::string_view bytes);

// Bytes by the file's name within a folder. A name may lead into subfolders, with forward slashes.
using NamedFiles = std::map<std::string, std::string>;

// WriteFile for several files: all of them are replaced, or none. An empty one is removed.
void WriteTogether(const fs::path& folder, const NamedFiles& files);

// For a file that must stay the same file. A failure may leave a part written.
void WriteInPlace(const fs::path& file, std::string_view bytes, bool append);

void MakeFolder(const fs::path& folder);

// Writes a file in `folder` and removes it.
std::error_code TryTemporaryFile(const fs::path& folder);

// Such as a pipe or NUL.
bool IsDevice(const fs::path& file);

// `usual`, unless the file's name is one that Windows does not allow.
std::string WhyMissing(const fs::path& file, const char* usual);

// Has Ctrl-C end the process with status 130, but never in the middle of a WriteFile.
void ExitCleanlyOnInterrupt();

// While one of these lives, Ctrl-C waits. They may nest.
struct DeferInterrupt {
  DeferInterrupt();
  DeferInterrupt(const DeferInterrupt&) = delete;
  ~DeferInterrupt();
};

// On Windows only. The console, which outlives the process, takes UTF-8 while this lives or until
// Ctrl-C.
struct Utf8Console {
  Utf8Console();
  Utf8Console(const Utf8Console&) = delete;
  ~Utf8Console();
};

fs::path ProgramPath();

}  // namespace glassproof

template <>
struct fmt::formatter<std::filesystem::path> {
  constexpr auto parse(format_parse_context& context) { return context.begin(); }
  auto format(const std::filesystem::path& path, format_context& context) const {
    return fmt::format_to(context.out(), "{}", glassproof::ToUtf8(path));
  }
};
