#include "report/runs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

RunResults ReadRun(const fs::path& folder, const char* command,
                   const std::vector<const char*>& keys) {
  const fs::path file = folder / "results.json";
  RunResults run{folder, ReadResults(file)};
  if (std::ranges::none_of(keys, [&](const char* key) { return run.json.contains(key); }) ||
      !run.json.contains("device"))
    throw InputError("{}: is not what {} writes", file, command);
  if (run.json.contains("devices"))
    throw InputError("{}: is merged already; give the runs themselves", file);
  if (const auto shard = run.json.find("shard"); shard != run.json.end())
    run.shard = {shard->at("index"), shard->at("count"), shard->at("suite")};
  if (run.shard.index < 1 || run.shard.index > run.shard.count || run.shard.count > 10000)
    throw InputError("{}: its shard is out of range", file);
  return run;
}

// A device may have run a whole suite. The shards of those that have not must make one between
// them, since the runners of one pool need not be alike.
void CheckShards(const std::vector<RunResults>& runs) {
  using Suite = std::pair<std::string, int>;
  std::map<Suite, std::map<std::size_t, std::set<int>>> found;
  for (const RunResults& run : runs) {
    const auto& [index, count, suite] = run.shard;
    if (!found[{suite, count}][run.device].insert(index).second && count > 1)
      throw InputError("{}: shard {}/{} of this device is given twice", run.folder, index, count);
  }
  for (const auto& [suite, devices] : found) {
    std::set<int> pooled;
    for (const auto& [device, shards] : devices) {
      if (std::ssize(shards) < suite.second) pooled.insert(shards.begin(), shards.end());
    }
    std::vector<std::string> missing;
    for (int index = 1; index <= suite.second && !pooled.empty(); ++index) {
      if (!pooled.contains(index)) missing.push_back(fmt::format("{}/{}", index, suite.second));
    }
    if (missing.empty()) continue;
    throw InputError("missing shard {}{}", fmt::format("{}", fmt::join(missing, ", ")),
                     found.size() > 1 ? "; shards belong together only if their scenes or cases, "
                                        "shaders and count are the same"
                                      : "");
  }
}

}  // namespace

std::vector<RunResults> ReadRuns(const std::vector<fs::path>& folders, const char* command,
                                 const std::vector<const char*>& keys, const fs::path& out,
                                 OrderedJson& devices) {
  std::vector<RunResults> runs;
  devices = OrderedJson::array();
  for (const fs::path& one : folders) {
    if (std::ranges::any_of(runs, [&](const RunResults& run) { return SameFile(run.folder, one); }))
      throw InputError("{}: is given twice", one);
    RunResults& run = runs.emplace_back(ReadRun(one, command, keys));
    if (!run.json.contains("summary")) run.json["device"]["shader_hash"] = "";  // of one shader
    run.device = std::find(devices.begin(), devices.end(), run.json["device"]) - devices.begin();
    if (run.device == devices.size()) devices.push_back(run.json["device"]);
  }
  CheckShards(runs);

  for (std::size_t number = 1; number <= runs.size(); ++number) {
    const fs::path copies = out / fmt::format("run-{}", number);
    if (std::ranges::any_of(runs,
                            [&](const RunResults& run) { return SameFile(run.folder, copies); }) &&
        !SameFile(runs[number - 1].folder, copies))
      throw InputError("{}: the merged report would overwrite this run; give another --out",
                       copies);
  }
  return runs;
}

std::string ErrorsOf(const std::vector<RunResults>& runs) {
  std::vector<std::string> errors;
  for (const RunResults& run : runs) {
    if (const std::string error = TextIn(run.json, "error"); !error.empty())
      errors.push_back(fmt::format("{}: {}", run.folder.filename(), error));
  }
  return fmt::to_string(fmt::join(errors, "; "));
}

}  // namespace glassproof
