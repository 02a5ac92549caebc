// The verifier with a client that is not glass: passes that multiply a grey image by a constant.
#include "judge/verifier.h"

#include <gtest/gtest.h>

#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace glassproof {
namespace {

constexpr Region kSize{0, 0, 4, 3};

// It is read a row at a time.
SharedReadback Greys(const std::vector<float>& pixels, const Region& size = kSize) {
  return std::make_shared<const Readback>(reference::FormatNamed("r32f"), size, [&](int y) {
    return Readback::Rows{&pixels[static_cast<std::size_t>(y) * size.Width()], 0, 1};
  });
}

SharedReadback Grey(float value, const Region& size = kSize) {
  return Greys(std::vector(size.Area(), value), size);
}

class Gain : public testing::Test {
 protected:
  Gain() {
    provenance.NextFrame();
    provenance.Note(&a, source, Grey(0.25f));
  }

  static RecordedPass Record(const int& from, const int& to, float gain, float drew) {
    const auto constants = std::as_bytes(std::span(&gain, 1));
    return {.constants = {constants.begin(), constants.end()},
            .inputs = {{"image", &from}},
            .output = &to,
            .region = kSize,
            .stored = Grey(drew)};
  }

  // Like an oracle that executes bytecode, this one takes its numbers from the record.
  std::vector<Judgement> Check(const RecordedPass& pass, const ImageId& input,
                               const ImageId& output) {
    float gain = 0;
    std::memcpy(&gain, pass.constants.data(), sizeof gain);
    const auto expect = [this, gain](const Inputs& in) -> Expectation {
      ++evaluations;
      return [gain, &image = in.at("image")](int x, int y) -> reference::Vec4<Interval> {
        return reference::Load<Interval>(image, x, y) * Interval(gain);
      };
    };
    return verifier.Check(pass,
                          {.inputs = {{"image", input}},
                           .parameters = std::bit_cast<std::uint32_t>(gain),
                           .expect = expect,
                           .covers = kSize,
                           .output = output,
                           .pass = "gain"},
                          provenance, false);
  }

  std::string Verdict(const RecordedPass& pass, const ImageId& input, const ImageId& output) {
    const std::optional<PassFailure> failure = Check(pass, input, output).at(0).result.failure;
    return !failure ? "passed" : failure->cause.empty() ? "wrong pixels" : failure->cause;
  }

