#include "suite/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <sstream>
#include <string>
#include <system_error>
#include <tuple>
#include <utility>
#include <vector>

#include "check/hunt/job_writer.h"
#include "check/job_draw.h"
#include "check/stored_shader.h"
#include "io/hash.h"
#include "io/mesh_file.h"
#include "io/outputs.h"
#include "io/text.h"
#include "report/formats.h"
#include "suite/tree.h"

namespace glassproof {
namespace {

constexpr int kRecordVersion = 1;
constexpr std::size_t kMostInputBytes = std::size_t{1} << 30;
constexpr const char *kAttributesFile = ".gitattributes", *kDataFolder = "data";
constexpr const char* kAttributes =
    "# The records of glassproof check --accept. Their bytes must stay as they are.\n"
    "* -text\n"
    "*.cso binary\n";

std::string HexOf(const std::string& bytes) { return fmt::format("{:016x}", HashOf(bytes)); }

std::vector<fs::path> WithBuffers(const fs::path& file) {
  const std::string extension = Lowercase(ToUtf8(file.extension()));
  std::vector<fs::path> files;
  if (extension == ".gltf" || extension == ".glb") files = BuffersOfMesh(file);
  files.insert(files.begin(), file);
  return files;
}

// A job as a record holds it: with bytecode for its shaders, and copies for its files.
struct Snapshot {
  Snapshot(const LoadedJob& loaded, const std::string& stem) {
    Job job = *loaded.job.as_given;
    job.strict = false;
    for (std::size_t i = 0; i < loaded.shaders.size(); ++i) {
      const CompiledShader& shader = loaded.shaders[i];
      if (shader.bytecode.empty()) continue;
      const std::string name = fmt::format("{}.{}.cso", stem, shaders.size() + 1);
      bytecode[name] = shader.bytecode;
      shaders.push_back(
          JsonText({{"file", name},
                    {"hash", HexOf(shader.bytecode)},
                    {"details", OrderedJson::parse(DetailsOf(shader, WithLines::No))}}));
      const JobPass& stage = loaded.job.passes[i];
      JobPass& pass = job.passes[stage.number];
      if (stage.wanted && pass.vertex) {
        pass.vertex = {name, "main"};
      } else {
        pass.shader = name, pass.entry = "main";
      }
    }
    for (JobPass& pass : job.passes) {
      pass.stage.reset(), pass.defines.clear(), pass.include_folders.clear(), pass.flags.clear();
      pass.allowed.clear();
      Copy(pass.draw.file);
      for (auto& [name, file] : pass.constant_files) Copy(file);
    }
    for (auto& [name, resource] : job.resources) Copy(resource.image);
    text = FilesOf(job, ".", "job").at("job.json");
  }

  // Each gets a folder that is named for its contents, where a mesh still finds its buffers.
  void Copy(fs::path& file) {
    if (file.empty()) return;
    const std::vector<fs::path> files = WithBuffers(file);
    fs::path top = FolderOf(file);
    for (const fs::path& one : files)
      top = NearestAbove(top, [&](auto& folder) { return IsWithin(folder, one); }).value_or(top);
    const std::string folder = fmt::format("{}/{}/", kDataFolder, FingerprintOfInput(file));
    for (const fs::path& one : files) {
      if (!IsWithin(top, one)) throw InputError("{}: is too far from {} to be recorded", one, file);
      data[folder + NameWithin(top, one)] = one;
    }
    file = PathFromUtf8(folder + NameWithin(top, file));
  }

