#include "reference/glass/coarse_blur.h"
#include <cmath>
#include <cstdlib>

namespace reference {
namespace {

Kernel Tent(int factor) {
  Kernel kernel;
  for (int i = 1 - factor; i < factor; ++i) {
    kernel.push_back(static_cast<double>(factor - std::abs(i)) / (factor * factor));
  }
  return kernel;
}

}  // namespace

int CoarseFactor(const BlurSpec& blur) {
  if (blur.extent == BlurSpec::Extent::Fixed || blur.Ramps()) return 1;
  const double reach = blur.extent == BlurSpec::Extent::Full ? 4 * blur.sigma : blur.Radius() + 0.5;
  int factor = 1;
  while (reach >= 32 * factor) factor *= 2;
  return factor;
}

CoarseGrid::CoarseGrid(const BlurSpec& blur)
    : factor(CoarseFactor(blur)),
      margin(blur.border == Border::Mirror ? 1 + Radius(CoarseKernel(blur)) : 1),
      border(blur.border) {}

Shader<Interval> Reduce(const Texture& source, const CoarseGrid& grid, Axis axis) {
  return [=, blur = Blur<Interval>(source, Tent(grid.factor), axis, grid.border)](int x, int y) {
    return axis == Axis::Horizontal ? blur(grid.PixelOf(x), y) : blur(x, grid.PixelOf(y));
  };
}

Shader<Interval> Halve(const Texture& source, const CoarseGrid& grid) {
  return [&source, grid, tent = Tent(2)](int x, int y) {
    Eigen::Array4d sum = Eigen::Array4d::Zero(), magnitude = sum;
    Region{-1, -1, 2, 2}.ForEach([&](int i, int j) {
      const Eigen::Array4d term =
          tent[i + 1] * tent[j + 1] *
          source.Low(Folded(grid.PixelOf(x) + i, source.Bounds().Width(), grid.border),
                     Folded(grid.PixelOf(y) + j, source.Bounds().Height(), grid.border));
      sum += term;
      magnitude += term.abs();
    });
    return Between(sum, sum, sum, (9 + 4) * kUlp * magnitude + 9 * kDenormal);  // as in Blur
  };
}

Kernel CoarseKernel(const BlurSpec& blur) {
  const double sigma = blur.sigma;
  const int factor = CoarseFactor(blur);
  const double tent_variance = (factor * factor - 1) / 6.0;
  const double rest = std::sqrt(sigma * sigma - 2 * tent_variance) / factor;
  if (blur.extent == BlurSpec::Extent::Full) return Gaussian(rest, FullRadius(rest));
  return Gaussian(rest, (blur.Radius() + 0.5) * rest / sigma - 0.5);
}

Shader<Interval> Expand(const Texture& cells, const CoarseGrid& grid) {
  const int factor = grid.factor;
  return [=, &cells](int x, int y) {
    const int i = x / factor + grid.margin, j = y / factor + grid.margin;
    const auto row = [&](int at) {
      return Lerp(Load<Interval>(cells, i, at), Load<Interval>(cells, i + 1, at),
                  static_cast<double>(x % factor) / factor);
    };
    return Lerp(row(j), row(j + 1), static_cast<double>(y % factor) / factor);
  };
}

double CoarseBlurError(const BlurSpec& blur, Encoding encoding) {
  const int factor = CoarseFactor(blur);
  const Kernel exact = blur.Weights(), coarse = CoarseKernel(blur), tent = Tent(factor);
  const int reach = Radius(exact) + 4 * factor;

  // The passes amount to one kernel for each place between two cells. Like the exact one it sums
  // to 1, so the worst image is white wherever it is the heavier and black elsewhere.
  double worst = 0;
  for (int place = 0; place < factor; ++place) {
    Eigen::ArrayXd excess = Eigen::ArrayXd::Zero(2 * reach + 1);
    for (int i = -Radius(exact); i <= Radius(exact); ++i) {
      excess[reach + place + i] -= exact[Radius(exact) + i];
    }
    for (int cell = 0; cell < 2; ++cell) {
      const double share = 1 - std::abs(static_cast<double>(place) / factor - cell);
      for (int i = -Radius(coarse); i <= Radius(coarse); ++i) {
        for (int j = -Radius(tent); j <= Radius(tent); ++j) {
          excess[reach + (cell + i) * factor + j] +=
              share * coarse[Radius(coarse) + i] * tent[Radius(tent) + j];
        }
      }
    }
    worst = Max(worst, excess.max(0).sum());
  }
  const double sums = 2 * static_cast<double>(tent.size() + coarse.size() + 12) * kUlp;
  const double store = encoding == Encoding::Half ? kHalfUlp : kStoreError / 65535;
  return 2 * worst + sums + 4 * store;  // two axes; four stores of 16 bits
}

}  // namespace reference
