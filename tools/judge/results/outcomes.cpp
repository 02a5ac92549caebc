// What follows from the results of `check` and `compare`, and their words.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "judge/check_result.h"
#include "judge/comparison.h"
#include "judge/describe.h"
#include "judge/findings.h"

namespace glassproof {
namespace {

// A line of source may be a whole minified shader, and may hold anything.
std::string Shortened(std::string line) {
  constexpr std::size_t kLongest = 160;
  std::ranges::replace_if(
      line, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  if (line.size() <= kLongest) return line;
  std::size_t end = kLongest;
  while (end > 0 && (line[end] & 0xc0) == 0x80) --end;
  return line.substr(0, end) + "...";
}

std::string DescribeOutput(const CheckedOutput& output, bool of_candidate) {
  const PassResult& result = output.result;
  const std::string unit = result.unit.empty() ? "" : " " + result.unit;
  const std::string text = fmt::format(
      "{}: {}, {}, {} {}\n  proved         {} of the {} written\n"
      "  half width     median {}{}, 99th percentile {}\n  unconstrained  {}",
      result.pass, output.name, result.target, result.pixels,
      output.of_vertices    ? "vertices"
      : result.unit.empty() ? "elements"
                            : "pixels",
      Percent(output.proved), output.written, Significant(output.median_width, 3), unit,
      Significant(output.p99_width, 3), result.unconstrained);
  if (!result.failure && output.of_vertices && output.proved == 1)
    return fmt::format("{}: {}, all {} vertices proved", result.pass, output.name, output.written);
  if (!result.failure) return text + "\n  outside        0";

  const PassFailure& failure = *result.failure;
  if (!failure.cause.empty())
    return fmt::format("{}\n  outside        {}; {}", text, failure.bad_pixels, failure.cause);
  const auto worst = [&](const Float4& of) { return Significant(of[failure.worst_channel], 7); };
  return fmt::format(
      "{}\n  outside        {}; the worst is ({}, {}), whose {} is {} and not in [{}, {}]{}{}",
      text, failure.bad_pixels, failure.worst_x, failure.worst_y, "RGBA"[failure.worst_channel],
      worst(failure.worst.actual), worst(failure.worst.low), worst(failure.worst.high),
      failure.pattern.empty() ? "" : "\n  looks          " + failure.pattern,
      of_candidate || output.excused
          ? ""
          : fmt::format("\n  at fault       {}", Explain(Blame::Driver)));
}

std::string DescribeReturned(const ReturnedNumber& number) {
  const int digits = number.is_float ? 7 : 10;
  std::string text = fmt::format("{} = {}", number.name, Significant(number.value, digits));
  if (number.low < number.high && !std::isnan(number.value))
    text += fmt::format(", in [{}, {}]", Significant(number.low, digits + 2),
                        Significant(number.high, digits + 2));
  if (number.on_device && *number.on_device != number.value)
    text += "; the device gives " + Significant(*number.on_device, digits + 2);
  return text;
}

std::string DescribeAssertion(const Assertion& assertion) {
  constexpr const char* kLabels[] = {"met", "NOT MET", "not proved"};
  const std::string& pattern = assertion.pictures.pattern;
  return fmt::format("{}: expected that {}: {}{}{}{}", assertion.pass, assertion.claim,
                     kLabels[static_cast<int>(assertion.outcome)],
                     assertion.finding.empty() ? "" : "\n  ", assertion.finding,
                     pattern.empty() ? "" : "\n  it looks " + pattern);
}

const Assertion* FirstUnmet(const CheckResult& result) {
  const auto found = std::ranges::find(result.assertions, Outcome::Failed, &Assertion::outcome);
  return found == result.assertions.end() ? nullptr : &*found;
}

bool HasRegressed(const CheckResult& result) {
  return result.regression && result.regression->outcome == Outcome::Failed;
}

}  // namespace

const char* NameOf(Likeness likeness) {
  constexpr const char* kNames[] = {"identical", "equivalent", "inconclusive", "changed"};
  return kNames[static_cast<int>(likeness)];
}

std::string Percent(double share) {
  const double tenths = std::floor(share * 1000 + 1e-6);
  return share > 0 && tenths == 0 ? "under 0.1%" : fmt::format("{:g}%", tenths / 10);
}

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

std::string Describe(const FoundHazard& hazard, const std::string& folder) {
  using Reach = FoundHazard::Reach;
  const Place& place = hazard.place;
  const auto part = [](const char* before, const std::string& text) {
    return text.empty() ? "" : before + text;
  };
  const char* label = hazard.known                                            ? "known"
                      : hazard.allowed                                        ? "allowed"
                      : hazard.reach == Reach::Output                         ? "hazard"
                      : hazard.reach == Reach::MadeUp || !hazard.when.empty() ? "finding"
                                                                              : "warning";
  std::string text = fmt::format("{}{}: {}: {}{} [{}]", place.file,
                                 place.line > 0 ? fmt::format(":{}", place.line) : "", label,
                                 hazard.description, part(": ", hazard.cause), hazard.kind);
  text += hazard.source.empty()
              ? fmt::format("\n  instruction {}: {}", place.number, place.instruction)
              : fmt::format("\n  {:>5} | {}", place.line, Shortened(hazard.source));
  text += part(
      hazard.in_ranges ? "\n  within the ranges: when " : "\n  only with made-up values: when ",
      hazard.when);
  if (hazard.count > 0) {
    const char* reach = hazard.reach == Reach::Absorbed || hazard.absorbed
                            ? "is absorbed before the output at"
                        : hazard.reach == Reach::Possible || hazard.on_brink
                            ? "may occur, if rounding or the order of the threads goes one way, at"
                            : "reaches the output at";
    text +=
        fmt::format("\n  {} {} pixel{}{}, first at ({}, {})", reach, hazard.count,
                    hazard.count == 1 ? "" : "s", part(" of ", hazard.size), hazard.x, hazard.y);
  }
  return text + part("\n  likewise at ", Describe(hazard.alike)) + part("\n  ", hazard.remark) +
         part("\n  remedy: ", hazard.allowed ? "" : hazard.remedy) +
         part("\n  witness: ", hazard.witness.empty() ? "" : folder + hazard.witness);
}

std::string Describe(std::span<const FoundHazard> hazards, const std::string& folder) {
  constexpr std::ptrdiff_t kMostThatCount = 10, kMostOthers = 5;
  const std::ptrdiff_t counted = std::ranges::count_if(hazards, &FoundHazard::Counts);
  const auto shown = static_cast<std::size_t>(
      std::min({std::ssize(hazards), counted + kMostOthers, kMostThatCount}));
  std::string text;
  for (const FoundHazard& hazard : hazards.first(shown)) text += Describe(hazard, folder) + '\n';
  if (hazards.size() > shown)
    text += fmt::format("The report has {} more.\n", hazards.size() - shown);
  return text;
}

std::string Describe(const Trace& trace) {
  if (trace.steps.empty())
    return fmt::format("Trace: no thread of {} runs at ({}, {}).\n", trace.pass, trace.x, trace.y);
  std::string text = fmt::format("Trace of {} at ({}, {}):\n", trace.pass, trace.x, trace.y);
  const Place* last = nullptr;
  for (const Trace::Step& step : trace.steps) {
    const Place& place = step.place;
    if (!last || place.line == 0 || place.line != last->line || place.file != last->file) {
      if (place.line > 0 && (!last || place.file != last->file)) text += "  " + place.file + '\n';
      text += fmt::format("  {:>5} | {}\n",
                          place.line > 0 ? place.line : static_cast<int>(place.number),
                          step.source.empty() ? place.instruction : Shortened(step.source));
    }
    last = &place;
    text += fmt::format("        {} {} = {}{}\n", step.at_fault ? '!' : ' ', step.name, step.value,
                        step.half_width > 0 ? fmt::format(" +-{:.2g}", step.half_width) : "");
  }
  return trace.omitted > 0
             ? fmt::format("{}  {} steps of its loops are left out.\n", text, trace.omitted)
             : text;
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

Outcome CheckResult::Verdict() const {
  if (!error.empty() || std::ranges::any_of(outputs, &CheckedOutput::IsOutside) ||
      FirstUnmet(*this) || HasRegressed(*this) ||
      std::ranges::any_of(hazards, &FoundHazard::Counts) ||
      (strict && std::ranges::any_of(hazards, &FoundHazard::FailsIfStrict)))
    return Outcome::Failed;
  return doubts.empty() && !outputs.empty() ? Outcome::Passed : Outcome::Inconclusive;
}

std::string VerdictOf(const CheckResult& result) {
  const char* drawn = result.of_candidate ? "The candidate has" : "The GPU drew";
  if (!result.error.empty()) return "The check did not finish";
  if (std::ranges::any_of(result.outputs, &CheckedOutput::IsOutside))
    return drawn + std::string(" what the shader does not allow");
  if (std::ranges::any_of(result.hazards, &FoundHazard::Counts))
    return "A hazard reaches the output";
  if (FirstUnmet(result)) return "An expectation is not met";
  if (HasRegressed(result)) return "It no longer draws what was accepted";
  if (result.Verdict() == Outcome::Failed)
    return "A hazard is possible, which fails under --strict";
  if (!result.Passed()) return "Too little was proved";
  if (result.on_cpu_alone) return "No device ran the shader, and on the CPU it is sound";
  if (!result.returned.empty()) return "The GPU returned what the function allows";
  return drawn + std::string(" what the shader allows");
}

std::string ReasonOf(const Assertion& unmet) {
  return fmt::format("It is expected that {}, but {}.", unmet.claim, unmet.finding);
}

std::string ReasonOf(const CheckResult& result) {
  if (result.Verdict() == Outcome::Inconclusive)
    return fmt::to_string(fmt::join(result.doubts, " "));
  const auto outside = std::ranges::find_if(result.outputs, &CheckedOutput::IsOutside);
  if (!result.error.empty()) return result.error;
  if (outside != result.outputs.end()) {
    return fmt::format("{}: {} of {} is outside its bounds in {} of {} places.", VerdictOf(result),
                       outside->name, outside->result.pass, outside->result.failure->bad_pixels,
                       outside->result.pixels);
  }
  if (result.Passed()) {
    return fmt::format("{}: {} is proved, and {} of the instructions reach an output.",
                       VerdictOf(result), Percent(result.proved), Percent(result.Coverage()));
  }
  auto hazard = std::ranges::find_if(result.hazards, &FoundHazard::Counts);
  if (const Assertion* unmet = FirstUnmet(result); unmet && hazard == result.hazards.end())
    return ReasonOf(*unmet);
  if (HasRegressed(result) && hazard == result.hazards.end())
    return fmt::format("{}. {}", VerdictOf(result), result.regression->reason);
  if (hazard == result.hazards.end())
    hazard = std::ranges::find_if(result.hazards, &FoundHazard::FailsIfStrict);
  return fmt::format("{}: {}, at {}.", VerdictOf(result), hazard->description,
                     Describe(hazard->place));
}

std::string Describe(const CheckResult& result, const std::string& setting) {
  constexpr const char* kLabels[] = {"PASS", "FAIL", "INCONCLUSIVE"};
  const bool inconclusive = result.Verdict() == Outcome::Inconclusive;
  std::string text = !inconclusive ? ""
                                   : fmt::format("Inconclusive: {}\n{}\n", ReasonOf(result),
                                                 DescribeAdvice(result));
  text += DescribeAssumptions(result) + setting + '\n';
  for (const CheckedOutput& output : result.outputs) {
    if (result.returned.empty() || output.result.failure)
      text += DescribeOutput(output, result.of_candidate) + '\n';
  }
  for (const ReturnedNumber& number : result.returned) text += DescribeReturned(number) + '\n';
  for (const Assertion& assertion : result.assertions) text += DescribeAssertion(assertion) + '\n';
  text += fmt::format("Coverage: {} of {} instructions ran and reached an output\n",
                      Percent(result.Coverage()), result.instructions);
  if (!result.unreached.empty())
    text += fmt::format("  not reached    {}\n", Describe(result.unreached));
  for (const Trace& trace : result.traces) text += Describe(trace);
  text += Describe(result.hazards, result.folder);
  if (!result.of_ranges.empty()) text += "Ranges: " + result.of_ranges + '\n';
  if (const auto& regression = result.regression) {
    text += fmt::format("Against its record: {}. {}\n", regression->verdict, regression->reason);
    if (regression->has_report)
      text += fmt::format("  before and after: {}change/index.html\n", result.folder);
  }
  if (inconclusive && result.IsGood()) text += "It was accepted so, and does not fail the run.\n";
  return fmt::format("{}{}: {}{}", text, kLabels[static_cast<int>(result.Verdict())],
                     inconclusive ? result.doubts[0] : VerdictOf(result), inconclusive ? "" : ".");
}

// The median of the rounds' ratios, which one slow round cannot move. The true median lies between
// the second lowest and the second highest of ten with a probability of 1 - 22 / 1024.
TimeRatio RatioOf(std::span<const PassTimes> passes) {
  static_assert(kTimingRounds == 10);
  constexpr double kShortest = 1e-9;
  std::vector<double> ratios;
  for (int round = 0; round < kTimingRounds; ++round) {
    double before = 0, after = 0;
    for (const PassTimes& pass : passes)
      before += pass.old_seconds[round], after += pass.new_seconds[round];
    ratios.push_back(std::max(after, kShortest) / std::max(before, kShortest));
  }
  std::ranges::sort(ratios);
  return {std::sqrt(ratios[4] * ratios[5]), ratios[1], ratios[8]};
}

}  // namespace glassproof
