#include "check/hunt/dials.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check/meshes.h"
#include "check/names.h"
#include "check/ranges.h"

namespace glassproof {
namespace {

bool WasMadeUp(const BoundPass& bound, const std::string& name) {
  return std::ranges::count(bound.made_up, name, &MadeUpInput::name) > 0;
}

void AddConstants(const Subject& subject, const BoundPass& bound, std::vector<Dial>& dials) {
  const bool generic = subject.workspace.Of().unset == Unset::Generic;
  for (const auto& [slot, buffer] : subject.shader.program.constant_buffers) {
    std::map<std::string, int> counts;  // by variable
    for (const dxbc::Constant& constant : buffer.constants) {
      const std::string key = UpToAnIndex(constant.name);
      const int place = counts[key]++;
      if (dials.empty() || dials.back().name != constant.name) {
        dials.push_back({Dial::Kind::Constant, constant.name, key, place, slot, constant.scalar,
                         constant.OfMatrix()});
      }
      const auto use = subject.shader.uses.constants.find({slot, constant.offset});
      const bool read = use != subject.shader.uses.constants.end();
      Dial::Part part{
          NumberOf(bound.invocation.constants.at(slot)[constant.offset], constant.scalar),
          RangeOf(subject.pass, constant),
          generic && !constant.initialised && !subject.pass.Gives(buffer, constant) &&
              constant.name != subject.shader.size_constant,
          read,
          constant.offset,
          read ? use->second : ConstantUse{}};
      if (part.use.use == Use::Any) part.use.use = SuggestedUse(constant.name);
      dials.back().parts.push_back(std::move(part));
    }
  }
  std::erase_if(
      dials, [](const Dial& dial) { return std::ranges::none_of(dial.parts, &Dial::Part::read); });
}

void AddInputs(const Subject& subject, const BoundPass& bound, std::vector<Dial>& dials) {
  const JobPass& pass = subject.pass;
  const dxbc::Program& program = subject.shader.program;
  const bool of_vertices = program.stage == dxbc::Stage::Vertex;
  for (const dxbc::Varying& input : program.inputs) {
    const bool of_system =
        input.semantic.starts_with("SV_") && !(of_vertices && input.IsPosition());
    const bool of_buffers =
        std::ranges::count(pass.draw.layout, input.semantic, &JobElement::semantic) > 0;
    if (!input.IsRead() || of_system || of_buffers || pass.follows_vertices) continue;
    const bool made_up = subject.workspace.Of().unset == Unset::Generic &&
                         !pass.inputs.contains(input.semantic) &&
                         (pass.draw.file.empty() || WasMadeUp(bound, input.semantic));
    Dial& dial = dials.emplace_back(Dial{Dial::Kind::Input, input.semantic, input.semantic, 0,
                                         program.first_input + input.number, input.scalar});
    for (int c = input.First(); c < input.First() + input.Count(); ++c)
      dial.parts.push_back({0, RangeOf(pass, program, input), made_up, (input.read >> c & 1) != 0,
                            static_cast<Word>(c)});
  }
}

void AddTextures(const Subject& subject, const BoundPass& bound, std::vector<Dial>& dials) {
  for (const auto& [slot, binding] : subject.shader.program.resources) {
    const dxbc::Resource* texture = bound.invocation.resources.at(slot);
    const auto named = std::ranges::find_if(
        bound.resources, [&](const auto& entry) { return entry.second.get() == texture; });
    const bool made_up = subject.workspace.Of().unset == Unset::Generic &&
                         WasMadeUp(bound, named->first) && !texture->IsBuffer();
    Dial& dial = dials.emplace_back(Dial{Dial::Kind::Texels, binding.name, named->first, 0, slot,
                                         texture->Typed() ? binding.scalar : dxbc::Scalar::Uint});
    for (Word c = 0; c < (texture->Typed() && !binding.compared ? binding.channels : 1u); ++c)
      dial.parts.push_back({!dial.IsFloat() ? 0
                            : c == 3        ? 1
                                            : 0.5,
                            RangeOf(subject.pass, binding), made_up, true, c});
    for (Dial::Part& part : dial.parts) {
      if (part.range && !part.range->Holds(part.number))
        part.number = std::ceil(part.range->lo) <= part.range->hi ? std::ceil(part.range->lo)
                                                                  : part.range->lo;
    }
  }
}

std::string ListOf(const std::vector<double>& numbers, dxbc::Scalar scalar) {
  std::vector<std::string> texts;
  for (const double number : numbers)
    texts.push_back(NumberText(WordOf(number, scalar).value_or(0), scalar));
  return texts.size() == 1 ? texts[0] : fmt::format("({})", fmt::join(texts, ", "));
}

}  // namespace

std::vector<Dial> DialsOf(const Subject& subject, const BoundPass& bound) {
  std::vector<Dial> dials;
  AddConstants(subject, bound, dials);
  AddInputs(subject, bound, dials);
  AddTextures(subject, bound, dials);
  return dials;
}

std::set<int> DialsBehind(const CompiledShader& shader, const std::vector<Dial>& dials,
                          const std::vector<int>& nodes) {
  const std::vector<bool> behind = shader.flow.Behind(nodes, [](auto&, auto&) { return true; });
  std::set<std::pair<Word, Word>> words;
  std::set<Word> registers, textures;
  for (std::size_t i = 0; i < behind.size(); ++i) {
    const dxbc::Node& node = shader.flow.nodes[i];
    if (!behind[i]) continue;
    if (node.kind == dxbc::Node::Kind::Input) registers.insert(node.number);
    if (node.kind == dxbc::Node::Kind::Constant)
      std::ranges::copy(Uses::WordsOf(shader.program, node), std::inserter(words, words.end()));
    if (node.kind != dxbc::Node::Kind::Result) continue;
    const dxbc::Instruction& instruction = shader.program.code[node.at];
    if (const int resource = dxbc::ResourceOperand(instruction.op);
        resource >= 0 && instruction.operands[resource].file == dxbc::File::Resource)
      textures.insert(instruction.operands[resource].number);
  }
  std::set<int> found;
  for (int number = 0; const Dial& dial : dials) {
    const auto is_read = [&](const Dial::Part& part) {
      return words.contains({dial.slot, part.offset});
    };
    if (dial.kind == Dial::Kind::Constant
            ? std::ranges::any_of(dial.parts, is_read)
            : (dial.kind == Dial::Kind::Input ? registers : textures).contains(dial.slot))
      found.insert(number);
    ++number;
  }
  return found;
}

std::set<int> DialsBehind(const CompiledShader& shader, const std::vector<Dial>& dials, Word at) {
  std::vector<int> nodes;
  for (int number = 0; const dxbc::Node& node : shader.flow.nodes) {
    if (node.kind == dxbc::Node::Kind::Result && node.at == at) nodes.push_back(number);
    ++number;
  }
  return DialsBehind(shader, dials, nodes);
}

std::vector<double> NumbersOf(const std::vector<Dial>& dials, int dial, const Edits& edits) {
  std::vector<double> numbers;
  for (const Dial::Part& part : dials[dial].parts) numbers.push_back(part.number);
  for (const Edit& edit : edits) {
    if (edit.dial == dial) numbers[edit.part] = edit.number;
  }
  return numbers;
}

bool AreInRanges(const std::vector<Dial>& dials, const Edits& edits) {
  return std::ranges::all_of(
      edits, [&](const Edit& edit) { return dials[edit.dial].parts[edit.part].range.has_value(); });
}

std::string Describe(const std::vector<Dial>& dials, const Edits& edits) {
  std::vector<std::string> phrases;
  for (const Edit& edit : edits) {
    const Dial& dial = dials[edit.dial];
    const std::string all = ListOf(NumbersOf(dials, edit.dial, edits), dial.scalar);
    const bool alone = dial.Size() > 1 && !dial.is_matrix &&
                       std::ranges::count(edits, edit.dial, &Edit::dial) == 1;
    AddOnce(phrases, dial.kind == Dial::Kind::Texels
                         ? fmt::format("each texel of {} is {}", dial.name, all)
                     : dial.kind == Dial::Kind::Input
                         ? fmt::format("{} = {} at every vertex", dial.name, all)
                     : alone ? fmt::format("{}.{} = {}", dial.name, "xyzw"[edit.part],
                                           ListOf({edit.number}, dial.scalar))
                             : fmt::format("{} = {}", dial.name, all));
  }
  return fmt::to_string(fmt::join(phrases, phrases.size() == 2 ? " and " : ", "));
}

}  // namespace glassproof
