#include "check/versions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check/names.h"
#include "check/workspace.h"

namespace glassproof {
namespace {

// What only the new shader declares, where only the old one has another name, has been renamed. It
// must get the same made-up value.
void UndoRenaming(const Version& before, Version& after) {
  const dxbc::Program &old_one = before.shader.program, new_one = after.shader.program;
  const JobPass &old_pass = before.job.passes[0], &pass = after.job.passes[0];
  const auto renamed = [&](const std::string& was, const std::string& is) {
    return !Declares(new_one, VariableOf(was)) && !Declares(old_one, VariableOf(is)) &&
           !pass.Sets(is) && !old_pass.Sets(was) && !pass.bindings.contains(is) &&
           !old_pass.bindings.contains(was) && !after.job.resources.contains(is) &&
           !before.job.resources.contains(was);
  };
  for (auto& [slot, buffer] : after.shader.program.constant_buffers) {
    if (!old_one.constant_buffers.contains(slot)) continue;
    std::map<Word, const dxbc::Constant*> by_offset;
    for (const dxbc::Constant& was : old_one.constant_buffers.at(slot).constants)
      by_offset[was.offset] = &was;
    for (dxbc::Constant& is : buffer.constants) {
      const dxbc::Constant* was = by_offset[is.offset];
      if (!was || !renamed(was->name, is.name)) continue;
      const dxbc::Constant own = std::exchange(is, *was);
      is.used = own.used, is.initialised = own.initialised, is.initial = own.initial;
      if (!own.stripped && !was->stripped) is.scalar = own.scalar;
    }
  }
  for (const auto member : {&dxbc::Program::resources, &dxbc::Program::uavs}) {
    for (auto& [slot, is] : after.shader.program.*member) {
      const auto was = (old_one.*member).find(slot);
      if (was != (old_one.*member).end() && renamed(was->second.name, is.name))
        is.name = was->second.name;
    }
  }
}

// By name, the register of each number, resource and sampler that is used.
std::map<std::pair<std::string, int>, std::string> RegistersOf(const dxbc::Program& program) {
  std::map<std::pair<std::string, int>, std::string> registers;
  for (const auto& [slot, buffer] : program.constant_buffers) {
    for (const dxbc::Constant& constant : buffer.constants) {
      if (constant.used)
        registers[{constant.name, constant.component}] =
            fmt::format("cb{}[{}].{}", slot, constant.offset / 4, "xyzw"[constant.offset % 4]);
    }
  }
  const auto add = [&](char file, const auto& bindings) {
    for (const auto& [slot, binding] : bindings)
      registers[{binding.name, 0}] = fmt::format("{}{}", file, slot);
  };
  add('t', program.resources), add('u', program.uavs), add('s', program.samplers);
  return registers;
}

// Stages that are checked apart are still linked by their registers.
void AddMovedVaryings(const std::vector<dxbc::Varying>& before,
                      const std::vector<dxbc::Varying>& after, char file,
                      std::vector<std::string>& moved) {
  const auto place = [file](const dxbc::Varying& one) {
    return fmt::format("{}{}.{}", file, one.number, "xyzw"[one.First() & 3]);
  };
  for (const dxbc::Varying& was : before) {
    if (was.semantic.starts_with("SV_") || (file == 'v' && !was.IsRead())) continue;
    const auto is = std::ranges::find(after, was.semantic, &dxbc::Varying::semantic);
    if (is != after.end() && place(*is) != place(was))
      moved.push_back(fmt::format("{} from {} to {}", was.semantic, place(was), place(*is)));
  }
}

// How often each texture is sampled through each sampler.
std::map<std::string, std::map<Word, int>> SamplersOfTextures(const dxbc::Program& program) {
  std::map<std::string, std::map<Word, int>> uses;
  for (const dxbc::Instruction& one : program.code) {
    if (dxbc::UsesSampler(one.op))
      ++uses[dxbc::BindingOf(program, one)->name]
            [one.operands[dxbc::ResourceOperand(one.op) + 1].number];
  }
  return uses;
}

}  // namespace

std::vector<std::string> MovedInterface(const JobPass& pass, const dxbc::Program& before,
                                        const dxbc::Program& after) {
  std::vector<std::string> moved;
  if (before.group_size != after.group_size && !pass.groups)
    moved.push_back(fmt::format("numthreads from {} to {}", fmt::join(before.group_size, ","),
                                fmt::join(after.group_size, ",")));
  if (before.stage == dxbc::Stage::Pixel && !pass.follows_vertices)
    AddMovedVaryings(before.inputs, after.inputs, 'v', moved);
  if (pass.wanted) return moved;
  AddMovedVaryings(before.outputs, after.outputs, 'o', moved);
  for (std::size_t i = 0;
       i < before.outputs.size() && before.outputs.size() == after.outputs.size(); ++i) {
    const std::string& was = before.outputs[i].semantic;
    if (std::ranges::count(after.outputs, was, &dxbc::Varying::semantic) == 0)
      moved.push_back(fmt::format("the output {} to {}", was, after.outputs[i].semantic));
  }
  return moved;
}

std::vector<SamplerChange> SamplerChanges(const dxbc::Program& before, const dxbc::Program& after) {
  // A sampler of the new shader is the old one of its name, or else that in its slot.
  const auto as_before = [&](Word slot) {
    const auto same = std::ranges::find_if(before.samplers, [&](const auto& one) {
      return one.second.name == after.samplers.at(slot).name;
    });
    return same == before.samplers.end() ? slot : same->first;
  };
  const auto now = SamplersOfTextures(after);
  std::vector<SamplerChange> changes;
  for (auto [texture, surplus] : SamplersOfTextures(before)) {
    if (!now.contains(texture)) continue;
    for (const auto& [slot, count] : now.at(texture)) surplus[as_before(slot)] -= count;
    for (const auto& [from, lost] : surplus) {
      for (const auto& [to, count] : now.at(texture)) {
        if (lost > 0 && surplus.at(as_before(to)) < 0) changes.push_back({texture, from, to});
      }
    }
  }
  return changes;
}

std::string OtherInterpolation(const dxbc::Program& before, const dxbc::Program& after) {
  for (const dxbc::Varying& was : before.inputs) {
    const auto is = std::ranges::find(after.inputs, was.semantic, &dxbc::Varying::semantic);
    if (is != after.inputs.end() && was.IsRead() && is->IsRead() &&
        was.interpolation != is->interpolation)
      return was.semantic;
  }
  return "";
}

std::set<std::string> MipsChosenOtherwise(const dxbc::Program& before, const dxbc::Program& after) {
  const auto implicit = [](const dxbc::Program& program) {
    std::map<std::string, bool> textures;
    for (const dxbc::Instruction& one : program.code) {
      if (one.op == dxbc::Op::Sample || one.op == dxbc::Op::SampleB || one.op == dxbc::Op::SampleL)
        textures[dxbc::BindingOf(program, one)->name] |= one.op != dxbc::Op::SampleL;
    }
    return textures;
  };
  const std::map<std::string, bool> now = implicit(after);
  std::set<std::string> names;
  for (const auto& [name, was_implicit] : implicit(before)) {
    if (now.contains(name) && now.at(name) != was_implicit) names.insert(name);
  }
  return names;
}

bool HaveOnePrecision(const dxbc::Program& before, const dxbc::Program& after) {
  const auto narrow = [](const dxbc::Program& program) {
    return std::ranges::count_if(program.code, [](const dxbc::Instruction& one) {
      return !one.operands.empty() && one.operands[0].precision != dxbc::Precision::Full;
    });
  };
  return narrow(before) == narrow(after);
}

std::vector<std::string> MovedInputs(const dxbc::Program& before, const dxbc::Program& after) {
  const auto now = RegistersOf(after);
  std::vector<std::string> moved;
  for (std::string named; const auto& [key, was] : RegistersOf(before)) {
    const auto is = now.find(key);
    if (is == now.end() || is->second == was || VariableOf(key.first) == named) continue;
    moved.push_back(fmt::format("{} from {} to {}", key.first, was, is->second));
    named = VariableOf(key.first);
  }
  return moved;
}

void DropNames(JobPass& pass, const std::function<bool(const std::string& name)>& drops) {
  const auto is_dropped = [&](const auto& given) { return drops(given.first); };
  std::erase_if(pass.constants, is_dropped);
  std::erase_if(pass.constant_files, is_dropped);
  std::erase_if(pass.bindings, is_dropped);
  std::erase_if(pass.samplers, is_dropped);
  std::erase_if(pass.inputs, is_dropped);
}

void DropOthersNames(JobPass& pass, CompiledShader& shader, const JobPass& other_pass,
                     const CompiledShader& other) {
  DropNames(pass, [&](const std::string& name) {
    return !Declares(shader.program, name) && Declares(other.program, name);
  });
  std::erase_if(shader.unused_defines, [&](const std::string& name) {
    return other_pass.defines.contains(name) && std::ranges::count(other.unused_defines, name) == 0;
  });
}

void MatchNames(Version& before, Version& after) {
  UndoRenaming(before, after);
  DropOthersNames(before.job.passes[0], before.shader, after.job.passes[0], after.shader);
  DropOthersNames(after.job.passes[0], after.shader, before.job.passes[0], before.shader);
}

Version StageOf(const LoadedJob& loaded, std::size_t index) {
  Version version{loaded.job, loaded.shaders[index]};
  version.job.passes = {loaded.job.passes[index]};
  return version;
}

bool AreAligned(const LoadedJob& a, const LoadedJob& b) {
  const auto stage = [](const CompiledShader& shader) { return shader.program.stage; };
  return std::ranges::equal(a.shaders, b.shaders, {}, stage, stage) &&
         std::ranges::equal(a.job.passes, b.job.passes, {}, &JobPass::follows_vertices,
                            &JobPass::follows_vertices);
}

void MatchNames(LoadedJob& before, LoadedJob& after) {
  for (std::size_t i = 0; i < before.shaders.size(); ++i) {
    Version old_one = StageOf(before, i), new_one = StageOf(after, i);
    MatchNames(old_one, new_one);
    before.job.passes[i] = old_one.job.passes[0], before.shaders[i] = old_one.shader;
    after.job.passes[i] = new_one.job.passes[0], after.shaders[i] = new_one.shader;
  }
}

}  // namespace glassproof
