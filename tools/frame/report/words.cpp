#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "frame/calls.h"
#include "frame/report/report.h"

namespace glassproof::frame {
namespace {

// "call 12, DrawIndexed(36, 0, 0) in Scene > Cubes"
std::string CallInWords(const Capture& capture, Word number) {
  const Call& call = capture[Id<Call>{number}];
  std::string path;
  for (Id<Marker> marker = call.marker; marker; marker = capture[marker].parent)
    path = Printable(capture[marker].name) + (path.empty() ? "" : " > " + path);
  return fmt::format("call {}, {}{}", number, Label(call), path.empty() ? "" : " in " + path);
}

std::string Some(std::span<const Word> calls) {
  constexpr std::size_t kMost = 8;
  return fmt::format("call{} {}{}", calls.size() == 1 ? "" : "s",
                     fmt::join(calls.first(std::min(calls.size(), kMost)), ", "),
                     calls.size() > kMost ? fmt::format(" and {} more", calls.size() - kMost) : "");
}

std::string HazardInWords(const FrameReport& report, const FrameHazard& hazard) {
  std::string text = Describe(static_cast<const FoundHazard&>(hazard), report.folder);
  if (hazard.place.instruction.empty()) {  // it has no place, so that line goes
    const std::size_t second = text.find('\n');
    text = "frame" + text.erase(second, text.find('\n', second + 1) - second);
  }
  text += "\n  in " + CallInWords(report.capture, hazard.calls[0]);
  if (hazard.calls.size() > 1) text += "; also in " + Some(std::span(hazard.calls).subspan(1));
  return fmt::format("{}\n  at fault: the {}\n", text, NameOf(hazard.party));
}

// Those that count come first.
std::string HazardsInWords(const FrameReport& report) {
  constexpr int kMostThatCount = 10, kMostOthers = 5;
  std::string text;
  std::size_t shown = 0;
  for (const bool counts : {true, false}) {
    int left = counts ? kMostThatCount : kMostOthers;
    for (const FrameHazard& hazard : report.result.hazards) {
      if (hazard.Counts() == counts && left-- > 0) text += HazardInWords(report, hazard), ++shown;
    }
  }
  const std::size_t more = report.result.hazards.size() - shown;
  return more == 0 ? text : fmt::format("{}The report has {} more.\n", text, more);
}

std::string Disagreements(const FrameReport& report) {
  constexpr int kMost = 10;
  std::string text;
  int count = 0;
  for (Word number = 0; const CallResult& call : report.result.calls) {
    ++number;
    if ((call.outside == 0 && call.party != Party::Driver) || ++count > kMost) continue;
    text += fmt::format("{}: {}\n  at fault: the {}\n", CallInWords(report.capture, number),
                        call.reason, NameOf(call.party));
  }
  return count <= kMost ? text : fmt::format("{}The report has {} more.\n", text, count - kMost);
}

}  // namespace

const char* NameOf(Party party) {
  constexpr const char* kNames[] = {"nobody", "shader", "program", "driver"};
  return kNames[static_cast<int>(party)];
}

std::string VerdictOf(const FrameReport& report) {
  if (const Word first = report.result.FirstFailure())
    return fmt::format("The {} is at fault in call {}",
                       NameOf(report.result.calls[first - 1].party), first);
  return report.result.doubts.empty() ? "The GPU drew what the frame allows"
                                      : "Too little was proved";
}

std::string ReasonOf(const FrameReport& report) {
  const FrameResult& result = report.result;
  if (const Word first = result.FirstFailure()) {
    return fmt::format("The first to fail is {}, by the {}'s fault: {}.",
                       CallInWords(report.capture, first), NameOf(result.calls[first - 1].party),
                       result.calls[first - 1].reason);
  }
  if (!result.doubts.empty()) return fmt::to_string(fmt::join(result.doubts, " "));
  return fmt::format("{} of {} draws and dispatches are judged, and {} is proved.", result.judged,
                     result.work, Percent(result.proved));
}

std::string Describe(const FrameReport& report) {
  constexpr const char* kLabels[] = {"PASS", "FAIL", "INCONCLUSIVE"};
  const FrameResult& result = report.result;
  const Capture& capture = report.capture;
  const Outcome outcome = result.Verdict();
  std::string text;
  if (outcome == Outcome::Inconclusive)
    text = fmt::format("Inconclusive: {}\n{}\n", ReasonOf(report),
                       DescribeAdvice({.advice = result.advice}));
  text +=
      fmt::format("Capture: {} of {}\nJudged: {} on {}, {}{}\nReplay: {}\nReport: {}index.html\n\n",
                  Printable(capture.span), Printable(capture.program),
                  report.of_replay ? "a replay" : "what was recorded", report.device.adapter,
                  report.device.runtime, report.device.software ? ": a software device" : "",
                  report.replay, report.folder);
  text += fmt::format("{} call{}, of which {} draw or dispatch\n  judged         {}\n",
                      result.calls.size(), result.calls.size() == 1 ? "" : "s", result.work,
                      result.judged);
  for (const auto& [reason, calls] : result.unjudged)
    text += fmt::format("  not judged     {}, since {}: {}\n", calls.size(), Printable(reason),
                        Some(calls));
  text += fmt::format(
      "  proved         {} of what they wrote, in the worst resource\n  failed         {}\n",
      Percent(result.proved),
      std::ranges::count(result.calls, CallVerdict::Failed, &CallResult::verdict));
  text += Disagreements(report) + HazardsInWords(report);
  for (std::size_t i = 0; i < result.calls.size(); ++i) {
    if (!result.calls[i].saved.empty())
      text += fmt::format("Saved: call {} as {}{}\n", i + 1, report.folder, result.calls[i].saved);
  }
  return fmt::format("{}{}: {}", text, kLabels[static_cast<int>(outcome)],
                     outcome == Outcome::Inconclusive ? result.doubts[0]
                     : outcome == Outcome::Passed     ? VerdictOf(report) + '.'
                                                      : ReasonOf(report));
}

}  // namespace glassproof::frame
