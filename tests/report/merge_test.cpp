#include <filesystem>
#include <string>
#include <vector>

#include "tests/report/samples.h"

namespace glassproof {
namespace {

class Merging : public InFolder {
 protected:
  fs::path Part(const char* adapter, int index, const SceneResult& scene = PassingScene("plain")) {
    return WriteShard(folder / std::to_string(++parts_), adapter, index, 2, scene);
  }

  std::string Outcome(const std::vector<fs::path>& runs) try {
    ReportFolder all(folder / "all");
    const MergedRuns merged = MergeReports(runs, all);
    return fmt::format("{} scenes, {} failed, {} devices", merged.report.Count(),
                       merged.report.Failed(), merged.devices);
  } catch (const InputError& error) {
    return error.what();
  }

 private:
  int parts_ = 0;
};

TEST_F(Merging, NeedsEveryShardOnce) {
  EXPECT_EQ(Outcome({Part("A", 1), Part("B", 2, FailingScene("red"))}),
            "2 scenes, 1 failed, 2 devices");
  EXPECT_TRUE(Contains(Read("all/junit.xml"), "blur_v fails on the direct path"));
  EXPECT_EQ(Outcome({Part("A", 1), Part("A", 2), Part("B", 1)}), "missing shard 2/2");
  EXPECT_TRUE(Contains(Outcome({Part("A", 1), Part("A", 2), Part("A", 2)}), "given twice"));
}

TEST_F(Merging, DecidesOverAllTheShardsWhetherEnoughWasProved) {
  ShaderEdit ran = UnrunEdit(1);
  ran.ran = true;
  const fs::path first =
      WriteShard(folder / "a", "A", 1, 2, PassingScene("first"), {UnrunEdit(1), UnrunEdit(2)});
  EXPECT_TRUE(Contains(Read("a/results.json"), R"("outcome": "passed")"));
  const auto merged = [&](const SceneResult& scene, const std::vector<ShaderEdit>& edits) {
    Outcome({first, WriteShard(folder / "b", "A", 2, 2, scene, edits)});
    return Read("all/results.json");
  };
  EXPECT_TRUE(Contains(merged(PassingScene("plain"), {ran}), R"("outcome": "inconclusive")"));
  ShaderEdit other = ran;
  other.number = 2;
  EXPECT_TRUE(Contains(merged(WideScene("too"), {ran, other}), R"("outcome": "inconclusive")"));
  EXPECT_TRUE(Contains(Read("all/results.json"), R"("proved": 0.25)"));
  EXPECT_TRUE(Contains(merged(PassingScene("plain"), {ran, other}), R"("outcome": "passed")"));
}

TEST_F(Merging, RefusesResultsThatDoNotSayWhatWasProved) {
  WriteFile(folder / "bare" / "results.json", R"({"error": null, "summary": [],
      "device": {"adapter": "A", "runtime": "Windows"},
      "scenes": [{"name": "a", "passed": true, "seconds": 1, "failures": [],
                  "passes": [{"pass": "frame", "path": "direct", "passed": true}]}]})");
  EXPECT_TRUE(Contains(Outcome({folder / "bare"}), "is not as verify writes it"));
}

TEST_F(Merging, RefusesWhatVerifyDidNotWrite) {
  const fs::path run = Part("A", 2, FailingScene("red"));
  std::string json = Read("1/results.json");
  WriteFile(run / "results.json", json.replace(json.find("\"failures/"), 10, "\"../"));
  EXPECT_TRUE(Contains(Outcome({run, Part("A", 1, FailingScene("blue"))}),
                       "not in its folder of failures"));
  WriteFile(run / "results.json", "{\"scenes\": [");
  EXPECT_TRUE(Contains(Outcome({run}), "is not what verify writes"));
  EXPECT_FALSE(fs::exists(folder / "all"));
}

}  // namespace
}  // namespace glassproof
