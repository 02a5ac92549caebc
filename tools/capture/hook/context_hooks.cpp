// Only what does work is hooked. What is bound is asked of the context when it is needed.
#include "capture/hook/context_hooks.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "capture/hook/command_list.h"
#include "capture/hook/history.h"
#include "capture/hook/misuse.h"
#include "capture/hook/patches.h"
#include "capture/hook/tap.h"
#include "capture/hook/watermark.h"
#include "frame/d3d11/descriptions.h"
#include "frame/layout.h"

namespace glassproof::capture {
namespace {

using frame::As, frame::Verb;
using Plain = ID3D11DeviceContext;

bool IsImmediate(Plain* context) { return context->GetType() == D3D11_DEVICE_CONTEXT_IMMEDIATE; }

// `fill` gives the work its arguments, if anyone wants to know them.
void See(Plain* context, Verb verb, const auto& real, const auto& fill) {
  const auto describe = [&] {
    Work work{{verb}};
    fill(work);
    return work;
  };
  if (IsImmediate(context)) return TheTap().Pass(context, verb, describe, real);
  if (const auto list = CommandList::Of(context)) list->Add(context, describe());
  real();
}

// The same for one that fills a resource or a view.
void SeeFill(Plain* context, Verb verb, const auto& real, auto* filled, const auto& fill) {
  if (TheTap().IsWaiting()) NoteFilled(filled);
  if (!filled) return real();
  See(context, verb, real, fill);
}

// For what is not recorded, and must only happen in its place if a list is taken apart.
void Keep(Plain* context, const auto& command) {
  if (const auto list = CommandList::Of(context)) list->Add(command);
}

std::array<float, 4> ColorOf(const float* color) {
  std::array<float, 4> copy{};
  if (color) std::copy_n(color, 4, copy.begin());
  return copy;
}

std::vector<Word> BoxOf(const D3D11_BOX* box) {
  if (!box) return {};
  return {box->left, box->top, box->front, box->right, box->bottom, box->back};
}

std::vector<frame::Rect> RectsOf(const D3D11_RECT* rects, UINT count) {
  std::vector<frame::Rect> copy;
  for (UINT i = 0; rects && i < count; ++i) copy.push_back(std::bit_cast<frame::Rect>(rects[i]));
  return copy;
}

template <Verb kVerb>
constexpr auto kOfNumbers = [](const auto& real, Plain* context, auto... numbers) {
  See(context, kVerb, real, [&](Work& work) { work.numbers = {static_cast<Word>(numbers)...}; });
};

template <Verb kVerb>
constexpr auto kIndirect = [](const auto& real, Plain* context, ID3D11Buffer* buffer, UINT offset) {
  See(context, kVerb, real, [&](Work& work) { work.numbers = {offset}, work.from = buffer; });
};

template <Verb kVerb>
constexpr auto kClear = [](const auto& real, Plain* context, ID3D11View* view, const float* color) {
  SeeFill(context, kVerb, real, view,
          [&](Work& work) { work.view = view, work.color = ColorOf(color); });
};

// Its flags would let a device spoil the rest of the resource, so one that is recorded has none.
void SeeFlagged(Plain* context, Verb verb, const auto& real, ID3D11Resource* to, UINT flags,
                const auto& fill) {
  const auto issue = [&] {
    if (flags == 0 || !TheTap().IsRecording() || !IsImmediate(context) || !to ||
        BytesOf(frame::Describe(to)) == 0)
      return real();
    Work work{{verb}};
    fill(work);
    work.Issue(As<Context>(context).Get());
  };
  SeeFill(context, verb, issue, to, fill);
}

constexpr auto kCopyRegion = [](const auto& real, Plain* context, ID3D11Resource* to, UINT index,
                                UINT x, UINT y, UINT z, ID3D11Resource* from, UINT source,
                                const D3D11_BOX* box, UINT flags = 0) {
  SeeFlagged(context, Verb::CopySubresourceRegion, real, to, flags, [&](Work& work) {
    work.to = to, work.from = from, work.numbers = {index, x, y, z, source}, work.box = BoxOf(box);
  });
};

// Where the driver has no command lists, Windows moves the source of a deferred update by its box.
std::size_t ShiftOfSource(Plain* context, ID3D11Resource* to, const D3D11_BOX* box, UINT row_pitch,
                          UINT slice_pitch) {
  if (!box || IsImmediate(context)) return 0;
  ComPtr<ID3D11Device> device;
  context->GetDevice(&device);
  D3D11_FEATURE_DATA_THREADING threading{};
  device->CheckFeatureSupport(D3D11_FEATURE_THREADING, &threading, sizeof threading);
  const frame::Resource shape = frame::Describe(to);
  if (threading.DriverCommandLists || BytesOf(shape) == 0) return 0;
  const frame::Layout layout(shape, 0);
  return std::size_t{box->front} * slice_pitch + std::size_t{box->top} / layout.block * row_pitch +
         box->left / layout.block * (shape.kind == frame::Kind::Buffer ? 1 : layout.element);
}

constexpr auto kUpdate = [](const auto& real, Plain* context, ID3D11Resource* to, UINT index,
                            const D3D11_BOX* box, const void* bytes, UINT row_pitch,
                            UINT slice_pitch, UINT flags = 0) {
  SeeFlagged(context, Verb::UpdateSubresource, real, to, flags, [&](Work& work) {
    work.to = to, work.numbers = {index}, work.box = BoxOf(box);
    work.data = Packed(
        to, index, work.box,
        static_cast<const char*>(bytes) + ShiftOfSource(context, to, box, row_pitch, slice_pitch),
        row_pitch, slice_pitch);
  });
};

constexpr auto kDiscardView = [](const auto& real, Plain* context, ID3D11View* view,
                                 const D3D11_RECT* rects = nullptr, UINT count = 0) {
  See(context, Verb::Discard, real,
      [&](Work& work) { work.view = view, work.rects = RectsOf(rects, count); });
};

template <class View>
void SeeBound(View* const* views, UINT count) {
  if (!views || count > 64 || TheTap().IsOver()) return;  // or it says to keep them
  for (View* view : std::span(views, count)) NoteBound(view, TheTap().session);
}

void SeeUavs(Plain* context, ID3D11UnorderedAccessView* const* uavs, UINT count,
             const UINT* counters) {
  SeeBound(uavs, count);
  const auto list = CommandList::Of(context);
  for (UINT i = 0; list && uavs && counters && count <= 64 && i < count; ++i) {
    if (!uavs[i] || counters[i] == ~0u) continue;
    list->Add([work = Work{{Verb::SetCounter, {counters[i]}}, nullptr, nullptr, uavs[i]}](
                  Context* immediate) { work.Issue(immediate); });
  }
}

bool IsWritable(ID3D11Resource* resource) {
  const auto access =
      [&]<class Typed, class Description>(void (STDMETHODCALLTYPE Typed::*get)(Description*)) {
        Description description{};
        if (const auto typed = As<Typed>(resource)) (typed.Get()->*get)(&description);
        return description.CPUAccessFlags;
      };
  return (access(&ID3D11Buffer::GetDesc) | access(&ID3D11Texture1D::GetDesc) |
          access(&ID3D11Texture2D::GetDesc) | access(&ID3D11Texture3D::GetDesc)) &
         D3D11_CPU_ACCESS_WRITE;
}

void AddWork(Hooks& hooks) {
  hooks.Add<&Plain::Draw>(kOfNumbers<Verb::Draw>);
  hooks.Add<&Plain::DrawIndexed>(kOfNumbers<Verb::DrawIndexed>);
  hooks.Add<&Plain::DrawInstanced>(kOfNumbers<Verb::DrawInstanced>);
  hooks.Add<&Plain::DrawIndexedInstanced>(kOfNumbers<Verb::DrawIndexedInstanced>);
  hooks.Add<&Plain::DrawAuto>(kOfNumbers<Verb::DrawAuto>);
  hooks.Add<&Plain::Dispatch>(kOfNumbers<Verb::Dispatch>);
  hooks.Add<&Plain::DrawInstancedIndirect>(kIndirect<Verb::DrawInstancedIndirect>);
  hooks.Add<&Plain::DrawIndexedInstancedIndirect>(kIndirect<Verb::DrawIndexedInstancedIndirect>);
  hooks.Add<&Plain::DispatchIndirect>(kIndirect<Verb::DispatchIndirect>);
  hooks.Add<&Plain::ClearRenderTargetView>(kClear<Verb::ClearRenderTargetView>);
  hooks.Add<&Plain::ClearUnorderedAccessViewFloat>(kClear<Verb::ClearUnorderedAccessViewFloat>);
  hooks.Add<&Plain::ClearUnorderedAccessViewUint>(
      [](const auto& real, Plain* context, ID3D11View* view, const UINT* values) {
        SeeFill(context, Verb::ClearUnorderedAccessViewUint, real, view,
                [&](Work& work) { work.view = view, work.numbers.assign(values, values + 4); });
      });
  hooks.Add<&Plain::ClearDepthStencilView>([](const auto& real, Plain* context, ID3D11View* view,
                                              UINT flags, float depth, UINT stencil) {
    SeeFill(context, Verb::ClearDepthStencilView, real, view, [&](Work& work) {
      work.view = view, work.numbers = {flags, stencil}, work.color = {depth};
    });
  });
  hooks.Add<&Plain::CopyResource>(
      [](const auto& real, Plain* context, ID3D11Resource* to, ID3D11Resource* from) {
        SeeFill(context, Verb::CopyResource, real, to,
                [&](Work& work) { work.to = to, work.from = from; });
      });
  hooks.Add<&Plain::CopySubresourceRegion>(kCopyRegion);
  hooks.Add<&Plain::UpdateSubresource>(kUpdate);
  hooks.Add<&Plain::CopyStructureCount>(
      [](const auto& real, Plain* context, ID3D11Buffer* to, UINT offset, ID3D11View* view) {
        See(context, Verb::CopyStructureCount, real,
            [&](Work& work) { work.to = to, work.view = view, work.numbers = {offset}; });
      });
  hooks.Add<&Plain::ResolveSubresource>([](const auto& real, Plain* context, ID3D11Resource* to,
                                           UINT index, ID3D11Resource* from, UINT source,
                                           DXGI_FORMAT format) {
    SeeFill(context, Verb::ResolveSubresource, real, to, [&](Work& work) {
      work.to = to, work.from = from, work.numbers = {index, source, static_cast<Word>(format)};
    });
  });
  hooks.Add<&Plain::GenerateMips>([](const auto& real, Plain* context, ID3D11View* view) {
    SeeFill(context, Verb::GenerateMips, real, view, [&](Work& work) { work.view = view; });
  });
}

void AddMaps(Hooks& hooks) {
  hooks.Add<&Plain::Map>([](const auto& real, Plain* context, ID3D11Resource* resource, UINT index,
                            D3D11_MAP how, UINT, D3D11_MAPPED_SUBRESOURCE* mapped) {
    const HRESULT result = real();
    if (FAILED(result) || !mapped) return result;
    const auto list = CommandList::Of(context);
    if (list) list->NoteMapped(resource, index, *mapped);
    const bool is_recorded = TheTap().IsRecording() && IsImmediate(context);
    if (is_recorded) NoteMapped(resource, true);
    if (list || is_recorded) Watermark(context, resource, how, mapped->pData);
    return result;
  });
  hooks.Add<&Plain::Unmap>([](const auto& real, Plain* context, ID3D11Resource* to, UINT index) {
    const Omissions omissions = LiftWatermark(context, to);
    const auto describe = [&] {
      return Work{
          {Verb::Map, {index}, {}, {}, {}, omissions.discards}, to, {}, {}, omissions.spans};
    };
    if (const auto list = CommandList::Of(context)) list->AddUnmap(describe());
    real();
    if (!TheTap().IsRecording() || !IsImmediate(context)) return;
    NoteMapped(to, false);
    if (IsWritable(to)) TheTap().Pass(context, Verb::Map, describe, [] {});
  });
}

void AddOutputs(Hooks& hooks) {
  hooks.Add<&Plain::OMSetRenderTargets>([](const auto& real, Plain* context, UINT count,
                                           auto* targets, ID3D11DepthStencilView* depth) {
    SeeBound(targets, count), SeeBound(&depth, 1);
    real();
    if (TheTap().IsRecording()) NoteTargetsAskedFor(context, count, targets, depth);
  });
  hooks.Add<&Plain::OMSetRenderTargetsAndUnorderedAccessViews>(
      [](const auto& real, Plain* context, UINT count, auto* targets, ID3D11DepthStencilView* depth,
         UINT, UINT uav_count, auto* uavs, const UINT* counters) {
        SeeBound(targets, count), SeeBound(&depth, count <= 8 ? 1 : 0);
        SeeUavs(context, uavs, uav_count, counters);
        real();
        if (TheTap().IsRecording()) NoteTargetsAskedFor(context, count, targets, depth);
      });
  hooks.Add<&Plain::CSSetUnorderedAccessViews>(
      [](const auto& real, Plain* context, UINT, UINT count, auto* uavs, const UINT* counters) {
        SeeUavs(context, uavs, count, counters);
        real();
      });
  hooks.Add<&Plain::SOSetTargets>(
      [](const auto& real, Plain* context, UINT count, auto* buffers, const UINT* offsets) {
        real();
        if (!buffers || count > 4 || std::count(buffers, buffers + count, nullptr) == count) return;
        See(
            context, Verb::SOSetTargets, [] {},
            [&](Work& work) {
              work.numbers.assign(4, 0);
              if (offsets) std::copy_n(offsets, count, work.numbers.begin());
            });
      });
}

void AddLists(Hooks& hooks) {
  hooks.Add<&Plain::FinishCommandList>(
      [](const auto& real, Plain* context, BOOL, ID3D11CommandList** list) {
        const HRESULT result = real();
        if (SUCCEEDED(result)) CommandList::Restart(context, list ? *list : nullptr);
        return result;
      });
  hooks.Add<&Plain::ExecuteCommandList>(
      [](const auto& real, Plain* context, ID3D11CommandList* list, BOOL restores) {
        CommandList::Execute(context, list, restores, real);
      });
  hooks.Add<&Plain::Begin>([](const auto& real, Plain* context, ID3D11Asynchronous* query) {
    Keep(context,
         [kept = ComPtr<ID3D11Asynchronous>(query)](Context* to) { to->Begin(kept.Get()); });
    real();
  });
  hooks.Add<&Plain::End>([](const auto& real, Plain* context, ID3D11Asynchronous* query) {
    Keep(context, [kept = ComPtr<ID3D11Asynchronous>(query)](Context* to) { to->End(kept.Get()); });
    real();
  });
  hooks.Add<&Plain::SetPredication>(
      [](const auto& real, Plain* context, ID3D11Predicate* predicate, BOOL value) {
        Keep(context, [kept = ComPtr<ID3D11Predicate>(predicate), value](Context* to) {
          to->SetPredication(kept.Get(), value);
        });
        real();
      });
  hooks.Add<&Plain::SetResourceMinLOD>(
      [](const auto& real, Plain* context, ID3D11Resource* resource, float level) {
        Keep(context, [kept = ComPtr<ID3D11Resource>(resource), level](Context* to) {
          to->SetResourceMinLOD(kept.Get(), level);
        });
        real();
      });
  hooks.Add<&Plain::ClearState>([](const auto& real, Plain* context) {
    Keep(context, [](Context* to) { to->ClearState(); });
    real();
  });
  // After these too, the table may have been rewritten.
  const auto pass = [](const auto& real, auto...) { return real(); };
  hooks.Add<&Plain::Flush>(pass);
  hooks.Add<&Plain::GetData>(pass);
}

void AddNewerWork(Hooks& hooks) {
  hooks.Add<&Context::CopySubresourceRegion1>(kCopyRegion);
  hooks.Add<&Context::UpdateSubresource1>(kUpdate);
  hooks.Add<&Context::DiscardView>(kDiscardView);
  hooks.Add<&Context::DiscardView1>(kDiscardView);
  hooks.Add<&Context::DiscardResource>([](const auto& real, Plain* context, ID3D11Resource* to) {
    See(context, Verb::Discard, real, [&](Work& work) { work.to = to; });
  });
  hooks.Add<&Context::ClearView>([](const auto& real, Plain* context, ID3D11View* view,
                                    const float* color, const D3D11_RECT* rects, UINT count) {
    SeeFill(context, Verb::ClearView, real, view, [&](Work& work) {
      work.view = view, work.color = ColorOf(color), work.rects = RectsOf(rects, count);
    });
  });
}

// `object` is a context, or its annotations. `tell` gets the immediate context.
void Announce(IUnknown* object, const wchar_t* name, void (*tell)(Plain*, const std::wstring&)) {
  const ComPtr<Plain> context = TheTap().IsOver() ? nullptr : As<Plain>(object);
  if (!context) return;
  std::wstring text = name ? name : L"";
  if (IsImmediate(context.Get())) return tell(context.Get(), text);
  Keep(context.Get(), [tell, text = std::move(text)](Context* to) { tell(to, text); });
}

constexpr auto kBeginEvent = [](const auto& real, IUnknown* object, const wchar_t* name, auto...) {
  Announce(object, name, [](Plain*, const std::wstring& text) { TheTap().BeginEvent(text); });
  return real();
};
constexpr auto kEndEvent = [](const auto& real, IUnknown* object) {
  Announce(object, nullptr, [](Plain*, const std::wstring&) { TheTap().EndEvent(); });
  return real();
};
constexpr auto kSetMarker = [](const auto& real, IUnknown* object, const wchar_t* name, auto...) {
  Announce(object, name, [](Plain* to, const std::wstring& text) { TheTap().SetMarker(to, text); });
  return real();
};
// Many programs set no markers unless a tool listens.
constexpr auto kListens = [](const auto&, IUnknown*) -> BOOL { return TRUE; };

struct ContextHooks {
  ContextHooks() {
    AddWork(context), AddMaps(context), AddOutputs(context), AddLists(context);
    AddNewerWork(first_revision);
    second_revision.Add<&ID3D11DeviceContext2::BeginEventInt>(kBeginEvent);
    second_revision.Add<&ID3D11DeviceContext2::EndEvent>(kEndEvent);
    second_revision.Add<&ID3D11DeviceContext2::SetMarkerInt>(kSetMarker);
    second_revision.Add<&ID3D11DeviceContext2::IsAnnotationEnabled>(kListens);
    annotation.Add<&ID3DUserDefinedAnnotation::BeginEvent>(kBeginEvent);
    annotation.Add<&ID3DUserDefinedAnnotation::EndEvent>(kEndEvent);
    annotation.Add<&ID3DUserDefinedAnnotation::SetMarker>(kSetMarker);
    annotation.Add<&ID3DUserDefinedAnnotation::GetStatus>(kListens);
  }

  Hooks context, first_revision, second_revision, annotation;
};

}  // namespace

void HookContext(Plain* context) {
  static ContextHooks& hooks = *new ContextHooks;
  hooks.context.Install(context);
  hooks.first_revision.Install(As<Context>(context).Get());
  hooks.second_revision.Install(As<ID3D11DeviceContext2>(context).Get());
  hooks.annotation.Install(As<ID3DUserDefinedAnnotation>(context).Get());
}

}  // namespace glassproof::capture
