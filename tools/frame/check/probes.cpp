#include "frame/check/probes.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <ranges>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/coverage.h"
#include "check/explain.h"
#include "check/proof.h"

namespace glassproof::frame {
namespace {

using dxbc::File;

float FarFrom(float number) { return number >= 0.5f && std::isfinite(number) ? 0.0f : 1.0f; }

dxbc::Resource Disturbed(dxbc::Resource contents, const std::vector<Mark>& marks,
                         const std::set<Mark>& which) {
  for (std::size_t i = 0; i < marks.size(); ++i) {
    if (marks[i] == kClean || !which.contains(marks[i])) continue;
    if (!contents.Typed()) {
      contents.words[i] = dxbc::AsWord(FarFrom(dxbc::AsFloat(contents.words[i])));
    } else if (contents.format.IsInteger()) {
      *contents.BytesOf(i) ^= 1;
    } else {
      contents.SetTexel(
          i, contents.format.Decode(contents.BytesOf(i)).unaryExpr(&FarFrom).cast<double>());
    }
  }
  return contents;
}

// Each kind of unwritten texel is tried alone, and so are the faults of the first two calls. Those
// of all later ones go together.
std::vector<std::set<Mark>> GroupsOf(const std::vector<Mark>& marks) {
  std::set<Mark> distinct;
  for (Mark last = kClean; const Mark mark : marks) {
    if (mark != kClean && mark != last) distinct.insert(last = mark);
  }
  std::vector<std::set<Mark>> groups;
  for (const Mark mark : distinct) {
    if (groups.size() < 3 || !IsCall(mark)) groups.emplace_back();
    groups.back().insert(mark);
  }
  return groups;
}

class Prober {
 public:
  Prober(Ledger& ledger, const BoundCall& bound) : ledger_(ledger), bound_(bound) {}

  std::deque<Probe> All() && {
    if (bound_.vertex) AddFor(*bound_.vertex);
    if (!bound_.idle) AddFor(bound_.last);
    for (const BoundOutput& output : bound_.outputs) {
      if (output.is_read) AddFor(output);
    }
    for (Probe& probe : probes_) {
      if (probe.of_vertices) FollowVertices(probe);
    }
    return std::move(probes_);
  }

 private:
  Probe& Add(const BoundStage& stage) {
    Probe& probe = probes_.emplace_back();
    probe.of_vertices = &stage != &bound_.last, probe.invocation = stage.invocation;
    probe.invocation.refines = false;
    return probe;
  }

  Probe& Add(const BoundStage& stage, Mark mark, Word at, const std::string& use,
             Id<Resource> resource) {
    Probe& probe = Add(stage);
    if (IsCall(mark)) {
      probe.spoiler = mark;
      return probe;
    }
    const Id<Shader> shader = stage.id ? stage.id : bound_.vertex->id;
    const bool is_buffer = ledger_.capture[resource].kind == Kind::Buffer;
    probe.hazard = HazardAt(ledger_, shader, at, is_buffer ? kUnwrittenBuffer : kUnwrittenTarget,
                            use + Label(ledger_.capture, resource));
    probe.is_sure = mark == kUnwritten;
    if (!probe.is_sure)
      probe.hazard.remark = "It was never cleared. An earlier frame may have drawn those zeros.";
    return probe;
  }

  void AddFor(const BoundStage& stage) {
    for (const Gap& gap : stage.gaps) AddFor(stage, gap);
    for (const BoundStage::Constants& stale : stage.stale_constants) AddFor(stage, stale);
    for (const BoundStage::Attribute& stale : stage.stale_attributes) AddFor(stage, stale);
    for (const BoundStage::Input& input : stage.inputs) {
      for (const std::set<Mark>& group : GroupsOf(input.texels->marks)) {
        Probe& probe =
            Add(stage, *group.begin(), FirstUse(stage.Program(), File::Resource, input.slot),
                "it reads ", input.resource);
        probe.invocation.resources[input.slot] = &probe.changed.emplace_back(
            Disturbed(input.texels->contents, input.texels->marks, group));
      }
    }
  }

