#include "device/stream_output.h"

#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <span>
#include <string>
#include <vector>

#include "device/gpu_mesh.h"

namespace glassproof {

StreamOutput::StreamOutput(TestDevice& device, const CompiledShader& shader, const BoundPass& bound)
    : device_(device), vertices_(bound.invocation.mesh->Shaded()) {
  std::vector<D3D11_SO_DECLARATION_ENTRY> entries;
  std::deque<std::string> names;
  for (const BoundPass::Output& output : bound.outputs) {
    const std::string& semantic = shader.program.OutputAt(output.slot)->semantic;
    const std::string& name =
        names.emplace_back(semantic.substr(0, semantic.find_last_not_of("0123456789") + 1));
    stride_ += channels_.emplace_back(bound.invocation.targets.at(output.slot)->Channels());
    entries.push_back({0, name.c_str(), static_cast<UINT>(std::atoi(&semantic[name.size()])), 0,
                       static_cast<BYTE>(channels_.back()), 0});
  }
  const auto stride = static_cast<UINT>(4 * stride_);
  detail::Check(device.Device()->CreateGeometryShaderWithStreamOutput(
                    shader.bytecode.data(), shader.bytecode.size(), entries.data(),
                    static_cast<UINT>(entries.size()), &stride, 1, D3D11_SO_NO_RASTERIZED_STREAM,
                    nullptr, &shader_),
                "Creating a stream output");
  buffer_ = CreateBuffer(device, std::vector<Word>(vertices_ * stride_), D3D11_BIND_STREAM_OUTPUT);
  target_ = Surface::Create(device.Device(), "unused", 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM);
}

void StreamOutput::ForEachField(const auto& visit) const {
  for (std::size_t vertex = 0, word = 0; vertex < vertices_; ++vertex) {
    for (std::size_t i = 0; i < channels_.size(); word += channels_[i++])
      visit(i, vertex * channels_[i], word, channels_[i]);
  }
}

void StreamOutput::Write(std::span<const dxbc::Resource> parts) {
  std::vector<Word> words(vertices_ * stride_);
  ForEachField([&](std::size_t part, std::size_t own, std::size_t word, std::size_t count) {
    std::memcpy(&words[word], &parts[part].words[own], 4 * count);
  });
  device_.Context()->UpdateSubresource(buffer_.Get(), 0, nullptr, words.data(), 0, 0);
}

void StreamOutput::Bind() const {
  const UINT offset = 0;
  device_.Context()->GSSetShader(shader_.Get(), nullptr, 0);
  device_.Context()->SOSetTargets(1, buffer_.GetAddressOf(), &offset);
  device_.Context()->OMSetRenderTargets(1, target_.rtv.GetAddressOf(), nullptr);
}

void StreamOutput::Read(std::span<dxbc::Resource> parts) {
  const D3D11_BUFFER_DESC description{static_cast<UINT>(4 * vertices_ * stride_),
                                      D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ};
  ComPtr<ID3D11Buffer> staging;
  detail::Check(device_.Device()->CreateBuffer(&description, nullptr, &staging),
                "Creating a buffer");
  device_.Context()->CopyResource(staging.Get(), buffer_.Get());
  const TestDevice::Mapping mapped(device_, staging.Get(), 0);
  ForEachField([&](std::size_t part, std::size_t own, std::size_t word, std::size_t count) {
    std::memcpy(&parts[part].words[own], mapped.Row(0) + 4 * word, 4 * count);
  });
}

}  // namespace glassproof
