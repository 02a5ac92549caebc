#include "report/proof.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "report/formats.h"

namespace glassproof {

std::string Proof::Worst::InWords() const {
  if (proved == 1) return "100% of the pixels of every pass";
  return fmt::format("{} of the pixels of the worst pass, {} in {}", Percent(proved), pass, scene);
}

Proof::Worst Proof::WorstOf(const OrderedJson& scene) {
  Worst worst;
  for (const OrderedJson& pass : scene.at("passes")) {
    if (const double proved = pass.at("proved"); proved < worst.proved)
      worst = {proved, scene.at("name"), pass.at("pass")};
  }
  return worst;
}

void Proof::Add(const OrderedJson& scene) {
  ++scenes_;
  const Worst own = WorstOf(scene);
  if (own.proved < worst_.proved) worst_ = own;
  if (own.proved >= kBarelyProved) return;
  weak_.push_back(own);
  all_weak_are_random_ &= scene.value("random", false);
}

void Proof::Add(const ShaderEdit& edit) {
  const auto known = std::ranges::find_if(edits_, [&](const ShaderEdit& other) {
    return other.file == edit.file && other.number == edit.number;
  });
  if (known == edits_.end()) {
    edits_.push_back(edit);
  } else if (edit.ran) {
    *known = edit;
  }
}

std::string Proof::Doubts(bool shard) const {
  constexpr std::size_t kMostListed = 10;
  std::string text = shard ? "" : DescribeUnrun(edits_);
  // Random scenes are meant to be wild, so a few of them may prove little.
  if (weak_.empty() || (all_weak_are_random_ && 2 * weak_.size() <= scenes_)) return text;
  text += fmt::format(
      "{}Under {} of a pass's pixels are held to within {} levels, since the scene magnifies "
      "rounding. Give it milder settings, or leave it out.",
      text.empty() ? "" : "\n", Percent(kBarelyProved), kProvedLevels);
  for (std::size_t i = 0; i < std::min(weak_.size(), kMostListed); ++i)
    text +=
        fmt::format("\n  {}: {} of {}", weak_[i].scene, Percent(weak_[i].proved), weak_[i].pass);
  if (weak_.size() > kMostListed)
    text += fmt::format("\n  and {} more", weak_.size() - kMostListed);
  return text;
}

OrderedJson Proof::ToJson() const {
  OrderedJson json{{"proved", scenes_ > 0 ? OrderedJson(worst_.proved) : OrderedJson()},
                   {"least_proved", nullptr},
                   {"edits", OrderedJson::array()}};
  if (worst_.proved < 1) json["least_proved"] = {{"scene", worst_.scene}, {"pass", worst_.pass}};
  for (const ShaderEdit& edit : edits_) json["edits"].push_back(glassproof::ToJson(edit));
  return json;
}

std::string Proof::InWords() const {
  std::string text;
  for (const ShaderEdit& edit : edits_) {
    if (edit.accepted) text += "Accepted, but not run: " + Describe(edit) + '\n';
  }
  return scenes_ > 0 ? text + "Proved: " + worst_.InWords() + '\n' : text;
}

std::string Proof::InWords(const OrderedJson& scene) {
  return "Proved: " + WorstOf(scene).InWords();
}

}  // namespace glassproof
