#include "glass/d3d11/scene_verifier.h"
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "glass/d3d11/invoker.h"
#include "glass/d3d11/recorder.h"
#include "glass/d3d11/setups.h"
#include "glass/oracles.h"
#include "glass/test_scenes.h"
#include "io/stopwatch.h"
#include "judge/bytecode.h"
#include "reference/glass/formats.h"

namespace glassproof {
namespace {

using detail::Frame;

struct Stop {};

void DrawWithFault(Gpu& gpu, Frame frame, const HostFault& fault,
                   const detail::Inspector& inspector) {
  if (fault.alter_frame) fault.alter_frame(frame);
  std::map<std::string_view, Surface> outputs;
  gpu.Draw(frame, [&](const PassCall& call, const PassLabel& label) {
    FaultSite site{call, label, outputs, inspector != nullptr};
    if (call.spec->name == fault.pass) fault.alter_call(site);
    if (site.skip) return;
    inspector ? inspector(site.call, label) : gpu.Executor().Run(site.call);
    outputs[call.spec->name] = *call.output;
  });
}

}  // namespace

// One scene on one path.
struct SceneVerifier::PathRun {
  struct Textures {
    Surface target, backdrop;
  };

  ~PathRun() {
    gpu.Pipeline().Results().same_key = std::equal_to<>{};
    gpu.Pipeline().ForgetResults();
    gpu.Pipeline().avoids_pixel_shaders = is_compute_card;
  }

  void Run() {
    if (settings.fault && settings.fault->same_key)
      gpu.Pipeline().Results().same_key = settings.fault->same_key;
    std::vector<Setup> setups = SetupsFor(path, original);
    if (settings.cold_only) setups.resize(1);
    if (settings.only_shaders && !AnyIsJudged()) return;
    std::vector<SharedReadback> frames;
    StartCold();
    for (const Setup& setup : setups) {
      const SharedReadback frame = Inspect(setup, frames.empty());
      const auto same = std::ranges::find(frames, frame->hash, &Readback::hash);
      frames.push_back(same == frames.end() ? frame : SharedReadback(*same));  // held only once
      done = 0.5 + 0.4 * static_cast<double>(frames.size()) / static_cast<double>(setups.size());
    }
    if (settings.cold_only || withheld) return;

    StartCold();
    for (std::size_t i = 0; i < setups.size(); ++i) Replay(setups[i], frames[i]);
    if (path != Path::Direct) TraceEdits();
  }

  bool IsJudged(const PassCall& call) const {
    const auto& only = settings.only_shaders;
    return !only || only->contains(call.spec->shader) ||
           (!call.compute && only->contains(kVertexShader));
  }

  bool AnyIsJudged() {
    bool found = false;
    gpu.ListPasses(original, path,
                   [&](const PassCall& call, const PassLabel&) { found |= IsJudged(call); });
    return found;
  }

  // The first frame of a path is about half of its work.
  double Done() const {
    const auto before = std::ranges::find(settings.paths, path) - settings.paths.begin();
    return (static_cast<double>(before) + done) / static_cast<double>(settings.paths.size());
  }

  void Reach(std::string_view pass) const {
    if (settings.progress)
      settings.progress(fmt::format("{} path, {}: {}", NameOf(path), setup_name, pass), Done());
  }

  bool IsLarge() const { return original.Bounds().Area() > 1 << 20; }

  void StartCold() {
    gpu.Pipeline().ForgetResults();
    provenance = {};
  }

  Scene SceneFor(const Setup& setup) const {
    return setup.animated ? Animated(original) : original;
  }

  // A host's backdrop is the background as this path draws it, which the cold frame has verified.
  // For a scene that names a host's target, it is the reference's.
  Textures Create(const Setup& setup) {
    gpu.Pipeline().avoids_pixel_shaders = setup.as_compute_card;
    Textures textures{gpu.CreateTarget(original, setup.format)};
    gpu.Poison(textures.target);
    if (!setup.uav) textures.target.uav.Reset();
    if (setup.backdrop == BackdropPlace::Own || !(background || original.target)) return textures;

    textures.backdrop =
        setup.backdrop == BackdropPlace::Texture ? gpu.CreateTarget(original) : textures.target;
    if (setup.backdrop == BackdropPlace::InPlace) textures.backdrop.srv.Reset();
    gpu.Fill(textures.backdrop,
             background ? background->View() : reference::HostBackdrop(original));
    if (!background) background = gpu.Read(textures.backdrop);
    return textures;
  }

