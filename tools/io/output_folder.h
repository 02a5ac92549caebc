// A folder that runs share with each other and with the user. A record in it lists what each run
// wrote, and only a file that is still as recorded is ever replaced or removed. The record is also
// the lock that keeps a second run out. Failures throw InputError.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/file_lock.h"
#include "io/files.h"

namespace glassproof {

class OutputFolder {
 public:
  static constexpr const char* kRecord = ".glassproof-files";

  // Each file belongs to a set, which is cleared as one: the names of sets by the names of files.
  using Sets = std::map<std::string, std::string>;

  // Changes nothing. Where there is no record, `recognise` says which files are this program's.
  explicit OutputFolder(fs::path folder, std::function<Sets(const fs::path&)> recognise = {});

  const fs::path& Location() const { return folder_; }

  // Files that the run reads, which are never replaced or removed. They may be anywhere.
  void Protect(const std::vector<fs::path>& inputs);
  bool IsInput(const std::string& name) const;

  // Whether a run wrote this file, it is as that run left it, and it is no input.
  bool Owns(const std::string& name);

  // Changes nothing, and throws unless all these names can be written.
  void Claim(const std::vector<std::string>& names);

  // Writes all of the files or none. One with no bytes is removed if it is owned, and else left.
  void Write(const std::string& set, NamedFiles files);

  // Removes the owned files of a set, except those named.
  void Clear(const std::string& set, const std::vector<std::string>& except = {});

 private:
  struct Entry {
    std::string set, fingerprint;
  };

  fs::path FileOf(const std::string& name) const { return folder_ / PathFromUtf8(name); }
  bool IsAsRecorded(const std::string& name) const;
  void Open(bool to_write);
  void Store(const std::multimap<std::string, Entry>& entries, bool append) const;

  fs::path folder_;
  std::function<Sets(const fs::path&)> recognise_;
  FileSet inputs_;
  std::optional<FileLock> lock_;
  // A file is recorded before it is written, so it has two entries if a run was killed in between.
  std::multimap<std::string, Entry> entries_;
};

}  // namespace glassproof
