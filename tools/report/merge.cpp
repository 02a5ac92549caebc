#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "io/text.h"
#include "report/runs.h"

namespace glassproof {
namespace {

constexpr const char* kFailureFiles[] = {"reference", "gpu", "diff", "readings"};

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
  OrderedJson devices, summary = OrderedJson::array();
  std::vector<RunResults> runs = ReadRuns(folders, "verify", {"scenes"}, out.Location(), devices);
  for (RunResults& run : runs) {
    const fs::path& one = run.folder;
    ForEachFailureFile(run, [&](const OrderedJson& name) {
      const fs::path file = PathFromUtf8(name.get<std::string>());
      if (file.parent_path() != "failures" || !fs::is_regular_file(one / file))
        throw InputError("{}: results.json names {}, which is not in its folder of failures", one,
                         Quoted(ToUtf8(file)));
      inputs.push_back(one / file);
    });
  }
  out.Begin(inputs);

  MergedRuns merged{RunReport(out, {}), devices.size(), ErrorsOf(runs)};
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
  }
  merged.report.FinishWith({{"device", devices.at(0)}, {"devices", devices}, {"summary", summary}},
                           merged.error);
  return merged;
} catch (const OrderedJson::exception& error) {
  throw InputError("a results.json is not as verify writes it: {}", error.what());
}

}  // namespace glassproof
