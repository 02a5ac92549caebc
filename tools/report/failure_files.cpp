#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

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

}  // namespace

OrderedJson WriteViewerFiles(ReportFolder& folder, Region pictured,
                             const std::vector<ViewerFile>& files) {
  OrderedJson names{{"rect", ToJson(pictured)}};
  for (const ViewerFile& file : files) {
    names[file.key] = file.name;
    if (!file.bytes) continue;
    NamedFiles one;
    one[file.name] = file.bytes();
    folder.Write(std::move(one));
  }
  return names;
}

ViewerFile PictureFile(const char* key, std::string name, const Image8& image) {
  return {key, std::move(name), [&image] { return EncodePng(image); }};
}

ViewerFile ReadingsFile(std::string name, Region kept, const Image<Reading>& readings) {
  return {"readings", std::move(name),
          [kept, &readings] { return ReadingsScript(readings, kept); }};
}

OrderedJson WriteFailureFiles(ReportFolder& folder, int number, const std::string& scene,
                              const PassResult& failed) {
  const PassFailure& failure = failed.failure.value();
  const std::string stem = fmt::format("failures/{:03}-{}-{}-{}", number, FileNamePart(scene),
                                       FileNamePart(failed.pass), FileNamePart(failed.path));
  std::vector files{PictureFile("reference", stem + "-reference.png", failure.reference),
                    PictureFile("gpu", stem + "-gpu.png", failure.gpu),
                    PictureFile("diff", stem + "-diff.png", failure.diff)};
  Region kept = failure.readings.Bounds();
  if (number > kFailuresWithAllReadings) {
    const Region worst = Region::OfSize(1, 1).Moved(failure.worst_x, failure.worst_y);
    kept = kept & worst.Grown(kLaterReadingsRadius, kLaterReadingsRadius);
  }
  if (!kept.Empty()) files.push_back(ReadingsFile(stem + "-readings.js", kept, failure.readings));
  return WriteViewerFiles(folder, failure.reference.Bounds(), files);
}

}  // namespace glassproof
