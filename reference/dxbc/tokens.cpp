// The declarations and instructions, in the format of d3d11TokenizedProgramFormat.hpp. Whatever
// gets past this file can be executed without a look at its bounds.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reference/dxbc/reader.h"

namespace reference::dxbc {
namespace {

constexpr Word kMaxTemps = 4096, kVaryingRegisters = 32;

std::string UnsupportedOperand(Word type) {
  return type == 5    ? "double precision"
         : type == 41 ? "SV_StencilRef"
                      : "operand type " + std::to_string(type);
}

bool IsOfDoubles(std::string_view name) {
  return name.ends_with("tod") || (name.starts_with('d') && name.find('_') == name.npos);
}

Dimension DimensionOf(Word token) {
  switch (Field(token, 11, 5)) {
    case 1: return Dimension::Buffer;
    case 2: return Dimension::Texture1D;
    case 3: return Dimension::Texture2D;
    case 5: return Dimension::Texture3D;
    case 7: return Dimension::Texture1DArray;
    case 8: return Dimension::Texture2DArray;
    case 4: return Dimension::Texture2DMS;
    case 9: return Dimension::Texture2DMSArray;
    case 6: return Dimension::TextureCube;
    case 10: return Dimension::TextureCubeArray;
    default: Damaged("a resource's dimension is unknown");
  }
}

class TokenReader {
 public:
  TokenReader(Chunk tokens, Program& program)
      : all_(tokens.Part(0, std::size_t{4} * tokens.At(4))), program_(program) {}

  void ReadAll() {
    for (std::size_t start = 8; start < all_.bytes.size(); start += one_.bytes.size()) {
      const Word token = all_.At(start);
      const auto op = static_cast<Op>(Field(token, 0, 11));
      const Word length = op == Op::CustomData ? all_.At(start + 4) : Field(token, 24, 7);
      one_ = all_.Part(start, std::size_t{4} * length);
      at_ = 0;
      Next();
      const OpInfo& info = InfoOf(op);
      if (info.unit == Unit::None && IsOfDoubles(info.name)) Unsupported("double precision");
      if (info.unit == Unit::None) Unsupported("the instruction " + std::string(info.name));
      info.unit == Unit::Declaration ? Declare(op, token) : ReadInstruction(op, token);
    }
    LayOutRegisters();
    for (Instruction& instruction : program_.code) Resolve(instruction);
  }

 private:
  Word Next() { return one_.At(std::exchange(at_, at_ + 4)); }

  Operand ReadOperand(int depth = 0) {
    const Word token = Next(), type = Field(token, 12, 8), components = Field(token, 0, 2);
    constexpr Word kKnown[] = {0,  1,  2,  3,  4,  6,  7,  8,  9,  10, 12, 13,
                               14, 15, 30, 31, 32, 33, 34, 35, 36, 38, 39};
    if (std::ranges::count(kKnown, type) == 0) Unsupported(UnsupportedOperand(type));
    Operand operand{static_cast<File>(type)};
    const Word selection = Field(token, 2, 2);
    if (components == 2 && selection == 0) {
      if (operand.file != File::Immediate) operand.mask = static_cast<int>(Field(token, 4, 4));
    } else {
      for (int c = 0; c < 4; ++c) {
        const Word picked = components == 2 ? Field(token, selection == 1 ? 4 + 2 * c : 4, 2) : 0;
        operand.swizzle[c] = static_cast<std::uint8_t>(picked);
      }
    }
    if (components == 1 && operand.file != File::Immediate) operand.mask = 1;
    for (Word extended = token; extended >> 31;) {
      extended = Next();
      operand.precision = static_cast<Precision>(Field(extended, 14, 3));
      operand.negate = Field(extended, 6, 1) != 0;
      operand.absolute = Field(extended, 7, 1) != 0;
    }
    if (operand.file == File::Immediate) {
      for (Word c = 0; c < (components == 2 ? 4u : 1u); ++c) operand.literal[c] = Next();
    }

    const Word indices = Field(token, 20, 2);
    for (Word i = 0; i < indices; ++i) {
      const Word form = Field(token, static_cast<int>(22 + 3 * i), 3);
      if (form == 1 || form > 3 || i > 1 || depth > 4) Damaged("an operand's index is malformed");
      (i == 0 && operand.file != File::ImmediateBuffer ? operand.number : operand.index) =
          form == 2 ? 0 : Next();
      if (form == 0) continue;
      if (i + 1 < indices) Unsupported("an array of resources that is indexed at run time");
      operand.relative = {ReadOperand(depth + 1)};
    }
    return operand;
  }

