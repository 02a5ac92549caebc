#pragma once

#include <gtest/gtest.h>
#include <algorithm>
#include <memory>
#include <string>

#include "glass/d3d11/scene_verifier.h"
#include "glass/scene_file.h"
#include "judge/verdict.h"

namespace glassproof {

// One device for all tests, released before the process starts to end. Without one, they fail.
class GpuTest : public testing::Test {
 protected:
  static Gpu& gpu() {
    if (!device_) device_ = std::make_unique<Gpu>(GpuOptions{});
    return *device_;
  }

  static Scene Fixture(const std::string& name) {
    return ReadScene(BuiltInFixtures() / (name + ".json"));
  }

  static SceneResult ExpectVerified(const Scene& scene) {
    const SceneResult result = SceneVerifier(gpu()).Verify(scene, {.stop_at_failure = true});
    EXPECT_FALSE(result.FirstFailure()) << Describe(*result.FirstFailure());
    const auto cold_frame = [](const PassResult& r) {
      return r.pass == "frame" && r.setup == "cold";
    };
    EXPECT_EQ(std::ranges::count_if(result.passes, cold_frame), 3);
    return result;
  }

 private:
  struct Release : testing::Environment {
    void TearDown() override { device_.reset(); }
  };
  static inline std::unique_ptr<Gpu> device_;
  static inline const testing::Environment* const release_ =
      testing::AddGlobalTestEnvironment(new Release);
};

}  // namespace glassproof
