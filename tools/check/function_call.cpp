#include "check/function_call.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/names.h"
#include "io/text.h"
#include "judge/findings.h"

namespace glassproof {
namespace {

using Spelling = std::span<const std::string_view>;

constexpr const char *kCaller = "GlassproofCall", *kResult = "glassproof_result";

struct Parameter {
  bool IsResource() const {
    const std::string lower = Lowercase(type);
    return lower.starts_with("sampler") || MatchesGlob("*texture?d*", lower) ||
           lower.starts_with("texturecube") || lower.find("buffer<") != lower.npos ||
           lower.ends_with("byteaddressbuffer");
  }

  std::string type, name, extents;
  bool is_in = true, is_out = false, has_default = false;
};

struct Signature {
  std::string InWords(const std::string& name) const {
    std::vector<std::string> types;
    for (const Parameter& one : parameters) types.push_back(one.type + one.extents);
    return fmt::format("{}({})", name, fmt::join(types, ","));
  }

  std::string result;
  std::vector<Parameter> parameters;
};

// Without attributes and qualifiers.
std::string TypeIn(Spelling tokens) {
  constexpr std::string_view kQualifiers[] = {
      "in",     "out",    "inout",  "const",         "uniform",         "precise",
      "static", "inline", "export", "linear",        "nointerpolation", "centroid",
      "sample", "unorm",  "snorm",  "noperspective", "row_major",       "column_major"};
  std::string type;
  for (int depth = 0; const std::string_view token : tokens) {
    depth += token == "[";
    if (depth == 0 && std::ranges::count(kQualifiers, token) == 0)
      type += token == "unsigned" ? "u" : token;
    depth -= token == "]";
  }
  return type;
}

Parameter ParameterIn(Spelling tokens) {
  Parameter parameter{.has_default = std::ranges::count(tokens, "=") > 0};
  tokens = {tokens.begin(), std::ranges::find(tokens, "=")};
  if (tokens.size() > 3 && tokens.rbegin()[1] == ":" && tokens.rbegin()[2] != ":")
    tokens = tokens.first(tokens.size() - 2);  // its semantic
  const auto end = std::find(tokens.begin() + 1, tokens.end(), "[");
  parameter.type = TypeIn({tokens.begin(), end - 1}), parameter.name = end[-1];
  parameter.extents = fmt::to_string(fmt::join(end, tokens.end(), ""));
  const auto has = [&](const char* word) { return std::ranges::count(tokens, word) > 0; };
  parameter.is_out = has("out") || has("inout");
  parameter.is_in = !has("out") || has("in");
  return parameter;
}

// One for each way to call it, since parameters that have defaults may be left out.
std::vector<Signature> SignaturesOf(const FunctionText& function) {
  Signature signature{TypeIn(function.result)};
  const Spelling rest = function.rest;
  for (std::size_t at = 1, start = 1, depth = 1; at < rest.size() && depth > 0; ++at) {
    depth += (rest[at] == "(" || rest[at] == "<") - (rest[at] == ")" || rest[at] == ">");
    if (depth > 1 || (depth == 1 && rest[at] != ",")) continue;
    if (at > start + 1)
      signature.parameters.push_back(ParameterIn(rest.subspan(start, at - start)));
    start = at + 1;
  }
  std::vector<Signature> all{signature};
  while (!signature.parameters.empty() && signature.parameters.back().has_default)
    signature.parameters.pop_back(), all.push_back(signature);
  return all;
}

// As a constant buffer holds it.
std::string FullPrecision(const std::string& type) {
  for (const auto& [narrow, wide] : {std::pair<std::string_view, const char*>{"half", "float"},
                                     {"min16float", "float"},
                                     {"min10float", "float"},
                                     {"min16int", "int"},
                                     {"min12int", "int"},
                                     {"min16uint", "uint"}}) {
    if (type.starts_with(narrow) && type.find_first_not_of("1234x", narrow.size()) == type.npos)
      return wide + type.substr(narrow.size());
  }
  return type;
}

bool HasGlobal(Spelling tokens, const std::string& name) {
  for (int depth = 0; const std::string_view token : tokens) {
    depth += (token == "(" || token == "{") - (token == ")" || token == "}");
    if (depth == 0 && token == name) return true;
  }
  return false;
}

class Call {
 public:
  // The compiler's reflection says which numbers each type is made of.
  Call(const JobPass& pass, std::string name, Signature signature, Spelling tokens,
       const CompileWith& compile)
      : pass_(pass), name_(std::move(name)), signature_(std::move(signature)), compile_(compile) {
    pass_.entry = kCaller, pass_.stage = dxbc::Stage::Pixel;
    Declare(tokens);
    const CompiledShader probe = compile(
        pass_, fmt::format("{}GlassproofResults glassproof_results; float glassproof_probe;\n"
                           "float {}() : SV_Target {{ return glassproof_probe; }}\n",
                           declarations_, kCaller));
    for (const auto& [slot, buffer] : probe.program.constant_buffers) {
      for (const dxbc::Constant& constant : buffer.constants) {
        arguments_ += IsPartOf(constant.name, kArguments);
        if (IsPartOf(constant.name, "glassproof_results")) results_.push_back(constant);
      }
    }
  }

  std::size_t Arguments() const { return arguments_; }
  std::string InWords() const { return signature_.InWords(name_); }

