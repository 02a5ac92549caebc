// `compare` and `bench` of a capture. A time is that of the whole frame, since a call's depends on
// what the calls before it left.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <functional>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "cli/frame_subject.h"
#include "device/compiler.h"
#include "device/time_ratio.h"
#include "frame/check/change.h"
#include "frame/check/frame_check.h"
#include "frame/d3d11/replayer.h"
#include "frame/layout.h"
#include "io/text.h"

namespace glassproof {
namespace {

using frame::Replayer;

// Plays the frame once, and returns what plays it again.
std::function<void()> RehearsalOf(TestDevice& device, const frame::CaptureFile& capture,
                                  frame::Shaders& shaders) {
  const auto replayer = std::make_shared<Replayer>(device, capture, shaders);
  std::vector<Replayer::Step> steps;
  replayer->PlayAll([&](Replayer::Step step) { steps.push_back(std::move(step)); });
  for (const auto& [why, count] : replayer->obstacles)
    Print(stderr, "warning: {} calls cannot be replayed, so uploads are timed in their place: {}",
          count, why);
  std::ranges::copy(replayer->Rewind(), std::inserter(steps, steps.begin()));
  return [replayer, steps = std::move(steps)] {
    for (const Replayer::Step& step : steps) step();
  };
}

std::string SizeOf(const frame::Capture& capture) {
  const auto picture = FinalPicture(capture);
  if (!picture) return "1x1";
  const frame::Layout layout(capture[picture->resource], picture->index);
  return fmt::format("{}x{}", layout.width, layout.height);
}

frame::Adapter AdapterOf(const DeviceInfo& info) {
  return {info.adapter, info.driver, info.runtime, info.software};
}

frame::Witness ReplayOn(TestDevice& device, const frame::CaptureFile& capture,
                        frame::Shaders& shaders) {
  return std::bind_front(&Replayer::Observe, std::make_shared<Replayer>(device, capture, shaders));
}

GpuOptions AtNewestLevel(GpuOptions gpu) { return gpu.newest_level = true, gpu; }

}  // namespace

ShaderComparison CompareCapture(ReportFolder& folder, const FrameCommand& command,
                                double tolerance) {
  if (command.options.replacements.empty())
    throw InputError("to compare a capture, give the change: --replace SHADER=FILE[:ENTRY]");
  FrameSubject subject(command);
  const frame::CaptureFile& capture = subject.capture;
  folder.Begin(subject.files, {"before.png", "after.png", "diff.png"});
  TestDevice device(AtNewestLevel(command.gpu));
  device.NoteShaders("", NameOf(*subject.compiler));
  ShaderComparison result{{.min_proved = command.min_proved}, tolerance};
  result.device = device.Info();
  result.old_name = ToUtf8(command.job);
  result.new_name = fmt::to_string(fmt::join(command.options.replacements, ", "));
  for (const auto id : subject.replaced) {
    for (const std::string& warning : subject.edited[id].warnings)
      AddOnce(result.warnings, warning);
  }
  CompareFrames(
      capture, subject.original, subject.edited,
      [&](frame::Shaders& shaders) { return ReplayOn(device, capture, shaders); },
      AdapterOf(device.Info()), result);

  GpuTimer timer(device);
  PassTimes& times =
      result.times.emplace_back(TimeBoth(timer, RehearsalOf(device, capture, subject.original),
                                         RehearsalOf(device, capture, subject.edited)));
  times.pass = "all calls", times.path = "replay", times.shader = result.new_name,
  times.likeness = result.verdict;
  result.timed_at = SizeOf(capture);
  return result;
}

// The check shows that the edited shaders end, and that the device does their work.
void BenchCapture(const FrameCommand& command, const FrameTimer& time) {
  FrameSubject subject(command);
  const frame::CaptureFile& capture = subject.capture;
  TestDevice device(AtNewestLevel(command.gpu));
  device.NoteShaders("", NameOf(*subject.compiler));
  Print("{}{}", Headline(device.Info()),
        device.Info().software ? ". These are not a GPU's times." : "");
  if (!subject.replaced.empty()) {
    Print("Checking the edited shaders first.");
    const frame::FrameResult check = CheckFrame(
        capture, subject.edited, ReplayOn(device, capture, subject.edited),
        {.adapter = AdapterOf(device.Info()), .only = CallsToJudge(capture, subject.edited)});
    const auto outside =
        std::ranges::find(check.calls, frame::Party::Driver, &frame::CallResult::party);
    if (outside != check.calls.end()) {
      Print("Nothing was timed. In call {}, {}.", outside - check.calls.begin() + 1,
            outside->reason);
      return;
    }
    if (check.Verdict() != Outcome::Passed)
      Print(stderr, "warning: check does not pass the edited shaders.");
  }
  const std::function<void()> play = RehearsalOf(device, capture, subject.edited);
  GpuTimer timer(device);
  time(device.Info(), "frame/all calls/replay/" + SizeOf(capture),
       [&] { return timer.Time(play); });
}

}  // namespace glassproof
