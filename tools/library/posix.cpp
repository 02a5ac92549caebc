// There is no Direct3D here, and no compiler. Bytecode is read as it is, and for any other source
// the program `glassproof` is asked, which has the compiler under Wine.
#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "check/job_words.h"
#include "check/stored_shader.h"
#include "library/host.h"

namespace glassproof {
namespace {

struct Scratch {
  Scratch() {
    std::string name = (fs::temp_directory_path() / "glassproof-XXXXXX").string();
    if (!mkdtemp(name.data())) throw InputError("{}: cannot make the folder", name);
    folder = name;
  }
  Scratch(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  fs::path folder;
};

// The arguments choose among overloads only by their count.
std::vector<std::string> WordsToCompile(const JobPass& pass) {
  std::vector<std::string> words{"compile", ToUtf8(fs::absolute(pass.shader)),
                                 "--entry=" + pass.entry};
  if (pass.stage) words.push_back(fmt::format("--stage={}", WordFor(*pass.stage, kStages)));
  for (const auto& [name, value] : pass.defines)
    words.push_back(fmt::format("--define={}={}", name, value));
  for (const fs::path& folder : pass.include_folders)
    words.insert(words.end(), {"-I", ToUtf8(fs::absolute(folder))});
  for (const std::string& flag : pass.flags) words.push_back("--flag=" + flag);
  if (pass.function.empty()) return words;
  words.push_back("--function=" + pass.function);
  if (const auto given = pass.constants.find(kArguments); given != pass.constants.end())
    words.push_back(fmt::format("--args={}", fmt::join(std::vector(given->second.size(), 0), ",")));
  return words;
}

CompiledShader CompiledByProgram(const JobPass& pass, std::vector<std::string> words) {
  const Scratch scratch;
  const fs::path bytecode = scratch.folder / "shader.cso",
                 details = scratch.folder / "details.json", said = scratch.folder / "said";
  const char* named = std::getenv("GLASSPROOF_PROGRAM");
  words.insert(words.begin(), named ? named : "glassproof");
  words.insert(words.end(), {"-o", bytecode, "--details", details});
  std::vector<char*> arguments;
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, said.c_str(), O_WRONLY | O_CREAT, 0600);
  pid_t child = 0;
  const int error =
      posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw InputError(
        "{}: this system has no HLSL compiler, and the program {} could not be started to compile "
        "it. Put the installed glassproof on the PATH, name it in GLASSPROOF_PROGRAM, or give "
        "bytecode.",
        pass.shader, words[0]);
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0)
    throw InputError("{}: {}", pass.shader, ReadFile(said, kMostShaderBytes));
  return Restored(ToUtf8(pass.shader), ReadFile(bytecode, kMostShaderBytes),
                  JsonFile(ReadFile(details, kMaxJsonBytes), "details").Root());
}

}  // namespace

ShaderLoader HostLoader() {
  return [](const JobPass& pass, const CompiledShader*) {
    std::string bytes = ReadFile(pass.shader, kMostShaderBytes);
    if (bytes.starts_with("DXBC") && pass.function.empty())
      return Restored(ToUtf8(pass.shader), std::move(bytes), JsonFile("{}", "").Root());
    // Starting Wine takes a second. A test is taken not to rewrite a header between two runs.
    static std::map<std::pair<std::vector<std::string>, std::string>, CompiledShader> known;
    const std::pair key(WordsToCompile(pass), bytes);
    if (!known.contains(key)) known.emplace(key, CompiledByProgram(pass, key.first));
    return known.at(key);
  };
}

std::string HostCompiler() { return "that of glassproof compile, unless bytecode was given"; }

std::optional<Device> HostDevice(std::string& why) {
  why = "this is not a Windows program";
  return {};
}

}  // namespace glassproof
