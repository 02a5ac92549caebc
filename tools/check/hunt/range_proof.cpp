#include "check/hunt/range_proof.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "check/hunt/box_run.h"
#include "check/ranges.h"
#include "check/stages.h"

namespace glassproof {
namespace {

using dxbc::Op, dxbc::Value;

constexpr double kWorkOfAProof = 60e6;
constexpr double kLikeliest = 1e6;  // the most that a number without a range is taken to be

// The nominal value of a side is its simplest, so that a hazard there gives a simple witness.
Value ValueOf(const ValueRange& side, bool is_float) {
  const double simplest = SimplestIn(side.lo, side.hi);
  if (is_float)
    return Value::Of(static_cast<float>(simplest),
                     {static_cast<float>(side.lo), static_cast<float>(side.hi)});
  const auto whole = [](double number) { return static_cast<std::int64_t>(number); };
  return Value::Of(static_cast<Word>(whole(simplest)),
                   dxbc::Integers{whole(side.lo), whole(side.hi)});
}

Value HullOf(std::size_t count, const auto& at) {
  Value hull = at(0);
  for (std::size_t i = 1; i < count; ++i) hull = Join(hull, at(i));
  return hull.taint = {}, hull;
}

// What interpolation may make of it.
Value Interpolated(const Value& hull) {
  const dxbc::Floats range = hull.AsFloats();
  const auto error = static_cast<float>(2 * reference::kInterpolationError) * range.Magnitude();
  return Value::Of(hull.Nominal(), {range.lo - error, range.hi + error, range.nan});
}

class Prover {
 public:
  Prover(const Subject& subject, const BoundPass& bound, const std::vector<Dial>& dials,
         Hulls& hulls)
      : subject_(subject),
        program_(subject.shader.program),
        bound_(bound),
        dials_(dials),
        hulls_(hulls) {
    for (const dxbc::Varying& input : program_.inputs) AddFixedInput(input);
    for (const auto& [slot, binding] : program_.resources) AddFixedTexels(slot);
    for (int dial = 0; dial < std::ssize(dials); ++dial) {
      for (int part = 0; part < dials[dial].Size(); ++part) AddAxis(dial, part);
    }
  }

  RangeProof Prove(double budget, const std::function<bool(const Edits&)>& fails) && {
    if (const auto blocker = Unprovable()) return proof_.blocker = blocker, Concluded();
    std::vector<Open> stack;
    if (Open root{whole_, Run(whole_)}; root.outcome.blocker) stack.push_back(std::move(root));
    for (int dead_ends = 0; !stack.empty();) {
      const Open box = std::move(stack.back());
      stack.pop_back();
      const bool spent = work_ > budget;
      if (!box.outcome.at_nominal && !spent && Halve(box, stack)) continue;
      if (!proof_.blocker || box.outcome.at_nominal)
        proof_.blocker = box.outcome.blocker, proof_.why = box.outcome.why;
      if (spent || fails(NominalOf(box.sides, false)) || fails(NominalOf(box.sides, true)) ||
          ++dead_ends == 8)
        break;
    }
    return Concluded();
  }

 private:
  struct Axis {
    int dial, part;
    bool may_be_halved;
  };
  using Sides = std::vector<ValueRange>;  // by axis
  struct Open {
    Sides sides;
    BoxOutcome outcome;
  };

  const dxbc::Invocation& Given() const { return bound_.invocation; }
  bool IsMadeUp(const std::string& name) const {
    return subject_.workspace.Of().unset == Unset::Generic &&
           std::ranges::count(bound_.made_up, name, &MadeUpInput::name) > 0;
  }
  std::size_t Count(const auto& fits) const { return std::ranges::count_if(program_.code, fits); }

  // Two threads, or two lookups, may have values from different halves.
  bool MayBeHalved(const Dial& dial) const {
    if (dial.kind == Dial::Kind::Constant) return true;
    const bool branches =
        Count([](const auto& one) { return dxbc::InfoOf(one.op).unit == dxbc::Unit::Flow; }) > 1;
    const bool differentiates = Count([](const auto& one) {
                                  return dxbc::TakesDerivatives(one.op) &&
                                         (!dxbc::UsesSampler(one.op) || one.op == Op::Lod);
                                }) > 0;
    if (!program_.uavs.empty() || differentiates || (program_.takes_derivatives && branches))
      return false;
    if (dial.kind == Dial::Kind::Input)
      return Count([](const auto& one) {
               return dxbc::InfoOf(one.op).unit == dxbc::Unit::Input;
             }) == 0;
    const auto reads = [&](const dxbc::Instruction& one) {
      const int place = dxbc::ResourceOperand(one.op);
      const bool gathers = one.op == Op::Gather4 || one.op == Op::Gather4Po;
      return place >= 0 && one.operands[place].file == dxbc::File::Resource &&
                     one.operands[place].number == dial.slot
                 ? 1 + gathers
                 : 0;
    };
    int lookups = 0;
    for (const dxbc::Instruction& instruction : program_.code) lookups += reads(instruction);
    return lookups == 1 && Given().resources.at(dial.slot)->Typed() &&
           Count([](const auto& one) { return one.op == Op::Loop; }) == 0;
  }

