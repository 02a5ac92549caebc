// OpenEXR, by its own core library.
#include "io/exr.h"

#include <openexr.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/decoders.h"

namespace glassproof {
namespace {

// A file in memory, which is either read or written.
class ExrContext {
 public:
  explicit ExrContext(std::string_view bytes) : read_(bytes) {
    exr_context_initializer_t settings = Settings();
    settings.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    settings.size_fn = [](exr_const_context_t, void* self) -> std::int64_t {
      return std::ssize(static_cast<ExrContext*>(self)->read_);
    };
    settings.read_fn = [](exr_const_context_t, void* self, void* to, std::uint64_t size,
                          std::uint64_t at, exr_stream_error_func_ptr_t) -> std::int64_t {
      const std::string_view from = static_cast<ExrContext*>(self)->read_;
      return at > from.size() ? 0 : from.copy(static_cast<char*>(to), size, at);
    };
    Require(exr_start_read(&context_, "the file", &settings));
  }

  explicit ExrContext(std::string* written) : written_(written) {
    exr_context_initializer_t settings = Settings();
    settings.write_fn = [](exr_const_context_t, void* self, const void* from, std::uint64_t size,
                           std::uint64_t at, exr_stream_error_func_ptr_t) -> std::int64_t {
      std::string& to = *static_cast<ExrContext*>(self)->written_;
      if (to.size() < at) to.resize(at);
      to.replace(at, size, static_cast<const char*>(from), size);
      return size;
    };
    Require(exr_start_write(&context_, "the file", EXR_WRITE_FILE_DIRECTLY, &settings));
  }

  ExrContext(const ExrContext&) = delete;
  ~ExrContext() { exr_finish(&context_); }
  operator exr_context_t() const { return context_; }  // NOLINT(google-explicit-constructor)

  static void Require(exr_result_t result) {
    if (result != EXR_ERR_SUCCESS) {
      throw InputError("corrupt or truncated EXR: {}",
                       complaint_.empty() ? exr_get_default_error_message(result) : complaint_);
    }
    complaint_.clear();
  }

 private:
  exr_context_initializer_t Settings() {
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.user_data = this;
    settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char* message) {
      if (!complaint_.empty()) return;
      complaint_ = std::string(message).substr(0, 200);
      std::ranges::replace_if(
          complaint_, [](char c) { return c < ' ' || c > '~'; }, '?');
    };
    complaint_.clear();
    return settings;
  }

  static inline thread_local std::string complaint_;
  exr_context_t context_ = nullptr;
  std::string_view read_;
  std::string* written_ = nullptr;
};

constexpr auto RequireExr = ExrContext::Require;

Region SizeOfWindow(const ExrContext& file) {
  exr_attr_box2i_t window{};
  RequireExr(exr_get_data_window(file, 0, &window));
  return CheckedSize(std::int64_t{window.max.x} - window.min.x + 1,
                     std::int64_t{window.max.y} - window.min.y + 1);
}

// Which of the file's channels each of red, green, blue and alpha is, or -1.
std::array<int, 4> ColorChannels(const ExrContext& file) {
  const exr_attr_chlist_t* list = nullptr;
  RequireExr(exr_get_channels(file, 0, &list));
  std::vector<std::string> names;
  for (const exr_attr_chlist_entry_t& channel : std::span(list->entries, list->num_channels)) {
    if (channel.x_sampling != 1 || channel.y_sampling != 1)
      throw InputError("an EXR with subsampled channels, such as chroma, is not supported");
    names.emplace_back(channel.name.str, channel.name.length);
  }
  const auto find = [&](const std::string& name) {
    const auto found = std::ranges::find(names, name);
    return found == names.end() ? -1 : static_cast<int>(found - names.begin());
  };
  const auto layer = [&](const std::string& prefix) {
    return std::array{find(prefix + "R"), find(prefix + "G"), find(prefix + "B"),
                      find(prefix + "A")};
  };
  if (std::max({find("R"), find("G"), find("B")}) >= 0) return layer("");
  if (find("RY") >= 0) throw InputError("an EXR of luminance and chroma is not supported");
  if (const int grey = names.size() == 1 ? 0 : find("Y"); grey >= 0)
    return {grey, grey, grey, names.size() == 1 ? -1 : find("A")};
  for (const std::string& name : names) {
    if (name.ends_with(".R")) return layer(name.substr(0, name.size() - 1));
  }
  throw InputError("the EXR has no channel R, G, B or Y");
}

// Calls `visit(chunk, left, top)` for each band or tile of the first mip.
void ForEachChunk(const ExrContext& file, const auto& visit) {
  const Region size = SizeOfWindow(file);
  exr_storage_t storage{};
  RequireExr(exr_get_storage(file, 0, &storage));
  const bool tiled = storage == EXR_STORAGE_TILED;
  if (!tiled && storage != EXR_STORAGE_SCANLINE) throw InputError("a deep EXR is not supported");
  exr_attr_box2i_t window{};
  RequireExr(exr_get_data_window(file, 0, &window));
  std::int32_t width = size.Width(), height = 0;
  RequireExr(tiled ? exr_get_tile_sizes(file, 0, 0, 0, &width, &height)
                   : exr_get_scanlines_per_chunk(file, 0, &height));
  if (std::min(width, height) < 1) RequireExr(EXR_ERR_INVALID_ATTR);
  for (int top = 0; top < size.Height(); top += height) {
    for (int left = 0; left < size.Width(); left += width) {
      exr_chunk_info_t chunk{};
      RequireExr(tiled ? exr_read_tile_chunk_info(file, 0, left / width, top / height, 0, 0, &chunk)
                       : exr_read_scanline_chunk_info(file, 0, window.min.y + top, &chunk));
      if (chunk.width != std::min(width, size.Width() - left) ||
          chunk.height != std::min(height, size.Height() - top) || chunk.packed_size == 0 ||
          (chunk.compression == EXR_COMPRESSION_NONE && chunk.packed_size != chunk.unpacked_size))
        RequireExr(EXR_ERR_CORRUPT_CHUNK);
      if (chunk.unpacked_size > 1 << 28)
        throw InputError("a chunk of the EXR is over the limit of 256 MiB");
      visit(chunk, left, top);
    }
  }
}

struct ExrDecoder : exr_decode_pipeline_t {
  ExrDecoder() : exr_decode_pipeline_t{} {}
  ExrDecoder(const ExrDecoder&) = delete;
  ~ExrDecoder() { exr_decoding_destroy(context, this); }
};

}  // namespace

