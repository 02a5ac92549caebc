#include "reference/texture/storage.h"

namespace reference {

Interval KeptOrStored(const Interval& value, Encoding encoding) {
  const Interval kept = encoding < Encoding::Half ? Saturate(value) : value;
  const Interval stored = Stored(value, encoding);
  return {kept.value, Min(kept.lo, stored.lo), Max(kept.hi, stored.hi)};
}

}  // namespace reference
