// What every resource holds, as the calls go by.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "frame/calls.h"
#include "frame/reader.h"

namespace glassproof::frame {

// What a device did in one call.
struct Effects {
  std::map<Subresource, std::string> changes;  // as runs
  std::vector<Counter> counters;
  std::string obstacle;  // why they are not the device's own, if they are not
};

Effects RecordedEffects(const CaptureFile& capture, const Call& call);

// What a subresource held on the capturing device after the last call.
std::string RecordedEnd(const CaptureFile& capture, const Subresource& subresource);

// A subresource is read from the file when it is first asked for. Its resource must be known.
class Store {
 public:
  // While it lives, the store is as some effects leave it.
  class Preview {
   public:
    Preview(Store& store, const Effects& effects);
    Preview(const Preview&) = delete;
    ~Preview();

   private:
    Store& store_;
    std::map<Subresource, std::string> undo_;
  };

  explicit Store(const CaptureFile& of) : capture(of) {}

  const std::string& operator[](const Subresource& subresource) { return BytesOf(subresource); }
  // It rises with each change.
  Word VersionOf(Id<Resource> resource) { return versions_[resource]; }
  Word CountOf(Id<View> view) { return counts_[view]; }

  void Apply(const Call& call, const Effects& effects);
  // For good, unless it is still as the file has it.
  void Release(Id<Resource> resource);

  const CaptureFile& capture;

 private:
  std::string& BytesOf(const Subresource& subresource);

  std::map<Subresource, std::string> bytes_;
  std::map<Id<Resource>, Word> versions_;
  std::map<Id<View>, Word> counts_;
};

// Says what a call does on some device, whose resources are as the store has them.
using Witness = std::function<Effects(const Call& call, Store& store)>;

}  // namespace glassproof::frame
