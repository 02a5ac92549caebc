// A recorded frame, as plain data: tables of what the calls use, and the calls in order. Formats,
// flags and enumerations have Direct3D's own numbers. `Fields` lists a struct as job.json has it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

#include "io/errors.h"
#include "reference/dxbc/program.h"

namespace glassproof::frame {

namespace dxbc = reference::dxbc;
using reference::Word;

// An entry's place in its table, from 1. Zero is none.
template <class Entry>
struct Id {
  explicit operator bool() const { return number != 0; }
  auto operator<=>(const Id&) const = default;

  Word number = 0;
};

template <class Entry>
struct Slot {
  void Fields(auto&& field) { field("slot", slot), field("bound", bound); }

  Word slot = 0;
  Id<Entry> bound;
};

// Some bytes in the file of contents. They are deflated unless both sizes are the same.
struct Blob {
  void Fields(auto&& field) {
    field("at", at), field("packed", packed), field("size", size), field("hash", hash);
  }

  std::uint64_t at = 0;
  Word packed = 0, size = 0, hash = 0;
};

struct Adapter {
  void Fields(auto&& field) {
    field("adapter", name), field("driver", driver), field("runtime", runtime);
    field("software", software);
  }

  std::string name, driver, runtime;
  bool software = false;
};

enum class Kind { Buffer, Texture1D, Texture2D, Texture3D };

// What had been done to a target before the frame.
enum class Past {
  Written,  // or it is no target
  Blank,    // nothing, or its contents were discarded
  Drawn,    // never cleared or filled, but drawn to
  Redrawn,  // the same, and its first frame bound it as often as its last
};

struct Resource {
  void Fields(auto&& field) {
    field("name", name), field("kind", kind), field("width", width), field("height", height);
    field("depth", depth), field("mips", mips), field("layers", layers), field("format", format);
    field("samples", samples), field("quality", quality), field("bind", bind);
    field("misc", misc), field("stride", stride), field("past", past);
    field("contents", contents), field("unwritten", unwritten), field("usage", usage);
  }
  Word Subresources() const { return mips * layers; }
  bool IsKnown() const { return !contents.empty(); }

  std::string name;
  Kind kind = Kind::Buffer;
  Word width = 0, height = 0, depth = 0, mips = 0, layers = 0;  // a buffer's width is in bytes
  Word format = 0, samples = 0, quality = 0, bind = 0, misc = 0, stride = 0;
  Past past = Past::Written;
  std::vector<Blob> contents;   // of each subresource at first; none if they could not be read
  std::vector<Blob> unwritten;  // in a saved call, a byte for each texel of each
  Word usage = 0;
};

enum class Use { Read, Target, Depth, Unordered };

struct View {
  void Fields(auto&& field) {
    field("resource", resource), field("use", use), field("dimension", dimension);
    field("format", format), field("mip", mip), field("mips", mips), field("first", first);
    field("count", count), field("flags", flags), field("min_lod", min_lod);
  }
  bool operator==(const View&) const = default;
  bool HasCounter() const { return use == Use::Unordered && (flags & 6) != 0; }

  Id<Resource> resource;
  Use use = Use::Read;
  dxbc::Dimension dimension = dxbc::Dimension::Buffer;
  Word format = 0, mip = 0, mips = 0;
  Word first = 0, count = 0;  // of its layers, its slices, or a buffer's elements
  Word flags = 0;
  float min_lod = 0;  // of the resource
};

// An entry of a stream output's declaration.
struct StreamElement {
  void Fields(auto&& field) {
    field("stream", stream), field("semantic", semantic), field("index", index);
    field("first", first), field("count", count), field("slot", slot);
  }

  Word stream = 0;
  std::string semantic;
  Word index = 0;
  std::uint8_t first = 0, count = 0, slot = 0;
};

enum class ShaderStage { Vertex, Hull, Domain, Geometry, Pixel, Compute };

struct Shader {
  void Fields(auto&& field) {
    field("name", name), field("stage", stage), field("file", file), field("hash", hash);
    field("streams", streams), field("strides", strides), field("rasterised", rasterised);
  }

  std::string name;
  ShaderStage stage = ShaderStage::Vertex;
  std::string file;  // its bytecode
  Word hash = 0;
  std::vector<StreamElement> streams;
  std::vector<Word> strides;
  Word rasterised = 0;
};

// It lies like D3D11_SAMPLER_DESC.
struct Sampler {
  void Fields(auto&& field) {
    field("filter", filter), field("address", address), field("lod_bias", lod_bias);
    field("anisotropy", anisotropy), field("comparison", comparison), field("border", border);
    field("min_lod", min_lod), field("max_lod", max_lod);
  }

