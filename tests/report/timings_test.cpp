#include <cmath>
#include <random>
#include <string>
#include <vector>

#include "report/comparison.h"
#include "tests/report/samples.h"

namespace glassproof {
namespace {

constexpr const char* kBenchJson = R"({"context": {"adapter": "Card"}, "benchmarks": [
  {"name": "pass/body/pixel/4k/iterations:1/repeats:2/manual_time", "run_type": "iteration",
   "real_time": 2, "time_unit": "ms"},
  {"name": "pass/body/pixel/4k/iterations:1/repeats:2/manual_time", "run_type": "iteration",
   "real_time": 3000, "time_unit": "us"},
  {"name": "pass/body/pixel/4k/iterations:1/repeats:2/manual_time_mean", "run_type": "aggregate",
   "real_time": 2.5, "time_unit": "ms"},
  {"name": "pass/body/compute/4k", "error_occurred": true, "real_time": 0},
  {"name": "frame/copy/reference/64x32/real_time", "real_time": 5e6, "time_unit": "ns"}]})";

TEST(TimeRatio, IsNotMovedByOneSlowRound) {
  PassTimes times;
  times.old_seconds.fill(2), times.new_seconds.fill(1);
  times.old_seconds[3] = 50, times.new_seconds[7] = 20;
  const auto [ratio, low, high] = RatioOf({&times, 1});
  EXPECT_EQ((std::vector{ratio, low, high}), (std::vector{0.5, 0.5, 0.5}));
}

class ReadTimingsTest : public InFolder {
 protected:
  Timings From(const std::string& bytes) {
    WriteFile(folder / "bench.json", bytes);
    return ReadTimings(folder / "bench.json");
  }
};

TEST_F(ReadTimingsTest, GathersRepetitionsInMilliseconds) {
  const Timings timings = From(kBenchJson);
  EXPECT_EQ(timings.adapter, "Card");
  ASSERT_EQ(timings.entries.size(), 2U);
  EXPECT_EQ(timings.entries[0].name, "pass/body/pixel/4k");
  EXPECT_EQ(timings.entries[0].milliseconds, (std::vector<double>{2, 3}));
  EXPECT_EQ(timings.entries[1].name, "frame/copy/reference/64x32");
  EXPECT_DOUBLE_EQ(timings.entries[1].milliseconds.at(0), 5);
}

TEST_F(ReadTimingsTest, TakesEveryEncoding) {
  std::string little = "\xFF\xFE", big = "\xFE\xFF";
  for (const char c : std::string(kBenchJson)) {
    little += {c, '\0'};
    big += {'\0', c};
  }
  for (const std::string& bytes : {little, big, "\xEF\xBB\xBF" + std::string(kBenchJson)}) {
    EXPECT_EQ(From(bytes).entries.size(), 2U);
  }
}

TEST_F(ReadTimingsTest, TakesAHostsNameInItsOwnCodePage) {
  std::string bytes = kBenchJson;
  bytes.insert(bytes.find("\"adapter"), "\"host_name\": \"B\xDCRO\", ");
  EXPECT_EQ(From(bytes).entries.size(), 2U);
}

TEST_F(ReadTimingsTest, TakesABaselineWhateverItsShaderHash) {
  std::string bytes = kBenchJson;
  bytes.insert(bytes.find("\"adapter"),
               R"("host_name": "BÜRO", "shader_hash": "9e3779b97f4a7c15", )");
  EXPECT_EQ(From(bytes).entries.size(), 2U);
}

TEST_F(ReadTimingsTest, RefusesOtherFilesByName) {
  for (const std::string& bytes : std::vector<std::string>{
           "", "{", "[]", R"({"scenes": []})", R"({"benchmarks": [1]})",
           R"({"benchmarks": [{"name": "a"}]})", std::string(100000, '['),
           R"({"benchmarks": [{"name": "a", "real_time": -1}]})",
           R"({"benchmarks": [{"name": "a", "real_time": 1, "time_unit": "h"}]})"}) {
    try {
      From(bytes);
      ADD_FAILURE() << "accepted " << bytes;
    } catch (const InputError& error) {
      EXPECT_TRUE(Contains(error.what(), "bench.json"));
    }
  }
}

