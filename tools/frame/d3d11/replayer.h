// Makes a capture's calls again, on this machine's device.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "frame/check/shaders.h"
#include "frame/d3d11/courier.h"
#include "frame/store.h"

namespace glassproof::frame {

class Replayer {
 public:
  using Step = std::function<void()>;

  Replayer(TestDevice& device, const CaptureFile& capture, Shaders& shaders)
      : device_(device), capture_(capture), shaders_(shaders), courier_(device) {}

  // Makes the next call, and returns a step that makes it again. If the device lacks something that
  // it needs, its recorded changes take its place.
  Step Play(const Call& call);
  // The same, as a Witness.
  Effects Observe(const Call& call, Store& store);

  // Of each call in turn. After the steps, the frame can be played again.
  void PlayAll(const std::function<void(Step step)>& keep = {});
  std::vector<Step> Rewind();

  std::string Read(const Subresource& subresource);

  // Why calls could not be made, with how many of them.
  std::map<std::string, std::size_t> obstacles;

 private:
  ID3D11Resource* operator[](Id<Resource> id);
  ID3D11View* operator[](Id<View> id);
  void AddStage(const Stage& stage, Bindings& to);
  Bindings BindingsOf(const Call& call);
  Step StepOf(const Call& call);
  Step Upload(const Call& call);

  TestDevice& device_;
  const CaptureFile& capture_;
  Shaders& shaders_;
  Courier courier_;
  ComPtr<Context> context_ = As<Context>(device_.Context());
  std::string obstacle_;  // of the last call
  std::string scratch_;
  const Call* bound_for_ = nullptr;  // the last call that needed bindings

  std::map<Id<Resource>, ComPtr<ID3D11Resource>> resources_;
  std::map<Id<View>, ComPtr<ID3D11View>> views_;
  std::map<Id<Shader>, ComPtr<ID3D11DeviceChild>> programs_;
  std::map<Id<Sampler>, ComPtr<ID3D11SamplerState>> samplers_;
  std::map<Id<InputLayout>, ComPtr<ID3D11InputLayout>> layouts_;
  std::map<Id<Pipeline>, Bindings> pipelines_;
  std::map<Subresource, std::string> uploaded_;  // while the device has not changed them since
};

}  // namespace glassproof::frame
