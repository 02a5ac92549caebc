#include "io/outputs.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <ios>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

// Other programs write files of these names too. Ours have the mark near their start.
struct ReportName {
  std::string_view name, mark;
};
constexpr ReportName kReportNames[] = {
    {"index.html", "<title>Glassproof "},  {"bench.html", "<title>Glassproof "},
    {"junit.xml", R"(name="glassproof")"}, {"results.json", R"("shader_hash")"},
    {"bench.json", R"("shader_hash")"},    {"mutants.json", R"("shader_hash")"}};

bool IsSomeoneElsesReport(const fs::path& file) {
  const ReportName* report =
      std::ranges::find(kReportNames, Lowercase(ToUtf8(file.filename())), &ReportName::name);
  if (report == std::end(kReportNames)) return false;
  std::string start(1 << 20, 0);
  start.resize(
      std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return !start.empty() && start.find(report->mark) == start.npos;
}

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

void ClaimFiles(const std::vector<fs::path>& outputs, const std::vector<fs::path>& inputs) {
  std::error_code ignored;
  std::multimap<std::uintmax_t, fs::path> by_size;  // which spares most comparisons
  for (const fs::path& input : inputs) by_size.emplace(fs::file_size(input, ignored), input);

  std::set<fs::path> folders;
  for (const fs::path& output : outputs) {
    if (IsDevice(output)) continue;
    folders.insert(output.parent_path());
    if (!fs::exists(output, ignored)) continue;
    if (fs::is_directory(output, ignored)) throw InputError("{}: is a folder, not a file", output);
    const auto [first, end] = by_size.equal_range(fs::file_size(output, ignored));
    if (std::any_of(first, end, [&](const auto& input) { return SameFile(input.second, output); }))
      throw InputError("{}: the output would overwrite an input; choose another place for it",
                       output);
    if (IsSomeoneElsesReport(output))
      throw InputError(
          "{}: glassproof did not write this file, and would overwrite it; choose another --out",
          output);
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
