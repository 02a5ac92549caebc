// Hazards and traces as results.json has them, and the pictures of an unstable shader.
#include <fmt/format.h>

#include <cstddef>
#include <span>
#include <string>

#include "io/image_file.h"
#include "report/formats.h"

namespace glassproof {

OrderedJson ToJson(const FoundHazard& hazard) {
  OrderedJson json{{"kind", hazard.kind},
                   {"description", hazard.description},
                   {"reaches_output", hazard.reach <= FoundHazard::Reach::MadeUp &&
                                          !hazard.absorbed && !hazard.on_brink},
                   {"allowed", hazard.allowed},
                   {"known", hazard.known},
                   {"counts", hazard.Counts()},
                   {"possible", hazard.IsFinding()},
                   {"pass", hazard.pass}};
  json.update(ToJson(hazard.place));
  json.update({{"source", TextOrNull(hazard.source)},
               {"cause", TextOrNull(hazard.cause)},
               {"pixels", hazard.count},
               {"first", {hazard.x, hazard.y}},
               {"when", TextOrNull(hazard.when)},
               {"size", TextOrNull(hazard.size)},
               {"remark", TextOrNull(hazard.remark)},
               {"remedy", TextOrNull(hazard.remedy)},
               {"witness", TextOrNull(hazard.witness)},
               {"alike", OrderedJson::array()},
               {"devices", OrderedJson::array()}});
  if (hazard.on_brink || hazard.reach == FoundHazard::Reach::Possible) json["on_brink"] = true;
  if (hazard.fails_strictly) json["fails_strictly"] = true;
  for (const Place& place : hazard.alike) json["alike"].push_back(ToJson(place));
  json.update(ToJson(std::span(&hazard.trace, 1)));
  return json;
}

std::string TextIn(const OrderedJson& object, const char* key) {
  return object.contains(key) && !object[key].is_null() ? object[key].get<std::string>() : "";
}

Place PlaceFrom(const OrderedJson& json) {
  return {TextIn(json, "file"), json.at("line").is_null() ? 0 : json["line"].get<int>(),
          json.value("instruction_number", 0u), TextIn(json, "instruction")};
}

FoundHazard HazardFrom(const OrderedJson& json) {
  using Reach = FoundHazard::Reach;
  const bool reaches = json.at("reaches_output"), possible = json.at("possible");
  FoundHazard hazard{.kind = json.at("kind"),
                     .description = json.at("description"),
                     .pass = json.at("pass"),
                     .place = PlaceFrom(json),
                     .count = json.at("pixels"),
                     .x = json.at("first").at(0),
                     .y = json["first"].at(1),
                     .remark = TextIn(json, "remark"),
                     .when = TextIn(json, "when"),
                     .size = TextIn(json, "size"),
                     .allowed = json.at("allowed"),
                     .known = json.at("known"),
                     .fails_strictly = json.value("fails_strictly", false),
                     .source = TextIn(json, "source"),
                     .cause = TextIn(json, "cause"),
                     .remedy = TextIn(json, "remedy"),
                     .witness = TextIn(json, "witness")};
  hazard.on_brink = json.value("on_brink", false);
  hazard.absorbed = !reaches && !hazard.on_brink;
  hazard.in_ranges = !possible && !hazard.when.empty();
  hazard.reach = possible ? (reaches || !hazard.when.empty() ? Reach::MadeUp : Reach::Possible)
                 : reaches || json.at("counts") ? Reach::Output
                                                : Reach::Absorbed;
  for (const OrderedJson& place : json.at("alike")) hazard.alike.push_back(PlaceFrom(place));
  return hazard;
}

OrderedJson ToJson(std::span<const Trace> traces) {
  OrderedJson steps = OrderedJson::array();
  std::size_t omitted = 0;
  for (const Trace& trace : traces) {
    omitted += trace.omitted;
    for (const Trace::Step& step : trace.steps) {
      OrderedJson json{{"pass", trace.pass}, {"x", trace.x}, {"y", trace.y}};
      json.update(ToJson(step.place));
      json.update({{"source", TextOrNull(step.source)},
                   {"name", step.name},
                   {"value", step.value},
                   {"half_width", Number(step.half_width)},
                   {"at_fault", step.at_fault}});
      steps.push_back(json);
    }
  }
  return {{"trace", steps}, {"trace_omitted", omitted}};
}

OrderedJson HazardWriter::Write(const FoundHazard& hazard) {
  OrderedJson json = ToJson(hazard);
  pictured_ += hazard.devices.empty() ? 0 : 1;
  for (char letter = 'a'; const Image8& picture : hazard.devices) {
    const std::string name = fmt::format("unstable-{}-{}.png", pictured_, letter++);
    folder_.Write({{name, EncodePngQuickly(picture)}});
    json["devices"].push_back(name);
  }
  return json;
}

}  // namespace glassproof
