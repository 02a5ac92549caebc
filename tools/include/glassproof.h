// Shader tests for GoogleTest, with bounds that are derived and no tolerance to choose. It needs
// C++17 and GoogleTest 1.11. docs/googletest.md has the rest.
//
//   auto run = glassproof::Shader("tone_map.hlsl").Set("exposure", 2).Texture("scene",
//   photo).Run(); EXPECT_THAT(run, glassproof::Conforms()); EXPECT_THAT(run,
//   glassproof::Matches([&](int x, int y) { return Reinhard(2 * photo(x, y)); }));
//
// Bad input, such as a shader that does not compile, throws std::runtime_error.
#pragma once

#include <gmock/gmock-matchers.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <iterator>
#include <locale>
#include <memory>
#include <ostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "glassproof_abi.h"

namespace glassproof {
inline namespace api {

// Four numbers that compute as HLSL's float4 does, but in doubles.
struct Color {
  Color(double all = 0) : r(all), g(all), b(all), a(all) {}  // NOLINT(*-explicit-*)
  Color(double red, double green, double blue, double alpha = 1)
      : r(red), g(green), b(blue), a(alpha) {}

  template <class Function>
  Color Map(Function of) const {
    return {of(r), of(g), of(b), of(a)};
  }
  Color WithAlpha(double alpha) const { return {r, g, b, alpha}; }

  friend Color operator+(Color p, Color q) { return {p.r + q.r, p.g + q.g, p.b + q.b, p.a + q.a}; }
  friend Color operator-(Color p, Color q) { return {p.r - q.r, p.g - q.g, p.b - q.b, p.a - q.a}; }
  friend Color operator*(Color p, Color q) { return {p.r * q.r, p.g * q.g, p.b * q.b, p.a * q.a}; }
  friend Color operator/(Color p, Color q) { return {p.r / q.r, p.g / q.g, p.b / q.b, p.a / q.a}; }

  double r, g, b, a;
};

namespace internal {

using Handle = std::shared_ptr<GlassproofRun>;

inline Handle Open(const std::string& file, const char* caller) {
  return {glassproof_open(file.c_str(), caller), glassproof_close};
}

inline void Require(bool succeeded, const Handle& run) {
  if (!succeeded) throw std::runtime_error(glassproof_message(run.get()));
}

inline std::string Listed(const std::vector<double>& numbers) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  text.precision(17);
  for (std::size_t i = 0; i < numbers.size(); ++i) text << (i > 0 ? "," : "") << numbers[i];
  return text.str();
}

}  // namespace internal

// Rows of colours, from the top.
class Picture {
 public:
  // Each is rounded to floats, as a shader gets it.
  Picture(int width, int height, const std::function<Color(int x, int y)>& at)
      : width_(width), height_(height) {
    if (width < 1 || height < 1) throw std::runtime_error("a picture needs at least one pixel");
    for (int y = 0; y < height; ++y) {
      for (int x = 0; x < width; ++x) {
        const Color color = at(x, y);
        for (const double number : {color.r, color.g, color.b, color.a})
          numbers_.push_back(static_cast<float>(number));
      }
    }
  }
  // PNG, JPEG, BMP or TGA, from 0 to 1 with no change of gamma; or EXR, HDR or PFM.
  explicit Picture(const std::string& file, const char* caller = __builtin_FILE()) {
    const internal::Handle opened = internal::Open(file, caller);
    internal::Require(glassproof_load(opened.get()), opened);
    *this = Picture(opened, "");
  }

  int Width() const { return width_; }
  int Height() const { return height_; }
  // Beyond its edges, the nearest pixel.
  Color operator()(int x, int y = 0) const {
    const std::size_t row = std::clamp(y, 0, height_ - 1), column = std::clamp(x, 0, width_ - 1);
    const double* pixel = &numbers_[4 * (row * width_ + column)];
    return {pixel[0], pixel[1], pixel[2], pixel[3]};
  }

 private:
  friend class Shader;
  friend class ShaderRun;

