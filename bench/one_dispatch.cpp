#include "bench/one_dispatch.h"

namespace glassproof {

OneDispatchTrial::OneDispatchTrial(Gpu& gpu, const SharedCompiler& compiler)
    : gpu_(gpu), single_(gpu.Device()) {
  const ShaderSources own{
#include "bench_shaders.inc"
  };
  ShaderSources sources = detail::EmbeddedShaders();
  sources["frost.hlsli"] = own.at("one_dispatch.hlsl");
  single_.Encoder().executor.Shaders().SetCompiler(compiler);
  single_.SetShaders(sources);
}

void OneDispatchTrial::Run(detail::Frame frame, bool in_one) {
  for (detail::Element& element : frame.elements) {
    GlassConfig& material = std::get<detail::Panel>(element).config;
    material.blur = in_one ? 0 : 1.5f;
    material.dispersion = 0;
  }
  in_one ? single_.Draw(frame) : gpu_.Draw(frame);
}

}  // namespace glassproof
