// One run of a shader for the C++ library, which keeps its bounds for formulas to be held to.
// Failures throw InputError and DeviceError.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "check/assertion.h"
#include "check/options.h"

namespace glassproof {

// Four numbers for each pixel.
struct Pixels {
  int width = 0, height = 0;
  std::vector<double> numbers;
};

class TestRun {
 public:
  TestRun(const fs::path& file, const fs::path& caller);

  void SetOption(const std::string& option, const std::string& value);
  // A `height` of 0 makes it a buffer.
  void SetResource(const std::string& name, std::span<const double> numbers, int width, int height,
                   dxbc::Scalar scalar);
  void Check();
  Pixels AsPicture() const;

  bool OnDevice() const { return !result_.on_cpu_alone; }
  Pixels Output(const std::string& name) const;

  // These say why it does not hold, or nothing. With a `test`, they also write its report.
  std::string WhyNotConforming(const char* test) const;
  std::string WhyNotMatching(const std::string& name, const double* wanted, int channels,
                             bool rounded, const char* test) const;

 private:
  fs::path Found(const fs::path& file) const;
  Job JobWithInputs() const;
  void KeepBounds(const Subject& subject, const Prediction& run);
  std::size_t IndexOf(const std::string& name) const;
  Numbers NumbersOf(std::size_t index) const;

  fs::path beside_, file_;
  ShaderOptions options_;
  std::map<std::string, JobResource> resources_;
  std::map<std::string, dxbc::Sampler> samplers_;
  bool strict_ = false;

  LoadedJob loaded_;
  CheckResult result_;
  BoundPass bound_;  // these are of the last pass
  std::vector<dxbc::Resource> allowed_, written_;
};

}  // namespace glassproof
