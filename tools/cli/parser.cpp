// The command line, and the one place where an error becomes an exit status.
#include "cli/parser.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <functional>
#include <iostream>
#include <string>
#include <vector>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>

#include "device/compiler.h"
#endif

namespace glassproof {

void Command::Flag(const char* name, bool& value, const char* help) {
  last_ = app_.add_flag(name, value, help);
}

void Command::Text(const char* name, std::string& value, const char* help, const char* form) {
  last_ = app_.add_option(name, value, help)->capture_default_str()->type_name(form);
}

void Command::Number(const char* name, double& value, const char* help, const char* form) {
  last_ = app_.add_option(name, value, help)->capture_default_str()->type_name(form);
}

void Command::Number(const char* name, std::uint64_t& value, const char* help) {
  last_ = app_.add_option(name, value, help)->capture_default_str();
}

void Command::Number(const char* name, int& value, const char* help) {
  last_ = app_.add_option(name, value, help)->capture_default_str();
}

void Command::Within(const char* name, int& value, int low, int high, const char* help) {
  Number(name, value, help);
  last_->check(CLI::Range(low, high));
  if (value < low) last_->default_str("");
}

void Command::List(const char* name, std::vector<std::string>& values, const char* form,
                   const char* help, bool commas) {
  last_ = app_.add_option(name, values, help)->type_name(form)->allow_extra_args(false);
  if (commas) last_->delimiter(',');
}

void Command::File(const char* name, fs::path& path, const char* help) {
  const auto set = [&path](const std::string& text) { path = PathFromUtf8(text); };
  last_ = app_.add_option_function<std::string>(name, set, help)
              ->type_name("PATH")
              ->default_str(ToUtf8(path));
  Require(name[0] != '-');
}

void Command::Files(const char* name, std::vector<fs::path>& paths, const char* help) {
  const auto set = [&paths](const std::vector<std::string>& names) {
    for (const std::string& text : names) paths.push_back(PathFromUtf8(text));
  };
  last_ = app_.add_option_function<std::vector<std::string>>(name, set, help);
}

void Command::OneOf(const char* name, const std::vector<std::string>& words, const char* help,
                    const std::function<void(const std::string& word)>& take) {
  last_ = app_.add_option_function<std::string>(name, take, help)
              ->transform(CLI::IsMember(words, CLI::ignore_case));
}

void Command::Require(bool required) { last_->required(required); }
void Command::Hide() { last_->group(""); }

void Command::Device(GpuOptions& gpu) {
  Text("--adapter", gpu.adapter, "The adapter's number, part of its name, or warp");
  Flag("--require-hardware", gpu.require_hardware, "Refuse a software device");
}

void Command::DeviceAndCompiler(GpuOptions& gpu) {
  Device(gpu);
  Choice("--compiler", gpu.compiler,
         {{"auto", Compiler::Auto}, {"microsoft", Compiler::Microsoft}, {"wine", Compiler::Wine}},
         "Whose HLSL compiler; auto, unless given, is Microsoft's where there is one");
}

void Command::DeviceAndShaders(GpuOptions& gpu) {
  DeviceAndCompiler(gpu);
  File("--shaders", gpu.shaders, "A folder of edited copies of the files in shaders/");
}

namespace {

// An empty value, as from a shell variable that was never set, would pass for "not given".
void RefuseEmptyValues(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    if (option->get_items_expected_min() == 0) continue;  // a flag
    if (option->get_name() == "program") continue;        // another program's command line
    option->check(
        [](const std::string& text) { return std::string(text.empty() ? "is empty" : ""); });
  }
}

// Bad usage stops a run too, so the last report in its folder must not stand for it.
void WithdrawReport(const CLI::App& command, ReportKind kind, const std::string& error) try {
  const CLI::Option* out = command.get_option("--out");
  const std::string folder = out->results().empty() ? out->get_default_str() : out->results()[0];
  if (folder.empty() || out->results().size() > 1) return;

  // Any other word may have been meant as an input, or as a run to merge.
  std::vector<std::string> words = command.remaining();
  for (const CLI::Option* option : command.get_options()) {
    if (option != out)
      words.insert(words.end(), option->results().begin(), option->results().end());
  }
  std::vector<fs::path> inputs;
  for (const std::string& word : words) {
    if (!word.empty())
      inputs.insert(inputs.end(), {PathFromUtf8(word), PathFromUtf8(word) / "results.json"});
  }
  ReportFolder(PathFromUtf8(folder), kind, inputs).Withdraw(error);
} catch (const InputError&) {  // the usage is the error to tell
}

Status Complain(const std::exception& error, Status status) {
  std::cerr << "glassproof: " << InWords(error) << '\n';
  return status;
}

Status Run(std::vector<std::string> arguments) try {
  ExitCleanlyOnInterrupt();
  CLI::App app("Checks and times Direct3D 11 shaders against a CPU reference.", "glassproof");
  app.set_version_flag("--version", GLASSPROOF_VERSION);
  app.footer(
      "Exit status: 0 all passed, 1 a difference, 2 bad usage or input, 3 no usable device.");
  app.require_subcommand(0, 1);
  std::function<Status()> action = [&] {
    std::cerr << app.help();
    return Status::BadInput;
  };
  const std::vector<CommandSpec> specs = Commands();
  for (const CommandSpec& spec : specs) {
    CLI::App& sub = *app.add_subcommand(spec.name, spec.help ? spec.help : "");
    if (!spec.help) sub.group("");
    Command command(sub);
    sub.callback([&action, run = spec.declare(command)] { action = run; });
    sub.allow_windows_style_options(false);  // or /tmp/scene.json would be an option
    RefuseEmptyValues(sub);
  }
  app.allow_windows_style_options(false);

  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return Status::Passed;
    for (const CommandSpec& spec : specs) {
      if (spec.report && app.got_subcommand(spec.name))
        WithdrawReport(*app.get_subcommand(spec.name), *spec.report, error.what());
    }
    return Status::BadInput;
  }
  return action();
} catch (const DeviceError& error) {
  return Complain(error, Status::NoDevice);
#ifdef _WIN32
} catch (const detail::ShaderFailure& error) {
  return Complain(InputError(Explain(error)), Status::BadInput);
} catch (const detail::Failure& error) {
  return Complain(error, Status::NoDevice);
#endif
} catch (const std::exception& error) {
  return Complain(error, Status::BadInput);
}

}  // namespace
}  // namespace glassproof

#ifdef _WIN32
// Arguments and output are UTF-8, with plain newlines.
int wmain(int count, wchar_t** wide) {
  const glassproof::Utf8Console console;
  for (std::FILE* stream : {stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  std::vector<std::string> arguments;
  for (int i = 1; i < count; ++i) arguments.push_back(glassproof::WideToUtf8(wide[i]));
  return static_cast<int>(glassproof::Run(arguments));
}
#else
int main(int count, char** arguments) {
  return static_cast<int>(glassproof::Run({arguments + 1, arguments + count}));
}
#endif
