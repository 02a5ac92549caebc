// Small meshes, for the tests and the fuzzer.
#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <initializer_list>
#include <string>

#include "io/text.h"

namespace glassproof {

template <class Number>
std::string RawNumbers(std::initializer_list<Number> numbers) {
  return {reinterpret_cast<const char*>(numbers.begin()), sizeof(Number) * numbers.size()};
}

// A square that faces +z, with its picture upright.
inline constexpr const char* kSquareObj =
    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";

// The same square: positions with their coordinates, six indices, and a position to substitute.
inline std::string SquareBuffer() {
  return RawNumbers<float>({0, 0, 0, 0, 1, 1, 0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 1, 0, 1, 0}) +
         RawNumbers<std::uint16_t>({0, 1, 2, 2, 1, 3}) + RawNumbers<float>({7, 8, 9, 4, 5, 6});
}

struct SquareGltf {
  std::string Json() const {
    return fmt::format(
        R"({{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{}],
  "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0, "TEXCOORD_0": 1}}, {}}}]}}],
  "accessors": [{{"bufferView": 0, "componentType": 5126, "count": {}, "type": "VEC3"{}}},
    {{"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": {}, "type": "VEC2"}},
    {{"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"}}],
  "bufferViews": [{{"buffer": 0, "byteLength": 80, "byteStride": 20}},
    {{"buffer": 0, "byteOffset": 80, "byteLength": 12}},
    {{"buffer": 0, "byteOffset": 92, "byteLength": 24}}],
  "buffers": [{{"byteLength": 116{}}}]{}}})",
        nodes, primitive, count, positions, count, uri.empty() ? "" : R"(, "uri": ")" + uri + '"',
        more);
  }

  std::string Binary() {
    uri.clear();
    std::string json = Json();
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const auto length = static_cast<std::uint32_t>(json.size());
    return "glTF" + RawNumbers<std::uint32_t>({2, length + 144, length}) + "JSON" + json +
           RawNumbers<std::uint32_t>({116, 0x004e4942}) + SquareBuffer();
  }

  std::string nodes = R"({"mesh": 0})", primitive = R"("indices": 2)", count = "4";
  std::string positions, more;
  std::string uri = "data:application/octet-stream;base64," + Base64(SquareBuffer());
};

inline constexpr const char* kSparsePositions =
    R"(, "sparse": {"count": 2, "indices": {"bufferView": 1, "componentType": 5123},
       "values": {"bufferView": 2}})";

}  // namespace glassproof
