// The results of earlier runs, by all that they depend on. They stay in the report's folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "suite/case.h"

namespace glassproof {

// The first spares a case its compiling too. It is 0 where the source cannot be told without that.
struct CacheKeys {
  std::uint64_t of_source = 0, of_bytecode = 0;
};

struct CachedCase {
  CacheKeys keys;
  CaseResult result;
  std::set<std::string> unused;  // of its shared names
  bool is_settled = false;       // to accept it would change nothing
};

class CaseCache {
 public:
  explicit CaseCache(fs::path report) : report_(std::move(report)) {}

  // With its lines where they now stand in `files`. There is none if one of those was edited.
  std::optional<CachedCase> Find(const Case& one, const std::vector<fs::path>& files) const;
  void Keep(const Case& one, const CachedCase& entry, const std::vector<fs::path>& files) const;

  // These remove the cases' reports too.
  void Forget(const Case& one) const { Forget(StemOf(one.name)); }
  void ForgetAllBut(const std::vector<Case>& cases) const;

  // Within the report's folder.
  static std::string FolderOf(const Case& one);

 private:
  fs::path EntryOf(const std::string& stem) const;
  void Forget(const std::string& stem) const;

  fs::path report_;
};

}  // namespace glassproof
