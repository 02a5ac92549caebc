// One triangle, line or point on the screen: the samples that it covers, and its vertices' weights.
//
// A device moves each vertex a little, by rounding and by snapping. That changes what is
// interpolated at a sample just as if the sample had moved instead, so every bound here is the
// exact primitive's over a small square. Edges are taken in homogeneous coordinates (Olano and
// Greer), which need no clipping: the clip volume is tested at each sample. Sections are those of
// precision.h.
#pragma once

#include <Eigen/Core>
#include <array>
#include <cstddef>
#include <vector>

#include "reference/machine/invocation.h"
#include "reference/pipeline/geometry.h"
#include "reference/pipeline/maybe.h"
#include "reference/pipeline/pieces.h"

namespace reference::dxbc {

// One number at each of three vertices, and how far it may be from that.
struct AtVertices {
  Eigen::Array3d nominal{0, 0, 0}, radius{0, 0, 0};
};

struct Weights {
  Interval Of(const AtVertices& numbers) const;

  enum class Reach {
    Known,
    Within,    // somewhere among the vertices
    Anywhere,  // far outside a sliver
  };
  Reach reach = Reach::Anywhere;
  Eigen::Array3d of_vertex{1, 0, 0};
  Eigen::Array3d across{0, 0, 0}, down{0, 0, 0};  // how they change to the side of the square
  double rounding = 0;                            // as a share of the largest number
};

// What all the primitives of a draw share.
struct Frame {
  explicit Frame(const Invocation& invocation);

  std::size_t Primitives() const { return mesh.primitives.size() * mesh.call.instances; }

  const ShadedMesh& vertices;
  const Mesh& mesh;
  const PipelineState& state;
  Viewport viewport;
  Region reached;  // all that may be drawn
  Region inner;    // the pixels that lie wholly in the viewport
  const Resource* positions;
  std::vector<const Resource*> clip_distances, cull_distances;
  const Resource* depth_buffer;  // may be null
  int samples;
  bool snaps;  // false for the exact rasteriser of Invocation::only_rounding
};

class Primitive {
 public:
  Primitive(const Frame& frame, std::size_t number);

  // Its position is so uncertain that it may be anywhere. Nothing else may then be asked of it.
  bool IsLost() const { return lost_; }
  const Region& Bounds() const { return bounds_; }  // empty if it is culled
  // Whether a device may draw it as several triangles.
  bool MayBeSplit() const { return clipped_ || corners_ < 3; }
  Word Id() const { return id_; }
  Maybe Front() const { return front_; }
  Author Signature() const;
  std::size_t Leading() const { return vertices_[0]; }
  AtVertices Gather(const Resource& varying, int channel) const;

  Maybe Covers(int x, int y) const;  // a bit for each sample

  // At a place on the screen, or anywhere within `spread` pixels of it. `inside` says that they are
  // wanted only if it is covered.
  Weights WeightsAt(const Eigen::Vector2d& at, bool perspective, bool inside,
                    double spread = 0) const;
  Interval DepthAt(const Eigen::Vector2d& at, bool inside, double spread = 0,
                   bool biased = true) const;
  const AtVertices& W() const { return clip_[3]; }

 private:
  // In 256ths of a pixel: the middle of what a device may snap a coordinate to, and the nearest.
  struct Snapped {
    Eigen::Array3d middle, radius, nearest;
  };

  bool ReadPositions();
  bool Survives();
  void Project();
  void SetUpTriangle();
  void SetUpLine();
  void SetUpPoint();
  void SetBounds(const Eigen::Array3d& x, const Eigen::Array3d& y, double margin);
  void FindPieces();
  void SetBias();

  Eigen::Array3d PlanesAt(const Eigen::Vector2d& at) const {
    return across_ * at.x() + down_ * at.y() + origin_;
  }
  double Displacement(const Eigen::Vector2d& at, const Eigen::Array3d& planes, bool inside) const;
  Interval UnclampedDepthAt(const Eigen::Vector2d& at, bool inside, double spread) const;
  Maybe InSnappedTriangle(const Eigen::Vector2d& at) const;
  Maybe InClippedTriangle(const Eigen::Vector2d& at) const;
  Maybe OnLine(const Eigen::Vector2d& at) const;
  Maybe InPoint(const Eigen::Vector2d& at) const;
  Maybe InClipVolume(const Eigen::Vector2d& at) const;

  const Frame* frame_;
  int corners_;
  Word id_;
  std::array<std::size_t, 3> vertices_{};
  std::array<AtVertices, 4> clip_;  // x, y, z and w
  std::vector<AtVertices> clip_distances_;
  Region bounds_;
  bool lost_ = false;
  bool clipped_ = false;      // a device may cut it, and snap the new vertices
  bool clips_depth_ = false;  // it may reach beyond the near or far plane
  bool behind_ = false;       // a vertex may be behind the eye
  bool sliver_ = false;       // moving its vertices may turn it over
  Maybe drawn_ = Maybe::Surely(1), front_ = Maybe::Surely(1);

  Eigen::Array3d x_, y_;  // on the screen, times w if it is behind
  Snapped snapped_x_, snapped_y_;
  double snap_ = 0;       // how far snapping and the rounding of the setup move a vertex, in pixels
  Eigen::Array3d moves_;  // how far its own uncertainty does, times w
  double slack_ = 0;      // the most of both
  double extent_ = 0;     // the size of the coordinates that a device's planes are evaluated at
  double growth_ = 1;     // of a displacement, as the triangle is deformed

  // Each vertex's weight over w, as planes over the screen. A sliver's are not scaled.
  Eigen::Array3d across_{0, 0, 0}, down_{0, 0, 0}, origin_{0, 0, 0};
  Eigen::Vector2d from_, to_;  // of a line
  Pieces pieces_;
  Interval bias_{0};
};

// Where a sample of a pixel lies on the screen.
Eigen::Vector2d PlaceOfSample(int x, int y, int samples, int sample);

}  // namespace reference::dxbc
