#include "check/guesses.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <random>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check/draws.h"
#include "check/names.h"
#include "check/ranges.h"

namespace glassproof {
namespace {

using Kind = Knob::Kind;
using Range = TestData::Range;

// Of a pixel input. An integer has one more for each number that the shader tests it for.
constexpr int kInputVariants = 3;

double CaseOf(const Knob& input, int variant) {
  const std::set<double>& cases = input.use.cases;
  return cases.empty() ? 0
                       : *std::next(cases.begin(), (variant - kInputVariants) % std::ssize(cases));
}

Range RangeAt(const Knob& contents, int option) {
  return option == Knob::kLarge ? Range::Bright : contents.ranges[option];
}

// Tells the elements of an array apart.
int ElementSeed(const std::string& name) {
  int seed = 0;
  for (std::size_t at = 0; (at = name.find('[', at)) != name.npos;)
    seed = (seed * 31 + std::atoi(&name[++at])) % 100003;
  return 17 * seed;
}

void Merge(ConstantUse& into, const ConstantUse& other) {
  if (into.use == Use::Any) into.use = other.use, into.axis = other.axis;
  if (!into.as_float) into.as_float = other.as_float;
  into.selects |= other.selects, into.computes |= other.computes;
  into.cases.insert(other.cases.begin(), other.cases.end());
}

}  // namespace

Guesses::Key Guesses::KeyOf(const dxbc::Constant& constant) {
  const bool together = constant.OfMatrix() && constant.scalar == dxbc::Scalar::Float;
  return {Kind::Constant, constant.stripped ? constant.name : WithoutIndices(constant.name),
          together ? 0 : constant.component};
}

std::optional<int> Guesses::Find(const Key& key) const {
  const auto found = numbers_.find(key);
  return found == numbers_.end() ? std::nullopt : std::optional(found->second);
}

Knob& Guesses::KnobFor(const Key& key) {
  const auto [entry, is_new] = numbers_.try_emplace(key, static_cast<int>(knobs_.size()));
  if (is_new) knobs_.push_back({std::get<0>(key), std::get<1>(key), std::get<2>(key)});
  return knobs_[entry->second];
}

void Guesses::AddConstants(const JobPass& pass, const CompiledShader& shader) {
  std::set<int> read, all;
  for (const auto& [slot, buffer] : shader.program.constant_buffers) {
    for (const dxbc::Constant& constant : buffer.constants) {
      if (!constant.used || constant.initialised || pass.Gives(buffer, constant) ||
          constant.name == shader.size_constant)
        continue;
      Knob& knob = KnobFor(KeyOf(constant));
      const int number = *Find(KeyOf(constant));
      if (knob.first.name.empty()) knob.first = constant, knob.range = RangeOf(pass, constant);
      if (knob.options > 1) read.insert(number);
      all.insert(number);
      const auto use = shader.uses.constants.find({slot, constant.offset});
      if (use == shader.uses.constants.end()) continue;
      Merge(knob.use, use->second);
      read.insert(number);
    }
  }
  for (const int number : all) {
    Knob& knob = knobs_[number];
    AddDraws(knob, shader.uses.shortest_array);
    if (!read.contains(number)) knob.options = knob.usual = 1;
  }
}

void Guesses::AddResource(const dxbc::Binding& binding, bool written, Targets targets,
                          std::set<Word> integers) {
  const bool is_new = !Find({Kind::Contents, binding.name, 0});
  Knob& knob = KnobFor({Kind::Contents, binding.name, 0});
  knob.data.integers.merge(integers);
  if (!is_new) return;
  const dxbc::Resource shape{binding.dimension};
  const bool of_colors = !shape.IsBuffer() && binding.scalar == dxbc::Scalar::Float &&
                         binding.normalized == dxbc::Normalized::No && !binding.compared;
  knob.data.seed = resources_++;
  knob.first.scalar = shape.Typed() ? binding.scalar : dxbc::Scalar::Float;
  knob.ranges = {Range::Full, Range::Mild};
  if (of_colors || binding.scalar != dxbc::Scalar::Float) knob.ranges.push_back(Range::Bright);
  if (of_colors && targets == Targets::Floats) std::swap(knob.ranges[0], knob.ranges[2]);
  if (written) knob.ranges.push_back(Range::Cleared);
  knob.options = static_cast<int>(knob.ranges.size());
  knob.usual = of_colors && targets != Targets::Normalized ? 3 : 2;
  if (written || shape.IsBuffer() || binding.compared) return;
  Knob& mips = KnobFor({Kind::Mips, binding.name, 0});
  mips.options = mips.usual = 2;
}

void Guesses::AddInputs(const JobPass& pass, const CompiledShader& shader) {
  const dxbc::Program& program = shader.program;
  const bool has_uv = std::ranges::count(program.inputs, "TEXCOORD0", &dxbc::Varying::semantic) > 0;
  for (const dxbc::Varying& input : program.inputs) {
    needs_mesh_ |= input.IsPosition() && input.read > 3;
    const bool is_uv =
        input.semantic == "TEXCOORD0" && input.Count() <= 2 && input.scalar == dxbc::Scalar::Float;
    if (!input.IsRead() || is_uv || input.semantic.starts_with("SV_")) continue;
    // One that is given keeps its place, so that the others are as they would be without that.
    const bool given = pass.inputs.contains(input.semantic);
    Knob& knob = KnobFor({Kind::Input, input.semantic, 0});
    const auto sampled = shader.uses.coordinates.find(program.first_input + input.number);
    if (sampled != shader.uses.coordinates.end() && !input.IsColor())
      knob.coordinates |= (sampled->second & input.mask) >> input.First();
    knob.role = std::max(knob.role, RoleOf(shader, input));
    needs_mesh_ |= knob.role != Role::Plain && !given;
    if (!knob.first.name.empty()) continue;
    const auto cases = shader.uses.input_cases.find(program.first_input + input.number);
    if (cases != shader.uses.input_cases.end() && input.scalar != dxbc::Scalar::Float)
      knob.use.cases = cases->second;

    // The first pair of another name stands for TEXCOORD0, if there is none.
    const bool as_uv =
        !has_uv && input.Count() == 2 && std::ranges::none_of(knobs_, [&](const Knob& other) {
          return other.kind == Kind::Input && !other.first.name.empty() && other.index == 0 &&
                 !other.name.starts_with("COLOR");
        });
    knob.index = input.IsColor() || input.IsCoordinate()
                     ? std::atoi(&input.semantic[input.IsColor() ? 5 : 8]) % 64
                 : as_uv ? 0
                         : 9 + other_inputs_++;
    knob.first = {input.semantic, input.scalar}, knob.range = RangeOf(pass, program, input);
    if (const auto variant = pass.variants.find(input.semantic); variant != pass.variants.end()) {
      knob.skipped = variant->second;
    } else if (!given) {
      knob.options = kInputVariants + std::min(static_cast<int>(knob.use.cases.size()), 32);
      knob.usual = 2;
    }
  }
}

void Guesses::Add(const JobPass& pass, const CompiledShader& shader,
                  const std::set<std::string>& resources, Targets targets) {
  const dxbc::Program& program = shader.program;
  AddConstants(pass, shader);
  for (const dxbc::File file : {dxbc::File::Resource, dxbc::File::Uav}) {
    for (const auto& [slot, binding] : file == dxbc::File::Uav ? program.uavs : program.resources) {
      if (!resources.contains(binding.name)) continue;
      const auto integers = shader.uses.integers.find({file, slot});
      AddResource(binding, file == dxbc::File::Uav, targets,
                  integers == shader.uses.integers.end() ? std::set<Word>{} : integers->second);
      KnobFor({Kind::Contents, binding.name, 0}).range = RangeOf(pass, binding);
      if (const auto kind = shader.uses.pictures.find(slot);
          file == dxbc::File::Resource && kind != shader.uses.pictures.end())
        KnobFor({Kind::Contents, binding.name, 0}).data.kind = kind->second;
    }
  }
  if (program.stage == dxbc::Stage::Pixel && !pass.follows_vertices) AddInputs(pass, shader);
  if (needs_mesh_ || pass.follows_vertices || pass.draw.HasMesh()) trial_size_ = {56, 56, 1};
  // At least two whole groups each way.
  for (int axis = 0; axis < 2; ++axis) {
    const auto group = static_cast<int>(program.group_size[axis]);
    trial_size_[axis] = std::max((trial_size_[axis] + group - 1) / group, 2) * group;
  }
  if (trial_size_[0] > 256 && program.group_size[1] == 1) trial_size_[1] = 8;
}

Choice Guesses::Set(int number) const {
  std::minstd_rand random(number + 1);
  Choice choice;
  for (const Knob& knob : knobs_)
    choice.push_back((number < 3 ? number : static_cast<int>(random() >> 8)) % knob.usual);
  return choice;
}

Choice Guesses::Zeroed(Choice choice) const {
  for (std::size_t i = 0; i < knobs_.size(); ++i) {
    const Knob& knob = knobs_[i];
    if (knob.kind == Kind::Constant && knob.options > 1 && !knob.first.OfMatrix() &&
        knob.first.scalar == dxbc::Scalar::Float && knob.use.use <= Use::Exponent)
      choice[i] = Knob::kZero;
  }
  return choice;
}

std::set<int> Guesses::ReadBy(const CompiledShader& shader, const std::vector<bool>& nodes) const {
  const dxbc::Program& program = shader.program;
  std::set<int> knobs;
  const auto add = [&](const Key& key) {
    if (const auto knob = Find(key); knob && knobs_[*knob].options > 1) knobs.insert(*knob);
  };
  std::set<std::pair<Word, Word>> words;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const dxbc::Node& node = shader.flow.nodes[i];
    if (!nodes[i]) continue;
    if (node.kind == dxbc::Node::Kind::Constant) words.insert({node.number, node.word});
    for (const dxbc::Varying& input : program.inputs) {
      if (node.kind == dxbc::Node::Kind::Input && node.number == program.first_input + input.number)
        add({Kind::Input, input.semantic, 0});
    }
    if (node.kind != dxbc::Node::Kind::Result) continue;
    if (const dxbc::Binding* binding = dxbc::BindingOf(program, program.code[node.at]))
      add({Kind::Contents, binding->name, 0}), add({Kind::Mips, binding->name, 0});
  }
  for (const auto& [slot, buffer] : program.constant_buffers) {
    for (const dxbc::Constant& constant : buffer.constants) {
      if (words.contains({slot, constant.offset})) add(KeyOf(constant));
    }
  }
  return knobs;
}

