#include "frame/check/ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace glassproof::frame {
namespace {

std::size_t MemoryOf(const Texels& texels) {
  const dxbc::Resource& contents = texels.contents;
  return 4 * (contents.words.size() + contents.doubts.size() + texels.marks.size()) +
         contents.blocks.size();
}

}  // namespace

std::shared_ptr<const Texels> Ledger::TexelsOf(const View& view) {
  constexpr std::size_t kMostBytes = std::size_t{400} << 20, kMostViews = 512;
  const Id<Resource> resource = view.resource;
  const Word version = store.VersionOf(resource) + marks.VersionOf(resource);
  if (const auto found = std::ranges::find(cache_, view, &Cached::view); found != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, found);
    if (found->version == version) return found->texels;
    cache_.pop_front();
  }
  const Window window(capture, view);
  const auto texels = std::make_shared<const Texels>(Texels{window.Read(store), marks.Of(window)});
  if (store.VersionOf(resource) == 0) store.Release(resource);
  cache_.push_front({view, version, texels});
  std::size_t bytes = 0, count = 0;
  std::erase_if(cache_, [&](const Cached& one) {
    return (bytes += MemoryOf(*one.texels)) > kMostBytes || ++count > kMostViews;
  });
  return texels;
}

const dxbc::Resource& Ledger::StandInFor(const dxbc::Binding& binding) {
  const auto [entry, is_new] =
      stand_ins_.try_emplace({binding.dimension, binding.scalar, binding.stride});
  dxbc::Resource& made = entry->second;
  if (!is_new) return made;
  const bool floats = binding.scalar == dxbc::Scalar::Float;
  made = {.dimension = binding.dimension,
          .format = FormatNamed(floats ? "rgba8" : "rgba8u"),
          .size = {2048, 1, 1},
          .stride = binding.stride};
  if (made.IsCube()) {
    made.size = {1, 1, 6};
  } else if (made.Axes() > 1) {
    made.size[1] = made.Axes() == 2 ? 2048 : 16;
  }
  made.size[0] *= static_cast<int>(std::max(binding.stride, 1u));
  made.Allocate();
  std::ranges::fill(made.words, !made.Typed() ? dxbc::AsWord(0.7f)
                                : floats      ? 0xd0b09070
                                              : 0x01010101);
  return made;
}

bool Ledger::Allows(const FoundHazard& hazard) {
  return settings.allowed.contains(hazard.kind) ||
         shaders.sources.Allows(hazard.place, hazard.kind);
}

void Ledger::Add(FrameHazard hazard, const std::function<void(FrameHazard&)>& diagnose) {
  constexpr std::size_t kMostDiagnosed = 64;
  hazard.allowed = Allows(hazard);
  const bool fails = hazard.Counts() || (settings.strict && hazard.FailsIfStrict());
  const std::string key = fmt::format(
      "{} {} {} {} {}", hazard.kind, static_cast<int>(hazard.reach), hazard.place.file,
      hazard.place.line > 0 ? -hazard.place.line : static_cast<int>(hazard.place.number),
      hazard.cause);
  const auto [known, is_new] = known_hazards_.try_emplace(key, result.hazards.size());
  if (is_new) {
    hazard.pass = fmt::format("call {}", NumberInHand());
    hazard.source = shaders.sources.TextAt(hazard.place);
    if (diagnose && result.hazards.size() < kMostDiagnosed) diagnose(hazard);
    result.hazards.push_back(std::move(hazard));
  }
  FrameHazard& kept = result.hazards[known->second];
  if (std::ranges::count(InHand().hazards, known->second) > 0) return;
  kept.calls.push_back(NumberInHand());
  InHand().hazards.push_back(known->second);
  if (fails) Fail(kept.party, kept.description + (kept.cause.empty() ? "" : ": " + kept.cause));
}

void Ledger::Fail(Party party, const std::string& reason) {
  CallResult& call = InHand();
  if (party > call.party) call.party = party, call.reason = reason;
}

}  // namespace glassproof::frame
