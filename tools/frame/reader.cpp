#include "frame/reader.h"

#include <libdeflate.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <ios>
#include <limits>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

#include "frame/calls.h"
#include "frame/real_path.h"
#include "frame/soundness.h"
#include "frame/tables.h"
#include "frame/writer.h"
#include "io/hash.h"
#include "io/json_file.h"
#include "io/text.h"

namespace glassproof::frame {
namespace {

constexpr std::size_t kMostBytecode = std::size_t{16} << 20, kLongestName = 4096;

// Fills plain data from JSON, and sees to it that what it refers to exists.
struct Decoder {
  void Read(const JsonValue& json, HasFields auto& entry) const {
    for (const JsonValue& member : json.Members()) {
      if (ReadMember(member, entry)) continue;
      std::vector<std::string_view> keys;
      entry.Fields([&](const char* name, auto&) { keys.emplace_back(name); });
      json.AllowKeys(keys);
    }
    if constexpr (requires { entry.packed; }) {
      constexpr std::uint64_t kDensest = 1032;  // that deflate can be
      if (entry.at > stored || entry.packed > stored - entry.at || entry.packed > entry.size ||
          entry.size > kDensest * entry.packed)
        json.Fail("these bytes are not in {}, which may have been cut short", capture.contents);
    }
  }

  bool ReadMember(const JsonValue& member, auto& entry) const {
    bool known = false;
    entry.Fields([&](const char* name, auto& field) {
      if (member.Key() == name) known = true, Read(member, field);
    });
    return known;
  }

  template <IsList List>
  void Read(const JsonValue& json, List& list) const {
    const std::vector<JsonValue> items = json.Items();
    if constexpr (requires { list.clear(); }) list.resize(items.size());
    if (items.size() != list.size()) json.FailExpecting(fmt::format("a list of {}", list.size()));
    for (std::size_t i = 0; i < items.size(); ++i) Read(items[i], list[i]);
  }

  template <class Entry>
  void Read(const JsonValue& json, Id<Entry>& id) const {
    Read(json, id.number);
    if (id.number > capture.All<Entry>().size()) json.Fail("there is no entry {}", id.number);
  }

  template <class Enum>
  requires std::is_enum_v<Enum>
  void Read(const JsonValue& json, Enum& value) const {
    const auto names = NamesOf(value);
    const auto found = std::ranges::find(names, json.String());
    if (found == names.end()) json.Fail("unknown value {}", Quoted(json.String()));
    value = static_cast<Enum>(found - names.begin());
  }

  template <std::integral Integer>
  void Read(const JsonValue& json, Integer& value) const {
    const double number = json.Number(), least = std::numeric_limits<Integer>::min(),
                 most = std::min<double>(0x1p53,
                                         static_cast<double>(std::numeric_limits<Integer>::max()));
    if (number != std::floor(number) || number < least || number > most)
      json.FailExpecting(fmt::format("a whole number from {} to {}", least, most));
    value = static_cast<Integer>(number);
  }

  void Read(const JsonValue& json, bool& value) const { value = json.Boolean(); }

  void Read(const JsonValue& json, float& value) const {
    if (json.Is(JsonType::String)) {
      const std::string& text = json.String();
      Word bits = 0;
      if (std::from_chars(text.data(), text.data() + text.size(), bits, 16).ec != std::errc())
        json.FailExpecting("a number, or its bits");
      value = reference::AsFloat(bits);
    } else {
      constexpr double kLargest = std::numeric_limits<float>::max();
      value = static_cast<float>(std::clamp(json.Number(), -kLargest, kLargest));
    }
  }

  void Read(const JsonValue& json, std::string& value) const {
    if ((value = json.String()).size() > kLongestName)
      json.Fail("a name may have {} bytes", kLongestName);
  }

