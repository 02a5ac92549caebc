#include "check/hunt/box_run.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "reference/machine/machine.h"
#include "reference/pipeline/execute.h"
#include "reference/pipeline/input_assembler.h"

namespace glassproof {
namespace {

using dxbc::Effect, dxbc::Machine, dxbc::Op, dxbc::Value;

// A taint follows the nominal values, and may be lost off their way. So whatever is not a hazard of
// arithmetic blocks a proof where it may arise, even if it could never reach an output.
class Sentry final : public dxbc::Observer {
 public:
  struct Blocked {};

  Sentry(const dxbc::Program& program, const dxbc::Invocation& invocation, const Box& box,
         BoxOutcome& outcome)
      : program_(program), invocation_(invocation), box_(box), outcome_(outcome) {}

  bool AllowsRefining() const override { return true; }

  void Begin(Machine& machine) override {
    for (const auto& [place, value] : box_.inputs)
      machine.Threads().At(place.first, static_cast<int>(place.second)).Fill(value);
    unsure_turns_ = 0;
  }

  void See(Machine& machine) override {
    const dxbc::Instruction& instruction = machine.Now();
    for (const dxbc::Operand& operand : instruction.operands) CheckIndex(machine, operand);
    if (const int resource = dxbc::ResourceOperand(instruction.op); resource >= 0)
      SeeAccess(machine, instruction.operands[resource]);
    // The machine gives such a loop up, and with it the hazards of its later turns.
    if (instruction.op == Op::EndLoop && !machine.Threads().AllSure() && ++unsure_turns_ > 250)
      Block(machine.At(), "the ranges do not say when this loop ends");
    ForEachResult(machine, [&](const Value& result) {
      const dxbc::Taint taint = result.taint;
      if (taint && (!taint.OfArithmetic() || taint.Kind() == dxbc::HazardKind::Overflow))
        Block(taint.Kind() == dxbc::HazardKind::UnwrittenRegister ? machine.At() : taint.Origin(),
              taint.OfArithmetic() ? "it may overflow" : "its result may be undefined",
              taint.Level() > Effect::Absorbed);
      if (result.kind == Value::Kind::Floats && !result.AsFloats().Finite() &&
          instruction.op != Op::Log && !first_open_)
        first_open_ = machine.At();
    });
  }

  void End(Machine& machine) override {
    const dxbc::Lanes& lanes = machine.Threads();
    const int count = program_.uavs.empty() ? 1 : lanes.Count();
    outcome_.ran_to_end = true;
    for (const dxbc::Varying& output : program_.outputs) {
      for (int lane = 0; lane < count; ++lane) {
        if (!lanes.Read(dxbc::Program::kDiscarded, 0)[lane].MayBeZero()) continue;
        const auto [entry, is_new] = outcome_.outputs.try_emplace(output.slot);
        for (int c = 0; c < output.Count(); ++c) {
          const Value value =
              lanes.Read(program_.first_output + output.number, output.First() + c)[lane];
          CheckWritten(value, output.scalar == dxbc::Scalar::Float, FormatOf(output.slot));
          entry->second[c] = is_new ? value : Join(entry->second[c], value);
        }
      }
    }
  }

 private:
  [[noreturn]] void Block(Word at, const char* why, bool at_nominal = false) {
    outcome_.blocker = at, outcome_.why = why, outcome_.at_nominal = at_nominal;
    throw Blocked{};
  }

  static void ForEachValue(const Machine& machine, const dxbc::Column& column, const auto& visit) {
    if (column.IsUniform()) return visit(column[0]);
    for (const int lane : machine.Threads().Running()) visit(column[lane]);
  }
  static void ForEachResult(Machine& machine, const auto& visit) {
    for (int i = 0; i < 4 * dxbc::InfoOf(machine.Now().op).destinations; ++i) {
      if (machine.Writes(i % 4, i / 4))
        ForEachValue(machine, machine.Result(i % 4, i / 4).View(), visit);
    }
  }

  const Format* FormatOf(Word slot) const {
    const auto target = invocation_.targets.find(slot);
    return target == invocation_.targets.end() ? nullptr : &target->second->format;
  }

  void CheckWritten(const Value& value, bool is_float, const Format* format) {
    const Word at = value.taint ? value.taint.Origin()
                                : first_open_.value_or(static_cast<Word>(program_.code.size() - 1));
    const bool nominal = value.taint.Level() > Effect::Absorbed;
    if (value.taint && (value.taint.Level() != Effect::Absorbed || !value.taint.OfArithmetic()))
      Block(at,
            value.taint.OfArithmetic() ? "its result may be NaN or infinite"
                                       : "an output may be undefined",
            nominal);
    if (!is_float) return;
    if (!value.AsFloats().Finite()) Block(at, "its result may be NaN or infinite");
    if (format && (format->encoding == Encoding::Half || format->encoding == Encoding::Float11) &&
        value.AsFloats().Magnitude() >= reference::kHalfOverflow)
      Block(at, "an output may overflow its format",
            std::abs(value.Nominal()) >= reference::kHalfOverflow);
  }