  std::string text;
  std::vector<std::string> shaders;  // each a JSON object
  NamedFiles bytecode;
  std::map<std::string, fs::path> data;
};

std::string Listed(const char* key, const std::vector<std::string>& items) {
  return items.empty()
             ? ""
             : fmt::format(",\n  \"{}\": [\n    {}\n  ]", key, fmt::join(items, ",\n    "));
}

std::string TextOf(const Case& one, const Record& record, const std::optional<Snapshot>& snapshot) {
  std::string text = fmt::format("{{\n  \"record\": {},\n  \"case\": {}", kRecordVersion,
                                 JsonText(one.name_in_records));
  if (!record.options.empty()) text += ",\n  \"options\": " + JsonText(record.options);
  if (!record.source.empty()) text += ",\n  \"source\": " + JsonText(record.source);
  if (record.unproved) text += ",\n  \"unproved\": true";
  if (record.refused) text += ",\n  \"refused\": true";
  std::vector<std::string> known;
  for (const auto& [file, kind, source, counts] : record.known)
    known.push_back(
        JsonText({{"file", file}, {"kind", kind}, {"source", source}, {"counts", counts}}));
  text += Listed("known", known);
  if (snapshot) {
    const std::vector<std::string> lines = LinesOf(snapshot->text);
    text += fmt::format("{},\n  \"job\": {}", Listed("shaders", snapshot->shaders),
                        fmt::join(lines, "\n  "));
  }
  return text + "\n}\n";
}

LoadedJob ReadAccepted(const JsonValue& root, const Case& one) {
  const ShaderLoader load = [&](const JobPass& pass, const CompiledShader*) {
    for (const JsonValue& shader : root.Require("shaders").Items()) {
      if (shader.Require("file").String() != ToUtf8(pass.shader.filename())) continue;
      std::string bytecode = ReadFile(pass.shader, kMostShaderBytes);
      if (HexOf(bytecode) != shader.Require("hash").String())
        throw InputError("{}: is not the bytecode that was accepted", pass.shader);
      return Restored(ToUtf8(pass.shader), std::move(bytecode), shader.Require("details"));
    }
    root.Fail("has no shader {}", pass.shader.filename());
  };
  LoadedJob loaded{ReadJob(root.Require("job"), one.records)};
  loaded.job.from_file = one.job.from_file, loaded.job.usual_side = one.job.usual_side;
  for (const fs::path& file : loaded.job.Files()) {
    if (!file.empty() && !fs::exists(file)) throw InputError("{}: no such file", file);
  }
  loaded.shaders = LoadStages(loaded.job, load);
  return loaded;
}

Record RecordIn(const JsonValue& root, const Case& one) {
  const auto text = [&](const char* key) { return root.Find(key) ? root.Find(key)->String() : ""; };
  const auto flag = [&](const char* key) { return root.Find(key) && root.Find(key)->Boolean(); };
  Record record{text("options"), text("source"), flag("unproved"), flag("refused")};
  const auto known = root.Find("known");
  for (const JsonValue& item : known ? known->Items() : std::vector<JsonValue>()) {
    KnownHazard& hazard = record.known.emplace_back();
    hazard.file = item.Require("file").String(), hazard.kind = item.Require("kind").String();
    hazard.source = item.Require("source").String(),
    hazard.counts = item.Require("counts").Boolean();
    if (hazard.file == ToUtf8(FileOfCase(text("case")).filename()))
      hazard.file = ToUtf8(FileOfCase(one.name_in_records).filename());
  }
  if (root.Find("job")) record.accepted = ReadAccepted(root, one);
  return record;
}

bool Holds(const fs::path& file, const std::string& bytes) {
  std::error_code ignored;
  return fs::file_size(file, ignored) == bytes.size() && ReadFile(file, bytes.size()) == bytes;
}

}  // namespace

KnownHazard::KnownHazard(const FoundHazard& hazard)
    : file(ToUtf8(PathFromUtf8(hazard.place.file).filename())),
      kind(hazard.kind),
      counts(hazard.reach == FoundHazard::Reach::Output) {
  std::istringstream words(hazard.source.substr(0, hazard.source.find("//")));
  for (std::string word; words >> word;) source += (source.empty() ? "" : " ") + word;
}

bool HasRecords(const fs::path& folder) {
  const auto is_record = [](const fs::path& file) {
    return MatchesGlob("*????????????.json", ToUtf8(file.filename())) &&
           ReadFile(file, kMaxJsonBytes).substr(0, 20).find("\"record\"") != std::string::npos;
  };
  const fs::path records = folder / kRecordsFolder;
  std::error_code ignored;
  return fs::is_directory(records, ignored) &&
         std::ranges::any_of(Matching(records, {"*.json"}), is_record);
}

fs::path RecordFileOf(const Case& one) {
  return one.records / (StemOf(one.name_in_records) + ".json");
}

fs::path RecordToRead(const Case& one) {
  return one.former_name.empty() || fs::exists(RecordFileOf(one))
             ? RecordFileOf(one)
             : one.records / (StemOf(one.former_name) + ".json");
}

std::string OptionsOf(const Job& job) {
  std::vector<std::string> words;
  for (const JobPass& pass : job.passes) {
    for (const auto& [name, value] : pass.defines)
      AddOnce(words, fmt::format("-D{}={}", name, value));
    for (const std::string& flag : pass.flags) AddOnce(words, flag);
  }
  return fmt::to_string(fmt::join(words, " "));
}

std::optional<Record> ReadRecord(const Case& one) {
  const fs::path file = RecordToRead(one);
  if (!fs::exists(file)) return {};
  try {
    const JsonFile json(ReadFile(file, kMaxJsonBytes), ToUtf8(file));
    if (json.Root().Require("record").Number() <= kRecordVersion) return RecordIn(json.Root(), one);
  } catch (const InputError& error) {
    throw DamagedRecord("its record is damaged: {}. Restore that, or run --accept.", error.what());
  }
  throw InputError("{}: is of a later version of glassproof, which this one cannot read", file);
}

bool WriteRecord(const Case& one, const Record& record) {
  const std::string stem = StemOf(one.name_in_records);
  std::optional<Snapshot> snapshot;
  if (record.accepted) snapshot.emplace(*record.accepted, stem);
  NamedFiles files = snapshot ? snapshot->bytecode : NamedFiles();
  for (std::size_t number = files.size() + 1;; ++number) {
    const std::string surplus = fmt::format("{}.{}.cso", stem, number);
    if (!fs::exists(one.records / surplus)) break;
    files[surplus] = "";
  }
  files[stem + ".json"] = TextOf(one, record, snapshot);

  static std::mutex mutex;  // cases share their data
  const std::lock_guard lock(mutex);
  for (const auto& [name, file] : snapshot ? snapshot->data : std::map<std::string, fs::path>())
    files[name] = ReadFile(file, kMostInputBytes);
  std::erase_if(files, [&](const auto& file) {
    return !file.second.empty() && Holds(one.records / PathFromUtf8(file.first), file.second);
  });
  const bool touches = !files.empty();
  if (!fs::exists(one.records / kAttributesFile)) files[kAttributesFile] = kAttributes;
  WriteTogether(one.records, files);
  return touches;
}

bool SameInputs(const LoadedJob& a, const LoadedJob& b) {
  return Snapshot(a, "").text == Snapshot(b, "").text;
}

bool SameShaders(const LoadedJob& a, const LoadedJob& b) {
  return Snapshot(a, "").shaders == Snapshot(b, "").shaders;
}

std::vector<fs::path> OrphansOf(const std::vector<Case>& cases) {
  std::map<fs::path, std::set<fs::path>> known;
  for (const Case& one : cases) known[one.records].insert(RecordToRead(one).filename());
  std::vector<fs::path> orphans;
  for (const auto& [folder, names] : known) {
    for (const fs::path& file : Matching(folder, {"*.json"})) {
      if (!names.contains(file.filename())) orphans.push_back(file);
    }
  }
  return orphans;
}

void RemoveUnusedData(const fs::path& records) {
  std::vector<fs::path> unused = Matching(records / kDataFolder, {"????????????????"});
  for (const fs::path& record : Matching(records, {"*.json"})) {
    if (unused.empty()) return;
    const std::string text = ReadFile(record, kMaxJsonBytes);
    std::erase_if(unused,
                  [&](auto& one) { return text.find(ToUtf8(one.filename())) != text.npos; });
  }
  std::error_code ignored;
  for (const fs::path& folder : unused) {
    if (ToUtf8(folder.filename()).find_first_not_of("0123456789abcdef") == std::string::npos)
      fs::remove_all(folder, ignored);
  }
}

std::string FingerprintOfInput(const fs::path& file) {
  Hash hash;
  for (const fs::path& one : WithBuffers(file)) hash.Add(ReadFile(one, kMostInputBytes));
  return fmt::format("{:016x}", hash.Value());
}

}  // namespace glassproof
