#include "check/options.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdlib>
#include <filesystem>
#include <istream>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/contents.h"
#include "check/dispatch.h"
#include "check/expected.h"
#include "check/job_words.h"
#include "check/names.h"
#include "check/workspace.h"
#include "io/image_file.h"
#include "io/text.h"
#include "reference/types/limits.h"

namespace glassproof {
namespace {

constexpr std::pair<const char*, std::string ShaderOptions::*> kSingleOptions[] = {
    {"--entry", &ShaderOptions::entry},     {"--stage", &ShaderOptions::stage},
    {"--vertex", &ShaderOptions::vertex},   {"--mesh", &ShaderOptions::mesh},
    {"--samples", &ShaderOptions::samples}, {"--size", &ShaderOptions::size},
    {"--groups", &ShaderOptions::groups},   {"--function", &ShaderOptions::function},
    {"--args", &ShaderOptions::arguments},  {"--expect", &ShaderOptions::expected},
    {"--unset", &ShaderOptions::unset},     {"--format", &ShaderOptions::format}};
constexpr std::pair<const char*, std::vector<std::string> ShaderOptions::*> kListOptions[] = {
    {"--input", &ShaderOptions::inputs},     {"--texture", &ShaderOptions::textures},
    {"--set", &ShaderOptions::constants},    {"--constants", &ShaderOptions::constant_files},
    {"--flag", &ShaderOptions::flags},       {"--define", &ShaderOptions::defines},
    {"-I", &ShaderOptions::include_folders}, {"--range", &ShaderOptions::ranges},
    {"--allow", &ShaderOptions::allowed}};

std::size_t PlaceAmong(const std::vector<std::string_view>& words, const char* option,
                       const std::string& text) {
  const auto found = std::ranges::find(words, Lowercase(text));
  if (found == words.end())
    throw InputError("{}: {} is not one of {}", option, Quoted(text),
                     fmt::to_string(fmt::join(words, ", ")));
  return static_cast<std::size_t>(found - words.begin());
}

std::pair<std::string, std::string> Split(const char* option, const std::string& text,
                                          const char* form) {
  const std::size_t equals = text.find('=');
  if (equals == 0 || equals == text.npos || equals + 1 == text.size())
    throw InputError("{}: {} is not {}", option, Quoted(text), form);
  return {text.substr(0, equals), text.substr(equals + 1)};
}

std::vector<double> NumbersIn(const char* option, const std::string& name,
                              const std::string& list) {
  std::vector<double> numbers;
  std::istringstream items(list);
  for (std::string item; std::getline(items >> std::ws, item, ',');) {
    char* end = nullptr;
    const double number = std::strtod(item.c_str(), &end);
    const bool is_number =
        end != item.c_str() && item.find_first_not_of("fu ", end - item.c_str()) == item.npos;
    if (!is_number && item != "true" && item != "false")
      throw InputError("{} {}: {} is not a number", option, name, Quoted(item));
    numbers.push_back(is_number ? number : item == "true");
  }
  return numbers;
}

std::array<Word, 3> GroupsIn(const std::string& text) {
  std::array<Word, 3> groups{1, 1, 1};
  std::string list = Lowercase(text);
  std::ranges::replace(list, 'x', ',');
  std::istringstream parts(list);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    long long count = 0;
    if (!(parts >> count) || count < 1 || count > kMaxGroups) break;
    groups[axis] = static_cast<Word>(count);
    char comma = 0;
    if (!(parts >> comma)) return groups;
    if (comma != ',') break;
  }
  throw InputError("--groups: {} is not X,Y,Z, with each from 1 to {}", Quoted(text), kMaxGroups);
}

std::pair<std::string, ValueRange> RangeIn(const std::string& text) {
  auto [name, ends] = Split("--range", text, "NAME=LO..HI");
  const std::size_t dots = ends.find("..");
  if (dots != ends.npos) ends.replace(dots, 2, ",");
  const std::vector<double> numbers =
      dots == ends.npos ? std::vector<double>() : NumbersIn("--range", name, ends);
  if (numbers.size() != 2 || !(numbers[0] <= numbers[1]) ||
      std::max(-numbers[0], numbers[1]) > reference::kUnbounded)
    throw InputError("--range: {} is not NAME=LO..HI, with two finite numbers and the lower first",
                     Quoted(text));
  return {name, {numbers[0], numbers[1]}};
}

void AddDraw(const ShaderOptions& options, JobPass& pass) {
  if (!options.vertex.empty()) pass.vertex = VertexSourceOf(options.vertex, "", pass.shader);
  if (!options.mesh.empty()) NameMesh(options.mesh, "", pass.draw);
  if (!options.samples.empty())
    pass.samples = 1 << PlaceAmong({"1", "2", "4", "8"}, "--samples", options.samples);
  if (!options.samples.empty() && pass.samples > 1) pass.resolves = {"resolved"};
  for (const std::string& text : options.inputs) {
    const auto [name, list] = Split("--input", text, "SEMANTIC=V,V,...");
    pass.inputs[SemanticOf(name)] = NumbersIn("--input", name, list);
  }
}

void Allow(std::string kinds, Job& job) {
  std::ranges::replace(kinds, ',', ' ');
  std::istringstream words(Lowercase(kinds));
  for (std::string kind; words >> kind;) {
    PlaceAmong(HazardNames(), "--allow", kind);
    for (JobPass& pass : job.passes) pass.allowed.insert(kind);
  }
}

// A function is called by one pixel, which stores what it gives back.
void ShapeCall(Job& job, const CompiledShader& shader) {
  job.size = {1, 1, 1};
  job.resources[kReturned] = {.size = {{static_cast<int>(shader.returns.size()), 1, 1}}};
  if (!Declares(shader.program, kArguments))
    std::erase_if(job.passes[0].constants,
                  [](const auto& constant) { return IsPartOf(constant.first, kArguments); });
}

}  // namespace

