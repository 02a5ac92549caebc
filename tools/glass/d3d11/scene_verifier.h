#pragma once

#include <functional>
#include <iterator>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>
#include "glass/d3d11/edit_coverage.h"
#include "glass/d3d11/gpu.h"
#include "glass/d3d11/host_fault.h"
#include "glass/oracles.h"
#include "judge/tally.h"
#include "judge/verifier.h"

namespace glassproof {

struct VerifySettings {
  std::vector<Path> paths{std::begin(kPaths), std::end(kPaths)};
  bool stop_at_failure = false;  // and make no pictures
  bool cold_only = false;        // the first setup alone, which runs every shader
  bool remember = false;         // keeps the checks that passed, for when the scene comes again
  const HostFault* fault = nullptr;
  // If it is given, only the passes of these shader files are judged, and the others merely run.
  std::optional<std::set<std::string, std::less<>>> only_shaders;
  bool pictures = true;
  std::function<void(std::string step, double done)> progress;  // may be empty
  EditCoverage* coverage = nullptr;
};

// Draws a scene in each of the ways that an application may, and verifies every pass of each.
class SceneVerifier {
 public:
  explicit SceneVerifier(Gpu& gpu) : gpu_(gpu) {}

  // Leaves the result's names to the caller.
  SceneResult Verify(const Scene& scene, const VerifySettings& settings = {});

  std::vector<PassSummary> Summary() const { return tally_.Summary(PassNames()); }
  Tally TakeTally() { return std::exchange(tally_, {}); }
  void StopRemembering() { verifier_.StopRemembering(); }

 private:
  struct PathRun;

  Gpu& gpu_;
  Verifier verifier_;
  Tally tally_;
};

}  // namespace glassproof
