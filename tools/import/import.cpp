#include "import/import.h"

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>

#include "glass/scene_file.h"
#include "import/import_icon.h"
#include "io/outputs.h"
#include "io/text.h"

namespace glassproof {

Status Import(const ImportOptions& options) {
  ClaimFolder(options.output, {}, {});
  const ImportedIcon icon = ImportIcon(options.icon, options.size, options.dark);
  for (const std::string& warning : icon.warnings) Print(stderr, "warning: {}", warning);

  const fs::path scene_file = options.output / "scene.json";
  ClaimFiles(SceneFiles(scene_file, icon.scene), icon.read);
  WriteScene(scene_file, icon.scene);
  const std::size_t layers = icon.scene.elements.size();
  Print("wrote {} with {} layer{}", scene_file, layers, layers == 1 ? "" : "s");
  return Status::Passed;
}

}  // namespace glassproof
