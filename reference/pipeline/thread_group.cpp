#include "reference/pipeline/thread_group.h"

namespace reference::dxbc {

void FillThreadIds(const Program& program, const Invocation& invocation, Word group, Lanes& lanes) {
  // Counts up from `first` once in `stride` lanes, and starts again after `size` steps.
  const auto count = [&](Component& to, Word first, Word stride, Word size) {
    if (size == 1) return to.Fill(Value::Exactly(first));
    Pack* packs = to.Overwrite();
    for (Word lane = 0; lane < static_cast<Word>(lanes.Count()); ++lane)
      packs[lane / kPackLanes].Set(lane % kPackLanes, Value::Exactly(first + lane / stride % size));
  };
  Word stride = 1;
  for (int c = 0; c < 3; ++c) {
    const Word id = group % invocation.groups[c], size = program.group_size[c];
    lanes.At(Program::kGroupId, c).Fill(Value::Exactly(id));
    count(lanes.At(Program::kIdInGroup, c), 0, stride, size);
    count(lanes.At(Program::kThreadId, c), id * size, stride, size);
    group /= invocation.groups[c], stride *= size;
  }
  count(lanes.At(Program::kFlatIdInGroup, 0), 0, 1, stride);
}

}  // namespace reference::dxbc
