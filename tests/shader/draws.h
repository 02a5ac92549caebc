// Checks whole draws that are given as a job's text, beside the files that it names.
#pragma once

#include <string>

#include "check/compare.h"
#include "check/stages.h"
#include "tests/io/scratch.h"
#include "tests/shader/support.h"

namespace glassproof {

class DrawTest : public ShaderTest, protected Scratch {
 protected:
  // The shader is "s.hlsl".
  LoadedJob Loaded(const std::string& job, const std::string& hlsl) {
    Write("s.hlsl", hlsl);
    LoadedJob loaded{ReadJob(Write("job.json", "{\"version\": 2, " + job + "}"))};
    loaded.shaders = LoadStages(loaded.job, [](const JobPass& pass, const CompiledShader* pixel) {
      return LoadShader(compiler(), pass, pixel);
    });
    return loaded;
  }

  CheckResult Drawn(const std::string& job, const std::string& hlsl,
                    const Device& on = Direct3D()) {
    const LoadedJob loaded = Loaded(job, hlsl);
    return CheckOnDevice(loaded.job, loaded.shaders, on, kOnlyBounds);
  }

  ShaderComparison Compared(const std::string& job, const std::string& before,
                            const std::string& after) {
    ShaderComparison comparison;
    const LoadedJob old_one = Loaded(job, before);
    CompareJobs(old_one, Loaded(job, after), Direct3D(), comparison);
    return comparison;
  }

  std::string ErrorOf(const std::string& job, const std::string& hlsl) try {
    return Describe(Drawn(job, hlsl));
  } catch (const InputError& error) {
    return error.what();
  }
};

}  // namespace glassproof
