#pragma once

#include <filesystem>
#include <string>

#include "io/files.h"

namespace glassproof {

enum class Compiler { Auto, Microsoft, Wine };

struct GpuOptions {
  std::string adapter;  // a number, part of a name, "warp", or empty for the first that works
  bool require_hardware = false;
  fs::path shaders;  // edited copies of files of shaders/, or empty for the built-in ones
  Compiler compiler = Compiler::Auto;
  bool compile_all = false;      // even the shaders that have shipped bytecode
  bool ignore_accepted = false;  // hold every pass to the formulas
  bool newest_level = false;     // feature level 11.1 where there is one, for its 64 UAVs
};

}  // namespace glassproof
