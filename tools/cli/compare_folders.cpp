// The old shaders' bytecode is the oracle of the new ones, on every fixture that they draw
// otherwise.
#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "bench/benchmarks.h"
#include "cli/compare.h"
#include "device/compiler.h"
#include "device/time_ratio.h"
#include "glass/d3d11/scene_verifier.h"
#include "glass/scene_file.h"
#include "io/image_difference.h"
#include "io/text.h"
#include "judge/findings.h"
#include "suite/tree.h"

namespace glassproof {
namespace {

class FolderComparer {
 public:
  FolderComparer(const CompareOptions& options, const ShaderSources& before,
                 const ShaderSources& after)
      : gpu_(OptionsFor(options)),
        old_executor_(gpu_.Device()),
        verifier_(gpu_),
        coverage_(before, after, options.gpu.compiler),
        after_(after) {
    old_executor_.Shaders().SetCompiler(LoadCompiler(options.gpu.compiler));
    old_executor_.Shaders().SetSources(before);
    for (const auto& [file, text] : detail::EmbeddedShaders()) {
      if (!file.ends_with(".hlsl") || detail::Fingerprint(detail::WithIncludes(before, file)) ==
                                          detail::Fingerprint(detail::WithIncludes(after, file)))
        continue;
      likeness_[file] = Likeness::Identical;
      for (const detail::ShaderVariant& variant : VariantsOf(file))
        gpu_.accepted[detail::VariantName(variant)] = old_executor_.Shaders().Get(variant).code;
    }
    result_.device = gpu_.Info();
    result_.reason = "Every fixture is drawn to the same bits, on every path.";
  }

  void Compare(const SceneFile& fixture) {
    const Scene scene = ReadScene(fixture.file);
    for (const Path path : kPaths) {
      std::set<std::string, std::less<>> run;
      const SharedReadback old_frame =
          Draw(scene, path, [&](const PassCall& call, const PassLabel&) {
            if (const std::string file = DifferingFileOf(call); !file.empty()) run.insert(file);
            coverage_.Note(gpu_, call, call.output->format);
            old_executor_.Run(call);
          });
      if (run.empty() && !result_.before.Empty()) continue;
      const SharedReadback new_frame = Draw(scene, path, {});
      const Image8 before = old_frame->ToImage8(), after = new_frame->ToImage8();

      const std::string where = fmt::format("{} on the {} path", fixture.name, NameOf(path));
      const ImageDifference difference = CompareImages(before, after, 0);
      if (const double size = 1.0 * difference.worst * static_cast<double>(difference.count);
          size > largest_)
        std::tie(largest_, result_.pictured, result_.before, result_.after) =
            std::tie(size, where, before, after);
      std::erase_if(run,
                    [&](const std::string& file) { return likeness_[file] == Likeness::Changed; });
      // The frames' own bits, since a picture shows neither ten bits nor what lies beyond 0..1.
      if (old_frame->hash != new_frame->hash && !run.empty()) Judge(scene, path, run, where);
    }
  }

  // Frames that agree say nothing of code that drew none of them, nor wide bounds of those that
  // differ.
  void WeighEvidence() {
    const std::vector<ShaderEdit> edits = coverage_.Conclude();
    for (const ShaderEdit& edit : edits) {
      if (edit.ran) continue;
      for (auto& [file, likeness] : likeness_) {
        if (detail::WithIncludes(after_, file).contains(edit.file))
          likeness = std::max(likeness, Likeness::Inconclusive);
      }
    }
    if (const std::string unrun = DescribeUnrun(edits); !unrun.empty())
      Worsen(Likeness::Inconclusive, unrun);

    for (const auto& [file, proved] : best_proved_) {
      if (proved >= kWellProved) continue;
      likeness_[file] = std::max(likeness_[file], Likeness::Inconclusive);
      Worsen(
          Likeness::Inconclusive,
          fmt::format("{} draws differently, and the bounds are too wide to tell by how much: at "
                      "best {:.1f}% of a pass's pixels are proved.",
                      file, 100 * proved));
    }
  }

  // Each pass of a shader that differs, or of all if none does, on the first scene that runs it.
  void Time() {
    const Resolution resolution = ParseResolution(gpu_.Info().software ? "192x108" : "1080p");
    result_.timed_at = resolution.name;
    GpuTimer timer(gpu_);
    std::set<std::tuple<std::string_view, std::string_view, Path>> timed;
    for (const auto& loads : {PassWorkloads(), FrameWorkloads()}) {
      for (const Workload& load : loads) {
        const Scene scene = load.make(resolution);
        for (const Path path : kPaths) {
          const auto wanted = [&](const PassCall& call) {
            return !call.spec->shader.empty() &&
                   (likeness_.empty() ? path == Path::Compute : !DifferingFileOf(call).empty()) &&
                   !timed.contains({call.spec->name, call.spec->shader, path});
          };
          bool any = false;
          gpu_.ListPasses(scene, path,
                          [&](const PassCall& call, const PassLabel&) { any |= wanted(call); });
          if (!any) continue;
          gpu_.ListPasses(scene, path, [&](const PassCall& call, const PassLabel&) {
            if (!wanted(call)) return gpu_.Executor().Run(call);
            timed.emplace(call.spec->name, call.spec->shader, path);
            PassTimes& times = result_.times.emplace_back(TimeBoth(
                timer, [&] { old_executor_.Run(call); }, [&] { gpu_.Executor().Run(call); }));
            times.pass = call.spec->name, times.path = NameOf(path),
            times.shader = call.spec->shader;
            if (!likeness_.empty()) times.likeness = likeness_.at(DifferingFileOf(call));
          });
        }
      }
    }
  }

