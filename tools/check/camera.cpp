#include "check/camera.h"

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "check/names.h"

namespace glassproof {
namespace {

using Eigen::Vector3f;

// A matrix, however it is declared: for each axis of the position, the numbers that feed it alone.
struct Projection {
  Word slot = 0;
  std::string name;
  std::array<std::vector<const dxbc::Constant*>, 4> rows;
};

// Of the numbers of an earlier matrix, each feeds all four axes.
std::optional<Projection> ProjectionOf(const JobPass& pass, const CompiledShader& shader,
                                       Word position) {
  const dxbc::Dataflow& flow = shader.flow;
  std::map<std::pair<Word, Word>, unsigned> axes;
  for (int axis = 0; axis < 4; ++axis) {
    const std::vector<bool> behind = flow.Behind(
        {flow.targets.at(position)[axis]},
        [](auto&, const dxbc::Edge& edge) { return edge.role == dxbc::Edge::Role::Data; });
    for (std::size_t i = 0; i < behind.size(); ++i) {
      if (!behind[i] || flow.nodes[i].kind != dxbc::Node::Kind::Constant) continue;
      for (const auto& word : Uses::WordsOf(shader.program, flow.nodes[i]))
        axes[word] |= 1u << axis;
    }
  }
  for (const auto& [slot, buffer] : shader.program.constant_buffers) {
    std::map<std::string, Projection> variables;
    for (const dxbc::Constant& constant : buffer.constants) {
      const unsigned fed = axes[{slot, constant.offset}];
      if (fed == 0 || constant.initialised || pass.Gives(buffer, constant)) continue;
      // w may go on into the others, so it is told by feeding w, where some row feeds x alone.
      const int axis = fed & 8 ? 3 : std::countr_zero(fed);
      Projection& projection = variables[WithoutIndices(constant.name)];
      if (axis == 3 && constant.stripped && fed != 8) continue;
      projection.slot = slot, projection.name = constant.name.substr(0, constant.name.find('['));
      projection.rows[axis].push_back(&constant);
    }
    for (auto& [name, projection] : variables) {
      const auto& [x, y, z, w] = projection.rows;
      const auto fits = [&row = x](const auto& other) {
        return other.empty() || other.size() == row.size();
      };
      if (x.size() >= 3 && y.size() == x.size() && fits(z) && fits(w) && !w.empty())
        return projection;
    }
  }
  return {};
}

// A position of two numbers leaves out the third column, and one of three the fourth or none.
void Set(const Projection& projection, const Eigen::Matrix4f& matrix,
         dxbc::Invocation& invocation) {
  for (int axis = 0; axis < 4; ++axis) {
    const auto& row = projection.rows[axis];
    for (std::size_t i = 0; i < row.size(); ++i) {
      const int column = row.size() == 3 && i == 2 ? 3 : static_cast<int>(i % 4);
      invocation.constants[projection.slot][row[i]->offset] = dxbc::AsWord(matrix(axis, column));
    }
  }
}

// A made-up matrix moves a little whether vectors are rows or columns. Here it is known which.
void MakeAffine(const JobPass& pass, const dxbc::Program& program, const Projection& projection,
                dxbc::Invocation& invocation) {
  const auto& w = projection.rows[3];
  if (!w[0]->OfMatrix()) return;
  const bool vectors_are_rows = w[1]->component - w[0]->component >= 4;
  for (const auto& [slot, buffer] : program.constant_buffers) {
    for (const dxbc::Constant& constant : buffer.constants) {
      const int row = constant.component / 4, column = constant.component % 4;
      if (constant.rows == 4 && constant.columns == 4 && row != column &&
          (vectors_are_rows ? column : row) == 3 && !constant.initialised &&
          !pass.Gives(buffer, constant))
        invocation.constants[slot][constant.offset] = 0;
    }
  }
}

}  // namespace

Vector3f TowardTheEye() { return Vector3f(-0.55f, 0.2f, 0.8f).normalized(); }

Eigen::Matrix4f CameraFor(std::span<const Vector3f> points, const dxbc::Int3& picture) {
  Eigen::AlignedBox3f box;
  for (const Vector3f& point : points) box.extend(point);
  const Vector3f centre = box.isEmpty() ? Vector3f::Zero() : Vector3f(box.center());
  float radius = 1e-6f;
  for (const Vector3f& point : points) radius = std::max(radius, (point - centre).norm());

  const Vector3f forward = -TowardTheEye(), right = Vector3f::UnitY().cross(forward).normalized();
  const float distance = 3 * radius, closest = radius, furthest = 6 * radius, zoom = 2.7f;
  Eigen::Matrix4f view = Eigen::Matrix4f::Identity();
  view.topLeftCorner<3, 3>() << right.transpose(), forward.cross(right).transpose(),
      forward.transpose();
  view.topRightCorner<3, 1>() = view.topLeftCorner<3, 3>() * (distance * forward - centre);

  const float aspect = static_cast<float>(picture[0]) / static_cast<float>(picture[1]),
              depth = furthest / (furthest - closest);
  const Eigen::Matrix4f projection{{zoom / std::max(aspect, 1.0f), 0, 0, 0},
                                   {0, zoom * std::min(aspect, 1.0f), 0, 0},
                                   {0, 0, depth, -depth * closest},
                                   {0, 0, 1, 0}};
  return projection * view;
}

std::string PlaceCamera(const JobPass& pass, const CompiledShader& shader,
                        std::shared_ptr<const dxbc::Mesh> sample, BoundPass& bound) {
  const auto position = std::ranges::find_if(shader.program.outputs, &dxbc::Varying::IsPosition);
  if (position == shader.program.outputs.end()) return "";
  const std::optional<Projection> projection = ProjectionOf(pass, shader, position->slot);
  if (!projection) return "";

  // With no camera, the shader says where all else has put the vertices.
  MakeAffine(pass, shader.program, *projection, bound.invocation);
  Set(*projection, Eigen::Matrix4f::Identity(), bound.invocation);
  dxbc::Invocation invocation = bound.invocation;
  const dxbc::Resource output{
      dxbc::Dimension::Buffer, FormatNamed("rgba32f"), {static_cast<int>(sample->Shaded()), 1, 1}};
  invocation.mesh = std::move(sample), invocation.targets = {{position->slot, &output}},
  invocation.budget = 1 << 16;
  std::vector<Vector3f> points;
  try {
    const std::vector<dxbc::Value> values =
        dxbc::Execute(shader.program, invocation).targets.at(position->slot).values;
    for (std::size_t i = 0; i < values.size(); i += 4) {
      const Vector3f point =
          Vector3f(values[i].Nominal(), values[i + 1].Nominal(), values[i + 2].Nominal()) /
          values[i + 3].Nominal();
      if (point.allFinite()) points.push_back(point);
    }
  } catch (const dxbc::Refusal&) {
    // The run itself will say why.
  }
  Set(*projection, CameraFor(points, bound.sizes.picture), bound.invocation);
  return projection->name;
}

}  // namespace glassproof
