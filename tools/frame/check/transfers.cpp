// Clears, copies, resolves and updates. Each says which bytes it must leave, and the device must
// have left those and changed no other.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "frame/check/footprint.h"
#include "frame/check/judges.h"
#include "frame/check/validation.h"
#include "frame/layout.h"
#include "frame/runs.h"
#include "judge/output.h"
#include "reference/numeric/parallel.h"
#include "reference/pipeline/blend.h"
#include "reference/pipeline/output_merger.h"

namespace glassproof::frame {
namespace {

constexpr const char* kInvalid = "its arguments are not valid";

class TransferJudge {
 public:
  TransferJudge(Ledger& ledger, const Call& call, const Effects& effects)
      : ledger_(ledger),
        capture_(ledger.capture),
        store_(ledger.store),
        call_(call),
        effects_(effects) {
    for (const Id<Resource> id : UsedBy(capture_, call)) {
      if (!capture_[id].IsKnown()) throw Unjudged("a resource could not be read back");
    }
    const std::vector<Word>& n = call.numbers;
    switch (call.verb) {
      case Verb::CopyResource:
        if (capture_[call.to].Subresources() != capture_[call.from].Subresources())
          throw Invalid("its resources differ in their mips or layers");
        for (Word i = 0; i < capture_[call.to].Subresources(); ++i)
          Copy({call.to, i}, {}, {call.from, i});
        break;
      case Verb::CopySubresourceRegion:
        Copy({call.to, n[0]}, {n[1], n[2], n[3]}, {call.from, n[4]});
        break;
      case Verb::CopyStructureCount: CopyCount(); break;
      case Verb::UpdateSubresource: Update(); break;
      case Verb::ResolveSubresource: Resolve(); break;
      case Verb::GenerateMips: throw Unjudged("Direct3D leaves the filter of mips open");
      default: Clear();
    }
    Compare();
  }

  void Commit() {
    for (const auto& [subresource, pieces] : pieces_) {
      const std::size_t unit = Layout(capture_[subresource.resource], subresource.index).element;
      for (const Piece& piece : pieces) {
        if (piece.is_stencil) continue;
        piece.marks.empty()
            ? ledger_.marks.Fill(subresource, piece.offset, piece.bytes.size(), kClean)
            : ledger_.marks.Set(subresource, piece.offset / unit, piece.marks);
        if (subresource == ledger_.final_picture)
          ledger_.writers.Fill(subresource, piece.offset, piece.bytes.size(),
                               ledger_.NumberInHand());
        ledger_.authors.erase(subresource);
      }
    }
    for (const auto& [subresource, offset] : wrong_)
      ledger_.marks.Fill(subresource, offset, 1, ledger_.NumberInHand());
  }

 private:
  // Some bytes that the call must leave. A later piece lies over an earlier.
  struct Piece {
    std::size_t offset;
    std::string bytes;
    std::vector<Mark> marks;  // that go with them
    bool is_stencil = false;
  };

  void Copy(const Subresource& to, const std::array<Word, 3>& corner, const Subresource& from) {
    const Resource &target = capture_[to.resource], &source = capture_[from.resource];
    const Rows read(source, from.index, call_.box);
    const std::vector<Word>& box = call_.box;
    if (!box.empty() && (box[0] >= box[3] || box[1] >= box[4] || box[2] >= box[5])) return;
    const Layout layout(target, to.index);
    const std::size_t pixel = target.kind == Kind::Buffer ? 1 : layout.element * target.samples;
    const auto end = [&](int axis, std::size_t count) {
      return static_cast<Word>(corner[axis] + count * (axis < 2 ? layout.block : 1));
    };
    const Rows written(target, to.index,
                       {corner[0], corner[1], corner[2], end(0, read.length / pixel),
                        end(1, read.rows), end(2, read.slices)});
    const bool of_blocks = layout.block > 1 || read.layout.block > 1;
    if (layout.element != read.layout.element || target.samples != source.samples ||
        target.kind != source.kind || (!of_blocks && !MayBeCopied(source.format, target.format)))
      throw Invalid("its resources differ in their kind, format or samples");
    if (read.Count() == 0 || written.Count() != read.Count() || written.length != read.length) {
      if (of_blocks) throw Unjudged("it copies a part of a block, or beyond a resource");
      throw Invalid("it copies beyond a resource");
    }
    if (to == from) throw Unjudged("it copies within one subresource");
    if (call_.verb == Verb::CopyResource && !of_blocks &&
        (target.width != source.width || target.height != source.height ||
         target.depth != source.depth))
      throw Invalid("its resources differ in size");
    const std::span<const Mark> marks = ledger_.marks.Of(from);
    const bool carries =
        !marks.empty() && (read.first | written.first | read.length) % layout.element == 0;
    for (std::size_t row = 0; row < read.Count(); ++row) {
      Piece& piece = pieces_[to].emplace_back(
          Piece{written.Start(row), store_[from].substr(read.Start(row), read.length)});
      if (!carries) continue;
      const auto own =
          marks.subspan(read.Start(row) / layout.element, read.length / layout.element);
      piece.marks.assign(own.begin(), own.end());
    }
  }

