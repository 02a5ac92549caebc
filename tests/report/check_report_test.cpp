#include "report/check_report.h"

#include <filesystem>
#include <nlohmann/json.hpp>

#include "io/image_file.h"
#include "report/comparison.h"
#include "tests/report/check_samples.h"

namespace glassproof {
namespace {

class CheckReport : public InFolder {
 protected:
  // Of two outputs, the first fails.
  static CheckResult TwoOutputs() {
    CheckResult result;
    result.subject = "a.hlsl";
    result.outputs = {SampleOutput("main", "a", true), SampleOutput("main", "b", false)};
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
      "gpu": "gpu.png", "unconstrained": "unconstrained.png",
      "readings": "pixel-readings.js"}})"));
  EXPECT_EQ(outputs[0]["proved"], 0.5);
  EXPECT_EQ(outputs[0]["files"]["readings"], "output-1-pixel-readings.js");
  EXPECT_EQ(ReadImage(folder / "output-1-diff.png")(20, 20), (Rgba8{255, 0, 0, 255}));
  EXPECT_FALSE(fs::exists(folder / "diff.png"));
  EXPECT_TRUE(Contains(Read("junit.xml"), R"(<testcase classname="check" name="a.hlsl")"));
  EXPECT_TRUE(Contains(Read("junit.xml"), R"(<failure message="The GPU drew what)"));
}

TEST_F(CheckReport, GivesHazardsTracesAndRangesButNoSources) {
  WriteCheckReport(Out(), HazardousCheck(), {});
  nlohmann::json results = nlohmann::json::parse(Read("results.json"));
  nlohmann::json hazard = results["hazards"][1];
  EXPECT_EQ(hazard["trace"], results["trace"]);
  EXPECT_EQ(results["trace"][0], nlohmann::json::parse(R"({"pass": "main", "x": 12, "y": 45,
      "file": "a.hlsl", "line": 2, "instruction": "add r0.x", "instruction_number": 1,
      "source": "  float d = x - 1;", "name": "d", "value": "-0.5", "half_width": 0.25,
      "at_fault": false})"));
  EXPECT_EQ(hazard["source"], kMarkup);
  EXPECT_EQ(hazard["witness"], "witness-1.json");
  EXPECT_EQ(hazard["alike"][0]["line"], 5);
  EXPECT_EQ(hazard["counts"], true);
  EXPECT_EQ(results["hazards"][0]["counts"], false);
  EXPECT_TRUE(results["hazards"][0].at("witness").is_null());
  EXPECT_EQ(results["possible_hazards"][0]["devices"][1], "unstable-1-b.png");
  EXPECT_EQ(ReadImage(folder / "unstable-1-b.png")(0, 0), (Rgba8{200, 9, 9, 255}));
  EXPECT_EQ(results["hazard_free"], false);
  EXPECT_EQ(results["ranges"], "Not decided.");
  EXPECT_EQ(results["blocker"]["line"], 1);
  EXPECT_FALSE(Contains(Read("results.json"), "never();"));
  EXPECT_TRUE(Contains(Read("index.html"), "never();"));

  WriteCheckReport(Out(), TwoOutputs(), {});
  results = nlohmann::json::parse(Read("results.json"));
  for (const char* key : {"hazard_free", "ranges", "blocker"})
    EXPECT_TRUE(results.at(key).is_null());
}

TEST_F(CheckReport, WithoutARecordItsWitnessesAndReadingsAreStillOurs) {
  for (const bool of_check : {true, false}) {
    {
      ReportFolder out(folder);
      out.Write({{"witness-1.json", R"({"a": {"image": "witness-1-a.dds"}, "shader": "a.hlsl"})"},
                 {"witness-1-a.dds", "ours"}});
      of_check ? WriteCheckReport(out, HazardousCheck(), {})
               : WriteComparison(out, SampleComparison());
    }
    fs::remove(folder / OutputFolder::kRecord);
    for (const char* name : {"a.hlsl", "witness-1-mine.dds"}) WriteFile(folder / name, "theirs");
    ReportFolder(folder).Begin({});
    for (const char* name :
         {"witness-1.json", "witness-1-a.dds", "unstable-1-a.png", "pixel-readings.js"})
      EXPECT_FALSE(fs::exists(folder / name)) << name;
    EXPECT_EQ(Read("a.hlsl") + Read("witness-1-mine.dds"), "theirstheirs");
  }
}

TEST_F(CheckReport, OnlyALargeDifferenceIsRed) {
  ShaderComparison comparison = SampleComparison();
  const auto green = [&] {
    WriteComparison(Out(), comparison);
    return ReadImage(folder / "diff.png")(4, 3)[1];
  };
  EXPECT_GE(green(), 200);
  comparison.after(4, 3)[1] = 120;
  EXPECT_EQ(green(), 0);
  comparison.errors = Image<float>(9, 9, 0), comparison.errors(4, 3) = 1;
  EXPECT_GE(green(), 200);
}

TEST_F(CheckReport, LeavesACandidateThatIsItsOwnPicture) {
  WriteFile(folder / "gpu.png", "theirs");
  WriteCheckReport(Out(), TwoOutputs(), folder / "gpu.png");
  EXPECT_EQ(Read("gpu.png"), "theirs");
  EXPECT_TRUE(Contains(Read("results.json"), R"("gpu":"gpu.png")"));
}

}  // namespace
}  // namespace glassproof
