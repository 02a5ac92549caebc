// Tells when a file that a run has read is saved, or one comes or goes.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <vector>

#include "io/files.h"

namespace glassproof {

class Watched {
 public:
  // Before a run. What earlier runs read stays watched, since this one may stop short of it.
  void Renew();
  // Files and folders.
  void Add(const std::vector<fs::path>& paths);
  bool HasChanged() const;

 private:
  std::map<fs::path, std::uint64_t> stamps_;
};

}  // namespace glassproof