  void AddFor(const BoundStage& stage, const BoundStage::Constants& stale) {
    std::vector<std::string> names;
    for (const dxbc::Constant* one : stale.unwritten)
      AddOnce(names, Printable(one->name.substr(0, one->name.find('['))));
    const Word at =
        FirstUse(stage.Program(), File::ConstantBuffer, stale.slot, stale.unwritten[0]->offset / 4);
    Probe& probe = Add(stage, kUnwritten, at,
                       fmt::format("it reads {} from ", Listed(names, 4, ", ")), stale.buffer);
    for (const dxbc::Constant* one : stale.unwritten) {
      if (!probe.of_vertices) probe.constants.emplace(stale.slot, one->offset);
      Word& word = probe.invocation.constants[stale.slot][one->offset];
      word = one->scalar == dxbc::Scalar::Float ? dxbc::AsWord(FarFrom(dxbc::AsFloat(word)))
                                                : Word{word == 0};
    }
  }

  void AddFor(const BoundStage& stage, const BoundStage::Attribute& stale) {
    dxbc::Mesh mesh = *stage.invocation.mesh;
    dxbc::Attribute& attribute = mesh.attributes[stale.place];
    std::vector<Word> words = *attribute.buffer;
    for (const auto& [index, channel] : stale.unwritten) {
      std::uint8_t* bytes =
          reinterpret_cast<std::uint8_t*>(words.data()) + index * attribute.stride;
      Eigen::Array4d numbers = attribute.format.Decode(bytes).cast<double>();
      numbers[channel] = FarFrom(static_cast<float>(numbers[channel]));
      attribute.format.Encode(numbers, bytes);
    }
    attribute.buffer = std::make_shared<const std::vector<Word>>(std::move(words));
    const std::string use = fmt::format("it reads {} from ", Printable(attribute.semantic));
    Add(stage, kUnwritten, dxbc::kTrue, use, stale.buffer).invocation.mesh =
        std::make_shared<const dxbc::Mesh>(std::move(mesh));
  }

  // A target keeps an earlier fault where it is blended into, which needs no probe.
  void AddFor(const BoundOutput& output) {
    const BoundStage& stage = bound_.last;
    const char* use = output.is_uav                     ? "it reads "
                      : output.slot == dxbc::kDepthSlot ? "its depth test reads "
                                                        : "it blends into ";
    for (const std::set<Mark>& group : GroupsOf(output.marks)) {
      if (IsCall(*group.begin()) && !output.is_uav) continue;
      Probe& probe =
          Add(stage, *group.begin(),
              output.is_uav ? FirstUse(stage.Program(), File::Uav, output.slot) : dxbc::kTrue, use,
              output.window.resource);
      (output.is_uav ? probe.invocation.uavs : probe.invocation.targets)[output.slot] =
          &probe.changed.emplace_back(Disturbed(output.before, output.marks, group));
    }
  }

  // One gap may hide another, as in a product, so all that are of constants or textures are filled.
  void AddFor(const BoundStage& stage, const Gap& gap) {
    FrameHazard hazard = HazardOf(ledger_, stage.id, gap);
    if (gap.file == File::Input) return ledger_.Add(std::move(hazard));
    if (gap.file == File::Sampler || gap.is_bridged) {
      hazard.reach = FoundHazard::Reach::Possible;
      hazard.remark = gap.is_bridged
                          ? "Direct3D does not allow that. It is judged as the shader declares it."
                          : "Direct3D then takes a linear sampler that clamps.";
      return ledger_.Add(std::move(hazard));
    }
    Probe& probe = Add(stage);
    probe.hazard = std::move(hazard), probe.listed = true;
    if (gap.file == File::ConstantBuffer && !probe.of_vertices) {
      for (Word word = 4 * gap.from; word < stage.Program().constant_buffers.at(gap.slot).words;
           ++word)
        probe.constants.emplace(gap.slot, word);
    }
    for (const Gap& one : stage.gaps) {
      if (one.file == File::Resource && !one.is_bridged) {
        probe.invocation.resources[one.slot] =
            &ledger_.StandInFor(stage.Program().resources.at(one.slot));
      } else if (one.file == File::ConstantBuffer) {
        Lengthen(probe.invocation.constants[one.slot],
                 stage.Program().constant_buffers.at(one.slot));
      }
    }
  }

