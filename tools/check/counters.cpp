#include "check/counters.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace glassproof {
namespace {

using dxbc::Edge, dxbc::Node, dxbc::Op, dxbc::Resource;

// The counter whose place a node holds as it was given out, and whether that was by consuming.
const dxbc::Instruction* CounterBehind(const CompiledShader& shader, int number) {
  const Node& node = shader.flow.nodes[number];
  if (node.kind != Node::Kind::Result) return nullptr;
  const dxbc::Instruction& instruction = shader.program.code[node.at];
  if (dxbc::UsesCounter(instruction.op)) return &instruction;
  return instruction.op == Op::Mov ? CounterBehind(shader, node.sources[0].from) : nullptr;
}

// Each thread consumes one structure at most, and makes of it what any other thread would.
bool ConsumesAlike(const CompiledShader& shader) {
  const std::vector<dxbc::Instruction>& code = shader.program.code;
  const auto consume = std::ranges::find(code, Op::ImmAtomicConsume, &dxbc::Instruction::op);
  if (consume == code.end()) return true;
  const auto count = [&](Op op) {
    return std::ranges::count(consume, code.end(), op, &dxbc::Instruction::op);
  };
  if (count(Op::ImmAtomicConsume) > 1 || count(Op::EndLoop) > count(Op::Loop)) return false;

  constexpr unsigned kOfThread = 1, kConsumed = 2;
  const auto at = static_cast<Word>(consume - code.begin());
  const std::vector<unsigned> bits = shader.flow.Spread(
      [&](const Node& node) {
        return node.kind == Node::Kind::Input                     ? kOfThread
               : node.kind == Node::Kind::Result && node.at == at ? kConsumed
                                                                  : 0;
      },
      [](auto&, auto&, unsigned of_source) { return of_source; });
  for (std::size_t i = 0; i < bits.size(); ++i) {
    if (shader.flow.nodes[i].kind == Node::Kind::Result && bits[i] == (kOfThread | kConsumed))
      return false;
  }
  return std::ranges::none_of(shader.flow.conditions, [&](int test) {
    return shader.flow.nodes[test].at > at && (bits[test] & kOfThread);
  });
}

// Pairs the device's structures with ours, by Kuhn's method. Ours that are sure to be there go
// first.
class Matcher {
 public:
  Matcher(const Resource& allowed, const Resource& actual, Word first, Word actual_end)
      : allowed_(allowed),
        actual_(actual),
        first_(first),
        owners_(actual_end - first, kNobody),
        visited_(owners_.size(), kNobody) {
    // Looks them up by the word that tells most of them apart.
    std::size_t most = 0;
    for (Word word = 0; word < actual.stride; ++word) {
      std::set<Word> seen;
      for (Word place = first; place < std::min(actual_end, first + 4096); ++place)
        seen.insert(actual.words[place * actual.stride + word]);
      if (seen.size() > most && allowed.Wrote(first * actual.stride + word))
        most = seen.size(), key_ = word;
    }
    for (Word place = first; place < actual_end; ++place)
      by_key_.emplace_back(actual.words[place * actual.stride + key_], place);
    std::ranges::sort(by_key_);
    for (const auto& entry : by_key_) free_.insert(free_.end(), entry);
  }

  void Match(Word ours) { Augment(ours, ours, 0); }
  const std::vector<Word>& Owners() const { return owners_; }

  static constexpr Word kNobody = dxbc::kTrue;

 private:
  bool Fits(Word ours, Word place) const {
    for (Word word = 0; word < actual_.stride; ++word) {
      const std::size_t at = std::size_t{ours} * actual_.stride + word;
      const dxbc::Value& value = allowed_.values[at];
      const Word bits = actual_.words[std::size_t{place} * actual_.stride + word];
      const bool zeros = value.IsExact() && (value.low | bits) << 1 == 0;
      if (allowed_.Wrote(at) && value.taint.Level() < dxbc::Effect::Nan && !zeros &&
          !value.Admits(bits))
        return false;
    }
    return true;
  }

  bool Augment(Word ours, Word search, int depth) {
    constexpr int kDeepest = 1000;
    const dxbc::Value& key = allowed_.values[std::size_t{ours} * actual_.stride + key_];
    const dxbc::Integers range =
        key.taint || key.low << 1 == 0 || !allowed_.Wrote(std::size_t{ours} * actual_.stride + key_)
            ? dxbc::Integers{0, dxbc::kTrue}
            : key.AsUnsigned();
    const std::pair least(static_cast<Word>(range.lo), Word{0});
    for (auto entry = free_.lower_bound(least); entry != free_.end() && entry->first <= range.hi;
         ++entry) {
      if (!Fits(ours, entry->second)) continue;
      owners_[entry->second - first_] = ours;
      free_.erase(entry);
      return true;
    }
    for (auto entry = std::ranges::lower_bound(by_key_, least);
         depth < kDeepest && entry != by_key_.end() && entry->first <= range.hi; ++entry) {
      const Word index = entry->second - first_;
      if (visited_[index] == search || !Fits(ours, entry->second)) continue;
      visited_[index] = search;
      if (Augment(owners_[index], search, depth + 1)) return owners_[index] = ours, true;
    }
    return false;
  }

