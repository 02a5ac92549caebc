// A suite file, as docs/suites.md describes it. Failures throw InputError.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "io/json_file.h"
#include "suite/case.h"

namespace glassproof {

inline constexpr std::size_t kMostCases = 10000;

// The cases of one file that share all but their entry points and a permutation of defines.
struct Family {
  Case model;                        // with no name and no record yet
  std::string name;                  // that the suite gives it, if any
  std::vector<std::string> entries;  // globs; none for a function or a job
  bool finds_entries = false;        // even those that have no wildcard
  // A define that has no value is left undefined.
  std::vector<std::map<std::string, std::optional<std::string>>> permutations{{}};
  std::set<std::string> named_defines;  // that tell its cases from others of the file
  std::set<std::string> own;            // names that are given to it alone
};

class SuiteFile {
 public:
  // With no file, one of `folder` that says nothing.
  SuiteFile(const fs::path& folder, const fs::path& file);

  const fs::path& Folder() const { return folder_; }
  // By a file's name or a case's, from the suite's folder.
  bool Excludes(const std::string& name) const;

  std::vector<Family> Listed() const;
  // Of a shader or a job that it does not list.
  Family Unlisted(const fs::path& file) const;

 private:
  using Layers = std::vector<JsonValue>;  // from the top of the file down to one case

  void AddListed(const Layers& layers, std::vector<Family>& to) const;
  std::vector<fs::path> FilesNamed(const JsonValue& glob) const;
  Family FamilyOf(const fs::path& file, const Layers& layers) const;

  fs::path folder_;
  JsonFile json_;
  std::vector<std::string> excluded_;
};

// Whether it is one, by its name or its keys.
bool IsSuiteFile(const fs::path& file);

}  // namespace glassproof
