#include "check/stand_in.h"

#include <fmt/format.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "check/camera.h"
#include "check/meshes.h"
#include "check/ranges.h"

namespace glassproof {
namespace {

using dxbc::Value, dxbc::Varying, Eigen::Vector3f;

std::string InWords(const dxbc::Plane& plane) {
  std::string text =
      plane.corner != 0 || plane == dxbc::Plane{} ? fmt::format("{:.3g}", plane.corner) : "";
  for (const auto& [slope, name] : {std::pair{plane.across, "u"}, {plane.down, "v"}}) {
    if (slope != 0)
      text +=
          (text.empty() ? "" : " + ") + (slope == 1 ? name : fmt::format("{:.3g} {}", slope, name));
  }
  return text;
}

std::string InWords(const Facet& facet) {
  constexpr const char* kRoles[] = {"",
                                    "a unit vector",
                                    "a position on the mesh",
                                    "the mesh's normal",
                                    "the mesh's tangent",
                                    "the mesh's bitangent",
                                    "the direction of the eye"};
  return fmt::format("{}{}{}", kRoles[static_cast<int>(facet.role)],
                     facet.turns > 0 ? ", turned" : "", facet.reversed ? ", reversed" : "");
}

// Made-up planes lie within 0 and 1, but for a few texels.
dxbc::Planes Stretched(dxbc::Planes planes, dxbc::Scalar scalar, const ValueRange& range) {
  for (auto& [corner, across, down] : planes) {
    const double width = range.hi - range.lo;
    corner = scalar == dxbc::Scalar::Float
                 ? range.lo + std::clamp(corner, 0.0, 1 - across - down) * width
                 : NumberOf(Within(dxbc::Plane{corner}.Bits(scalar), scalar, range), scalar);
    across *= width, down *= width;
  }
  return planes;
}

// What the rasteriser makes by itself is not among the vertices.
bool ComesFromVertices(const Varying& input) {
  return !input.semantic.starts_with("SV_") || input.semantic.find("DISTANCE") != std::string::npos;
}

dxbc::Resource& AddVarying(dxbc::ShadedMesh& to, const std::string& semantic, int channels) {
  dxbc::Resource& varying = to.varyings[semantic] = {
      dxbc::Dimension::Buffer, FormatNamed("rgba32f"), {static_cast<int>(to.mesh->Shaded()), 1, 1}};
  varying.format.channels = channels;
  varying.values.resize(4 * to.mesh->Shaded());
  return varying;
}

void SetVector(dxbc::Resource& varying, std::size_t vertex, const auto& numbers) {
  for (int c = 0; c < numbers.size(); ++c)
    varying.values[4 * vertex + c] = Value::Exactly(numbers[c]);
}

// `coordinates(vertex)` gives u and v.
void AddPlanes(const dxbc::Program& program, const dxbc::Invocation& invocation,
               const auto& coordinates, dxbc::ShadedMesh& to) {
  for (const Varying& input : program.inputs) {
    if (!ComesFromVertices(input)) continue;
    dxbc::Resource& varying = AddVarying(to, input.semantic, input.Count());
    const dxbc::Planes planes = invocation.PlanesOf(input);
    for (std::size_t i = 0; i < varying.values.size(); ++i) {
      const auto [corner, across, down] = planes[i % 4];
      const Eigen::Vector2f at = coordinates(i / 4);
      varying.values[i] =
          Value::Exactly(dxbc::Plane{corner + across * at.x() + down * at.y()}.Bits(input.scalar));
    }
  }
}

}  // namespace

void BindPixelInputs(const JobPass& pass, const CompiledShader& shader, const Guess& guess,
                     bool on_mesh, BoundPass& bound) {
  CheckInputNames(pass, shader.program);
  for (const Varying& input : shader.program.inputs) {
    if (const auto given = GivenInput(pass, input)) {
      dxbc::Planes& planes = bound.invocation.inputs[input.semantic];
      for (int c = 0; c < input.Count(); ++c) planes[c] = {pass.inputs.at(input.semantic)[c]};
      continue;
    }
    if (!input.IsRead() || input.semantic.starts_with("SV_")) continue;
    if (const auto planes = guess.guesses.PlanesOf(guess.choice, input, bound.sizes))
      bound.invocation.inputs[input.semantic] = *planes;
    if (const auto range = RangeOf(pass, shader.program, input))
      bound.invocation.inputs[input.semantic] =
          Stretched(bound.invocation.PlanesOf(input), input.scalar, *range);
    if (input.semantic == "TEXCOORD0" && input.Count() <= 2 && input.scalar == dxbc::Scalar::Float)
      continue;
    const Facet facet = on_mesh ? guess.guesses.FacetOf(guess.choice, input) : Facet{};
    std::vector<std::string> parts;
    for (int c = 0; c < input.Count(); ++c)
      parts.push_back(InWords(bound.invocation.PlanesOf(input)[c]));
    const std::string value =
        facet.role == Role::Plain ? fmt::format("({})", fmt::join(parts, ", ")) : InWords(facet);
    bound.made_up.push_back({MadeUpInput::Kind::PixelInput, input.semantic, value,
                             fmt::format("{} is not given, so it is {}.", input.semantic, value)});
  }
}

std::shared_ptr<const dxbc::ShadedMesh> ScreenQuad(const dxbc::Program& program,
                                                   const dxbc::Invocation& invocation) {
  dxbc::Mesh mesh{.topology = dxbc::Topology::TriangleStrip, .call = {4}};
  mesh.Assemble();
  dxbc::ShadedMesh quad{std::make_shared<dxbc::Mesh>(mesh)};
  const auto corner = [](std::size_t vertex) {
    return Eigen::Vector2f(vertex % 2 ? 1 : 0, vertex < 2 ? 0 : 1);
  };
  AddPlanes(program, invocation, corner, quad);
  dxbc::Resource& positions = AddVarying(quad, "SV_POSITION0", 4);
  for (std::size_t vertex = 0; vertex < 4; ++vertex)
    SetVector(positions, vertex,
              Eigen::Vector4f(2 * corner(vertex).x() - 1, 1 - 2 * corner(vertex).y(), 0, 1));
  return std::make_shared<dxbc::ShadedMesh>(std::move(quad));
}

std::shared_ptr<const dxbc::ShadedMesh> StandInMesh(const JobPass& pass,
                                                    const dxbc::Program& program,
                                                    const MeshFile& file,
                                                    std::shared_ptr<const dxbc::Mesh> mesh,
                                                    const Guess& guess, const BoundPass& bound) {
  dxbc::ShadedMesh shaded{std::move(mesh)};
  const std::size_t count = shaded.mesh->Shaded();
  // What the file lacks comes from its normals.
  const auto vector = [&](const char* semantic, std::size_t vertex) {
    const auto found = file.attributes.find(semantic);
    const MeshFile::Attribute& attribute =
        found == file.attributes.end() ? file.attributes.at("NORMAL0") : found->second;
    const std::size_t index =
        (shaded.mesh->ids[vertex % shaded.mesh->ids.size()] + shaded.mesh->Base()) % file.vertices;
    Vector3f numbers = Vector3f::Zero();
    std::copy_n(&attribute.numbers[index * attribute.components], std::min(attribute.components, 3),
                numbers.data());
    return numbers;
  };
  AddPlanes(
      program, bound.invocation,
      [&](std::size_t vertex) { return vector("TEXCOORD0", vertex).head<2>().eval(); }, shaded);

  std::vector<Vector3f> points;
  for (std::size_t vertex = 0; vertex < count; ++vertex)
    points.push_back(vector("POSITION0", vertex));
  const Eigen::Matrix4f camera = CameraFor(points, bound.sizes.picture);
  dxbc::Resource& positions = AddVarying(shaded, "SV_POSITION0", 4);
  Eigen::AlignedBox3f box;
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    SetVector(positions, vertex, Eigen::Vector4f(camera * points[vertex].homogeneous()));
    box.extend(points[vertex]);
  }

