#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "io/text.h"
#include "report/formats.h"

namespace glassproof {
namespace {

constexpr const char* kFailureFiles[] = {"reference", "gpu", "diff", "readings"};

struct RunResults {
  fs::path folder;
  OrderedJson json;
  std::size_t device = 0;
  Shard shard;
};

RunResults ReadRun(const fs::path& folder) {
  const fs::path file = folder / "results.json";
  RunResults run{folder, ReadResults(file)};
  if (!run.json.contains("scenes") || !run.json.contains("device"))
    throw InputError("{}: is not what verify writes", file);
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
    throw InputError(
        "missing shard {}{}", fmt::format("{}", fmt::join(missing, ", ")),
        found.size() > 1
            ? "; shards belong together only if their scenes, shaders and count are the same"
            : "");
  }
}

// Calls `visit` with the name of each file of a run's failures, which it may change.
void ForEachFailureFile(RunResults& run, const auto& visit) {
  for (OrderedJson& scene : run.json["scenes"]) {
    for (OrderedJson& failure : scene.at("failures")) {
      for (const char* kind : kFailureFiles) {
        if (failure.contains("files") && failure["files"].contains(kind))
          visit(failure["files"][kind]);
      }
    }
  }
}

// Quantiles cannot be joined, so each figure is the largest of the runs'.
void JoinSummary(OrderedJson& all, const OrderedJson& rows) {
  for (const OrderedJson& row : rows) {
    const auto known = std::find_if(all.begin(), all.end(), [&](const OrderedJson& other) {
      return other.at("pass") == row.at("pass") && other.at("path") == row.at("path") &&
             other.at("target") == row.at("target");
    });
    if (known == all.end()) {
      all.push_back(row);
      continue;
    }
    for (const char* key : {"worst_error", "median_width", "p99_width"}) {
      if (row.at(key) > known->at(key)) (*known)[key] = row[key];
    }
  }
}

}  // namespace

MergedRuns MergeReports(const std::vector<fs::path>& folders, ReportFolder& out) try {
  std::vector<fs::path> inputs;
  std::vector<RunResults> runs;
  OrderedJson devices = OrderedJson::array(), summary = OrderedJson::array();
  for (const fs::path& one : folders) {
    if (std::ranges::any_of(runs, [&](const RunResults& run) { return SameFile(run.folder, one); }))
      throw InputError("{}: is given twice", one);
    RunResults& run = runs.emplace_back(ReadRun(one));
    run.device = std::find(devices.begin(), devices.end(), run.json["device"]) - devices.begin();
    if (run.device == devices.size()) devices.push_back(run.json["device"]);
    ForEachFailureFile(run, [&](const OrderedJson& name) {
      const fs::path file = PathFromUtf8(name.get<std::string>());
      if (file.parent_path() != "failures" || !fs::is_regular_file(one / file))
        throw InputError("{}: results.json names {}, which is not in its folder of failures", one,
                         Quoted(ToUtf8(file)));
      inputs.push_back(one / file);
    });
  }
  CheckShards(runs);

  for (std::size_t number = 1; number <= runs.size(); ++number) {
    const fs::path copies = out.Location() / fmt::format("run-{}", number);
    if (std::ranges::any_of(runs,
                            [&](const RunResults& run) { return SameFile(run.folder, copies); }) &&
        !SameFile(runs[number - 1].folder, copies))
      throw InputError("{}: the merged report would overwrite this run; give another --out",
                       copies);
  }
  out.Begin(inputs);

  MergedRuns merged{RunReport(out, {}), devices.size()};
  for (std::size_t number = 1; RunResults & run : runs) {
    ForEachFailureFile(run, [&](OrderedJson& name) {
      const std::string from = name, to = fmt::format("run-{}/{}", number, from);
      out.Write({{to, ReadFile(run.folder / PathFromUtf8(from), kMostReportBytes)}});
      name = to;
    });
    ++number;
    for (OrderedJson& scene : run.json["scenes"]) {
      scene["device"] = run.device;
      merged.report.Add(scene, fmt::format("verify on {}, {}",
                                           run.json["device"].at("adapter").get<std::string>(),
                                           run.json["device"].at("runtime").get<std::string>()));
    }
    for (const OrderedJson& edit : run.json.value("edits", OrderedJson())) {
      const bool ran = edit.at("ran");
      merged.report.Add(
          ShaderEdit{edit.at("file"), edit.at("number"),
                     edit.at("line").is_null() ? 0 : edit["line"].get<int>(), edit.at("removed"),
                     ran, ran ? "" : edit.at("why_not").get<std::string>(), edit.at("accepted")});
    }
    JoinSummary(summary, run.json.at("summary"));
    if (const OrderedJson& error = run.json.at("error"); !error.is_null())
      merged.error += fmt::format("{}{}: {}", merged.error.empty() ? "" : "; ",
                                  run.folder.filename(), error.get<std::string>());
  }
  merged.report.FinishWith({{"device", devices.at(0)}, {"devices", devices}, {"summary", summary}},
                           merged.error);
  return merged;
} catch (const OrderedJson::exception& error) {
  throw InputError("a results.json is not as verify writes it: {}", error.what());
}

}  // namespace glassproof
