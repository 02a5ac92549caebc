#include "capture/hook/recorder.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <ios>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "capture/hook/history.h"
#include "capture/hook/misuse.h"
#include "capture/hook/notes.h"
#include "frame/calls.h"
#include "frame/d3d11/descriptions.h"
#include "frame/layout.h"
#include "frame/runs.h"
#include "frame/soundness.h"

namespace glassproof::capture {
namespace {

using frame::As, frame::Verb;

// A call that Direct3D itself would refuse, or one of video.
struct Indescribable {};

struct ResourceNote {
  static constexpr unsigned char kTag = 4;

  Id<frame::Resource> id;
};

DXGI_USAGE UsageOf(ID3D11Resource* resource) {
  DXGI_USAGE usage = 0;
  if (const auto dxgi = As<IDXGIResource>(resource)) dxgi->GetUsage(&usage);
  return usage;
}

}  // namespace

Recorder::Recorder(const fs::path& folder, bool from_present)
    : folder_(folder),
      from_present_(from_present),
      writer_([this](const std::string& file, std::string_view bytes) { Append(file, bytes); }) {}

void Recorder::Append(const std::string& file, std::string_view bytes) {
  if (file.ends_with(".cso")) return WriteFile(folder_ / file, bytes);
  std::ofstream& stream = files_.try_emplace(file, folder_ / file, std::ios::binary).first->second;
  if (!stream.write(bytes.data(), std::ssize(bytes)).flush())
    throw InputError("{}: cannot be written. Is the disk full?", folder_ / file);
}

void Recorder::UseDeviceOf(Context* context) {
  ComPtr<ID3D11Device> device;
  (context_ = context)->GetDevice(&device);
  if (device_ && device_->handle.Device() == device.Get()) return;
  const DeviceInfo& info = device_.emplace(device.Get()).handle.Info();
  writer_.Intern(frame::Adapter{info.adapter, info.driver, info.runtime, info.software});
}

template <class Entry>
Entry Recorder::Checked(Entry entry) const {
  if (!FlawOf(writer_.Written(), entry).empty()) throw Indescribable();
  return entry;
}

Id<frame::Resource> Recorder::Meet(ID3D11Resource* resource) {
  constexpr UINT kShared = D3D11_RESOURCE_MISC_SHARED | D3D11_RESOURCE_MISC_SHARED_KEYEDMUTEX |
                           D3D11_RESOURCE_MISC_GDI_COMPATIBLE,
                 kTiled = 0x60000;
  frame::Resource shape = Checked(frame::Describe(resource));
  const DXGI_USAGE usage = UsageOf(resource);
  Tracked tracked{.is_shared = (shape.misc & kShared) != 0,
                  .is_back_buffer = (usage & DXGI_USAGE_BACK_BUFFER) != 0,
                  .seen_at = now_};
  shape.name = frame::DebugNameOf(resource);
  if (shape.name.empty() && tracked.is_back_buffer) shape.name = "back buffer";
  if (!tracked.is_shared) {
    shape.past = from_present_ && (usage & DXGI_USAGE_DISCARD_ON_PRESENT) ? frame::Past::Blank
                                                                          : PastOf(resource);
  }
  if (const auto bytes = BytesOf(shape);
      bytes > 0 && bytes <= frame::kMostResourceBytes && !(shape.misc & kTiled)) {
    try {
      tracked.contents.resize(shape.Subresources());
      for (Word i = 0; i < shape.Subresources(); ++i)
        device_->courier.Read(resource, shape, i, tracked.contents[i]);
    } catch (const InputError&) {
      tracked.contents.clear();
    } catch (const detail::Failure&) {
      tracked.contents.clear();
    }
  }
  for (const std::string& bytes : tracked.contents) shape.contents.push_back(writer_.Store(bytes));
  if (shape.usage == D3D11_USAGE_IMMUTABLE) tracked.contents.clear();
  const Id<frame::Resource> id = writer_.Add(std::move(shape));
  tracked_[id] = std::move(tracked);
  Attached<ResourceNote>::To(resource, std::make_shared<ResourceNote>(ResourceNote{id}));
  return id;
}

// What may have changed behind our back is read again.
Id<frame::Resource> Recorder::Know(ID3D11Resource* resource) {
  if (!resource) return {};
  const auto note = Attached<ResourceNote>::Of(resource);
  const Id<frame::Resource> id = note ? note->id : Meet(resource);
  Tracked& tracked = tracked_.at(id);
  tracked.live = resource;
  const std::uint64_t doubted_at = tracked.is_shared ? now_
                                   : tracked.is_back_buffer
                                       ? std::max(last_present_, last_unrecorded_)
                                       : last_unrecorded_;
  if (std::exchange(tracked.seen_at, now_) < doubted_at) {
    frame::Call external{{Verb::External}, marker_, id};
    ReadChanges(external);
    if (!external.changes.empty()) writer_.Add(std::move(external));
  }
  return id;
}

Id<frame::View> Recorder::Know(ID3D11View* view) {
  if (!view) return {};
  const ComPtr<ID3D11Resource> resource = frame::ResourceOf(view);
  const Id<frame::Resource> of = Know(resource.Get());
  frame::View described = frame::Describe(view, writer_.Written()[of]);
  described.resource = of;
  if (writer_.Written()[of].misc & D3D11_RESOURCE_MISC_RESOURCE_CLAMP)
    described.min_lod = context_->GetResourceMinLOD(resource.Get());
  const Id<frame::View> id = writer_.Intern(Checked(described));
  if (described.HasCounter() && counters_.try_emplace(id, view).second) {
    const Word count = device_->courier.CountOf(view);
    if (!counts_.contains(id) || counts_[id] != count)
      writer_.Add(frame::Call{{Verb::SetCounter, {counts_[id] = count}}, marker_, {}, {}, id});
  }
  return id;
}

Id<frame::Stage> Recorder::Know(const frame::StageBindings& stage,
                                const frame::Bindings* with_uavs) {
  const auto note = Attached<ShaderNote>::Of(stage.shader.Get());
  if (!note) throw Indescribable();
  if (!note->id) {
    note->shader.name = frame::DebugNameOf(stage.shader.Get());
    note->id = writer_.AddShader(Checked(note->shader), note->bytecode);
  }
  frame::Stage described{note->id};
  stage.constants.ForEach([&](Word slot, ID3D11Buffer* buffer) {
    described.constants.push_back(
        {slot, Know(buffer), stage.first_constants[slot], stage.constant_counts[slot]});
  });
  stage.views.ForEach([&](Word slot, ID3D11View* view) {
    described.views.push_back({slot, Know(view)});
  });
  stage.samplers.ForEach([&](Word slot, ID3D11SamplerState* sampler) {
    described.samplers.push_back({slot, writer_.Intern(Checked(frame::Describe(sampler)))});
  });
  const bool computes = note->shader.stage == frame::ShaderStage::Compute;
  described.clashing = ClashingSlots(context_, stage, computes);
  if (with_uavs) {
    (computes ? with_uavs->compute_uavs : with_uavs->draw_uavs)
        .ForEach([&](Word slot, ID3D11View* view) {
          described.uavs.push_back({slot, Know(view)});
        });
  }
  return writer_.Intern(Checked(std::move(described)));
}

Id<frame::Assembly> Recorder::AssemblyOf(const frame::Bindings& bindings, Verb verb) {
  frame::Assembly assembly;
  bindings.streams.ForEach([&](Word slot, ID3D11Buffer* buffer) {
    assembly.streams.push_back({slot, Know(buffer)});
  });
  if (!Draws(verb)) return writer_.Intern(Checked(std::move(assembly)));

  assembly.topology = bindings.topology;
  if (verb == Verb::DrawIndexed || verb == Verb::DrawIndexedInstanced ||
      verb == Verb::DrawIndexedInstancedIndirect) {
    assembly.indices = Know(bindings.indices.Get());
    assembly.index_format = bindings.index_format, assembly.index_offset = bindings.index_offset;
  }
  if (bindings.layout) {
    const auto note = Attached<LayoutNote>::Of(bindings.layout.Get());
    if (!note) throw Indescribable();
    if (!note->id) {
      note->layout.signature = writer_.Store(note->signature);
      note->id = writer_.Intern(Checked(note->layout));
    }
    assembly.layout = note->id;
  }
  bindings.vertices.ForEach([&](Word slot, ID3D11Buffer* buffer) {
    if (verb == Verb::DrawAuto ||
        (assembly.layout && std::ranges::count(writer_.Written()[assembly.layout].elements, slot,
                                               &frame::Element::slot) > 0))
      assembly.vertices.push_back(
          {slot, Know(buffer), bindings.strides[slot], bindings.offsets[slot]});
  });
  return writer_.Intern(Checked(std::move(assembly)));
}

Id<frame::Framebuffer> Recorder::FramebufferOf(const frame::Bindings& bindings) {
  frame::Framebuffer to{.pipeline = writer_.Intern(Checked(DescribePipeline(bindings))),
                        .depth = Know(bindings.depth.Get()),
                        .blend_factor = bindings.blend_factor,
                        .sample_mask = bindings.sample_mask,
                        .stencil_reference = bindings.stencil_reference,
                        .refused = TargetsWereRefused()};
  bindings.targets.ForEach([&](Word slot, ID3D11View* view) {
    to.targets.push_back({slot, Know(view)});
  });
  for (const D3D11_VIEWPORT& one : bindings.viewports)
    to.viewports.push_back(std::bit_cast<std::array<float, 6>>(one));
  for (const D3D11_RECT& one : bindings.scissors)
    to.scissors.push_back(std::bit_cast<frame::Rect>(one));
  return writer_.Intern(Checked(std::move(to)));
}

Id<frame::Marker> Recorder::MarkerOf(std::vector<Event>& events) {
  constexpr std::size_t kLongest = 1000;
  Id<frame::Marker> innermost;
  for (std::size_t i = 0; i < std::min<std::size_t>(events.size(), frame::kDeepestMarker); ++i) {
    Event& event = events[i];
    if (!event.id)
      event.id = writer_.Add(frame::Marker{WideToUtf8(event.name.substr(0, kLongest)), innermost});
    innermost = event.id;
  }
  return innermost;
}

frame::Call Recorder::CallOf(const Work& work, const frame::Bindings& bindings) {
  frame::Call call{work, marker_, Know(work.to.Get()), Know(work.from.Get()),
                   Know(work.view.Get())};
  if (call.to && writer_.Written()[call.to].IsKnown()) call.data = writer_.Store(work.data);
  std::vector<const frame::StageBindings*> stages;
  for (const frame::StageBindings& stage : bindings.stages) {
    if (stage.shader && RunsShaders(work.verb)) stages.push_back(&stage);
  }
  // All the stages of a draw share its UAVs, which are listed with the last.
  for (const frame::StageBindings* stage : stages)
    call.stages.push_back(Know(*stage, stage == stages.back() ? &bindings : nullptr));
  if (Draws(work.verb) || work.verb == Verb::SOSetTargets)
    call.assembly = AssemblyOf(bindings, work.verb);
  if (Draws(work.verb)) call.framebuffer = FramebufferOf(bindings);
  for (const Id<frame::Resource> id : UsedBy(writer_.Written(), call)) {
    if (writer_.Written()[id].Subresources() == 1 && IsMapped(tracked_.at(id).live))
      call.mapped.push_back(id);
  }
  return Checked(std::move(call));
}

void Recorder::ReadChanges(frame::Call& call) {
  for (const auto& [id, index] : WrittenBy(writer_.Written(), call)) {
    Tracked& tracked = tracked_.at(id);
    if (tracked.contents.empty()) continue;
    device_->courier.Read(tracked.live, writer_.Written()[id], index, scratch_);
    const std::string runs = frame::RunsBetween(tracked.contents[index], scratch_);
    if (runs.empty()) continue;
    call.changes.push_back({id, index, writer_.Store(runs)});
    frame::ApplyRuns(runs, tracked.contents[index]);
  }
}

void Recorder::Record(Context* context, const Work& work, std::vector<Event>& events,
                      const std::function<void()>& issue) {
  UseDeviceOf(context);
  ++now_, counters_.clear();
  marker_ = MarkerOf(events);
  if (work.verb == Verb::Present) last_present_ = now_;  // so that the picture is the program's own
  const frame::Bindings bindings = frame::Bindings::Of(context, work.verb);
  frame::Call call;
  try {
    const frame::Unpredicated ours(context);
    call = CallOf(work, bindings);
  } catch (const Indescribable&) {
    call = {{Verb::Unrecorded}, marker_};
  }
  issue();

  const frame::Unpredicated ours(context);
  ReadChanges(call);
  bool counted = false;
  if (RunsShaders(call.verb)) {
    for (const auto& [id, view] : counters_) {
      const Word count = device_->courier.CountOf(view);
      counted |= std::exchange(counts_[id], count) != count;
      call.counters.push_back({id, count});
    }
  }
  call.predicated = ours.HadOne() && call.verb < Verb::Map && call.changes.empty() && !counted;
  if (call.verb == Verb::Present) last_present_ = ++now_;
  if (call.verb == Verb::Unrecorded) last_unrecorded_ = ++now_;
  if (call.verb != Verb::Unrecorded || RunsShaders(work.verb) || work.verb == Verb::Unrecorded)
    writer_.Add(std::move(call));
}

}  // namespace glassproof::capture
