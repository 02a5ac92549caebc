#pragma once

#include <cmath>
#include <functional>

#include "device/gpu_timer.h"
#include "judge/comparison.h"

namespace glassproof {

// Times two pieces of work in turn, so that a drifting clock slows both alike.
inline PassTimes TimeBoth(GpuTimer& timer, const std::function<void()>& old_work,
                          const std::function<void()>& new_work) {
  PassTimes times;
  old_work(), new_work();  // a driver may compile them now
  for (int round = 0; round < kTimingRounds; ++round) {
    if (round % 2 == 0) times.old_seconds[round] = timer.Time(old_work);
    times.new_seconds[round] = timer.Time(new_work);
    if (round % 2 == 1) times.old_seconds[round] = timer.Time(old_work);
  }
  return times;
}

}  // namespace glassproof
