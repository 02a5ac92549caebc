#include "frame/find.h"

#include <filesystem>
#include <optional>

#include "frame/reader.h"
#include "frame/writer.h"

namespace glassproof {

std::optional<fs::path> CaptureAt(const fs::path& place) {
  const fs::path job = fs::is_directory(place) ? place / frame::kJobFile : place;
  if (job != place && !fs::exists(job) && fs::exists(place / "contents.bin") &&
      fs::exists(place / "shaders"))
    throw InputError("{}: is a capture that lacks its {}. Copy all of the folder.", place,
                     frame::kJobFile);
  return frame::IsCapture(job) ? std::optional(job) : std::nullopt;
}

}  // namespace glassproof
