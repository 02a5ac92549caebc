#include "capture/hook/command_list.h"

#include <cstddef>
#include <cstring>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "capture/hook/notes.h"
#include "capture/hook/tap.h"
#include "frame/d3d11/descriptions.h"
#include "frame/layout.h"

namespace glassproof::capture {
namespace {

bool IsDeferred(ID3D11DeviceContext* context) {
  return context->GetType() == D3D11_DEVICE_CONTEXT_DEFERRED;
}

void Refill(Context* context, ID3D11Resource* resource, UINT subresource,
            const std::string& bytes) {
  D3D11_MAPPED_SUBRESOURCE mapped{};
  if (FAILED(context->Map(resource, subresource, D3D11_MAP_WRITE_DISCARD, 0, &mapped))) return;
  const frame::Rows rows(frame::Describe(resource), subresource, {});
  for (std::size_t i = 0; i < rows.Count(); ++i) {
    std::memcpy(static_cast<char*>(mapped.pData) + i / rows.rows * mapped.DepthPitch +
                    i % rows.rows * mapped.RowPitch,
                &bytes[i * rows.length], rows.length);
  }
  context->Unmap(resource, subresource);
}

}  // namespace

std::string Packed(ID3D11Resource* resource, UINT subresource, const std::vector<Word>& box,
                   const void* bytes, UINT row_pitch, UINT slice_pitch) {
  if (!resource || !bytes) return {};
  const frame::Resource shape = frame::Describe(resource);
  if (BytesOf(shape) == 0 || subresource >= shape.Subresources()) return {};
  const frame::Rows rows(shape, subresource, box);
  std::string packed;
  packed.reserve(rows.Bytes());
  for (std::size_t i = 0; i < rows.Count(); ++i) {
    packed.append(
        static_cast<const char*>(bytes) + i / rows.rows * slice_pitch + i % rows.rows * row_pitch,
        rows.length);
  }
  return packed;
}

void CommandList::Restart(ID3D11DeviceContext* deferred, ID3D11CommandList* finished) {
  if (const auto kept = Of(deferred); kept && kept->complete_ && finished)
    Attached<CommandList>::To(finished, kept);
  const auto next = std::make_shared<CommandList>();
  next->spell_ = TheTap().SpellOfKeeping();
  Attached<CommandList>::To(deferred, next);
}

std::shared_ptr<CommandList> CommandList::Of(ID3D11DeviceContext* context) {
  const int spell = TheTap().SpellOfKeeping();
  if (spell == 0 || !IsDeferred(context)) return nullptr;
  auto kept = Attached<CommandList>::Of(context);
  return kept && kept->spell_ == spell ? kept : nullptr;
}

void CommandList::Add(Command command, std::size_t bytes) {
  commands_.push_back(std::move(command));
  TheTap().NoteKept(bytes);
}

void CommandList::Add(ID3D11DeviceContext* deferred, frame::Work work) {
  using frame::Verb;
  const std::size_t bytes = work.data.size();
  draws_ += RunsShaders(work.verb) ? 1 : 0;
  if (work.verb == Verb::UpdateSubresource && work.to &&
      BytesOf(frame::Describe(work.to.Get())) == 0)
    complete_ = false;
  std::shared_ptr<const frame::Bindings> bindings;
  if (RunsShaders(work.verb) || work.verb == Verb::SOSetTargets) {
    bindings = std::make_shared<frame::Bindings>(
        frame::Bindings::Of(frame::As<Context>(deferred).Get(), work.verb));
  }
  Add(
      [work = std::move(work), bindings](Context* immediate) {
        if (bindings) bindings->Bind(immediate);
        TheTap().Pass(
            immediate, work.verb, [&]() -> const frame::Work& { return work; },
            [&] { work.Issue(immediate); });
      },
      bytes);
}

void CommandList::NoteMapped(ID3D11Resource* resource, UINT subresource,
                             const D3D11_MAPPED_SUBRESOURCE& at) {
  mapped_[{resource, subresource}] = at;
}

void CommandList::AddUnmap(frame::Work map) {
  ID3D11Resource* const resource = map.to.Get();
  const UINT subresource = map.numbers[0];
  const auto mapped = mapped_.extract({resource, subresource});
  if (!mapped) return;
  const auto [address, row_pitch, slice_pitch] = mapped.mapped();
  std::string bytes = Packed(resource, subresource, {}, address, row_pitch, slice_pitch);
  const std::size_t size = bytes.size();
  complete_ &= size > 0;
  Add(
      [work = std::move(map), bytes = std::move(bytes)](Context* immediate) {
        TheTap().Pass(
            immediate, work.verb, [&] { return work; },
            [&] { Refill(immediate, work.to.Get(), work.numbers[0], bytes); });
      },
      size);
}

void CommandList::Run(Context* immediate, bool restores) const {
  const frame::Bindings before = frame::Bindings::Of(immediate);
  {
    const frame::Unpredicated of_its_own(immediate);
    immediate->ClearState();
    for (const Command& command : commands_) command(immediate);
    immediate->ClearState();
  }
  restores ? before.Bind(immediate) : immediate->ClearState();
}

void CommandList::Execute(ID3D11DeviceContext* context, ID3D11CommandList* list, bool restores,
                          const std::function<void()>& real) {
  Tap& tap = TheTap();
  const auto kept = list && !tap.IsOver() ? Attached<CommandList>::Of(list) : nullptr;
  if (IsDeferred(context)) {
    if (const auto outer = Of(context); outer && kept) {
      outer->draws_ += kept->draws_;
      outer->Add([kept, restores](Context* immediate) { kept->Run(immediate, restores); });
    } else if (outer) {
      outer->complete_ = false;
    }
    real();
  } else if (!kept) {
    tap.Pass(
        context, frame::Verb::Unrecorded, [] { return frame::Work{{frame::Verb::Unrecorded}}; },
        real);
  } else if (tap.IsRecording() || tap.Awaits(kept->draws_)) {
    kept->Run(frame::As<Context>(context).Get(), restores);
  } else {
    real();
    tap.CountDraws(kept->draws_);
  }
}

}  // namespace glassproof::capture
