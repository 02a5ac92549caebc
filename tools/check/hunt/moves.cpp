#include "check/hunt/moves.h"

#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <optional>
#include <random>
#include <set>
#include <utility>
#include <vector>

#include "check/names.h"
#include "check/ranges.h"

namespace glassproof {
namespace {

using dxbc::Op;
using Odds = Move::Odds;
using Aim = Move::Aim;

bool IsOfLowPrecision(const dxbc::Instruction& instruction) {
  return std::ranges::any_of(instruction.operands, [](const dxbc::Operand& operand) {
    return operand.precision != dxbc::Precision::Full;
  });
}

// Whether some values can raise a hazard in it.
bool IsRisky(const dxbc::Instruction& instruction) {
  const Op op = instruction.op;
  const bool indexes = std::ranges::any_of(
      instruction.operands, [](const dxbc::Operand& operand) { return !operand.relative.empty(); });
  return op == Op::Div || op == Op::Rcp || op == Op::Rsq || op == Op::Sqrt || op == Op::Log ||
         op == Op::Exp || op == Op::Breakc || indexes || IsOfLowPrecision(instruction);
}

bool WritesArray(const dxbc::Program& program) {
  return std::ranges::any_of(program.code, [](const dxbc::Instruction& one) {
    return dxbc::InfoOf(one.op).destinations > 0 && !one.operands[0].relative.empty();
  });
}

bool TestsEquality(const dxbc::Instruction& instruction) {
  return instruction.op == Op::Eq || instruction.op == Op::Ne;
}

class Mover {
 public:
  Mover(Rig& rig, bool only_ranges)
      : shader_(rig.Of().shader),
        probes_(rig.Probes()),
        dials_(rig.Dials()),
        only_ranges_(only_ranges) {}

  std::vector<Move> All() && {
    constexpr std::size_t kMostSites = 200;
    const std::vector<dxbc::Instruction>& code = shader_.program.code;
    for (Word at = 0; at < code.size() && sites_.size() < kMostSites; ++at) {
      if (IsRisky(code[at])) sites_.insert(DialsBehind(shader_, dials_, at));
    }
    // A reciprocal that is infinite makes NaN of a factor that is zero.
    const auto is = [&](int number, Op op) {
      const dxbc::Node& node = shader_.flow.nodes[number];
      return node.kind == dxbc::Node::Kind::Result && code[node.at].op == op;
    };
    for (int node = 0; node < std::ssize(shader_.flow.nodes) && sites_.size() < kMostSites;
         ++node) {
      const auto divides = [&](const dxbc::Edge& edge) {
        return is(edge.from, Op::Div) || is(edge.from, Op::Rcp);
      };
      if (is(node, Op::Mul) && std::ranges::any_of(shader_.flow.nodes[node].sources, divides))
        sites_.insert(DialsBehind(shader_, dials_, std::vector{node}));
    }
    std::set<int> risky;
    for (const std::set<int>& site : sites_) risky.insert(site.begin(), site.end());
    for (int dial = 0; dial < std::ssize(dials_); ++dial) AddEndsOfRange(dial);
    if (!only_ranges_) {
      for (const int dial : risky) AddEnds(dial);
      AddExtremes();
    }
    for (const dxbc::ThreadLog& probe : probes_) {
      for (const dxbc::Moment& moment : probe.moments) AddMeetings(probe, moment, risky);
    }
    if (!only_ranges_) AddPairs();
    std::ranges::stable_sort(moves_, {}, [](const Move& move) {
      return std::pair(move.odds != Odds::InRanges, move.odds == Odds::Pair);
    });
    AddSweep();
    return std::move(moves_);
  }

