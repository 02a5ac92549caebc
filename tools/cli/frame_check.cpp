#include "frame/check/frame_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/frame_subject.h"
#include "cli/reproduce.h"
#include "frame/d3d11/replayer.h"
#include "frame/layout.h"
#include "frame/report/report.h"
#include "frame/writer.h"
#include "io/progress.h"
#include "io/stopwatch.h"
#include "io/text.h"

namespace glassproof {
namespace {

using frame::Call, frame::FrameReport, frame::Replayer;

std::set<std::string> KindsIn(const std::vector<std::string>& lists) {
  std::vector<std::string_view> known = HazardNames();
  known.insert(known.end(), std::begin(frame::kFrameHazards), std::end(frame::kFrameHazards));
  std::set<std::string> kinds;
  for (std::string list : lists) {
    std::ranges::replace(list, ',', ' ');
    std::istringstream words(Lowercase(list));
    for (std::string kind; words >> kind; kinds.insert(kind)) {
      if (std::ranges::count(known, kind) == 0)
        throw InputError("--allow: {} is not one of {}", Quoted(kind),
                         fmt::to_string(fmt::join(known, ", ")));
    }
  }
  return kinds;
}

frame::FrameSettings SettingsOf(const FrameCommand& command, const frame::Capture& capture) {
  frame::FrameSettings settings{command.min_proved, command.options.min_judged, command.strict,
                                KindsIn(command.allowed)};
  for (const auto& [name, share] :
       {std::pair("--min-proved", settings.min_proved), {"--min-judged", settings.min_judged}}) {
    if (!(share >= 0 && share <= 1)) throw InputError("{}: is a share from 0 to 1", name);
  }
  for (const std::string& text : command.options.saved_calls) {
    Word number = 0;
    const char* end = text.data() + text.size();
    if (std::from_chars(text.data(), end, number).ptr != end || number < 1 ||
        number > capture.All<Call>().size())
      throw InputError("--save-call: {} is not from 1 to {}", Quoted(text),
                       capture.All<Call>().size());
    settings.to_save.insert(number);
  }
  if (!capture.All<frame::Adapter>().empty()) settings.adapter = capture.All<frame::Adapter>()[0];
  return settings;
}

std::vector<std::string> WordsOf(const FrameCommand& command, const FrameSubject& subject) {
  std::vector<std::string> words = subject.words;
  if (command.options.replay) words.emplace_back("--replay");
  if (command.strict) words.emplace_back("--strict");
  for (const std::string& kinds : command.allowed) words.insert(words.end(), {"--allow", kinds});
  if (command.min_proved != kWellProved)
    words.insert(words.end(), {"--min-proved", fmt::to_string(command.min_proved)});
  if (command.options.min_judged != 1)
    words.insert(words.end(), {"--min-judged", fmt::to_string(command.options.min_judged)});
  return words;
}

void NoteReplay(const frame::CaptureFile& capture, const TestDevice& device, Replayer& replayer,
                const std::string& recorded, FrameReport& report) {
  const std::optional<frame::Subresource> picture = FinalPicture(capture);
  report.replay = fmt::format("on {}, ", device.Info().adapter);
  if (picture) {
    const std::string replayed = replayer.Read(*picture);
    const frame::Resource& texture = capture[picture->resource];
    const std::size_t pixel = frame::Layout(texture, picture->index).element * texture.samples;
    std::size_t differing = 0;
    for (std::size_t at = 0; at < recorded.size(); at += pixel)
      differing += recorded.compare(at, pixel, replayed, at, pixel) != 0;
    report.same_picture = differing == 0;
    report.replay += differing == 0
                         ? "the final picture is the program's own, bit for bit"
                         : fmt::format("the final picture is not the program's own, in {} pixel{}",
                                       differing, differing == 1 ? "" : "s");
  } else {
    report.replay += "it ends in no picture";
  }
  for (const auto& [why, count] : replayer.obstacles)
    report.replay += fmt::format(". The recording stands in for {} of its calls: {}", count, why);
}

// The verdict is of the recording, and stands whatever this machine's device does.
void ReplayBeside(FrameSubject& subject, const GpuOptions& gpu, FrameReport& report) try {
  const auto is_endless = [](const auto& reason) {
    return reason.first.ends_with("may be endless");
  };
  if (std::ranges::any_of(report.result.unjudged, is_endless))
    throw DeviceError("a loop in it may be endless");
  TestDevice device(gpu);
  Replayer replayer(device, subject.capture, subject.original);
  replayer.PlayAll();
  NoteReplay(subject.capture, device, replayer, report.result.picture_bytes, report);
} catch (const DeviceError& error) {
  if (gpu.require_hardware) throw;
  const std::string why = error.what();
  report.replay = "none, since " + why.substr(0, why.find(". Adapters:"));
} catch (const detail::Failure& failure) {
  report.replay = fmt::format("none. {}", failure.what());
}

}  // namespace

Status CheckCapture(ReportFolder& folder, const FrameCommand& command) {
  const Stopwatch stopwatch;
  FrameSubject subject(command);
  const frame::CaptureFile& capture = subject.capture;
  frame::FrameSettings settings = SettingsOf(command, capture);
  folder.Begin(subject.files, {"gpu.png"});

  FrameReport report{.capture = capture,
                     .subject = ToUtf8(command.job),
                     .reproduce = CommandLine("check", WordsOf(command, subject), command.gpu),
                     .folder = ToUtf8(folder.Location() / ""),
                     .of_replay = command.options.replay || !subject.replaced.empty()};
  {
    Progress progress("check", std::chrono::seconds(3));
    settings.progress = [&, count = capture.All<Call>().size()](Word call) {
      progress.Reach(fmt::format("call {} of {}", call, count), 1.0 * call / count);
    };
    settings.save = [&](Word call, NamedFiles files) {
      const std::string own = fmt::format("call-{}/", call);
      NamedFiles placed;
      for (auto& [name, bytes] : files) placed[own + name] = std::move(bytes);
      settings.to_save.contains(call) ? folder.Keep(placed) : folder.Write(std::move(placed));
      return own + frame::kJobFile;
    };
    if (report.of_replay) {
      TestDevice device(command.gpu);
      Replayer replayer(device, capture, subject.edited);
      const DeviceInfo& info = device.Info();
      settings.adapter = {info.adapter, info.driver, info.runtime, info.software};
      report.result = CheckFrame(capture, subject.edited,
                                 std::bind_front(&Replayer::Observe, &replayer), settings);
      const auto picture = FinalPicture(capture);
      NoteReplay(capture, device, replayer, picture ? RecordedEnd(capture, *picture) : "", report);
    } else {
      report.result = CheckFrame(capture, subject.original, RecordingOf(capture), settings);
      progress.Reach("replaying");
      ReplayBeside(subject, command.gpu, report);
    }
  }
  const auto& [name, driver, runtime, software] = settings.adapter;
  report.device = {frame::Printable(name), frame::Printable(driver), frame::Printable(runtime), "",
                   software};
  report.seconds = stopwatch.Seconds();
  WriteReport(folder, report);
  Print("{}", Describe(report));
  return report.result.Verdict() == Outcome::Passed ? Status::Passed : Status::Differs;
}

}  // namespace glassproof
