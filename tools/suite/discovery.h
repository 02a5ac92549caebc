// Finds the cases of folders, files and suite files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "suite/case.h"

namespace glassproof {

struct CaseList {
  std::vector<Case> cases;           // by name
  std::vector<std::string> skipped;  // each with why
  std::vector<fs::path> read;        // the files and folders that they were found in
  bool is_whole = true;              // no place is only a part of a suite
};

// `options` win over a suite's keys. A fault of one case is that case's refusal, and any other
// throws InputError.
CaseList FindCases(const std::vector<fs::path>& places, const ShaderOptions& options,
                   const SharedCompiler& compiler);

// Of a shader or a job that is checked by itself, as the options alone say.
Case LoneCase(const fs::path& file, const ShaderOptions& options);

// The whole name or only its file, with or without its folders, or that file's stem.
bool MatchesName(const std::string& glob, const std::string& name);
// Keeps those that match. Throws InputError if none does.
void Filter(CaseList& list, const std::string& glob);

}  // namespace glassproof
