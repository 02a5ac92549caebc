#include "check/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "check/contents.h"
#include "check/dispatch.h"
#include "check/names.h"
#include "io/image_file.h"

namespace glassproof {
namespace {

using dxbc::Int3;

std::vector<std::string> ResourceNames(const dxbc::Program& program) {
  std::vector<std::string> names;
  for (const auto* bindings : {&program.resources, &program.uavs}) {
    for (const auto& [slot, binding] : *bindings) names.push_back(binding.name);
  }
  return names;
}

dxbc::Binding BindingOf(const dxbc::Varying& output) {
  const bool floats = output.scalar == dxbc::Scalar::Float;
  return {.name = "SV_Target" + std::to_string(output.number),
          .scalar = output.scalar,
          .channels = floats ? 4 : std::popcount(static_cast<unsigned>(output.mask))};
}

std::string TargetName(const JobPass& pass, const dxbc::Varying& output) {
  return output.number < pass.targets.size() ? pass.targets[output.number] : BindingOf(output).name;
}

// What is only added to starts at zero, but what is changed in place needs something to change.
bool NeedsContents(const dxbc::Binding& uav, Unset unset) {
  const bool picture =
      uav.dimension >= dxbc::Dimension::Texture1D && uav.scalar == dxbc::Scalar::Float;
  return uav.loaded && (picture || unset == Unset::Generic);
}

Int3 Smaller(const Int3& a, const Int3& b) {
  return {std::min(a[0], b[0]), std::min(a[1], b[1]), a[2]};
}

}  // namespace

struct Workspace::Binder {
  bool IsTrial() const { return scale == Scale::Trial; }

  std::shared_ptr<dxbc::Resource> MakeUp(const std::string& name, const Slot& slot,
                                         bool is_target) {
    JobResource given = owner.Listed(name);
    if (is_target && owner.kept_.contains(name))
      given.format = owner.kept_[name]->format, given.size = owner.kept_[name]->size;
    if (is_target && given.size) given.size = Smaller(*given.size, IsTrial() ? size : *given.size);
    if (slot.written && !NeedsContents(slot.binding, owner.job_.unset)) {
      if (slot.binding.read) {
        bound.made_up.push_back({MadeUpInput::Kind::Resource, name, "zero",
                                 name + " is not given, so it starts at zero."});
      }
      return std::make_shared<dxbc::Resource>(MakeResource(name, given, slot, {}));
    }

    const TestData data = guess.guesses.DataOf(guess.choice, slot.binding.name);
    std::shared_ptr<dxbc::Resource> own;
    auto& made = IsTrial() ? owner.of_trials_[{&slot.binding, data}] : own;
    if (!made) made = std::make_shared<dxbc::Resource>(MakeResource(name, given, slot, data));
    const std::string value = Describe(data, made->Typed());
    bound.made_up.push_back({MadeUpInput::Kind::Resource, name, value,
                             fmt::format("{} is not given, so it has {}.", name, value)});
    return made;
  }

  // `name` is the job's for it, or else one that only this pass knows.
  const dxbc::Resource& Make(const std::string& name, const dxbc::Binding& binding, bool written,
                             bool is_target = false) {
    const JobResource& given = owner.Listed(name);
    const Slot slot{binding, written, size,
                    written ? owner.TargetFormat(binding, !is_target) : std::nullopt};
    if (given.HasContents() && !owner.kept_.contains(name))
      owner.kept_[name] =
          std::make_shared<dxbc::Resource>(LoadResource(name, given, slot, owner.notes_[name]));
    std::ranges::copy(owner.notes_[name], std::back_inserter(bound.notes));
    std::shared_ptr<dxbc::Resource>& resource = bound.resources[name];
    if (!resource) {
      const bool kept = owner.kept_.contains(name) && !(is_target && IsTrial());
      resource = kept ? owner.kept_[name] : MakeUp(name, slot, is_target);
    }
    Fit(name, *resource, binding, written);
    if (!written && given.mips && resource->mips == 1 && !resource->IsBuffer()) {
      if (resource->words.empty())
        throw InputError("{}: the mips of a pass's output need a device, and --candidate has none",
                         name);
      resource->values.clear();
      GenerateMips(*resource);
    }
    if (const auto [use, is_new] = uses.try_emplace(name, written);
        !is_new && (written || use->second))
      throw InputError("{}: {} is written, and so may be bound only once in a pass", pass.shader,
                       name);
    return *resource;
  }

