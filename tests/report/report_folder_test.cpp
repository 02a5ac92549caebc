#include "report/report_folder.h"

#include <chrono>
#include <filesystem>
#include <functional>
#include <new>
#include <string>

#include "io/image_file.h"
#include "tests/report/samples.h"

namespace glassproof {
namespace {

class ReportFolders : public InFolder {
 protected:
  void RunWith(const std::function<void(ReportFolder&)>& work,
               ReportKind kind = ReportKind::Results) const {
    ReportFolder out(folder, kind);
    out.Run([&] {
      work(out);
      return Status::Passed;
    });
  }

  void Verify(const SceneResult& scene) const {
    RunWith([&](ReportFolder& out) {
      out.Begin({});
      RunReport report(out, SampleDevice());
      report.Add(scene);
      report.Finish({});
    });
  }

  void ExpectStopped(const std::string& error) const {
    EXPECT_TRUE(Contains(Read("results.json"), R"("passed": false)"));
    for (const char* name : {"results.json", "junit.xml", "index.html"})
      EXPECT_TRUE(Contains(Read(name), error));
  }
};

TEST_F(ReportFolders, NoOldPassStandsForARunThatHasStarted) {
  Verify(PassingScene("plain"));
  ASSERT_TRUE(Contains(Read("results.json"), R"("passed": true)"));
  RunWith([&](ReportFolder&) { ExpectStopped("is still going"); });
}

TEST_F(ReportFolders, AnErrorIsTheReportWheneverItComes) {
  EXPECT_THROW(RunWith([](ReportFolder&) { throw InputError("a typo"); }), InputError);
  ExpectStopped("a typo");
  const auto exhaust = [](ReportFolder& out) {
    out.Begin({});
    throw std::bad_alloc();
  };
  EXPECT_THROW(RunWith(exhaust), std::bad_alloc);
  ExpectStopped("out of memory");
}

TEST_F(ReportFolders, SomeoneElsesReportIsLeftAlone) {
  for (const char* name : {"index.html", "results.json", "junit.xml"}) {
    WriteFile(folder / name, "theirs");
    EXPECT_THROW(Verify(PassingScene("plain")), NameIsTaken);
    EXPECT_EQ(Read(name), "theirs");
    fs::remove(folder / name);
    EXPECT_TRUE(fs::is_empty(folder));
  }
}

TEST_F(ReportFolders, ARefusedRunLeavesNoOldPassEither) {
  Verify(PassingScene("plain"));
  WriteFile(folder / "expected.png", "theirs");
  EXPECT_THROW(RunWith([](ReportFolder& out) { out.Begin({}, {"expected.png"}); }), NameIsTaken);
  ExpectStopped("did not write this file");
  EXPECT_EQ(Read("expected.png"), "theirs");
}

TEST_F(ReportFolders, OtherKindsOfReportAndKeptFilesOutlastARun) {
  RunWith([](ReportFolder& out) { out.Finish({{"bench.json", "times"}}); }, ReportKind::Timings);
  RunWith([](ReportFolder& out) { out.Keep({{"seed-1.json", "scene"}}); });
  Verify(FailingScene("red"));
  Verify(PassingScene("plain"));
  EXPECT_EQ(Read("bench.json") + Read("seed-1.json"), "timesscene");
  EXPECT_FALSE(fs::exists(folder / "failures"));
}

TEST_F(ReportFolders, WithoutARecordWhatResultsJsonNamesIsOurs) {
  Verify(FailingScene("red"));
  fs::remove(folder / OutputFolder::kRecord);
  const fs::path stem = folder / "failures" / "001-red-blur_v-direct-";
  const auto file = [&](const char* ending) { return fs::path(stem) += ending; };
  WritePng(file("gpu.png"), Image8(3, 3, {}));
  fs::last_write_time(file("diff.png"), fs::file_time_type::clock::now() + std::chrono::hours(1));
  WriteFile(folder / "failures" / "002-a-b-c-gpu.png", "theirs");

  Verify(PassingScene("plain"));
  EXPECT_FALSE(fs::exists(file("reference.png")) || fs::exists(file("readings.js")));
  EXPECT_TRUE(fs::exists(file("gpu.png")) && fs::exists(file("diff.png")));
  EXPECT_EQ(Read("failures/002-a-b-c-gpu.png"), "theirs");
}

}  // namespace
}  // namespace glassproof
