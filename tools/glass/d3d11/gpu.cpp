#include "glass/d3d11/gpu.h"

#include <fmt/format.h>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "device/compiler.h"
#include "reference/glass/formats.h"

namespace glassproof {

DXGI_FORMAT TargetFormatOf(const Scene& scene) {
  constexpr DXGI_FORMAT kFormats[] = {detail::kRgba8, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                      detail::kRgb10A2, detail::kHalf4};
  return kFormats[static_cast<int>(scene.target.value_or(HostTarget{}).format)];
}

// With no folder of edits, to name a compiler is to ask for a trial of it.
Gpu::Gpu(const GpuOptions& options)
    : TestDevice(options),
      pipeline_(Device()),
      compile_all_(options.compile_all ||
                   (options.compiler != Compiler::Auto && options.shaders.empty())) {
  if (options.compiler != Compiler::Auto) compiler_ = LoadCompiler(options.compiler);
  SetShaders(ReadShaders(options.shaders));
  if (!options.ignore_accepted) accepted = ReadAccepted(options.shaders);
}

void Gpu::SetShaders(const ShaderSources& sources) {
  const std::vector<std::string> edited = ShadersToCompile(sources);
  if (!compiler_ && (compile_all_ || !edited.empty())) compiler_ = LoadCompiler(Compiler::Auto);
  std::string origin = "shipped bytecode, from " + ShippedCompiler();
  if (compile_all_) {
    origin = NameOf(*compiler_);
  } else if (!edited.empty()) {
    origin = fmt::format("{}, for {}; shipped bytecode for the rest", NameOf(*compiler_),
                         fmt::join(edited, ", "));
  }
  NoteShaders(ShaderHash(sources), origin);
  Configure(Executor().Shaders());
  pipeline_.SetShaders(sources);

  const std::set<std::string> edited_files = EditedFiles(sources);
  edits_ = {{"", {}}};
  for (const auto& [name, text] : sources) {
    std::vector<std::string>& edits = edits_[name];
    for (const auto& part : detail::WithIncludes(sources, name)) {
      if (edited_files.contains(part.first)) edits.push_back(part.first);
    }
  }
}

void Gpu::Configure(detail::ShaderLibrary& shaders) const {
  shaders.SetCompiler(compiler_);
  if (compile_all_) shaders.IgnoreShipped();
}

detail::Picture Gpu::PictureOf(const std::shared_ptr<const Image8>& image) {
  return image ? pictures_.Get(Device(), image) : detail::Picture{};
}

Surface Gpu::CreateTarget(const Scene& scene, DXGI_FORMAT format) const {
  return Surface::Create(Device(), "target", scene.width, scene.height,
                         format == DXGI_FORMAT_UNKNOWN ? TargetFormatOf(scene) : format);
}

void Gpu::Fill(const Surface& surface, const Texture& texels) const {
  const std::vector<std::uint8_t> bytes = Encode(FormatOf(surface.format), texels);
  Context()->UpdateSubresource(surface.texture.Get(), 0, nullptr, bytes.data(),
                               static_cast<UINT>(bytes.size() / surface.height), 0);
}

detail::Frame Gpu::FrameOf(const Scene& scene, Path path, const Surface& target) {
  pictures_.DropUnused();
  detail::Frame frame{detail::Background{scene.background, PictureOf(scene.background_image)},
                      target.rtv.Get(), target.uav.Get(), path, scene.light_angle};
  if (scene.target) {
    Scene bare = scene;
    bare.elements.clear();
    if (bare != backdrop_of_) Fill(backdrop_ = CreateTarget(scene), reference::HostBackdrop(scene));
    backdrop_of_ = std::move(bare);
    frame.backdrop = detail::HostBackdrop{backdrop_.srv.Get()};
    frame.white_level = scene.target->white_level;
  }
  for (const SceneElement& element : scene.elements) {
    if (const auto* layer = std::get_if<LayerElement>(&element)) {
      frame.elements.emplace_back(
          detail::Layer{layer->rect, layer->config, PictureOf(layer->image)});
    } else {
      frame.elements.emplace_back(std::get<PanelElement>(element));
    }
  }
  return frame;
}

void Gpu::Draw(const detail::Frame& frame, detail::Inspector inspector) {
  pipeline_.Encoder().inspector = std::move(inspector);
  pipeline_.Draw(frame);
  pipeline_.Encoder().inspector = {};
}

void Gpu::ListPasses(const Scene& scene, Path path, const detail::Inspector& visit) {
  pipeline_.ForgetResults();
  Draw(FrameOf(scene, path, CreateTarget(scene)), visit);
  pipeline_.ForgetResults();
}

Image8 Gpu::Render(const Scene& scene, Path path) {
  const Surface target = CreateTarget(scene);
  Poison(target);
  Draw(FrameOf(scene, path, target));
  if (!reference::MayBeTransparent(scene)) return Read(target)->ToImage8();
  const Texture held = Read(target)->Decode();
  return reference::PictureOf(reference::Drawn<double>(held.Bounds(), [&](int x, int y) {
    return reference::Unpacked<double>(held.Low(x, y), scene.target.value_or(HostTarget{}));
  }));
}

}  // namespace glassproof
