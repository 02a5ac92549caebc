#include "io/output_folder.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "io/outputs.h"

namespace glassproof {
namespace {

constexpr std::size_t kMostOutputBytes = std::size_t{1} << 30;

std::string FingerprintOf(std::string_view bytes) {
  return fmt::format("{}:{:08x}", bytes.size(), libdeflate_crc32(0, bytes.data(), bytes.size()));
}

// Empty for what no run can have left: a link, a folder, or a file that cannot be read.
std::string FingerprintOfFile(const fs::path& file) try {
  std::error_code ignored;
  if (!fs::is_regular_file(fs::symlink_status(file, ignored))) return "";
  return FingerprintOf(ReadFile(file, kMostOutputBytes));
} catch (const InputError&) {
  return "";
}

bool StaysInside(const std::string& name) {
  const fs::path path = PathFromUtf8(name);
  return !name.empty() && !path.has_root_path() && std::ranges::count(path, fs::path("..")) == 0;
}

bool IsTaken(const fs::path& file) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(file, ignored));
}

}  // namespace

OutputFolder::OutputFolder(fs::path folder, std::function<Sets(const fs::path&)> recognise)
    : folder_(std::move(folder)), recognise_(std::move(recognise)) {}

void OutputFolder::Protect(const std::vector<fs::path>& inputs) { inputs_.Add(inputs); }

bool OutputFolder::IsInput(const std::string& name) const { return inputs_.Contains(FileOf(name)); }

bool OutputFolder::IsAsRecorded(const std::string& name) const {
  const auto [first, end] = entries_.equal_range(name);
  if (first == end) return false;
  const std::string now = FingerprintOfFile(FileOf(name));
  return std::any_of(first, end, [&](const auto& one) { return one.second.fingerprint == now; });
}

// Takes the lock and reads the record. A folder that has none gets one only when it is written to.
void OutputFolder::Open(bool to_write) {
  const fs::path record = folder_ / kRecord;
  const bool recorded = IsTaken(record);
  if (lock_ && recorded) return;
  lock_.reset();  // the folder may have been deleted under a run that watches
  entries_.clear();

  if (recorded || to_write) {
    MakeFolder(folder_);
    if (lock_.emplace(record).HeldElsewhere()) {
      lock_.reset();
      throw InputError("{}: another run is using this folder; wait for it, or choose another --out",
                       folder_);
    }
    std::istringstream lines(ReadFile(record, kMostOutputBytes));
    for (std::string line, name; std::getline(lines, line);) {
      Entry entry;
      std::istringstream words(line.ends_with('\r') ? line.substr(0, line.size() - 1) : line);
      if (std::getline(words >> entry.set >> entry.fingerprint >> std::ws, name) &&
          StaysInside(name))
        entries_.emplace(name, entry);
    }
  }
  if (entries_.empty() && recognise_) {
    for (const auto& [name, set] : recognise_(folder_)) {
      const std::string fingerprint = StaysInside(name) ? FingerprintOfFile(FileOf(name)) : "";
      if (!fingerprint.empty()) entries_.emplace(name, Entry{set, fingerprint});
    }
    if (lock_) Store(entries_, true);
  }
}

// In place, since the lock is on this very file. A line that was cut short matches no file.
void OutputFolder::Store(const std::multimap<std::string, Entry>& entries, bool append) const {
  std::string lines = append && !entries.empty() ? "\n" : "";
  for (const auto& [name, entry] : entries)
    lines += fmt::format("{} {} {}\n", entry.set, entry.fingerprint, name);
  const DeferInterrupt defer;
  WriteInPlace(folder_ / kRecord, lines, append);
}

bool OutputFolder::Owns(const std::string& name) {
  Open(false);
  return IsAsRecorded(name) && !IsInput(name);
}

void OutputFolder::Claim(const std::vector<std::string>& names) {
  Open(false);
  for (const std::string& name : names) {
    const fs::path file = FileOf(name);
    if (!IsTaken(file)) continue;
    if (IsInput(name)) throw OverwritesInput(file);
    if (!IsAsRecorded(name))
      throw NameIsTaken(
          "{}: glassproof did not write this file, or it was changed since, and the run needs its "
          "name; move it, or choose another --out",
          file);
  }
  if (!lock_) ClaimFolder(folder_, {}, {});
}

void OutputFolder::Write(const std::string& set, NamedFiles files) {
  // An input that would come out the same, such as a job that an earlier run wrote, is no obstacle.
  std::erase_if(files, [&](const auto& file) {
    const auto& [name, bytes] = file;
    return bytes.empty() ? !Owns(name)
                         : IsInput(name) && FingerprintOfFile(FileOf(name)) == FingerprintOf(bytes);
  });
  if (files.empty()) return;
  std::vector<std::string> names;
  std::multimap<std::string, Entry> written;
  for (const auto& [name, bytes] : files) {
    names.push_back(name);
    if (!bytes.empty()) written.emplace(name, Entry{set, FingerprintOf(bytes)});
  }
  if (!lock_) Claim(names);  // so that a refusal leaves no record behind
  Open(true);
  Claim(names);

  const DeferInterrupt defer;
  Store(written, true);
  entries_.merge(written);
  WriteTogether(folder_, files);
}

void OutputFolder::Clear(const std::string& set, const std::vector<std::string>& except) {
  Open(true);
  std::multimap<std::string, Entry> kept;
  for (auto at = entries_.begin(); at != entries_.end();) {
    const std::string& name = at->first;
    const std::string now = FingerprintOfFile(FileOf(name));
    const Entry* latest = nullptr;
    for (; at != entries_.end() && at->first == name; ++at) {
      if (at->second.fingerprint == now) latest = &at->second;
    }
    if (!latest) continue;
    std::error_code ignored;
    if (latest->set != set || std::ranges::count(except, name) > 0 || IsInput(name) ||
        !fs::remove(FileOf(name), ignored)) {
      kept.emplace(name, *latest);
      continue;
    }
    // Each subfolder that this has emptied goes too.
    fs::path parent = PathFromUtf8(name).parent_path();
    while (!parent.empty() && fs::is_directory(fs::symlink_status(folder_ / parent, ignored)) &&
           fs::is_empty(folder_ / parent, ignored) && fs::remove(folder_ / parent, ignored))
      parent = parent.parent_path();
  }
  entries_ = std::move(kept);
  Store(entries_, false);
}

}  // namespace glassproof
