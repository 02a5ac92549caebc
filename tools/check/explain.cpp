#include "check/explain.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "check/stages.h"

namespace glassproof {
namespace {

// Where Direct3D leaves no doubt of the result, says that the hazard is one by our choice.
std::string RemarkOn(const dxbc::Hazard& hazard, const dxbc::Instruction& instruction) {
  if (hazard.taint.Kind() == dxbc::HazardKind::OutOfBounds &&
      std::ranges::any_of(instruction.operands,
                          [](const dxbc::Operand& one) { return one.rows > 0; }))
    return "It reads what follows the array in its buffer, or 0 beyond that (7.5). To report it is "
           "our choice, as it is most likely a bug.";
  const bool of_table = hazard.taint.Kind() == dxbc::HazardKind::OutOfBounds &&
                        std::ranges::count(instruction.operands, dxbc::File::ImmediateBuffer,
                                           &dxbc::Operand::file) > 0;
  if (!hazard.ReachesOutput() || (!of_table && !hazard.clamped)) return "";
  return fmt::format(
      "Direct3D defines the result: {}. To report it is our choice, as it is most likely a bug.",
      of_table ? "a read beyond a constant table gives 0, or another table's entry (7.5.1)"
      : hazard.taint.Level() == dxbc::Effect::Infinite
          ? "this format stores infinity as its nearest value (3.2.3.6)"
          : "this format stores NaN as 0 (3.2.3.6)");
}

Place PlaceIn(const JobPass& pass, const CompiledShader& shader, Word at) {
  const dxbc::Instruction& instruction = shader.program.code[at];
  Place place{ToUtf8(pass.shader), 0, instruction.number, dxbc::Print(instruction)};
  if (!shader.source_lines) return place;
  const auto& lines = shader.source_lines();
  if (const auto found = lines.find(instruction.number); found != lines.end())
    place.file = found->second.file, place.line = found->second.line;
  return place;
}

}  // namespace

std::string Listed(std::vector<std::string> items, std::size_t most, const char* between) {
  const std::size_t more = items.size() > most ? items.size() - most : 0;
  items.resize(items.size() - more);
  return fmt::format("{}{}", fmt::join(items, between),
                     more > 0 ? fmt::format(", and {} more", more) : "");
}

Place PlaceOf(const Subject& subject, Word at) { return PlaceIn(subject.pass, subject.shader, at); }

std::vector<Place> PlacesOf(const Subject& subject, std::span<const Word> instructions) {
  std::vector<Place> places;
  for (const Word at : instructions) places.push_back(PlaceOf(subject, at));
  const auto key = [](const Place& place) {
    return std::tuple(place.file, place.line, place.line > 0 ? 0 : place.number);
  };
  std::ranges::stable_sort(places, {}, key);
  places.erase(std::ranges::unique(places, {}, key).begin(), places.end());
  return places;
}

FoundHazard Explained(const Subject& subject, const dxbc::Hazard& hazard) {
  using Reach = FoundHazard::Reach;
  const auto [id, description] = TextOf(hazard.taint.Kind());
  const VertexStage* first = hazard.taint.Kind() == dxbc::HazardKind::VariantPosition
                                 ? subject.workspace.Vertices()
                                 : nullptr;
  return {.kind = std::string(id),
          .description = std::string(description),
          .pass = subject.pass.name,
          .reach = hazard.ReachesOutput()                           ? Reach::Output
                   : hazard.taint.Level() == dxbc::Effect::Absorbed ? Reach::Absorbed
                                                                    : Reach::Possible,
          .place = first ? PlaceIn(first->pass, first->shader, first->position_at)
                         : PlaceOf(subject, hazard.taint.Origin()),
          .count = hazard.count,
          .x = hazard.x,
          .y = hazard.y,
          .remark = RemarkOn(hazard, subject.shader.program.code[hazard.taint.Origin()])};
}

std::string InWords(const Guesses& guesses, const Choice& choice, std::span<const int> knobs,
                    const Sizes& sizes) {
  std::vector<std::string> parts;
  for (const int knob : knobs) parts.push_back(guesses.Describe(choice, knob, sizes));
  return Listed(parts, 6, parts.size() == 2 ? " and " : ", ");
}

std::string UnusedDefine(const JobPass& pass, const std::string& name) {
  return fmt::format("{}: warning: {} is defined, but the source never mentions it", pass.shader,
                     name);
}

void AddCircumstances(const Subject& subject, const BoundPass& bound, Circumstances& to) {
  for (const std::string& warning : subject.shader.warnings) AddOnce(to.warnings, warning);
  for (const std::string& name : subject.shader.unused_defines)
    AddOnce(to.warnings, UnusedDefine(subject.pass, name));
  const auto add_note = [&](const std::string& note) {
    AddOnce(to.noted_in[note], subject.pass.name);
    return AddOnce(to.notes, note);
  };
  for (const std::string& note : subject.shader.notes) add_note(note);
  for (const MadeUpInput& input : bound.made_up) {
    if (add_note(input.note)) to.made_up.emplace_back(input).pass = subject.pass.name;
  }
  for (const std::string& note : bound.notes) add_note(note);
}

std::string WhereBoundsOpen(const Subject& subject, const Prediction& prediction,
                            std::size_t output) {
  const dxbc::Dataflow& flow = subject.shader.flow;
  const dxbc::Activity& activity = prediction.evidence.activity;
  const OutputProof& proof = prediction.evidence.outputs[output];
  for (const dxbc::Hazard& hazard : prediction.evidence.hazards) {
    if (hazard.taint.Level() == dxbc::Effect::Possible && hazard.taint.OfArithmetic() &&
        prediction.evidence.outputs.size() == 1 &&
        2 * hazard.count > proof.written - proof.proved) {
      return fmt::format(
          " The bounds open most often at {}, where rounding decides whether there is a hazard.",
          Describe(PlaceOf(subject, hazard.taint.Origin())));
    }
  }
  const std::vector<bool> behind = flow.Behind(prediction.bound.outputs[output].NodesIn(flow),
                                               [](auto&, auto&) { return true; });
  // An order of the threads spoils all that follows, however seldom it is drawn.
  const auto rank = [&](Word at) {
    const std::size_t widened = activity.steps[at].widened;
    return std::tuple(widened > 0 && dxbc::WritesMemory(subject.shader.program.code[at].op),
                      widened);
  };
  std::optional<Word> most;
  for (std::size_t i = 0; i < behind.size(); ++i) {
    const dxbc::Node& node = flow.nodes[i];
    if (behind[i] && node.kind == dxbc::Node::Kind::Result &&
        (!most || rank(node.at) > rank(*most)))
      most = node.at;
  }
  if (!most || activity.steps[*most].widened == 0) return "";
  const std::string place = Describe(PlaceOf(subject, *most));
  return std::get<0>(rank(*most))
             ? fmt::format(" What the atomic at {} returns depends on the order of the threads.",
                           place)
             : fmt::format(" The bounds open most often at {}.", place);
}

std::string WhyNothingShows(const Evidence::Output& output, const std::string& name) {
  if (output.sparse)
    return fmt::format("On these inputs {} is written in only {} of its places.", name,
                       output.written);
  return fmt::format("{} is flat on these inputs, so what the shader computes never reaches it.",
                     name);
}

std::vector<std::string> AskForPlainerTextures(const BoundPass& bound) {
  std::vector<std::string> compressed, minified, advice;
  for (const auto& [name, texture] : bound.resources) {
    if (std::ranges::count(bound.made_up, name, &MadeUpInput::name) > 0) continue;
    if (texture->format.IsCompressed() && !texture->doubts.empty()) compressed.push_back(name);
    if (texture->mips > 1 && !texture->IsCube()) minified.push_back(name);
  }
  if (!compressed.empty())
    advice.push_back(
        fmt::format("Devices may decode the blocks of {} several levels apart. Give uncompressed "
                    "texels, or BC7.",
                    Listed(compressed, 8, ", ")));
  if (!minified.empty())
    advice.push_back(
        fmt::format("Devices may choose among the mips of {} differently. Give a larger size, at "
                    "which less is minified.",
                    Listed(minified, 8, ", ")));
  return advice;
}

std::vector<std::string> AskForInputs(const Subject& subject, const BoundPass& bound) {
  const Job& job = subject.workspace.Of();
  std::vector<std::string> advice, constants, pictures, buffers, selectors;
  std::vector<MadeUpInput> made_up = bound.made_up;
  if (bound.vertex_stage) {
    std::ranges::copy_if(bound.vertex_stage->bound.made_up, std::back_inserter(made_up),
                         [&](const MadeUpInput& input) {
                           return input.kind == MadeUpInput::Kind::Constant &&
                                  std::ranges::count(bound.made_up, input.name,
                                                     &MadeUpInput::name) == 0;
                         });
  }
  for (const MadeUpInput& input : made_up) {
    if (input.kind == MadeUpInput::Kind::Constant) {
      const auto count = std::ranges::count(input.value, ',') + 1;
      const std::string numbers = count > 4 ? fmt::format("V,... ({} numbers)", count)
                                            : std::string("V,V,V,V", 2 * count - 1);
      constants.push_back(job.from_file ? input.name
                                        : fmt::format("--set {}={}", input.name, numbers));
    } else if (input.kind == MadeUpInput::Kind::Resource && input.value != "zero") {
      const bool by_option = !job.from_file && bound.resources.at(input.name)->Typed();
      (by_option ? pictures : buffers)
          .push_back(by_option ? fmt::format("--texture {}=FILE", input.name) : input.name);
    }
  }
  const dxbc::Program& program = subject.shader.program;
  for (const dxbc::Varying& input : program.inputs) {
    if (subject.shader.uses.input_cases.contains(program.first_input + input.number) &&
        input.scalar != dxbc::Scalar::Float &&
        std::ranges::count(bound.made_up, input.semantic, &MadeUpInput::name) > 0 &&
        program.stage == dxbc::Stage::Pixel && !input.semantic.starts_with("SV_"))
      selectors.push_back(fmt::format("--input {}=V", input.semantic));
  }
  if (!selectors.empty()) advice.push_back("Choose what it does: " + Listed(selectors, 8, " "));
  if (!constants.empty()) {
    advice.push_back(job.from_file ? fmt::format("Give real values under \"set\": {}.",
                                                 Listed(constants, 32, ", "))
                                   : "Give real values: " + Listed(constants, 32, " "));
  }
  if (!constants.empty() && job.unset == Unset::Zero)
    advice.emplace_back("Or have values made up that are not zero: --unset generic");
  if (!pictures.empty()) advice.push_back("Give real pictures: " + Listed(pictures, 32, " "));
  if (!buffers.empty())
    advice.push_back(fmt::format("Give real contents under a job's \"resources\": {}.",
                                 Listed(buffers, 32, ", ")));
  return advice;
}

}  // namespace glassproof
