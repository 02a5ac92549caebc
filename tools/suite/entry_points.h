// Which functions of a file are cases.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "suite/case.h"

namespace glassproof {

class EntryFinder {
 public:
  struct Found {
    std::vector<std::string> entries;
    std::optional<CaseRefusal> refusal;  // of the whole file
  };

  // `skipped` gets what might have been taken for a case, and why it is none.
  EntryFinder(SharedCompiler compiler, std::vector<std::string>& skipped)
      : compiler_(std::move(compiler)), skipped_(skipped) {}

  // Learns what the file includes. All should be seen before any is asked about.
  void See(const JobPass& pass);

  // Those whose names match one of the globs. A pass that has a vertex shader takes pixel shaders.
  Found EntriesOf(const JobPass& pass, const std::vector<std::string>& globs);

 private:
  bool Compiles(JobPass pass, const std::string& entry);
  bool IsItsOwn(const EntryPoint& entry, const fs::path& file, const PassSource& source);
  void Skip(const std::string& what, const char* why);

  SharedCompiler compiler_;
  std::vector<std::string>& skipped_;
  std::set<std::string> included_;
  std::map<std::pair<std::string, std::string>, bool> compiles_;   // by file and entry point
  std::map<std::pair<std::string, std::string>, fs::path> hosts_;  // of those that headers have
};

}  // namespace glassproof