std::optional<Word> Guesses::WordOf(const Choice& choice, const dxbc::Constant& constant,
                                    const Sizes& sizes) const {
  const std::optional<int> number = Find(KeyOf(constant));
  if (!number) return {};
  // Of two shaders that are compared, the other may declare it with another type.
  const Knob& knob = knobs_[*number];
  Word bits = Drawn(knob, choice[*number], constant, *number + ElementSeed(constant.name), sizes);
  if (knob.range && constant.name == knob.first.name)
    bits = Within(bits, knob.first.scalar, *knob.range);
  const bool was_float = knob.first.scalar == dxbc::Scalar::Float;
  if (was_float == (constant.scalar == dxbc::Scalar::Float)) return bits;
  return was_float ? static_cast<Word>(std::llround(dxbc::AsFloat(bits)))
                   : dxbc::AsWord(static_cast<float>(static_cast<std::int32_t>(bits)));
}

// TEXCOORD0 starts with u and v. What else is sampled at is a few texels from there, and each other
// component is a ramp of its own, within 0 and 1. All are exact in float32 at the triangle's
// corners.
std::optional<dxbc::Planes> Guesses::PlanesOf(const Choice& choice, const dxbc::Varying& input,
                                              const Sizes& sizes) const {
  const std::optional<int> number = Find({Kind::Input, input.semantic, 0});
  const int variant = number ? knobs_[*number].skipped + choice[*number] : 2;
  if (variant == 2) return {};
  const int index = knobs_[*number].index;
  if (input.scalar != dxbc::Scalar::Float) {
    const auto whole = [&](int c) {
      return dxbc::Plane{variant < kInputVariants ? 1 + (index + c + variant) % 3
                                                  : CaseOf(knobs_[*number], variant)};
    };
    return dxbc::Planes{whole(0), whole(1), whole(2), whole(3)};
  }
  const float scale = variant == 0 ? 1.0f / 64 : 1.0f / 128;
  dxbc::Planes planes;
  for (int c = 0; c < 4; ++c) {
    const auto turn = static_cast<float>((4 * index + c) * 5 % 13);
    const float corner = input.IsColor() ? 26 + turn : 2 + turn;
    const float along = input.IsColor() ? 20 - turn : 42 - turn;
    const auto aslant = static_cast<float>(2 + (index + c / 2) % 4);
    planes[c] = {corner * scale, (c % 2 ? aslant : along) * scale,
                 (c % 2 ? along : aslant) * scale};
    if (variant != 0 || !(knobs_[*number].coordinates >> c & 1)) continue;
    const int pair = 2 * index + c / 2, texels = c % 2 ? pair / 3 : pair % 3;
    const auto side =
        static_cast<float>(std::bit_ceil(static_cast<unsigned>(sizes.picture[c % 2])));
    planes[c] = {std::max(static_cast<float>(-texels) / side, -2.0f), c % 2 ? 0.0f : 1.0f,
                 c % 2 ? 1.0f : 0.0f};
  }
  if (index == 0 && !input.IsColor()) planes[0] = {0, 1, 0}, planes[1] = {0, 0, 1};
  return planes;
}

