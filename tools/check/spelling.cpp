#include "check/spelling.h"

#include <fmt/format.h>

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.h"

namespace glassproof {

std::vector<std::string> CheckSpelling(const Job& job, const std::vector<CompiledShader>& shaders) {
  std::set<std::string> read, written;
  std::vector<std::string_view> made_up;  // textures that are not given, and targets of no format
  for (std::size_t i = 0; i < shaders.size(); ++i) {
    const JobPass& pass = job.passes[i];
    for (const auto& [slot, texture] : shaders[i].program.resources) {
      read.insert(texture.name);
      if (!pass.bindings.contains(texture.name) && !job.resources.contains(texture.name))
        made_up.push_back(texture.name);
    }
    for (const auto& [slot, uav] : shaders[i].program.uavs) read.insert(uav.name);
    for (const dxbc::Varying& output : shaders[i].program.outputs)
      read.insert("SV_Target" + std::to_string(output.slot));
    for (const auto& [name, resource] : pass.bindings) read.insert(resource);
    for (const JobElement& element : pass.draw.layout) read.insert(element.buffer);
    read.insert({pass.draw.indices, pass.indirect, "SV_Depth"});
    written.insert(pass.resolves.begin(), pass.resolves.end());
    written.insert(pass.depth);
    for (const std::string& target : pass.targets) {
      written.insert(target);
      if (job.resources.contains(target) && !job.resources.at(target).format)
        made_up.push_back(target);
    }
  }

  std::vector<std::string> warnings;
  for (const auto& [name, resource] : job.resources) {
    if (!job.from_file || !job.witness.empty() || read.contains(name)) continue;
    if (written.contains(name)) {
      for (const std::string_view other : made_up) {
        if (!written.contains(std::string(other)) &&
            (name.starts_with(other) || other.starts_with(name)))
          warnings.push_back(fmt::format(
              "warning: no pass reads {}, and {} is made up. To join them: \"bind\": {{{}: {}}}",
              name, other, Quoted(other), Quoted(name)));
      }
      continue;
    }
    const std::string_view nearest = Nearest(name, made_up);
    if (!nearest.empty() && job.unset == Unset::Generic)
      throw InputError(
          "no pass uses the resource {}, and nothing is said of {}; are they meant to be one?",
          Quoted(name), Quoted(nearest));
    warnings.push_back(fmt::format("warning: no pass uses the resource {}", name));
  }
  return warnings;
}

}  // namespace glassproof
