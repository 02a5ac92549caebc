// Direct3D's states, and its input assembler's buffers, as the reference takes them.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <memory>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/job.h"
#include "frame/check/bound_call.h"

namespace glassproof::frame {
namespace {

// Direct3D numbers most of its enumerations from 1.
template <class Ours>
Ours FromOne(Word theirs) {
  return static_cast<Ours>(theirs - 1);
}

std::string_view BytesIn(Store& store, Id<Resource> buffer) {
  if (buffer && !store.capture[buffer].IsKnown())
    throw Unjudged("a resource could not be read back");
  return buffer ? std::string_view(store[{buffer}]) : "";
}

// Elements at even steps, packed. One that is beyond the buffer is zero. Returns whether all are
// in.
bool Gather(std::string_view buffer, std::int64_t start, std::int64_t stride, std::size_t bytes,
            std::size_t count, std::size_t step, std::vector<Word>& to) {
  to.resize((count * step + 3) / 4);
  bool inside = true;
  for (std::size_t i = 0; i < count; ++i, start += stride) {
    if (start < 0 || static_cast<std::size_t>(start) + bytes > buffer.size()) {
      inside = false;
    } else {
      std::memcpy(reinterpret_cast<char*>(to.data()) + i * step, buffer.data() + start, bytes);
    }
  }
  return inside;
}

bool IsUnwritten(std::span<const Mark> marks, std::int64_t byte) {
  return byte >= 0 && byte / 4 < std::ssize(marks) && marks[byte / 4] == kUnwritten;
}

// The channels that are read and were not written, of the vertices or instances that are drawn.
std::vector<std::pair<std::size_t, int>> UnwrittenOf(const dxbc::Mesh& mesh,
                                                     const dxbc::Attribute& attribute, int read,
                                                     std::span<const Mark> marks,
                                                     std::int64_t start, std::int64_t stride) {
  std::vector<std::pair<std::size_t, int>> unwritten;
  if (marks.empty()) return unwritten;
  const std::size_t count =
      attribute.step > 0 ? 1 + (mesh.call.instances - 1) / attribute.step : mesh.ids.size();
  for (std::size_t i = 0; i < count; ++i) {
    const auto index =
        static_cast<std::int64_t>(attribute.step > 0 ? i : mesh.ids[i] - mesh.ids[0]);
    for (int c = 0; c < 4; ++c) {
      if ((read >> c & 1) && attribute.format.Has(c) &&
          IsUnwritten(marks, start + index * stride + attribute.format.FirstBitOf(c) / 8))
        unwritten.emplace_back(index, c);
    }
  }
  return unwritten;
}

// With each offset worked out, by semantic.
std::map<std::string, Element> ElementsOf(const Capture& capture, Id<InputLayout> layout) {
  constexpr Word kFollows = ~Word{0};
  std::map<std::string, Element> all;
  std::array<Word, 32> ends{};
  for (Element element : layout ? capture[layout].elements : std::vector<Element>()) {
    const Format* format = reference::FindFormat(static_cast<int>(element.format));
    if (!format || format->IsCompressed())
      throw Unjudged(fmt::format("a vertex has the DXGI format {}", element.format));
    const auto bytes = static_cast<Word>(format->Bytes()), unit = std::min(bytes, 4u);
    if (element.offset == kFollows) element.offset = (ends[element.slot] + unit - 1) / unit * unit;
    ends[element.slot] = element.offset + bytes;
    all[SemanticOf(element.semantic + std::to_string(element.index))] = element;
  }
  return all;
}

dxbc::DrawCall DrawCallOf(Store& store, const Call& call) {
  const std::vector<Word> n = ArgumentsOf(store, call);
  if (call.verb == Verb::Draw) return {n[0], 1, n[1]};
  if (call.verb == Verb::DrawIndexed) return {n[0], 1, n[1], static_cast<int>(n[2])};
  if (n.size() == 4) return {n[0], n[1], n[2], 0, n[3]};
  return {n[0], n[1], n[2], static_cast<int>(n[3]), n[4]};
}

dxbc::StencilFace FaceOf(const std::array<Word, 4>& face) {
  return {FromOne<dxbc::Comparison>(face[3]), FromOne<dxbc::StencilOp>(face[0]),
          FromOne<dxbc::StencilOp>(face[1]), FromOne<dxbc::StencilOp>(face[2])};
}

dxbc::BlendEquation EquationOf(const std::array<Word, 3>& equation) {
  return {static_cast<dxbc::BlendFactor>(equation[0]), static_cast<dxbc::BlendFactor>(equation[1]),
          FromOne<dxbc::BlendOp>(equation[2])};
}

void SetRasteriser(const Framebuffer& to, const Raster& raster, dxbc::PipelineState& state) {
  state.raster = {FromOne<dxbc::Cull>(raster.cull),
                  raster.counter_clockwise != 0,
                  raster.depth_bias,
                  raster.slope_bias,
                  raster.bias_clamp,
                  raster.depth_clip != 0};
  if (raster.scissor) {
    const auto [left, top, right, bottom] = to.scissors.empty() ? Rect() : to.scissors[0];
    state.scissor = Region{left, top, right, bottom} & Region::OfSize(16384, 16384);
  }
  const auto [left, top, width, height, least, most] =
      to.viewports.empty() ? std::array<float, 6>() : to.viewports[0];
  const auto is_coordinate = [](float number) { return std::abs(number) <= 32768; };
  if (!std::ranges::all_of(std::array{left, top, width, height}, is_coordinate) || width < 0 ||
      height < 0 || !(0 <= least && least <= most && most <= 1) ||
      !std::isfinite(raster.slope_bias) || std::isnan(raster.bias_clamp))
    throw Unjudged("its viewport or its depth bias is beyond what Direct3D allows");
  if (width > 0 && height > 0) {
    state.viewport = {left, top, width, height, least, most};
  } else {
    state.viewport = {0, 0, 1, 1}, state.scissor = Region();
  }
}

}  // namespace

std::vector<Word> ArgumentsOf(Store& store, const Call& call) {
  if (call.verb == Verb::DrawAuto) throw Unjudged("it draws what stream output counted");
  if (!call.from) return call.numbers;
  const std::size_t count = call.verb == Verb::DispatchIndirect        ? 3
                            : call.verb == Verb::DrawInstancedIndirect ? 4
                                                                       : 5;
  std::vector<Word> numbers;
  if (!Gather(BytesIn(store, call.from), call.numbers[0], 4, 4, count, 4, numbers))
    throw Invalid("its arguments lie beyond their buffer");
  return numbers;
}

// Only what the draw uses is copied, so the mesh's own call starts at zero.
std::shared_ptr<const dxbc::Mesh> MeshOf(Ledger& ledger, const Call& call, BoundStage& vertex) {
  Store& store = ledger.store;
  const Capture& capture = store.capture;
  const Assembly& assembly = capture[call.assembly];
  if (assembly.topology == 0) throw Invalid("it has no topology");
  if (assembly.topology > 5) throw Unjudged("its primitives have adjacency");
  const dxbc::DrawCall given = DrawCallOf(store, call);
  if (std::uint64_t{given.count} * std::max(given.instances, 1u) > kMaxTexels)
    throw Unjudged("it has more than 16,777,216 vertices");
  const auto lacks = [&](Id<Resource> buffer, const std::string& what) {
    vertex.gaps.push_back(
        buffer ? Gap{"out-of-bounds", dxbc::File::Input, 0, 0,
                     fmt::format("it reads {} beyond the end of {}", what, Label(capture, buffer))}
               : Gap{kUnboundResource, dxbc::File::Input, 0, 0, "no buffer gives " + what});
  };

  dxbc::Mesh mesh{.topology = FromOne<dxbc::Topology>(assembly.topology),
                  .call = {given.instances > 0 ? given.count : 0, given.instances}};
  const bool indexed = call.verb == Verb::DrawIndexed || call.verb == Verb::DrawIndexedInstanced ||
                       call.verb == Verb::DrawIndexedInstancedIndirect;
  if (indexed) {
    constexpr Word kShortIndices = 57;  // DXGI_FORMAT_R16_UINT
    const std::int64_t bytes = assembly.index_format == kShortIndices ? 2 : 4;
    std::vector<Word> indices;
    const std::int64_t start = assembly.index_offset + given.first * bytes;
    if (!Gather(BytesIn(store, assembly.indices), start, bytes, bytes, mesh.call.count, 4, indices))
      lacks(assembly.indices, "indices");
    const std::span<const Mark> marks = ledger.marks.Of({assembly.indices});
    if (std::ranges::any_of(std::views::iota(0u, marks.empty() ? 0 : mesh.call.count),
                            [&](Word i) { return IsUnwritten(marks, start + i * bytes); }))
      vertex.gaps.push_back({kUnwrittenBuffer, dxbc::File::Input, 0, 0,
                             "it reads indices from " + Label(capture, assembly.indices)});
    mesh.indices = std::make_shared<const std::vector<Word>>(std::move(indices));
    mesh.index_bits = 8 * static_cast<int>(bytes);
  }
  mesh.Assemble();
  if (mesh.ids.empty()) return std::make_shared<dxbc::Mesh>(std::move(mesh));
  const Word least = mesh.ids.front(), span = mesh.ids.back() - least;
  if (span >= kMaxTexels) throw Unjudged("its indices span more than 16,777,216 vertices");
  mesh.call.base_vertex = static_cast<int>(0 - least);

  const std::map<std::string, Element> elements = ElementsOf(capture, assembly.layout);
  for (const dxbc::Varying& input : vertex.Program().inputs) {
    if (!input.IsRead() || input.semantic == "SV_VERTEXID0" || input.semantic == "SV_INSTANCEID0")
      continue;
    const auto found = elements.find(input.semantic);
    if (found == elements.end()) {
      lacks({}, input.semantic + ", which the input layout lacks");
      throw Misbound("its input layout lacks an input of its vertex shader", vertex.id,
                     vertex.gaps.back());
    }
    const Element& element = found->second;
    const auto bound = std::ranges::find(assembly.vertices, element.slot, &VertexBuffer::slot);
    const VertexBuffer from = bound == assembly.vertices.end() ? VertexBuffer() : *bound;
    const Format& format = *reference::FindFormat(static_cast<int>(element.format));
    const Word step = !element.by_instance ? 0 : element.step == 0 ? dxbc::kTrue : element.step;
    const std::int64_t first = step > 0  ? given.first_instance
                               : indexed ? std::int64_t{least} + given.base_vertex
                                         : std::int64_t{given.first},
                       stride = std::min(from.stride, 1u << 20),
                       start = first * stride + from.offset + element.offset;
    std::vector<Word> words;
    if (!Gather(BytesIn(store, from.buffer), start, stride, format.Bytes(),
                1 + (step > 0 ? (given.instances - 1) / step : span), format.Bytes(), words))
      lacks(from.buffer, input.semantic);
    mesh.attributes.push_back({input.semantic,
                               std::make_shared<const std::vector<Word>>(std::move(words)), format,
                               0, static_cast<Word>(format.Bytes()), step});
    if (auto unwritten = UnwrittenOf(mesh, mesh.attributes.back(), input.read,
                                     ledger.marks.Of({from.buffer}), start, stride);
        !unwritten.empty())
      vertex.stale_attributes.push_back(
          {mesh.attributes.size() - 1, from.buffer, std::move(unwritten)});
  }
  return std::make_shared<dxbc::Mesh>(std::move(mesh));
}

dxbc::PipelineState StateOf(const Capture& capture, const Framebuffer& framebuffer,
                            dxbc::Topology topology, int samples) {
  constexpr Word kWireframe = 2;
  const Pipeline& pipeline = capture[framebuffer.pipeline];
  const Raster& raster = pipeline.raster;
  if (raster.fill == kWireframe && CornersOf(topology) == 3) throw Unjudged("it is a wireframe");
  if (raster.forced_samples > 1 || (raster.forced_samples == 1 && samples > 1) ||
      raster.conservative)
    throw Unjudged("its rasteriser is conservative, or has a forced count of samples");
  if (CornersOf(topology) == 2 &&
      (raster.multisample ? samples == 1 : samples > 1 || raster.smooth_lines))
    throw Unjudged("its lines are antialiased, or not drawn as suits its target's samples");

  dxbc::PipelineState state{.blend_constant = framebuffer.blend_factor,
                            .sample_mask = framebuffer.sample_mask,
                            .alpha_to_coverage = pipeline.alpha_to_coverage};
  SetRasteriser(framebuffer, raster, state);
  const DepthStencil& depth = pipeline.depth_stencil;
  const Word read_only = framebuffer.depth ? capture[framebuffer.depth].flags : 0;
  const bool tests = depth.tests && framebuffer.depth;
  state.depth_test = tests ? FromOne<dxbc::Comparison>(depth.test) : dxbc::Comparison::Always;
  state.writes_depth = tests && depth.writes && !(read_only & 1);
  const Format* format =
      framebuffer.depth ? reference::FindFormat(static_cast<int>(capture[framebuffer.depth].format))
                        : nullptr;
  if (depth.stencil && format && format->HasStencil()) {
    state.stencil = {framebuffer.stencil_reference & 255, depth.read_mask,
                     read_only & 2 ? 0u : depth.write_mask, FaceOf(depth.front),
                     FaceOf(depth.back)};
  }
  for (std::size_t i = 0; i < state.blends.size(); ++i) {
    const TargetBlend& blend = pipeline.blends[i % pipeline.blends.size()];
    if (blend.logical) throw Unjudged("it blends by a logic operation");
    if (blend.enabled) state.blends[i] = {EquationOf(blend.color), EquationOf(blend.alpha)};
    state.blends[i].write_mask = blend.mask;
  }
  return state;
}

dxbc::Sampler SamplerOf(const Sampler& sampler, bool compares) {
  const Word reduction = sampler.filter >> 7;
  if (reduction > 1) throw Unjudged("a sampler takes a minimum or a maximum");
  if ((reduction == 1) != compares || (compares && sampler.comparison == 0))
    throw Invalid("a sampler and its shader disagree on whether it compares");
  if (!(std::abs(sampler.lod_bias) <= 16) || !(sampler.min_lod <= sampler.max_lod))
    throw Unjudged("a sampler's levels are beyond what Direct3D allows");
  const auto mode = [&](int axis) { return FromOne<dxbc::AddressMode>(sampler.address[axis]); };
  return {
      .linear = (sampler.filter & 4) != 0,
      .linear_mips = (sampler.filter & 1) != 0,
      .address = {mode(0), mode(1), mode(2)},
      .border = sampler.border,
      .comparison = FromOne<dxbc::Comparison>(std::max(sampler.comparison, 1u)),
      .linear_min = (sampler.filter & 0x10) != 0,
      .anisotropy = sampler.filter & 0x40 ? std::max(static_cast<int>(sampler.anisotropy), 1) : 1,
      .lod_bias = sampler.lod_bias,
      .min_lod = std::clamp(sampler.min_lod, -64.0f, 64.0f),
      .max_lod = std::clamp(sampler.max_lod, -64.0f, 64.0f)};
}

}  // namespace glassproof::frame
