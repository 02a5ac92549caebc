// A small Direct3D 11 program to capture. It knows nothing of glassproof, and loads d3d11.dll late.
// Its arguments are words, some with =VALUE:
//   frames=3 cubes=6 width=320 height=180   what it draws
//   deferred, reused, samples=4, tessellated, offscreen   how
//   pow, barrier, clear, unbound, small, uav, depth, mips, tint, uv, ring, mapped   the faults that
//   it plants crash=FRAME, quit=FRAME, press=FRAME   what happens in the middle of a frame
// At the end it prints its time, and a hash of its last picture.
#include <d3d11_1.h>
#include <d3dcompiler.h>
#include <wrl/client.h>

#include <array>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <ratio>
#include <string>
#include <vector>

namespace {

using Microsoft::WRL::ComPtr;
using Context = ID3D11DeviceContext1;

std::map<std::string, int> arguments;
bool Has(const char* word) { return arguments.contains(word); }
int Number(const char* word, int usual) { return Has(word) ? arguments[word] : usual; }

void Check(HRESULT result) {
  if (SUCCEEDED(result)) return;
  std::printf("a call failed: %lx\n", static_cast<unsigned long>(result));
  std::exit(9);
}

template <class Function>
Function* Load(const char* library, const char* name) {
  return reinterpret_cast<Function*>(
      reinterpret_cast<void*>(GetProcAddress(LoadLibraryA(library), name)));
}

void Name(ID3D11DeviceChild* object, const std::string& name) {
  constexpr GUID kName{0x429b8c22, 0x9188, 0x4b0c, {0x87, 0x42, 0xac, 0xb0, 0xbf, 0x85, 0xc2, 0}};
  object->SetPrivateData(kName, static_cast<UINT>(name.size()), name.data());
}

struct Event {
  Event(Context* context, const wchar_t* name) {
    context->QueryInterface(IID_PPV_ARGS(&annotation));
    annotation->BeginEvent(name);
  }
  Event(const Event&) = delete;
  ~Event() { annotation->EndEvent(); }

  ComPtr<ID3DUserDefinedAnnotation> annotation;
};

struct Texture {
  ComPtr<ID3D11Texture2D> texture;
  ComPtr<ID3D11ShaderResourceView> view;
  ComPtr<ID3D11RenderTargetView> target;
  ComPtr<ID3D11DepthStencilView> depth;
  ComPtr<ID3D11UnorderedAccessView> uav;
};

class Sample {
 public:
  Sample() {
    MakeDevice();
    MakeShaders();
    MakeResources();
  }

  void Frame(int frame) {
    if (!Has("deferred") && !Has("reused")) {
      DrawScene(context_.Get(), frame);
    } else {
      if (!list_ || !Has("reused")) {
        DrawScene(deferred_.Get(), frame);
        Check(deferred_->FinishCommandList(FALSE, &list_));
      }
      context_->ExecuteCommandList(list_.Get(), TRUE);
    }
    if (frame == Number("crash", -1)) RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, nullptr);
    if (frame == Number("quit", -1)) std::exit(7);
    if (frame == Number("press", -1)) keybd_event(VK_F12, 0, 0, 0);
    Compose(context_.Get(), frame);
  }

  void Present() {
    chain_ ? Check(chain_->Present(0, 0)) : context_->Flush();
    for (MSG message; PeekMessageW(&message, nullptr, 0, 0, PM_REMOVE);) DispatchMessageW(&message);
  }

  std::uint64_t HashOfPicture() {
    D3D11_TEXTURE2D_DESC description;
    back_.texture->GetDesc(&description);
    description.Usage = D3D11_USAGE_STAGING, description.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    description.BindFlags = description.MiscFlags = 0;
    ComPtr<ID3D11Texture2D> staging;
    Check(device_->CreateTexture2D(&description, nullptr, &staging));
    context_->CopyResource(staging.Get(), back_.texture.Get());
    D3D11_MAPPED_SUBRESOURCE mapped;
    Check(context_->Map(staging.Get(), 0, D3D11_MAP_READ, 0, &mapped));
    std::uint64_t hash = 0;
    for (UINT i = 0; i < 4 * width_ * height_; ++i)
      hash = 31 * hash + static_cast<std::uint8_t*>(
                             mapped.pData)[i / (4 * width_) * mapped.RowPitch + i % (4 * width_)];
    context_->Unmap(staging.Get(), 0);
    return hash;
  }

