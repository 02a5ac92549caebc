#include <algorithm>
#include <cctype>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "io/image_file.h"
#include "report/formats.h"

namespace glassproof {
namespace {

constexpr std::size_t kMostReadingsOfARun = std::size_t{24} << 20;  // in bytes

// The end of `name` in ASCII letters, digits, '-' and '_': short and valid on any file system.
std::string FileNamePart(std::string name) {
  const auto odd = [](unsigned char c) { return c > 127 || !(std::isalnum(c) || c == '-'); };
  std::ranges::replace_if(name, odd, '_');
  const auto repeated = [](char a, char b) { return a == '_' && b == '_'; };
  name.erase(std::unique(name.begin(), name.end(), repeated), name.end());
  return name.substr(name.size() - std::min<std::size_t>(name.size(), 48));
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

ViewerFile ReadingsFile(std::string name, const PackedReadings& readings) {
  return {"readings", std::move(name), [&readings] { return ReadingsScript(readings); }};
}

OrderedJson WriteFailureFiles(ReportFolder& folder, int number, const std::string& scene,
                              const PassResult& failed, std::size_t& kept) {
  const PassFailure& failure = failed.failure.value();
  const std::string stem = fmt::format("failures/{:03}-{}-{}-{}", number, FileNamePart(scene),
                                       FileNamePart(failed.pass), FileNamePart(failed.path));
  std::vector files{PictureFile("reference", stem + "-reference.png", failure.reference),
                    PictureFile("gpu", stem + "-gpu.png", failure.gpu),
                    PictureFile("diff", stem + "-diff.png", failure.diff)};
  PackedReadings readings = failure.readings;
  if (kept > kMostReadingsOfARun) {
    std::erase_if(readings.tiles, [&](const PackedReadings::Tile& tile) {
      return !tile.region.Contains(failure.worst_x, failure.worst_y);
    });
  }
  for (const PackedReadings::Tile& tile : readings.tiles) kept += tile.packed.size();
  if (!readings.tiles.empty()) files.push_back(ReadingsFile(stem + "-readings.js", readings));
  return WriteViewerFiles(folder, failure.reference.Bounds(), files);
}

}  // namespace glassproof
