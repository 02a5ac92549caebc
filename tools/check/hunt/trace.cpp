// The text of sources, and what a thread computed on each of their lines.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "check/explain.h"
#include "check/hunt/wording.h"
#include "check/source_text.h"
#include "io/text.h"

namespace glassproof {
namespace {

using dxbc::Op;

// A register has no type. What only moves bits about is taken for what it looks like.
bool HoldsFloat(Op op, const dxbc::Value& value) {
  const dxbc::Unit unit = dxbc::InfoOf(op).unit;
  const bool moves = op == Op::Mov || op == Op::Movc || op == Op::And || op == Op::Or ||
                     op == Op::Xor || unit == dxbc::Unit::Memory || op == Op::Ld ||
                     op == Op::Resinfo;
  if (moves)
    return value.kind == dxbc::Value::Kind::Floats || value.taint ||
           std::isnormal(value.Nominal()) || std::isinf(value.Nominal());
  if (unit == dxbc::Unit::Integer) return op == Op::Itof || op == Op::Utof || op == Op::F16ToF32;
  return op != Op::Ftoi && op != Op::Ftou && op != Op::F32ToF16;
}

struct Number {
  Number(Op op, const dxbc::Value& value) {
    if (value.taint.Level() == dxbc::Effect::Undefined &&
        value.kind == dxbc::Value::Kind::Integers) {
      text = "undefined", half_width = HUGE_VAL;
    } else if (dxbc::Compares(op)) {
      text = value.nominal ? "true" : "false", half_width = value.IsExact() ? 0 : 0.5;
    } else if (HoldsFloat(op, value)) {
      const dxbc::Floats range = value.AsFloats();
      text = std::isnan(value.Nominal()) ? "NaN" : fmt::format("{:.7g}", value.Nominal());
      half_width = value.IsExact() || range.OnlyNan() ? 0
                   : range.Finite()                   ? (1.0 * range.hi - range.lo) / 2
                                                      : HUGE_VAL;
    } else {
      text = std::to_string(static_cast<std::int32_t>(value.nominal));
      half_width = static_cast<double>(value.AsSigned().Count() - 1) / 2;
    }
  }

  std::string text;
  double half_width = 0;
};

// As a listing has it.
std::string RegisterOf(const dxbc::Operand& operand) {
  switch (operand.file) {
    case dxbc::File::Temp: return fmt::format("r{}", operand.number + operand.index);
    case dxbc::File::Output: return fmt::format("o{}", operand.number + operand.index);
    case dxbc::File::IndexableTemp: return fmt::format("x{}[{}]", operand.number, operand.index);
    default: return "depth";
  }
}

// Gathers the moments of one line, in a row, into a step for each variable that they set.
class LineTracer {
 public:
  LineTracer(const Subject& subject, Sources& sources, Trace& trace)
      : subject_(subject), sources_(sources), trace_(trace) {}

  void Add(const dxbc::Moment& moment) {
    if (moment.written == 0) return;
    const dxbc::Instruction& instruction = subject_.shader.program.code[moment.at];
    const Place place = PlaceOf(subject_, moment.at);
    if (place.line == 0 || place.line != place_.line || place.file != place_.file ||
        place.number <= place_.number)
      Finish();
    place_ = place, unnamed_ = {};
    const auto& lines = subject_.shader.source_lines ? subject_.shader.source_lines() : none_;
    const auto line = lines.find(instruction.number);
    for (int i = 0; i < 8; ++i) {
      if (!(moment.written >> i & 1)) continue;
      const std::string own = RegisterOf(instruction.operands[i / 4]),
                        part = own + '.' + "xyzw"[i % 4];
      std::string name = line != lines.end() && line->second.variables.contains(part)
                             ? line->second.variables.at(part)
                             : "";
      const bool is_output = instruction.operands[i / 4].file == dxbc::File::Output;
      if (name.empty()) name = part;
      const std::size_t dot = name.size() - std::min<std::size_t>(name.size(), 2);
      const bool of_vector =
          name[dot] == '.' && std::string_view("xyzw").find(name.back()) != std::string_view::npos;
      Variable& variable =
          name == part && !is_output ? unnamed_ : Named(of_vector ? name.substr(0, dot) : name);
      if (variable.name.empty()) variable.name = own;
      variable.parts.insert_or_assign(of_vector ? std::string_view("xyzw").find(name.back()) : 4,
                                      Number(instruction.op, moment.results[i]));
      variable.place = place;
      at_fault_ |= moment.Raises(i) && moment.results[i].taint.Level() != dxbc::Effect::Infinite;
    }
  }

