#include "reference/dxbc/opcodes.h"

#include <cstddef>
#include <iterator>

namespace reference::dxbc {
namespace opcodes {
namespace {

using enum Unit;

// clang-format off
constexpr OpInfo kTable[] = {
    {"add", Float, 1, 3}, {"and", Integer, 1, 3}, {"break", Flow, 0, 0}, {"breakc", Flow, 0, 1},
    {"call", Flow, 0, 1}, {"callc", Flow, 0, 2}, {"case", Flow, 0, 1}, {"continue", Flow, 0, 0},
    {"continuec", Flow, 0, 1}, {"cut"}, {"default", Flow, 0, 0}, {"deriv_rtx", Texture, 1, 2},
    {"deriv_rty", Texture, 1, 2}, {"discard", Flow, 0, 1}, {"div", Float, 1, 3},
    {"dp2", Float, 1, 3}, {"dp3", Float, 1, 3}, {"dp4", Float, 1, 3}, {"else", Flow, 0, 0},
    {"emit"}, {"emit_then_cut"}, {"endif", Flow, 0, 0}, {"endloop", Flow, 0, 0},
    {"endswitch", Flow, 0, 0}, {"eq", Float, 1, 3}, {"exp", Float, 1, 2}, {"frc", Float, 1, 2},
    {"ftoi", Float, 1, 2}, {"ftou", Float, 1, 2}, {"ge", Float, 1, 3}, {"iadd", Integer, 1, 3},
    {"if", Flow, 0, 1}, {"ieq", Integer, 1, 3}, {"ige", Integer, 1, 3}, {"ilt", Integer, 1, 3},
    {"imad", Integer, 1, 4}, {"imax", Integer, 1, 3}, {"imin", Integer, 1, 3},
    {"imul", Integer, 2, 4}, {"ine", Integer, 1, 3}, {"ineg", Integer, 1, 2},
    {"ishl", Integer, 1, 3}, {"ishr", Integer, 1, 3}, {"itof", Integer, 1, 2},
    {"label", Flow, 0, 1}, {"ld", Texture, 1, 3}, {"ldms", Texture, 1, 4}, {"log", Float, 1, 2},
    {"loop", Flow, 0, 0}, {"lt", Float, 1, 3}, {"mad", Float, 1, 4}, {"min", Float, 1, 3},
    {"max", Float, 1, 3}, {"customdata", Declaration}, {"mov", Float, 1, 2}, {"movc", Float, 1, 4},
    {"mul", Float, 1, 3}, {"ne", Float, 1, 3}, {"nop", Flow, 0, 0}, {"not", Integer, 1, 2},
    {"or", Integer, 1, 3}, {"resinfo", Texture, 1, 3}, {"ret", Flow, 0, 0}, {"retc", Flow, 0, 1},
    {"round_ne", Float, 1, 2}, {"round_ni", Float, 1, 2}, {"round_pi", Float, 1, 2},
    {"round_z", Float, 1, 2}, {"rsq", Float, 1, 2}, {"sample", Texture, 1, 4},
    {"sample_c", Texture, 1, 5}, {"sample_c_lz", Texture, 1, 5}, {"sample_l", Texture, 1, 5},
    {"sample_d", Texture, 1, 6}, {"sample_b", Texture, 1, 5}, {"sqrt", Float, 1, 2},
    {"switch", Flow, 0, 1}, {"sincos", Float, 2, 3}, {"udiv", Integer, 2, 4},
    {"ult", Integer, 1, 3}, {"uge", Integer, 1, 3}, {"umul", Integer, 2, 4},
    {"umad", Integer, 1, 4}, {"umax", Integer, 1, 3}, {"umin", Integer, 1, 3},
    {"ushr", Integer, 1, 3}, {"utof", Integer, 1, 2}, {"xor", Integer, 1, 3},
    {"dcl_resource", Declaration}, {"dcl_constantbuffer", Declaration},
    {"dcl_sampler", Declaration}, {"dcl_indexrange", Declaration}, {"dcl_outputtopology"},
    {"dcl_inputprimitive"}, {"dcl_maxout"}, {"dcl_input", Declaration},
    {"dcl_input_sgv", Declaration}, {"dcl_input_siv", Declaration}, {"dcl_input_ps", Declaration},
    {"dcl_input_ps_sgv", Declaration}, {"dcl_input_ps_siv", Declaration},
    {"dcl_output", Declaration}, {"dcl_output_sgv", Declaration}, {"dcl_output_siv", Declaration},
    {"dcl_temps", Declaration}, {"dcl_indexableTemp", Declaration},
    {"dcl_globalFlags", Declaration}, {"reserved"}, {"lod", Texture, 1, 4},
    {"gather4", Texture, 1, 4}, {"samplepos", Texture, 1, 3}, {"sampleinfo", Texture, 1, 2},
    {"reserved"}, {"hs_decls"},
    {"hs_control_point_phase"}, {"hs_fork_phase"}, {"hs_join_phase"}, {"emit_stream"},
    {"cut_stream"}, {"emit_then_cut_stream"}, {"fcall"}, {"bufinfo", Texture, 1, 2},
    {"deriv_rtx_coarse", Texture, 1, 2}, {"deriv_rtx_fine", Texture, 1, 2},
    {"deriv_rty_coarse", Texture, 1, 2}, {"deriv_rty_fine", Texture, 1, 2},
    {"gather4_c", Texture, 1, 5}, {"gather4_po", Texture, 1, 5}, {"gather4_po_c", Texture, 1, 6},
    {"rcp", Float, 1, 2}, {"f32tof16", Float, 1, 2}, {"f16tof32", Integer, 1, 2},
    {"uaddc", Integer, 2, 4}, {"usubb", Integer, 2, 4}, {"countbits", Integer, 1, 2},
    {"firstbit_hi", Integer, 1, 2}, {"firstbit_lo", Integer, 1, 2}, {"firstbit_shi", Integer, 1, 2},
    {"ubfe", Integer, 1, 4}, {"ibfe", Integer, 1, 4}, {"bfi", Integer, 1, 5},
    {"bfrev", Integer, 1, 2}, {"swapc", Float, 2, 5}, {"dcl_stream"}, {"dcl_function_body"},
    {"dcl_function_table"}, {"dcl_interface"}, {"dcl_input_control_point_count"},
    {"dcl_output_control_point_count"}, {"dcl_tessellator_domain"},
    {"dcl_tessellator_partitioning"}, {"dcl_tessellator_output_primitive"},
    {"dcl_hs_max_tessfactor"}, {"dcl_hs_fork_phase_instance_count"},
    {"dcl_hs_join_phase_instance_count"}, {"dcl_thread_group", Declaration},
    {"dcl_uav_typed", Declaration}, {"dcl_uav_raw", Declaration},
    {"dcl_uav_structured", Declaration}, {"dcl_tgsm_raw", Declaration},
    {"dcl_tgsm_structured", Declaration}, {"dcl_resource_raw", Declaration},
    {"dcl_resource_structured", Declaration}, {"ld_uav_typed", Memory, 1, 3},
    {"store_uav_typed", Memory, 0, 3}, {"ld_raw", Memory, 1, 3}, {"store_raw", Memory, 0, 3},
    {"ld_structured", Memory, 1, 4}, {"store_structured", Memory, 0, 4},
    {"atomic_and", Memory, 0, 3}, {"atomic_or", Memory, 0, 3}, {"atomic_xor", Memory, 0, 3},
    {"atomic_cmp_store", Memory, 0, 4}, {"atomic_iadd", Memory, 0, 3},
    {"atomic_imax", Memory, 0, 3}, {"atomic_imin", Memory, 0, 3}, {"atomic_umax", Memory, 0, 3},
    {"atomic_umin", Memory, 0, 3}, {"imm_atomic_alloc", Memory, 1, 2},
    {"imm_atomic_consume", Memory, 1, 2},
    {"imm_atomic_iadd", Memory, 1, 4}, {"imm_atomic_and", Memory, 1, 4},
    {"imm_atomic_or", Memory, 1, 4}, {"imm_atomic_xor", Memory, 1, 4},
    {"imm_atomic_exch", Memory, 1, 4}, {"imm_atomic_cmp_exch", Memory, 1, 5},
    {"imm_atomic_imax", Memory, 1, 4}, {"imm_atomic_imin", Memory, 1, 4},
    {"imm_atomic_umax", Memory, 1, 4}, {"imm_atomic_umin", Memory, 1, 4}, {"sync", Memory, 0, 0},
    {"dadd"}, {"dmax"}, {"dmin"}, {"dmul"}, {"deq"}, {"dge"}, {"dlt"}, {"dne"}, {"dmov"}, {"dmovc"},
    {"dtof"}, {"ftod"}, {"eval_snapped", Input, 1, 3}, {"eval_sample_index", Input, 1, 3},
    {"eval_centroid", Input, 1, 2},
    {"dcl_gsinstances"}, {"abort"}, {"debug_break"}, {"reserved"}, {"ddiv"}, {"dfma"}, {"drcp"},
    {"msad", Integer, 1, 4}, {"dtoi"}, {"dtou"}, {"itod"}, {"utod"},};
// clang-format on

}  // namespace
}  // namespace opcodes

const OpInfo& InfoOf(Op op) {
  static constexpr OpInfo kUnknown{"an unknown opcode"};
  const auto number = static_cast<std::size_t>(op);
  return number < std::size(opcodes::kTable) ? opcodes::kTable[number] : kUnknown;
}

bool TakesDerivatives(Op op) {
  return op == Op::DerivRtx || op == Op::DerivRty ||
         (op >= Op::DerivRtxCoarse && op <= Op::DerivRtyFine) || op == Op::Sample ||
         op == Op::SampleB || op == Op::SampleC || op == Op::Lod;
}

bool ComparesDepth(Op op) {
  return op == Op::SampleC || op == Op::SampleCLz || op == Op::Gather4C || op == Op::Gather4PoC;
}

bool WritesMemory(Op op) {
  return op == Op::StoreUavTyped || op == Op::StoreRaw ||
         (op >= Op::StoreStructured && op <= Op::ImmAtomicUmin && !UsesCounter(op));
}

bool UsesCounter(Op op) { return op == Op::ImmAtomicAlloc || op == Op::ImmAtomicConsume; }

bool UsesSampler(Op op) {
  return InfoOf(op).unit == Unit::Texture && InfoOf(op).operands > 3 && op != Op::LdMs;
}

bool Compares(Op op) {
  return op == Op::Eq || op == Op::Ne || op == Op::Lt || op == Op::Ge || op == Op::Ieq ||
         op == Op::Ine || op == Op::Ilt || op == Op::Ige || op == Op::Ult || op == Op::Uge;
}

bool Multiplies(Op op) { return op == Op::Mul || op == Op::Mad || DotLength(op) > 0; }

int DotLength(Op op) { return op == Op::Dp2 ? 2 : op == Op::Dp3 ? 3 : op == Op::Dp4 ? 4 : 0; }

int ResourceOperand(Op op) {
  const OpInfo& info = InfoOf(op);
  if (op == Op::Sync || (op >= Op::DerivRtxCoarse && op <= Op::DerivRtyFine)) return -1;
  if (info.unit == Unit::Memory) return WritesMemory(op) ? info.destinations : info.operands - 1;
  if (info.unit != Unit::Texture || op == Op::DerivRtx || op == Op::DerivRty) return -1;
  if (op == Op::Bufinfo || op == Op::SamplePos || op == Op::SampleInfo) return 1;
  return op == Op::Gather4Po || op == Op::Gather4PoC ? 3 : 2;
}

}  // namespace reference::dxbc
