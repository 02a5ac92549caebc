// glTF 2.0, by cgltf.
#include <extern/cgltf.h>

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/mesh_file.h"
#include "io/reading.h"
#include "io/text.h"

namespace glassproof {
namespace {

void Require(cgltf_result result) {
  switch (result) {
    case cgltf_result_success: return;
    case cgltf_result_data_too_short:
      throw InputError(
          "corrupt glTF: it is truncated, or an index or a range lies beyond its data");
    case cgltf_result_legacy_gltf: throw InputError("this is glTF 1.0; convert it to glTF 2.0");
    case cgltf_result_invalid_json:
      throw InputError("corrupt glTF: its JSON is truncated or malformed");
    case cgltf_result_io_error:
      throw InputError("corrupt glTF: a buffer's base64 is truncated or malformed");
    default: throw InputError("not valid glTF 2.0");
  }
}

// The result refers to `bytes`, or to `text`, where it has to decode those.
std::unique_ptr<cgltf_data, decltype(&cgltf_free)> Parsed(std::string_view bytes,
                                                          std::string& text) {
  if (!bytes.starts_with("glTF")) bytes = text = DecodeText(bytes);
  const cgltf_options options{};
  cgltf_data* parsed = nullptr;
  Require(cgltf_parse(&options, bytes.data(), bytes.size(), &parsed));
  return {parsed, cgltf_free};
}

// The others change only how the mesh looks, or how its numbers are stored.
void RefuseExtensions(const cgltf_data& gltf) {
  for (const std::string_view name :
       std::span(gltf.extensions_required, gltf.extensions_required_count)) {
    const auto starts = [&](std::string_view start) { return name.starts_with(start); };
    if (std::ranges::none_of(
            std::initializer_list<std::string_view>{"KHR_mesh_quantization", "KHR_materials_",
                                                    "KHR_texture_", "EXT_texture_", "MSFT_texture_",
                                                    "KHR_lights_", "EXT_lights_"},
            starts))
      throw InputError("it needs the extension {}, which is not read; export it without",
                       Quoted(name));
  }
}

// cgltf's own checks add and multiply these, and would overflow.
void CheckRanges(const cgltf_data& gltf) {
  const auto check = [](std::initializer_list<std::size_t> sizes) {
    if (std::max(sizes) > kMaxMeshBytes)
      throw InputError("it has data beyond the limit of {} MiB", kMaxMeshBytes >> 20);
  };
  std::size_t total = 0;
  for (const cgltf_buffer& buffer : std::span(gltf.buffers, gltf.buffers_count))
    check({buffer.size, total += buffer.size});
  for (const cgltf_buffer_view& view : std::span(gltf.buffer_views, gltf.buffer_views_count))
    check({view.offset, view.size, view.stride});
  for (const cgltf_accessor& accessor : std::span(gltf.accessors, gltf.accessors_count)) {
    check({accessor.offset, accessor.count, accessor.sparse.count,
           accessor.sparse.indices_byte_offset, accessor.sparse.values_byte_offset});
  }
}

// Empty unless the URI is a file's.
fs::path FileOfUri(const char* uri, const fs::path& folder) {
  std::string name = uri;
  if (name.empty() || name.starts_with("data:") || name.find("://") != std::string::npos) return {};
  name.resize(cgltf_decode_string(name.data()));
  name.resize(cgltf_decode_uri(name.data()));
  return ResolveName(folder, name);
}

// The result holds those that are files.
std::deque<std::string> LoadBuffers(cgltf_data& gltf, const fs::path& folder) {
  std::deque<std::string> files;
  for (cgltf_buffer& buffer : std::span(gltf.buffers, gltf.buffers_count)) {
    if (!buffer.uri) continue;
    if (const fs::path file = FileOfUri(buffer.uri, folder); !file.empty()) {
      std::string& bytes = files.emplace_back(ReadStart(file, buffer.size));
      Naming(file, [&] { RefuseStandIn(bytes); });
      if (bytes.size() < buffer.size)
        throw InputError("{}: is truncated: it has {} bytes of {}", file, bytes.size(),
                         buffer.size);
      buffer.data = bytes.data();
      continue;
    }
    const std::string_view uri(buffer.uri, cgltf_decode_string(buffer.uri));
    if (!uri.starts_with("data:"))
      throw InputError("its buffer {} is neither a file nor a data: URI", Quoted(uri));
    if (uri.size() < buffer.size) Require(cgltf_result_io_error);
  }
  const cgltf_options options{};
  Require(cgltf_load_buffers(&options, &gltf, nullptr));
  return files;
}

std::vector<float> FloatsOf(const cgltf_accessor& accessor) {
  const std::size_t each = cgltf_num_components(accessor.type);
  const auto unpacked = [each](cgltf_accessor dense) {
    dense.is_sparse = false;
    std::vector<float> numbers(dense.count * each);
    if (cgltf_accessor_unpack_floats(&dense, numbers.data(), numbers.size()) != numbers.size())
      throw InputError("corrupt glTF: a buffer has no data");
    return numbers;
  };
  std::vector<float> numbers = unpacked(accessor);
  if (!accessor.is_sparse) return numbers;

  // cgltf would read the substitutes, which are packed, with the stride of what they replace.
  const cgltf_accessor_sparse& sparse = accessor.sparse;
  if (sparse.count > accessor.count || !sparse.indices_buffer_view->buffer->data)
    Require(cgltf_result_invalid_gltf);
  cgltf_accessor values = accessor, places{};
  values.buffer_view = sparse.values_buffer_view;
  values.offset = sparse.values_byte_offset;
  values.stride = cgltf_calc_size(accessor.type, accessor.component_type);
  values.count = sparse.count;
  places.buffer_view = sparse.indices_buffer_view;
  places.offset = sparse.indices_byte_offset;
  places.component_type = sparse.indices_component_type;
  places.stride = cgltf_component_size(places.component_type);
  const std::vector<float> substitutes = unpacked(values);
  for (std::size_t i = 0; i < sparse.count; ++i)
    std::copy_n(&substitutes[i * each], each,
                &numbers[cgltf_accessor_read_index(&places, i) * each]);
  return numbers;
}

const cgltf_accessor* FindAccessor(const cgltf_primitive& primitive, cgltf_attribute_type type,
                                   int set) {
  for (const cgltf_attribute& attribute :
       std::span(primitive.attributes, primitive.attributes_count)) {
    if (attribute.type == type && attribute.index == set) return attribute.data;
  }
  return nullptr;
}

struct Placed {
  const cgltf_primitive* primitive;
  const cgltf_accessor* positions;
  Eigen::Affine3d transform;

