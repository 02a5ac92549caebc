#include "check/versions.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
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

}  // namespace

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
