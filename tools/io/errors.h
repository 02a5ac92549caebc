#pragma once

#include <fmt/core.h>

#include <exception>
#include <new>
#include <stdexcept>
#include <string>

namespace LiquidGlass {}

namespace glassproof {

using namespace LiquidGlass;  // NOLINT(google-build-using-namespace): the types are common ground

// The process's exit status.
enum class Status { Passed = 0, Differs = 1, BadInput = 2, NoDevice = 3 };

// Bad usage or input, or output that cannot be written. Ends a command with Status::BadInput.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
  template <class First, class... More>
  InputError(fmt::format_string<const First&, const More&...> format, const First& first,
             const More&... more)
      : runtime_error(fmt::format(format, first, more...)) {}
};

// An output would overwrite a file that it must not.
struct NameIsTaken : InputError {
  using InputError::InputError;
};

// No usable device, or one that was lost or hangs. Ends a command with Status::NoDevice.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct DeviceHang : DeviceError {
  using DeviceError::DeviceError;
};

inline std::string InWords(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) ? "out of memory" : error.what();
}

}  // namespace glassproof