  void Fit(const std::string& name, dxbc::Resource& resource, const dxbc::Binding& binding,
           bool written) const {
    const auto refuse = [&](const std::string& why) {
      throw InputError("{}: {} cannot be bound to {}: {}", pass.shader, name, binding.name, why);
    };
    const bool untyped = !dxbc::Resource{binding.dimension}.Typed();
    if (untyped && !resource.Typed() && !uses.contains(name) &&
        resource.size[0] % std::max(binding.stride, 1u) == 0)
      resource.dimension = binding.dimension, resource.stride = binding.stride;
    if (resource.dimension != binding.dimension || resource.stride != binding.stride)
      refuse("it is another kind of resource");
    if (untyped) return;
    const Format& format = resource.format;
    if (!Suits(format, binding))
      refuse(fmt::format("its format, {}, holds another type", format.name));
    if (binding.compared && format.name != "d32f") refuse("a comparison needs the format d32f");
    if (format.name == "d32f" && (written || resource.Axes() != 2))
      refuse("d32f is for 2D textures that are only read");
    if (!written || resource.mips == 1) return;
    resource.mips = 1;
    resource.Allocate();
  }

  void AddOutput(bool is_uav, Word slot, const std::string& name) {
    const dxbc::Resource& before = *bound.resources.at(name);
    bound.outputs.insert(bound.outputs.begin(), {is_uav, slot, name, !before.HasContents()});
  }

  void BindTargets() {
    for (const dxbc::Varying& output : program.outputs) {
      const std::string name = TargetName(pass, output);
      const dxbc::Resource& target = Make(name, BindingOf(output), true, true);
      bound.invocation.targets[output.number] = &target;
      AddOutput(false, output.number, name);
      if (!bound.invocation.viewport.Empty() && bound.invocation.viewport != target.Bounds())
        throw InputError("{}: its targets differ in size", pass.shader);
      bound.invocation.viewport = target.Bounds();
    }
    if (pass.targets.size() > program.outputs.size())
      throw InputError("{}: is given {} targets, but writes {}. A UAV is given under \"bind\".",
                       pass.shader, pass.targets.size(), program.outputs.size());
    if (program.outputs.empty()) bound.invocation.viewport = Region::OfSize(size[0], size[1]);
    const Region& viewport = bound.invocation.viewport;
    bound.sizes.picture = bound.sizes.threads = {viewport.Width(), viewport.Height(), 1};
  }

  void BindResources() {
    const std::vector<std::string> names = ResourceNames(program);
    for (const auto& [name, resource] : pass.bindings) {
      if (std::ranges::count(names, name) == 0) UnknownName(pass, "texture or buffer", name, names);
    }
    for (const auto& [slot, binding] : program.resources)
      bound.invocation.resources[slot] =
          &Make(owner.NameOf(pass, program, false, slot), binding, false);
    if (program.stage == dxbc::Stage::Pixel) BindTargets();
    for (const auto& [slot, binding] : program.uavs) {
      const std::string name = owner.NameOf(pass, program, true, slot);
      bound.invocation.uavs[slot] = &Make(name, binding, true);
      if (binding.stored) AddOutput(true, slot, name);
    }
    if (bound.outputs.empty())
      throw InputError("{}: the shader writes no target and no UAV", pass.shader);
  }

