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

// What job.cpp shares with it.
double NumberIn(const JsonValue& value, double least, double most);
int WholeNumber(const JsonValue& value, int least, int most);
void AddNumbers(const JsonValue& value, std::vector<double>& to);
dxbc::Comparison ReadComparison(const JsonValue& value);
int ReadSamples(const JsonValue& value);
const std::string& ResourceName(const JsonValue& value, const Job& job);
std::vector<JsonValue> OneOrMore(const JsonValue& value);

}  // namespace glassproof
