#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "check/source_text.h"
#include "check/uses.h"

namespace glassproof {

struct SourceLine {
  std::string file;
  int line = 0;
};

struct CompiledShader {
  std::string bytecode;
  dxbc::Program program;
  dxbc::Dataflow flow{program};
  Uses uses{program, flow};

  // These are known only of a shader that was compiled here.
  std::vector<std::string> warnings;        // the compiler's
  std::vector<std::string> unused_defines;  // that the source never mentions
  std::map<std::string, SamplerState> sampler_states;
  // By the number of the instruction. It is slow at first, and gives nothing where the compiler
  // cannot tell.
  std::function<const std::map<Word, SourceLine>&()> source_lines;
};

}  // namespace glassproof
