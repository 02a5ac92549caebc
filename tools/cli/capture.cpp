#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "capture/destination.h"
#include "capture/program.h"
#include "cli/commands.h"
#include "cli/reproduce.h"
#include "frame/reader.h"
#include "frame/writer.h"
#include "io/interrupt.h"
#include "io/text.h"

// It needs windows.h first.
#include <shellapi.h>

namespace glassproof {
namespace {

using capture::kNever, capture::Phase;
using namespace std::chrono_literals;

struct CaptureOptions {
  std::string frame, draws;  // each may be empty
  std::string key = "F12";
  bool keep_running = false;
  fs::path output;
  std::vector<fs::path> program;
};

std::optional<std::uint64_t> WholeIn(std::string_view text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number == kNever) return {};
  return number;
}

capture::Orders OrdersOf(const CaptureOptions& options) {
  capture::Orders orders;
  const auto key = WholeIn(std::string_view(options.key).substr(1));
  if (!Lowercase(options.key).starts_with('f') || !key || *key < 1 || *key > 24)
    throw InputError("--key: {} is not one of F1 to F24", Quoted(options.key));
  orders.key = VK_F1 + static_cast<int>(*key) - 1;
  if (!options.frame.empty() && !options.draws.empty())
    throw InputError("give --frame or --draws, and not both");
  if (!options.frame.empty()) {
    const auto frame = WholeIn(options.frame);
    if (!frame) throw InputError("--frame: {} is no whole number from 0", Quoted(options.frame));
    orders.frame = *frame;
  }
  if (!options.draws.empty()) {
    const std::string_view text = options.draws;
    const std::size_t colon = std::min(text.find(':'), text.size());
    const auto first = colon == 0 ? 0 : WholeIn(text.substr(0, colon)),
               end = colon + 1 >= text.size() ? kNever : WholeIn(text.substr(colon + 1));
    if (colon == text.size() || !first || !end || *first >= *end)
      throw InputError("--draws: {} is not A:B with A less than B, or A:", Quoted(text));
    orders.first_draw = *first, orders.end_draw = *end;
  }
  return orders;
}

// The parser would take some of the program's arguments for lists.
std::vector<std::wstring> ProgramsCommand(const CaptureOptions& options) {
  int count = 0;
  wchar_t** words = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::wstring> command(words, words + count);
  LocalFree(static_cast<void*>(words));
  const auto dashes = std::ranges::find(command, L"--");
  if (dashes == command.end() || dashes + 1 == command.end() ||
      options.program[0] != fs::path(dashes[1]))
    throw InputError("put -- before the program, as in: capture --frame 120 -o frame -- game.exe");
  return {dashes + 1, command.end()};
}

std::string Counted(std::uint64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

// Of a program that ended before anything was recorded.
std::string WhyNothing(const capture::Session& news, DWORD code) {
  const std::string end = capture::EndInWords(code);
  if (news.phase == Phase::Starting)
    return fmt::format("{} before the hook was in it. It may lack a DLL that it needs", end);
  if (news.devices == 0) {
    return fmt::format(
        "{}, and never made a Direct3D 11 device. If it only starts another program, capture that",
        end);
  }
  const bool wants_draws = news.frames == 0 && !news.orders.OfDraws() && !capture::IsCrash(code);
  return fmt::format("{} early, after {} and {}{}", end, Counted(news.frames, "frame"),
                     Counted(news.draws, "draw"),
                     wants_draws ? ". For a program that never presents, give --draws" : "");
}

// Once its frame is saved, a program that goes on is given time to end in its own way.
void SeeOff(const capture::Program& program, bool waits, const std::string& name) {
  std::optional<DWORD> code = program.Await(waits ? 0s : 3s);
  if (!code && waits) Print("Waiting for {} to end.", name);
  while (!code && waits) code = program.Await(1h);
  if (!code) {
    Print("Closing {}. --keep-running leaves it.", name);
    program.AskToClose();
    if (!(code = program.Await(10s))) program.Kill();
  }
  if (code && capture::IsCrash(*code))
    Print("Afterwards, {} {}.", name, capture::EndInWords(*code));
}

// Until the recording or the program ends, or Ctrl-C ends the program. Returns its exit code.
std::optional<DWORD> Watch(const capture::Program& program, const std::string& name) {
  constexpr int kTurnsOfPatience = 400;
  const capture::Session& news = program.News();
  std::optional<DWORD> code;
  for (int turn = 1; !code && news.phase < Phase::Recorded; ++turn) {
    if (InterruptIsWaiting()) program.Kill();
    code = program.Await(25ms);
    if (turn == kTurnsOfPatience && news.devices == 0)
      Print(stderr, "  capture: {} has made no Direct3D 11 device yet", name);
  }
  return code;
}

// A run of draws may end with its program, but a frame must be presented.
frame::Heading HeadingOf(const capture::Session& news, const std::string& name,
                         std::optional<DWORD> code) {
  const capture::Orders& orders = news.orders;
  frame::Heading heading{name, orders.OfDraws()
                                   ? fmt::format("draws {}:{}", orders.first_draw,
                                                 std::min(news.draws.load(), orders.end_draw))
                                   : fmt::format("frame {}", news.frame.load())};
  if (news.phase == Phase::Stopped) {
    heading.cut_short = "the recording stopped: " + std::string(news.error);
  } else if (news.phase == Phase::Recording && InterruptIsWaiting()) {
    heading.cut_short = "Ctrl-C ended it";
  } else if (news.phase == Phase::Recording && (!orders.OfDraws() || capture::IsCrash(*code))) {
    heading.cut_short = fmt::format("{} {} before its end", name, capture::EndInWords(*code));
  }
  return heading;
}

void Announce(const fs::path& folder) {
  const fs::path job = folder / frame::kJobFile;
  const frame::CaptureFile capture(job);
  const auto& calls = capture.All<frame::Call>();
  Print("Captured {} of {}: {}, of which {} draw or dispatch, in {:.1f} MB.", capture.span,
        capture.program, Counted(calls.size(), "call"),
        std::ranges::count_if(calls, frame::RunsShaders, &frame::Call::verb),
        static_cast<double>(fs::file_size(folder / frame::kContentsFile)) / 1e6);
  if (!capture.cut_short.empty()) Print("It is cut short: {}.", capture.cut_short);
  Print("next: {}", CommandLine("check", {ToUtf8(job)}, {}));
}

Status Capture(const CaptureOptions& options) {
  const capture::Orders orders = OrdersOf(options);
  const std::vector<std::wstring> command = ProgramsCommand(options);
  const std::string name = ToUtf8(fs::path(command[0]).filename());
  const bool by_key = orders.frame == kNever && !orders.OfDraws();
  std::optional<DeferInterrupt> until_saved(std::in_place);
  std::optional<capture::Destination> destination(options.output);
  const capture::Program program(command, orders, destination->Scratch());
  const capture::Session& news = program.News();
  if (by_key) Print("Press {} to capture the next frame of {}.", options.key, name);

  const std::optional<DWORD> code = Watch(program, name);
  const frame::Heading heading = HeadingOf(news, name, code);
  const bool saved = news.phase >= Phase::Recording && destination->Commit(heading);
  destination.reset();
  if (saved) Announce(options.output);
  until_saved.reset();
  if (news.phase == Phase::Recording && heading.cut_short.empty() && saved &&
      orders.end_draw != kNever)
    Print("{} {} before draw {}.", name, capture::EndInWords(*code), orders.end_draw);
  if (news.phase >= Phase::Recorded) SeeOff(program, options.keep_running || by_key, name);
  if (saved) return heading.cut_short.empty() ? Status::Passed : Status::Differs;
  throw InputError(
      "nothing was recorded: {}",
      news.phase == Phase::Stopped ? news.error : name + ' ' + WhyNothing(news, code.value_or(0)));
}

void DeclareCapture(Command& command, CaptureOptions& options) {
  command.Text("--frame", options.frame, "The frame to record, counted from 0", "N");
  command.Text("--draws", options.draws,
               "Record from draw A up to but not including B; a dispatch counts too", "A:B");
  command.Text("--key", options.key, "The key that records the next frame", "KEY");
  command.Flag("--keep-running", options.keep_running, "Do not close the program afterwards");
  command.File("-o,--out", options.output, "The folder for job.json and its files");
  command.Require();
  command.Files("program", options.program, "After --: the program and its arguments");
  command.Require();
}

}  // namespace

CommandSpec CaptureCommand() {
  return SpecOf("capture", "Record a frame of a Direct3D 11 program as a job", DeclareCapture,
                Capture);
}

}  // namespace glassproof
