// The reports that `merge` is given.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "report/formats.h"

namespace glassproof {

struct RunResults {
  fs::path folder;
  OrderedJson json;
  std::size_t device = 0;
  Shard shard;
};

// Each must have one of the `keys`, as those of that command do. The Nth one's files are to go into
// run-N of `out`. Lists their `devices`. Throws InputError, also if a shard is missing.
std::vector<RunResults> ReadRuns(const std::vector<fs::path>& folders, const char* command,
                                 const std::vector<const char*>& keys, const fs::path& out,
                                 OrderedJson& devices);

// Why some of them ended early, or nothing.
std::string ErrorsOf(const std::vector<RunResults>& runs);

}  // namespace glassproof
