// What `check --accept` stores of a case, as docs/records.md describes it. Failures throw
// InputError.
#pragma once

#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "suite/case.h"

namespace glassproof {

// It goes by its line's text, since lines move.
struct KnownHazard {
  explicit KnownHazard(const FoundHazard& hazard);
  KnownHazard() = default;
  auto operator<=>(const KnownHazard&) const = default;

  std::string file, kind, source;  // the file has no folder, and the line no runs of spaces
  bool counts = false;
};

struct Record {
  std::string options;  // the defines and flags that it was compiled with
  std::string source;   // as CaseSource::code
  bool unproved = false, refused = false;
  std::vector<KnownHazard> known;
  // With its shaders as they were given. A function has none, and nor has what was refused.
  std::optional<LoadedJob> accepted;
};

// The record is not as this or an earlier version wrote it.
struct DamagedRecord : InputError {
  using InputError::InputError;
};

// Whether the folder has one of records in it.
bool HasRecords(const fs::path& folder);
fs::path RecordFileOf(const Case& one);
// Its own, or that of its former name.
fs::path RecordToRead(const Case& one);
std::string OptionsOf(const Job& job);

std::optional<Record> ReadRecord(const Case& one);
// Touches no file that would stay as it is, and says whether it touched any.
bool WriteRecord(const Case& one, const Record& record);

// Whether two jobs would be recorded with the same inputs, and with the same shaders too.
bool SameInputs(const LoadedJob& a, const LoadedJob& b);
bool SameShaders(const LoadedJob& a, const LoadedJob& b);

// The files of records that none of the cases has.
std::vector<fs::path> OrphansOf(const std::vector<Case>& cases);
// Removes the copies of inputs that no record names.
void RemoveUnusedData(const fs::path& records);

// Of a file's contents and those of the files that it names.
std::string FingerprintOfInput(const fs::path& file);

}  // namespace glassproof
