#include "check/stages.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "check/names.h"
#include "check/versions.h"
#include "check/workspace.h"
#include "io/hash.h"
#include "reference/dxbc/reader.h"

namespace glassproof {
namespace {

// The outputs of `vertex` that the rasteriser or `pixel` reads, with how many components of each.
// Direct3D links the two by register, and gives no error if they disagree.
std::map<std::string, int> Link(const JobPass& pass, const dxbc::Program& vertex,
                                const dxbc::Program& pixel) {
  std::map<std::string, int> wanted;
  for (const dxbc::Varying& output : vertex.outputs) {
    if (output.IsPosition() || output.semantic.find("DISTANCE") != std::string::npos)
      wanted[output.semantic] = output.Count();
    if (output.semantic.starts_with("SV_RENDERTARGETARRAYINDEX") ||
        output.semantic.starts_with("SV_VIEWPORTARRAYINDEX"))
      throw InputError("{}: its vertex shader writes {}, which cannot be checked", pass.shader,
                       output.semantic);
  }
  if (!wanted.contains("SV_POSITION0"))
    throw InputError("{}: its vertex shader writes no SV_Position", pass.shader);
  for (const dxbc::Varying& input : pixel.inputs) {
    const auto output = std::ranges::find(vertex.outputs, input.semantic, &dxbc::Varying::semantic);
    if (!input.IsRead() || input.IsPosition()) continue;
    if (output == vertex.outputs.end()) {
      if (input.semantic.starts_with("SV_")) continue;
      throw InputError("{}: reads {}, which its vertex shader does not write", pass.shader,
                       input.semantic);
    }
    if (output->number != input.number || output->First() != input.First()) {
      throw InputError(
          "{}: reads {} from v{}.{}, and its vertex shader writes that to o{}.{}. The two must "
          "declare what they pass in the same order",
          pass.shader, input.semantic, input.number, "xyzw"[input.First()], output -> number,
          "xyzw"[output->First()]);
    }
    if ((output->scalar == dxbc::Scalar::Float) != (input.scalar == dxbc::Scalar::Float))
      throw InputError("{}: it and its vertex shader disagree on whether {} holds floats",
                       pass.shader, input.semantic);
    if ((input.read & ~output->mask) != 0)
      throw InputError("{}: reads {} numbers of {}, and its vertex shader writes {}", pass.shader,
                       input.Count(), input.semantic, output->Count());
    int& count = wanted[input.semantic];
    count = std::max(
        count, static_cast<int>(std::bit_width(static_cast<unsigned>(input.read))) - input.First());
  }
  return wanted;
}

}  // namespace

CompiledShader NoPixelShader() {
  return {"",
          {.code = {{.op = dxbc::Op::Ret, .target = 1}},
           .registers = dxbc::Program::kFixedRegisters,
           .first_input = dxbc::Program::kFixedRegisters,
           .first_output = dxbc::Program::kFixedRegisters,
           .first_temp = dxbc::Program::kFixedRegisters}};
}

std::vector<CompiledShader> LoadStages(Job& job, const ShaderLoader& load) {
  std::vector<CompiledShader> shaders;
  job.as_given = std::make_shared<const Job>(job);
  for (std::size_t number = 0; JobPass & pass : std::exchange(job.passes, {})) {
    pass.number = number++;
    JobPass first = pass;
    for (const auto& [name, numbers] : pass.vertex_constants) first.constants[name] = numbers;
    if (pass.vertex)
      first.shader = pass.vertex->shader, first.entry = pass.vertex->entry,
      first.stage = dxbc::Stage::Vertex;
    const bool has_pixels = pass.vertex && !pass.shader.empty();
    CompiledShader pixel = has_pixels ? load(pass, nullptr) : NoPixelShader();
    CompiledShader shader = load(first, has_pixels ? &pixel : nullptr);
    if (shader.program.stage != dxbc::Stage::Vertex || (!pass.vertex && pass.depth.empty())) {
      job.passes.push_back(std::move(pass)), shaders.push_back(std::move(shader));
      continue;
    }

    if (pixel.program.stage != dxbc::Stage::Pixel)
      throw InputError("{}: {} is no pixel shader, so it cannot follow a vertex shader",
                       pass.shader, pass.entry);
    if (!has_pixels) pass.shader = first.shader;
    first.wanted = Link(pass, shader.program, pixel.program);
    first.name += ", vertex shader";
    pass.follows_vertices = true, pass.inputs.clear();
    DropOthersNames(first, shader, pass, pixel);
    DropOthersNames(pass, pixel, first, shader);
    job.passes.push_back(std::move(first)), shaders.push_back(std::move(shader));
    job.passes.push_back(std::move(pass)), shaders.push_back(std::move(pixel));
  }
  // A witness names all that its shader had before it was mended.
  for (std::size_t i = 0; i < shaders.size() && !job.witness.empty(); ++i)
    DropNames(job.passes[i],
              [&](const std::string& name) { return !Declares(shaders[i].program, name); });
  return shaders;
}

PositionCode::PositionCode(const CompiledShader& shader) {
  const dxbc::Program& program = shader.program;
  const auto& position = shader.flow.targets.at(
      std::ranges::find_if(program.outputs, &dxbc::Varying::IsPosition)->slot);
  const std::vector<bool> behind =
      shader.flow.Behind({position.begin(), position.end()}, [](auto&, auto&) { return true; });
  for (std::size_t i = 0; i < behind.size(); ++i) {
    const dxbc::Node& node = shader.flow.nodes[i];
    const dxbc::Instruction& instruction =
        program.code[std::min<std::size_t>(node.at, program.code.size() - 1)];
    if (!behind[i] || node.kind != dxbc::Node::Kind::Result) continue;
    last = std::max(last, node.at);
    const bool rounds =
        dxbc::InfoOf(instruction.op).unit == dxbc::Unit::Float && instruction.op != dxbc::Op::Mov;
    if (rounds && program.may_be_refactored && !instruction.Precise(node.component))
      author = static_cast<Word>(HashOf(dxbc::CodeOf(shader.bytecode))) | 2;
  }
}

VertexStage::VertexStage(const JobPass& of_pass, const CompiledShader& of_shader,
                         BoundPass as_bound) try
    : pass(of_pass), shader(of_shader), bound(std::move(as_bound)) {
  const dxbc::Program& program = shader.program;
  dxbc::ShadedMesh shaded{bound.invocation.mesh};
  for (auto& [slot, output] : dxbc::Execute(program, bound.invocation).targets)
    shaded.varyings[program.OutputAt(slot)->semantic] = std::move(output);

  const PositionCode position(shader);
  shaded.shader = position.author, position_at = position.last;
  vertices = std::make_shared<dxbc::ShadedMesh>(std::move(shaded));
} catch (const dxbc::Refusal& refusal) {
  throw InputError("{}: {}", of_pass.shader, refusal.what());
}

}  // namespace glassproof
