// Checks a case against its accepted record, and accepts it anew.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "suite/record.h"

namespace glassproof {

using IsKnown = std::function<bool(const FoundHazard& hazard)>;

struct RecordedCheck {
  CheckResult result;
  std::optional<ShaderComparison> change;  // if that fails the case
  bool is_settled = false;                 // to accept it would change nothing
};

// `check` checks the case as it is now, and may be called again with more that is known. Throws
// InputError and DeviceError.
RecordedCheck CheckWithRecord(const Case& one, const LoadedJob& now, const CaseSource& source,
                              std::optional<Record> record, const Device& device, bool accept,
                              const std::function<CheckResult(const IsKnown&)>& check);

// None if it is damaged and is about to be accepted anew.
std::optional<Record> RecordToHoldTo(const Case& one, bool accept);

// Into the folder `change` of a case's report, or else removes an earlier one from there.
void WriteChange(const fs::path& report, const std::optional<ShaderComparison>& change);

}  // namespace glassproof
