// Hazards and traces as results.json has them, and the pictures of an unstable shader.
#include <fmt/format.h>

#include <cstddef>
#include <span>
#include <string>

#include "io/image_file.h"
#include "report/formats.h"

namespace glassproof {
namespace {

OrderedJson HazardJson(const FoundHazard& hazard) {
  OrderedJson json{{"kind", hazard.kind},
                   {"description", hazard.description},
                   {"reaches_output", hazard.reach <= FoundHazard::Reach::MadeUp &&
                                          !hazard.absorbed && !hazard.on_brink},
                   {"allowed", hazard.allowed},
                   {"counts", hazard.Counts()},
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
  for (const Place& place : hazard.alike) json["alike"].push_back(ToJson(place));
  json.update(ToJson(std::span(&hazard.trace, 1)));
  return json;
}

}  // namespace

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
  OrderedJson json = HazardJson(hazard);
  pictured_ += hazard.devices.empty() ? 0 : 1;
  for (char letter = 'a'; const Image8& picture : hazard.devices) {
    const std::string name = fmt::format("unstable-{}-{}.png", pictured_, letter++);
    folder_.Write({{name, EncodePngQuickly(picture)}});
    json["devices"].push_back(name);
  }
  return json;
}

}  // namespace glassproof