dxbc::Int3 SizeIn(const char* option, const std::string& text) {
  int width = 0, height = 0;
  char times = 0;
  std::istringstream parts(Lowercase(text));
  if (!(parts >> width >> times >> height) || times != 'x' || !parts.eof() || width < 1 ||
      height < 1 || width > kMaxSide || height > kMaxSide || width * height > kMaxTexels) {
    throw InputError("{}: {} is not WxH, with at most {} a side and {} pixels", option,
                     Quoted(text), kMaxSide, kMaxTexels);
  }
  return {width, height, 1};
}

bool IsJobName(const fs::path& file) { return Lowercase(ToUtf8(file.extension())) == ".json"; }

void AddShaderOptions(const ShaderOptions& options, Job& job) {
  JobPass& pass = job.passes[0];
  if (!options.entry.empty()) pass.entry = options.entry;
  if (!options.stage.empty())
    pass.stage = static_cast<dxbc::Stage>(PlaceAmong(kStages, "--stage", options.stage));
  if (!options.size.empty()) job.size = SizeIn("--size", options.size);
  if (!options.groups.empty()) pass.groups = GroupsIn(options.groups);
  for (const std::string& folder : options.include_folders) {
    if (!fs::is_directory(pass.include_folders.emplace_back(PathFromUtf8(folder))))
      throw InputError("-I {}: no such folder", folder);
  }
  for (const std::string& text : options.textures) {
    const auto [name, file] = Split("--texture", text, "NAME=FILE");
    const auto rank = static_cast<int>(job.resources.size());
    job.resources[pass.bindings[name] = name] = {.image = PathFromUtf8(file), .rank = rank};
  }
  for (const std::string& text : options.constants) {
    const auto [name, list] = Split("--set", text, "NAME=V,V,...");
    pass.constants[name] = NumbersIn("--set", name, list);
  }
  for (const std::string& text : options.constant_files) {
    const auto [name, file] = Split("--constants", text, "NAME=FILE");
    pass.constant_files[name] = PathFromUtf8(file);
  }
  pass.flags.insert(pass.flags.end(), options.flags.begin(), options.flags.end());
  AddDraw(options, pass);
  for (const std::string& text : options.defines) {
    const std::size_t equals = text.find('=');
    pass.defines[text.substr(0, equals)] = equals == text.npos ? "1" : text.substr(equals + 1);
  }

  if (!options.function.empty()) pass.function = options.function;
  if (!options.arguments.empty()) {
    if (pass.function.empty()) throw InputError("--args needs --function");
    pass.constants[kArguments] = NumbersIn("--args", "of " + pass.function, options.arguments);
  }
  if (!options.expected.empty())
    pass.expected.push_back(ExpectedOf(options.expected, !pass.function.empty()));
}

