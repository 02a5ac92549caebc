#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "check/bound_pass.h"
#include "check/meshes.h"

namespace glassproof {

// A trial has small outputs, and small resources in place of those that nobody gave.
enum class Scale { Full, Trial };

// A job's resources, as the passes that have run so far left them.
class Workspace {
 public:
  // With `float_targets`, a render target that has no format is float32, and else RGBA8.
  explicit Workspace(const Job& job, bool float_targets = false)
      : job_(job), float_targets_(float_targets) {
    Restart(false);
  }

  const Job& Of() const { return job_; }
  // Of all that has none of its own. It is known once a pass has been bound.
  const std::optional<dxbc::Int3>& Size() const { return size_; }

  // Adds a knob for each input of the pass that nobody gave, unless the job wants zeros.
  void AddKnobs(const JobPass& pass, const CompiledShader& shader, Guesses& guesses) const;

  // Throws InputError.
  BoundPass Bind(const JobPass& pass, const CompiledShader& shader, const Guess& guess,
                 Scale scale);

  // For later passes, if the job names it.
  void Keep(const std::string& resource, std::shared_ptr<dxbc::Resource> contents);
  // For the pass that follows a vertex shader.
  void KeepVertices(std::shared_ptr<const VertexStage> stage) { vertex_stage_ = std::move(stage); }
  const VertexStage* Vertices() const { return vertex_stage_.get(); }
  // After its job has been edited. It keeps its meshes, unless their inputs are what changed.
  void Restart(bool with_meshes);

  const JobResource& Listed(const std::string& name) const;
  std::shared_ptr<dxbc::Resource> Kept(const std::string& name) const;  // may be null
  // Whether those are the contents that the job gives it.
  bool IsAsGiven(const std::string& name, const std::shared_ptr<dxbc::Resource>& contents) const;

  // Lets go of what none of the passes from `first` on uses. `shaders` has one for each pass.
  void KeepOnlyFor(std::size_t first, const std::vector<CompiledShader>& shaders);

 private:
  friend class Binder;

  // The job's name for what is bound to a resource or a UAV, or else the shader's own.
  std::string NameOf(const JobPass& pass, const dxbc::Program& program, bool is_uav,
                     Word slot) const;
  std::optional<dxbc::Int3> SizeOf(const std::string& name) const;
  bool HasContents(const std::string& name) const;
  std::optional<Format> TargetFormat(const dxbc::Binding& binding, bool is_uav) const;
  void FindSize(const JobPass& pass, const dxbc::Program& program);

  const Job& job_;
  bool float_targets_;
  std::optional<dxbc::Int3> size_ = job_.size;
  std::optional<MadeUpInput> made_up_size_;
  std::map<std::string, std::shared_ptr<dxbc::Resource>> kept_;
  std::map<std::string, std::weak_ptr<dxbc::Resource>> loaded_;
  std::map<std::string, std::vector<std::string>> notes_;  // of those that were loaded
  std::map<std::tuple<const dxbc::Binding*, TestData>, std::shared_ptr<dxbc::Resource>> of_trials_;
  std::map<const JobPass*, BoundMesh> meshes_;
  std::shared_ptr<const VertexStage> vertex_stage_;
};

// Whether a shader has a texture, buffer, sampler, input or constant of that name.
bool Declares(const dxbc::Program& program, const std::string& name);

}  // namespace glassproof