  void CopyCount() {
    const Word count = store_.CountOf(call_.view);
    if (!capture_[call_.view].HasCounter() ||
        std::uint64_t{call_.numbers[0]} + 4 > capture_[call_.to].width)
      throw Invalid("it has no counter to copy, or no room for it");
    pieces_[{call_.to}].push_back({call_.numbers[0], {reinterpret_cast<const char*>(&count), 4}});
  }

  void Update() {
    const Subresource to{call_.to, call_.numbers[0]};
    const Rows rows(capture_[to.resource], to.index, call_.box);
    if (rows.Count() == 0 && !effects_.changes.empty()) throw Invalid("its box is not valid");
    std::string data = capture_.Read(call_.data);
    SettlePadding(capture_[to.resource], data);
    for (std::size_t row = 0; row < rows.Count(); ++row)
      pieces_[to].push_back({rows.Start(row), data.substr(row * rows.length, rows.length)});
  }

  void Clear() {
    const View& view = capture_[call_.view];
    const bool of_depth = call_.verb == Verb::ClearDepthStencilView;
    const Window window(capture_, view);
    if (view.mips > 1 || (window.shape.Typed() && window.shape.format.IsCompressed()))
      throw Unjudged(kInvalid);
    if (!of_depth || (call_.numbers[0] & 1)) Clear(window);
    if (of_depth && (call_.numbers[0] & 2) && window.shape.format.HasStencil())
      Clear(Window(capture_, view, Plane::Stencil));
  }

  void Clear(const Window& whole) {
    std::vector<Region> areas;
    for (const auto [left, top, right, bottom] : call_.rects)
      areas.push_back(Region{left, top, right, bottom} & whole.Pixels());
    if (call_.rects.empty()) areas = {whole.Pixels()};
    std::erase(areas, Region());
    if (areas.empty()) return;
    if (areas.size() * whole.shape.Elements() > std::size_t{1} << 30)
      throw Unjudged("it has too many rectangles");

    const std::string texel =
        TexelOfClear(whole.Cropped(Region::OfSize(1, 1).Moved(areas[0].left, areas[0].top)));
    for (std::size_t slice = 0; slice < whole.spans.size(); ++slice) {
      for (const Region& area : areas) {
        for (const Window::Span& row : whole.Cropped(area, slice).spans) {
          std::vector<Piece>& pieces = pieces_[row.of];
          // A stencil is cleared after its depth, and all of both.
          const bool follows = whole.is_stencil && (call_.numbers[0] & 1);
          std::string& bytes =
              follows ? pieces[row.first / row.count].bytes
                      : pieces
                            .emplace_back(
                                Piece{row.offset,
                                      store_[row.of].substr(row.offset, row.count * whole.stored),
                                      {},
                                      whole.is_stencil})
                            .bytes;
          for (std::size_t at = whole.skipped; at < bytes.size(); at += whole.stored)
            std::copy_n(texel.data(), whole.kept, &bytes[at]);
        }
      }
    }
  }