void AddJobOptions(const ShaderOptions& options, Job& job) {
  if (!(options.min_proved >= 0 && options.min_proved <= 1))
    throw InputError("--min-proved: {} is not a share from 0 to 1", options.min_proved);
  if (!options.unset.empty())
    job.unset = static_cast<Unset>(PlaceAmong({"generic", "zero"}, "--unset", options.unset));
  if (!options.format.empty())
    job.format = reference::ShaderFormats()[PlaceAmong(FormatNames(), "--format", options.format)];
  for (const std::string& text : options.ranges) {
    const auto [name, range] = RangeIn(text);
    for (JobPass& pass : job.passes) pass.ranges[name] = range;
  }
  for (const std::string& kinds : options.allowed) Allow(kinds, job);
}

Job JobOf(const fs::path& subject, const ShaderOptions& options) {
  if (IsImageName(subject))
    throw InputError("{}: is an image; give the shader, and this as --candidate or --texture",
                     subject);
  Job job;
  if (IsJobName(subject)) {
    ShaderOptions rest = options;
    rest.unset = rest.format = "", rest.ranges = rest.allowed = {}, rest.min_proved = kWellProved;
    if (!WordsOf(rest).empty())
      throw InputError("{}: a job says all that itself, and takes no {}", subject,
                       WordsOf(rest)[0]);
    job = ReadJob(subject);
  } else {
    job.passes = {{ToUtf8(subject.filename()), subject}};
    AddShaderOptions(options, job);
  }
  AddJobOptions(options, job);
  return job;
}

LoadedJob LoadJob(Job job, const ShaderLoader& load) {
  for (const JobPass& pass : job.passes) {
    if (!pass.function.empty() && (job.passes.size() > 1 || pass.vertex || pass.groups))
      throw InputError("{}: a function is called by itself, with no other pass, draw or dispatch",
                       pass.shader);
  }
  std::vector<CompiledShader> shaders = LoadStages(job, load);
  if (!shaders[0].returns.empty()) ShapeCall(job, shaders[0]);
  bool takes_format = !job.format;
  for (std::size_t i = 0; const JobPass& pass : job.passes) {
    const dxbc::Program& program = shaders[i++].program;
    const bool computes = program.stage == dxbc::Stage::Compute;
    if (pass.groups && !job.from_file && !computes)
      throw InputError("--groups: {} is a {} shader, which is drawn and not dispatched",
                       pass.shader, program.stage == dxbc::Stage::Pixel ? "pixel" : "vertex");
    if (computes && (pass.draw.shape || !pass.draw.file.empty() || !pass.inputs.empty() ||
                     pass.samples > 0 || !pass.depth.empty()))
      throw InputError("{}: is a compute shader, which has no mesh, inputs, samples or depth",
                       pass.shader);
    for (const dxbc::Varying& output : program.outputs)
      takes_format =
          takes_format || (output.IsTarget() && Suits(*job.format, {.scalar = output.scalar}));
    for (const auto& [slot, uav] : program.uavs)
      takes_format =
          takes_format || (Suits(*job.format, uav) && dxbc::Resource{uav.dimension}.Typed());
  }
  if (!takes_format)
    throw InputError("--format: no output is of the type that {} holds", job.format->name);
  return {std::move(job), std::move(shaders)};
}

std::vector<std::string> WordsOf(const ShaderOptions& options) {
  std::vector<std::string> words;
  for (const auto& [option, member] : kSingleOptions) {
    if (!(options.*member).empty()) words.insert(words.end(), {option, options.*member});
  }
  for (const auto& [option, member] : kListOptions) {
    for (const std::string& value : options.*member) words.insert(words.end(), {option, value});
  }
  if (options.min_proved != kWellProved)
    words.insert(words.end(), {"--min-proved", fmt::to_string(options.min_proved)});
  return words;
}

void SetOption(ShaderOptions& options, const std::string& option, const std::string& value) {
  for (const auto& [name, member] : kSingleOptions) {
    if (option == name) return void(options.*member = value);
  }
  for (const auto& [name, member] : kListOptions) {
    if (option == name) return (options.*member).push_back(value);
  }
  const std::vector<double> share =
      option == "--min-proved" ? NumbersIn("--min-proved", "", value) : std::vector<double>();
  if (share.size() != 1) throw InputError("{} {}: no such option of a shader", option, value);
  options.min_proved = share[0];
}

}  // namespace glassproof
