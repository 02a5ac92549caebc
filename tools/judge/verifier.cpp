#include "judge/verifier.h"
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "io/hash.h"
#include "judge/bytecode.h"

namespace glassproof {
namespace {

// A failure that leaves no pixel worth judging.
Judgement Rejected(const RecordedPass& pass, const std::string& cause) {
  const Region& region = pass.region;
  return {{.target = std::string(pass.stored ? TargetName(pass.stored->format) : "any"),
           .pixels = region.Area(),
           .failure = PassFailure{.bad_pixels = region.Area(),
                                  .bounds = region,
                                  .worst_x = region.left,
                                  .worst_y = region.top,
                                  .worst = Reading::Unknown(),
                                  .cause = cause}}};
}

bool KeepsTheRest(const Oracle::Unchanged& rest,
                  const std::map<std::string, SharedReadback>& images, const Readback& drawn,
                  const Region& area) {
  if (const auto* pixels = std::get_if<SharedReadback>(&rest.source))
    return drawn.Equals(**pixels, area, rest.except);
  const auto image = images.find(std::get<std::string>(rest.source));
  return image != images.end() && drawn.Equals(*image->second, area, rest.except);
}

// Stands for all that a verdict on the `judged` pixels of a readback depends on.
std::uint64_t KeyOf(const RecordedPass& pass, const Oracle& oracle,
                    const std::map<std::string, SharedReadback>& images, const Readback& drawn,
                    const Islands& judged) {
  // An edited shader may be held to its bytecode, which can read and write anywhere.
  const bool local = oracle.unchanged && !pass.edited;
  const std::string* source = local ? std::get_if<std::string>(&oracle.unchanged->source) : nullptr;
  Hash key = Hash().Add(oracle.pass).Add(oracle.target).Add(oracle.parameters).Add(pass.edited);
  for (const NamedImage& input : oracle.inputs) key.Add(input.id.hash);
  for (const auto& [name, pixels] : images)
    key.Add(name).Add(source && name == *source ? pixels->HashWithin(judged.Bounds())
                                                : pixels->hash);
  key.Add(std::as_bytes(judged.Regions()));
  return key.Add(local ? drawn.HashWithin(judged.Bounds()) : drawn.hash).Value();
}

}  // namespace

std::vector<Judgement> Verifier::Check(const RecordedPass& pass, const Oracle& oracle,
                                       Provenance& provenance, bool pictures) {
  std::string cause = provenance.Mismatch(pass, oracle);
  if (cause.empty() && pass.stored && !pass.stored->bounds.Contains(oracle.covers.Bounds())) {
    cause = "its output is smaller than the " + oracle.output.name;
  }
  std::vector<Judgement> judgements = cause.empty()
                                          ? JudgePixels(pass, oracle, provenance, pictures)
                                          : std::vector{Rejected(pass, cause)};
  for (Judgement& judgement : judgements) {
    judgement.result.pass = oracle.pass;
    judgement.result.element = oracle.element;
    if (!oracle.target.empty()) judgement.result.target = oracle.target;
  }

  // Even a wrong output counts as the image, so that a fault is blamed on its own pass alone.
  if (pass.output) provenance.Note(pass.output, oracle.output, pass.stored);
  if (oracle.keep_output && pass.stored) provenance.Keep(oracle.output, pass.stored);
  return judgements;
}

std::vector<Judgement> Verifier::JudgePixels(const RecordedPass& pass, const Oracle& oracle,
                                             const Provenance& provenance, bool pictures) {
  const Islands written = pass.Written();
  Islands covered = oracle.covers.Empty() ? written : oracle.covers;
  if (!covered.Contains(written)) covered.Add(written);
  std::vector<std::pair<SharedReadback, Islands>> drawn;
  if (pass.stored) drawn.emplace_back(pass.stored, covered);
  if (pass.probe) drawn.emplace_back(pass.probe, written);
  if (drawn.empty()) return {};

  const auto images = provenance.Images(pass, oracle);
  std::vector<Drawing> drawings;
  for (const auto& [pixels, islands] : drawn) {
    drawings.push_back({pixels->View(), islands.Bounds() & pixels->bounds, pixels->format.encoding,
                        pixels->format.channels, islands});
  }
  // Where the bytes are those that they must be, there is nothing to work out.
  const bool narrowed = oracle.unchanged && pass.stored &&
                        KeepsTheRest(*oracle.unchanged, images, *pass.stored, drawings[0].region);
  const Drawing whole = drawings[0];
  if (narrowed) drawings[0].region = whole.region & oracle.unchanged->except;

  std::vector<std::uint64_t> keys;
  for (std::size_t i = 0; i < drawn.size(); ++i)
    keys.push_back(KeyOf(pass, oracle, images, *drawn[i].first, drawings[i].Judged()));

  std::vector<Judgement> judgements;
  if (std::ranges::all_of(keys, [this](std::uint64_t key) { return passed_.contains(key); })) {
    for (const std::uint64_t key : keys) judgements.push_back(passed_.at(key));
  } else {
    Inputs inputs;
    for (const auto& [name, pixels] : images) inputs[name] = pixels->View();
    const Expectation expected = oracle.expect(inputs);
    const Region measured = oracle.measured.value_or(pass.region);
    const Criteria criteria{expected, oracle.quantity, measured, pictures};
    judgements = Judge(criteria, drawings);
    drawings[0] = whole;
    if (narrowed && pictures && judgements[0].result.failure)
      judgements = Judge(criteria, drawings);  // so that they show all of it
    if (pass.invoker) ConsultBytecode(pass, criteria, drawings, judgements);
    if (pass.invoker && pass.edited && pass.stored &&
        (pass.withheld || !judgements[0].result.failure))
      FailOnHazard(pass, pass.stored->bounds, judgements[0].result);
  }
  judgements[0].result.pixels = whole.Judged().Area();
  for (std::size_t i = 0; i < drawn.size(); ++i) {
    judgements[i].excess = {};
    if (remembering_ && !judgements[i].result.failure) passed_.try_emplace(keys[i], judgements[i]);
    judgements[i].result.target = TargetName(drawn[i].first->format);
  }
  return judgements;
}

}  // namespace glassproof