 private:
  void MakeDevice() {
    const DXGI_SWAP_CHAIN_DESC chain{
        {width_, height_, {}, DXGI_FORMAT_R8G8B8A8_UNORM},
        {1, 0},
        DXGI_USAGE_RENDER_TARGET_OUTPUT,
        1,
        Has("offscreen") ? nullptr
                         : CreateWindowW(L"STATIC", L"Sample", WS_POPUP | WS_VISIBLE, 0, 0, 64, 64,
                                         nullptr, nullptr, nullptr, nullptr),
        TRUE};
    ComPtr<ID3D11Device> device;
    Check(
        Load<decltype(D3D11CreateDeviceAndSwapChain)>("d3d11.dll", "D3D11CreateDeviceAndSwapChain")(
            nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
            chain.OutputWindow ? &chain : nullptr,
            chain.OutputWindow ? chain_.GetAddressOf() : nullptr, &device, nullptr, nullptr));
    Check(device.As(&device_));
    device_->GetImmediateContext1(&context_);
    Check(device_->CreateDeferredContext1(0, &deferred_));
  }

  static ComPtr<ID3DBlob> Compile(const char* entry, const char* profile) {
    const std::map<std::string, std::string> files{
#include "frame_sample.inc"
    };
    const std::string& text = files.at("sample.hlsl");
    const D3D_SHADER_MACRO macros[] = {
        {Has("pow") ? "POW" : "A", "1"}, {Has("barrier") ? "BARRIER" : "B", "1"}, {}};
    const char* compiler = std::getenv("GLASSPROOF_D3DCOMPILER");
    ComPtr<ID3DBlob> code, errors;
    const HRESULT result =
        Load<decltype(D3DCompile)>(compiler ? compiler : "d3dcompiler_47.dll", "D3DCompile")(
            text.data(), text.size(), "sample.hlsl", macros, nullptr, entry, profile,
            D3DCOMPILE_DEBUG, 0, &code, &errors);
    if (FAILED(result) && errors) std::puts(static_cast<const char*>(errors->GetBufferPointer()));
    Check(result);
    return code;
  }

  template <class Shader>
  void Make(HRESULT (STDMETHODCALLTYPE ID3D11Device::*create)(const void*, SIZE_T,
                                                              ID3D11ClassLinkage*, Shader**),
            const char* entry, const char* profile, ComPtr<Shader>& to,
            const std::vector<D3D11_INPUT_ELEMENT_DESC>& elements = {},
            ID3D11InputLayout** layout = nullptr) {
    const ComPtr<ID3DBlob> code = Compile(entry, profile);
    Check((device_.Get()->*create)(code->GetBufferPointer(), code->GetBufferSize(), nullptr,
                                   to.GetAddressOf()));
    Name(to.Get(), entry);
    if (!layout) return;
    Check(device_->CreateInputLayout(elements.data(), static_cast<UINT>(elements.size()),
                                     code->GetBufferPointer(), code->GetBufferSize(), layout));
  }

  void MakeShaders() {
    using Device = ID3D11Device;
    const auto element = [](const char* semantic, DXGI_FORMAT format) {
      return D3D11_INPUT_ELEMENT_DESC{semantic, 0, format, 0, D3D11_APPEND_ALIGNED_ELEMENT};
    };
    constexpr DXGI_FORMAT kTwo = DXGI_FORMAT_R32G32_FLOAT, kThree = DXGI_FORMAT_R32G32B32_FLOAT;
    Make(&Device::CreateVertexShader, "Cube", "vs_5_0", cube_,
         {element("POSITION", kThree), element("NORMAL", kThree), element("TEXCOORD", kTwo)},
         &cube_layout_);
    Make(&Device::CreateVertexShader, "Overlay", "vs_5_0", overlay_,
         {element("POSITION", kTwo), element("TEXCOORD", kTwo)}, &overlay_layout_);
    Make(&Device::CreateVertexShader, "Screen", "vs_5_0", screen_);
    Make(&Device::CreatePixelShader, "Matte", "ps_5_0", matte_);
    Make(&Device::CreatePixelShader, "Gloss", "ps_5_0", gloss_);
    Make(&Device::CreatePixelShader, "ToneMap", "ps_5_0", tone_map_);
    Make(&Device::CreatePixelShader, "Gradient", "ps_5_0", gradient_);
    Make(&Device::CreateComputeShader, "Blur", "cs_5_0", blur_);
    if (!Has("tessellated")) return;
    Make(&Device::CreateHullShader, "Hull", "hs_5_0", hull_);
    Make(&Device::CreateDomainShader, "Domain", "ds_5_0", domain_);
  }

