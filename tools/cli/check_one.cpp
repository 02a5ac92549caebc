// `check` of one shader or job, whose report fills the folder.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "check/hunt/job_writer.h"
#include "cli/check.h"
#include "device/compiler.h"
#include "device/gpu_pass.h"
#include "io/hash.h"
#include "io/progress.h"
#include "io/stopwatch.h"
#include "io/text.h"
#include "report/check_report.h"
#include "report/faults.h"
#include "suite/discovery.h"
#include "suite/regression.h"

namespace glassproof {
namespace {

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

// A record of other defines or flags is of another shader.
std::optional<Record> RecordOfLone(const Case& one, const CheckOptions& options) {
  if (!options.candidate.empty()) return {};
  std::optional<Record> record = RecordToHoldTo(one, options.accept);
  if (record && !one.job.from_file && record->options != OptionsOf(one.job)) record.reset();
  return record;
}

CheckResult RunCheck(ReportFolder& folder, const CheckOptions& options, const LoadedJob& loaded,
                     const Device& device, const ImageFile& candidate, const IsKnown& is_known) {
  Progress progress("check", std::chrono::seconds(3));
  const CheckSettings settings{
      .min_proved = options.shader.min_proved,
      .strict = options.strict,
      .progress = [&](const std::string& pass, double share) { progress.Reach(pass, share); },
      .take_pictures = [&](std::size_t index,
                           const CheckedOutput& output) { WritePictures(folder, index, output); },
      .save_witness =
          [&, count = 0](const Job& witness) mutable {
            const std::string name = fmt::format("witness-{}", ++count);
            folder.Write(FilesOf(witness, options.output, name));
            return name + ".json";
          },
      .trace = PixelIn(options.trace),
      .effort = options.search < 0 ? 1 : options.search,
      .is_known = is_known};
  return options.candidate.empty()
             ? CheckOnDevice(loaded.job, loaded.shaders, device, settings)
             : CheckCandidate(loaded.job, loaded.shaders, candidate, settings);
}

}  // namespace

Status CheckOne(ReportFolder& folder, const CheckOptions& options, CheckSession& session) {
  const Stopwatch stopwatch;
  const Case one = LoneCase(options.subjects[0], options.shader);
  PixelIn(options.trace);
  const ImageFile candidate =
      options.candidate.empty() ? ImageFile() : ReadDeepImage(options.candidate, kMaxTexels);
  if (session.watched) session.watched->Add(one.job.Files());
  const CaseSource source(one, session.compiler);
  if (session.watched) session.watched->Add(source.files);
  const LoadedJob loaded = LoadJob(one.job, LoaderOf(session.compiler));

  // A candidate may be the gpu.png of an earlier run, and then stays as it is.
  std::vector<std::string> needed{"expected.png", "unconstrained.png", kSarifFile};
  if (!SameFile(options.candidate, options.output / "gpu.png")) needed.emplace_back("gpu.png");
  folder.Begin(loaded.job.Files(), needed);
  WriteChange(options.output, {});

  const Device device = DeviceOf(
      [&]() -> TestDevice& {
        return session.device ? *session.device : session.device.emplace(options.gpu);
      },
      session.compiler);
  RecordedCheck checked =
      CheckWithRecord(one, loaded, source, RecordOfLone(one, options), device, options.accept,
                      [&](const IsKnown& is_known) {
                        return RunCheck(folder, options, loaded, device, candidate, is_known);
                      });
  if (options.accept) RemoveUnusedData(one.records);

  CheckResult& result = checked.result;
  result.subject = one.name, result.reproduce = CheckAgain(options);
  result.folder = ToUtf8(options.output / "");
  if (session.device) result.device = session.device->Info();
  Hash hash;
  for (const CompiledShader& shader : loaded.shaders) hash.Add(shader.bytecode);
  result.device.shader_hash = fmt::format("{:016x}", hash.Value());
  result.device.compiler = loaded.shaders.back().source_lines ? NameOf(*session.compiler)
                                                              : "none: the bytecode was given";
  result.seconds = stopwatch.Seconds();
  WriteChange(options.output, checked.change);
  WriteCheckReport(folder, result, options.candidate, source.origin);
  if (!result.error.empty()) throw DeviceError(result.error);

  Faults faults;
  faults.Add(CaseOf(result, source.origin));
  Print("{}{}", options.annotate ? WorkflowCommandsOf(faults.Annotations()) : "",
        Describe(result,
                 fmt::format("{}Compiler: {}\nReport: {}\n",
                             session.device ? "Device: " + Headline(result.device) + '\n' : "",
                             result.device.compiler, options.output / "index.html")));
  return result.IsGood() ? Status::Passed : Status::Differs;
}

}  // namespace glassproof
