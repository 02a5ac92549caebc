#pragma once

#include <cstdlib>
#include <string>
#include <vector>

#include "device/gpu_options.h"

namespace glassproof {

// A command for the user's shell that runs glassproof again, as it was run now.
inline std::string CommandLine(const std::string& name, std::vector<std::string> words,
                               const GpuOptions& gpu) {
  if (!gpu.shaders.empty()) words.insert(words.end(), {"--shaders", ToUtf8(gpu.shaders)});
  if (!gpu.adapter.empty()) words.insert(words.end(), {"--adapter", gpu.adapter});
  if (gpu.compiler != Compiler::Auto) {
    words.insert(words.end(),
                 {"--compiler", gpu.compiler == Compiler::Wine ? "wine" : "microsoft"});
  }

  const bool through_launcher = std::getenv("GLASSPROOF_WINE") != nullptr;
  const bool in_checkout = through_launcher && !std::getenv("GLASSPROOF_INSTALLED");
  std::string command = (in_checkout ? "tools/glassproof " : "glassproof ") + name;
  for (const std::string& word : words) {
    command += ' ';
    if (word.find_first_of(" \t\n\"'`$&|;<>()[]{}*?!#~^%\\") == word.npos) {
      command += word;
    } else if (through_launcher) {
      command += '\'';
      for (const char c : word) command += c == '\'' ? "'\\''" : std::string(1, c);
      command += '\'';
    } else {
      command += '"' + word + '"';
    }
  }
  return command;
}

}  // namespace glassproof
