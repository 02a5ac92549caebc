#include "glass/d3d11/suite.h"

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <future>
#include <mutex>
#include <span>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "io/progress.h"

namespace glassproof {

SuiteVerifier::SuiteVerifier(Gpu& gpu, GpuOptions options, unsigned devices)
    : options_(std::move(options)), workers_(devices) {
  workers_.front().verifier.emplace(gpu);
}

// Making a device takes as long as several scenes, so the first ones work meanwhile.
SceneVerifier& SuiteVerifier::VerifierOf(Worker& worker) {
  if (worker.verifier) return *worker.verifier;
  const std::lock_guard lock(making_);
  return worker.verifier.emplace(worker.gpu.emplace(options_));
}

void SuiteVerifier::Verify(std::span<const SceneFile> scenes, const VerifySettings& settings,
                           const std::function<void(const SceneFile&, SceneResult)>& take) {
  std::vector<std::promise<std::pair<SceneResult, Tally>>> outcomes(scenes.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&](const std::stop_token& stop, Worker* worker) {
    std::size_t i = scenes.size();
    try {
      SceneVerifier& verifier = VerifierOf(*worker);
      verifier.TakeTally();  // of a scene that threw
      while (!stop.stop_requested() && (i = next++) < scenes.size()) {
        Progress progress(scenes[i].name);
        VerifySettings own = settings;
        own.progress = [&](std::string step, double done) {
          progress.Reach(std::move(step), done);
        };
        SceneResult result = verifier.Verify(ReadScene(scenes[i].file), own);
        outcomes[i].set_value({std::move(result), verifier.TakeTally()});
      }
    } catch (...) {
      // If its device could not be made, the next scene has the error.
      if (const std::size_t after = next.exchange(scenes.size()); i >= scenes.size()) i = after;
      if (i < scenes.size()) outcomes[i].set_exception(std::current_exception());
    }
  };
  std::vector<std::jthread> threads;
  for (Worker& worker : workers_) threads.emplace_back(work, &worker);

  tally_ = {};
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    auto [result, tally] = outcomes[i].get_future().get();
    tally_.Add(tally);
    take(scenes[i], std::move(result));
  }
}

}  // namespace glassproof