  void ReadInstruction(Op op, Word token) {
    if (program_.code.size() == kMaxInstructions) Unsupported("more than 262144 instructions");
    const bool waits = op == Op::Sync && Field(token, 11, 1) != 0;  // a fence alone orders nothing
    Instruction instruction{.op = op,
                            .saturates = op != Op::Sync && Field(token, 13, 1) != 0,
                            .tests_nonzero = Field(token, 18, 1) != 0,
                            .precise = static_cast<int>(Field(token, 19, 4)),
                            .size_as = static_cast<SizeAs>(Field(token, 11, 2)),
                            .orders_group_memory = waits && Field(token, 12, 1) != 0,
                            .orders_uavs = waits && Field(token, 13, 2) != 0};
    if (op == Op::SampleInfo)
      instruction.size_as = Field(token, 11, 1) ? SizeAs::Uint : SizeAs::Float;
    program_.takes_derivatives |= TakesDerivatives(op);
    instruction.number = static_cast<Word>(program_.code.size());
    for (Word extended = token; extended >> 31;) {
      extended = Next();
      if (Field(extended, 0, 6) != 1) continue;
      for (int axis = 0; axis < 3; ++axis)
        instruction.texel_offset[axis] = static_cast<int>(Field(extended, 9 + 4 * axis, 4) ^ 8) - 8;
    }
    for (int i = 0; i < InfoOf(op).operands; ++i) instruction.operands.push_back(ReadOperand());
    program_.code.push_back(std::move(instruction));
  }

  void Declare(Op op, Word token) {
    switch (op) {
      case Op::CustomData:
        if (token >> 11 != 3) return;
        for (Next(); at_ < one_.bytes.size();) program_.immediate_buffer.push_back(Next());
        return;
      case Op::DclTemps: temps_ = Next(); return;
      case Op::DclIndexableTemp: {
        const Word number = Next();
        arrays_[number].second = std::min(Next(), kMaxTemps + 1);
        return;
      }
      case Op::DclThreadGroup: {
        std::uint64_t threads = 1;
        for (Word& size : program_.group_size) threads *= std::min<Word>(size = Next(), 2048);
        if (threads < 1 || threads > 1024) Damaged("a thread group has from 1 to 1024 threads");
        return;
      }
      case Op::DclGlobalFlags:
        program_.may_be_refactored = Field(token, 11, 1) != 0;
        program_.tests_early = Field(token, 13, 1) != 0;
        return;
      default: return DeclareOperand(op, token, ReadOperand());
    }
  }

  void DeclareOperand(Op op, Word token, const Operand& operand) {
    const Word slot = operand.number;
    if (slot >= (operand.file == File::GroupMemory ? 8192u : 128u)) Damaged("a slot is too high");
    const auto named = [slot](char letter) { return letter + std::to_string(slot); };
    if (op == Op::DclConstantBuffer) {
      if (operand.index > 4096 || slot > 13) Damaged("a constant buffer is out of range");
      program_.constant_buffers[slot] = {"cb" + std::to_string(slot),
                                         4 * (operand.index == 0 ? 4096 : operand.index)};
    } else if (op == Op::DclSampler) {
      if (slot > 15) Damaged("a sampler is out of range");
      program_.samplers[slot] = {named('s'), Field(token, 11, 4) == 1};
    } else if (op == Op::DclResource || op == Op::DclResourceRaw ||
               op == Op::DclResourceStructured) {
      program_.resources[slot] = ReadBinding(op, token, named('t'));
    } else if (op >= Op::DclUavTyped && op <= Op::DclUavStructured) {
      if (slot >= kUavSlots) Damaged("a UAV is out of range");
      program_.uavs[slot] = ReadBinding(op, token, named('u'));
      program_.uavs[slot].keeps_order = op == Op::DclUavStructured && Field(token, 23, 1) != 0;
    } else if (op == Op::DclTgsmRaw || op == Op::DclTgsmStructured) {
      Binding binding = ReadBinding(op, token, named('g'));
      const Word count = std::min<Word>(Next(), 1 << 16);
      binding.words = op == Op::DclTgsmRaw ? count / 4 : count * binding.stride;
      if ((group_words_ += binding.words) > 8192) Damaged("group memory is over 32 KiB");
      program_.group_memory[slot] = binding;
    } else if (op >= Op::DclInput && op <= Op::DclInputPsSiv && operand.file == File::Input) {
      const Word mode = op < Op::DclInputPs ? 0 : Field(token, 11, 3);
      for (Varying& input : program_.inputs) {
        if (input.number != slot || (input.mask & operand.mask) == 0) continue;
        input.interpolation = std::max(Interpolation::Flat, static_cast<Interpolation>(mode));
        input.read |= input.mask & operand.mask;
      }
    }
  }

