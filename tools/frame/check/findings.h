// Puts what is wrong with a draw or a dispatch in words and pictures.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "frame/check/bound_call.h"

namespace glassproof::frame {

struct Sighting {
  dxbc::Hazard hazard;
  FrameHazard found;
};
using Taints = std::map<dxbc::Taint, Sighting>;

// Whether it is of a NaN that no instruction made.
bool IsHandedOn(const dxbc::Program& program, dxbc::Taint taint);

// Its kind, its place and whose fault it is.
FrameHazard Identify(Ledger& ledger, const BoundCall& call, const BoundStage& stage,
                     const dxbc::Hazard& hazard);

// Adds them to the call in hand, with their causes and traces.
void AddSightings(Ledger& ledger, const BoundStage& stage, const Taints& taints);

// Runs the call again around the `wrong` part of an output, with its `spot` if it has one.
// `arrange` sees the outputs first. Nothing for a buffer that is too large.
std::optional<CheckedOutput> PictureOfFault(const BoundCall& call, const BoundOutput& output,
                                            const dxbc::Resource& after, const Region& wrong,
                                            const Region& spot,
                                            const std::function<void(dxbc::Outputs&)>& arrange);

// "the worst is (3, 4), whose R is 7 and not in [9, 10]"
std::string InWords(const PassFailure& failure);

}  // namespace glassproof::frame