  const Resource &allowed_, &actual_;
  Word first_, key_ = 0;
  std::vector<Word> owners_, visited_;  // by the device's place
  std::vector<std::pair<Word, Word>> by_key_;
  std::set<std::pair<Word, Word>> free_;
};

}  // namespace

std::optional<std::map<Word, Word>> PlacedUavs(const CompiledShader& shader) {
  const dxbc::Program& program = shader.program;
  std::map<Word, std::set<Word>> counters;  // by UAV; kTrue stands for any other address
  for (const Node& node : shader.flow.nodes) {
    const dxbc::Instruction& instruction =
        program.code[std::min<std::size_t>(node.at, program.code.size() - 1)];
    const bool is_result = node.kind == Node::Kind::Result;
    if (is_result && instruction.op == Op::Mov) continue;
    for (const Edge& edge : node.sources) {
      const dxbc::Instruction* counter = CounterBehind(shader, edge.from);
      const bool is_address = is_result && edge.role == Edge::Role::Address;
      const bool appends = counter && counter->op == Op::ImmAtomicAlloc;
      // A register that is merged but never read again does no harm.
      const bool idle =
          !is_result && std::ranges::none_of(shader.flow.nodes, [&](const Node& reader) {
            return counter && reader.kind == Node::Kind::Result &&
                   std::ranges::count(reader.sources, &node - shader.flow.nodes.data(),
                                      &Edge::from) > 0;
          });
      if (counter && !idle &&
          (!is_address || instruction.op != (appends ? Op::StoreStructured : Op::LdStructured)))
        return {};
      if (!is_address) continue;
      const dxbc::Operand& resource = instruction.operands[dxbc::ResourceOperand(instruction.op)];
      if (resource.file == dxbc::File::Uav)
        counters[resource.number].insert(appends ? counter->operands[1].number : dxbc::kTrue);
      if (resource.file == dxbc::File::GroupMemory && counter) return {};
    }
  }
  std::map<Word, Word> placed;
  for (const auto& [uav, all] : counters) {
    if (all.size() > 1) return {};
    if (*all.begin() != dxbc::kTrue) placed[uav] = *all.begin();
  }
  for (const auto& [slot, uav] : program.uavs) {
    if (uav.increments && uav.decrements) return {};
  }
  return ConsumesAlike(shader) ? std::optional(placed) : std::nullopt;
}

void MatchOrder(Resource& allowed, const Resource& before, const Resource& actual, Word first,
                Word end, Word actual_end) {
  const Word stride = allowed.stride;
  if (first >= end || actual_end < first || actual_end > end || end > allowed.Elements() / stride)
    return;
  std::vector<Word> ours(end - first);
  std::iota(ours.begin(), ours.end(), first);
  std::ranges::stable_partition(ours, [&](Word place) {
    return std::ranges::max(
               std::span(allowed.written).subspan(std::size_t{place} * stride, stride)) ==
           dxbc::Written::Surely;
  });
  Matcher matcher(allowed, actual, first, actual_end);
  for (const Word place : ours) matcher.Match(place);

  // What has no match takes the places that are left, where it will be judged wrong.
  std::vector<Word> owners = matcher.Owners();
  const std::set<Word> matched(owners.begin(), owners.end());
  std::erase_if(ours, [&](Word place) { return matched.contains(place); });
  owners.resize(end - first, Matcher::kNobody);
  const Resource unordered = allowed;
  for (std::size_t next = 0, place = first; Word owner : owners) {
    if (owner == Matcher::kNobody) owner = ours[next++];
    for (Word word = 0; word < stride; ++word) {
      const std::size_t from = std::size_t{owner} * stride + word, to = place * stride + word;
      const bool stays = !unordered.Wrote(from) ||
                         (place >= actual_end && unordered.written[from] != dxbc::Written::Surely);
      allowed.values[to] = !stays                 ? unordered.values[from]
                           : before.HasContents() ? before.Load(to)
                                                  : dxbc::Value();
      allowed.written[to] = stays ? dxbc::Written::No : unordered.written[from];
    }
    ++place;
  }
}

}  // namespace glassproof
