#include "report/faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <functional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "report/case_json.h"

namespace glassproof {
namespace {

enum class Gravity { Allowed, Known, Warning, Finding, Fails };

Gravity GravityOf(const FoundHazard& hazard) {
  if (hazard.allowed) return hazard.known ? Gravity::Known : Gravity::Allowed;
  if (hazard.Counts() || hazard.fails_strictly) return Gravity::Fails;
  return hazard.reach == FoundHazard::Reach::MadeUp ? Gravity::Finding : Gravity::Warning;
}

const char* TitleOf(Cause::Kind kind) {
  constexpr const char* kTitles[] = {"The device is at fault", "An expectation is not met",
                                     "It draws differently", "It could not be checked",
                                     "Too little was proved"};
  return kTitles[static_cast<int>(kind)];
}

// Permutations fail alike but for their figures, and for the file that includes the one at fault.
std::string GistOf(const Cause& cause) {
  if (cause.kind == Cause::Kind::Unmet) return cause.text;
  std::string gist = cause.text.substr(cause.text.rfind('\n') + 1);
  if (cause.kind == Cause::Kind::Changed) gist = gist.substr(0, gist.find(". "));
  std::erase_if(gist, [](unsigned char c) { return std::isdigit(c) || c == '.'; });
  return gist;
}

std::string InCases(const std::vector<std::string>& cases) {
  constexpr std::ptrdiff_t kMostNamed = 3;
  const std::ptrdiff_t named = std::min(std::ssize(cases), kMostNamed);
  return fmt::format(
      "{}{}", fmt::join(cases.begin(), cases.begin() + named, ", "),
      named < std::ssize(cases) ? fmt::format(" and {} more", cases.size() - named) : "");
}

std::string Indented(const std::string& text) {
  std::string indented;
  for (const char c : text) c == '\n' ? indented += "\n  " : indented += c;
  return indented;
}

}  // namespace

void Faults::Add(const CaseResult& one) {
  for (const FoundHazard& hazard : one.hazards) {
    const Place& place = hazard.place;
    SharedHazard& shared =
        hazards_[{place.file, place.line, hazard.kind + (place.line > 0 ? "" : place.instruction)}];
    if (shared.cases.empty() || GravityOf(hazard) > GravityOf(shared.hazard))
      shared = {hazard, {}, one.report};
    if (GravityOf(hazard) == GravityOf(shared.hazard) &&
        (shared.cases.empty() || shared.cases.back() != one.name))
      shared.cases.push_back(one.name);
  }
  for (const Cause& cause : one.known ? std::vector<Cause>() : one.causes) {
    const std::tuple key(cause.kind, cause.place.file, cause.place.line, GistOf(cause));
    const SharedCause first{cause, {}, one.advice, one.report, one.pictures};
    causes_.try_emplace(key, first).first->second.cases.push_back(one.name);
  }
}

std::vector<const Faults::SharedHazard*> Faults::GravestFirst() const {
  std::vector<const SharedHazard*> all;
  for (const auto& [key, shared] : hazards_) all.push_back(&shared);
  std::ranges::stable_sort(all, std::greater(), [](const SharedHazard* shared) {
    return std::pair(GravityOf(shared->hazard), shared->cases.size());
  });
  return all;
}

OrderedJson Faults::ToJson() const {
  OrderedJson json;
  for (const char* list : {"causes", "hazards", "possible_hazards"})
    json[list] = OrderedJson::array();
  for (const auto& [key, shared] : causes_) {
    json["causes"]
        .emplace_back(glassproof::ToJson(shared.cause))
        .update({{"title", TitleOf(shared.cause.kind)},
                 {"next", shared.advice},
                 {"report_in", TextOrNull(shared.report)},
                 {"pictures_in", TextOrNull(shared.pictures)},
                 {"cases", shared.cases}});
  }
  for (const SharedHazard* shared : GravestFirst()) {
    json[shared->hazard.IsFinding() ? "possible_hazards" : "hazards"]
        .emplace_back(glassproof::ToJson(shared->hazard))
        .update({{"report_in", TextOrNull(shared->report)}, {"cases", shared->cases}});
  }
  return json;
}

std::string Faults::InWords(const std::string& folder, bool lists_known) const {
  constexpr std::size_t kMostShown = 20, kMostFindings = 5;
  std::vector<std::string> grave, findings, accepted;
  std::size_t known = 0;
  for (const SharedHazard* shared : GravestFirst()) {
    const Gravity gravity = GravityOf(shared->hazard);
    known += gravity == Gravity::Known;
    if (const FoundHazard& hazard = shared->hazard; lists_known && gravity == Gravity::Known) {
      const std::string whole = Describe(hazard);
      if (!hazard.IsFinding()) accepted.push_back(whole.substr(0, whole.find('\n')) + '\n');
    }
    if (gravity < Gravity::Finding) continue;
    (gravity == Gravity::Fails ? grave : findings)
        .push_back(
            fmt::format("{}\n  in {}\n", Describe(shared->hazard, folder), InCases(shared->cases)));
  }
  for (const auto& [key, shared] : causes_) {
    const auto& [kind, text, place] = shared.cause;
    std::string& lines = grave.emplace_back(fmt::format(
        "{}{}: {}: {}\n  in {}\n", place.file, place.line > 0 ? fmt::format(":{}", place.line) : "",
        NameOf(kind), Indented(text), InCases(shared.cases)));
    for (const std::string& step : shared.advice) lines += "  next: " + step + '\n';
    if (kind == Cause::Kind::Changed && !shared.pictures.empty())
      lines += fmt::format("  before and after: {}{}/index.html\n", folder, shared.pictures);
  }

  std::string text;
  const auto add = [&](const std::vector<std::string>& all, std::size_t most, const char* what) {
    for (std::size_t i = 0; i < std::min(all.size(), most); ++i) text += all[i];
    if (all.size() > most)
      text += fmt::format("The report has more {}: {}\n", what, all.size() - most);
  };
  add(accepted, kMostShown, "known hazards");
  add(findings, kMostFindings, "findings");
  add(grave, kMostShown, "causes");
  if (known > 0) text += fmt::format("Known hazards and findings, which do not count: {}\n", known);
  return text;
}

std::vector<Annotation> Faults::Annotations() const {
  std::vector<Annotation> all;
  for (const SharedHazard* shared : GravestFirst()) {
    const FoundHazard& hazard = shared->hazard;
    if (GravityOf(hazard) < Gravity::Finding) continue;
    std::string title = hazard.description;
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
    all.push_back({hazard.kind, title,
                   fmt::format("{}{}{}{}{}. {} In {}.", title, hazard.cause.empty() ? "" : ": ",
                               hazard.cause, hazard.when.empty() ? "" : ", when ", hazard.when,
                               hazard.remedy, InCases(shared->cases)),
                   hazard.place, GravityOf(hazard) == Gravity::Fails, hazard.source});
  }
  for (const auto& [key, shared] : causes_) {
    const Cause& cause = shared.cause;
    all.push_back({NameOf(cause.kind), TitleOf(cause.kind),
                   fmt::format("{}\nIn {}.", cause.text, InCases(shared.cases)), cause.place, true,
                   GistOf(cause)});
  }
  std::ranges::stable_partition(all, &Annotation::fails);
  return all;
}

}  // namespace glassproof
