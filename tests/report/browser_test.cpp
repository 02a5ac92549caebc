// Opens the pages from disk in headless Chromium, where browser_checks.js uses them.
#ifndef _WIN32

#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <map>

#include "report/check_report.h"
#include "report/comparison.h"
#include "tests/report/samples.h"

namespace glassproof {
namespace {

class BrowserTest : public InFolder {
 protected:
  void SetUp() override {
    if (std::system("command -v chromium >/dev/null") != 0) GTEST_SKIP() << "no chromium on PATH";
  }

  // What the function `checks` of browser_checks.js says of the page: "ok", or what is wrong.
  std::string Check(const std::string& page, const std::string& checks,
                    const std::string& address = "") {
    const std::map<std::string, std::string> scripts{
#include "browser_checks.inc"
    };
    WriteFile(folder / "checked.html", Read(page) + "<script>" + scripts.at("browser_checks.js") +
                                           "runChecks(" + checks + ");</script>");
    const std::string command =
        "cd '" + folder.string() +
        "' && timeout 120 chromium --headless --disable-gpu --disable-quic --no-first-run "
        "--disable-background-networking --disable-component-update --disable-sync "
        "--user-data-dir=profile --window-size=1280,1000 --virtual-time-budget=10000 " +
        (geteuid() == 0 ? "--no-sandbox " : "") + "--dump-dom \"file://$PWD/checked.html" +
        address + "\" >dom 2>log";
    if (std::system(command.c_str()) != 0) return Read("log");

    const std::string dom = Read("dom"), tag = "<output>";
    const std::size_t start = dom.rfind(tag);
    if (start == std::string::npos) return "the checks did not finish";
    return dom.substr(start + tag.size(), dom.rfind("</output>") - start - tag.size());
  }
};

TEST_F(BrowserTest, ShowsFailuresDownToThePixel) {
  RunReport report(Out(), SampleDevice());
  report.Add(PassingScene("plain"));
  report.Add(FailingScene(kMarkup));
  for (int i = 0; i < 120; ++i) report.Add(FailingScene("scene " + std::to_string(i)));
  report.Finish({{"blur_h", "direct", "rgba8", "levels", 0.5, 0.625, 0.75}});
  EXPECT_EQ(Check("index.html", "checkFailures"), "ok");
}

TEST_F(BrowserTest, ShowsWhyARunStopped) {
  RunReport report(Out(), SampleDevice());
  report.Add(PassingScene("plain"));
  report.Finish({}, kMarkup);
  EXPECT_EQ(Check("index.html", "checkStoppedRun"), "ok");
}

TEST_F(BrowserTest, ShowsWhyARunNeverBegan) {
  EXPECT_THROW(Out().Run([]() -> Status { throw InputError(kMarkup); }), InputError);
  EXPECT_EQ(Check("index.html", "checkRunThatNeverBegan"), "ok");
}

TEST_F(BrowserTest, ShowsWhatWasNotProved) {
  RunReport report(Out(), SampleDevice());
  report.Add(WideScene("wide"));
  report.Add(UnrunEdit(1));
  report.Finish({});
  EXPECT_EQ(Check("index.html", "checkInconclusive"), "ok");
}

TEST_F(BrowserTest, ShowsAWrongInputAndUnconstrainedPixels) {
  RunReport report(Out(), SampleDevice());
  report.Add(MisboundScene("misbound"));
  report.Add(UnconstrainedScene("open"));
  report.Finish({});
  EXPECT_EQ(Check("index.html", "checkCauseAndUnconstrained"), "ok");
}

TEST_F(BrowserTest, OpensTheFailureInItsAddress) {
  RunReport report(Out(), SampleDevice());
  for (const char* name : {"first", "second"}) report.Add(FailingScene(name));
  report.Finish({});
  EXPECT_EQ(Check("index.html", "checkAddress", "#scene=second&failure=1"), "ok");
}

TEST_F(BrowserTest, ShowsAnEmptyRun) {
  RunReport(Out(), SampleDevice()).Finish({});
  EXPECT_EQ(Check("index.html", "checkEmptyRun"), "ok");
}

TEST_F(BrowserTest, ShowsScenesAgainstDevices) {
  MergeReports({WriteShard(folder / "1", "A", 1, 2, PassingScene("a")),
                WriteShard(folder / "2", "A", 2, 2, FailingScene("b")),
                WriteShard(folder / "3", "B", 1, 2, PassingScene("a")),
                WriteShard(folder / "4", "B", 2, 2, PassingScene("b"))},
               Out());
  EXPECT_EQ(Check("index.html", "checkMerged"), "ok");
}

TEST_F(BrowserTest, ShowsACheckAndAComparison) {
  const PassResult failed = Failing("main", "device");
  const PassFailure failure = failed.failure.value_or(PassFailure{});
  CheckResult result;
  result.subject = kMarkup;
  result.hazards = {{.place = {"a.hlsl", 9, 8, "log r0.x, r0.x"}}};
  result.outputs = {
      {.name = "out",
       .result = failed,
       .written = 9,
       .proved = 1,
       .median_width = 1,
       .p99_width = 2,
       .pictured = failure.reference.Bounds(),
       .expected = failure.reference,
       .actual = failure.gpu,
       .widths = {Image<std::uint8_t>(failure.reference.Width(), failure.reference.Height(), 0),
                  {{0, 0, 0, 255}}}}};
  WriteCheckReport(Out(), result, {});
  EXPECT_EQ(Check("index.html", "checkShaderPage"), "ok");

  result.outputs[0].result.failure.reset();
  result.hazards[0].reach = FoundHazard::Reach::MadeUp, result.hazards[0].when = "k = 0";
  result.doubts = {"It is flat."}, result.advice = {"Give k."}, result.notes = {kMarkup};
  result.proved = 0.9999, result.instructions = 4, result.reached = 3;
  result.unreached = {{"a.hlsl", 3, 1, "mov"}};
  WriteCheckReport(Out(), result, {});
  EXPECT_EQ(Check("index.html", "checkInconclusiveShader"), "ok");

  PassTimes times;
  times.old_seconds.fill(2), times.new_seconds.fill(1);
  ShaderComparison comparison;
  comparison.verdict = Likeness::Changed;
  comparison.before = Image8(9, 9, {}), comparison.after = Image8(9, 9, {9, 9, 9, 9});
  comparison.times = {times};
  WriteComparison(Out(), comparison);
  EXPECT_EQ(Check("index.html", "checkComparison"), "ok");
}

TEST_F(BrowserTest, PlotsTimeAgainstResolution) {
  Timings timings = SampleTimings();
  timings.entries.push_back({"pass/<img src=x>/pixel/64x64", {0}});
  WriteFile(folder / "timings.html", TimingPage(timings, SampleDevice()));
  EXPECT_EQ(Check("timings.html", "checkTimings"), "ok");
}

}  // namespace
}  // namespace glassproof

#endif
