// A compiled shader (DXBC), read into plain data.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "reference/dxbc/opcodes.h"
#include "reference/numeric/word.h"

namespace reference::dxbc {

using reference::AsFloat, reference::AsWord, reference::Word;

// The bytecode is damaged, is beyond a limit, or uses what cannot be executed. It says which.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The last of those three.
struct NotModelled : Refusal {
  using Refusal::Refusal;
};

inline constexpr std::size_t kMaxInstructions = 1 << 18;
inline constexpr Word kUavSlots = 64;

enum class Stage { Pixel, Vertex, Compute };
enum class Scalar { Float, Int, Uint, Bool };
enum class Normalized { No, Unsigned, Signed };  // float, unorm float or snorm float

// The kinds of operand, by their numbers in the token format.
enum class File {
  Temp = 0,
  Input = 1,
  Output = 2,
  IndexableTemp = 3,
  Immediate = 4,
  Sampler = 6,
  Resource = 7,
  ConstantBuffer = 8,
  ImmediateBuffer = 9,
  Label = 10,
  Depth = 12,
  Null = 13,
  Rasteriser = 14,
  OutputCoverage = 15,
  Uav = 30,
  GroupMemory = 31,
  ThreadId = 32,
  GroupId = 33,
  IdInGroup = 34,
  InputCoverage = 35,
  FlatIdInGroup = 36,
  GreaterDepth = 38,
  LessDepth = 39,
};

// The least that a device may keep of an operand, by its number in the token format.
enum class Precision : std::uint8_t { Full = 0, Float16 = 1, Float10 = 2, Int16 = 4, Uint16 = 5 };

struct Operand {
  bool Reaches(Word row) const { return rows == 0 || row - first_row < rows; }

  File file = File::Null;
  Word number = 0;                // 3 in r3, x3[5], cb3[5] and t3
  Word index = 0;                 // 5 in x3[5], cb3[5] and icb[5]
  std::vector<Operand> relative;  // at most one, whose value is added to the index
  int mask = 15;                  // the components that it writes
  std::array<std::uint8_t, 4> swizzle{0, 1, 2, 3};
  bool negate = false, absolute = false;
  Precision precision = Precision::Full;
  std::array<Word, 4> literal{};

  // Of a thread's own register: where it, or the array that it is in, lies among all of them.
  Word first_register = 0, array_size = 0;
  // Of a constant array with a computed index: the registers that it fills, if known.
  Word first_row = 0, rows = 0;
};

// How resinfo gives a texture's size, and sampleinfo its count of samples.
enum class SizeAs : std::uint8_t { Float, Reciprocal, Uint };

struct Instruction {
  bool Precise(int component) const { return (precise >> component & 1) != 0; }

  Op op = Op::Nop;
  bool saturates = false;
  bool tests_nonzero = false;  // of one that has a condition
  int precise = 0;             // the components that may not be reordered
  SizeAs size_as = SizeAs::Float;
  // Of a sync, the memory whose accesses it puts in order among the threads of a group.
  bool orders_group_memory = false, orders_uavs = false;
  std::vector<Operand> operands;
  std::array<int, 3> texel_offset{};
  Word number = 0;  // among the instructions as a disassembler counts them
  Word target = 0;  // where it jumps to; for a switch or a case, the next case or the switch's end
};

enum class Dimension {
  Buffer,
  Raw,
  Structured,
  Texture1D,
  Texture1DArray,
  Texture2D,
  Texture2DArray,
  Texture3D,
  TextureCube,
  TextureCubeArray,
  Texture2DMS,
  Texture2DMSArray,
};

// A resource, a UAV or a variable in group memory.
struct Binding {
  std::string name;  // in the HLSL, or the register's if the bytecode is stripped
  Dimension dimension = Dimension::Texture2D;
  Scalar scalar = Scalar::Float;
  int channels = 4;
  Word stride = 0;  // of a structure, in words
  Word words = 0;   // of group memory
  bool read = false, compared = false;
  bool loaded = false;  // read by more than atomics
  bool stored = false;  // written, by atomics too
  Normalized normalized = Normalized::No;
  int samples = 0;  // of a multisampled texture, if it declares how many
  bool increments = false, decrements = false;  // its hidden counter: appends, and consumes
  bool keeps_order = false;  // that is used as a counter, and not to append or consume
  bool queried = false;      // for its size
};

struct SamplerBinding {
  std::string name;
  bool compares = false;
};

// One number of a constant buffer. A matrix's are listed row by row.
struct Constant {
  bool OfMatrix() const { return rows > 1; }

