#include "check/ranges.h"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "check/bound_pass.h"
#include "check/names.h"
#include "check/workspace.h"

namespace glassproof {
namespace {

bool Names(const std::string& name, const dxbc::Constant& constant) {
  return IsPartOf(constant.name, name) ||
         (!constant.OfMatrix() && name == constant.name + '.' + "xyzw"[constant.component]);
}

// A constant named `color` is not the input COLOR0.
bool Names(const std::string& name, const dxbc::Program& program, const dxbc::Varying& input) {
  return !input.semantic.starts_with("SV_") &&
         (name == input.semantic ||
          (SemanticOf(name) == input.semantic && !Declares(program, name)));
}

bool Names(const std::string& name, const dxbc::Binding& texture) {
  return IsPartOf(texture.name, name) && dxbc::Resource{texture.dimension}.Typed();
}

// Of two names that fit, the longer is later.
std::optional<ValueRange> LastRange(const JobPass& pass, const auto& fits) {
  std::optional<ValueRange> found;
  for (const auto& [name, range] : pass.ranges) {
    if (fits(name)) found = range;
  }
  return found;
}

// The types of all that a name stands for.
std::vector<dxbc::Scalar> NamedBy(const std::string& name, const Stage& stage) {
  std::vector<dxbc::Scalar> types;
  for (const auto& [slot, buffer] : stage.program.constant_buffers) {
    for (const dxbc::Constant& constant : buffer.constants) {
      if (Names(name, constant)) types.push_back(constant.scalar);
    }
  }
  for (const dxbc::Varying& input : stage.program.inputs) {
    if (!stage.pass.follows_vertices && Names(name, stage.program, input))
      types.push_back(input.scalar);
  }
  for (const auto& [slot, texture] : stage.program.resources) {
    if (Names(name, texture)) types.push_back(texture.scalar);
  }
  return types;
}

std::vector<std::string> RangeableIn(std::span<const Stage> stages) {
  std::vector<std::string> names;
  for (const auto& [pass, program] : stages) {
    for (const auto& [slot, buffer] : program.constant_buffers) {
      for (const dxbc::Constant& constant : buffer.constants)
        AddOnce(names, VariableOf(constant.name));
    }
    for (const dxbc::Varying& input : program.inputs) {
      if (!pass.follows_vertices && Names(input.semantic, program, input))
        AddOnce(names, input.semantic);
    }
    for (const auto& [slot, texture] : program.resources) {
      if (Names(texture.name, texture)) AddOnce(names, texture.name);
    }
  }
  return names;
}

}  // namespace

std::optional<ValueRange> RangeOf(const JobPass& pass, const dxbc::Constant& constant) {
  return LastRange(pass, [&](const std::string& name) { return Names(name, constant); });
}

std::optional<ValueRange> RangeOf(const JobPass& pass, const dxbc::Program& program,
                                  const dxbc::Varying& input) {
  return LastRange(pass, [&](const std::string& name) {
    return !pass.follows_vertices && Names(name, program, input);
  });
}

std::optional<ValueRange> RangeOf(const JobPass& pass, const dxbc::Binding& texture) {
  return LastRange(pass, [&](const std::string& name) { return Names(name, texture); });
}

void CheckRanges(std::span<const Stage> stages) {
  for (const Stage& stage : stages) {
    for (const auto& [name, range] : stage.pass.ranges) {
      bool found = false;
      for (const Stage& other : stages) {
        if (!other.pass.ranges.contains(name)) continue;
        for (const dxbc::Scalar type : NamedBy(name, other)) {
          found = true;
          const bool whole = type != dxbc::Scalar::Float;
          const double lo = whole ? std::ceil(range.lo) : range.lo,
                       hi = whole ? std::floor(range.hi) : range.hi;
          if (lo > hi || !WordOf(lo, type) || !WordOf(hi, type))
            throw InputError("{}: the type of {} cannot hold the range {}..{}", other.pass.shader,
                             name, range.lo, range.hi);
        }
      }
      if (!found) UnknownName(stage.pass, "constant, input or texture", name, RangeableIn(stages));
    }
  }
}

bool TakesRange(std::span<const Stage> stages, const std::string& name) {
  return std::ranges::any_of(stages,
                             [&](const Stage& stage) { return !NamedBy(name, stage).empty(); });
}

double NumberOf(Word bits, dxbc::Scalar scalar) {
  return scalar == dxbc::Scalar::Float ? 1.0 * dxbc::AsFloat(bits)
         : scalar == dxbc::Scalar::Int ? 1.0 * static_cast<std::int32_t>(bits)
                                       : 1.0 * bits;
}

Word Within(Word bits, dxbc::Scalar scalar, const ValueRange& range) {
  const double number = NumberOf(bits, scalar), width = range.hi - range.lo;
  if (range.Holds(number)) return bits;
  const double share = 0.3 + 0.4 * (number - std::floor(number));
  double moved = SimplestIn(range.lo + share * width, range.lo + (share + 0.01) * width);
  if (scalar != dxbc::Scalar::Float)
    moved = std::clamp(std::round(moved), std::ceil(range.lo), std::floor(range.hi));
  return WordOf(moved, scalar).value_or(bits);
}

void Stretch(dxbc::Resource& picture, const ValueRange& range, bool any_format) {
  dxbc::Resource stretched = picture.Shape();
  const bool whole = picture.format.IsInteger();
  if (any_format && !whole)
    stretched.format = FormatNamed(picture.format.IsDepth() ? "d32f" : "rgba32f");
  stretched.Allocate();
  for (std::size_t texel = 0; texel < picture.Elements(); ++texel) {
    const Eigen::Array4d shares = Eigen::Array4d::NullaryExpr([&](Eigen::Index c) {
      const Word bits = picture.Bits(4 * texel + c);
      return whole ? (bits & 255) / 255.0 : std::clamp<double>(dxbc::AsFloat(bits), 0, 1);
    });
    const Eigen::Array4d numbers = range.lo + shares * (range.hi - range.lo);
    stretched.SetTexel(
        texel, whole ? numbers.round().max(std::ceil(range.lo)).min(std::floor(range.hi)).eval()
                     : numbers);
  }
  picture = std::move(stretched);
}

double SimplestIn(double lo, double hi) {
  if (lo <= 0 && hi >= 0) return 0;
  if (hi < 0) return -SimplestIn(-hi, -lo);
  const auto first = static_cast<int>(std::floor(std::log10(hi)));
  for (int power = first; power > first - 9; --power) {
    const double unit = std::pow(10.0, std::abs(power));
    const double number = power < 0 ? std::ceil(lo * unit) / unit : std::ceil(lo / unit) * unit;
    if (number >= lo && number <= hi) return number;
  }
  return lo;
}

}  // namespace glassproof
