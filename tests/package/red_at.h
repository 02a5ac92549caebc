#pragma once

#include <d3d11.h>

// The red level of a pixel, or -1.
template <class Renderer>
int RedAt(Renderer& glass, ID3D11RenderTargetView* target, UINT x, UINT y) {
  const D3D11_TEXTURE2D_DESC desc{
      1, 1, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, {1, 0}, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ,
      0};
  ID3D11Texture2D* staging;
  if (!target || FAILED(glass.GetDevice()->CreateTexture2D(&desc, nullptr, &staging))) return -1;
  ID3D11Resource* frame;
  target->GetResource(&frame);
  const D3D11_BOX pixel{x, y, 0, x + 1, y + 1, 1};
  glass.GetContext()->CopySubresourceRegion(staging, 0, 0, 0, 0, frame, 0, &pixel);
  int red = -1;
  D3D11_MAPPED_SUBRESOURCE mapped;
  if (SUCCEEDED(glass.GetContext()->Map(staging, 0, D3D11_MAP_READ, 0, &mapped))) {
    red = *static_cast<const unsigned char*>(mapped.pData);
    glass.GetContext()->Unmap(staging, 0);
  }
  frame->Release();
  staging->Release();
  return red;
}
