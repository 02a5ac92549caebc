#include "capture/hook/misuse.h"

#include <atomic>
#include <memory>
#include <vector>

#include "capture/hook/notes.h"
#include "frame/d3d11/descriptions.h"

namespace glassproof::capture {
namespace {

std::atomic<bool> targets_refused = false;

struct Mapped {
  static constexpr unsigned char kTag = 7;
};

bool Overlap(ID3D11View* input, ID3D11View* output) {
  const auto resource = frame::ResourceOf(input);
  if (resource.Get() != frame::ResourceOf(output).Get()) return false;
  const frame::Resource shape = frame::Describe(resource.Get());
  if (shape.kind == frame::Kind::Buffer) return true;
  const frame::View a = frame::Describe(input, shape), b = frame::Describe(output, shape);
  const bool read_only = b.use == frame::Use::Depth && b.flags != 0;
  return !read_only && a.mip <= b.mip && b.mip < a.mip + a.mips &&
         (shape.kind == frame::Kind::Texture3D ||
          (a.first < b.first + b.count && b.first < a.first + a.count));
}

}  // namespace

void NoteTargetsAskedFor(ID3D11DeviceContext* context, UINT count,
                         ID3D11RenderTargetView* const* targets, ID3D11DepthStencilView* depth) {
  if (count > 8 || context->GetType() != D3D11_DEVICE_CONTEXT_IMMEDIATE) return;
  frame::Bindings bound;
  bound.targets.Take([&](auto** to) { context->OMGetRenderTargets(8, to, &bound.depth); });
  bool refused = bound.depth.Get() != depth;
  for (UINT i = 0; targets && i < count; ++i) refused |= bound.targets.At(i).Get() != targets[i];
  targets_refused = refused;
}

bool TargetsWereRefused() { return targets_refused; }

void NoteMapped(ID3D11Resource* resource, bool is_mapped) {
  if (resource) Attached<Mapped>::To(resource, is_mapped ? std::make_shared<Mapped>() : nullptr);
}

bool IsMapped(ID3D11Resource* resource) { return Attached<Mapped>::Of(resource) != nullptr; }

std::vector<frame::Word> ClashingSlots(frame::Context* context, const frame::StageBindings& stage,
                                       bool computes) {
  std::vector<frame::Word> slots;
  if (stage.views.used.empty()) return slots;
  const auto other =
      frame::Bindings::Of(context, computes ? frame::Verb::Draw : frame::Verb::Dispatch);
  stage.views.ForEach([&](frame::Word slot, ID3D11View* input) {
    bool clashes = other.depth && Overlap(input, other.depth.Get());
    const auto look = [&](frame::Word, ID3D11View* output) { clashes |= Overlap(input, output); };
    other.targets.ForEach(look), other.draw_uavs.ForEach(look), other.compute_uavs.ForEach(look);
    if (clashes) slots.push_back(slot);
  });
  return slots;
}

}  // namespace glassproof::capture
