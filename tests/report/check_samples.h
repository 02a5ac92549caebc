// Made-up results of `check` and `compare`.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "judge/check_result.h"
#include "judge/comparison.h"
#include "tests/report/samples.h"

namespace glassproof {

// With the pictures and the readings of Failing(), whether it fails or not.
inline CheckedOutput SampleOutput(const char* pass, const char* name, bool fails) {
  const PassResult failed = Failing(pass, "device");
  const PassFailure failure = failed.failure.value_or(PassFailure{});
  return {.name = name,
          .result = fails ? failed : Passing(pass, "device"),
          .written = 9,
          .proved = fails ? 0.5 : 1,
          .median_width = 1,
          .p99_width = 2,
          .pictured = failure.reference.Bounds(),
          .expected = failure.reference,
          .actual = failure.gpu,
          .widths = {Image<std::uint8_t>(40, 30, 0), {{0, 0, 0, 255}}},
          .readings = failure.readings};
}

inline Trace SampleTrace() {
  return {"main",
          12,
          45,
          {{{"a.hlsl", 2, 1, "add r0.x"}, "  float d = x - 1;", "d", "-0.5", 0.25},
           {{"a.hlsl", 4, 8, "log r0.x"}, kMarkup, "y", "NaN", HUGE_VAL, true}},
          3};
}

// One that counts, at line 4 and again at line 5.
inline FoundHazard SampleHazard() {
  return {.kind = "pow-of-negative",
          .description = "pow of a negative number",
          .pass = "main",
          .place = {"a.hlsl", 4, 8, "log r0.x, r0.x"},
          .count = 7,
          .x = 12,
          .y = 45,
          .source = kMarkup,
          .cause = "pow(-0.5, 2)",
          .remedy = "Clamp the base.",
          .alike = {{"a.hlsl", 5, 9, "log r0.y, r0.y"}},
          .trace = SampleTrace(),
          .witness = "witness-1.json"};
}

inline FoundHazard UnstableHazard() {
  return {.kind = "unstable",
          .description = "two devices differ",
          .pass = "main",
          .reach = FoundHazard::Reach::MadeUp,
          .place = {"a.hlsl", 2, 1, "sincos"},
          .when = "time = 86400",
          .devices = {Image8(8, 6, {9, 9, 9, 255}), Image8(8, 6, {200, 9, 9, 255})}};
}

// Two passes, of which the first has hazards.
inline CheckResult HazardousCheck() {
  CheckResult result;
  result.subject = "job.json";
  result.outputs = {SampleOutput("main", "a", false), SampleOutput("post", "b", false)};
  FoundHazard allowed{
      .kind = "nan", .description = "a hash", .place = {"b.hlsli", 300}, .allowed = true};
  result.hazards = {allowed, SampleHazard(), UnstableHazard()};
  result.sources = {{"a.hlsl", {"// one", "  float d = x - 1;", "never();", kMarkup, "again();"}},
                    {"b.hlsli", std::vector<std::string>(400, "more")},
                    {"c.hlsli", {"plain"}}};
  result.unreached = {{"a.hlsl", 3, 2, "mov"}, {"gone.hlsl", 1, 5, "add"}};
  result.traces = {SampleTrace()};
  result.notes = {"k is made up.", "s is linear."};
  result.noted_in = {{"k is made up.", {"post"}}, {"s is linear.", {"main", "post"}}};
  result.hazard_free = false, result.of_ranges = "Not decided.", result.blocker = {"a.hlsl", 1};
  return result;
}

// One pixel is a level apart. The medians of the times are 2 and 3, but the median ratio is 0.5.
inline ShaderComparison SampleComparison() {
  ShaderComparison comparison;
  comparison.verdict = Likeness::Changed;
  comparison.before = comparison.after = Image8(9, 9, {10, 20, 30, 255});
  comparison.after(4, 3)[1] = 21;
  comparison.times = {{{2, 2, 2, 2, 2, 2, 8, 8, 8, 8}, {1, 1, 1, 3, 3, 3, 4, 4, 4, 4}}};
  comparison.hazards[1] = {SampleHazard()};
  return comparison;
}

}  // namespace glassproof
