// Microsoft's compiler keeps a shader's sources as named streams of a PDB, inside its bytecode. The
// layout is that of LLVM's "The MSF File Format" and "The PDB Info Stream".
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "frame/check/shaders.h"
#include "io/text.h"

namespace glassproof::frame {
namespace {

// Throws std::out_of_range at the end.
struct Cursor {
  std::string_view Take(std::size_t count) {
    if (count > rest.size()) throw std::out_of_range("it is cut short");
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
  }
  std::size_t Number() {
    std::uint32_t number = 0;
    std::memcpy(&number, Take(sizeof number).data(), sizeof number);
    return number;
  }

  std::string_view rest;
};

std::vector<std::string> StreamsOf(std::string_view file) {
  Cursor header{file.substr(32)};
  const std::size_t block = header.Number();
  header.Take(8);
  const std::size_t directory_bytes = header.Number();
  header.Take(4);
  std::size_t room = file.size();  // no block is in two streams
  const auto gather = [&](Cursor& numbers, std::size_t bytes) {
    if (block == 0 || bytes > room) throw std::out_of_range("a stream is too long");
    room -= bytes;
    std::string stream;
    while (stream.size() < bytes)
      stream += Cursor{file.substr(numbers.Number() * block)}.Take(block);
    return stream.substr(0, bytes);
  };
  Cursor map{file.substr(header.Number() * block)};
  const std::string directory = gather(map, directory_bytes);
  Cursor blocks{directory};
  std::vector<std::string> streams;
  for (Cursor sizes{blocks.Take(4 * blocks.Number())}; !sizes.rest.empty();) {
    const std::size_t size = sizes.Number();
    streams.push_back(gather(blocks, size == UINT32_MAX ? 0 : size));
  }
  return streams;
}

}  // namespace

std::map<std::string, std::string> EmbeddedSources(std::string_view bytecode) {
  constexpr std::string_view kFolder = "/src/files/";
  constexpr std::size_t kMostFiles = 1024;
  std::map<std::string, std::string> sources;
  const std::size_t start = bytecode.find("Microsoft C/C++ MSF 7.00");
  if (start == bytecode.npos) return sources;
  try {
    std::vector<std::string> streams = StreamsOf(bytecode.substr(start));
    const std::string info = streams.at(1);
    Cursor table{info};
    table.Take(28);
    const std::string_view names = table.Take(table.Number());
    const std::size_t count = table.Number();
    table.Take(4);
    for (int bitmap = 0; bitmap < 2; ++bitmap) table.Take(4 * table.Number());
    for (std::size_t i = 0; i < count && i < kMostFiles; ++i) {
      const std::string_view rest = names.substr(table.Number()),
                             name = rest.substr(0, rest.find('\0'));
      std::string& text = streams.at(table.Number());
      if (name.starts_with(kFolder)) sources[Lowercase(name.substr(kFolder.size()))].swap(text);
    }
  } catch (const std::out_of_range&) {
    // Those before the damage are kept.
  }
  return sources;
}

}  // namespace glassproof::frame
