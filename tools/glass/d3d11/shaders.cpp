#include "glass/d3d11/shaders.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/d3d11/shader_library.h"
#include "io/hash.h"
#include "io/text.h"
#include "reference/dxbc/program.h"

namespace glassproof {
namespace {

const ShaderSources& ShippedNotes() {
  static const ShaderSources notes{
#include "shipped_notes.inc"
  };
  return notes;
}

}  // namespace

ShaderSources ReadShaders(const fs::path& folder) {
  if (folder.empty()) return detail::EmbeddedShaders();
  if (!fs::is_directory(folder)) throw InputError("{}: no such folder of shaders", folder);
  const auto [sources, unused] = detail::ShaderFolder(
      folder, [](const fs::path& file) { return DecodeText(ReadFile(file, 1 << 20)); });
  if (unused.empty()) return sources;

  // Every name shares its ending with many, so the likeness is in what comes before it.
  const auto stem = [](std::string_view name) { return name.substr(0, name.find('.')); };
  std::vector<std::string_view> stems;
  for (const auto& [name, text] : detail::EmbeddedShaders()) stems.push_back(stem(name));
  const std::string_view like = Nearest(stem(unused.front()), stems);
  std::vector<std::string_view> names;
  for (const auto& [name, text] : detail::EmbeddedShaders()) {
    if (stem(name) == like) names.push_back(name);
  }
  const std::string_view nearest = names.size() == 1 ? names[0] : Nearest(unused.front(), names);
  throw InputError("{}: no pass uses this file and no shader includes it{}",
                   folder / PathFromUtf8(unused.front()),
                   nearest.empty() ? "" : "; did you mean " + Quoted(nearest) + "?");
}

std::string ShaderHash(const ShaderSources& sources) {
  Hash hash;
  for (const auto& [name, text] : sources) hash.Add(name).Add(text);
  return fmt::format("{:016x}", hash.Value());
}

std::vector<std::string> ShadersToCompile(const ShaderSources& sources) {
  std::vector<std::string> files;
  for (const auto& [name, text] : detail::EmbeddedShaders()) {
    if (!name.ends_with(".hlsl")) continue;
    const std::string ending = detail::Fingerprint(detail::WithIncludes(sources, name)) + ".cso";
    const auto matches = [&](const detail::ShippedShader& one) {
      return one.name.ends_with(ending);
    };
    if (std::ranges::none_of(detail::ShippedShaders(), matches)) files.push_back(name);
  }
  return files;
}

std::set<std::string> EditedFiles(const ShaderSources& sources) {
  std::set<std::string> edited;
  const std::string& shipped = ShippedNotes().at("sources.txt");
  for (const auto& file : sources) {
    if (shipped.find(Manifest({file})) == shipped.npos) edited.insert(file.first);
  }
  return edited;
}

std::string Manifest(const ShaderSources& sources) {
  std::string lines;
  for (const auto& file : sources) lines += detail::Fingerprint({file}) + ' ' + file.first + '\n';
  return lines;
}

std::vector<detail::ShaderVariant> VariantsOf(std::string_view file) {
  using detail::Features, detail::ShaderKind;
  std::vector<detail::ShaderVariant> variants;
  for (const auto& [name, code] : detail::ShippedShaders()) {
    const std::string_view stem = name.substr(0, name.find('.')), rest = name.substr(stem.size());
    if (file != std::string(stem) + ".hlsl" || rest.starts_with(".vs")) continue;
    const auto has = [&](std::string_view part) { return rest.find(part) != rest.npos; };
    variants.push_back(
        {file, rest.starts_with(".cs") ? ShaderKind::Compute : ShaderKind::Pixel,
         rest.substr(3).starts_with(".r") ? std::stoi(std::string(rest.substr(5))) : 0,
         has(".unorm."),
         has(".mixed.")      ? Features::Mixed
         : has(".group.")    ? Features::Group
         : has(".extended.") ? Features::Extended
                             : Features::Plain});
  }
  return variants;
}

fs::path AcceptedFile(const fs::path& folder, const detail::ShaderVariant& variant) {
  return folder / "accepted" / (detail::VariantName(variant) + ".cso");
}

fs::path RevisionsFile(const fs::path& folder, const detail::ShaderVariant& variant) {
  return AcceptedFile(folder, variant).replace_extension(".revisions");
}

std::string RevisionsOf(const detail::ShaderVariant& variant) {
  return detail::RevisionsOf(detail::WithIncludes(detail::EmbeddedShaders(), variant.file));
}

bool FitsItsPass(const fs::path& folder, const detail::ShaderVariant& variant) {
  const fs::path file = RevisionsFile(folder, variant);
  std::string recorded = fs::exists(file) ? ReadFile(file, 1 << 16) : "";
  std::erase(recorded, '\r');
  return recorded == RevisionsOf(variant);
}

Bytecodes ReadAccepted(const fs::path& folder) {
  Bytecodes accepted;
  if (folder.empty()) return accepted;
  for (const auto& [name, text] : detail::EmbeddedShaders()) {
    for (const detail::ShaderVariant& variant : VariantsOf(name)) {
      const fs::path file = AcceptedFile(folder, variant);
      if (!fs::exists(file)) continue;
      if (!FitsItsPass(folder, variant)) {
        throw InputError(
            "{}: was accepted with an earlier release, or a later one, and no longer fits its "
            "pass. "
            "Look at what your edits draw now, and run verify --accept again",
            file);
      }
      try {
        reference::dxbc::ReadProgram(accepted[detail::VariantName(variant)] =
                                         ReadFile(file, 1 << 24));
      } catch (const reference::dxbc::Refusal& refusal) {
        throw InputError("{}: {}; run verify --accept again", file, refusal.what());
      }
    }
  }
  return accepted;
}

std::string ShippedCompiler() {
  const std::string& line = ShippedNotes().at("compiler.txt");
  return line.substr(0, line.find('\n'));
}

}  // namespace glassproof
