#include "frame/soundness.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <string_view>
#include <vector>

#include "frame/calls.h"
#include "frame/layout.h"

namespace glassproof::frame {
namespace {

using dxbc::Dimension;

constexpr std::string_view kOutOfRange = "a number is beyond what Direct3D 11 allows",
                           kMisbound = "a slot is too high, or holds the wrong kind of thing";

bool Within(Word number, Word least, Word most) { return least <= number && number <= most; }

bool IsBuffer(const Capture& capture, Id<Resource> id) {
  return id && capture[id].kind == Kind::Buffer;
}

// Whether slots rise, stay under `count`, and each `fits`.
bool AreSlots(const auto& slots, Word count, const auto& fits) {
  for (Word next = 0; const auto& one : slots) {
    if (one.slot < next || one.slot >= count || !fits(one)) return false;
    next = one.slot + 1;
  }
  return true;
}

bool AreViews(const Capture& capture, const std::vector<Slot<View>>& slots, Word count, Use use) {
  return AreSlots(slots, count, [&](const Slot<View>& one) {
    return one.bound && capture[one.bound].use == use;
  });
}

Kind KindOf(Dimension dimension) {
  return dimension <= Dimension::Structured       ? Kind::Buffer
         : dimension <= Dimension::Texture1DArray ? Kind::Texture1D
         : dimension == Dimension::Texture3D      ? Kind::Texture3D
                                                  : Kind::Texture2D;
}

// What a verb takes.
struct Signature {
  std::size_t numbers = 0;
  bool to = false, from = false, view = false;
};

Signature SignatureOf(const Call& call) {
  switch (call.verb) {
    case Verb::Draw: return {2};
    case Verb::DrawIndexed:
    case Verb::Dispatch: return {3};
    case Verb::DrawInstanced:
    case Verb::SOSetTargets: return {4};
    case Verb::DrawIndexedInstanced: return {5};
    case Verb::DrawInstancedIndirect:
    case Verb::DrawIndexedInstancedIndirect:
    case Verb::DispatchIndirect: return {1, false, true};
    case Verb::ClearRenderTargetView:
    case Verb::ClearUnorderedAccessViewFloat:
    case Verb::ClearView:
    case Verb::GenerateMips: return {0, false, false, true};
    case Verb::ClearDepthStencilView: return {2, false, false, true};
    case Verb::ClearUnorderedAccessViewUint: return {4, false, false, true};
    case Verb::CopyResource: return {0, true, true};
    case Verb::CopySubresourceRegion: return {5, true, true};
    case Verb::CopyStructureCount: return {1, true, false, true};
    case Verb::ResolveSubresource: return {3, true, true};
    case Verb::UpdateSubresource:
    case Verb::Map: return {1, true};
    case Verb::Discard: return {0, !call.view, false, !!call.view};
    case Verb::External: return {0, true};
    case Verb::SetCounter: return {1, false, false, true};
    case Verb::Present: return {0, false, true};
    default: return {};
  }
}

bool HasItsObjects(const Capture& capture, const Call& call) {
  const auto views = [&](Use use) { return capture[call.view].use == use; };
  switch (call.verb) {
    case Verb::DrawInstancedIndirect:
    case Verb::DrawIndexedInstancedIndirect:
    case Verb::DispatchIndirect: return IsBuffer(capture, call.from);
    case Verb::ClearRenderTargetView: return views(Use::Target);
    case Verb::ClearDepthStencilView: return views(Use::Depth);
    case Verb::CopyStructureCount: return views(Use::Unordered) && IsBuffer(capture, call.to);
    case Verb::ClearUnorderedAccessViewUint:
    case Verb::ClearUnorderedAccessViewFloat:
    case Verb::SetCounter: return views(Use::Unordered);
    case Verb::GenerateMips: return views(Use::Read);
    case Verb::CopySubresourceRegion:
    case Verb::ResolveSubresource:
      return call.numbers[0] < capture[call.to].Subresources() &&
             call.numbers[call.verb == Verb::ResolveSubresource ? 1 : 4] <
                 capture[call.from].Subresources();
    case Verb::Map:
      return call.numbers[0] < capture[call.to].Subresources() &&
             (call.data.size == 0 || IsBuffer(capture, call.to));
    case Verb::UpdateSubresource:
      return call.numbers[0] < capture[call.to].Subresources() &&
             call.data.size == (capture[call.to].IsKnown()
                                    ? Rows(capture[call.to], call.numbers[0], call.box).Bytes()
                                    : 0);
    default: return true;
  }
}

bool HasItsStages(const Capture& capture, const Call& call) {
  for (int next = 0; const Id<Stage> id : call.stages) {
    if (!id || !RunsShaders(call.verb)) return false;
    const ShaderStage stage = capture[capture[id].shader].stage;
    if (static_cast<int>(stage) < next || (stage == ShaderStage::Compute) == Draws(call.verb))
      return false;
    next = static_cast<int>(stage) + 1;
  }
  return !!call.framebuffer == Draws(call.verb) &&
         !!call.assembly == (Draws(call.verb) || call.verb == Verb::SOSetTargets);
}

}  // namespace

std::string_view FlawOf(const Capture&, const Resource& resource) {
  const Kind kind = resource.kind;
  const bool flat = kind == Kind::Texture1D || kind == Kind::Texture2D;
  const Word side = kind == Kind::Texture3D ? 2048 : 16384,
             longest = std::max({resource.width, resource.height, resource.depth});
  if (!Within(resource.width, 1, kind == Kind::Buffer ? ~0u : side) ||
      !Within(resource.height, 1, kind >= Kind::Texture2D ? side : 1) ||
      !Within(resource.depth, 1, kind == Kind::Texture3D ? side : 1) ||
      !Within(resource.layers, 1, flat ? 2048 : 1) ||
      !Within(resource.samples, 1, kind == Kind::Texture2D && resource.mips == 1 ? 32 : 1) ||
      !Within(resource.mips, 1, kind == Kind::Buffer ? 1 : std::bit_width(longest)))
    return kOutOfRange;
  if (!resource.IsKnown()) return resource.unwritten.empty() ? "" : kOutOfRange;
  if (BytesOf(resource) == 0) return "its format is not known";
  if (BytesOf(resource) > kMostResourceBytes) return "a resource may have 1 GiB";
  if (resource.contents.size() != resource.Subresources() ||
      (!resource.unwritten.empty() && resource.unwritten.size() != resource.Subresources()))
    return "it needs contents for each subresource";
  for (Word i = 0; i < resource.Subresources(); ++i) {
    const Layout layout(resource, i);
    const Word flags = resource.unwritten.empty() ? 0 : resource.unwritten[i].size;
    if (resource.contents[i].size != layout.bytes || (flags != 0 && flags != layout.Elements()))
      return "its contents are not of its size";
  }
  return {};
}

std::string_view FlawOf(const Capture& capture, const View& view) {
  if (!view.resource) return "it has no resource";
  const Resource& resource = capture[view.resource];
  if (KindOf(view.dimension) != resource.kind ||
      (view.use == Use::Depth &&
       (resource.kind == Kind::Buffer || resource.kind == Kind::Texture3D)))
    return "it is not of its resource's kind";
  if (view.mip >= resource.mips ||
      !Within(view.mips, 1, view.use == Use::Read ? resource.mips - view.mip : 1))
    return "its mips are not in its resource";
  const Word room = resource.kind == Kind::Buffer      ? resource.width
                    : resource.kind == Kind::Texture3D ? std::max(resource.depth >> view.mip, 1u)
                                                       : resource.layers;
  return view.first < room && Within(view.count, 1, room - view.first)
             ? ""
             : "it reaches beyond its resource";
}

std::string_view FlawOf(const Capture&, const Shader& shader) {
  const auto fits = [](const StreamElement& one) { return one.stream < 4 && one.slot < 4; };
  return shader.streams.size() <= 512 && shader.strides.size() <= 4 &&
                 std::ranges::all_of(shader.streams, fits)
             ? ""
             : kOutOfRange;
}

std::string_view FlawOf(const Capture&, const Sampler& sampler) {
  const auto is_mode = [](Word mode) { return Within(mode, 1, 5); };
  return std::ranges::all_of(sampler.address, is_mode) && sampler.comparison <= 8 &&
                 sampler.anisotropy <= 16 && sampler.filter < 0x200
             ? ""
             : kOutOfRange;
}

std::string_view FlawOf(const Capture& capture, const Stage& stage) {
  if (!stage.shader) return "it has no shader";
  const auto is_buffer = [&](const Constants& one) { return IsBuffer(capture, one.buffer); };
  return AreSlots(stage.constants, 14, is_buffer) &&
                 AreViews(capture, stage.views, 128, Use::Read) &&
                 AreViews(capture, stage.uavs, 64, Use::Unordered) &&
                 AreSlots(stage.samplers, 16, [](const Slot<Sampler>& one) { return !!one.bound; })
             ? ""
             : kMisbound;
}

std::string_view FlawOf(const Capture&, const InputLayout& layout) {
  const auto fits = [](const Element& one) { return one.slot < 32; };
  return layout.elements.size() <= 32 && std::ranges::all_of(layout.elements, fits) ? ""
                                                                                    : kOutOfRange;
}

std::string_view FlawOf(const Capture& capture, const Assembly& assembly) {
  if (assembly.topology > 64) return kOutOfRange;
  return AreSlots(assembly.vertices, 32,
                  [&](const VertexBuffer& one) { return IsBuffer(capture, one.buffer); }) &&
                 AreSlots(
                     assembly.streams, 4,
                     [&](const Slot<Resource>& one) { return IsBuffer(capture, one.bound); }) &&
                 (!assembly.indices || IsBuffer(capture, assembly.indices))
             ? ""
             : kMisbound;
}

std::string_view FlawOf(const Capture&, const Pipeline& pipeline) {
  const auto is_equation = [](const std::array<Word, 3>& one) {
    const auto is_factor = [](Word factor) {
      return Within(factor, 1, 11) || Within(factor, 14, 19);
    };
    return is_factor(one[0]) && is_factor(one[1]) && Within(one[2], 1, 5);
  };
  const auto is_blend = [&](const TargetBlend& one) {
    return one.mask < 16 && (!one.enabled || (is_equation(one.color) && is_equation(one.alpha)));
  };
  const auto is_one_of_eight = [](Word number) { return Within(number, 1, 8); };
  const DepthStencil& depth = pipeline.depth_stencil;
  const bool sound = Within(pipeline.raster.fill, 2, 3) && Within(pipeline.raster.cull, 1, 3) &&
                     (pipeline.blends.size() == 1 || pipeline.blends.size() == 8) &&
                     std::ranges::all_of(pipeline.blends, is_blend) &&
                     (!depth.tests || is_one_of_eight(depth.test)) &&
                     (!depth.stencil || (std::ranges::all_of(depth.front, is_one_of_eight) &&
                                         std::ranges::all_of(depth.back, is_one_of_eight)));
  return sound ? "" : kOutOfRange;
}

std::string_view FlawOf(const Capture& capture, const Framebuffer& framebuffer) {
  if (!framebuffer.pipeline) return "it has no pipeline";
  if (framebuffer.viewports.size() > 16 || framebuffer.scissors.size() > 16) return kOutOfRange;
  return AreViews(capture, framebuffer.targets, 8, Use::Target) &&
                 (!framebuffer.depth || capture[framebuffer.depth].use == Use::Depth)
             ? ""
             : kMisbound;
}

std::string_view FlawOf(const Capture& capture, const Marker& marker) {
  int depth = 0;
  for (Id<Marker> above = marker.parent; above; above = capture[above].parent) ++depth;
  return depth < kDeepestMarker ? "" : "markers may be nested 64 deep";
}

std::string_view FlawOf(const Capture& capture, const Call& call) {
  const auto [numbers, to, from, view] = SignatureOf(call);
  if (call.numbers.size() != numbers || !!call.to != to || !!call.from != from ||
      !!call.view != view || (!call.box.empty() && call.box.size() != 6) ||
      !HasItsObjects(capture, call) || !HasItsStages(capture, call))
    return "its arguments are not those of such a call";
  const std::vector<Subresource> written = WrittenBy(capture, call);
  auto next = written.begin();
  for (const Change& change : call.changes) {
    next = std::find(next, written.end(), Subresource{change.resource, change.subresource});
    if (next++ == written.end()) return "it changes what such a call cannot";
    if (change.runs.size > 2 * Layout(capture[change.resource], change.subresource).bytes + 8)
      return "a change is larger than its resource";
  }
  return std::ranges::all_of(call.counters, [](const Counter& one) { return !!one.view; })
             ? ""
             : "a counter has no view";
}

}  // namespace glassproof::frame
