// A hazard in the shader's own terms: its line, its cause, its remedy, and what led up to it.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "check/hunt/instability.h"

namespace glassproof {

// The files of a job's shaders, each read once.
class Sources {
 public:
  // A file that is given is never read.
  void Give(const SourceFile& file) { files_.try_emplace(file.name, file.lines); }
  // Nothing if it cannot be read.
  const std::vector<std::string>& LinesOf(const std::string& file);
  // Without its indent.
  std::string TextAt(const Place& place);
  // Whether a comment at the end of that line, or alone on the line before, allows the kind.
  bool Allows(const Place& place, const std::string& kind);
  std::vector<SourceFile> All() const;

 private:
  std::map<std::string, std::vector<std::string>> files_;
};

// Steps where a hazard arises are marked, and so is that of the `amplifier`.
Trace TraceOf(const Subject& subject, const dxbc::ThreadLog& logged, Sources& sources,
              const dxbc::Moment* amplifier = nullptr);

// These give `found` its cause, its remedy and its trace. The log may be empty.
void Diagnose(const Subject& subject, const dxbc::Hazard& hazard, const dxbc::ThreadLog& logged,
              Sources& sources, FoundHazard& found);
void Diagnose(const Subject& subject, const Instability& instability, Sources& sources,
              FoundHazard& found);

}  // namespace glassproof