  static void Lengthen(std::vector<Word>& words, const dxbc::ConstantBuffer& declared) {
    const std::size_t given = words.size();
    while (words.size() < declared.words)
      words.push_back(dxbc::AsWord(0.3f + 0.1f * static_cast<float>(words.size() % 7)));
    for (const dxbc::Constant& constant : declared.constants) {
      if (constant.offset >= given && constant.offset < words.size() &&
          constant.scalar != dxbc::Scalar::Float)
        words[constant.offset] = 1;
    }
  }

  // If only what the pixel shader is handed differs, the probe becomes one of that shader.
  void FollowVertices(Probe& probe) const try {
    const dxbc::Program& program = bound_.vertex->Program();
    const dxbc::Outcome outcome = dxbc::Execute(program, probe.invocation);
    bool differs = false;
    for (const auto& [slot, other] : outcome.targets) {
      const auto is_apart = [&own = bound_.shaded.targets.at(slot), &b = other](std::size_t i) {
        return AreApart(own, b, i);
      };
      if (std::ranges::none_of(std::views::iota(std::size_t{0}, other.written.size()), is_apart))
        continue;
      differs = true;
      probe.moves_vertices |= program.OutputAt(slot)->semantic.starts_with("SV_");
    }
    if (!differs || probe.moves_vertices || bound_.idle) return;
    probe.of_vertices = false, probe.invocation = bound_.last.invocation;
    probe.invocation.refines = false;
    probe.invocation.geometry = std::make_shared<dxbc::Geometry>(
        dxbc::Geometry{bound_.Linked(outcome), probe.invocation.geometry->state});
  } catch (const dxbc::Refusal&) {
    probe.moves_vertices = true;  // a loop goes by them
  }