  const ImageId source{1, "source"}, doubled{2, "doubled image"}, last{3, "last image"};
  int a = 0, b = 0, c = 0;  // textures
  int evaluations = 0;
  Provenance provenance;
  Verifier verifier;
};

TEST_F(Gain, AChainOfRightPassesPasses) {
  EXPECT_EQ(Verdict(Record(a, b, 2, 0.5f), source, doubled), "passed");
  EXPECT_EQ(Verdict(Record(b, c, 3, 1.5f), doubled, last), "passed");
}

TEST_F(Gain, AWrongPassIsBlamedAlone) {
  EXPECT_EQ(Verdict(Record(a, b, 2, 0.75f), source, doubled), "wrong pixels");
  EXPECT_EQ(Verdict(Record(b, c, 2, 1.5f), doubled, last), "passed");
}

TEST_F(Gain, APassThatIsRightOnTheWrongInputFails) {
  Check(Record(a, b, 2, 0.5f), source, doubled);
  EXPECT_EQ(Verdict(Record(a, c, 3, 0.75f), doubled, last),
            R"(input "image" should be the doubled image, but is the source)");
}

TEST_F(Gain, AnInputMustBeBoundWrittenAndExpected) {
  RecordedPass pass = Record(b, c, 2, 0.5f);
  EXPECT_TRUE(Verdict(pass, source, last).ends_with("no pass has written it"));
  pass.inputs = {};
  EXPECT_TRUE(Verdict(pass, source, last).ends_with("is not bound"));
  pass.inputs = {{"image", &a}, {"other", &a}};
  EXPECT_TRUE(Verdict(pass, source, last).ends_with("reads no such image"));
}

TEST_F(Gain, AnImageOfAnEarlierFrameServesUntilItsValuesChange) {
  Check(Record(a, b, 2, 0.5f), source, doubled);
  provenance.NextFrame();
  EXPECT_EQ(Verdict(Record(b, c, 3, 1.5f), doubled, last), "passed");
  EXPECT_TRUE(Verdict(Record(b, c, 3, 1.5f), {9, doubled.name}, last)
                  .ends_with("as it was in frame 1; this is frame 2"));
}

TEST_F(Gain, APassThatWasNotRunHasOnlyItsInputsChecked) {
  RecordedPass pass = Record(a, b, 2, 0);
  pass.stored = nullptr;
  EXPECT_TRUE(Check(pass, source, doubled).empty());
  EXPECT_TRUE(Verdict(pass, last, doubled).starts_with("input"));
}

TEST_F(Gain, TheOracleSaysHowMuchMustBeWritten) {
  RecordedPass pass = Record(a, b, 2, 0.75f);
  pass.region = Region::OfSize(1, 1);
  EXPECT_EQ(Check(pass, source, doubled).at(0).result.failure.value().bad_pixels, kSize.Area());
  pass.stored = Grey(0.5f, pass.region);
  EXPECT_EQ(Verdict(pass, source, doubled), "its output is smaller than the doubled image");
}

TEST_F(Gain, OnlyTheVerySameCheckIsRemembered) {
  for (int i = 0; i < 2; ++i) EXPECT_EQ(Verdict(Record(a, b, 2, 0.5f), source, doubled), "passed");
  EXPECT_EQ(evaluations, 1);
  EXPECT_EQ(Verdict(Record(a, b, 3, 0.5f), source, doubled), "wrong pixels");
  EXPECT_EQ(Verdict(Record(a, b, 2, 0.6f), source, doubled), "wrong pixels");
  provenance.Note(&a, source, Grey(0.1f));
  EXPECT_EQ(Verdict(Record(a, b, 2, 0.5f), source, doubled), "wrong pixels");
}

// Of three pixels, the pass doubles the first and copies the second.
TEST_F(Gain, ACheckOfAPartIsRememberedWhateverLiesAroundIt) {
  const auto passes = [&](const std::vector<float>& from, const std::vector<float>& drew,
                          bool edited = false) {
    const Region size = Region::OfSize(3, 1), row = Region::OfSize(2, 1);
    provenance.Note(&a, source, Greys(from, size));
    const auto expect = [this](const Inputs& in) -> Expectation {
      ++evaluations;
      return [&image = in.at("image")](int x, int y) -> reference::Vec4<Interval> {
        return reference::Load<Interval>(image, x, y) * Interval(x == 0 ? 2 : 1);
      };
    };
    const RecordedPass pass{
        .inputs = {{"image", &a}}, .region = row, .stored = Greys(drew, size), .edited = edited};
    const Oracle oracle{.inputs = {{"image", source}},
                        .expect = expect,
                        .unchanged = {{"image", Region::OfSize(1, 1)}}};
    return !verifier.Check(pass, oracle, provenance, false).at(0).result.failure;
  };
  EXPECT_TRUE(passes({1, 5, 7}, {2, 5, 7}));
  EXPECT_TRUE(passes({1, 6, 8}, {2, 6, 9}));
  EXPECT_EQ(evaluations, 1);
  EXPECT_FALSE(passes({3, 5, 7}, {2, 5, 7}));
  EXPECT_FALSE(passes({1, 5, 7}, {3, 5, 7}));
  EXPECT_FALSE(passes({1, 5, 7}, {2, 6, 7}));

  evaluations = 0;
  EXPECT_TRUE(passes({1, 5, 7}, {2, 5, 7}, true));
  EXPECT_TRUE(passes({1, 5, 8}, {2, 5, 7}, true));
  EXPECT_EQ(evaluations, 2);
}

}  // namespace
}  // namespace glassproof
