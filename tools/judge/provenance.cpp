#include "judge/provenance.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

namespace glassproof {

void Provenance::Note(TextureHandle texture, const ImageId& id, const SharedReadback& pixels) {
  textures_[texture] = {id, frame_, pixels};
}

std::string Provenance::Mismatch(const RecordedPass& pass, const Oracle& oracle) const {
  for (const auto& [name, wanted] : oracle.inputs) {
    const auto bound = pass.inputs.find(name);
    const auto held = bound == pass.inputs.end() ? textures_.end() : textures_.find(bound->second);
    if (held != textures_.end() && held->second.id.hash == wanted.hash) continue;

    std::string text = "input \"" + name + "\" should be the " + wanted.name + ", but ";
    if (bound == pass.inputs.end()) return text + "is not bound";
    if (held == textures_.end()) return text + "no pass has written it";
    const Contents& found = held->second;
    text += "is the " + found.id.name;
    if (found.frame != frame_) {
      return text + " as it was in frame " + std::to_string(found.frame) + "; this is frame " +
             std::to_string(frame_);
    }
    return found.id.name == wanted.name ? text + ", made from other values" : text;
  }
  for (const auto& [name, texture] : pass.inputs) {
    if (std::ranges::count(oracle.inputs, name, &NamedImage::name) == 0) {
      return "input \"" + std::string(name) + "\" is bound, but the reference reads no such image";
    }
  }
  return {};
}

std::map<std::string, SharedReadback> Provenance::Images(const RecordedPass& pass,
                                                         const Oracle& oracle) const {
  std::map<std::string, SharedReadback> images;
  for (const auto& [name, id] : oracle.inputs)
    images[name] = textures_.at(pass.inputs.at(name)).pixels;
  for (const auto& [name, id] : oracle.also_reads) {
    if (kept_.contains(id.hash)) images[name] = kept_.at(id.hash);
  }
  std::erase_if(images, [](const auto& image) { return !image.second; });
  return images;
}

}  // namespace glassproof
