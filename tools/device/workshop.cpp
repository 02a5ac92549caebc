#include "device/workshop.h"

#include <fmt/format.h>
#include <windows.h>

#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <random>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

constexpr int kMostSeconds = 20;
constexpr std::size_t kMostMemory = std::size_t{1} << 30;
constexpr std::size_t kMostPrinted = std::size_t{16} << 20;
// As the shell and `timeout` report them.
constexpr int kTimedOut = 124, kNotFound = 127;

const char* ProgramName(Translator program) {
  return program == Translator::Glslang ? "glslangValidator" : "spirv-cross";
}

// Null on Windows.
template <class Function>
Function* OfWine(const wchar_t* library, const char* name) {
  const FARPROC entry = GetProcAddress(GetModuleHandleW(library), name);
  return reinterpret_cast<Function*>(reinterpret_cast<void*>(entry));
}

// On the PATH or in the Vulkan SDK, and never in the working folder. Empty if there is none.
fs::path WindowsProgram(Translator program) {
  const wchar_t *path = _wgetenv(L"PATH"), *sdk = _wgetenv(L"VULKAN_SDK");
  const std::wstring folders =
      std::wstring(path ? path : L"") + L';' + (sdk ? (fs::path(sdk) / "Bin").wstring() : L"");
  std::vector<wchar_t> found(1 << 15);
  SearchPathW(folders.c_str(), fs::path(ProgramName(program)).c_str(), L".exe",
              static_cast<DWORD>(found.size()), found.data(), nullptr);
  return found.data();
}

int RunOnWindows(const fs::path& program, const std::vector<std::string>& arguments,
                 const fs::path& folder) {
  std::wstring command = AsOneArgument(program.wstring());
  for (const std::string& argument : arguments)
    command += L' ' + AsOneArgument(PathFromUtf8(argument).wstring());
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  const auto create = [&](const char* name) {
    return CreateFileW((folder / name).c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited,
                       CREATE_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr);
  };
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdOutput = create("output"),
                       .hStdError = create("errors")};
  PROCESS_INFORMATION started{};
  DWORD status = kNotFound;
  HANDLE job = CreateJobObjectW(nullptr, nullptr);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{.ProcessMemoryLimit = kMostMemory};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY |
                                            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
  if (CreateProcessW(program.c_str(), command.data(), nullptr, nullptr, TRUE, DETACHED_PROCESS,
                     nullptr, folder.c_str(), &startup, &started)) {
    AssignProcessToJobObject(job, started.hProcess);
    if (WaitForSingleObject(started.hProcess, 1000 * kMostSeconds) == WAIT_TIMEOUT) {
      TerminateProcess(started.hProcess, kTimedOut);
      WaitForSingleObject(started.hProcess, INFINITE);
    }
    GetExitCodeProcess(started.hProcess, &status);
    CloseHandle(started.hThread);
    CloseHandle(started.hProcess);
  }
  for (HANDLE handle : {startup.hStdOutput, startup.hStdError, job}) CloseHandle(handle);
  return static_cast<int>(status);
}

std::string HostName(const fs::path& file) {
  const auto convert = OfWine<char*(const wchar_t*)>(L"kernel32", "wine_get_unix_file_name");
  char* converted = convert ? convert(fs::absolute(file).c_str()) : nullptr;
  const std::string name = converted ? converted : ToUtf8(file);
  HeapFree(GetProcessHeap(), 0, converted);
  return name;
}

// The launcher names a script that installs the programs.
int RunOnHost(const char* program, const std::vector<std::string>& arguments,
              const fs::path& folder) {
  const auto spawn = OfWine<LONG WINAPI(const char* const*, int)>(L"ntdll", "__wine_unix_spawnvp");
  if (!spawn) return kNotFound;
  const std::string script = fmt::format(
      R"(cd "$0" || exit
      command -v "$1" >/dev/null || [ -z "$GLASSPROOF_INSTALLER" ] || bash "$GLASSPROOF_INSTALLER"
      ulimit -c 0; ulimit -v {}; ulimit -f 131072
      exec timeout {} "$@" >output 2>errors)",
      kMostMemory / 1024, kMostSeconds);
  const std::string place = HostName(folder);
  std::vector<const char*> words{"/bin/sh", "-c", script.c_str(), place.c_str(), program};
  for (const std::string& argument : arguments) words.push_back(argument.c_str());
  words.push_back(nullptr);
  return spawn(words.data(), TRUE);
}

}  // namespace

std::wstring AsOneArgument(const std::wstring& text) {
  std::wstring quoted = L"\"";
  std::size_t slashes = 0;
  for (const wchar_t c : text) {
    if (c == L'"') quoted.append(slashes + 1, L'\\');
    slashes = c == L'\\' ? slashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(slashes, L'\\') + L'"';
}

Workshop::Workshop(fs::path subject) : subject_(std::move(subject)) {
  std::random_device random;
  folder_ = fs::temp_directory_path() / fmt::format("glassproof-{:08x}{:08x}", random(), random());
  MakeFolder(folder_);
}

Workshop::~Workshop() {
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

Translated Workshop::Run(Translator program, const std::vector<std::string>& arguments) const {
  const char* name = ProgramName(program);
  const fs::path own = WindowsProgram(program);
  const int status =
      own.empty() ? RunOnHost(name, arguments, folder_) : RunOnWindows(own, arguments, folder_);
  if (status == kNotFound) {
    throw InputError(
        "{}: needs the program {}, which is not on the PATH. On Windows, install the Vulkan SDK. "
        "On Debian, install glslang-tools and spirv-cross.",
        subject_, name);
  }
  Translated result{status == 0, ReadFile(File("output"), kMostPrinted),
                    ReadFile(File("errors"), kMostPrinted)};
  if (status == kTimedOut || result.errors.find("bad_alloc") != std::string::npos) {
    throw InputError("{}: {} needs more than {} s or {} MiB for it. Does a file include itself?",
                     subject_, name, kMostSeconds, kMostMemory >> 20);
  }
  std::erase(result.output, '\r');
  std::erase(result.errors, '\r');
  return result;
}

std::string Workshop::NameFor(Translator program, const fs::path& file) {
  return WindowsProgram(program).empty() ? HostName(file) : ToUtf8(fs::absolute(file));
}

}  // namespace glassproof
