// Any bytes are either refused or a sound mesh.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <string_view>

#include "io/mesh_file.h"
#include "tests/io/mesh_samples.h"

using namespace glassproof;

namespace {

void TryMesh(const auto& decode) try {
  const MeshFile mesh = decode();
  if (mesh.indices.size() % 3 != 0 || std::ranges::max(mesh.indices) >= mesh.vertices) std::abort();
  for (const auto& [semantic, attribute] : mesh.attributes) {
    if (attribute.numbers.size() != mesh.vertices * attribute.components ||
        !std::ranges::all_of(attribute.numbers, [](float x) { return std::isfinite(x); }))
      std::abort();
  }
} catch (const InputError&) {
  return;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  WriteFile("corpus/square.obj", kSquareObj);
  WriteFile("corpus/pentagon.obj",
            "v 0 0 0 1 1 1\nv 2 0 0 1 1 1\nv 1 1 0 1 1 1\nv 2 2 0 1 1 1\nv 0 2 1 1 1 1\nvn 0 0 "
            "1\nf 1//1 2//1 3 -2 -1\n");
  WriteFile("corpus/square.glb", SquareGltf().Binary());
  WriteFile("corpus/sparse.gltf",
            SquareGltf{.primitive = R"("mode": 5)", .positions = kSparsePositions}.Json());
  WriteFile(
      "corpus/nodes.gltf",
      SquareGltf{
          .nodes =
              R"({"children": [1], "rotation": [0, 1, 0, 0]}, {"mesh": 0, "scale": [-2, 1, 1]})"}
          .Json());
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  const std::string_view bytes(data, size);
  TryMesh([&] { return DecodeObj(bytes); });
  TryMesh([&] { return DecodeGltf(bytes, "no such folder"); });
  return 0;
}
