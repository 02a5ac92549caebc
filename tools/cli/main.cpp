// The command line, and the one place where an error becomes an exit status.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <exception>
#include <filesystem>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cli/commands.h"
#include "report/report_folder.h"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>

#include "device/compiler.h"
#endif

namespace glassproof {
namespace {

using Action = std::function<Status()>;

// A command whose options live as long as the parser, and which sets `action` when it is chosen.
template <class Options>
class Command {
 public:
  Command(CLI::App& app, Action& action, const char* name, const char* help,
          Status (*run)(const Options&))
      : app_(app.add_subcommand(name, help)) {
    app_->callback([&action, run, options = options_] { action = [=] { return run(*options); }; });
  }

  Options* operator->() { return options_.get(); }
  Options& operator*() { return *options_; }
  CLI::App& App() { return *app_; }

  template <class Value>
  CLI::Option* Option(const char* name, Value& value, const char* help) {
    return app_->add_option(name, value, help)->capture_default_str();
  }

  // A default outside the range stands for "not given", and is not shown.
  void Within(const char* name, int& value, int low, int high, const char* help) {
    CLI::Option* option = Option(name, value, help)->check(CLI::Range(low, high));
    if (value < low) option->default_str("");
  }

  CLI::Option* File(const char* name, fs::path& path, const char* help) {
    const auto set = [&path](const std::string& text) { path = PathFromUtf8(text); };
    return app_->add_option_function<std::string>(name, set, help)
        ->type_name("PATH")
        ->default_str(ToUtf8(path));
  }

  CLI::Option* Files(const char* name, std::vector<fs::path>& paths, const char* help) {
    const auto set = [&paths](const std::vector<std::string>& names) {
      for (const std::string& text : names) paths.push_back(PathFromUtf8(text));
    };
    return app_->add_option_function<std::vector<std::string>>(name, set, help);
  }

  template <class Value>
  void Choice(const char* name, Value& value, const std::map<std::string, Value>& choices,
              const char* help) {
    const auto set = [&value, choices](const std::string& text) { value = choices.at(text); };
    app_->add_option_function<std::string>(name, set, help)
        ->transform(CLI::IsMember(choices, CLI::ignore_case));
  }

  void Device(GpuOptions& gpu) {
    Option("--adapter", gpu.adapter, "The adapter's number, part of its name, or warp");
    app_->add_flag("--require-hardware", gpu.require_hardware, "Refuse a software device");
  }

  void DeviceAndCompiler(GpuOptions& gpu) {
    Device(gpu);
    Choice("--compiler", gpu.compiler,
           {{"auto", Compiler::Auto}, {"microsoft", Compiler::Microsoft}, {"wine", Compiler::Wine}},
           "Whose HLSL compiler; auto, unless given, is Microsoft's where there is one");
  }

  void DeviceAndShaders(GpuOptions& gpu) {
    DeviceAndCompiler(gpu);
    File("--shaders", gpu.shaders, "A folder of edited copies of the files in shaders/");
  }

  void Shader(ShaderOptions& shader) {
    const auto pairs = [this](const char* name, auto& list, const char* form, const char* help) {
      app_->add_option(name, list, help)->type_name(form)->allow_extra_args(false);
    };
    Option("--entry", shader.entry, "The entry point; main unless given");
    Option("--stage", shader.stage, "Compute if the entry point has [numthreads], unless given")
        ->transform(CLI::IsMember({"ps", "cs"}, CLI::ignore_case));
    Option("--size", shader.size, "The first texture's, or 512x512, unless given")
        ->type_name("WxH");
    pairs("--texture", shader.textures, "NAME=FILE", "An image for the texture of that HLSL name");
    pairs("--set", shader.constants, "NAME=V,V,...", "The numbers of the constant of that name");
    pairs("-D,--define", shader.defines, "NAME[=TEXT]", "A macro for the compiler");
    pairs("-I", shader.include_folders, "DIR", "A folder in which to look for includes");
    Option("--unset", shader.unset, "What an input gets that nobody gave; generic unless given")
        ->transform(CLI::IsMember({"generic", "zero"}, CLI::ignore_case));
    Option("--groups", shader.groups, "The size of the dispatch; guessed unless given")
        ->type_name("X,Y,Z");
    Option("--format", shader.format, "The targets' format, such as rgba8 or rgba16f")
        ->type_name("NAME");
    Option("--min-proved", shader.min_proved, "The share of each output that must be proved")
        ->type_name("SHARE");
  }

