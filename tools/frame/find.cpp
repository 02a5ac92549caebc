#include "frame/find.h"

#include <filesystem>
#include <optional>

#include "frame/reader.h"
#include "frame/writer.h"

namespace glassproof {

std::optional<fs::path> CaptureAt(const fs::path& place) {
  const fs::path job = fs::is_directory(place) ? place / frame::kJobFile : place;
  return frame::IsCapture(job) ? std::optional(job) : std::nullopt;
}

}  // namespace glassproof
