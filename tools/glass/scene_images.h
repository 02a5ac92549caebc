// The identities of the images that a scene starts from and builds up, from the scene alone.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "judge/oracle.h"
#include "reference/types/scene.h"

namespace glassproof {

// Identifies pictures by their pixels, reading each once.
class PictureIds {
 public:
  ImageId Of(const std::shared_ptr<const Image8>& picture);
  Region Painted(const std::shared_ptr<const Image8>& picture);

 private:
  std::map<std::shared_ptr<const Image8>, std::uint64_t> hashes_;
  std::map<std::shared_ptr<const Image8>, Region> painted_;
};

struct SceneImages {
  SceneImages(const Scene& of, PictureIds& ids);

  Region Bounds() const { return scene.Bounds(); }
  const ImageId& Background() const { return frames.front(); }

  const Scene& scene;
  PictureIds& pictures;
  std::vector<std::uint64_t> elements;  // a hash of each, and of the light
  // Entry i is the frame below element i, and the last is the finished frame. An element that lies
  // outside the frame may be culled, so it leaves the identity as it was. Whether its shadow should
  // have reached in is for the check of the finished frame to say.
  std::vector<ImageId> frames;
};

}  // namespace glassproof
