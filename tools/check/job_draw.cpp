#include "check/job_draw.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/job_words.h"
#include "io/text.h"

namespace glassproof {
namespace {

using dxbc::BlendFactor;

std::vector<float> ReadFloats(const JsonValue& value, std::size_t fewest, std::size_t most,
                              const char* form) {
  std::vector<float> numbers;
  for (const JsonValue& item : value.Items())
    numbers.push_back(static_cast<float>(NumberIn(item, -32768, 32767)));
  if (numbers.size() != fewest && numbers.size() != most) value.FailExpecting(form);
  return numbers;
}

void ReadLayout(const JsonValue& value, JobDraw& draw, const Job& job) {
  std::map<std::string, Word> ends;  // by buffer
  std::vector<bool> strided;
  draw.layout.clear();
  if (value.Items().size() > 32) value.FailExpecting("at most 32 elements");
  for (const JsonValue& item : value.Items()) {
    item.AllowKeys({"semantic", "buffer", "format", "offset", "stride", "step"});
    JobElement element{SemanticOf(item.Require("semantic").String()),
                       ResourceName(item.Require("buffer"), job),
                       reference::ShaderFormats()[item.Require("format").OneOf(FormatNames())]};
    if (element.format.IsCompressed() || element.format.IsDepth() || element.format.IsSrgb())
      item.Require("format").Fail("is no format of vertices");
    if (std::ranges::count(draw.layout, element.semantic, &JobElement::semantic) > 0)
      item.Fail("repeats {}", element.semantic);
    const auto offset = item.Find("offset"), stride = item.Find("stride");
    element.offset = offset ? WholeNumber(*offset, 0, kMaxTexels) : ends[element.buffer];
    if (stride) element.stride = WholeNumber(*stride, 0, 2048);
    const auto alignment = static_cast<Word>(std::min<std::size_t>(element.format.Bytes(), 4));
    if (element.offset % alignment != 0 || element.stride % alignment != 0)
      item.Fail("needs an offset and a stride that are multiples of {}", alignment);
    if (const auto step = item.Find("step")) element.step = WholeNumber(*step, 0, kMaxTexels);
    ends[element.buffer] = element.offset + static_cast<Word>(element.format.Bytes());
    draw.layout.push_back(element), strided.push_back(stride.has_value());
  }
  for (std::size_t i = 0; i < strided.size(); ++i) {
    Word& stride = draw.layout[i].stride;
    for (const JobElement& other : draw.layout) {
      if (!strided[i] && other.buffer == draw.layout[i].buffer)
        stride = std::max<Word>(stride, (other.offset + other.format.Bytes() + 3) & ~3u);
    }
    if (stride > 2048) value.Items()[i].Fail("needs a stride, of at most 2048");
  }
}

void ReadCall(const JsonValue& value, JobDraw& draw) {
  value.AllowKeys({"count", "first", "base_vertex", "instances", "first_instance"});
  if (const auto count = value.Find("count")) draw.count = WholeNumber(*count, 1, kMaxTexels);
  if (const auto count = value.Find("instances"))
    draw.instances = WholeNumber(*count, 1, kMaxTexels);
  if (const auto first = value.Find("first")) draw.call.first = WholeNumber(*first, 0, kMaxTexels);
  if (const auto base = value.Find("base_vertex"))
    draw.call.base_vertex = WholeNumber(*base, -kMaxTexels, kMaxTexels);
  if (const auto first = value.Find("first_instance"))
    draw.call.first_instance = WholeNumber(*first, 0, kMaxTexels);
}

void ReadVertices(const JsonValue& value, const fs::path& folder, JobPass& pass, const Job& job) {
  JobDraw& draw = pass.draw;
  if (const auto vertex = value.Find("vertex")) {
    pass.vertex = VertexSourceOf(vertex->String(), folder, pass.shader);
    if (pass.vertex->shader.empty())
      vertex->FailExpecting("FILE:ENTRY, since the pass has no shader");
  }
  if (const auto mesh = value.Find("mesh")) NameMesh(mesh->String(), folder, draw);
  if (const auto layout = value.Find("layout")) ReadLayout(*layout, draw, job);
  if (const auto indices = value.Find("indices")) draw.indices = ResourceName(*indices, job);
  if (const auto bits = value.Find("index_bits")) {
    draw.index_bits = WholeNumber(*bits, 16, 32);
    if (draw.index_bits % 16 != 0) bits->FailExpecting("16 or 32");
  }
  if (const auto topology = value.Find("topology"))
    draw.topology = static_cast<dxbc::Topology>(topology->OneOf(kTopologies));
  ReadCall(value.Section("draw"), draw);
  if (const auto indirect = value.Find("indirect")) {
    pass.indirect = ResourceName(*indirect, job);
    if (value.Find("draw") || value.Find("groups"))
      indirect->Fail("takes the place of draw and groups");
  }
  for (const JsonValue& input : value.Section("inputs").Members())
    pass.inputs[SemanticOf(input.Key())] = NumbersIn(input);
}

void ReadRaster(const JsonValue& value, dxbc::PipelineState& state) {
  if (const auto viewport = value.Find("viewport")) {
    std::vector<float> numbers =
        ReadFloats(*viewport, 4, 6, "[left, top, width, height], and perhaps two depths");
    numbers.insert(numbers.end(), {0, 1});
    state.viewport = {numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]};
    if (std::min(numbers[2], numbers[3]) < 1 || numbers[4] < 0 || numbers[4] > numbers[5] ||
        numbers[5] > 1)
      viewport->FailExpecting("sides of 1 or more, and depths that rise from 0 to 1");
  }
  if (const auto scissor = value.Find("scissor")) {
    const std::vector<JsonValue> sides = scissor->Items();
    if (sides.size() != 4) scissor->FailExpecting("[left, top, right, bottom]");
    const auto side = [&](int i) { return WholeNumber(sides[i], -32768, 32767); };
    state.scissor = {side(0), side(1), side(2), side(3)};
  }
  const JsonValue raster = value.Section("raster");
  raster.AllowKeys({"cull", "front", "depth_bias", "slope_bias", "bias_clamp", "depth_clip"});
  dxbc::RasterState& to = state.raster;
  if (const auto cull = raster.Find("cull")) to.cull = static_cast<dxbc::Cull>(cull->OneOf(kCulls));
  if (const auto front = raster.Find("front"))
    to.front_counter_clockwise = front->OneOf(kWindings) == 1;
  if (const auto bias = raster.Find("depth_bias"))
    to.depth_bias = WholeNumber(*bias, -kMaxTexels, kMaxTexels);
  if (const auto bias = raster.Find("slope_bias"))
    to.slope_bias = static_cast<float>(NumberIn(*bias, -1e6, 1e6));
  if (const auto clamp = raster.Find("bias_clamp"))
    to.bias_clamp = static_cast<float>(NumberIn(*clamp, -1e6, 1e6));
  if (const auto clip = raster.Find("depth_clip")) to.depth_clip = clip->Boolean();
}

void ReadFace(const JsonValue& value, dxbc::StencilFace& face) {
  if (const auto test = value.Find("test")) face.test = ReadComparison(*test);
  for (const auto& [key, op] :
       {std::pair{"fail", &face.fail}, {"depth_fail", &face.depth_fail}, {"pass", &face.pass}}) {
    if (const auto name = value.Find(key)) {
      *op = static_cast<dxbc::StencilOp>(name->OneOf(kStencilOps));
    }
  }
}

void ReadDepth(const JsonValue& value, JobPass& pass, Job& job) {
  const auto depth = value.Find("depth"), stencil = value.Find("stencil");
  if (!depth && stencil) stencil->Fail("needs a depth buffer, under \"depth\"");
  if (!depth) return;
  const bool is_name = depth->Is(JsonType::String);
  pass.depth = job.resources.try_emplace((is_name ? *depth : depth->Require("target")).String())
                   .first->first;
  if (!is_name) {
    depth->AllowKeys({"target", "test", "write"});
    if (const auto test = depth->Find("test")) pass.state.depth_test = ReadComparison(*test);
    if (const auto write = depth->Find("write")) pass.state.writes_depth = write->Boolean();
  }
  if (!stencil) return;
  stencil->AllowKeys(
      {"reference", "read_mask", "write_mask", "test", "fail", "depth_fail", "pass", "back"});
  dxbc::StencilState& to = pass.state.stencil.emplace();
  for (const auto& [key, bits] : {std::pair{"reference", &to.reference},
                                  {"read_mask", &to.read_mask},
                                  {"write_mask", &to.write_mask}}) {
    if (const auto number = stencil->Find(key)) *bits = WholeNumber(*number, 0, 255);
  }
  ReadFace(*stencil, to.front);
  stencil->Section("back").AllowKeys({"test", "fail", "depth_fail", "pass"});
  ReadFace(stencil->Section("back"), to.back = to.front);
  std::optional<Format>& format = job.resources[pass.depth].format;
  if (!format) format = FormatNamed("d24s8");
}

dxbc::BlendEquation ReadEquation(const JsonValue& value) {
  const std::vector<JsonValue> parts = value.Items();
  if (parts.size() != 2 && parts.size() != 3)
    value.FailExpecting("the source's factor, the target's, and perhaps an operation");
  const auto factor = [](const JsonValue& name) {
    const auto index = static_cast<int>(name.OneOf(kBlendFactors));
    return static_cast<BlendFactor>(
        index + (index < static_cast<int>(BlendFactor::SourceAlphaSaturated) ? 1 : 3));
  };
  return {factor(parts[0]), factor(parts[1]),
          static_cast<dxbc::BlendOp>(parts.size() < 3 ? 0 : parts[2].OneOf(kBlendOps))};
}

// Direct3D takes no factor of a colour for alpha, whose own it would be.
BlendFactor ForAlpha(BlendFactor factor) {
  const auto moved = [factor](int by) {
    return static_cast<BlendFactor>(static_cast<int>(factor) + by);
  };
  switch (factor) {
    case BlendFactor::SourceColor:
    case BlendFactor::InverseSourceColor:
    case BlendFactor::SecondColor:
    case BlendFactor::InverseSecondColor: return moved(2);
    case BlendFactor::TargetColor:
    case BlendFactor::InverseTargetColor: return moved(-2);
    default: return factor;
  }
}

dxbc::Blend ReadBlend(const JsonValue& value) {
  value.AllowKeys({"color", "alpha", "mask"});
  dxbc::Blend blend;
  if (const auto color = value.Find("color")) blend.alpha = blend.color = ReadEquation(*color);
  if (const auto alpha = value.Find("alpha")) blend.alpha = ReadEquation(*alpha);
  blend.alpha.source = ForAlpha(blend.alpha.source),
  blend.alpha.target = ForAlpha(blend.alpha.target);
  if (const auto mask = value.Find("mask")) {
    blend.write_mask = 0;
    for (const char letter : Lowercase(mask->String())) {
      const std::size_t channel = std::string_view("rgba").find(letter);
      if (channel > 3) mask->FailExpecting("some of the letters rgba");
      blend.write_mask |= 1 << channel;
    }
  }
  return blend;
}

void ReadMerger(const JsonValue& value, JobPass& pass, Job& job) {
  dxbc::PipelineState& state = pass.state;
  if (const auto blend = value.Find("blend")) {
    const std::vector<JsonValue> all =
        blend->Is(JsonType::Array) ? blend->Items() : std::vector(8, *blend);
    if (all.size() > 8) blend->FailExpecting("at most one for each of eight targets");
    std::ranges::transform(all, state.blends.begin(), ReadBlend);
  }
  if (const auto factor = value.Find("blend_factor"))
    std::ranges::copy(ReadFloats(*factor, 4, 4, "four numbers"), state.blend_constant.begin());
  if (const auto mask = value.Find("sample_mask"))
    state.sample_mask = static_cast<Word>(NumberIn(*mask, 0, dxbc::kTrue));
  if (const auto flag = value.Find("alpha_to_coverage")) state.alpha_to_coverage = flag->Boolean();
  if (const auto samples = value.Find("samples")) pass.samples = ReadSamples(*samples);
  if (const auto resolve = value.Find("resolve")) {
    for (const JsonValue& one : OneOrMore(*resolve))
      pass.resolves.push_back(job.resources.try_emplace(one.String()).first->first);
  }
}

}  // namespace

std::vector<std::string_view> DrawKeys() {
  return {"vertex",  "mesh",     "layout", "indices",      "index_bits",  "topology",
          "draw",    "indirect", "inputs", "viewport",     "scissor",     "raster",
          "depth",   "stencil",  "blend",  "blend_factor", "sample_mask", "alpha_to_coverage",
          "samples", "resolve"};
}

void ReadDraw(const JsonValue& value, const fs::path& folder, JobPass& pass, Job& job) {
  ReadVertices(value, folder, pass, job);
  ReadRaster(value, pass.state);
  ReadDepth(value, pass, job);
  ReadMerger(value, pass, job);
}

}  // namespace glassproof
