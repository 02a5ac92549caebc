#include "device/gpu_mesh.h"

#include <cstddef>
#include <cstdlib>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace glassproof {

ComPtr<ID3D11Buffer> CreateBuffer(TestDevice& device, std::span<const Word> words, UINT bind,
                                  UINT misc) {
  const D3D11_BUFFER_DESC description{static_cast<UINT>(words.size_bytes()), D3D11_USAGE_DEFAULT,
                                      bind, 0, misc};
  const D3D11_SUBRESOURCE_DATA data{words.data()};
  ComPtr<ID3D11Buffer> buffer;
  detail::Check(device.Device()->CreateBuffer(&description, &data, &buffer), "Creating a buffer");
  return buffer;
}

GpuMesh::GpuMesh(TestDevice& device, const dxbc::Mesh& mesh, const std::string& vertex_shader)
    : context_(device.Context()),
      topology_(mesh.topology),
      call_(mesh.call),
      base_(mesh.Base()),
      points_(static_cast<UINT>(mesh.ids.size())),
      index_format_(mesh.index_bits == 16 ? DXGI_FORMAT_R16_UINT : DXGI_FORMAT_R32_UINT) {
  std::vector<D3D11_INPUT_ELEMENT_DESC> elements;
  std::deque<std::string> names;
  std::map<const void*, ComPtr<ID3D11Buffer>> made;
  for (const dxbc::Attribute& attribute : mesh.attributes) {
    const std::string& semantic = attribute.semantic;
    const std::string& name =
        names.emplace_back(semantic.substr(0, semantic.find_last_not_of("0123456789") + 1));
    const auto format = static_cast<DXGI_FORMAT>(attribute.format.dxgi);
    if (UINT support = 0; FAILED(device.Device()->CheckFormatSupport(format, &support)) ||
                          !(support & D3D11_FORMAT_SUPPORT_IA_VERTEX_BUFFER))
      throw InputError("this device has no vertices of the format {}", attribute.format.name);
    elements.push_back(
        {name.c_str(), static_cast<UINT>(std::atoi(&semantic[name.size()])), format,
         static_cast<UINT>(elements.size()), 0,
         attribute.step ? D3D11_INPUT_PER_INSTANCE_DATA : D3D11_INPUT_PER_VERTEX_DATA,
         attribute.step});
    ComPtr<ID3D11Buffer>& buffer = made[attribute.buffer.get()];
    if (!buffer) buffer = CreateBuffer(device, *attribute.buffer, D3D11_BIND_VERTEX_BUFFER);
    buffers_.push_back(buffer), strides_.push_back(attribute.stride),
        offsets_.push_back(attribute.offset);
  }
  if (!elements.empty()) {
    const HRESULT result =
        device.Device()->CreateInputLayout(elements.data(), static_cast<UINT>(elements.size()),
                                           vertex_shader.data(), vertex_shader.size(), &layout_);
    if (result == E_INVALIDARG) throw InputError("the device does not take the input layout");
    detail::Check(result, "Creating an input layout");
  }

  if (!mesh.ids.empty()) ids_ = CreateBuffer(device, mesh.ids, D3D11_BIND_INDEX_BUFFER);
  if (mesh.index_bits != 0) {
    std::vector<Word> words = *mesh.indices;
    for (std::size_t i = 0; mesh.index_bits == 16 && i < words.size(); ++i)
      words[i / 2] = i % 2 ? words[i / 2] | words[i] << 16 : words[i];
    indices_ = CreateBuffer(device, words, D3D11_BIND_INDEX_BUFFER);
  }
  if (!call_.indirect) return;
  const Word arguments[] = {call_.count, call_.instances, call_.first,
                            indices_ ? static_cast<Word>(call_.base_vertex) : call_.first_instance,
                            call_.first_instance};
  arguments_ = CreateBuffer(device, arguments, 0, D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS);
}

void GpuMesh::Bind(D3D11_PRIMITIVE_TOPOLOGY topology) const {
  context_->IASetPrimitiveTopology(topology);
  context_->IASetInputLayout(layout_.Get());
  for (UINT slot = 0; slot < buffers_.size(); ++slot)
    context_->IASetVertexBuffers(slot, 1, buffers_[slot].GetAddressOf(), &strides_[slot],
                                 &offsets_[slot]);
}

void GpuMesh::Draw() const {
  Bind(static_cast<D3D11_PRIMITIVE_TOPOLOGY>(static_cast<int>(topology_) + 1));
  context_->IASetIndexBuffer(indices_.Get(), index_format_, 0);
  if (arguments_) {
    indices_ ? context_->DrawIndexedInstancedIndirect(arguments_.Get(), 0)
             : context_->DrawInstancedIndirect(arguments_.Get(), 0);
  } else if (indices_) {
    context_->DrawIndexedInstanced(call_.count, call_.instances, call_.first, call_.base_vertex,
                                   call_.first_instance);
  } else {
    context_->DrawInstanced(call_.count, call_.instances, call_.first, call_.first_instance);
  }
}

void GpuMesh::DrawPoints() const {
  Bind(D3D11_PRIMITIVE_TOPOLOGY_POINTLIST);
  context_->IASetIndexBuffer(ids_.Get(), DXGI_FORMAT_R32_UINT, 0);
  context_->DrawIndexedInstanced(points_, call_.instances, 0, base_, call_.first_instance);
}

}  // namespace glassproof
