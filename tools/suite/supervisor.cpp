#include "suite/supervisor.h"

#include <fmt/format.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <shared_mutex>
#include <string>

#include "device/worker.h"
#include "io/hash.h"
#include "io/text.h"

namespace glassproof {
namespace {

// A worker's line starts with one of these. The id of an attempt follows the first three.
enum News : char {
  kBegins = '+',
  kHasCompiled = '=',
  kEnds = '-',
  kRunEnded = '.',
  kReturns = '0',  // with Status::Passed
  kFails = '1',    // with any other, or throws
};

// What earlier workers have shown, by the ids of attempts.
struct Lessons {
  std::set<std::string> suspects, crashers, hangers;
  bool has_run = false;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Lessons, suspects, crashers, hangers, has_run)

Lessons& OwnLessons() {
  static Lessons lessons =
      OrdersOfWorker() ? nlohmann::json::parse(*OrdersOfWorker()).get<Lessons>() : Lessons();
  return lessons;
}

void Tell(News news, const std::string& id = "") {
  if (OrdersOfWorker()) TellSupervisor(static_cast<char>(news) + id);
}

double SecondsToCompile() {
  const char* given = std::getenv("GLASSPROOF_COMPILE_TIMEOUT");
  const double seconds = given ? std::strtod(given, nullptr) : 300;
  if (!(seconds > 0)) throw InputError("GLASSPROOF_COMPILE_TIMEOUT must be a number of seconds");
  return seconds;
}

class Supervisor {
 public:
  Status Run() {
    constexpr int kMostRestarts = 32;
    for (;;) {
      if (const std::optional<Status> status = WatchWorker()) return *status;
      if (++restarts_ > kMostRestarts)
        throw DeviceError("the driver or the compiler keeps crashing or hanging");
      Print(stderr, "glassproof: the driver or the compiler crashed or hung. Starting again.");
    }
  }

 private:
  // There is none if another worker is to go on.
  std::optional<Status> WatchWorker() {
    constexpr std::chrono::milliseconds kTick(50);  // counted, since the run may be suspended
    constexpr auto kInterrupted = static_cast<Status>(128 + SIGINT);
    in_hand_.clear(), compiling_.clear(), last_word_.reset();
    const DeferInterrupt defer;  // the worker hears Ctrl-C too, and finishes the file in hand
    Worker worker(nlohmann::json(lessons_).dump());
    while (!worker.Ending()) {
      for (const std::string& line : worker.Lines(kTick)) Hear(line);
      for (auto& [id, time] : compiling_) {
        if ((time += kTick) > limit_) return lessons_.hangers.insert(id), std::nullopt;
      }
    }
    // A process that is killed may be given any status.
    if (last_word_ == kReturns) return Status::Passed;
    if (last_word_ || worker.Ending() == kInterrupted)
      return worker.Ending() == Status::Passed ? Status::NoDevice : worker.Ending();
    if (in_hand_.empty()) throw DeviceError("the driver or the compiler crashed outside any case");
    for (const std::string& id : in_hand_) {
      if (!lessons_.suspects.insert(id).second) lessons_.crashers.insert(id);
    }
    return std::nullopt;
  }

  void Hear(const std::string& line) {
    const std::string id = line.substr(1);
    switch (const auto news = static_cast<News>(line[0])) {
      case kBegins: in_hand_.insert(id), compiling_[id] = {}; break;
      case kEnds: in_hand_.erase(id); [[fallthrough]];
      case kHasCompiled: compiling_.erase(id); break;
      case kRunEnded: lessons_ = {.has_run = true}, restarts_ = 0; break;
      case kReturns:
      case kFails: last_word_ = news;
    }
  }

  const std::chrono::duration<double> limit_{SecondsToCompile()};
  Lessons lessons_;
  int restarts_ = 0;

  // Of the worker.
  std::set<std::string> in_hand_;
  std::map<std::string, std::chrono::milliseconds> compiling_;
  std::optional<News> last_word_;
};

}  // namespace

Status Supervised(ReportFolder& folder, const std::function<Status()>& run) try {
  if (!OrdersOfWorker()) return Supervisor().Run();
  const Status status = run();
  Tell(status == Status::Passed ? kReturns : kFails);
  return status;
} catch (const std::exception&) {
  Tell(kFails);
  if (OrdersOfWorker()) throw;
  return folder.Run([]() -> Status { throw; });  // which makes the error the report
}

void NoteRunEnded() { OwnLessons() = {.has_run = true}, Tell(kRunEnded); }

bool HasRunBefore() { return OwnLessons().has_run; }

Attempt::Attempt(const std::string& name) : id_(fmt::format("{:x}", HashOf(name))) {
  static std::shared_mutex turns;
  const Lessons& lessons = OwnLessons();
  if (lessons.crashers.contains(id_))
    throw Unsurvivable("it crashes the driver or the compiler, or runs out of memory");
  if (lessons.hangers.contains(id_))
    throw Unsurvivable("the compiler hangs: no answer within GLASSPROOF_COMPILE_TIMEOUT, {:g} s",
                       SecondsToCompile());
  if (lessons.suspects.contains(id_)) {
    alone_ = std::unique_lock(turns);
  } else {
    with_others_ = std::shared_lock(turns);
  }
  Tell(kBegins, id_);
}

Attempt::~Attempt() { Tell(kEnds, id_); }

void Attempt::HasCompiled() const { Tell(kHasCompiled, id_); }

}  // namespace glassproof
