// Mutants run in worker processes, since one may hang a device or crash a compiler. A worker tells
// an empty line as a sign of life, and a line of JSON for its threshold and for each mutant.
#include <algorithm>
#include <chrono>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <thread>
#include <utility>
#include <variant>
#include <vector>

#include "cli/commands.h"
#include "device/worker.h"
#include "glass/scene_file.h"
#include "glass/sharpness/d3d11/mutant_trial.h"
#include "glass/test_scenes.h"
#include "io/text.h"
#include "report/report_folder.h"

namespace glassproof {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MutantResult, outcome, scene, pass, caught_by_threshold,
                                   caught_by_own_threshold)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mutant, file, line, column, kind, before, after)

namespace {

using Clock = std::chrono::steady_clock;
using nlohmann::json;

struct MutateOptions {
  GpuOptions gpu;
  fs::path output = kDefaultOutput;
  std::string filter = "*";  // of shader files
  std::string fixtures = "*";
  int sample = 0;  // 0: every mutant
  std::uint64_t seed = 1;
  int threshold = -1;   // in levels; -1: the least that passes the good shaders on this device
  int time_limit = 60;  // seconds without progress on one mutant
  int jobs = 0;         // 0: by the number of cores
};

// The ways in which a trial ends without a verdict. Its worker is of no further use.
constexpr const char *kHung = "hung", *kCrashed = "crashed", *kLostDevice = "lost the device";

// A mutant of a shader, or a fault of the host's side.
using Fault = std::variant<Mutant, const HostFault*>;

std::vector<Fault> ChooseFaults(const MutateOptions& options) {
  const auto chosen = [&](std::string_view name) {
    std::istringstream globs(options.filter);
    for (std::string glob; std::getline(globs, glob, ',');) {
      if (MatchesGlob(glob, name)) return true;
    }
    return false;
  };
  std::vector<Fault> mutants;
  for (const auto& [file, text] : ReadShaders(options.gpu.shaders)) {
    if (chosen(file)) std::ranges::move(MutantsOf(file, text), std::back_inserter(mutants));
  }
  const std::size_t of_shaders = mutants.size();
  if (of_shaders == 0 && !chosen("host"))
    throw InputError("no shader that matches --filter has anything to mutate");
  for (Dice dice(options.seed); options.sample > 0 && std::ssize(mutants) > options.sample;) {
    mutants.erase(mutants.begin() + dice.Between(0, static_cast<int>(mutants.size()) - 1));
  }
  // A sample is of the shaders' mutants, unless the filter leaves none.
  if (chosen("host") && (options.sample == 0 || of_shaders == 0)) {
    for (const HostFault& fault : HostFaults()) mutants.emplace_back(&fault);
  }
  return mutants;
}

std::string Describe(const Fault& fault) {
  if (const auto* host = std::get_if<const HostFault*>(&fault))
    return "host: " + std::string((*host)->what);
  const Mutant& m = std::get<Mutant>(fault);
  return fmt::format("{}:{}:{}  `{}` to `{}`", m.file, m.line, m.column, m.before, m.after);
}

// A faulty loop must not reach a GPU that others may be using, unless the user names it.
GpuOptions DeviceFor(const MutateOptions& options) {
  GpuOptions gpu = options.gpu;
  gpu.compile_all = true;  // so that a mutant differs from the good shaders by its change alone
  if (gpu.adapter.empty() && !gpu.require_hardware) gpu.adapter = "warp";
  return gpu;
}

int JobsFor(const MutateOptions& options, std::size_t mutants) {
  constexpr std::size_t kMutantsWorthAWorker = 40;
  const std::size_t cores = std::clamp(std::thread::hardware_concurrency(), 1u, 8u);
  return options.jobs > 0 ? options.jobs
                          : static_cast<int>(std::min(cores, 1 + mutants / kMutantsWorthAWorker));
}

MutantResult Try(MutantTrial& trial, const Gpu& gpu, const Fault& fault, int threshold) try {
  const auto* mutant = std::get_if<Mutant>(&fault);
  return mutant ? trial.Try(*mutant, threshold) : trial.Try(*std::get<1>(fault));
} catch (const DeviceHang&) {
  return {kHung};
} catch (const DeviceError&) {
  return {kLostDevice};
} catch (const detail::Failure&) {
  if (SUCCEEDED(gpu.Device()->GetDeviceRemovedReason())) throw;
  return {kLostDevice};
}

bool EndsItsWorker(const MutantResult& result) {
  return result.outcome == kHung || result.outcome == kCrashed || result.outcome == kLostDevice;
}

Status RunWorker(const MutateOptions& options, std::size_t first) {
  const std::vector<Fault> mutants = ChooseFaults(options);
  Gpu gpu(DeviceFor(options));
  MutantTrial trial(gpu, ReadShaders(options.gpu.shaders), options.fixtures,
                    [] { TellSupervisor(""); });
  const int threshold = options.threshold >= 0 ? options.threshold : trial.LeastThreshold();
  TellSupervisor(std::to_string(threshold));
  for (std::size_t i = first; i < mutants.size(); i += JobsFor(options, mutants.size())) {
    const MutantResult result = Try(trial, gpu, mutants[i], threshold);
    TellSupervisor(json(result).dump());
    if (EndsItsWorker(result)) break;
  }
  return Status::Passed;
}

struct Score {
  std::vector<MutantResult> results;
  int threshold = 0;
};

Score Supervise(const MutateOptions& options, const std::vector<Fault>& mutants) {
  constexpr int kMutantsInAWorkersLife = 120;  // a driver may never free a shader
  struct Lane {
    std::size_t next;
    std::unique_ptr<Worker> worker;
    bool ready = false;  // it has verified the good shaders
    Clock::time_point heard;
    int tried = 0;       // by this worker
    bool spent = false;  // its worker is to be replaced
  };
  std::vector<Lane> lanes(JobsFor(options, mutants.size()));
  for (std::size_t i = 0; i < lanes.size(); ++i) lanes[i].next = i;

  Score score{std::vector<MutantResult>(mutants.size())};
  std::size_t done = 0;
  const auto record = [&](Lane& lane, const MutantResult& result) {
    Print("[{}/{}] {}: {}{}", ++done, mutants.size(), Describe(mutants[lane.next]), result.outcome,
          result.pass.empty() ? "" : " at " + result.pass + " in " + result.scene);
    score.results[lane.next] = result;
    lane.next += lanes.size();
    lane.spent = ++lane.tried >= kMutantsInAWorkersLife || EndsItsWorker(result);
  };

  for (; done < mutants.size(); Sleep(50)) {
    for (Lane& lane : lanes) {
      if (lane.next >= mutants.size()) continue;
      if (!lane.worker) {
        lane = {lane.next, std::make_unique<Worker>(std::to_string(lane.next)), false,
                Clock::now()};
      }
      for (const std::string& line : lane.worker->Lines()) {
        if (lane.spent) break;
        lane.heard = Clock::now();
        if (line.empty()) continue;
        if (std::exchange(lane.ready, true)) {
          record(lane, json::parse(line));
        } else {
          score.threshold = json::parse(line);
        }
      }
      if (lane.spent) {
        lane.worker.reset();
        continue;
      }
      const bool silent = Clock::now() - lane.heard > std::chrono::seconds(options.time_limit);
      if (lane.next >= mutants.size() || (!silent && !lane.worker->Ending())) continue;
      if (!lane.ready && (silent || lane.worker->Ending() == Status::NoDevice))
        throw DeviceError(silent ? "the good shaders hang, or need a longer --time-limit"
                                 : "the device failed before any mutation");
      if (!lane.ready) throw InputError("the shaders could not be verified before any mutation");
      record(lane, {lane.worker->Ending() ? kCrashed : kHung});
      lane.worker.reset();
    }
  }
  return score;
}

Status MutateInto(ReportFolder& folder, const MutateOptions& options) {
  const std::vector<Fault> mutants = ChooseFaults(options);
  FindScenes({}, options.fixtures);  // refuses a glob that matches none
  folder.Begin({});
  const DeviceInfo device = Gpu(DeviceFor(options)).Info();
  Print("{}\n{}\nVerifying the good shaders, then {} mutants.", Headline(device), device.compiler,
        mutants.size());

  const Score score = Supervise(options, mutants);
  json rows = json::array(), host_rows = json::array();
  std::map<std::string, int> outcomes;
  std::size_t host_caught = 0;
  for (std::size_t i = 0; const MutantResult& result : score.results) {
    const Fault& fault = mutants[i++];
    if (const auto* host = std::get_if<const HostFault*>(&fault)) {
      host_rows.push_back({{"kind", (*host)->kind},
                           {"fault", (*host)->what},
                           {"outcome", result.outcome},
                           {"scene", result.scene},
                           {"pass", result.pass}});
      host_caught += result.outcome == "caught" ? 1 : 0;
    } else {
      rows.emplace_back(result).update(json(std::get<Mutant>(fault)));
      ++outcomes[result.outcome];
    }
  }
  const int caught = outcomes["caught"];
  const int unchanged = outcomes["no output changed"], within = outcomes["within rounding"];
  const int escaped = outcomes["escaped"], broken = outcomes["did not compile"];
  const int hung = outcomes[kHung], crashed = outcomes[kCrashed], lost = outcomes[kLostDevice];
  const auto by_threshold =
      std::ranges::count_if(score.results, &MutantResult::caught_by_threshold);
  const auto by_own = std::ranges::count_if(score.results, &MutantResult::caught_by_own_threshold);
  const int survived = unchanged + within + escaped;
  const json report{{"adapter", device.adapter},
                    {"compiler", device.compiler},
                    {"shader_hash", device.shader_hash},
                    {"caught", caught},
                    {"survived", survived},
                    {"did_not_compile", broken},
                    {"hung", hung},
                    {"crashed", crashed},
                    {"lost_device", lost},
                    {"threshold", score.threshold},
                    {"caught_by_threshold", by_threshold},
                    {"caught_by_own_threshold", by_own},
                    {"mutants", rows},
                    {"host_faults_caught", host_caught},
                    {"host_faults", host_rows}};
  folder.Finish(
      {{"mutants.json", report.dump(1, ' ', false, json::error_handler_t::replace) + '\n'}});

  Print("");
  if (!host_rows.empty()) Print("{} of {} host faults are caught.", host_caught, host_rows.size());
  if (!rows.empty()) {
    Print("{} caught, {} survived, {} did not compile", caught, survived, broken);
    if (hung + crashed + lost > 0)
      Print("With no verdict: {} hung, {} crashed, {} lost the device", hung, crashed, lost);
    Print("Of the survivors, {} changed no output, {} stayed within rounding and {} escaped.",
          unchanged, within, escaped);
    Print(
        "A fixed threshold of {} levels on the finished frame catches {}, and one tuned for each "
        "fixture {}.",
        score.threshold, by_threshold, by_own);
    if (caught + survived == 0)
      throw InputError("no mutant got a verdict, so nothing was measured");
  }
  return escaped == 0 && host_caught == host_rows.size() ? Status::Passed : Status::Differs;
}

Status Mutate(const MutateOptions& options) {
  if (const auto& first = OrdersOfWorker()) return RunWorker(options, std::stoul(*first));
  ReportFolder folder(options.output, ReportKind::Mutants);
  return folder.Run([&] { return MutateInto(folder, options); });
}

void DeclareMutate(Command& command, MutateOptions& options) {
  command.File("--out", options.output, "The folder for mutants.json");
  command.Text("--filter", options.filter,
               "Only the shader files whose names match one of these globs, with commas between; "
               "\"host\" for the host faults");
  command.Text("--fixtures", options.fixtures, "Only the fixtures whose names match this glob");
  command.Within("--sample", options.sample, 1, INT_MAX,
                 "Try only this many mutants, picked by --seed");
  command.Number("--seed", options.seed, "Picks the sample");
  command.Within(
      "--threshold", options.threshold, 0, 255,
      "Levels of the fixed threshold to compare with; the least that passes unless given");
  command.Within("--time-limit", options.time_limit, 1, INT_MAX, "Seconds that one scene may take");
  command.Within("--jobs", options.jobs, 1, 64, "Worker processes");
  command.DeviceAndShaders(options.gpu);
}

}  // namespace

CommandSpec MutateCommand() {
  return SpecOf("mutate", "Measure which faults verify catches", DeclareMutate, Mutate,
                ReportKind::Mutants);
}

}  // namespace glassproof
