#include "frame/d3d11/replayer.h"

#include <bit>
#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frame/d3d11/descriptions.h"
#include "frame/d3d11/work.h"
#include "frame/layout.h"
#include "frame/runs.h"
#include "reference/dxbc/container.h"

namespace glassproof::frame {
namespace {

// A larger buffer gets only the bytes that changed.
bool GoesInRuns(const Resource& resource) {
  return resource.kind == Kind::Buffer && resource.width > 1 << 16;
}

bool AreBoundAlike(const Call* last, const Call& next) {
  return last && RunsShaders(last->verb) && last->stages == next.stages &&
         last->assembly == next.assembly && last->framebuffer == next.framebuffer;
}

template <class Key, class Value>
Value& Cached(std::map<Key, Value>& all, Key key, const auto& make) {
  const auto found = all.find(key);
  return found != all.end() ? found->second : all.emplace(key, make()).first->second;
}

}  // namespace

ID3D11Resource* Replayer::operator[](Id<Resource> id) {
  if (!id) return nullptr;
  return Cached(resources_, id,
                [&] {
                  const Resource& shape = capture_[id];
                  if (!shape.IsKnown())
                    throw detail::Failure("The capture lacks a resource's contents");
                  const ComPtr<ID3D11Resource> made = Make(device_.Device(), shape, Access::Device);
                  for (Word i = 0; i < shape.Subresources(); ++i) {
                    const std::string bytes = capture_.Read(shape.contents[i]);
                    try {
                      courier_.Write(made.Get(), shape, i, bytes);
                    } catch (const InputError& error) {
                      throw detail::Failure(error.what());
                    }
                  }
                  return made;
                })
      .Get();
}

ID3D11View* Replayer::operator[](Id<View> id) {
  if (!id) return nullptr;
  const View& view = capture_[id];
  return Cached(views_, id, [&] { return Make(device_.Device(), view, (*this)[view.resource]); })
      .Get();
}

void Replayer::AddStage(const Stage& stage, Bindings& to) {
  const Shader& shader = capture_[stage.shader];
  StageBindings& bound = to.stages[static_cast<int>(shader.stage)];
  bound.shader = Cached(programs_, stage.shader, [&] {
    const std::string& bytecode = shaders_.BytecodeOf(stage.shader);
    try {
      if (dxbc::HasChunk(bytecode, "IFCE")) throw detail::Failure("Class instances are not kept");
    } catch (const dxbc::Refusal& refusal) {
      throw detail::Failure(refusal.what());
    }
    return Make(device_.Device(), shader, bytecode);
  });
  for (const auto& [slot, buffer, first, count] : stage.constants) {
    bound.constants.At(slot) = As<ID3D11Buffer>((*this)[buffer]);
    bound.first_constants[slot] = first, bound.constant_counts[slot] = count;
  }
  for (const auto& [slot, view] : stage.views) {
    bound.views.At(slot) = As<ID3D11ShaderResourceView>((*this)[view]);
    if (const Id<Resource> id = capture_[view].resource;
        capture_[id].misc & D3D11_RESOURCE_MISC_RESOURCE_CLAMP)
      context_->SetResourceMinLOD((*this)[id], capture_[view].min_lod);
  }
  for (const Slot<Sampler>& sampler : stage.samplers) {
    bound.samplers.At(sampler.slot) = Cached(
        samplers_, sampler.bound, [&] { return Make(device_.Device(), capture_[sampler.bound]); });
  }
  for (const auto& [slot, view] : stage.uavs) {
    (shader.stage == ShaderStage::Compute ? to.compute_uavs : to.draw_uavs).At(slot) =
        As<ID3D11UnorderedAccessView>((*this)[view]);
  }
}

Bindings Replayer::BindingsOf(const Call& call) {
  Bindings bindings;
  if (call.framebuffer) {
    const Framebuffer& to = capture_[call.framebuffer];
    bindings = Cached(pipelines_, to.pipeline,
                      [&] { return Make(device_.Device(), capture_[to.pipeline]); });
    for (const auto& [slot, view] : to.targets)
      bindings.targets.At(slot) = As<ID3D11RenderTargetView>((*this)[view]);
    bindings.depth = As<ID3D11DepthStencilView>((*this)[to.depth]);
    for (const auto& one : to.viewports)
      bindings.viewports.push_back(std::bit_cast<D3D11_VIEWPORT>(one));
    for (const Rect& one : to.scissors) bindings.scissors.push_back(std::bit_cast<D3D11_RECT>(one));
    bindings.blend_factor = to.blend_factor, bindings.sample_mask = to.sample_mask;
    bindings.stencil_reference = to.stencil_reference;
  }
  if (call.assembly) {
    const Assembly& from = capture_[call.assembly];
    if (from.layout) {
      const InputLayout& layout = capture_[from.layout];
      bindings.layout = Cached(layouts_, from.layout, [&] {
        return Make(device_.Device(), layout, capture_.Read(layout.signature));
      });
    }
    bindings.topology = static_cast<D3D11_PRIMITIVE_TOPOLOGY>(from.topology);
    for (const auto& [slot, buffer, stride, offset] : from.vertices) {
      bindings.vertices.At(slot) = As<ID3D11Buffer>((*this)[buffer]);
      bindings.strides[slot] = stride, bindings.offsets[slot] = offset;
    }
    bindings.indices = As<ID3D11Buffer>((*this)[from.indices]);
    bindings.index_format = static_cast<DXGI_FORMAT>(from.index_format);
    bindings.index_offset = from.index_offset;
    for (const auto& [slot, buffer] : from.streams)
      bindings.streams.At(slot) = As<ID3D11Buffer>((*this)[buffer]);
  }
  for (const Id<Stage> stage : call.stages) AddStage(capture_[stage], bindings);
  return bindings;
}

Replayer::Step Replayer::StepOf(const Call& call) {
  if (call.predicated || call.verb > Verb::SOSetTargets) return [] {};
  Work work{call, (*this)[call.to], (*this)[call.from], (*this)[call.view],
            capture_.Read(call.data)};
  const bool binds = RunsShaders(call.verb) || call.verb >= Verb::SetCounter;
  Bindings bindings = BindingsOf(call);
  for (const Subresource& written : WrittenBy(capture_, call)) uploaded_.erase(written);
  return [this, &call, binds, work = std::move(work), bindings = std::move(bindings)] {
    if (binds && !AreBoundAlike(std::exchange(bound_for_, &call), call))
      bindings.Bind(context_.Get());
    work.Issue(context_.Get());
  };
}

Replayer::Step Replayer::Upload(const Call& call) {
  std::vector<Step> steps;
  for (auto& [part, runs] : RecordedEffects(capture_, call).changes) {
    const Resource& shape = capture_[part.resource];
    ID3D11Resource* resource = (*this)[part.resource];
    if (GoesInRuns(shape)) {
      steps.emplace_back([this, resource, size = shape.width, changes = std::move(runs)] {
        ForEachRun(changes, size, [&](std::size_t offset, std::string_view bytes) {
          const D3D11_BOX box{
              static_cast<UINT>(offset), 0, 0, static_cast<UINT>(offset + bytes.size()), 1, 1};
          context_->UpdateSubresource1(resource, 0, &box, bytes.data(), 0, 0, 0);
        });
      });
      continue;
    }
    std::string& bytes = uploaded_[part];
    if (bytes.empty()) bytes = Read(part);
    ApplyRuns(runs, bytes);
    steps.emplace_back([this, resource, &shape, index = part.index, bytes] {
      courier_.Write(resource, shape, index, bytes);
    });
  }
  return [steps = std::move(steps)] {
    for (const Step& step : steps) step();
  };
}

Replayer::Step Replayer::Play(const Call& call) {
  obstacle_.clear();
  Step step = [] {};
  for (const bool uploads : {GivesContents(call.verb), true}) {
    try {
      step = uploads ? Upload(call) : StepOf(call);
      break;
    } catch (const detail::Failure& failure) {
      if (obstacle_.empty()) ++obstacles[obstacle_ = failure.what()];
    }
  }
  step();
  return step;
}

Effects Replayer::Observe(const Call& call, Store& store) {
  Play(call);
  Effects effects{.obstacle = obstacle_};
  for (const Subresource& part : WrittenBy(capture_, call)) {
    if (!resources_.contains(part.resource)) continue;
    courier_.Read((*this)[part.resource], capture_[part.resource], part.index, scratch_);
    if (std::string runs = RunsBetween(store[part], scratch_); !runs.empty())
      effects.changes[part] = std::move(runs);
  }
  for (const Counter& counter : call.counters) {
    if (views_.contains(counter.view))
      effects.counters.push_back({counter.view, courier_.CountOf((*this)[counter.view])});
  }
  return effects;
}

void Replayer::PlayAll(const std::function<void(Step step)>& keep) {
  constexpr std::size_t kMostQueued = 256;
  for (std::size_t count = 0; const Call& call : capture_.All<Call>()) {
    Step step = Play(call);
    if (keep) keep(std::move(step));
    if (++count % kMostQueued == 0) device_.Finish();
  }
  device_.Finish();
}

// Runs are changes to what was there before, so their buffers must start as they did.
std::vector<Replayer::Step> Replayer::Rewind() {
  std::set<Id<Resource>> changed;
  for (const Call& call : capture_.All<Call>()) {
    if (GivesContents(call.verb) && resources_.contains(call.to) && GoesInRuns(capture_[call.to]))
      changed.insert(call.to);
  }
  std::vector<Step> steps{[this] { bound_for_ = nullptr; }};  // another may have used the context
  for (const Id<Resource> id : changed) {
    steps.emplace_back([this, id, bytes = capture_.Read(capture_[id].contents[0])] {
      courier_.Write((*this)[id], capture_[id], 0, bytes);
    });
  }
  return steps;
}

std::string Replayer::Read(const Subresource& subresource) {
  std::string bytes;
  courier_.Read((*this)[subresource.resource], capture_[subresource.resource], subresource.index,
                bytes);
  return bytes;
}

}  // namespace glassproof::frame
