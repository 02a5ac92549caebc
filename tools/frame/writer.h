// Writes a capture as it happens. Every file is only appended to, so that all that was recorded
// outlives a crash. The journal has a line for each entry, and becomes job.json at the end.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>

#include "frame/capture.h"

struct libdeflate_compressor;

namespace glassproof::frame {

inline constexpr int kCaptureVersion = 1;
inline constexpr const char *kJobFile = "job.json", *kContentsFile = "contents.bin",
                            *kJournalFile = "journal";
inline constexpr std::size_t kMostCalls = 100'000;

// Throws InputError once the capture is as large as a reader takes.
class CaptureWriter {
 public:
  using Append = std::function<void(const std::string& file, std::string_view bytes)>;

  explicit CaptureWriter(Append append);

  const Capture& Written() const { return capture_; }

  template <class Entry>
  Id<Entry> Add(Entry entry);
  // The same, unless there is one just like it.
  template <class Entry>
  Id<Entry> Intern(Entry entry);

  // Equal bytes are stored once.
  Blob Store(std::string_view bytes);
  Id<Shader> AddShader(Shader shader, std::string_view bytecode);

 private:
  Append append_;
  Capture capture_;
  std::unordered_map<std::string, Word> interned_;  // by their lines
  std::unordered_map<std::uint64_t, Blob> blobs_;   // by their hashes
  std::unordered_map<std::uint64_t, std::string> shader_files_;
  std::shared_ptr<libdeflate_compressor> compressor_;
  std::uint64_t stored_ = 0;
  std::size_t journal_bytes_ = 0, journal_values_ = 0;
};

// A last line that lacks its end is left out.
std::string JobText(Heading heading, std::string_view journal);

}  // namespace glassproof::frame
