// Highway compiles this file, with the -inl.h files, once for each instruction set.
#include "reference/machine/vector/kernels.h"

#include <cstdint>
#include <vector>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "reference/machine/vector/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#if HWY_NATIVE_FMA && HWY_HAVE_FLOAT64 && !HWY_HAVE_SCALABLE
#include "reference/machine/vector/arithmetic-inl.h"
#include "reference/machine/vector/memory-inl.h"
#include "reference/machine/vector/textures-inl.h"

namespace reference::dxbc::HWY_NAMESPACE {
const Kernels* KernelsOfTarget() {
  static const Kernels kernels{hwy::TargetName(HWY_TARGET),
                               ApplyAll,
                               CopyAll,
                               DifferentiateAll,
                               SampleAll,
                               LoadAll,
                               GatherAll};
  return &kernels;
}
}  // namespace reference::dxbc::HWY_NAMESPACE
#else
namespace reference::dxbc::HWY_NAMESPACE {
const Kernels* KernelsOfTarget() {
  constexpr auto kLeave = []<class... Arguments>(Arguments...) {};
  static const Kernels kernels{"none", kLeave, kLeave, kLeave, kLeave, kLeave, kLeave};
  return &kernels;
}
}  // namespace reference::dxbc::HWY_NAMESPACE
#endif

#if HWY_ONCE
namespace reference::dxbc {

HWY_EXPORT(KernelsOfTarget);

std::vector<std::int64_t> InstructionSets() { return hwy::SupportedAndGeneratedTargets(); }

const Kernels& BestKernels() { return *HWY_DYNAMIC_DISPATCH(KernelsOfTarget)(); }

}  // namespace reference::dxbc
#endif
