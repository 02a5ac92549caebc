// What the tests of files have in common.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

#include "io/files.h"
#include "reference/types/image.h"

namespace glassproof {

// An empty folder, whose name is not ASCII.
struct Scratch {
  Scratch() { fs::create_directories(folder); }
  Scratch(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  fs::path In(std::string_view name) const { return folder / PathFromUtf8(name); }

  fs::path Write(std::string_view name, std::string_view bytes) const {
    WriteFile(In(name), bytes);
    return In(name);
  }

  const fs::path folder = fs::temp_directory_path() /
                          PathFromUtf8("glassproof 玻璃 " + std::to_string(std::random_device()()));
};

class ScratchTest : public testing::Test, public Scratch {};

// The message of the InputError that `action` throws.
template <class Action>
std::string Refusal(Action action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "(not refused)";
}

inline testing::AssertionResult Contains(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "no \"" << part << "\" in: " << text;
}

inline Image8 Noise(int width, int height) {
  std::minstd_rand random(1);
  Image8 image(width, height);
  for (Rgba8& pixel : image.Pixels()) {
    for (std::uint8_t& channel : pixel) channel = static_cast<std::uint8_t>(random() >> 8);
  }
  return image;
}

}  // namespace glassproof
