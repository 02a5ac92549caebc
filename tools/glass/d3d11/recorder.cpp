#include "glass/d3d11/recorder.h"
#include <string_view>

#include "glass/d3d11/invoker.h"
#include "judge/bytecode.h"

namespace glassproof {

using detail::PassCall;

RecordedPass Recorder::Bindings(const PassCall& call) {
  RecordedPass record{
      .output = HandleOf(*call.output), .region = call.region, .islands = call.islands};
  record.constants.assign(call.constants.Bytes().begin(), call.constants.Bytes().end());
  for (const std::string_view name : call.spec->inputs) {
    if (const Surface* input = call.Input(name)) record.inputs[name] = HandleOf(*input);
  }
  return record;
}

RecordedPass Recorder::Record(const PassCall& call) {
  RecordedPass record = Bindings(call);
  if (!call.spec->shader.empty()) {
    record.bytecode = executor_.Shaders().Get(detail::Executor::VariantOf(call)).code;
    record.invoker = InvokerOf(device_, call);
  }
  return record;
}

RecordedPass Recorder::Run(const PassCall& call, bool probe, bool edited) {
  const bool first_use = initialised_.insert(HandleOf(*call.output)).second;
  const bool fills = call.spec->output != DXGI_FORMAT_UNKNOWN;
  if (first_use || fills) device_.Poison(*call.output);
  RecordedPass record = Record(call);
  record.withheld = edited && MayOverrunMemory(record, call.output->Bounds());
  if (!record.withheld) executor_.Run(call);
  record.stored = device_.Read(*call.output);
  if (probe && !record.withheld && !record.bytecode.empty() &&
      record.stored->format.encoding != Encoding::Float) {
    record.probe = Probe(call).probe;
  }
  return record;
}

RecordedPass Recorder::Probe(PassCall call) {
  if (float_target_.Bounds() != call.output->Bounds()) {
    float_target_ = {};
    float_target_ = Surface::Create(device_.Device(), "float32 probe", call.output->width,
                                    call.output->height, DXGI_FORMAT_R32G32B32A32_FLOAT);
  }
  device_.Poison(float_target_);
  call.output = &float_target_;
  RecordedPass record = Record(call);
  executor_.Run(call);
  record.output = nullptr;
  const Region written = call.region & float_target_.Bounds();
  record.probe = device_.Read(float_target_, written.Empty() ? float_target_.Bounds() : written);
  return record;
}

}  // namespace glassproof
