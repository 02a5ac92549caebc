#include "import/import.h"

#include "cli/commands.h"

namespace glassproof {
namespace {

void DeclareImport(Command& command, ImportOptions& options) {
  command.File("icon", options.icon, "An SVG, a PNG or an Icon Composer bundle");
  command.File("-o,--out", options.output, "The folder for scene.json and its layers");
  command.Require();
  command.Number("--size", options.size, "The side of the frame, in pixels");
  command.Choice("--appearance", options.dark, {{"light", false}, {"dark", true}},
                 "light unless given");
}

}  // namespace

CommandSpec ImportCommand() {
  return SpecOf("import", "Turn an icon into a scene of glass layers", DeclareImport, Import);
}

}  // namespace glassproof
