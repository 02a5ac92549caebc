#include "glass/sharpness/d3d11/mutant_trial.h"
#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "glass/d3d11/recorder.h"
#include "glass/scene_file.h"
#include "io/image_difference.h"

namespace glassproof {
namespace {

std::set<std::string> FilesRun(Gpu& gpu, const Scene& scene, Path path) {
  std::set<std::string> files;
  gpu.ListPasses(scene, path, [&](const PassCall& call, const PassLabel&) {
    if (call.spec->shader.empty()) return;
    if (!call.compute) files.insert("triangle.hlsl");
    const auto& shader = gpu.Executor().Shaders().Get(detail::Executor::VariantOf(call));
    for (const auto& [name, text] : shader.files) files.insert(name);
  });
  return files;
}

int LevelsApart(const Image8& a, const Image8& b) { return CompareImages(a, b, 255).worst; }

// Of a texture that a pass fills, only the pixels that it was asked for are ever read.
Islands PixelsThatCount(const PassCall& call) {
  return call.spec->output == DXGI_FORMAT_UNKNOWN ? call.output->Bounds() : call.Written();
}

bool Same(const SharedReadback& a, const SharedReadback& b, const Region& region) {
  return !a || a->Equals(*b, region & a->bounds, {});
}

Image8 LevelsOf(const Readback& pixels, const Region& region) {
  return Image8::Of(region & pixels.bounds, [view = pixels.View()](int x, int y) {
    return reference::ToRgba8(view.Texel(x, y));
  });
}

}  // namespace

MutantTrial::MutantTrial(Gpu& gpu, ShaderSources good, const std::string& fixtures,
                         std::function<void()> progress)
    : gpu_(gpu),
      verifier_(gpu),
      good_executor_(gpu.Device()),
      good_(std::move(good)),
      progress_(std::move(progress)) {
  gpu.Configure(good_executor_.Shaders());
  good_executor_.Shaders().SetSources(good_);
  for (const SceneFile& fixture : FindScenes({}, fixtures)) {
    const auto scene = std::make_shared<const Scene>(ReadScene(fixture.file));
    const auto frame = std::make_shared<const Image8>(reference::Render(*scene));
    for (const Path path : kPaths) {
      // The smoke fixtures use every parameter at once, so they catch the most.
      const double cost =
          fixture.name.starts_with("smoke-") ? 0 : static_cast<double>(frame->Bounds().Area());
      Case& one = cases_.emplace_back(
          Case{fixture.name, scene, frame, path, FilesRun(gpu, *scene, path), cost});
      if (const std::string pass = FailingPass(one); !pass.empty()) {
        throw InputError("the shaders fail before any mutation: {}, pass {}", fixture.name, pass);
      }
      one.threshold = Distance(one);
      least_threshold_ = std::max(least_threshold_, one.threshold);
    }
  }
  verifier_.StopRemembering();
  std::ranges::stable_sort(cases_, {}, &Case::cost);
}

// Of the finished frame from the reference's, in levels.
int MutantTrial::Distance(const Case& one) {
  progress_();
  return LevelsApart(gpu_.Render(*one.scene, one.path), *one.reference);
}

std::string MutantTrial::FailingPass(const Case& one, const HostFault* fault) {
  progress_();
  const VerifySettings settings{.paths = {one.path},
                                .stop_at_failure = true,
                                .cold_only = !fault,
                                .remember = true,
                                .fault = fault};
  return verifier_.Verify(*one.scene, settings).FailingPass();
}

// Runs each pass with the mutant and with the good shaders, on the same inputs. Two values that
// differ by rounding alone are stored at most one level apart. A float target needs no such test:
// its intervals, which the mutant has kept to, are that rounding.
MutantResult MutantTrial::ClassifySurvivor(const Mutant& mutant) {
  MutantResult result{"no output changed"};
  for (const Case& one : cases_) {
    if (!one.files.contains(mutant.file)) continue;
    progress_();
    Recorder mutated(gpu_, gpu_.Executor(), {}), good(gpu_, good_executor_, {});
    gpu_.ListPasses(*one.scene, one.path, [&](const PassCall& call, const PassLabel&) {
      const RecordedPass a = mutated.Run(call, true), b = good.Run(call, true);
      const Islands counted = PixelsThatCount(call);
      for (const Region& region : counted.Regions()) {
        if (Same(a.stored, b.stored, region) && Same(a.probe, b.probe, region)) continue;
        if (a.stored->format.encoding == Encoding::Unorm8 &&
            LevelsApart(LevelsOf(*a.stored, region), LevelsOf(*b.stored, region)) > 1) {
          result = {"escaped", one.name, std::string(call.spec->name)};
        } else if (result.outcome != "escaped") {
          result.outcome = "within rounding";
        }
      }
    });
  }
  return result;
}

MutantResult MutantTrial::Try(const HostFault& fault) {
  gpu_.SetShaders(good_);
  for (const Case& one : cases_) {
    if (const std::string pass = FailingPass(one, &fault); !pass.empty())
      return {"caught", one.name, pass};
  }
  return {"escaped"};
}

MutantResult MutantTrial::Try(const Mutant& mutant, int threshold) try {
  ShaderSources sources = good_;
  sources[mutant.file] = mutant.ApplyTo(sources[mutant.file]);
  gpu_.SetShaders(sources);

  MutantResult result;
  for (const Case& one : cases_) {
    if (!one.files.contains(mutant.file)) continue;
    result = {"caught", one.name, FailingPass(one)};
    if (!result.pass.empty()) break;
  }
  if (result.pass.empty()) result = ClassifySurvivor(mutant);
  if (result.outcome == "no output changed") return result;
  for (const Case& one : cases_) {
    if (!one.files.contains(mutant.file)) continue;
    const int apart = Distance(one);
    if (apart > one.threshold) result.caught_by_own_threshold = true;
    result.caught_by_threshold = apart > threshold;
    if (result.caught_by_threshold) break;
  }
  return result;
} catch (const detail::ShaderFailure&) {
  return {"did not compile"};
}

}  // namespace glassproof
