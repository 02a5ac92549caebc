#include "suite/discovery.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "frame/find.h"
#include "io/text.h"
#include "suite/entry_points.h"
#include "suite/record.h"
#include "suite/renames.h"
#include "suite/suite_file.h"
#include "suite/tree.h"

namespace glassproof {
namespace {

std::string Under(const fs::path& top, const fs::path& folder, const std::string& name) {
  const std::string within = NameWithin(top, folder);
  return within == "." ? name : within + '/' + name;
}

// Any other JSON is none of ours. One that is cut short must not pass for that.
bool LooksLikeJob(const fs::path& file) try {
  const std::string text = DecodeText(ReadFile(file, kMaxJsonBytes));
  return text.find("\"passes\"") != text.npos && text.find("\"shader_hash\"") == text.npos &&
         (text.find("\"shader\"") != text.npos || text.find("\"vertex\"") != text.npos);
} catch (const InputError&) {
  return false;
}

std::set<std::string> NamesGivenTo(const Job& job) {
  std::set<std::string> names;
  const auto add = [&](const auto&... maps) {
    (std::ranges::for_each(maps, [&](const auto& entry) { names.insert(entry.first); }), ...);
  };
  const JobPass& pass = job.passes[0];
  add(pass.constants, pass.constant_files, pass.bindings, pass.samplers, pass.inputs, pass.ranges,
      pass.defines, job.resources);
  return names;
}

class Discovery {
 public:
  Discovery(const ShaderOptions& options, const SharedCompiler& compiler)
      : options_(options), finder_(compiler, list_.skipped) {}

  void AddPlace(const fs::path& place) {
    if (!fs::exists(place))
      throw InputError("{}: {}", place, WhyMissing(place, "no such file or folder"));
    if (CaptureAt(place))
      throw InputError("{}: a capture is checked by itself, and is no case of a suite", place);
    const bool is_folder = fs::is_directory(place);
    const fs::path folder = is_folder ? place : FolderOf(place);
    if (!is_folder && IsSuiteFile(place)) {
      const bool is_the_folders = SameFile(place, folder / kSuiteFile);
      return AddSuite(folder, place, is_the_folders ? folder : fs::path());
    }
    const std::optional<fs::path> home =
        NearestAbove(folder, [](const fs::path& one) { return fs::exists(one / kSuiteFile); });
    list_.is_whole &= is_folder && home.value_or(folder) == folder;
    AddSuite(home.value_or(folder), home ? Normal(*home / kSuiteFile) : fs::path(), place);
  }

  CaseList Finish() && {
    fs::path top = tops_[0];
    for (const fs::path& other : tops_) {
      top = NearestAbove(top, [&](const fs::path& one) {
              return IsWithin(one, other);
            }).value_or(".");
    }
    std::map<std::string, Case> named;
    for (auto& [one, folder, home] : found_) {
      const fs::path root = RootOfRecords(IsWithin(home, folder) ? folder : home, home);
      one.records = Normal(root / kRecordsFolder);
      one.name_in_records = Under(root, folder, one.name);
      one.name = Under(top, folder, one.name);
      list_.is_whole &= IsWithin(home, root);
      const std::string name = one.name;
      named.try_emplace(name, std::move(one));  // two places may have one case
    }
    for (auto& [name, one] : named) list_.cases.push_back(std::move(one));
    if (options_.entry.empty()) FindFormerNames(list_.cases);
    return std::move(list_);
  }

 private:
  // A case whose name is still that within `folder`.
  struct Found {
    Case one;
    fs::path folder, home;
  };

