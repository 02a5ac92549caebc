#include "suite/suite_file.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/job_draw.h"
#include "io/text.h"
#include "suite/tree.h"

namespace glassproof {
namespace {

using Permutation = std::map<std::string, std::optional<std::string>>;

constexpr int kSideOfACase = 128;
constexpr double kEffortOfACase = 0.1;

std::vector<std::string_view> KeysOfACase() {
  std::vector<std::string_view> keys = PassKeys();
  keys.insert(keys.end(), {"job", "cases", "matrix", "skip", "size", "unset", "format", "strict",
                           "resources", "min_proved", "search"});
  return keys;
}

std::vector<std::string_view> KeysOfTheTop() {
  std::vector<std::string_view> keys = KeysOfACase();
  for (const char* key : {"name", "shader", "job", "function", "args", "expect"})
    std::erase(keys, key);
  keys.insert(keys.end(), {"$schema", "version", "exclude"});
  return keys;
}

std::optional<JsonValue> Innermost(const std::vector<JsonValue>& layers, const char* key) {
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    if (auto value = layer->Find(key)) return value;
  }
  return {};
}

std::vector<std::string> StringsIn(const JsonValue& value) {
  std::vector<std::string> strings;
  for (const JsonValue& one : OneOrMore(value)) strings.push_back(one.String());
  return strings;
}

std::optional<std::string> DefinedAs(const JsonValue& value) {
  return value.Is(JsonType::Null) ? std::nullopt : std::optional(MacroText(value));
}

void Multiply(const JsonValue& axis, std::vector<Permutation>& permutations) {
  const std::vector<JsonValue> values = axis.Items();
  if (values.empty()) axis.FailExpecting("at least one value");
  if (values.size() * permutations.size() > 16 * kMostCases)
    axis.Fail("makes far more than {} cases, which is the limit", kMostCases);
  for (const Permutation& permutation : std::exchange(permutations, {})) {
    for (const JsonValue& value : values)
      permutations.emplace_back(permutation)[axis.Key()] = DefinedAs(value);
  }
}

void Skip(const JsonValue& rule, std::vector<Permutation>& permutations) {
  const std::vector<JsonValue> terms = rule.Members();
  if (terms.empty()) rule.FailExpecting("the values of some defines");
  std::erase_if(permutations, [&](const Permutation& permutation) {
    return std::ranges::all_of(terms, [&](const JsonValue& term) {
      if (!permutation.contains(term.Key())) term.Fail("is in no matrix");
      return std::ranges::count(OneOrMore(term), permutation.at(term.Key()), DefinedAs) > 0;
    });
  });
  if (permutations.empty()) rule.Fail("leaves no permutation");
}

void ReadMatrix(const std::vector<JsonValue>& layers, Family& family) {
  std::map<std::string, JsonValue> axes;
  for (const JsonValue& layer : layers) {
    for (const JsonValue& axis : layer.Section("matrix").Members())
      axes.insert_or_assign(axis.Key(), axis);
  }
  for (const auto& [name, axis] : axes)
    Multiply(axis, family.permutations), family.named_defines.insert(name);
  for (const JsonValue& layer : layers) {
    const auto rules = layer.Find("skip");
    for (const JsonValue& rule : rules ? OneOrMore(*rules) : std::vector<JsonValue>())
      Skip(rule, family.permutations);
  }
}

// A job says all else itself.
void ReadJobCase(const std::vector<JsonValue>& layers, const fs::path& folder, Case& to) {
  Job shared;
  JobPass of_all{.shader = to.file};
  for (const JsonValue& layer : layers)
    ReadJobKeys(layer, folder, shared), ReadPassKeys(layer, folder, of_all, shared);
  try {
    to.job = ReadJob(to.file);
  } catch (const InputError&) {
    to.refusal = CurrentRefusal(to.file);
  }
  to.job.strict |= shared.strict && to.job.witness.empty();
  to.job.usual_side = kSideOfACase;
  for (JobPass& pass : to.job.passes) {
    pass.allowed.insert(of_all.allowed.begin(), of_all.allowed.end());
    pass.include_folders.insert(pass.include_folders.end(), of_all.include_folders.begin(),
                                of_all.include_folders.end());
  }
}

}  // namespace

SuiteFile::SuiteFile(const fs::path& folder, const fs::path& file)
    : folder_(folder), json_(file.empty() ? "{}" : ReadFile(file, kMaxJsonBytes), ToUtf8(file)) {
  const JsonValue root = json_.Root();
  if (const auto version = root.Find("version"); version && version->Number() != 1)
    version->Fail("this glassproof reads suites of version 1");
  root.AllowKeys(KeysOfTheTop());
  if (const auto exclude = root.Find("exclude")) excluded_ = StringsIn(*exclude);
  for (std::string& glob : excluded_) {
    std::ranges::replace(glob, '\\', '/');
    if (glob.starts_with("./")) glob.erase(0, 2);
    if (glob.ends_with('/')) glob.pop_back();
  }
}

