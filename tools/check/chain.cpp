#include "check/chain.h"

#include <cstddef>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "check/examination.h"
#include "check/search.h"

namespace glassproof {

void Chain::Advance(std::size_t index, const BoundPass& bound,
                    std::vector<dxbc::Resource> written) {
  const JobPass& pass = loaded_.job.passes[index];
  for (const auto& [name, resource] : bound.resources) workspace_.Keep(name, resource);
  if (pass.wanted)
    workspace_.KeepVertices(std::make_shared<VertexStage>(pass, loaded_.shaders[index], bound));
  for (std::size_t i = 0; i < written.size(); ++i)
    workspace_.Keep(bound.outputs[i].resource,
                    std::make_shared<dxbc::Resource>(std::move(written[i])));
}

std::vector<std::vector<BoundPass>> BindOnDevice(const std::vector<const LoadedJob*>& jobs,
                                                 const Device& device) {
  constexpr double kEffort = 0.1;  // any inputs will do on which the passes draw something
  std::deque<Chain> chains;
  for (const LoadedJob* job : jobs) chains.emplace_back(*job);
  std::vector<std::vector<BoundPass>> bound(jobs.size());
  for (std::size_t i = 0, count = jobs[0]->shaders.size(); i < count; ++i) {
    std::vector<Subject> subjects;
    for (Chain& chain : chains) subjects.push_back(chain.At(i));
    const Search search(subjects, kWellProved, kEffort);
    for (std::size_t side = 0; side < jobs.size(); ++side) {
      const BoundPass& pass =
          bound[side].emplace_back(chains[side].Bind(i, {search.Options(), search.Best()}));
      const bool is_read = i + 1 < count && !subjects[side].pass.wanted;
      chains[side].Advance(
          i, pass,
          is_read ? RunWhole(device, subjects[side].shader, pass) : std::vector<dxbc::Resource>());
    }
  }
  return bound;
}

}  // namespace glassproof