  Picture(const internal::Handle& run, const std::string& output) {
    const double* numbers = glassproof_output(run.get(), output.c_str(), &width_, &height_);
    internal::Require(numbers != nullptr, run);
    numbers_.assign(numbers, numbers + std::size_t{4} * width_ * height_);
  }

  int width_ = 0, height_ = 0;
  std::vector<double> numbers_;
};

class ShaderRun {
 public:
  explicit ShaderRun(internal::Handle run, std::string name)
      : run_(std::move(run)), name_(std::move(name)) {}

  // If not, the bytecode ran on the CPU alone.
  bool OnDevice() const { return glassproof_on_device(run_.get()) != 0; }
  // What was drawn. A buffer is one row, and so are the numbers that a function returns.
  Picture Output(const std::string& name = "") const { return {run_, name}; }

  const internal::Handle& Handle() const { return run_; }
  friend std::ostream& operator<<(std::ostream& to, const ShaderRun& run) {
    return to << run.name_ << (run.OnDevice() ? "" : ", run on the CPU alone");
  }

 private:
  internal::Handle run_;
  std::string name_;
};

// HLSL, GLSL, bytecode or a job, with its inputs by their names in the source. What is not given is
// made up, as by `glassproof check`. A file is looked for in the working folder, and then beside
// the test's own source.
class Shader {
 public:
  explicit Shader(std::string file, const char* caller = __builtin_FILE())
      : file_(std::move(file)), caller_(caller) {}

  // Any option of `glassproof check` for one shader, such as Option("--range", "gain=0..8").
  Shader& Option(std::string option, std::string value = "") {
    return Then([option = std::move(option), value = std::move(value)](GlassproofRun* run) {
      return glassproof_option(run, option.c_str(), value.c_str());
    });
  }
  Shader& Entry(const std::string& name) { return Option("--entry", name); }
  Shader& Define(const std::string& name, const std::string& text = "1") {
    return Option("--define", name + '=' + text);
  }
  Shader& Size(int width, int height) {
    return Option("--size", std::to_string(width) + 'x' + std::to_string(height));
  }

  Shader& Set(const std::string& name, double number) { return Set(name, std::vector{number}); }
  Shader& Set(const std::string& name, const std::vector<double>& numbers) {
    return Option("--set", name + '=' + internal::Listed(numbers));
  }
  Shader& Texture(const std::string& name, const std::string& file) {
    return Option("--texture", name + '=' + file);
  }
  Shader& Texture(std::string name, Picture picture) {
    return Then([name = std::move(name), picture = std::move(picture)](GlassproofRun* run) {
      return glassproof_resource(run, name.c_str(), picture.numbers_.data(), picture.width_,
                                 picture.height_, 'f');
    });
  }
  template <class Number>
  Shader& Buffer(std::string name, const std::vector<Number>& numbers) {
    constexpr char kType = !std::is_integral_v<Number> ? 'f' : std::is_signed_v<Number> ? 'i' : 'u';
    return Then([name = std::move(name),
                 all = std::vector<double>(numbers.begin(), numbers.end())](GlassproofRun* run) {
      return glassproof_resource(run, name.c_str(), all.data(), static_cast<int>(all.size()), 0,
                                 kType);
    });
  }
  // With the keys of a job's sampler, as in R"({"filter": "point", "address": "wrap"})".
  Shader& Sampler(const std::string& name, const std::string& json) {
    return Option("--sampler", name + '=' + json);
  }

  ShaderRun Run() const {
    const internal::Handle run = internal::Open(file_, caller_);
    for (const auto& step : steps_) internal::Require(step(run.get()), run);
    internal::Require(glassproof_check(run.get()), run);
    if (!glassproof_on_device(run.get()) && ::testing::UnitTest::GetInstance()->current_test_info())
      ::testing::Test::RecordProperty("glassproof_device", "none");
    return ShaderRun(run, file_);
  }
  // Any function of the file, with the numbers of all its arguments.
  ShaderRun Call(const std::string& function, const std::vector<double>& arguments = {}) const {
    return Shader(*this)
        .Option("--function", function)
        .Option("--args", internal::Listed(arguments))
        .Run();
  }

