// Checks what is in a scratch folder, as the commands would.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "suite/case_checker.h"
#include "suite/discovery.h"
#include "tests/io/scratch.h"
#include "tests/shader/support.h"

namespace glassproof {

class SuiteTest : public ShaderTest, protected Scratch {
 protected:
  void SetUp() override { NEEDS_MICROSOFTS_COMPILER(); }

  LoadedJob Loaded(const std::string& name, const ShaderOptions& options = {}) const {
    return LoadJob(JobOf(In(name), options), LoaderOf(compiler()));
  }
  LoadedJob LoadedJobOf(const std::string& keys) const {
    Write("job.json", "{\"version\": 2, " + keys + "}");
    return Loaded("job.json");
  }
  static CheckResult Checked(const LoadedJob& loaded) {
    return CheckOnDevice(loaded.job, loaded.shaders, Direct3D(), kOnlyBounds);
  }

  CaseList Found(const std::string& place = "shaders", const ShaderOptions& options = {}) const {
    return FindCases({In(place)}, options, compiler());
  }
  std::vector<std::string> Names(const std::string& place = "shaders") const {
    std::vector<std::string> names;
    for (const Case& one : Found(place).cases) names.push_back(one.name);
    return names;
  }

  // By name.
  std::map<std::string, CaseResult> Run(bool accept = false, const std::string& filter = "*",
                                        const SharedCompiler& with = compiler()) const {
    CaseList list = FindCases({In("shaders")}, {.size = "24x24"}, with);
    Filter(list, filter);
    CaseChecker checker({.report = In("out"), .accept = accept}, with, {.compiler = NameOf(*with)});
    std::map<std::string, CaseResult> results;
    for (const Case& one : list.cases)
      results[one.name] = checker.Check(one, "", Direct3D()).result;
    return results;
  }
  CaseResult RunOne(bool accept = false) const { return Run(accept).begin()->second; }

  static testing::AssertionResult Is(CaseOutcome outcome, const CaseResult& result,
                                     const std::string& says = "") {
    if (result.outcome == outcome) return Contains(result.reason, says);
    return testing::AssertionFailure() << result.reason;
  }
  using ShaderTest::Is;
};

// One that computes `color` from the texel `c`.
inline std::string Filtering(const std::string& color, const std::string& declarations = "") {
  return PixelShader("float4 c = picture.Sample(s, uv);\nreturn " + color + ";", declarations);
}

}  // namespace glassproof
