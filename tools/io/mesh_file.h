// OBJ and glTF meshes. Failures throw InputError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"

namespace glassproof {

inline constexpr std::size_t kMaxMeshVertices = std::size_t{1} << 22;
inline constexpr std::size_t kMaxMeshIndices = 3 * kMaxMeshVertices;
inline constexpr std::size_t kMaxMeshBytes = std::size_t{1} << 30;  // of a file, or all its buffers

// Its axes are the file's: right-handed, with front faces counter-clockwise.
struct MeshFile {
  struct Attribute {
    int components = 0;
    bool integers = false;
    std::vector<float> numbers;  // finite
  };

  std::size_t vertices = 0;
  // By semantic. There are always POSITION0 and NORMAL0. TEXCOORD0 starts at the top left, and
  // comes with TANGENT0, where cross(normal, xyz) * w points up the picture. COLORn, BLENDINDICESn
  // and BLENDWEIGHTn have four components.
  std::map<std::string, Attribute> attributes;
  std::vector<std::uint32_t> indices;  // a list of triangles
};

// Every triangle of an .obj, or of the default scene of a .gltf or .glb, where its nodes put it.
MeshFile ReadMesh(const fs::path& file);

// The other files that a mesh is read from: the buffers of a glTF. None if it is damaged.
std::vector<fs::path> BuffersOfMesh(const fs::path& file);

// These errors give the cause alone. A glTF's buffers are in `folder`.
MeshFile DecodeObj(std::string_view bytes);
MeshFile DecodeGltf(std::string_view bytes, const fs::path& folder);

// For those two.
void CheckMeshSize(std::size_t vertices, std::size_t indices);
// Checks the numbers, and computes each normal and tangent that is absent or zero.
MeshFile Completed(MeshFile mesh);

}  // namespace glassproof
