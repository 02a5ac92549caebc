#include "check/prediction.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "check/dispatch.h"
#include "io/memory_guard.h"
#include "reference/pipeline/geometry.h"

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

// Whether any of `count` values is unlike the first.
bool Differ(std::size_t count, const auto& at) {
  for (std::size_t i = 1; i < count; ++i) {
    if (at(i).nominal != at(0).nominal) return true;
  }
  return false;
}

bool Varies(const dxbc::Invocation& invocation, const dxbc::Varying& input, int channel) {
  if (const dxbc::Mesh* mesh = invocation.mesh.get()) {
    const auto attribute =
        std::ranges::find(mesh->attributes, input.semantic, &dxbc::Attribute::semantic);
    if (attribute == mesh->attributes.end())
      return input.semantic == "SV_VERTEXID0" || mesh->call.instances > 1;
    return Differ(mesh->Shaded(),
                  [&](std::size_t i) { return mesh->Fetch(*attribute, i, channel); });
  }
  if (input.IsPosition() && channel < 2) return true;
  if (invocation.geometry) {
    const auto& varyings = invocation.geometry->vertices->varyings;
    const auto varying = varyings.find(input.semantic);
    return varying != varyings.end() && Differ(varying->second.Elements(), [&](std::size_t i) {
             return varying->second.values[4 * i + channel];
           });
  }
  const dxbc::Plane plane = invocation.PlanesOf(input)[channel];
  return !input.IsPosition() && input.interpolation != dxbc::Interpolation::Flat &&
         (plane.across != 0 || plane.down != 0);
}

// Of a vertex shader's positions.
double ShareInView(const dxbc::Resource& positions) {
  double count = 0;
  for (std::size_t i = 0; i < positions.values.size(); i += 4) {
    const auto at = [&](int axis) { return positions.values[i + axis].Nominal(); };
    count += std::max(std::abs(at(0)), std::abs(at(1))) <= at(3) && at(2) >= 0 && at(2) <= at(3) &&
             at(3) > 0;
  }
  return count / static_cast<double>(positions.Elements());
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
      return Varies(invocation, input, static_cast<int>(node.word) - input.First());
    }
    return node.number < dxbc::Program::kCoverage;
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

// Whether what is written is a float's whole part.
bool IsTruncated(const CompiledShader& shader, const BoundPass::Output& output) {
  using dxbc::Op;
  const dxbc::Dataflow& flow = shader.flow;
  const auto op = [&](const Node& node) {
    return node.kind == Node::Kind::Result ? shader.program.code[node.at].op : Op::Mov;
  };
  const std::vector<bool> behind = flow.Behind(output.NodesIn(flow), [&](const Node& node,
                                                                         const Edge& edge) {
    return edge.role == Edge::Role::Data && (op(node) == Op::Mov || op(node) == Op::StoreUavTyped);
  });
  for (std::size_t i = 0; i < behind.size(); ++i) {
    if (behind[i] && (op(flow.nodes[i]) == Op::Ftoi || op(flow.nodes[i]) == Op::Ftou)) return true;
  }
  return false;
}

// Gathers the evidence of a run, whose outputs may come in bands.
class Gatherer {
 public:
  Gatherer(const CompiledShader& shader, const BoundPass& bound) : shader_(shader), bound_(bound) {
    for (const BoundPass::Output& output : bound.outputs)
      meters_.emplace_back(*bound.resources.at(output.resource), IsTruncated(shader, output));
  }

  void See(dxbc::Outputs& part) {
    for (std::size_t i = 0; i < meters_.size(); ++i) {
      const BoundPass::Output& output = bound_.outputs[i];
      const dxbc::Resource& allowed = output.In(part);
      meters_[i].Add(allowed);
      if (bound_.invocation.mesh && output.resource == "SV_POSITION0")
        in_view_ = ShareInView(allowed);
      if (output.is_uav && output.blank && !allowed.IsBuffer() && !bound_.invocation.fills_uavs &&
          !shader_.program.uavs.at(output.slot).read && HasGaps(allowed, shader_.program))
        with_gaps_.insert(i);
    }
  }

