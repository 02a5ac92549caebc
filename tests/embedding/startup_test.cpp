// What an application does ahead of its first frame: Prepare and LoadShaders.
#include <filesystem>
#include <string>

#include "gpu/d3d11/shader_sources.h"
#include "io/files.h"
#include "tests/embedding/patch.h"
#include "tests/embedding/support.h"

namespace glassproof::embedding {
namespace {

// Counts the calls of the method at `kSlot` of ID3D11Device's table, whose arguments all fit these.
template <int kSlot>
class Calls {
 public:
  explicit Calls(ID3D11Device* device) : patch_(MethodSlot(device, kSlot), Counted, real_) {
    count = 0;
  }
  static inline int count;

 private:
  using Method = HRESULT STDMETHODCALLTYPE(void*, void*, void*, void*, void*);
  static HRESULT STDMETHODCALLTYPE Counted(void* self, void* a, void* b, void* c, void* d) {
    ++count;
    return real_(self, a, b, c, d);
  }
  static inline Method* real_;
  Patch<Method> patch_;
};
using PixelShaders = Calls<15>;
using ComputeShaders = Calls<18>;
using Textures = Calls<5>;

class Startup : public HostTest {
 protected:
  void SetUp() override {
    ASSERT_TRUE(glass.Config({}).UsePath(Path::Auto).Init(device.Get(), context.Get()));
  }
  void TearDown() override {
    glass.LoadShaders({});
    fs::remove_all(folder);
  }

  Image8 Draw() {
    glass.BeginFrame({backdrop.srv.Get(), target.rtv.Get(), target.uav.Get()});
    RenderPanel(glass);
    return Finish(glass);
  }

  // Saves panel.hlsli with one change.
  void Edit(const std::string& from, const std::string& to, const std::string& mark = "") {
    std::string text = detail::EmbeddedShaders().at("panel.hlsli");
    WriteFile(folder / "panel.hlsli", mark + text.replace(text.find(from), from.size(), to));
  }

  const HostTexture backdrop{device.Get(), Pattern()};
  const HostTexture target{device.Get(), Pattern(), DXGI_FORMAT_R8G8B8A8_UNORM,
                           D3D11_BIND_UNORDERED_ACCESS};
  const fs::path folder =
      fs::temp_directory_path() / (L"\u7483 " + std::to_wstring(GetTickCount64()));
};

TEST_F(Startup, AfterPrepareNoFrameCreatesAShader) {
  const HostTexture bgra(device.Get(), Pattern(), DXGI_FORMAT_B8G8R8A8_UNORM);
  const Shape ring = ShapeOf(glass, Ring());
  for (const Path path : {Path::Auto, Path::Direct, Path::Pixel, Path::Compute}) {
    const PixelShaders pixel(device.Get());
    const ComputeShaders compute(device.Get());
    ASSERT_TRUE(glass.Init(device.Get(), context.Get()).UsePath(path).Prepare(kWidth, kHeight))
        << glass.Error();
    const int prepared = pixel.count + compute.count;
    EXPECT_GT(prepared, 10);

    for (const HostFrame& frame :
         {HostFrame{backdrop.srv.Get(), target.rtv.Get(), target.uav.Get()},
          HostFrame{nullptr, target.rtv.Get(), target.uav.Get()},
          HostFrame{backdrop.srv.Get(), bgra.rtv.Get()}}) {
      for (int elements = 0; elements <= 7; ++elements) {
        glass.BeginFrame(frame);
        if (elements > 0) RenderPanel(glass);
        if (elements > 1) RenderPanel(glass, {0, 0, 20, 20});
        if (elements > 2) glass.RenderLayer(ring, kPanel);
        if (elements > 3)
          glass.RenderGlass(5, 5, 30, 30, {.blur = 40, .blur_kernel = BlurKernel::Full});
        if (elements > 4) glass.RenderGlass(5, 5, 30, 30, {.blur = 0, .stacked = true});
        if (elements > 5) glass.RenderGlass(5, 5, 30, 30, PresetConfig(GlassPreset::Clear, 30, 30));
        if (elements > 6) glass.RenderGlass(5, 5, 30, 30, {.group = 1, .text_probe = 1});
        ASSERT_TRUE(glass.EndFrame()) << glass.Error();
      }
    }
    EXPECT_EQ(pixel.count + compute.count, prepared) << static_cast<int>(path);
  }
}

TEST_F(Startup, AfterPrepareAPanelCreatesNoTextureAndLooksTheSame) {
  const Image8 unprepared = Draw();
  ASSERT_TRUE(glass.Init(device.Get(), context.Get()).Prepare(kWidth, kHeight)) << glass.Error();
  {
    const Textures textures(device.Get());
    glass.BeginFrame({backdrop.srv.Get(), target.rtv.Get(), target.uav.Get()});
    RenderPanel(glass);
    ASSERT_TRUE(glass.EndFrame());
    EXPECT_EQ(textures.count, 0);
  }
  EXPECT_TRUE(target.Read() == unprepared);
}

TEST_F(Startup, PrepareTakesTheFormatOfAWideTarget) {
  const HostTexture wide(device.Get(), TextureDesc(DXGI_FORMAT_R16G16B16A16_FLOAT));
  ASSERT_TRUE(glass.Prepare(kWidth, kHeight, DXGI_FORMAT_R16G16B16A16_FLOAT)) << glass.Error();
  const PixelShaders pixel(device.Get());
  const Textures textures(device.Get());
  glass.BeginFrame({.target = wide.rtv.Get()});
  RenderPanel(glass);
  ASSERT_TRUE(glass.EndFrame());
  EXPECT_EQ(pixel.count + textures.count, 0);
}

TEST_F(Startup, PrepareNamesWhatIsWrong) {
  Renderer idle;
  EXPECT_FALSE(idle.Prepare());
  EXPECT_TRUE(Blames(idle, "Init"));
  EXPECT_FALSE(glass.Prepare(-3, 9));
  EXPECT_TRUE(Blames(glass, "-3x9"));
  EXPECT_TRUE(glass.Prepare());
}

TEST_F(Startup, EditedShadersDrawUntilTheLibrarysOwnAreBroughtBack) {
  const Image8 own = Draw();
  Edit("return color;", "return float4(1, 0, 1, 1);", "\xef\xbb\xbf");
  ASSERT_TRUE(glass.LoadShaders(folder)) << glass.Error();
  const Rgba8 magenta{255, 0, 255, 255};
  EXPECT_EQ(Draw()(48, 40), magenta);

  Edit("return color;", "return undeclared;");
  EXPECT_FALSE(glass.LoadShaders(folder));
  EXPECT_TRUE(Blames(glass, "undeclared"));
  EXPECT_EQ(Draw()(48, 40), magenta);

  ASSERT_TRUE(glass.LoadShaders({}));
  EXPECT_TRUE(Draw() == own);
}

TEST_F(Startup, LoadShadersRefusesAMissingFolderAndAnUnusedFile) {
  EXPECT_FALSE(glass.LoadShaders(folder));
  EXPECT_TRUE(Blames(glass, "no such folder"));
  WriteFile(folder / "pannel.hlsli", "// misnamed");
  EXPECT_FALSE(glass.LoadShaders(folder));
  EXPECT_TRUE(Blames(glass, "pannel.hlsli"));
}

}  // namespace
}  // namespace glassproof::embedding