  ComPtr<ID3D11Buffer> MakeBuffer(const char* name, std::size_t bytes, UINT bind,
                                  const void* contents = nullptr) {
    const D3D11_BUFFER_DESC description{static_cast<UINT>(bytes),
                                        contents ? D3D11_USAGE_DEFAULT : D3D11_USAGE_DYNAMIC, bind,
                                        contents ? 0 : UINT{D3D11_CPU_ACCESS_WRITE}};
    const D3D11_SUBRESOURCE_DATA data{contents};
    ComPtr<ID3D11Buffer> buffer;
    Check(device_->CreateBuffer(&description, contents ? &data : nullptr, &buffer));
    Name(buffer.Get(), name);
    return buffer;
  }

  Texture MakeTexture(const char* name, UINT width, UINT height, DXGI_FORMAT format, UINT bind,
                      UINT samples = 1, UINT mips = 1) {
    const D3D11_TEXTURE2D_DESC description{width,
                                           height,
                                           mips,
                                           1,
                                           format,
                                           {samples, 0},
                                           D3D11_USAGE_DEFAULT,
                                           bind,
                                           0,
                                           mips > 1 ? UINT{D3D11_RESOURCE_MISC_GENERATE_MIPS} : 0};
    Texture made;
    Check(device_->CreateTexture2D(&description, nullptr, &made.texture));
    ID3D11Texture2D* texture = made.texture.Get();
    Name(texture, name);
    if (bind & D3D11_BIND_SHADER_RESOURCE)
      Check(device_->CreateShaderResourceView(texture, nullptr, &made.view));
    if (bind & D3D11_BIND_RENDER_TARGET)
      Check(device_->CreateRenderTargetView(texture, nullptr, &made.target));
    if (bind & D3D11_BIND_DEPTH_STENCIL)
      Check(device_->CreateDepthStencilView(texture, nullptr, &made.depth));
    if (bind & D3D11_BIND_UNORDERED_ACCESS)
      Check(device_->CreateUnorderedAccessView(texture, nullptr, &made.uav));
    return made;
  }

  void MakeCube() {
    std::vector<std::array<float, 8>> vertices;
    std::vector<std::uint16_t> indices;
    for (int face = 0; face < 6; ++face) {
      const float side = face % 2 ? 1.0f : -1.0f;
      for (const int corner : {0, 1, 2, 2, 1, 3})
        indices.push_back(static_cast<std::uint16_t>(4 * face + corner));
      for (int corner = 0; corner < 4; ++corner) {
        std::array<float, 8>& vertex = vertices.emplace_back();
        vertex[6] = corner % 2 ? 1.0f : 0.0f, vertex[7] = corner > 1 ? 1.0f : 0.0f;
        vertex[face / 2] = vertex[3 + face / 2] = side;
        vertex[(face / 2 + 1) % 3] = side * (2 * vertex[6] - 1),
                                vertex[(face / 2 + 2) % 3] = 2 * vertex[7] - 1;
      }
    }
    vertices_ = MakeBuffer("cube", sizeof vertices[0] * vertices.size(), D3D11_BIND_VERTEX_BUFFER,
                           vertices.data());
    indices_ =
        MakeBuffer("cube's indices", 2 * indices.size(), D3D11_BIND_INDEX_BUFFER, indices.data());
  }