 private:
  // Sizes are never zero in a real program, and one entry of a matrix means nothing.
  bool MayTake(const Edit& edit) const {
    const Dial& dial = dials_[edit.dial];
    const Dial::Part& part = dial.parts[edit.part];
    if (!WordOf(edit.number, dial.scalar) || !std::isfinite(edit.number)) return false;
    if (part.range) return part.range->Holds(edit.number);
    const bool is_size = part.use.use >= Use::Texel && part.use.use <= Use::Bound;
    const bool may_be_negative =
        dial.Size() > 1 && dial.kind != Dial::Kind::Texels && !SuggestsColor(dial.name);
    return part.made_up && !only_ranges_ && !is_size && !dial.is_matrix &&
           (edit.number >= 0 || may_be_negative) &&
           (dial.kind != Dial::Kind::Texels || edit.number <= 1);
  }

  void Add(Edits edits, Odds odds, Aim aim = Aim::Fault) {
    std::erase_if(edits,
                  [this](const Edit& edit) { return !dials_[edit.dial].parts[edit.part].read; });
    std::ranges::sort(edits);
    const auto may_take = [this](const Edit& edit) { return MayTake(edit); };
    if (edits.empty() || !std::ranges::all_of(edits, may_take) ||
        !known_.emplace(edits, aim).second)
      return;
    moves_.push_back({edits, AreInRanges(dials_, edits) ? Odds::InRanges : odds, aim});
  }

  // A fourth number is most often of another kind than the three before it.
  int Axes(int dial) const { return std::min(dials_[dial].Size(), 3); }

  Edits Vector(int dial, const auto& numbers) const {
    Edits edits;
    for (int c = 0; c < Axes(dial); ++c)
      edits.push_back({dial, c, 1.0 * static_cast<float>(numbers[c]) + 0.0});
    return edits;
  }
  Edits Whole(int dial, double number) const {
    Edits edits;
    for (int c = 0; c < dials_[dial].Size(); ++c) edits.push_back({dial, c, number});
    return edits;
  }
  Edits Filled(int dial, double number) const {
    return Vector(dial, Eigen::Array3d::Constant(number));
  }

  void AddEndsOfRange(int dial) {
    Edits lows, highs;
    const bool whole = !dials_[dial].IsFloat();
    for (int c = 0; const Dial::Part& part : dials_[dial].parts) {
      if (part.range) {
        lows.push_back({dial, c, whole ? std::ceil(part.range->lo) : part.range->lo});
        highs.push_back({dial, c, whole ? std::floor(part.range->hi) : part.range->hi});
      }
      ++c;
    }
    if (lows.empty()) return;
    for (const Edits& ends : {Whole(dial, 0), Whole(dial, 1), lows, highs, Whole(dial, 0.5)}) {
      for (const Edit& edit : dials_[dial].is_matrix ? Edits() : ends) Add({edit}, Odds::InRanges);
      Add(ends, Odds::InRanges);
    }
    if (dials_[dial].kind == Dial::Kind::Constant && !only_ranges_)
      Add(lows, Odds::InRanges, Aim::Instability), Add(highs, Odds::InRanges, Aim::Instability);
    for (const Edit& edit : lows) {
      for (const double number : dials_[dial].parts[edit.part].use.cases)
        Add({{dial, edit.part, number}}, Odds::InRanges);
    }
  }

  void AddEnds(int number) {
    const Dial& dial = dials_[number];
    const bool of_texels = dial.kind == Dial::Kind::Texels;
    const Odds odds = of_texels ? Odds::Texel : Odds::EndOfSlider;
    const bool is_direction = dial.Size() > 1 && !of_texels && !SuggestsColor(dial.name);
    Add(Filled(number, 0), is_direction ? Odds::ZeroVector : odds);
    Add(Filled(number, 1), odds);
    if (of_texels) Add(Whole(number, 0), odds), Add(Filled(number, 0.5), odds);
    for (int c = 0; c < dial.Size() && !dial.is_matrix; ++c) {
      for (const double end : {0, 1, -1}) Add({{number, c, end}}, end < 0 ? Odds::Extreme : odds);
      const Use use = dial.parts[c].use.use;
      if (const Word length = shader_.uses.shortest_array; use >= Use::Index && length <= 256) {
        Add({{number, c, use == Use::Count ? length : length - 1.0}}, odds);
        if (use == Use::Count && WritesArray(shader_.program))
          Add({{number, c, length + 1.0}}, Odds::Extreme);
      }
    }
    for (int axis = 0; axis < 3 && is_direction && Axes(number) == 3; ++axis) {
      for (const double sign : {1, -1})
        Add(Vector(number, Eigen::Vector3d(Eigen::Vector3d::Unit(axis) * sign)), Odds::Meeting,
            Aim::Brink);
    }
  }

