#include "bench/benchmarks.h"

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "bench/blurs.h"
#include "bench/executor.h"
#include "bench/first_frame.h"
#include "bench/one_dispatch.h"
#include "bench/player.h"
#include "bench/runner.h"
#include "device/compiler.h"
#include "device/gpu_timer.h"
#include "glass/oracles.h"
#include "io/text.h"

namespace glassproof {
namespace {

double SecondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

class Benchmarks {
 public:
  Benchmarks(Gpu& gpu, const GpuOptions& options) : gpu_(gpu), options_(options), timer_(gpu) {}

  void Register(const Resolution& resolution) {
    std::set<std::string> taken;
    const auto add = [&](std::string_view kind, std::string_view what, const std::string& path,
                         std::function<double()> time,
                         std::function<benchmark::UserCounters()> counters = {}) {
      const std::string name = fmt::format("{}/{}/{}/{}", kind, what, path, resolution.name);
      if (taken.insert(name).second) AddBenchmark(name, std::move(time), std::move(counters));
    };

    for (const Workload& load : FrameWorkloads()) {
      for (const Path path : kPaths) {
        add("frame", load.name, NameOf(path),
            [&, path] { return TimeFrame(load, resolution, path); });
      }
      for (const bool in_one : {true, false}) {
        if (load.name != "small-panel" && load.name != "button") break;
        add("frame", fmt::format("thin-{}-in-{}", load.name, in_one ? "one" : "two"),
            NameOf(Path::Compute), [&, in_one] { return TimeThin(load, resolution, in_one); });
      }
      if (load.name == "small-panel" || load.name == "large-panel") {
        add("frame", load.name, "reference",
            [&] { return TimeReference(SceneOf(load, resolution)); });
      }
    }
    for (const Path path : {Path::Pixel, Path::Compute}) {
      add("frame", "player", NameOf(path), [&, path] {
        gpu_.Draw(gpu_.FrameOf(SceneOf(FrameWorkloads().front(), resolution), path, target_));
        PlayerTrial trial(gpu_, options_, target_, path);
        return timer_.Time([&] { trial.Run(); });
      });
    }
    for (const BlurMethod& method : kBlurMethods) {
      for (const Path path : {Path::Pixel, Path::Compute}) {
        add(
            "frame", method.name, NameOf(path),
            [&, path] {
              BlurTrial& trial = BlursAt(resolution);
              return timer_.Time([&] { trial.Run(method, path); });
            },
            [&, path]() -> benchmark::UserCounters {
              const BlurError error = BlursAt(resolution).ErrorOf(method, path);
              return {{"worst_error", error.worst}, {"rms_error", error.rms}};
            });
      }
    }
    for (const Workload& load : PassWorkloads()) {
      for (const Path path : kPaths) {
        for (const bool unfused : {false, true}) {
          for (const std::string_view pass : PassesOf(load, path, unfused)) {
            add("pass", pass, NameOf(path), [&, path, unfused, pass] {
              return TimePass(load, resolution, path, unfused, pass);
            });
          }
        }
      }
    }
    for (const std::string_view pass :
         {"background", "blur_h", "blur_v", "shadow", "glass", "composite"}) {
      add("pass", pass, "reference", [&, pass] { return TimeReferencePass(resolution, pass); });
    }
    for (const std::string_view load : kExecutorLoads) {
      if (load == "tile" && compiler_->IsWines()) continue;  // which has no barriers
      const auto trial = [&, load]() -> ExecutorTrial& { return ExecutorAt(load, resolution); };
      const auto counters = [trial]() -> benchmark::UserCounters {
        return {{"instructions", trial().Instructions()}};
      };
      add(
          "execute", load, "reference",
          [trial] {
            const auto start = Clock::now();
            trial().RunOnCpu();
            return SecondsSince(start);
          },
          counters);
      add(
          "execute", load, "device",
          [this, trial] { return timer_.Time([&] { trial().RunOnDevice(); }); }, counters);
    }
    if (gpu_.CompilesShaders()) return;  // an application starts from the shipped bytecode
    for (const Workload& load : StartupWorkloads()) {
      for (const bool prepared : {false, true}) {
        add("startup", std::string(load.name) + (prepared ? "-prepared" : ""), NameOf(Path::Auto),
            [&, prepared] {
              return TimeFirstFrame(options_, SceneOf(load, resolution), prepared);
            });
      }
    }
  }

 private:
  // The last scene is kept, since its benchmarks run one after another.
  const Scene& SceneOf(const Workload& load, const Resolution& resolution) {
    if (load_ != &load || resolution_ != &resolution) {
      load_ = &load;
      resolution_ = &resolution;
      scene_ = load.make(resolution);
      target_ = gpu_.CreateTarget(scene_);
      reference_passes_.clear();
      blurs_.reset();
    }
    return scene_;
  }

  BlurTrial& BlursAt(const Resolution& resolution) {
    const Scene& scene = SceneOf(FrameWorkloads().front(), resolution);
    return blurs_ ? *blurs_ : blurs_.emplace(gpu_, *scene.background_image);
  }

  ExecutorTrial& ExecutorAt(std::string_view load, const Resolution& resolution) {
    const std::pair wanted(load, &resolution);
    if (std::exchange(executed_, wanted) != wanted)
      executor_.emplace(gpu_, compiler_, load, resolution.width, resolution.height);
    return *executor_;
  }

