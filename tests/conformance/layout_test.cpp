// The C++ side's constant buffers and pass descriptions, against the compiler's own account.
#include <d3dcompiler.h>
#include <algorithm>
#include <cstddef>
#include <string>
#include <tuple>
#include <vector>

#include "glass/d3d11/shaders.h"
#include "gpu/passes/background.h"
#include "gpu/passes/blur.h"
#include "gpu/passes/field.h"
#include "gpu/passes/handover.h"
#include "tests/conformance/shared_gpu.h"

namespace glassproof {
namespace {

using namespace detail;  // NOLINT(google-build-using-namespace)
using Member = std::tuple<std::string, std::size_t, std::size_t>;  // name, offset, size

ComPtr<ID3D11ShaderReflection> Reflect(const std::string& code) {
  // IID_ID3D11ShaderReflection, which not every SDK has a library for.
  const GUID id{0x8d536ca1, 0x0cca, 0x4956, {0xa8, 0x37, 0x78, 0x69, 0x63, 0x75, 0x55, 0x84}};
  ComPtr<ID3D11ShaderReflection> reflection;
  Check(D3DReflect(code.data(), code.size(), id, &reflection), "Reflecting");
  return reflection;
}

class Layout : public GpuTest {
 protected:
  static void Expect(const char* file, const char* name, std::size_t size,
                     const std::vector<Member>& members) {
    const std::string& code = gpu().Executor().Shaders().Get(VariantsOf(file).at(0)).code;
    const ComPtr<ID3D11ShaderReflection> reflection = Reflect(code);
    ID3D11ShaderReflectionConstantBuffer* buffer = reflection->GetConstantBufferByName(name);
    D3D11_SHADER_BUFFER_DESC description;
    ASSERT_HRESULT_SUCCEEDED(buffer->GetDesc(&description)) << name;

    std::vector<Member> reflected;
    for (UINT i = 0; i < description.Variables; ++i) {
      D3D11_SHADER_VARIABLE_DESC variable;
      ASSERT_HRESULT_SUCCEEDED(buffer->GetVariableByIndex(i)->GetDesc(&variable));
      reflected.emplace_back(variable.Name, variable.StartOffset, variable.Size);
    }
    EXPECT_EQ(reflected, members) << name;
    EXPECT_EQ(description.Size, size) << name;
  }
};

#define M(member) Member(#member, offsetof(Struct, member), sizeof(Struct::member))
#define LAYOUT_TEST(Name, file, ...)                    \
  TEST_F(Layout, Name) {                                \
    using Struct = detail::Name;                        \
    Expect(file, #Name, sizeof(Struct), {__VA_ARGS__}); \
  }

LAYOUT_TEST(CommonConstants, "blur.hlsl", M(region), M(footprint), M(source_last), M(debug_view),
            M(shading_groups), M(copy_columns), M(island_count), M(islands), M(island_tiles))
LAYOUT_TEST(BackgroundConstants, "background.hlsl", M(color), M(origin), M(texels_per_pixel),
            M(has_picture))
LAYOUT_TEST(BlurConstants, "blur.hlsl", M(weights), M(axis))
LAYOUT_TEST(ConvolveConstants, "convolve.hlsl", M(axis), M(stride), M(first_tap), M(tap_groups))
LAYOUT_TEST(FusedBlurConstants, "blur_fused.hlsl", M(weights))
LAYOUT_TEST(SharedConvolveConstants, "convolve_shared.hlsl", M(weights), M(radius))
LAYOUT_TEST(RampConstants, "ramp.hlsl", M(none), M(slope), M(axis), M(half_width), M(falloff))
LAYOUT_TEST(InsideConstants, "inside.hlsl", M(window))
LAYOUT_TEST(DistanceConstants, "distance.hlsl", M(reach))
LAYOUT_TEST(ExpandConstants, "expand.hlsl", M(cells_per_pixel), M(margin))
LAYOUT_TEST(ReduceConstants, "reduce.hlsl", M(margin))
LAYOUT_TEST(SeedConstants, "seed.hlsl", M(least_contrast))
LAYOUT_TEST(PanelConstants, "glass.hlsl", M(lone_panel), M(texel_size), M(light), M(tiled),
            M(lone_extras), M(cohesion), M(members), M(blending))
LAYOUT_TEST(VoteConstants, "vote.hlsl", M(area), M(tint), M(saturation), M(darkening))
LAYOUT_TEST(TransferConstants, "pack.hlsl", M(white_level))
LAYOUT_TEST(CompositeConstants, "composite.hlsl", M(opacity))
LAYOUT_TEST(MaskConstants, "mask.hlsl", M(corner), M(size), M(texels_per_pixel))
LAYOUT_TEST(FloodConstants, "flood.hlsl", M(jump))
LAYOUT_TEST(LayerConstants, "layer.hlsl", M(tint_from), M(tint_to), M(tint_centre), M(tint_slope),
            M(grid_origin), M(grid_last), M(shadow_origin), M(shadow_texel_size), M(texel_size),
            M(light), M(amount), M(height), M(translucency), M(highlight), M(opacity),
            M(shadow_strength), M(shadow_shade), M(saturation), M(dispersion), M(rim_width),
            M(blend), M(shadow_multiplies), M(ramp), M(top), M(hard_edges), M(shadow_subtracts),
            M(band_width), M(band_translucency), M(glint), M(glint_inset), M(glint_width))

// This needs no new case for a new pass, since a smoke fixture must run it.
TEST_F(Layout, EveryPassDescribesAllThatItsShaderReads) {
  int checked = 0;
  const auto check = [&](const PassCall& call, const PassLabel&) {
    const PassSpec& spec = *call.spec;
    SCOPED_TRACE(spec.shader);
    for (const Binding& input : call.inputs) {
      EXPECT_TRUE(input.name.empty() || std::ranges::count(spec.inputs, input.name) == 1)
          << input.name;
    }
    if (spec.shader.empty()) return;
    const auto reflection = Reflect(gpu().Executor().Shaders().Get(Executor::VariantOf(call)).code);
    D3D11_SHADER_INPUT_BIND_DESC bound;
    for (UINT i = 0; SUCCEEDED(reflection->GetResourceBindingDesc(i, &bound)); ++i, ++checked) {
      if (bound.Type == D3D_SIT_TEXTURE && bound.Dimension != D3D_SRV_DIMENSION_BUFFER) {
        const UINT input = bound.BindPoint - (bound.BindPoint < kTableSlot ? 0 : 2);
        EXPECT_NE(spec.inputs.at(input), "") << bound.Name;
      } else if (bound.Type == D3D_SIT_CBUFFER && bound.BindPoint == 1) {
        D3D11_SHADER_BUFFER_DESC buffer;
        ASSERT_HRESULT_SUCCEEDED(reflection->GetConstantBufferByName(bound.Name)->GetDesc(&buffer));
        EXPECT_EQ(buffer.Size, call.constants.Bytes().size()) << bound.Name;
      }
    }
  };
  for (const char* fixture :
       {"smoke-panel", "smoke-layer", "smoke-group", "smoke-mixed", "smoke-scrgb"}) {
    for (const Path path : kPaths) gpu().ListPasses(Fixture(fixture), path, check);
  }
  EXPECT_GT(checked, 100);
}

}  // namespace
}  // namespace glassproof
