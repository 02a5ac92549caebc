// What the results of `check` and `compare` share: hazards, places, and what was assumed.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "io/image_file.h"

namespace glassproof {

// Shares of a pass's pixels. Below the first, a scene is pointed out. Below the second, its passing
// does not count: some fixtures magnify rounding on purpose, and prove as little as 0.6.
inline constexpr double kWellProved = 0.9, kBarelyProved = 0.5;

// Rounded down, so that nothing short of all is "100%".
std::string Percent(double share);

// An instruction, and where it stands in the source.
struct Place {
  std::string file;
  int line = 0;  // 0 if it is not known
  unsigned number = 0;
  std::string instruction;
};

// What one thread computed, line by line, in the order in which it ran.
struct Trace {
  struct Step {
    Place place;
    std::string source;     // the line's text, or nothing
    std::string name;       // of the variable, or else of the register
    std::string value;      // "0.25", "(0.25, 1, NaN)"
    double half_width = 0;  // of its widest component; it may be infinite
    bool at_fault = false;  // a hazard arises here
  };

  std::string pass;
  int x = 0, y = 0;
  std::vector<Step> steps;  // none if nothing was traced
  std::size_t omitted = 0;  // steps of long loops
};

// A file that holds some of a shader's code.
struct SourceFile {
  std::string name;  // as a Place has it
  std::vector<std::string> lines;
};

struct FoundHazard {
  enum class Reach {
    Output,    // it fails the check
    MadeUp,    // it reaches the output only `when` some made-up input has that value
    Absorbed,  // it occurs, but the output is a number all the same
    Possible,  // it occurs only if rounding, or the order of the threads, goes one way
  };

  // Whether it fails the check only under --strict.
  bool IsFinding() const { return reach == Reach::MadeUp || reach == Reach::Possible; }
  bool FailsIfStrict() const { return IsFinding() && !allowed; }
  bool Counts() const { return reach == Reach::Output && !allowed; }

  std::string kind, description, pass;
  Reach reach = Reach::Output;
  Place place;
  std::size_t count = 0;  // of pixels or elements
  int x = 0, y = 0;       // the first of them
  std::string remark;
  std::string when, size;  // the size is given if it is that of a trial

  bool in_ranges = false;  // all that `when` names has a declared range
  // Of one whose reach is another: that it is Absorbed, or Possible, as well.
  bool absorbed = false, on_brink = false;
  bool allowed = false;         // by the user, so that it is only listed
  bool known = false;           // it is allowed because a record has it
  bool fails_strictly = false;  // it is a finding of a case in which those fail
  std::string source;           // the line's text
  std::string cause;            // "pow(0, 0)"
  std::string remedy;           // how such a fault is mended
  std::vector<Place> alike;     // where the same cause has the same effect
  Trace trace;                  // of its first pixel
  std::string witness;          // a job in the report's folder, or nothing
  std::vector<Image8> devices;  // of `unstable`: what two conforming devices draw
};

struct MadeUpInput {
  enum class Kind { Constant, Resource, Sampler, PixelInput, Size, Dispatch, VertexInput };

  Kind kind;
  std::string name, value;
  std::string note;  // the same in a sentence
  std::string pass;
};

// What a verdict rests on, and what would make it firmer.
struct Circumstances {
  std::vector<std::string> warnings;
  std::vector<MadeUpInput> made_up;
  std::vector<std::string> notes;   // of each of those, and of all else that was assumed
  std::vector<std::string> advice;  // what to give next
  double min_proved = kWellProved;
  std::map<std::string, std::vector<std::string>> noted_in;  // the passes that a note is of
};

// False if it was there already.
bool AddOnce(std::vector<std::string>& texts, const std::string& text);

std::string Describe(const Place& place);
// "blur.hlsl:12-14, 20", shortened if they are many.
std::string Describe(std::span<const Place> places);
// As a compiler would print it. `folder` is where its witness is.
std::string Describe(const FoundHazard& hazard, const std::string& folder = "");

// These end each line with a newline.
std::string Describe(std::span<const FoundHazard> hazards, const std::string& folder = "");
std::string Describe(const Trace& trace);
std::string DescribeAdvice(const Circumstances& circumstances);
std::string DescribeAssumptions(const Circumstances& circumstances);

}  // namespace glassproof