  // An eye near the origin, where a made-up one is and that of view space too, sees what the camera
  // does.
  const auto world = [&](std::size_t vertex) -> Vector3f {
    return (points[vertex] - box.center()) * (1.5f / std::max(box.sizes().maxCoeff(), 1e-20f)) -
           2 * TowardTheEye();
  };
  for (const Varying& input : program.inputs) {
    const Facet facet = guess.guesses.FacetOf(guess.choice, input);
    if (facet.role == Role::Plain || !shaded.varyings.contains(input.semantic) ||
        pass.inputs.contains(input.semantic))
      continue;
    const ValueRange range =
        RangeOf(pass, program, input).value_or(ValueRange{-HUGE_VAL, HUGE_VAL});
    const Eigen::AngleAxisf turn(0.6f * static_cast<float>(facet.turns), Vector3f(0.6f, 0.8f, 0));
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
      const Vector3f normal = vector("NORMAL0", vertex);
      const Vector3f tangent = file.attributes.contains("TANGENT0") ? vector("TANGENT0", vertex)
                                                                    : normal.unitOrthogonal();
      const Vector3f value = facet.role == Role::Position    ? world(vertex)
                             : facet.role == Role::View      ? Vector3f(-world(vertex).normalized())
                             : facet.role == Role::Tangent   ? tangent
                             : facet.role == Role::Bitangent ? normal.cross(tangent)
                                                             : normal;
      dxbc::Resource& varying = shaded.varyings[input.semantic];
      SetVector(varying, vertex,
                Vector3f((turn * (facet.reversed ? Vector3f(-value) : value))
                             .cwiseMax(static_cast<float>(range.lo))
                             .cwiseMin(static_cast<float>(range.hi))));
      if (facet.role == Role::Tangent) varying.values[4 * vertex + 3] = Value::Exactly(1.0f);
    }
  }
  return std::make_shared<dxbc::ShadedMesh>(std::move(shaded));
}

}  // namespace glassproof
