#pragma once

#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "check/source_text.h"
#include "check/uses.h"

namespace glassproof {

// The shader is sound, but of a kind that cannot be checked.
struct BeyondLimits : InputError {
  using InputError::InputError;
};

struct SourceLine {
  std::string file;
  int line = 0;
  std::map<std::string, std::string> variables;  // that an instruction sets: "r0.y" is "ray.y"
};

// An input or an output of a shader that was translated, as its HLSL declares it.
struct StageVariable {
  std::string qualifiers, type, name, extents;
  std::string semantic;
  int location = -1;  // if its source gives one
};

// A number that a function gives back: part of its result, or of an out parameter.
struct Returned {
  std::string name;
  dxbc::Scalar scalar;
};
// The raw buffer that takes them.
inline constexpr const char* kReturned = "glassproof_returned";

struct CompiledShader {
  std::string bytecode;
  dxbc::Program program;
  dxbc::Dataflow flow{program};
  Uses uses{program, flow};
  std::vector<std::string> notes;  // on which code it is that is judged

  std::vector<Returned> returns;  // if it calls a pass's function

  // Of GLSL and SPIR-V.
  std::vector<StageVariable> stage_inputs;
  std::string size_constant;  // a float3 that is the picture's width and height, and 1

  // These are known only of a shader that was compiled here.
  std::vector<std::string> warnings;        // the compiler's
  std::vector<std::string> unused_defines;  // that the source never mentions
  std::map<std::string, SamplerState> sampler_states;
  std::vector<UnsetVariable> unset_variables;
  // By the number of the instruction. It is slow at first, and gives nothing where the compiler
  // cannot tell.
  std::function<const std::map<Word, SourceLine>&()> source_lines;
};

}  // namespace glassproof