 private:
  CLI::App* app_;
  std::shared_ptr<Options> options_ = std::make_shared<Options>();
};

void AddPortableCommands(CLI::App& app, Action& action) {
  Command render(app, action, "render", "Draw a scene", Render);
  render.File("scene", render->scene, "The scene file")->required();
  render.File("-o,--out", render->output, "The PNG to write")->required();
  render.Choice("--backend", render->reference, {{"d3d11", false}, {"reference", true}},
                "What draws it; d3d11 unless given");
  const std::map<std::string, Path> paths{{"auto", Path::Auto},
                                          {"direct", Path::Direct},
                                          {"pixel", Path::Pixel},
                                          {"compute", Path::Compute}};
  render.Choice("--path", render->path, paths, "How the GPU draws it; auto unless given");
  render.File("--dump", render->dump, "A folder for a picture of every pass");
  render.DeviceAndShaders(render->gpu);

  Command diff(app, action, "diff", "Compare two images or two folders", Diff);
  diff.File("a", diff->a, "An image or a folder")->required();
  diff.File("b", diff->b, "Another")->required();
  diff.File("-o,--out", diff->output, "Where to write the heat map (a folder, for folders)");
  diff.Option("--tolerance", diff->tolerance, "Levels by which a channel may differ");
  diff.App().add_flag("--ignore-hidden", diff->ignore_hidden, "Ignore colour under alpha 0");

  Command merge(app, action, "merge", "Join the reports of shards and devices into one", Merge);
  merge.Files("runs", merge->runs, "The folders that verify wrote")->required();
  merge.File("--out", merge->output, "The folder for the joined report")->required();

  Command icon(app, action, "import", "Turn an icon into a scene of glass layers", Import);
  icon.File("icon", icon->icon, "An SVG, a PNG or an Icon Composer bundle")->required();
  icon.File("-o,--out", icon->output, "The folder for scene.json and its layers")->required();
  icon.Option("--size", icon->size, "The side of the frame, in pixels");
  icon.Choice("--appearance", icon->dark, {{"light", false}, {"dark", true}}, "light unless given");
}

#ifdef _WIN32
void AddGpuCommands(CLI::App& app, Action& action) {
  constexpr int kAny = std::numeric_limits<int>::max();

  Command check(app, action, "check", "Check any shader against what its own bytecode allows",
                CheckShader);
  check.File("shader", check->subject, "HLSL, compiled bytecode, or a job file (.json)")
      ->required();
  check.Shader(check->shader);
  check.File("--candidate", check->candidate,
             "A picture made elsewhere, to judge in place of the GPU's");
  check.App().add_flag("--strict", check->strict, "Fail on a hazard that is only possible");
  check.File("--out", check->output, "The folder for the report");
  check.DeviceAndCompiler(check->gpu);

  Command compare(app, action, "compare", "Judge and time a change to a shader", CompareShaders);
  compare.File("old", compare->before, "A shader, or a folder of edited copies of shaders/")
      ->required();
  compare.File("new", compare->after, "Another")->required();
  compare.Shader(compare->shader);
  compare.Option("--filter", compare->filter,
                 "For folders: only the fixtures that match this glob");
  compare.File("--out", compare->output, "The folder for the report");
  compare.DeviceAndCompiler(compare->gpu);

  Command verify(app, action, "verify", "Check the GPU against the reference, pass by pass",
                 Verify);
  verify.Files("scenes", verify->scenes,
               "Scene files and folders; the built-in fixtures unless given");
  verify.File("--out", verify->output, "The folder for the report");
  verify.Option("--filter", verify->filter, "Only the scenes whose names match this glob");
  verify.App().add_flag("--watch", verify->watch,
                        "Check again whenever a shader or scene is saved");
  verify.App().add_flag("--verbose", verify->verbose, "Also print each pass's error and tolerance");
  verify.App().add_flag("--accept", verify->accept, "Record the edits in --shaders as intended");
  verify.Option("--shard", verify->shard, "Only this part of the scenes, for merge")
      ->type_name("I/N");
  verify.DeviceAndShaders(verify->gpu);

  Command bench(app, action, "bench", "Time passes and frames", Bench);
  bench.App()
      .add_option("--resolutions", bench->resolutions, "From 720p, 1080p, 1440p, 4k and WxH")
      ->delimiter(',');
  bench.Option("--filter", bench->filter, "Only the benchmarks whose names match this regex");
  bench.File("--out", bench->output, "The folder for bench.json and bench.html");
  bench.File("--baseline", bench->baseline, "An earlier bench.json; a slowdown gives status 1");
  bench.DeviceAndShaders(bench->gpu);

  Command sweep(app, action, "sweep", "Verify random scenes and shrink any failure", Sweep);
  sweep.Option("--seed", sweep->seed, "Of the first scene; each next one's is one more");
  sweep.Within("--count", sweep->count, 1, kAny, "How many scenes");
  sweep.File("--out", sweep->output, "The folder for the report and the shrunk scenes");
  sweep.DeviceAndShaders(sweep->gpu);

  Command mutate(app, action, "mutate", "Measure which faults verify catches", Mutate);
  mutate.File("--out", mutate->output, "The folder for mutants.json");
  mutate.Option("--filter", mutate->filter,
                "Only the shader files whose names match one of these globs, with commas between; "
                "\"host\" for the host faults");
  mutate.Option("--fixtures", mutate->fixtures, "Only the fixtures whose names match this glob");
  mutate.Within("--sample", mutate->sample, 1, kAny,
                "Try only this many mutants, picked by --seed");
  mutate.Option("--seed", mutate->seed, "Picks the sample");
  mutate.Within(
      "--threshold", mutate->threshold, 0, 255,
      "Levels of the fixed threshold to compare with; the least that passes unless given");
  mutate.Within("--time-limit", mutate->time_limit, 1, kAny, "Seconds that one scene may take");
  mutate.Within("--jobs", mutate->jobs, 1, 64, "Worker processes");
  mutate.Option("--worker-from", mutate->worker_from, "")->group("");
  mutate.DeviceAndShaders(mutate->gpu);

  Command info(app, action, "info", "List the adapters, the runtime and the shader compiler", Info);
  info.DeviceAndCompiler(*info);

  Command demo(app, action, "demo", "Open the interactive demo", Demo);
  demo.File("scene", demo->scene, "A scene to start from");
  demo.Device(demo->gpu);

  Command bytecode(app, action, "bytecode", "For tools/compile-shaders", Bytecode);
  bytecode.App().group("");
  bytecode.File("shaders", bytecode->shaders, "")->required();
  bytecode.File("out", bytecode->output, "")->required();
}
#endif

// An empty value, as from a shell variable that was never set, would pass for "not given".
void RefuseEmptyValues(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    if (option->get_items_expected_min() == 0) continue;  // a flag
    option->check(
        [](const std::string& text) { return std::string(text.empty() ? "is empty" : ""); });
  }
}

// Bad usage stops a run too, so the last report in its folder must not stand for it.
void WithdrawReport(const CLI::App& command, const std::string& error) try {
  const std::map<std::string, ReportKind> kinds{
      {"check", ReportKind::Results},  {"compare", ReportKind::Results},
      {"verify", ReportKind::Results}, {"sweep", ReportKind::Results},
      {"merge", ReportKind::Results},  {"bench", ReportKind::Timings},
      {"mutate", ReportKind::Mutants}};
  if (!kinds.contains(command.get_name())) return;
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
  ReportFolder(PathFromUtf8(folder), kinds.at(command.get_name()), inputs).Withdraw(error);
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
  Action action = [&] {
    std::cerr << app.help();
    return Status::BadInput;
  };
#ifdef _WIN32
  AddGpuCommands(app, action);
#endif
  AddPortableCommands(app, action);
  for (CLI::App* command : app.get_subcommands({})) {
    command->allow_windows_style_options(false);  // or /tmp/scene.json would be an option
    RefuseEmptyValues(*command);
  }
  app.allow_windows_style_options(false);

  try {
    std::ranges::reverse(arguments);
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (app.exit(error) == 0) return Status::Passed;
    for (const CLI::App* command : app.get_subcommands()) WithdrawReport(*command, error.what());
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