  std::size_t Corners() const {
    return (primitive->indices ? primitive->indices : positions)->count;
  }
  std::size_t Triangles() const {
    if (primitive->type == cgltf_primitive_type_triangles) return Corners() / 3;
    return std::max<std::size_t>(Corners(), 2) - 2;
  }
};

// The primitives of triangles that the default scene shows, or else those of every mesh.
std::vector<Placed> PlacedPrimitives(const cgltf_data& gltf) {
  std::vector<Placed> placed;
  std::size_t vertices = 0, indices = 0;
  const auto place = [&](const cgltf_mesh& mesh, const Eigen::Affine3d& transform) {
    for (const cgltf_primitive& primitive : std::span(mesh.primitives, mesh.primitives_count)) {
      const Placed one{&primitive, FindAccessor(primitive, cgltf_attribute_type_position, 0),
                       transform};
      if (primitive.type < cgltf_primitive_type_triangles || !one.positions || one.Triangles() == 0)
        continue;
      if (!one.positions->buffer_view && !one.positions->is_sparse)
        throw InputError("corrupt glTF: its positions have no data");
      CheckMeshSize(vertices += one.positions->count, indices += 3 * one.Triangles());
      placed.push_back(one);
    }
  };
  const cgltf_scene* scene = gltf.scene ? gltf.scene : gltf.scenes_count ? gltf.scenes : nullptr;
  if (!scene) {
    for (const cgltf_mesh& mesh : std::span(gltf.meshes, gltf.meshes_count))
      place(mesh, Eigen::Affine3d::Identity());
    return placed;
  }

  std::vector<std::pair<const cgltf_node*, Eigen::Affine3d>> waiting;
  const auto await = [&](cgltf_node** nodes, std::size_t count, const Eigen::Affine3d& parent) {
    while (count > 0) waiting.emplace_back(nodes[--count], parent);
  };
  await(scene->nodes, scene->nodes_count, Eigen::Affine3d::Identity());
  for (std::size_t visited = 0; !waiting.empty(); ++visited) {
    if (visited == gltf.nodes_count) throw InputError("corrupt glTF: its scene repeats a node");
    const auto [node, parent] = waiting.back();
    waiting.pop_back();
    Eigen::Matrix4f local;
    cgltf_node_transform_local(node, local.data());
    const Eigen::Affine3d transform = parent * Eigen::Affine3d(local.cast<double>());
    // A skinned mesh is moved by its joints alone.
    if (node->mesh) place(*node->mesh, node->skin ? Eigen::Affine3d::Identity() : transform);
    await(node->children, node->children_count, transform);
  }
  return placed;
}

struct AttributeKind {
  cgltf_attribute_type type;
  const char* semantic;
  int sets, fewest, components;
  float absent;
};
constexpr AttributeKind kAttributeKinds[] = {
    {cgltf_attribute_type_position, "POSITION", 1, 3, 3, 0},
    {cgltf_attribute_type_normal, "NORMAL", 1, 3, 3, 0},
    {cgltf_attribute_type_tangent, "TANGENT", 1, 4, 4, 0},
    {cgltf_attribute_type_texcoord, "TEXCOORD", 8, 2, 2, 0},
    {cgltf_attribute_type_color, "COLOR", 2, 3, 4, 1},
    {cgltf_attribute_type_joints, "BLENDINDICES", 2, 4, 4, 0},
    {cgltf_attribute_type_weights, "BLENDWEIGHT", 2, 4, 4, 0}};

void Transform(std::span<float> numbers, const AttributeKind& kind, const Eigen::Affine3d& by) {
  if (kind.type > cgltf_attribute_type_tangent || by.matrix().isIdentity(0)) return;
  Eigen::Matrix3d linear = by.linear();
  const double mirror = linear.determinant() < 0 ? -1 : 1;
  if (kind.type == cgltf_attribute_type_normal) {  // the cofactors, which a flat matrix has too
    for (int axis = 0; axis < 3; ++axis)
      linear.col(axis) =
          mirror * by.linear().col((axis + 1) % 3).cross(by.linear().col((axis + 2) % 3));
  }
  for (std::size_t at = 0; at < numbers.size(); at += kind.components) {
    Eigen::Map<Eigen::Vector3f> vector(&numbers[at]);
    Eigen::Vector3d moved = linear * vector.cast<double>();
    if (kind.type == cgltf_attribute_type_position) {
      moved += by.translation();
    } else {
      moved.normalize();
    }
    vector = moved.cast<float>();
    if (kind.components == 4) numbers[at + 3] *= static_cast<float>(mirror);
  }
}

void CopyAttributes(const Placed& placed, std::size_t first, MeshFile& mesh) {
  for (const AttributeKind& kind : kAttributeKinds) {
    for (int set = 0; set < kind.sets; ++set) {
      const cgltf_accessor* accessor = FindAccessor(*placed.primitive, kind.type, set);
      if (!accessor) continue;
      const std::string semantic = kind.semantic + std::to_string(set);
      const auto given = static_cast<int>(cgltf_num_components(accessor->type));
      if (given < kind.fewest || given > kind.components)
        throw InputError("corrupt glTF: {} has {} components", semantic, given);
      MeshFile::Attribute& attribute = mesh.attributes[semantic];
      attribute.components = kind.components;
      attribute.integers = kind.type == cgltf_attribute_type_joints;
      attribute.numbers.resize(mesh.vertices * kind.components, kind.absent);
      const std::span<float> own =
          std::span(attribute.numbers)
              .subspan(first * kind.components, accessor->count * kind.components);
      const std::vector<float> numbers = FloatsOf(*accessor);
      for (std::size_t vertex = 0; vertex < accessor->count; ++vertex)
        std::copy_n(&numbers[vertex * given], given, &own[vertex * kind.components]);
      Transform(own, kind, placed.transform);
    }
  }
}

void AppendTriangles(const Placed& placed, std::size_t first, std::vector<std::uint32_t>& indices) {
  std::vector<float> corners(placed.Corners());  // exact, for any vertex within the limit
  std::iota(corners.begin(), corners.end(), 0.0f);
  if (placed.primitive->indices) corners = FloatsOf(*placed.primitive->indices);
  const bool mirrored = placed.transform.linear().determinant() < 0;
  for (std::size_t i = 0; i < placed.Triangles(); ++i) {
    std::size_t triangle[] = {3 * i, 3 * i + 1, 3 * i + 2};
    if (placed.primitive->type == cgltf_primitive_type_triangle_strip)
      std::ranges::copy(std::initializer_list{i, i + 1 + i % 2, i + 2 - i % 2}, triangle);
    if (placed.primitive->type == cgltf_primitive_type_triangle_fan)
      std::ranges::copy(std::initializer_list{i + 1, i + 2, std::size_t{0}}, triangle);
    if (mirrored) std::swap(triangle[1], triangle[2]);
    for (const std::size_t corner : triangle) {
      const auto vertex = static_cast<std::size_t>(corners[corner]);
      if (vertex >= placed.positions->count) Require(cgltf_result_data_too_short);
      indices.push_back(static_cast<std::uint32_t>(first + vertex));
    }
  }
}

}  // namespace

std::vector<fs::path> BuffersOfMesh(const fs::path& file) try {
  const std::string bytes = ReadFile(file, kMaxMeshBytes);
  std::string text;
  const auto gltf = Parsed(bytes, text);
  std::vector<fs::path> files;
  for (const cgltf_buffer& buffer : std::span(gltf->buffers, gltf->buffers_count)) {
    if (const fs::path one = FileOfUri(buffer.uri ? buffer.uri : "", file.parent_path());
        !one.empty())
      files.push_back(one);
  }
  return files;
} catch (const InputError&) {
  return {};
}

MeshFile DecodeGltf(std::string_view bytes, const fs::path& folder) {
  std::string text;
  const auto gltf = Parsed(bytes, text);
  cgltf_data* const parsed = gltf.get();
  RefuseExtensions(*gltf);
  CheckRanges(*gltf);
  // Without data, it checks the ranges. With it, the indices, which it reads through those.
  Require(cgltf_validate(parsed));
  const std::vector<Placed> primitives = PlacedPrimitives(*gltf);
  MeshFile mesh;
  const std::deque<std::string> buffers = LoadBuffers(*gltf, folder);
  Require(cgltf_validate(parsed));

  for (const Placed& placed : primitives) mesh.vertices += placed.positions->count;
  std::size_t first = 0;
  for (const Placed& placed : primitives) {
    CopyAttributes(placed, first, mesh);
    AppendTriangles(placed, first, mesh.indices);
    first += placed.positions->count;
  }
  return Completed(std::move(mesh));
}

}  // namespace glassproof
