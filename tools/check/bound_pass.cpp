// Constants and samplers. Textures and buffers are the workspace's.
#include "check/bound_pass.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "check/camera.h"
#include "check/names.h"
#include "check/ranges.h"
#include "io/text.h"

namespace glassproof {
namespace {

using NameList = std::vector<std::string>;

void SetGiven(const JobPass& pass, const dxbc::Program& program, dxbc::Invocation& to) {
  for (const auto& [name, index, slot, constant] : GivenNumbers(pass, program)) {
    const double number = pass.constants.at(name)[index];
    const std::optional<Word> word = WordOf(number, constant.scalar);
    if (!word)
      throw InputError("{}: the type of {} cannot hold {}", pass.shader, constant.name, number);
    to.constants[slot][constant.offset] = *word;
  }
}

// Says what the numbers of one variable got that nobody set.
void NoteVariable(const JobPass& pass, std::span<const dxbc::Constant> numbers,
                  const std::vector<Word>& words, const Guess& guess, BoundPass& bound) {
  const auto is_set = [&](const dxbc::Constant& constant) { return pass.Sets(constant.name); };
  const dxbc::Constant& first = numbers[0];
  if (std::ranges::all_of(numbers, is_set)) return;
  NameList texts, purposes;
  for (const dxbc::Constant& constant : numbers) {
    texts.push_back(NumberText(words[constant.offset], constant.scalar));
    const std::string purpose = guess.guesses.PurposeOf(guess.choice, constant);
    if (!purpose.empty() && std::ranges::count(purposes, purpose) == 0) purposes.push_back(purpose);
  }
  const std::string name = UpToAnIndex(first.name), value = fmt::to_string(fmt::join(texts, ","));
  const std::string unset = fmt::format(
      "{}{} is not set, so it ", std::ranges::any_of(numbers, is_set) ? "Part of " : "", name);
  if (first.initialised) {
    return bound.notes.push_back(
        unset +
        (std::ranges::none_of(numbers, &dxbc::Constant::OfMatrix)
             ? "has its initialiser."
             : "has its initialiser, row by row as in the source. The compiler stores that "
               "column by column, which a program that copies it from reflection will get."));
  }
  constexpr std::size_t kMostShown = 16;
  const bool generic =
      guess.guesses.WordOf(guess.choice, *std::ranges::find_if_not(numbers, is_set), {})
          .has_value();
  if (texts.size() > kMostShown) texts.resize(kMostShown / 2), texts.emplace_back("...");
  bound.made_up.push_back({MadeUpInput::Kind::Constant, name, value,
                           !generic && !RangeOf(pass, first)
                               ? unset + "is zero."
                               : fmt::format("{}is {}{}{}.", unset, fmt::join(texts, ","),
                                             purposes.empty() ? "" : ": it is used as ",
                                             fmt::join(purposes, " and "))});
}

// Returns the slots that they fill.
std::set<Word> LoadFiles(const JobPass& pass, const dxbc::Program& program, dxbc::Invocation& to) {
  std::set<Word> slots;
  NameList names;
  for (const auto& [slot, buffer] : program.constant_buffers) {
    const auto file = pass.constant_files.find(names.emplace_back(buffer.name));
    if (file == pass.constant_files.end()) continue;
    const std::string bytes = ReadFile(file->second, 65536);
    for (const dxbc::Constant& constant : buffer.constants) {
      if (constant.used && 4 * constant.offset + 4 > bytes.size())
        throw InputError("{}: has {} bytes, and {} of {} lies beyond them", file->second,
                         bytes.size(), constant.name, buffer.name);
    }
    std::memcpy(to.constants[slot].data(), bytes.data(),
                std::min<std::size_t>(bytes.size(), std::size_t{4} * buffer.words));
    slots.insert(slot);
  }
  for (const auto& [name, file] : pass.constant_files) {
    if (std::ranges::count(names, name) == 0) UnknownName(pass, "constant buffer", name, names);
  }
  return slots;
}

}  // namespace

void UnknownName(const JobPass& pass, const char* kind, const std::string& name,
                 const NameList& real) {
  throw InputError(
      "{}: the shader uses no {} named {}. {}", pass.shader, kind, Quoted(name),
      real.empty() ? "It uses none." : fmt::format("It has: {}", fmt::join(real, ", ")));
}

std::vector<GivenNumber> GivenNumbers(const JobPass& pass, const dxbc::Program& program) {
  std::vector<GivenNumber> given;
  for (const auto& [name, numbers] : pass.constants) {
    std::size_t count = 0;
    NameList variables;
    for (const auto& [slot, buffer] : program.constant_buffers) {
      for (const dxbc::Constant& constant : buffer.constants) {
        if (variables.empty() || variables.back() != VariableOf(constant.name))
          variables.push_back(VariableOf(constant.name));
        if (IsPartOf(constant.name, name)) given.push_back({name, count++, slot, constant});
      }
    }
    if (count == 0) UnknownName(pass, "constant", name, variables);
    if (count != numbers.size())
      throw InputError("{}: {} has {} number{}, but is given {}", pass.shader, name, count,
                       count == 1 ? "" : "s", numbers.size());
  }
  return given;
}

void BindConstants(const JobPass& pass, const CompiledShader& shader, const Guess& guess,
                   BoundPass& bound, std::shared_ptr<const dxbc::Mesh> sample) {
  for (const auto& [slot, buffer] : shader.program.constant_buffers) {
    std::vector<Word>& words = bound.invocation.constants[slot] = std::vector<Word>(buffer.words);
    for (const dxbc::Constant& constant : buffer.constants) {
      words[constant.offset] =
          constant.initialised
              ? constant.initial
              : guess.guesses.WordOf(guess.choice, constant, bound.sizes).value_or(0);
      if (const auto range = RangeOf(pass, constant))
        words[constant.offset] = Within(words[constant.offset], constant.scalar, *range);
      if (constant.name == shader.size_constant)
        words[constant.offset] =
            dxbc::AsWord(static_cast<float>(bound.sizes.picture[constant.component % 3]));
    }
  }
  const std::set<Word> loaded = LoadFiles(pass, shader.program, bound.invocation);
  SetGiven(pass, shader.program, bound.invocation);
  const std::string camera =
      sample && !guess.choice.empty() ? PlaceCamera(pass, shader, std::move(sample), bound) : "";

  for (const auto& [slot, buffer] : shader.program.constant_buffers) {
    const std::vector<Word>& words = bound.invocation.constants[slot];
    const std::vector<dxbc::Constant>& all = buffer.constants;
    for (auto first = all.begin(), end = first; first != all.end(); first = end) {
      bool read = false;
      for (const std::string whole = UpToAnIndex(first->name);
           end != all.end() && UpToAnIndex(end->name) == whole; ++end)
        read |= shader.uses.constants.contains({slot, end->offset});
      if (!read || loaded.contains(slot) || first->name == shader.size_constant) continue;
      NoteVariable(pass, {first, end}, words, guess, bound);
      if (UpToAnIndex(first->name) == camera)
        bound.made_up.back().note = camera + " is not set, so it is a camera that sees the mesh.";
    }
    for (const dxbc::Constant& constant : all) {
      const auto use = shader.uses.constants.find({slot, constant.offset});
      if (use == shader.uses.constants.end()) continue;
      const bool zero = words[constant.offset] == 0;
      bound.has_zeros |= zero;
      bound.steered |=
          (constant.initialised || pass.Gives(buffer, constant)) && (zero || use->second.steers);
    }
  }
}

std::map<std::string, std::vector<double>> ConstantsOf(const CompiledShader& shader,
                                                       const BoundPass& bound) {
  std::map<std::string, std::vector<double>> all;
  std::set<std::string> read;
  for (const auto& [slot, buffer] : shader.program.constant_buffers) {
    for (const dxbc::Constant& constant : buffer.constants) {
      const std::string name = UpToAnIndex(constant.name);
      all[name].push_back(
          NumberOf(bound.invocation.constants.at(slot)[constant.offset], constant.scalar));
      if (shader.uses.constants.contains({slot, constant.offset})) read.insert(name);
    }
  }
  std::erase_if(all, [&](const auto& entry) { return !read.contains(entry.first); });
  return all;
}

void BindSamplers(const JobPass& pass, const CompiledShader& shader, BoundPass& bound) {
  NameList names;
  for (const auto& [slot, declared] : shader.program.samplers) {
    const std::string& name = names.emplace_back(declared.name);
    dxbc::Sampler& sampler = bound.invocation.samplers[slot];
    const auto state = shader.sampler_states.find(VariableOf(name));
    if (const auto given = pass.samplers.find(name); given != pass.samplers.end()) {
      sampler = given->second;
    } else if (state == shader.sampler_states.end()) {
      bound.made_up.push_back(
          {MadeUpInput::Kind::Sampler, name, "linear, clamp",
           "The sampler " + name + " is not given, so it is linear and clamps."});
    } else if (state->first != name) {
      bound.notes.push_back(name + " is of an array, so the state in its source is ignored.");
    } else {
      sampler = state->second.sampler;
      const NameList& ignored = state->second.ignored;
      bound.notes.push_back(
          fmt::format("{} has the sampler state that its source gives it{}{}.", name,
                      ignored.empty() ? "" : ", but this is ignored: ", fmt::join(ignored, ", ")));
    }
  }
  for (const auto& [name, sampler] : pass.samplers) {
    if (std::ranges::count(names, name) == 0) UnknownName(pass, "sampler", name, names);
  }
}

}  // namespace glassproof
