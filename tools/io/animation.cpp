#include "io/animation.h"

#include <libdeflate.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/decoders.h"
#include "io/image_file.h"

namespace glassproof {
namespace {

std::string Word(std::size_t value) {
  return {static_cast<char>(value >> 24), static_cast<char>(value >> 16),
          static_cast<char>(value >> 8), static_cast<char>(value)};
}

std::string Chunk(std::string_view type, std::string_view data) {
  const std::string body = std::string(type).append(data);
  return Word(data.size()) + body + Word(libdeflate_crc32(0, body.data(), body.size()));
}

Levels Over(const Levels& top, const Levels& below) {
  if (top[3] == 255 || below[3] == 0) return top[3] == 0 ? below : top;
  const float rest = below[3] * (1 - top[3] / 255), alpha = top[3] + rest;
  const auto mixed = [&](int c) { return below[c] + (top[c] - below[c]) * (top[3] / alpha); };
  return {mixed(0), mixed(1), mixed(2), alpha};
}

}  // namespace

Animation::Animation(std::string_view bytes) {
  if (!bytes.starts_with("\x89PNG")) return;
  const std::vector<PngChunkView> chunks = ChunksOfPng(bytes);
  const auto control = std::ranges::find(chunks, "acTL", &PngChunkView::type);
  if (control == chunks.end()) return;
  header_ = chunks[0].data;
  plays_ = ByteReader{control->data}.Unsigned(4, 4);
  orientation_ = OrientationOfPng(bytes);
  const std::int64_t width = ByteReader{header_}.Unsigned(0, 4),
                     height = ByteReader{header_}.Unsigned(4, 4);
  CheckImageSize(width, height);

  bool moves = false;
  for (const auto& [type, data] : chunks) {
    const ByteReader fields{data};
    if (type == "PLTE" || type == "tRNS") palette_ += Chunk(type, data);
    if (type == "fcTL") {
      const std::int64_t x = fields.Unsigned(12, 4), y = fields.Unsigned(16, 4);
      const std::int64_t right = x + fields.Unsigned(4, 4), bottom = y + fields.Unsigned(8, 4);
      if (right > width || bottom > height)
        throw InputError("corrupt animated PNG: a frame lies outside it");
      const double per_second = fields.Unsigned(22, 2) == 0 ? 100 : fields.Unsigned(22, 2);
      frames_.push_back({{static_cast<int>(x), static_cast<int>(y), static_cast<int>(right),
                          static_cast<int>(bottom)},
                         fields.Unsigned(20, 2) / per_second,
                         fields.Unsigned(24, 1),
                         fields.Unsigned(25, 1) != 0});
    }
    if (frames_.empty()) continue;
    if (type == "IDAT") frames_.back().data += data;
    if (type == "fdAT") frames_.back().data += fields.Range(4, data.size() - 4);
    moves |= type == "fdAT";
  }
  if (frames_.size() != ByteReader{control->data}.Unsigned(0, 4))
    throw InputError("corrupt animated PNG: it miscounts its frames");
  if (!moves) frames_.clear();
}

std::string Animation::PngOf(const Frame& frame) const {
  const std::string header =
      Word(frame.place.Width()) + Word(frame.place.Height()) + header_.substr(8);
  return "\x89PNG\r\n\x1a\n" + Chunk("IHDR", header) + palette_ + Chunk("IDAT", frame.data) +
         Chunk("IEND", "");
}

DeepImage Animation::Next() {
  if (next_ == 0) {
    const ByteReader header{header_};
    canvas_ = DeepImage(static_cast<int>(header.Unsigned(0, 4)),
                        static_cast<int>(header.Unsigned(4, 4)), Levels{});
  }
  const Frame& frame = frames_.at(next_++);
  const DeepImage own = DecodeDeep(PngOf(frame));
  DeepImage shown = canvas_;
  frame.place.ForEach([&](int x, int y) {
    const Levels& pixel = own(x - frame.place.left, y - frame.place.top);
    shown(x, y) = frame.blends ? Over(pixel, canvas_(x, y)) : pixel;
    if (frame.disposal != kRestore)
      canvas_(x, y) = frame.disposal == kClear ? Levels{} : shown(x, y);
  });
  return Upright(std::move(shown), orientation_);
}

}  // namespace glassproof
