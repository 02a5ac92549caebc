#include "check/picture_kinds.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <initializer_list>
#include <iterator>
#include <map>
#include <optional>
#include <vector>

namespace glassproof {
namespace {

using dxbc::Edge, dxbc::Node, dxbc::Op;

class PictureFinder {
 public:
  PictureFinder(const dxbc::Program& program, const dxbc::Dataflow& flow)
      : program_(program), flow_(flow), nodes_(flow.nodes) {}

  std::map<Word, TestData::Kind> Find() const {
    // Lengths are taken of normals, and a perspective divides by a depth.
    const std::vector<bool> measured = Behind({Op::Rsq, Op::Sqrt}, 0),
                            divides = Behind({Op::Div, Op::Rcp}, -1);
    std::map<Word, unsigned> read, decoded;  // by slot, a bit for each channel
    std::map<Word, bool> as_depth;
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      const bool depth_like = (divides[i] && IsProjection(i)) || IsDepthTest(i);
      for (const Edge& edge : nodes_[i].sources) {
        const std::optional<Channel> from = ChannelAt(edge.from);
        if (from) read[from->slot] |= from->bit, as_depth[from->slot] |= depth_like;
      }
      if (const std::optional<Channel> from = measured[i] ? DecodedAt(i) : std::nullopt)
        decoded[from->slot] |= from->bit;
    }
    std::map<Word, TestData::Kind> kinds;
    for (const auto& [slot, channels] : read) {
      if (std::popcount(decoded[slot]) > 1) kinds[slot] = TestData::Kind::Normals;
      if (channels == 1 && as_depth[slot]) kinds[slot] = TestData::Kind::Depth;
    }
    for (const auto& [slot, binding] : program_.resources) {
      if (binding.compared) kinds[slot] = TestData::Kind::Depth;
    }
    return kinds;
  }

 private:
  struct Channel {
    Word slot;
    unsigned bit;
  };

  Op OpOf(int node) const {
    return nodes_[node].kind == Node::Kind::Result ? program_.code[nodes_[node].at].op : Op::Nop;
  }
  bool Is(int node, std::initializer_list<Op> ops) const {
    return std::ranges::count(ops, OpOf(node)) > 0;
  }
  int Source(int node, int index) const { return nodes_[node].sources[index].from; }
  int Moved(int node) const {
    while (OpOf(node) == Op::Mov) node = Source(node, 0);
    return node;
  }
  bool IsAbout(int node, float number) const {
    const Node& literal = nodes_[Moved(node)];
    return literal.kind == Node::Kind::Literal &&
           std::abs(dxbc::AsFloat(literal.word) / number - 1) < 0.02f;
  }

  // If the node is a texture's channel as it was read.
  std::optional<Channel> ChannelAt(int node) const {
    node = Moved(node);
    const Op op = OpOf(node);
    if (op != Op::Ld && op != Op::LdMs && (!dxbc::UsesSampler(op) || op == Op::Lod)) return {};
    const dxbc::Instruction& instruction = program_.code[nodes_[node].at];
    if (dxbc::BindingOf(program_, instruction)->dimension < dxbc::Dimension::Texture2D) return {};
    const int at = dxbc::ResourceOperand(op);
    const int channel = Is(node, {Op::Gather4, Op::Gather4Po})
                            ? instruction.operands[at + 1].swizzle[0]
                            : instruction.operands[at].swizzle[nodes_[node].component];
    return Channel{instruction.operands[at].number, 1u << channel};
  }

  // If it is such a channel times 2 less 1, or less a half.
  std::optional<Channel> DecodedAt(int node) const {
    if (!Is(node, {Op::Add, Op::Mad})) return {};
    for (const int i : {0, 1}) {
      int texel = Moved(Source(node, i));
      const int other = Source(node, 1 - i);
      if (OpOf(node) == Op::Mad) {
        if (!IsAbout(other, 2) || !IsAbout(Source(node, 2), -1)) continue;
      } else if (IsAbout(other, -1) && Is(texel, {Op::Add, Op::Dp2})) {
        texel = Source(texel, 0);  // twice it, or twice its product with another
      } else if (!IsAbout(other, -0.5f)) {
        continue;
      }
      if (const std::optional<Channel> channel = ChannelAt(texel)) return channel;
    }
    return {};
  }

  // What goes by arithmetic into one operand of such instructions: the first, or -1 for the last.
  std::vector<bool> Behind(std::initializer_list<Op> ops, int operand) const {
    std::vector<int> roots;
    for (int i = 0; i < std::ssize(nodes_); ++i) {
      if (Is(i, ops))
        roots.push_back(operand < 0 ? nodes_[i].sources.back().from : Source(i, operand));
    }
    return flow_.Behind(roots, [this](const Node& node, const Edge& edge) {
      const auto at = static_cast<int>(&node - nodes_.data());
      return edge.role == Edge::Role::Data &&
             Is(at, {Op::Nop, Op::Mov, Op::Movc, Op::Add, Op::Mul, Op::Mad, Op::Dp2, Op::Dp3,
                     Op::Dp4, Op::Min, Op::Max});
    });
  }

  bool HasSource(int node, const auto& test) const {
    return std::ranges::any_of(nodes_[node].sources,
                               [&](const Edge& edge) { return test(Moved(edge.from)); });
  }

  // A term of a matrix's row, or of a line through the near and far planes.
  bool IsProjection(int node) const {
    return Is(node, {Op::Add, Op::Mad, Op::Mul, Op::Dp4}) && HasSource(node, [&](int from) {
             return nodes_[from].kind == Node::Kind::Constant ||
                    (Is(node, {Op::Mad}) && !ChannelAt(from));
           });
  }

  // Against a depth that the shader works out, and not against a threshold.
  bool IsDepthTest(int node) const {
    return Is(node, {Op::Lt, Op::Ge}) && HasSource(node, [&](int from) {
             return Is(from, {Op::Add, Op::Mad, Op::Mul, Op::Div, Op::Dp4});
           });
  }

  const dxbc::Program& program_;
  const dxbc::Dataflow& flow_;
  const std::vector<Node>& nodes_;
};

}  // namespace

std::map<Word, TestData::Kind> KindsOfPictures(const dxbc::Program& program,
                                               const dxbc::Dataflow& flow) {
  return PictureFinder(program, flow).Find();
}

}  // namespace glassproof
