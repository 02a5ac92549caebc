// Timings for people to read: tables for the console, and a page of plots.
#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "report/formats.h"
#include "report/timings.h"

namespace glassproof {
namespace {

struct TimingPoint {
  std::string kind, subject, path, resolution;  // the name's four parts
  double pixels = 0, median = 0, fastest = 0, slowest = 0, instructions = 0;
};
using Points = std::vector<TimingPoint>;

double PixelCount(const std::string& resolution) {
  const std::map<std::string, double> named{
      {"720p", 1280 * 720}, {"1080p", 1920 * 1080}, {"1440p", 2560 * 1440}, {"4k", 3840 * 2160}};
  if (named.contains(resolution)) return named.at(resolution);
  int width = 0, height = 0;
  (std::istringstream(resolution) >> width).ignore() >> height;
  return static_cast<double>(width) * height;
}

// The entries that have a time and a name of four parts, in their order.
Points TimingPoints(const Timings& timings) {
  Points points;
  for (const auto& [name, times, instructions] : timings.entries) {
    if (std::ranges::count(name, '/') != 3 || times.empty()) continue;
    TimingPoint& point = points.emplace_back(TimingPoint{.median = Median(times),
                                                         .fastest = std::ranges::min(times),
                                                         .slowest = std::ranges::max(times),
                                                         .instructions = instructions});
    std::istringstream parts(name);
    for (std::string* part : {&point.kind, &point.subject, &point.path, &point.resolution}) {
      std::getline(parts, *part, '/');
    }
    point.pixels = PixelCount(point.resolution);
  }
  return points;
}

using Row = std::vector<std::string>;
// A cell's text, or nothing where the point has no such figure.
using Figure = std::function<std::string(const TimingPoint&)>;

std::size_t FindOrAppend(Row& names, const std::string& name) {
  const auto index = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (index == names.size()) names.push_back(name);
  return index;
}

std::string Aligned(const std::vector<Row>& rows) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    text += fmt::format("  {:<{}}  {:<{}}", row[0], widths[0], row[1], widths[1]);
    for (std::size_t i = 2; i < row.size(); ++i) text += fmt::format("  {:>{}}", row[i], widths[i]);
    text += '\n';
  }
  return text;
}

// A row for each subject and path, a column for each resolution. Empty if no cell has a figure.
std::string Table(const std::string& title, const Points& all, const std::string& kind,
                  const Figure& figure) {
  Points points = all;
  std::erase_if(points, [&](const TimingPoint& p) { return p.kind != kind || figure(p).empty(); });
  if (points.empty()) return {};

  Row subjects;
  for (const TimingPoint& point : points) FindOrAppend(subjects, point.subject);
  std::ranges::stable_sort(points, {}, &TimingPoint::pixels);
  Row header{kind, "path"};
  for (const TimingPoint& point : points) FindOrAppend(header, point.resolution);

  std::vector<Row> rows{header};
  for (const std::string& subject : subjects) {
    Row paths;
    const std::size_t first_row = rows.size();
    for (const TimingPoint& point : points) {
      if (point.subject != subject) continue;
      const std::size_t row = first_row + FindOrAppend(paths, point.path);
      if (row == rows.size()) rows.push_back({subject, point.path});
      rows[row].resize(header.size(), "-");
      rows[row][FindOrAppend(header, point.resolution)] = figure(point);
    }
  }
  return "\n" + title + "\n" + Aligned(rows);
}

// The best median of a scene's frames, on one path or (with none named) any GPU path. Else 0.
double FrameTime(const Points& points, const std::string& scene, const std::string& path,
                 const std::string& resolution) {
  double best = 0;
  for (const TimingPoint& point : points) {
    if (point.kind == "frame" && point.subject == scene && point.resolution == resolution &&
        (path.empty() ? point.path != "reference" : point.path == path) &&
        (best == 0 || point.median < best)) {
      best = point.median;
    }
  }
  return best;
}

std::string Ratio(double over, double under) {
  if (over <= 0 || under <= 0) return {};
  return fmt::format("{:.{}f}x", over / under, over / under < 10 ? 2 : 1);
}

}  // namespace

std::string Milliseconds(double value) {
  int decimals = 4;
  for (const double limit : {0.1, 1.0, 10.0, 1000.0}) decimals -= value >= limit ? 1 : 0;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string TimingTable(const Timings& timings) {
  const Points points = TimingPoints(timings);
  const Figure median = [](const TimingPoint& point) { return Milliseconds(point.median); };
  const Figure speed_up = [&](const TimingPoint& point) -> std::string {
    if (point.path == "direct") return {};
    return Ratio(FrameTime(points, point.subject, "direct", point.resolution), point.median);
  };
  const Figure copies = [&](const TimingPoint& point) -> std::string {
    if (point.subject == "copy" || point.path == "reference") return {};
    return Ratio(point.median, FrameTime(points, "copy", "", point.resolution));
  };
  const Figure each = [](const TimingPoint& point) -> std::string {
    return point.instructions > 0 ? fmt::format("{:.3g}", 1e6 * point.median / point.instructions)
                                  : "";
  };
  const std::string tables =
      Table("Passes: median milliseconds", points, "pass", median) +
      Table("Frames: median milliseconds", points, "frame", median) +
      Table("Frames: times as fast as direct", points, "frame", speed_up) +
      Table("Frames: times as long as the fastest copy", points, "frame", copies) +
      Table("First frames: median milliseconds of CPU time", points, "startup", median) +
      Table("Bytecode: nanoseconds for an instruction and a pixel", points, "execute", each);
  return tables.empty() ? tables : tables.substr(1);
}

std::string TimingPage(const Timings& timings, const DeviceInfo& device, const Timings& baseline) {
  const auto earlier = TimingPoints(baseline);
  OrderedJson data{{"device", ToJson(device)}, {"points", OrderedJson::array()}};
  for (const TimingPoint& p : TimingPoints(timings)) {
    data["points"].push_back({{"kind", p.kind},
                              {"subject", p.subject},
                              {"path", p.path},
                              {"resolution", p.resolution},
                              {"pixels", p.pixels},
                              {"median", p.median},
                              {"fastest", p.fastest},
                              {"slowest", p.slowest}});
    const auto same = std::ranges::find_if(earlier, [&](const TimingPoint& one) {
      return one.kind == p.kind && one.subject == p.subject && one.path == p.path &&
             one.resolution == p.resolution;
    });
    if (same != earlier.end()) data["points"].back()["baseline"] = same->median;
  }
  return WebPage("timings", JsonText(data), {"timings.js"});
}

}  // namespace glassproof
