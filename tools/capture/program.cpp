#include "capture/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <fstream>
#include <ios>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "device/test_device.h"
#include "device/workshop.h"

namespace glassproof::capture {
namespace {

std::shared_ptr<void> Owned(HANDLE handle) { return {handle, CloseHandle}; }

// As a shell would find it.
fs::path Find(const std::wstring& name) {
  std::vector<wchar_t> found(1 << 15);
  if (fs::is_regular_file(name)) return fs::absolute(name).make_preferred();
  if (!SearchPathW(nullptr, name.c_str(), L".exe", static_cast<DWORD>(found.size()), found.data(),
                   nullptr))
    throw InputError("{}: no such program", fs::path(name));
  return found.data();
}

// Zero if it is no program.
WORD MachineOf(const fs::path& file) {
  std::ifstream stream(file, std::ios::binary);
  IMAGE_DOS_HEADER stub{};
  IMAGE_NT_HEADERS32 header{};
  stream.read(reinterpret_cast<char*>(&stub), sizeof stub).seekg(stub.e_lfanew);
  stream.read(reinterpret_cast<char*>(&header), sizeof header);
  const bool is_program =
      stub.e_magic == IMAGE_DOS_SIGNATURE && header.Signature == IMAGE_NT_SIGNATURE;
  return is_program ? header.FileHeader.Machine : 0;
}

[[noreturn]] void RefuseAs32Bit(const fs::path& file) {
  throw InputError("{}: is a 32-bit program, and only 64-bit ones can be captured", file);
}

// A thread runs what is queued for it once its DLLs are ready, and before the program's own code.
void QueueHook(const PROCESS_INFORMATION& started) {
  fs::path hook = ProgramPath().parent_path() / "glassproof-hook.dll";
  if (!fs::is_regular_file(hook)) throw InputError("{}: no such file. capture needs it.", hook);
  const std::wstring name = hook.make_preferred().wstring();
  const std::size_t bytes = (name.size() + 1) * sizeof(wchar_t);
  void* there = VirtualAllocEx(started.hProcess, nullptr, bytes, MEM_COMMIT, PAGE_READWRITE);
  void* load =
      reinterpret_cast<void*>(GetProcAddress(GetModuleHandleW(L"kernel32"), "LoadLibraryW"));
  if (!there || !WriteProcessMemory(started.hProcess, there, name.c_str(), bytes, nullptr) ||
      !QueueUserAPC(reinterpret_cast<PAPCFUNC>(load), started.hThread,
                    reinterpret_cast<ULONG_PTR>(there)))
    throw InputError("the hook cannot be put into the program (error {})", GetLastError());
}

}  // namespace

Program::Program(const std::vector<std::wstring>& command, const Orders& orders,
                 const fs::path& folder)
    : job_(Owned(CreateJobObjectW(nullptr, nullptr))) {
  const fs::path file = Find(command[0]), named = command[0];
  const WORD machine = MachineOf(file);
  // On Windows, a .NET program for that machine may yet run with 64 bits.
  if (machine == IMAGE_FILE_MACHINE_I386 && !WineVersion().empty()) RefuseAs32Bit(named);
  if (machine != IMAGE_FILE_MACHINE_I386 && machine != IMAGE_FILE_MACHINE_AMD64)
    throw InputError("{}: is no Windows program for x86-64", named);

  std::wstring line = AsOneArgument(file.wstring());
  for (std::size_t i = 1; i < command.size(); ++i) {
    const bool plain = !command[i].empty() && command[i].find_first_of(L" \t\n\"") == line.npos;
    line += L' ' + (plain ? command[i] : AsOneArgument(command[i]));
  }
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(file.c_str(), line.data(), nullptr, nullptr, TRUE, CREATE_SUSPENDED, nullptr,
                      nullptr, &startup, &started))
    throw InputError("{}: cannot be started (error {})", named, GetLastError());
  process_ = Owned(started.hProcess);
  const Handle thread = Owned(started.hThread);
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                            JOB_OBJECT_LIMIT_SILENT_BREAKAWAY_OK |
                                            JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
  AssignProcessToJobObject(job_.get(), started.hProcess);
  if (BOOL narrow = FALSE; IsWow64Process(started.hProcess, &narrow) && narrow)
    RefuseAs32Bit(named);

  memory_ =
      Owned(CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, sizeof(Session),
                               Session::NameFor(started.dwProcessId).c_str()));
  session_ = {static_cast<Session*>(MapViewOfFile(memory_.get(), FILE_MAP_WRITE, 0, 0, 0)),
              UnmapViewOfFile};
  if (!session_) throw InputError("no memory can be shared with the program");
  session_->orders = orders;
  fs::absolute(folder).wstring().copy(session_->folder, std::size(session_->folder) - 1);
  QueueHook(started);
  ResumeThread(started.hThread);
}

std::optional<DWORD> Program::Await(std::chrono::milliseconds patience) const {
  if (WaitForSingleObject(process_.get(), static_cast<DWORD>(patience.count())) == WAIT_TIMEOUT)
    return {};
  DWORD code = 0;
  GetExitCodeProcess(process_.get(), &code);
  return code;
}

void Program::AskToClose() const {
  EnumWindows(
      [](HWND window, LPARAM wanted) -> BOOL {
        DWORD owner = 0;
        GetWindowThreadProcessId(window, &owner);
        if (owner == static_cast<DWORD>(wanted) && IsWindowVisible(window))
          PostMessageW(window, WM_CLOSE, 0, 0);
        return TRUE;
      },
      GetProcessId(process_.get()));
}

void Program::Kill() const {
  TerminateProcess(process_.get(), 1);
  Await(std::chrono::seconds(5));
}

bool IsCrash(DWORD code) { return code >> 24 == 0xc0 || code >> 24 == 0x80 || code == 0xe06d7363; }

std::string EndInWords(DWORD code) {
  constexpr std::pair<DWORD, const char*> kCauses[] = {
      {0xc0000005, "an access violation"},   {0xc000001d, "an illegal instruction"},
      {0xc0000094, "a division by zero"},    {0xc00000fd, "a stack overflow"},
      {0xc0000409, "a failed check"},        {0xc0000135, "a DLL that it needs is missing"},
      {0xe06d7363, "an uncaught exception"}, {0xc0000139, "a DLL lacks a function that it needs"}};
  if (!IsCrash(code)) return fmt::format("exited with status {}", static_cast<int>(code));
  const auto* cause = std::ranges::find(kCauses, code, &std::pair<DWORD, const char*>::first);
  return cause == std::end(kCauses) ? fmt::format("crashed (0x{:08X})", code)
                                    : fmt::format("crashed (0x{:08X}: {})", code, cause->second);
}

}  // namespace glassproof::capture
