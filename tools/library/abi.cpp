#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>
#include <string>

#include "include/glassproof_abi.h"
#include "library/test_run.h"

struct GlassproofRun {
  std::string file, caller;
  std::optional<glassproof::TestRun> run;
  bool is_picture = false;
  glassproof::Pixels pixels;
  std::string message;
};

namespace {

// `work` says why it does not hold, or nothing. One call runs at a time, and uses all the cores.
int Guarded(GlassproofRun& handle, const auto& work) noexcept {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  try {
    if (!handle.run)
      handle.run.emplace(glassproof::PathFromUtf8(handle.file),
                         glassproof::PathFromUtf8(handle.caller));
    handle.message = work(*handle.run);
  } catch (const std::exception& error) {
    handle.message = glassproof::InWords(error);
  }
  return handle.message.empty();
}

}  // namespace

using glassproof::TestRun;

GlassproofRun* glassproof_open(const char* file, const char* caller) {
  return new GlassproofRun{file, caller};
}

void glassproof_close(GlassproofRun* run) { delete run; }

const char* glassproof_message(const GlassproofRun* run) { return run->message.c_str(); }

int glassproof_option(GlassproofRun* run, const char* option, const char* value) {
  return Guarded(*run, [&](TestRun& test) { return test.SetOption(option, value), ""; });
}

int glassproof_resource(GlassproofRun* run, const char* name, const double* numbers, int width,
                        int height, char type) {
  using reference::dxbc::Scalar;
  const std::size_t count = height == 0 ? width : std::size_t{4} * width * height;
  const Scalar scalar = type == 'i' ? Scalar::Int : type == 'u' ? Scalar::Uint : Scalar::Float;
  return Guarded(*run, [&](TestRun& test) {
    return test.SetResource(name, {numbers, count}, width, height, scalar), "";
  });
}

int glassproof_check(GlassproofRun* run) {
  return Guarded(*run, [](TestRun& test) { return test.Check(), ""; });
}

int glassproof_load(GlassproofRun* run) {
  run->is_picture = true;
  return Guarded(*run, [&](TestRun& test) { return run->pixels = test.AsPicture(), ""; });
}

int glassproof_on_device(const GlassproofRun* run) { return run->run && run->run->OnDevice(); }

const double* glassproof_output(GlassproofRun* run, const char* name, int* width, int* height) {
  const auto read = [&](TestRun& test) { return run->pixels = test.Output(name), ""; };
  if (!run->is_picture && !Guarded(*run, read)) return nullptr;
  *width = run->pixels.width, *height = run->pixels.height;
  return run->pixels.numbers.data();
}

int glassproof_conforms(GlassproofRun* run, const char* test) {
  return Guarded(*run, [&](TestRun& own) { return own.WhyNotConforming(test); });
}

int glassproof_matches(GlassproofRun* run, const char* name, const double* wanted, int channels,
                       int rounded, const char* test) {
  return Guarded(*run, [&](TestRun& own) {
    return own.WhyNotMatching(name, wanted, channels, rounded != 0, test);
  });
}
