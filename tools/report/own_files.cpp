#include "report/own_files.h"

#include <chrono>
#include <filesystem>
#include <fstream>
#include <ios>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "io/image_file.h"
#include "io/outputs.h"
#include "report/formats.h"

namespace glassproof {
namespace {

// Other programs write files of these names too. Ours have the mark near their start.
struct MainFile {
  ReportKind kind;
  const char* name;
  std::string_view mark;
};
constexpr MainFile kMainFiles[] = {{ReportKind::Results, "results.json", R"("shader_hash")"},
                                   {ReportKind::Results, "junit.xml", R"(name="glassproof")"},
                                   {ReportKind::Results, "index.html", "<title>Glassproof "},
                                   {ReportKind::Timings, "bench.json", R"("shader_hash")"},
                                   {ReportKind::Timings, "bench.html", "<title>Glassproof "},
                                   {ReportKind::Mutants, "mutants.json", R"("shader_hash")"}};

bool BearsMark(const fs::path& file, std::string_view mark) {
  std::error_code ignored;
  if (!fs::is_regular_file(file, ignored)) return false;
  std::string start(1 << 20, 0);
  start.resize(
      std::ifstream(file, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
  return start.find(mark) != start.npos;
}

fs::file_time_type TimeOf(const fs::path& file) {
  std::error_code ignored;
  return fs::last_write_time(file, ignored);
}

bool HasSizeOf(const fs::path& picture, const OrderedJson& rect) try {
  const Image8 image = ReadImage(picture);
  return image.Bounds().Width() == rect.at(2) && image.Bounds().Height() == rect.at(3);
} catch (const InputError&) {
  return false;
}

// Its pictures, its witness, and the data files of the witness, whose names begin like that job's.
std::vector<std::string> FilesOfHazard(const fs::path& folder, const OrderedJson& hazard) {
  std::vector<std::string> names = hazard.value("devices", std::vector<std::string>());
  const OrderedJson witness = hazard.value("witness", OrderedJson());
  if (!witness.is_string()) return names;
  const fs::path job = PathFromUtf8(names.emplace_back(witness.get<std::string>()));
  std::error_code ignored;
  if (!fs::is_regular_file(folder / job, ignored)) return names;
  const std::string start = ToUtf8(job.stem()) + '-';
  for (const OrderedJson& leaf : ReadResults(folder / job).flatten()) {
    if (leaf.is_string() && leaf.get<std::string>().starts_with(start))
      names.push_back(leaf.get<std::string>());
  }
  return names;
}

void AddNamedFiles(const fs::path& folder, OutputFolder::Sets& own) {
  const OrderedJson results = ReadResults(folder / "results.json");
  const auto latest = TimeOf(folder / "results.json") + std::chrono::seconds(2);
  const auto add = [&](const std::string& name, const std::string& set, const OrderedJson& rect) {
    const fs::path file = folder / PathFromUtf8(name);
    if (TimeOf(file) > latest) return;
    if (rect.is_null() || !name.ends_with(".png") || HasSizeOf(file, rect)) own[name] = set;
  };
  const std::string set = SetOf(ReportKind::Results);
  const auto add_files_of = [&](const OrderedJson& holder) {
    for (const OrderedJson& name : holder.value("files", OrderedJson())) {
      if (name.is_string()) add(name, set, holder["files"].value("rect", OrderedJson()));
    }
  };

  for (const char* list : {"outputs", "expectations"}) {
    for (const OrderedJson& one : results.value(list, OrderedJson())) add_files_of(one);
  }
  if (BearsMark(folder / kSarifFile, R"("name":"glassproof")")) add(kSarifFile, set, {});
  // A gpu.png that is older than the rest was the candidate, and may be anyone's.
  if (results.value("candidate", false) &&
      TimeOf(folder / "gpu.png") < TimeOf(folder / "expected.png"))
    own.erase("gpu.png");

  if (results.contains("pictures")) {
    for (const char* name : {"before.png", "after.png", "diff.png"})
      add(name, set, results["pictures"].at("rect"));
    add_files_of(results["pictures"]);
  }

  for (const char* list : {"hazards", "possible_hazards"}) {
    for (const OrderedJson& hazard : results.value(list, OrderedJson())) {
      for (const std::string& name : FilesOfHazard(folder, hazard)) add(name, set, {});
    }
  }

  for (const OrderedJson& scene : results.value("scenes", OrderedJson())) {
    for (const OrderedJson& failure : scene.at("failures")) add_files_of(failure);
    // What sweep has shrunk a failure to.
    const std::string name = scene.at("name"), shrunk = name + ".json", images = name + "-*.png";
    if (!name.starts_with("seed-") || scene.at("failures").empty()) continue;
    for (const fs::path& file : Matching(folder, {shrunk, images}))
      add(ToUtf8(file.filename()), kLastingSet, {});
  }
}

}  // namespace

std::vector<std::string> MainFilesOf(ReportKind kind) {
  std::vector<std::string> names;
  for (const MainFile& file : kMainFiles) {
    if (file.kind == kind) names.emplace_back(file.name);
  }
  return names;
}

std::string SetOf(ReportKind kind) {
  constexpr const char* kNames[] = {"results", "timings", "mutants"};
  return kNames[static_cast<int>(kind)];
}

OutputFolder::Sets RecogniseOwnFiles(const fs::path& folder) {
  OutputFolder::Sets own;
  for (const auto& [kind, name, mark] : kMainFiles) {
    if (BearsMark(folder / name, mark)) own[name] = SetOf(kind);
  }
  try {
    if (own.contains("results.json")) AddNamedFiles(folder, own);
  } catch (const InputError&) {  // what a damaged file would have named is left to the user
  } catch (const OrderedJson::exception&) {
  }
  return own;
}

}  // namespace glassproof