  void AddAxis(int number, int place) {
    const Dial& dial = dials_[number];
    const Dial::Part& part = dial.parts[place];
    const bool is_input = dial.kind == Dial::Kind::Input;
    // The coordinates of the screen are no guess.
    const bool guessed =
        (part.made_up || (dial.kind == Dial::Kind::Texels && IsMadeUp(dial.key))) &&
        (!is_input || IsMadeUp(dial.name) || IsMadeUp("mesh"));
    std::optional<ValueRange> side = part.range;
    if (!part.read ||
        (dial.kind == Dial::Kind::Texels && !Given().resources.at(dial.slot)->Typed()))
      return;
    if (!side && guessed) {
      const bool of_colors =
          dial.IsFloat() && (dial.kind == Dial::Kind::Texels || dial.name.starts_with("COLOR"));
      side = of_colors || dial.scalar == dxbc::Scalar::Bool
                 ? ValueRange{0, 1}
                 : ValueRange{dial.scalar == dxbc::Scalar::Uint ? 0 : -kLikeliest, kLikeliest};
      AddOnce(proof_.open, dial.kind == Dial::Kind::Constant ? dial.key : dial.name);
    } else if (const auto fixed = fixed_.inputs.find({dial.slot, part.offset});
               !side && is_input && dial.IsFloat()) {
      side = {fixed->second.AsFloats().lo, fixed->second.AsFloats().hi};
    }
    if (!side || !std::isfinite(side->hi - side->lo)) return;
    axes_.push_back({number, place, MayBeHalved(dial)});
    whole_.push_back(dial.IsFloat() ? *side
                                    : ValueRange{std::ceil(side->lo), std::floor(side->hi)});
  }

  Value SystemValue(const dxbc::Varying& input, int c) const {
    const Region& viewport = Given().viewport;
    const auto up_to = [](double most) { return ValueOf({0, most}, false); };
    if (input.IsPosition() && c < 2)
      return ValueOf(
          {Given().samples > 1 ? 0 : 0.5, (c == 0 ? viewport.right : viewport.bottom) + 0.5}, true);
    if (input.IsPosition())
      return !Given().geometry
                 ? Interpolated(Value::Exactly(c - 2.0f))
                 : ValueOf(c == 2 ? ValueRange{0, 1} : ValueRange{1 / kLikeliest, kLikeliest},
                           true);
    if (input.semantic == "SV_ISFRONTFACE0") return Value::Truth(true, true, true);
    if (input.semantic == "SV_SAMPLEINDEX0") return up_to(Given().samples - 1);
    if (Given().mesh && input.semantic == "SV_VERTEXID0") return up_to(Given().mesh->ids.back());
    if (Given().mesh && input.semantic == "SV_INSTANCEID0")
      return up_to(Given().mesh->call.instances - 1);
    return input.scalar == dxbc::Scalar::Float ? ValueOf({-kLikeliest, kLikeliest}, true)
                                               : up_to(kMaxTexels);
  }

  // All that the input is in any thread, unless an axis takes its place.
  Value InputHull(const dxbc::Varying& input, int c) const {
    const bool floats = input.scalar == dxbc::Scalar::Float;
    if (const dxbc::Mesh* mesh = Given().mesh.get()) {
      const auto attribute =
          std::ranges::find(mesh->attributes, input.semantic, &dxbc::Attribute::semantic);
      if (attribute == mesh->attributes.end()) return SystemValue(input, c);
      return HullOf(mesh->Shaded(), [&](std::size_t i) { return mesh->Fetch(*attribute, i, c); });
    }
    if (input.semantic.starts_with("SV_")) return SystemValue(input, c);
    if (subject_.pass.follows_vertices) {
      if (!hulls_.contains(input.semantic)) return Value::Anything();
      const Value& hull = hulls_.at(input.semantic)[c];
      return floats ? Interpolated(hull) : hull;
    }
    if (Given().geometry) {
      const dxbc::Resource& varying = Given().geometry->vertices->varyings.at(input.semantic);
      const Value hull =
          HullOf(varying.Elements(), [&](std::size_t i) { return varying.values[4 * i + c]; });
      return floats ? Interpolated(hull) : hull;
    }
    // A quad's helpers may lie a pixel beyond the edge.
    const dxbc::Plane plane = Given().PlanesOf(input)[c];
    if (!floats || input.interpolation == dxbc::Interpolation::Flat)
      return Value::Exactly(plane.Bits(input.scalar));
    const auto centre = [](int side, bool last) {
      return (last ? side + side % 2 - 0.5 : 0.5) / side;
    };
    return Interpolated(HullOf(4, [&](std::size_t corner) {
      return Value::Exactly(static_cast<float>(
          plane.corner + plane.across * centre(Given().viewport.Width(), corner & 1) +
          plane.down * centre(Given().viewport.Height(), corner & 2)));
    }));
  }

