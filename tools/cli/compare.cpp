#include "cli/compare.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <iterator>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "cli/job_options.h"
#include "device/compiler.h"
#include "device/test_device.h"
#include "io/text.h"
#include "report/report_folder.h"
#include "suite/supervisor.h"

namespace glassproof {
namespace {

const std::vector<std::string> kPictures{"before.png", "after.png", "diff.png"};

ShaderComparison CompareEdits(ReportFolder& folder, const CompareOptions& options) {
  std::vector<std::string> words = WordsOf(options.shader);
  if (options.tolerance > 0) words.emplace_back("--tolerance");
  if (!options.time_size.empty()) words.emplace_back("--time-size");
  if (options.by_name) words.emplace_back("--by-name");
  if (!words.empty())
    throw InputError("{} is for two shader files, and not for edits of the glass", words[0]);
  folder.Begin({}, kPictures);
  return CompareFolders(options);
}

ShaderComparison CompareFiles(ReportFolder& folder, const CompareOptions& options) {
  if (options.filter != "*") throw InputError("--filter is for two folders");
  const Job before = JobOf(options.before, options.shader),
            after = JobOf(options.after, options.shader);
  std::vector<fs::path> inputs = before.Files();
  std::ranges::copy(after.Files(), std::back_inserter(inputs));
  folder.Begin(inputs, kPictures);
  const SharedCompiler compiler = LoadCompiler(options.gpu.compiler);
  const LoadedJob old_one = LoadJob(before, LoaderOf(compiler)),
                  new_one = LoadJob(after, LoaderOf(compiler));
  return JobComparer(options, compiler).Compare(old_one, new_one, options.shader.min_proved);
}

ShaderComparison CompareInFrame(ReportFolder& folder, const CompareOptions& options,
                                const fs::path& job) {
  if (!options.after.empty())
    throw InputError("a capture is compared with itself: give --replace SHADER=FILE, and not {}",
                     options.after);
  FrameCommand command = FrameCommandOf(job, options.frame, options.shader, options.gpu);
  if (options.filter != "*") command.other_words.emplace_back("--filter");
  if (!options.time_size.empty()) command.other_words.emplace_back("--time-size");
  if (options.by_name) command.other_words.emplace_back("--by-name");
  return CompareCapture(folder, command, options.tolerance);
}

Status Report(ReportFolder& folder, const CompareOptions& options,
              const ShaderComparison& comparison) {
  WriteComparison(folder, comparison);
  Print("{}",
        Describe(comparison, fmt::format("Device: {}\nReport: {}\n", Headline(comparison.device),
                                         options.output / "index.html")));
  return comparison.verdict >= Likeness::Inconclusive ? Status::Differs : Status::Passed;
}

Status CompareInto(ReportFolder& folder, const CompareOptions& options) {
  if (!(options.tolerance >= 0 && options.tolerance < HUGE_VAL))
    throw InputError("--tolerance: {} is not a number of levels", options.tolerance);
  if (const auto job = CaptureAt(options.before))
    return Report(folder, options, CompareInFrame(folder, options, *job));
  for (const fs::path& path : {options.before, options.after}) {
    if (path.empty()) throw InputError("new is required, unless old is a capture");
    if (!fs::exists(path)) throw InputError("{}: no such file or folder", path);
  }
  RefuseWithoutCapture(options.frame);
  const bool folders = fs::is_directory(options.before);
  if (folders != fs::is_directory(options.after))
    throw InputError("compare takes two shader files or two folders, and not one of each");
  if (folders && !AreEditsOfGlass(options.before, options.after))
    return CompareSuites(folder, options);

  ShaderComparison comparison =
      folders ? CompareEdits(folder, options) : CompareFiles(folder, options);
  comparison.old_name = ToUtf8(options.before);
  comparison.new_name = ToUtf8(options.after);
  return Report(folder, options, comparison);
}

Status CompareShaders(const CompareOptions& options) {
  ReportFolder folder(options.output, ReportKind::Results, {options.before, options.after});
  const auto run = [&] { return folder.Run([&] { return CompareInto(folder, options); }); };
  return fs::is_directory(options.after) ? Supervised(folder, run) : run();
}

void DeclareCompare(Command& command, CompareOptions& options) {
  command.File("old", options.before,
               "A shader or a job; or a folder of them, or of edited copies of shaders/");
  command.File("new", options.after, "Another; none if the old one is a capture");
  command.Require(false);
  DeclareReplacements(command, options.frame);
  DeclareShader(command, options.shader);
  command.Number("--tolerance", options.tolerance,
                 "The error that a change may make on purpose, where 255 is white", "LEVELS");
  command.Flag("--by-name", options.by_name,
               "The program follows inputs that move to another slot or offset");
  command.Text("--time-size", options.time_size, "The size to time at; that judged unless given",
               "WxH");
  command.Text("--filter", options.filter,
               "For folders: only the cases or fixtures that match this glob");
  command.File("--out", options.output, "The folder for the report");
  command.DeviceAndCompiler(options.gpu);
}

}  // namespace

CommandSpec CompareCommand() {
  return SpecOf("compare", "Judge and time a change to a shader", DeclareCompare, CompareShaders,
                ReportKind::Results);
}

}  // namespace glassproof
