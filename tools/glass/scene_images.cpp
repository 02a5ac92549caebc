#include "glass/scene_images.h"
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>

#include "io/hash.h"
#include "reference/glass/panel.h"
#include "reference/types/parameters.h"

namespace glassproof {
namespace {

bool InFrame(const PanelElement& panel, const Region& frame) {
  const auto [x, y, width, height] = panel.rect;
  return !frame.Empty() && x < frame.right && y < frame.bottom && frame.left < double{x} + width &&
         frame.top < double{y} + height;
}

bool InFrame(const LayerElement& layer, const Region& frame) {
  const Image8& image = *layer.image;
  for (int j = 0; j < image.Height(); ++j) {
    const double y = layer.rect.y + (j + 0.5) * layer.rect.height / image.Height();
    for (int i = 0; i < image.Width() && y > frame.top && y < frame.bottom; ++i) {
      const double x = layer.rect.x + (i + 0.5) * layer.rect.width / image.Width();
      if (image(i, j)[3] > 0 && x > frame.left && x < frame.right) return true;
    }
  }
  return false;
}

template <class Element>
void AddTo(Hash& hash, Element element) {
  const auto add_rect = [&](const Rect& rect) {
    hash.Add({rect.x, rect.y, rect.width, rect.height});
  };
  add_rect(element.rect);
  detail::ForEachParameter(element.config, [&]<class T>(const auto&, const T& value, const T&) {
    if constexpr (std::is_same_v<T, std::optional<Rect>>) {
      if (value) add_rect(*value);
    } else {
      hash.Add(std::as_bytes(std::span(&value, 1)));
    }
  });
}

}  // namespace

ImageId PictureIds::Of(const std::shared_ptr<const Image8>& picture) {
  if (!picture) return {};
  const auto [entry, is_new] = hashes_.try_emplace(picture);
  if (is_new) entry->second = HashOf(picture->Width(), std::as_bytes(picture->Pixels()));
  return {entry->second, "picture"};
}

Region PictureIds::Painted(const std::shared_ptr<const Image8>& picture) {
  const auto [entry, is_new] = painted_.try_emplace(picture);
  if (is_new) entry->second = PaintedRegion(*picture);
  return entry->second;
}

SceneImages::SceneImages(const Scene& of, PictureIds& ids) : scene(of), pictures(ids) {
  Hash frame =
      Hash().Add(HashOf(scene.width, scene.height, pictures.Of(scene.background_image).hash));
  frame.Add({scene.background.r, scene.background.g, scene.background.b, scene.background.a});
  if (scene.target) frame.Add(std::as_bytes(std::span(&*scene.target, 1)));
  frames.push_back({frame.Value(), "background"});

  const auto add = [&]<class Element>(const Element& element) {
    Hash hash = Hash().Add({scene.light_angle});
    AddTo(hash, element);
    const Region shown = reference::Clipped(element.config.clip, Bounds());
    bool visible = false;
    if constexpr (std::is_same_v<Element, LayerElement>) {
      hash.Add(pictures.Of(element.image).hash);
      visible = !reference::IsEmpty(element.rect) && InFrame(element, shown);
    } else {
      for (const PanelElement& member :
           reference::MembersOf(scene, static_cast<int>(elements.size()))) {
        if (member.config.group != 0) AddTo(hash, member);
        visible |= InFrame(member, shown);
      }
    }

    const std::string name = "frame after element " + std::to_string(elements.size());
    frames.push_back(visible ? ImageId{frame.Add(hash.Value()).Value(), name} : frames.back());
    elements.push_back(hash.Value());
  };
  for (const SceneElement& element : scene.elements) std::visit(add, element);
}

}  // namespace glassproof
