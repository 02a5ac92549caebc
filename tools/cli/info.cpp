#include <string>
#include "cli/commands.h"
#include "device/compiler.h"
#include "glass/d3d11/gpu.h"
#include "glass/oracles.h"
#include "io/text.h"

namespace glassproof {
namespace {

Status Info(const GpuOptions& options) {
  Print("glassproof " GLASSPROOF_VERSION);
  for (int number = 0; const std::string& name : AdapterNames())
    Print("adapter {}: {}", number++, name);
  Gpu gpu(options);
  Print("in use: {}\ndriver: {}", Headline(gpu.Info()), gpu.Info().driver);
  Print("shader compiler: {}", NameOf(*LoadCompiler(options.compiler)));
  Print("shipped bytecode: from {}\nshader hash: {}", ShippedCompiler(), gpu.Info().shader_hash);
  Print("auto path: {}", NameOf(gpu.Pipeline().Resolve(Path::Auto)));
  return Status::Passed;
}

void DeclareInfo(Command& command, GpuOptions& options) { command.DeviceAndCompiler(options); }

}  // namespace

CommandSpec InfoCommand() {
  return SpecOf("info", "List the adapters, the runtime and the shader compiler", DeclareInfo,
                Info);
}

}  // namespace glassproof
