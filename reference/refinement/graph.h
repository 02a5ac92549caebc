// How each uncertain number of a thread was computed, with its loops unrolled as they ran.
//
// Every expression has a value on every device, even one on a side of a branch that this device
// does not take. Where two sides meet, an Op::Movc chooses between them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <vector>

#include "reference/machine/rules.h"
#include "reference/machine/sampler.h"

namespace reference::dxbc {

using Ref = Word;  // an expression's number, which is above those of its operands. 0 is none.
inline constexpr Word kNowhere = kTrue;

struct Expression {
  enum class Kind : std::uint8_t {
    Given,     // only its bounds are known. An operand is what made them wide.
    Computed,  // by its rule
    Read,      // from a texture or from memory, at the address that its operands are
  };

  bool Is(Op op) const { return kind == Kind::Computed && rule.op == op; }
  std::span<const Ref> Operands() const { return std::span(operands).first(count); }

  Kind kind = Kind::Given;
  bool is_mask = false;  // it is kTrue or 0
  std::uint8_t count = 0, channel = 0;
  Rule rule{Op::Nop};
  Word readers = 0;    // so far
  Word at = kNowhere;  // the instruction
  Word index = 0;      // of its bounds, or of its lookup
  Ref absolute = 0;    // its magnitude, which is one number however often it is taken
  std::array<Ref, 4> operands{};
};

// What a texture or a buffer has at an address.
using Reading = std::function<Value4(const Value4& address)>;

// What one thread holds, on one side of the branches that it could not decide.
struct Trail {
  std::vector<Ref> refs;  // by component of its registers; 0 where their values say all
  Word path = 0;
};

class Graph {
 public:
  Graph() { Clear(); }
  void Clear();

  std::size_t Size() const { return expressions_.size(); }
  const Expression& operator[](Ref ref) const { return expressions_[ref]; }
  const Value& BoundsOf(Ref given) const { return bounds_[expressions_[given].index]; }
  Value Read(Ref read, const Value4& address);

  Ref Given(Value value, Word at = kNowhere, Ref cause = 0);
  Ref Computed(Rule rule, std::span<const Ref> operands, Word at);
  Ref Computed(Op op, std::initializer_list<Ref> operands, Word at = kNowhere) {
    return Computed({op}, std::span(operands.begin(), operands.size()), at);
  }
  // Whether it is not zero, as a mask.
  Ref Tested(Ref ref, Word at);
  // The four channels at an address. A reading serves any number of lookups.
  Word AddReading(Reading reading);
  std::array<Ref, 4> Lookup(Word reading, const std::array<Ref, 4>& address, Word at);

  // The conditions that hold on a path.
  std::vector<Ref> ConditionsOf(Word path) const;
  // Returns the trail of the side that jumps, and leaves the other's. The condition may be none.
  Trail Fork(Trail& trail, Ref jumps);
  // `own(i)` and `others(i)` are the values of the two sides' registers.
  void Merge(Trail& trail, const Trail& other, const std::function<Value(std::size_t)>& own,
             const std::function<Value(std::size_t)>& others);

 private:
  struct Path {
    Word before;
    Ref condition;
    int length;
  };
  struct Memo {
    Word reading;
    bool made = false;
    Value4 address{}, found{};
  };

  Ref Add(const Expression& expression);
  Ref Unknown() { return Given(Value::Truth(false, true, true)); }
  Word Extended(Word path, Ref condition);
  Ref ConditionBetween(Word start, Word end);

  std::vector<Expression> expressions_;
  std::vector<Value> bounds_;
  std::vector<Path> paths_;
  std::vector<Reading> readings_;
  std::vector<Memo> lookups_;
};

}  // namespace reference::dxbc