 private:
  Shader& Then(std::function<int(GlassproofRun*)> step) {
    steps_.push_back(std::move(step));
    return *this;
  }

  std::string file_;
  const char* caller_;
  std::vector<std::function<int(GlassproofRun*)>> steps_;
};

namespace internal {

// `holds` gets the test's name when a failure is to be explained, and else null.
class RunMatcher {
 public:
  using is_gtest_matcher = void;

  RunMatcher(const char* does, std::function<int(const ShaderRun&, const char* test)> holds)
      : does_(does), holds_(std::move(holds)) {}

  bool MatchAndExplain(const ShaderRun& run, std::ostream* to) const {
    const ::testing::TestInfo* test = ::testing::UnitTest::GetInstance()->current_test_info();
    const std::string name =
        test ? test->test_suite_name() + ('.' + std::string(test->name())) : "test";
    const bool holds = holds_(run, to ? name.c_str() : nullptr) != 0;
    if (to && !holds) *to << '\n' << glassproof_message(run.Handle().get());
    return holds;
  }
  void DescribeTo(std::ostream* to) const { *to << does_; }
  void DescribeNegationTo(std::ostream* to) const { *to << "it is not so that it " << does_; }

 private:
  const char* does_;
  std::function<int(const ShaderRun&, const char*)> holds_;
};

// Stores one pixel's numbers, and says how many there are and whether they were floats.
template <class Value>
std::pair<int, bool> Store(const Value& value, double* to) {
  if constexpr (std::is_convertible_v<Value, Color>) {
    const Color color(value);
    to[0] = color.r, to[1] = color.g, to[2] = color.b, to[3] = color.a;
    return {4, std::is_same_v<Value, float>};
  } else {
    const int count = (std::min)(static_cast<int>(std::size(value)), 4);
    for (int i = 0; i < count; ++i) to[i] = value[i];
    return {count, std::is_same_v<std::decay_t<decltype(value[0])>, float>};
  }
}

}  // namespace internal

// It passes `glassproof check`: the device drew what the bytecode allows, no hazard counts, and
// enough is proved.
inline internal::RunMatcher Conforms() {
  return {"conforms", [](const ShaderRun& run, const char* test) {
            return glassproof_conforms(run.Handle().get(), test);
          }};
}

// At each pixel, `formula(x, y)` lies within what a conforming GPU may draw, those bounds are
// narrow, and the device drew within them. It may return a Color, one number for all the channels,
// or an array for the first few. Compute it in doubles.
template <class Formula>
internal::RunMatcher Matches(Formula formula, std::string output = "") {
  return {"matches the formula", [formula = std::move(formula), output = std::move(output)](
                                     const ShaderRun& run, const char* test) {
            const Picture drawn = run.Output(output);
            std::vector<double> wanted(std::size_t{4} * drawn.Width() * drawn.Height());
            std::pair<int, bool> form;
            double* to = wanted.data();
            for (int y = 0; y < drawn.Height(); ++y) {
              for (int x = 0; x < drawn.Width(); ++x, to += 4)
                form = internal::Store(formula(x, y), to);
            }
            return glassproof_matches(run.Handle().get(), output.c_str(), wanted.data(), form.first,
                                      form.second, test);
          }};
}

// The same for all the numbers of a Call.
inline internal::RunMatcher Returns(std::vector<double> numbers) {
  return {"returns those numbers",
          [numbers = std::move(numbers)](const ShaderRun& run, const char* test) {
            const auto count = static_cast<std::size_t>(run.Output().Width());
            if (count != numbers.size())
              throw std::runtime_error("the function returns " + std::to_string(count) +
                                       " numbers, and not " + std::to_string(numbers.size()));
            std::vector<double> wanted;
            for (const double number : numbers) wanted.insert(wanted.end(), 4, number);
            return glassproof_matches(run.Handle().get(), "", wanted.data(), 1, 0, test);
          }};
}

}  // namespace api
}  // namespace glassproof