  // Starts a frame, and tells the provenance what the frame is given.
  Frame Begin(const SceneImages& images, const Textures& textures, std::uint64_t version = 0) {
    provenance.NextFrame();
    const auto note = [&](const std::shared_ptr<const Image8>& picture) {
      if (picture)
        provenance.Note(HandleOf(gpu.PictureOf(picture).surface), picture_ids.Of(picture));
    };
    note(images.scene.background_image);
    for (const SceneElement& element : images.scene.elements) {
      if (const auto* layer = std::get_if<LayerElement>(&element)) note(layer->image);
    }
    provenance.Note(HandleOf(textures.target), {0, "target's old contents"});

    Frame frame = gpu.FrameOf(images.scene, path, textures.target);
    if (textures.backdrop.texture) {
      frame.backdrop = detail::HostBackdrop{textures.backdrop.srv.Get(), version};
      provenance.Note(HandleOf(textures.backdrop), images.Background(), background);
    }
    return frame;
  }

  void Draw(Frame frame, const detail::Inspector& inspector) {
    if (settings.fault) return DrawWithFault(gpu, std::move(frame), *settings.fault, inspector);
    gpu.Draw(frame, inspector);
  }

  // Verifies each pass of a frame, and then the frame. Returns its pixels.
  SharedReadback Inspect(const Setup& setup, bool probe) {
    setup_name = setup.name;
    const Scene scene = SceneFor(setup);
    const SceneImages images(scene, picture_ids);
    const Textures textures = Create(setup);
    {
      Recorder recorder(gpu, gpu.Executor(), textures.target);
      Draw(Begin(images, textures), [&](const PassCall& call, const PassLabel& label) {
        InspectPass(recorder, call, {images, path, call.spec->name, label, call.Written()}, probe);
      });
    }

    Reach("frame");
    SharedReadback frame = gpu.Read(textures.target);
    if (IsLarge()) gpu.ReleaseStaging();
    Check({.inputs = {{"target", HandleOf(textures.target)}},
           .region = images.Bounds(),
           .stored = by_formulas ? frame : nullptr},
          FrameOracle(images, path, reference_frames));
    return frame;
  }

  void InspectPass(Recorder& recorder, const PassCall& call, const PassClaim& claim, bool probe) {
    Reach(claim.pass);
    std::vector<Oracle> oracles = OraclesFor(claim);
    if (!IsJudged(call)) {
      const RecordedPass pass = recorder.Run(call, false);
      return provenance.Note(pass.output, oracles[0].output, pass.stored);
    }
    const std::string* accepted = AcceptedFor(call);
    if (accepted) {
      HoldTo(oracles[0], *accepted, InvokerOf(gpu, call), call.region);
      by_formulas = false;
    } else if (probe && path == Path::Direct &&  // a wrong input is no fault of a debug view's
               provenance.Mismatch(Recorder::Bindings(call), oracles[0]).empty()) {
      InspectDebugViews(recorder, call, claim);
    }
    Cover(call, call.output->format);
    if (probe) Cover(call, DXGI_FORMAT_R32G32B32A32_FLOAT);
    const RecordedPass pass = recorder.Run(call, probe, !gpu.EditsIn(call.spec->shader).empty());
    withheld |= pass.withheld;
    Check(pass, oracles[0], &call);
    // These reach back across several passes, and are not about this one's shader.
    for (std::size_t i = 1; i < oracles.size() && by_formulas; ++i) Check(pass, oracles[i]);
    if (!background && oracles[0].output.hash == claim.images.Background().hash)
      background = pass.stored;
  }

  void Cover(const PassCall& call, DXGI_FORMAT target) const {
    if (settings.coverage) settings.coverage->Note(gpu, call, target);
  }

  const std::string* AcceptedFor(const PassCall& call) const {
    if (gpu.accepted.empty() || call.spec->shader.empty()) return nullptr;
    const auto found = gpu.accepted.find(detail::VariantName(detail::Executor::VariantOf(call)));
    return found == gpu.accepted.end() ? nullptr : &found->second;
  }

  void InspectDebugViews(Recorder& recorder, const PassCall& call, PassClaim claim) {
    for (const DebugView view : call.spec->debug_views) {
      PassCall partial = call;
      partial.debug_view = view;
      if (view != DebugView::Shadow)
        partial.region = NearGlass(claim.images.scene, claim.label.element, 1);
      claim.pass = NameOf(view);
      Cover(partial, DXGI_FORMAT_R32G32B32A32_FLOAT);
      if (!partial.region.Empty()) Check(recorder.Probe(partial), OraclesFor(claim).front(), &call);
    }
  }

  // Poisoning and reading back could hide a hazard between passes. So each frame is drawn again
  // with nothing in between, as an application draws it, and must come out the same.
  void Replay(const Setup& setup, const SharedReadback& inspected) {
    setup_name = setup.name + ", uninspected";
    const Scene scene = SceneFor(setup);
    const Textures textures = Create(setup);
    Draw(Begin({scene, picture_ids}, textures), {});
    Check({.region = inspected->bounds, .stored = gpu.Read(textures.target)},
          SameFrameOracle(inspected));
  }

