#include "report/case_json.h"

#include <algorithm>
#include <iterator>
#include <optional>
#include <string>
#include <vector>

#include "io/text.h"

namespace glassproof {
namespace {

constexpr const char* kCaseOutcomes[] = {"passed", "inconclusive", "failed", "refused"};
constexpr const char* kCauseKinds[] = {"device", "expectation", "changed", "refused",
                                       "inconclusive"};

template <class Enum>
Enum Named(const std::string& word, const auto& names) {
  const auto found = std::ranges::find(names, word);
  if (found == std::end(names)) throw InputError("a report has the unknown word " + Quoted(word));
  return static_cast<Enum>(found - std::begin(names));
}

std::optional<double> NumberIn(const OrderedJson& object, const char* key) {
  if (!object.contains(key) || !object[key].is_number()) return {};
  return object[key].get<double>();
}

}  // namespace

const char* NameOf(CaseOutcome outcome) { return kCaseOutcomes[static_cast<int>(outcome)]; }
const char* NameOf(Cause::Kind kind) { return kCauseKinds[static_cast<int>(kind)]; }

OrderedJson ToJson(const Cause& cause) {
  return {{"kind", NameOf(cause.kind)},
          {"text", cause.text},
          {"file", cause.place.file},
          {"line", cause.place.line > 0 ? OrderedJson(cause.place.line) : OrderedJson()}};
}

OrderedJson ToJson(const CaseResult& one) {
  const auto share = [](std::optional<double> value) {
    return value ? OrderedJson(Share(*value)) : OrderedJson();
  };
  OrderedJson json{{"name", one.name},
                   {"outcome", NameOf(one.outcome)},
                   {"known", one.known},
                   {"cached", one.cached},
                   {"reason", one.reason},
                   {"next", one.advice},
                   {"record", TextOrNull(one.record)},
                   {"proved", share(one.proved)},
                   {"coverage", share(one.coverage)},
                   {"seconds", Number(one.seconds, 3)},
                   {"reproduce", one.reproduce},
                   {"report_in", TextOrNull(one.report)},
                   {"pictures_in", TextOrNull(one.pictures)},
                   {"causes", OrderedJson::array()}};
  if (!one.verdict.empty()) json["verdict"] = one.verdict;
  if (one.time_ratio) json["time_ratio"] = Number(*one.time_ratio);
  for (const Cause& cause : one.causes) json["causes"].push_back(ToJson(cause));
  return json;
}

CaseResult CaseFrom(const OrderedJson& json) {
  const bool is_alone = json.contains("subject");
  CaseResult one{.name = json.at(is_alone ? "subject" : "name"),
                 .outcome = Named<CaseOutcome>(json.at("outcome"), kCaseOutcomes),
                 .reason = json.at("reason"),
                 .reproduce = json.at("reproduce"),
                 .advice = json.at("next"),
                 .known = json.at("known"),
                 .cached = json.value("cached", false),
                 .record = TextIn(json, "record"),
                 .verdict = is_alone ? "" : TextIn(json, "verdict"),
                 .proved = NumberIn(json, "proved"),
                 .coverage = NumberIn(json, "coverage"),
                 .time_ratio = NumberIn(json, "time_ratio"),
                 .seconds = json.at("seconds"),
                 .report = TextIn(json, "report_in"),
                 .pictures = TextIn(json, "pictures_in")};
  for (const OrderedJson& cause : json.at("causes")) {
    one.causes.push_back(
        {Named<Cause::Kind>(cause.at("kind"), kCauseKinds), cause.at("text"), PlaceFrom(cause)});
  }
  for (const char* list : {"hazards", "possible_hazards"}) {
    for (const OrderedJson& hazard : json.value(list, OrderedJson()))
      one.hazards.push_back(HazardFrom(hazard));
  }
  return one;
}

}  // namespace glassproof
