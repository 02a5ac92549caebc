#include "cli/check.h"

#include <fmt/format.h>

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "cli/commands.h"
#include "cli/repeats.h"
#include "cli/reproduce.h"
#include "suite/suite_file.h"
#include "suite/supervisor.h"

namespace glassproof {
namespace {

bool IsSuite(const CheckOptions& options) {
  const fs::path& first = options.subjects[0];
  return options.subjects.size() > 1 || options.filter != "*" || !options.shard.empty() ||
         fs::is_directory(first) || IsSuiteFile(first);
}

Status CheckFrameInto(ReportFolder& folder, const CheckOptions& options, const fs::path& job) {
  FrameCommand command = FrameCommandOf(job, options.frame, options.shader, options.gpu);
  command.strict = options.strict;
  for (const auto& [name, is_given] : {std::pair("--candidate", !options.candidate.empty()),
                                       {"--trace", !options.trace.empty()},
                                       {"--search", options.search > 0},
                                       {"--accept", options.accept},
                                       {"--filter", options.filter != "*"},
                                       {"--shard", !options.shard.empty()},
                                       {"--watch", options.watch},
                                       {"--annotate", options.annotate}}) {
    if (is_given) command.other_words.emplace_back(name);
  }
  return CheckCapture(folder, command);
}

Status CheckInto(ReportFolder& folder, const CheckOptions& options, CheckSession& session) {
  RefuseWithoutCapture(options.frame);
  if (options.search != -1 && !(options.search >= 0 && options.search <= kMostEffort))
    throw InputError("--search: {} is not from 0 to {}", options.search, kMostEffort);
  if (options.accept && !options.shard.empty())
    throw InputError("--accept takes no --shard; --filter chooses some of the cases");
  if (options.accept && !options.candidate.empty())
    throw InputError("--accept needs a device, and so takes no --candidate");
  if (!session.compiler) session.compiler = LoadCompiler(options.gpu.compiler);
  return IsSuite(options) ? CheckSuite(folder, options, session)
                          : CheckOne(folder, options, session);
}

Status CheckOrWatch(ReportFolder& folder, CheckOptions options) {
  CheckSession session;
  const auto run = [&] { return folder.Run([&] { return CheckInto(folder, options, session); }); };
  if (!options.watch) return run();

  Watched& watched = session.watched.emplace();
  watched.Add(options.subjects);
  const auto again = [&] {
    if (HasRunBefore()) options.accept = options.fresh = false;
    watched.Renew();
    run();
    NoteRunEnded();
  };
  Watch(again, [&] { return watched.HasChanged(); });
}

Status CheckShaders(const CheckOptions& options) {
  std::vector<fs::path> inputs = options.subjects;
  inputs.push_back(options.candidate);
  ReportFolder folder(options.output, ReportKind::Results, inputs);
  if (const auto job = CaptureAt(options.subjects[0]); job && options.subjects.size() == 1)
    return folder.Run([&] { return CheckFrameInto(folder, options, *job); });
  const auto run = [&] { return CheckOrWatch(folder, options); };
  return IsSuite(options) ? Supervised(folder, run) : run();
}

void DeclareCheck(Command& command, CheckOptions& options) {
  command.Files(
      "shaders", options.subjects,
      "HLSL, GLSL, bytecode, a job (.json) or a capture; or several, or folders, as a suite");
  command.Require();
  DeclareShader(command, options.shader);
  command.Text("--expect", options.shader.expected,
               "What the function returns, or else what every pixel is", "V,V,...");
  command.File("--candidate", options.candidate,
               "A picture made elsewhere, to judge in place of the GPU's");
  command.Flag("--strict", options.strict, "Fail on a hazard that is only possible");
  command.List("--allow", options.shader.allowed, "KIND",
               "A kind of hazard that is listed and does not count");
  command.Text("--trace", options.trace, "List what each line gives at one pixel", "X,Y");
  command.Number("--search", options.search,
                 "The share of a whole search for hazards: 1, and 0.1 in a suite, unless given",
                 "SHARE");
  command.Flag("--accept", options.accept, "Record what is drawn, and what is wrong, as known");
  command.Text("--filter", options.filter, "Only the cases whose names match this glob");
  command.Text("--shard", options.shard, "Only this part of the cases, for merge", "I/N");
  command.Flag("--fresh", options.fresh, "Compute every case, even if it is unchanged");
  command.Flag("--watch", options.watch, "Check again whenever a file is saved");
  command.Flag("--annotate", options.annotate, "Also print the faults for GitHub Actions");
  DeclareReplacements(command, options.frame);
  DeclareFrameCheck(command, options.frame);
  command.File("--out", options.output, "The folder for the report");
  command.DeviceAndCompiler(options.gpu);
}

}  // namespace

std::string CheckAgain(const CheckOptions& options, const std::vector<std::string>& more) {
  std::vector<std::string> words;
  for (const fs::path& subject : options.subjects) words.push_back(ToUtf8(subject));
  for (const auto& part : {more, WordsOf(options.shader)})
    words.insert(words.end(), part.begin(), part.end());
  if (options.strict) words.emplace_back("--strict");
  if (options.search >= 0) words.insert(words.end(), {"--search", fmt::to_string(options.search)});
  if (!options.trace.empty()) words.insert(words.end(), {"--trace", options.trace});
  if (!options.candidate.empty())
    words.insert(words.end(), {"--candidate", ToUtf8(options.candidate)});
  return CommandLine("check", words, options.gpu);
}

CommandSpec CheckCommand() {
  return SpecOf("check", "Check any shaders against what their own bytecode allows", DeclareCheck,
                CheckShaders, ReportKind::Results);
}

}  // namespace glassproof