  void MakeResources() {
    constexpr UINT kRead = D3D11_BIND_SHADER_RESOURCE, kDrawn = kRead | D3D11_BIND_RENDER_TARGET;
    constexpr DXGI_FORMAT kBytes = DXGI_FORMAT_R8G8B8A8_UNORM,
                          kHalves = DXGI_FORMAT_R16G16B16A16_FLOAT;
    const auto samples = static_cast<UINT>(Number("samples", 1));
    scene_ = MakeTexture("scene", width_, height_, kHalves, kDrawn);
    drawn_ =
        samples > 1 ? MakeTexture("samples", width_, height_, kHalves, kDrawn, samples) : scene_;
    depth_ = MakeTexture("depth", width_, height_, DXGI_FORMAT_D24_UNORM_S8_UINT,
                         D3D11_BIND_DEPTH_STENCIL, samples);
    blurred_ = MakeTexture("blurred", width_ / 4, height_ / 4, kHalves,
                           kRead | D3D11_BIND_UNORDERED_ACCESS);
    badge_ = MakeTexture("badge", 32, 32, kBytes, kDrawn);
    tiles_ = MakeTexture("tiles", 16, 16, kBytes, kDrawn, 1, 3);
    if (chain_) {
      Check(chain_->GetBuffer(0, IID_PPV_ARGS(&back_.texture)));
      Check(device_->CreateRenderTargetView(back_.texture.Get(), nullptr, &back_.target));
    } else {
      back_ = MakeTexture("picture", width_, height_, kBytes, kDrawn);
    }
    std::vector<std::uint32_t> texels;
    for (int i = 0; i < 256; ++i) texels.push_back((i / 4 + i / 64) % 2 ? 0xffe0e0e0 : 0xffb0a090);
    context_->UpdateSubresource(tiles_.texture.Get(), 0, nullptr, texels.data(), 64, 0);

    MakeCube();
    constexpr float kBanner[] = {1, 0.6f, 0.1f, 0.9f, 0.8f, 0.1f, 0.4f, 0.5f};
    object_ = MakeBuffer("object", 96, D3D11_BIND_CONSTANT_BUFFER);
    whole_ = MakeBuffer("badge's colours", sizeof kBanner, D3D11_BIND_CONSTANT_BUFFER, kBanner);
    banner_ = MakeBuffer("banner's colours", Has("small") ? 16 : sizeof kBanner,
                         D3D11_BIND_CONSTANT_BUFFER, kBanner);
    ring_ = MakeBuffer("overlay", 1 << 17, D3D11_BIND_VERTEX_BUFFER);
    const D3D11_SAMPLER_DESC sampler{D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                     D3D11_TEXTURE_ADDRESS_CLAMP,
                                     D3D11_TEXTURE_ADDRESS_CLAMP,
                                     D3D11_TEXTURE_ADDRESS_CLAMP,
                                     0,
                                     1,
                                     D3D11_COMPARISON_NEVER,
                                     {},
                                     0,
                                     D3D11_FLOAT32_MAX};
    Check(device_->CreateSamplerState(&sampler, &sampler_));
    const D3D11_BLEND_DESC blend{
        FALSE,
        FALSE,
        {{TRUE, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA, D3D11_BLEND_OP_ADD,
          D3D11_BLEND_ONE, D3D11_BLEND_INV_SRC_ALPHA, D3D11_BLEND_OP_ADD, 15}}};
    Check(device_->CreateBlendState(&blend, &blend_));
  }

  static void Write(Context* context, ID3D11Buffer* buffer, std::size_t offset,
                    const std::vector<float>& numbers) {
    D3D11_MAPPED_SUBRESOURCE mapped;
    Check(context->Map(buffer, 0,
                       offset == 0 ? D3D11_MAP_WRITE_DISCARD : D3D11_MAP_WRITE_NO_OVERWRITE, 0,
                       &mapped));
    std::memcpy(static_cast<char*>(mapped.pData) + offset, numbers.data(), 4 * numbers.size());
    context->Unmap(buffer, 0);
  }

  static void Aim(Context* context, const Texture& at, ID3D11DepthStencilView* depth = nullptr) {
    D3D11_TEXTURE2D_DESC size;
    at.texture->GetDesc(&size);
    const D3D11_VIEWPORT viewport{
        0, 0, static_cast<float>(size.Width), static_cast<float>(size.Height), 0, 1};
    context->RSSetViewports(1, &viewport);
    context->OMSetRenderTargets(1, at.target.GetAddressOf(), depth);
    context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
  }

