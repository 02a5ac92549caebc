// The causes of hazards, as a shader's author would name them, and their remedies.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "check/explain.h"
#include "check/hunt/wording.h"
#include "check/source_text.h"

namespace glassproof {
namespace {

using dxbc::HazardKind, dxbc::Op;

struct Diagnosis {
  std::string cause, remedy;
};

const char* UsualRemedy(HazardKind kind) {
  switch (kind) {
    case HazardKind::Nan:
      return "Keep the operands finite, and a divisor away from zero: max(x, 1e-6).";
    case HazardKind::Infinity:
      return "Keep the divisor away from zero, as in x / max(y, 1e-6), or branch around it.";
    case HazardKind::PowOfNegative:
      return "Clamp the base first: pow(max(x, 0), y), or pow(saturate(x), y).";
    case HazardKind::RootOfNegative: return "Clamp it first: sqrt(max(x, 0)).";
    case HazardKind::NormalizeZero:
      return "Give it a least length: v * rsqrt(max(dot(v, v), 1e-12)).";
    case HazardKind::Overflow: return "Scale the number down, or give it full precision.";
    case HazardKind::DivergentDerivative:
      return "Take the sample or the derivative before the branch, or use SampleLevel or "
             "SampleGrad.";
    case HazardKind::UnwrittenOutput:
      return "Write it on every path, and from every thread that owns a part of it.";
    case HazardKind::UnwrittenRegister: return "Give the variable a value where it is declared.";
    case HazardKind::UnwrittenGroupMemory:
      return "Have the group fill that memory, and wait at a barrier, before it reads.";
    case HazardKind::MissingBarrier:
      return "Put GroupMemoryBarrierWithGroupSync() between the write and the read, and between a "
             "read and the next write.";
    case HazardKind::Race:
      return "Give each thread its own element, use an atomic, or read from a copy.";
    case HazardKind::OutOfBounds:
      return "Clamp the index to the last element, or end the loop before it.";
    case HazardKind::VariantPosition:
      return "Declare the position precise in both, and compute it alike.";
    case HazardKind::Unstable:
      return "Rearrange it so that no small difference of large numbers decides the result.";
  }
  return "";
}

// `as_negative` says that it may be, if only by rounding.
std::string Shown(const dxbc::Value& value, bool as_negative = false) {
  const float number = value.Nominal();
  if (as_negative && number >= 0) return "just under 0";
  return std::isnan(number) ? "NaN" : fmt::format("{:.4g}", number + 0.0f);
}

// One component of one moment.
class Scene {
 public:
  Scene(const Subject& subject, const dxbc::ThreadLog& logged, std::size_t moment, int component)
      : subject_(subject), logged_(logged), moment_(moment), c_(component) {}

  const dxbc::Instruction& Instruction() const { return subject_.shader.program.code[Now().at]; }
  const dxbc::Moment& Now() const { return logged_.moments[moment_]; }
  bool Is(Op op) const { return Instruction().op == op; }
  const dxbc::Value& Source(int i) const { return Now().sources[i][c_ % 4]; }
  const dxbc::Value& Result() const { return Now().results[c_]; }
  int Line() const { return PlaceOf(subject_, Now().at).line; }

  // Where an operand's register was last written.
  std::optional<Scene> MakerOf(int source) const {
    const int number = dxbc::InfoOf(Instruction().op).destinations + source;
    if (number >= std::ssize(Instruction().operands)) return {};
    const dxbc::Operand& from = Instruction().operands[number];
    for (std::size_t i = moment_; i-- > 0 && from.file == dxbc::File::Temp;) {
      const dxbc::Instruction& earlier = subject_.shader.program.code[logged_.moments[i].at];
      for (int to = 0, c = from.swizzle[c_ % 4]; to < dxbc::InfoOf(earlier.op).destinations; ++to) {
        const dxbc::Operand& written = earlier.operands[to];
        if (written.file == from.file &&
            written.first_register + written.index == from.first_register + from.index &&
            (written.mask >> c & 1))
          return Scene(subject_, logged_, i, 4 * to + c);
      }
    }
    return {};
  }