  // A distance whose square is beyond a half, a clock that has run for twelve days, and an index
  // that travels as a float.
  void AddExtremes() {
    const auto behind = [this](const auto& fits) {
      std::vector<int> nodes;
      for (int number = 0; const dxbc::Node& node : shader_.flow.nodes) {
        if (node.kind == dxbc::Node::Kind::Result && fits(shader_.program.code[node.at]))
          nodes.push_back(number);
        ++number;
      }
      return DialsBehind(shader_, dials_, nodes);
    };
    for (const int dial : behind(IsOfLowPrecision)) {
      const Dial& one = dials_[dial];
      if (one.kind == Dial::Kind::Constant
              ? !SuggestsColor(one.name)
              : one.kind == Dial::Kind::Input && SuggestedSemantic(one.name) == "POSITION")
        Add(Filled(dial, 1000), Odds::Extreme);
    }
    for (const int dial :
         behind([](const auto& one) { return one.op == Op::Frc || one.op == Op::Sincos; })) {
      if (!SuggestsClock(dials_[dial].name)) continue;
      Add(Whole(dial, 1e6), Odds::Meeting), Add(Whole(dial, 1e6), Odds::Meeting, Aim::Instability);
    }
    for (const int dial : behind([](const auto& one) {
           return one.op == Op::Ftoi || one.op == Op::Ftou || one.op == Op::RoundNi;
         })) {
      if (dials_[dial].kind == Dial::Kind::Input && dials_[dial].Size() == 1)
        Add(Whole(dial, 1), Odds::Meeting, Aim::Instability);
    }
  }

  // What a thread saw of each dial. A texture's is its first lookup.
  std::vector<double> SeenIn(const dxbc::ThreadLog& probe, int number) const {
    const Dial& dial = dials_[number];
    std::vector<double> seen = NumbersOf(dials_, number, {});
    for (int c = 0; c < dial.Size() && dial.kind == Dial::Kind::Input; ++c)
      seen[c] =
          probe.inputs[dial.slot - shader_.program.first_input][dial.parts[c].offset].Nominal();
    if (dial.kind != Dial::Kind::Texels) return seen;
    std::ranges::fill(seen, NAN);
    for (const dxbc::Moment& moment : probe.moments) {
      const dxbc::Instruction& instruction = shader_.program.code[moment.at];
      const int place = dxbc::ResourceOperand(instruction.op);
      if (place < 0 || instruction.operands[place].file != dxbc::File::Resource ||
          instruction.operands[place].number != dial.slot)
        continue;
      for (int c = 0; c < 4; ++c) {
        const std::size_t channel = instruction.operands[place].swizzle[c];
        if ((moment.written >> c & 1) && channel < seen.size())
          seen[channel] = moment.results[c].Nominal();
      }
      break;
    }
    return seen;
  }

