// What we know of one of the program's objects is kept in that object, and goes when it does. So
// nothing of the program's is kept alive, and no address is mistaken for an earlier object's.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "frame/d3d11/bindings.h"

namespace glassproof::capture {

// A kind of note has a `kTag` of its own.
template <class Note>
class Attached final : public IUnknown {  // NOLINT(*-virtual-class-destructor)
 public:
  // It takes the place of any that is there.
  static void To(ID3D11DeviceChild* object, std::shared_ptr<Note> note) {
    auto* attached = new Attached(std::move(note));
    object->SetPrivateDataInterface(kKey, attached);
    attached->Release();
  }

  // Null if it has none.
  static std::shared_ptr<Note> Of(ID3D11DeviceChild* object) {
    ComPtr<IUnknown> found;
    UINT size = sizeof(IUnknown*);
    object->GetPrivateData(kKey, &size, static_cast<void*>(found.GetAddressOf()));
    return found ? static_cast<Attached*>(found.Get())->note_ : nullptr;
  }

  HRESULT STDMETHODCALLTYPE QueryInterface(REFIID, void** other) noexcept override {
    *other = nullptr;
    return E_NOINTERFACE;
  }
  ULONG STDMETHODCALLTYPE AddRef() noexcept override { return ++references_; }
  ULONG STDMETHODCALLTYPE Release() noexcept override {
    const ULONG left = --references_;
    if (left == 0) delete this;
    return left;
  }

 private:
  static constexpr GUID kKey{
      0x7be0c1a4, 0x51d3, 0x4e8f, {0x9a, 0x26, 0x3c, 0xd1, 0x70, 0x5e, 0xb2, Note::kTag}};

  explicit Attached(std::shared_ptr<Note> note) : note_(std::move(note)) {}

  std::shared_ptr<Note> note_;
  std::atomic<ULONG> references_ = 1;
};

// Direct3D gives back neither of these.
struct ShaderNote {
  static constexpr unsigned char kTag = 1;

  frame::Shader shader;
  std::string bytecode;
  frame::Id<frame::Shader> id;  // once it is recorded
};
struct LayoutNote {
  static constexpr unsigned char kTag = 2;

  frame::InputLayout layout;
  std::string signature;
  frame::Id<frame::InputLayout> id;
};

}  // namespace glassproof::capture
