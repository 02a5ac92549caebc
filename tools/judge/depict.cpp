#include "judge/judge.h"

namespace glassproof {

Rgba8 Depict(Quantity quantity, const Eigen::Array4d& value, const Region& size) {
  if (value.isNaN().any()) return {255, 0, 255, 255};
  Eigen::Array4d color = value;
  switch (quantity) {
    case Quantity::Color:
      if (value[3] > 0) color.head<3>() /= value[3];
      break;
    case Quantity::Distance: color << 0.5 + value[0] / 128, 0.5 + value[1] / 128, 0.5, 1; break;
    case Quantity::Position:
      color << value[0] / size.Width(), value[1] / size.Height(), 0, 1;
      break;
    case Quantity::Vector: color << 0.5 + value[0] / 2, 0.5 + value[1] / 2, 1, 1; break;
    case Quantity::Channels: break;
  }
  return reference::ToRgba8(color.cast<float>());
}

Image8 Depict(Quantity quantity, const Texture& texture) {
  return Image8::Of(texture.Bounds(), [&](int x, int y) {
    return Depict(quantity, texture.Low(x, y), texture.Bounds());
  });
}

}  // namespace glassproof
