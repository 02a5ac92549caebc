#include "reference/pipeline/rasteriser.h"

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <deque>
#include <functional>
#include <vector>

#include "reference/numeric/parallel.h"
#include "reference/pipeline/interpolator.h"

namespace reference::dxbc {
namespace {

constexpr int kBinWidth = 128, kBinHeight = 32;
constexpr double kMostPixels = 4e9;  // in the bounds of all the primitives of a draw

// The quads of one bin, on their way through the shader.
class Batch {
 public:
  Batch(const Program& program, const Frame& frame, const OutputMerger& merger, Machine& machine,
        const std::function<void()>& start)
      : program_(program),
        frame_(frame),
        merger_(merger),
        machine_(machine),
        start_(start),
        interpolator_(program, frame) {
    machine.evaluate = [this](int lane, Word input_register, int component,
                              const Evaluation& where) {
      interpolator_.Take(runs_[lane].owner->primitive);
      return interpolator_.Evaluate(runs_[lane].pixel, input_register, component, where);
    };
    machine.locate = [this](int lane) {
      return lane < std::ssize(runs_) ? Int3{runs_[lane].pixel.x, runs_[lane].pixel.y, 0}
                                      : Int3{-1, -1, 0};
    };
  }
  Batch(const Batch&) = delete;
  ~Batch() { machine_.evaluate = nullptr, machine_.locate = nullptr; }

  void Draw(Word number, const Region& bin) {
    if (runs_.empty()) owners_.clear();
    const Primitive primitive(frame_, number);
    const Owner& owner = owners_.emplace_back(
        Owner{primitive, frame_.depth_buffer ? primitive.Signature() : Author{}});
    const Region pixels = bin & primitive.Bounds();
    for (int top = pixels.top & ~1; top < pixels.bottom; top += 2) {
      for (int left = pixels.left & ~1; left < pixels.right; left += 2) {
        std::array<Maybe, 4> quad;
        Word any = 0;
        for (int i = 0; i < 4; ++i) {
          if (pixels.Contains(left + i % 2, top + i / 2))
            quad[i] = primitive.Covers(left + i % 2, top + i / 2);
          any |= quad[i].can;
        }
        for (int sample = 0; any && sample < (per_sample_ ? frame_.samples : 1); ++sample)
          Add(owner, left, top, quad, per_sample_ ? sample : -1);
      }
    }
    if (runs_.empty() || runs_.back().owner != &owner) owners_.pop_back();
  }

  void Flush() {
    if (runs_.empty()) return;
    start_();
    Lanes& lanes = machine_.Threads();
    const Owner* taken = nullptr;
    for (int lane = 0; lane < lanes.Count(); ++lane) {
      const Run* run = lane < std::ssize(runs_) ? &runs_[lane] : nullptr;
      const Maybe shaded = run ? !!run->fragment.samples : Maybe{};
      // Only what the shader does beside its outputs needs to know that it may not run.
      if (!shaded.can || (!shaded.must && !program_.uavs.empty()))
        lanes.At(Program::kDiscarded, 0).Set(lane, (!shaded).Truth());
      if (!run || (!shaded.can && !program_.takes_derivatives)) {
        lanes.Send(lane, static_cast<Word>(program_.code.size()));
        continue;
      }
      if (taken != run->owner) interpolator_.Take((taken = run->owner)->primitive);
      interpolator_.Fill(run->pixel, lanes, lane);
    }
    lanes.Regroup();
    machine_.Run();
    for (int lane = 0; const Run& run : runs_) {
      if (run.fragment.samples.can)
        merger_.Merge(run.fragment, run.owner->primitive, run.owner->author, lanes, lane);
      ++lane;
    }
    runs_.clear();
    while (owners_.size() > 1) owners_.pop_front();
  }

 private:
  struct Owner {
    Primitive primitive;
    Author author;
  };
  struct Run {
    const Owner* owner;
    Pixel pixel;
    Fragment fragment;
  };

