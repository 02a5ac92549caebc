#include "report/check_report.h"

#include <cstdint>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "io/image_file.h"
#include "tests/report/samples.h"

namespace glassproof {
namespace {

class CheckReport : public InFolder {
 protected:
  // Of two outputs, the first fails.
  static CheckResult TwoOutputs() {
    const PassResult failed = Failing("main", "device");
    const PassFailure failure = failed.failure.value_or(PassFailure{});
    CheckResult result;
    result.subject = "a.hlsl";
    const Region rect = failure.gpu.Bounds();
    const IndexedImage widths{Image<std::uint8_t>(4, 3, 0), {Rgba8{}}};
    result.outputs = {
        {"a", failed, 9, 0.5, false, false, 1, 2, rect, failure.reference, failure.gpu, widths},
        {"b", Passing("main", "device"), 9, 1, false, false, 1, 2, rect, failure.gpu, failure.gpu,
         widths}};
    return result;
  }
};

TEST_F(CheckReport, NamesEachOutputsFiguresAndFiles) {
  WriteCheckReport(Out(), TwoOutputs(), {});
  nlohmann::json outputs = nlohmann::json::parse(Read("results.json"))["outputs"];
  EXPECT_EQ(outputs[1], nlohmann::json::parse(R"({"pass": "main", "name": "b", "format": "rgba8",
      "unit": "levels", "passed": true, "pixels": 1200, "written": 9, "proved": 1,
      "unconstrained": 0, "median_half_width": 1, "p99_half_width": 2, "worst_error": 0.5,
      "failure": null, "files": {"rect": [10, 20, 40, 30], "reference": "expected.png",
      "gpu": "gpu.png", "unconstrained": "unconstrained.png"}})"));
  EXPECT_EQ(outputs[0]["proved"], 0.5);
  EXPECT_EQ(outputs[0]["files"]["readings"], "output-1-pixel-readings.js");
  EXPECT_EQ(ReadImage(folder / "output-1-diff.png")(20, 20), (Rgba8{255, 0, 0, 255}));
  EXPECT_FALSE(fs::exists(folder / "diff.png"));
  EXPECT_TRUE(Contains(Read("junit.xml"), R"(<testcase classname="check" name="a.hlsl")"));
  EXPECT_TRUE(Contains(Read("junit.xml"), R"(<failure message="The GPU drew what)"));
}

TEST_F(CheckReport, LeavesACandidateThatIsItsOwnPicture) {
  WriteFile(folder / "gpu.png", "theirs");
  WriteCheckReport(Out(), TwoOutputs(), folder / "gpu.png");
  EXPECT_EQ(Read("gpu.png"), "theirs");
  EXPECT_TRUE(Contains(Read("results.json"), R"("gpu":"gpu.png")"));
}

}  // namespace
}  // namespace glassproof