  Binding ReadBinding(Op op, Word token, std::string name) {
    Binding binding{std::move(name), Dimension::Raw, Scalar::Uint, 1};
    if (op == Op::DclResource || op == Op::DclUavTyped) {
      const Word type = Field(Next(), 0, 4);
      binding.dimension = DimensionOf(token);
      binding.scalar = type == 3                ? Scalar::Int
                       : type == 4 || type == 6 ? Scalar::Uint
                                                : Scalar::Float;
      binding.normalized = type == 1   ? Normalized::Unsigned
                           : type == 2 ? Normalized::Signed
                                       : Normalized::No;
      binding.channels = 4;
      if (binding.dimension >= Dimension::Texture2DMS)
        binding.samples = static_cast<int>(Field(token, 16, 7));
      if (op == Op::DclUavTyped && binding.dimension > Dimension::Texture3D)
        Damaged("a UAV is of a kind that none can be");
    } else if (op != Op::DclResourceRaw && op != Op::DclUavRaw && op != Op::DclTgsmRaw) {
      binding.dimension = Dimension::Structured;
      binding.stride = Next() / 4;
      if (binding.stride < 1 || binding.stride > 8192)
        Damaged("a structure's size is out of range");
    }
    return binding;
  }

  // Depth and coverage have no register in the bytecode, and get those after the targets'.
  void NumberOutputs() {
    Word place = 0, next = 0;
    for (const Varying& output : program_.outputs) {
      if (output.number < kDepthSlot) next = std::max(next, output.number + 1);
    }
    for (Varying& output : program_.outputs) {
      if (program_.stage == Stage::Vertex) {
        output.slot = place++;
      } else if (output.number < kDepthSlot) {
        output.slot = output.number;
        output.semantic = "SV_TARGET" + std::to_string(output.slot);
      } else if (output.semantic.starts_with("SV_STENCILREF")) {
        Unsupported("SV_StencilRef");
      } else {
        output.slot = output.semantic.starts_with("SV_COVERAGE") ? kCoverageSlot : kDepthSlot;
        output.number = next++, output.mask = 1;
      }
    }
  }

  void LayOutRegisters() {
    const auto count = [](const auto& signature) {
      Word registers = 0;
      for (const Varying& varying : signature) {
        if (varying.number >= kVaryingRegisters) Unsupported(varying.semantic);
        if (varying.mask >> varying.First() != (1 << varying.Count()) - 1)
          Damaged("an entry of a signature has a gap");
        registers = std::max(registers, varying.number + 1);
      }
      return registers;
    };
    NumberOutputs();
    std::erase_if(program_.inputs,
                  [](const Varying& input) { return input.semantic == "SV_COVERAGE0"; });
    program_.first_input = Program::kFixedRegisters;
    program_.first_output = program_.first_input + count(program_.inputs);
    program_.first_temp = program_.first_output + count(program_.outputs);
    program_.registers = program_.first_temp + std::min(temps_, kMaxTemps + 1);
    for (auto& [number, array] : arrays_) {
      array.first = program_.registers;
      program_.registers = std::min(array.first + array.second, 2 * kMaxTemps);
    }
    if (program_.registers - program_.first_temp > kMaxTemps)
      Damaged("it has too many temporaries");
  }

  // Gives an operand that holds numbers its place among the registers.
  void Place(Operand& operand) const {
    for (Operand& index : operand.relative) Place(index);
    const auto among = [&](Word first, Word count, Word index) {
      if (index >= count && operand.relative.empty()) Damaged("a register is not declared");
      operand.first_register = first, operand.array_size = count, operand.index = index;
    };
    const Program& p = program_;
    switch (operand.file) {
      case File::Temp: return among(p.first_temp, temps_, operand.number);
      case File::Input: return among(p.first_input, p.first_output - p.first_input, operand.number);
      case File::Output:
        return among(p.first_output, p.first_temp - p.first_output, operand.number);
      case File::IndexableTemp:
        if (!arrays_.contains(operand.number)) Damaged("an array is not declared");
        return among(arrays_.at(operand.number).first, arrays_.at(operand.number).second,
                     operand.index);
      case File::ThreadId: return among(Program::kThreadId, 1, 0);
      case File::GroupId: return among(Program::kGroupId, 1, 0);
      case File::IdInGroup: return among(Program::kIdInGroup, 1, 0);
      case File::FlatIdInGroup: return among(Program::kFlatIdInGroup, 1, 0);
      case File::InputCoverage: return among(Program::kCoverage, 1, 0);
      case File::Depth:
      case File::GreaterDepth:
      case File::LessDepth:
      case File::OutputCoverage: {
        const Varying* output =
            p.OutputAt(operand.file == File::OutputCoverage ? kCoverageSlot : kDepthSlot);
        if (!output) Damaged("an output is not declared");
        return among(p.first_output + output->number, 1, 0);
      }
      case File::ConstantBuffer:
        if (!p.constant_buffers.contains(operand.number)) Damaged("a buffer is not declared");
        return;
      case File::Immediate:
      case File::ImmediateBuffer: return;
      default: Damaged("an operand is of the wrong kind");
    }
  }

