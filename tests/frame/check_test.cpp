#include <algorithm>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "frame/check/footprint.h"
#include "frame/check/validation.h"
#include "frame/layout.h"
#include "frame/runs.h"
#include "frame/writer.h"
#include "tests/frame/stored.h"

namespace glassproof::frame {
namespace {

TEST_F(StoredFrame, AnotherCardsWorkIsJudgedWithoutIt) {
  const FrameResult result = Check();
  EXPECT_EQ(result.Verdict(), Outcome::Passed);
  EXPECT_EQ(result.judged, 10u);
  EXPECT_GT(result.proved, 0.9);
  EXPECT_TRUE(result.hazards.empty());
  EXPECT_EQ(std::ranges::count(result.culprits, 0u), 96 * 56);
}

// Has the device go wrong in one call, and in no other.
class FaultyDevice : public StoredFrame {
 protected:
  using Fault =
      std::function<void(std::string& after, const std::string& before, const Layout& layout)>;

  // Of the first subresource that the call changes.
  FrameResult CheckWith(Word number, const Fault& fault, FrameSettings settings = {}) const {
    const Call& faulty = capture_[Id<Call>{number}];
    settings.only = [&](const Call& call) { return &call == &faulty; };
    Shaders shaders(capture_);
    const auto witness = [&](const Call& call, Store& store) {
      Effects effects = RecordedEffects(capture_, call);
      if (&call != &faulty) return effects;
      auto& [subresource, runs] = *effects.changes.begin();
      std::string after = store[subresource];
      ApplyRuns(runs, after);
      fault(after, store[subresource], Layout(capture_[subresource.resource], subresource.index));
      runs = RunsBetween(store[subresource], after);
      return effects;
    };
    return CheckFrame(capture_, shaders, witness, settings);
  }

  void ExpectEachCallCaught(const Fault& fault) const {
    int tried = 0;
    for (Word number = 1; number <= capture_.All<Call>().size(); ++number) {
      const Call& call = capture_[Id<Call>{number}];
      if (call.changes.empty() || call.verb >= Verb::GenerateMips) continue;
      const FrameResult result = CheckWith(number, fault);
      EXPECT_EQ(result.FirstFailure(), number) << Label(call);
      EXPECT_EQ(result.calls[number - 1].party, Party::Driver) << Label(call);
      ++tried;
    }
    EXPECT_GE(tried, 13);
  }