  void CheckIndex(Machine& machine, const dxbc::Operand& operand) {
    if (operand.relative.empty()) return;
    const bool of_constants = operand.file == dxbc::File::ConstantBuffer;
    if (of_constants && operand.rows == 0) return;
    const std::int64_t first = operand.first_row, rows = of_constants ? operand.rows
                                                         : operand.array_size > 0
                                                             ? operand.array_size
                                                             : program_.immediate_buffer.size() / 4;
    ForEachValue(machine, machine.IndexOf(operand), [&](const Value& offset) {
      const auto inside = [&](std::int64_t by) {
        return operand.index + by >= first && operand.index + by < first + rows;
      };
      if (!inside(offset.AsSigned().lo) || !inside(offset.AsSigned().hi))
        Block(machine.At(), "its index may be out of bounds",
              !inside(static_cast<std::int32_t>(offset.nominal)));
    });
  }

  void SeeAccess(Machine& machine, const dxbc::Operand& resource) {
    const Op op = machine.Now().op;
    if (op == Op::Resinfo || op == Op::Bufinfo || op == Op::SampleInfo || op == Op::SamplePos)
      return;
    if (resource.file == dxbc::File::Uav || resource.file == dxbc::File::GroupMemory)
      return SeeMemory(machine, resource);
    const dxbc::Resource& texture = *invocation_.resources.at(resource.number);
    bool may_miss = !dxbc::UsesSampler(op) && !texture.Typed();
    for (int axis = 0; axis < texture.Coordinates() + texture.Layered() && texture.Typed();
         ++axis) {
      if (axis == 3 && texture.dimension == dxbc::Dimension::TextureCube) break;
      ForEachValue(machine, machine.OperandOf(1, axis), [&](const Value& at) {
        if (dxbc::UsesSampler(op) &&
            (!at.AsFloats().Finite() || at.taint.Level() > Effect::Absorbed))
          Block(at.taint ? at.taint.Origin() : first_open_.value_or(machine.At()),
                "a coordinate made from it may be NaN or infinite",
                at.taint.Level() > Effect::Absorbed);
        const std::int64_t offset = machine.Now().texel_offset[axis % 3];
        may_miss |=
            !dxbc::UsesSampler(op) &&
            (at.AsSigned().lo + offset < 0 ||
             at.AsSigned().hi + offset >= (axis == 0 ? texture.Width() : texture.size[axis % 3]));
      });
    }
    if (op == Op::Ld && !texture.IsBuffer())
      ForEachValue(machine, machine.OperandOf(1, 3),
                   [&](const Value& mip) { may_miss |= mip.MayBeNonzero(); });
    if (op == Op::LdMs) {
      ForEachValue(machine, machine.OperandOf(3, 0), [&](const Value& sample) {
        if (sample.AsUnsigned().hi >= texture.samples)
          Block(machine.At(), "it may load a sample that the pixel lacks");
      });
    }
    if (op == Op::LdStructured) CheckWithinStructure(machine);
    if (op != Op::Lod) ReplaceTexels(machine, resource, may_miss);
  }

  void CheckWithinStructure(Machine& machine) {
    ForEachValue(machine, machine.OperandOf(2, 0), [&](const Value& offset) {
      if (!offset.IsExact())
        Block(machine.At(), "the ranges do not say where in the structure it reads");
    });
  }

  // A filter's result stays among its texels (7.18.16.3), and a load from outside gives zero.
  void ReplaceTexels(Machine& machine, const dxbc::Operand& resource, bool may_miss) {
    const dxbc::Instruction& instruction = machine.Now();
    const Op op = instruction.op;
    const auto texels = box_.texels.find(resource.number);
    if (texels == box_.texels.end()) return;
    const dxbc::Operand* state =
        dxbc::UsesSampler(op) ? &instruction.operands[dxbc::ResourceOperand(op) + 1] : nullptr;
    const dxbc::Sampler sampler = state ? invocation_.samplers.at(state->number) : dxbc::Sampler{};
    for (int c = 0; c < 4; ++c) {
      if (!machine.Writes(c)) continue;
      const int channel =
          op == Op::Gather4 || op == Op::Gather4Po ? state->swizzle[0] : resource.swizzle[c];
      Value value = dxbc::ComparesDepth(op) ? Value::Of(0.0f, {0, 1}) : texels->second[channel];
      if (may_miss) value = Join(value, Value());
      if (std::ranges::count(sampler.address, dxbc::AddressMode::Border) > 0 &&
          !dxbc::ComparesDepth(op))
        value = Join(value,
                     BorderOf(invocation_.resources.at(resource.number)->format, sampler, channel));
      ForEachValue(machine, machine.Result(c).View(),
                   [&](const Value& own) { value.taint = std::max(value.taint, own.taint); });
      machine.Result(c).Fill(value);
    }
  }

