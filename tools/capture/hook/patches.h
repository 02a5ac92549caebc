// Puts our functions in the place of a DLL's exports and of an interface's methods. Only tables of
// addresses are changed, and no code.
#pragma once

#include <windows.h>

#include <cstddef>
#include <cstring>
#include <vector>

namespace glassproof::capture {

// For all that have imported it, and all that will. Returns the real one, or null.
void* RedirectExport(HMODULE module, const char* name, void* ours);

// While one lives, this thread's calls go straight to the real methods: they are Direct3D's own, or
// ours.
class Inside {
 public:
  Inside();
  Inside(const Inside&) = delete;
  ~Inside();

  const bool was_already;
};

// Some methods of one interface.
class Hooks {
 public:
  // The handler has no captures. It gets a function that makes the real call, and its arguments.
  template <auto kMethod, class Handler>
  void Add(Handler) {
    using Hook = Thunk<kMethod, Handler, decltype(kMethod)>;
    Hook::hooks = this, Hook::index = entries_.size();
    entries_.push_back({SlotOf(kMethod), reinterpret_cast<void*>(&Hook::Enter)});
  }

  // In the table of an object, which may be null, and of all that share it. Windows rewrites the
  // table of a context as it goes, so this is done again after each call.
  void Install(void* object);

 private:
  struct Entry {
    std::size_t slot;
    void* ours;
    void* first_real = nullptr;
    void* stranger = nullptr;  // another program's hook, which lies over ours
  };

  template <auto kMethod, class Handler, class Method>
  struct Thunk;
  template <auto kMethod, class Handler, class Interface, class Result, class... Arguments>
  struct Thunk<kMethod, Handler, Result (STDMETHODCALLTYPE Interface::*)(Arguments...)> {
    static Result STDMETHODCALLTYPE Enter(Interface* self, Arguments... arguments) {
      const auto real = [&] {
        const Renewal renewal{hooks, self};
        return reinterpret_cast<decltype(&Enter)>(hooks->RealOf(self, index))(self, arguments...);
      };
      const Inside inside;
      if (inside.was_already) return real();
      return Handler()(real, self, arguments...);
    }

    static inline Hooks* hooks;
    static inline std::size_t index;
  };

  struct Renewal {
    ~Renewal() { hooks->Install(object); }
    Hooks* hooks;
    void* object;
  };

  // Compilers keep a method's slot in their own ways, so it is called on an object that tells.
  struct Probe {
    Probe();
    const void* table;
    std::size_t slot = 0;
  };
  template <class Interface, class Method>
  static std::size_t SlotOf(Method Interface::*method) {
    Probe probe;
    Interface* volatile object = reinterpret_cast<Interface*>(&probe);
    void (STDMETHODCALLTYPE Interface::*plain)() = nullptr;
    std::memcpy(static_cast<void*>(&plain), static_cast<void*>(&method), sizeof plain);
    (object->*plain)();
    return probe.slot;
  }

  void* RealOf(void* object, std::size_t index) const;

  std::vector<Entry> entries_;
};

}  // namespace glassproof::capture
