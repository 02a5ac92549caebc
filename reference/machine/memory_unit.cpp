// Loads, stores and atomics on buffers, UAVs and group memory, and barriers.
#include <algorithm>
#include <array>
#include <cstdint>
#include <mutex>
#include <vector>

#include "reference/machine/machine.h"

namespace reference::dxbc {
namespace {

Op OperationOf(Op atomic) {
  switch (atomic) {
    case Op::AtomicAnd:
    case Op::ImmAtomicAnd: return Op::And;
    case Op::AtomicOr:
    case Op::ImmAtomicOr: return Op::Or;
    case Op::AtomicXor:
    case Op::ImmAtomicXor: return Op::Xor;
    case Op::AtomicIadd:
    case Op::ImmAtomicIadd: return Op::Iadd;
    case Op::AtomicImax:
    case Op::ImmAtomicImax: return Op::Imax;
    case Op::AtomicImin:
    case Op::ImmAtomicImin: return Op::Imin;
    case Op::AtomicUmax:
    case Op::ImmAtomicUmax: return Op::Umax;
    case Op::AtomicUmin:
    case Op::ImmAtomicUmin: return Op::Umin;
    default: return Op::Mov;
  }
}

// A write that an undefined branch decides is undefined too. Many a shader reads a variable in no
// order only to spare it a needless write, so that is no more than possible.
Taint TaintOfWrite(Taint of_branch, const Program& program, const Operand& resource) {
  if (!of_branch) return {};
  const std::vector<Operand>& read = program.code[of_branch.Origin()].operands;
  const bool spares =
      !read.empty() && read.back().file == resource.file && read.back().number == resource.number;
  return spares ? of_branch.As(Effect::Possible) : of_branch;
}

}  // namespace

// The elements that an address may name.
struct Machine::Place {
  // Beyond the resource, and beyond the end of a structure in it.
  static constexpr std::int64_t kOutside = -1, kOverrun = -2;

  static std::int64_t After(const Resource& shape, std::int64_t first, int words);
  void ForEach(const auto& visit) const {
    visit(nominal, true);
    for (const std::int64_t element : others) visit(element, false);
  }

