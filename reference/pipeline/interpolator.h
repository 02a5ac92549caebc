// The inputs of a pixel shader, from the vertices of a primitive.
#pragma once

#include <vector>

#include "reference/machine/machine.h"
#include "reference/pipeline/primitive.h"

namespace reference::dxbc {

// The floats that hold all of an interval.
Value Outward(const Interval& interval);

// Whether a shader runs once for each sample.
bool RunsPerSample(const Program& program);

// One run of the shader.
struct Pixel {
  int x = 0, y = 0;
  int sample = -1;     // unless it runs for all of them
  Maybe covered;       // by the primitive, whatever the tests say
  bool helps = false;  // its values count even where it is not covered
  bool whole = false;  // each of its samples is covered, and passes the tests before the shader
};

class Interpolator {
 public:
  Interpolator(const Program& program, const Frame& frame);

  // For all that follows.
  void Take(const Primitive& primitive);
  void Fill(const Pixel& pixel, Lanes& lanes, int lane) const;
  Value Evaluate(const Pixel& pixel, Word input_register, int component,
                 const Evaluation& where) const;

 private:
  enum class Source { Vertices, Position, Front, PrimitiveId, SampleIndex, Zero };

  // One component of an input.
  struct Input {
    Word in_register;
    int component, channel;
    Interpolation interpolation;
    Source source;
    const Resource* varying;
    AtVertices numbers;
  };
  struct Place {
    Eigen::Vector2d at;
    double spread;
    bool inside;
  };

  Place PlaceOf(const Pixel& pixel, Interpolation interpolation) const;
  Weights WeightsAt(const Place& place, Interpolation interpolation) const;
  Value PositionAt(const Place& place, int channel) const;

  const Frame& frame_;
  const Primitive* primitive_ = nullptr;
  std::vector<Input> inputs_;  // those of one interpolation are together
  bool reads_coverage_;
};

}  // namespace reference::dxbc
