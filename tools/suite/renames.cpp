#include "suite/renames.h"

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "io/json_file.h"
#include "suite/record.h"
#include "suite/tree.h"

namespace glassproof {
namespace {

// "post/blur.hlsl", ":Across" and "[TAPS=9]"
struct NameParts {
  explicit NameParts(const std::string& name) : whole(name), file(FileOfCase(name)) {
    const std::string rest = name.substr(ToUtf8(file).size());
    entry = rest.substr(0, rest.find('[')), defines = rest.substr(entry.size());
  }

  std::string whole;
  fs::path file;
  std::string entry, defines;
};

struct Orphan : NameParts {
  fs::path records;
  bool has_file;
};

std::vector<Orphan> OrphansAmong(const std::vector<Case>& cases) {
  std::vector<Orphan> orphans;
  for (const fs::path& record : OrphansOf(cases)) try {
      const JsonFile json(ReadFile(record, kMaxJsonBytes), "");
      const NameParts name(json.Root().Require("case").String());
      const fs::path folder = record.parent_path();
      if (IsShaderName(name.file) || IsJobName(name.file))
        orphans.push_back({name, folder, fs::exists(folder.parent_path() / name.file)});
    } catch (const InputError&) {  // it is no record, or a damaged one that no case needs
    }
  return orphans;
}

// Of the beginnings and the ends together.
std::ptrdiff_t LettersInCommon(const std::string& a, const std::string& b) {
  return (std::ranges::mismatch(a, b).in1 - a.begin()) +
         (std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin());
}

}  // namespace

void FindFormerNames(std::vector<Case>& cases) {
  std::vector<Case*> unrecorded;
  for (Case& one : cases) {
    if (!one.refusal && !fs::exists(RecordFileOf(one))) unrecorded.push_back(&one);
  }
  if (unrecorded.empty()) return;

  std::multimap<std::pair<bool, std::ptrdiff_t>, std::tuple<Case*, Orphan*>, std::greater<>> pairs;
  std::vector<Orphan> orphans = OrphansAmong(cases);
  for (Case* one : unrecorded) {
    const NameParts name(one->name_in_records);
    for (Orphan& orphan : orphans) {
      if (orphan.defines == name.defines && orphan.records == one->records &&
          (orphan.has_file ? orphan.file == name.file
                           : IsJobName(orphan.file) == IsJobName(name.file)))
        pairs.emplace(
            std::pair(orphan.entry == name.entry, LettersInCommon(orphan.whole, name.whole)),
            std::tuple(one, &orphan));
    }
  }
  for (const auto& [likeness, pair] : pairs) {
    const auto [one, orphan] = pair;
    if (one->former_name.empty()) one->former_name.swap(orphan->whole);
  }
}

}  // namespace glassproof
