#include "glass/d3d11/edit_coverage.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "device/compiler.h"
#include "glass/hlsl_edits.h"
#include "reference/dxbc/program.h"

namespace glassproof {
namespace {

using detail::Executor, detail::ShaderVariant;

constexpr ShaderVariant kTriangle{kVertexShader, detail::ShaderKind::Vertex};

ShaderSources With(ShaderSources sources, const std::string& file, std::string text) {
  sources[file] = std::move(text);
  return sources;
}

// `sources`, but for the edits whose old text this program has.
ShaderSources KnownOriginals(ShaderSources sources) {
  const ShaderSources& embedded = detail::EmbeddedShaders();
  const std::set<std::string> lost = EditedFiles(embedded);
  for (const std::string& file : EditedFiles(sources)) {
    if (!lost.contains(file)) sources[file] = embedded.contains(file) ? embedded.at(file) : "";
  }
  return sources;
}

std::string ShippedCode(const ShaderVariant& variant) {
  for (const auto& [name, code] : detail::ShippedShaders()) {
    if (name.substr(0, name.rfind('.', name.rfind('.') - 1)) != detail::VariantName(variant))
      continue;
    return std::string(reference::dxbc::CodeOf(std::string(code.begin(), code.end())));
  }
  return "";
}

std::vector<ShaderVariant> AllVariants() {
  std::vector variants{kTriangle};
  for (const auto& [file, text] : detail::EmbeddedShaders()) {
    const std::vector<ShaderVariant> own = VariantsOf(file);
    variants.insert(variants.end(), own.begin(), own.end());
  }
  return variants;
}

// An occlusion query would be quicker, but now and then showed a trap as sprung on lavapipe.
std::size_t PixelsLeftOut(Gpu& gpu, Executor& executor, const PassCall& call) {
  gpu.Poison(*call.output);
  const Eigen::Array4f poison = gpu.Read(*call.output, Region::OfSize(1, 1))->View().Texel(0, 0);
  executor.Run(call);
  const SharedReadback drawn = gpu.Read(*call.output);
  std::size_t pixels = 0;
  drawn->bounds.ForEach([&, texels = drawn->View()](int x, int y) {
    const Eigen::Array4f texel = texels.Texel(x, y);
    if (std::isnan(poison[0]) ? std::isnan(texel[0]) : (texel == poison).all()) ++pixels;
  });
  return pixels;
}

bool SpringsTrap(Gpu& gpu, Executor& trapper, const PassCall& call) {
  if (!call.compute)
    return PixelsLeftOut(gpu, trapper, call) > PixelsLeftOut(gpu, gpu.Executor(), call);

  const Surface trap = Surface::Create(gpu.Device(), "trap", 1, 1, DXGI_FORMAT_R32_FLOAT);
  ID3D11UnorderedAccessView* const none = nullptr;
  gpu.Poison(trap);
  gpu.Context()->CSSetUnorderedAccessViews(kTrapSlot, 1, trap.uav.GetAddressOf(), nullptr);
  trapper.Run(call);
  gpu.Context()->CSSetUnorderedAccessViews(kTrapSlot, 1, &none, nullptr);
  return gpu.Read(trap)->View().Texel(0, 0)[0] == 1;
}

}  // namespace

EditCoverage::EditCoverage(const ShaderSources& before, const ShaderSources& after,
                           Compiler compiler)
    : before_(before), after_(after), choice_(compiler) {
  before_.insert(after.begin(), after.end());  // a file that one lacks, the other may include
  after_.insert(before.begin(), before.end());
  for (const auto& [file, text] : after) {
    const std::string old_text = before.contains(file) ? before.at(file) : "";
    if (text == old_text) continue;
    for (int number = 0; HlslEdit & edit : EditsBetween(old_text, text)) {
      Site& site = sites_.emplace_back();
      site.edit = {.file = file, .number = ++number, .line = edit.line, .removed = edit.removed};
      site.undone = With(after_, file, std::move(edit.undone));
      if (!edit.trapped.empty() && file != kVertexShader)
        site.trapped = With(edit.removed ? before_ : after_, file, std::move(edit.trapped));
    }
  }
}

EditCoverage::EditCoverage(const ShaderSources& after, Compiler compiler)
    : EditCoverage(KnownOriginals(after), after, compiler) {
  const std::set<std::string> lost = EditedFiles(detail::EmbeddedShaders());
  for (const std::string& file : EditedFiles(after)) {
    if (lost.contains(file)) sites_.emplace_back().edit.file = file;
  }
}

std::shared_ptr<const detail::ShaderCompiler> EditCoverage::CompilerInUse() {
  return compiler_ ? compiler_ : compiler_ = LoadCompiler(choice_);
}

// Never the shipped bytecode, which another compiler may have made.
const std::optional<std::string>& EditCoverage::CodeOf(const ShaderSources& sources,
                                                       const ShaderVariant& variant) {
  const ShaderSources files = detail::WithIncludes(sources, variant.file);
  const auto [code, is_new] = codes_.try_emplace(detail::BytecodeName(variant, files));
  if (!is_new) return code->second;
  const auto compiler = CompilerInUse();
  try {
    code->second = reference::dxbc::CodeOf(compiler->Compile(files, variant));
  } catch (const detail::ShaderFailure&) {  // it stays empty
  }
  return code->second;
}

// An edit that cannot be undone by itself, as a part of a renaming, goes by all the edits together.
bool EditCoverage::Changes(const Site& site, const ShaderVariant& variant) {
  if (!detail::WithIncludes(after_, variant.file).contains(site.edit.file)) return false;
  const std::optional<std::string>& now = CodeOf(after_, variant);
  if (!site.undone) return now != ShippedCode(variant);
  const std::optional<std::string>& undone = CodeOf(*site.undone, variant);
  if (now && undone == now) return false;
  return !now || now != CodeOf(before_, variant);
}

// Where a trap does not compile, the variant's running has to do.
bool EditCoverage::Reaches(Gpu& gpu, const PassCall& call, Site& site) {
  if (!site.trapped) return true;
  const auto [trapper, is_new] = site.trappers.try_emplace(&gpu, gpu.Device());
  detail::ShaderLibrary& shaders = trapper->second.Shaders();
  if (is_new) {
    shaders.SetCompiler(CompilerInUse());
    shaders.SetSources(*site.trapped);
  }
  try {
    shaders.Get(Executor::VariantOf(call));
  } catch (const detail::ShaderFailure&) {
    return true;
  }
  return SpringsTrap(gpu, trapper->second, call);
}

void EditCoverage::Note(Gpu& gpu, PassCall call, DXGI_FORMAT target) {
  if (call.spec->shader.empty() || call.region.Empty()) return;
  const std::lock_guard lock(mutex_);
  if (std::ranges::all_of(sites_, [](const Site& site) { return site.edit.ran; })) return;
  const Surface spare = Surface::Create(gpu.Device(), "spare output", call.output->width,
                                        call.output->height, target);
  call.output = &spare;
  for (Site& site : sites_) {
    if (site.edit.ran) continue;
    const ShaderVariant variant = Executor::VariantOf(call);
    if (!call.compute && Changes(site, kTriangle)) {
      site.edit.ran = true;
    } else if (Changes(site, variant)) {
      site.tried.insert(variant);
      site.edit.ran = Reaches(gpu, call, site);
    }
    if (site.edit.ran) site.trappers.clear();
  }
}

std::vector<ShaderEdit> EditCoverage::Conclude(const Bytecodes& accepted) {
  std::vector<ShaderEdit> edits;
  const std::vector<ShaderVariant> variants = AllVariants();
  for (Site& site : sites_) {
    // The compiler drops a trap, and so the edit, from code that no thread can come to.
    const auto holds_it = [&](const ShaderVariant& variant) {
      return Changes(site, variant) && (!site.trapped || !CodeOf(*site.trapped, variant) ||
                                        CodeOf(*site.trapped, variant) !=
                                            CodeOf(site.edit.removed ? before_ : after_, variant));
    };
    if (!site.edit.ran) {
      const auto ran = [&](const ShaderVariant& variant) { return site.tried.contains(variant); };
      std::vector<ShaderVariant> ordered = variants;
      std::ranges::stable_partition(ordered, ran);
      const auto found = std::ranges::find_if(ordered, holds_it);
      if (found == ordered.end()) continue;
      site.edit.accepted = std::ranges::any_of(variants, [&](const ShaderVariant& variant) {
        const auto record = accepted.find(detail::VariantName(variant));
        return record != accepted.end() && holds_it(variant) &&
               CodeOf(after_, variant) == reference::dxbc::CodeOf(record->second);
      });
      const std::string name = detail::VariantName(*found);
      site.edit.why_not = ran(*found) ? name + " ran, but no pixel took this branch"
                                      : "no scene ran a shader that it changes, such as " + name;
    }
    edits.push_back(site.edit);
  }
  return edits;
}

}  // namespace glassproof