  void BindDispatch() {
    if (pass.targets.size() > program.uavs.size())
      throw InputError("{}: is given {} targets, but writes {}", pass.shader, pass.targets.size(),
                       program.uavs.size());
    const dxbc::Resource& leading = *bound.invocation.uavs.at(LeadingUav(program));
    const Int3 threads = ThreadsOver(shader, leading, size);
    bound.sizes = {leading.IsBuffer() ? size : leading.size, threads};
    if (!shader.uses.group_axes[1]) bound.sizes.threads[0] *= threads[1];
    BindConstants(pass, shader, guess, bound);

    std::array<Word, 3>& groups = bound.invocation.groups =
        pass.groups ? *pass.groups : GuessGroups(shader, bound.invocation, threads);
    if (IsTrial()) return ShortenDispatch();
    if (*std::ranges::max_element(groups) > kMaxGroups) {
      throw InputError(
          "{}: covering its output takes {} groups, and a dispatch may have {} along an axis. Give "
          "a "
          "smaller --size, or the dispatch with --groups",
          pass.shader, fmt::to_string(fmt::join(groups, "x")), kMaxGroups);
    }
    if (Threads() > 4.0 * kMaxTexels)
      throw InputError("{}: has more than {} threads", pass.shader, 4 * kMaxTexels);
    if (pass.groups) return;
    const std::string value = fmt::to_string(fmt::join(groups, ","));
    bound.made_up.push_back(
        {MadeUpInput::Kind::Dispatch, "groups", value,
         fmt::format(
             "The dispatch is not given, so it is guessed from what a group writes: --groups {}.",
             value)});
  }

  double Threads() const {
    double threads = 1;
    for (int axis = 0; axis < 3; ++axis)
      threads *= 1.0 * bound.invocation.groups[axis] * program.group_size[axis];
    return threads;
  }

  // What was given may be large.
  void ShortenDispatch() {
    while (Threads() > 4.0 * size[0] * size[1]) {
      Word& most = *std::ranges::max_element(bound.invocation.groups);
      if (most <= 2) return;
      most = (most + 1) / 2;
      bound.partial = true;
    }
  }

  void BindAll() {
    BindSamplers(pass, shader, bound);
    BindResources();
    if (program.stage == dxbc::Stage::Compute) {
      BindDispatch();
    } else {
      BindConstants(pass, shader, guess, bound);
      BindPixelInputs(shader, guess, bound);
    }
    if (owner.made_up_size_) bound.made_up.push_back(*owner.made_up_size_);
    // A texel that is left unwritten is the shader's doing only if the dispatch and the size are.
    const bool sized =
        !owner.made_up_size_ || std::ranges::all_of(bound.outputs, [&](auto& output) {
          return owner.Listed(output.resource).size.has_value();
        });
    bound.invocation.fills_uavs =
        !IsTrial() && sized && (pass.groups || program.stage == dxbc::Stage::Pixel);
  }