  const CaptureFile capture_{In(kJobFile)};
};

TEST_F(FaultyDevice, ThatSkipsACallIsCaught) {
  ExpectEachCallCaught(
      [](std::string& after, const std::string& before, const Layout&) { after = before; });
}

// Most calls touch no corner, so this is outside their tiles.
TEST_F(FaultyDevice, ThatSpoilsOnePixelInACornerIsCaught) {
  ExpectEachCallCaught([](std::string& after, const std::string&, const Layout& layout) {
    after[after.size() - layout.element + 1] ^= 0x20;
  });
}

TEST_F(FaultyDevice, HasItsCallSavedAsASmallJobThatFailsToo) {
  const Word last = static_cast<Word>(capture_.All<Call>().size());
  const auto save = [this](Word, const NamedFiles& files) {
    WriteTogether(In("saved"), files);
    return "saved/job.json";
  };
  const FrameResult result =
      CheckWith(last,
                [](std::string& after, const std::string&, const Layout& layout) {
                  after[25 * layout.row + 4 * 8] ^= 0x40;
                },
                {.save = save});
  EXPECT_EQ(result.culprits[25 * 96 + 8], last);
  EXPECT_EQ(std::ranges::count(result.culprits, last), 1);
  ASSERT_TRUE(result.calls.back().picture);
  EXPECT_EQ(result.calls.back().picture->result.failure->worst_y, 25);

  const CaptureFile saved(In("saved/job.json"));
  Shaders shaders(saved);
  const FrameResult again = CheckFrame(saved, shaders, RecordingOf(saved), {});
  ASSERT_EQ(again.calls.size(), 1u);
  EXPECT_EQ(again.calls[0].reason, result.calls.back().reason);
  EXPECT_EQ(saved.All<Shader>().size(), 2u);
}

// The cube is drawn into samples, which are resolved, blurred and tone mapped.
TEST_F(StoredFrame, ABadPixelOfTheFinalPictureLeadsToTheCallThatFirstMadeIt) {
  Edit("[36,0,0]", "[6,30,0]");
  const FrameResult result = Check();
  const Word first = result.FirstFailure();
  ASSERT_EQ(first, 5u);
  EXPECT_EQ(std::ranges::count(result.calls, CallVerdict::Failed, &CallResult::verdict), 1);
  EXPECT_GT(std::ranges::count(result.culprits, first), 20);
  for (std::size_t i = 0; i < result.culprits.size(); ++i) {
    if (result.culprits[i] == 0) continue;
    EXPECT_EQ(result.culprits[i], first);
    EXPECT_GT(result.writers[i], first);
  }
}

TEST_F(StoredFrame, ADrawBeyondItsIndicesIsTheProgramsFault) {
  Edit("[36,0,0]", "[39,0,0]");
  const FrameResult result = Check();
  ASSERT_EQ(result.hazards.size(), 1u);
  EXPECT_EQ(result.hazards[0].cause, "it reads indices beyond the end of cube's indices");
  EXPECT_EQ(result.calls[4].party, Party::Program);
  EXPECT_EQ(Check({.allowed = {"out-of-bounds"}}).Verdict(), Outcome::Passed);
}

TEST_F(StoredFrame, WhatIsNotJudgedIsNeverGreen) {
  Edit("\"fill\":3", "\"fill\":2");
  const FrameResult result = Check();
  EXPECT_EQ(result.Verdict(), Outcome::Inconclusive);
  EXPECT_EQ(result.unjudged.at("it is a wireframe").size(), result.work - result.judged);
}

struct Slip {
  const char *text, *replacement, *cause;
};

class InvalidCalls : public StoredFrame, public testing::WithParamInterface<Slip> {};

TEST_P(InvalidCalls, AreTheProgramsFault) {
  Edit(GetParam().text, GetParam().replacement);
  const FrameResult result = Check();
  ASSERT_EQ(result.Verdict(), Outcome::Failed);
  EXPECT_EQ(result.calls[result.FirstFailure() - 1].party, Party::Program);
  EXPECT_EQ(result.hazards.at(0).kind, kInvalidCall);
  EXPECT_TRUE(Contains(result.hazards[0].cause, GetParam().cause));
}

INSTANTIATE_TEST_SUITE_P(
    Slips, InvalidCalls,
    testing::Values(
        Slip{R"("layout":2,)", R"("layout":1,)", "and the input layout puts it in"},
        Slip{R"("stages":[1,2])", R"("stages":[1,7])", "and the vertex shader puts it in"},
        Slip{R"({"topology":4})", "{}", "no topology"},
        Slip{R"("viewports":[[0,0,32,32,0,1]],)", "", "no viewport"},
        Slip{R"({"call":"ClearView")",
             R"({"call":"CopyResource","to":12,"from":7},{"call":"ClearView")", "format"},
        Slip{R"({"call":"ClearView")",
             R"({"call":"CopyResource","to":12,"from":8},{"call":"ClearView")", "differ in size"},
        Slip{R"({"call":"ClearView")",
             R"({"call":"CopyResource","to":12,"from":12,"mapped":[12]},{"call":"ClearView")",
             "is still mapped"},
        Slip{
            R"({"call":"ClearView")",
            R"({"call":"ResolveSubresource","numbers":[0,0,28],"to":12,"from":2},{"call":"ClearView")",
            "unlike formats"},
        Slip{R"("name":"scene",)", R"("name":"scene","usage":1,)", "scene is immutable"},
        Slip{R"("misc":1,)", "", "lacks D3D11_RESOURCE_MISC_GENERATE_MIPS"}));

TEST(Copies, StayWithinAFamilyOfFormats) {
  EXPECT_TRUE(MayBeCopied(28, 29) && MayBeCopied(87, 91) && MayBeCopied(40, 41) &&
              MayBeCopied(0, 0));
  EXPECT_FALSE(MayBeCopied(28, 87) || MayBeCopied(87, 88) || MayBeCopied(24, 28) ||
               MayBeCopied(41, 45));
}

TEST_F(StoredFrame, AHugeDrawIsRefusedAtOnce) {
  Edit("[36,0,0]", "[4000000000,0,0]");
  EXPECT_EQ(Check().unjudged.at("it has more than 16,777,216 vertices"), std::vector<Word>{5});
}

TEST(Footprints, FollowWhatIsTouchedAndNotTheTarget) {
  Footprint footprint(Region::OfSize(3840, 2160));
  const Region parts[] = {{10, 10, 50, 70}, {3800, 2100, 4000, 2200}, {40, 60, 100, 61}};
  for (const Region& part : parts) footprint.Add(part);
  const std::vector<Region> bands = footprint.Bands(1);
  std::size_t area = 0;
  for (const Region& band : bands) area += band.Area();
  EXPECT_LT(area, 16u * 32 * 32);
  for (const Region& part : parts) {
    (part & Region::OfSize(3840, 2160)).ForEach([&](int x, int y) {
      ASSERT_EQ(
          std::ranges::count_if(bands, [&](const Region& band) { return band.Contains(x, y); }), 1);
    });
  }
}

}  // namespace
}  // namespace glassproof::frame
