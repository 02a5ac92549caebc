// Which edits of the shaders a run has put to the test. An edit has run once a pass has used a
// variant whose bytecode it changes, and a thread of that pass has come to the edited statement.
// To see that, the pass is drawn once more, into a spare texture, with a trap before the statement.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "glass/d3d11/gpu.h"

namespace glassproof {

class EditCoverage {
 public:
  // The edits that lead from `before` to `after`.
  EditCoverage(const ShaderSources& before, const ShaderSources& after, Compiler compiler);
  // Those since the shipped bytecode was made. Where this program was built from an edited file,
  // the old text is not at hand, and so that whole file is one edit.
  EditCoverage(const ShaderSources& after, Compiler compiler);

  // To be told of each call whose result is judged, before it is drawn in that format. Any thread
  // may call this, each with a device of its own, which must outlive this object.
  void Note(Gpu& gpu, PassCall call, DXGI_FORMAT target);

  // Leaves out the edits that change no bytecode.
  std::vector<ShaderEdit> Conclude(const Bytecodes& accepted = {});

 private:
  struct Site {
    ShaderEdit edit;
    std::optional<ShaderSources> undone;  // if there are none, the shipped bytecode stands for them
    std::optional<ShaderSources> trapped;
    std::set<detail::ShaderVariant> tried;  // those that it changes, and that ran
    std::map<const Gpu*, detail::Executor> trappers;
  };

  const std::optional<std::string>& CodeOf(const ShaderSources& sources,
                                           const detail::ShaderVariant& variant);
  bool Changes(const Site& site, const detail::ShaderVariant& variant);
  bool Reaches(Gpu& gpu, const PassCall& call, Site& site);
  std::shared_ptr<const detail::ShaderCompiler> CompilerInUse();

  ShaderSources before_, after_;
  Compiler choice_;
  std::shared_ptr<const detail::ShaderCompiler> compiler_;  // null until one is needed
  std::list<Site> sites_;
  std::map<std::string, std::optional<std::string>> codes_;  // empty where it does not compile
  std::mutex mutex_;
};

}  // namespace glassproof
