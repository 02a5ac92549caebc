#include "io/outputs.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

// A folder that does not exist yet is tried in the nearest one that does.
void TryWriting(const fs::path& folder) {
  std::error_code ignored;
  fs::path nearest = folder;
  while (nearest.has_relative_path() && !fs::exists(nearest, ignored))
    nearest = nearest.parent_path();
  if (!nearest.empty() && !fs::is_directory(nearest, ignored))
    throw InputError("{}: cannot make the folder: {} is a file", folder, nearest);
  if (const std::error_code error = TryTemporaryFile(nearest))
    throw InputError("{}: cannot write: {}", folder.empty() ? "." : folder, error.message());
}

}  // namespace

NameIsTaken OverwritesInput(const fs::path& output) {
  return {"{}: the output would overwrite an input; choose another place for it", output};
}

void ClaimFiles(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
  std::error_code ignored;
  FileSet read;
  read.Add(inputs);

  std::set<fs::path> folders;
  for (const fs::path& output : outputs) {
    if (IsDevice(output)) continue;
    folders.insert(output.parent_path());
    if (!fs::exists(output, ignored)) continue;
    if (fs::is_directory(output, ignored)) throw InputError("{}: is a folder, not a file", output);
    if (read.Contains(output)) throw OverwritesInput(output);
  }
  for (const fs::path& folder : folders) TryWriting(folder);
}

void ClaimFolder(const fs::path& folder, const std::vector<std::string_view>& globs,
                 const std::vector<fs::path>& inputs) {
  ClaimFiles(Matching(folder, globs), inputs);
  TryWriting(folder);
}

std::vector<fs::path> Matching(const fs::path& folder, const std::vector<std::string_view>& globs) {
  std::vector<fs::path> found;
  std::error_code error;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const std::string name =
        Lowercase(ToUtf8(entry->path().filename()));  // as Windows compares them
    if (std::ranges::any_of(globs, [&](std::string_view glob) { return MatchesGlob(glob, name); }))
      found.push_back(entry->path());
  }
  return found;
}

}  // namespace glassproof