  // `scope` is the file or folder that is asked for. If it is empty, all that is listed is.
  void AddSuite(const fs::path& home, const fs::path& file, const fs::path& scope) {
    const SuiteFile suite(home, file);
    tops_.push_back(home);
    if (!file.empty()) list_.read.push_back(file);
    std::vector<Family> families = suite.Listed();
    std::set<std::string> listed;
    for (const Family& family : families) {
      if (family.model.job.from_file || !family.entries.empty())
        listed.insert(NameWithin(home, family.model.file));
    }
    if (!scope.empty() && scope != home)
      std::erase_if(families, [&](const Family& one) { return !IsWithin(scope, one.model.file); });

    std::vector<fs::path> inner;  // suites of their own
    std::vector<fs::path> captures;
    for (const fs::path& one : FilesIn(scope)) {
      const auto holds_it = [&](const fs::path& folder) { return IsWithin(folder, one); };
      const std::string name = NameWithin(home, one);
      if (suite.Excludes(name) || std::ranges::any_of(inner, holds_it) ||
          std::ranges::any_of(captures, holds_it))
        continue;
      if (fs::is_directory(one) && CaptureAt(one)) {
        captures.push_back(one);
        list_.skipped.push_back(name + ": it is a capture, which is checked by itself");
      } else if (fs::is_directory(one)) {
        if (fs::exists(one / kSuiteFile)) inner.push_back(one);
      } else if (!listed.contains(name) &&
                 (one == scope || IsShaderName(one) || (IsJobName(one) && LooksLikeJob(one)))) {
        families.push_back(suite.Unlisted(one));
      }
    }
    std::erase_if(families, [&](const Family& one) {
      return suite.Excludes(NameWithin(home, one.model.file));
    });

    for (Family& family : families) AddOptions(family, home);
    names_.clear();
    for (const Family& family : families) AddFamily(family, suite, file);
    for (const fs::path& folder : inner) AddSuite(folder, folder / kSuiteFile, folder);
  }

  std::vector<fs::path> FilesIn(const fs::path& scope) {
    if (scope.empty()) return {};
    list_.read.push_back(scope);
    if (!fs::is_directory(scope)) return {scope};
    const std::vector<fs::path> all = DescendantsOf(scope);
    list_.read.insert(list_.read.end(), all.begin(), all.end());
    return all;
  }

  void AddOptions(Family& family, const fs::path& home) {
    Case& model = family.model;
    if (options_.min_proved != kWellProved) model.min_proved = options_.min_proved;
    if (!IsJobName(model.file)) {
      AddShaderOptions(options_, model.job);
      if (!options_.entry.empty() && family.entries == std::vector<std::string>{"*"})
        family.entries = {options_.entry}, family.finds_entries = true;
    }
    AddJobOptions(options_, model.job);
    for (JobPass& pass : model.job.passes) pass.include_folders.push_back(home);
    if (!family.entries.empty()) finder_.See(model.job.passes[0]);
  }

  EntryFinder::Found EntriesOf(const Family& family, const JobPass& pass) {
    if (family.entries.empty()) return {{pass.entry}};
    const auto is_glob = [](const std::string& name) {
      return name.find_first_of("*?") != name.npos;
    };
    return family.finds_entries || std::ranges::any_of(family.entries, is_glob)
               ? finder_.EntriesOf(pass, family.entries)
               : EntryFinder::Found{family.entries};
  }

  std::vector<Case> CasesOf(const Family& family) {
    const std::string start =
        family.name.empty() ? ToUtf8(family.model.file.filename()) : family.name;
    std::vector<Case> cases;
    if (IsJobName(family.model.file)) {
      Case& one = cases.emplace_back(family.model);
      one.name = start;
      for (const std::string& range : options_.ranges)
        one.shared.insert(range.substr(0, range.find('=')));
      return cases;
    }
    for (const auto& permutation : family.permutations) {
      Case model = family.model;
      JobPass& pass = model.job.passes[0];
      for (const auto& [name, value] : permutation)
        value ? void(pass.defines[name] = *value) : void(pass.defines.erase(name));
      model.shared = NamesGivenTo(model.job);
      EntryFinder::Found found = EntriesOf(family, pass);
      if ((model.refusal = found.refusal)) found.entries = {JobPass().entry};
      for (const std::string& entry : found.entries) {
        pass.entry = entry;
        const bool is_named =
            !family.name.empty() && family.permutations.size() == 1 && found.entries.size() == 1;
        cases.emplace_back(model).name =
            start + (is_named ? "" : SuffixOf(pass, family.named_defines));
      }
      if (found_.size() + cases.size() > kMostCases)
        throw InputError("there are more than {} cases, which is the limit", kMostCases);
    }
    for (const std::string& name : family.own) {
      if (cases.size() == 1) cases[0].shared.erase(name);
    }
    return cases;
  }

