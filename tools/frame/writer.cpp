#include "frame/writer.h"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "frame/calls.h"
#include "frame/tables.h"
#include "io/hash.h"
#include "io/json_file.h"

namespace glassproof::frame {
namespace {

template <class Value>
std::string TextOf(Value& value);

// A field that is zero or empty is left out.
template <class Value>
bool IsBlank(Value& value, std::string_view text) {
  if constexpr (IsList<Value> && !requires { value.clear(); })
    return text.find_first_not_of("[0,]") == text.npos;
  return text == "0" || text == "false" || text == "\"\"" || text == "[]" || text == "{}";
}

std::string MembersOf(HasFields auto& entry) {
  std::string members;
  entry.Fields([&](const char* name, auto& field) {
    if (const std::string text = TextOf(field); !IsBlank(field, text))
      members += fmt::format("{}\"{}\":{}", members.empty() ? "" : ",", name, text);
  });
  return members;
}

// A float that JSON has no number for is a string of its bits.
template <class Value>
std::string TextOf(Value& value) {
  if constexpr (HasFields<Value>) {
    return '{' + MembersOf(value) + '}';
  } else if constexpr (IsList<Value>) {
    std::string items;
    for (auto& item : value) items += (items.empty() ? "" : ",") + TextOf(item);
    return '[' + items + ']';
  } else if constexpr (std::same_as<Value, std::string>) {
    return nlohmann::json(value).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  } else if constexpr (std::is_enum_v<Value>) {
    return fmt::format("\"{}\"", Spelling(value));
  } else if constexpr (std::same_as<Value, float>) {
    return std::isfinite(value) ? fmt::to_string(value)
                                : fmt::format("\"{:08x}\"", reference::AsWord(value));
  } else if constexpr (std::is_integral_v<Value>) {
    return fmt::format("{}", value);
  } else {
    return std::to_string(value.number);
  }
}

template <class Entry>
std::string LineOf(Capture& capture, Entry& entry) {
  std::string line;
  ForEachTable(capture, [&]<class Other>(std::string_view name, std::vector<Other>&) {
    if (std::same_as<Entry, Other>) line = name;
  });
  return line + ' ' + TextOf(entry) + '\n';
}

}  // namespace

CaptureWriter::CaptureWriter(Append append)
    : append_(std::move(append)),
      compressor_(libdeflate_alloc_compressor(1), libdeflate_free_compressor) {
  append_(kContentsFile, "");
}

template <class Entry>
Id<Entry> CaptureWriter::Add(Entry entry) {
  constexpr std::size_t kMostValues = 1'000'000, kRoomForHeading = 1 << 16;
  const std::string line = LineOf(capture_, entry);
  auto& table = std::get<std::vector<Entry>>(capture_.tables);
  journal_bytes_ += line.size();
  journal_values_ +=
      1 + std::ranges::count_if(line, [](char c) { return c == ',' || c == '[' || c == '{'; });
  if (table.size() == kMostCalls || journal_values_ > kMostValues ||
      journal_bytes_ > kMaxJsonBytes - kRoomForHeading)
    throw InputError("a capture may have 100,000 calls, and its job 16 MiB and a million values");
  append_(kJournalFile, line);
  table.push_back(std::move(entry));
  return {static_cast<Word>(table.size())};
}

template <class Entry>
Id<Entry> CaptureWriter::Intern(Entry entry) {
  Word& number = interned_[LineOf(capture_, entry)];
  if (number == 0) number = Add(std::move(entry)).number;
  return {number};
}

template Id<Adapter> CaptureWriter::Intern(Adapter);
template Id<Resource> CaptureWriter::Add(Resource);
template Id<View> CaptureWriter::Intern(View);
template Id<Sampler> CaptureWriter::Intern(Sampler);
template Id<Stage> CaptureWriter::Intern(Stage);
template Id<InputLayout> CaptureWriter::Intern(InputLayout);
template Id<Assembly> CaptureWriter::Intern(Assembly);
template Id<Pipeline> CaptureWriter::Intern(Pipeline);
template Id<Framebuffer> CaptureWriter::Intern(Framebuffer);
template Id<Marker> CaptureWriter::Add(Marker);
template Id<Call> CaptureWriter::Add(Call);

Blob CaptureWriter::Store(std::string_view bytes) {
  constexpr std::size_t kLeastPacked = 128;
  if (bytes.empty()) return {};
  const std::uint64_t hash = HashOf(bytes);
  if (const auto known = blobs_.find(hash); known != blobs_.end()) return known->second;
  std::string packed(bytes.size() < kLeastPacked ? 0 : bytes.size() - 1, '\0');
  if (!packed.empty()) {
    packed.resize(libdeflate_deflate_compress(compressor_.get(), bytes.data(), bytes.size(),
                                              packed.data(), packed.size()));
  }
  const std::string_view kept = packed.empty() ? bytes : packed;
  append_(kContentsFile, kept);
  return blobs_[hash] = {std::exchange(stored_, stored_ + kept.size()),
                         static_cast<Word>(kept.size()), static_cast<Word>(bytes.size()),
                         static_cast<Word>(hash)};
}

Id<Shader> CaptureWriter::AddShader(Shader shader, std::string_view bytecode) {
  const std::uint64_t hash = HashOf(bytecode);
  std::string& file = shader_files_[hash];
  if (file.empty()) {
    file =
        fmt::format("shaders/{}-{}.cso", Spelling(shader.stage), capture_.All<Shader>().size() + 1);
    append_(file, bytecode);
  }
  shader.file = file, shader.hash = static_cast<Word>(hash);
  return Intern(std::move(shader));
}

std::string JobText(Heading heading, std::string_view journal) {
  std::map<std::string_view, std::string> tables;
  for (std::size_t end = 0; (end = journal.find('\n')) != journal.npos;) {
    const std::size_t space = std::min(journal.find(' '), end);
    std::string& table = tables[journal.substr(0, space)];
    table.append(table.empty() ? "\n" : ",\n").append(journal.substr(space, end - space));
    journal.remove_prefix(end + 1);
  }
  heading.contents = kContentsFile;
  std::string text = fmt::format("{{\"capture\":{},{}", kCaptureVersion, MembersOf(heading));
  for (const std::string_view name : kTableNames)
    text += fmt::format(",\n\"{}\":[{}]", name, tables[name]);
  return text + "\n}\n";
}

}  // namespace glassproof::frame