  // The device's own, if that is one of those that the colour may become.
  std::string TexelOfClear(const Window& corner) {
    const Format& format = corner.shape.format;
    std::array<std::uint8_t, 16> texel{};
    const auto text = [&] {
      return std::string(reinterpret_cast<const char*>(texel.data()), corner.kept);
    };
    if (corner.is_stencil) return std::string(1, static_cast<char>(call_.numbers[1]));
    const bool typed = capture_[call_.view].dimension > dxbc::Dimension::Structured ||
                       capture_[call_.view].dimension == dxbc::Dimension::Buffer;
    if (call_.verb == Verb::ClearUnorderedAccessViewUint) {
      for (int c = 0; c < (typed ? format.channels : 1); ++c) {
        for (int bit = 0; bit < (typed ? format.BitsOf(c) : 32) && (!typed || format.Has(c));
             ++bit) {
          const int at = (typed ? format.FirstBitOf(c) : 0) + bit;
          texel[at / 8] |= static_cast<std::uint8_t>((call_.numbers[c] >> bit & 1) << at % 8);
        }
      }
      return text();
    }
    if (!typed || (call_.verb == Verb::ClearUnorderedAccessViewFloat && format.IsInteger()))
      throw Unjudged(kInvalid);

    Eigen::Array4d color = Eigen::Array4f::Map(call_.color.data()).cast<double>();
    if (format.IsDepth() || format.IsInteger()) color = color.isNaN().select(0, color);
    if (format.IsDepth()) color = color.max(0).min(1);
    if (format.IsInteger())
      color = color.unaryExpr([](double number) { return std::trunc(number); });
    format.Encode(color, texel.data());
    if (format.IsInteger()) return text();
    dxbc::Resource allowed{.format = format, .size = {1, 1, 1}};
    for (const double channel : color)
      allowed.values.push_back(dxbc::Value::Exactly(static_cast<float>(channel)));
    const Store::Preview preview(store_, effects_);
    const dxbc::Resource actual = corner.Read(store_);
    if (Allows(allowed, 0, actual, 0)) std::memcpy(texel.data(), actual.BytesOf(0), corner.kept);
    return text();
  }

  Window WindowOn(Id<Resource> id, Word index) const {
    const Resource& texture = capture_[id];
    if (texture.kind != Kind::Texture2D) throw Unjudged(kInvalid);
    return {capture_,
            {id, Use::Target,
             texture.samples > 1 ? dxbc::Dimension::Texture2DMS : dxbc::Dimension::Texture2D,
             call_.numbers[2], index % texture.mips, 1, index / texture.mips, 1}};
  }

  void Resolve() {
    const Window from = WindowOn(call_.from, call_.numbers[1]),
                 to = WindowOn(call_.to, call_.numbers[0]);
    const Format& format = to.shape.format;
    const auto count = static_cast<std::size_t>(from.shape.samples);
    if (count < 2 || count > 16 || !std::has_single_bit(count) || to.shape.samples > 1 ||
        from.Pixels() != to.Pixels() || format.IsInteger() || format.IsDepth())
      throw Invalid("it does not resolve colours into a plain texture of their size");
    const dxbc::Resource samples = from.Read(store_);
    dxbc::Resource drawn = [&] {
      const Store::Preview preview(store_, effects_);
      return to.Read(store_);
    }();
    const std::size_t bytes = format.Bytes();
    reference::ForEachRun(drawn.Elements(), [&](std::size_t first, std::size_t end) {
      dxbc::Resource allowed{
          .format = format, .size = {1, 1, 1}, .values = std::vector<dxbc::Value>(4)};
      for (std::size_t pixel = first; pixel < end; ++pixel) {
        const std::uint8_t* own = samples.BytesOf(pixel * count);
        if (std::equal(own + bytes, own + count * bytes, own) &&
            std::equal(own, own + bytes, drawn.BytesOf(pixel)))
          continue;
        Eigen::Array4d mean = Eigen::Array4d::Zero();
        for (int c = 0; c < format.channels; ++c) {
          std::array<dxbc::Value, 16> each;
          for (std::size_t i = 0; i < count; ++i)
            each[i] = samples.Load(4 * (pixel * count + i) + c);
          mean[c] = (allowed.values[c] = dxbc::Resolved(format, c, std::span(each).first(count)))
                        .Nominal();
        }
        if (!Allows(allowed, 0, drawn, pixel)) drawn.SetTexel(pixel, mean);
      }
    });
    Piece& piece = pieces_[to.spans[0].of].emplace_back(
        Piece{0, {reinterpret_cast<const char*>(drawn.BytesOf(0)), drawn.Elements() * bytes}});
    const std::vector<Mark> marks = ledger_.marks.Of(from);
    for (std::size_t at = 0; at < marks.size(); at += count)
      piece.marks.push_back(std::ranges::max(std::span(marks).subspan(at, count)));
  }

