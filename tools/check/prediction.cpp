#include "check/prediction.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "io/text.h"
#include "check/dispatch.h"

namespace glassproof {
namespace {

using dxbc::Edge, dxbc::Node;

bool IsUniform(const dxbc::Resource& resource) {
  const std::size_t each = resource.ElementBytes() * std::max(resource.stride, 1u);
  return resource.values.empty() &&
         (resource.words.empty() ||
          std::equal(resource.BytesOf(0) + each, resource.BytesOf(resource.Elements()),
                     resource.BytesOf(0)));
}

// Whether each node is computed from something that differs between threads.
std::vector<unsigned> VaryingNodes(const CompiledShader& shader,
                                   const dxbc::Invocation& invocation) {
  const dxbc::Program& program = shader.program;
  std::set<std::pair<dxbc::File, Word>> uniform;
  for (const dxbc::File file : {dxbc::File::Resource, dxbc::File::Uav}) {
    for (const auto& [slot, bound] :
         file == dxbc::File::Uav ? invocation.uavs : invocation.resources) {
      if (IsUniform(*bound)) uniform.insert({file, slot});
    }
  }
  const auto own = [&](const Node& node) -> unsigned {
    if (node.kind != Node::Kind::Input) return false;
    for (const dxbc::Varying& input : program.inputs) {
      if (program.first_input + input.number != node.number || !(input.mask >> node.word & 1))
        continue;
      const int component =
          static_cast<int>(node.word) - std::countr_zero(static_cast<unsigned>(input.mask));
      if (input.semantic == "SV_POSITION0") return component < 2;
      const dxbc::Plane plane = invocation.PlanesOf(input)[component];
      return input.interpolation != dxbc::kFlatInterpolation &&
             (plane.across != 0 || plane.down != 0);
    }
    return node.number < dxbc::Program::kDiscarded;
  };
  return shader.flow.Spread(own, [&](const Node& node, const Edge& edge, unsigned varies) {
    if (node.kind != Node::Kind::Result) return varies;
    const dxbc::Instruction& instruction = program.code[node.at];
    const int resource = dxbc::ResourceOperand(instruction.op);
    if (resource < 0 || edge.role == Edge::Role::Data) return varies;
    const dxbc::Operand& where = instruction.operands[resource];
    return dxbc::WritesMemory(instruction.op) || uniform.contains({where.file, where.number})
               ? 0
               : varies;
  });
}

bool ChoosesPlaces(const dxbc::Dataflow& flow, Word uav, const std::vector<unsigned>& varies) {
  return std::ranges::any_of(flow.nodes[flow.uavs.at(uav)[0]].sources, [&](const Edge& store) {
    return std::ranges::any_of(flow.nodes[store.from].sources, [&](const Edge& edge) {
      return edge.role == Edge::Role::Address && varies[edge.from];
    });
  });
}

// Whether all threads write one place, with the same value or by an atomic that keeps an extreme.
bool IsFlag(const CompiledShader& shader, Word uav, const std::vector<unsigned>& varies) {
  using dxbc::Op;
  const dxbc::Dataflow& flow = shader.flow;
  return !ChoosesPlaces(flow, uav, varies) &&
         std::ranges::all_of(flow.nodes[flow.uavs.at(uav)[0]].sources, [&](const Edge& store) {
           const Op op = shader.program.code[flow.nodes[store.from].at].op;
           const bool sums = op == Op::AtomicIadd || op == Op::ImmAtomicIadd ||
                             op == Op::AtomicXor || op == Op::ImmAtomicXor;
           return op >= Op::AtomicAnd
                      ? !sums
                      : !varies[store.from] && std::ranges::any_of(flow.conditions, [&](int test) {
                          return varies[test] != 0;
                        });
         });
}

// A pass may write a smaller picture than it reads: a mip, half of its rows or columns, or a texel
// for each group.
bool HasGaps(const dxbc::Resource& output, const dxbc::Program& program) {
  const std::optional<dxbc::Int3> box = WrittenBox(output);
  if (!box) return true;
  const auto [x, y, z] = program.group_size;
  std::vector<std::array<Word, 2>> divisors{{1, 2}, {2, 1}, {3, 3}, {x, y}};
  for (Word by = 1; by <= 1 << 14; by *= 2) divisors.push_back({by, by});
  return std::ranges::none_of(divisors, [&](const std::array<Word, 2>& by) {
    const auto fits = [&](int axis, Word divisor) {
      const auto size = static_cast<Word>(output.size[axis]),
                 side = static_cast<Word>((*box)[axis]);
      return side == size / divisor || side == (size + divisor - 1) / divisor;
    };
    return fits(0, by[0]) && fits(1, by[1]) && fits(2, 1);
  });
}

dxbc::Outcome Execute(const Subject& subject, dxbc::Invocation invocation, Scale scale) try {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::seconds kQuiet{2};
  invocation.progress = [&subject, last = Clock::now(), kQuiet](double share) mutable {
    if (Clock::now() - last < kQuiet) return;
    last = Clock::now();
    Print(stderr, "{}: {:.0f}% executed", subject.pass.name, 100 * share);
  };
  if (scale == Scale::Trial) invocation.progress = {}, invocation.budget = 1 << 15;
  return dxbc::Execute(subject.shader.program, invocation);
} catch (const dxbc::Refusal& refusal) {
  throw InputError("{}: {}. It was not run on the GPU.", subject.pass.shader, refusal.what());
}

}  // namespace

double Evidence::Proved() const {
  double least = 1;
  for (const Output& output : outputs) least = std::min(least, output.Proved());
  return least;
}

bool Evidence::HasHazard() const {
  return std::ranges::any_of(hazards, &dxbc::Hazard::ReachesOutput);
}

bool Evidence::Has(const dxbc::Hazard& hazard) const {
  return std::ranges::any_of(hazards, [&](const dxbc::Hazard& own) {
    return own.ReachesOutput() && SameCause(own, hazard);
  });
}

bool SameCause(const dxbc::Hazard& a, const dxbc::Hazard& b) {
  return a.taint.As(b.taint.Level()) == b.taint;
}

Prediction Predict(const Subject& subject, BoundPass bound, Scale scale) {
  Prediction prediction{.outcome = Execute(subject, bound.invocation, scale)};
  prediction.bound = std::move(bound);
  Measure(subject, prediction);
  return prediction;
}

void Measure(const Subject& subject, Prediction& prediction) {
  const BoundPass& pass = prediction.bound;
  Evidence& evidence = prediction.evidence = {.hazards = prediction.outcome.hazards,
                                              .activity = prediction.outcome.activity};
  const dxbc::Dataflow& flow = subject.shader.flow;
  const std::vector<unsigned> varies = VaryingNodes(subject.shader, pass.invocation);
  for (std::size_t i = 0; i < pass.outputs.size(); ++i) {
    const BoundPass::Output& output = pass.outputs[i];
    const dxbc::Resource& allowed = prediction.Output(i);
    std::array<bool, 4> varying{};
    for (int c = 0; c < 4; ++c)
      varying[c] = varies[(output.is_uav ? flow.uavs : flow.targets).at(output.slot)[c]] != 0;
    Evidence::Output& shown = evidence.outputs.emplace_back(OutputProof(allowed, varying));
    shown.is_flag = output.is_uav && IsFlag(subject.shader, output.slot, varies);
    if (pass.partial) continue;
    const auto [x, y, z] = pass.invocation.groups;
    const std::size_t handful =
        subject.shader.program.stage == dxbc::Stage::Pixel ? 16 : std::min(x * y * z, 16u);
    shown.sparse = shown.written > 0 && shown.written < handful &&
                   64 * shown.written < allowed.written.size() &&
                   (!output.is_uav || ChoosesPlaces(flow, output.slot, varies));
    shown.written_share = 1.0 * shown.written / allowed.written.size();
    shown.has_gaps = output.is_uav && output.blank && !allowed.IsBuffer() && shown.written > 0 &&
                     !pass.invocation.fills_uavs &&
                     !subject.shader.program.uavs.at(output.slot).read &&
                     HasGaps(allowed, subject.shader.program);
  }
}

}  // namespace glassproof
