#include "reference/refinement/graph.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>
#include <vector>

namespace reference::dxbc {
namespace {

constexpr int kMostConditions = 8;  // of a path, that are worth keeping track of

}  // namespace

void Graph::Clear() {
  expressions_.assign(1, {});
  paths_.assign(1, {});
  bounds_.clear(), readings_.clear(), lookups_.clear();
}

Ref Graph::Add(const Expression& expression) {
  for (const Ref operand : expression.Operands()) ++expressions_[operand].readers;
  expressions_.push_back(expression);
  return static_cast<Ref>(expressions_.size() - 1);
}

Ref Graph::Given(Value value, Word at, Ref cause) {
  const auto whole = [](Word bits) { return bits == 0 || bits == kTrue; };
  value.taint = {};
  if (!value.IsExact()) value.terms = 1;  // it has been stored, or is an input
  bounds_.push_back(value);
  return Add({.is_mask = value.kind <= Value::Kind::Either && whole(value.low) && whole(value.high),
              .at = at,
              .index = static_cast<Word>(bounds_.size() - 1),
              .operands = {cause}});
}

Ref Graph::Computed(Rule rule, std::span<const Ref> operands, Word at) {
  const Op op = rule.op;
  const auto is_mask = [this](Ref ref) { return expressions_[ref].is_mask; };
  if (op == Op::Absolute && expressions_[operands[0]].absolute != 0)
    return expressions_[operands[0]].absolute;
  // Compilers choose between a number and zero with it.
  if (op == Op::And && is_mask(operands[0]) != is_mask(operands[1])) {
    const int mask = is_mask(operands[0]) ? 0 : 1;
    return Computed(Op::Movc, {operands[mask], operands[1 - mask], Given({})}, at);
  }

  Expression made{.kind = Expression::Kind::Computed,
                  .count = static_cast<std::uint8_t>(operands.size()),
                  .rule = rule,
                  .at = at};
  std::ranges::copy(operands, made.operands.begin());
  if (op == Op::Movc) made.operands[0] = Tested(operands[0], at);
  const bool logical =
      op == Op::And || op == Op::Or || op == Op::Xor || op == Op::Not || op == Op::Movc;
  made.is_mask = logical ? std::ranges::all_of(made.Operands(), is_mask) : Compares(op);
  const Ref ref = Add(made);
  if (op == Op::Absolute) expressions_[operands[0]].absolute = ref;
  return ref;
}

Ref Graph::Tested(Ref ref, Word at) {
  return expressions_[ref].is_mask ? ref : Computed(Op::Ine, {ref, Given({})}, at);
}

Word Graph::AddReading(Reading reading) {
  readings_.push_back(std::move(reading));
  return static_cast<Word>(readings_.size() - 1);
}

std::array<Ref, 4> Graph::Lookup(Word reading, const std::array<Ref, 4>& address, Word at) {
  lookups_.push_back({reading});
  std::array<Ref, 4> channels{};
  for (std::uint8_t c = 0; c < 4; ++c) {
    channels[c] = Add({.kind = Expression::Kind::Read,
                       .count = 4,
                       .channel = c,
                       .at = at,
                       .index = static_cast<Word>(lookups_.size() - 1),
                       .operands = address});
  }
  return channels;
}

Value Graph::Read(Ref read, const Value4& address) {
  Memo& memo = lookups_[expressions_[read].index];
  if (!memo.made || !std::ranges::equal(address, memo.address, &Value::SameAs))
    memo = {memo.reading, true, address, readings_[memo.reading](address)};
  Value value = memo.found[expressions_[read].channel];
  value.taint = {}, value.terms = 1;
  return value;
}

std::vector<Ref> Graph::ConditionsOf(Word path) const {
  std::vector<Ref> conditions;
  for (; path != 0 && std::ssize(conditions) < kMostConditions; path = paths_[path].before)
    conditions.push_back(paths_[path].condition);
  return conditions;
}

Word Graph::Extended(Word path, Ref condition) {
  paths_.push_back({path, condition, paths_[path].length + 1});
  return static_cast<Word>(paths_.size() - 1);
}

Trail Graph::Fork(Trail& trail, Ref jumps) {
  if (jumps == 0) jumps = Unknown();
  Trail jumping{trail.refs, Extended(trail.path, jumps)};
  trail.path = Extended(trail.path, Computed(Op::Not, {jumps}));
  return jumping;
}

// Whether a device that has come as far as `start` goes on to `end`.
Ref Graph::ConditionBetween(Word start, Word end) {
  if (start == end || paths_[end].length - paths_[start].length > kMostConditions) return Unknown();
  Ref all = paths_[end].condition;
  for (Word path = paths_[end].before; path != start; path = paths_[path].before)
    all = Computed(Op::And, {paths_[path].condition, all});
  return all;
}

void Graph::Merge(Trail& trail, const Trail& other, const std::function<Value(std::size_t)>& own,
                  const std::function<Value(std::size_t)>& others) {
  Word start = trail.path;
  for (Word theirs = other.path; start != theirs;) {
    Word& longer = paths_[start].length > paths_[theirs].length ? start : theirs;
    longer = paths_[longer].before;
  }
  const Ref came_here = ConditionBetween(start, trail.path),
            came_there = ConditionBetween(start, other.path);
  const auto denies = [this](Ref a, Ref b) {
    return expressions_[a].Is(Op::Not) && expressions_[a].operands[0] == b;
  };
  const bool by_own = paths_[trail.path].length <= paths_[other.path].length;
  trail.path = denies(came_here, came_there) || denies(came_there, came_here)
                   ? start
                   : Extended(start, Computed(Op::Or, {came_here, came_there}));

  for (std::size_t i = 0; i < trail.refs.size(); ++i) {
    Ref& ref = trail.refs[i];
    if (ref == other.refs[i] && ref != 0) continue;
    const Value a = own(i), b = others(i);
    const bool unset = std::max(a.taint, b.taint).Level() == Effect::Undefined;
    if (unset || (a.IsExact() && a.SameAs(b))) {
      ref = 0;
      continue;
    }
    const Ref here = ref != 0 ? ref : Given(a),
              there = other.refs[i] != 0 ? other.refs[i] : Given(b);
    ref = by_own ? Computed(Op::Movc, {came_here, here, there})
                 : Computed(Op::Movc, {came_there, there, here});
  }
}

}  // namespace reference::dxbc
