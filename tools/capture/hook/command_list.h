// A device shows nothing between the commands of a list. So a list that runs while we record is
// not executed: its commands are made one by one on the immediate context.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "frame/d3d11/work.h"

namespace glassproof::capture {

using frame::Context, frame::Word;

class CommandList {
 public:
  static constexpr unsigned char kTag = 5;
  using Command = std::function<void(Context* immediate)>;

  // Once a deferred context is made, and whenever it has finished a list, which may be null.
  static void Restart(ID3D11DeviceContext* deferred, ID3D11CommandList* finished);
  // What a deferred context has been told so far. Null if that is not being kept, or if the context
  // is an immediate one.
  static std::shared_ptr<CommandList> Of(ID3D11DeviceContext* context);
  // On any context. `real` executes it as a whole.
  static void Execute(ID3D11DeviceContext* context, ID3D11CommandList* list, bool restores,
                      const std::function<void()>& real);

  void Add(Command command, std::size_t bytes = 0);
  // With the bindings that the context has now.
  void Add(ID3D11DeviceContext* deferred, frame::Work work);
  void NoteMapped(ID3D11Resource* resource, UINT subresource, const D3D11_MAPPED_SUBRESOURCE& at);
  void AddUnmap(frame::Work map);

 private:
  void Run(Context* immediate, bool restores) const;

  int spell_ = 0;
  bool complete_ = true;
  std::uint64_t draws_ = 0;
  std::vector<Command> commands_;
  std::map<std::pair<ID3D11Resource*, UINT>, D3D11_MAPPED_SUBRESOURCE> mapped_;
};

// The rows of a box in a program's memory, with no padding. Empty if the format is not known.
std::string Packed(ID3D11Resource* resource, UINT subresource, const std::vector<Word>& box,
                   const void* bytes, UINT row_pitch, UINT slice_pitch);

}  // namespace glassproof::capture
