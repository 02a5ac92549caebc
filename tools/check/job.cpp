#include "check/job.h"

#include <algorithm>
#include <array>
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

#include "check/names.h"
#include "io/json_file.h"
#include "io/text.h"
#include "reference/types/limits.h"

namespace glassproof {
namespace {

int WholeNumber(const JsonValue& value, int most) {
  const double number = value.Number();
  if (number < 1 || number > most || number != std::floor(number))
    value.FailExpecting(fmt::format("a whole number from 1 to {}", most));
  return static_cast<int>(number);
}

dxbc::Int3 ReadExtent(const JsonValue& value, int most_side, std::size_t most_axes = 3) {
  const std::vector<JsonValue> sides = value.Items();
  if (sides.empty() || sides.size() > most_axes)
    value.FailExpecting(fmt::format("up to {} numbers", most_axes));
  dxbc::Int3 extent{1, 1, 1};
  for (std::size_t i = 0; i < sides.size(); ++i) extent[i] = WholeNumber(sides[i], most_side);
  if (1.0 * extent[0] * extent[1] * extent[2] > kMaxTexels)
    value.Fail("is more than {} in all", kMaxTexels);
  return extent;
}

// A number, or lists of them to any depth.
void AddNumbers(const JsonValue& value, std::vector<double>& to) {
  if (!value.Is(JsonType::Array))
    return to.push_back(value.Is(JsonType::Boolean) ? value.Boolean() : value.Number());
  for (const JsonValue& item : value.Items()) AddNumbers(item, to);
}

JobResource ReadResource(const JsonValue& value, const fs::path& folder) {
  if (value.Is(JsonType::String)) return {ResolveName(folder, value.String())};
  value.AllowKeys({"image", "floats", "ints", "uints", "format", "size", "count", "mips"});
  JobResource resource;
  int contents = 0;
  if (const auto image = value.Find("image"))
    resource.image = ResolveName(folder, image->String()), ++contents;
  for (const auto& [key, scalar] : {std::pair{"floats", dxbc::Scalar::Float},
                                    {"ints", dxbc::Scalar::Int},
                                    {"uints", dxbc::Scalar::Uint}}) {
    const auto list = value.Find(key);
    if (!list) continue;
    std::vector<double> numbers;
    AddNumbers(*list, numbers);
    if (numbers.empty()) list->FailExpecting("at least one number");
    for (const double number : numbers) {
      const std::optional<Word> word = WordOf(number, scalar);
      if (!word) list->Fail("cannot hold {}", number);
      resource.words.push_back(*word);
    }
    resource.scalar = scalar, ++contents;
  }
  if (contents > 1) value.Fail("takes only one of image, floats, ints and uints");
  if (const auto format = value.Find("format"))
    resource.format = reference::ShaderFormats()[format->OneOf(FormatNames())];
  if (value.Find("size") && value.Find("count")) value.Fail("takes only one of size and count");
  if (const auto size = value.Find("size")) resource.size = ReadExtent(*size, kMaxSide);
  if (const auto count = value.Find("count"))
    resource.size = {WholeNumber(*count, kMaxTexels), 1, 1};
  if (const auto mips = value.Find("mips")) resource.mips = mips->Boolean();
  return resource;
}

dxbc::Sampler ReadSampler(const JsonValue& value) {
  value.AllowKeys({"filter", "mip_filter", "address", "border", "comparison"});
  dxbc::Sampler sampler;
  if (const auto filter = value.Find("filter"))
    sampler.linear = sampler.linear_min = sampler.linear_mips =
        filter->OneOf({"point", "linear"}) == 1;
  if (const auto filter = value.Find("mip_filter"))
    sampler.linear_mips = filter->OneOf({"point", "linear"}) == 1;
  if (const auto address = value.Find("address")) {
    const std::vector modes =
        address->Is(JsonType::Array) ? address->Items() : std::vector(3, *address);
    if (modes.size() > 3) address->FailExpecting("at most three modes");
    for (std::size_t axis = 0; axis < modes.size(); ++axis) {
      sampler.address[axis] = static_cast<dxbc::AddressMode>(
          modes[axis].OneOf({"wrap", "mirror", "clamp", "border", "mirror-once"}));
    }
  }
  if (const auto border = value.Find("border")) {
    const std::vector<JsonValue> channels = border->Items();
    if (channels.size() != 4) border->FailExpecting("four numbers");
    for (int c = 0; c < 4; ++c)
      sampler.border[c] = static_cast<float>(std::clamp(channels[c].Number(), -3e38, 3e38));
  }
  if (const auto comparison = value.Find("comparison")) {
    sampler.comparison = static_cast<dxbc::Comparison>(
        comparison->OneOf({"never", "less", "equal", "less-equal", "greater", "not-equal",
                           "greater-equal", "always"}));
  }
  return sampler;
}

const std::string& ResourceName(const JsonValue& value, const Job& job) {
  if (job.resources.contains(value.String())) return value.String();
  std::vector<std::string_view> names;
  for (const auto& resource : job.resources) names.push_back(resource.first);
  const std::string_view nearest = Nearest(value.String(), names);
  value.Fail("{} is neither among the resources nor an earlier target{}", Quoted(value.String()),
             nearest.empty() ? "" : "; did you mean " + Quoted(nearest) + "?");
}

JobPass ReadPass(const JsonValue& value, const fs::path& folder, Job& job) {
  value.AllowKeys({"name", "shader", "entry", "stage", "defines", "bind", "set", "samplers",
                   "target", "groups"});
  JobPass pass{.shader = ResolveName(folder, value.Require("shader").String())};
  const auto name = value.Find("name");
  pass.name = name ? name->String()
                   : fmt::format("pass {} ({})", job.passes.size() + 1, pass.shader.filename());
  if (const auto entry = value.Find("entry")) pass.entry = entry->String();
  if (const auto stage = value.Find("stage"))
    pass.stage = stage->OneOf({"ps", "cs"}) == 0 ? dxbc::Stage::Pixel : dxbc::Stage::Compute;
  for (const JsonValue& macro : value.Section("defines").Members()) {
    pass.defines[macro.Key()] = macro.Is(JsonType::String)    ? macro.String()
                                : macro.Is(JsonType::Boolean) ? (macro.Boolean() ? "1" : "0")
                                                              : macro.Literal();
  }
  for (const JsonValue& binding : value.Section("bind").Members())
    pass.bindings[binding.Key()] = ResourceName(binding, job);
  for (const JsonValue& constant : value.Section("set").Members())
    AddNumbers(constant, pass.constants[constant.Key()]);
  for (const JsonValue& sampler : value.Section("samplers").Members())
    pass.samplers[sampler.Key()] = ReadSampler(sampler);
  if (const auto target = value.Find("target")) {
    for (const JsonValue& one :
         target->Is(JsonType::Array) ? target->Items() : std::vector{*target})
      pass.targets.push_back(job.resources.try_emplace(one.String()).first->first);
  }
  if (const auto groups = value.Find("groups")) {
    const auto [x, y, z] = ReadExtent(*groups, 65535);
    pass.groups = {static_cast<Word>(x), static_cast<Word>(y), static_cast<Word>(z)};
  }
  return pass;
}

}  // namespace

std::vector<std::string_view> FormatNames() {
  std::vector<std::string_view> names;
  for (const Format& format : reference::ShaderFormats()) names.push_back(format.name);
  return names;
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
  for (const JobPass& pass : passes) files.push_back(pass.shader);
  for (const auto& [name, resource] : resources) {
    if (!resource.image.empty()) files.push_back(resource.image);
  }
  return files;
}

Job ReadJob(const fs::path& file) {
  const JsonFile json(ReadFile(file, kMaxJsonBytes), ToUtf8(file));
  const JsonValue root = json.Root();
  const auto version = root.Find("version");
  if (version && version->Number() != 1 && version->Number() != 2)
    version->Fail("this glassproof reads jobs of versions 1 and 2");
  if (root.Find("elements")) root.Fail("this is a scene, which glassproof verify takes");
  root.AllowKeys({"version", "size", "unset", "resources", "passes"});

  // Version 1, which a job has unless it says otherwise, is version 2 with "unset": "zero".
  Job job{.unset = version && version->Number() == 2 ? Unset::Generic : Unset::Zero,
          .from_file = true};
  if (const auto unset = root.Find("unset"))
    job.unset = static_cast<Unset>(unset->OneOf({"generic", "zero"}));
  if (const auto size = root.Find("size")) job.size = ReadExtent(*size, kMaxSide, 2);
  for (const JsonValue& resource : root.Section("resources").Members())
    job.resources[resource.Key()] = ReadResource(resource, file.parent_path());
  const JsonValue passes = root.Require("passes");
  if (passes.Items().empty() || std::ssize(passes.Items()) > kMaxPasses)
    passes.FailExpecting(fmt::format("from 1 to {} passes", kMaxPasses));
  for (const JsonValue& pass : passes.Items())
    job.passes.push_back(ReadPass(pass, file.parent_path(), job));
  return job;
}

}  // namespace glassproof
