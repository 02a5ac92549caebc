#include "judge/describe.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

namespace glassproof {

std::string Significant(double value, int digits) {
  if (std::isinf(value)) return value > 0 ? "Infinity" : "-Infinity";
  return std::isnan(value) ? "NaN" : fmt::format("{:.{}g}", value, digits);
}

std::string_view Explain(Blame blame) {
  constexpr std::string_view kTexts[] = {
      "", "the shader or what it is given: the GPU drew what the bytecode says",
      "the shader: its bytecode gives NaN, infinity or an undefined value here",
      "the driver: the GPU did not draw what the bytecode says"};
  return kTexts[static_cast<int>(blame)];
}

std::string Describe(const PassResult& failed) {
  std::string text = fmt::format("{} {} on the {} path ({} target", failed.pass,
                                 failed.failure ? "fails" : "passes", failed.path, failed.target);
  if (failed.element >= 0) text += fmt::format(", element {}", failed.element);
  text += failed.setup.empty() ? ")" : "; " + failed.setup + ")";
  if (!failed.failure) return text;

  const PassFailure& failure = *failed.failure;
  if (!failure.cause.empty()) return text + "\n  " + failure.cause;
  const auto [left, top, right, bottom] = failure.bounds;
  const auto& [expected, low, high, actual] = failure.worst;
  const auto worst = [&](const Float4& of) { return Significant(of[failure.worst_channel], 7); };
  const std::string unit = failed.unit.empty() ? "" : " " + failed.unit;
  text += fmt::format("\n  bad pixels   {} of {}, bounding box x {}..{}, y {}..{}",
                      failure.bad_pixels, failed.pixels, left, right - 1, top, bottom - 1);
  text += fmt::format("\n  worst pixel  ({}, {}), channel {}", failure.worst_x, failure.worst_y,
                      (failed.unit == "levels" ? "RGBA" : "xyzw")[failure.worst_channel]);
  text += fmt::format("\n  expected     {}{}, interval [{}, {}]\n  actual       {}{}",
                      worst(expected), unit, worst(low), worst(high), worst(actual), unit);
  if (!failed.shader.empty()) text += "\n  shader       " + failed.shader;
  if (!failed.changed.empty())
    text += fmt::format(" (changed: {})", fmt::join(failed.changed, ", "));
  if (failed.basis == Basis::Accepted) text += ", held to its accepted bytecode";
  if (failure.blame != Blame::Unknown)
    text += fmt::format("\n  at fault     {}", Explain(failure.blame));
  if (!failure.pattern.empty()) text += "\n  looks        " + failure.pattern;
  return text;
}

std::string Describe(const ShaderEdit& edit) {
  return fmt::format("{}{}{}: {}", edit.file, edit.line > 0 ? fmt::format(":{}", edit.line) : "",
                     edit.removed ? " of the old text" : "", edit.why_not);
}

std::string DescribeUnrun(const std::vector<ShaderEdit>& edits) {
  const bool any_ran = std::ranges::any_of(edits, &ShaderEdit::ran);
  std::string lines;
  for (const ShaderEdit& edit : edits) {
    if (!edit.ran && !(edit.accepted && any_ran)) lines += "\n  " + Describe(edit);
  }
  if (lines.empty()) return "";
  return "No scene ran some of the edited code. Widen --filter, or give verify a scene that runs "
         "it." +
         lines;
}

}  // namespace glassproof