  // The nearest of that kind within so many steps behind it.
  std::optional<Scene> Behind(Op op, int steps) const {
    if (Is(op)) return *this;
    for (int source = 0; source < 3 && steps > 0; ++source) {
      const std::optional<Scene> maker = MakerOf(source);
      if (const auto found = maker ? maker->Behind(op, steps - 1) : std::nullopt) return found;
    }
    return {};
  }

  // The first of that kind that has it within so many steps behind, and which operand that is.
  std::optional<Scene> Ahead(Op op, int steps) const {
    for (std::size_t i = moment_ + 1; i < std::min(moment_ + 24, logged_.moments.size()); ++i) {
      for (int c = 0; c < 4; ++c) {
        const Scene later(subject_, logged_, i, c);
        if (!later.Is(op) || !(later.Now().written >> c & 1)) continue;
        const std::optional<Scene> back = later.Behind(Instruction().op, steps);
        if (back && back->moment_ == moment_ && back->c_ == c_) return later;
      }
    }
    return {};
  }

 private:
  const Subject& subject_;
  const dxbc::ThreadLog& logged_;
  std::size_t moment_;
  int c_;
};

// A compiler makes exp2(log2(x) * y) of pow.
std::string LogOrPow(const Scene& log) {
  const std::string base = Shown(log.Source(0), log.Result().nan);
  const std::optional<Scene> power = log.Ahead(Op::Exp, 2),
                             product = power ? power->MakerOf(0) : std::nullopt;
  if (!product || !product->Is(Op::Mul)) return fmt::format("log({})", base);
  const std::optional<Scene> first = product->MakerOf(0);
  return fmt::format("pow({}, {})", base,
                     Shown(product->Source(first && first->Is(Op::Log) ? 1 : 0)));
}

std::string Expression(const Scene& scene) {
  const std::string a = Shown(scene.Source(0)), b = Shown(scene.Source(1));
  switch (scene.Instruction().op) {
    case Op::Log: return LogOrPow(scene);
    case Op::Div: return fmt::format("{} / {}", a, b);
    case Op::Rcp: return "1 / " + a;
    case Op::Sqrt: return fmt::format("sqrt({})", Shown(scene.Source(0), true));
    case Op::Rsq: return fmt::format("rsqrt({})", Shown(scene.Source(0), scene.Result().nan));
    case Op::Exp: return fmt::format("exp2({})", a);
    case Op::Add: return fmt::format("{} + {}", a, b);
    case Op::Mul: return fmt::format("{} * {}", a, b);
    case Op::Mad: return fmt::format("{} * {} + {}", a, b, Shown(scene.Source(2)));
    case Op::Frc: return fmt::format("frac({})", a);
    case Op::Sincos: return fmt::format("sin({})", a);
    default: return "";
  }
}

Diagnosis OfArithmetic(const Scene& scene, HazardKind kind, const std::string& line) {
  if (kind == HazardKind::NormalizeZero) return {"normalize of a vector of length 0"};
  for (const char* inverse : {"acos", "asin"}) {
    if (kind == HazardKind::RootOfNegative && Mentions(line, inverse)) {
      const double rest = scene.Source(0).Nominal();
      return {fmt::format("{}({})", inverse,
                          rest < 0 ? fmt::format("{:.8g}", 1 - rest) : "just over 1"),
              fmt::format("Clamp it first: {}(clamp(x, -1, 1)). Even the dot product of two unit "
                          "vectors can pass 1.",
                          inverse)};
    }
  }
  if (Mentions(line, "smoothstep") && kind <= HazardKind::Infinity && !scene.Behind(Op::Log, 2))
    return {"smoothstep between two equal edges",
            "Keep its edges apart, as in smoothstep(a, a + max(width, 1e-4), x)."};
  if (const auto log = scene.Behind(Op::Log, 2);
      log && kind <= HazardKind::Infinity && std::isinf(log->Result().Nominal()))
    return {LogOrPow(*log),
            "Keep the base above zero, as in pow(max(x, 1e-6), y), or branch around it."};
  // Where only the bounds hold a NaN, the nominal numbers would show none.
  if (std::isfinite(scene.Result().Nominal()) && kind == HazardKind::Nan)
    return {scene.Is(Op::Div) ? "0 / 0, which the bounds of both allow"
                              : "an operand whose bounds reach infinity"};
  std::string cause = Expression(scene);
  if (scene.Is(Op::Div) && scene.Instruction().operands[0].precision != dxbc::Precision::Full)
    return {cause,
            "In half precision a number under 6.1e-5 may be flushed to zero. Keep the divisor "
            "above that: max(x, 1e-4)."};
  for (int source = 0; source < 3 && !cause.empty(); ++source) {
    std::optional<Scene> maker =
        std::isinf(scene.Source(source).Nominal()) ? scene.MakerOf(source) : std::nullopt;
    if (!maker || Expression(*maker).empty()) continue;
    const int other = maker->Line();
    return {fmt::format("{}, where inf is {}{}", cause, Expression(*maker),
                        other == scene.Line() ? "" : fmt::format(" on line {}", other)),
            UsualRemedy(HazardKind::Infinity)};
  }
  return {cause};
}

Diagnosis OfOverflow(const Scene& scene) {
  const dxbc::Precision least = scene.Instruction().operands[0].precision;
  const std::string number = Shown(scene.Result());
  if (least == dxbc::Precision::Full && !scene.Result().taint) {
    if (std::abs(scene.Result().Nominal()) < 65504)
      return {"a blend into a target of half floats, which end at 65504",
              "Keep what is blended smaller, or blend into 32-bit floats."};
    return {number + " in a target of half floats, which end at 65504",
            "Clamp what is written: min(color, 65504)."};
  }
  return {least >= dxbc::Precision::Int16
              ? fmt::format("{} in 16 bits", static_cast<std::int32_t>(scene.Result().nominal))
          : least == dxbc::Precision::Float10 ? number + " in a min10float, which ends at 2"
                                              : number + " in a min16float, which ends at 65504"};
}

bool IndexFits(const dxbc::Instruction& instruction, const dxbc::Moment& moment) {
  const auto& operands = instruction.operands;
  const auto indexed = std::ranges::find_if(
      operands, [](const dxbc::Operand& one) { return !one.relative.empty(); });
  return indexed == operands.end() || indexed->index + moment.index.nominal - indexed->first_row <
                                          std::max(indexed->rows, indexed->array_size);
}

Diagnosis OfIndex(const Scene& scene) {
  const auto& operands = scene.Instruction().operands;
  const auto indexed = std::ranges::find_if(
      operands, [](const dxbc::Operand& one) { return !one.relative.empty(); });
  if (indexed == operands.end()) return {};
  const Word length = indexed->rows > 0 ? indexed->rows : indexed->array_size;
  const auto index =
      static_cast<std::int32_t>(indexed->index + scene.Now().index.nominal - indexed->first_row);
  return {length > 0 ? fmt::format("index {} into an array of {} vectors", index, length)
                     : fmt::format("index {} into a constant table", index)};
}

Diagnosis OfInstability(const Scene& scene) {
  const Op op = scene.Instruction().op;
  const double size = std::abs(scene.Source(0).Nominal());
  const auto is_low = [](const dxbc::Operand& one) {
    return one.precision != dxbc::Precision::Full;
  };
  if (std::ranges::any_of(scene.Instruction().operands, is_low))
    return {"half precision", "Give this number, and those that it is made from, full precision."};
  const std::optional<Scene> sine = scene.Behind(Op::Sincos, 3),
                             fraction = op == Op::Frc ? std::optional(scene)
                                        : sine        ? sine->Ahead(Op::Frc, 3)
                                                      : std::nullopt;
  if (sine && fraction &&
      std::abs(fraction->Source(0).Nominal()) > 16 * std::abs(sine->Result().Nominal()))
    return {"a sine hash, frac(sin(x) * k)",
            "Hash integers instead, or keep it on purpose with // glassproof: allow unstable"};
  if (op == Op::Sincos)
    return {fmt::format("an angle that has grown large, {:.6g}", size),
            "Keep angles within 100 pi: wrap a clock on the CPU, before it becomes a float."};
  if (op == Op::Frc && size > 256)
    return {
        fmt::format("the fraction of a clock or another number that has grown large, {:.7g}", size),
        "Keep it small: wrap a clock on the CPU, before it becomes a float. For noise, hash "
        "integers."};
  if (op == Op::Eq || op == Op::Ne)
    return {
        fmt::format("equality of floats that are {:.6g} up to rounding", scene.Source(0).Nominal()),
        "Compare with a margin, as in abs(a - b) < 1e-4, or round both first. Pass an id as "
        "nointerpolation."};
  if (dxbc::UsesSampler(op))
    return {"a point sample or a gather on the border between two texels",
            "Move the coordinate by half a texel, or use Load."};
  if (op == Op::Lt || op == Op::Ge)
    return {fmt::format("a comparison of floats that are equal up to rounding, near {:.6g}",
                        scene.Source(0).Nominal()),
            "Move the threshold off that number, or soften it with smoothstep."};
  if (op == Op::Frc || op == Op::Ftoi || op == Op::Ftou || (op >= Op::RoundNe && op <= Op::RoundZ))
    return {
        fmt::format("rounding a float that lies on the border between two whole numbers, {:.9g}",
                    scene.Source(0).Nominal()),
        "Add a half before it is cut, as in floor(x + 0.5)."};
  return {"cancellation: a small difference is magnified"};
}

void Fill(const Diagnosis& diagnosis, HazardKind kind, FoundHazard& found) {
  found.cause = diagnosis.cause;
  found.remedy = diagnosis.remedy.empty() ? UsualRemedy(kind) : diagnosis.remedy;
}

}  // namespace

void Diagnose(const Subject& subject, const dxbc::Hazard& hazard, const dxbc::ThreadLog& logged,
              Sources& sources, FoundHazard& found) {
  const HazardKind kind = hazard.taint.Kind();
  found.source = sources.TextAt(found.place);
  // The component with the most serious hazard, or for a target's overflow the largest.
  std::optional<std::pair<std::size_t, int>> culprit;
  std::pair<dxbc::Effect, float> worst{};
  for (std::size_t i = 0; i < logged.moments.size(); ++i) {
    const dxbc::Moment& moment = logged.moments[i];
    for (int c = 0; c < 8 && moment.at == hazard.taint.Origin(); ++c) {
      const std::pair rank(moment.Raises(c) ? moment.results[c].taint.Level() : dxbc::Effect::None,
                           moment.Raises(c) ? 0 : std::abs(moment.results[c].Nominal()));
      if (kind == HazardKind::OutOfBounds && !moment.Raises(c) &&
          IndexFits(subject.shader.program.code[moment.at], moment))
        continue;
      if ((moment.written >> c & 1) &&
          (!culprit || (rank > worst && kind != HazardKind::OutOfBounds)))
        culprit = {i, c}, worst = rank;
    }
  }
  Diagnosis diagnosis;
  if (culprit) {
    const Scene scene(subject, logged, culprit->first, culprit->second);
    diagnosis = kind == HazardKind::Overflow      ? OfOverflow(scene)
                : kind == HazardKind::OutOfBounds ? OfIndex(scene)
                : hazard.taint.OfArithmetic()     ? OfArithmetic(scene, kind, found.source)
                                                  : Diagnosis{};
  }
  Fill(diagnosis, kind, found);
  found.trace =
      TraceOf(subject, logged, sources, culprit ? &logged.moments[culprit->first] : nullptr);
}

void Diagnose(const Subject& subject, const Instability& instability, Sources& sources,
              FoundHazard& found) {
  const dxbc::ThreadLog& logged = instability.logged;
  found.source = sources.TextAt(found.place);
  found.devices = instability.pictures;
  found.remark =
      fmt::format("They differ by up to {:.0f} levels, and by more than 16 in {} of the pixels.",
                  instability.levels, Percent(1.0 * instability.far_apart / instability.written));
  if (logged.moments.empty()) return Fill({}, HazardKind::Unstable, found);
  Fill(OfInstability({subject, logged, instability.moment, instability.component}),
       HazardKind::Unstable, found);
  found.trace = TraceOf(subject, logged, sources, &logged.moments[instability.moment]);
}

}  // namespace glassproof
