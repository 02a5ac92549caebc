#include <Eigen/Geometry>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>

#include "check/meshes.h"

namespace glassproof {
namespace {

using Eigen::Vector3f;

struct SurfacePoint {
  Vector3f position, normal, tangent;
};

// A grid of quads over u and v, which goes down the picture.
void AddPatch(MeshFile& mesh, int columns, int rows, const auto& surface) {
  const auto add = [&](const char* semantic, std::initializer_list<float> numbers) {
    MeshFile::Attribute& attribute = mesh.attributes[semantic];
    attribute.components = static_cast<int>(numbers.size());
    attribute.numbers.insert(attribute.numbers.end(), numbers);
  };
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      const float u = static_cast<float>(column) / static_cast<float>(columns),
                  v = static_cast<float>(row) / static_cast<float>(rows);
      const auto [position, normal, tangent] = surface(u, v);
      add("POSITION0", {position.x(), position.y(), position.z()});
      add("NORMAL0", {normal.x(), normal.y(), normal.z()});
      add("TANGENT0", {tangent.x(), tangent.y(), tangent.z(), 1});
      add("TEXCOORD0", {u, v});
      const auto corner = static_cast<std::uint32_t>(mesh.vertices++), above = corner - columns - 1;
      if (row > 0 && column > 0)
        mesh.indices.insert(mesh.indices.end(),
                            {above - 1, corner - 1, corner, above - 1, corner, above});
    }
  }
}

void AddFace(MeshFile& mesh, const Vector3f& normal, const Vector3f& tangent, float distance) {
  AddPatch(mesh, 4, 4, [&](float u, float v) -> SurfacePoint {
    return {distance * normal + (2 * u - 1) * tangent + (1 - 2 * v) * normal.cross(tangent), normal,
            tangent};
  });
}

}  // namespace

MeshFile MeshNamedBy(const JobDraw& draw) {
  if (!draw.file.empty()) return ReadMesh(draw.file);
  MeshFile mesh{};
  if (draw.shape == BuiltInMesh::Quad || draw.shape == BuiltInMesh::Screen) {
    AddFace(mesh, Vector3f::UnitZ(), Vector3f::UnitX(), 0);
  } else if (draw.shape == BuiltInMesh::Cube) {
    for (int face = 0; face < 6; ++face)
      AddFace(mesh, Vector3f::Unit(face / 2) * (face % 2 ? -1 : 1),
              Vector3f::Unit(face < 2 ? 2 : 0), 1);
  } else {
    // Its seam is at the back. Its poles are small holes, so that no triangle is empty.
    AddPatch(mesh, 20, 10, [](float u, float v) -> SurfacePoint {
      constexpr auto kPi = std::numbers::pi_v<float>;
      const float around = (2 * u - 1) * kPi, up = (0.49f - 0.98f * v) * kPi;
      const Vector3f normal(std::sin(around) * std::cos(up), std::sin(up),
                            std::cos(around) * std::cos(up));
      return {normal, normal, {std::cos(around), 0, -std::sin(around)}};
    });
  }
  return mesh;
}

}  // namespace glassproof
