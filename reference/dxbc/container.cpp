// The file around the instructions: its chunks, and the signatures.
#include "reference/dxbc/container.h"

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "reference/dxbc/reader.h"

namespace reference::dxbc {
namespace {

// The first chunk that has one of the tags, or an empty one.
Chunk FindChunk(std::string_view bytecode, std::initializer_list<std::string_view> tags) {
  if (!bytecode.starts_with("DXBC")) throw Refusal("it is not compiled shader bytecode (DXBC)");
  const Chunk file = Chunk{bytecode}.Part(0, Chunk{bytecode}.At(24));
  for (std::size_t i = 0; i < file.At(28); ++i) {
    const std::size_t start = file.At(32 + 4 * i);
    if (std::ranges::count(tags, file.Part(start, 4).bytes) > 0)
      return file.Part(start + 8, file.At(start + 4));
  }
  return {};
}

// The later form has a stream before each entry, and a minimum precision after it.
std::vector<Varying> ReadSignature(std::string_view bytecode, std::string_view tag,
                                   std::string_view later_tag) {
  const bool later = HasChunk(bytecode, later_tag);
  const Chunk chunk = FindChunk(bytecode, {later ? later_tag : tag});
  std::vector<Varying> signature;
  if (chunk.bytes.empty()) return signature;
  if (chunk.At(0) > 128) Damaged("a signature is too long");
  for (std::size_t i = 0; i < chunk.At(0); ++i) {
    const std::size_t at = chunk.At(4) + (later ? 32 * i + 4 : 24 * i);
    std::string name = chunk.NameAt(at);
    for (char& c : name) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    const Word type = chunk.At(at + 12);
    signature.push_back({name + std::to_string(chunk.At(at + 4)),
                         type == 1   ? Scalar::Uint
                         : type == 2 ? Scalar::Int
                                     : Scalar::Float,
                         chunk.At(at + 16), static_cast<int>(chunk.At(at + 20) & 15)});
    if (signature.back().mask == 0) Damaged("an entry of a signature is empty");
    // Compilers take Direct3D 9's names for these, and write them as they were typed.
    if (chunk.At(at + 8) == 1) signature.back().semantic = "SV_POSITION0";
  }
  return signature;
}

Stage StageOf(Word version) {
  const Word major = Field(version, 4, 4), minor = Field(version, 0, 4);
  if (major != 4 && (major != 5 || minor != 0))
    Unsupported("shader model " + std::to_string(major) + "." + std::to_string(minor));
  switch (version >> 16) {
    case 0: return Stage::Pixel;
    case 1: return Stage::Vertex;
    case 2: Unsupported("the geometry stage");
    case 3: Unsupported("the hull stage");
    case 4: Unsupported("the domain stage");
    case 5: return Stage::Compute;
    default: Damaged("its stage is unknown");
  }
}

}  // namespace

bool HasChunk(std::string_view bytecode, std::string_view tag) {
  return !FindChunk(bytecode, {tag}).bytes.empty();
}

std::string_view CodeOf(std::string_view bytecode) {
  if (HasChunk(bytecode, "DXIL")) Unsupported("shader model 6 (DXIL)");
  const Chunk code = FindChunk(bytecode, {"SHEX", "SHDR"});
  if (code.bytes.empty()) Damaged("it holds no code of shader model 4 or 5");
  return code.bytes;
}

std::vector<Varying> InputsOf(std::string_view bytecode) {
  return ReadSignature(bytecode, "ISGN", "ISG1");
}

Program ReadProgram(std::string_view bytecode) {
  const Chunk tokens{CodeOf(bytecode)};
  Program program{.stage = StageOf(tokens.At(0))};
  program.inputs = InputsOf(bytecode);
  program.outputs = ReadSignature(bytecode, "OSGN", "OSG1");
  ReadTokens(tokens, program);
  LinkJumps(program);
  ReadReflection(FindChunk(bytecode, {"RDEF"}), program);
  return program;
}

}  // namespace reference::dxbc
