// Describes each call, and reads back what it changed.
#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frame/d3d11/courier.h"
#include "frame/d3d11/work.h"
#include "frame/writer.h"

namespace glassproof::capture {

using frame::Context, frame::Id, frame::Work;

// An event that has begun and not yet ended.
struct Event {
  std::wstring name;
  Id<frame::Marker> id;  // once a call in it is recorded
};

// For one thread at a time.
class Recorder {
 public:
  // With `from_present`, a back buffer that is discarded starts blank.
  Recorder(const fs::path& folder, bool from_present);

  // `issue` makes the call, on an immediate context. Throws InputError, DeviceError and
  // detail::Failure, perhaps before it has.
  void Record(Context* context, const Work& work, std::vector<Event>& events,
              const std::function<void()>& issue);

 private:
  // Of a resource.
  struct Tracked {
    std::vector<std::string> contents;  // as last recorded; none if they cannot change
    bool is_shared = false, is_back_buffer = false;
    std::uint64_t seen_at = 0;       // the last call at which they were surely so
    ID3D11Resource* live = nullptr;  // during that call
  };
  struct Device {
    explicit Device(ID3D11Device* device) : handle(device) {}
    TestDevice handle;
    frame::Courier courier{handle};
  };

  void Append(const std::string& file, std::string_view bytes);
  void UseDeviceOf(Context* context);

  Id<frame::Resource> Know(ID3D11Resource* resource);
  Id<frame::Resource> Meet(ID3D11Resource* resource);
  Id<frame::View> Know(ID3D11View* view);
  Id<frame::Stage> Know(const frame::StageBindings& stage, const frame::Bindings* with_uavs);
  Id<frame::Assembly> AssemblyOf(const frame::Bindings& bindings, frame::Verb verb);
  Id<frame::Framebuffer> FramebufferOf(const frame::Bindings& bindings);
  Id<frame::Marker> MarkerOf(std::vector<Event>& events);
  frame::Call CallOf(const Work& work, const frame::Bindings& bindings);
  void ReadChanges(frame::Call& call);

  // Throws Indescribable.
  template <class Entry>
  Entry Checked(Entry entry) const;

  fs::path folder_;
  bool from_present_;
  std::map<std::string, std::ofstream> files_;
  frame::CaptureWriter writer_;
  std::optional<Device> device_;
  std::string scratch_;

  std::map<Id<frame::Resource>, Tracked> tracked_;
  std::map<Id<frame::View>, Word> counts_;
  // Calls are counted, to tell whether something that was not recorded has come since.
  std::uint64_t now_ = 0, last_unrecorded_ = 0, last_present_ = 0;

  // Of the call in hand.
  Context* context_ = nullptr;
  Id<frame::Marker> marker_;
  std::map<Id<frame::View>, ID3D11View*> counters_;
};

}  // namespace glassproof::capture
