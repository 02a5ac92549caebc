// Any bytes as the job of a stored capture are either refused or checked. They are also tried as
// runs, and as bytecode that holds its sources.
#include <cstddef>
#include <cstdlib>
#include <string>
#include <string_view>

#include "frame/check/frame_check.h"
#include "frame/report/report.h"
#include "frame/runs.h"

using namespace glassproof;
using namespace glassproof::frame;

namespace {

void TryRuns(std::string_view runs) try {
  const std::string before(4096, 'x');
  std::string bytes = before;
  ApplyRuns(ApplyRuns(runs, bytes), bytes);
  if (bytes != before) std::abort();
} catch (const InputError&) {
  return;
}

// Each input has a few of its calls judged, and none that only a larger number makes slow.
void TryJob(std::string_view text) try {
  WriteInPlace("stored/job.json", text, false);
  const CaptureFile capture("stored/job.json");
  FrameSettings settings{.to_save = {1, 2, 3}, .save = [](Word, const NamedFiles&) { return ""; }};
  settings.only = [&](const Call& call) {
    if (!RunsShaders(call.verb)) return true;
    double work = 1;
    for (const Word number : call.numbers) work *= number + 1.0;
    const auto place = static_cast<std::size_t>(&call - capture.All<Call>().data());
    return work < 1000 && !call.from && !WrittenBy(capture, call).empty() &&
           (place + text.size()) % 4 == 0;
  };
  Shaders shaders(capture);
  Describe(FrameReport{capture, CheckFrame(capture, shaders, RecordingOf(capture), settings)});
} catch (const InputError&) {
  return;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  TryRuns(bytes);
  EmbeddedSources(bytes);
  TryJob(bytes);
  return 0;
}