  void MarkFault() { at_fault_ = true; }

  // A line that names nothing shows its last result.
  void Finish() {
    if (named_.empty() && !unnamed_.parts.empty()) named_.push_back(unnamed_);
    for (const Variable& variable : named_) {
      Trace::Step step{variable.place, sources_.TextAt(variable.place), variable.name + '.', "", 0,
                       at_fault_};
      std::vector<std::string> texts;
      for (const auto& [c, number] : variable.parts) {
        step.name.append(c < 4, "xyzw"[c % 4]);
        texts.push_back(number.text);
        step.half_width = std::max(step.half_width, number.half_width);
      }
      if (step.name.ends_with('.')) step.name.pop_back();
      step.value = texts.size() == 1 ? texts[0] : fmt::format("({})", fmt::join(texts, ", "));
      trace_.steps.push_back(std::move(step));
    }
    named_.clear(), unnamed_ = {}, at_fault_ = false;
  }

 private:
  struct Variable {
    std::string name;
    Place place;
    std::map<std::size_t, Number> parts;  // by component; 4 is a scalar
  };

  Variable& Named(const std::string& name) {
    const auto found = std::ranges::find(named_, name, &Variable::name);
    return found == named_.end() ? named_.emplace_back(Variable{name}) : *found;
  }

  const Subject& subject_;
  Sources& sources_;
  Trace& trace_;
  const std::map<Word, SourceLine> none_;
  Place place_;
  std::vector<Variable> named_;
  Variable unnamed_;
  bool at_fault_ = false;
};

}  // namespace

const std::vector<std::string>& Sources::LinesOf(const std::string& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  if (is_new) try {
      const std::string bytes = ReadFile(PathFromUtf8(file), std::size_t{16} << 20);
      if (!bytes.starts_with("DXBC") && !bytes.starts_with("\x03\x02\x23\x07"))
        entry->second = glassproof::LinesOf(DecodeText(bytes));
    } catch (const InputError&) {
      // A #line directive may name any file.
    }
  return entry->second;
}

std::string Sources::TextAt(const Place& place) {
  if (place.line < 1) return "";
  const std::vector<std::string>& lines = LinesOf(place.file);
  if (place.line > std::ssize(lines)) return "";
  const std::string& text = lines[place.line - 1];
  const std::size_t first = std::min(text.find_first_not_of(" \t"), text.size());
  return text.substr(first, text.find_last_not_of(" \t\r") + 1 - first);
}

bool Sources::Allows(const Place& place, const std::string& kind) {
  const std::string before = TextAt({place.file, place.line - 1});
  return AllowsInComment(TextAt(place), kind) ||
         (before.starts_with("//") && AllowsInComment(before, kind));
}

std::vector<SourceFile> Sources::All() const {
  std::vector<SourceFile> all;
  for (const auto& [name, lines] : files_) {
    if (!lines.empty()) all.push_back({name, lines});
  }
  return all;
}

// A long trace keeps its start, and what leads up to its first hazard or else to its end.
Trace TraceOf(const Subject& subject, const dxbc::ThreadLog& logged, Sources& sources,
              const dxbc::Moment* amplifier) {
  constexpr std::ptrdiff_t kKept = 200;
  Trace trace{subject.pass.name, logged.x, logged.y};
  LineTracer tracer(subject, sources, trace);
  for (const dxbc::Moment& moment : logged.moments) {
    tracer.Add(moment);
    if (&moment == amplifier) tracer.MarkFault();
  }
  tracer.Finish();
  std::vector<Trace::Step>& steps = trace.steps;
  const std::size_t count = steps.size();
  if (std::ssize(steps) > 2 * kKept) {
    const std::ptrdiff_t fault =
        std::ranges::find_if(steps, &Trace::Step::at_fault) - steps.begin();
    const std::ptrdiff_t end = fault < kKept
                                   ? std::ssize(steps)
                                   : std::clamp(fault + kKept / 4, 2 * kKept, std::ssize(steps));
    steps.resize(end);
    steps.erase(steps.begin() + kKept, steps.end() - kKept);
  }
  trace.omitted = logged.omitted + count - steps.size();
  return trace;
}

}  // namespace glassproof
