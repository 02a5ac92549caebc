// Made-up results for the reports to show, and a folder to write them to.
#pragma once

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "report/run_report.h"
#include "report/timings.h"

namespace glassproof {

constexpr const char* kMarkup = "</script><img src=x onerror=\"document.title='run'\"> & <!--";

inline DeviceInfo SampleDevice() { return {"Card <b>9</b>", "1.2.3", "Windows", "c0ffee", false}; }

inline PassResult Passing(const char* pass, const char* path, double worst_error = 0.5) {
  return {pass, path, "rgba8", 0, "levels", 1200, worst_error, {}};
}

// In tiles of 16 x 16.
inline PackedReadings SampleReadings(const Region& region, const auto& at) {
  PackedReadings readings{4, "levels", "", TilesOver(region, 16)};
  for (TilePacker packer; PackedReadings::Tile & tile : readings.tiles) {
    tile.packed = packer.Pack(Image<PixelReading>::Of(tile.region, at).Pixels());
  }
  return readings;
}

// A picture of x 10..49, y 20..49, whose red is 4x and green 4y. At (30, 40) the GPU's green is 9
// too high, and its blue is NaN.
inline PassResult Failing(const char* pass, const char* path) {
  const Region region{10, 20, 50, 50};
  PassFailure failure{1, {30, 40, 31, 41}, 30, 40, 1};
  failure.reference = Image8::Of(region, [](int x, int y) -> Rgba8 {
    return {static_cast<std::uint8_t>(4 * x), static_cast<std::uint8_t>(4 * y), 99, 255};
  });
  failure.diff = Image8::Of(region, [](int, int) -> Rgba8 { return {0, 0, 0, 255}; });
  failure.gpu = failure.reference;
  failure.gpu(30, 40) = {120, 169, 0, 255};
  failure.diff(30, 40) = {255, 0, 0, 255};
  failure.worst = {
      {120, 160, 99, 255}, {119, 159, 98, 0}, {121, 161, 100, 255}, {120, 169, NAN, 255}};
  static const PackedReadings kReadings = SampleReadings(region, [](int x, int y) {
    const std::uint32_t r = 4 * x, g = 4 * y;
    const auto bits = [](float number) { return std::bit_cast<std::uint32_t>(number); };
    PixelReading reading{{0, 0, PixelReading::kFloats, 0},
                         {r, g, bits(99), 255},
                         {10 * r, 10 * g, bits(99), 2550},
                         {r - 1, g - 1, bits(98), 0},
                         {r + 1, g + 1, bits(100), 255}};
    if (x != 30 || y != 40) return reading;
    reading.actual[1] = 169, reading.actual[2] = bits(NAN);
    for (const int c : {1, 2}) reading.flags[c] |= PixelReading::kOutside;
    return reading;
  });
  failure.readings = kReadings;

  PassResult result = Passing(pass, path, 9);
  result.failure = std::move(failure);
  if (result.pass != "frame") result.shader = "blur.hlsl", result.changed = {"gaussian.hlsli"};
  return result;
}

inline PassResult FailingWithoutPictures(const char* pass, const char* path) {
  PassResult result = Failing(pass, path);
  if (auto& failure = result.failure) {
    failure->reference = failure->gpu = failure->diff = Image8();
    failure->readings = {};
  }
  return result;
}

inline SceneResult PassingScene(const std::string& name) {
  return {name,
          "glassproof verify " + name,
          {Passing("blur_h", "direct"), Passing("blur_v", "direct"), Passing("frame", "direct")},
          0.25};
}

inline SceneResult FailingScene(const std::string& name) {
  return {name,
          "glassproof verify " + name,
          {Passing("blur_h", "direct"), Failing("blur_v", "direct"),
           FailingWithoutPictures("frame", "direct"), Passing("frame", "compute")},
          0.5};
}

inline SceneResult UnconstrainedScene(const std::string& name) {
  SceneResult scene = PassingScene(name);
  scene.passes[1].unconstrained = 12;
  scene.passes[2].unconstrained = 70;
  return scene;
}

inline SceneResult WideScene(const std::string& name) {
  SceneResult scene = PassingScene(name);
  scene.passes[1].proved = 0.25;
  return scene;
}

inline ShaderEdit UnrunEdit(int number) {
  return {.file = "blur.hlsl", .number = number, .line = 7, .why_not = "no pixel took it"};
}

inline SceneResult MisboundScene(const std::string& name) {
  SceneResult scene = PassingScene(name);
  scene.passes[1].failure = PassFailure{.cause = "input is the wrong one"};
  scene.passes[1].setup = "in place";
  return scene;
}

inline Timings SampleTimings() {
  return {"Card",
          {{"pass/blur_h/direct/4k", {4, 4.4, 3.9}},
           {"pass/blur_h/direct/720p", {0.5, 0.6, 0.4}},
           {"pass/blur_h/direct/1080p", {1, 1, 1}},
           {"pass/blur_h/compute/720p", {0.02}},
           {"pass/blur_h/compute/4k", {0.08}},
           {"frame/small-panel/direct/1080p", {5}},
           {"frame/small-panel/compute/1080p", {0.025}},
           {"frame/copy/pixel/1080p", {0.2}},
           {"frame/copy/compute/1080p", {0.01}}}};
}

// Shard `index` of `count`, with one scene, into the folder `name`.
inline fs::path WriteShard(const fs::path& name, const char* adapter, int index, int count,
                           const SceneResult& scene, const std::vector<ShaderEdit>& edits = {}) {
  ReportFolder folder(name);
  RunReport report(folder, {adapter}, Shard{index, count, "suite"});
  report.Add(scene);
  for (const ShaderEdit& edit : edits) report.Add(edit);
  report.Finish({{"blur_h", "direct", "rgba8", "levels", 0.5 * index}});
  return name;
}

class InFolder : public testing::Test {
 protected:
  void TearDown() override {
    held_.reset();  // Windows removes no folder with an open file
    fs::remove_all(folder);
  }
  ReportFolder& Out() { return held_ ? *held_ : held_.emplace(folder); }
  std::string Read(const std::string& name) const { return ReadFile(folder / name, 1 << 28); }

  const fs::path folder =
      fs::temp_directory_path() / ("glassproof-report-" + std::to_string(std::random_device{}()));

 private:
  std::optional<ReportFolder> held_;
};

inline testing::AssertionResult Contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << part << "\" in:\n" << text.substr(0, 4000);
}

}  // namespace glassproof