// Of the directions that have no name, the first is the normal. A second is toward the eye, unless
// there is a third to make a tangent frame.
Facet Guesses::FacetOf(const Choice& choice, const dxbc::Varying& input) const {
  const std::optional<int> number = Find({Kind::Input, input.semantic, 0});
  if (!number || knobs_[*number].role == Role::Plain) return {};
  const int variant = knobs_[*number].skipped + choice[*number];
  const auto count = [&](Role role, int end) {
    return static_cast<int>(
        std::ranges::count(knobs_.begin(), knobs_.begin() + end, role, &Knob::role));
  };
  const auto all = static_cast<int>(knobs_.size());
  const Role role = knobs_[*number].role;
  Facet facet{role, count(role, *number), variant == 2};
  if (role == Role::Direction) {
    std::vector<Role> free{Role::Normal, Role::Tangent, Role::Bitangent, Role::View};
    if (count(Role::Direction, all) + count(Role::Normal, all) < 3)
      free = {Role::Normal, Role::View};
    std::erase_if(free, [&](Role named) { return count(named, all) > 0; });
    if (facet.turns < std::ssize(free))
      facet.role = free[facet.turns], facet.turns = 0;
    else
      facet.turns += 2;
  }
  facet.turns += variant == 1;
  return facet;
}

