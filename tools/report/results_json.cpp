#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <string>
#include <vector>

#include "io/text.h"
#include "report/formats.h"

namespace glassproof {
namespace {

// The results of each pass on each path as one, whatever the target and the element.
std::vector<PassResult> Merged(const std::vector<PassResult>& results) {
  std::vector<PassResult> passes;
  for (const PassResult& result : results) {
    auto merged = std::ranges::find_if(passes, [&](const PassResult& other) {
      return other.pass == result.pass && other.path == result.path;
    });
    if (merged == passes.end()) merged = passes.insert(merged, {result.pass, result.path});
    const double error = result.worst_error;
    if (std::isnan(error) || error > merged->worst_error) merged->worst_error = error;
    if (result.failure) merged->failure.emplace();
    merged->unconstrained = std::max(merged->unconstrained, result.unconstrained);
    merged->proved = std::min(merged->proved, result.proved);
    if (result.basis > merged->basis) merged->basis = result.basis, merged->shader = result.shader;
  }
  return passes;
}

}  // namespace

OrderedJson Number(double value, int digits) {
  const std::string text = Significant(value, digits);
  return std::isfinite(value) ? OrderedJson(std::strtod(text.c_str(), nullptr)) : OrderedJson(text);
}

double Share(double share) { return std::floor(share * 1e4 + 1e-9) / 1e4; }

OrderedJson TextOrNull(const std::string& text) {
  return text.empty() ? OrderedJson() : OrderedJson(text);
}

const char* NameOf(Outcome outcome) {
  constexpr const char* kNames[] = {"passed", "failed", "inconclusive"};
  return kNames[static_cast<int>(outcome)];
}

OrderedJson FiguresOf(const PassResult& result) {
  return {{"passed", !result.failure},
          {"worst_error", Number(result.worst_error)},
          {"unconstrained", result.unconstrained},
          {"proved", Share(result.proved)}};
}

OrderedJson ToJson(const PassResult& result, const PassFailure& failure) {
  const auto worst = [&](const Float4& of) { return Number(of[failure.worst_channel], 7); };
  OrderedJson json{{"pass", result.pass},       {"path", result.path}, {"target", result.target},
                   {"element", result.element}, {"unit", result.unit}, {"pixels", result.pixels}};
  json["setup"] = result.setup;
  if (!failure.cause.empty()) json["cause"] = failure.cause;
  json["bad_pixels"] = failure.bad_pixels;
  json["bounds"] = ToJson(failure.bounds);
  json["worst"] = {{"x", failure.worst_x},
                   {"y", failure.worst_y},
                   {"channel", failure.worst_channel},
                   {"expected", worst(failure.worst.expected)},
                   {"low", worst(failure.worst.low)},
                   {"high", worst(failure.worst.high)},
                   {"actual", worst(failure.worst.actual)}};
  constexpr const char* kBlames[] = {"unknown", "shader", "hazard", "driver"};
  json["shader"] = result.shader;
  json["changed"] = result.changed;
  json["blame"] = kBlames[static_cast<int>(failure.blame)];
  json["pattern"] = failure.pattern;
  json["description"] = Describe(result);
  return json;
}

OrderedJson ReadResults(const fs::path& file) {
  const auto shallow = [&](int depth, auto, auto&) {
    if (depth > 16) throw InputError("{}: is nested too deeply", file);
    return true;
  };
  return OrderedJson::parse(DecodeText(ReadFile(file, kMostReportBytes)), shallow, false);
}

std::string JsonText(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

std::string JsonLines(const OrderedJson& object) {
  std::string text = "{";
  for (const auto& [key, value] : object.items()) {
    text += fmt::format("{}\n  \"{}\": ", text.size() > 1 ? "," : "", key);
    if (!value.is_array() || value.empty() || !value[0].is_object()) {
      text += JsonText(value);
      continue;
    }
    for (const OrderedJson& item : value)
      text += (&item == &value[0] ? "[\n    " : ",\n    ") + JsonText(item);
    text += "\n  ]";
  }
  return text + "\n}\n";
}

OrderedJson ToJson(const Region& region) {
  return {region.left, region.top, region.Width(), region.Height()};
}

OrderedJson ToJson(const DeviceInfo& device) {
  return {{"adapter", device.adapter},         {"driver", device.driver},
          {"runtime", device.runtime},         {"compiler", device.compiler},
          {"shader_hash", device.shader_hash}, {"software", device.software}};
}

OrderedJson ToJson(const std::vector<PassSummary>& summary) {
  OrderedJson json = OrderedJson::array();
  for (const PassSummary& pass : summary) {
    json.push_back({{"pass", pass.pass},
                    {"path", pass.path},
                    {"target", pass.target},
                    {"unit", pass.unit},
                    {"worst_error", Number(pass.worst_error)},
                    {"median_width", Number(pass.median_width)},
                    {"p99_width", Number(pass.p99_width)}});
  }
  return json;
}

OrderedJson ToJson(const ShaderEdit& edit) {
  return {{"file", edit.file},
          {"number", edit.number},
          {"line", edit.line > 0 ? OrderedJson(edit.line) : OrderedJson()},
          {"removed", edit.removed},
          {"ran", edit.ran},
          {"accepted", edit.accepted},
          {"why_not", edit.ran ? OrderedJson() : OrderedJson(edit.why_not)}};
}

OrderedJson ToJson(const SceneResult& scene) {
  const PassResult* first = scene.FirstFailure();
  OrderedJson json{{"name", scene.name},
                   {"passed", !first},
                   {"first_failing_pass", first ? OrderedJson(first->pass) : OrderedJson()},
                   {"reproduce", scene.reproduce},
                   {"seconds", Number(scene.seconds, 3)},
                   {"unconstrained", scene.Unconstrained()},
                   {"proved", Share(scene.Proved())},
                   {"failures", OrderedJson::array()},
                   {"passes", OrderedJson::array()}};
  if (scene.random) json["random"] = true;
  for (const PassResult& result : scene.passes) {
    if (result.failure) json["failures"].push_back(ToJson(result, *result.failure));
  }
  for (const PassResult& pass : Merged(scene.passes)) {
    OrderedJson& row =
        json["passes"].emplace_back(OrderedJson{{"pass", pass.pass}, {"path", pass.path}});
    row.update(FiguresOf(pass));
    if (pass.basis == Basis::Formulas) continue;
    row["basis"] = pass.basis == Basis::Accepted ? "accepted" : "equivalent";
    row["shader"] = pass.shader;
  }
  return json;
}

OrderedJson ToJson(const Place& place) {
  return {{"instruction", place.instruction},
          {"instruction_number", place.number},
          {"file", place.file},
          {"line", place.line > 0 ? OrderedJson(place.line) : OrderedJson()}};
}

OrderedJson ToJson(const Circumstances& circumstances) {
  constexpr const char* kKinds[] = {"constant", "resource", "sampler", "input",
                                    "size",     "dispatch", "vertex"};
  OrderedJson made_up = OrderedJson::array();
  for (const MadeUpInput& input : circumstances.made_up) {
    made_up.push_back({{"pass", input.pass},
                       {"kind", kKinds[static_cast<int>(input.kind)]},
                       {"name", input.name},
                       {"value", input.value}});
  }
  return {{"next", circumstances.advice},
          {"min_proved", circumstances.min_proved},
          {"made_up", made_up},
          {"notes", circumstances.notes},
          {"warnings", circumstances.warnings}};
}

OrderedJson PassesOfNotes(const Circumstances& circumstances) {
  OrderedJson json = OrderedJson::array();
  for (const std::string& note : circumstances.notes) {
    const auto passes = circumstances.noted_in.find(note);
    json.push_back(passes == circumstances.noted_in.end() ? OrderedJson::array()
                                                          : OrderedJson(passes->second));
  }
  return json;
}

}  // namespace glassproof
