// What the judges of single calls share: the state before the call, and the frame's findings.
#pragma once

#include <cstddef>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "frame/check/marks.h"
#include "frame/check/result.h"
#include "frame/check/shaders.h"
#include "reference/machine/resource.h"

namespace glassproof::frame {

class Ledger;

struct FrameSettings {
  double min_proved = kWellProved, min_judged = 1;
  bool strict = false;
  std::set<std::string> allowed;  // kinds of hazard
  Adapter adapter;                // whose work is judged
  // These may be empty.
  std::function<bool(const Call& call)> only;        // the calls to judge
  std::function<void(Ledger&, const Call&)> before;  // each of those is judged
  std::function<void(Word call)> progress;
  std::set<Word> to_save;  // beside the first few that fail
  // Keeps the files of a call's own job, and returns its name.
  std::function<std::string(Word call, NamedFiles files)> save;
};

// A view as a shader reads it.
struct Texels {
  dxbc::Resource contents;
  std::vector<Mark> marks;
};

class Ledger {
 public:
  Ledger(const CaptureFile& of, Shaders& its_shaders, const FrameSettings& its_settings)
      : capture(of), shaders(its_shaders), settings(its_settings) {}

  // Throws Unjudged.
  std::shared_ptr<const Texels> TexelsOf(const View& view);
  // What a shader that declares such a resource might have been meant to find there.
  const dxbc::Resource& StandInFor(const dxbc::Binding& binding);

  bool Allows(const FoundHazard& hazard);
  // Adds it to the call in hand. `diagnose` is called if no earlier call has had it.
  void Add(FrameHazard hazard, const std::function<void(FrameHazard&)>& diagnose = {});
  CallResult& InHand() { return result.calls.back(); }
  Word NumberInHand() const { return static_cast<Word>(result.calls.size()); }
  void Fail(Party party, const std::string& reason);

  const CaptureFile& capture;
  Shaders& shaders;
  const FrameSettings& settings;
  FrameResult result;

  Store store{capture};
  Marks marks{capture};
  Marks writers{capture};  // of the final picture alone: the last call to write each element
  std::optional<Subresource> final_picture = FinalPicture(capture);
  std::map<Id<Resource>, Word> last_writers;
  std::map<Subresource, std::vector<dxbc::Author>> authors;  // of depths

  struct Proof {
    std::size_t written = 0, proved = 0;
  };
  std::map<Id<Resource>, Proof> proofs;
  int pictures_left = 24;

 private:
  struct Cached {
    View view;
    Word version;
    std::shared_ptr<const Texels> texels;
  };

  std::list<Cached> cache_;  // the latest first
  std::map<std::tuple<dxbc::Dimension, dxbc::Scalar, Word>, dxbc::Resource> stand_ins_;
  std::map<std::string, std::size_t> known_hazards_;
};

}  // namespace glassproof::frame
