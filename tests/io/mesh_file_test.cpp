#include "io/mesh_file.h"

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/io/mesh_samples.h"
#include "tests/io/scratch.h"

namespace glassproof {
namespace {

using MeshFiles = ScratchTest;
using Floats = std::vector<float>;
using Indices = std::vector<std::uint32_t>;

Floats AtVertex(const MeshFile& mesh, const char* semantic, std::size_t vertex) {
  const MeshFile::Attribute& attribute = mesh.attributes.at(semantic);
  const float* first = &attribute.numbers.at(vertex * attribute.components);
  return {first, first + attribute.components};
}

TEST_F(MeshFiles, EveryKindOfFileGivesTheSameSquare) {
  Write("a b.bin", SquareBuffer());
  for (const fs::path& file :
       {Write("square.OBJ", kSquareObj), Write("inline.gltf", SquareGltf().Json()),
        Write("marked.gltf", "\xef\xbb\xbf" + SquareGltf().Json()),
        Write("apart.gltf", SquareGltf{.uri = "a%20b.bin"}.Json()),
        Write("square.glb", SquareGltf().Binary())}) {
    SCOPED_TRACE(ToUtf8(file));
    const MeshFile mesh = ReadMesh(file);
    ASSERT_EQ(mesh.vertices, 4u);
    EXPECT_EQ(mesh.indices.size(), 6u);
    EXPECT_EQ(mesh.attributes.size(), 4u);
    for (std::size_t vertex = 0; vertex < 4; ++vertex) {
      const Floats position = AtVertex(mesh, "POSITION0", vertex);
      EXPECT_EQ(AtVertex(mesh, "TEXCOORD0", vertex), (Floats{position[0], 1 - position[1]}));
      EXPECT_EQ(AtVertex(mesh, "NORMAL0", vertex), (Floats{0, 0, 1}));
      EXPECT_EQ(AtVertex(mesh, "TANGENT0", vertex), (Floats{1, 0, 0, 1}));
    }
  }
}

TEST_F(MeshFiles, NodesPlaceTheirMeshesAndAMirrorKeepsThemFacingOut) {
  const MeshFile mesh = DecodeGltf(SquareGltf{.nodes = R"({"mesh": 0, "translation": [0, 0, 5],
      "children": [1]}, {"mesh": 0, "scale": [-2, 1, 1]}, {"mesh": 0})"}
                                       .Json(),
                                   folder);
  EXPECT_EQ(mesh.indices, (Indices{0, 1, 2, 2, 1, 3, 4, 6, 5, 6, 7, 5}));
  EXPECT_EQ(AtVertex(mesh, "POSITION0", 3), (Floats{1, 1, 5}));
  EXPECT_EQ(AtVertex(mesh, "POSITION0", 7), (Floats{-2, 1, 5}));
  EXPECT_EQ(AtVertex(mesh, "NORMAL0", 7), (Floats{0, 0, 1}));
  EXPECT_EQ(AtVertex(mesh, "TANGENT0", 7), (Floats{-1, 0, 0, -1}));
}

TEST_F(MeshFiles, GivenNormalsStayAtRightAnglesUnderAnUnevenScale) {
  std::string json = SquareGltf{.nodes = R"({"mesh": 0, "scale": [3, 4, 1]})"}.Json();
  json.insert(json.find("\"TEXCOORD_0"), "\"NORMAL\": 0, ");
  EXPECT_EQ(AtVertex(DecodeGltf(json, folder), "NORMAL0", 3), (Floats{0.8f, 0.6f, 0}));
}

TEST_F(MeshFiles, StripsAndFansBecomeLists) {
  EXPECT_EQ(DecodeGltf(SquareGltf{.primitive = R"("mode": 5)"}.Json(), folder).indices,
            (Indices{0, 1, 2, 1, 3, 2}));
  EXPECT_EQ(DecodeGltf(SquareGltf{.primitive = R"("mode": 6)"}.Json(), folder).indices,
            (Indices{1, 2, 0, 2, 3, 0}));
}

TEST_F(MeshFiles, SparseSubstitutesArePackedWhateverTheyReplace) {
  const MeshFile mesh = DecodeGltf(SquareGltf{.positions = kSparsePositions}.Json(), folder);
  EXPECT_EQ(mesh.attributes.at("POSITION0").numbers, (Floats{7, 8, 9, 4, 5, 6, 0, 1, 0, 1, 1, 0}));
}

TEST_F(MeshFiles, ObjTakesCommentsJoinedLinesColoursAndIndicesFromTheEnd) {
  const MeshFile mesh = DecodeObj(
      "v 0 0 0 1 0 0 # red\r\n\tv +1 0 0 0 1 0\rv 0 .5e1 0 0 0 1\nvn 0 1 0\nf -3//1 \\\n -2//1 -1 "
      "# end");
  EXPECT_EQ(mesh.attributes.at("POSITION0").numbers, (Floats{0, 0, 0, 1, 0, 0, 0, 5, 0}));
  EXPECT_EQ(mesh.attributes.at("NORMAL0").numbers, (Floats{0, 1, 0, 0, 1, 0, 0, 0, 1}));
  EXPECT_EQ(AtVertex(mesh, "COLOR0", 1), (Floats{0, 1, 0, 1}));
  EXPECT_FALSE(mesh.attributes.contains("TANGENT0"));
}

TEST_F(MeshFiles, ABadObjIsRefusedAtItsLine) {
  const auto refusal = [&](const std::string& last) {
    return Refusal([&] { ReadMesh(Write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\n" + last)); });
  };
  EXPECT_TRUE(Contains(refusal(""), "a.obj: the mesh has no triangles"));
  EXPECT_TRUE(Contains(refusal("f 1 2"), "line 4: a face has from 3"));
  EXPECT_TRUE(Contains(refusal("f 1 2 4"), "line 4: a face names v 4, but 3 come before"));
  EXPECT_TRUE(Contains(refusal("f 0 1 2"), "names v 0"));
  EXPECT_TRUE(Contains(refusal("f 1/1 2/1 3/1"), "names vt 1"));
  EXPECT_TRUE(Contains(refusal("f 1 2 3.5"), "is not a corner"));
  EXPECT_TRUE(Contains(refusal("v 1 2"), "line 4: v has too few numbers"));
  EXPECT_TRUE(Contains(refusal("v 1,5 2 3"), "write a point"));
  EXPECT_TRUE(Contains(refusal("v nan 2 3"), "not a finite number"));
}

TEST_F(MeshFiles, ABadGltfIsRefusedByItsCause) {
  const auto refusal = [&](const SquareGltf& gltf) {
    return Refusal([&] { ReadMesh(Write("a.gltf", gltf.Json())); });
  };
  for (const std::string name : {"KHR_draco_mesh_compression", "EXT_meshopt_compression"})
    EXPECT_TRUE(Contains(refusal({.more = R"(, "extensionsRequired": [")" + name + "\"]"}), name));
  Write("short.bin", SquareBuffer().substr(1));
  EXPECT_TRUE(
      Contains(refusal({.uri = "short.bin"}), "short.bin: is truncated: it has 115 bytes of 116"));
  EXPECT_TRUE(Contains(refusal({.uri = "lost.bin"}), "lost.bin: no such file"));
  EXPECT_TRUE(Contains(refusal({.uri = "scheme://a.bin"}), "neither a file nor"));
  EXPECT_TRUE(Contains(refusal({.count = "3"}), "an index or a range lies beyond"));
  EXPECT_TRUE(Contains(refusal({.count = "4611686018427387905"}), "beyond the limit"));
  EXPECT_TRUE(Contains(refusal({.primitive = R"("mode": 1)"}), "no triangles"));
  EXPECT_TRUE(
      Contains(refusal({.nodes = R"({"mesh": 0, "translation": [1e39, 0, 0]})"}), "is not finite"));

  const std::string whole = SquareGltf().Binary();
  for (std::size_t size = 0; size < whole.size(); size += 7)
    EXPECT_TRUE(Contains(Refusal([&] { DecodeGltf(whole.substr(0, size), folder); }), "truncated"))
        << size;
}

TEST_F(MeshFiles, TooManyVerticesAreRefusedBeforeTheirBufferIsRead) {
  std::string json = SquareGltf{.count = "4194305", .uri = "lost.bin"}.Json();
  json.replace(json.find(": 80, \"byteStride"), 4, ": 90000000");
  json.replace(json.find(": 116"), 5, ": 90000000");
  EXPECT_TRUE(Contains(Refusal([&] { DecodeGltf(json, folder); }), "more than 4194304 vertices"));
}

}  // namespace
}  // namespace glassproof