  Workspace& owner;
  const JobPass& pass;
  const CompiledShader& shader;
  const Guess& guess;
  Scale scale;
  const dxbc::Program& program = shader.program;
  Int3 size = IsTrial() ? Smaller(*owner.size_, guess.guesses.TrialSize()) : *owner.size_;
  BoundPass bound;
  std::map<std::string, bool> uses;  // whether each resource of the pass is written
};

std::string Workspace::NameOf(const JobPass& pass, const dxbc::Program& program, bool is_uav,
                              Word slot) const {
  const auto& bindings = is_uav ? program.uavs : program.resources;
  // A compute shader's targets are its UAVs, in order.
  const auto index = static_cast<std::size_t>(std::distance(bindings.begin(), bindings.find(slot)));
  if (is_uav && program.stage == dxbc::Stage::Compute && index < pass.targets.size())
    return pass.targets[index];
  const auto named = pass.bindings.find(bindings.at(slot).name);
  return named == pass.bindings.end() ? bindings.at(slot).name : named->second;
}

const JobResource& Workspace::Listed(const std::string& name) const {
  static const JobResource kNothing;
  const auto listed = job_.resources.find(name);
  return listed == job_.resources.end() ? kNothing : listed->second;
}

bool Workspace::HasContents(const std::string& name) const {
  return kept_.contains(name) || Listed(name).HasContents();
}

std::optional<Format> Workspace::TargetFormat(const dxbc::Binding& binding, bool is_uav) const {
  if (job_.format && Suits(*job_.format, binding) && dxbc::Resource{binding.dimension}.Typed())
    return job_.format;
  if (is_uav || binding.scalar != dxbc::Scalar::Float) return {};
  return FormatNamed(float_targets_ ? "rgba32f" : "rgba8");
}

void Workspace::FindSize(const JobPass& pass, const dxbc::Program& program) {
  std::optional<std::tuple<int, double>> best;
  std::string source = "the default";
  size_ = {512, 512, 1};
  for (const bool is_uav : {false, true}) {
    for (const auto& [slot, binding] : is_uav ? program.uavs : program.resources) {
      const std::string name = NameOf(pass, program, is_uav, slot);
      const JobResource& given = Listed(name);
      std::optional<Int3> size = given.size;
      if (binding.dimension != dxbc::Dimension::Texture2D) continue;
      if (!given.image.empty()) {
        const Image8 image = ReadImage(given.image);
        size = {image.Width(), image.Height(), 1};
      }
      if (!size) continue;
      const std::tuple order{given.rank, -1.0 * (*size)[0] * (*size)[1]};
      if (!best || order < *best) best = order, size_ = size, source = "that of " + name;
    }
  }
  const std::string value = fmt::format("{}x{}", (*size_)[0], (*size_)[1]);
  made_up_size_ = {MadeUpInput::Kind::Size, "size", value,
                   fmt::format("The size is not given, so it is {}, {}.", value, source)};
}

void Workspace::AddKnobs(const JobPass& pass, const CompiledShader& shader,
                         Guesses& guesses) const {
  if (job_.unset == Unset::Zero) return;
  const dxbc::Program& program = shader.program;
  std::set<std::string> resources;
  Targets targets = Targets::Normalized;
  const auto note_output = [&](const std::string& name, const dxbc::Binding& binding, bool is_uav) {
    const auto format = Listed(name).format ? Listed(name).format : TargetFormat(binding, is_uav);
    if (format ? format->IsNormalized() : binding.normalized != dxbc::Normalized::No) return;
    targets = std::max(targets,
                       binding.scalar == dxbc::Scalar::Float ? Targets::Floats : Targets::Integers);
  };
  for (const auto& [slot, binding] : program.resources) {
    if (!HasContents(NameOf(pass, program, false, slot))) resources.insert(binding.name);
  }
  for (const auto& [slot, binding] : program.uavs) {
    const std::string name = NameOf(pass, program, true, slot);
    if (!HasContents(name) && NeedsContents(binding, job_.unset)) resources.insert(binding.name);
    note_output(name, binding, true);
  }
  for (const dxbc::Varying& output : program.outputs)
    note_output(TargetName(pass, output), BindingOf(output), false);
  guesses.Add(pass, shader, resources, targets);
}

BoundPass Workspace::Bind(const JobPass& pass, const CompiledShader& shader, const Guess& guess,
                          Scale scale) {
  if (!size_) FindSize(pass, shader.program);
  Binder binder{*this, pass, shader, guess, scale};
  binder.BindAll();
  return std::move(binder.bound);
}

void Workspace::Keep(const std::string& resource, std::shared_ptr<dxbc::Resource> contents) {
  of_trials_.clear();
  if (job_.resources.contains(resource)) kept_[resource] = std::move(contents);
}

void Workspace::KeepOnlyFor(std::size_t first, const std::vector<CompiledShader>& shaders) {
  std::set<std::string> used;
  for (std::size_t i = first; i < job_.passes.size(); ++i) {
    const JobPass& pass = job_.passes[i];
    const dxbc::Program& program = shaders[i].program;
    for (const auto& [slot, binding] : program.resources)
      used.insert(NameOf(pass, program, false, slot));
    for (const auto& [slot, binding] : program.uavs) used.insert(NameOf(pass, program, true, slot));
    for (const dxbc::Varying& output : program.outputs) used.insert(TargetName(pass, output));
  }
  std::erase_if(kept_, [&](const auto& entry) { return !used.contains(entry.first); });
}

bool Declares(const dxbc::Program& program, const std::string& name) {
  for (const auto& [slot, buffer] : program.constant_buffers) {
    if (std::ranges::any_of(buffer.constants, [&](const dxbc::Constant& constant) {
          return IsPartOf(constant.name, name);
        }))
      return true;
  }
  return std::ranges::count(ResourceNames(program), name) > 0;
}

}  // namespace glassproof
