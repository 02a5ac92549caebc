#pragma once

#include "cli/parser.h"

namespace glassproof {

CommandSpec DiffCommand();
CommandSpec ImportCommand();
CommandSpec MergeCommand();
CommandSpec RenderCommand();

// The rest need Direct3D, and so exist in the Windows program only.
CommandSpec BenchCommand();
CommandSpec BytecodeCommand();
CommandSpec CaptureCommand();
CommandSpec CheckCommand();
CommandSpec CompareCommand();
CommandSpec CompileCommand();
CommandSpec DemoCommand();
CommandSpec InfoCommand();
CommandSpec MutateCommand();
CommandSpec SweepCommand();
CommandSpec VerifyCommand();

}  // namespace glassproof
