// Binds one pass to its workspace. binder.cpp has its resources and a dispatch, and binder_draw.cpp
// the stages of a draw.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "check/contents.h"
#include "check/workspace.h"

namespace glassproof {

// The names of what goes with a depth buffer, and with a UAV.
inline std::string StencilOf(const std::string& depth) { return depth + ".stencil"; }
inline std::string CounterOf(const std::string& uav) { return uav + ".counter"; }

// What a pixel shader's outputs are drawn to.
std::vector<dxbc::Varying> TargetsOf(const JobPass& pass, const dxbc::Program& program);
std::string TargetName(const JobPass& pass, const dxbc::Varying& output);
dxbc::Binding BindingOf(const dxbc::Varying& output);

std::vector<std::string> ResourceNames(const dxbc::Program& program);
// What is only added to starts at zero, but what is changed in place needs something to change.
bool NeedsContents(const dxbc::Binding& uav, Unset unset);

class Binder {
 public:
  Binder(Workspace& owner, const JobPass& pass, const CompiledShader& shader, const Guess& guess,
         Scale scale);
  BoundPass Bind() &&;

 private:
  bool IsTrial() const { return scale_ == Scale::Trial; }
  void Note(MadeUpInput::Kind kind, const std::string& name, const std::string& value,
            const std::string& note) {
    bound_.made_up.push_back({kind, name, value, note});
  }

  // binder.cpp. A `name` is the job's for a resource, or else one that only this pass knows.
  const dxbc::Resource& Make(const std::string& name, const dxbc::Binding& binding,
                             dxbc::Usage usage, JobResource usual = {});
  std::shared_ptr<dxbc::Resource> MakeUp(const std::string& name, const Slot& slot,
                                         dxbc::Usage usage, const JobResource& usual);
  void Fit(const std::string& name, dxbc::Resource& resource, const dxbc::Binding& binding,
           dxbc::Usage usage) const;
  std::shared_ptr<const std::vector<Word>> WordsIn(const std::string& name, int bits) const;
  void AddOutput(bool is_uav, Word slot, const std::string& name);
  void BindResources();
  void BindUavs();
  void BindCounter(Word slot, const std::string& uav);
  void BindDispatch();
  void FitUavsToWrites();
  double Threads() const;

  // binder_draw.cpp
  void BindVertexShader();
  void BindPixelShader();
  void BindTargets();
  void AddTarget(Word slot, const std::string& name, const dxbc::Binding& binding,
                 dxbc::Usage usage, const JobResource& usual);
  void BindDepth(const JobResource& usual);
  void BindResolves();
  void BindGeometry();
  int SamplesOfTargets() const;
  dxbc::Int3 FullSize() const;

  Workspace& owner_;
  const JobPass& pass_;
  const CompiledShader& shader_;
  const dxbc::Program& program_;
  const Guess& guess_;
  Scale scale_;
  dxbc::Int3 size_;
  dxbc::PipelineState state_;
  BoundPass bound_;
  std::map<std::string, bool> uses_;  // whether each resource of the pass is written
};

}  // namespace glassproof
