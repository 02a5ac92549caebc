#include <cstdlib>
#include <optional>
#include <string>

#include "device/compiler.h"
#include "device/device_pool.h"
#include "device/sources.h"
#include "library/host.h"

namespace glassproof {
namespace {

// Neither this nor the device is ever released: a DLL that is being unloaded cannot wait for
// threads.
const SharedCompiler& TheCompiler() {
  static const SharedCompiler& compiler = *new SharedCompiler(LoadCompiler(Compiler::Auto));
  return compiler;
}

}  // namespace

ShaderLoader HostLoader() {
  return [](const JobPass& pass, const CompiledShader* pixel) {
    try {
      return LoaderOf(TheCompiler())(pass, pixel);
    } catch (const detail::ShaderFailure& failure) {
      throw InputError(Explain(failure));
    }
  };
}

std::string HostCompiler() { return NameOf(*TheCompiler()); }

std::optional<Device> HostDevice(std::string& why) {
  static std::string failure;
  static DevicePool* const pool = []() -> DevicePool* {
    const char* adapter = std::getenv("GLASSPROOF_ADAPTER");
    if (adapter && std::string(adapter) == "none")
      return failure = "GLASSPROOF_ADAPTER is none", nullptr;
    try {
      return new DevicePool({.adapter = adapter ? adapter : "", .newest_level = true},
                            TheCompiler());
    } catch (const DeviceError& error) {
      if (adapter) throw;  // one that is asked for must be there
      return failure = error.what(), nullptr;
    }
  }();
  why = failure;
  return pool ? std::optional(pool->Shared()) : std::nullopt;
}

}  // namespace glassproof
