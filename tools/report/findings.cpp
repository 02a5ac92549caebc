#include "report/findings.h"

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "report/formats.h"

namespace glassproof {

bool AddOnce(std::vector<std::string>& texts, const std::string& text) {
  const bool is_new = std::ranges::count(texts, text) == 0;
  if (is_new) texts.push_back(text);
  return is_new;
}

std::string Describe(const Place& place) {
  if (place.line > 0) return fmt::format("{}:{} ({})", place.file, place.line, place.instruction);
  return fmt::format("{}, instruction {} ({})", place.file, place.number, place.instruction);
}

std::string Describe(std::span<const Place> places) {
  constexpr int kMostRuns = 12;
  const auto position = [](const Place& place) {
    return place.line > 0 ? place.line : static_cast<int>(place.number);
  };
  const auto together = [&](std::size_t at) {
    return at > 0 && places[at].file == places[at - 1].file &&
           (places[at].line > 0) == (places[at - 1].line > 0);
  };
  std::string text;
  for (std::size_t first = 0, runs = 0, last = 0; first < places.size(); first = ++last) {
    if (++runs > kMostRuns) return fmt::format("{}, and {} more", text, places.size() - first);
    while (last + 1 < places.size() && together(last + 1) &&
           position(places[last + 1]) == position(places[last]) + 1)
      ++last;
    const Place& place = places[first];
    text += together(first)
                ? ", "
                : (first > 0 ? "; " : "") + place.file + (place.line > 0 ? ":" : ", instruction ");
    text += std::to_string(position(place));
    if (last > first) text += fmt::format("-{}", position(places[last]));
  }
  return text;
}

std::string Describe(const FoundHazard& hazard) {
  constexpr const char* kLabels[] = {"hazard", "finding", "warning", "warning"};
  constexpr const char* kReaches[] = {
      "reaches the output at", "reaches the output at", "is absorbed before the output at",
      "may occur, if rounding or the order of the threads goes one way, at"};
  const auto reach = static_cast<int>(hazard.reach);
  const Place& place = hazard.place;
  const auto unless_empty = [](const char* before, const std::string& text) {
    return text.empty() ? "" : before + text;
  };
  return fmt::format(
      "{}{}: {}: {} [{}]{}\n  instruction {}: {}\n  {} {} pixel{}{}, first at ({}, {}){}",
      place.file, place.line > 0 ? fmt::format(":{}", place.line) : "", kLabels[reach],
      hazard.description, hazard.kind,
      unless_empty("\n  only with made-up values: when ", hazard.when), place.number,
      place.instruction, kReaches[reach], hazard.count, hazard.count == 1 ? "" : "s",
      unless_empty(" of ", hazard.size), hazard.x, hazard.y, unless_empty("\n  ", hazard.remark));
}

std::string Describe(std::span<const FoundHazard> hazards) {
  constexpr std::size_t kMostHazards = 10;
  std::string text;
  for (const FoundHazard& hazard : hazards.first(std::min(hazards.size(), kMostHazards)))
    text += Describe(hazard) + '\n';
  if (hazards.size() > kMostHazards)
    text += fmt::format("The report has {} more.\n", hazards.size() - kMostHazards);
  return text;
}

std::string DescribeAdvice(const Circumstances& circumstances) {
  std::string text;
  for (const std::string& step : circumstances.advice) text += "next: " + step + '\n';
  return text;
}

std::string DescribeAssumptions(const Circumstances& circumstances) {
  std::string text;
  for (const std::string& warning : circumstances.warnings) text += warning + '\n';
  for (const std::string& note : circumstances.notes) text += "note: " + note + '\n';
  return text;
}

OrderedJson ToJson(const Place& place) {
  return {{"instruction", place.instruction},
          {"instruction_number", place.number},
          {"file", place.file},
          {"line", place.line > 0 ? OrderedJson(place.line) : OrderedJson()}};
}

OrderedJson ToJson(const FoundHazard& hazard) {
  const auto or_null = [](const std::string& text) {
    return text.empty() ? OrderedJson() : OrderedJson(text);
  };
  OrderedJson json{{"kind", hazard.kind},
                   {"description", hazard.description},
                   {"reaches_output", hazard.reach <= FoundHazard::Reach::MadeUp},
                   {"pass", hazard.pass}};
  json.update(ToJson(hazard.place));
  json.update({{"pixels", hazard.count},
               {"first", {hazard.x, hazard.y}},
               {"when", or_null(hazard.when)},
               {"size", or_null(hazard.size)},
               {"remark", or_null(hazard.remark)}});
  return json;
}

OrderedJson ToJson(const Circumstances& circumstances) {
  constexpr const char* kKinds[] = {"constant", "resource", "sampler", "input", "size", "dispatch"};
  OrderedJson made_up = OrderedJson::array();
  for (const MadeUpInput& input : circumstances.made_up) {
    made_up.push_back({{"pass", input.pass},
                       {"kind", kKinds[static_cast<int>(input.kind)]},
                       {"name", input.name},
                       {"value", input.value}});
  }
  return {{"next", circumstances.advice},
          {"min_proved", circumstances.min_proved},
          {"made_up", made_up},
          {"notes", circumstances.notes},
          {"warnings", circumstances.warnings}};
}

}  // namespace glassproof