  // Makes two operands cancel, be equal, or be parallel, where one of them is a dial as it stands
  // or at unit length. That is told by their numbers, since made-up ones are all unlike.
  void AddMeetings(const dxbc::ThreadLog& probe, const dxbc::Moment& moment,
                   const std::set<int>& risky) {
    const dxbc::Instruction& instruction = shader_.program.code[moment.at];
    const Op op = instruction.op;
    const bool orders =
        only_ranges_ && (op == Op::Lt || op == Op::Ge || op == Op::Min || op == Op::Max);
    if ((op != Op::Add && op != Op::Mad && op != Op::Dp3 && !TestsEquality(instruction) &&
         !orders) ||
        !met_.emplace(&probe, moment.at).second || met_.size() > 600)
      return;
    const auto source = [&](int i) {
      return Eigen::Array4d(Eigen::Array4d::NullaryExpr(
          [&](Eigen::Index c) { return moment.sources[i][c].Nominal(); }));
    };
    const int lanes = op == Op::Dp3 ? 7 : moment.written & 15;
    for (const int dial : DialsBehind(shader_, dials_, moment.at)) {
      if (!dials_[dial].IsFloat() ||
          (!risky.contains(dial) && !TestsEquality(instruction) && !only_ranges_))
        continue;
      const std::vector<double> seen = SeenIn(probe, dial);
      for (int own = 0; own < (op == Op::Mad ? 3 : 2); ++own) {
        const Eigen::Array4d wanted = op == Op::Add   ? -source(1 - own)
                                      : op != Op::Mad ? source(1 - own)
                                      : own == 2      ? (-source(0) * source(1)).eval()
                                                      : (-source(2) / source(1 - own)).eval();
        if (op != Op::Dp3) AddEqual(dial, seen, source(own), wanted, lanes, instruction);
        if (std::popcount(static_cast<unsigned>(lanes)) == 3 && seen.size() >= 3 && !orders)
          AddParallel(dial, seen, source(own), wanted, lanes, op == Op::Dp3);
      }
    }
  }

  void AddEqual(int dial, const std::vector<double>& seen, const Eigen::Array4d& own,
                const Eigen::Array4d& wanted, int lanes, const dxbc::Instruction& instruction) {
    Edits edits;
    for (int c = 0; c < 4; ++c) {
      const auto part = std::ranges::find_if(seen, [&](double number) {
        return static_cast<float>(std::abs(number)) == std::abs(own[c]);
      });
      if (!(lanes >> c & 1) || part == seen.end() || *part == 0) continue;
      const auto place = static_cast<int>(part - seen.begin());
      if (std::ranges::count(edits, place, &Edit::part) == 0)
        edits.push_back(
            {dial, place,
             1.0 * static_cast<float>(wanted[c] * (own[c] * *part < 0 ? -1 : 1)) + 0.0});
    }
    // A test for equality is as stable as its operands are exact, and an interpolated one is not.
    const bool rounded = dials_[dial].kind == Dial::Kind::Input;
    if (TestsEquality(instruction) && rounded && !only_ranges_)
      Add(edits, Odds::Meeting, Aim::Instability);
    // No eye lies exactly on a surface.
    if (edits.size() > 2 && dials_[dial].kind != Dial::Kind::Texels && !AreInRanges(dials_, edits))
      return;
    Add(edits, dials_[dial].kind == Dial::Kind::Texels ? Odds::Texel : Odds::Meeting);
    if (edits.size() == 1 && dials_[dial].kind == Dial::Kind::Constant) ties_.push_back(edits[0]);
    for (const double nudge : {1 - 1e-4, 1 + 1e-4}) {
      Edits beside = edits;
      for (Edit& edit : beside) edit.number = 1.0 * static_cast<float>(edit.number * nudge);
      if (AreInRanges(dials_, beside)) Add(beside, Odds::InRanges);
    }
  }

  void AddParallel(int dial, const std::vector<double>& seen, const Eigen::Array4d& own,
                   const Eigen::Array4d& wanted, int lanes, bool either_way) {
    Eigen::Vector3d from, to;
    for (int c = 0, axis = 0; c < 4; ++c) {
      if (lanes >> c & 1) from[axis] = own[c], to[axis++] = wanted[c];
    }
    const double cosine =
        from.normalized().dot(Eigen::Vector3d(seen[0], seen[1], seen[2]).normalized());
    if (!(std::abs(cosine) > 1 - 1e-6) || from == to || dials_[dial].kind == Dial::Kind::Texels)
      return;
    for (const double sign : {1, -1}) {
      if (either_way || sign * cosine > 0)
        Add(Vector(dial, Eigen::Vector3d(to.normalized() * sign)), Odds::Meeting, Aim::Brink);
    }
  }

