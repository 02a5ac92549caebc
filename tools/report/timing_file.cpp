#include <utf8.h>

#include <cstddef>
#include <filesystem>
#include <map>
#include <sstream>
#include <string>

#include "io/json_file.h"
#include "report/timings.h"

namespace glassproof {
namespace {

// Without what Google Benchmark appends, such as /repeats:5 and /manual_time.
std::string BareName(const std::string& name) {
  std::string bare;
  std::istringstream parts(name);
  for (std::string part; std::getline(parts, part, '/');) {
    const bool appended = part.find(':') != std::string::npos || part == "manual_time" ||
                          part == "real_time" || part == "process_time";
    if (!appended) bare += (bare.empty() ? "" : "/") + part;
  }
  return bare;
}

bool HasTime(const JsonValue& row) {
  for (const char* key : {"error_occurred", "skipped"}) {
    if (const auto flag = row.Find(key); flag && flag->Boolean()) return false;
  }
  const auto type = row.Find("run_type");
  return !type || type->String() == "iteration";
}

}  // namespace

Timings ReadTimings(const fs::path& bench_json) {
  constexpr double kInMilliseconds[] = {1e-6, 1e-3, 1, 1e3};
  std::string bytes = ReadFile(bench_json, std::size_t{64} << 20);
  // Some baselines hold the name of their host in its own code page. UTF-16 has zeros.
  if (bytes.find('\0') == bytes.npos) bytes = utf8::replace_invalid(bytes);
  const JsonFile file(bytes, ToUtf8(bench_json));
  const auto adapter = file.Root().Section("context").Find("adapter");
  Timings timings{adapter ? adapter->String() : ""};
  std::map<std::string, std::size_t> places;
  for (const JsonValue& row : file.Root().Require("benchmarks").Items()) {
    if (!HasTime(row)) continue;
    const std::string name = BareName(row.Require("name").String());
    const auto [place, is_new] = places.try_emplace(name, timings.entries.size());
    if (is_new) timings.entries.push_back({name, {}});
    if (const auto count = row.Find("instructions"))
      timings.entries[place->second].instructions = count->Number();
    const JsonValue time = row.Require("real_time");
    if (time.Number() < 0) time.FailExpecting("a time of zero or more");
    const auto unit = row.Find("time_unit");
    timings.entries[place->second].milliseconds.push_back(
        time.Number() * kInMilliseconds[unit ? unit->OneOf({"ns", "us", "ms", "s"}) : 0]);
  }
  return timings;
}

}  // namespace glassproof
