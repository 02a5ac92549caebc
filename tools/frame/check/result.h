// What the check of a frame found. Calls are numbered from 1.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "frame/capture.h"
#include "judge/check_result.h"

namespace glassproof::frame {

// Whose fault it is. A later one hides an earlier.
enum class Party { Nobody, Shader, Program, Driver };

// The hazards that only a frame shows.
inline constexpr std::string_view kUnwrittenTarget = "unwritten-target",
                                  kUnwrittenBuffer = "unwritten-buffer",
                                  kUnboundResource = "unbound-resource",
                                  kSmallConstants = "small-constant-buffer",
                                  kNanInput = "nan-input", kInvalidCall = "invalid-call";
inline constexpr std::string_view kFrameHazards[] = {
    kUnwrittenTarget, kUnwrittenBuffer, kUnboundResource, kSmallConstants, kNanInput, kInvalidCall};

struct FrameHazard : FoundHazard {
  Party party = Party::Shader;
  Word origin = 0;          // the earlier call that wrote what it reads, if that is the cause
  std::vector<Word> calls;  // that have it. All else is of the first.
};

enum class CallVerdict {
  Passed,
  Unproved,  // it is within its bounds, of which too many are wide
  Failed,
  NotJudged,
  Given,  // it is no work of the device
};

struct CallResult {
  CallVerdict verdict = CallVerdict::Given;
  Party party = Party::Nobody;
  std::string reason;
  std::size_t written = 0, proved = 0, outside = 0;  // over all its outputs
  Region touched;                                    // of its picture
  std::vector<std::size_t> hazards;                  // places in the frame's list
  std::optional<CheckedOutput> picture;              // of what is wrong
  int thumbnail = -1;
  std::string saved;  // its own job, in the report's folder
};

// Small pictures, in rows on PNG sheets.
struct Thumbnails {
  static constexpr int kWidth = 96, kHeight = 54, kColumns = 16, kOnASheet = 256;
  std::vector<std::string> sheets;
};

struct FrameResult {
  Outcome Verdict() const;
  // The number of the first that failed, or 0.
  Word FirstFailure() const;

  std::vector<CallResult> calls;
  std::vector<FrameHazard> hazards;
  std::size_t work = 0, judged = 0;                   // draws and dispatches
  std::map<std::string, std::vector<Word>> unjudged;  // by the reason; copies and clears too
  double proved = 1;                                  // in the worst resource
  std::vector<std::string> doubts, advice;
  std::vector<SourceFile> sources;
  Thumbnails thumbnails;

  // The final picture, if there is one. For each pixel, the call that spoilt it and the last that
  // wrote it, or 0.
  Image8 picture;
  std::string picture_bytes;
  std::vector<Word> culprits, writers;
};

}  // namespace glassproof::frame
