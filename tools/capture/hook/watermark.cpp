#include "capture/hook/watermark.h"

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "capture/hook/notes.h"
#include "frame/d3d11/descriptions.h"
#include "frame/runs.h"

namespace glassproof::capture {
namespace {

using frame::Span, frame::Word;

// What WRITE_NO_OVERWRITE may go on to fill.
struct LeftOut {
  static constexpr unsigned char kTag = 6;

  ID3D11DeviceContext* by;
  std::vector<Span> spans;
};

class MarkedMemory {
 public:
  MarkedMemory(void* memory, std::vector<Span> spans, bool after_discard)
      : discards(after_discard), words_(static_cast<Word*>(memory)), spans_(std::move(spans)) {
    for (const auto [offset, length] : spans_) {
      const Word first = offset / 4, end = first + length / 4;
      held_.insert(held_.end(), words_ + first, words_ + end);
      for (Word i = first; i < end; ++i) words_[i] = PatternAt(i);
    }
  }

  // Returns the spans that still had the pattern.
  std::vector<Span> Restore() const {
    std::vector<Span> left;
    auto held = held_.begin();
    for (const auto [offset, length] : spans_) {
      const Word first = offset / 4;
      const std::vector<Word> now(words_ + first, words_ + first + length / 4);  // in one read
      for (Word i = first; i < first + now.size(); ++i, ++held) {
        if (now[i - first] != PatternAt(i)) continue;
        words_[i] = *held;
        if (left.empty() || left.back().offset + left.back().length != 4 * i)
          left.push_back({4 * i});
        left.back().length += 4;
      }
    }
    return left;
  }

  const bool discards;

 private:
  // It differs from word to word, so that no value which a program often writes is taken for it.
  static Word PatternAt(Word index) { return (index + 0x6a09e667) * 0x9e3779b1 ^ 0x510e527f; }

  Word* words_;
  std::vector<Span> spans_;
  std::vector<Word> held_;
};

struct OpenMaps {
  std::mutex mutex;
  std::map<std::pair<ID3D11DeviceContext*, ID3D11Resource*>, MarkedMemory> all;
  std::atomic<std::size_t> count = 0;
};

OpenMaps& TheOpenMaps() {
  static OpenMaps& maps = *new OpenMaps;
  return maps;
}

// Mapped memory is slow to read. A deferred context's is read whole in any case.
bool CanAfford(ID3D11DeviceContext* context, const std::vector<Span>& spans) {
  constexpr std::uint64_t kMostBytes = std::uint64_t{1} << 30;
  static std::atomic<std::uint64_t> spent = 0;
  if (context->GetType() == D3D11_DEVICE_CONTEXT_DEFERRED) return true;
  for (const Span& span : spans) spent += span.length;
  return spent <= kMostBytes;
}

}  // namespace

void Watermark(ID3D11DeviceContext* context, ID3D11Resource* resource, D3D11_MAP how,
               void* memory) {
  const frame::Resource shape = frame::Describe(resource);
  if (shape.kind != frame::Kind::Buffer) return;
  const bool discards = how == D3D11_MAP_WRITE_DISCARD;
  std::vector<Span> spans;
  if (discards) {
    spans = {{0, shape.width / 4 * 4}};
  } else if (const auto left = Attached<LeftOut>::Of(resource); left && left->by == context) {
    spans = left->spans;
  }
  if (spans.empty() || !CanAfford(context, spans)) return;
  OpenMaps& open = TheOpenMaps();
  const std::lock_guard lock(open.mutex);
  open.all.erase({context, resource});
  open.all.try_emplace({context, resource}, memory, std::move(spans), discards);
  open.count = open.all.size();
}

Omissions LiftWatermark(ID3D11DeviceContext* context, ID3D11Resource* resource) {
  OpenMaps& open = TheOpenMaps();
  if (open.count == 0) return {};
  const std::lock_guard lock(open.mutex);
  const auto entry = open.all.extract({context, resource});
  open.count = open.all.size();
  if (!entry) return {};
  const auto left = std::make_shared<LeftOut>(LeftOut{context, entry.mapped().Restore()});
  Attached<LeftOut>::To(resource, left);
  return {BytesOf(left->spans), entry.mapped().discards && !left->spans.empty()};
}

}  // namespace glassproof::capture
