#include <vector>

#include "cli/commands.h"

namespace glassproof {

std::vector<CommandSpec> Commands() {
  return {
#ifdef _WIN32
      CheckCommand(),  CaptureCommand(),  CompareCommand(), VerifyCommand(),
      BenchCommand(),  SweepCommand(),    MutateCommand(),  InfoCommand(),
      DemoCommand(),   BytecodeCommand(), CompileCommand(),
#endif
      RenderCommand(), DiffCommand(),     MergeCommand(),   ImportCommand()};
}

}  // namespace glassproof
