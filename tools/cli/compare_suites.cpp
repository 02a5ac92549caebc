// Two folders of any shaders. Their cases are found as for `check`, and paired by name.
#include <fmt/format.h>

#include <array>
#include <exception>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "cli/compare.h"
#include "cli/reproduce.h"
#include "device/compiler.h"
#include "io/stopwatch.h"
#include "io/text.h"
#include "report/suite_report.h"
#include "suite/cache.h"
#include "suite/discovery.h"
#include "suite/record.h"
#include "suite/supervisor.h"
#include "suite/tree.h"

namespace glassproof {
namespace {

using CasePair = std::array<const Case*, 2>;  // either may be null

CaseResult Unchanged(const char* reason) {
  return {.reason = reason, .verdict = NameOf(Likeness::Identical)};
}

CaseResult ComparedPair(const CasePair& pair, const CompareOptions& options,
                        const SharedCompiler& compiler, JobComparer& comparer) {
  if (!pair[0] || !pair[1]) {
    CaseResult alone = CaseOf({Cause::Kind::Changed,
                               fmt::format("Only the {} folder has it.", pair[0] ? "old" : "new"),
                               {ToUtf8(pair[pair[0] ? 0 : 1]->file)}});
    return alone.verdict = NameOf(Likeness::Changed), alone;
  }
  const Case* at_hand = pair[1];
  try {
    const Attempt attempt(pair[1]->name);
    const CaseSource source(*pair[1], compiler);
    std::array<LoadedJob, 2> jobs;
    try {
      for (std::set<std::string> unused; const int side : {1, 0})
        jobs[side] = LoadCase(*(at_hand = pair[side]), compiler, unused);
    } catch (const BeyondLimits&) {
      if (source.code.empty() || source.code != CaseSource(*pair[0], compiler).code) throw;
      return Unchanged("It cannot be checked, but its source is the same in both.");
    }
    attempt.HasCompiled();
    at_hand = pair[1];
    if (SameShaders(jobs[0], jobs[1]) && SameInputs(jobs[0], jobs[1]))
      return Unchanged("They compile to the same bytecode.");

    ShaderComparison comparison = comparer.Compare(jobs[0], jobs[1], pair[1]->min_proved);
    comparison.old_name = ToUtf8(pair[0]->file), comparison.new_name = ToUtf8(pair[1]->file);
    CaseResult result = CaseOf(comparison, source.origin);
    result.report = result.pictures = CaseCache::FolderOf(*pair[1]);
    ReportFolder folder(options.output / result.report);
    folder.Run(
        [&] { return folder.Begin({}), WriteComparison(folder, comparison), Status::Passed; });
    return result;
  } catch (const DeviceError&) {
    throw;
  } catch (const std::exception&) {
    return CaseOf(CurrentRefusal(at_hand->file).cause);
  }
}

// Named within their own folders, though a suite file may stand above those.
std::map<std::string, CasePair> Paired(const std::array<CaseList, 2>& lists,
                                       const CompareOptions& options) {
  std::map<std::string, CasePair> pairs;
  for (const int side : {0, 1}) {
    const fs::path folder = Normal(side == 0 ? options.before : options.after);
    const auto home = NearestAbove(folder, [](auto& one) { return fs::exists(one / kSuiteFile); });
    const std::string prefix = NameWithin(home.value_or(folder), folder) + '/';
    for (const Case& one : lists[side].cases) {
      const std::string name = one.name.substr(one.name.starts_with(prefix) ? prefix.size() : 0);
      if (MatchesName(options.filter, name)) pairs[name][side] = &one;
    }
  }
  if (pairs.empty()) throw InputError("no case's name matches " + Quoted(options.filter));
  return pairs;
}

std::string CompareAgain(const CompareOptions& options, const std::string& name) {
  std::vector<std::string> words = WordsOf(options.shader);
  words.insert(words.begin(), {ToUtf8(options.before), ToUtf8(options.after), "--filter", name});
  if (options.tolerance > 0)
    words.insert(words.end(), {"--tolerance", fmt::to_string(options.tolerance)});
  if (!options.time_size.empty()) words.insert(words.end(), {"--time-size", options.time_size});
  if (options.by_name) words.emplace_back("--by-name");
  return CommandLine("compare", words, options.gpu);
}

}  // namespace

Status CompareSuites(ReportFolder& folder, const CompareOptions& options) {
  const SharedCompiler compiler = LoadCompiler(options.gpu.compiler);
  const std::array lists{FindCases({options.before}, options.shader, compiler),
                         FindCases({options.after}, options.shader, compiler)};
  const std::map<std::string, CasePair> pairs = Paired(lists, options);
  folder.Begin({}, {kSarifFile});
  CaseCache(options.output).ForgetAllBut({});

  JobComparer comparer(options, compiler);
  SuiteReport report;
  report.heading = {"compare",
                    fmt::format("{} and {}", options.before, options.after),
                    {comparer.Info()},
                    {},
                    {},
                    lists[1].skipped};
  Print("Device: {}", Headline(comparer.Info()));
  try {
    for (const auto& [name, pair] : pairs) {
      const Stopwatch stopwatch;
      CaseResult result = ComparedPair(pair, options, compiler, comparer);
      result.seconds = stopwatch.Seconds();
      result.name = name, result.reproduce = CompareAgain(options, name);
      const std::string line = report.Add(result);
      Print("[{}/{}] {}", report.Count(), pairs.size(), line);
    }
  } catch (const DeviceError& error) {
    report.heading.error = error.what();
  }
  report.Finish(folder);
  Print("\n{}", report.Conclusions(options.output));
  if (!report.heading.error.empty()) throw DeviceError(report.heading.error);
  return report.Result();
}

}  // namespace glassproof