Region SizeOfExr(std::string_view bytes) { return SizeOfWindow(ExrContext(bytes)); }

DeepImage DecodeExr(std::string_view bytes) {
  const ExrContext file(bytes);
  ForEachChunk(file, [](auto&&...) {});  // which finds a file truncated
  const std::array<int, 4> sources = ColorChannels(file);
  DeepImage image(SizeOfWindow(file));
  ExrDecoder decoder;
  std::vector<float> planes;  // of the four, and one for all the channels that are left out
  const auto plane_of = [&](int channel) {
    return std::ranges::find(sources, channel) - sources.begin();
  };
  ForEachChunk(file, [&](const exr_chunk_info_t& chunk, int left, int top) {
    RequireExr((decoder.channels ? exr_decoding_update : exr_decoding_initialize)(file, 0, &chunk,
                                                                                  &decoder));
    const std::size_t area = std::size_t{1} * chunk.width * chunk.height;
    planes.resize(5 * area);
    for (int i = 0;
         exr_coding_channel_info_t & channel : std::span(decoder.channels, decoder.channel_count)) {
      channel.user_data_type = EXR_PIXEL_FLOAT;
      channel.user_pixel_stride = channel.user_bytes_per_element = sizeof(float);
      channel.user_line_stride = channel.user_pixel_stride * chunk.width;
      channel.decode_to_ptr = reinterpret_cast<std::uint8_t*>(&planes[plane_of(i++) * area]);
    }
    RequireExr(exr_decoding_choose_default_routines(file, 0, &decoder));
    RequireExr(exr_decoding_run(file, 0, &decoder));
    for (int c = 0; c < 4; ++c) {
      const float* plane = &planes[plane_of(sources[c]) * area];
      const float absent = c == 3 ? 1 : 0;
      Region{left, top, left + chunk.width, top + chunk.height}.ForEach(
          [&](int x, int y) { image(x, y)[c] = sources[c] < 0 ? absent : *plane++; });
    }
  });
  return image;
}

std::string EncodeExr(const FloatImage& image) {
  std::string bytes;
  bytes.reserve(image.numbers.size() + 16 * image.height + 1024);
  {
    const ExrContext file(&bytes);
    int part = 0;
    RequireExr(exr_add_part(file, nullptr, EXR_STORAGE_SCANLINE, &part));
    RequireExr(exr_initialize_required_attr_simple(file, part, image.width, image.height,
                                                   EXR_COMPRESSION_NONE));
    std::string names(image.channels);
    std::ranges::sort(names);  // as a row has them
    for (const char name : names) {
      RequireExr(exr_add_channel(file, part, std::string(1, name).c_str(),
                                 image.halves ? EXR_PIXEL_HALF : EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
    }
    RequireExr(exr_write_header(file));
    const std::size_t each = image.halves ? 2 : 4, pixel = each * names.size();
    std::vector<std::uint8_t> row(pixel * image.width);
    for (int y = 0; y < image.height; ++y) {
      std::uint8_t* to = row.data();
      for (const char name : names) {
        const std::uint8_t* from =
            &image.numbers[y * row.size() + each * image.channels.find(name)];
        for (int x = 0; x < image.width; ++x, to += each)
          each == 2 ? std::memcpy(to, from + x * pixel, 2) : std::memcpy(to, from + x * pixel, 4);
      }
      RequireExr(exr_write_scanline_chunk(file, part, y, row.data(), row.size()));
    }
  }
  return bytes;
}

}  // namespace glassproof
