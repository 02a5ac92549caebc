#include "check/hunt/rig.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "check/binder.h"
#include "check/names.h"
#include "check/ranges.h"
#include "check/stages.h"

namespace glassproof {
namespace {

JobResource ShapeOf(const dxbc::Resource& resource, const JobResource& listed) {
  JobResource shape{.size = resource.size,
                    .mips = resource.mips > 1,
                    .samples = resource.samples,
                    .clear = listed.clear,
                    .clear_stencil = listed.clear_stencil};
  (*shape.size)[0] /=
      resource.Typed() ? resource.samples : static_cast<int>(std::max(resource.stride, 1u));
  if (resource.Typed()) shape.format = resource.format;
  return shape;
}

// A file that was given stays a file, and all else that has contents is held as it is.
JobResource Pinned(const Workspace& workspace, const std::string& name,
                   const std::shared_ptr<dxbc::Resource>& resource) {
  const JobResource& listed = workspace.Listed(name);
  const bool as_given = workspace.IsAsGiven(name, resource);
  JobResource pinned = as_given ? listed : ShapeOf(*resource, listed);
  if (resource->HasContents() && (!listed.clear || workspace.Kept(name)))
    pinned.held = resource, pinned.clear.reset();
  if (!as_given && pinned.format && pinned.format->name == "d32fs8")
    pinned.format = FormatNamed("d32f");
  return pinned;
}

// Targets start anew, as a trial's do.
void PinResources(const Workspace& workspace, const BoundPass& bound, Job& to) {
  const dxbc::Invocation& invocation = bound.invocation;
  for (const auto& [name, resource] : bound.resources) {
    const auto slot_in = [&held = resource](const auto& slots) {
      return std::ranges::find_if(slots,
                                  [&](const auto& entry) { return entry.second == held.get(); });
    };
    const auto target = slot_in(invocation.targets), uav = slot_in(invocation.uavs);
    if (uav != invocation.uavs.end() ||
        slot_in(invocation.resources) != invocation.resources.end()) {
      JobResource& pinned = to.resources[name] = Pinned(workspace, name, resource);
      if (uav != invocation.uavs.end() && invocation.counters.contains(uav->first))
        pinned.counter = invocation.counters.at(uav->first);
    } else if (target != invocation.targets.end() && !invocation.mesh &&
               target->first != dxbc::kStencilSlot) {
      to.resources[name] = ShapeOf(*resource, workspace.Listed(name));
      if (target->first == dxbc::kDepthSlot) to.passes[0].depth = name;
    }
  }
}

void PinBuffers(const Workspace& workspace, Job& to) {
  const JobPass& pass = to.passes[0];
  std::vector<std::string> names{pass.draw.indices, pass.indirect};
  for (const JobElement& element : pass.draw.layout) names.push_back(element.buffer);
  for (const std::string& name : names) {
    const std::shared_ptr<dxbc::Resource> kept = workspace.Kept(name);
    if (!name.empty())
      to.resources.try_emplace(name, kept ? Pinned(workspace, name, kept) : workspace.Listed(name));
  }
}

Job Pinned(const Subject& subject, const BoundPass& bound, const Guess& guess) {
  const dxbc::Invocation& invocation = bound.invocation;
  const dxbc::Int3& size = bound.sizes.picture;
  Job job{.size = {{size[0], size[1], 1}},
          .unset = subject.workspace.Of().unset,
          .from_file = true,
          .passes = {subject.pass}};
  JobPass& pass = job.passes[0];
  pass.constants = ConstantsOf(subject.shader, bound);
  pass.constant_files.clear();
  // An input's range shapes what is made up for it. The others have done their work.
  std::erase_if(pass.ranges, [&](const auto& range) {
    return std::ranges::count(subject.shader.program.inputs, SemanticOf(range.first),
                              &dxbc::Varying::semantic) == 0;
  });
  for (std::size_t i = 0; const Knob& knob : guess.guesses.Knobs()) {
    const int variant = knob.skipped + guess.choice[i++];
    const bool its_own =
        std::ranges::count(subject.shader.program.inputs, knob.name, &dxbc::Varying::semantic) > 0;
    if (knob.kind == Knob::Kind::Input && its_own) pass.variants[knob.name] = variant;
  }
  if (subject.shader.program.stage == dxbc::Stage::Compute)
    pass.groups = invocation.groups, pass.indirect.clear();
  if (invocation.geometry) pass.state = invocation.geometry->state;
  if (subject.shader.program.stage == dxbc::Stage::Pixel && !pass.follows_vertices &&
      !pass.draw.shape && pass.draw.file.empty())
    pass.draw.shape = guess.guesses.NeedsMesh() ? BuiltInMesh::Sphere : BuiltInMesh::Screen;
  if (invocation.mesh) {
    pass = {.name = pass.name,
            .shader = pass.shader,
            .entry = pass.entry,
            .stage = pass.stage,
            .defines = pass.defines,
            .include_folders = pass.include_folders,
            .flags = pass.flags,
            .bindings = pass.bindings,
            .constants = pass.constants,
            .samplers = pass.samplers,
            .indirect = pass.indirect,
            .inputs = pass.inputs,
            .ranges = pass.ranges,
            .draw = pass.draw,
            .wanted = pass.wanted};
  }
  PinResources(subject.workspace, bound, job);
  if (bound.vertex_stage) PinResources(subject.workspace, bound.vertex_stage->bound, job);
  PinBuffers(subject.workspace, job);
  return job;
}

// Gives the dials of inputs and textures the numbers that one thread saw.
void TakeNumbers(const dxbc::Program& program, const dxbc::ThreadLog& probe,
                 std::vector<Dial>& dials) {
  for (Dial& dial : dials) {
    for (Dial::Part& part : dial.parts) {
      if (dial.kind != Dial::Kind::Input) break;
      const Word bits = probe.inputs[dial.slot - program.first_input][part.offset].nominal;
      part.number =
          NumberOf(part.range ? Within(bits, dial.scalar, *part.range) : bits, dial.scalar);
    }
  }
}

}  // namespace

Rig::Rig(const Subject& subject, const Guess& guess)
    : first_(subject.workspace.Bind(subject.pass, subject.shader, guess, Scale::Trial)),
      pinned_(Pinned(subject, first_, guess)),
      subject_{job_.passes[0], subject.shader, workspace_},
      dials_(DialsOf(subject, first_)) {
  for (const auto& [name, resource] : pinned_.resources)
    whole_ &= !resource.held || !resource.held->words.empty();
  workspace_.KeepVertices(first_.vertex_stage);
  workspace_.AddKnobs(job_.passes[0], subject.shader, guesses_);
}

const std::vector<dxbc::ThreadLog>& Rig::Probes() {
  if (!probes_.empty()) return probes_;
  dxbc::Invocation invocation = first_.invocation;
  invocation.budget = kBudgetOfATrial;
  const dxbc::Program& program = subject_.shader.program;
  dxbc::Int3 size = first_.sizes.picture;
  if (invocation.mesh) size = {static_cast<int>(invocation.mesh->Shaded()), 1, 1};
  for (int axis = 0; axis < 2 && program.stage == dxbc::Stage::Compute; ++axis)
    size[axis] = static_cast<int>(invocation.groups[axis] * program.group_size[axis]);
  for (const auto& [across, down] : {std::pair{0.58, 0.42}, {0.33, 0.62}, {0.7, 0.74}}) try {
      dxbc::ThreadLog probe = LogAt(program, invocation, static_cast<int>(across * size[0]),
                                    static_cast<int>(down * size[1]));
      if (probe.moments.empty()) continue;
      if (probes_.empty()) TakeNumbers(program, probe, dials_);
      probes_.push_back(std::move(probe));
    } catch (const dxbc::Refusal&) {
      break;
    }
  return probes_;
}

void Rig::Apply(const Edits& edits, Job& to) const {
  JobPass& pass = to.passes[0];
  for (const Edit& edit : edits) {
    const Dial& dial = dials_[edit.dial];
    if (dial.kind == Dial::Kind::Constant) {
      pass.constants.at(dial.key)[dial.first + edit.part] = edit.number;
    } else if (dial.kind == Dial::Kind::Input) {
      pass.inputs[dial.key] = NumbersOf(dials_, edit.dial, edits);
    } else {
      const dxbc::Resource& texture = *first_.resources.at(dial.key);
      JobResource& even = to.resources[dial.key] = ShapeOf(texture, {});
      std::vector<double> texel = NumbersOf(dials_, edit.dial, edits);
      texel.resize(4, texel.size() == 1 ? texel[0] : 1);
      std::ranges::copy(texel, even.clear.emplace().begin());
      even.mips = false;
      if (dial.IsFloat()) even.format = FormatNamed(dial.Size() == 1 ? "r32f" : "rgba32f");
    }
  }
}

BoundPass Rig::Bind(const Edits& edits) {
  job_.passes[0].constants = pinned_.passes[0].constants;
  job_.passes[0].inputs = pinned_.passes[0].inputs;
  for (const Edit& edit : last_) {
    const Dial& dial = dials_[edit.dial];
    if (dial.kind == Dial::Kind::Texels) job_.resources[dial.key] = pinned_.resources.at(dial.key);
  }
  Apply(edits, job_);
  const auto of_input = [this](const Edit& edit) {
    return dials_[edit.dial].kind == Dial::Kind::Input;
  };
  const bool has_vertices = first_.invocation.mesh != nullptr;
  workspace_.Restart(has_vertices && (std::ranges::any_of(edits, of_input) ||
                                      std::ranges::any_of(last_, of_input)));
  last_ = edits;
  // A trial's vertices are some of the witness's.
  BoundPass bound = workspace_.Bind(job_.passes[0], subject_.shader, {guesses_, guesses_.Set(0)},
                                    has_vertices ? Scale::Trial : Scale::Full);
  bound.invocation.budget = kBudgetOfATrial;
  bound.invocation.fills_uavs = bound.invocation.refines = false;
  return bound;
}

std::vector<dxbc::Hazard> Rig::HazardsOf(const Edits& edits, double& work, bool refines) try {
  constexpr double kWorkOfARun = 40'000, kWorkOfAnElement = 6, kWorkOfAHazard = 4;
  BoundPass bound = Bind(edits);
  bound.invocation.refines = refines;
  work += kWorkOfARun;
  const dxbc::Outcome outcome = dxbc::Execute(subject_.shader.program, bound.invocation);
  // Values with a hazard, and those that a rasteriser makes, are not vectorised.
  std::size_t elements = 1, tainted = 0;
  for (const BoundPass::Output& output : bound.outputs)
    elements += bound.resources.at(output.resource)->Elements();
  for (const dxbc::Hazard& hazard : outcome.hazards) tainted += hazard.count;
  work += static_cast<double>(outcome.activity.work) * (1 + kWorkOfAHazard * tainted / elements) +
          kWorkOfAnElement * (bound.invocation.geometry ? 6 : 1) * elements;
  work += static_cast<double>(outcome.activity.refining);
  return outcome.hazards;
} catch (const dxbc::Refusal&) {
  work += 4e6;
  return {};
} catch (const InputError&) {
  return {};  // a number that its type cannot hold
}

Job Rig::StageWith(const Edits& edits) const {
  Job job = pinned_;
  Apply(edits, job);
  return job;
}

Job Rig::WitnessOf(const Edits& edits) const {
  Job job = StageWith(edits);
  JobPass& pass = job.passes[0];
  if (const VertexStage* first = first_.vertex_stage.get()) {
    pass.vertex_constants = ConstantsOf(first->shader, first->bound);
    pass.inputs = first->pass.inputs, pass.ranges.clear();
    for (const auto& [name, range] : first->pass.ranges) {
      if (std::ranges::count(first->shader.program.inputs, SemanticOf(name),
                             &dxbc::Varying::semantic) > 0)
        pass.ranges[name] = range;
    }
    pass.bindings.insert(first->pass.bindings.begin(), first->pass.bindings.end());
    pass.samplers.insert(first->pass.samplers.begin(), first->pass.samplers.end());
  }
  return job;
}

}  // namespace glassproof
