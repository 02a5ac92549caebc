#include "suite/tree.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "check/options.h"
#include "io/output_folder.h"
#include "io/text.h"

namespace glassproof {
namespace {

bool HasExtension(const fs::path& file, const std::vector<std::string_view>& extensions) {
  return std::ranges::count(extensions, Lowercase(ToUtf8(file.extension()))) > 0;
}

void AddDescendants(const fs::path& folder, int depth, std::vector<fs::path>& to) {
  constexpr int kDeepest = 24;
  if (depth > kDeepest)
    throw InputError("{}: is over {} folders deep; does a link lead back up?", folder, kDeepest);
  for (const fs::path& child : ChildrenOf(folder)) {
    to.push_back(child);
    if (fs::is_directory(child)) AddDescendants(child, depth + 1, to);
  }
}

}  // namespace

bool IsShaderName(const fs::path& file) {
  return HasExtension(file, {".hlsl", ".fx", ".ps", ".vs", ".psh", ".vsh", ".csh", ".cso", ".glsl",
                             ".frag", ".vert", ".comp", ".fs", ".fsh", ".spv"});
}

bool IsHeaderName(const fs::path& file) {
  return HasExtension(file, {".hlsli", ".fxh", ".h", ".inc"});
}

std::vector<fs::path> ChildrenOf(const fs::path& folder) {
  std::vector<fs::path> children;
  std::error_code error, ignored;
  for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const fs::path path = Normal(entry->path());
    const std::string name = ToUtf8(path.filename());
    const bool belongs =
        entry->is_directory(ignored)
            ? name != kRecordsFolder && !fs::exists(path / OutputFolder::kRecord, ignored)
            : IsShaderName(path) || IsHeaderName(path) || IsJobName(path);
    if (belongs && !name.starts_with('.')) children.push_back(path);
  }
  if (error) throw InputError("{}: cannot be listed: {}", folder, error.message());
  std::ranges::sort(children, {}, ToUtf8);
  return children;
}

std::vector<fs::path> DescendantsOf(const fs::path& folder) {
  std::vector<fs::path> all;
  AddDescendants(folder, 0, all);
  return all;
}

fs::path FolderOf(const fs::path& file) { return Normal(file.parent_path()); }

fs::path Normal(const fs::path& path) {
  const fs::path normal = path.lexically_normal();
  return normal.empty()                                         ? "."
         : normal.has_relative_path() && !normal.has_filename() ? normal.parent_path()
                                                                : normal;
}

std::string NameWithin(const fs::path& folder, const fs::path& path) {
  const fs::path relative =
      Normal(fs::absolute(path)).lexically_relative(Normal(fs::absolute(folder)));
  return relative.empty() ? "../" + ToUtf8(path) : ToUtf8(relative);  // it is on another drive
}

bool IsWithin(const fs::path& folder, const fs::path& path) {
  return !(NameWithin(folder, path) + '/').starts_with("../");
}

std::optional<fs::path> NearestAbove(fs::path folder,
                                     const std::function<bool(const fs::path&)>& holds) {
  for (std::error_code ignored; !holds(folder); folder = Normal(folder / "..")) {
    if (!Normal(fs::absolute(folder)).has_relative_path() || fs::exists(folder / ".git", ignored))
      return {};
  }
  return folder;
}

}  // namespace glassproof