  std::string name;  // such as "lights[2].color", for each of its components
  Scalar scalar = Scalar::Float;
  Word offset = 0;  // in words
  Word initial = 0;
  bool initialised = false, used = true;
  bool stripped = false;  // its name and type are lost, and it is named after its register
  int component = 0, rows = 1,
      columns = 4;  // its place in its vector or matrix, and that one's size
};

struct ConstantBuffer {
  std::string name;
  Word words = 0;
  std::vector<Constant> constants;
};

// By their numbers in the token format. None is that of an input which is never read.
enum class Interpolation : std::uint8_t {
  None,
  Flat,
  Perspective,
  PerspectiveCentroid,
  Linear,
  LinearCentroid,
  PerspectiveSample,
  LinearSample,
};

// The slots of a pixel shader's outputs that come after its eight render targets.
inline constexpr Word kDepthSlot = 8, kStencilSlot = 9, kCoverageSlot = 10;

// An entry of the input or output signature.
struct Varying {
  bool IsCoordinate() const { return semantic.starts_with("TEXCOORD"); }
  bool IsColor() const { return semantic.starts_with("COLOR"); }
  bool IsPosition() const { return semantic == "SV_POSITION0"; }
  bool IsRead() const { return interpolation != Interpolation::None; }
  bool IsTarget() const { return semantic.starts_with("SV_TARGET"); }
  int First() const { return std::countr_zero(static_cast<unsigned>(mask)); }
  int Count() const { return std::popcount(static_cast<unsigned>(mask)); }

  std::string semantic;  // in capitals, with its index: "TEXCOORD0"
  Scalar scalar = Scalar::Float;
  Word number = 0;  // its register
  int mask = 0;
  Interpolation interpolation = Interpolation::None;  // Flat for what a vertex shader reads
  int read = 0;                                       // the components of an input that are
  Word slot = 0;  // of an output: a pixel shader's target, or its place in a vertex shader's list
};

struct Program {
  // A thread's own registers lie in one array: these, and then the inputs, outputs and the rest.
  enum : Word {
    kThreadId,
    kGroupId,
    kIdInGroup,
    kFlatIdInGroup,
    kCoverage,
    kDiscarded,
    kFixedRegisters
  };

  const Varying* OutputAt(Word slot) const {
    const auto found = std::ranges::find(outputs, slot, &Varying::slot);
    return found == outputs.end() ? nullptr : &*found;
  }

  Stage stage = Stage::Pixel;
  std::vector<Instruction> code;  // with subroutines in place of their calls
  std::vector<Word> immediate_buffer;
  std::array<Word, 3> group_size{1, 1, 1};
  bool takes_derivatives = false;
  bool tests_early = false;        // [earlydepthstencil]
  bool may_be_refactored = false;  // where it is not precise
  Word registers = 0, first_input = 0, first_output = 0, first_temp = 0;

  std::vector<Varying> inputs, outputs;
  std::map<Word, Binding> resources, uavs, group_memory;
  std::map<Word, SamplerBinding> samplers;
  std::map<Word, ConstantBuffer> constant_buffers;
};

// Reads a vertex, pixel or compute shader of model 4 or 5. Throws Refusal.
Program ReadProgram(std::string_view bytecode);

// Of any container that has an input signature, even with no code. Throws Refusal.
std::vector<Varying> InputsOf(std::string_view bytecode);

// The chunk that holds the instructions. Throws Refusal.
std::string_view CodeOf(std::string_view bytecode);

// In a disassembler's notation, such as "mul_sat r0.xy, v1.xyxx, cb0[2].xxxx".
std::string Print(const Instruction& instruction);

}  // namespace reference::dxbc