  void AddFamily(const Family& family, const SuiteFile& suite, const fs::path& file) {
    if (found_.size() + family.permutations.size() > kMostCases)
      throw InputError("there are more than {} cases, which is the limit", kMostCases);
    const fs::path folder = family.name.empty() ? FolderOf(family.model.file) : suite.Folder();
    for (Case& one : CasesOf(family)) {
      const std::string name = Under(suite.Folder(), folder, one.name);
      if (suite.Excludes(name)) continue;
      if (!names_.insert(name).second)
        throw InputError("{}: two cases are named {}; give one a \"name\"", file, Quoted(name));
      found_.push_back({std::move(one), folder, suite.Folder()});
    }
  }

  const fs::path& RootOfRecords(const fs::path& folder, const fs::path& otherwise) {
    const auto [known, is_new] = roots_.try_emplace({folder, otherwise});
    if (is_new) known->second = NearestAbove(folder, HasRecords).value_or(otherwise);
    return known->second;
  }

  const ShaderOptions& options_;
  CaseList list_;
  EntryFinder finder_;
  std::vector<Found> found_;
  std::vector<fs::path> tops_;
  std::set<std::string> names_;  // in the suite at hand
  std::map<std::pair<fs::path, fs::path>, fs::path> roots_;
};

}  // namespace

CaseList FindCases(const std::vector<fs::path>& places, const ShaderOptions& options,
                   const SharedCompiler& compiler) {
  for (const std::string& word : WordsOf(options)) {
    if (word == "--function" || word == "--args" || word == "--expect")
      throw InputError("{} is for one shader; in a suite, give it to a case", word);
  }
  Discovery discovery(options, compiler);
  for (const fs::path& place : places) discovery.AddPlace(Normal(place));
  return std::move(discovery).Finish();
}

Case LoneCase(const fs::path& file, const ShaderOptions& options) {
  Case one{.name = ToUtf8(file),
           .file = file,
           .job = JobOf(file, options),
           .min_proved = options.min_proved};
  const fs::path folder = FolderOf(file), root = NearestAbove(folder, HasRecords).value_or(folder);
  const JobPass& pass = one.job.passes[0];
  std::set<std::string> defines;
  for (const auto& [name, value] : pass.defines) defines.insert(name);
  one.records = Normal(root / kRecordsFolder);
  one.name_in_records = Under(
      root, folder, ToUtf8(file.filename()) + (IsJobName(file) ? "" : SuffixOf(pass, defines)));
  return one;
}

bool MatchesName(const std::string& glob, const std::string& name) {
  const std::string path = ToUtf8(FileOfCase(name));
  const std::size_t start = path.rfind('/') + 1;
  const std::string file = path.substr(start);
  return std::ranges::any_of(
      std::vector{name, name.substr(start), path, file, file.substr(0, file.rfind('.'))},
      [&](const std::string& part) { return MatchesGlob(glob, part); });
}

void Filter(CaseList& list, const std::string& glob) {
  if (list.cases.empty())
    throw InputError("there is no shader with an entry point, and no job{}{}",
                     list.skipped.empty() ? "" : ". ", list.skipped.empty() ? "" : list.skipped[0]);
  if (std::erase_if(list.cases, [&](const Case& one) { return !MatchesName(glob, one.name); }) > 0)
    list.is_whole = false;
  if (list.cases.empty()) throw InputError("no case's name matches " + Quoted(glob));
}

}  // namespace glassproof
