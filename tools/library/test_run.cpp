#include "library/test_run.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "check/check.h"
#include "check/expected.h"
#include "check/job_draw.h"
#include "check/outputs.h"
#include "io/text.h"
#include "library/host.h"
#include "report/check_report.h"

namespace glassproof {
namespace {

constexpr double kEffortOfATest = 0.1;

// A formula has the numbers that were written, where the shader has the floats nearest to them.
BoundPass AsFormula(const Subject& subject, BoundPass bound) {
  dxbc::Invocation& invocation = bound.invocation;
  invocation.exact_filter = invocation.only_rounding = true;
  for (const auto& [name, index, slot, constant] :
       GivenNumbers(subject.pass, subject.shader.program)) {
    const double given = subject.pass.constants.at(name)[index];
    const auto nearest = static_cast<float>(given);
    if (constant.scalar != dxbc::Scalar::Float || nearest == given) continue;
    const float other =
        std::nextafter(nearest, nearest < given ? dxbc::kInfinity : -dxbc::kInfinity);
    invocation.ranged[{slot, constant.offset}] =
        dxbc::Value::Of(nearest, {std::min(nearest, other), std::max(nearest, other)});
  }
  return bound;
}

std::string Reported(CheckResult result, const std::string& test) {
  const char* named = std::getenv("GLASSPROOF_OUT");
  std::string name = test;
  std::ranges::replace_if(
      name, [](unsigned char c) { return !std::isalnum(c) && c != '.' && c != '_'; }, '-');
  // Each failure of a test keeps its own report.
  static std::map<std::string, int> failures;
  if (const int count = ++failures[name]; count > 1) name += fmt::format("-{}", count);
  const fs::path place = PathFromUtf8(named ? named : "glassproof-out") / name;
  result.reproduce = "--gtest_filter=" + test;
  try {
    ReportFolder folder(place);
    folder.Run([&] { return folder.Begin({}), WriteCheckReport(folder, result), Status::Passed; });
  } catch (const InputError& error) {
    return fmt::format("\nNo report was written: {}", error.what());
  }
  return fmt::format("\nReport and pictures: {}", place / "index.html");
}

}  // namespace

TestRun::TestRun(const fs::path& file, const fs::path& caller)
    : beside_(caller.parent_path()), file_(Found(file)) {}

fs::path TestRun::Found(const fs::path& file) const {
  return fs::exists(file) || !fs::exists(beside_ / file) ? file : beside_ / file;
}

void TestRun::SetOption(const std::string& option, const std::string& value) {
  const std::size_t equals = value.find('=');
  const std::string name = value.substr(0, equals), rest = value.substr(equals + 1);
  if (option == "--strict") {
    strict_ = true;
  } else if (option == "--sampler") {
    samplers_[name] = ReadSampler(JsonFile(rest, "the sampler " + name).Root());
  } else if (option == "--texture" || option == "--constants") {
    glassproof::SetOption(options_, option, name + '=' + ToUtf8(Found(PathFromUtf8(rest))));
  } else {
    const bool is_file = option == "-I" || option == "--mesh";
    glassproof::SetOption(options_, option, is_file ? ToUtf8(Found(PathFromUtf8(value))) : value);
  }
}

void TestRun::SetResource(const std::string& name, std::span<const double> numbers, int width,
                          int height, dxbc::Scalar scalar) {
  if (numbers.empty()) throw InputError("{}: has no numbers", name);
  JobResource resource{.scalar = scalar, .rank = static_cast<int>(resources_.size())};
  if (height > 0) resource.format = FormatNamed("rgba32f"), resource.size = {width, height, 1};
  for (const double number : numbers) {
    const std::optional<Word> word = WordOf(number, scalar);
    if (!word) throw InputError("{}: cannot hold {}", name, number);
    resource.words.push_back(*word);
  }
  resources_[name] = std::move(resource);
}

Job TestRun::JobWithInputs() const {
  Job job = JobOf(file_, options_);
  job.usual_side = 128;
  for (const auto& [name, resource] : resources_) {
    job.resources[name] = resource;
    if (!job.from_file) job.passes[0].bindings[name] = name;
  }
  if (job.from_file && !samplers_.empty())
    throw InputError("{}: a job gives its passes their samplers itself", file_);
  job.passes[0].samplers.insert(samplers_.begin(), samplers_.end());
  return job;
}

void TestRun::Check() {
  loaded_ = LoadJob(JobWithInputs(), HostLoader());
  // Eight bits would hide a formula's small errors.
  if (Job& job = loaded_.job;
      !job.format && !job.from_file && loaded_.shaders.back().program.uavs.empty())
    job.format = FormatNamed("rgba32f");
  const CheckSettings settings{.min_proved = options_.min_proved,
                               .strict = strict_,
                               .effort = kEffortOfATest,
                               .inspect = [this](const Subject& subject, const Prediction& run) {
                                 KeepBounds(subject, run);
                               }};
  std::string why;
  if (const std::optional<Device> device = HostDevice(why)) {
    result_ = CheckOnDevice(loaded_.job, loaded_.shaders, *device, settings);
    if (!result_.error.empty()) throw DeviceError(result_.error);
  } else {
    Print("[ CPU ONLY ] No Direct3D 11 device ran {}: {}.", file_.filename(), why);
    result_ = CheckOnCpu(loaded_.job, loaded_.shaders, settings);
  }
  result_.subject = ToUtf8(file_), result_.device.compiler = HostCompiler();
}

// They hold what any device may draw, and the exact value of the formula that the source spells.
void TestRun::KeepBounds(const Subject& subject, const Prediction& run) {
  bound_ = run.bound, written_ = run.written;
  bound_.invocation.refines = true;
  Prediction drawn = Predict(subject, bound_, Scale::Full),
             exact = Predict(subject, AsFormula(subject, bound_), Scale::Full);
  for (std::size_t i = 0; i < bound_.outputs.size(); ++i) {
    dxbc::Resource& allowed = allowed_.emplace_back(std::move(drawn.Output(i)));
    if (run.written.empty())
      written_.push_back(
          AsNominal(allowed, bound_.resources.at(bound_.outputs[i].resource)->format));
    std::ranges::transform(allowed.values, exact.Output(i).values, allowed.values.begin(),
                           dxbc::Join);
  }
}

Pixels TestRun::AsPicture() const {
  const ImageFile file = ReadDeepImage(file_, kMaxTexels);
  Pixels pixels{file.image.Width(), file.image.Height()};
  for (const Levels& pixel : file.image.Pixels()) {
    for (int c = 0; c < 4; ++c)
      pixels.numbers.push_back(static_cast<float>(pixel[c] / (file.bits == 32 ? 1.0 : 255.0)));
  }
  return pixels;
}

std::size_t TestRun::IndexOf(const std::string& name) const {
  const bool of_call = name.empty() && !loaded_.shaders.back().returns.empty();
  return OutputNamed(of_call ? kReturned : name, loaded_.job.passes.back(), bound_);
}

Numbers TestRun::NumbersOf(std::size_t index) const {
  static const std::vector<Returned> kNone;
  return {allowed_[index],
          bound_.outputs[index].resource == kReturned ? loaded_.shaders.back().returns : kNone};
}

Pixels TestRun::Output(const std::string& name) const {
  const std::size_t index = IndexOf(name);
  const Numbers numbers = NumbersOf(index);
  Pixels pixels{numbers.Bounds().Width(), numbers.Bounds().Height()};
  numbers.Bounds().ForEach([&](int x, int y) {
    for (int c = 0; c < 4; ++c)
      pixels.numbers.push_back(c < numbers.Channels() ? numbers.In(written_[index], x, y, c)
                                                      : c == 3);
  });
  return pixels;
}

std::string TestRun::WhyNotConforming(const char* test) const {
  if (result_.Passed()) return "";
  return Describe(result_) + (test ? Reported(result_, test) : "");
}

std::string TestRun::WhyNotMatching(const std::string& name, const double* wanted, int channels,
                                    bool rounded, const char* test) const {
  if (std::ranges::any_of(result_.outputs, &CheckedOutput::IsOutside))
    return WhyNotConforming(test);
  const std::size_t index = IndexOf(name);
  const Numbers numbers = NumbersOf(index);
  if (numbers.Channels() > 4)
    throw InputError("{} has structures of {} numbers, and a formula may give four",
                     bound_.outputs[index].resource, numbers.Channels());
  const auto at = [&](int x, int y, int c) -> std::optional<ValueRange> {
    if (c >= channels) return {};
    const double number = wanted[4 * (std::size_t{1} * y * numbers.Bounds().Width() + x) + c];
    const double step = rounded && std::isfinite(number) ? std::abs(number) * 0x1p-23 : 0;
    return ValueRange{AsExact(number).lo - step, AsExact(number).hi + step};
  };
  Assertion assertion =
      Assess(numbers, numbers.Bounds(), at, numbers.OfFunction() ? 1 : options_.min_proved);
  if (assertion.outcome == Outcome::Passed) return "";

  std::string why = assertion.finding;
  if (!assertion.pictures.pattern.empty()) why += "\nIt looks " + assertion.pictures.pattern;
  for (const MadeUpInput& input : result_.made_up) {
    if (input.kind <= MadeUpInput::Kind::Sampler) why += "\nnote: " + input.note;
  }
  if (!test) return why;
  CheckResult shown = result_;
  assertion.pass = loaded_.job.passes.back().name;
  assertion.claim = (numbers.OfFunction() ? options_.function : bound_.outputs[index].resource) +
                    " is as the formula says";
  if (assertion.outcome == Outcome::Inconclusive) shown.doubts.push_back(assertion.finding);
  shown.assertions.push_back(std::move(assertion));
  return why + Reported(std::move(shown), test);
}

}  // namespace glassproof
