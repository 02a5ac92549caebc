#include "capture/hook/patches.h"

#include <psapi.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <unordered_map>
#include <utility>
#include <vector>

namespace glassproof::capture {
namespace {

template <class Value>
void Overwrite(Value& place, Value value) {
  MEMORY_BASIC_INFORMATION page{};
  VirtualQuery(&place, &page, sizeof page);
  const bool is_code = (page.Protect & 0xf0) != 0;
  DWORD protection = 0;
  if (!VirtualProtect(&place, sizeof place, is_code ? PAGE_EXECUTE_READWRITE : PAGE_READWRITE,
                      &protection))
    return;
  place = value;
  VirtualProtect(&place, sizeof place, protection, &protection);
}

// A module as it lies in memory.
struct Image {
  template <class Item>
  Item* At(DWORD offset) const {
    return reinterpret_cast<Item*>(reinterpret_cast<char*>(module) + offset);
  }
  const IMAGE_OPTIONAL_HEADER64& Header() const {
    return At<IMAGE_NT_HEADERS64>(At<IMAGE_DOS_HEADER>(0)->e_lfanew)->OptionalHeader;
  }
  template <class Item>
  Item* Directory(int which) const {
    const DWORD offset = Header().Magic == IMAGE_NT_OPTIONAL_HDR64_MAGIC
                             ? Header().DataDirectory[which].VirtualAddress
                             : 0;
    return offset == 0 ? nullptr : At<Item>(offset);
  }

  HMODULE module;
};

// An export is an offset of 32 bits, so a jump to ours must lie near the module. Zero if none can.
DWORD OffsetOfJump(const Image& image, void* to) {
  constexpr DWORD kStep = 1 << 16;
  constexpr std::uint8_t kJump[] = {0xff, 0x25, 0, 0, 0, 0};  // to the address that follows
  for (DWORD offset = (image.Header().SizeOfImage / kStep + 1) * kStep; offset < 1u << 31;
       offset += kStep) {
    auto* code = static_cast<std::uint8_t*>(
        VirtualAlloc(image.At<void>(offset), kStep, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE));
    if (!code) continue;
    std::memcpy(std::ranges::copy(kJump, code).out, static_cast<void*>(&to), sizeof to);
    DWORD protection = 0;
    return VirtualProtect(code, kStep, PAGE_EXECUTE_READ, &protection) ? offset : 0;
  }
  return 0;
}

void RedirectImports(void* real, void* ours) {
  std::vector<HMODULE> modules(4096);
  DWORD bytes = 0;
  EnumProcessModules(GetCurrentProcess(), modules.data(),
                     static_cast<DWORD>(modules.size() * sizeof(HMODULE)), &bytes);
  modules.resize(std::min(modules.size(), bytes / sizeof(HMODULE)));
  for (HMODULE module : modules) {
    const Image image{module};
    for (auto* from = image.Directory<IMAGE_IMPORT_DESCRIPTOR>(IMAGE_DIRECTORY_ENTRY_IMPORT);
         from && from->Name != 0; ++from) {
      for (void** address = image.At<void*>(from->FirstThunk); *address; ++address) {
        if (*address == real) Overwrite(*address, ours);
      }
    }
  }
}

void* ModuleOf(void* address) {
  MEMORY_BASIC_INFORMATION page{};
  VirtualQuery(address, &page, sizeof page);
  return page.AllocationBase;
}

const DWORD kInsideSlot = TlsAlloc();

// The real methods, by the places in tables where they stood. It outlives the program's last call.
SRWLOCK reals_lock = SRWLOCK_INIT;
auto& reals = *new std::unordered_map<void**, void*>;

}  // namespace

void* RedirectExport(HMODULE module, const char* name, void* ours) {
  const Image image{module};
  void* real = reinterpret_cast<void*>(GetProcAddress(module, name));
  const DWORD jump = real ? OffsetOfJump(image, ours) : 0;
  if (jump == 0) return nullptr;
  const auto& exports = *image.Directory<IMAGE_EXPORT_DIRECTORY>(IMAGE_DIRECTORY_ENTRY_EXPORT);
  for (DWORD i = 0; i < exports.NumberOfNames; ++i) {
    if (std::strcmp(image.At<char>(image.At<DWORD>(exports.AddressOfNames)[i]), name) != 0)
      continue;
    const WORD ordinal = image.At<WORD>(exports.AddressOfNameOrdinals)[i];
    Overwrite(image.At<DWORD>(exports.AddressOfFunctions)[ordinal], jump);
  }
  RedirectImports(real, ours);
  return real;
}

Inside::Inside() : was_already(TlsGetValue(kInsideSlot) != nullptr) {
  if (!was_already) TlsSetValue(kInsideSlot, this);
}

Inside::~Inside() {
  if (!was_already) TlsSetValue(kInsideSlot, nullptr);
}

Hooks::Probe::Probe() {
  static constexpr auto kTellers = []<std::size_t... kSlots>(std::index_sequence<kSlots...>) {
    return std::array<void (*)(Probe*), sizeof...(kSlots)>{
        [](Probe* probe) { probe->slot = kSlots; }...};
  }
  (std::make_index_sequence<160>());
  table = kTellers.data();
}

void Hooks::Install(void* object) {
  if (!object) return;
  void** table = *static_cast<void***>(object);
  for (Entry& entry : entries_) {
    void*& place = table[entry.slot];
    if (place == entry.ours || place == entry.stranger) continue;
    AcquireSRWLockExclusive(&reals_lock);
    void* const found = place;
    const auto known = reals.find(&place);
    if (known != reals.end() && found != entry.ours && ModuleOf(found) != ModuleOf(known->second)) {
      entry.stranger = found;
    } else if (found != entry.ours) {
      reals[&place] = found;
      if (!entry.first_real) entry.first_real = found;
      Overwrite(place, entry.ours);
    }
    ReleaseSRWLockExclusive(&reals_lock);
  }
}

// A table that is not known is a copy of one that is.
void* Hooks::RealOf(void* object, std::size_t index) const {
  const Entry& entry = entries_[index];
  AcquireSRWLockShared(&reals_lock);
  const auto known = reals.find(*static_cast<void***>(object) + entry.slot);
  void* const real = known == reals.end() ? entry.first_real : known->second;
  ReleaseSRWLockShared(&reals_lock);
  return real;
}

}  // namespace glassproof::capture
