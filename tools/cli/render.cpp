#include "reference/glass/render.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>
#include "cli/commands.h"
#include "glass/memory_need.h"
#include "glass/oracles.h"
#include "glass/scene_file.h"
#include "io/image_file.h"
#include "io/outputs.h"
#include "io/progress.h"
#include "judge/judge.h"

#ifdef _WIN32
#include "glass/d3d11/gpu.h"
#endif

namespace glassproof {
namespace {

struct RenderOptions {
  GpuOptions gpu;
  fs::path scene, output;
  fs::path dump;  // may be empty
  bool reference = false;
  Path path = Path::Auto;
};

// A later pass of the same name replaces an earlier one.
reference::Observer DumpTo(const fs::path& folder) {
  return [folder](int element, std::string_view pass, const Texture& drawn) {
    WritePng(folder / fmt::format("{}-{}.png", element, pass), Depict(QuantityOf(pass), drawn));
    if (pass != "sdf") return;
    WritePfm(folder / fmt::format("{}-distance.pfm", element),
             Image<float>::Of(drawn.Bounds(), [&](int x, int y) { return drawn.low(x, y)[0]; }));
  };
}

void ClaimDump(const fs::path& folder, const Scene& scene, const std::vector<fs::path>& inputs) {
  ClaimFolder(folder, {}, {});
  std::vector<fs::path> files = Matching(folder, {"*-*.png", "*-distance.pfm"});
  std::erase_if(files, [&](const fs::path& file) {
    const std::string stem = Lowercase(ToUtf8(file.stem())), pass = stem.substr(stem.find('-') + 1);
    const long element = std::strtol(stem.c_str(), nullptr, 10);
    return stem != fmt::format("{}-{}", element, pass) || element > std::ssize(scene.elements) ||
           std::ranges::count(PassNames(), pass) == 0;
  });
  ClaimFiles(files, inputs);
}

Image8 RenderOnGpu([[maybe_unused]] const RenderOptions& options,
                   [[maybe_unused]] const Scene& scene,
                   [[maybe_unused]] const reference::Observer& dump) {
#ifdef _WIN32
  Gpu gpu(options.gpu);
  if (dump) {
    // Only the direct path has every pass. A tuned path that was asked for adds its own.
    Observe(gpu, scene, Path::Direct, dump);
    if (options.path > Path::Direct) Observe(gpu, scene, options.path, dump);
  }
  return gpu.Render(scene, options.path);
#else
  throw DeviceError("this build has no Direct3D 11; use --backend reference");
#endif
}

Status Render(const RenderOptions& options) {
  std::vector<fs::path> inputs;
  const Scene scene = ReadScene(options.scene, &inputs);
  ClaimFiles({options.output}, inputs);
  if (!options.dump.empty()) ClaimDump(options.dump, scene, inputs);
  CheckMemory(options.scene, scene,
              options.reference || !options.dump.empty() ? Work::Reference : Work::Render);

  Progress progress(ToUtf8(options.scene));
  progress.Reach("drawing");
  const reference::Observer dump = options.dump.empty() ? nullptr : DumpTo(options.dump);
  WritePng(options.output,
           options.reference ? reference::Render(scene, dump) : RenderOnGpu(options, scene, dump));
  return Status::Passed;
}

void DeclareRender(Command& command, RenderOptions& options) {
  command.File("scene", options.scene, "The scene file");
  command.File("-o,--out", options.output, "The PNG to write");
  command.Require();
  command.Choice("--backend", options.reference, {{"d3d11", false}, {"reference", true}},
                 "What draws it; d3d11 unless given");
  const std::map<std::string, Path> paths{{"auto", Path::Auto},
                                          {"direct", Path::Direct},
                                          {"pixel", Path::Pixel},
                                          {"compute", Path::Compute}};
  command.Choice("--path", options.path, paths, "How the GPU draws it; auto unless given");
  command.File("--dump", options.dump, "A folder for a picture of every pass");
  command.DeviceAndShaders(options.gpu);
}

}  // namespace

CommandSpec RenderCommand() { return SpecOf("render", "Draw a scene", DeclareRender, Render); }

}  // namespace glassproof
