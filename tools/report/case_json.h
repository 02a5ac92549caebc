// A case as results.json has it.
#pragma once

#include "judge/case_result.h"
#include "report/formats.h"

namespace glassproof {

const char* NameOf(CaseOutcome outcome);
const char* NameOf(Cause::Kind kind);

// Without its hazards, which a suite lists once for all its cases.
OrderedJson ToJson(const CaseResult& one);
OrderedJson ToJson(const Cause& cause);

// Of that, or of all that `check` writes of one shader, with any hazards that it lists. Throws
// OrderedJson::exception.
CaseResult CaseFrom(const OrderedJson& json);

}  // namespace glassproof
