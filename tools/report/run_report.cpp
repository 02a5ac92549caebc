#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "report/digest.h"

namespace glassproof {

RunReport::RunReport(ReportFolder& folder, DeviceInfo device, std::optional<Shard> shard)
    : folder_(folder),
      device_(std::move(device)),
      shard_(std::move(shard)),
      digest_(std::make_shared<Digest>()) {}

void RunReport::Add(const SceneResult& scene) {
  OrderedJson json = ToJson(scene);
  for (std::size_t index = 0; const PassResult& result : scene.passes) {
    if (!result.failure) continue;
    OrderedJson& failure = json["failures"][index++];
    if (result.failure->reference.Empty()) continue;
    failure["files"] =
        WriteFailureFiles(folder_, ++pictured_failures_, scene.name, result, bytes_of_readings_);
  }
  Add(json, "verify");
}

void RunReport::Add(const OrderedJson& scene, const std::string& suite) {
  std::string failures;
  for (const OrderedJson& failure : scene.at("failures"))
    failures += failure.at("description").get<std::string>() + '\n';
  if (!failures.empty()) failures += "Reproduce with: " + scene.at("reproduce").get<std::string>();
  scenes_.push_back(
      {{suite, scene.at("name"), scene.at("seconds"), failures, Proof::InWords(scene)},
       !failures.empty() || scene.at("unconstrained") > 0 || scene.at("proved") < kWellProved,
       JsonText(scene)});
  proof_.Add(scene);
  failed_ += failures.empty() ? 0 : 1;
  digest_->Add(scene);
}

void RunReport::Add(const ShaderEdit& edit) { proof_.Add(edit); }

std::string RunReport::Doubts() const {
  return failed_ > 0 ? "" : proof_.Doubts(shard_ && shard_->count > 1);
}

std::string RunReport::Verdict() const {
  std::string text =
      fmt::format("{}{} passed, {} failed", proof_.InWords(), Count() - failed_, failed_);
  if (!Doubts().empty()) return text + "\nINCONCLUSIVE: " + Doubts();
  if (failed_ == 0 && !proof_.Doubts(false).empty())
    text += "\nThis shard did not run all of the edited code; merge tells whether another did.";
  return text;
}

std::string RunReport::Conclusions() const { return digest_->InWords(); }

void RunReport::Finish(const std::vector<PassSummary>& summary, const std::string& error) const {
  OrderedJson fields{{"summary", ToJson(summary)}};
  if (shard_)
    fields["shard"] = {
        {"index", shard_->index}, {"count", shard_->count}, {"suite", shard_->suite}};
  FinishWith(fields, error);
}

void RunReport::FinishWith(const OrderedJson& fields, const std::string& error) const {
  const std::string doubts = error.empty() ? Doubts() : "";
  const bool passed = Passed() && error.empty();
  const Outcome outcome = passed           ? Outcome::Passed
                          : doubts.empty() ? Outcome::Failed
                                           : Outcome::Inconclusive;
  OrderedJson head{
      {"passed", passed},           {"outcome", NameOf(outcome)},    {"reason", TextOrNull(doubts)},
      {"error", TextOrNull(error)}, {"scene_count", scenes_.size()}, {"failed_count", failed_},
      {"device", ToJson(device_)}};
  head.update(proof_.ToJson());
  head.update(digest_->ToJson());
  head.update(fields);
  // A scene a line. Of those that have nothing to show, only the first `most` are listed.
  const auto results = [&](std::size_t most) {
    std::string text = JsonLines(head);
    text.replace(text.rfind("\n}"), text.npos, ",\n  \"scenes\": [");
    for (std::size_t plain = 0; const SceneRecord& scene : scenes_) {
      if (!scene.notable && ++plain > most) continue;
      text += (text.back() == '[' ? "\n    " : ",\n    ") + scene.json;
    }
    return text + "\n  ]\n}\n";
  };
  std::vector<TestCase> cases;
  for (const SceneRecord& scene : scenes_) cases.push_back(scene.test);
  if (!doubts.empty()) cases.push_back({"run", "proves enough", 0, "Inconclusive: " + doubts});
  folder_.Finish(VerdictFiles(head, results(scenes_.size()), cases,
                              WebPage("verification", results(500),
                                      {"readings.js", "readout.js", "viewer.js", "failure.js",
                                       "grid.js", "scene.js", "verification.js"})));
}

}  // namespace glassproof