  Word filter = 0;
  std::array<Word, 3> address{};
  float lod_bias = 0;
  Word anisotropy = 0, comparison = 0;
  std::array<float, 4> border{};
  float min_lod = 0, max_lod = 0;
};

struct Constants {
  void Fields(auto&& field) {
    field("slot", slot), field("buffer", buffer), field("first", first), field("count", count);
  }

  Word slot = 0;
  Id<Resource> buffer;
  Word first = 0, count = 0;  // in vectors
};

// A shader, and all that is bound to it.
struct Stage {
  void Fields(auto&& field) {
    field("shader", shader), field("constants", constants), field("views", views);
    field("samplers", samplers), field("uavs", uavs), field("clashing", clashing);
  }

  Id<Shader> shader;
  std::vector<Constants> constants;
  std::vector<Slot<View>> views;
  std::vector<Slot<Sampler>> samplers;
  std::vector<Slot<View>> uavs;
  std::vector<Word> clashing;  // the slots of views that the other pipeline has as outputs
};

struct Element {
  void Fields(auto&& field) {
    field("semantic", semantic), field("index", index), field("format", format);
    field("slot", slot), field("offset", offset), field("by_instance", by_instance);
    field("step", step);
  }

  std::string semantic;
  Word index = 0, format = 0, slot = 0, offset = 0;
  bool by_instance = false;
  Word step = 0;
};

struct InputLayout {
  void Fields(auto&& field) { field("elements", elements), field("signature", signature); }

  std::vector<Element> elements;
  Blob signature;  // the bytecode that it was made for
};

struct VertexBuffer {
  void Fields(auto&& field) {
    field("slot", slot), field("buffer", buffer), field("stride", stride), field("offset", offset);
  }

  Word slot = 0;
  Id<Resource> buffer;
  Word stride = 0, offset = 0;
};

// Where a draw's vertices come from, and where stream output puts them.
struct Assembly {
  void Fields(auto&& field) {
    field("layout", layout), field("topology", topology), field("vertices", vertices);
    field("indices", indices), field("index_format", index_format);
    field("index_offset", index_offset), field("streams", streams);
  }

  Id<InputLayout> layout;
  Word topology = 0;
  std::vector<VertexBuffer> vertices;
  Id<Resource> indices;
  Word index_format = 0, index_offset = 0;
  std::vector<Slot<Resource>> streams;
};

// It lies like D3D11_RASTERIZER_DESC2.
struct Raster {
  void Fields(auto&& field) {
    field("fill", fill), field("cull", cull), field("counter_clockwise", counter_clockwise);
    field("depth_bias", depth_bias), field("bias_clamp", bias_clamp);
    field("slope_bias", slope_bias), field("depth_clip", depth_clip), field("scissor", scissor);
    field("multisample", multisample), field("smooth_lines", smooth_lines);
    field("forced_samples", forced_samples), field("conservative", conservative);
  }

  Word fill = 0, cull = 0, counter_clockwise = 0;
  int depth_bias = 0;
  float bias_clamp = 0, slope_bias = 0;
  Word depth_clip = 0, scissor = 0, multisample = 0, smooth_lines = 0;
  Word forced_samples = 0, conservative = 0;
};

// It lies like D3D11_RENDER_TARGET_BLEND_DESC1.
struct TargetBlend {
  void Fields(auto&& field) {
    field("enabled", enabled), field("logical", logical), field("color", color);
    field("alpha", alpha), field("logic", logic), field("mask", mask);
  }

  Word enabled = 0, logical = 0;
  std::array<Word, 3> color{}, alpha{};  // the source's factor, the target's, and the operation
  Word logic = 0;
  std::uint8_t mask = 0;
};

// It lies like D3D11_DEPTH_STENCIL_DESC.
struct DepthStencil {
  void Fields(auto&& field) {
    field("tests", tests), field("writes", writes), field("test", test), field("stencil", stencil);
    field("read_mask", read_mask), field("write_mask", write_mask), field("front", front);
    field("back", back);
  }

  Word tests = 0, writes = 0, test = 0, stencil = 0;
  std::uint8_t read_mask = 0, write_mask = 0;
  std::array<Word, 4> front{}, back{};  // on failure, on the depth's, on passing; and the test
};

// The states that a program makes once and binds often.
struct Pipeline {
  void Fields(auto&& field) {
    field("raster", raster), field("depth_stencil", depth_stencil), field("blends", blends);
    field("alpha_to_coverage", alpha_to_coverage);
  }

  Raster raster;
  DepthStencil depth_stencil;
  std::vector<TargetBlend> blends;  // one for all targets, or eight
  bool alpha_to_coverage = false;
};

using Rect = std::array<int, 4>;  // left, top, right, bottom

// What a draw goes to, and how.
struct Framebuffer {
  void Fields(auto&& field) {
    field("pipeline", pipeline), field("targets", targets), field("depth", depth);
    field("viewports", viewports), field("scissors", scissors);
    field("blend_factor", blend_factor), field("sample_mask", sample_mask);
    field("stencil_reference", stencil_reference), field("refused", refused);
  }

