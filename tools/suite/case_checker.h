// Checks one case of a suite after another, or side by side, and writes the report of each.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "suite/cache.h"

namespace glassproof {

struct CaseSettings {
  fs::path report;  // the suite's folder
  bool strict = false, accept = false, fresh = false;
};

struct CheckedCase {
  CaseResult result;
  std::set<std::string> used;   // of its shared names; all, if that is not known
  std::vector<fs::path> files;  // that it is made from
};

class CaseChecker {
 public:
  CaseChecker(CaseSettings settings, SharedCompiler compiler, const DeviceInfo& device);

  // A fault of the case is its result. Throws only DeviceError. `reproduce` is for its report.
  CheckedCase Check(const Case& one, const std::string& reproduce, const Device& device);

  const CaseCache& Cache() const { return cache_; }

 private:
  class OneCase;

  std::string FingerprintOf(const fs::path& input);

  CaseSettings settings_;
  SharedCompiler compiler_;
  DeviceInfo device_;
  CaseCache cache_{settings_.report};
  std::uint64_t setting_;  // a hash of this program, the device and the compiler
  std::mutex mutex_;
  std::map<fs::path, std::string> fingerprints_;
};

}  // namespace glassproof
