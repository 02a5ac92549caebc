// The size of a dispatch that nobody gave.
#pragma once

#include <array>
#include <map>
#include <optional>

#include "check/guesses.h"

namespace glassproof {

inline constexpr Word kMaxGroups = 65535;  // along one axis

// The UAV that a dispatch must cover: the first texture that is written, or else the first buffer.
Word LeadingUav(const dxbc::Program& program);

// How many threads have an element of `output` each. `picture` is the job's size.
dxbc::Int3 ThreadsOver(const CompiledShader& shader, const dxbc::Resource& output,
                       const dxbc::Int3& picture);

// Runs one group, and gives as many as cover the leading UAV with what that one wrote. The result
// may be beyond kMaxGroups.
std::array<Word, 3> GuessGroups(const CompiledShader& shader, const dxbc::Invocation& invocation,
                                const dxbc::Int3& threads);

// The size of what a dispatch writes of each UAV that its groups tile, going by the first few.
std::map<Word, dxbc::Int3> WrittenSizes(const CompiledShader& shader,
                                        const dxbc::Invocation& invocation);

// The size of what was written of an executed output, if that is a whole box at its origin.
std::optional<dxbc::Int3> WrittenBox(const dxbc::Resource& output);

}  // namespace glassproof
