// One thing that a suite checks: an entry point with its defines and inputs, a function, or a job.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "check/options.h"
#include "device/sources.h"
#include "judge/case_result.h"

namespace glassproof {

inline constexpr double kMostEffort = 100;

// Why a case cannot be checked.
struct CaseRefusal {
  Cause cause;
  bool beyond_limits = false;
};

struct Case {
  std::string name;  // from the top of the run
  fs::path file;     // its shader, or its job
  fs::path records;  // the folder that has its record, or would have
  std::string name_in_records;
  std::string former_name;  // there, if it has no record and seems to have been renamed

  Job job;
  std::set<std::string> shared;  // names that it is given along with others, and so need not have
  double min_proved = kWellProved, effort = 1;
  std::optional<CaseRefusal> refusal;  // if that is known before it runs
};

// A name for its files that any file system takes, and that no other name gets.
std::string StemOf(const std::string& name);

// What a name starts with.
fs::path FileOfCase(const std::string& name);

// What follows a file's name in that of a case: ":VS+PS[FOG=1]".
std::string SuffixOf(const JobPass& pass, const std::set<std::string>& named_defines);

// The source of all its shaders.
struct CaseSource {
  // Throws InputError, and ShaderFailure.
  CaseSource(const Case& one, const SharedCompiler& compiler);

  std::vector<fs::path> files;
  std::string code;  // a hash of it after the preprocessor; empty unless all of it is HLSL
  std::uint64_t comments = 0;  // a hash of those that allow a hazard, and of their lines
  Place origin;                // of its entry point
};

// `unused` gets the shared names that it does not have. Throws as CaseSource does.
LoadedJob LoadCase(const Case& one, const SharedCompiler& compiler, std::set<std::string>& unused);

// Of the exception that is being handled, at the line of a compiler's error if it is one.
CaseRefusal CurrentRefusal(const fs::path& file, const std::vector<fs::path>& includes = {});

}  // namespace glassproof
