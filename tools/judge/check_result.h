// What `check` found.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/exr.h"
#include "io/image_file.h"
#include "judge/findings.h"
#include "judge/verdict.h"

namespace glassproof {

// A render target or a UAV of one pass.
struct CheckedOutput {
  bool IsOutside() const { return result.failure && !excused; }

  std::string name;
  PassResult result;
  std::size_t written = 0;
  double proved = 0;  // the share of those
  bool of_vertices = false;
  bool excused = false;  // it is outside because of a known limit of the device
  double median_width = 0, p99_width = 0;
  Region pictured;  // the bounds of these three, which may have been handed on
  Image8 expected, actual;
  IndexedImage widths;  // a picture of the intervals' widths, with the unconstrained pixels marked
  FloatImage floats;    // of a float output, from the device. Its numbers are handed on too.
  PackedReadings readings;  // of every pixel. So are its tiles.
};

enum class Outcome { Passed, Failed, Inconclusive };

// What became of an expectation.
struct Assertion {
  Outcome outcome = Outcome::Passed;
  std::string pass;
  std::string claim;     // "SV_Target0 at (3, 4) is 0.5"
  std::string finding;   // why it did not pass
  PassFailure pictures;  // of a picture that misses: what was wanted, the shader's, and where
};

// One number that a function gave back.
struct ReturnedNumber {
  std::string name;
  double value = 0, low = 0, high = 0;
  std::optional<double> on_device;
  bool is_float = true;
};

// How a shader stands to its accepted record.
struct Regression {
  Outcome outcome = Outcome::Passed;
  std::string verdict, reason;  // as `compare` words them
  bool has_report = false;
};

struct CheckResult : Circumstances {
  Outcome Verdict() const;
  bool Passed() const { return Verdict() == Outcome::Passed; }
  bool IsGood() const { return Passed() || (doubts_are_known && Verdict() != Outcome::Failed); }
  double Coverage() const { return instructions == 0 ? 1 : 1.0 * reached / instructions; }

  std::string subject, reproduce;
  std::string folder;  // of the report, ending in a slash
  DeviceInfo device;
  bool of_candidate = false;
  bool on_cpu_alone = false;
  bool strict = false;  // findings fail
  std::vector<FoundHazard> hazards;
  std::vector<CheckedOutput> outputs;  // the last is the run's picture
  std::vector<Assertion> assertions;
  std::vector<ReturnedNumber> returned;
  std::optional<Regression> regression;

  double proved = 1;                // in the worst output
  std::vector<std::string> doubts;  // each a reason why too little was proved
  bool doubts_are_known = false;    // its record was accepted with too little proved
  std::size_t instructions = 0, reached = 0;
  std::vector<Place> unreached;
  std::vector<SourceFile> sources;
  std::vector<Trace> traces;  // that were asked for, one for each pass

  // If there are ranges: whether it is proved that nothing in them raises a hazard, and a sentence
  // on that. Where it is not decided, `blocker` is what stands in the way.
  std::optional<bool> hazard_free;
  std::string of_ranges;
  std::optional<Place> blocker;

  double seconds = 0;
  std::string error;  // why it ended early
};

// The verdict in a few words, and the same with its grounds.
std::string VerdictOf(const CheckResult& result);
std::string ReasonOf(const CheckResult& result);
std::string ReasonOf(const Assertion& unmet);

// `setting` is lines on where it ran, to stand after the notes.
std::string Describe(const CheckResult& result, const std::string& setting = "");

}  // namespace glassproof