  void AddFixedInput(const dxbc::Varying& input) {
    for (int c = 0; c < input.Count() && input.IsRead(); ++c)
      fixed_.inputs[{program_.first_input + input.number, input.First() + c}] = InputHull(input, c);
    if (dxbc::ComesInBands(program_))
      fixed_.inputs[{dxbc::Program::kCoverage, 0}] =
          ValueOf({0, (1 << Given().samples) - 1.0}, false);
  }

  void AddFixedTexels(Word slot) {
    const dxbc::Resource& texture = *Given().resources.at(slot);
    const auto named = std::ranges::find_if(
        bound_.resources, [&](const auto& entry) { return entry.second.get() == &texture; });
    const auto earlier = hulls_.find(named->first);
    if (!texture.Typed() && !IsMadeUp(named->first) && earlier == hulls_.end())
      return;  // it is read as it is
    for (int c = 0; c < 4; ++c) {
      Value& hull = fixed_.texels[slot][c];
      if (earlier != hulls_.end()) {
        hull = earlier->second[c];
      } else if (!texture.Typed()) {
        const bool whole = subject_.shader.uses.integers.contains({dxbc::File::Resource, slot});
        hull = whole ? Value::Anything() : ValueOf({-kLikeliest, kLikeliest}, true);
        AddOnce(proof_.open, named->first);
      } else {
        hull = HullOf(texture.Elements(), [&](std::size_t i) { return texture.Load(4 * i + c); });
      }
    }
  }

  std::optional<Word> Unprovable() {
    const auto first = [this](const auto& fits) {
      return static_cast<Word>(std::ranges::find_if(program_.code, fits) - program_.code.begin());
    };
    for (const auto& [name, resource] : bound_.resources) {
      for (const auto& [slot, uav] : Given().uavs) {
        if (uav != resource.get() || !program_.uavs.at(slot).loaded ||
            (!hulls_.contains(name) && !IsMadeUp(name)))
          continue;
        proof_.why = "it reads a UAV whose contents were not given";
        return first([&uav_declared = program_.uavs.at(slot), this](const auto& one) {
          return dxbc::BindingOf(program_, one) == &uav_declared;
        });
      }
    }
    const bool extrapolates =
        Given().geometry &&
        (Given().samples > 1 ||
         Count([](const auto& one) { return dxbc::InfoOf(one.op).unit == dxbc::Unit::Input; }) > 0);
    if (!extrapolates) return {};
    proof_.why = "its inputs may be taken outside their triangle";
    return 0;
  }

  BoxOutcome Run(const Sides& sides) {
    Box box = fixed_;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const Dial& dial = dials_[axes_[i].dial];
      const Word offset = dial.parts[axes_[i].part].offset;
      (dial.kind == Dial::Kind::Constant ? box.constants[{dial.slot, offset}]
       : dial.kind == Dial::Kind::Input  ? box.inputs[{dial.slot, offset}]
                                         : box.texels[dial.slot][offset]) =
          ValueOf(sides[i], dial.IsFloat());
    }
    BoxOutcome outcome = RunBox(subject_.shader, Given(), box, false);
    if (outcome.blocker && outcome.ran_to_end && !outcome.at_nominal)
      work_ += std::exchange(outcome, RunBox(subject_.shader, Given(), box, true)).work;
    work_ += outcome.work + 20.0 * static_cast<double>(axes_.size()), ++proof_.boxes;
    for (const auto& [slot, values] : outcome.outputs) {
      if (outcome.blocker) break;
      const auto [entry, is_new] = outputs_.try_emplace(slot, values);
      for (int c = 0; c < 4; ++c) entry->second[c] = Join(entry->second[c], values[c]);
    }
    return outcome;
  }

  const std::set<int>& DialsInTheWay(Word blocker) {
    const auto [entry, is_new] = behind_.try_emplace(blocker);
    if (!is_new) return entry->second;
    entry->second = DialsBehind(subject_.shader, dials_, blocker);
    entry->second.merge(DialsBehind(subject_.shader, dials_, subject_.shader.flow.conditions));
    for (int dial = 0, any = !entry->second.empty(); dial < std::ssize(dials_) && !any; ++dial)
      entry->second.insert(dial);
    return entry->second;
  }

