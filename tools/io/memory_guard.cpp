#include "io/memory_guard.h"

#include <cmath>
#include <cstdlib>
#include <string>

#include "io/errors.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace glassproof {
namespace {

double FreeMemory() {
  if (const char* limit = std::getenv("GLASSPROOF_MEMORY");
      limit && std::strtod(limit, nullptr) > 0)
    return std::strtod(limit, nullptr) * 0x1p20;
#ifdef _WIN32
  MEMORYSTATUSEX status{.dwLength = sizeof status};
  return GlobalMemoryStatusEx(&status) ? static_cast<double>(status.ullAvailPageFile) : HUGE_VAL;
#else
  return static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
#endif
}

}  // namespace

void RequireMemory(double bytes, const std::string& work) {
  if (const double free = FreeMemory(); bytes > free) {
    throw InputError(
        "{} needs about {:.1f} GB of memory, and {:.1f} GB is free; GLASSPROOF_MEMORY sets that "
        "limit, in MiB",
        work, bytes / 1e9, free / 1e9);
  }
}

}  // namespace glassproof
