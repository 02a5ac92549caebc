#include "check/test_data.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <string>
#include <vector>

#include "reference/numeric/parallel.h"

namespace glassproof {
namespace {

using Range = TestData::Range;

Word Next(Word& noise) { return noise = noise * 1664525 + 1013904223; }

double LevelOf(double share) { return std::floor(255 * std::clamp(share, 0.0, 1.0) + 0.5); }

// In levels. `wave` is cos(5 u + 3 v).
Eigen::Array4d PictureAt(int x, int y, int width, int height, double wave, Word noise) {
  const double u = (x + 0.5) / width, v = (y + 0.5) / height;
  Eigen::Array3d color(u, 0.85 * v + 0.15 * u, 0.5 + 0.5 * wave);
  const double ring = std::sqrt((u - 0.36) * (u - 0.36) + (v - 0.4) * (v - 0.4));
  if (ring < 0.24)
    color = static_cast<int>(ring * 25) % 2 ? Eigen::Array3d(0.95, 0.8, 0.2) : 1 - color;
  if (u > 0.66 && u < 0.94 && v > 0.08 && v < 0.36) color.setConstant((x / 6 + y / 6) % 2);
  if (v > 0.72 && v < 0.92 && u > 0.08 && u < 0.55 && x % 9 < 2) color = 1 - color;
  const bool grainy = u > 0.62 && v > 0.6, flat = v > 0.94;
  if (flat) color.setConstant(std::floor(u * 8) / 7);
  Eigen::Array4d levels(0, 0, 0, LevelOf(5.5 * (u + v) - 0.6));
  for (int c = 0; c < 3; ++c) {
    const double grain =
        flat ? 0 : ((noise >> (8 + 8 * c) & 255) / 255.0 - 0.5) * (grainy ? 0.6 : 0.03);
    levels[c] = LevelOf(color[c] + grain);
  }
  return levels;
}

Eigen::Array4d InRange(Eigen::Array4d levels, Range range, bool integers, Word noise) {
  if (range == Range::Cleared) return Eigen::Array4d::Zero();
  if (range == Range::Plain) levels[3] = 255;
  if (integers && range == Range::Bright) return levels * 0x1p22 + (noise >> 10);
  if (integers) return range == Range::Mild ? (levels / 64).floor() + 1 : levels;
  Eigen::Array4d color = levels / 255;
  if (range == Range::Mild) return 0.04 + 0.92 * color;
  if (range == Range::Bright) {
    const Eigen::Array3d shade = color.head<3>();
    color.head<3>() *=
        (10 * shade).min(1) + (TestData::kBrightest - 1) * shade.square().square().square();
  }
  return color;
}

// Each seed turns the picture and its channels another way.
void FillWithPicture(dxbc::Resource& resource, const TestData& data) {
  const int width = resource.size[0], height = resource.size[1] * resource.size[2];
  const int shift = data.seed / 4 * (width / 7 + 1);
  resource.Allocate();
  std::vector<Word> noise_before(height);  // each row
  for (Word noise = 1 + data.seed; Word & before : noise_before) {
    before = noise;
    for (int x = 0; x < width; ++x) Next(noise);
  }
  std::vector<std::complex<double>> across;
  across.reserve(width);
  for (int x = 0; x < width; ++x) across.push_back(std::polar(1.0, 5 * (x + 0.5) / width));
  reference::ForEachRow(resource.Bounds(), [&](int y) {
    Word noise = noise_before[y];
    const int row = data.seed & 2 ? height - 1 - y : y;
    const std::complex<double> down = std::polar(1.0, 3 * (row + 0.5) / height);
    for (int x = 0; x < width; ++x) {
      const int column = ((data.seed & 1 ? width - 1 - x : x) + shift) % width;
      const double wave = across[column].real() * down.real() - across[column].imag() * down.imag();
      Eigen::Array4d levels = PictureAt(column, row, width, height, wave, Next(noise));
      std::rotate(levels.data(), levels.data() + data.seed % 3, levels.data() + 3);
      resource.SetTexel(static_cast<std::size_t>(y) * width + x,
                        InRange(levels, data.range, resource.format.IsInteger(), noise));
    }
  });
  if (data.mips && !resource.IsBuffer()) GenerateMips(resource);
}

}  // namespace

void FillWithTestData(dxbc::Resource& resource, const TestData& data) {
  if (resource.Typed()) return FillWithPicture(resource, data);
  resource.words.resize(resource.Elements());
  Word noise = 1 + data.seed;
  for (Word i = 0; Word & word : resource.words) {
    const bool integer = data.integers.contains(i++ % std::max(resource.stride, 1u));
    const Word level = Next(noise) >> 24;
    const double number = InRange(Eigen::Array4d::Constant(integer ? level : level * 255.0 / 256),
                                  data.range, integer, noise)[0];
    word = integer ? static_cast<Word>(number) : dxbc::AsWord(static_cast<float>(number));
  }
}

std::string Describe(const TestData& data, bool typed) {
  if (data.range == Range::Cleared) return "zeros";
  const char* range = data.range == Range::Mild     ? " with no level near 0 or 1"
                      : data.range == Range::Bright ? " with values above 1"
                                                    : "";
  if (typed) {
    return std::string("a built-in test picture") + range +
           (!data.mips ? ""
            : *range   ? ", and mips"
                       : " with mips");
  }
  if (data.integers.empty())
    return std::string("random floats") + (*range ? range : " from 0 to 1");
  return data.range == Range::Mild     ? "random numbers, whose integers are from 1 to 4"
         : data.range == Range::Bright ? "random numbers, whose integers are large"
                                       : "random numbers, whose integers are up to 255";
}

}  // namespace glassproof
