// Makes gpu/bytecode/. The smoke fixtures and a frame without glass run every shader, so verifying
// them both finds the variants and proves their bytecode before it is written.
#include <filesystem>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "glass/d3d11/scene_verifier.h"
#include "glass/scene_file.h"
#include "io/text.h"

namespace glassproof {
namespace {

struct BytecodeOptions {
  fs::path shaders, output;
};

Status Bytecode(const BytecodeOptions& options) {
  Gpu gpu({.shaders = options.shaders, .compiler = Compiler::Microsoft, .compile_all = true});
  SceneVerifier verifier(gpu);
  std::vector scenes{Scene{.width = 8, .height = 8}};
  for (const SceneFile& fixture : FindScenes({}, "smoke-*"))
    scenes.push_back(ReadScene(fixture.file));
  for (const Scene& scene : scenes) {
    const SceneResult result = verifier.Verify(scene, {.stop_at_failure = true});
    if (const PassResult* failure = result.FirstFailure()) {
      Print("Nothing was written, since the shaders fail verification.\n{}", Describe(*failure));
      return Status::Differs;
    }
  }
  for (const auto& [variant, shader] : gpu.Executor().Shaders().Created()) {
    WriteFile(options.output / detail::BytecodeName(variant, shader.files), shader.code);
  }
  WriteFile(options.output / "compiler.txt", gpu.Info().compiler + '\n');
  WriteFile(options.output / "sources.txt", Manifest(ReadShaders(options.shaders)));
  return Status::Passed;
}

void DeclareBytecode(Command& command, BytecodeOptions& options) {
  command.File("shaders", options.shaders, "");
  command.File("out", options.output, "");
}

}  // namespace

CommandSpec BytecodeCommand() { return SpecOf("bytecode", nullptr, DeclareBytecode, Bytecode); }

}  // namespace glassproof