  void AddPair(int a, int b) {
    const auto both = [](Edits first, const Edits& second) {
      return first.insert(first.end(), second.begin(), second.end()), first;
    };
    const auto is_vector = [this](int dial) {
      return dials_[dial].Size() > 1 && dials_[dial].kind != Dial::Kind::Texels;
    };
    if (Axes(a) == Axes(b) && dials_[a].kind != Dial::Kind::Texels &&
        dials_[b].kind != Dial::Kind::Texels) {
      const std::vector<double> numbers = NumbersOf(dials_, a, {});
      const Eigen::Array3d first =
          Eigen::Array3d::NullaryExpr([&](Eigen::Index c) { return numbers[c % numbers.size()]; });
      for (const double sign : {1, -1})
        Add(both(Vector(a, first), Vector(b, (first * sign).eval())), Odds::Pair);
    }
    if (is_vector(a) || is_vector(b)) return;
    for (int count = 0; const Edit& tie : ties_) {
      if ((tie.dial == a || tie.dial == b) && ++count <= 6)
        Add(both({tie}, Filled(a + b - tie.dial, 0)), Odds::Pair);
    }
    for (const double x : {0, 1}) {
      for (const double y : {0, 1}) Add(both(Whole(a, x), Whole(b, y)), Odds::Pair);
    }
    if (dials_[a].kind == Dial::Kind::Texels) Add(both(Filled(a, 0.5), Filled(b, 0.5)), Odds::Pair);
  }

  // Those of the sites that have the fewest dials come first.
  void AddPairs() {
    std::vector<std::set<int>> sites(sites_.begin(), sites_.end());
    std::ranges::stable_sort(sites, {}, [](const std::set<int>& site) { return site.size(); });
    std::set<std::pair<int, int>> pairs;
    for (const std::set<int>& site : sites) {
      for (auto a = site.begin(); a != site.end() && pairs.size() < 500; ++a) {
        for (auto b = std::next(a); b != site.end(); ++b) {
          if (pairs.emplace(*a, *b).second) AddPair(*a, *b);
        }
      }
    }
  }

  // All the ranges together: each number at an end, at zero, or anywhere.
  void AddSweep() {
    std::minstd_rand random(1);
    for (int round = 0; round < 96; ++round) {
      Edits edits;
      for (int dial = 0; dial < std::ssize(dials_); ++dial) {
        for (int c = 0; c < dials_[dial].Size(); ++c) {
          const std::optional<ValueRange>& range = dials_[dial].parts[c].range;
          if (!range) continue;
          const auto [lo, hi] = *range;
          const double share = (random() >> 8) % 1000 / 1000.0;
          const double picks[] = {
              SimplestIn(lo + share * (hi - lo), lo + (share + 0.001) * (hi - lo)), lo, hi,
              std::clamp(0.0, lo, hi)};
          const double number = picks[round % 2 ? 0 : (random() >> 8) % 4];
          edits.push_back({dial, c,
                           dials_[dial].IsFloat()
                               ? number
                               : std::clamp(std::round(number), std::ceil(lo), std::floor(hi))});
        }
      }
      Add(edits, Odds::InRanges);
    }
  }

  const CompiledShader& shader_;
  const std::vector<dxbc::ThreadLog>& probes_;
  const std::vector<Dial>& dials_;
  bool only_ranges_;
  std::set<std::set<int>> sites_;  // the dials behind each risky instruction
  std::set<std::pair<const dxbc::ThreadLog*, Word>> met_;
  std::set<std::pair<Edits, Aim>> known_;
  std::vector<Edit> ties_;  // that make one number equal another
  std::vector<Move> moves_;
};

}  // namespace

std::vector<Move> MovesOf(Rig& rig) { return Mover(rig, false).All(); }
std::vector<Move> MovesInRanges(Rig& rig) { return Mover(rig, true).All(); }

}  // namespace glassproof
