// Runs a shader on a box of values, and looks for anything that might be a hazard.
#pragma once

#include <map>
#include <optional>
#include <utility>

#include "check/compiled_shader.h"
#include "reference/machine/invocation.h"

namespace glassproof {

struct Box {
  std::map<std::pair<Word, Word>, dxbc::Value> constants;  // by slot and offset
  std::map<std::pair<Word, Word>, dxbc::Value> inputs;     // by register and component
  std::map<Word, dxbc::Value4> texels;                     // by slot
};

struct BoxOutcome {
  std::optional<Word> blocker;
  const char* why = "";
  bool at_nominal = false;  // the box's nominal values raise it
  bool ran_to_end = false;
  std::map<Word, dxbc::Value4> outputs;  // by slot
  double work = 0;
};

// A draw without UAVs runs one thread, which stands for all. Anything else runs whole.
BoxOutcome RunBox(const CompiledShader& shader, const dxbc::Invocation& invocation, const Box& box,
                  bool refines);

}  // namespace glassproof
