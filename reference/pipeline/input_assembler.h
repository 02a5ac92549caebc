// From a draw's buffers to the inputs of its vertex shader, and from its indices to primitives.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "reference/machine/lanes.h"
#include "reference/machine/resource.h"

namespace reference::dxbc {

enum class Topology { Points, Lines, LineStrip, Triangles, TriangleStrip };

constexpr int CornersOf(Topology topology) { return (static_cast<int>(topology) + 3) / 2; }

// An entry of an input layout, with its buffer.
struct Attribute {
  std::size_t Count() const;  // of the vertices or instances that the buffer has room for
  Value At(std::size_t index, int channel) const;

  std::string semantic;
  std::shared_ptr<const std::vector<Word>> buffer;
  Format format;
  Word offset = 0, stride = 0;  // in bytes
  Word step = 0;                // after so many instances; 0 if it goes by vertex
};

// The arguments of a draw call.
struct DrawCall {
  Word count = 0, instances = 1, first = 0;
  int base_vertex = 0;
  Word first_instance = 0;
  bool indirect = false;
};

struct Mesh {
  // Fills in `ids` and `primitives`. Throws Refusal if the call reaches beyond a buffer.
  void Assemble();
  // The same call, cut down to an even spread of at most so many vertices, as points.
  Mesh Thinned(std::size_t most) const;

  // What is added to a vertex's id to find it in its buffers.
  int Base() const { return index_bits == 0 ? static_cast<int>(call.first) : call.base_vertex; }
  // Vertices are shaded instance by instance, each in the order of `ids`.
  std::size_t Shaded() const { return ids.size() * call.instances; }
  Value Fetch(const Attribute& attribute, std::size_t shaded, int channel) const;

  std::vector<Attribute> attributes;
  std::shared_ptr<const std::vector<Word>> indices;  // one a word, whatever their size
  int index_bits = 0;                                // 16 or 32; 0 if it has none
  Topology topology = Topology::Triangles;
  DrawCall call;

  std::vector<Word> ids;  // each SV_VertexID that the call uses, once
  // Of one instance, as places in `ids`, with the leading vertex first.
  std::vector<std::array<Word, 3>> primitives;
};

// The inputs of a batch of vertices, from the shaded vertex `first` on.
void FillVertexInputs(const Program& program, const Mesh& mesh, std::size_t first, Lanes& lanes);

}  // namespace reference::dxbc