TEST(TimingTable, OrdersResolutionsAndGivesRatios) {
  const std::string table = TimingTable(SampleTimings());
  EXPECT_TRUE(Contains(table,
                       "  pass    path       720p  1080p      4k\n"
                       "  blur_h  direct    0.500   1.00    4.00\n"
                       "  blur_h  compute  0.0200      -  0.0800\n"));
  EXPECT_TRUE(Contains(table, "small-panel  compute  200.0x"));
  EXPECT_TRUE(Contains(table, "small-panel  compute   2.50x"));
}

// A hundred entries of about 1 ms, with five repetitions that spread by 5% and now and then stall.
Timings NoisyRun(std::mt19937& random) {
  std::normal_distribution<double> noise(0, 0.05);
  std::bernoulli_distribution stall(0.05);
  Timings timings{"Card", {}};
  for (int entry = 0; entry < 100; ++entry) {
    Timing timing{"pass/p" + std::to_string(entry) + "/direct/4k", {}};
    for (int i = 0; i < 5; ++i) {
      timing.milliseconds.push_back(std::exp(noise(random)) * (stall(random) ? 3 : 1));
    }
    timings.entries.push_back(timing);
  }
  return timings;
}

TEST(CompareTimings, NoiseAloneSeldomRaisesAnAlarm) {
  std::mt19937 random(1);
  int alarms = 0;
  for (int run = 0; run < 200; ++run) {
    const Timings baseline = NoisyRun(random);
    alarms += CompareTimings(baseline, NoisyRun(random)).slowdowns.empty() ? 0 : 1;
  }
  EXPECT_LE(alarms, 2);
}

TEST(CompareTimings, NamesTheOnePassThatSlowedAmongNoisyOnes) {
  std::mt19937 random(2);
  const Timings baseline = NoisyRun(random);
  Timings now = NoisyRun(random);
  now.entries[7].milliseconds = {2, 2.1, 1.9, 2.05, 6};
  now.entries[8].milliseconds = {0.5, 0.5, 0.5, 0.5, 0.5};
  const Comparison comparison = CompareTimings(baseline, now);
  EXPECT_EQ(comparison.compared, 100U);
  EXPECT_TRUE(comparison.warnings.empty());
  ASSERT_EQ(comparison.slowdowns.size(), 1U);
  EXPECT_TRUE(Contains(comparison.slowdowns[0], "pass/p7/direct/4k"));
}

TEST(CompareTimings, TheSameChangeCountsOnlyWhereRunsAreQuiet) {
  const auto slowdowns = [](const std::vector<double>& before, const std::vector<double>& after) {
    return CompareTimings({"", {{"a", before}}}, {"", {{"a", after}}}).slowdowns.size();
  };
  EXPECT_EQ(slowdowns({1, 1.01, 0.99}, {1.2, 1.21, 1.19}), 1U);
  EXPECT_EQ(slowdowns({1, 1.1, 0.9}, {1.2, 1.21, 1.19}), 0U);
  EXPECT_EQ(slowdowns({1, 1, 1}, {1.05, 1.05, 1.05}), 0U);
}

TEST(CompareTimings, WarnsOfWhatMakesRunsUnlike) {
  const Comparison comparison = CompareTimings({"Old", {{"both", {1}}, {"gone", {1}}}},
                                               {"New", {{"both", {1}}, {"added", {1}}}});
  EXPECT_EQ(comparison.compared, 1U);
  ASSERT_EQ(comparison.warnings.size(), 4U);
  EXPECT_TRUE(Contains(comparison.warnings[0], "adapter"));
  EXPECT_TRUE(Contains(comparison.warnings[1], "gone"));
  EXPECT_TRUE(Contains(comparison.warnings[2], "added"));
  EXPECT_TRUE(Contains(comparison.warnings[3], "too few repetitions"));
}

}  // namespace
}  // namespace glassproof
