// Expectations as people type them, in a job or on the command line. These throw InputError.
#pragma once

#include <filesystem>
#include <string>

#include "check/job.h"
#include "io/json_file.h"

namespace glassproof {

// Adds those of an "expect" key to the pass.
void ReadExpected(const JsonValue& value, const fs::path& folder, JobPass& pass);

// Of numbers with commas between them: what a function returns, or else every pixel.
Expected ExpectedOf(const std::string& list, bool of_function);

// That of a number which was computed, and is then taken as exact but for being a float.
ValueRange AsExact(double number);

}  // namespace glassproof
