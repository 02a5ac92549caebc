#include "check/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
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

#include "check/binder.h"
#include "check/names.h"

namespace glassproof {

using dxbc::Int3;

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

std::optional<Int3> Workspace::SizeOf(const std::string& name) const {
  const JobResource& given = Listed(name);
  const std::optional<Int3> size =
      given.size || given.image.empty() ? given.size : SizeOfFile(given.image);
  return size ? std::optional(Int3{(*size)[0], (*size)[1], 1}) : size;
}

bool Workspace::HasContents(const std::string& name) const {
  return kept_.contains(name) || Listed(name).HasContents() || Listed(name).clear;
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
  size_ = {job_.usual_side, job_.usual_side, 1};
  for (const bool is_uav : {false, true}) {
    if (pass.follows_vertices || pass.draw.HasMesh())
      break;  // a material's textures are not the picture's size
    for (const auto& [slot, binding] : is_uav ? program.uavs : program.resources) {
      const std::string name = NameOf(pass, program, is_uav, slot);
      const JobResource& given = Listed(name);
      if (binding.dimension != dxbc::Dimension::Texture2D) continue;
      const std::optional<Int3> size = SizeOf(name);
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
  for (const dxbc::Varying& output : TargetsOf(pass, program))
    note_output(TargetName(pass, output), BindingOf(output), false);
  guesses.Add(pass, shader, resources, targets);
}

BoundPass Workspace::Bind(const JobPass& pass, const CompiledShader& shader, const Guess& guess,
                          Scale scale) {
  if (!size_) FindSize(pass, shader.program);
  return Binder(*this, pass, shader, guess, scale).Bind();
}

void Workspace::Keep(const std::string& resource, std::shared_ptr<dxbc::Resource> contents) {
  of_trials_.clear();
  const auto goes_with = [&](const auto& listed) {
    return resource == listed.first || resource == StencilOf(listed.first) ||
           resource == CounterOf(listed.first);
  };
  if (std::ranges::any_of(job_.resources, goes_with)) kept_[resource] = std::move(contents);
}

void Workspace::Restart(bool with_meshes) {
  kept_.clear();
  for (const auto& [name, listed] : job_.resources) {
    if (listed.held) kept_[name] = listed.held;
  }
  if (with_meshes) meshes_.clear();
}

std::shared_ptr<dxbc::Resource> Workspace::Kept(const std::string& name) const {
  return kept_.contains(name) ? kept_.at(name) : nullptr;
}

bool Workspace::IsAsGiven(const std::string& name,
                          const std::shared_ptr<dxbc::Resource>& contents) const {
  return loaded_.contains(name) && loaded_.at(name).lock() == contents;
}

void Workspace::KeepOnlyFor(std::size_t first, const std::vector<CompiledShader>& shaders) {
  std::set<std::string> used;
  for (std::size_t i = first; i < job_.passes.size(); ++i) {
    const JobPass& pass = job_.passes[i];
    const dxbc::Program& program = shaders[i].program;
    for (const auto& [slot, binding] : program.resources)
      used.insert(NameOf(pass, program, false, slot));
    for (const auto& [slot, binding] : program.uavs)
      used.insert(
          {NameOf(pass, program, true, slot), CounterOf(NameOf(pass, program, true, slot))});
    for (const dxbc::Varying& output : TargetsOf(pass, program))
      used.insert(TargetName(pass, output));
    for (const JobElement& element : pass.draw.layout) used.insert(element.buffer);
    used.insert({pass.depth, StencilOf(pass.depth), pass.draw.indices, pass.indirect});
  }
  std::erase_if(kept_, [&](const auto& entry) { return !used.contains(entry.first); });
}

bool Declares(const dxbc::Program& program, const std::string& name) {
  for (const auto& [slot, buffer] : program.constant_buffers) {
    if (buffer.name == name ||
        std::ranges::any_of(buffer.constants, [&](const dxbc::Constant& constant) {
          return IsPartOf(constant.name, name);
        }))
      return true;
  }
  return std::ranges::count(ResourceNames(program), name) > 0 ||
         std::ranges::count(program.inputs, name, &dxbc::Varying::semantic) > 0 ||
         std::ranges::any_of(program.samplers,
                             [&](const auto& sampler) { return sampler.second.name == name; });
}

}  // namespace glassproof
