#pragma once

#include <cstdint>
#include <map>
#include <string>
#include "judge/oracle.h"

namespace glassproof {

// Which image each texture holds, and which frame put it there.
class Provenance {
 public:
  void NextFrame() { ++frame_; }

  // `pixels` may be null, if no oracle will read them.
  void Note(TextureHandle texture, const ImageId& id, const SharedReadback& pixels = {});
  // Holds on to an image, whatever becomes of its texture.
  void Keep(const ImageId& id, const SharedReadback& pixels) { kept_[id.hash] = pixels; }

  // Why a pass's inputs are not the images that its oracle expects. Empty if they are.
  std::string Mismatch(const RecordedPass& pass, const Oracle& oracle) const;

  // The pixels of the images that an oracle reads, by name. There must be no mismatch.
  std::map<std::string, SharedReadback> Images(const RecordedPass& pass,
                                               const Oracle& oracle) const;

 private:
  struct Contents {
    ImageId id;
    int frame;
    SharedReadback pixels;
  };

  std::map<TextureHandle, Contents> textures_;
  std::map<std::uint64_t, SharedReadback> kept_;
  int frame_ = 0;
};

}  // namespace glassproof
