#include "cli/job_options.h"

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
#include "check/stages.h"
#include "io/image_file.h"
#include "io/text.h"
#include "reference/types/limits.h"

namespace glassproof {
namespace {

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

dxbc::Int3 SizeIn(const std::string& text) {
  int width = 0, height = 0;
  char times = 0;
  std::istringstream parts(Lowercase(text));
  if (!(parts >> width >> times >> height) || times != 'x' || !parts.eof() || width < 1 ||
      height < 1 || width > kMaxSide || height > kMaxSide || width * height > kMaxTexels) {
    throw InputError("--size: {} is not WxH, with at most {} a side and {} pixels", Quoted(text),
                     kMaxSide, kMaxTexels);
  }
  return {width, height, 1};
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

Format FormatIn(const std::string& text) {
  const std::vector<std::string_view> names = FormatNames();
  if (std::ranges::count(names, Lowercase(text)) == 0)
    throw InputError("--format: {} is not one of {}", Quoted(text),
                     fmt::to_string(fmt::join(names, ", ")));
  return FormatNamed(Lowercase(text));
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
  if (!options.samples.empty()) pass.samples = std::stoi(options.samples);
  if (pass.samples > 1) pass.resolves = {"resolved"};
  for (const std::string& text : options.inputs) {
    const auto [name, list] = Split("--input", text, "SEMANTIC=V,V,...");
    pass.inputs[SemanticOf(name)] = NumbersIn("--input", name, list);
  }
}

Job JobAsGiven(const fs::path& subject, const ShaderOptions& options) {
  if (IsImageName(subject))
    throw InputError("{}: is an image; give the shader, and this as --candidate or --texture",
                     subject);
  if (Lowercase(ToUtf8(subject.extension())) == ".json") {
    ShaderOptions rest = options;
    rest.unset = rest.format = "", rest.ranges = {}, rest.min_proved = kWellProved;
    if (!WordsOf(rest).empty())
      throw InputError("{}: a job says all that itself, and takes no {}", subject,
                       WordsOf(rest)[0]);
    return ReadJob(subject);
  }

  Job job;
  JobPass& pass = job.passes.emplace_back(JobPass{ToUtf8(subject.filename()), subject});
  if (!options.entry.empty()) pass.entry = options.entry;
  if (!options.stage.empty())
    pass.stage = options.stage == "cs"   ? dxbc::Stage::Compute
                 : options.stage == "vs" ? dxbc::Stage::Vertex
                                         : dxbc::Stage::Pixel;
  if (!options.size.empty()) job.size = SizeIn(options.size);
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
  pass.flags = options.flags;
  AddDraw(options, pass);
  for (const std::string& text : options.defines) {
    const std::size_t equals = text.find('=');
    pass.defines[text.substr(0, equals)] = equals == text.npos ? "1" : text.substr(equals + 1);
  }
  return job;
}

}  // namespace

void DeclareShader(Command& command, ShaderOptions& options) {
  command.Text("--entry", options.entry, "The entry point; main unless given");
  command.OneOf("--stage", {"ps", "vs", "cs"}, "Found from the entry point, unless given",
                [&](const std::string& word) { options.stage = word; });
  command.Text("--vertex", options.vertex, "The vertex shader of a whole draw", "[FILE:]ENTRY");
  command.Text("--mesh", options.mesh, "An OBJ or glTF file, sphere, cube, quad or screen", "MESH");
  command.List("--input", options.inputs, "SEMANTIC=V,V,...",
               "An input's value, the same at every vertex");
  command.OneOf("--samples", {"1", "2", "4", "8"},
                "Of each pixel; above 1, the target is also resolved",
                [&](const std::string& word) { options.samples = word; });
  command.Text("--size", options.size, "The first texture's, or 512x512, unless given", "WxH");
  command.List("--texture", options.textures, "NAME=FILE",
               "A file for the texture or buffer of that HLSL name");
  command.List("--set", options.constants, "NAME=V,V,...",
               "The numbers of the constant of that name");
  command.List("--constants", options.constant_files, "NAME=FILE",
               "The raw bytes of a whole constant buffer");
  command.List("--flag", options.flags, "FLAG",
               "A flag of the compiler as fxc spells it, such as /Zpr");
  command.List("-D,--define", options.defines, "NAME[=TEXT]", "A macro for the compiler");
  command.List("-I", options.include_folders, "DIR", "A folder in which to look for includes");
  command.OneOf("--unset", {"generic", "zero"},
                "What an input gets that nobody gave; generic unless given",
                [&](const std::string& word) { options.unset = word; });
  command.List("--range", options.ranges, "NAME=LO..HI",
               "The legal values of a constant, an input or a texture's texels");
  command.Text("--groups", options.groups, "The size of the dispatch; guessed unless given",
               "X,Y,Z");
  command.Text("--format", options.format, "The targets' format, such as rgba8 or rgba16f", "NAME");
  command.Number("--min-proved", options.min_proved, "The share of each output that must be proved",
                 "SHARE");
}

Job JobOf(const fs::path& subject, const ShaderOptions& options) {
  if (!(options.min_proved >= 0 && options.min_proved <= 1))
    throw InputError("--min-proved: {} is not a share from 0 to 1", options.min_proved);
  Job job = JobAsGiven(subject, options);
  if (!options.unset.empty()) job.unset = options.unset == "zero" ? Unset::Zero : Unset::Generic;
  if (!options.format.empty()) job.format = FormatIn(options.format);
  for (const std::string& text : options.ranges) {
    const auto [name, range] = RangeIn(text);
    for (JobPass& pass : job.passes) pass.ranges[name] = range;
  }
  return job;
}

std::vector<CompiledShader> ShadersOf(Job& job, const SharedCompiler& compiler) {
  std::vector<CompiledShader> shaders =
      LoadStages(job, [&](const JobPass& pass, const CompiledShader* pixel) {
        return LoadShader(compiler, pass, pixel);
      });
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
  return shaders;
}

std::vector<std::string> WordsOf(const ShaderOptions& options) {
  std::vector<std::string> words;
  const auto add = [&](const char* option, const std::vector<std::string>& values) {
    for (const std::string& value : values) {
      if (!value.empty()) words.insert(words.end(), {option, value});
    }
  };
  add("--entry", {options.entry});
  add("--stage", {options.stage});
  add("--vertex", {options.vertex});
  add("--mesh", {options.mesh});
  add("--input", options.inputs);
  add("--samples", {options.samples});
  add("--size", {options.size});
  add("--texture", options.textures);
  add("--set", options.constants);
  add("--constants", options.constant_files);
  add("--flag", options.flags);
  add("--define", options.defines);
  add("-I", options.include_folders);
  add("--groups", {options.groups});
  add("--range", options.ranges);
  add("--unset", {options.unset});
  add("--format", {options.format});
  if (options.min_proved != kWellProved) add("--min-proved", {fmt::to_string(options.min_proved)});
  return words;
}

}  // namespace glassproof