  Evidence Conclude(const dxbc::Outcome& outcome) const {
    Evidence evidence{.hazards = outcome.hazards, .activity = outcome.activity};
    const std::vector<unsigned> varies = VaryingNodes(shader_, bound_.invocation);
    for (std::size_t i = 0; i < meters_.size(); ++i) evidence.outputs.push_back(Shown(i, varies));
    return evidence;
  }

 private:
  Evidence::Output Shown(std::size_t index, const std::vector<unsigned>& varies) const {
    const dxbc::Dataflow& flow = shader_.flow;
    const BoundPass::Output& output = bound_.outputs[index];
    std::array<bool, 4> varying{};
    for (int c = 0; const int node : output.NodesIn(flow)) varying[c++] = varies[node] != 0;
    Evidence::Output shown{meters_[index].Result(varying)};
    if (output.IsCounter()) return shown;
    shown.is_flag = output.is_uav && IsFlag(shader_, output.slot, varies);
    if (bound_.partial) return shown;

    const auto [x, y, z] = bound_.invocation.groups;
    const std::size_t elements = bound_.resources.at(output.resource)->StartOf(1),
                      handful = shader_.program.stage == dxbc::Stage::Pixel
                                    ? 16
                                    : std::min(x * y * z, 16u);
    shown.sparse = shown.written > 0 && shown.written < handful && 64 * shown.written < elements &&
                   (!output.is_uav || ChoosesPlaces(flow, output.slot, varies));
    shown.written_share =
        in_view_ * static_cast<double>(shown.written) / static_cast<double>(elements);
    shown.has_gaps = shown.written > 0 && with_gaps_.contains(index);
    return shown;
  }

  const CompiledShader& shader_;
  const BoundPass& bound_;
  std::vector<OutputMeter> meters_;
  std::set<std::size_t> with_gaps_;
  double in_view_ = 1;
};

// About how many bytes a run adds to those of its inputs, with a software device's copies.
double MemoryNeed(const BoundPass& bound, bool in_bands) {
  constexpr double kOfPictures = 12, kOfRedrawing = 16, kOfRaces = 40;
  double bytes = 100e6;
  for (const auto& [name, resource] : bound.resources)
    bytes += 2.0 * resource->Elements() * resource->ElementBytes();
  for (const BoundPass::Output& output : bound.outputs) {
    const dxbc::Resource& resource = *bound.resources.at(output.resource);
    const double bounds = 1.0 * sizeof(dxbc::Value) * resource.WordsPerElement();
    bytes +=
        static_cast<double>(resource.Elements()) *
        (kOfPictures + (in_bands ? kOfRedrawing / 2 : bounds) + (output.is_uav ? kOfRaces : 0));
  }
  return bytes;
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

Prediction Predict(const Subject& subject, BoundPass bound, Scale scale,
                   const std::function<void(dxbc::Outputs& part)>& visit) try {
  const dxbc::Program& program = subject.shader.program;
  dxbc::Invocation invocation = bound.invocation;
  if (scale == Scale::Trial) {
    invocation.budget = kBudgetOfATrial;
  } else {
    invocation.progress = subject.progress;
    RequireMemory(MemoryNeed(bound, visit && dxbc::ComesInBands(program)),
                  fmt::format("{}: checking it at {}x{}", subject.pass.shader,
                              bound.sizes.picture[0], bound.sizes.picture[1]));
  }

  Prediction prediction{std::move(bound)};
  Gatherer gatherer(subject.shader, prediction.bound);
  if (visit) {
    prediction.outcome = dxbc::Execute(program, invocation, [&](dxbc::Outputs& part) {
      gatherer.See(part);
      visit(part);
    });
  } else {
    gatherer.See(prediction.outcome = dxbc::Execute(program, invocation));
  }
  prediction.evidence = gatherer.Conclude(prediction.outcome);
  return prediction;
} catch (const dxbc::Refusal& refusal) {
  throw InputError("{}: {}. It was not run on the GPU.", subject.pass.shader, refusal.what());
}

void Measure(const Subject& subject, Prediction& prediction) {
  Gatherer gatherer(subject.shader, prediction.bound);
  gatherer.See(prediction.outcome);
  prediction.evidence = gatherer.Conclude(prediction.outcome);
}

}  // namespace glassproof
