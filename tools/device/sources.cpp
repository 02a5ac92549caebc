#include "device/sources.h"

#include <string>
#include <utility>

#include "check/function_call.h"
#include "device/glsl.h"
#include "device/hlsl_source.h"
#include "device/translation.h"
#include "io/text.h"

namespace glassproof {

ShaderLoader LoaderOf(const SharedCompiler& compiler) {
  return [compiler](const JobPass& pass, const CompiledShader* pixel) {
    if (pass.function.empty()) return LoadShader(compiler, pass, pixel);
    const PassSource source = Preprocess(compiler, pass);
    if (source.code.empty())
      throw InputError("{}: is not HLSL, so no function of it can be called", pass.shader);
    return CompileCall(pass, source.code, [&](const JobPass& caller, const std::string& more) {
      return CompileShader(compiler, caller, source.text + more);
    });
  };
}

PassSource Preprocess(const SharedCompiler& compiler, const JobPass& pass) {
  const std::string bytes = ReadFile(pass.shader, kMostShaderBytes),
                    extension = Lowercase(ToUtf8(pass.shader.extension()));
  if (bytes.starts_with("DXBC") || IsSpirv(bytes) || extension == ".cso" || extension == ".spv")
    return {};
  const HlslSource source{compiler, pass, Decoded(pass.shader, bytes)};
  if (IsGlsl(pass.shader, source.text)) return {source.text};
  HlslSource::Product product = source.Preprocess();
  PassSource result{source.text, product.bytes + '\n', {}, std::move(product.included)};
  for (const auto& [name, path] : *source.includes) result.includes.push_back(PathFromUtf8(path));
  return result;
}

void CompileAsLibrary(const SharedCompiler& compiler, JobPass pass) {
  pass.entry = "GlassproofNothing", pass.stage = dxbc::Stage::Pixel;
  CompileShader(
      compiler, pass,
      Preprocess(compiler, pass).text + "float GlassproofNothing() : SV_Target { return 0; }\n");
}

}  // namespace glassproof
