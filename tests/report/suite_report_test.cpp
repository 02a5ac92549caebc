#include "report/suite_report.h"

#include <cstddef>
#include <filesystem>
#include <string>

#include "report/case_json.h"
#include "tests/report/suite_samples.h"

namespace glassproof {
namespace {

using SuiteReportTest = InFolder;

std::size_t Count(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find(part, at)) != text.npos; ++at) ++count;
  return count;
}

TEST_F(SuiteReportTest, AHazardThatCasesShareIsToldOnce) {
  const SuiteReport report = SampleSuite();
  report.Finish(Out());
  EXPECT_EQ(report.Result(), Status::BadInput);
  EXPECT_EQ(Count(report.Conclusions("out"), "common dir/brdf.hlsli:7"), 1u);

  const OrderedJson results = ReadResults(folder / "results.json");
  ASSERT_EQ(results.at("hazards").size(), 1u);
  EXPECT_EQ(results["hazards"][0].at("cases").size(), 6u);
  EXPECT_EQ(results.at("possible_hazards").size(), 0u);  // it counts in other cases
  EXPECT_EQ(results.at("cases").size(), 11u);

  const std::string junit = Read("junit.xml");
  EXPECT_EQ(Count(junit, "<testcase "), 11u);
  EXPECT_EQ(Count(junit, "failures=\"7\" errors=\"1\""), 2u);
  EXPECT_EQ(Count(junit, "<skipped "), 1u);

  const OrderedJson notes = ReadResults(folder / kSarifFile).at("runs").at(0).at("results");
  ASSERT_EQ(notes.size(), 3u);
  const OrderedJson& place = notes[0].at("locations").at(0).at("physicalLocation");
  EXPECT_TRUE(place.at("artifactLocation")
                  .at("uri")
                  .get<std::string>()
                  .ends_with("common%20dir/brdf.hlsli"));
  EXPECT_EQ(place.at("region").at("startLine"), 7);
}

TEST_F(SuiteReportTest, AnAnnotationCannotBeginAnotherCommand) {
  const Annotation one{"nan", "a,b", "x\n::stop-commands::y 100%", {"a:b.hlsl", 3}};
  const std::string line = WorkflowCommandsOf({&one, 1});
  EXPECT_TRUE(line.ends_with("b.hlsl,line=3,title=a%2Cb::x%0A::stop-commands::y 100%25\n")) << line;
  EXPECT_EQ(Count(line, "\n"), 1u);
}

TEST_F(SuiteReportTest, ShardsMergeIntoTheWholeRun) {
  const auto shard = [&](int index) {
    SuiteReport report;
    report.heading = {"check", "shaders", {SampleDevice()}, Shard{index, 2, "suite"}};
    CaseResult one = HazardousCase("m[" + std::to_string(index) + "]");
    one.report = "cases/m";
    report.Add(one);
    ReportFolder own(folder / std::to_string(index));
    own.Write({{"cases/m/index.html", "page " + std::to_string(index)}});
    report.Finish(own);
    return own.Location();
  };
  const fs::path first = shard(1), second = shard(2);
  EXPECT_THROW(MergeChecks({first}, Out()), InputError);
  EXPECT_EQ(MergeChecks({first, second}, Out()).Result(), Status::Differs);
  const OrderedJson results = ReadResults(folder / "results.json");
  EXPECT_EQ(results.at("hazards").at(0).at("cases"), (OrderedJson{"m[1]", "m[2]"}));
  EXPECT_EQ(Read(results.at("cases").at(1).at("report_in").get<std::string>() + "/index.html"),
            "page 2");

  std::string text = ReadFile(second / "results.json", 1 << 20);
  WriteFile(second / "results.json", text.replace(text.rfind("cases/m"), 7, "cases/../.."));
  EXPECT_THROW(MergeChecks({first, second}, Out()), InputError);
}

}  // namespace
}  // namespace glassproof
