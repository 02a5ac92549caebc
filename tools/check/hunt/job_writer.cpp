#include "check/hunt/job_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "check/job_words.h"
#include "check/ranges.h"

namespace glassproof {
namespace {

using Json = nlohmann::ordered_json;

// JSON has no infinity. A float is written with as few digits as give it back.
Json Plain(double number) {
  const double finite = std::isnan(number) ? 0 : std::clamp(number, -3.4e38, 3.4e38);
  if (finite == std::floor(finite) && std::abs(finite) <= 0x1p32)
    return static_cast<std::int64_t>(finite);
  return std::strtod(fmt::format("{}", static_cast<float>(finite)).c_str(), nullptr);
}

Json Plain(const auto& numbers) requires requires { numbers.size(); }
{
  Json list = Json::array();
  for (const double number : numbers) list.push_back(Plain(number));
  return list.size() == 1 ? list[0] : list;
}

Json Plain(const std::map<std::string, std::vector<double>>& named) {
  Json object = Json::object();
  for (const auto& [name, numbers] : named) object[name] = Plain(numbers);
  return object;
}

Json ToJson(const dxbc::Sampler& sampler) {
  const auto filter = [](bool linear) { return linear ? "linear" : "point"; };
  Json address;
  for (const dxbc::AddressMode mode : sampler.address)
    address.push_back(WordFor(mode, kAddressModes));
  return {{"filter", filter(sampler.linear)},
          {"min_filter", filter(sampler.linear_min)},
          {"mip_filter", filter(sampler.linear_mips)},
          {"anisotropy", sampler.anisotropy},
          {"lod_bias", Plain(sampler.lod_bias)},
          {"min_lod", Plain(sampler.min_lod)},
          {"max_lod", Plain(sampler.max_lod)},
          {"address", address},
          {"border", Plain(sampler.border)},
          {"comparison", WordFor(sampler.comparison, kComparisons)}};
}

Json ToJson(const dxbc::StencilFace& face) {
  return {{"test", WordFor(face.test, kComparisons)},
          {"fail", WordFor(face.fail, kStencilOps)},
          {"depth_fail", WordFor(face.depth_fail, kStencilOps)},
          {"pass", WordFor(face.pass, kStencilOps)}};
}

Json ToJson(const dxbc::Blend& blend) {
  const auto equation = [](const dxbc::BlendEquation& one) {
    return Json{kBlendFactors[PlaceOf(one.source)], kBlendFactors[PlaceOf(one.target)],
                WordFor(one.op, kBlendOps)};
  };
  std::string mask;
  for (int c = 0; c < 4; ++c) mask.append(blend.write_mask >> c & 1, "rgba"[c]);
  return {{"color", equation(blend.color)}, {"alpha", equation(blend.alpha)}, {"mask", mask}};
}

void AddState(const JobPass& pass, Json& to) {
  const dxbc::PipelineState &state = pass.state, usual;
  if (const auto& view = state.viewport) {
    to["viewport"] = Plain(std::array{view->left, view->top, view->width, view->height,
                                      view->min_depth, view->max_depth});
  }
  if (const auto& box = state.scissor)
    to["scissor"] = {box->left, box->top, box->right, box->bottom};
  if (const dxbc::RasterState& raster = state.raster; raster != usual.raster) {
    to["raster"] = {{"cull", WordFor(raster.cull, kCulls)},
                    {"front", WordFor(raster.front_counter_clockwise, kWindings)},
                    {"depth_bias", raster.depth_bias},
                    {"slope_bias", Plain(raster.slope_bias)},
                    {"bias_clamp", Plain(raster.bias_clamp)},
                    {"depth_clip", raster.depth_clip}};
  }
  if (!pass.depth.empty()) {
    to["depth"] = {{"target", pass.depth},
                   {"test", WordFor(state.depth_test, kComparisons)},
                   {"write", state.writes_depth}};
  }
  if (const auto& stencil = state.stencil) {
    to["stencil"] = ToJson(stencil->front);
    to["stencil"].update({{"reference", stencil->reference},
                          {"read_mask", stencil->read_mask},
                          {"write_mask", stencil->write_mask},
                          {"back", ToJson(stencil->back)}});
  }
  if (state.blends != usual.blends) {
    for (const dxbc::Blend& blend : state.blends) to["blend"].push_back(ToJson(blend));
    to["blend_factor"] = Plain(state.blend_constant);
  }
  if (state.sample_mask != usual.sample_mask) to["sample_mask"] = state.sample_mask;
  if (state.alpha_to_coverage) to["alpha_to_coverage"] = true;
  if (pass.samples > 0) to["samples"] = pass.samples;
  to["resolve"] = pass.resolves;
}

class JobWriter {
 public:
  JobWriter(const fs::path& folder, const std::string& name)
      : folder_(fs::absolute(folder)), name_(name) {}

  NamedFiles Write(const Job& job) && {
    Json root{{"version", 2}};
    if (!job.witness.empty()) root["witness"] = job.witness;
    if (job.strict) root["strict"] = true;
    if (job.size) root["size"] = {(*job.size)[0], (*job.size)[1]};
    if (job.unset == Unset::Zero) root["unset"] = "zero";
    if (job.format) root["format"] = job.format->name;
    // A line for each resource, and for each key of a pass.
    std::vector<std::string> resources, passes;
    for (const auto& [name, resource] : job.resources)
      resources.push_back("\n    " + Text(name) + ": " + Text(Of(resource)));
    for (const JobPass& pass : job.passes)
      passes.push_back(fmt::format("\n    {{{}\n    }}", Members(Of(pass), "      ")));
    files_[name_ + ".json"] =
        fmt::format("{{{},\n  \"resources\": {{{}\n  }},\n  \"passes\": [{}\n  ]\n}}\n",
                    Members(root, "  "), fmt::join(resources, ","), fmt::join(passes, ","));
    return std::move(files_);
  }

