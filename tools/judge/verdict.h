// What verification found, as plain data for the reports.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/errors.h"
#include "io/readings.h"
#include "reference/types/image.h"

namespace glassproof {

using Float4 = std::array<float, 4>;

// One pixel of a pass: what the reference expects and allows, and what the GPU wrote.
struct Reading {
  static Reading Unknown() {
    constexpr Float4 kNans{NAN, NAN, NAN, NAN};
    return {kNans, kNans, kNans, kNans};
  }

  Float4 expected, low, high, actual;  // `actual` may be NaN; the bounds may be infinite
};

// Whose fault a failure is, from running the pass's own bytecode on the same inputs.
enum class Blame {
  Unknown,
  Shader,  // the GPU drew what the bytecode says
  Hazard,  // what the bytecode says is undefined, NaN or infinite
  Driver,  // the GPU did not draw what the bytecode says
};

// What a pass was held to.
enum class Basis {
  Formulas,
  Equivalent,  // its own bytecode, which agrees with the formulas on these inputs
  Accepted,    // bytecode that was accepted, and not the formulas
};

struct PassFailure {
  std::size_t bad_pixels = 0;
  Region bounds;  // of the bad pixels
  int worst_x = 0, worst_y = 0, worst_channel = 0;
  Reading worst{};
  Image8 reference, gpu, diff;  // pictures of the region that the pass drew, with its bounds
  PackedReadings readings;      // of the same region
  std::string cause;            // of one that no pixel shows, such as a wrong input or a hazard
  Blame blame = Blame::Unknown;
  std::string pattern;  // what the difference looks like, if it has a name: "flipped top to bottom"
};

// A pixel is proved when its interval is within this many 255ths of the output's range either way.
inline constexpr double kProvedLevels = 8;

// One pass on one path, drawn to one kind of target.
struct PassResult {
  std::string pass;    // "blur_h"; the finished frame is "frame"
  std::string path;    // "direct", "pixel" or "compute"
  std::string target;  // "rgba8", "float32", ...
  int element = -1;    // the first element that the pass drew for; -1 for the whole frame
  std::string unit;    // of errors, widths and readings: "levels" (of 255), "px" or "" (a vector)
  std::size_t pixels = 0;
  double worst_error = 0;  // the largest distance from the reference's value
  std::optional<PassFailure> failure;
  std::size_t unconstrained = 0;     // pixels whose intervals rule out nothing
  std::string setup;                 // how the frame was drawn: "cold", "in place", ...
  std::string shader;                // its file, if it has one
  std::vector<std::string> changed;  // the edited files among that one and its includes
  Basis basis = Basis::Formulas;
  double proved = 1;  // the share of the measured pixels that are held to within kProvedLevels
};

struct SceneResult {
  std::string name;
  std::string reproduce;           // the command that verifies this scene alone
  std::vector<PassResult> passes;  // in the order in which they ran
  double seconds = 0;
  bool random = false;

  // The most in any one check.
  std::size_t Unconstrained() const {
    std::size_t most = 0;
    for (const PassResult& pass : passes) most = std::max(most, pass.unconstrained);
    return most;
  }

  // In the worst check.
  double Proved() const {
    double least = 1;
    for (const PassResult& pass : passes) least = std::min(least, pass.proved);
    return least;
  }

  const PassResult* FirstFailure() const {
    const auto first =
        std::ranges::find_if(passes, [](auto& pass) { return pass.failure.has_value(); });
    return first == passes.end() ? nullptr : &*first;
  }
  std::string FailingPass() const { return FirstFailure() ? FirstFailure()->pass : ""; }
};

// A pass over a whole run. Widths are half an interval's: the plus or minus.
struct PassSummary {
  std::string pass, path, target, unit;
  double worst_error = 0, median_width = 0, p99_width = 0;
};

// A place in a shader that was edited, and whether any scene put it to the test.
struct ShaderEdit {
  std::string file;
  int number = 0;        // among the file's edits, since two may share a line
  int line = 0;          // 0 for a whole file
  bool removed = false;  // the line is the old text's
  bool ran = false;
  std::string why_not;
  bool accepted = false;  // it did not run, but is in bytecode that was accepted
};

struct DeviceInfo {
  std::string adapter, driver;
  std::string runtime;  // "Windows", or for example "Wine 10.0, DXVK"
  std::string shader_hash;
  bool software = false;
  std::string compiler;  // what made the bytecode that ran
};

// A failure for the console: several lines, all but the first indented, with no final newline.
std::string Describe(const PassResult& failed);

// Where it is, and why it did not run.
std::string Describe(const ShaderEdit& edit);

// The edits that should have run, a line each, under one that says what to do. Empty if there are
// none. An accepted edit is not in question, unless no edit ran at all.
std::string DescribeUnrun(const std::vector<ShaderEdit>& edits);

}  // namespace glassproof
