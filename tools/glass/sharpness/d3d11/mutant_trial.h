#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "glass/d3d11/scene_verifier.h"
#include "glass/sharpness/mutants.h"

namespace glassproof {

struct MutantResult {
  // "caught", "did not compile", or for a survivor "no output changed", "within rounding" (on the
  // same inputs, no pixel of any 8-bit pass moves by more than a level) or "escaped".
  std::string outcome;
  std::string scene, pass;  // that caught it
  // Whether comparing finished frames would do: with one threshold for all fixtures, and with each
  // fixture's own, the least that passes the good shaders on this device.
  bool caught_by_threshold = false, caught_by_own_threshold = false;
};

// Verifies mutants of the shaders, and host faults, on the built-in fixtures, quickest first.
class MutantTrial {
 public:
  // Verifies the good shaders on the fixtures that match the glob; `progress` is called after each
  // scene. Throws if they fail.
  MutantTrial(Gpu& gpu, ShaderSources good, const std::string& fixtures,
              std::function<void()> progress);

  // The least fixed threshold on the finished frame, in levels, that passes the good shaders here.
  int LeastThreshold() const { return least_threshold_; }

  MutantResult Try(const Mutant& mutant, int threshold);
  MutantResult Try(const HostFault& fault);

 private:
  // A fixture on one path.
  struct Case {
    std::string name;
    std::shared_ptr<const Scene> scene;
    std::shared_ptr<const Image8> reference;
    Path path;
    std::set<std::string> files;  // the shader files that it runs
    double cost;
    int threshold = 0;  // the distance of the good shaders' frame from the reference
  };

  int Distance(const Case& one);
  std::string FailingPass(const Case& one, const HostFault* fault = nullptr);
  MutantResult ClassifySurvivor(const Mutant& mutant);

  Gpu& gpu_;
  SceneVerifier verifier_;
  detail::Executor good_executor_;
  ShaderSources good_;
  std::function<void()> progress_;
  std::vector<Case> cases_;
  int least_threshold_ = 0;
};

}  // namespace glassproof