bool SuiteFile::Excludes(const std::string& name) const {
  return std::ranges::any_of(excluded_, [&](const std::string& glob) {
    return MatchesGlob(glob, name) || MatchesGlob(glob + "/*", name);
  });
}

std::vector<Family> SuiteFile::Listed() const {
  std::vector<Family> families;
  if (json_.Root().Find("cases")) AddListed({json_.Root()}, families);
  return families;
}

Family SuiteFile::Unlisted(const fs::path& file) const { return FamilyOf(file, {json_.Root()}); }

void SuiteFile::AddListed(const Layers& layers, std::vector<Family>& to) const {
  const JsonValue& own = layers.back();
  if (const auto cases = own.Find("cases")) {
    for (const JsonValue& one : cases->Items()) {
      one.AllowKeys(one.Find("job")
                        ? std::vector<std::string_view>{"job", "name", "allow", "strict",
                                                        "includes", "min_proved", "search"}
                        : KeysOfACase());
      Layers deeper = layers;
      deeper.push_back(one);
      AddListed(deeper, to);
    }
    return;
  }

  const std::optional<JsonValue> glob =
      own.Find("job") ? own.Find("job") : Innermost(layers, "shader");
  if (!glob) own.Fail("needs a \"shader\", a \"job\" or \"cases\"");
  const std::vector<fs::path> files = FilesNamed(*glob);
  for (const fs::path& file : files) {
    Family& family = to.emplace_back(FamilyOf(file, layers));
    if (files.size() > 1) {
      family.own.clear();
      if (!family.name.empty()) family.name += '/' + NameWithin(folder_, file);
    }
  }
}

// A name that is no glob need not exist: that is the fault of its case alone.
std::vector<fs::path> SuiteFile::FilesNamed(const JsonValue& glob) const {
  std::vector<fs::path> files;
  for (std::string name : StringsIn(glob)) {
    std::ranges::replace(name, '\\', '/');
    const std::size_t wild = name.find_first_of("*?"), start = name.rfind('/', wild) + 1;
    if (wild == name.npos) {
      files.push_back(Normal(ResolveName(folder_, name)));
      continue;
    }
    const fs::path folder = Normal(ResolveName(folder_, name.substr(0, start)));
    const std::size_t before = files.size();
    for (const fs::path& file : DescendantsOf(folder)) {
      if ((glob.Key() == "job" ? IsJobName(file) && !IsSuiteFile(file) : IsShaderName(file)) &&
          MatchesGlob(name.substr(start), NameWithin(folder, file)))
        files.push_back(file);
    }
    if (files.size() == before) glob.Fail("no file matches {}", Quoted(name));
  }
  return files;
}

Family SuiteFile::FamilyOf(const fs::path& file, const Layers& layers) const {
  Family family{{.file = file, .effort = kEffortOfACase}};
  Case& model = family.model;
  for (const JsonValue& layer : layers) {
    if (const auto name = layer.Find("name"))
      family.name += (family.name.empty() ? "" : "/") + name->String();
    if (const auto share = layer.Find("min_proved")) model.min_proved = NumberIn(*share, 0, 1);
    if (const auto share = layer.Find("search")) model.effort = NumberIn(*share, 0, kMostEffort);
  }
  if (IsJobName(file)) return ReadJobCase(layers, folder_, model), family;

  model.job.usual_side = kSideOfACase;
  JobPass pass{ToUtf8(file.filename()), file};
  for (const JsonValue& layer : layers) {
    ReadJobKeys(layer, folder_, model.job);
    ReadPassKeys(layer, folder_, pass, model.job);
    for (const JsonValue& define : layer.Section("defines").Members()) {
      if (&layer != &layers[0]) family.named_defines.insert(define.Key());
    }
  }
  if (pass.function.empty()) {
    const std::optional<JsonValue> entry = Innermost(layers, "entry");
    family.entries = entry ? StringsIn(*entry) : std::vector<std::string>{"*"};
  }
  model.job.passes = {std::move(pass)};
  ReadMatrix(layers, family);
  for (const char* key : {"set", "bind", "samplers", "ranges", "constant_buffers", "defines"}) {
    for (const JsonValue& given : layers.back().Section(key).Members()) {
      if (layers.size() > 1) family.own.insert(given.Key());
    }
  }
  return family;
}

bool IsSuiteFile(const fs::path& file) try {
  if (Lowercase(ToUtf8(file.filename())) == kSuiteFile) return true;
  if (!IsJobName(file)) return false;
  const JsonFile json(ReadFile(file, kMaxJsonBytes), "");
  return json.Root().Find("cases") && !json.Root().Find("device");  // which a report has
} catch (const InputError&) {
  return false;
}

}  // namespace glassproof
