#include "cli/compare.h"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <vector>

#include "cli/commands.h"
#include "cli/job_options.h"
#include "device/test_device.h"
#include "io/text.h"
#include "report/report_folder.h"

namespace glassproof {
namespace {

Status CompareInto(ReportFolder& folder, const CompareOptions& options) {
  for (const fs::path& path : {options.before, options.after}) {
    if (!fs::exists(path)) throw InputError("{}: no such file or folder", path);
  }
  const bool folders = fs::is_directory(options.before);
  if (folders != fs::is_directory(options.after))
    throw InputError("compare takes two shader files or two folders, and not one of each");
  if (folders && !WordsOf(options.shader).empty())
    throw InputError("{} is for two shader files", WordsOf(options.shader)[0]);
  if (!folders && options.filter != "*") throw InputError("--filter is for two folders");

  std::vector<fs::path> inputs;
  for (const fs::path& file : {options.before, options.after}) {
    if (!folders)
      std::ranges::copy(JobOf(file, options.shader).Files(), std::back_inserter(inputs));
  }
  folder.Begin(inputs, {"before.png", "after.png", "diff.png"});

  ShaderComparison comparison = folders ? CompareFolders(options) : CompareFiles(options);
  comparison.old_name = ToUtf8(options.before);
  comparison.new_name = ToUtf8(options.after);
  WriteComparison(folder, comparison);
  Print("{}",
        Describe(comparison, fmt::format("Device: {}\nReport: {}\n", Headline(comparison.device),
                                         options.output / "index.html")));
  return comparison.verdict >= Likeness::Inconclusive ? Status::Differs : Status::Passed;
}

Status CompareShaders(const CompareOptions& options) {
  ReportFolder folder(options.output, ReportKind::Results, {options.before, options.after});
  return folder.Run([&] { return CompareInto(folder, options); });
}

void DeclareCompare(Command& command, CompareOptions& options) {
  command.File("old", options.before, "A shader, or a folder of edited copies of shaders/");
  command.File("new", options.after, "Another");
  DeclareShader(command, options.shader);
  command.Text("--filter", options.filter, "For folders: only the fixtures that match this glob");
  command.File("--out", options.output, "The folder for the report");
  command.DeviceAndCompiler(options.gpu);
}

}  // namespace

CommandSpec CompareCommand() {
  return SpecOf("compare", "Judge and time a change to a shader", DeclareCompare, CompareShaders,
                ReportKind::Results);
}

}  // namespace glassproof
