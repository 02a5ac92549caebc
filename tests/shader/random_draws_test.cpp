// Seeded random meshes and state. The device must stay within the rasteriser's bounds, and those
// must be narrow.
#include <fmt/format.h>

#include <algorithm>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.h"
#include "tests/shader/draws.h"

namespace glassproof {
namespace {

class DrawMaker {
 public:
  // For lavapipe it leaves out what docs/draws.md lists as that driver's faults.
  DrawMaker(unsigned seed, bool for_lavapipe)
      : random_(seed * 2654435761u), for_lavapipe_(for_lavapipe) {
    random_.discard(8);
  }

  // Few kinds of shader, since compiling them takes longer than all else.
  std::string Shader() {
    const char* mode = Pick({"", "", "noperspective", "centroid", "nointerpolation", "sample"});
    unclipped_ = for_lavapipe_ && std::string_view(mode) == "noperspective";
    off_centre_ = mode[0] == 'c' || mode[0] == 's';
    const int distances = unclipped_ ? 1 + Below(4) : Below(5), kind = Below(7);
    blends_twice_ = kind == 5, has_second_ = kind == 4 || kind == 5;
    constexpr const char* kBodies[] = {
        "",
        "if (v.color.a < 0.3) discard;",
        "o.depth = v.color.r;",
        "o.color.rg = v.at.zw * float2(1, 0.2); o.color.b = front ? o.color.b : id % 3 * 0.3;",
        "o.second = v.color.bgra * 0.8;",
        "o.second = v.color.abgr;",
        "o.color.rg = 0.5 + float2(ddx(v.color.r), ddy(v.color.g)); o.color.b = picture.Sample(s, "
        "v.color.ba).g;"};
    return fmt::format(R"(
      Texture2D picture; SamplerState s;
      struct V {{ float4 at : SV_Position; {} float4 color : COLOR; {} }};
      struct O {{ float4 color : SV_Target0; {} }};
      V VS(float4 at : POSITION, float4 color : COLOR, float2 shift : SHIFT) {{
        V v; v.at = at; v.at.xy += shift * at.w; v.color = color; {} return v;
      }}
      O PS(V v, uint id : SV_PrimitiveID, bool front : SV_IsFrontFace) {{ O o; o.color = v.color; {} return o; }})",
                       mode,
                       distances == 0   ? "float2 cut : SV_ClipDistance;"
                       : distances == 1 ? "float2 cut : SV_CullDistance;"
                                        : "",
                       kind == 2     ? "float depth : SV_Depth;"
                       : has_second_ ? "float4 second : SV_Target1;"
                                     : "",
                       distances < 2 ? "v.cut = color.rg - 0.25;" : "", kBodies[kind]);
  }

  // After the shader.
  std::string Job() {
    width_ = 8 + Below(90), height_ = 8 + Below(70);
    samples_ = OneIn(4) ? 4 : 1;
    const char* format = Pick({"rgba8", "rgba8", "bgra8", "rgba8-srgb", "rgba16f", "rgba32f",
                               "rgb10a2", "r11g11b10f", "rgba16", "rg16f"});
    // A channel that the first target lacks is masked in the second.
    masks_ = !(for_lavapipe_ && has_second_ && !FormatNamed(format).Has(3));
    const char* depth = Pick({"d32f", "d24s8", "d16", "d32fs8"});
    has_stencil_ = FormatNamed(depth).HasStencil();
    resources_ = fmt::format(
        R"("out": {{"format": "{}", "clear": [{}]}}, "z": {{"format": "{}", "clear": {}, "clear_stencil": {}}})",
        format, Numbers(4, 0, 1), depth, Pick({"1", "1", "0.6"}), Below(4));
    std::vector<std::string> passes;
    for (int i = 0, count = 1 + Below(3); i < count; ++i) passes.push_back(Pass(i));
    // A blend that feeds on itself can truly overflow.
    return fmt::format(
        R"("allow": "overflow", "size": [{}, {}], "resources": {{{}}}, "passes": [{}])", width_,
        height_, resources_, fmt::join(passes, ",\n"));
  }

 private:
  int Below(int end) { return static_cast<int>(random_() % end); }
  bool OneIn(int count) { return Below(count) == 0; }
  double Between(double low, double high) {
    return low + (high - low) * Below(1 << 20) / (1 << 20);
  }
  const char* Pick(std::initializer_list<const char*> words) {
    return words.begin()[Below(static_cast<int>(words.size()))];
  }
  const char* Test() {
    return Pick(
        {"less", "less", "less-equal", "greater", "greater-equal", "not-equal", "always", "equal"});
  }

  std::string Numbers(int count, double low, double high) {
    std::vector<double> numbers(count);
    for (double& number : numbers) number = Between(low, high);
    return fmt::format("{:.6f}", fmt::join(numbers, ", "));
  }