  // Along the axis that settles a half, if one of the widest does, and else along the widest.
  bool Halve(const Open& box, std::vector<Open>& stack) {
    const std::set<int>& dials = DialsInTheWay(*box.outcome.blocker);
    std::vector<std::pair<double, std::size_t>> widths;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const auto [lo, hi] = box.sides[i];
      const double share = (hi - lo) / (whole_[i].hi - whole_[i].lo);
      const bool has_middle =
          !dials_[axes_[i].dial].IsFloat() || hi - lo > 1e-6 * std::max(-lo, hi);
      if (axes_[i].may_be_halved && dials.contains(axes_[i].dial) && share > 1e-9 && has_middle)
        widths.emplace_back(-share, i);
    }
    std::ranges::sort(widths);
    std::optional<std::array<Open, 2>> best;
    for (std::size_t tried = 0; tried < std::min<std::size_t>(widths.size(), 4); ++tried) {
      const std::size_t axis = widths[tried].second;
      // One that is far narrower than the widest would be halved for ever, toward a brink.
      if (widths[tried].first > widths[0].first / 64) break;
      const auto [lo, hi] = box.sides[axis];
      const bool is_float = dials_[axes_[axis].dial].IsFloat();
      const double middle = !is_float ? std::floor((lo + hi) / 2)
                            : lo < 0 && hi > 0
                                ? 0
                                : SimplestIn(0.6 * lo + 0.4 * hi, 0.4 * lo + 0.6 * hi);
      std::array<Open, 2> halves{Open{box.sides}, Open{box.sides}};
      halves[0].sides[axis].lo = middle + !is_float, halves[1].sides[axis].hi = middle;
      for (Open& half : halves) half.outcome = Run(half.sides);
      const bool tells = std::ranges::any_of(halves, [](const Open& half) {
        return !half.outcome.blocker || half.outcome.at_nominal;
      });
      if (!best || tells) best = std::move(halves);
      if (tells) break;
    }
    if (!best) return false;
    std::ranges::stable_sort(*best, {}, [](const Open& half) { return half.outcome.at_nominal; });
    for (Open& half : *best) {
      if (half.outcome.blocker) stack.push_back(std::move(half));
    }
    return true;
  }

  Edits NominalOf(const Sides& sides, bool with_texels) const {
    Edits edits;
    for (std::size_t i = 0; i < axes_.size(); ++i) {
      const Dial& dial = dials_[axes_[i].dial];
      if (dial.parts[axes_[i].part].range || (with_texels && dial.kind == Dial::Kind::Texels))
        edits.push_back({axes_[i].dial, axes_[i].part, SimplestIn(sides[i].lo, sides[i].hi)});
    }
    return edits;
  }

  // Later passes may then read anything that this one may write.
  RangeProof Concluded() {
    for (const BoundPass::Output& output : bound_.outputs) {
      const dxbc::Resource& resource = *bound_.resources.at(output.resource);
      const auto written =
          proof_.blocker || output.is_uav ? outputs_.end() : outputs_.find(output.slot);
      const bool replaces =
          Given().mesh ||
          (!Given().geometry && Count([](const auto& one) { return one.op == Op::Discard; }) == 0);
      const dxbc::Varying* declared = program_.OutputAt(output.slot);
      for (int c = 0; c < 4; ++c) {
        const bool known = written != outputs_.end() && replaces && c < declared->Count();
        hulls_[output.resource][c] = !known ? resource.AnyValue(c)
                                     : Given().mesh
                                         ? written->second[c]
                                         : StoredAs(resource.format, c, written->second[c]);
        hulls_[output.resource][c].taint = {};
      }
    }
    for (const int dial : proof_.blocker ? DialsInTheWay(*proof_.blocker) : std::set<int>()) {
      const std::string& name =
          dials_[dial].kind == Dial::Kind::Constant ? dials_[dial].key : dials_[dial].name;
      // A texture has its likeliest range already, so it is named only if nothing else is.
      if (dials_[dial].kind == Dial::Kind::Texels && !proof_.in_the_way.empty()) break;
      if (std::ranges::count(proof_.open, name) > 0) AddOnce(proof_.in_the_way, name);
    }
    return std::move(proof_);
  }

  const Subject& subject_;
  const dxbc::Program& program_;
  const BoundPass& bound_;
  const std::vector<Dial>& dials_;
  Hulls& hulls_;
  Box fixed_;
  std::vector<Axis> axes_;
  Sides whole_;
  std::map<Word, std::set<int>> behind_;
  std::map<Word, dxbc::Value4> outputs_;  // of the boxes that are proved
  double work_ = 0;
  RangeProof proof_;
};

}  // namespace

RangeProof ProveRanges(const Subject& subject, const BoundPass& bound,
                       const std::vector<Dial>& dials, double share,
                       const std::function<bool(const Edits&)>& fails, Hulls& hulls) {
  return Prover(subject, bound, dials, hulls).Prove(share * kWorkOfAProof, fails);
}

}  // namespace glassproof
