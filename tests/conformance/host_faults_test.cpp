// Faults of the C++ side must be caught like those of the shaders.
#include <algorithm>
#include <functional>
#include <initializer_list>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>
#include "tests/conformance/shared_gpu.h"

namespace glassproof {

void PrintTo(const HostFault& fault, std::ostream* out) { *out << fault.what; }

namespace {

class PlantedOnTheHost : public GpuTest, public testing::WithParamInterface<HostFault> {
 protected:
  static std::optional<PassResult> FirstFailure(const HostFault& fault,
                                                std::initializer_list<const char*> fixtures) {
    static SceneVerifier verifier(gpu());
    for (const char* fixture : fixtures) {
      const SceneResult result = verifier.Verify(
          Fixture(fixture), {.stop_at_failure = true, .remember = true, .fault = &fault});
      if (result.FirstFailure()) return *result.FirstFailure();
    }
    return std::nullopt;
  }

  static const HostFault& Named(std::string_view what) {
    return HostFaults().at(std::ranges::find(HostFaults(), what, &HostFault::what) -
                           HostFaults().begin());
  }
};

TEST_P(PlantedOnTheHost, IsCaught) {
  const HostFault& fault = GetParam();
  const auto failure =
      FirstFailure(fault, {"smoke-layer", "smoke-panel", "smoke-scrgb", "smoke-group",
                           "smoke-mirrored", "layer-stack", "full-kernel-200", "group-far-apart",
                           "islands", "layer-deeper-than-the-flood", "group-mixed-popover",
                           "ramp-soft-edge", "blur-inside"});
  ASSERT_TRUE(failure);
  if (fault.kind == "binding") {
    EXPECT_EQ(failure->pass, fault.pass) << Describe(*failure);
  }
}

INSTANTIATE_TEST_SUITE_P(All, PlantedOnTheHost, testing::ValuesIn(HostFaults()));

using Host = PlantedOnTheHost;

TEST_F(Host, AFaultThatChangesNothingIsNotCaught) {
  EXPECT_GE(HostFaults().size(), 30u);
  const HostFault harmless{
      .pass = "normal", .alter_call = [](FaultSite&) {}, .same_key = std::equal_to<>{}};
  EXPECT_FALSE(FirstFailure(harmless, {"smoke-layer", "smoke-panel"}));
}

TEST_F(Host, AWrongInputIsNamedWithWhatItHolds) {
  const auto failure =
      FirstFailure(Named("normal reads the smoothed distance twice"), {"layer-ring"});
  EXPECT_EQ(
      failure.value().failure->cause,
      R"(input "distance" should be the distance of element 0, but is the smooth_v of element 0)");
}

TEST_F(Host, AStaleImageIsNamedWithItsEditAndItsFrame) {
  const PassResult failure =
      FirstFailure(Named("a field's key lacks the shape"), {"layer-ring"}).value();
  EXPECT_EQ(failure.setup, "after an edit of the layers' pictures");
  EXPECT_NE(failure.failure->cause.find("is the mask of element 0 as it was in frame 1;"),
            std::string::npos)
      << Describe(failure);
}

}  // namespace
}  // namespace glassproof
