// The instructions of shader models 4 and 5, by their numbers in the token format.
#pragma once

#include <cstdint>
#include <string_view>

namespace reference::dxbc {

// Those that can be executed, and the declarations that are read.
// clang-format off
enum class Op : std::uint16_t {
  Add = 0, And, Break, Breakc, Call, Callc, Case, Continue, Continuec,
  Default = 10, DerivRtx, DerivRty, Discard, Div, Dp2, Dp3, Dp4, Else,
  EndIf = 21, EndLoop, EndSwitch, Eq, Exp, Frc, Ftoi, Ftou, Ge, Iadd, If, Ieq, Ige, Ilt, Imad, Imax,
  Imin, Imul, Ine, Ineg, Ishl, Ishr, Itof, Label, Ld, LdMs,
  Log, Loop, Lt, Mad, Min, Max, CustomData, Mov, Movc, Mul, Ne, Nop, Not, Or, Resinfo, Ret,
  Retc, RoundNe, RoundNi, RoundPi, RoundZ, Rsq, Sample, SampleC, SampleCLz, SampleL, SampleD,
  SampleB, Sqrt, Switch, Sincos, Udiv, Ult, Uge, Umul, Umad, Umax, Umin, Ushr, Utof, Xor,
  DclResource, DclConstantBuffer, DclSampler, DclIndexRange,
  DclInput = 95, DclInputSgv, DclInputSiv, DclInputPs, DclInputPsSgv, DclInputPsSiv, DclOutput,
  DclOutputSgv, DclOutputSiv, DclTemps, DclIndexableTemp, DclGlobalFlags,
  Lod = 108, Gather4, SamplePos, SampleInfo,
  Bufinfo = 121, DerivRtxCoarse, DerivRtxFine, DerivRtyCoarse, DerivRtyFine, Gather4C, Gather4Po,
  Gather4PoC, Rcp, F32ToF16, F16ToF32, Uaddc, Usubb, Countbits, FirstbitHi, FirstbitLo, FirstbitShi,
  Ubfe, Ibfe, Bfi, Bfrev, Swapc,
  DclThreadGroup = 155, DclUavTyped, DclUavRaw, DclUavStructured, DclTgsmRaw, DclTgsmStructured,
  DclResourceRaw, DclResourceStructured, LdUavTyped, StoreUavTyped, LdRaw, StoreRaw, LdStructured,
  StoreStructured, AtomicAnd, AtomicOr, AtomicXor, AtomicCmpStore, AtomicIadd, AtomicImax,
  AtomicImin, AtomicUmax, AtomicUmin, ImmAtomicAlloc, ImmAtomicConsume,
  ImmAtomicIadd, ImmAtomicAnd, ImmAtomicOr, ImmAtomicXor, ImmAtomicExch, ImmAtomicCmpExch,
  ImmAtomicImax, ImmAtomicImin, ImmAtomicUmax, ImmAtomicUmin, Sync,
  EvalSnapped = 203, EvalSampleIndex, EvalCentroid,
  Msad = 213,
  // These are in no bytecode. They are parts and special cases of instructions, with rules of their own.
  Square = 256, SquareAndAdd, PreciseAdd, Saturate, Negate, Absolute, SelfEq, SelfNe, RoundedSincos,
};
// clang-format on

// The part of the executor that runs an instruction.
enum class Unit : std::uint8_t { None, Declaration, Flow, Float, Integer, Texture, Memory, Input };

struct OpInfo {
  std::string_view name;  // as a disassembler spells it
  Unit unit = Unit::None;
  int destinations = 0;  // the first operands, which are registers that it writes
  int operands = 0;
};

// Of any number. One that cannot be executed has Unit::None.
const OpInfo& InfoOf(Op op);

bool TakesDerivatives(Op op);
bool ComparesDepth(Op op);
bool WritesMemory(Op op);
// Whether it takes a place from a UAV's hidden counter.
bool UsesCounter(Op op);
bool UsesSampler(Op op);
// Whether its result is true or false.
bool Compares(Op op);
bool Multiplies(Op op);  // floats
// How many components a dot product takes; 0 for any other instruction.
int DotLength(Op op);
// Where an instruction has the resource or memory that it works on, or -1.
int ResourceOperand(Op op);

}  // namespace reference::dxbc
