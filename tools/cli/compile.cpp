#include <cstdio>
#include <filesystem>
#include <string>

#include "check/stored_shader.h"
#include "cli/commands.h"
#include "cli/job_options.h"
#include "device/compiler.h"
#include "device/sources.h"
#include "io/outputs.h"
#include "io/text.h"

namespace glassproof {
namespace {

struct CompileOptions {
  GpuOptions gpu;
  fs::path subject, output, details;
  ShaderOptions shader;
};

Status CompileOne(const CompileOptions& options) {
  if (IsJobName(options.subject) || !options.shader.vertex.empty())
    throw InputError("compile takes one shader, and no job or draw");
  ClaimFiles({options.output}, {options.subject});
  const CompiledShader shader = LoaderOf(LoadCompiler(options.gpu.compiler))(
      JobOf(options.subject, options.shader).passes[0], nullptr);
  for (const std::string& warning : shader.warnings) Print(stderr, "{}", warning);
  WriteFile(options.output, shader.bytecode);
  if (!options.details.empty()) WriteFile(options.details, DetailsOf(shader, WithLines::Yes));
  return Status::Passed;
}

void DeclareCompile(Command& command, CompileOptions& options) {
  command.File("shader", options.subject, "HLSL, GLSL or SPIR-V");
  command.File("-o,--out", options.output, "The file for its bytecode");
  command.Require();
  DeclareShader(command, options.shader);
  command.File("--details", options.details, "For the C++ library: what the bytecode does not say");
  command.Hide();
  command.DeviceAndCompiler(options.gpu);
}

}  // namespace

CommandSpec CompileCommand() {
  return SpecOf("compile", "Write the bytecode that check would judge", DeclareCompile, CompileOne);
}

}  // namespace glassproof