  const Capture& capture;
  std::uint64_t stored = 0;  // the size of the file of contents
};

}  // namespace

bool IsCapture(const fs::path& file) try {
  if (Lowercase(ToUtf8(file.extension())) != ".json") return false;
  const std::string text = DecodeText(ReadFile(file, kMaxJsonBytes));
  // One that is damaged further on is a capture all the same.
  return text.starts_with("{\"capture\"") || JsonFile(text, "").Root().Find("capture");
} catch (const InputError&) {
  return false;
}

CaptureFile::CaptureFile(const fs::path& job) : job_(job) {
  const JsonFile json(ReadFile(job, kMaxJsonBytes), ToUtf8(job));
  const JsonValue root = json.Root();
  if (const JsonValue version = root.Require("capture"); version.Number() != kCaptureVersion)
    version.Fail("this glassproof reads captures of version {}", kCaptureVersion);

  Decoder decoder{*this};
  std::vector<std::string_view> keys(std::begin(kTableNames), std::end(kTableNames));
  keys.emplace_back("capture");
  Fields([&](const char* name, std::string& field) {
    keys.emplace_back(name);
    if (const auto member = root.Find(name)) decoder.Read(*member, field);
  });
  root.AllowKeys(keys);
  stream_.open(Inside(contents), std::ios::binary);
  if (!stream_) throw InputError("{}: cannot be read", Inside(contents));
  decoder.stored = fs::file_size(Inside(contents));

  ForEachTable(*this, [&]<class Entry>(std::string_view name, std::vector<Entry>& table) {
    const std::vector<JsonValue> items = root.Require(name).Items();
    if (items.size() > kMostCalls) root.Fail("it has more than {} {}", kMostCalls, name);
    for (const JsonValue& item : items) {
      Entry entry;
      decoder.Read(item, entry);
      if (const std::string_view flaw = FlawOf(*this, entry); !flaw.empty()) item.Fail("{}", flaw);
      table.push_back(std::move(entry));
    }
  });
  Files();  // which refuses those that are elsewhere
}

// A name is spelt so that it means the same everywhere, and no link may lead out.
fs::path CaptureFile::Inside(const std::string& name) const {
  const auto plain = [](unsigned char c) {
    return c < 128 && (std::isalnum(c) || std::string_view("-_./").find(c) != std::string::npos);
  };
  if (name.empty() || name[0] == '/' || name.find("..") != name.npos ||
      !std::ranges::all_of(name, plain))
    throw InputError("{}: names {}, which is no plain path inside its folder", job_, Quoted(name));
  const fs::path file = job_.parent_path() / name;
  if (std::error_code ignored; !fs::is_regular_file(file, ignored))
    throw InputError("{}: no such file. A capture needs its whole folder.", file);
  const fs::path folder = RealPath(fs::absolute(job_).parent_path()), real = RealPath(file);
  if (std::mismatch(folder.begin(), folder.end(), real.begin(), real.end()).first != folder.end())
    throw InputError("{}: is a link that leads out of the capture's folder", file);
  return file;
}

std::vector<fs::path> CaptureFile::Files() const {
  std::vector<fs::path> files{job_, Inside(contents)};
  for (const Shader& shader : All<Shader>()) files.push_back(Inside(shader.file));
  return files;
}

std::string CaptureFile::Read(const Blob& blob) const {
  if (blob.size == 0) return {};
  std::string bytes(blob.packed, '\0');
  stream_.seekg(static_cast<std::streamoff>(blob.at));
  bool sound = stream_.read(bytes.data(), blob.packed).good();
  if (sound && blob.packed < blob.size) {
    const std::string packed = std::exchange(bytes, std::string(blob.size, '\0'));
    const std::shared_ptr<libdeflate_decompressor> decompressor(libdeflate_alloc_decompressor(),
                                                                libdeflate_free_decompressor);
    sound =
        libdeflate_deflate_decompress(decompressor.get(), packed.data(), packed.size(),
                                      bytes.data(), bytes.size(), nullptr) == LIBDEFLATE_SUCCESS;
  }
  if (!sound || static_cast<Word>(HashOf(std::string_view(bytes))) != blob.hash)
    throw InputError("{}: is damaged at byte {}", Inside(contents), blob.at);
  return bytes;
}

std::string CaptureFile::BytecodeOf(Id<Shader> shader) const {
  const fs::path file = Inside((*this)[shader].file);
  std::string bytecode = ReadFile(file, kMostBytecode);
  if (static_cast<Word>(HashOf(std::string_view(bytecode))) != (*this)[shader].hash) {
    throw InputError("{}: is not the shader that was captured. To try another, give --replace.",
                     file);
  }
  return bytecode;
}

}  // namespace glassproof::frame
