#include "device/gpu_pass.h"

#include <functional>
#include <memory>
#include <span>

#include "check/stages.h"
#include "device/stand_in_shader.h"

namespace glassproof {

GpuPass::GpuPass(TestDevice& device, const SharedCompiler& compiler, const CompiledShader& shader,
                 const BoundPass& bound)
    : device_(device),
      viewport_(bound.invocation.viewport),
      in_bands_(dxbc::ComesInBands(shader.program)),
      groups_(bound.invocation.groups) {
  const dxbc::Invocation& invocation = bound.invocation;
  const dxbc::Stage stage = shader.program.stage;
  if (stage != dxbc::Stage::Vertex) outputs_.emplace(device, compiler, shader.program, bound);
  stages_.emplace_back(device, compiler, shader.bytecode, shader.program, invocation);
  if (bound.indirect)
    arguments_ = CreateBuffer(device, groups_, 0, D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS);
  if (stage == dxbc::Stage::Vertex) {
    mesh_.emplace(device, *invocation.mesh, shader.bytecode);
    stream_.emplace(device, shader, bound);
  }
  if (stage != dxbc::Stage::Pixel) return;

  state_.emplace(device, invocation.geometry ? invocation.geometry->state : dxbc::PipelineState{},
                 viewport_, invocation.samples);
  if (const auto& first = bound.vertex_stage) {
    stages_.emplace_back(device, compiler, first->shader.bytecode, first->shader.program,
                         first->bound.invocation);
    mesh_.emplace(device, *first->bound.invocation.mesh, first->shader.bytecode);
  } else {
    const StandIn stand_in = StandInFor(compiler, shader.program, invocation);
    stages_.emplace_back(device, compiler, stand_in.bytecode,
                         dxbc::Program{.stage = dxbc::Stage::Vertex}, dxbc::Invocation{});
    mesh_.emplace(device, stand_in.mesh, stand_in.bytecode);
  }
}

void GpuPass::Run(std::span<dxbc::Resource> outputs) {
  stream_ ? stream_->Write(outputs) : outputs_->Write(outputs);
  Issue(in_bands_ ? Region{0, outputs[0].top, viewport_.right, outputs[0].Bounds().bottom}
                  : viewport_);
  stream_ ? stream_->Read(outputs) : outputs_->Read(outputs);
}

void GpuPass::Issue(const Region& rows) {
  ID3D11DeviceContext* context = device_.Context();
  for (const GpuStage& stage : stages_) stage.Bind();
  stream_ ? stream_->Bind() : outputs_->Bind();
  if (stream_) {
    mesh_->DrawPoints();
  } else if (state_) {
    state_->Apply(rows);
    mesh_->Draw();
  } else if (arguments_) {
    context->DispatchIndirect(arguments_.Get(), 0);
  } else {
    context->Dispatch(groups_[0], groups_[1], groups_[2]);
  }
  context->ClearState();
  if (outputs_) outputs_->Resolve();
}

Device DeviceOf(const std::function<TestDevice&()>& open, const SharedCompiler& compiler) {
  const auto prepare = [open, compiler](const CompiledShader& shader, const BoundPass& bound) {
    open().NoteScene();
    return [pass = std::make_shared<GpuPass>(open(), compiler, shader, bound)](
               std::span<dxbc::Resource> outputs) { pass->Run(outputs); };
  };
  return {prepare, [open] { return open().Info(); }};
}

}  // namespace glassproof
