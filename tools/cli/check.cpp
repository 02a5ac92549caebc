#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "check/hunt/job_writer.h"
#include "cli/commands.h"
#include "cli/job_options.h"
#include "cli/reproduce.h"
#include "device/compiler.h"
#include "device/gpu_pass.h"
#include "io/hash.h"
#include "io/image_file.h"
#include "io/progress.h"
#include "io/text.h"
#include "report/check_report.h"
#include "report/report_folder.h"

namespace glassproof {
namespace {

struct CheckOptions {
  GpuOptions gpu{.newest_level = true};
  fs::path subject;  // a shader or a job
  ShaderOptions shader;
  fs::path candidate;  // may be empty
  bool strict = false;
  std::vector<std::string> allowed;
  std::string trace;  // may be empty
  fs::path output = kDefaultOutput;
};

std::optional<std::array<int, 2>> PixelIn(const std::string& text) {
  if (text.empty()) return {};
  std::array<int, 2> pixel{};
  char comma = 0;
  std::istringstream parts(text);
  if (!(parts >> pixel[0] >> comma >> pixel[1]) || comma != ',' || !parts.eof() ||
      std::min(pixel[0], pixel[1]) < 0)
    throw InputError("--trace: {} is not X,Y", Quoted(text));
  return pixel;
}

void Allow(std::string kinds, Job& job) {
  std::ranges::replace(kinds, ',', ' ');
  std::istringstream words(Lowercase(kinds));
  for (std::string kind; words >> kind;) {
    if (std::ranges::count(HazardNames(), kind) == 0)
      throw InputError("--allow: {} is not one of {}", Quoted(kind),
                       fmt::to_string(fmt::join(HazardNames(), ", ")));
    for (JobPass& pass : job.passes) pass.allowed.insert(kind);
  }
}

Status CheckInto(ReportFolder& folder, const CheckOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  Job job = JobOf(options.subject, options.shader);
  for (const std::string& kinds : options.allowed) Allow(kinds, job);
  const std::optional<std::array<int, 2>> traced = PixelIn(options.trace);
  const bool on_device = options.candidate.empty();
  const ImageFile candidate =
      on_device ? ImageFile() : ReadDeepImage(options.candidate, kMaxTexels);
  const SharedCompiler compiler = LoadCompiler(options.gpu.compiler);
  const std::vector<CompiledShader> shaders = ShadersOf(job, compiler);
  Hash hash;
  for (const CompiledShader& shader : shaders) hash.Add(shader.bytecode);

  // A candidate may be the gpu.png of an earlier run, and then stays as it is.
  std::vector<std::string> pictures{"expected.png", "unconstrained.png"};
  if (!SameFile(options.candidate, options.output / "gpu.png")) pictures.emplace_back("gpu.png");
  folder.Begin(job.Files(), pictures);

  std::vector<std::string> words = WordsOf(options.shader);
  words.insert(words.begin(), ToUtf8(options.subject));
  if (options.strict) words.emplace_back("--strict");
  for (const std::string& kinds : options.allowed) words.insert(words.end(), {"--allow", kinds});
  if (traced) words.insert(words.end(), {"--trace", options.trace});
  if (!on_device) words.insert(words.end(), {"--candidate", ToUtf8(options.candidate)});
  std::optional<TestDevice> device;
  const auto opened = [&]() -> TestDevice& {
    return device ? *device : device.emplace(options.gpu);
  };
  CheckResult result = [&] {
    Progress progress("check", std::chrono::seconds(3));
    const CheckSettings settings{
        options.shader.min_proved,
        options.strict,
        [&](const std::string& pass, double share) { progress.Reach(pass, share); },
        [&](std::size_t index, const CheckedOutput& output) {
          WritePictures(folder, index, output);
        },
        [&, count = 0](const Job& witness) mutable {
          const std::string name = fmt::format("witness-{}", ++count);
          folder.Write(FilesOf(witness, options.output, name));
          return name + ".json";
        },
        traced};
    return on_device ? CheckOnDevice(job, shaders, DeviceOf(opened, compiler), settings)
                     : CheckCandidate(job, shaders, candidate, settings);
  }();
  result.subject = ToUtf8(options.subject);
  result.folder = ToUtf8(options.output / "");
  result.reproduce = CommandLine("check", words, options.gpu);
  if (device) result.device = device->Info();
  result.device.shader_hash = fmt::format("{:016x}", hash.Value());
  result.device.compiler =
      shaders.back().source_lines ? NameOf(*compiler) : "none: the bytecode was given";
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  WriteCheckReport(folder, result, options.candidate);
  if (!result.error.empty()) throw DeviceError(result.error);

  Print("{}",
        Describe(result, fmt::format("{}Compiler: {}\nReport: {}\n",
                                     device ? "Device: " + Headline(result.device) + '\n' : "",
                                     result.device.compiler, options.output / "index.html")));
  return result.Passed() ? Status::Passed : Status::Differs;
}

Status CheckShader(const CheckOptions& options) {
  ReportFolder folder(options.output, ReportKind::Results, {options.subject, options.candidate});
  return folder.Run([&] { return CheckInto(folder, options); });
}

void DeclareCheck(Command& command, CheckOptions& options) {
  command.File("shader", options.subject, "HLSL, compiled bytecode, or a job file (.json)");
  DeclareShader(command, options.shader);
  command.File("--candidate", options.candidate,
               "A picture made elsewhere, to judge in place of the GPU's");
  command.Flag("--strict", options.strict, "Fail on a hazard that is only possible");
  command.List("--allow", options.allowed, "KIND",
               "A kind of hazard that is listed and does not count");
  command.Text("--trace", options.trace, "List what each line gives at one pixel", "X,Y");
  command.File("--out", options.output, "The folder for the report");
  command.DeviceAndCompiler(options.gpu);
}

}  // namespace

CommandSpec CheckCommand() {
  return SpecOf("check", "Check any shader against what its own bytecode allows", DeclareCheck,
                CheckShader, ReportKind::Results);
}

}  // namespace glassproof
