// The passes of every kind of blur.
#include <functional>
#include <vector>
#include "glass/oracles/table.h"

namespace glassproof::oracles {
namespace {

// A pass of a blur covers only what the renderer deems in reach. The rest is poison, which the
// check of the finished frame would show.
Oracle BlurPass(const Subject& s, const ImageId& source,
                const std::function<Expectation(const Texture& source)>& expect) {
  const auto [sigma, radius, border] = s.Blur();
  return {
      .inputs = {{"source", source}},
      .parameters = HashOfNumbers({sigma, radius.value_or(-1) * 1.0, static_cast<double>(border)}),
      .expect = [expect](const Inputs& in) { return expect(in.at("source")); },
      .output = sigma == 0 ? source : ImageId{}};  // so it may be left out
}

Oracle Blur(const Subject& s) {
  return BlurPass(
      s, s.pass == "blur_h" ? s.BlurSource() : s.Output("blur_h"), [s](const Texture& source) {
        return ref::Blur<Interval>(source, s.Blur().Weights(), s.Direction(), s.Blur().border);
      });
}

Oracle FusedBlur(const Subject& s) {
  return BlurPass(s, s.BlurSource(), [s](const Texture& source) {
    return ref::BlurBothWays(source, s.Blur().Weights(), s.written.Bounds());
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

Oracle Coarse(const Subject& s) {
  const bool halved = s.path == Path::Compute && ref::CoarseFactor(s.Blur().sigma) == 2;
  const char* reduced = halved ? "reduce" : "reduce_v";
  return BlurPass(
      s, s.Output(s.pass == "coarse_h" ? reduced : "coarse_h"), [s](const Texture& source) {
        return ref::Blur<Interval>(source, ref::CoarseKernel(s.Blur().sigma), s.Direction());
      });
}

Oracle Expand(const Subject& s) {
  return BlurPass(s, s.Output("coarse_v"),
                  [s](const Texture& source) { return ref::Expand(source, s.Cells()); });
}

}  // namespace

std::vector<Row> BlurRows() {
  return {
      {"blur", FusedBlur},  {"blur_h", Blur},     {"blur_v", Blur},
      {"reduce", Halve},    {"reduce_h", Reduce}, {"reduce_v", Reduce},
      {"coarse_h", Coarse}, {"coarse_v", Coarse}, {"expand", Expand},
  };
}

}  // namespace glassproof::oracles
