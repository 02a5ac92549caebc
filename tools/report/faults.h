// What is wrong in many cases, with each thing once.
#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <tuple>
#include <vector>

#include "judge/case_result.h"
#include "report/annotations.h"

namespace glassproof {

class Faults {
 public:
  void Add(const CaseResult& one);

  // The lists "causes", "hazards" and "possible_hazards". Each entry names its "cases".
  nlohmann::ordered_json ToJson() const;
  // Whole lines for the console. `folder` is the report's, and ends in a slash.
  std::string InWords(const std::string& folder, bool lists_known) const;
  // Of all that is neither allowed nor known.
  std::vector<Annotation> Annotations() const;

 private:
  // A hazard is told as it is where it is gravest, and lists the cases in which it is so.
  struct SharedHazard {
    FoundHazard hazard;
    std::vector<std::string> cases;
    std::string report;  // of the first
  };
  struct SharedCause {
    Cause cause;
    std::vector<std::string> cases, advice;
    std::string report, pictures;
  };
  std::vector<const SharedHazard*> GravestFirst() const;

  std::map<std::tuple<std::string, int, std::string>, SharedHazard> hazards_;
  std::map<std::tuple<Cause::Kind, std::string, int, std::string>, SharedCause> causes_;
};

}  // namespace glassproof
