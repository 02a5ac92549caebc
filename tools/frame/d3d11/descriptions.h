// From Direct3D's objects to the entries of a capture, and back. Making one throws detail::Failure.
#pragma once

#include <string>
#include <string_view>

#include "frame/d3d11/bindings.h"

namespace glassproof::frame {

// Its shape alone.
Resource Describe(ID3D11Resource* resource);
// Of `resource`, whose id it lacks.
View Describe(ID3D11View* view, const Resource& resource);
Sampler Describe(ID3D11SamplerState* sampler);
Pipeline DescribePipeline(const Bindings& bindings);
std::string DebugNameOf(ID3D11DeviceChild* object);

ComPtr<ID3D11Resource> ResourceOf(ID3D11View* view);

enum class Access { Device, Staging };

// It has no contents.
ComPtr<ID3D11Resource> Make(ID3D11Device* device, const Resource& resource, Access access);
ComPtr<ID3D11View> Make(ID3D11Device* device, const View& view, ID3D11Resource* resource);
ComPtr<ID3D11SamplerState> Make(ID3D11Device* device, const Sampler& sampler);
ComPtr<ID3D11DeviceChild> Make(ID3D11Device* device, const Shader& shader,
                               std::string_view bytecode);
ComPtr<ID3D11InputLayout> Make(ID3D11Device* device, const InputLayout& layout,
                               std::string_view signature);
// Bindings that have its three states, and nothing else.
Bindings Make(ID3D11Device* device, const Pipeline& pipeline);

}  // namespace glassproof::frame
