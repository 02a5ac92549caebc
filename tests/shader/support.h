// Checks HLSL that is given as text, on one device for all tests. Without a device, they fail.
#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <memory>
#include <string>
#include <utility>

#include "device/compiler.h"
#include "device/gpu_pass.h"

// Wine's compiler lacks much of HLSL. CI fetches Microsoft's.
#define NEEDS_MICROSOFTS_COMPILER() \
  if (compiler()->IsWines()) GTEST_SKIP() << "Microsoft's compiler was never fetched"

namespace glassproof {

// Many tests put values on a brink, or make noise, to see what the bounds are there.
inline const CheckSettings kOnlyBounds{.hunts = false};

class ShaderTest : public testing::Test {
 protected:
  static TestDevice& device() {
    if (!device_) device_ = std::make_unique<TestDevice>(GpuOptions{.newest_level = true});
    return *device_;
  }
  static const SharedCompiler& compiler() {
    static const SharedCompiler loaded = LoadCompiler(Compiler::Auto);
    return loaded;
  }

  // One pass, whose first target is "out". Its inputs are the plain ones of --unset zero.
  static Job JobOfSize(int width, int height, const char* format = nullptr) {
    Job job{.size = {{width, height, 1}},
            .unset = Unset::Zero,
            .passes = {{.name = "test", .shader = "test.hlsl", .targets = {"out"}}}};
    job.resources["out"] = {};
    if (format) job.resources["out"].format = FormatNamed(format);
    return job;
  }

  // The same with the inputs that `check` makes up.
  static Job GenericJob(int width = 48, int height = 40, const char* format = nullptr) {
    Job job = JobOfSize(width, height, format);
    job.unset = Unset::Generic;
    return job;
  }

  static Device Direct3D() { return DeviceOf(device, compiler()); }

  static CheckResult Checked(const CompiledShader& shader, const Job& job) {
    return CheckOnDevice(job, {shader}, Direct3D(), kOnlyBounds);
  }

  // One pass into "out", and another that loads from it.
  static CheckResult CheckedAndCopied(const std::string& hlsl) {
    Job job = JobOfSize(16, 16);
    job.passes.push_back(
        {.name = "second", .shader = "second.hlsl", .bindings = {{"picture", "out"}}});
    const std::string copy =
        "Texture2D picture; float4 main(float4 at : SV_Position) : SV_Target { return "
        "picture[at.xy]; }";
    return CheckOnDevice(job,
                         {CompileShader(compiler(), job.passes[0], hlsl),
                          CompileShader(compiler(), job.passes[1], copy)},
                         Direct3D(), kOnlyBounds);
  }

  static CheckResult Checked(const std::string& hlsl, const Job& job = JobOfSize(37, 29)) {
    return Checked(CompileShader(compiler(), job.passes[0], hlsl), job);
  }

  // Nothing fails, with at most this share of its pixels unconstrained and this median half width.
  static testing::AssertionResult Proved(const CheckResult& result, double open = 0,
                                         double width = 1) {
    const CheckedOutput& output = result.outputs.back();
    if (result.Verdict() != Outcome::Failed && output.written > 0 &&
        static_cast<double>(output.result.unconstrained) <=
            open * static_cast<double>(output.result.pixels) &&
        output.median_width <= width) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << Describe(result);
  }

  static testing::AssertionResult Is(Outcome outcome, const CheckResult& result,
                                     const std::string& says = "") {
    const std::string text = Describe(result);
    if (result.Verdict() == outcome && text.find(says) != text.npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << text;
  }

  // The first seed and how many, from GLASSPROOF_SEEDS=FIRST:COUNT if that is set.
  static std::pair<unsigned, unsigned> Seeds(unsigned usual_count) {
    const char* text = std::getenv("GLASSPROOF_SEEDS");
    if (!text) return {1, usual_count};
    char* colon = nullptr;
    const auto first = static_cast<unsigned>(std::strtoul(text, &colon, 10));
    return {first, *colon ? static_cast<unsigned>(std::strtoul(colon + 1, nullptr, 10)) : 1};
  }

 private:
  struct Release : testing::Environment {
    void TearDown() override { device_.reset(); }
  };
  static inline std::unique_ptr<TestDevice> device_;
  static inline const testing::Environment* const release_ =
      testing::AddGlobalTestEnvironment(new Release);
};

// A pixel shader around `body`, which has `position`, `uv`, a texture `picture` and its sampler
// `s`.
inline std::string PixelShader(const std::string& body, const std::string& declarations = "") {
  return "Texture2D picture; SamplerState s; " + declarations +
         "\nfloat4 main(float4 position : SV_Position, float2 uv : TEXCOORD0) : SV_Target {\n" +
         body + "\n}\n";
}

// A compute shader of 8 x 8 threads around `body`, which has `id` and `index` and writes `target`.
inline std::string ComputeShader(const std::string& body, const std::string& declarations = "",
                                 const std::string& target = "RWTexture2D<unorm float4>") {
  return "Texture2D picture; " + target + " target : register(u0); " + declarations +
         "\n[numthreads(8, 8, 1)] void main(uint3 id : SV_DispatchThreadID, uint index : "
         "SV_GroupIndex) {\n" +
         body + "\n}\n";
}

}  // namespace glassproof
