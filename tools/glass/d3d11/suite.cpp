#include "glass/d3d11/suite.h"

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <future>
#include <span>
#include <stop_token>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "io/progress.h"

namespace glassproof {

SuiteVerifier::SuiteVerifier(Gpu& gpu, const GpuOptions& options, unsigned devices) {
  verifiers_.emplace_back(gpu);
  while (verifiers_.size() < devices) verifiers_.emplace_back(other_gpus_.emplace_back(options));
}

void SuiteVerifier::Verify(std::span<const SceneFile> scenes, const VerifySettings& settings,
                           const std::function<void(const SceneFile&, SceneResult)>& take) {
  std::vector<std::promise<std::pair<SceneResult, Tally>>> outcomes(scenes.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&](const std::stop_token& stop, SceneVerifier* verifier) {
    for (std::size_t i = 0; !stop.stop_requested() && (i = next++) < scenes.size();) try {
        Progress progress(scenes[i].name);
        VerifySettings own = settings;
        own.progress = [&](std::string step, double done) {
          progress.Reach(std::move(step), done);
        };
        SceneResult result = verifier->Verify(ReadScene(scenes[i].file), own);
        outcomes[i].set_value({std::move(result), verifier->TakeTally()});
      } catch (...) {
        next = scenes.size();
        verifier->TakeTally();
        outcomes[i].set_exception(std::current_exception());
      }
  };
  std::vector<std::jthread> workers;
  for (SceneVerifier& verifier : verifiers_) workers.emplace_back(work, &verifier);

  tally_ = {};
  for (std::size_t i = 0; i < scenes.size(); ++i) {
    auto [result, tally] = outcomes[i].get_future().get();
    tally_.Add(tally);
    take(scenes[i], std::move(result));
  }
}

}  // namespace glassproof
