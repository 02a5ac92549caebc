// Wavefront OBJ, by tinyobjloader.
#include <tiny_obj_loader.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "io/mesh_file.h"
#include "io/text.h"
#include "io/text_lines.h"

namespace glassproof {
namespace {

constexpr std::size_t kMaxCorners = 1024;  // of a face, which takes cubic time to cut up

using Defined = std::array<std::int64_t, 3>;  // how many positions, coordinates and normals

void CheckCorner(std::string_view corner, const Defined& defined, const TextLines& lines) {
  constexpr const char* kLists[] = {"v", "vt", "vn"};
  const char *at = corner.data(), *const end = at + corner.size();
  for (int list = 0; list < 3; ++list) {
    if (list == 1 && at != end && *at == '/') ++list, ++at;
    std::int64_t index = 0;
    const auto [next, error] = std::from_chars(at, end, index);
    if (error != std::errc() || (next != end && *next != '/')) break;
    if (index == 0 || index > defined[list] || index < -defined[list]) {
      lines.Fail("a face names {} {}, but {} come before it, counted from 1", kLists[list], index,
                 defined[list]);
    }
    if (next == end) return;
    at = next + 1;
  }
  lines.Fail("{} is not a corner, such as 1, 1/2, 1//3 or 1/2/3", Quoted(corner));
}

// tinyobjloader takes what it cannot read as zero, and knows no comment or backslash at the end of
// a line. This leaves it only sound statements.
std::string SoundStatements(std::string_view text) {
  std::string sound;
  Defined defined{};
  std::size_t indices = 0;
  for (TextLines lines(text); lines.Next();) {
    const std::vector<std::string_view>& words = lines.Words();
    const std::string_view keyword = words[0];
    const std::size_t count = words.size() - 1;
    if (keyword == "v" || keyword == "vt" || keyword == "vn") {
      if (count < (keyword == "vt" ? 1u : 3u)) lines.Fail("{} has too few numbers", keyword);
      for (std::size_t i = 1; i <= count; ++i) lines.Number(i);
      const std::int64_t total = ++defined[keyword == "v" ? 0 : keyword == "vt" ? 1 : 2];
      CheckMeshSize(keyword == "v" ? total : total / 3, 0);
    } else if (keyword == "f") {
      if (count < 3 || count > kMaxCorners)
        lines.Fail("a face has from 3 to {} corners, and this has {}", kMaxCorners, count);
      CheckMeshSize(0, indices += 3 * (count - 2));
      for (std::size_t i = 1; i <= count; ++i) CheckCorner(words[i], defined, lines);
    } else {
      continue;
    }
    for (const std::string_view word : words) sound.append(word).push_back(' ');
    sound.back() = '\n';
  }
  return sound;
}

// An index below zero stands for none.
void Gather(MeshFile& mesh, const char* semantic, int components, const std::vector<float>& from,
            const std::vector<tinyobj::index_t>& vertices, int tinyobj::index_t::*which) {
  if (from.empty()) return;
  MeshFile::Attribute& attribute = mesh.attributes[semantic];
  attribute.components = std::string_view(semantic) == "COLOR0" ? 4 : components;
  attribute.numbers.resize(vertices.size() * attribute.components,
                           attribute.components == 4 ? 1.0f : 0.0f);
  for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
    if (vertices[vertex].*which < 0) continue;
    std::copy_n(&from[static_cast<std::size_t>(vertices[vertex].*which) * components], components,
                &attribute.numbers[vertex * attribute.components]);
  }
}

}  // namespace

MeshFile DecodeObj(std::string_view bytes) {
  std::istringstream text(SoundStatements(DecodeText(bytes)));
  MeshFile mesh;
  tinyobj::attrib_t lists;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> materials;
  std::string warnings, errors;
  if (!tinyobj::LoadObj(&lists, &shapes, &materials, &warnings, &errors, &text, nullptr,
                        /*triangulate=*/true, /*default_vcols_fallback=*/false))
    throw InputError("corrupt OBJ: {}", errors.substr(0, errors.find('\n')));

  std::vector<tinyobj::index_t> vertices;
  std::map<std::array<int, 3>, std::size_t> known;
  for (const tinyobj::shape_t& shape : shapes) {
    for (const tinyobj::index_t& corner : shape.mesh.indices) {
      const auto [place, added] = known.try_emplace(
          {corner.vertex_index, corner.texcoord_index, corner.normal_index}, vertices.size());
      if (added) vertices.push_back(corner);
      CheckMeshSize(vertices.size(), 0);
      mesh.indices.push_back(static_cast<std::uint32_t>(place->second));
    }
  }

  for (std::size_t v = 1; v < lists.texcoords.size(); v += 2)
    lists.texcoords[v] = 1 - lists.texcoords[v];
  mesh.vertices = vertices.size();
  Gather(mesh, "POSITION0", 3, lists.vertices, vertices, &tinyobj::index_t::vertex_index);
  Gather(mesh, "COLOR0", 3, lists.colors, vertices, &tinyobj::index_t::vertex_index);
  Gather(mesh, "NORMAL0", 3, lists.normals, vertices, &tinyobj::index_t::normal_index);
  Gather(mesh, "TEXCOORD0", 2, lists.texcoords, vertices, &tinyobj::index_t::texcoord_index);
  return Completed(std::move(mesh));
}

}  // namespace glassproof