  // In view, on pixel centres and corners, far beyond the view, or tiny.
  std::string Vertices(int count) {
    const int style = unclipped_ ? Below(2) : Below(5);
    const bool flat = style == 1 || (for_lavapipe_ && off_centre_ && samples_ > 1);
    behind_ = style == 2;
    std::vector<std::string> vertices;
    const double centre = Between(-0.8, 0.8);
    for (int i = 0; i < count; ++i) {
      const double w = flat         ? 1
                       : style == 2 ? Between(-1, 4)
                                    : Between(0.5, 4),
                   reach = style == 2   ? 3
                           : style == 3 ? 1.4
                                        : 1;
      const auto axis = [&](int side) {
        return style == 1   ? 1.0 * Below(2 * side + 1) / side - 1
               : style == 4 ? w * (centre + Between(-0.1, 0.1))
                            : Between(-reach, reach) * std::max(w, 0.5);
      };
      const double x = axis(width_), y = axis(height_),
                   z = w * (style == 2 || style == 3 ? Between(-0.3, 1.3) : Between(0, 1));
      vertices.push_back(
          fmt::format("{:.9g}, {:.9g}, {:.9g}, {:.9g}, {}", x, y, z, w, Numbers(4, 0, 1)));
    }
    return fmt::to_string(fmt::join(vertices, ", "));
  }

  std::string Geometry(int pass) {
    const int count = 4 + Below(20), instances = OneIn(4) && !unclipped_ ? 3 : 1, first = Below(3),
              base = Below(2);
    std::string topology = Pick({"triangles", "triangles", "triangles", "triangle-strip",
                                 "triangle-strip", "lines", "line-strip", "points"});
    if (for_lavapipe_ && samples_ > 1 && topology.starts_with("line")) topology = "triangles";
    resources_ +=
        fmt::format(R"(, "v{0}": {{"floats": [{1}]}}, "s{0}": {{"floats": [{2}]}})", pass,
                    Vertices(count + 3), instances > 1 ? Numbers(8, -0.3, 0.3) : "0, 0, 0, 0");
    std::string keys = fmt::format(
        R"("topology": "{1}", "layout": [{{"semantic": "POSITION", "buffer": "v{0}", "format": "rgba32f"}},
        {{"semantic": "COLOR", "buffer": "v{0}", "format": "rgba32f"}}, {{"semantic": "SHIFT", "buffer": "s{0}", "format": "rg32f", "step": 1}}])",
        pass, topology);
    const bool indexed = OneIn(2);
    if (indexed) {
      const int bits = OneIn(2) ? 16 : 32;
      std::vector<unsigned> indices(count + first);
      for (unsigned& index : indices) index = Below(count);
      if (topology.ends_with("strip") && count > 8) indices[first + 4] = ~0u >> (32 - bits);
      resources_ += fmt::format(R"(, "i{}": {{"uints": [{}]}})", pass, fmt::join(indices, ", "));
      keys += fmt::format(R"(, "indices": "i{}", "index_bits": {})", pass, bits);
    }
    const int first_instance = Below(2);
    if (!OneIn(5)) {
      return keys +
             fmt::format(
                 R"(, "draw": {{"count": {}, "first": {}, "base_vertex": {}, "instances": {}, "first_instance": {}}})",
                 count, first, indexed ? base : 0, instances, first_instance);
    }
    resources_ += fmt::format(R"(, "a{}": {{"uints": [{}, {}, {}, {}, {}]}})", pass, count,
                              instances, first, indexed ? base : first_instance, first_instance);
    return keys + fmt::format(R"(, "indirect": "a{}")", pass);
  }

  std::string Face() {
    const auto op = [this] {
      return Pick({"keep", "zero", "replace", "increment-sat", "decrement-sat", "invert",
                   "increment", "decrement"});
    };
    const std::vector<const char*> words{Test(), op(), op(), op()};
    return fmt::format(R"("test": "{}", "fail": "{}", "depth_fail": "{}", "pass": "{}")", words[0],
                       words[1], words[2], words[3]);
  }

  std::string Equation() {
    const auto factor = [this] {
      return blends_twice_ && OneIn(2)
                 ? Pick({"src1-color", "inv-src1-color", "src1-alpha", "inv-src1-alpha"})
                 : Pick({"zero", "one", "src-color", "inv-src-color", "src-alpha", "inv-src-alpha",
                         "dest-alpha", "inv-dest-alpha", "dest-color", "inv-dest-color",
                         "src-alpha-sat", "blend-factor", "inv-blend-factor"});
    };
    const std::vector<const char*> words{
        factor(), factor(), Pick({"add", "add", "add", "subtract", "rev-subtract", "min", "max"})};
    return fmt::format(R"(["{}"])", fmt::join(words, R"(", ")"));
  }

  std::string Pass(int number) {
    std::string keys = R"({"shader": "s.hlsl", "entry": "PS", "vertex": "VS", "target": "out", )" +
                       Geometry(number);
    const auto add = [&](const std::string& key, const std::string& value) {
      keys += fmt::format(R"(, "{}": {})", key, value);
    };
    add("samples", std::to_string(samples_));
    if (samples_ > 1 && OneIn(2)) add("resolve", R"("resolved")");
    if (samples_ > 1 && OneIn(4)) add("sample_mask", std::to_string(Below(16)));
    if (samples_ > 1 && OneIn(6)) add("alpha_to_coverage", "true");
    const bool may_be_cut = !for_lavapipe_ || samples_ == 1;
    if (OneIn(4) && may_be_cut)
      add("viewport", fmt::format("[{}, {}, {}, {}, 0.1, 0.8]", Below(9) - 3, Below(9) - 3,
                                  4 + Below(width_), 4 + Below(height_)));
    if (OneIn(4) && may_be_cut)
      add("scissor", fmt::format("[{}, {}, {}, {}]", Below(6), Below(6), 6 + Below(width_),
                                 6 + Below(height_)));
    const bool biased = OneIn(4);
    add("raster",
        fmt::format(
            R"({{"cull": "{}", "front": "{}", "depth_clip": {}, "depth_bias": {}, "slope_bias": {}, "bias_clamp": {}}})",
            Pick({"none", "none", "back", "front"}), Pick({"clockwise", "counter-clockwise"}),
            !OneIn(4) || (for_lavapipe_ && behind_), biased ? Below(400) - 200 : 0,
            biased ? Below(5) - 2 : 0, biased ? Pick({"0", "0.01", "-0.01"}) : "0"));
    if (!OneIn(4)) {
      add("depth",
          fmt::format(R"({{"target": "z", "test": "{}", "write": {}}})", Test(), !OneIn(4)));
      if (has_stencil_ && OneIn(2)) {
        const std::string front = Face(), back = Face();
        add("stencil",
            fmt::format(
                R"({{"reference": {}, "read_mask": {}, "write_mask": {}, {}, "back": {{{}}}}})",
                Below(4), Pick({"255", "3"}), Pick({"255", "6"}), front, back));
      }
    }
    if (blends_twice_ || OneIn(3)) {
      const std::string color = Equation(), alpha = Equation();
      add("blend", fmt::format(R"({{"color": {}, "alpha": {}, "mask": "{}"}})", color, alpha,
                               masks_ ? Pick({"rgba", "rgba", "rb", "ga"}) : "rgba"));
      add("blend_factor", '[' + Numbers(4, 0, 1) + ']');
    }
    return keys + '}';
  }

  std::mt19937 random_;
  bool for_lavapipe_, unclipped_ = false, off_centre_ = false, behind_ = false;
  int width_ = 0, height_ = 0, samples_ = 1;
  bool blends_twice_ = false, has_second_ = false, has_stencil_ = false, masks_ = true;
  std::string resources_;
};

