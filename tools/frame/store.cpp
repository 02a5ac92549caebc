#include "frame/store.h"

#include <string>

#include "frame/runs.h"

namespace glassproof::frame {

Effects RecordedEffects(const CaptureFile& capture, const Call& call) {
  Effects effects{.counters = call.counters};
  for (const Change& change : call.changes)
    effects.changes[{change.resource, change.subresource}] = capture.Read(change.runs);
  return effects;
}

std::string RecordedEnd(const CaptureFile& capture, const Subresource& subresource) {
  std::string bytes = capture.Read(capture[subresource.resource].contents[subresource.index]);
  for (const Call& call : capture.All<Call>()) {
    for (const Change& change : call.changes) {
      if (Subresource{change.resource, change.subresource} == subresource)
        ApplyRuns(capture.Read(change.runs), bytes);
    }
  }
  return bytes;
}

Store::Preview::Preview(Store& store, const Effects& effects) : store_(store) {
  for (const auto& [subresource, runs] : effects.changes)
    undo_[subresource] = ApplyRuns(runs, store.BytesOf(subresource));
}

Store::Preview::~Preview() {
  for (const auto& [subresource, runs] : undo_) ApplyRuns(runs, store_.BytesOf(subresource));
}

std::string& Store::BytesOf(const Subresource& subresource) {
  std::string& bytes = bytes_[subresource];
  if (bytes.empty())
    bytes = capture.Read(capture[subresource.resource].contents[subresource.index]);
  return bytes;
}

void Store::Apply(const Call& call, const Effects& effects) {
  for (const auto& [subresource, runs] : effects.changes) {
    ApplyRuns(runs, BytesOf(subresource));
    ++versions_[subresource.resource];
  }
  for (const auto& [view, count] : effects.counters) counts_[view] = count;
  if (call.verb == Verb::SetCounter) counts_[call.view] = call.numbers[0];
}

void Store::Release(Id<Resource> resource) {
  bytes_.erase(bytes_.lower_bound({resource}), bytes_.lower_bound({{resource.number + 1}}));
}

}  // namespace glassproof::frame
