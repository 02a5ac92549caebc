// What the reader's test and its fuzzer do with any bytes.
#pragma once

#include <algorithm>
#include <map>
#include <string_view>

#include "reference/pipeline/execute.h"

namespace reference::dxbc {

// Reads them, prints them, and executes them on tiny resources. False if they are refused.
inline bool ReadsAndRuns(std::string_view bytes) try {
  const Program program = ReadProgram(bytes);
  for (const Instruction& instruction : program.code) Print(instruction);
  std::map<Word, Resource> resources, uavs;
  const Resource target{.size = {3, 3, 1}};
  Invocation invocation{.targets = {{0, &target}}, .viewport = target.Bounds(), .budget = 2000};
  const auto bind = [](const auto& declared, auto& made, auto& bound) {
    for (const auto& [slot, binding] : declared) {
      Resource& resource = made[slot] = {.dimension = binding.dimension, .stride = binding.stride};
      resource.size = {static_cast<int>(2 * std::max(binding.stride, 2u)),
                       resource.Axes() > 1 ? 4 : 1, 1};
      resource.mips = resource.IsBuffer() ? 1 : 2;
      resource.Allocate();
      std::ranges::fill(resource.words, AsWord(0.5f));
      bound[slot] = &resource;
    }
  };
  bind(program.resources, resources, invocation.resources);
  bind(program.uavs, uavs, invocation.uavs);
  Execute(program, invocation);
  return true;
} catch (const Refusal&) {
  return false;
}

}  // namespace reference::dxbc