  // The two results are compared wherever either differs from what was there.
  void Compare() {
    Effects expected;
    for (auto& [subresource, pieces] : pieces_) {
      expected.changes[subresource] = RunsOf(subresource, pieces);
      const std::size_t unit = Layout(capture_[subresource.resource], subresource.index).element;
      for (const Piece& piece : pieces)
        ledger_.InHand().written += (piece.bytes.size() + unit - 1) / unit;
    }
    for (const Subresource& subresource : WrittenBy(capture_, call_)) {
      std::vector<std::pair<std::size_t, std::string>> actual;
      {
        const Store::Preview preview(store_, effects_);
        for (const Effects* side : {&std::as_const(expected), &effects_}) {
          if (!side->changes.contains(subresource)) continue;
          const std::string& bytes = store_[subresource];
          ForEachRun(side->changes.at(subresource), bytes.size(),
                     [&](std::size_t offset, std::string_view run) {
                       actual.emplace_back(offset, bytes.substr(offset, run.size()));
                     });
        }
      }
      const Store::Preview preview(store_, expected);
      for (const auto& [offset, bytes] : actual) NoteWrong(subresource, offset, bytes);
    }
    CallResult& result = ledger_.InHand();
    std::ranges::sort(wrong_);
    wrong_.erase(std::ranges::unique(wrong_).begin(), wrong_.end());
    result.verdict = CallVerdict::Passed, result.proved = result.written,
    result.outside = wrong_.size();
    if (wrong_.empty()) return;
    const auto& [subresource, offset] = wrong_[0];
    const Resource& resource = capture_[subresource.resource];
    const Layout layout(resource, subresource.index);
    ledger_.Fail(
        Party::Driver,
        fmt::format("{} is not as the call must leave it in {} place{}; the first is {}",
                    Label(capture_, subresource.resource), wrong_.size(),
                    wrong_.size() == 1 ? "" : "s",
                    resource.kind == Kind::Buffer
                        ? fmt::format("at byte {}", offset)
                        : fmt::format("({}, {}) of subresource {}",
                                      offset % layout.row / layout.element / resource.samples *
                                          layout.block,
                                      offset / layout.row * layout.block, subresource.index)));
  }

  std::string RunsOf(const Subresource& subresource, std::vector<Piece>& pieces) {
    std::ranges::stable_sort(pieces, {}, &Piece::offset);
    std::string runs;
    for (std::size_t end = 0; Piece & piece : pieces) {
      SettlePadding(capture_[subresource.resource], piece.bytes);
      const std::size_t hidden = end > piece.offset ? end - piece.offset : 0;  // by an equal piece
      if (hidden >= piece.bytes.size()) continue;
      AddRun(runs, piece.offset + hidden, std::string_view(piece.bytes).substr(hidden));
      end = piece.offset + piece.bytes.size();
    }
    return runs;
  }

  void NoteWrong(const Subresource& subresource, std::size_t offset, std::string_view actual) {
    const std::string_view expected =
        std::string_view(store_[subresource]).substr(offset, actual.size());
    if (expected == actual) return;
    const std::size_t unit = Layout(capture_[subresource.resource], subresource.index).element;
    for (std::size_t i = 0; i < actual.size(); ++i) {
      const std::pair element(subresource, (offset + i) / unit * unit);
      if (expected[i] != actual[i] && (wrong_.empty() || wrong_.back() != element))
        wrong_.push_back(element);
    }
  }

  Ledger& ledger_;
  const CaptureFile& capture_;
  Store& store_;
  const Call& call_;
  const Effects& effects_;
  std::map<Subresource, std::vector<Piece>> pieces_;
  std::vector<std::pair<Subresource, std::size_t>> wrong_;  // elements, by their first bytes
};

}  // namespace

Sequel JudgeTransfer(Ledger& ledger, const Call& call, const Effects& effects) {
  return [judge = std::make_shared<TransferJudge>(ledger, call, effects)] { judge->Commit(); };
}

}  // namespace glassproof::frame
