#include "reference/pipeline/input_assembler.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>

namespace reference::dxbc {
namespace {

void CheckFetches(const Mesh& mesh) {
  if (mesh.Shaded() == 0) return;
  for (const Attribute& attribute : mesh.attributes) {
    const bool by_vertex = attribute.step == 0;
    const std::int64_t base = by_vertex ? mesh.Base() : std::int64_t{mesh.call.first_instance};
    const std::int64_t least = base + (by_vertex ? mesh.ids.front() : 0),
                       most = base + (by_vertex ? mesh.ids.back()
                                                : (mesh.call.instances - 1) / attribute.step);
    if (least >= 0 && static_cast<std::size_t>(most) < attribute.Count()) continue;
    throw Refusal("the draw reads " + attribute.semantic +
                  (by_vertex ? " of vertex " : " of instance ") +
                  std::to_string(least < 0 ? least : most) + ", but its buffer holds " +
                  std::to_string(attribute.Count()) +
                  (mesh.index_bits == 32 && most > 0xffff ? ". Do its indices have 16 bits" : ""));
  }
}

}  // namespace

std::size_t Attribute::Count() const {
  const std::size_t bytes = 4 * buffer->size(), end = offset + format.Bytes();
  return bytes < end ? 0 : stride == 0 ? kTrue : (bytes - end) / stride + 1;
}

Value Attribute::At(std::size_t index, int channel) const {
  const auto* bytes =
      reinterpret_cast<const std::uint8_t*>(buffer->data()) + offset + index * stride;
  const Value exact = Value::Exactly(format.Channel(bytes, channel));
  return format.IsNormalized() ? StoredAs(format, channel, exact) : exact;
}

void Mesh::Assemble() {
  if (index_bits != 0 && std::size_t{call.first} + call.count > indices->size()) {
    throw Refusal("the draw takes " + std::to_string(call.count) + " indices from " +
                  std::to_string(call.first) + " on, but has " + std::to_string(indices->size()));
  }
  const bool strip = topology == Topology::LineStrip || topology == Topology::TriangleStrip;
  const Word cut = index_bits == 16 ? 0xffff : kTrue;
  const auto id = [&](Word i) { return index_bits == 0 ? i : (*indices)[call.first + i]; };
  const auto corners = static_cast<Word>(CornersOf(topology));
  primitives.clear();
  for (Word i = 0, run = 0; i < call.count; ++i) {
    run = strip && id(i) == cut ? 0 : run + 1;
    if (run < corners || (!strip && run % corners != 0)) continue;
    const Word leading = i + 1 - corners;
    std::array<Word, 3> ends{id(leading), id(std::min(leading + 1, i)), id(i)};
    if (topology == Topology::TriangleStrip && run % 2 == 0) std::swap(ends[1], ends[2]);
    primitives.push_back(ends);
  }

  ids.clear();
  for (const auto& ends : primitives) ids.insert(ids.end(), ends.begin(), ends.end());
  std::ranges::sort(ids);
  ids.erase(std::ranges::unique(ids).begin(), ids.end());
  for (auto& ends : primitives) {
    for (Word& end : ends)
      end = static_cast<Word>(std::ranges::lower_bound(ids, end) - ids.begin());
  }
  CheckFetches(*this);
}

Mesh Mesh::Thinned(std::size_t most) const {
  Mesh thinned{attributes, indices, index_bits, Topology::Points, call};
  thinned.call.instances = std::min<Word>(call.instances, 16);
  const std::size_t count = std::min(ids.size(), most / std::max(thinned.call.instances, 1u));
  for (std::size_t i = 0; i < count; ++i) thinned.ids.push_back(ids[i * ids.size() / count]);
  return thinned;
}

Value Mesh::Fetch(const Attribute& attribute, std::size_t shaded, int channel) const {
  return attribute.At(attribute.step == 0
                          ? Word{ids[shaded % ids.size()] + Base()}
                          : call.first_instance + shaded / ids.size() / attribute.step,
                      channel);
}

void FillVertexInputs(const Program& program, const Mesh& mesh, std::size_t first, Lanes& lanes) {
  const auto count = static_cast<int>(std::min<std::size_t>(lanes.Count(), mesh.Shaded() - first));
  for (const Varying& input : program.inputs) {
    const auto attribute = std::ranges::find(mesh.attributes, input.semantic, &Attribute::semantic);
    const bool is_vertex_id = input.semantic == "SV_VERTEXID0";
    for (int c = 0; c < input.Count() && input.IsRead(); ++c) {
      Component& to = lanes.At(program.first_input + input.number, input.First() + c);
      for (int lane = 0; lane < count; ++lane) {
        const std::size_t shaded = first + lane;
        to.Set(lane, attribute != mesh.attributes.end() ? mesh.Fetch(*attribute, shaded, c)
                     : is_vertex_id ? Value::Exactly(mesh.ids[shaded % mesh.ids.size()])
                                    : Value::Exactly(static_cast<Word>(shaded / mesh.ids.size())));
      }
    }
  }
  for (int lane = count; lane < lanes.Count(); ++lane)
    lanes.Send(lane, static_cast<Word>(program.code.size()));
  lanes.Regroup();
}

}  // namespace reference::dxbc