  ShaderComparison TakeResult() { return std::move(result_); }

 private:
  static GpuOptions OptionsFor(const CompareOptions& options) {
    GpuOptions gpu = options.gpu;
    gpu.shaders = options.after;
    gpu.ignore_accepted = true;
    return gpu;
  }

  SharedReadback Draw(const Scene& scene, Path path, const detail::Inspector& inspector) {
    const Surface target = gpu_.CreateTarget(scene);
    gpu_.Poison(target);
    gpu_.Pipeline().ForgetResults();
    gpu_.Draw(gpu_.FrameOf(scene, path, target), inspector);
    return gpu_.Read(target);
  }

  // The first reason for the worst verdict stands.
  void Worsen(Likeness verdict, const std::string& reason) {
    if (verdict > result_.verdict) result_.verdict = verdict, result_.reason = reason;
  }

  std::string DifferingFileOf(const PassCall& call) const {
    if (likeness_.contains(call.spec->shader)) return std::string(call.spec->shader);
    return !call.compute && !call.spec->shader.empty() && likeness_.contains(kVertexShader)
               ? kVertexShader
               : "";
  }

  void Judge(const Scene& scene, Path path, const std::set<std::string, std::less<>>& files,
             const std::string& where) {
    const SceneResult verdict = verifier_.Verify(
        scene, {.paths = {path}, .cold_only = true, .only_shaders = files, .pictures = false});
    const auto note = [&](const std::string& file, Likeness likeness, const std::string& reason) {
      Likeness& known = likeness_[files.contains(file) ? file : *files.begin()];
      known = std::max(known, likeness);
      Worsen(likeness, reason);
    };
    const auto of_a_shader = [](const PassResult& pass) { return !pass.shader.empty(); };
    for (const std::string& file : files) {
      std::ranges::any_of(verdict.passes, of_a_shader)
          ? note(file, Likeness::Equivalent,
                 "Some fixtures are drawn differently, but no pass by more than the two shaders' "
                 "bounds allow. That is evidence on these inputs, and not a proof.")
          : note(file, Likeness::Inconclusive,
                 fmt::format("{} is drawn differently, and no pass of it could be judged.", where));
    }
    for (const PassResult& pass : verdict.passes) {
      if (pass.failure) {
        note(pass.shader, Likeness::Changed,
             fmt::format("{} ({}) differs by more than the two shaders' bounds allow, first in {}.",
                         pass.pass, pass.shader, where));
      } else if (files.contains(pass.shader)) {
        double& best = best_proved_[pass.shader];
        best = std::max(best, pass.proved);
      }
    }
  }

  Gpu gpu_;  // with the new shaders
  detail::Executor old_executor_;
  SceneVerifier verifier_;
  EditCoverage coverage_;
  ShaderSources after_;
  std::map<std::string, double> best_proved_;  // by each .hlsl that draws a fixture differently
  std::map<std::string, Likeness, std::less<>> likeness_;  // of each .hlsl whose text differs
  double largest_ = -1;                                    // of the pictured difference
  ShaderComparison result_;
};

}  // namespace

bool AreEditsOfGlass(const fs::path& before, const fs::path& after) {
  bool has_shader = false;
  for (const fs::path& folder : {before, after}) {
    for (const fs::path& file : DescendantsOf(folder)) {
      if (!IsShaderName(file) && !IsJobName(file)) continue;
      has_shader = true;
      const auto shipped = detail::EmbeddedShaders().find(Lowercase(ToUtf8(file.filename())));
      if (shipped == detail::EmbeddedShaders().end()) continue;
      // A shader of the user's may have such a name, but would not include its entry point so.
      const std::string& text = shipped->second;
      const std::size_t last = text.rfind("#include");
      const std::string mark =
          last == text.npos ? " Main(uint" : text.substr(last, text.find('\n', last) - last);
      if (DecodeText(ReadFile(file, kMostShaderBytes)).find(mark) != std::string::npos) return true;
    }
  }
  return !has_shader;
}

ShaderComparison CompareFolders(const CompareOptions& options) {
  const std::vector<SceneFile> fixtures = FindScenes({}, options.filter);
  FolderComparer comparer(options, ReadShaders(options.before), ReadShaders(options.after));
  for (std::size_t i = 0; i < fixtures.size(); ++i) {
    if (i % 20 == 0) Print(stderr, "[{}/{}] comparing", i + 1, fixtures.size());
    comparer.Compare(fixtures[i]);
  }
  comparer.WeighEvidence();
  comparer.Time();
  return comparer.TakeResult();
}

}  // namespace glassproof