  double TimeFrame(const Workload& load, const Resolution& resolution, Path path) {
    detail::Frame frame = gpu_.FrameOf(SceneOf(load, resolution), path, target_);
    // As in a host's renderer, the backdrop is a texture that is already there.
    if (const auto* background = std::get_if<detail::Background>(&frame.backdrop)) {
      const detail::Picture& backdrop = background->image;
      frame.backdrop = detail::HostBackdrop{backdrop.surface.srv.Get(),
                                            load.change == Change::Backdrop ? 0 : backdrop.id};
    }

    if (load.change >= Change::InPlace) {
      const bool readable = load.change != Change::InPlaceTargetOnly;
      frame.backdrop = detail::HostBackdrop{readable ? target_.srv.Get() : nullptr};
      gpu_.Draw(
          gpu_.FrameOf({scene_.width, scene_.height, {}, scene_.background_image}, path, target_));
      if (load.change >= Change::InPlaceNoUav) frame.target_uav = nullptr;
    }

    int count = 0;
    const auto draw = [&] {
      const float step = ++count % 32 < 16 ? 1.0f : -1.0f;
      if (load.change == Change::Position)
        std::get<detail::Panel>(frame.elements[0]).rect.x += 3 * step;
      if (load.change == Change::Light) frame.light_angle += 1;
      if (load.change == Change::Everything) gpu_.Pipeline().ForgetResults();
      gpu_.Draw(frame);
    };
    if (load.change != Change::Backdrop) draw();  // fills the caches, or the pool
    return timer_.Time(draw);
  }

  double TimeThin(const Workload& load, const Resolution& resolution, bool in_one) {
    detail::Frame frame = gpu_.FrameOf(SceneOf(load, resolution), Path::Compute, target_);
    frame.backdrop =
        detail::HostBackdrop{std::get<detail::Background>(frame.backdrop).image.surface.srv.Get()};
    if (!thin_) thin_.emplace(gpu_, compiler_);
    thin_->Run(frame, in_one);  // compiles
    return timer_.Time([&] { thin_->Run(frame, in_one); });
  }

  // All the steps of that pass in one frame: every round of a flood, for one.
  double TimePass(const Workload& load, const Resolution& resolution, Path path, bool unfused,
                  std::string_view pass) {
    std::optional<ShowingWork> showing;
    if (unfused) showing.emplace(gpu_);
    double seconds = 0;
    const detail::Frame frame = gpu_.FrameOf(SceneOf(load, resolution), path, target_);
    gpu_.Pipeline().ForgetResults();
    gpu_.Draw(frame, [&](const PassCall& call, const PassLabel&) {
      if (call.spec->name == pass) {
        seconds += timer_.Time([&] { gpu_.Executor().Run(call); });
      } else if (seconds == 0) {
        gpu_.Executor().Run(call);  // the passes before it make its real inputs
      }
    });
    gpu_.Pipeline().ForgetResults();
    return seconds;
  }

  std::vector<std::string_view> PassesOf(const Workload& load, Path path, bool unfused) {
    std::optional<ShowingWork> showing;
    if (unfused) showing.emplace(gpu_);
    std::vector<std::string_view> passes;
    gpu_.ListPasses(load.make({"", 64, 36}), path, [&](const PassCall& call, const PassLabel&) {
      passes.push_back(call.spec->name);
    });
    return passes;
  }

  static double TimeReference(const Scene& scene) {
    const auto start = Clock::now();
    benchmark::DoNotOptimize(reference::Render(scene));
    return SecondsSince(start);
  }

  // An observer is called as each pass ends, so one frame gives a time for every pass.
  double TimeReferencePass(const Resolution& resolution, std::string_view wanted) {
    const Scene& scene = SceneOf(PassWorkloads().front(), resolution);
    std::vector<double>& times = reference_passes_[wanted];
    if (times.empty()) {
      auto start = Clock::now();
      reference::RenderExact(scene, [&](int, std::string_view pass, const Texture&) {
        reference_passes_[pass].push_back(SecondsSince(start));
        start = Clock::now();
      });
    }
    const double seconds = times.back();
    times.pop_back();
    return seconds;
  }

  Gpu& gpu_;
  const GpuOptions& options_;
  GpuTimer timer_;
  const Workload* load_ = nullptr;
  const Resolution* resolution_ = nullptr;
  Scene scene_;
  Surface target_;
  std::optional<BlurTrial> blurs_;
  std::optional<OneDispatchTrial> thin_;
  SharedCompiler compiler_ = LoadCompiler(options_.compiler);
  std::pair<std::string_view, const Resolution*> executed_;
  std::optional<ExecutorTrial> executor_;
  std::map<std::string_view, std::vector<double>> reference_passes_;
};

}  // namespace

std::string RunBenchmarks(Gpu& gpu, const GpuOptions& options,
                          std::span<const Resolution> resolutions, const std::string& filter) {
  Benchmarks benchmarks(gpu, options);
  for (const Resolution& resolution : resolutions) benchmarks.Register(resolution);
  return RunAddedBenchmarks(gpu.Info(), filter);
}

}  // namespace glassproof
