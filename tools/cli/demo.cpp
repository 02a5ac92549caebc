#include "demo/demo.h"

#include "cli/commands.h"

namespace glassproof {
namespace {

void DeclareDemo(Command& command, DemoOptions& options) {
  command.File("scene", options.scene, "A scene to start from");
  command.Require(false);
  command.Device(options.gpu);
}

}  // namespace

CommandSpec DemoCommand() { return SpecOf("demo", "Open the interactive demo", DeclareDemo, Demo); }

}  // namespace glassproof
