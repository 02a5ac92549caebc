// Scene files, as docs/scenes.md describes them. Failures throw InputError.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/files.h"
#include "reference/types/scene.h"

namespace glassproof {

// Of a spotlight that a scene has without saying how bright it is.
inline constexpr float kDefaultSpotlightIntensity = 0.35f;

// Reads a scene with its images. `read`, if given, receives every file that it was made from.
Scene ReadScene(const fs::path& file, std::vector<fs::path>* read = nullptr);

// The same for the bytes of `file`, already in memory.
Scene ParseScene(std::string_view bytes, const fs::path& file,
                 std::vector<fs::path>* read = nullptr);

// Writes a scene that reads back the same, with its images as PNG files beside it.
// Colours are rounded to 8 bits, and values that are the default are left out.
void WriteScene(const fs::path& file, const Scene& scene);

// The files that WriteScene would write: their bytes by their names, and their paths.
NamedFiles EncodeScene(const fs::path& file, const Scene& scene);
std::vector<fs::path> SceneFiles(const fs::path& file, const Scene& scene);

// The folder of the built-in fixtures, found from the running program's own place.
fs::path BuiltInFixtures();

struct SceneFile {
  std::string name;  // its path within the folder that was given, without ".json"
  fs::path file;
  bool built_in = false;
};

// The scenes in the given files and folders, or the built-in fixtures, whose names match `filter`.
// Finding none is an InputError.
std::vector<SceneFile> FindScenes(const std::vector<fs::path>& places,
                                  const std::string& filter = "*");

}  // namespace glassproof
