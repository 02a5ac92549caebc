// The RDEF chunk, which has the names, types and initialisers of the HLSL.
#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "reference/dxbc/reader.h"

namespace reference::dxbc {
namespace {

// Lists the numbers of one variable.
struct Flattener {
  // Returns the offset just past it. Offsets are in words.
  Word Add(const std::string& name, std::size_t type, Word offset, int depth = 0) {
    const Word elements = chunk.At(type + 8) & 0xffff;
    if (elements == 0) return AddOne(name, type, offset, depth);
    for (Word i = 0; i < elements; ++i)
      offset = AddOne(name + '[' + std::to_string(i) + ']', type, (offset + 3) & ~3u, depth);
    return offset;
  }

  Word AddOne(const std::string& name, std::size_t type, Word offset, int depth) {
    enum { kRowMajor = 2, kColumnMajor = 3, kStruct = 5 };
    if (depth > 16 || ++*parts > 1 << 17) Damaged("a constant's type has no end");
    const Word kind = chunk.At(type) & 0xffff, base = chunk.At(type) >> 16;
    Word end = offset;
    if (kind == kStruct) {
      for (std::size_t i = 0; i < chunk.At(type + 8) >> 16; ++i) {
        const std::size_t member = chunk.At(type + 12) + 12 * i;
        end = Add(name + '.' + chunk.NameAt(member), chunk.At(member + 4),
                  offset + chunk.At(member + 8) / 4, depth + 1);
      }
      return end;
    }
    const Word rows = chunk.At(type + 4) & 0xffff, columns = chunk.At(type + 4) >> 16;
    if (kind > kColumnMajor || rows > 4 || columns > 4) return end;
    const Scalar scalar = base == 1    ? Scalar::Bool
                          : base == 2  ? Scalar::Int
                          : base == 19 ? Scalar::Uint
                                       : Scalar::Float;
    for (Word i = 0; i < rows * columns; ++i) {
      const Word row = i / columns, column = i % columns;
      const Word at = offset + (kind == kColumnMajor ? 4 * column + row : 4 * row + column);
      constants.push_back({.name = name,
                           .scalar = scalar,
                           .offset = at,
                           .component = static_cast<int>(i),
                           .rows = static_cast<int>(rows),
                           .columns = static_cast<int>(columns)});
      end = at + 1;
    }
    return end;
  }

  Chunk chunk;
  std::size_t* parts;  // of all variables so far
  std::vector<Constant> constants;
};

void ReadVariables(Chunk chunk, std::size_t buffer, std::size_t& parts, ConstantBuffer& to) {
  const std::size_t entry_size = Field(chunk.At(16), 8, 8) >= 5 ? 40 : 24;
  for (std::size_t i = 0; i < chunk.At(buffer + 4); ++i) {
    const std::size_t entry = chunk.At(buffer + 8) + entry_size * i;
    const Word start = chunk.At(entry + 4) / 4;
    const std::size_t initialiser = chunk.At(entry + 20);
    Flattener variable{chunk, &parts};
    variable.Add(chunk.NameAt(entry), chunk.At(entry + 16), start);
    for (Constant& constant : variable.constants) {
      if (constant.offset >= 4 * 4096) Damaged("a constant lies beyond its buffer");
      constant.used = (chunk.At(entry + 12) & 2) != 0;
      // Microsoft's compiler and Wine's store the numbers of a matrix's initialiser down its
      // columns, though HLSL lists them along its rows. This takes them as the source has them.
      const int place = constant.component % constant.rows * constant.columns +
                        constant.component / constant.rows;
      const Word stored = (&constant)[place - constant.component].offset - start;
      constant.initialised = initialiser != 0 && stored < chunk.At(entry + 8) / 4;
      if (constant.initialised) constant.initial = chunk.At(initialiser + std::size_t{4} * stored);
      if (constant.offset >= to.words) to.words = (constant.offset + 4) & ~3u;
      to.constants.push_back(constant);
    }
  }
}

// An array of one is how a shader says that it does not know the length.
void BoundIndex(const Program& program, Operand& operand) {
  const auto buffer = program.constant_buffers.find(operand.number);
  if (operand.file != File::ConstantBuffer || operand.relative.empty() ||
      buffer == program.constant_buffers.end())
    return;
  const std::vector<Constant>& all = buffer->second.constants;
  const auto base = std::ranges::find_if(
      all, [&](const Constant& one) { return one.offset / 4 == operand.index; });
  if (base == all.end() || base->name.find('[') == std::string::npos) return;
  const std::string array = base->name.substr(0, base->name.find('[') + 1);
  Word first = operand.index, last = operand.index;
  bool several = false;
  for (const Constant& one : all) {
    if (!one.name.starts_with(array)) continue;
    first = std::min(first, one.offset / 4), last = std::max(last, one.offset / 4);
    several |= one.name[array.size()] != '0';
  }
  if (several) operand.first_row = first, operand.rows = last - first + 1;
}

}  // namespace

void ReadReflection(Chunk chunk, Program& program) {
  enum { kConstantBuffer, kTextureBuffer, kTexture, kSampler, kTypedUav, kStructured, kRaw = 7 };
  const Word bindings = chunk.bytes.empty() ? 0 : chunk.At(8);
  if (bindings > 256 || (bindings > 0 && chunk.At(0) > 256)) Damaged("it has too many bindings");
  std::size_t parts = 0;
  for (std::size_t i = 0; i < bindings; ++i) {
    const std::size_t entry = chunk.At(12) + 32 * i;
    const std::string name = chunk.NameAt(entry);
    const Word kind = chunk.At(entry + 4), first = chunk.At(entry + 20),
               count = chunk.At(entry + 24);
    const auto name_each = [&](auto& declared) {
      for (auto& [slot, binding] : declared) {
        if (slot - first >= count) continue;
        binding.name = count == 1 ? name : name + '[' + std::to_string(slot - first) + ']';
        if constexpr (requires { binding.channels; }) {
          if (kind == kTexture || kind == kTypedUav)
            binding.channels = 1 + static_cast<int>(Field(chunk.At(entry + 28), 2, 2));
        }
      }
    };
    if (kind == kSampler) {
      name_each(program.samplers);
    } else if (kind == kTextureBuffer || kind == kTexture || kind == kStructured || kind == kRaw) {
      name_each(program.resources);
    } else if (kind != kConstantBuffer) {
      name_each(program.uavs);
    } else if (program.constant_buffers.contains(first)) {
      program.constant_buffers[first].name = name;
      for (std::size_t buffer = chunk.At(4), left = chunk.At(0); left > 0; --left, buffer += 24) {
        if (chunk.NameAt(buffer) == name)
          ReadVariables(chunk, buffer, parts, program.constant_buffers[first]);
      }
    }
  }

  for (Instruction& instruction : program.code) {
    for (Operand& operand : instruction.operands) BoundIndex(program, operand);
  }

  // Stripped bytecode does not say, but Direct3D 11.0 reads a typed UAV only of one channel.
  for (auto& [slot, uav] : program.uavs) {
    if (bindings == 0 && uav.read) uav.channels = 1;
  }
  // In stripped bytecode a buffer is an array of float4, named after its register.
  for (auto& [slot, buffer] : program.constant_buffers) {
    if (!buffer.constants.empty()) continue;
    for (Word i = 0; i < buffer.words; ++i) {
      buffer.constants.push_back(
          {.name = "cb" + std::to_string(slot) + '[' + std::to_string(i / 4) + ']',
           .offset = i,
           .stripped = true,
           .component = static_cast<int>(i % 4)});
    }
  }
}

}  // namespace reference::dxbc
