// A device cuts a clipped triangle to a polygon, and draws that as triangles whose vertices it
// snaps. That tilts the planes of a thin one, which shows outside it and in its slopes.
#pragma once

#include <Eigen/Core>
#include <span>
#include <vector>

namespace reference::dxbc {

class Pieces {
 public:
  // Any three corners may be a piece. They are in pixels, and each may move by `snap`.
  void Add(std::span<const Eigen::Vector2d> polygon, double snap);

  // The share by which a slope may be off, in any piece.
  double Tilt() const { return worst_; }
  // How much further than `snap` a pixel seems to move that only helps a piece's quad.
  double DisplacementOfHelper(const Eigen::Vector2d& at) const;

 private:
  struct Thin {
    Eigen::Vector2d from, along;  // its longest side
    double height, tilt;
  };
  std::vector<Thin> thin_;
  double worst_ = 0, of_others_ = 0;
};

}  // namespace reference::dxbc
