#include "frame/calls.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace glassproof::frame {
namespace {

bool MayWriteDepth(const DepthStencil& state, const View& view) {
  return (state.tests && state.writes && !(view.flags & 1)) ||
         (state.stencil && state.write_mask && !(view.flags & 2));
}

}  // namespace

std::vector<Subresource> SubresourcesOf(const Capture& capture, const View& view) {
  const Resource& resource = capture[view.resource];
  const bool layered = resource.kind == Kind::Texture1D || resource.kind == Kind::Texture2D;
  std::vector<Subresource> all;
  for (Word layer = 0; layer < (layered ? view.count : 1); ++layer) {
    for (Word mip = view.mip; mip < view.mip + view.mips; ++mip)
      all.push_back({view.resource, (layered ? view.first + layer : 0) * resource.mips + mip});
  }
  return all;
}

std::vector<Id<View>> ViewsWrittenBy(const Capture& capture, const Call& call) {
  std::vector<Id<View>> views;
  if (call.view && call.verb != Verb::CopyStructureCount && call.verb != Verb::SetCounter)
    views.push_back(call.view);
  if (call.framebuffer) {
    const Framebuffer& framebuffer = capture[call.framebuffer];
    for (const Slot<View>& target : framebuffer.targets) views.push_back(target.bound);
    if (framebuffer.depth &&
        MayWriteDepth(capture[framebuffer.pipeline].depth_stencil, capture[framebuffer.depth]))
      views.push_back(framebuffer.depth);
  }
  for (const Id<Stage> stage : call.stages) {
    for (const Slot<View>& uav : capture[stage].uavs) views.push_back(uav.bound);
  }
  return views;
}

std::vector<Subresource> WrittenBy(const Capture& capture, const Call& call) {
  std::vector<Subresource> all;
  for (const Id<View> view : ViewsWrittenBy(capture, call))
    std::ranges::copy(SubresourcesOf(capture, capture[view]), std::back_inserter(all));
  if (call.assembly && Draws(call.verb)) {
    for (const Slot<Resource>& stream : capture[call.assembly].streams)
      all.push_back({stream.bound});
  }
  const bool names_one = !call.numbers.empty() && call.verb != Verb::CopyStructureCount;
  for (Word i = 0; call.to && i < capture[call.to].Subresources(); ++i) {
    if (!names_one || i == call.numbers[0]) all.push_back({call.to, i});
  }
  std::erase_if(all, [&](const Subresource& one) { return !capture[one.resource].IsKnown(); });
  std::ranges::sort(all);
  all.erase(std::ranges::unique(all).begin(), all.end());
  return all;
}

std::vector<Id<Resource>> UsedBy(const Capture& capture, const Call& call) {
  std::vector<Id<Resource>> all{call.to, call.from};
  std::vector<Id<View>> views = ViewsWrittenBy(capture, call);
  views.push_back(call.view);
  if (call.framebuffer) views.push_back(capture[call.framebuffer].depth);
  for (const Id<Stage> stage : call.stages) {
    for (const Constants& constants : capture[stage].constants) all.push_back(constants.buffer);
    for (const Slot<View>& view : capture[stage].views) views.push_back(view.bound);
  }
  if (call.assembly) {
    const Assembly& assembly = capture[call.assembly];
    all.push_back(assembly.indices);
    for (const VertexBuffer& vertices : assembly.vertices) all.push_back(vertices.buffer);
    for (const Slot<Resource>& stream : assembly.streams) all.push_back(stream.bound);
  }
  for (const Id<View> view : views) all.push_back(view ? capture[view].resource : Id<Resource>());
  std::erase(all, Id<Resource>());
  return all;
}

const Stage* StageOf(const Capture& capture, const Call& call, ShaderStage stage) {
  for (const Id<Stage> id : call.stages) {
    if (capture[capture[id].shader].stage == stage) return &capture[id];
  }
  return nullptr;
}

