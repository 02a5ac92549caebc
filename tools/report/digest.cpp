#include "report/digest.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

// True if it is new.
bool AddName(std::vector<std::string>& names, const std::string& name) {
  return !name.empty() && AddOnce(names, name);
}

}  // namespace

void Digest::Add(const OrderedJson& scene) {
  for (const OrderedJson& pass : scene.at("passes")) {
    if (pass.contains("basis")) AddName(passes_[pass["basis"]][pass.at("shader")], pass.at("pass"));
  }

  std::set<std::string> failed_paths, counted, seen;
  const OrderedJson& failures = scene.at("failures");
  for (std::size_t index = 0; index < failures.size(); ++index) {
    const OrderedJson& failure = failures[index];
    const std::string pass = failure.at("pass"), path = failure.at("path");
    const std::string shader = failure.at("shader");
    const Names changed = failure.at("changed");
    const std::string key = !changed.empty() ? fmt::format("{}", fmt::join(changed, "/"))
                            : shader.empty() ? pass
                                             : shader;
    // A check that spans several passes fails whenever one of them does, and a shader's later
    // steps fail whenever an earlier one does.
    const bool follows = !failed_paths.insert(path).second && shader.empty();
    if (follows || !seen.insert(path + '/' + key).second) continue;

    auto cause = std::ranges::find(causes_, key, &Cause::key);
    if (cause == causes_.end()) cause = causes_.insert(cause, {.key = key, .changed = changed});
    cause->scenes += counted.insert(key).second ? 1 : 0;
    AddName(cause->passes, pass);
    AddName(cause->shaders, shader);
    AddName(cause->patterns, failure.at("pattern"));
    if (const std::string blame = failure.at("blame"); blame != "unknown")
      AddName(cause->blames, blame);

    const OrderedJson example{{"path", path},
                              {"pass", pass},
                              {"scene", scene.at("name")},
                              {"device", scene.value("device", 0)},
                              {"failure", index},
                              {"bad_pixels", failure.at("bad_pixels")}};
    if (AddName(cause->paths, path)) cause->examples.push_back(example);
    // Of those with pictures, the one that shows the most of the pass that the cause is named for.
    OrderedJson& shown =
        cause->examples[std::ranges::find(cause->paths, path) - cause->paths.begin()];
    const auto rank = [&](const OrderedJson& one) {
      return std::pair(one["pass"] == cause->passes.front(), one["bad_pixels"].get<double>());
    };
    if (failure.contains("files") && rank(example) > rank(shown)) shown = example;
  }
}

// A shader that fails on one scene is not equivalent, however near it comes on another.
Digest::PassesByBasis Digest::Unproved() const {
  PassesByBasis passes = passes_;
  for (const Cause& cause : causes_) {
    for (const std::string& shader : cause.shaders) passes["equivalent"].erase(shader);
  }
  return passes;
}

OrderedJson Digest::ToJson() const {
  OrderedJson json{{"causes", OrderedJson::array()},
                   {"accepted", OrderedJson::array()},
                   {"equivalent", OrderedJson::array()}};
  for (const Cause& cause : causes_) {
    json["causes"].push_back({{"pass", cause.passes.front()},
                              {"passes", cause.passes},
                              {"paths", cause.paths},
                              {"shaders", cause.shaders},
                              {"changed", cause.changed},
                              {"blames", cause.blames},
                              {"patterns", cause.patterns},
                              {"scene_count", cause.scenes},
                              {"examples", cause.examples}});
  }
  for (const auto& [basis, shaders] : Unproved()) {
    for (const auto& [shader, passes] : shaders)
      json[basis].push_back({{"shader", shader}, {"passes", passes}});
  }
  return json;
}

std::string Digest::InWords() const {
  std::string text;
  const auto list = [](const Names& names) { return fmt::format("{}", fmt::join(names, ", ")); };
  for (const Cause& cause : causes_) {
    text += fmt::format("Cause: {} fails in {} scene{} (paths: {})\n", cause.passes.front(),
                        cause.scenes, cause.scenes == 1 ? "" : "s", list(cause.paths));
    if (!cause.changed.empty()) text += "  changed      " + list(cause.changed) + '\n';
    if (!cause.shaders.empty()) text += "  shaders      " + list(cause.shaders) + '\n';
    if (!cause.blames.empty()) text += "  at fault     " + list(cause.blames) + '\n';
  }
  for (const auto& [basis, shaders] : Unproved()) {
    for (const auto& [shader, passes] : shaders) {
      text += fmt::format("{}: {} ({})\n",
                          basis == "accepted" ? "Accepted, and not proved against the formulas"
                                              : "Equivalent to the formulas on these scenes",
                          list(passes), shader);
    }
  }
  return text;
}

}  // namespace glassproof
