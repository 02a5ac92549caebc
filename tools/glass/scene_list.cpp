#include <algorithm>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>
#include <vector>

#include "glass/scene_file.h"
#include "io/image_file.h"
#include "io/text.h"

namespace glassproof {
namespace {

// What the program's own commands write is no scene.
bool LooksLikeScene(const fs::path& file) {
  const std::string name = Lowercase(ToUtf8(file.filename()));
  return name.ends_with(".json") && name != "results.json" && name != "bench.json" &&
         name != "mutants.json";
}

void AddFolder(std::vector<SceneFile>& scenes, const fs::path& folder, bool built_in) {
  const auto first = std::ssize(scenes);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_directory() || !LooksLikeScene(entry.path())) continue;
    const std::string name = ToUtf8(entry.path().lexically_relative(folder).replace_extension());
    scenes.push_back({name, entry.path(), built_in});
  }
  if (std::ssize(scenes) == first) throw InputError("{}: holds no scene (*.json)", folder);
  std::ranges::sort(scenes.begin() + first, scenes.end(), {}, &SceneFile::name);
}

}  // namespace

fs::path BuiltInFixtures() {
  fs::path folder = ProgramPath().parent_path().parent_path() / "share" / "glassproof" / "fixtures";
  if (!fs::is_directory(folder)) throw InputError("{}: the built-in fixtures are missing", folder);
  return folder;
}

std::vector<SceneFile> FindScenes(const std::vector<fs::path>& places, const std::string& filter) {
  std::vector<SceneFile> scenes;
  if (places.empty()) AddFolder(scenes, BuiltInFixtures(), true);
  for (const fs::path& place : places) {
    if (!fs::exists(place))
      throw InputError("{}: {}", place, WhyMissing(place, "no such file or folder"));
    if (fs::is_directory(place)) {
      AddFolder(scenes, place, false);
    } else if (IsImageName(place)) {
      throw InputError(
          "{}: is an image, not a scene. To compare two images, use: glassproof diff A B", place);
    } else {
      scenes.push_back({ToUtf8(place.stem()), place});
    }
  }
  std::erase_if(scenes, [&](const SceneFile& scene) {
    return !MatchesGlob(filter, scene.name) && !MatchesGlob(filter, scene.name + ".json");
  });
  if (scenes.empty()) throw InputError("no scene's name matches " + Quoted(filter));

  // Scenes of one name from different places go by their paths.
  std::vector<std::string> names;
  for (const SceneFile& scene : scenes) names.push_back(scene.name);
  std::ranges::sort(names);
  for (SceneFile& scene : scenes) {
    if (std::ranges::equal_range(names, scene.name).size() > 1) {
      scene.name = ToUtf8(fs::path(scene.file).replace_extension());
    }
  }
  return scenes;
}

}  // namespace glassproof
