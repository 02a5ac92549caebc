// The parts of the reports' files.
#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "judge/describe.h"
#include "judge/findings.h"
#include "report/run_report.h"

namespace glassproof {

using OrderedJson = nlohmann::ordered_json;

// JSON has no number for NaN or the infinities, so these are strings.
OrderedJson Number(double value, int digits = 4);

// Rounded down to four places, so that 1 means all.
double Share(double share);

// On one line. Bytes that are not UTF-8, as a file's name may hold, become U+FFFD.
std::string JsonText(const OrderedJson& value);
OrderedJson ToJson(const Region& region);
OrderedJson ToJson(const DeviceInfo& device);
OrderedJson ToJson(const std::vector<PassSummary>& summary);
OrderedJson ToJson(const SceneResult& scene);
OrderedJson ToJson(const ShaderEdit& edit);
OrderedJson ToJson(const PassResult& result, const PassFailure& failure);
OrderedJson ToJson(const Place& place);
OrderedJson ToJson(const FoundHazard& hazard);
OrderedJson ToJson(const Circumstances& circumstances);

inline constexpr std::size_t kMostReportBytes = std::size_t{256} << 20;

// A results.json, or a discarded value if it is not JSON. Throws InputError if it cannot be read.
OrderedJson ReadResults(const fs::path& file);

// A member a line. The items of a list of objects have a line each.
std::string JsonLines(const OrderedJson& object);

// Writes a failure's three pictures and its readings, and returns their names.
// `number` counts a run's pictured failures from 1, and makes the names unique.
OrderedJson WriteFailureFiles(ReportFolder& folder, int number, const std::string& scene,
                              const PassResult& failed);

// The script that gives a page the readings of `kept`.
std::string ReadingsScript(const Image<Reading>& readings, Region kept);

// A test case a scene, and one more for a run that did not finish.
std::string JUnitXml(const std::vector<SceneRecord>& scenes, const OrderedJson& device,
                     const std::string& error);

// A page that needs no network. It holds the named scripts of web/, which draw it from `json`.
// Users' names reach it only in `json`, and the scripts only ever use them as text.
std::string WebPage(std::string_view subject, std::string_view json,
                    std::initializer_list<std::string> scripts);

}  // namespace glassproof
