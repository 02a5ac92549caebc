#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <string>
#include <vector>

#include "check/binder.h"
#include "check/stages.h"
#include "check/stand_in.h"
#include "reference/pipeline/output_merger.h"

namespace glassproof {
namespace {

using dxbc::Comparison, dxbc::Dimension;

Format FormatOfOutput(dxbc::Scalar scalar, int channels) {
  return FormatNamed(std::string("rgba", channels) + (scalar == dxbc::Scalar::Float ? "32f"
                                                      : scalar == dxbc::Scalar::Int ? "32i"
                                                                                    : "32u"));
}

// Whether the triangle of screen.h is too little for it.
bool NeedsRasteriser(const dxbc::Program& program, const dxbc::PipelineState& state,
                     const dxbc::Invocation& invocation) {
  const auto evaluates = [](const dxbc::Instruction& one) {
    return dxbc::InfoOf(one.op).unit == dxbc::Unit::Input;
  };
  const auto is_steep = [](const auto& input) {
    return std::ranges::any_of(input.second, [](const dxbc::Plane& plane) {
      return plane != dxbc::Plane{plane.corner} &&
             std::abs(plane.corner + plane.across + plane.down) + std::abs(plane.corner) > 2.5;
    });
  };
  return std::ranges::any_of(invocation.inputs, is_steep) || invocation.samples > 1 ||
         invocation.targets.contains(dxbc::kDepthSlot) || program.OutputAt(dxbc::kCoverageSlot) ||
         state.viewport || state.scissor || state.blends != dxbc::PipelineState{}.blends ||
         state.raster.cull != dxbc::Cull::None || state.raster.front_counter_clockwise ||
         state.sample_mask != dxbc::kTrue || state.alpha_to_coverage ||
         std::ranges::any_of(program.code, evaluates);
}

void Shrink(dxbc::PipelineState& state, const Region& trial, const dxbc::Int3& full) {
  const float across = static_cast<float>(trial.Width()) / static_cast<float>(full[0]),
              down = static_cast<float>(trial.Height()) / static_cast<float>(full[1]);
  if (auto& viewport = state.viewport) {
    viewport->left *= across, viewport->top *= down;
    viewport->width = std::max(viewport->width * across, 1.0f),
    viewport->height = std::max(viewport->height * down, 1.0f);
  }
  const auto scaled = [](int at, float by) {
    return static_cast<int>(std::floor(static_cast<float>(at) * by));
  };
  if (auto& scissor = state.scissor; scissor && across * down < 1)
    scissor = {scaled(scissor->left, across), scaled(scissor->top, down),
               scaled(scissor->right, across) + 1, scaled(scissor->bottom, down) + 1};
}

}  // namespace

// The second output of a blend with two sources has no target, nor has one that is wholly masked.
std::vector<dxbc::Varying> TargetsOf(const JobPass& pass, const dxbc::Program& program) {
  std::vector<dxbc::Varying> targets = program.outputs;
  std::erase_if(targets, [&](const dxbc::Varying& output) {
    return !output.IsTarget() || pass.state.blends[output.slot].write_mask == 0 ||
           (output.slot > 0 && pass.state.blends[0].TakesSecondOutput());
  });
  return targets;
}

dxbc::Binding BindingOf(const dxbc::Varying& output) {
  return {.name = "SV_Target" + std::to_string(output.slot),
          .scalar = output.scalar,
          .channels = output.scalar == dxbc::Scalar::Float ? 4 : output.Count()};
}

std::string TargetName(const JobPass& pass, const dxbc::Varying& output) {
  return output.slot < pass.targets.size() ? pass.targets[output.slot] : BindingOf(output).name;
}

// Of the pass's targets, whatever the scale.
dxbc::Int3 Binder::FullSize() const {
  std::vector<std::string> names = pass_.targets;
  names.push_back(pass_.depth);
  for (const std::string& name : names) {
    if (const auto kept = owner_.kept_.find(name); kept != owner_.kept_.end())
      return {kept->second->Width(), kept->second->size[1], 1};
    if (const auto size = owner_.SizeOf(name)) return *size;
  }
  return *owner_.size_;
}

int Binder::SamplesOfTargets() const {
  std::vector<std::string> names = pass_.targets;
  names.push_back(pass_.depth);
  int samples = pass_.samples;
  for (const std::string& name : names) {
    const int own =
        owner_.kept_.contains(name) ? owner_.kept_.at(name)->samples : owner_.Listed(name).samples;
    if (own > 0 && samples > 0 && own != samples)
      throw InputError("{}: its targets differ in their count of samples", pass_.shader);
    samples = std::max(samples, own);
  }
  return std::max(samples, 1);
}

void Binder::BindVertexShader() {
  const auto [entry, is_new] = owner_.meshes_.try_emplace(&pass_);
  if (!entry->second.whole)
    entry->second = BindMesh(
        pass_, program_, [this](const std::string& name, int bits) { return WordsIn(name, bits); });
  const BoundMesh& mesh = entry->second;
  bound_.invocation.mesh = IsTrial() ? mesh.thinned : mesh.whole;
  bound_.made_up.insert(bound_.made_up.end(), mesh.made_up.begin(), mesh.made_up.end());
  const auto count = static_cast<int>(bound_.invocation.mesh->Shaded());
  bound_.sizes = {FullSize(), {static_cast<int>(mesh.whole->Shaded()), 1, 1}};

  for (const dxbc::Varying& output : program_.outputs) {
    if (pass_.wanted && !pass_.wanted->contains(output.semantic)) continue;
    const Format format = FormatOfOutput(
        output.scalar, pass_.wanted ? pass_.wanted->at(output.semantic) : output.Count());
    auto& buffer = bound_.resources[output.semantic] =
        std::make_shared<dxbc::Resource>(dxbc::Resource{Dimension::Buffer, format, {count, 1, 1}});
    bound_.invocation.targets[output.slot] = buffer.get();
    AddOutput(false, output.slot, output.semantic);
  }
  if (bound_.outputs.empty()) throw InputError("{}: the shader has no output", pass_.shader);
  BindConstants(pass_, shader_, guess_, bound_, mesh.thinned);
  if (!pass_.wanted) return;
  for (MadeUpInput& input : bound_.made_up) {
    if (input.kind == MadeUpInput::Kind::Constant)
      input.note = "In the vertex shader, " + input.note;
  }
}

void Binder::AddTarget(Word slot, const std::string& name, const dxbc::Binding& binding,
                       dxbc::Usage usage, const JobResource& usual) {
  dxbc::Binding shaped = binding;
  if (usual.samples > 1) shaped.dimension = Dimension::Texture2DMS;
  const dxbc::Resource& target =
      *(bound_.invocation.targets[slot] = &Make(name, shaped, usage, usual));
  const Region pixels = Region::OfSize(target.Width(), target.size[1]);
  if (!bound_.invocation.viewport.Empty() && bound_.invocation.viewport != pixels)
    throw InputError("{}: its targets differ in size", pass_.shader);
  bound_.invocation.viewport = pixels;
}

// A mesh that the command line names hides its own far side. SV_Depth needs somewhere to go.
void Binder::BindDepth(const JobResource& usual) {
  const bool of_mesh =
      !owner_.job_.from_file && (pass_.follows_vertices || !pass_.draw.file.empty());
  if (pass_.depth.empty() && !of_mesh && !program_.OutputAt(dxbc::kDepthSlot)) return;
  const std::string name = pass_.depth.empty() ? "SV_Depth" : pass_.depth;
  if (pass_.depth.empty()) state_.depth_test = of_mesh ? Comparison::LessEqual : Comparison::Always;
  // A trial has none of what earlier passes drew.
  if (IsTrial() && owner_.kept_.contains(name)) {
    state_.depth_test = Comparison::LessEqual;
    if (state_.stencil) state_.stencil->front.test = state_.stencil->back.test = Comparison::Always;
  }
  const bool reversed =
      state_.depth_test == Comparison::Greater || state_.depth_test == Comparison::GreaterEqual;
  JobResource depth = usual;
  depth.format = FormatNamed("d32f"), depth.clear = {reversed ? 0.0 : 1.0};
  AddTarget(dxbc::kDepthSlot, name, {.name = "the depth buffer", .channels = 1}, dxbc::Usage::Depth,
            depth);
  if (state_.writes_depth) AddOutput(false, dxbc::kDepthSlot, name);
  if (!state_.stencil) return;

  if (const Format& format = bound_.resources.at(name)->format; !format.HasStencil())
    throw InputError("{}: tests the stencil, and the format of {}, {}, has none", pass_.shader,
                     name, format.name);
  depth.format = FormatNamed("r8u"), depth.clear = {1.0 * owner_.Listed(name).clear_stencil};
  AddTarget(dxbc::kStencilSlot, StencilOf(name),
            {.name = "the stencil", .scalar = dxbc::Scalar::Uint, .channels = 1}, dxbc::Usage::Draw,
            depth);
  if (state_.stencil->Writes()) AddOutput(false, dxbc::kStencilSlot, StencilOf(name));
}

void Binder::BindResolves() {
  for (Word slot = 0; slot < pass_.resolves.size(); ++slot) {
    const auto from = bound_.invocation.targets.find(slot);
    if (slot >= dxbc::kDepthSlot || from == bound_.invocation.targets.end() ||
        from->second->samples == 1 || from->second->format.IsInteger())
      throw InputError("{}: resolves SV_Target{}, which is no multisampled target of colours",
                       pass_.shader, slot);
    const std::string& name = pass_.resolves[slot];
    const Format& format = from->second->format;
    AddTarget(dxbc::kResolvedSlots + slot, name, {.name = "a resolve"}, dxbc::Usage::Draw,
              {.format = format, .size = FullSize(), .samples = 1});
    if (bound_.resources.at(name)->format.dxgi != format.dxgi)
      throw InputError("{}: resolves into {}, whose format must be the target's, {}", pass_.shader,
                       name, format.name);
    bound_.outputs.push_back({false, dxbc::kResolvedSlots + slot, name, false, true});
  }
}

void Binder::BindTargets() {
  const JobResource usual{.size = FullSize(),
                          .samples = bound_.invocation.samples = SamplesOfTargets()};
  if (state_.blends[0].TakesSecondOutput() && !program_.OutputAt(1))
    throw InputError("{}: blends with a second source, but writes no SV_Target1", pass_.shader);
  const std::vector<dxbc::Varying> targets = TargetsOf(pass_, program_);
  for (const dxbc::Varying& output : targets) {
    const std::string name = TargetName(pass_, output);
    AddTarget(output.slot, name, BindingOf(output), dxbc::Usage::Draw, usual);
    AddOutput(false, output.slot, name);
    if (output.scalar != dxbc::Scalar::Float && state_.blends[output.slot].Enabled())
      throw InputError("{}: {} holds integers, which cannot be blended", pass_.shader, name);
  }
  const auto written = std::ranges::count_if(program_.outputs, &dxbc::Varying::IsTarget);
  if (std::ssize(pass_.targets) > written)
    throw InputError("{}: is given {} targets, but writes {}. A UAV is given under \"bind\".",
                     pass_.shader, pass_.targets.size(), written);
  BindDepth(usual);
  BindResolves();
  Region& viewport = bound_.invocation.viewport;
  if (viewport.Empty()) viewport = Region::OfSize(size_[0], size_[1]);
  bound_.sizes.picture = bound_.sizes.threads = {viewport.Width(), viewport.Height(), 1};
  if (IsTrial()) Shrink(state_, viewport, FullSize());
}

void Binder::BindGeometry() {
  const JobDraw& draw = pass_.draw;
  std::shared_ptr<const dxbc::ShadedMesh> vertices;
  if (pass_.follows_vertices) {
    vertices = (bound_.vertex_stage = owner_.vertex_stage_)->vertices;
  } else if (!draw.layout.empty() || !draw.indices.empty() || !pass_.indirect.empty() ||
             draw.instances) {
    throw InputError("{}: is given buffers or instances to draw, but no \"vertex\" shader",
                     pass_.shader);
  } else if (draw.HasMesh() || (!draw.shape && guess_.guesses.NeedsMesh())) {
    BindPixelInputs(pass_, shader_, guess_, true, bound_);
    BoundMesh& mesh = owner_.meshes_[&pass_];
    if (!mesh.whole)
      mesh.file = MeshNamedBy(draw),
      mesh.whole = std::make_shared<dxbc::Mesh>(Assembled(pass_, mesh.file, {}));
    vertices = StandInMesh(pass_, program_, mesh.file, mesh.whole, guess_, bound_);
    if (!draw.HasMesh())
      Note(MadeUpInput::Kind::VertexInput, "mesh", "sphere",
           "The mesh is not given, so it is a sphere.");
    if (draw.file.empty() && state_.raster.cull == dxbc::Cull::None)
      state_.raster.cull = dxbc::Cull::Back;
  } else {
    BindPixelInputs(pass_, shader_, guess_, false, bound_);
    if (!NeedsRasteriser(program_, state_, bound_.invocation)) return;
    vertices = ScreenQuad(program_, bound_.invocation);
  }
  bound_.invocation.geometry = std::make_shared<dxbc::Geometry>(dxbc::Geometry{vertices, state_});
}

void Binder::BindPixelShader() {
  BindTargets();
  BindUavs();
  BindConstants(pass_, shader_, guess_, bound_);
  BindGeometry();
}

}  // namespace glassproof
