// Judges a change to a shader by the exact results of the old and the new. These fill in all of
// `comparison` but its names, its device and its times, and throw InputError.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "check/check.h"
#include "check/versions.h"
#include "judge/comparison.h"

namespace glassproof {

// Any two jobs. Those that are aligned are compared pass by pass, each pass on the same inputs. If
// that leaves the matter open, or they are not aligned, what they leave at the end decides.
void CompareJobs(LoadedJob before, LoadedJob after, const Device& device,
                 ShaderComparison& comparison);

void CompareVersions(Version before, Version after, const Device& device,
                     ShaderComparison& comparison);

// The rest are their parts.

// The inputs that two versions were compared on, and what the device wrote with them.
struct ComparedVersions {
  std::array<BoundPass, 2> bound;
  std::array<std::vector<dxbc::Resource>, 2> written;
  std::array<std::optional<dxbc::Int3>, 2> size;  // that each job was found to have
};
ComparedVersions CompareMatched(const std::array<Version, 2>& versions, const Device& device,
                                ShaderComparison& result);

void CompareEndToEnd(const LoadedJob& before, const LoadedJob& after, const Device& device,
                     ShaderComparison& result);

// With the same settings, and no findings.
ShaderComparison FreshLike(const ShaderComparison& other);

}  // namespace glassproof
