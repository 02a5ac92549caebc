#include <bit>
#include <cmath>
#include <cstdio>
#include <iterator>
#include <string>

#include "reference/dxbc/program.h"

namespace reference::dxbc {
namespace {

// Bytecode does not say what type a literal has, so this goes by its looks.
std::string LiteralText(Word bits) {
  char text[32];
  const auto number = std::bit_cast<float>(bits);
  if (std::isnormal(number)) {
    std::snprintf(text, sizeof text, "%.7g", number);
  } else {
    std::snprintf(text, sizeof text, "%d", static_cast<int>(bits));
  }
  return text;
}

std::string OperandText(const Operand& operand, bool written, bool scalar);

std::string RegisterText(const Operand& operand) {
  const std::string number = std::to_string(operand.number);
  std::string index = "[";
  if (!operand.relative.empty()) index += OperandText(operand.relative[0], false, true) + " + ";
  index += std::to_string(operand.index) + ']';
  const std::string& place = operand.relative.empty() ? number : index;
  switch (operand.file) {
    case File::Temp: return 'r' + place;
    case File::Input: return 'v' + place;
    case File::Output: return 'o' + place;
    case File::IndexableTemp: return 'x' + number + index;
    case File::ConstantBuffer: return "cb" + number + index;
    case File::ImmediateBuffer: return "icb" + index;
    case File::Sampler: return 's' + number;
    case File::Resource: return 't' + number;
    case File::Label: return 'l' + number;
    case File::Uav: return 'u' + number;
    case File::GroupMemory: return 'g' + number;
    case File::ThreadId: return "vThreadID";
    case File::GroupId: return "vThreadGroupID";
    case File::IdInGroup: return "vThreadIDInGroup";
    case File::FlatIdInGroup: return "vThreadIDInGroupFlattened";
    case File::InputCoverage: return "vCoverage";
    case File::OutputCoverage: return "oMask";
    case File::Depth: return "oDepth";
    case File::GreaterDepth: return "oDepthGE";
    case File::LessDepth: return "oDepthLE";
    case File::Rasteriser: return "rasterizer";
    default: return "null";
  }
}

std::string OperandText(const Operand& operand, bool written, bool scalar) {
  const auto& swizzle = operand.swizzle;
  scalar |=
      !written && swizzle[0] == swizzle[1] && swizzle[1] == swizzle[2] && swizzle[2] == swizzle[3];
  std::string text;
  if (operand.file == File::Immediate) {
    for (int c = 0; c < (scalar ? 1 : 4); ++c)
      text += (c == 0 ? "l(" : ", ") + LiteralText(operand.literal[c]);
    text += ')';
  } else {
    text = RegisterText(operand);
    if (operand.file != File::Null && operand.file != File::Sampler &&
        operand.file != File::Label) {
      text += '.';
      for (int c = 0; c < (scalar ? 1 : 4); ++c) {
        if (!written || (operand.mask >> c & 1)) text += "xyzw"[swizzle[c]];
      }
    }
  }
  if (operand.absolute) text = '|' + text + '|';
  return operand.negate ? '-' + text : text;
}

}  // namespace

std::string Print(const Instruction& instruction) {
  const OpInfo& info = InfoOf(instruction.op);
  const Op op = instruction.op;
  std::string text(info.name);
  if (op == Op::If || op == Op::Breakc || op == Op::Continuec || op == Op::Retc ||
      op == Op::Callc || op == Op::Discard) {
    text += instruction.tests_nonzero ? "_nz" : "_z";
  } else if (instruction.saturates) {
    text += "_sat";
  }
  for (int i = 0; i < std::ssize(instruction.operands); ++i) {
    const bool written = i < info.destinations || (WritesMemory(op) && i == info.destinations);
    text += (i == 0 ? " " : ", ") + OperandText(instruction.operands[i], written, false);
  }
  return text;
}

}  // namespace reference::dxbc