  void Add(const Owner& owner, int left, int top, const std::array<Maybe, 4>& covered, int sample) {
    const Maybe mask =
        Maybe::Surely(frame_.state.sample_mask & (sample < 0 ? kTrue : 1u << sample));
    std::array<Fragment, 4> quad;
    int drawing = 0;
    for (int i = 0; i < 4; ++i) {
      quad[i] = {left + i % 2, top + i / 2, covered[i] & mask};
      if (quad[i].samples.can && merger_.TestsEarly())
        merger_.Test(quad[i], owner.primitive, owner.author);
      drawing += quad[i].samples.can != 0;
    }
    for (int i = 0; i < 4 && drawing > 0 && shades_; ++i) {
      const bool draws = quad[i].samples.can != 0;
      if (!draws && !program_.takes_derivatives) continue;
      const bool helps = program_.takes_derivatives && drawing > draws;
      const bool whole = std::popcount(quad[i].samples.must) == frame_.samples && !may_hide_;
      runs_.push_back({&owner, {quad[i].x, quad[i].y, sample, covered[i], helps, whole}, quad[i]});
    }
    if (std::ssize(runs_) + 4 > machine_.Threads().Count()) Flush();
  }

  const Program& program_;
  const Frame& frame_;
  const OutputMerger& merger_;
  Machine& machine_;
  const std::function<void()>& start_;
  Interpolator interpolator_;
  bool per_sample_ = RunsPerSample(program_);
  bool shades_ = program_.code.size() > 1 || !program_.outputs.empty();
  // A device may also run a test before the shader where we must run it after.
  bool may_hide_ = !merger_.TestsEarly() &&
                   (frame_.state.depth_test != Comparison::Always || frame_.state.stencil);
  std::deque<Owner> owners_;
  std::vector<Run> runs_;  // by lane
};

}  // namespace

Rasteriser::Rasteriser(const Program& program, const Invocation& invocation)
    : program_(program), frame_(invocation), bounds_(frame_.Primitives()) {
  std::atomic<bool> lost = false;
  ForEachRun(bounds_.size(), [&](std::size_t first, std::size_t end) {
    for (std::size_t number = first; number < end; ++number) {
      const Primitive primitive(frame_, number);
      bounds_[number] = primitive.Bounds();
      if (primitive.IsLost()) lost = true;
    }
  });
  lost_ = lost;
  if (lost_ && !program.uavs.empty())
    throw Refusal("its vertices may be anywhere, so nothing can be said of its UAVs");
  double pixels = 0;
  for (const Region& bounds : bounds_) pixels += static_cast<double>(bounds.Area());
  if (pixels > kMostPixels)
    throw Refusal("the boxes around its primitives hold more than 4 billion pixels");
}

std::size_t Rasteriser::Bin(const Region& rows) {
  const int columns = (rows.right + kBinWidth - 1) / kBinWidth;
  bins_.clear();
  for (int top = rows.top; top < rows.bottom; top += kBinHeight) {
    for (int left = 0; left < rows.right; left += kBinWidth)
      bins_.push_back({rows & Region{left, top, left + kBinWidth, top + kBinHeight}});
  }
  for (Word number = 0; number < bounds_.size(); ++number) {
    const Region part = (bounds_[number] & rows).Moved(0, -rows.top);
    if (part.Empty()) continue;
    Region{part.left / kBinWidth, part.top / kBinHeight, (part.right - 1) / kBinWidth + 1,
           (part.bottom - 1) / kBinHeight + 1}
        .ForEach([&](int x, int y) { bins_[y * columns + x].primitives.push_back(number); });
  }
  std::erase_if(bins_, [](const OfBin& bin) { return bin.primitives.empty(); });
  return bins_.size();
}

void Rasteriser::Draw(std::size_t bin, const OutputMerger& merger, Machine& machine,
                      const std::function<void()>& start) const {
  Batch batch(program_, frame_, merger, machine, start);
  for (const Word number : bins_[bin].primitives) batch.Draw(number, bins_[bin].pixels);
  batch.Flush();
}

}  // namespace reference::dxbc