  // The first six stand in rows, and the rest are smaller and scattered.
  std::vector<float> ObjectOf(int cube, int frame) const {
    const auto spread = [cube](double step) {
      return static_cast<float>(std::fmod(cube * step, 1.0));
    };
    const float turn = 0.6f + 0.3f * static_cast<float>(cube) + 0.02f * static_cast<float>(frame);
    const float c = std::cos(turn), s = std::sin(turn), size = cube < 6 ? 0.22f : 0.07f;
    const float x = cube < 6 ? 0.55f * static_cast<float>(cube % 3) - 0.4f
                             : 1.8f * spread(0.7548777) - 0.9f,
                y = cube < 6 ? (cube < 3 ? 0.42f : -0.42f) : 1.7f * spread(0.5698403) - 0.85f;
    const float across = size * static_cast<float>(height_) / static_cast<float>(width_);
    // clang-format off
    return {across * c,         0,              across * s,        x,
            size * 0.5f * s,    size * 0.87f,   -size * 0.5f * c,  y,
            -0.02f * 0.87f * s, 0.02f * 0.5f,   0.02f * 0.87f * c, 0.1f + 0.8f * spread(0.618),
            -0.03f * 0.87f * s, 0.03f * 0.5f,   0.03f * 0.87f * c, 1,
            0.8f * s + 0.4f * c, 0.45f, -0.8f * c + 0.4f * s, 7.5f,
            0.4f + spread(0.37), 0.4f + spread(0.61), 1.2f - spread(0.23), 1};
    // clang-format on
  }

  void DrawScene(Context* context, int frame) {
    const Event event(context, L"Scene");
    constexpr float kSky[] = {0.05f, 0.08f, 0.16f, 1};
    constexpr UINT kStride = 32, kOffset = 0;
    if (!Has("mips")) context->GenerateMips(tiles_.view.Get());
    context->ClearRenderTargetView(drawn_.target.Get(), kSky);
    context->ClearDepthStencilView(depth_.depth.Get(), D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL, 1,
                                   0);
    Aim(context, drawn_, depth_.depth.Get());
    context->IASetInputLayout(cube_layout_.Get());
    context->IASetVertexBuffers(0, 1, vertices_.GetAddressOf(), &kStride, &kOffset);
    context->IASetIndexBuffer(indices_.Get(), DXGI_FORMAT_R16_UINT, 0);
    context->VSSetShader(cube_.Get(), nullptr, 0);
    context->VSSetConstantBuffers(0, 1, object_.GetAddressOf());
    context->PSSetConstantBuffers(0, 1, object_.GetAddressOf());
    context->PSSetSamplers(0, 1, sampler_.GetAddressOf());
    for (int cube = 0, count = Number("cubes", 6), unbound = Has("unbound") ? 4 : -1; cube < count;
         ++cube) {
      ID3D11ShaderResourceView* albedo = cube == unbound ? nullptr : tiles_.view.Get();
      std::vector<float> object = ObjectOf(cube, frame);
      if (Has("tint") && cube == 2) object.resize(20);
      Write(context, object_.Get(), 0, object);
      context->PSSetShader(cube == 1 ? gloss_.Get() : matte_.Get(), nullptr, 0);
      context->PSSetShaderResources(0, 1, &albedo);
      context->DrawIndexed(36, 0, 0);
    }
    context->ClearState();
    if (drawn_.texture.Get() != scene_.texture.Get())
      context->ResolveSubresource(scene_.texture.Get(), 0, drawn_.texture.Get(), 0,
                                  DXGI_FORMAT_R16G16B16A16_FLOAT);
  }

  void DrawOverlay(Context* context, ID3D11Buffer* colors, UINT first,
                   const std::vector<float>& vertices) {
    constexpr UINT kStride = 16, kOffset = 0;
    const int left_out = Has("uv") && first == 0 ? 1 : Has("ring") && first > 0 ? 4 : 0;
    Write(context, ring_.Get(), std::size_t{kStride} * first,
          {vertices.begin(), vertices.end() - left_out});
    context->IASetInputLayout(overlay_layout_.Get());
    context->IASetVertexBuffers(0, 1, ring_.GetAddressOf(), &kStride, &kOffset);
    context->VSSetShader(overlay_.Get(), nullptr, 0);
    context->PSSetShader(gradient_.Get(), nullptr, 0);
    context->PSSetConstantBuffers(1, 1, &colors);
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (Has("mapped"))
      Check(context->Map(ring_.Get(), 0, D3D11_MAP_WRITE_NO_OVERWRITE, 0, &mapped));
    context->Draw(static_cast<UINT>(vertices.size() / 4), first);
    if (Has("mapped")) context->Unmap(ring_.Get(), 0);
  }

