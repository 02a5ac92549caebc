// The vector code.
//
// Each kernel does the lanes of `lanes` that it can, and clears their bits. The caller gives the
// rest to the scalar rule. A result holds all that the scalar rule's does, and may be wider by the
// rounding of its own arithmetic. Other lanes of the results are left with anything in them.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "reference/machine/pack.h"
#include "reference/machine/rules.h"
#include "reference/machine/sampler.h"

namespace reference::dxbc {

// Where each channel of a texel goes; null for one that nothing reads.
using Channels = std::array<Pack*, 4>;

// Which row of its quad gives a lane's derivative across, or which column the one down.
enum class QuadRow { Own, First, Either };

struct Kernels {
  std::string_view instruction_set;  // "none" on a processor that cannot fuse a multiply and an add
  void (*apply)(Rule rule, const Columns& operands, Pack* results, std::span<LaneMask> lanes);
  // This one leaves the other lanes as they are.
  void (*copy)(const Column& from, Pack* to, std::span<LaneMask> lanes);
  void (*differentiate)(const Column& of, bool across, QuadRow row, Pack* results,
                        std::span<LaneMask> lanes);
  void (*sample)(const Samples& samples, const Channels& results, std::span<LaneMask> lanes);
  // The address's last part is the mip.
  void (*load)(const Resource& texture, const Columns& address, const Int3& offset,
               const Channels& results, std::span<LaneMask> lanes);
  // Words of a raw or structured buffer, or of the `cells` that stand for its contents. For each
  // lane that it does, `starts` gets the first word's place. Either of those may be null.
  void (*gather)(const Resource& buffer, const Pack* cells, const Columns& address,
                 const Channels& results, Word* starts, std::span<LaneMask> lanes);
};

// Highway's numbers for those that were compiled and that the processor has.
std::vector<std::int64_t> InstructionSets();

// In the widest instruction set that the processor has.
const Kernels& BestKernels();

}  // namespace reference::dxbc
