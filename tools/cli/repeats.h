// --shard and --watch, which verify and check share.
#pragma once

#include <windows.h>

#include <cstddef>
#include <cstdio>
#include <functional>
#include <optional>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "device/compiler.h"
#include "io/hash.h"
#include "io/text.h"
#include "report/run_report.h"

namespace glassproof {

// Keeps every Nth of `all`, which have names, if `text` is not empty. All the shards of one run
// have the same `suite`. Throws InputError.
template <class Named>
std::optional<Shard> TakeShard(const std::string& text, std::vector<Named>& all, const char* noun,
                               Hash suite = {}) {
  if (text.empty()) return {};
  Shard shard;
  char slash = 0;
  std::istringstream parts(text);
  if (!(parts >> shard.index >> slash >> shard.count) || slash != '/' || !parts.eof() ||
      shard.index < 1 || shard.index > shard.count)
    throw InputError("--shard: {} is not I/N, with I from 1 to N", Quoted(text));
  if (shard.index > std::ssize(all))
    throw InputError("--shard {} would check nothing: there are only {} {}", text, all.size(),
                     noun);
  for (const Named& one : all) suite.Add(one.name);
  shard.suite = fmt::format("{:016x}", suite.Value());
  std::vector<Named> whole = std::exchange(all, {});
  for (std::size_t i = shard.index - 1; i < whole.size(); i += shard.count)
    all.push_back(std::move(whole[i]));
  return shard;
}

// Until Ctrl-C or the loss of the device. Bad input is printed, and watching goes on.
[[noreturn]] inline void Watch(const std::function<void()>& run,
                               const std::function<bool()>& has_changed) {
  for (;;) {
    try {
      run();
    } catch (const InputError& error) {
      Print(stderr, "glassproof: {}", error.what());
    } catch (const detail::ShaderFailure& error) {
      Print(stderr, "glassproof: {}", Explain(error));
    }
    Print("Watching for changes; Ctrl-C ends.");
    while (!has_changed()) Sleep(150);
    Sleep(50);  // lets a save finish
  }
}

}  // namespace glassproof