std::optional<Subresource> PictureOf(const Capture& capture, const Call& call) {
  std::vector<Subresource> candidates;
  for (const Id<View> view : ViewsWrittenBy(capture, call))
    candidates.push_back(SubresourcesOf(capture, capture[view])[0]);
  if (call.verb == Verb::Present) candidates.push_back({call.from});
  std::ranges::copy(WrittenBy(capture, call), std::back_inserter(candidates));
  for (const Subresource& one : candidates) {
    if (capture[one.resource].kind != Kind::Buffer && capture[one.resource].IsKnown()) return one;
  }
  return {};
}

std::optional<Subresource> FinalPicture(const Capture& capture) {
  for (const auto shows : {+[](Verb verb) { return verb == Verb::Present; }, RunsShaders}) {
    for (const Call& call : std::views::reverse(capture.All<Call>())) {
      if (const auto picture = shows(call.verb) ? PictureOf(capture, call) : std::nullopt)
        return picture;
    }
  }
  return {};
}

std::span<const std::string_view> NamesOf(Verb) {
  // clang-format off
  static constexpr std::string_view kNames[] = {
      "Draw", "DrawIndexed", "DrawInstanced", "DrawIndexedInstanced", "DrawInstancedIndirect",
      "DrawIndexedInstancedIndirect", "DrawAuto", "Dispatch", "DispatchIndirect",
      "ClearRenderTargetView", "ClearDepthStencilView", "ClearUnorderedAccessViewUint",
      "ClearUnorderedAccessViewFloat", "ClearView", "CopyResource", "CopySubresourceRegion",
      "CopyStructureCount", "ResolveSubresource", "UpdateSubresource", "GenerateMips", "Map",
      "Discard", "External", "SetCounter", "SOSetTargets", "Unrecorded", "SetMarker",
      "Present"};
  // clang-format on
  return kNames;
}

std::span<const std::string_view> NamesOf(ShaderStage) {
  static constexpr std::string_view kNames[] = {"vs", "hs", "ds", "gs", "ps", "cs"};
  return kNames;
}

std::span<const std::string_view> NamesOf(Kind) {
  static constexpr std::string_view kNames[] = {"buffer", "1d", "2d", "3d"};
  return kNames;
}

std::span<const std::string_view> NamesOf(Past) {
  static constexpr std::string_view kNames[] = {"written", "blank", "drawn", "redrawn"};
  return kNames;
}

std::span<const std::string_view> NamesOf(Use) {
  static constexpr std::string_view kNames[] = {"read", "target", "depth", "unordered"};
  return kNames;
}

std::span<const std::string_view> NamesOf(dxbc::Dimension) {
  static constexpr std::string_view kNames[] = {
      "Buffer",         "ByteAddressBuffer", "StructuredBuffer", "Texture1D",
      "Texture1DArray", "Texture2D",         "Texture2DArray",   "Texture3D",
      "TextureCube",    "TextureCubeArray",  "Texture2DMS",      "Texture2DMSArray"};
  return kNames;
}

std::string NameAt(const std::string& name, const char* file, Word slot) {
  const std::string place = file + std::to_string(slot);
  return name.ends_with(place) ? place : fmt::format("{} ({})", Printable(name), place);
}

std::string Printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  return text;
}

std::string Label(const Capture& capture, Id<Resource> resource) {
  if (!capture[resource].name.empty()) return Printable(capture[resource].name);
  return fmt::format("{} {}", capture[resource].kind == Kind::Buffer ? "buffer" : "texture",
                     resource.number);
}

std::string Label(const Capture& capture, Id<Shader> shader) {
  if (!capture[shader].name.empty()) return Printable(capture[shader].name);
  return fmt::format("{}-{}", Spelling(capture[shader].stage), shader.number);
}

std::string Label(const Call& call) {
  if (!RunsShaders(call.verb)) return std::string(Spelling(call.verb));
  const std::vector<int> numbers(call.numbers.begin(), call.numbers.end());
  return fmt::format("{}({})", Spelling(call.verb), fmt::join(numbers, ", "));
}

}  // namespace glassproof::frame
