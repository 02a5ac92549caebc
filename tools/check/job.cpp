#include "check/job.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/expected.h"
#include "check/job_draw.h"
#include "check/job_words.h"
#include "check/names.h"
#include "io/json_file.h"
#include "io/text.h"
#include "reference/types/limits.h"

namespace glassproof {

double NumberIn(const JsonValue& value, double least, double most) {
  if (value.Number() < least || value.Number() > most)
    value.FailExpecting(fmt::format("a number from {} to {}", least, most));
  return value.Number();
}

int WholeNumber(const JsonValue& value, int least, int most) {
  const double number = value.Number();
  if (number < least || number > most || number != std::floor(number))
    value.FailExpecting(fmt::format("a whole number from {} to {}", least, most));
  return static_cast<int>(number);
}

std::vector<JsonValue> Flattened(const JsonValue& value) {
  if (!value.Is(JsonType::Array)) return {value};
  std::vector<JsonValue> all;
  for (const JsonValue& item : value.Items())
    std::ranges::move(Flattened(item), std::back_inserter(all));
  return all;
}

std::vector<double> NumbersIn(const JsonValue& value) {
  std::vector<double> numbers;
  for (const JsonValue& one : Flattened(value))
    numbers.push_back(one.Is(JsonType::Boolean) ? one.Boolean() : one.Number());
  return numbers;
}

ValueRange ReadRange(const JsonValue& value) {
  const std::vector<JsonValue> ends = value.Items();
  if (ends.size() != 2) value.FailExpecting("[least, most]");
  const double lo = NumberIn(ends[0], -3.4e38, 3.4e38);
  return {lo, NumberIn(ends[1], lo, 3.4e38)};
}

dxbc::Comparison ReadComparison(const JsonValue& value) {
  return static_cast<dxbc::Comparison>(value.OneOf(kComparisons));
}

int ReadSamples(const JsonValue& value) {
  const int samples = WholeNumber(value, 1, 8);
  if (!std::has_single_bit(static_cast<unsigned>(samples))) value.FailExpecting("1, 2, 4 or 8");
  return samples;
}

const std::string& ResourceName(const JsonValue& value, const Job& job) {
  if (job.resources.contains(value.String())) return value.String();
  std::vector<std::string_view> names;
  for (const auto& resource : job.resources) names.push_back(resource.first);
  const std::string_view nearest = Nearest(value.String(), names);
  value.Fail("{} is neither among the resources nor an earlier target{}", Quoted(value.String()),
             nearest.empty() ? "" : "; did you mean " + Quoted(nearest) + "?");
}

std::vector<JsonValue> OneOrMore(const JsonValue& value) {
  return value.Is(JsonType::Array) ? value.Items() : std::vector{value};
}

namespace {

dxbc::Int3 ReadExtent(const JsonValue& value, int most_side, std::size_t most_axes = 3) {
  const std::vector<JsonValue> sides = value.Items();
  if (sides.empty() || sides.size() > most_axes)
    value.FailExpecting(fmt::format("up to {} numbers", most_axes));
  dxbc::Int3 extent{1, 1, 1};
  for (std::size_t i = 0; i < sides.size(); ++i) extent[i] = WholeNumber(sides[i], 1, most_side);
  if (1.0 * extent[0] * extent[1] * extent[2] > kMaxTexels)
    value.Fail("is more than {} in all", kMaxTexels);
  return extent;
}

void ReadHazardKeys(const JsonValue& value, JobPass& pass) {
  for (const JsonValue& range : value.Section("ranges").Members())
    pass.ranges[range.Key()] = ReadRange(range);
  if (const auto allow = value.Find("allow")) {
    for (const JsonValue& kind : OneOrMore(*allow))
      pass.allowed.emplace(HazardNames()[kind.OneOf(HazardNames())]);
  }
}

void ReadCompilerKeys(const JsonValue& value, const fs::path& folder, JobPass& pass) {
  if (const auto stage = value.Find("stage"))
    pass.stage = static_cast<dxbc::Stage>(stage->OneOf(kStages));
  if (const auto function = value.Find("function")) pass.function = function->String();
  if (const auto flags = value.Find("flags")) {
    for (const JsonValue& flag : OneOrMore(*flags)) pass.flags.push_back(flag.String());
  }
  if (const auto includes = value.Find("includes")) {
    for (const JsonValue& one : OneOrMore(*includes)) {
      if (!fs::is_directory(pass.include_folders.emplace_back(ResolveName(folder, one.String()))))
        one.Fail("is no folder");
    }
  }
  for (const JsonValue& macro : value.Section("defines").Members())
    pass.defines[macro.Key()] = MacroText(macro);
}

JobPass ReadPass(const JsonValue& value, const JsonValue& root, const fs::path& folder, Job& job) {
  value.AllowKeys(PassKeys());
  JobPass pass;
  if (value.Find("shader") || !value.Find("vertex") || !value.Find("depth"))
    pass.shader = ResolveName(folder, value.Require("shader").String());
  if (const auto entry = value.Find("entry")) pass.entry = entry->String();
  ReadHazardKeys(root, pass);
  ReadPassKeys(value, folder, pass, job);
  const auto name = value.Find("name");
  pass.name =
      name ? name->String()
           : fmt::format("pass {} ({})", job.passes.size() + 1,
                         (pass.shader.empty() ? pass.vertex->shader : pass.shader).filename());
  return pass;
}

}  // namespace

JobResource ReadResource(const JsonValue& value, const fs::path& folder) {
  if (value.Is(JsonType::String)) return {ResolveName(folder, value.String())};
  value.AllowKeys({"image", "file", "floats", "ints", "uints", "format", "size", "count", "mips",
                   "samples", "clear", "clear_stencil", "counter"});
  JobResource resource;
  int contents = 0;
  for (const char* key : {"image", "file"}) {
    if (const auto file = value.Find(key))
      resource.image = ResolveName(folder, file->String()), ++contents;
  }
  if (const auto clear = value.Find("clear")) {
    std::vector<double> numbers = NumbersIn(*clear);
    if (numbers.size() != 1 && numbers.size() != 4) clear->FailExpecting("one number, or four");
    numbers.resize(4, numbers[0]);
    std::ranges::copy(numbers, resource.clear.emplace().begin()), ++contents;
  }
  for (const auto& [key, scalar] : {std::pair{"floats", dxbc::Scalar::Float},
                                    {"ints", dxbc::Scalar::Int},
                                    {"uints", dxbc::Scalar::Uint}}) {
    const auto list = value.Find(key);
    if (!list) continue;
    const std::vector<double> numbers = NumbersIn(*list);
    if (numbers.empty()) list->FailExpecting("at least one number");
    for (const double number : numbers) {
      const std::optional<Word> word = WordOf(number, scalar);
      if (!word) list->Fail("cannot hold {}", number);
      resource.words.push_back(*word);
    }
    resource.scalar = scalar, ++contents;
  }
  if (contents > 1) value.Fail("takes only one of image, file, floats, ints, uints and clear");
  if (const auto format = value.Find("format"))
    resource.format = reference::ShaderFormats()[format->OneOf(FormatNames())];
  if (value.Find("size") && value.Find("count")) value.Fail("takes only one of size and count");
  if (const auto size = value.Find("size")) resource.size = ReadExtent(*size, kMaxSide);
  if (const auto count = value.Find("count"))
    resource.size = {WholeNumber(*count, 1, kMaxTexels), 1, 1};
  if (const auto mips = value.Find("mips")) resource.mips = mips->Boolean();
  if (const auto samples = value.Find("samples")) resource.samples = ReadSamples(*samples);
  if (const auto stencil = value.Find("clear_stencil"))
    resource.clear_stencil = WholeNumber(*stencil, 0, 255);
  if (const auto counter = value.Find("counter"))
    resource.counter = WholeNumber(*counter, 0, kMaxTexels);
  return resource;
}

dxbc::Sampler ReadSampler(const JsonValue& value) {
  value.AllowKeys({"filter", "min_filter", "mip_filter", "anisotropy", "lod_bias", "min_lod",
                   "max_lod", "address", "border", "comparison"});
  dxbc::Sampler sampler;
  if (const auto filter = value.Find("filter"))
    sampler.linear = sampler.linear_min = sampler.linear_mips =
        filter->OneOf({"point", "linear"}) == 1;
  if (const auto filter = value.Find("mip_filter"))
    sampler.linear_mips = filter->OneOf({"point", "linear"}) == 1;
  if (const auto filter = value.Find("min_filter"))
    sampler.linear_min = filter->OneOf({"point", "linear"}) == 1;
  if (const auto anisotropy = value.Find("anisotropy")) {
    sampler.anisotropy = WholeNumber(*anisotropy, 1, 16);
    if (sampler.anisotropy > 1 && !(sampler.linear && sampler.linear_min && sampler.linear_mips))
      anisotropy->Fail("needs linear filters");
  }
  if (const auto bias = value.Find("lod_bias"))
    sampler.lod_bias = static_cast<float>(NumberIn(*bias, -16, 15.99));
  if (const auto lod = value.Find("min_lod"))
    sampler.min_lod = static_cast<float>(NumberIn(*lod, -3.5e38, 1e3));
  if (const auto lod = value.Find("max_lod"))
    sampler.max_lod = static_cast<float>(std::min(NumberIn(*lod, sampler.min_lod, 3.5e38), 1e3));
  if (const auto address = value.Find("address")) {
    const std::vector modes =
        address->Is(JsonType::Array) ? address->Items() : std::vector(3, *address);
    if (modes.size() > 3) address->FailExpecting("at most three modes");
    for (std::size_t axis = 0; axis < modes.size(); ++axis) {
      sampler.address[axis] = static_cast<dxbc::AddressMode>(modes[axis].OneOf(kAddressModes));
    }
  }
  if (const auto border = value.Find("border")) {
    const std::vector<JsonValue> channels = border->Items();
    if (channels.size() != 4) border->FailExpecting("four numbers");
    for (int c = 0; c < 4; ++c)
      sampler.border[c] = static_cast<float>(std::clamp(channels[c].Number(), -3e38, 3e38));
  }
  if (const auto comparison = value.Find("comparison"))
    sampler.comparison = ReadComparison(*comparison);
  return sampler;
}

std::string MacroText(const JsonValue& value) {
  return value.Is(JsonType::String)    ? value.String()
         : value.Is(JsonType::Boolean) ? (value.Boolean() ? "1" : "0")
                                       : value.Literal();
}

std::vector<std::string_view> PassKeys() {
  std::vector<std::string_view> keys = DrawKeys();
  keys.insert(keys.begin(), {"name",     "shader",     "entry",    "stage",  "defines",
                             "includes", "flags",      "bind",     "set",    "constant_buffers",
                             "samplers", "target",     "groups",   "ranges", "allow",
                             "variants", "vertex_set", "function", "args",   "expect"});
  return keys;
}

void ReadPassKeys(const JsonValue& value, const fs::path& folder, JobPass& pass, Job& job) {
  ReadDraw(value, folder, pass, job);
  ReadCompilerKeys(value, folder, pass);
  for (const JsonValue& buffer : value.Section("constant_buffers").Members())
    pass.constant_files[buffer.Key()] = ResolveName(folder, buffer.String());
  for (const JsonValue& binding : value.Section("bind").Members())
    pass.bindings[binding.Key()] = ResourceName(binding, job);
  for (const JsonValue& constant : value.Section("set").Members())
    pass.constants[constant.Key()] = NumbersIn(constant);
  for (const JsonValue& constant : value.Section("vertex_set").Members())
    pass.vertex_constants[constant.Key()] = NumbersIn(constant);
  if (value.Find("vertex_set") && !pass.vertex_constants.empty() && !pass.vertex)
    value.Require("vertex_set").Fail("needs a \"vertex\" shader");
  if (const auto arguments = value.Find("args")) {
    if (pass.function.empty()) arguments->Fail("needs a \"function\"");
    pass.constants[kArguments] = NumbersIn(*arguments);
  }
  for (const JsonValue& variant : value.Section("variants").Members())
    pass.variants[SemanticOf(variant.Key())] = WholeNumber(variant, 0, 2);
  ReadHazardKeys(value, pass);
  for (const JsonValue& sampler : value.Section("samplers").Members())
    pass.samplers[sampler.Key()] = ReadSampler(sampler);
  if (const auto target = value.Find("target")) {
    pass.targets.clear();
    for (const JsonValue& one : OneOrMore(*target))
      pass.targets.push_back(job.resources.try_emplace(one.String()).first->first);
  }
  if (const auto groups = value.Find("groups")) {
    const auto [x, y, z] = ReadExtent(*groups, 65535);
    pass.groups = {static_cast<Word>(x), static_cast<Word>(y), static_cast<Word>(z)};
  }
  if (const auto expect = value.Find("expect")) ReadExpected(*expect, folder, pass);
}

void ReadJobKeys(const JsonValue& value, const fs::path& folder, Job& job) {
  if (const auto unset = value.Find("unset"))
    job.unset = static_cast<Unset>(unset->OneOf({"generic", "zero"}));
  if (const auto size = value.Find("size")) job.size = ReadExtent(*size, kMaxSide, 2);
  if (const auto format = value.Find("format"))
    job.format = reference::ShaderFormats()[format->OneOf(FormatNames())];
  if (const auto strict = value.Find("strict")) job.strict = strict->Boolean();
  for (const JsonValue& resource : value.Section("resources").Members())
    job.resources[resource.Key()] = ReadResource(resource, folder);
}

std::vector<std::string_view> FormatNames() {
  std::vector<std::string_view> names;
  for (const Format& format : reference::ShaderFormats()) names.push_back(format.name);
  return names;
}

std::vector<std::string_view> HazardNames() {
  std::vector<std::string_view> names;
  for (int kind = 0; kind <= static_cast<int>(dxbc::HazardKind::Unstable); ++kind)
    names.push_back(TextOf(static_cast<dxbc::HazardKind>(kind)).id);
  return names;
}

std::string SemanticOf(std::string_view text) {
  std::string semantic(text);
  for (char& c : semantic) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return semantic.empty() || !std::isdigit(static_cast<unsigned char>(semantic.back()))
             ? semantic + '0'
             : semantic;
}

VertexSource VertexSourceOf(const std::string& text, const fs::path& folder,
                            const fs::path& shader) {
  const std::size_t start = text.rfind(':') + 1;
  if (text.find_first_of("./\\", start) != text.npos) return {ResolveName(folder, text), "main"};
  return {start == 0 ? shader : ResolveName(folder, text.substr(0, start - 1)), text.substr(start)};
}

void NameMesh(const std::string& text, const fs::path& folder, JobDraw& draw) {
  if (const auto shape = std::ranges::find(kBuiltInMeshes, Lowercase(text));
      shape != kBuiltInMeshes.end()) {
    draw.shape = static_cast<BuiltInMesh>(shape - kBuiltInMeshes.begin());
  } else {
    draw.file = ResolveName(folder, text);
  }
}

std::optional<Word> WordOf(double number, dxbc::Scalar scalar) {
  if (scalar == dxbc::Scalar::Float) {
    if (std::isfinite(number) && std::abs(number) > reference::kUnbounded) return {};
    return dxbc::AsWord(static_cast<float>(number));
  }
  if (scalar == dxbc::Scalar::Bool) return Word{number != 0};
  const double least = scalar == dxbc::Scalar::Int ? -0x1p31 : 0;
  if (number != std::floor(number) || number < least || number >= least + 0x1p32) return {};
  return static_cast<Word>(static_cast<std::int64_t>(number));
}

bool JobPass::Sets(const std::string& constant) const {
  return std::ranges::any_of(constants,
                             [&](auto& given) { return IsPartOf(constant, given.first); });
}

std::vector<fs::path> Job::Files() const {
  std::vector<fs::path> files;
  for (const JobPass& pass : passes) {
    files.push_back(pass.shader);
    if (!pass.draw.file.empty()) files.push_back(pass.draw.file);
    for (const Expected& expected : pass.expected) {
      if (!expected.image.empty()) files.push_back(expected.image);
    }
    for (const auto& [name, file] : pass.constant_files) files.push_back(file);
  }
  for (const auto& [name, resource] : resources) {
    if (!resource.image.empty()) files.push_back(resource.image);
  }
  return files;
}

Job ReadJob(const fs::path& file) {
  const JsonFile json(ReadFile(file, kMaxJsonBytes), ToUtf8(file));
  return ReadJob(json.Root(), file.parent_path());
}

Job ReadJob(const JsonValue& root, const fs::path& folder) {
  const auto version = root.Find("version");
  if (version && version->Number() != 1 && version->Number() != 2)
    version->Fail("this glassproof reads jobs of versions 1 and 2");
  if (root.Find("elements")) root.Fail("this is a scene, which glassproof verify takes");
  if (root.Find("capture")) root.Fail("this is a capture, which a command takes only by itself");
  root.AllowKeys({"$schema", "version", "size", "unset", "format", "resources", "passes", "ranges",
                  "allow", "strict", "witness"});

  // Version 1, which a job has unless it says otherwise, is version 2 with "unset": "zero".
  Job job{.unset = version && version->Number() == 2 ? Unset::Generic : Unset::Zero,
          .from_file = true};
  ReadJobKeys(root, folder, job);
  if (const auto kind = root.Find("witness"))
    job.witness = HazardNames()[kind->OneOf(HazardNames())];
  const JsonValue passes = root.Require("passes");
  if (passes.Items().empty() || std::ssize(passes.Items()) > kMaxPasses)
    passes.FailExpecting(fmt::format("from 1 to {} passes", kMaxPasses));
  for (const JsonValue& pass : passes.Items())
    job.passes.push_back(ReadPass(pass, root, folder, job));
  return job;
}

}  // namespace glassproof
