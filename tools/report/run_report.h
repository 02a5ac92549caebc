// The files that a verification run leaves behind, as docs/reports.md describes them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "judge/verdict.h"
#include "report/proof.h"
#include "report/report_folder.h"

namespace glassproof {

// Of junit.xml.
struct TestCase {
  bool Failed() const { return !failures.empty(); }

  std::string suite, name;
  double seconds = 0;
  std::string failures;   // in words, of which the first line is the message
  std::string output;     // whether it passed or not
  bool is_error = false;  // it failed because it could not be run
  std::string skipped;    // why it neither passes nor fails
};

// One of the parts that a run is spread over.
struct Shard {
  int index = 1, count = 1;  // from 1
  std::string suite;         // the same for all the parts of one run
};

class Digest;

class RunReport {
 public:
  RunReport(ReportFolder& folder, DeviceInfo device, std::optional<Shard> shard = {});

  // Writes the pictures of the scene's failures at once, and keeps only the figures.
  void Add(const SceneResult& scene);
  // A scene of another run's results.json. `suite` is its class in junit.xml.
  void Add(const nlohmann::ordered_json& scene, const std::string& suite);

  // An edit has run if it has in any of the runs that are added.
  void Add(const ShaderEdit& edit);

  // Writes results.json, junit.xml and index.html. `error` says why a run ended early.
  void Finish(const std::vector<PassSummary>& summary, const std::string& error = {}) const;
  // The same with `fields` in place of the run's own.
  void FinishWith(const nlohmann::ordered_json& fields, const std::string& error) const;

  // For the console: the causes of the failures, and the passes that are not held to the formulas.
  std::string Conclusions() const;
  std::size_t Count() const { return scenes_.size(); }
  std::size_t Failed() const { return failed_; }
  // Why the scenes' passing shows too little, in several lines. Empty if it shows enough.
  std::string Doubts() const;
  // The console's last lines.
  std::string Verdict() const;
  bool Passed() const { return !scenes_.empty() && failed_ == 0 && Doubts().empty(); }

 private:
  // What is remembered of a scene once its pictures are on disk.
  struct SceneRecord {
    TestCase test;
    bool notable;      // it failed, or proved little: the page always lists it
    std::string json;  // its line of results.json: a sweep as one tree would take gigabytes
  };

  ReportFolder& folder_;
  DeviceInfo device_;
  std::optional<Shard> shard_;
  std::shared_ptr<Digest> digest_;
  std::vector<SceneRecord> scenes_;
  Proof proof_;
  std::size_t failed_ = 0;
  int pictured_failures_ = 0;
  std::size_t bytes_of_readings_ = 0;
};

struct MergedRuns {
  RunReport report;
  std::size_t devices;
  std::string error;  // why a run ended early, if one did
};

// Joins the reports of shards and of devices into one. Throws InputError if a shard is missing.
MergedRuns MergeReports(const std::vector<fs::path>& folders, ReportFolder& out);

}  // namespace glassproof