  void Compose(Context* context, int frame) {
    const Event event(context, L"Compose");
    {
      const Event badge(context, L"Badge <b>&amp;</b></script>");
      constexpr float kNothing[4] = {};
      if (!Has("clear")) context->ClearView(badge_.target.Get(), kNothing, nullptr, 0);
      Aim(context, badge_, Has("depth") ? depth_.depth.Get() : nullptr);
      DrawOverlay(context, whole_.Get(), 0, {-0.7f, -0.7f, 0, 1, 0, 0.7f, 0, 0, 0.7f, -0.7f, 0, 1});
    }
    context->CSSetShader(blur_.Get(), nullptr, 0);
    context->CSSetShaderResources(1, 1, scene_.view.GetAddressOf());
    context->CSSetUnorderedAccessViews(0, 1, blurred_.uav.GetAddressOf(), nullptr);
    context->Dispatch((width_ / 4 + 63) / 64, height_ / 4, 1);
    if (!Has("uav")) context->ClearState();

    ID3D11ShaderResourceView* inputs[] = {scene_.view.Get(), blurred_.view.Get(),
                                          badge_.view.Get()};
    Aim(context, back_);
    context->VSSetShader(screen_.Get(), nullptr, 0);
    context->PSSetShader(tone_map_.Get(), nullptr, 0);
    context->PSSetShaderResources(1, 3, inputs);
    context->PSSetSamplers(0, 1, sampler_.GetAddressOf());
    context->Draw(3, 0);

    const Event banner(context, L"Banner");
    const float right = -0.7f + 0.001f * static_cast<float>(frame % 100);
    context->OMSetBlendState(blend_.Get(), nullptr, ~0u);
    if (hull_) {
      context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_3_CONTROL_POINT_PATCHLIST);
      context->HSSetShader(hull_.Get(), nullptr, 0);
      context->DSSetShader(domain_.Get(), nullptr, 0);
    }
    DrawOverlay(context, banner_.Get(), 3,
                {-0.95f, 0.3f,  0, 0, right, 0.3f, 1, 0, -0.95f, -0.5f, 0, 1,
                 -0.95f, -0.5f, 0, 1, right, 0.3f, 1, 0, right,  -0.5f, 1, 1});
    context->ClearState();
  }

  const UINT width_ = Number("width", 320), height_ = Number("height", 180);
  ComPtr<ID3D11Device1> device_;
  ComPtr<IDXGISwapChain> chain_;
  ComPtr<Context> context_, deferred_;
  ComPtr<ID3D11CommandList> list_;
  ComPtr<ID3D11VertexShader> cube_, overlay_, screen_;
  ComPtr<ID3D11PixelShader> matte_, gloss_, tone_map_, gradient_;
  ComPtr<ID3D11ComputeShader> blur_;
  ComPtr<ID3D11HullShader> hull_;
  ComPtr<ID3D11DomainShader> domain_;
  ComPtr<ID3D11InputLayout> cube_layout_, overlay_layout_;
  ComPtr<ID3D11Buffer> vertices_, indices_, object_, whole_, banner_, ring_;
  ComPtr<ID3D11SamplerState> sampler_;
  ComPtr<ID3D11BlendState> blend_;
  Texture scene_, drawn_, depth_, blurred_, badge_, tiles_, back_;
};

}  // namespace

int main(int count, char** words) {
  for (int i = 1; i < count; ++i) {
    const std::string word = words[i];
    arguments[word.substr(0, word.find('='))] = std::atoi(word.c_str() + word.find('=') + 1);
  }
  if (Has("idle")) return 0;
  Sample sample;
  const int frames = Number("frames", 3), untimed = frames / 4;
  auto start = std::chrono::steady_clock::now();
  for (int frame = 0; frame < frames; ++frame) {
    if (frame == untimed) start = std::chrono::steady_clock::now();
    sample.Frame(frame);
    if (frame == frames - 1) {
      const std::uint64_t hash = sample.HashOfPicture();
      const std::chrono::duration<double, std::milli> taken =
          std::chrono::steady_clock::now() - start;
      std::printf("%.4f ms a frame\npicture %s\n", taken.count() / (frames - untimed),
                  std::to_string(hash).c_str());
    }
    sample.Present();
  }
}