  void Bind(Op op, const Operand& operand, bool sampled) {
    const bool of_memory = InfoOf(op).unit == Unit::Memory;
    const bool of_samples = op == Op::SamplePos || op == Op::SampleInfo;
    if (of_samples && operand.file == File::Rasteriser) return;
    const bool queried = op == Op::Resinfo || op == Op::Bufinfo || of_samples;
    std::map<Word, Binding>* declared = nullptr;
    if (operand.file == File::Resource && !WritesMemory(op) && op != Op::LdUavTyped)
      declared = &program_.resources;
    if (operand.file == File::Uav && (of_memory || queried)) declared = &program_.uavs;
    if (operand.file == File::GroupMemory && of_memory) declared = &program_.group_memory;
    if (!declared || !declared->contains(operand.number)) Damaged("a resource is not declared");

    Binding& binding = declared->at(operand.number);
    const Dimension dimension = binding.dimension;
    if (UsesCounter(op)) {
      if (operand.file != File::Uav || dimension != Dimension::Structured)
        Damaged("a counter is not that of a structured UAV");
      (op == Op::ImmAtomicAlloc ? binding.increments : binding.decrements) = true;
      return;
    }
    if ((op == Op::LdMs) != (dimension >= Dimension::Texture2DMS) && !queried)
      Damaged(std::string(InfoOf(op).name) + " is used on the wrong kind of resource");
    const bool raw = op == Op::LdRaw || op == Op::StoreRaw;
    const bool structured = op == Op::LdStructured || op == Op::StoreStructured;
    const bool any = op == Op::Bufinfo || (op >= Op::AtomicAnd && op <= Op::ImmAtomicUmin);
    if ((!any && (raw != (dimension == Dimension::Raw) ||
                  structured != (dimension == Dimension::Structured))) ||
        (sampled && (dimension == Dimension::Buffer || binding.scalar != Scalar::Float) &&
         op != Op::Gather4 && op != Op::Gather4Po)) {
      Damaged(std::string(InfoOf(op).name) + " is used on the wrong kind of resource");
    }
    binding.read |= !queried && (!WritesMemory(op) || op >= Op::AtomicAnd);
    binding.queried |= queried;
    binding.stored |= WritesMemory(op);
    binding.loaded |= !queried && !WritesMemory(op);
    binding.compared |= ComparesDepth(op);
  }

  void Resolve(Instruction& instruction) {
    const Op op = instruction.op;
    const OpInfo& info = InfoOf(op);
    if ((TakesDerivatives(op) || op == Op::Discard || info.unit == Unit::Input) &&
        program_.stage != Stage::Pixel)
      Damaged(std::string(info.name) + " is for pixel shaders");
    if (info.unit == Unit::Input && instruction.operands[1].file != File::Input)
      Damaged("what is evaluated is not an input");
    const int resource = ResourceOperand(op);
    const bool sampled = UsesSampler(op);
    for (int i = 0; i < info.operands; ++i) {
      Operand& operand = instruction.operands[i];
      if (i == resource) {
        Bind(op, operand, sampled);
      } else if (sampled && i == resource + 1) {
        if (!program_.samplers.contains(operand.number)) Damaged("a sampler is not declared");
      } else if (i < info.destinations && operand.file == File::Null) {
        operand.mask = 0;
      } else if (i < info.operands - 1 || (op != Op::Label && op != Op::Call && op != Op::Callc)) {
        Place(operand);
        if (i < info.destinations && operand.first_register < program_.first_output)
          Damaged("an instruction writes to what is read-only");
      }
    }
  }

  Chunk all_, one_;
  std::size_t at_ = 0;  // in `one_`, the instruction being read
  Program& program_;
  Word temps_ = 0, group_words_ = 0;
  std::map<Word, std::pair<Word, Word>> arrays_;  // the first register of each, and its size
};

}  // namespace

void ReadTokens(Chunk tokens, Program& program) { TokenReader(tokens, program).ReadAll(); }

}  // namespace reference::dxbc
