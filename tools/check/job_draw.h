// The keys of a job that say what a pass draws, and how.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "check/job.h"
#include "io/json_file.h"

namespace glassproof {

// Those of a pass that ReadDraw takes.
std::vector<std::string_view> DrawKeys();

// Adds the depth buffer and the resolves to the job's resources.
void ReadDraw(const JsonValue& value, const fs::path& folder, JobPass& pass, Job& job);

// For files that hold a job, or parts of one. Paths are relative to `folder`.
Job ReadJob(const JsonValue& root, const fs::path& folder);
JobResource ReadResource(const JsonValue& value, const fs::path& folder);
dxbc::Sampler ReadSampler(const JsonValue& value);
std::vector<std::string_view> PassKeys();
// All of those but "name", "shader" and "entry". They win over what the pass has already.
void ReadPassKeys(const JsonValue& value, const fs::path& folder, JobPass& pass, Job& job);
// The same for "size", "unset", "format", "strict" and "resources".
void ReadJobKeys(const JsonValue& value, const fs::path& folder, Job& job);
std::string MacroText(const JsonValue& value);

// What job.cpp shares with it.
double NumberIn(const JsonValue& value, double least, double most);
int WholeNumber(const JsonValue& value, int least, int most);
// One value, or lists of them to any depth.
std::vector<JsonValue> Flattened(const JsonValue& value);
ValueRange ReadRange(const JsonValue& value);
std::vector<double> NumbersIn(const JsonValue& value);
dxbc::Comparison ReadComparison(const JsonValue& value);
int ReadSamples(const JsonValue& value);
const std::string& ResourceName(const JsonValue& value, const Job& job);
std::vector<JsonValue> OneOrMore(const JsonValue& value);

}  // namespace glassproof