  Id<Pipeline> pipeline;
  std::vector<Slot<View>> targets;
  Id<View> depth;
  std::vector<std::array<float, 6>> viewports;
  std::vector<Rect> scissors;
  std::array<float, 4> blend_factor{};
  Word sample_mask = 0, stencil_reference = 0;
  bool refused = false;  // the program asked for other targets, which Direct3D ignored
};

inline constexpr int kDeepestMarker = 64;

struct Marker {
  void Fields(auto&& field) { field("name", name), field("parent", parent); }

  std::string name;
  Id<Marker> parent;
};

// Most are Direct3D's methods. The comments give the `numbers` where they are not its arguments.
enum class Verb {
  Draw,
  DrawIndexed,
  DrawInstanced,
  DrawIndexedInstanced,
  DrawInstancedIndirect,  // the offset
  DrawIndexedInstancedIndirect,
  DrawAuto,
  Dispatch,
  DispatchIndirect,
  ClearRenderTargetView,
  ClearDepthStencilView,  // the flags and the stencil. The depth is the first of `color`.
  ClearUnorderedAccessViewUint,
  ClearUnorderedAccessViewFloat,
  ClearView,
  CopyResource,
  CopySubresourceRegion,  // the target's subresource, x, y, z, and the source's subresource
  CopyStructureCount,     // the offset
  ResolveSubresource,     // the two subresources, and the format
  UpdateSubresource,      // the subresource
  GenerateMips,
  Map,  // the subresource
  Discard,
  External,      // what changed by no call that is recorded, as through a shared handle
  SetCounter,    // what a UAV's hidden counter holds
  SOSetTargets,  // four offsets
  Unrecorded,    // a command list whose commands were not kept, or a draw that cannot be described
  SetMarker,
  Present,
};

constexpr bool Draws(Verb verb) { return verb <= Verb::DrawAuto; }
constexpr bool RunsShaders(Verb verb) { return verb <= Verb::DispatchIndirect; }
// Its changes are the program's data, and no work of the device.
constexpr bool GivesContents(Verb verb) { return verb >= Verb::Map && verb <= Verb::External; }

// Those of a call that are no objects.
struct Arguments {
  Verb verb = Verb::Draw;
  std::vector<Word> numbers;
  std::array<float, 4> color{};
  std::vector<Word> box;  // nothing, or a D3D11_BOX
  std::vector<Rect> rects;
  bool discards = false;  // a Map with WRITE_DISCARD, which left something out
};

// What a call did to a subresource on the capturing device.
struct Change {
  void Fields(auto&& field) {
    field("resource", resource), field("subresource", subresource), field("runs", runs);
  }

  Id<Resource> resource;
  Word subresource = 0;
  Blob runs;  // as runs.h has them
};

struct Counter {
  void Fields(auto&& field) { field("view", view), field("count", count); }

  Id<View> view;
  Word count = 0;
};

struct Call : Arguments {
  void Fields(auto&& field) {
    field("call", verb), field("numbers", numbers), field("color", color), field("box", box);
    field("rects", rects), field("marker", marker), field("to", to), field("from", from);
    field("view", view), field("data", data), field("stages", stages);
    field("assembly", assembly), field("framebuffer", framebuffer);
    field("predicated", predicated), field("changes", changes), field("counters", counters);
    field("discards", discards), field("mapped", mapped);
  }

  Id<Marker> marker;
  Id<Resource> to, from;
  Id<View> view;
  Blob data;  // of an update, with no padding; of a Map, the spans that the program left out
  std::vector<Id<Stage>> stages;
  Id<Assembly> assembly;
  Id<Framebuffer> framebuffer;
  bool predicated = false;  // it had a predicate, and changed nothing
  std::vector<Change> changes;
  std::vector<Counter> counters;     // afterwards
  std::vector<Id<Resource>> mapped;  // of those that it names, the ones that the program had mapped
};

struct Heading {
  void Fields(auto&& field) {
    field("program", program), field("span", span), field("cut_short", cut_short);
    field("contents", contents);
  }

  std::string program;
  std::string span;       // "frame 120"
  std::string cut_short;  // why it lacks its end, if it does
  std::string contents;   // the file
};

struct Capture : Heading {
  template <class Entry>
  const std::vector<Entry>& All() const {
    return std::get<std::vector<Entry>>(tables);
  }
  template <class Entry>
  const Entry& operator[](Id<Entry> id) const {
    return All<Entry>()[id.number - 1];
  }

  // An entry refers only to those before it.
  template <class... Entries>
  using Tables = std::tuple<std::vector<Entries>...>;
  Tables<Adapter, Resource, View, Shader, Sampler, Stage, InputLayout, Assembly, Pipeline,
         Framebuffer, Marker, Call>
      tables;
};

}  // namespace glassproof::frame
