#include "check/test_data.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <numbers>
#include <string>
#include <vector>

#include "reference/numeric/parallel.h"
#include "reference/texture/cube.h"

namespace glassproof {
namespace {

using Range = TestData::Range;
using PictureKind = TestData::Kind;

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
}

// In tangent space: a gentle swell, and round studs. It tiles. Alpha repeats x, as in DXT5nm.
Eigen::Array4d NormalAt(double u, double v) {
  constexpr double kTurn = 2 * std::numbers::pi;
  Eigen::Vector3d normal(0.25 * std::sin(kTurn * (2 * u + v)), 0.25 * std::cos(kTurn * (3 * v - u)),
                         1);
  const Eigen::Vector2d from_stud(4 * u - std::floor(4 * u) - 0.5, 4 * v - std::floor(4 * v) - 0.5);
  normal.head<2>() += 13 * std::max(0.4 - from_stud.norm(), 0.0) * from_stud;
  const Eigen::Array3d color = normal.normalized().array() / 2 + 0.5;
  return {color[0], color[1], color[2], color[0]};
}

// A wall, a floor that comes toward the eye, and a ball and a box that stand on it.
double DepthAt(double u, double v) {
  double depth = std::min(0.94 + 0.04 * u, 1.4 - 1.1 * v);
  const double ball = 0.04 - (u - 0.35) * (u - 0.35) - (v - 0.52) * (v - 0.52);
  if (ball > 0) depth = std::min(depth, 0.55 - std::sqrt(ball));
  if (u > 0.62 && u < 0.88 && v > 0.3 && v < 0.66) depth = 0.58 + 0.4 * std::abs(u - 0.7);
  return depth;
}

// A sky with a sun over darker ground, and waves that tell each way from the others.
Eigen::Array4d SkyAt(const Eigen::Vector3d& way) {
  const Eigen::Array3d waves = (4 * way.array() + 2 * Eigen::Array3d(way[1], way[2], way[0])).sin();
  const double sun = std::max(way.dot(Eigen::Vector3d(0.48, 0.6, -0.64)) - 0.9, 0.0) * 10;
  const Eigen::Array3d color =
      (0.45 + Eigen::Array3d(0.1, 0.2, 0.3) * way[1] + 0.15 * waves + 0.6 * sun * sun)
          .max(0)
          .min(1);
  return {color[0], color[1], color[2], 0.75 + 0.25 * way[0]};
}

// Each seed and each layer moves the picture along.
void FillWithScenery(dxbc::Resource& resource, const TestData& data) {
  const int width = resource.size[0], height = resource.size[1];
  resource.Allocate();
  reference::ForEachPixel(resource.Bounds(), [&](int x, int row) {
    const int layer = row / height;
    const double u = (x + 0.5) / width, v = (row % height + 0.5) / height;
    Eigen::Array4d texel;
    if (resource.IsCube()) {
      const auto [a, b, c] = reference::DirectionAt(layer % 6, u, v);
      const int turn = data.seed + layer / 6;
      const Eigen::Vector3d way = turn % 2 ? Eigen::Vector3d(c, b, -a) : Eigen::Vector3d(a, b, c);
      texel = SkyAt(way.normalized());
      std::rotate(texel.data(), texel.data() + turn % 3, texel.data() + 3);
      if (data.kind != PictureKind::Depth) texel = InRange(255 * texel, data.range, false, 0);
    } else if (const double moved = u + 0.03 * ((data.seed + layer) % 5);
               data.kind == PictureKind::Depth) {
      texel.setConstant(DepthAt(moved / 1.12, v));
    } else {
      texel = NormalAt(moved, v);
    }
    resource.SetTexel(static_cast<std::size_t>(row) * width + x, texel);
  });
}

}  // namespace

void FillWithTestData(dxbc::Resource& resource, const TestData& data) {
  if (resource.Typed()) {
    const bool scenery = (resource.IsCube() || data.kind != PictureKind::Color) &&
                         data.range != Range::Cleared && !resource.format.IsInteger();
    (scenery ? FillWithScenery : FillWithPicture)(resource, data);
    if (data.mips && !resource.IsBuffer()) GenerateMips(resource);
    return;
  }
  resource.words.resize(resource.Elements());
  Word noise = 1 + data.seed;
  for (Word i = 0; Word & word : resource.words) {
    const bool integer = data.integers.contains(i++ % std::max(resource.stride, 1u));
    const Word level = Next(noise) >> 24;
    const double number = InRange(Eigen::Array4d::Constant(integer ? level : level * 255.0 / 256),
                                  data.range, integer, noise)[0];
    word = integer ? static_cast<Word>(number) : dxbc::AsWord(static_cast<float>(number));
    if (integer && data.range == Range::Bright) word |= noise << 14 & 0xc0000000;
  }
}

std::string Describe(const TestData& data, bool typed) {
  if (data.range == Range::Cleared) return "zeros";
  if (typed && data.kind != PictureKind::Color) {
    return std::string(data.kind == PictureKind::Normals ? "a built-in normal map"
                                                         : "a built-in depth picture") +
           (data.mips ? " with mips" : "");
  }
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
