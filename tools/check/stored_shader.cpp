#include "check/stored_shader.h"

#include <cstddef>
#include <cstdlib>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include "check/hunt/job_writer.h"
#include "check/job_draw.h"

namespace glassproof {
namespace {

constexpr const char* kScalars[] = {"float", "int", "uint", "bool"};

// Those that a translation from GLSL or SPIR-V puts back as the user had them.
std::vector<std::string*> NamesIn(dxbc::Program& program) {
  std::vector<std::string*> names;
  for (auto& [slot, buffer] : program.constant_buffers) {
    for (dxbc::Constant& constant : buffer.constants) names.push_back(&constant.name);
  }
  for (auto& [slot, resource] : program.resources) names.push_back(&resource.name);
  for (auto& [slot, uav] : program.uavs) names.push_back(&uav.name);
  for (auto& [slot, sampler] : program.samplers) names.push_back(&sampler.name);
  return names;
}

}  // namespace

std::string DetailsOf(const CompiledShader& shader, WithLines lines) {
  nlohmann::json details = nlohmann::json::object();
  dxbc::Program plain = dxbc::ReadProgram(shader.bytecode), own = shader.program;
  const std::vector<std::string*> from = NamesIn(plain), to = NamesIn(own);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (*from[i] != *to[i]) details["names"][*from[i]] = *to[i];
  }
  if (!shader.size_constant.empty()) details["size_constant"] = shader.size_constant;
  for (const auto& [name, state] : shader.sampler_states)
    details["samplers"][name] = nlohmann::json::parse(TextOf(state.sampler));
  for (const auto& [name, scalar] : shader.returns)
    details["returns"].push_back({{"name", name}, {"type", kScalars[static_cast<int>(scalar)]}});
  if (lines == WithLines::Yes && shader.source_lines) {
    for (const auto& [number, place] : shader.source_lines()) {
      details["lines"][std::to_string(number)] = {
          {"file", place.file}, {"line", place.line}, {"variables", place.variables}};
    }
  }
  return details.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

CompiledShader Restored(const std::string& name, std::string bytecode,
                        const JsonValue& details) try {
  dxbc::Program program = dxbc::ReadProgram(bytecode);
  CompiledShader shader{std::move(bytecode), std::move(program)};
  std::map<std::string, std::string> names;
  for (const JsonValue& one : details.Section("names").Members()) names[one.Key()] = one.String();
  for (std::string* own : NamesIn(shader.program)) {
    if (names.contains(*own)) *own = names.at(*own);
  }
  if (const auto constant = details.Find("size_constant"))
    shader.size_constant = constant->String();
  for (const JsonValue& sampler : details.Section("samplers").Members())
    shader.sampler_states[sampler.Key()] = {ReadSampler(sampler)};
  if (const auto returns = details.Find("returns")) {
    for (const JsonValue& one : returns->Items()) {
      const std::size_t type =
          one.Require("type").OneOf({std::begin(kScalars), std::end(kScalars)});
      shader.returns.push_back({one.Require("name").String(), static_cast<dxbc::Scalar>(type)});
    }
  }

  if (!details.Find("lines")) return shader;
  const auto lines = std::make_shared<std::map<Word, SourceLine>>();
  for (const JsonValue& one : details.Section("lines").Members()) {
    SourceLine& place = (*lines)[static_cast<Word>(std::atoi(one.Key().c_str()))] = {
        one.Require("file").String(), WholeNumber(one.Require("line"), 0, 1 << 30)};
    for (const JsonValue& variable : one.Section("variables").Members())
      place.variables[variable.Key()] = variable.String();
  }
  shader.source_lines = [lines]() -> const std::map<Word, SourceLine>& { return *lines; };
  return shader;
} catch (const dxbc::Refusal& refusal) {
  throw InputError("{}: {}", name, refusal.what());
}

}  // namespace glassproof