TestData Guesses::DataOf(const Choice& choice, const std::string& resource) const {
  const std::optional<int> number = Find({Kind::Contents, resource, 0});
  if (!number) return {};
  const std::optional<int> mips = Find({Kind::Mips, resource, 0});
  TestData data = knobs_[*number].data;
  data.range = RangeAt(knobs_[*number], choice[*number]);
  data.mips = mips && choice[*mips] == 0;
  return data;
}

std::string Guesses::Describe(const Choice& choice, int number, const Sizes& sizes) const {
  const Knob& knob = knobs_[number];
  const int option = choice[number];
  if (knob.kind == Kind::Mips) return knob.name + (option == 0 ? " has mips" : " has no mips");
  if (knob.kind == Kind::Input) {
    if (option >= kInputVariants) return fmt::format("{} = {}", knob.name, CaseOf(knob, option));
    constexpr const char* kPlanes[] = {"spans the picture", "stays below 0.5",
                                       "is as for --unset zero"};
    constexpr const char* kVectors[] = {"follows the mesh", "is turned", "is reversed"};
    constexpr const char* kWhole[] = {"is a small integer", "is another small integer", "is zero"};
    return knob.name + ' ' +
           (knob.role != Role::Plain                   ? kVectors
            : knob.first.scalar != dxbc::Scalar::Float ? kWhole
                                                       : kPlanes)[option];
  }
  if (knob.kind == Kind::Contents) {
    constexpr const char* kRanges[] = {"", "has values at or near 0 and 1",
                                       "has no value near 0 or 1", "has values above 1",
                                       "starts at zero"};
    constexpr const char* kIntegers[] = {"", "has numbers from 0 to 255", "has numbers from 1 to 4",
                                         "has large numbers", "starts at zero"};
    const bool integers = knob.first.scalar != dxbc::Scalar::Float || !knob.data.integers.empty();
    return knob.name + ' ' +
           (integers ? kIntegers : kRanges)[static_cast<int>(RangeAt(knob, option))];
  }
  const dxbc::Constant& first = knob.first;
  if (first.OfMatrix() && first.scalar == dxbc::Scalar::Float) {
    constexpr const char* kMatrices[] = {"a small rotation", "a larger rotation",
                                         "a mix of its inputs"};
    return knob.name + " is " + kMatrices[option];
  }
  return fmt::format(
      "{}{} = {}", first.name,
      first.columns == 1 || first.OfMatrix() ? "" : std::string{'.', "xyzw"[first.component]},
      NumberText(*WordOf(choice, first, sizes), first.scalar));
}

std::string Guesses::PurposeOf(const Choice& choice, const dxbc::Constant& constant) const {
  constexpr const char* kPurposes[] = {
      "",          "a weight",         "a scale",        "a period", "an exponent",
      "an offset", "a mip or a layer", "a texel's size", "a size",   "a bound on the position",
      "an index",  "a loop's count"};
  const std::optional<int> number = Find(KeyOf(constant));
  if (!number || constant.OfMatrix() || choice[*number] >= knobs_[*number].usual ||
      choice[*number] == Knob::kLarge)
    return "";
  return kPurposes[static_cast<int>(knobs_[*number].use.use)];
}

std::string NumberText(Word bits, dxbc::Scalar scalar) {
  if (scalar == dxbc::Scalar::Float) return fmt::format("{}", dxbc::AsFloat(bits));
  return scalar == dxbc::Scalar::Int ? std::to_string(static_cast<std::int32_t>(bits))
                                     : std::to_string(bits);
}

}  // namespace glassproof
