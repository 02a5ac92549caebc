// What the writer and the reader of job.json share.
#pragma once

#include <concepts>
#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>

#include "frame/capture.h"

namespace glassproof::frame {

// In the order of Capture::tables.
inline constexpr std::string_view kTableNames[] = {
    "devices", "resources",  "views",     "shaders",      "samplers", "stages",
    "layouts", "assemblies", "pipelines", "framebuffers", "markers",  "calls"};

// Calls `visit(name, table)` for each.
void ForEachTable(Capture& capture, const auto& visit) {
  std::size_t index = 0;
  std::apply([&](auto&... tables) { (visit(kTableNames[index++], tables), ...); }, capture.tables);
}

template <class Value>
concept HasFields = requires(Value value) {
  value.Fields([](const char*, auto&) {});
};

template <class Value>
concept IsList = requires(Value value) {
  value.begin();
}
&&!std::same_as<Value, std::string>;

}  // namespace glassproof::frame
