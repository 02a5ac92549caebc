// One pass as a job of its own, in which every input is given. A search edits this job and runs it,
// so what it finds is what that job does once it is saved as a witness.
#pragma once

#include <vector>

#include "check/hunt/dials.h"
#include "reference/pipeline/thread_log.h"

namespace glassproof {

class Rig {
 public:
  // Binds the subject at the size of a trial. Throws InputError.
  Rig(const Subject& subject, const Guess& guess);
  Rig(const Rig&) = delete;

  // Not if what an earlier pass wrote is known only within bounds.
  bool IsWhole() const { return whole_; }
  const Subject& Of() const { return subject_; }
  const std::vector<Dial>& Dials() const { return dials_; }
  const dxbc::Int3& Size() const { return first_.sizes.picture; }
  // What a few threads do with no edit.
  const std::vector<dxbc::ThreadLog>& Probes();

  // It is good until the next.
  BoundPass Bind(const Edits& edits);
  // Nothing if they make it run too long. It adds to `work`.
  std::vector<dxbc::Hazard> HazardsOf(const Edits& edits, double& work, bool refines = false);

  // As one of the stages that LoadStages makes.
  Job StageWith(const Edits& edits) const;
  // As a user would write it.
  Job WitnessOf(const Edits& edits) const;

 private:
  void Apply(const Edits& edits, Job& to) const;

  BoundPass first_;
  bool whole_ = true;
  const Job pinned_;
  Job job_ = pinned_;
  Workspace workspace_{job_};
  Subject subject_;
  Guesses guesses_;
  std::vector<Dial> dials_;
  std::vector<dxbc::ThreadLog> probes_;
  Edits last_;
};

}  // namespace glassproof
