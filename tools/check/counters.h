// Append, consume and counter buffers, whose places a device gives out in any order.
#pragma once

#include <map>
#include <optional>

#include "check/compiled_shader.h"

namespace glassproof {

// If another order only moves whole structures about, says which counter places those of each UAV.
// It does not if a place is computed with or stored, or if a thread mixes what it consumed with its
// id.
std::optional<std::map<Word, Word>> PlacedUavs(const CompiledShader& shader);

// Moves the structures of `allowed` from `first` up to `end` to where the device put them. Those
// that may not have been appended at all are dropped if `actual` ends sooner, at `actual_end`.
void MatchOrder(dxbc::Resource& allowed, const dxbc::Resource& before, const dxbc::Resource& actual,
                Word first, Word end, Word actual_end);

}  // namespace glassproof
