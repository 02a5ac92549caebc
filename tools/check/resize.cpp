// A job at another resolution.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "check/chain.h"
#include "check/dispatch.h"
#include "check/names.h"

namespace glassproof {
namespace {

using dxbc::Int3, dxbc::Resource;

bool IsPicture(const Resource& resource) {
  return resource.Axes() == 2 && !resource.IsCube() && !resource.format.IsCompressed();
}

Resource Stretched(const Resource& picture, const Int3& size) {
  Resource stretched = picture.Shape();
  stretched.size = {size[0] * picture.samples, size[1], picture.size[2]}, stretched.mips = 1;
  stretched.Allocate();
  const Region from = picture.Bounds(), to = stretched.Bounds();
  to.ForEach([&](int x, int y) {
    std::memcpy(stretched.BytesOf(stretched.ElementAt(x, y)),
                picture.BytesOf(picture.ElementAt(x * from.Width() / to.Width(),
                                                  y * from.Height() / to.Height())),
                picture.ElementBytes());
  });
  if (picture.mips > 1) GenerateMips(stretched);
  return stretched;
}

class Resizer {
 public:
  Resizer(LoadedJob& loaded, const Int3& from, const Int3& to, std::vector<std::string>& notes)
      : loaded_(loaded), from_(from), to_(to), notes_(notes) {}

  void Resize(const std::vector<BoundPass>& passes) {
    loaded_.job.size = to_;
    for (std::size_t i = 0; i < passes.size(); ++i) {
      JobPass& pass = loaded_.job.passes[i];
      bool any = false;
      for (const auto& [name, resource] : passes[i].resources)
        any |= ResizeResource(pass, passes[i], name, *resource);
      ResizeConstants(pass, loaded_.shaders[i]);
      if (any) ResizeCall(pass, loaded_.shaders[i]);
      pass.expected.clear();
    }
  }

 private:
  double Ratio(int axis) const { return 1.0 * to_[axis] / from_[axis]; }
  void Note(const std::string& what) { AddOnce(notes_, what + " is scaled with the resolution."); }

  // Of the picture's size, or of one of its mips. Else nothing.
  std::optional<Int3> Following(int width, int height) const {
    for (int by = 1; by <= 64; by *= 2) {
      for (const int up : {0, by - 1}) {
        const auto part = [&](const Int3& whole) {
          return Int3{std::max((whole[0] + up) / by, 1), std::max((whole[1] + up) / by, 1), 1};
        };
        if (part(from_) == Int3{width, height, 1}) return part(to_);
      }
    }
    return {};
  }

  // Whether it follows the resolution. A mesh's textures do not.
  bool ResizeResource(const JobPass& pass, const BoundPass& bound, const std::string& name,
                      const Resource& resource) {
    if (const auto known = follows_.find(name); known != follows_.end()) return known->second;
    const bool written = std::ranges::count(bound.outputs, name, &BoundPass::Output::resource) > 0;
    std::optional<Int3> size =
        IsPicture(resource) ? Following(resource.Width(), resource.size[1]) : std::nullopt;
    const auto listed = loaded_.job.resources.find(name);
    if (listed == loaded_.job.resources.end()) return size.has_value();
    if (!written && (pass.follows_vertices || pass.draw.HasMesh() || size != to_)) size.reset();
    if (!(follows_[name] = size.has_value())) return false;

    JobResource& given = listed->second;
    (*size)[2] = resource.size[2];
    if (given.HasContents()) given.held = std::make_shared<Resource>(Stretched(resource, *size));
    if (given.HasContents() || given.size) given.size = size, Note(name);
    return true;
  }

  // Those that hold the picture's size, or a texel's, and are used as that.
  void ResizeConstants(JobPass& pass, const CompiledShader& shader) {
    for (const auto& [name, index, slot, constant] : GivenNumbers(pass, shader.program)) {
      const auto use = shader.uses.constants.find({slot, constant.offset});
      if (use != shader.uses.constants.end() &&
          ResizeNumber(pass.constants[name][index], use->second,
                       std::max(use->second.use, SuggestedUse(constant.name))))
        Note(name);
    }
  }

  bool ResizeNumber(double& number, const ConstantUse& use, Use as) const {
    if (as < Use::Texel || as > Use::Bound) return false;
    for (const int axis : {use.axis % 2, 1 - use.axis % 2}) {
      if (number == from_[axis]) return number = to_[axis], true;
      if (std::abs(number * from_[axis] - 1) < 1e-3) return number = 1.0 / to_[axis], true;
    }
    if (number != 1.0 * from_[0] * from_[1]) return false;
    return number = 1.0 * to_[0] * to_[1], true;
  }

  void ResizeCall(JobPass& pass, const CompiledShader& shader) {
    if (auto& groups = pass.groups) {
      const auto [width, height, depth] = shader.program.group_size;
      const bool in_a_row = !shader.uses.group_axes[1];
      const bool covers_all =
          in_a_row && 1.0 * (*groups)[0] * width * height >= 1.0 * from_[0] * from_[1];
      for (int axis = 0; axis < (in_a_row ? 1 : 2); ++axis) {
        const double scaled = (*groups)[axis] * Ratio(axis) * (covers_all ? Ratio(1) : 1);
        (*groups)[axis] = static_cast<Word>(std::min<double>(std::ceil(scaled), kMaxGroups));
      }
      Note("The dispatch of " + pass.name);
    }
    const auto across = static_cast<float>(Ratio(0)), down = static_cast<float>(Ratio(1));
    if (auto& view = pass.state.viewport)
      view->left *= across, view->width *= across, view->top *= down, view->height *= down;
    const auto scaled = [this](int at, int axis) {
      return static_cast<int>(std::lround(at * Ratio(axis)));
    };
    if (auto& box = pass.state.scissor)
      box = {scaled(box->left, 0), scaled(box->top, 1), scaled(box->right, 0),
             scaled(box->bottom, 1)};
  }

  LoadedJob& loaded_;
  Int3 from_, to_;
  std::vector<std::string>& notes_;
  std::map<std::string, bool> follows_;  // of the job's resources that have been seen
};

}  // namespace

LoadedJob Resized(const LoadedJob& loaded, const Int3& size, const Device& device,
                  std::vector<std::string>& notes) {
  const std::vector<BoundPass> passes = std::move(BindOnDevice({&loaded}, device)[0]);
  // Without a size of its own, a job has that of the largest picture that it draws or filters.
  Int3 own{1, 1, 1};
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const JobPass& pass = loaded.job.passes[i];
    const auto consider = [&](int width, int height) {
      if (1.0 * width * height > 1.0 * own[0] * own[1]) own = {width, height, 1};
    };
    if (pass.wanted || loaded.shaders[i].bytecode.empty()) continue;  // a shadow map is no picture
    consider(passes[i].sizes.picture[0], passes[i].sizes.picture[1]);
    for (const auto& [name, resource] : passes[i].resources) {
      if (IsPicture(*resource) && !pass.follows_vertices && !pass.draw.HasMesh())
        consider(resource->Width(), resource->size[1]);
    }
  }
  LoadedJob resized = loaded;
  Resizer(resized, loaded.job.size.value_or(own), size, notes).Resize(passes);
  return resized;
}

}  // namespace glassproof
