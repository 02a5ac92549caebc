// What a RenderDoc or PIX capture would show.
#include <string>
#include <string_view>
#include "tests/conformance/shared_gpu.h"
#include "tests/embedding/patch.h"

namespace glassproof {
namespace {

using Capture = GpuTest;

bool IsNamed(const auto& object) {
  char name[128] = {};
  UINT size = sizeof name - 1;
  return object && SUCCEEDED(object->GetPrivateData(detail::kDebugNameGuid, &size, name)) &&
         std::string_view(name).starts_with("LiquidGlass ");
}

TEST_F(Capture, EveryObjectThatAPassUsesHasAName) {
  const auto expect_named = [](const Surface& surface) {
    EXPECT_TRUE(IsNamed(surface.texture));
    EXPECT_TRUE(!surface.srv || IsNamed(surface.srv));
    EXPECT_TRUE(!surface.rtv || IsNamed(surface.rtv));
    EXPECT_TRUE(!surface.uav || IsNamed(surface.uav));
  };
  gpu().ListPasses(
      Fixture("smoke-layer"), Path::Compute, [&](const PassCall& call, const PassLabel&) {
        SCOPED_TRACE(call.spec->name);
        gpu().Executor().Run(call);
        expect_named(*call.output);
        for (const detail::Binding& input : call.inputs) {
          if (input.surface) expect_named(*input.surface);
        }
        ComPtr<ID3D11ComputeShader> shader;
        ComPtr<ID3D11SamplerState> sampler;
        ComPtr<ID3D11Buffer> buffer;
        gpu().Context()->CSGetShader(&shader, nullptr, nullptr);
        gpu().Context()->CSGetSamplers(0, 1, &sampler);
        EXPECT_TRUE(IsNamed(shader) && IsNamed(sampler));
        for (const UINT slot : {0, 1}) {
          gpu().Context()->CSGetConstantBuffers(slot, 1, buffer.ReleaseAndGetAddressOf());
          EXPECT_TRUE(IsNamed(buffer));
        }
      });
}

std::wstring events;
INT STDMETHODCALLTYPE BeginEvent(ID3DUserDefinedAnnotation*, LPCWSTR name) {
  events += L'<' + std::wstring(name);
  return 0;
}
INT STDMETHODCALLTYPE EndEvent(ID3DUserDefinedAnnotation*) {
  events += L'>';
  return 0;
}

TEST_F(Capture, EveryPassIsWithinAnEventOfItsName) {
  ComPtr<ID3DUserDefinedAnnotation> annotation;
  ASSERT_HRESULT_SUCCEEDED(gpu().Context()->QueryInterface(IID_PPV_ARGS(&annotation)));
  decltype(&BeginEvent) real_begin;
  decltype(&EndEvent) real_end;
  const embedding::Patch begin(embedding::MethodSlot(annotation.Get(), 3), BeginEvent, real_begin);
  const embedding::Patch end(embedding::MethodSlot(annotation.Get(), 4), EndEvent, real_end);
  gpu().Pipeline().ForgetResults();
  events.clear();
  gpu().Render(Fixture("size-220"), Path::Direct);
  EXPECT_EQ(events, L"<background><blur_h><blur_v><shadow><glass><transparency><composite>");
}

}  // namespace
}  // namespace glassproof
