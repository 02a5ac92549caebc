#include "capture/destination.h"

#include <cstddef>
#include <filesystem>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include "frame/reader.h"
#include "frame/writer.h"
#include "io/json_file.h"

namespace glassproof::capture {

Destination::Destination(fs::path folder)
    : folder_(std::move(folder)), is_new_(!fs::exists(folder_)) {
  EarlierFiles();
  MakeFolder(Scratch());
  if (lock_.emplace(Scratch() / "lock").HeldElsewhere())
    throw InputError("{}: another capture is being written there", folder_);
  for (const fs::directory_entry& left : fs::directory_iterator(Scratch())) {
    if (left.path().filename() != "lock") fs::remove_all(left.path());
  }
}

Destination::~Destination() {
  std::error_code ignored;
  lock_.reset();
  fs::remove_all(Scratch(), ignored);
  if (is_new_) fs::remove(folder_, ignored);  // if it is empty
}

// Refuses a folder in which a name that a capture needs is taken by anything else.
std::vector<fs::path> Destination::EarlierFiles() const {
  const fs::path job = folder_ / frame::kJobFile;
  std::vector<fs::path> files, taken{job, folder_ / frame::kContentsFile};
  try {
    if (frame::IsCapture(job)) files = frame::CaptureFile(job).Files();
  } catch (const InputError& error) {
    throw NameIsTaken("{}. Remove that capture, or give another folder.", error.what());
  }
  if (fs::is_directory(folder_ / "shaders")) {
    for (const fs::directory_entry& one : fs::directory_iterator(folder_ / "shaders")) {
      if (one.path().extension() == ".cso") taken.push_back(one.path());
    }
  } else {
    taken.push_back(folder_ / "shaders");
  }
  FileSet earlier;
  earlier.Add(files);
  for (const fs::path& file : taken) {
    if (fs::exists(file) && !earlier.Contains(file))
      throw NameIsTaken("{}: is no part of an earlier capture. Give another folder.", file);
  }
  return files;
}

bool Destination::Commit(const frame::Heading& heading) {
  const fs::path journal_file = Scratch() / frame::kJournalFile;
  const std::string journal = fs::exists(journal_file) ? ReadFile(journal_file, kMaxJsonBytes) : "";
  if (const std::size_t call = journal.find("\ncalls ");
      call == journal.npos || journal.find('\n', call + 1) == journal.npos)
    return false;
  WriteFile(Scratch() / frame::kJobFile, JobText(heading, journal));
  const std::vector<fs::path> files = frame::CaptureFile(Scratch() / frame::kJobFile).Files();

  const DeferInterrupt together;
  for (const fs::path& file : EarlierFiles()) fs::remove(file);
  for (auto file = files.rbegin(); file != files.rend(); ++file) {  // the job is last
    const fs::path to = folder_ / file->lexically_relative(Scratch());
    MakeFolder(to.parent_path());
    if (fs::exists(*file)) fs::rename(*file, to);  // two shaders may share one
  }
  return true;
}

}  // namespace glassproof::capture
