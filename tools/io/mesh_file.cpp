#include "io/mesh_file.h"

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "io/reading.h"
#include "io/text.h"

namespace glassproof {
namespace {

using Eigen::Vector3d;

Vector3d VectorAt(const MeshFile::Attribute& attribute, std::size_t vertex) {
  const float* numbers = &attribute.numbers[vertex * attribute.components];
  return {numbers[0], numbers[1], attribute.components > 2 ? numbers[2] : 0};
}

void SetVector(MeshFile::Attribute& attribute, std::size_t vertex, const Vector3d& vector) {
  for (int axis = 0; axis < 3; ++axis)
    attribute.numbers[vertex * attribute.components + axis] = static_cast<float>(vector[axis]);
}

// The vertices at which it is zero, as it is everywhere if it had to be added.
std::vector<std::size_t> Gaps(MeshFile& mesh, const std::string& semantic, int components) {
  MeshFile::Attribute& attribute = mesh.attributes[semantic];
  attribute.components = components;
  attribute.numbers.resize(mesh.vertices * components);
  std::vector<std::size_t> gaps;
  for (std::size_t vertex = 0; vertex < mesh.vertices; ++vertex) {
    if (VectorAt(attribute, vertex).isZero(0)) gaps.push_back(vertex);
  }
  return gaps;
}

using Corners = std::span<const std::uint32_t, 3>;

Vector3d EdgeTo(int corner, Corners corners, const MeshFile::Attribute& attribute) {
  return VectorAt(attribute, corners[corner]) - VectorAt(attribute, corners[0]);
}

// At each vertex, over the triangles that meet there.
std::vector<Vector3d> Summed(const MeshFile& mesh, const auto& of_triangle) {
  std::vector<Vector3d> sums(mesh.vertices, Vector3d::Zero());
  for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
    const Corners corners(&mesh.indices[first], 3);
    const Vector3d term = of_triangle(corners);
    for (const std::uint32_t vertex : corners) sums[vertex] += term;
  }
  return sums;
}

void CompleteNormals(MeshFile& mesh) {
  const std::vector<std::size_t> gaps = Gaps(mesh, "NORMAL0", 3);
  if (gaps.empty()) return;
  const MeshFile::Attribute& positions = mesh.attributes["POSITION0"];
  MeshFile::Attribute& normals = mesh.attributes["NORMAL0"];
  const std::vector<Vector3d> sums = Summed(mesh, [&](Corners corners) {
    return EdgeTo(1, corners, positions).cross(EdgeTo(2, corners, positions));
  });
  for (const std::size_t vertex : gaps) {
    const Vector3d& sum = sums[vertex];
    SetVector(normals, vertex, sum.squaredNorm() > 0 ? sum.normalized() : Vector3d(0, 0, 1));
  }
}

void CompleteTangents(MeshFile& mesh) {
  const std::vector<std::size_t> gaps = Gaps(mesh, "TANGENT0", 4);
  if (gaps.empty()) return;
  const MeshFile::Attribute &positions = mesh.attributes["POSITION0"],
                            &normals = mesh.attributes["NORMAL0"],
                            &coordinates = mesh.attributes["TEXCOORD0"];
  MeshFile::Attribute& tangents = mesh.attributes["TANGENT0"];
  const auto growth_of = [&](int axis) {
    return Summed(mesh, [&](Corners corners) -> Vector3d {
      const Vector3d a = EdgeTo(1, corners, coordinates), b = EdgeTo(2, corners, coordinates);
      const int other = 1 - axis;
      const Vector3d direction =
          EdgeTo(1, corners, positions) * b[other] - EdgeTo(2, corners, positions) * a[other];
      return direction * std::copysign(1.0, a[axis] * b[other] - b[axis] * a[other]);
    });
  };
  const std::vector<Vector3d> right = growth_of(0), down = growth_of(1);
  for (const std::size_t vertex : gaps) {
    const Vector3d normal = VectorAt(normals, vertex).normalized(),
                   along = right[vertex].normalized();
    const Vector3d flat = along - normal * normal.dot(along);
    const Vector3d tangent = flat.norm() > 1e-6 ? flat.normalized() : normal.unitOrthogonal();
    SetVector(tangents, vertex, tangent);
    tangents.numbers[4 * vertex + 3] = normal.cross(tangent).dot(down[vertex]) > 0 ? -1.0f : 1.0f;
  }
}

}  // namespace

void CheckMeshSize(std::size_t vertices, std::size_t indices) {
  if (vertices > kMaxMeshVertices)
    throw InputError("the mesh has more than {} vertices, which is the limit", kMaxMeshVertices);
  if (indices > kMaxMeshIndices)
    throw InputError("the mesh has more than {} triangles, which is the limit",
                     kMaxMeshIndices / 3);
}

MeshFile Completed(MeshFile mesh) {
  if (mesh.indices.empty()) throw InputError("the mesh has no triangles");
  for (const auto& [semantic, attribute] : mesh.attributes) {
    const auto odd =
        std::ranges::find_if(attribute.numbers, [](float x) { return !std::isfinite(x); });
    if (odd != attribute.numbers.end()) {
      throw InputError("{} of vertex {} is not finite", semantic,
                       (odd - attribute.numbers.begin()) / attribute.components);
    }
  }
  CompleteNormals(mesh);
  if (mesh.attributes.contains("TEXCOORD0")) CompleteTangents(mesh);
  return mesh;
}

MeshFile ReadMesh(const fs::path& file) {
  const std::string extension = Lowercase(ToUtf8(file.extension()));
  if (extension != ".obj" && extension != ".gltf" && extension != ".glb")
    throw InputError("{}: a mesh is an .obj, .gltf or .glb file", file);
  const std::string bytes = ReadFile(file, kMaxMeshBytes);
  return Naming(file, [&] {
    RefuseStandIn(bytes);
    return extension == ".obj" ? DecodeObj(bytes) : DecodeGltf(bytes, file.parent_path());
  });
}

}  // namespace glassproof