  // Races are found by who touches what, which must then be the same for the whole box.
  void SeeMemory(Machine& machine, const dxbc::Operand& resource) {
    const dxbc::Instruction& instruction = machine.Now();
    const int destinations = dxbc::InfoOf(instruction.op).destinations;
    const bool stores = dxbc::WritesMemory(instruction.op);
    const char* const doubt = "the ranges do not say which threads touch which memory";
    if (!machine.Threads().AllSure()) Block(machine.At(), doubt);
    const auto bound = invocation_.uavs.find(resource.number);
    const dxbc::Resource* uav = resource.file == dxbc::File::Uav ? bound->second : nullptr;
    const int first = stores ? destinations + 1 : 1,
              last = stores ? first + (instruction.op == Op::StoreStructured)
                            : dxbc::ResourceOperand(instruction.op) - 1;
    for (int number = first; number <= last && number < std::ssize(instruction.operands);
         ++number) {
      for (int c = 0; c < (uav && uav->Typed() ? uav->Axes() + uav->Layered() : 1); ++c) {
        ForEachValue(machine, machine.OperandOf(number, c), [&](const Value& address) {
          if (!address.IsExact()) Block(machine.At(), doubt);
        });
      }
    }
    for (int c = 0; c < 4 && uav && stores && instruction.op < Op::AtomicAnd; ++c) {
      if (!(resource.mask >> c & 1) || (uav->Typed() && !uav->format.Has(c))) continue;
      ForEachValue(machine, machine.OperandOf(last + 1, c), [&](const Value& value) {
        const bool is_float =
            uav->Typed() ? !uav->format.IsInteger() : value.kind == Value::Kind::Floats;
        CheckWritten(value, is_float, uav->Typed() ? &uav->format : nullptr);
      });
    }
  }

  const dxbc::Program& program_;
  const dxbc::Invocation& invocation_;
  const Box& box_;
  BoxOutcome& outcome_;
  std::optional<Word> first_open_;  // the first instruction whose bounds were not finite
  int unsure_turns_ = 0;
};

}  // namespace

BoxOutcome RunBox(const CompiledShader& shader, const dxbc::Invocation& invocation, const Box& box,
                  bool refines) {
  constexpr double kWorkOfARun = 6000, kWorkOfAnInstruction = 60, kWorkOfRefining = 6;
  const dxbc::Program& program = shader.program;
  BoxOutcome outcome{.work = kWorkOfARun +
                             kWorkOfAnInstruction * static_cast<double>(program.code.size())};
  if (refines) outcome.work *= kWorkOfRefining;
  Sentry sentry(program, invocation, box, outcome);
  dxbc::Invocation run = invocation;
  run.observer = &sentry, run.ranged = box.constants, run.progress = nullptr, run.budget = 1 << 16;
  run.refines = refines;
  run.targets.clear();
  if (dxbc::ComesInBands(program)) run.viewport = Region::OfSize(1, 1), run.geometry = nullptr;
  if (run.mesh) run.mesh = std::make_shared<dxbc::Mesh>(run.mesh->Thinned(1));
  if (run.mesh && run.mesh->Shaded() == 0) run.mesh = invocation.mesh;
  for (const auto& [slot, uav] : run.uavs)
    outcome.work += 30.0 * static_cast<double>(uav->Elements());
  try {
    const dxbc::Outcome all = dxbc::Execute(program, run);
    outcome.work += 4 * static_cast<double>(all.activity.work);
    for (const dxbc::Hazard& hazard : all.hazards) {
      if (hazard.taint.Level() == Effect::Absorbed || outcome.blocker) continue;
      outcome.blocker = hazard.taint.Origin(), outcome.why = "what it stores may be undefined";
      outcome.at_nominal = hazard.ReachesOutput();
    }
  } catch (const Sentry::Blocked&) {
    // It has said why.
  } catch (const dxbc::Refusal&) {
    const auto loop = std::ranges::find(program.code, Op::Loop, &dxbc::Instruction::op);
    outcome.blocker = static_cast<Word>((loop - program.code.begin()) % std::ssize(program.code));
    outcome.why = "a loop may not end", outcome.work += 4e6;
  }
  return outcome;
}

}  // namespace glassproof