  CompiledShader Compile() const {
    std::string before, after;
    std::vector<std::string> passed;
    for (const Parameter& one : signature_.parameters) {
      const std::string& local =
          passed.emplace_back(one.IsResource() ? one.name : "glassproof_" + one.name);
      if (one.IsResource()) continue;
      before += fmt::format("  {} {}{}{};\n", one.type, local, one.extents,
                            one.is_in ? fmt::format(" = {}.{}", kArguments, one.name) : "");
      if (one.is_out) after += fmt::format("  glassproof_results.{} = {};\n", one.name, local);
    }
    std::vector<Returned> returns;
    for (const dxbc::Constant& number : results_) {
      const int row = number.component / number.columns, column = number.component % number.columns;
      const std::string path = number.OfMatrix()
                                   ? fmt::format("{}[{}][{}]", number.name, row, column)
                               : number.columns == 1 ? number.name
                                                     : number.name + '.' + "xyzw"[column];
      after += fmt::format("  {}.Store({}, {}({}));\n", kReturned, 4 * returns.size(),
                           number.scalar == dxbc::Scalar::Float ? "asuint" : "uint", path);
      const std::string part = path.substr(path.find('.') + 1);
      returns.push_back(
          {part.starts_with(kResult) ? name_ + part.substr(std::string_view(kResult).size()) : part,
           number.scalar});
    }
    CompiledShader shader = compile_(
        pass_,
        fmt::format(
            "{}RWByteAddressBuffer {};\nvoid {}() {{\n"
            "  GlassproofResults glassproof_results;\n{}  {}{}({});\n{}}}\n",
            declarations_, kReturned, kCaller, before,
            signature_.result == "void" ? "" : fmt::format("glassproof_results.{} = ", kResult),
            name_, fmt::join(passed, ", "), after));
    shader.returns = std::move(returns);
    return shader;
  }

 private:
  void Declare(Spelling tokens) {
    std::string inputs, outputs;
    if (signature_.result != "void")
      outputs = fmt::format(" {} {};", FullPrecision(signature_.result), kResult);
    for (const Parameter& one : signature_.parameters) {
      const std::string field =
          fmt::format(" {} {}{};", FullPrecision(one.type), one.name, one.extents);
      if (one.IsResource() && !HasGlobal(tokens, one.name)) declarations_ += field + '\n';
      if (!one.IsResource() && one.is_in) inputs += field;
      if (!one.IsResource() && one.is_out) outputs += field;
    }
    if (outputs.empty())
      throw InputError("{}: {} returns nothing, and has no out parameter", pass_.shader, InWords());
    declarations_ += fmt::format("struct GlassproofResults {{{} }};\n", outputs);
    if (!inputs.empty())
      declarations_ += fmt::format("struct GlassproofArguments {{{} }};\nGlassproofArguments {};\n",
                                   inputs, kArguments);
  }

  JobPass pass_;
  std::string name_;
  Signature signature_;
  const CompileWith& compile_;
  std::string declarations_ = "\n#line 1 \"the call\"\n";
  std::size_t arguments_ = 0;
  std::vector<dxbc::Constant> results_;
};

[[noreturn]] void NoSuchFunction(const JobPass& pass, const std::string& name,
                                 const std::vector<FunctionText>& functions) {
  std::vector<std::string_view> names;
  for (const FunctionText& function : functions) names.push_back(function.name);
  const std::string_view nearest = Nearest(name, names);
  throw InputError("{}: has no function named {}{}", pass.shader, Quoted(name),
                   nearest.empty() ? "" : "; did you mean " + Quoted(nearest) + "?");
}

}  // namespace

CompiledShader CompileCall(const JobPass& pass, std::string_view code, const CompileWith& compile) {
  std::string wanted = pass.function;
  std::erase(wanted, ' ');
  const std::string name = wanted.substr(0, wanted.find('('));
  const std::vector<std::string_view> tokens = TokensOf(code);
  const std::vector<FunctionText> functions = FunctionsIn(tokens);
  if (std::ranges::count(functions, name, &FunctionText::name) == 0)
    NoSuchFunction(pass, name, functions);

  const auto given = pass.constants.find(kArguments);
  std::vector<Call> fitting;
  std::vector<std::string> forms;
  for (const FunctionText& function : functions) {
    if (function.name != name) continue;
    for (const Signature& signature : SignaturesOf(function)) {
      std::string& form = forms.emplace_back(signature.InWords(name));
      if (wanted != name && wanted != form) continue;
      const Call call(pass, name, signature, tokens, compile);
      form += fmt::format(" takes {}", call.Arguments());
      if (given != pass.constants.end() && given->second.size() != call.Arguments()) continue;
      fitting.push_back(call);
      break;
    }
  }
  if (fitting.size() != 1) {
    throw InputError("{}: {}: {}", pass.shader,
                     !fitting.empty() ? fmt::format("{} is overloaded; name one, as in {}", name,
                                                    Quoted(fitting[0].InWords()))
                     : given == pass.constants.end()
                         ? fmt::format("has no {}", wanted)
                         : fmt::format("no {} takes {} number{}", wanted, given->second.size(),
                                       given->second.size() == 1 ? "" : "s"),
                     fmt::to_string(fmt::join(forms, "; ")));
  }
  const auto is_argument = [](const auto& one) { return IsPartOf(one.first, kArguments); };
  if (!pass.expected.empty() && fitting[0].Arguments() > 0 &&
      std::ranges::none_of(pass.constants, is_argument))
    throw InputError("{}: a result is expected of {}, which is given no arguments", pass.shader,
                     name);
  return fitting[0].Compile();
}

}  // namespace glassproof
