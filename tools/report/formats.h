// The parts of the reports' files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "judge/check_result.h"
#include "judge/describe.h"
#include "judge/findings.h"
#include "report/run_report.h"

namespace glassproof {

using OrderedJson = nlohmann::ordered_json;

// JSON has no number for NaN or the infinities, so these are strings.
OrderedJson Number(double value, int digits = 4);

// Rounded down to four places, so that 1 means all.
double Share(double share);

// Null if it is empty.
OrderedJson TextOrNull(const std::string& text);

const char* NameOf(Outcome outcome);

// On one line. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string JsonText(const OrderedJson& value);
OrderedJson ToJson(const Region& region);
OrderedJson ToJson(const DeviceInfo& device);
OrderedJson ToJson(const std::vector<PassSummary>& summary);
OrderedJson ToJson(const SceneResult& scene);
OrderedJson ToJson(const ShaderEdit& edit);
// The figures that every report gives of a pass, or of one of its outputs.
OrderedJson FiguresOf(const PassResult& result);
OrderedJson ToJson(const PassResult& result, const PassFailure& failure);
OrderedJson ToJson(const Place& place);
// An object of "trace", which has the steps of them all, and "trace_omitted".
OrderedJson ToJson(std::span<const Trace> traces);
OrderedJson ToJson(const Circumstances& circumstances);
// For a page: a list of passes for each note.
OrderedJson PassesOfNotes(const Circumstances& circumstances);

// Without the names of its pictures. A hazard comes back without its trace too.
OrderedJson ToJson(const FoundHazard& hazard);
FoundHazard HazardFrom(const OrderedJson& json);
Place PlaceFrom(const OrderedJson& json);
// Empty for null, or for a key that is absent.
std::string TextIn(const OrderedJson& object, const char* key);

// For the hazards of one report.
class HazardWriter {
 public:
  explicit HazardWriter(ReportFolder& folder) : folder_(folder) {}

  // Writes its pictures, if it has any, and returns its part of results.json.
  OrderedJson Write(const FoundHazard& hazard);

 private:
  ReportFolder& folder_;
  int pictured_ = 0;
};

inline constexpr std::size_t kMostReportBytes = std::size_t{256} << 20;

// A results.json, or a discarded value if it is not JSON. Throws InputError if it cannot be read.
OrderedJson ReadResults(const fs::path& file);

// A member a line. The items of a list of objects have a line each.
std::string JsonLines(const OrderedJson& object);

// A file that the viewer shows: a picture, or the readings under the cursor.
struct ViewerFile {
  const char* key;  // in a "files" object
  std::string name;
  std::function<std::string()> bytes;  // none if the file is there already
};

// Makes and writes them one at a time, since they may be large. Returns their "files" object.
OrderedJson WriteViewerFiles(ReportFolder& folder, Region pictured,
                             const std::vector<ViewerFile>& files);

// These refer to their last argument.
ViewerFile PictureFile(const char* key, std::string name, const Image8& image);
ViewerFile ReadingsFile(std::string name, const PackedReadings& readings);

// Writes a failure's three pictures and its readings, and returns their names.
// `number` counts a run's pictured failures from 1, and makes the names unique. `kept` adds up the
// bytes of their readings: once those are many, a failure keeps only the tile of its worst pixel.
OrderedJson WriteFailureFiles(ReportFolder& folder, int number, const std::string& scene,
                              const PassResult& failed, std::size_t& kept);

// One more case stands for a run that did not finish.
std::string JUnitXml(const std::vector<TestCase>& cases, const OrderedJson& device,
                     const std::string& error);

// The one case of a check or a comparison. `reason` is empty if it passed, and `whole` is all that
// the console shows.
TestCase OnlyCase(const char* suite, const std::string& name, double seconds,
                  const std::string& reason, const std::string& whole);

// The three files that hold a verdict. Of `head`, its "device" and its "error" are read.
NamedFiles VerdictFiles(const OrderedJson& head, std::string results,
                        const std::vector<TestCase>& cases, std::string page);

// A page that needs no network. It holds the named scripts of web/, which draw it from `json`.
// Users' names reach it only in `json`, and the scripts only ever use them as text.
std::string WebPage(std::string_view subject, std::string_view json,
                    std::initializer_list<std::string> scripts);

}  // namespace glassproof
