#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string>
#include <string_view>

#include "io/image_file.h"
#include "io/text.h"
#include "report/formats.h"

namespace glassproof {
namespace {

// Readings take 85 bytes a pixel, so only a run's first failures keep all of theirs.
constexpr int kFailuresWithAllReadings = 16, kLaterReadingsRadius = 12;

// The end of `name` in ASCII letters, digits, '-' and '_': short and valid on any file system.
std::string FileNamePart(std::string name) {
  const auto odd = [](unsigned char c) { return c > 127 || !(std::isalnum(c) || c == '-'); };
  std::ranges::replace_if(name, odd, '_');
  const auto repeated = [](char a, char b) { return a == '_' && b == '_'; };
  name.erase(std::unique(name.begin(), name.end(), repeated), name.end());
  return name.substr(name.size() - std::min<std::size_t>(name.size(), 48));
}

}  // namespace

// A script, because that is the only data that a page opened from disk may load.
std::string ReadingsScript(const Image<Reading>& readings, Region kept) {
  static_assert(sizeof(Reading) == 16 * sizeof(float), "viewer.js reads 16 floats a pixel");
  std::string bytes;
  for (int y = kept.top; y < kept.bottom; ++y) {
    bytes.append(reinterpret_cast<const char*>(&readings(kept.left, y)),
                 kept.Width() * sizeof(Reading));
  }
  return fmt::format("receiveReadings([{}, {}, {}, {}], '{}');\n", kept.left, kept.top,
                     kept.Width(), kept.Height(), Base64(bytes));
}

OrderedJson WriteFailureFiles(ReportFolder& folder, int number, const std::string& scene,
                              const PassResult& failed) {
  const PassFailure& failure = failed.failure.value();
  const std::string stem = fmt::format("failures/{:03}-{}-{}-{}", number, FileNamePart(scene),
                                       FileNamePart(failed.pass), FileNamePart(failed.path));
  OrderedJson files;
  NamedFiles contents;
  const auto write = [&](const char* kind, const char* extension, std::string_view bytes) {
    const std::string name = stem + '-' + kind + extension;
    contents[name] = bytes;
    files[kind] = name;
  };
  write("reference", ".png", EncodePng(failure.reference));
  write("gpu", ".png", EncodePng(failure.gpu));
  write("diff", ".png", EncodePng(failure.diff));
  files["rect"] = ToJson(failure.reference.Bounds());

  Region kept = failure.readings.Bounds();
  if (number > kFailuresWithAllReadings) {
    const Region worst = Region::OfSize(1, 1).Moved(failure.worst_x, failure.worst_y);
    kept = kept & worst.Grown(kLaterReadingsRadius, kLaterReadingsRadius);
  }
  if (!kept.Empty()) write("readings", ".js", ReadingsScript(failure.readings, kept));
  folder.Write(contents);
  return files;
}

}  // namespace glassproof
