#include "suite/cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "check/hunt/wording.h"
#include "io/outputs.h"
#include "report/case_json.h"
#include "report/suite_report.h"

namespace glassproof {
namespace {

constexpr const char* kCacheFolder = "cache";

using MoveLine = std::function<int(const std::string& file, int line)>;

// Of "blur.hlsl:12" and "blur.hlsl:12-14, 20".
void MoveLinesInText(std::string& text, const std::string& file, const MoveLine& move) {
  const auto is_digit = [&](std::size_t at) {
    return at < text.size() && std::isdigit(static_cast<unsigned char>(text[at]));
  };
  for (std::size_t at = 0; (at = text.find(file + ':', at)) != text.npos;) {
    for (at += file.size() + 1; is_digit(at);) {
      const std::string moved = std::to_string(move(file, std::atoi(&text[at])));
      text.replace(at, text.find_first_not_of("0123456789", at) - at, moved);
      at += moved.size();
      at += text.compare(at, 1, "-") == 0 ? 1 : text.compare(at, 2, ", ") == 0 ? 2 : 0;
    }
  }
}

void MoveLines(CaseResult& result, const std::vector<fs::path>& files, const MoveLine& move) {
  const auto of_place = [&](Place& place) {
    if (place.line > 0) place.line = move(place.file, place.line);
  };
  std::set<std::string> names;
  for (const fs::path& file : files) names.insert(ToUtf8(file));
  const auto of_text = [&](std::string& text) {
    for (const std::string& name : names) MoveLinesInText(text, name, move);
  };
  of_text(result.reason);
  for (Cause& cause : result.causes) of_place(cause.place), of_text(cause.text);
  for (FoundHazard& hazard : result.hazards) {
    of_place(hazard.place);
    std::ranges::for_each(hazard.alike, of_place);
  }
}

// The numbers of the lines that have a text.
std::vector<int> LinesLike(Sources& sources, const std::string& file, const std::string& text) {
  std::vector<int> lines;
  for (int line = 1; line <= std::ssize(sources.LinesOf(file)); ++line) {
    if (sources.TextAt({file, line}) == text) lines.push_back(line);
  }
  return lines;
}

}  // namespace

std::string CaseCache::FolderOf(const Case& one) {
  return fmt::format("{}/{}", kCaseReports, StemOf(one.name));
}

fs::path CaseCache::EntryOf(const std::string& stem) const {
  return report_ / kCacheFolder / (stem + ".json");
}

std::optional<CachedCase> CaseCache::Find(const Case& one, const std::vector<fs::path>& files) const
    try {
  const fs::path file = EntryOf(StemOf(one.name));
  if (!fs::exists(file)) return {};
  const OrderedJson json = ReadResults(file);
  CachedCase entry{{json.at("source_key"), json.at("bytecode_key")},
                   CaseFrom(json),
                   json.at("unused"),
                   json.at("settled")};
  if (!entry.result.report.empty() && !fs::exists(report_ / FolderOf(one) / "index.html"))
    return {};

  Sources sources;
  std::map<std::pair<std::string, int>, int> moved;
  for (const OrderedJson& anchor : json.at("lines")) {
    const std::vector<int> before = anchor.at("like"),
                           now = LinesLike(sources, anchor.at("file"), anchor.at("text"));
    if (before.size() != now.size()) return {};
    for (std::size_t i = 0; i < now.size(); ++i) moved[{anchor["file"], before[i]}] = now[i];
  }
  MoveLines(entry.result, files, [&](const std::string& name, int line) {
    return moved.contains({name, line}) ? moved[{name, line}] : line;
  });
  return entry;
} catch (const std::exception&) {
  return {};  // it is of another version, or damaged
}

void CaseCache::Keep(const Case& one, const CachedCase& entry,
                     const std::vector<fs::path>& files) const {
  OrderedJson json = ToJson(entry.result);
  json.update({{"source_key", entry.keys.of_source},
               {"bytecode_key", entry.keys.of_bytecode},
               {"unused", entry.unused},
               {"settled", entry.is_settled},
               {"lines", OrderedJson::array()}});
  for (const FoundHazard& hazard : entry.result.hazards) json["hazards"].push_back(ToJson(hazard));

  Sources sources;
  CaseResult result = entry.result;
  MoveLines(result, files, [&](const std::string& name, int line) {
    const std::string text = sources.TextAt({name, line});
    json["lines"].push_back(
        {{"file", name}, {"text", text}, {"like", LinesLike(sources, name, text)}});
    return line;
  });
  WriteFile(EntryOf(StemOf(one.name)), JsonLines(json));
}

void CaseCache::Forget(const std::string& stem) const {
  std::error_code ignored;
  fs::remove(EntryOf(stem), ignored);
  RemoveReport(report_ / kCaseReports / stem / "change");
  RemoveReport(report_ / kCaseReports / stem);
}

void CaseCache::ForgetAllBut(const std::vector<Case>& cases) const {
  std::set<std::string> kept, stems;
  for (const Case& one : cases) kept.insert(StemOf(one.name));
  for (const fs::path& folder : Matching(report_ / kCaseReports, {"*"}))
    stems.insert(ToUtf8(folder.filename()));
  for (const fs::path& file : Matching(report_ / kCacheFolder, {"*.json"}))
    stems.insert(ToUtf8(file.stem()));
  for (const std::string& stem : stems) {
    if (kept.contains(stem)) continue;
    const fs::path file = EntryOf(stem);
    if (!fs::exists(file) || Mentions(ReadFile(file, kMostReportBytes), "bytecode_key"))
      Forget(stem);
  }
}

}  // namespace glassproof