  std::int64_t nominal = kOutside;
  std::vector<std::int64_t> others;
  bool anywhere = false;  // too many to list
  Taint taint;
};

const Resource& Machine::ShapeOf(const Operand& resource) const {
  static const Resource kUnbound;
  if (resource.file == File::GroupMemory) return group_shapes_.at(resource.number);
  const auto& bound = resource.file == File::Uav ? invocation_.uavs : invocation_.resources;
  const auto found = bound.find(resource.number);
  return found == bound.end() ? kUnbound : *found->second;
}

Access Machine::AccessOf(const Operand& resource, int lane) const {
  // Pixels are in no group.
  const bool alone = program_.stage == Stage::Pixel;
  const auto thread = static_cast<Word>(lane);
  if (resource.file == File::GroupMemory) return {1, group_barriers_, thread, at_};
  return {(alone ? batch_ * lanes_.Count() + thread : batch_) + 1, uav_barriers_, thread, at_};
}

// A structure's index and offset are two operands, except in an atomic.
Columns Machine::AddressOf(const Resource& shape, int operand) {
  Columns address;
  address.fill(Constant({}));
  const bool structured = shape.dimension == Dimension::Structured;
  const int count = structured ? 2 : shape.Axes() + (shape.Layered() ? 1 : 0);
  const bool apart = Now().op == Op::LdStructured || Now().op == Op::StoreStructured;
  for (int i = 0; i < count; ++i)
    address[i] = Source(apart ? operand + i : operand, apart ? 0 : i, View::Integer);
  return address;
}

Machine::Place Machine::PlaceOf(const Resource& shape, const Columns& address, int lane) const {
  const auto element = [&](std::int64_t x, std::int64_t y, std::int64_t z) {
    const auto [width, height, depth] = shape.size;
    if (shape.dimension == Dimension::Raw) {
      x /= 4;
    } else if (shape.dimension == Dimension::Structured) {
      if (y / 4 >= shape.stride) return Place::kOverrun;
      x = x * shape.stride + y / 4, y = 0;
    }
    return x < width && y < height && z < depth ? (z * height + y) * width + x : Place::kOutside;
  };
  Place place{
      element(address[0].Nominal(lane), address[1].Nominal(lane), address[2].Nominal(lane))};
  if (address[0].IsCertain(lane) && address[1].IsCertain(lane) && address[2].IsCertain(lane))
    return place;
  const Value a = address[0][lane], b = address[1][lane], c = address[2][lane];
  place.taint = std::max({a.taint, b.taint, c.taint});
  if (a.IsExact() && b.IsExact() && c.IsExact()) return place;

  const Integers xs = a.AsUnsigned(), ys = b.AsUnsigned(), zs = c.AsUnsigned();
  const auto count = [](const Integers& range) { return static_cast<double>(range.Count()); };
  place.anywhere = count(xs) * count(ys) * count(zs) > 4096;
  if (place.anywhere) return place;
  for (std::int64_t z = zs.lo; z <= zs.hi; ++z) {
    for (std::int64_t y = ys.lo; y <= ys.hi; ++y) {
      for (std::int64_t x = xs.lo; x <= xs.hi; ++x) {
        const std::int64_t other = element(x, y, z);
        if (a.kind != Value::Kind::Floats && !a.Admits(static_cast<Word>(x))) continue;
        if (other != place.nominal && (place.others.empty() || place.others.back() != other))
          place.others.push_back(other);
      }
    }
  }
  return place;
}

// The element that is `words` after the first of a place.
std::int64_t Machine::Place::After(const Resource& shape, std::int64_t first, int words) {
  if (first < 0 || words == 0) return first;
  if (shape.stride > 0 && static_cast<Word>(first) % shape.stride + words >= shape.stride)
    return kOverrun;
  return first + words < shape.size[0] ? first + words : kOutside;
}

// A write beyond a variable leaves all group memory undefined, and one beyond a structure its whole
// UAV. Any other beyond a UAV is dropped (22.4.13, 22.17.12).
void Machine::WriteOutside(Memory& memory, const Operand& resource, std::int64_t element,
                           bool sure) {
  const Taint why =
      Undefined(HazardKind::OutOfBounds).As(sure ? Effect::Undefined : Effect::Possible);
  if (resource.file == File::GroupMemory) {
    for (auto& [slot, variable] : group_memory_) variable.Forget(why);
  } else if (element == Place::kOverrun) {
    memory.Forget(why);
  }
}

void Machine::RunMemory() {
  const Instruction& instruction = Now();
  if (instruction.op == Op::Sync) {
    group_barriers_ += instruction.orders_group_memory ? 1 : 0;
    uav_barriers_ += instruction.orders_uavs ? 1 : 0;
    return;
  }

  if (UsesCounter(instruction.op)) return RunCounter();

  const bool writes = WritesMemory(instruction.op);
  const Operand& resource = writes ? instruction.operands[InfoOf(instruction.op).destinations]
                                   : instruction.operands.back();
  if (resource.file == File::Resource) return LoadMemory(nullptr, ShapeOf(resource), resource);
  Memory& memory = (resource.file == File::Uav ? shared_.uavs : group_memory_).at(resource.number);
  const std::lock_guard lock(memory.mutex);
  if (!writes) return LoadMemory(&memory, memory.Shape(), resource);
  instruction.op >= Op::AtomicAnd ? RunAtomic(memory, resource) : StoreMemory(memory, resource);
}

void Machine::LoadMemory(Memory* memory, const Resource& shape, const Operand& resource) {
  const bool of_group = resource.file == File::GroupMemory;
  const Columns address = AddressOf(shape, 1);
  const Channels channels = ChannelsOf(resource);
  Pending();
  if (const Pack* cells = memory ? memory->Cells(group_barriers_) : nullptr) {
    unsigned parts = 0;
    for (int part = 0; part < 4; ++part) parts |= channels[part] ? 1 << part : 0;
    Word* starts = memory->NoteGather(AccessOf(resource, 0), parts, lanes_.Packs() * kPackLanes);
    kernels_.gather(shape, cells, address, channels, starts, pending_);
  } else if (!memory && shape.values.empty() && !shape.words.empty()) {
    kernels_.gather(shape, nullptr, address, channels, nullptr, pending_);
  }
  ForEachLane(pending_, [&](int lane) {
    const Place place = PlaceOf(shape, address, lane);
    const Access access = AccessOf(resource, lane);
    for (int part = 0; part < 4; ++part) {
      if (!channels[part]) continue;
      const int channel = shape.Typed() ? part : 0;
      Value result;
      place.ForEach([&](std::int64_t first, bool nominal) {
        const std::int64_t element = Place::After(shape, first, part - channel);
        Value value;  // beyond its end, a buffer reads as zero (22.4.12)
        if (element >= 0) {
          value = memory ? memory->Load(element, channel, access) : shape.Load(element);
        } else if (of_group || element == Place::kOverrun) {
          value = Value::Anything(Undefined(HazardKind::OutOfBounds));
        } else if (shape.Typed() && channel >= shape.format.channels) {
          value = Join(value, shape.AnyValue(channel));
        }
        result = nominal ? value : Join(result, value);
      });
      if (place.anywhere) result = Join(result, shape.AnyValue(channel));
      result.taint = std::max(result.taint, place.taint);
      channels[part][lane / kPackLanes].Set(lane % kPackLanes, result);
    }
  });
  Swizzle(resource, channels);
  if (refiner_.Recording() && !shape.Typed()) OfferLoad(memory, shape);
}

// A load can be repeated from a buffer that is only read, and from a copy of settled group memory.
void Machine::OfferLoad(Memory* memory, const Resource& shape) {
  if (memory && !memory->Cells(group_barriers_)) return;
  const auto cells = memory ? memory->Snapshot() : nullptr;
  const auto word_at = [&shape, cells](std::int64_t element) {
    if (element < 0) return Value::Anything();
    if (!cells) return shape.Load(element);
    const Value value = Column{cells->data(), 1}[static_cast<int>(element)];
    return ((*cells)[element / kPackLanes].tag[element % kPackLanes] & Pack::kTainted) != 0
               ? Value::Anything()
               : value;
  };
  const auto reading = [this, &shape, word_at](const Value4& at) {
    std::array<Pack, 3> packs{};
    Columns address;
    for (int i = 0; i < 3; ++i) packs[i].Set(0, at[i]), address[i] = {&packs[i], 0};
    const Place place = PlaceOf(shape, address, 0);
    Value4 words;
    for (int part = 0; part < 4; ++part) {
      place.ForEach([&](std::int64_t first, bool nominal) {
        const Value word = word_at(Place::After(shape, first, part));
        words[part] = nominal ? word : Join(words[part], word);
      });
      if (place.anywhere) words[part] = Value::Anything();
    }
    return words;
  };
  refiner_.Recording()->Offer({{{1, 0}, {Now().op == Op::LdStructured ? 2 : 0, 0}}}, reading);
}

void Machine::StoreMemory(Memory& memory, const Operand& resource) {
  const Resource& shape = memory.Shape();
  const Columns address = AddressOf(shape, 1);
  Columns data;
  for (int c = 0; c < 4; ++c) data[c] = Source(InfoOf(Now().op).operands - 1, c);
  for (const int lane : lanes_.Running()) {
    const Value discarded = lanes_.Read(Program::kDiscarded, 0)[lane];
    if (!discarded.MayBeZero()) continue;
    const Place place = PlaceOf(shape, address, lane);
    if (place.anywhere) memory.Forget(place.taint);
    const bool sure = place.others.empty() && !lanes_.Unsure(lane) && discarded.IsExact();
    const bool on_nominal_way = lanes_.Nominal(lane) && discarded.nominal == 0;
    const Value4 values{data[0][lane], data[1][lane], data[2][lane], data[3][lane]};
    const Taint taint = TaintOfWrite(lanes_.TaintOfBranch(lane), program_, resource);
    place.ForEach([&](std::int64_t first, bool nominal) {
      for (int c = 0; c < (shape.Typed() ? 1 : 4); ++c) {
        if (!shape.Typed() && !(resource.mask >> c & 1)) continue;
        if (const std::int64_t element = Place::After(shape, first, c); element >= 0) {
          memory.Store(element, &values[c], AccessOf(resource, lane), sure,
                       nominal && on_nominal_way);
          if (taint) memory.Spoil(element, taint);
        } else {
          WriteOutside(memory, resource, element, nominal && on_nominal_way);
        }
      }
    });
  }
}

// Which threads get the places beyond a buffer depends on their order, as does what a thread
// consumes if another may not.
void Machine::RunCounter() {
  Memory& memory = shared_.uavs.at(Now().operands[1].number);
  Counter& counter = memory.counter;
  const bool appends = Now().op == Op::ImmAtomicAlloc;
  const Word step = appends ? 1 : kTrue, room = memory.Shape().size[0] / memory.Shape().stride;
  for (const int lane : lanes_.Running()) {
    const Value discarded = lanes_.Read(Program::kDiscarded, 0)[lane];
    Value place = Value::Anything();
    if (discarded.MayBeZero()) {
      const bool sure = discarded.IsExact() && !lanes_.Unsure(lane);
      place.nominal = appends ? counter.next : counter.next - 1;
      counter.next += step, counter.unsure += !sure;
      if (lanes_.Nominal(lane) && discarded.nominal == 0) counter.nominal += step;
      if (place.nominal >= room) {
        place.taint = {Effect::Possible, HazardKind::OutOfBounds, at_};
      } else if (invocation_.any_order_will_do && (sure || appends)) {
        place = Value::Exactly(place.nominal);
      }
    }
    for (int c = 0; c < 4; ++c) Result(c).Set(lane, place);
  }
}

void Machine::RunAtomic(Memory& memory, const Operand& resource) {
  const Op op = Now().op;
  const OpInfo& info = InfoOf(op);
  const bool compares = op == Op::AtomicCmpStore || op == Op::ImmAtomicCmpExch;
  const Columns address = AddressOf(memory.Shape(), info.destinations + 1);
  const Column operand = Source(info.operands - 1, 0, View::Integer);
  const Column expected = compares ? Source(info.operands - 2, 0, View::Integer) : operand;
  for (const int lane : lanes_.Running()) {
    const Value discarded = lanes_.Read(Program::kDiscarded, 0)[lane];
    const Place place = PlaceOf(memory.Shape(), address, lane);
    const bool sure = place.others.empty() && !lanes_.Unsure(lane) && discarded.IsExact();
    const Value wanted = expected[lane];
    const Taint taint = TaintOfWrite(lanes_.TaintOfBranch(lane), program_, resource);
    Value old = Value::Anything();
    if (discarded.MayBeZero()) {
      if (place.anywhere) memory.Forget(place.taint);
      place.ForEach([&](std::int64_t element, bool nominal) {
        if (element < 0)
          return WriteOutside(memory, resource, element, nominal && lanes_.Nominal(lane));
        const Value held = memory.Atomic(
            element, OperationOf(op), operand[lane], compares ? &wanted : nullptr,
            AccessOf(resource, lane), sure, nominal && lanes_.Nominal(lane), info.destinations > 0);
        if (taint) memory.Spoil(element, taint);
        old = nominal ? held : Join(old, held);
      });
    }
    for (int c = 0; c < 4; ++c) Result(c).Set(lane, old);
  }
}

}  // namespace reference::dxbc