using RandomDraws = DrawTest;

TEST_F(RandomDraws, RareCasesStayWithinTheirBounds) {
  NEEDS_MICROSOFTS_COMPILER();
  // Centroids under a late depth test; a blend that overflows; an sRGB resolve; a stub of a line;
  // the largest float, kept from an earlier pass; a depth bias with no unit.
  for (const unsigned seed : {2301851, 2302077, 2100317, 2201437, 2501745, 2601979, 2602613}) {
    DrawMaker maker(seed, device().Info().adapter.starts_with("llvmpipe"));
    const std::string shader = maker.Shader();
    const CheckResult result = Drawn(maker.Job(), shader);
    EXPECT_NE(result.Verdict(), Outcome::Failed) << Describe(result);
  }
}

TEST_F(RandomDraws, StayWithinTheirBounds) {
  NEEDS_MICROSOFTS_COMPILER();
  const auto [first, count] = Seeds(40);
  double written = 0, proved = 0;
  unsigned alarms = 0;
  for (unsigned seed = first; seed < first + count; ++seed) {
    DrawMaker maker(seed, device().Info().adapter.starts_with("llvmpipe"));
    const std::string shader = maker.Shader(), job = maker.Job();
    const CheckResult result = Drawn(job, shader);
    for (const CheckedOutput& output : result.outputs) {
      if (output.result.pass.ends_with("vertex shader")) continue;
      written += static_cast<double>(output.written),
          proved += output.proved * static_cast<double>(output.written);
    }
    if (result.Verdict() != Outcome::Failed && result.error.empty()) continue;
    ++alarms;
    ADD_FAILURE() << "seed " << seed << '\n'
                  << shader << "\n{\"version\": 2, " << job << "}\n"
                  << Describe(result) << result.error;
  }
  Print("{} draws, {} alarms, and {:.1f}% of what they write is proved", count, alarms,
        100 * proved / written);
  EXPECT_GT(proved, 0.75 * written);  // alpha to coverage and slivers prove little
}

}  // namespace
}  // namespace glassproof
