#include "bench/executor.h"

#include <map>
#include <string>
#include <string_view>

#include "check/workspace.h"

namespace glassproof {
namespace {

std::string SourceOf(std::string_view load) {
  const std::map<std::string, std::string> sources{
#include "bench_shaders.inc"
  };
  return sources.at(std::string(load) + ".hlsl");
}

}  // namespace

ExecutorTrial::ExecutorTrial(TestDevice& device, const SharedCompiler& compiler,
                             std::string_view load, int width, int height)
    : job_{.size = {{width, height, 1}}, .unset = Unset::Zero, .passes = {{.shader = "load.hlsl"}}},
      shader_(CompileShader(compiler, job_.passes[0], SourceOf(load))),
      bound_(Workspace(job_).Bind(job_.passes[0], shader_, {{}, {}}, Scale::Full)),
      pass_(device, compiler, shader_, bound_) {}

void ExecutorTrial::RunOnCpu() {
  const dxbc::Outcome outcome = dxbc::Execute(shader_.program, bound_.invocation, [](auto&) {});
  instructions_ = static_cast<double>(outcome.activity.work);
}

double ExecutorTrial::Instructions() {
  if (instructions_ == 0) RunOnCpu();
  return instructions_;
}

}  // namespace glassproof
