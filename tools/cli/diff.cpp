#include "io/diff.h"

#include "cli/commands.h"

namespace glassproof {
namespace {

void DeclareDiff(Command& command, DiffOptions& options) {
  command.File("a", options.a, "An image or a folder");
  command.File("b", options.b, "Another");
  command.File("-o,--out", options.output, "Where to write the heat map (a folder, for folders)");
  command.Number("--tolerance", options.tolerance, "Levels by which a channel may differ");
  command.Flag("--ignore-hidden", options.ignore_hidden, "Ignore colour under alpha 0");
}

}  // namespace

CommandSpec DiffCommand() {
  return SpecOf("diff", "Compare two images or two folders", DeclareDiff, Diff);
}

}  // namespace glassproof
