#include "frame/check/excerpt.h"

#include <fmt/format.h>

#include <algorithm>
#include <concepts>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frame/tables.h"
#include "frame/writer.h"

namespace glassproof::frame {
namespace {

// Copies entries into a new capture, with all that they refer to.
class Copier {
 public:
  Copier(Ledger& ledger, CaptureWriter& writer) : ledger_(ledger), writer_(writer) {}

  template <class Value>
  void Adopt(Value& value) {
    if constexpr (std::same_as<Value, Blob>) {
      value = writer_.Store(ledger_.capture.Read(value));
    } else if constexpr (HasFields<Value>) {
      value.Fields([this](const char*, auto& field) { this->Adopt(field); });
    } else if constexpr (IsList<Value>) {
      for (auto& item : value) Adopt(item);
    } else if constexpr (requires { value.number; }) {
      if (value) value = Copy(value);
    }
  }

  Id<Resource> Copy(Id<Resource> id) {
    Id<Resource>& copy = resources_[id];
    if (copy) return copy;
    Resource resource = ledger_.capture[id];
    resource.past = Past::Written, resource.name = Label(ledger_.capture, id);
    resource.unwritten.assign(resource.contents.size(), {});
    for (Word i = 0; i < resource.contents.size(); ++i) {
      resource.contents[i] = writer_.Store(ledger_.store[{id, i}]);
      std::string flags;
      for (const Mark mark : ledger_.marks.Of({id, i}))
        flags += static_cast<char>(mark == kUnwritten);
      if (flags.find('\1') != flags.npos) resource.unwritten[i] = writer_.Store(flags);
    }
    if (std::ranges::none_of(resource.unwritten, &Blob::size)) resource.unwritten.clear();
    return copy = writer_.Add(std::move(resource));
  }

 private:
  Id<Shader> Copy(Id<Shader> id) {
    Shader shader = ledger_.capture[id];
    shader.name = Label(ledger_.capture, id);
    return writer_.AddShader(std::move(shader), ledger_.shaders.BytecodeOf(id));
  }

  template <class Entry>
  Id<Entry> Copy(Id<Entry> id) {
    Entry entry = ledger_.capture[id];
    if constexpr (std::same_as<Entry, Stage>) DropUnused(entry);
    Adopt(entry);
    if constexpr (std::same_as<Entry, Marker>) {
      return writer_.Add(std::move(entry));
    } else {
      return writer_.Intern(std::move(entry));
    }
  }

  void DropUnused(Stage& stage) try {
    const dxbc::Program& program = ledger_.shaders[stage.shader].program;
    std::erase_if(stage.views,
                  [&](const Slot<View>& one) { return !program.resources.contains(one.slot); });
    std::erase_if(stage.constants, [&](const Constants& one) {
      return !program.constant_buffers.contains(one.slot);
    });
  } catch (const Unjudged&) {
    // What it uses is not known, so it keeps all.
  }

  Ledger& ledger_;
  CaptureWriter& writer_;
  std::map<Id<Resource>, Id<Resource>> resources_;
};

}  // namespace

NamedFiles ExcerptOf(Ledger& ledger, const Call& call, const Effects& effects) {
  NamedFiles files;
  CaptureWriter writer(
      [&](const std::string& name, std::string_view bytes) { files[name] += bytes; });
  writer.Intern(ledger.settings.adapter);
  writer.Store(kJobFile);  // an empty file would not be written
  Copier copier(ledger, writer);
  std::vector<Counter> counted = effects.counters;
  if (call.verb == Verb::CopyStructureCount) counted.push_back({call.view});
  for (const Counter& counter : counted) {
    Call set{{Verb::SetCounter, {ledger.store.CountOf(counter.view)}}, {}, {}, {}, counter.view};
    copier.Adopt(set);
    writer.Add(std::move(set));
  }

  Call own = call;
  own.changes.clear(), own.counters = effects.counters;
  copier.Adopt(own);
  for (const auto& [subresource, runs] : effects.changes)
    own.changes.push_back(
        {copier.Copy(subresource.resource), subresource.index, writer.Store(runs)});
  std::ranges::sort(own.changes, {}, [](const Change& one) {
    return Subresource{one.resource, one.subresource};
  });
  writer.Add(std::move(own));

  const Capture& whole = ledger.capture;
  files[kJobFile] =
      JobText({whole.program, fmt::format("call {} of {}", ledger.NumberInHand(), whole.span)},
              files.extract(kJournalFile).mapped());
  return files;
}

}  // namespace glassproof::frame