  // Follows the renderer from the scene to each edit of it. A stale image shows in a pass's inputs,
  // so nothing needs to be drawn.
  void TraceEdits() {
    StartCold();
    const auto textures_for = [&](const Scene& scene) {
      return Textures{gpu.CreateTarget(scene), scene.target ? gpu.CreateTarget(scene) : Surface{}};
    };
    const Textures own = textures_for(original), host{own.target, gpu.CreateTarget(original)};
    ForEachEdit(original, [&](const std::string& what, const Scene& edited) {
      setup_name = "after an edit of " + what;
      Trace(original, own);
      Trace(edited, edited.width == original.width ? own : textures_for(edited));
    });

    setup_name = "after an edit of the host's backdrop";
    Scene repainted = original;
    for (const std::uint64_t version : {0, 0, 1, 2, 0}) {
      repainted.background.r += 1;
      Trace(repainted, host, version);
    }
  }

  void Trace(const Scene& scene, const Textures& textures, std::uint64_t version = 0) {
    const SceneImages images(scene, picture_ids);
    Draw(Begin(images, textures, version), [&](const PassCall& call, const PassLabel& label) {
      Check(Recorder::Bindings(call),
            OraclesFor({images, path, call.spec->name, label, call.Written()}).front());
    });
    Check({.inputs = {{"target", HandleOf(textures.target)}}, .region = images.Bounds()},
          {.inputs = {{"target", images.frames.back()}}, .pass = "frame"});
    if (IsLarge()) gpu.Finish();  // a driver holds on to released textures until then
  }

  // `call` is given when the check is about what its shader drew.
  void Check(RecordedPass pass, const Oracle& oracle, const PassCall* call = nullptr) {
    const std::string_view shader = call ? call->spec->shader : "";
    const bool accepted = call && AcceptedFor(*call);
    std::vector<std::string> changed = gpu.EditsIn(shader);
    pass.edited = accepted || !changed.empty();
    // The CPU knows the vertex shader only as it is shipped.
    const bool moved = !shader.empty() && !call->compute && !gpu.EditsIn(kVertexShader).empty();
    if (moved) changed.emplace_back(kVertexShader);
    if (!call || moved) pass.invoker = {};
    const bool pictures =
        settings.pictures && !settings.stop_at_failure && !pictured.contains(shader);
    for (Judgement& judgement : owner.verifier_.Check(pass, oracle, provenance, pictures)) {
      PassResult& result = judgement.result;
      result.path = NameOf(path);
      result.setup = setup_name;
      result.shader = shader;
      result.changed = changed;
      if (accepted) result.basis = Basis::Accepted;
      by_formulas &= result.basis == Basis::Formulas;
      if (!result.failure || result.failure->cause.empty()) owner.tally_.Add(judgement);
      // A pass that is at fault fails in every setup. The first says it all.
      if (result.failure &&
          !known_failures.emplace(result.pass, result.target, result.element).second)
        continue;
      const bool failed = result.failure.has_value();
      if (failed && result.failure->cause.empty()) pictured.insert(shader);
      verdict.passes.push_back(std::move(result));
      if (failed && settings.stop_at_failure) throw Stop{};
    }
  }

  SceneVerifier& owner;
  Gpu& gpu;
  const Scene& original;
  Path path;
  const VerifySettings& settings;
  PictureIds& picture_ids;
  ReferenceFrames& reference_frames;
  SceneResult& verdict;

  const bool is_compute_card = gpu.Pipeline().avoids_pixel_shaders;
  Provenance provenance;
  SharedReadback background;
  std::string setup_name;
  double done = 0;                                                     // of this path
  std::set<std::tuple<std::string, std::string, int>> known_failures;  // pass, target and element
  std::set<std::string_view>
      pictured;  // the shaders whose first failure on this path has been seen
  // Until a pass is held to something else. The reference's whole frame is then no longer the goal.
  bool by_formulas = !settings.only_shaders;
  bool withheld = false;  // some pass was, so no frame may be drawn uninspected
};

SceneResult SceneVerifier::Verify(const Scene& scene, const VerifySettings& settings) {
  const Stopwatch stopwatch;
  gpu_.NoteScene();
  if (!settings.remember) verifier_.Forget();
  SceneResult result;
  PictureIds pictures;
  ReferenceFrames frames;
  try {
    for (const Path path : settings.paths)
      PathRun{*this, gpu_, scene, path, settings, pictures, frames, result}.Run();
  } catch (const Stop&) {
    // The result ends with the failure.
  }
  result.seconds = stopwatch.Seconds();
  return result;
}

}  // namespace glassproof
