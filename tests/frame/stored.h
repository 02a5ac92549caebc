// A frame of the sample program, which an NVIDIA H200 drew:
//   glassproof capture --draws 10:20 -o stored -- frame_sample.exe offscreen samples=4 width=96
//   height=56
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "frame/check/frame_check.h"
#include "tests/io/scratch.h"

namespace glassproof::frame {

// With a copy of that frame in its folder.
class StoredFrame : public ScratchTest {
 protected:
  StoredFrame() {
    const fs::path from = PathFromUtf8(GLASSPROOF_STORED) / "capture-1";
    for (const auto& entry : fs::recursive_directory_iterator(from)) {
      if (entry.is_regular_file())
        WriteFile(folder / entry.path().lexically_relative(from), ReadFile(entry, 1 << 20));
    }
  }

  // Of the first place where its job has that text.
  void Edit(std::string_view text, std::string_view replacement) const {
    std::string job = ReadFile(In("job.json"), 1 << 20);
    ASSERT_TRUE(Contains(job, text));
    Write("job.json", job.replace(job.find(text), text.size(), replacement));
  }

  FrameResult Check(const FrameSettings& settings = {}) const {
    const CaptureFile capture(In("job.json"));
    Shaders shaders(capture);
    return CheckFrame(capture, shaders, RecordingOf(capture), settings);
  }
};

}  // namespace glassproof::frame
