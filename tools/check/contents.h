// Makes a job's resources, in the shape that a shader declares.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "check/test_data.h"

namespace glassproof {

// How a pass uses a resource.
struct Slot {
  const dxbc::Binding& binding;
  bool written = false;
  dxbc::Int3 size;               // the job's, for one that has none of its own
  std::optional<Format> format;  // for one that has none of its own
};

// Whether a shader's resource of that type can be read from the format, or written to it.
bool Suits(const Format& format, const dxbc::Binding& binding);

// These throw InputError, which names the resource as `name`.

// From its file or its numbers. What its format cannot hold of them goes into `notes`.
dxbc::Resource LoadResource(const std::string& name, const JobResource& given, const Slot& slot,
                            std::vector<std::string>& notes);

// Of one that has neither: with test data, or else with no contents.
dxbc::Resource MakeResource(const std::string& name, const JobResource& given, const Slot& slot,
                            const std::optional<TestData>& data);

// In texels, with its layers or slices last. Raw bytes and a .cube have none. No texel is decoded.
std::optional<dxbc::Int3> SizeOfFile(const fs::path& file);

}  // namespace glassproof
