// The kernel that loads from raw and structured buffers, and from group memory.
#if defined(GLASSPROOF_MEMORY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef GLASSPROOF_MEMORY_INL_H
#undef GLASSPROOF_MEMORY_INL_H
#else
#define GLASSPROOF_MEMORY_INL_H
#endif

#include <span>

#include "reference/machine/vector/numbers-inl.h"

HWY_BEFORE_NAMESPACE();
namespace reference::dxbc::HWY_NAMESPACE {

HWY_INLINE Numbers GatherCells(const Pack* cells, I word) {
  const I at =
      hn::ShiftRight<4>(word) * Int(sizeof(Pack) / sizeof(Word)) + (word & Int(kPackLanes - 1));
  const auto plane = [&](const Word* first) HWY_ATTR { return hn::GatherIndex(kU, first, at); };
  return {FloatsOf(plane(cells->nominal)), FloatsOf(plane(cells->low)),
          FloatsOf(plane(cells->high)), FloatsOf(plane(cells->mass)), plane(cells->tag)};
}

HWY_FLATTEN inline void GatherAll(const Resource& buffer, const Pack* cells, const Columns& address,
                                  const Channels& results, Word* starts,
                                  std::span<LaneMask> lanes) {
  Word last = 3;
  while (last > 0 && !results[last]) --last;
  const auto words = static_cast<Word>(buffer.size[0]), stride = buffer.stride;
  if (words == 0) return;
  ForEachVector(lanes, [&](int p, int i, M done) HWY_ATTR {
    const Numbers first = Read(address[0], p, i), second = Read(address[1], p, i);
    const U within = hn::ShiftRight<2>(BitsOf(stride > 0 ? second.lo : first.lo));
    const U start = BitsOf(first.lo) * Bits(stride) + within;
    done = done & first.Certain() & second.Certain() &
           Where(within + Bits(last) < Bits(stride > 0 ? stride : words));
    if (stride > 0) done = done & Where(BitsOf(first.lo) < Bits(words / stride));
    const M inside = done;
    for (int c = 0; c < 4; ++c) {
      if (!results[c]) continue;
      const I word = hn::BitCast(kI, Pick(inside, start + Bits(c), Bits(0)));
      const Numbers value = cells ? GatherCells(cells, word)
                                  : Pattern(hn::GatherIndex(kU, buffer.words.data(), word));
      Write(value, results[c][p], i);
      done = done & value.Lacks(Pack::kTainted);
    }
    if (starts) hn::StoreU(Pick(done, start, Bits(kTrue)), kU, starts + p * kPackLanes + i);
    return done;
  });
}

}  // namespace reference::dxbc::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
