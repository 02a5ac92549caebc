// A job's passes in turn, with nothing judged: to time them, and to compare where two jobs end.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "check/device.h"
#include "check/prediction.h"
#include "check/versions.h"

namespace glassproof {

class Chain {
 public:
  // It refers to the job.
  explicit Chain(const LoadedJob& loaded, bool float_targets = false)
      : loaded_(loaded), workspace_(loaded.job, float_targets) {}
  Chain(const Chain&) = delete;

  const Workspace& State() const { return workspace_; }
  Subject At(std::size_t index) {
    return {loaded_.job.passes[index], loaded_.shaders[index], workspace_};
  }
  BoundPass Bind(std::size_t index, const Guess& guess) {
    return workspace_.Bind(loaded_.job.passes[index], loaded_.shaders[index], guess, Scale::Full);
  }
  // Keeps what later passes need. A draw's vertex shader has nothing in `written`.
  void Advance(std::size_t index, const BoundPass& bound, std::vector<dxbc::Resource> written);

 private:
  const LoadedJob& loaded_;
  Workspace workspace_;
};

// Each pass of each job, bound to what the device wrote before it. Several jobs must be aligned,
// and get the same made-up inputs. Their passes must be known to end. Throws InputError.
std::vector<std::vector<BoundPass>> BindOnDevice(const std::vector<const LoadedJob*>& jobs,
                                                 const Device& device);

// The same job for another size of its picture. What follows that size is scaled with it, and what
// of that was given is named in `notes`. Throws InputError.
LoadedJob Resized(const LoadedJob& loaded, const dxbc::Int3& size, const Device& device,
                  std::vector<std::string>& notes);

}  // namespace glassproof
