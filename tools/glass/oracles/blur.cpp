// The passes of every kind of blur.
#include <functional>
#include <vector>
#include "glass/oracles/table.h"
#include "reference/glass/frost.h"

namespace glassproof::oracles {
namespace {

// A pass of a blur covers only what the renderer deems in reach. The rest is poison, which the
// check of the finished frame would show.
Oracle BlurPass(const Subject& s, const ImageId& source,
                const std::function<Expectation(const Texture& source)>& expect) {
  const ref::BlurSpec blur = s.Blur();
  const auto [from, to] = blur.ramp;
  return {
      .inputs = {{"source", source}},
      .parameters = HashOfNumbers({blur.sigma, blur.Radius(), static_cast<double>(blur.extent),
                                   static_cast<double>(blur.border), from.x, from.y, to.x, to.y}),
      .expect = [expect](const Inputs& in) { return expect(in.at("source")); },
      .output = blur.sigma == 0 ? source : ImageId{}};  // so it may be left out
}

Oracle Inside(const Subject& s) {
  const Region window = s.Blur().inside.value();
  return {.inputs = {{"source", s.Behind()}},
          .parameters = HashOf(window.left, window.top, window.right, window.bottom),
          .expect = [window](const Inputs& in) {
            return ref::Inside<Interval>(in.at("source"), window);
          }};
}

Oracle Blur(const Subject& s) {
  const bool across = s.Direction() == Axis::Horizontal;
  const char* other = !s.Blur().Ramps() ? "blur_h" : across ? "ramp_v" : "ramp_h";
  const bool first = s.Direction() == s.Blur().FirstAxis();
  return BlurPass(s, first ? s.BlurSource() : s.Output(other), [s](const Texture& source) {
    return ref::BlurAlong<Interval>(source, s.Blur(), s.Direction());
  });
}

Oracle FusedBlur(const Subject& s) {
  return BlurPass(s, s.BlurSource(), [s](const Texture& source) {
    const ref::BlurSpec blur = s.Blur();
    const bool in_levels =
        blur.extent == ref::BlurSpec::Extent::Fixed && !ref::IsWide(s.images.scene);
    return ref::BlurBothWays(source, blur.Weights(), blur.border, s.written.Bounds(), in_levels);
  });
}

Oracle Reduce(const Subject& s) {
  return BlurPass(
      s, s.pass == "reduce_h" ? s.BlurSource() : s.Output("reduce_h"),
      [s](const Texture& source) { return ref::Reduce(source, s.Cells(), s.Direction()); });
}

Oracle Halve(const Subject& s) {
  return BlurPass(s, s.BlurSource(),
                  [s](const Texture& source) { return ref::Halve(source, s.Cells()); });
}

ImageId Reduced(const Subject& s) {
  return s.Output(s.path == Path::Compute && s.Cells().factor == 2 ? "reduce" : "reduce_v");
}

Oracle Coarse(const Subject& s) {
  return BlurPass(s, s.pass == "coarse_h" ? Reduced(s) : s.Output("coarse_h"),
                  [s](const Texture& source) {
                    return ref::Blur<Interval>(source, ref::CoarseKernel(s.Blur()), s.Direction());
                  });
}

Oracle FusedCoarse(const Subject& s) {
  return BlurPass(s, Reduced(s), [s](const Texture& source) {
    return ref::BlurBothWays(source, ref::CoarseKernel(s.Blur()), ref::Border::Clamp,
                             s.written.Bounds(), false);
  });
}

Oracle Expand(const Subject& s) {
  return BlurPass(s, s.Output(s.path == Path::Compute ? "coarse" : "coarse_v"),
                  [s](const Texture& source) { return ref::Expand(source, s.Cells()); });
}

}  // namespace

std::vector<Row> BlurRows() {
  return {
      {"inside", Inside},   {"blur", FusedBlur},     {"blur_h", Blur},     {"blur_v", Blur},
      {"ramp_h", Blur},     {"ramp_v", Blur},        {"reduce", Halve},    {"reduce_h", Reduce},
      {"reduce_v", Reduce}, {"coarse", FusedCoarse}, {"coarse_h", Coarse}, {"coarse_v", Coarse},
      {"expand", Expand},
  };
}

}  // namespace glassproof::oracles
