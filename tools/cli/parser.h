// The command line. Each command has a file of its own, which declares its options here.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/gpu_options.h"
#include "report/report_folder.h"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace glassproof {

inline constexpr const char* kDefaultOutput = "glassproof-out";

// One command's options. A file whose name has no dashes must be given. What each is read into
// must outlive the parser.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(app) {}

  void Flag(const char* name, bool& value, const char* help);
  void Text(const char* name, std::string& value, const char* help, const char* form = "TEXT");
  void Number(const char* name, double& value, const char* help, const char* form = "FLOAT");
  void Number(const char* name, std::uint64_t& value, const char* help);
  void Number(const char* name, int& value, const char* help);
  // A default outside the range stands for "not given", and is not shown.
  void Within(const char* name, int& value, int low, int high, const char* help);
  // It may be given many times, with one value each, or else with `commas` between them.
  void List(const char* name, std::vector<std::string>& values, const char* form, const char* help,
            bool commas = false);
  void File(const char* name, fs::path& path, const char* help);
  void Files(const char* name, std::vector<fs::path>& paths, const char* help);
  void OneOf(const char* name, const std::vector<std::string>& words, const char* help,
             const std::function<void(const std::string& word)>& take);

  template <class Value>
  void Choice(const char* name, Value& value, const std::map<std::string, Value>& choices,
              const char* help) {
    std::vector<std::string> words;
    words.reserve(choices.size());
    for (const auto& [word, meaning] : choices) words.push_back(word);
    OneOf(name, words, help,
          [&value, choices](const std::string& word) { value = choices.at(word); });
  }

  // These are about the option that was added last.
  void Require(bool required = true);
  void Hide();

  void Device(GpuOptions& gpu);
  void DeviceAndCompiler(GpuOptions& gpu);
  void DeviceAndShaders(GpuOptions& gpu);

 private:
  CLI::App& app_;
  CLI::Option* last_ = nullptr;
};

struct CommandSpec {
  const char *name, *help;  // one without help is not listed
  // Declares the options, and returns what runs once they are read.
  std::function<std::function<Status()>(Command& command)> declare;
  std::optional<ReportKind> report;  // that it writes to the folder of its --out
};

template <class Options>
CommandSpec SpecOf(const char* name, const char* help, void (*declare)(Command&, Options&),
                   Status (*run)(const Options&), std::optional<ReportKind> report = {}) {
  const auto both = [declare, run](Command& command) -> std::function<Status()> {
    const auto options = std::make_shared<Options>();
    declare(command, *options);
    return [options, run] { return run(*options); };
  };
  return {name, help, both, report};
}

// Those of this program.
std::vector<CommandSpec> Commands();

}  // namespace glassproof
