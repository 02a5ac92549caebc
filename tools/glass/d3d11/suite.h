#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "glass/d3d11/scene_verifier.h"
#include "glass/scene_file.h"

namespace glassproof {

// Verifies many scenes. One scene keeps either the CPU or the GPU waiting most of the time, so
// several run at once, each on a device of its own.
class SuiteVerifier {
 public:
  // `gpu` is the first of `devices`, and was made from `options`.
  SuiteVerifier(Gpu& gpu, GpuOptions options, unsigned devices);

  // Hands over each result in the scenes' order, on the caller's thread. If a scene throws, so does
  // this, in its turn.
  void Verify(std::span<const SceneFile> scenes, const VerifySettings& settings,
              const std::function<void(const SceneFile&, SceneResult)>& take);

  // Of the results that the last Verify handed over.
  std::vector<PassSummary> Summary() const { return tally_.Summary(PassNames()); }

 private:
  struct Worker {
    std::optional<Gpu> gpu;  // the first has the caller's
    std::optional<SceneVerifier> verifier;
  };

  SceneVerifier& VerifierOf(Worker& worker);

  GpuOptions options_;
  std::vector<Worker> workers_;
  std::mutex making_;
  Tally tally_;
};

}  // namespace glassproof