  Ledger& ledger_;
  const BoundCall& bound_;
  std::deque<Probe> probes_;
};

bool Uses(const dxbc::Operand& operand, File file, Word slot, Word from) {
  const auto uses = [&](const dxbc::Operand& index) { return Uses(index, file, slot, from); };
  return (operand.file == file && (file == File::Input || operand.number == slot) &&
          (from == 0 || operand.index >= from || !operand.relative.empty())) ||
         std::ranges::any_of(operand.relative, uses);
}

// Where one of two conditions held, the other decided, even if it was always false.
void OpenConjunctions(const CompiledShader& shader, dxbc::Activity& activity) {
  for (const dxbc::Node& node : shader.flow.nodes) {
    if (node.kind != dxbc::Node::Kind::Result || shader.program.code[node.at].op != dxbc::Op::And)
      continue;
    for (const dxbc::Edge& edge : node.sources) {
      const dxbc::Node& gate = shader.flow.nodes[edge.from];
      if (edge.operand > 0 && gate.kind == dxbc::Node::Kind::Result &&
          (activity.steps[gate.at].signs[gate.component] & dxbc::kWasTrue))
        activity.steps[node.at].signs[node.component] |= dxbc::Mattered(3 - edge.operand);
    }
  }
}

}  // namespace

std::deque<Probe> ProbesOf(Ledger& ledger, const BoundCall& bound) {
  return Prober(ledger, bound).All();
}

bool ConstantsGetThrough(const Probe& probe, const BoundCall& bound, const dxbc::Activity& of_run) {
  if (probe.constants.empty() || of_run.steps.empty()) return false;
  const dxbc::Dataflow& flow = bound.last.shader->flow;
  dxbc::Activity activity = of_run;
  activity.Add(probe.activity);
  OpenConjunctions(*bound.last.shader, activity);
  std::vector<int> ends = flow.conditions;
  for (const BoundOutput& output : bound.outputs) {
    const auto& all = output.is_uav ? flow.uavs : flow.targets;
    for (int c = 0; c < static_cast<int>(output.window.shape.Channels()); ++c) {
      if (all.contains(output.slot) && (output.write_mask >> c & 1))
        ends.push_back(all.at(output.slot)[c]);
    }
  }
  const std::vector<bool> bearing = Bearing(*bound.last.shader, activity, std::move(ends));
  for (std::size_t i = 0; i < bearing.size(); ++i) {
    const dxbc::Node& node = flow.nodes[i];
    if (bearing[i] && node.kind == dxbc::Node::Kind::Constant && node.sources.empty() &&
        probe.constants.contains({node.number, node.word}))
      return true;
  }
  return false;
}

bool AreApart(const dxbc::Resource& a, const dxbc::Resource& b, std::size_t element, int mask) {
  if (!a.Wrote(element) || !b.Wrote(element)) return a.Wrote(element) != b.Wrote(element);
  for (std::size_t c = 0; c < a.Channels(); ++c) {
    const std::size_t word = element * a.WordsPerElement() + c;
    if (!(mask >> c & 1) || a.values[word].nominal == b.values[word].nominal) continue;
    const Held x = HeldIn(a, word), y = HeldIn(b, word);
    if (std::isnan(x.nominal) != std::isnan(y.nominal) || x.lo > y.hi || y.lo > x.hi) return true;
  }
  return false;
}

Word FirstUse(const dxbc::Program& program, File file, Word slot, Word from) {
  const auto first = std::ranges::find_if(program.code, [&](const dxbc::Instruction& one) {
    return std::ranges::any_of(one.operands, [&](const dxbc::Operand& operand) {
      return Uses(operand, file, slot, from);
    });
  });
  return static_cast<Word>(std::min(first, program.code.end() - 1) - program.code.begin());
}

void AsSubject(Ledger& ledger, Id<Shader> shader, const std::function<void(const Subject&)>& use) {
  const Job job;
  const JobPass pass{.name = fmt::format("call {}", ledger.NumberInHand()),
                     .shader = PathFromUtf8(shader ? Label(ledger.capture, shader) : "")};
  Workspace workspace(job);
  use({pass, ledger.shaders[shader], workspace});
}

FrameHazard HazardOf(std::string_view kind, std::string cause) {
  FrameHazard hazard{{.kind = std::string(kind), .cause = std::move(cause)}, Party::Program};
  const auto words = [&](const char* description, const char* remedy) {
    hazard.description = description, hazard.remedy = remedy;
  };
  if (kind == kUnwrittenTarget) {
    words("a read of a target that nothing wrote or cleared",
          "Clear the target first, or draw all of it that is read.");
  } else if (kind == kUnwrittenBuffer) {
    words("a read of bytes that the program did not write after WRITE_DISCARD",
          "Write all that is read after each such Map. Only some drivers keep the old contents.");
  } else if (kind == kUnboundResource) {
    words("the shader uses what is not bound",
          "Bind it before the call. Direct3D unbinds an input while its resource is an output.");
  } else if (kind == kSmallConstants) {
    words("a constant buffer is too small",
          "Make the buffer as large as the cbuffer, whose vectors never straddle 16 bytes.");
  } else if (kind == kInvalidCall) {
    words("Direct3D does not allow this call", "Mend it, or the state that it is made in.");
  } else if (kind == kNanInput) {
    words("it is handed NaN, which reaches its output",
          "Mend what makes the NaN. This shader only passes it on.");
  } else {
    words("a draw reads beyond its buffers", "Mend the draw's counts, or the buffer's size.");
  }
  return hazard;
}

// Beyond the last instruction, it is of the shader as a whole.
FrameHazard HazardAt(Ledger& ledger, Id<Shader> shader, Word at, std::string_view kind,
                     std::string cause) {
  FrameHazard hazard = HazardOf(kind, std::move(cause));
  if (at < ledger.shaders[shader].program.code.size())
    AsSubject(ledger, shader, [&](const Subject& subject) { hazard.place = PlaceOf(subject, at); });
  return hazard;
}

FrameHazard HazardOf(Ledger& ledger, Id<Shader> shader, const Gap& gap) {
  const Word at = gap.file == File::Input
                      ? dxbc::kTrue
                      : FirstUse(ledger.shaders[shader].program, gap.file, gap.slot, gap.from);
  return HazardAt(ledger, shader, at, gap.kind, gap.cause);
}

}  // namespace glassproof::frame
