#include "glass/d3d11/accept.h"

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "glass/d3d11/scene_verifier.h"
#include "io/text.h"
#include "reference/dxbc/program.h"

namespace glassproof {
namespace {

using Files = std::set<std::string, std::less<>>;

// Calls `visit` with each check of the passes of these shaders, until it returns false.
bool AllChecks(Gpu& gpu, const std::vector<SceneFile>& scenes, const Files& shaders,
               const std::function<bool(const SceneFile&, const PassResult&)>& visit) {
  SceneVerifier verifier(gpu);
  const VerifySettings settings{.cold_only = true, .only_shaders = shaders, .pictures = false};
  return shaders.empty() || std::ranges::all_of(scenes, [&](const SceneFile& scene) {
           return std::ranges::all_of(verifier.Verify(ReadScene(scene.file), settings).passes,
                                      [&](const PassResult& pass) { return visit(scene, pass); });
         });
}

// Empty if there is none, or it is damaged or of another revision.
std::string RecordOf(const fs::path& folder, const detail::ShaderVariant& variant) try {
  const fs::path file = AcceptedFile(folder, variant);
  if (!fs::exists(file) || !FitsItsPass(folder, variant)) return "";
  std::string code = ReadFile(file, 1 << 24);
  reference::dxbc::ReadProgram(code);
  return code;
} catch (const reference::dxbc::Refusal&) {
  return "";
}

// Those of `shaders`, which meet the formulas on these scenes, that no longer draw what their
// records do. That they meet the formulas shows nothing by itself: the scenes may not show what was
// accepted.
Files Outgrown(Gpu& gpu, const fs::path& folder, const std::vector<SceneFile>& scenes,
               const Files& shaders) {
  Files recorded, outgrown;
  for (const std::string& file : shaders) {
    for (const detail::ShaderVariant& variant : VariantsOf(file)) {
      const std::string record = RecordOf(folder, variant);
      if (record.empty()) continue;
      gpu.accepted[detail::VariantName(variant)] = record;
      recorded.insert(file);
    }
  }
  AllChecks(gpu, scenes, recorded, [&](const SceneFile&, const PassResult& pass) {
    if (pass.failure && pass.basis == Basis::Accepted && pass.failure->blame == Blame::Shader)
      outgrown.insert(pass.shader);
    return outgrown != recorded;
  });
  return outgrown;
}

}  // namespace

bool Accept(const GpuOptions& options, const std::vector<SceneFile>& scenes) {
  const fs::path& folder = options.shaders;
  if (folder.empty()) throw InputError("--accept needs --shaders, the folder of edits to accept");
  GpuOptions by_formulas = options;
  by_formulas.ignore_accepted = true;
  Gpu gpu(by_formulas);
  const std::vector<std::string> edited = ShadersToCompile(ReadShaders(folder));

  Print("Holding the edited shaders to the formulas.");
  Files passed, failed;
  const auto note = [&](const SceneFile& scene, const PassResult& pass) {
    (pass.failure ? failed : passed).insert(pass.shader);
    if (!pass.failure || pass.failure->blame == Blame::Shader) return true;
    Print(
        "Nothing was accepted, since this is not a change that bytecode can stand for. In {}:\n{}",
        scene.name, Describe(pass));
    return false;
  };
  if (!AllChecks(gpu, scenes, {edited.begin(), edited.end()}, note)) return false;
  std::erase_if(passed, [&](const std::string& file) { return failed.contains(file); });
  const Files outgrown = Outgrown(gpu, folder, scenes, passed);

  // All of it is compiled and read before any is written.
  NamedFiles records;
  std::map<std::string, const char*> dropped;  // with the reason
  Files kept;
  for (const auto& [file, text] : detail::EmbeddedShaders()) {
    for (const detail::ShaderVariant& variant : VariantsOf(file)) {
      const fs::path record = AcceptedFile(folder, variant);
      const std::string revisions = ToUtf8(RevisionsFile(folder, variant).filename());
      const auto code = [&] { return gpu.Executor().Shaders().Get(variant).code; };
      if (failed.contains(file)) {
        reference::dxbc::ReadProgram(records[ToUtf8(record.filename())] = code());
        records[revisions] = RevisionsOf(variant);
      } else if (fs::exists(record)) {
        const std::string recorded = RecordOf(folder, variant);
        const char* why = std::ranges::count(edited, file) == 0 ? "it is as shipped again"
                          : !FitsItsPass(folder, variant)       ? "they were of another release"
                          : recorded.empty()                    ? "they were damaged"
                          : outgrown.contains(file) && recorded != code()
                              ? "it now draws what the formulas say, and not what was accepted"
                              : nullptr;
        if (why) records[ToUtf8(record.filename())] = records[revisions] = "", dropped[file] = why;
        if (!why) kept.insert(file);
      }
    }
  }
  WriteTogether(folder / "accepted", records);
  for (const std::string& file : failed)
    Print("Accepted {}: its bytecode is now in {}", file, folder / "accepted");
  for (const auto& [file, why] : dropped) Print("Removed records of {}: {}.", file, why);
  for (const std::string& file : kept)
    Print("Kept records of {}: these scenes do not show them to be obsolete.", file);
  if (failed.empty())
    Print("There is nothing to accept: the shaders agree with the formulas on these scenes.");
  return true;
}

}  // namespace glassproof