 private:
  static std::string Text(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  static std::string Members(const Json& object, const char* indent) {
    std::vector<std::string> lines;
    for (const auto& [key, value] : object.items()) {
      if (!value.empty()) lines.push_back(fmt::format("\n{}\"{}\": {}", indent, key, Text(value)));
    }
    return fmt::to_string(fmt::join(lines, ","));
  }

  std::string Path(const fs::path& file) const {
    return ToUtf8(fs::proximate(fs::absolute(file), folder_));
  }

  Json Of(const JobResource& resource) {
    Json json = Json::object();
    if (!resource.image.empty()) {
      json["file"] = Path(resource.image);
    } else if (!resource.words.empty()) {
      constexpr const char* kKeys[] = {"floats", "ints", "uints"};
      Json& numbers = json[kKeys[static_cast<int>(resource.scalar)]];
      for (const Word word : resource.words)
        numbers.push_back(Plain(NumberOf(word, resource.scalar)));
    } else if (resource.clear) {
      json["clear"] = Plain(*resource.clear);
    } else if (const auto& held = resource.held) {
      const std::string file = fmt::format("{}-{}.bin", name_, files_.size() + 1);
      files_[file].assign(reinterpret_cast<const char*>(held->words.data()),
                          held->StartOf(1) * held->ElementBytes());
      json["file"] = file;
    }
    if (resource.format) json["format"] = resource.format->name;
    if (const auto& size = resource.size) {
      const bool is_row = (*size)[1] == 1 && (*size)[2] == 1;
      is_row ? json["count"] = (*size)[0] : json["size"] = *size;
    }
    if (resource.mips) json["mips"] = true;
    if (resource.samples > 1) json["samples"] = resource.samples;
    if (resource.clear_stencil != 0) json["clear_stencil"] = resource.clear_stencil;
    if (resource.counter) json["counter"] = *resource.counter;
    return json;
  }

  void AddVertices(const JobPass& pass, Json& to) const {
    const JobDraw& draw = pass.draw;
    if (pass.vertex) to["vertex"] = Path(pass.vertex->shader) + ':' + pass.vertex->entry;
    if (draw.shape) to["mesh"] = WordFor(*draw.shape, kBuiltInMeshes);
    if (!draw.file.empty()) to["mesh"] = Path(draw.file);
    for (const auto& [semantic, buffer, format, offset, stride, step] : draw.layout) {
      to["layout"].push_back({{"semantic", semantic},
                              {"buffer", buffer},
                              {"format", format.name},
                              {"offset", offset},
                              {"stride", stride},
                              {"step", step}});
    }
    if (!draw.indices.empty())
      to.update({{"indices", draw.indices}, {"index_bits", draw.index_bits}});
    if (draw.topology) to["topology"] = WordFor(*draw.topology, kTopologies);
    if (draw.count) to["draw"]["count"] = *draw.count;
    if (draw.instances) to["draw"]["instances"] = *draw.instances;
    if (draw.call.first != 0) to["draw"]["first"] = draw.call.first;
    if (draw.call.base_vertex != 0) to["draw"]["base_vertex"] = draw.call.base_vertex;
    if (draw.call.first_instance != 0) to["draw"]["first_instance"] = draw.call.first_instance;
    if (!pass.indirect.empty()) to["indirect"] = pass.indirect;
  }

  Json Of(const JobPass& pass) const {
    Json json{{"name", pass.name}};
    if (!pass.shader.empty()) json.update({{"shader", Path(pass.shader)}, {"entry", pass.entry}});
    if (!pass.function.empty()) json["function"] = pass.function;
    if (pass.stage) json["stage"] = WordFor(*pass.stage, kStages);
    json.update({{"defines", pass.defines}, {"flags", pass.flags}, {"allow", pass.allowed}});
    for (const fs::path& folder : pass.include_folders) json["includes"].push_back(Path(folder));
    for (const auto& [name, file] : pass.constant_files)
      json["constant_buffers"][name] = Path(file);
    json.update({{"set", Plain(pass.constants)},
                 {"vertex_set", Plain(pass.vertex_constants)},
                 {"inputs", Plain(pass.inputs)},
                 {"variants", pass.variants},
                 {"bind", pass.bindings},
                 {"target", pass.targets}});
    for (const auto& [name, range] : pass.ranges) json["ranges"][name] = {range.lo, range.hi};
    for (const auto& [name, sampler] : pass.samplers) json["samplers"][name] = ToJson(sampler);
    if (pass.groups) json["groups"] = *pass.groups;
    AddVertices(pass, json);
    AddState(pass, json);
    return json;
  }

  fs::path folder_;
  std::string name_;
  NamedFiles files_;
};

}  // namespace

std::string TextOf(const dxbc::Sampler& sampler) { return ToJson(sampler).dump(); }

NamedFiles FilesOf(const Job& job, const fs::path& folder, const std::string& name) {
  return JobWriter(folder, name).Write(job);
}

}  // namespace glassproof
